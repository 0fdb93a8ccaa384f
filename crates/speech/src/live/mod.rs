//! Hears audio while it arrives.

mod blocks;
mod chooser;
mod ear;
mod emphasis;
mod linear;
mod network;
mod rows;

use mouthpiece_runtime::track::{Event, Phone, Viseme};

use crate::Error;
use crate::features::FRAMES_PER_ROW;
use crate::frame::FRAMES_PER_SECOND;
use crate::resampler::Resampler;
use chooser::{Chooser, Manner};
use ear::{Ear, History};
use rows::Rows;

/// A face moves before its sound, so it needs its events this far ahead of playback.
const FACE_LEAD_FRAMES: usize = 10;
/// The prompt ear decides a row 57.5 ms after its start, and the patient one 397.5 ms after.
const PROMPT_ROWS_IN_VIEW: usize = 2;
const PATIENT_ROWS_IN_VIEW: usize = 3;
/// A long block is taken in pieces of this size, so that it needs no more memory than a short one.
const PIECE_SAMPLES: usize = 4096;
/// A louder sample is broken, and would deafen the listener for a long while.
const LOUDEST: f32 = 16.0;

/// Finds viseme events in audio that is still arriving: from a microphone, or from a speech service.
///
/// An event is final, and lasts until the next. They come in order, timed in the audio's own samples, and a
/// shape that lasts is stated again every 200 ms. Before the first, the mouth is at rest.
///
/// It starts no thread and reads no clock. A program that uses nothing else of this crate links neither the
/// dictionary nor the offline model.
///
/// ```
/// use mouthpiece_runtime::engine::{LipSync, LiveFeed, Preset};
/// use mouthpiece_speech::Listener;
///
/// let mut player = LipSync::new(Preset::default())?;
/// let mut listener = Listener::new(48_000)?;
/// let mut feed = LiveFeed::begin(&mut player, 48_000)?;
///
/// // For each block from the microphone:
/// let events = listener.push(&[0.0; 480], None);
/// feed.add(&mut player, events, listener.samples_heard())?;
///
/// // For each picture:
/// # let now_s = 0.0;
/// let frame = feed.update(&mut player, now_s);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Listener {
    sample_rate: u32,
    samples_heard: u64,
    is_ahead: bool,
    resampler: Resampler,
    rows: Rows,
    history: History,
    prompt: Ear,
    patient: Ear,
    chooser: Chooser,
    decided_rows: usize,
}

impl Listener {
    /// For mono audio at 8 to 192 kHz.
    pub fn new(sample_rate: u32) -> Result<Self, Error> {
        Ok(Self {
            sample_rate,
            samples_heard: 0,
            is_ahead: false,
            resampler: Resampler::new(sample_rate)?,
            rows: Rows::new(),
            history: History::default(),
            prompt: Ear::new(&network::PROMPT, PROMPT_ROWS_IN_VIEW),
            patient: Ear::new(&network::PATIENT, PATIENT_ROWS_IN_VIEW),
            chooser: Chooser::new(),
            decided_rows: 0,
        })
    }

    /// Hears the next `samples`, whose full scale is ±1, and gives the events that are new.
    ///
    /// For sound that is heard as it comes, `played` is `None`. An event is then given within 60 ms of its
    /// time, and the events are the same for any size of block.
    ///
    /// For audio that is ahead of playback, `played` is the number of samples played so far. The listener then
    /// waits for up to 400 ms more sound, which makes it surer, but keeps 100 ms ahead of playback wherever the
    /// audio allows. Call this for every picture, with no samples if none have come.
    pub fn push(&mut self, samples: &[f32], played: Option<u64>) -> Vec<Event> {
        self.samples_heard += samples.len() as u64;
        self.is_ahead = played.is_some();
        let mut events = Vec::new();
        for piece in samples.chunks(PIECE_SAMPLES) {
            self.take_in(piece, &mut events);
        }
        if let Some(played) = played {
            self.decide(played.saturating_add(self.sample_at(FACE_LEAD_FRAMES)), &mut events);
        }
        events
    }

    /// The audio has ended. Gives the last events, which leave the mouth at rest.
    pub fn finish(mut self) -> Vec<Event> {
        let end = self.samples_heard;
        let was_at_rest = self.chooser.viseme() == Viseme::Sil;
        let silence = vec![0.0; self.sample_at(FRAMES_PER_ROW) as usize];
        let mut events = Vec::new();
        while self.settled_samples() < end {
            self.take_in(&silence, &mut events);
        }
        events.retain(|event| event.sample < end);
        if !events.last().map_or(was_at_rest, Event::is_rest) {
            events.push(Event::new(end, Viseme::Sil, 1.0).labelled(Phone::SIL.name()));
        }
        events
    }

    /// How many samples have been pushed.
    pub fn samples_heard(&self) -> u64 {
        self.samples_heard
    }

    /// No event that is still to come starts before this sample.
    pub fn settled_samples(&self) -> u64 {
        self.sample_at(self.decided_rows * FRAMES_PER_ROW)
    }

    fn sample_at(&self, frame: usize) -> u64 {
        (frame as u64 * u64::from(self.sample_rate)).div_ceil(FRAMES_PER_SECOND as u64)
    }

    fn take_in(&mut self, piece: &[f32], events: &mut Vec<Event>) {
        let sound = piece.iter().map(|&sample| if sample.abs() <= LOUDEST { sample } else { 0.0 });
        self.resampler.push(&Vec::from_iter(sound), &mut self.rows.samples);
        while let Some(row) = self.rows.take() {
            self.history.push(row);
        }
        self.decide(if self.is_ahead { 0 } else { u64::MAX }, events);
    }

    /// Decides all the rows that the patient ear may, and those before `due_sample` that the prompt one can.
    fn decide(&mut self, due_sample: u64, events: &mut Vec<Event>) {
        loop {
            let row = self.decided_rows;
            let (ear, manner) = if self.is_ahead && self.patient.can_hear(&self.history, row) {
                (&mut self.patient, Manner::Patient)
            } else if self.settled_samples() < due_sample && self.prompt.can_hear(&self.history, row) {
                (&mut self.prompt, Manner::Prompt)
            } else {
                return;
            };
            let view = ear.hear(&self.history, row);
            for choice in self.chooser.choose(row * FRAMES_PER_ROW, &view, manner) {
                let event = Event::new(self.sample_at(choice.frame), choice.viseme, choice.weight);
                events.push(Event { label: choice.phone.map(|phone| phone.name().into()), ..event });
            }
            self.decided_rows += 1;
            self.history.keep_for(self.decided_rows);
        }
    }
}
