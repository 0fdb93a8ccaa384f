//! Tells a short word or a grunt from a knock or a note, where it would leave the mouth at rest.
//!
//! The network has little to go on in one syllable, and an echo makes most of that sound like noise. So its loudest
//! part is judged apart, by several tunings together and by its pitch.

use std::ops::{Range, RangeInclusive};

use mouthpiece_runtime::track::{Phone, Viseme};

use super::phrase::Phrase;
use crate::chunks::Chunk;
use crate::features::Tuning;
use crate::frame::{Frame, peak_db};
use crate::periodicity::Periodicity;
use crate::segments::{self, HOLD_FRAMES};

/// A short sound has this many loud frames, with those of its echo.
const LOUD_FRAMES: RangeInclusive<usize> = HOLD_FRAMES..=150;
/// Its core is the frames that lie this close to its peak.
const CORE_RANGE_DB: i8 = 10;
/// Around the core, a frame with this much voice is one of the word's consonants.
const LEAST_CONSONANT_VOICE: f32 = 0.3;

/// A sound is a grunt if the tunings for unusual voices hear this much voice in all of it, on average.
const LEAST_GRUNT_VOICE: f32 = 0.45;

/// What each sign of a word counts for, from a logistic regression on words, grunts, effects and notes.
const WORTH_OF_VOICE_LOG_ODDS: f32 = 0.8;
const WORTH_OF_VOWELS: f32 = 2.7;
const WORTH_OF_GLIDES: f32 = 3.2;
const WORTH_OF_DULL_DB: f32 = 0.12;
/// About one other sound in a hundred reaches this.
const LEAST_SIGNS_OF_A_WORD: f32 = 2.8;
/// The network is too unsure of a muffled voice. Brightness counts as dull from the end of this range down.
const DULL_DB: Range<f32> = -40.0..-25.0;
/// A voice's pitch moves by this many steps from frame to frame. A note's stays, and that of noise jumps.
const GLIDE_STEPS: RangeInclusive<u8> = 1..=5;
const PITCHED_PERCENT: u8 = 61;
/// A sound is a note, and no word, if its pitch stays for this share of its frames that have one.
const STEADY_SHARE: f32 = 0.9;

/// Makes the mouth move for a phrase that is short, mostly at rest, and like a voice.
pub(super) fn rescue(chunk: &Chunk, frames: &mut [Frame], phrase: &Phrase) {
    if !LOUD_FRAMES.contains(&phrase.loud.len()) {
        return;
    }
    let sound = Sound::of(phrase, frames);
    if sound.resting_share(frames, phrase.span.clone()) <= 0.5 {
        return;
    }
    let hearings = [Tuning::Plain, Tuning::Character, Tuning::High, Tuning::Higher]
        .map(|tuning| chunk.hear(sound.span.clone(), tuning));
    let [_, unusual @ ..] = &hearings;
    let is_grunt = mean(unusual.iter().map(|heard| sound.mean_voice(heard))) >= LEAST_GRUNT_VOICE;
    if !is_grunt && !sound.is_word(chunk, &hearings) {
        return;
    }
    let [_, as_character, ..] = hearings;
    for (index, (frame, heard)) in frames[sound.span].iter_mut().zip(as_character).enumerate() {
        frame.take_sounds_of(heard);
        if sound.core.contains(&index) {
            frame.keep_only(Phone::is_vowel);
        } else if voice(frame) >= LEAST_CONSONANT_VOICE {
            frame.keep_only(|phone| phone != Phone::SIL);
        }
    }
}

struct Sound {
    /// From its first loud frame to its last. The other fields count from its start.
    span: Range<usize>,
    loud: Vec<usize>,
    core: Vec<usize>,
}

impl Sound {
    fn of(phrase: &Phrase, frames: &[Frame]) -> Self {
        let span = phrase.loud[0]..phrase.loud[phrase.loud.len() - 1] + 1;
        let own = &frames[span.clone()];
        let core_db = peak_db(own).saturating_sub(CORE_RANGE_DB);
        Self {
            loud: phrase.loud.iter().map(|frame| frame - span.start).collect(),
            core: (0..own.len()).filter(|&frame| own[frame].level_db >= core_db).collect(),
            span,
        }
    }

    /// Of the core, if visemes were chosen for the frames `around` it as they are.
    fn resting_share(&self, frames: &[Frame], around: Range<usize>) -> f32 {
        let segments = segments::choose(&frames[around.clone()], &vec![None; around.len()]);
        let is_resting = |frame: &usize| {
            let frame = self.span.start + frame - around.start;
            segments.iter().any(|segment| segment.viseme == Viseme::Sil && segment.frames.contains(&frame))
        };
        mean(self.core.iter().map(is_resting).map(f32::from))
    }

    fn mean_voice(&self, heard: &[Frame]) -> f32 {
        mean(self.loud.iter().map(|&frame| voice(&heard[frame])))
    }

    fn is_word(&self, chunk: &Chunk, hearings: &[Vec<Frame>]) -> bool {
        let signs_in = |heard: &Vec<Frame>| {
            let core = || self.core.iter().map(|&frame| &heard[frame]);
            let best_odds =
                core().map(|frame| voice(frame) / frame.probability(Phone::SIL)).fold(0.0, f32::max);
            let vowels = mean(core().map(|frame| frame.probability_where(Phone::is_vowel) / voice(frame)));
            WORTH_OF_VOICE_LOG_ODDS * libm::logf(best_odds) + WORTH_OF_VOWELS * vowels
        };
        let pitches: Vec<_> =
            self.core.iter().map(|frame| chunk.periodicity(self.span.start + frame)).collect();
        let steps: Vec<Option<u8>> = pitches.array_windows().map(pitch_step).collect();
        let are_steady: Vec<f32> = steps.iter().flatten().map(|&step| f32::from(step == 0)).collect();
        let is_note = mean(are_steady.into_iter()) >= STEADY_SHARE;
        let is_glide = |step: &Option<u8>| step.is_some_and(|step| GLIDE_STEPS.contains(&step));
        let brightness_db = mean(self.core.iter().map(|&frame| hearings[0][frame].brightness_db.into()));
        let dull_db = DULL_DB.end - brightness_db.clamp(DULL_DB.start, DULL_DB.end);
        let signs = mean(hearings.iter().map(signs_in))
            + WORTH_OF_GLIDES * mean(steps.iter().map(is_glide).map(f32::from))
            + WORTH_OF_DULL_DB * dull_db;
        signs >= LEAST_SIGNS_OF_A_WORD && !is_note
    }
}

/// Summed over the sounds, as the probability of silence is rounded too coarsely near 1.
fn voice(frame: &Frame) -> f32 {
    frame.probability_where(|phone| phone != Phone::SIL)
}

/// How far the pitch moves between two frames, if both have one.
fn pitch_step(pitches: &[Option<Periodicity>; 2]) -> Option<u8> {
    let [Some(earlier), Some(later)] = pitches else { return None };
    let are_pitched = earlier.percent.min(later.percent) >= PITCHED_PERCENT;
    are_pitched.then(|| earlier.pitch_steps.abs_diff(later.pitch_steps))
}

/// 0 for no values.
fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len().max(1);
    values.sum::<f32>() / count as f32
}
