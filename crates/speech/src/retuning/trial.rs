//! Finds the tuning that suits a phrase, trying no more of them than it takes.

use std::cell::OnceCell;

use mouthpiece_runtime::track::Phone;

use crate::features::Tuning;
use crate::frame::Frame;

/// A phrase that is this clear is left alone, which keeps ordinary speech fast.
const CLEAR: f32 = 0.66;
/// Another tuning must make it this much clearer.
const LEAST_GAIN: f32 = 0.04;
/// It must also be this sure of a voice, so that music does not win by chance.
const LEAST_VOICE: f32 = 0.65;
/// The network for characters also wins where it hears an unbroken voice, and the first hearing had gaps.
const UNBROKEN_VOICE: f32 = 0.93;
const VOICE_GAIN: f32 = 0.05;
const LEAST_CLARITY_OF_OTHER_THROATS: f32 = 0.35;
/// Visemes that last this long are held. Those of speech are shorter.
const HELD_FRAMES: f32 = 10.0;
/// A hum is at least this likely to be a nasal.
const LEAST_NASAL: f32 = 0.12;
/// A throat that is expected is tried unless the phrase is this clear.
const CLEAR_IF_EXPECTED: f32 = 0.85;
/// No other throat is tried after one that gains this much.
const DECISIVE_GAIN: f32 = 0.12;

/// What one tuning hears in some loud frames.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    /// The mean probability of the likeliest speech sound.
    clarity: f32,
    /// The mean probability of any speech sound.
    pub voice: f32,
    /// How long the likeliest viseme lasts, on average.
    frames_per_viseme: f32,
    /// The mean probabilities of a nasal, and of an "oo".
    nasal: f32,
    rounded: f32,
}

impl Verdict {
    /// `frames` start at frame `first`.
    pub(super) fn on(frames: &[Frame], first: usize, judged: &[usize]) -> Self {
        let viseme_at = |frame: usize| frames[frame - first].likeliest().viseme();
        let runs = judged.chunk_by(|&a, &b| a + 1 == b && viseme_at(a) == viseme_at(b)).count();
        let judged = judged.iter().map(|frame| &frames[frame - first]);
        let count = judged.len() as f32;
        let mean_probability = |phones: &[Phone]| {
            let of_frame = |frame: &Frame| phones.iter().map(|&phone| frame.probability(phone)).sum::<f32>();
            judged.clone().map(of_frame).sum::<f32>() / count
        };
        Self {
            nasal: mean_probability(&[Phone::M, Phone::N, Phone::NG]),
            rounded: mean_probability(&[Phone::UW, Phone::W]),
            clarity: judged.clone().map(Frame::likeliest_sound_probability).sum::<f32>() / count,
            voice: 1.0 - mean_probability(&[Phone::SIL]),
            frames_per_viseme: count / runs as f32,
        }
    }

    /// Without a vowel beside it, an m sounds much like an n or an "oo". Said alone, it is the commonest by far.
    fn is_hum(self) -> bool {
        self.voice >= LEAST_VOICE
            && self.nasal >= LEAST_NASAL
            && self.nasal + self.rounded >= self.voice / 2.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Finding {
    Plain,
    /// Speech from a throat of another size.
    Throat(Tuning),
    Character,
    Hum,
}

/// `expected` is the throat of the phrase before, or the one that its pitch suggests. `is_whole` tells whether the
/// verdicts are on all of the phrase.
pub(super) fn find(
    plain: Verdict,
    expected: Option<Tuning>,
    is_whole: bool,
    judge: &dyn Fn(Tuning) -> Verdict,
) -> Finding {
    Trial { plain, expected, is_whole, verdicts: Default::default(), judge }.finding()
}

struct Trial<'a> {
    plain: Verdict,
    expected: Option<Tuning>,
    is_whole: bool,
    verdicts: [OnceCell<Verdict>; Tuning::ALL.len()],
    judge: &'a dyn Fn(Tuning) -> Verdict,
}

impl Trial<'_> {
    fn verdict(&self, tuning: Tuning) -> Verdict {
        *self.verdicts[tuning as usize].get_or_init(|| (self.judge)(tuning))
    }

    fn finding(&self) -> Finding {
        let plain = self.plain;
        let is_unbroken = plain.voice >= UNBROKEN_VOICE - VOICE_GAIN;
        if is_unbroken && plain.clarity >= CLEAR {
            let worth_trying = self.expected.filter(|_| plain.clarity < CLEAR_IF_EXPECTED);
            let throat = worth_trying.and_then(|tuning| self.clearest_from(tuning));
            return throat.map_or(Finding::Plain, Finding::Throat);
        }
        if self.is_whole && plain.voice < LEAST_VOICE && self.verdict(Tuning::Character).is_hum() {
            return Finding::Hum;
        }
        if let Some(tuning) = self.clearest_throat() {
            return Finding::Throat(tuning);
        }
        let character = self.verdict(Tuning::Character);
        let is_better = character.voice >= LEAST_VOICE && character.clarity >= plain.clarity + LEAST_GAIN;
        let fills_gaps = character.voice >= UNBROKEN_VOICE.max(plain.voice + VOICE_GAIN);
        if is_better || fills_gaps { Finding::Character } else { Finding::Plain }
    }

    fn clearest_throat(&self) -> Option<Tuning> {
        let directions = if self.expected == Some(Tuning::Low) {
            [Tuning::Low, Tuning::High]
        } else {
            [Tuning::High, Tuning::Low]
        };
        let clarity = |tuning: &Tuning| self.verdict(*tuning).clarity;
        let first = self.clearest_from(directions[0]);
        if first.is_some_and(|tuning| clarity(&tuning) >= self.plain.clarity + DECISIVE_GAIN) {
            return first;
        }
        first
            .into_iter()
            .chain(self.clearest_from(directions[1]))
            .max_by(|a, b| clarity(a).total_cmp(&clarity(b)))
    }

    /// The clearest throat on that side of a human's, if it is clear enough to replace the first hearing.
    fn clearest_from(&self, side: Tuning) -> Option<Tuning> {
        let is_low = side == Tuning::Low;
        let mut tuning = if is_low { Tuning::Low } else { Tuning::High };
        let clarity = |tuning| self.verdict(tuning).clarity;
        if !is_low && clarity(tuning) > self.plain.clarity && clarity(Tuning::Higher) > clarity(tuning) {
            tuning = Tuning::Higher;
        }
        let verdict = self.verdict(tuning);
        let is_clearer =
            verdict.clarity >= LEAST_CLARITY_OF_OTHER_THROATS.max(self.plain.clarity + LEAST_GAIN);
        // One held sound tells nothing of the throat: it is another vowel in a throat of another size.
        let is_held = || {
            let character = self.verdict(Tuning::Character);
            let is_clear_speech = verdict.clarity >= CLEAR && verdict.frames_per_viseme < 2.0 * HELD_FRAMES;
            !is_clear_speech && character.voice >= LEAST_VOICE && character.frames_per_viseme >= HELD_FRAMES
        };
        (is_clearer && verdict.voice >= LEAST_VOICE && !is_held()).then_some(tuning)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From the clarity and the voice that each tuning hears, in the order of `Tuning::ALL`.
    fn finding(heard: [(f32, f32); 5], expected: Option<Tuning>) -> Finding {
        let judge = &|tuning| {
            let (clarity, voice) = heard[tuning as usize];
            Verdict { clarity, voice, frames_per_viseme: 6.0, nasal: 0.0, rounded: 0.0 }
        };
        find(judge(Tuning::Plain), expected, true, judge)
    }

    #[test]
    fn a_slightly_clearer_small_throat_does_not_hide_a_much_clearer_large_one() {
        let heard = [0.36, 0.33, 0.8, 0.41, 0.39].map(|clarity| (clarity, 1.0));
        assert_eq!(finding(heard, None), Finding::Throat(Tuning::Low));
    }

    #[test]
    fn a_clear_phrase_is_heard_again_only_if_another_throat_is_expected() {
        let heard = [0.7, 0.7, 0.4, 0.85, 0.7].map(|clarity| (clarity, 1.0));
        assert_eq!(finding(heard, None), Finding::Plain);
        assert_eq!(finding(heard, Some(Tuning::High)), Finding::Throat(Tuning::High));
    }
}
