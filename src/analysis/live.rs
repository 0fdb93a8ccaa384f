//! The live listener of `mouthpiece-speech`, on a recording. It gives what a microphone would have.

pub use mouthpiece_speech::Listener;

use crate::audio::{AudioError, MonoSource};
use crate::progress::Progress;
use crate::track::{Event, MAX_SECONDS, Phone, Track, Viseme};

/// The track's times are the audio's, with no delay.
pub fn analyse(source: &mut dyn MonoSource, progress: &Progress) -> Result<Track, AudioError> {
    let sample_rate = source.sample_rate();
    let mut listener = Listener::new(sample_rate)?;
    let mut events = Vec::new();
    let mut block = Vec::new();
    while source.read(&mut block)? {
        events.extend(listener.push(&block, None));
        block.clear();
        let heard = listener.samples_heard();
        if heard > MAX_SECONDS * u64::from(sample_rate) {
            return Err(AudioError::TooLong);
        }
        progress
            .report(source.frames_hint().map_or(0.0, |all| (heard as f32 / all.max(1) as f32).min(1.0)))?;
    }
    let end_sample = listener.samples_heard();
    events.extend(listener.finish());
    if events.first().is_none_or(|first| first.sample > 0) {
        events.insert(0, Event::new(0, Viseme::Sil, 1.0).labelled(Phone::SIL.name()));
    }
    let mut track = Track::new(sample_rate, events).map_err(|_| AudioError::TooLong)?;
    track.end_sample = Some(end_sample);
    progress.report(1.0)?;
    Ok(track)
}
