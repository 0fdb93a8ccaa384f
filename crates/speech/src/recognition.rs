//! A track from what was heard, and from a transcript if there is one.

use mouthpiece_runtime::track::{Event, Phone, Track, Viseme, Word};

use crate::hearing::{Heard, hear};
use crate::segments::{self, Segment};
use crate::{Error, doubts, emphasis, expected_error, prosody, transcript};

const BLOCK_SAMPLES: usize = 16_384;

/// How to recognise a recording.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// What is said, in English.
    pub transcript: Option<&'a str>,
    /// The most threads that work at once; 0 for one on each core. See [`hear`].
    pub threads: usize,
}

/// What the mouth does in a recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Recognition {
    /// Its events, words, accents, phrases and doubts, in samples of the recording, and its expected error.
    pub track: Track,
    /// Sentences for the user: where the transcript does not match, and where loud sound stays at rest.
    pub notes: Vec<String>,
}

/// Recognises mono `samples`, whose full scale is ±1.
pub fn recognise(samples: &[f32], sample_rate: u32, options: Options) -> Result<Recognition, Error> {
    let mut blocks = samples.chunks(BLOCK_SAMPLES);
    let read = |output: &mut Vec<f32>| {
        output.extend_from_slice(blocks.next().unwrap_or_default());
        Ok::<_, Error>(blocks.len() > 0)
    };
    hear(sample_rate, options.threads, read)?.recognise(options.transcript, |_| Ok(()))
}

impl Heard {
    /// Chooses the mouth's events. `report` is told how much is done, from 0 to 1, and may stop the work.
    pub fn recognise<E: From<Error>>(
        &self,
        transcript: Option<&str>,
        report: impl Fn(f32) -> Result<(), E>,
    ) -> Result<Recognition, E> {
        let aligned = transcript::align(transcript.unwrap_or_default(), &self.frames, report)?;
        let segments = segments::choose(&self.frames, &aligned.phones);
        let mut track = Track::new(self.sample_rate, self.events(&segments)).map_err(|_| Error::TooLong)?;
        track.end_sample = Some(self.sample_count);
        let word = |(frames, text)| Word { samples: self.samples_of(frames), text };
        track.words = aligned.words.into_iter().map(word).collect();
        let in_frames = prosody::find(&segments, &self.frames);
        track.set_prosody(in_frames.placed(|frame| self.sample_at(frame as usize)));

        let mut notes = aligned.notes;
        if track.events().iter().all(Event::is_rest) {
            notes = vec!["No speech was heard, so the mouth stays at rest.".into()];
        }
        let loud_rests = doubts::loud_rests(&segments, &self.frames);
        notes.extend(doubts::loud_rest_note(&loud_rests));
        track.expected_error_percent =
            expected_error::percent(&segments, &self.frames, &aligned.phones, &loud_rests);
        let doubts = doubts::joined([doubts::uncertain(&segments), aligned.ad_libs, loud_rests].concat());
        track.doubts = doubts.into_iter().map(|frames| self.samples_of(frames)).collect();
        Ok(Recognition { track, notes })
    }

    fn events(&self, segments: &[Segment]) -> Vec<Event> {
        let event = |(segment, weight): (&Segment, f32)| {
            Event::new(self.sample_at(segment.frames.start), segment.viseme, weight)
                .labelled(segment.phone.name())
        };
        let weights = emphasis::weights(segments, &self.frames);
        let mut events: Vec<Event> = segments.iter().zip(weights).map(event).collect();
        if events.last().is_none_or(|event| !event.is_rest()) {
            events.push(Event::new(self.sample_count, Viseme::Sil, 1.0).labelled(Phone::SIL.name()));
        }
        events
    }
}
