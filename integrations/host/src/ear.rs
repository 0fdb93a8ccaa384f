//! Audio that arrives before it is played, heard a little at a time.

use std::collections::VecDeque;

use mouthpiece_runtime::track::Event;
use mouthpiece_speech::Listener;

use crate::Error;

/// The listener gains nothing from more than this in hand. Hearing no further ahead keeps a long piece from
/// holding up a frame.
const AHEAD_S: f64 = 1.5;

pub(crate) struct Ear {
    /// `None` once all is heard.
    listener: Option<Listener>,
    sample_rate: u32,
    waiting: VecDeque<f32>,
    pub has_all_audio: bool,
}

impl Ear {
    pub fn new(sample_rate: u32) -> Result<Self, Error> {
        let listener = Listener::new(sample_rate).map_err(|error| Error::invalid("the audio", error))?;
        Ok(Self { listener: Some(listener), sample_rate, waiting: VecDeque::new(), has_all_audio: false })
    }

    pub fn queue(&mut self, samples: &[f32]) {
        self.waiting.extend(samples);
    }

    /// For a microphone. Also gives the samples heard so far.
    pub fn hear_now(&mut self, samples: &[f32]) -> (Vec<Event>, u64) {
        let Some(listener) = &mut self.listener else { return Default::default() };
        (listener.push(samples, None), listener.samples_heard())
    }

    /// The events that are due by now, or that no later audio could change.
    pub fn hear_ahead_of(&mut self, played_s: f64) -> Vec<Event> {
        let Some(listener) = &mut self.listener else { return Vec::new() };
        let samples = |seconds: f64| (seconds * f64::from(self.sample_rate)) as u64;
        let wanted = samples(played_s.max(0.0) + AHEAD_S).saturating_sub(listener.samples_heard());
        // After a jump ahead, it catches up over several frames.
        let count = wanted.min(samples(AHEAD_S)).min(self.waiting.len() as u64) as usize;
        let piece: Vec<f32> = self.waiting.drain(..count).collect();
        let mut events = listener.push(&piece, Some(samples(played_s)));
        if self.has_all_audio && self.waiting.is_empty() {
            events.extend(self.listener.take().map(Listener::finish).unwrap_or_default());
        }
        events
    }
}
