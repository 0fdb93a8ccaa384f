//! Accents and phrases, from the pitch, loudness and length of each syllable's vowel.

use std::ops::Range;

use mouthpiece_runtime::track::{Accent, Phrase, Prosody, Viseme};

use crate::frame::{Frame, peak_db};
use crate::median::median;
use crate::periodicity::PITCH_STEPS_PER_SEMITONE;
use crate::segments::Segment;

/// Below this periodicity, a frame's pitch is not trusted.
const VOICED_PERCENT: u8 = 70;
const LEAST_VOICED_FRAMES: usize = 2;
/// A rest of this length always ends a phrase.
const PAUSE_FRAMES: usize = 25;
/// Speech that runs on is divided at a break in its tune, into parts of at least this length.
const SHORTEST_PART_FRAMES: usize = 90;
/// A syllable is compared with this many on each side.
const NEARBY_SYLLABLES: usize = 4;
/// Each of these, by itself, makes a syllable stand out by 1.
const PROMINENT_SEMITONES: f64 = 4.0;
const PROMINENT_DB: f64 = 8.0;
const PROMINENT_EXTRA_LENGTH: f64 = 2.5;
/// How far a syllable stands out in the weakest accent, and in one of full strength.
const ACCENT_PROMINENCE: Range<f64> = 0.6..2.2;
/// Of two accents that are closer, the weaker is left out.
const ACCENT_GAP_FRAMES: usize = 46;
/// A phrase that ends this far above its usual pitch rises in full.
const RISE_SEMITONES: f64 = 6.0;

/// Known by its vowel.
#[derive(Clone, Debug)]
struct Syllable {
    frames: Range<usize>,
    level_db: f64,
    /// Of the whole vowel, and of its last third. A whisper has neither.
    semitones: Option<f64>,
    final_semitones: Option<f64>,
    /// Since the syllable before.
    rest_frames: usize,
    /// How far it stands out from its neighbours; about 0 for an ordinary one.
    prominence: f64,
}

impl Syllable {
    fn new(span: Range<usize>, rest_frames: usize, frames: &[Frame]) -> Self {
        let own = &frames[span.clone()];
        let voiced = own.iter().filter(|frame| frame.periodicity_percent >= Some(VOICED_PERCENT));
        let pitches: Vec<f64> =
            voiced.map(|frame| (f32::from(frame.pitch_steps) / PITCH_STEPS_PER_SEMITONE).into()).collect();
        let pitches = if pitches.len() < LEAST_VOICED_FRAMES { &[] } else { &pitches[..] };
        let last_third = &pitches[pitches.len().saturating_sub(3.max(pitches.len() / 3))..];
        Self {
            frames: span,
            level_db: peak_db(own).into(),
            semitones: median(pitches.iter().copied()),
            final_semitones: median(last_third.iter().copied()),
            rest_frames,
            prominence: 0.0,
        }
    }

    /// A held vowel has its beat early.
    fn beat_frame(&self) -> usize {
        self.frames.start + self.frames.len().min(20) / 2
    }
}

/// Its samples are frames.
pub(crate) fn find(segments: &[Segment], frames: &[Frame]) -> Prosody {
    let mut syllables = syllables(segments, frames);
    for index in 0..syllables.len() {
        syllables[index].prominence = prominence(&syllables, index);
    }
    let mut prosody = Prosody::default();
    for run in syllables.chunk_by(|_, next| next.rest_frames < PAUSE_FRAMES) {
        let mut start = sound_start(segments, run[0].frames.start);
        let mut left = run;
        while !left.is_empty() {
            let (own, later) = left.split_at(first_phrase_length(left));
            let last_vowel_end = own[own.len() - 1].frames.end;
            let end = match later.first() {
                Some(next) => last_vowel_end.midpoint(next.frames.start),
                None => sound_end(segments, last_vowel_end),
            };
            prosody.phrases.push(Phrase {
                start: start as u64,
                end: end as u64,
                rise: hundredths(rise(own)),
            });
            prosody.accents.extend(accents(own));
            start = end;
            left = later;
        }
    }
    prosody
}

/// The two halves of a diphthong are one vowel.
fn syllables(segments: &[Segment], frames: &[Frame]) -> Vec<Syllable> {
    let mut syllables = Vec::new();
    let mut rest_frames = 0;
    for sound in segments.chunk_by(|one, next| one.phone == next.phone) {
        let span = sound[0].frames.start..sound[sound.len() - 1].frames.end;
        if sound[0].viseme == Viseme::Sil {
            rest_frames += span.len();
        } else if sound[0].phone.is_vowel() {
            syllables.push(Syllable::new(span, std::mem::take(&mut rest_frames), frames));
        }
    }
    syllables
}

/// Where the sound that holds a frame began.
fn sound_start(segments: &[Segment], frame: usize) -> usize {
    let earlier = &segments[..segments.partition_point(|segment| segment.frames.end <= frame)];
    earlier.iter().rfind(|segment| segment.viseme == Viseme::Sil).map_or(0, |rest| rest.frames.end)
}

/// Where the sound that goes on to a frame ends.
fn sound_end(segments: &[Segment], frame: usize) -> usize {
    let later = &segments[segments.partition_point(|segment| segment.frames.start < frame)..];
    let sounds = later.iter().take_while(|segment| segment.viseme != Viseme::Sil);
    sounds.last().map_or(frame, |last| last.frames.end)
}

fn prominence(syllables: &[Syllable], index: usize) -> f64 {
    let own = &syllables[index];
    let nearby = index.saturating_sub(NEARBY_SYLLABLES)..syllables.len().min(index + NEARBY_SYLLABLES + 1);
    let usual = |of: fn(&Syllable) -> Option<f64>| median(syllables[nearby.clone()].iter().filter_map(of));
    let higher = own.semitones.zip(usual(|other| other.semitones)).map_or(0.0, |(own, usual)| own - usual);
    let louder_db = own.level_db - usual(|other| Some(other.level_db)).unwrap_or(own.level_db);
    let length = own.frames.len() as f64 / usual(|other| Some(other.frames.len() as f64)).unwrap_or(1.0);
    // The limits keep a creak, or an "um" that is drawn out, from deciding alone.
    (higher / PROMINENT_SEMITONES).clamp(-0.4, 1.4)
        + (louder_db / PROMINENT_DB).clamp(-2.0, 1.2)
        + ((length - 1.0) / PROMINENT_EXTRA_LENGTH).min(0.5)
}

/// In syllables. A new tune starts with a step up in pitch, after a slow syllable or a short rest.
fn first_phrase_length(run: &[Syllable]) -> usize {
    let start = run[0].frames.start;
    let end = run[run.len() - 1].frames.end;
    let is_break = |[last, next]: &[Syllable; 2]| {
        let step_up = next.semitones.zip(last.final_semitones).map_or(0.0, |(next, last)| next - last);
        let slowness = (next.frames.start - last.frames.start + next.rest_frames) as f64 / 40.0;
        last.frames.end - start >= SHORTEST_PART_FRAMES
            && end - next.frames.start >= SHORTEST_PART_FRAMES
            && slowness >= 0.75
            && slowness + (step_up / PROMINENT_SEMITONES).min(1.0) >= 1.4
    };
    run.array_windows().position(is_break).map_or(run.len(), |last| last + 1)
}

fn rise(phrase: &[Syllable]) -> f64 {
    let Some((last, earlier)) = phrase.split_last() else { return 0.0 };
    // A single word is compared with itself.
    let usual = median(earlier.iter().filter_map(|syllable| syllable.semitones)).or(last.semitones);
    let (Some(usual), Some(whole), Some(end)) = (usual, last.semitones, last.final_semitones) else {
        return 0.0;
    };
    // A high last word that falls again is an exclamation, and no question.
    let semitones = end - usual + 2.0 * (end - whole).min(0.0);
    (semitones / RISE_SEMITONES).clamp(-1.0, 1.0)
}

/// Every phrase has one at least, as a single word has.
fn accents(phrase: &[Syllable]) -> impl Iterator<Item = Accent> {
    let most = phrase.iter().map(|syllable| syllable.prominence).fold(f64::MIN, f64::max);
    let stands_out = move |&(index, own): &(usize, &Syllable)| {
        let is_near = |other: &&Syllable| other.beat_frame().abs_diff(own.beat_frame()) < ACCENT_GAP_FRAMES;
        own.prominence >= ACCENT_PROMINENCE.start.min(most)
            && phrase[..index].iter().rev().take_while(is_near).all(|other| other.prominence < own.prominence)
            && phrase[index..].iter().take_while(is_near).all(|other| other.prominence <= own.prominence)
    };
    phrase.iter().enumerate().filter(stands_out).map(|(_, syllable)| {
        let Range { start: weakest, end: strongest } = ACCENT_PROMINENCE;
        let strength = ((syllable.prominence - weakest) / (strongest - weakest)).clamp(0.0, 1.0);
        Accent { sample: syllable.beat_frame() as u64, strength: hundredths(strength) }
    })
}

/// Rounded, so that a track file is easy to read.
fn hundredths(value: f64) -> f32 {
    (value * 100.0).round() as f32 / 100.0 + 0.0
}

#[cfg(test)]
mod tests {
    use mouthpiece_runtime::track::Phone;

    use super::*;

    #[derive(Default)]
    struct Speech {
        segments: Vec<Segment>,
        frames: Vec<Frame>,
    }

    impl Speech {
        fn sound(&mut self, phone: Phone, length: usize, semitones: u8, level_db: i8) {
            let start = self.frames.len();
            let frame = Frame::surely(phone, level_db);
            self.frames.resize(
                start + length,
                Frame { periodicity_percent: Some(90), pitch_steps: 4 * semitones, ..frame },
            );
            let frames = start..start + length;
            self.segments.push(Segment { frames, viseme: phone.viseme(), phone, certainty: 1.0 });
        }

        /// Each is a pitch and a level, and lasts 20 frames.
        fn say(mut self, syllables: &[(u8, i8)]) -> Self {
            for &(semitones, level_db) in syllables {
                self.sound(Phone::D, 10, 0, 0);
                self.sound(Phone::AA, 10, semitones, level_db);
            }
            self
        }

        fn rest(mut self, length: usize) -> Self {
            self.sound(Phone::SIL, length, 0, 0);
            self
        }

        fn prosody(&self) -> Prosody {
            find(&self.segments, &self.frames)
        }
    }

    const PLAIN: (u8, i8) = (20, 30);

    #[test]
    fn a_higher_or_louder_syllable_is_an_accent_and_one_that_is_both_is_stronger() {
        let mut syllables = [PLAIN; 20];
        syllables[3] = (24, 30);
        syllables[9] = (20, 38);
        syllables[15] = (24, 38);
        let accents = Speech::default().say(&syllables).prosody().accents;
        assert_eq!(Vec::from_iter(accents.iter().map(|accent| accent.sample / 20)), [3, 9, 15]);
        assert!(accents[2].strength > 2.0 * accents[0].strength.max(accents[1].strength));
    }

    #[test]
    fn a_pause_or_a_fresh_tune_starts_a_phrase_and_a_question_rises() {
        let falling = [PLAIN, PLAIN, PLAIN, PLAIN, PLAIN, (16, 30)];
        let rising = [PLAIN, PLAIN, PLAIN, PLAIN, PLAIN, (27, 30)];
        let speech = Speech::default().rest(10).say(&falling).rest(10).say(&[PLAIN; 6]).rest(40).say(&rising);
        let phrases = speech.prosody().phrases;
        let found = Vec::from_iter(phrases.iter().map(|phrase| (phrase.start, phrase.end, phrase.rise)));
        assert_eq!(found, [(10, 140, -0.67), (140, 260, 0.0), (300, 420, 1.0)]);
    }

    #[test]
    fn silence_has_nothing_and_one_word_has_an_accent() {
        assert!(Speech::default().rest(100).prosody().is_empty());
        assert_eq!(Speech::default().say(&[PLAIN]).rest(10).prosody().accents.len(), 1);
    }
}
