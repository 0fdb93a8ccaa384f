//! Hears again the phrases that were unclear, in case they are cries, or a voice unlike a speaker's.

use std::cell::OnceCell;
use std::ops::Range;

use mouthpiece_runtime::track::Phone;

use crate::chunks::Chunk;
use crate::emphasis::VOICED_PERCENT;
use crate::features::Tuning;
use crate::frame::Frame;
use crate::median::median;
use crate::periodicity::pitch_steps;

/// Only frames this close to the loudest are judged.
const LOUD_RANGE_DB: i8 = 25;
/// The voice may change at a pause of this length.
const PAUSE_FRAMES: usize = 35;
/// Less loud sound than this says too little about its voice.
const LEAST_LOUD_FRAMES: usize = 10;
/// A phrase is judged by its least clear part of this length.
const TRIAL_FRAMES: usize = 200;
/// If that is this clear, the phrase is left alone, which keeps ordinary speech fast.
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
/// What was heard as no voice at all, and lies this far below the loudest sound, is its background.
const BACKGROUND_VOICE: f32 = 0.3;
const BACKGROUND_BELOW_DB: i8 = 8;
/// A voice above this pitch is expected to come from a small throat.
const HIGH_PITCH_HZ: f32 = 250.0;
/// A throat that is expected is tried unless the phrase is this clear.
const CLEAR_IF_EXPECTED: f32 = 0.85;
/// No other throat is tried after one that gains this much.
const DECISIVE_GAIN: f32 = 0.12;
/// A phrase with no more loud frames than this is a grunt, if the tunings hear this much voice on average.
const GRUNT_FRAMES: usize = 120;
const LEAST_GRUNT_VOICE: f32 = 0.45;
/// With less voice than this, a phrase would be silenced in whole or in part.
const SURE_VOICE: f32 = 0.9;

/// What is heard in the chunk's own frames, each phrase with the tuning that suits it.
pub(crate) fn hear(chunk: &Chunk) -> Vec<Frame> {
    let lead = chunk.own_frames.start;
    let hear = |span: &Range<usize>, tuning| chunk.hear(lead + span.start..lead + span.end, tuning);
    let mut frames = chunk.hear(chunk.own_frames.clone(), Tuning::Plain);
    let peak_db = frames.iter().map(|frame| frame.level_db).max().unwrap_or_default();
    let mut last_throat = None;
    for Phrase { span, loud } in phrases(&frames, peak_db) {
        let tried = least_clear_part(&frames, &loud);
        let plain = Verdict::on(&frames, 0, tried);
        let faint_db = peak_db.saturating_sub(BACKGROUND_BELOW_DB);
        let is_faint = tried.iter().all(|&frame| frames[frame].level_db < faint_db);
        let is_background = plain.voice < BACKGROUND_VOICE && is_faint;
        if tried.len() < LEAST_LOUD_FRAMES || is_background {
            continue;
        }
        let part = tried[0]..tried[tried.len() - 1] + 1;
        let trial = Trial {
            plain,
            expected: last_throat.or(is_high(&frames[span.clone()]).then_some(Tuning::High)),
            is_whole: tried.len() == loud.len(),
            is_short_and_loud: loud.len() <= GRUNT_FRAMES && !is_faint,
            verdicts: Default::default(),
            judge: &|tuning| Verdict::on(&hear(&part, tuning), part.start, tried),
        };
        let finding = trial.finding();
        last_throat = if let Finding::Throat(tuning) = finding { Some(tuning) } else { None };
        let tuning = match finding {
            Finding::Plain => continue,
            Finding::Throat(tuning) => tuning,
            Finding::Character | Finding::Hum | Finding::Grunt => Tuning::Character,
        };
        for (index, retuned) in span.clone().zip(hear(&span, tuning)) {
            let frame = &mut frames[index];
            // Level and brightness stay comparable between phrases.
            *frame = Frame { level_db: frame.level_db, brightness_db: frame.brightness_db, ..retuned };
            if finding == Finding::Hum && frame.likeliest() != Phone::SIL {
                frame.keep_only(|phone| phone == Phone::M);
            } else if finding == Finding::Grunt && loud.contains(&index) {
                frame.keep_only(Phone::is_vowel);
            }
        }
    }
    frames
}

fn is_high(frames: &[Frame]) -> bool {
    let voiced =
        frames.iter().filter(|frame| frame.periodicity_percent.map(f64::from) >= Some(VOICED_PERCENT));
    median(voiced.map(|frame| f64::from(frame.pitch_steps))) >= Some(pitch_steps(HIGH_PITCH_HZ).into())
}

struct Phrase {
    /// It reaches to the middle of the pause on each side.
    span: Range<usize>,
    loud: Vec<usize>,
}

fn phrases(frames: &[Frame], peak_db: i8) -> Vec<Phrase> {
    let is_loud = |&frame: &usize| frames[frame].level_db >= peak_db.saturating_sub(LOUD_RANGE_DB);
    let all_loud: Vec<usize> = (0..frames.len()).filter(is_loud).collect();
    let mut phrases: Vec<Phrase> = Vec::new();
    for loud in all_loud.chunk_by(|earlier, later| later - earlier <= PAUSE_FRAMES) {
        let mut start = 0;
        if let Some(before) = phrases.last_mut() {
            start = before.loud[before.loud.len() - 1].midpoint(loud[0]);
            before.span.end = start;
        }
        phrases.push(Phrase { span: start..frames.len(), loud: loud.to_vec() });
    }
    phrases
}

/// The part of `loud`, within `TRIAL_FRAMES`, that has the most uncertainty in all.
fn least_clear_part<'a>(frames: &[Frame], loud: &'a [usize]) -> &'a [usize] {
    let mut uncertainty_before = vec![0.0];
    for (index, &frame) in loud.iter().enumerate() {
        uncertainty_before
            .push(uncertainty_before[index] + 1.0 - frames[frame].likeliest_sound_probability());
    }
    let part_from = |first: usize| first..loud.partition_point(|&frame| frame < loud[first] + TRIAL_FRAMES);
    let uncertainty = |part: &Range<usize>| uncertainty_before[part.end] - uncertainty_before[part.start];
    let least_clear =
        (0..loud.len()).map(part_from).max_by(|a, b| f32::total_cmp(&uncertainty(a), &uncertainty(b)));
    &loud[least_clear.unwrap_or_default()]
}

/// What one tuning hears in some loud frames.
#[derive(Clone, Copy)]
struct Verdict {
    /// The mean probability of the likeliest speech sound.
    clarity: f32,
    /// The mean probability of any speech sound.
    voice: f32,
    /// How long the likeliest viseme lasts, on average.
    frames_per_viseme: f32,
    /// The mean probabilities of a nasal, and of an "oo".
    nasal: f32,
    rounded: f32,
}

impl Verdict {
    /// `frames` start at frame `first`.
    fn on(frames: &[Frame], first: usize, judged: &[usize]) -> Self {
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
enum Finding {
    Plain,
    /// Speech from a throat of another size.
    Throat(Tuning),
    Character,
    Hum,
    /// A short sound that no tuning is sure of, but that several take for a voice.
    Grunt,
}

/// Tries tunings on a phrase, no more of them than it takes.
struct Trial<'a> {
    plain: Verdict,
    /// The throat of the phrase before, or the one that its pitch suggests.
    expected: Option<Tuning>,
    /// Whether the verdicts are on all of the phrase.
    is_whole: bool,
    is_short_and_loud: bool,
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
        if self.is_short_and_loud && plain.voice.max(character.voice) < SURE_VOICE && self.is_grunt() {
            Finding::Grunt
        } else if is_better || fills_gaps {
            Finding::Character
        } else {
            Finding::Plain
        }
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

    fn is_grunt(&self) -> bool {
        let voters = [Tuning::Character, Tuning::High, Tuning::Higher];
        voters.map(|tuning| self.verdict(tuning).voice).iter().sum::<f32>()
            >= LEAST_GRUNT_VOICE * voters.len() as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From the clarity and the voice that each tuning hears, in the order of `Tuning::ALL`.
    fn finding(heard: [(f32, f32); 5], expected: Option<Tuning>, is_short_and_loud: bool) -> Finding {
        let judge = &|tuning| {
            let (clarity, voice) = heard[tuning as usize];
            Verdict { clarity, voice, frames_per_viseme: 6.0, nasal: 0.0, rounded: 0.0 }
        };
        let plain = judge(Tuning::Plain);
        Trial { plain, expected, is_whole: true, is_short_and_loud, verdicts: Default::default(), judge }
            .finding()
    }

    #[test]
    fn a_slightly_clearer_small_throat_does_not_hide_a_much_clearer_large_one() {
        let heard = [0.36, 0.33, 0.8, 0.41, 0.39].map(|clarity| (clarity, 1.0));
        assert_eq!(finding(heard, None, false), Finding::Throat(Tuning::Low));
    }

    #[test]
    fn a_clear_phrase_is_heard_again_only_if_another_throat_is_expected() {
        let heard = [0.7, 0.7, 0.4, 0.85, 0.7].map(|clarity| (clarity, 1.0));
        assert_eq!(finding(heard, None, false), Finding::Plain);
        assert_eq!(finding(heard, Some(Tuning::High), false), Finding::Throat(Tuning::High));
    }

    #[test]
    fn a_grunt_is_short_and_half_heard_by_several_tunings() {
        let by_several = [0.1, 0.55, 0.0, 0.6, 0.5].map(|voice| (0.1, voice));
        let by_one = [0.1, 0.6, 0.0, 0.0, 0.0].map(|voice| (0.1, voice));
        assert_eq!(finding(by_several, None, true), Finding::Grunt);
        assert_eq!(finding(by_several, None, false), Finding::Plain);
        assert_eq!(finding(by_one, None, true), Finding::Plain);
    }
}
