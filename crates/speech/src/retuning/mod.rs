//! Hears again the phrases that were unclear, in case they are cries, or a voice unlike a speaker's.

mod phrase;
mod short_sound;
mod trial;

use std::ops::Range;

use mouthpiece_runtime::track::Phone;

use crate::chunks::Chunk;
use crate::emphasis::VOICED_PERCENT;
use crate::features::Tuning;
use crate::frame::{Frame, peak_db};
use crate::median::median;
use crate::periodicity::pitch_steps;
use phrase::{Phrase, least_clear_part, phrases};
use trial::{Finding, Verdict};

/// Less loud sound than this says too little about its voice.
const LEAST_LOUD_FRAMES: usize = 10;
/// Sound that lies this far below the loudest is faint. If it was heard as no voice at all, it is background.
const FAINT_BELOW_DB: i8 = 8;
const BACKGROUND_VOICE: f32 = 0.3;
/// A voice above this pitch is expected to come from a small throat.
const HIGH_PITCH_HZ: f32 = 250.0;

/// What is heard in the chunk's own frames, each phrase with the tuning that suits it.
pub(crate) fn hear(chunk: &Chunk) -> Vec<Frame> {
    let mut frames = chunk.hear(0..chunk.frame_count(), Tuning::Plain);
    let loudest_db = peak_db(&frames);
    let faint_db = loudest_db.saturating_sub(FAINT_BELOW_DB);
    let mut last_throat = None;
    for phrase in phrases(&frames, loudest_db) {
        if let Some(finding) = try_tunings(chunk, &frames, &phrase, faint_db, last_throat) {
            last_throat = if let Finding::Throat(tuning) = finding { Some(tuning) } else { None };
            retune(chunk, &mut frames, phrase.span.clone(), finding);
        }
        if peak_db(&frames[phrase.span.clone()]) >= faint_db {
            short_sound::rescue(chunk, &mut frames, &phrase);
        }
    }
    frames
}

/// `None` for a phrase that is not worth trying.
fn try_tunings(
    chunk: &Chunk,
    frames: &[Frame],
    phrase: &Phrase,
    faint_db: i8,
    last_throat: Option<Tuning>,
) -> Option<Finding> {
    let tried = least_clear_part(frames, &phrase.loud);
    let plain = Verdict::on(frames, 0, tried);
    let is_faint = tried.iter().all(|&frame| frames[frame].level_db < faint_db);
    if tried.len() < LEAST_LOUD_FRAMES || (is_faint && plain.voice < BACKGROUND_VOICE) {
        return None;
    }
    let part = tried[0]..tried[tried.len() - 1] + 1;
    let expected = last_throat.or(is_high(&frames[phrase.span.clone()]).then_some(Tuning::High));
    let judge = |tuning| Verdict::on(&chunk.hear(part.clone(), tuning), part.start, tried);
    Some(trial::find(plain, expected, tried.len() == phrase.loud.len(), &judge))
}

fn retune(chunk: &Chunk, frames: &mut [Frame], span: Range<usize>, finding: Finding) {
    let tuning = match finding {
        Finding::Plain => return,
        Finding::Throat(tuning) => tuning,
        Finding::Character | Finding::Hum => Tuning::Character,
    };
    for (frame, retuned) in frames[span.clone()].iter_mut().zip(chunk.hear(span, tuning)) {
        frame.take_sounds_of(retuned);
        if finding == Finding::Hum && frame.likeliest() != Phone::SIL {
            frame.keep_only(|phone| phone == Phone::M);
        }
    }
}

fn is_high(frames: &[Frame]) -> bool {
    let voiced =
        frames.iter().filter(|frame| frame.periodicity_percent.map(f64::from) >= Some(VOICED_PERCENT));
    median(voiced.map(|frame| f64::from(frame.pitch_steps))) >= Some(pitch_steps(HIGH_PITCH_HZ).into())
}
