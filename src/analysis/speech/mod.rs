//! Hearing speech: a track from a recording, and from its transcript if there is one.

mod emphasis;
mod features;
pub(super) mod listen;
mod network;
mod script;
mod shapes;

use std::ops::Range;

use crate::audio::{AudioError, MonoSource};
use crate::progress::Progress;
use crate::track::{Event, Phone, Track, Viseme, Word};
use listen::FRAMES_PER_SECOND;
pub use script::{is_english_word, pronounce};
use shapes::Shape;

/// Shapes are in doubt where this many in a row are, on average, less certain than `DOUBT_CERTAINTY`.
const DOUBT_SHAPES: usize = 3;
const DOUBT_CERTAINTY: f32 = 0.55;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// What is said, in English.
    pub transcript: Option<&'a str>,
    /// The most cores to use; 0 for all. The result is the same for any number.
    pub threads: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Recognition {
    pub track: Track,
    /// Sentences for the user: where the transcript does not match, or that no speech was heard.
    pub notes: Vec<String>,
}

pub fn recognise(
    source: &mut dyn MonoSource,
    options: Options,
    progress: &Progress,
) -> Result<Recognition, AudioError> {
    let sample_rate = source.sample_rate();
    let listening_share = if options.transcript.is_some() { 0.8 } else { 0.98 };
    let heard = listen::listen(source, options.threads, progress, listening_share)?;
    let report = |done: f32| progress.report(listening_share + done * (0.98 - listening_share));
    let aligned = script::align(options.transcript.unwrap_or_default(), &heard.frames, report)?;
    let shapes = shapes::choose(&heard.frames, &aligned.phones);

    let sample =
        |frame: usize| (frame as u64 * u64::from(sample_rate) / FRAMES_PER_SECOND as u64).min(heard.samples);
    let samples = |frames: Range<usize>| sample(frames.start)..sample(frames.end);
    let event = |(shape, weight): (&Shape, f32)| {
        Event::new(sample(shape.frames.start), shape.viseme, weight).labelled(shape.phone.name())
    };
    let mut events: Vec<_> =
        shapes.iter().zip(emphasis::weights(&shapes, &heard.frames)).map(event).collect();
    let mut notes = aligned.notes;
    if events.iter().all(Event::is_rest) {
        notes = vec!["No speech was heard, so the mouth stays at rest.".into()];
    }
    if events.last().is_none_or(|event| !event.is_rest()) {
        events.push(Event::new(heard.samples, Viseme::Sil, 1.0).labelled(Phone::SIL.name()));
    }
    let mut track = Track::new(sample_rate, events).map_err(|_| AudioError::TooLong)?;
    track.end_sample = Some(heard.samples);
    track.words =
        aligned.words.into_iter().map(|(frames, text)| Word { samples: samples(frames), text }).collect();
    track.doubts = doubts(&shapes, aligned.unscripted).into_iter().map(samples).collect();
    progress.report(1.0)?;
    Ok(Recognition { track, notes })
}

/// Adds the uncertain stretches of `shapes` to `spans`, and joins those that touch.
fn doubts(shapes: &[Shape], mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    for phrase in shapes.split(|shape| shape.viseme == Viseme::Sil).filter(|phrase| !phrase.is_empty()) {
        for row in phrase.windows(DOUBT_SHAPES.min(phrase.len())) {
            if row.iter().map(|shape| shape.certainty).sum::<f32>() < DOUBT_CERTAINTY * row.len() as f32 {
                spans.push(row[0].frames.start..row[row.len() - 1].frames.end);
            }
        }
    }
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|later, kept| {
        let touches = later.start <= kept.end;
        if touches {
            kept.end = kept.end.max(later.end);
        }
        touches
    });
    spans
}
