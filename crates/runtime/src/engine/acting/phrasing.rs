//! A track's phrases and accents, from what was heard in the voice or else from its weights and pauses.

use std::ops::Range;
use std::sync::Arc;

use crate::engine::steps::{Step, Steps};
use crate::track::{Prosody, Viseme};

/// A shorter rest is part of its phrase.
const PAUSE_S: f64 = 0.25;
/// Speech that runs on is taken as a new phrase after this long.
const LONGEST_PHRASE_S: f64 = 3.6;
/// A phrase that the voice marks is joined to one that is shorter than this.
const SHORTEST_PHRASE_S: f64 = 0.8;
/// A shape that is held for longer is no longer speech.
const LONGEST_SOUND_S: f64 = 3.0;
/// So many sounds, with its rough time, decide a phrase's take. An edit elsewhere then leaves it as it is.
pub(super) const TELLING_SOUNDS: usize = 4;
const ROUGH_TIME_S: f64 = 2.0;
const LEAST_ACCENT_GAP_S: f64 = 0.45;

/// Speech up to a pause, or to a break in its tune.
#[derive(Clone, Debug)]
pub(super) struct Phrase {
    pub start_s: f64,
    pub end_s: f64,
    /// Since the phrase before. It is infinite for the first.
    pub pause_s: f64,
    pub steps: Range<usize>,
    pub sound_count: usize,
    pub key: u64,
}

impl Phrase {
    pub fn length_s(&self) -> f64 {
        self.end_s - self.start_s
    }

    pub fn follows_a_pause(&self) -> bool {
        self.pause_s >= PAUSE_S
    }
}

/// A vowel, or an accent on one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Syllable {
    pub at_s: f64,
    /// From 0 to 1.
    pub strength: f64,
}

#[derive(Clone, Debug, Default)]
pub(in crate::engine) struct Phrasing {
    phrases: Vec<Phrase>,
    heard: Arc<Prosody>,
}

impl Phrasing {
    /// It has no phrases until it is revised.
    pub fn new(heard: &Prosody) -> Self {
        Self { phrases: Vec::new(), heard: heard.clone().into() }
    }

    pub(super) fn phrases(&self) -> &[Phrase] {
        &self.phrases
    }

    /// Catches up with steps that differ from `first_changed` on.
    pub fn revise(&mut self, steps: &Steps, first_changed: usize) {
        // The step before has a new end, and the phrase before that may go on differently.
        self.phrases.truncate(self.phrases.partition_point(|phrase| phrase.steps.start + 1 < first_changed));
        let resume = self.phrases.pop().map_or(Steps::FIRST, |phrase| phrase.steps.start);
        for (index, [step, next]) in (resume..).zip(steps.all()[resume..].array_windows()) {
            if !step.is_rest() && next.start_s > step.start_s {
                self.add_sound(steps, index, next.start_s.min(step.start_s + LONGEST_SOUND_S));
            }
        }
    }

    fn add_sound(&mut self, steps: &Steps, index: usize, end_s: f64) {
        let Step { start_s, viseme, .. } = steps.all()[index];
        let pause_s = self.phrases.last().map_or(f64::INFINITY, |last| start_s - last.end_s);
        if pause_s >= PAUSE_S || self.breaks_at(steps, index) {
            let key = (steps.timing().track_seconds(start_s) / ROUGH_TIME_S + 1e-6) as u64;
            self.phrases.push(Phrase { start_s, end_s, pause_s, steps: index..index, sound_count: 0, key });
        }
        let Some(phrase) = self.phrases.last_mut() else { return };
        if phrase.sound_count < TELLING_SOUNDS {
            phrase.key = phrase.key * 16 + viseme as u64;
        }
        phrase.end_s = end_s;
        phrase.steps.end = index + 1;
        phrase.sound_count += 1;
    }

    /// Whether a new phrase starts with a sound, although there is no pause.
    fn breaks_at(&self, steps: &Steps, index: usize) -> bool {
        let Some(last) = self.phrases.last() else { return true };
        let step = &steps.all()[index];
        let length_s = step.start_s - last.start_s;
        let started = |sample: u64| self.heard.phrases.partition_point(|phrase| phrase.start <= sample);
        length_s >= LONGEST_PHRASE_S
            || length_s >= SHORTEST_PHRASE_S
                && started(step.sample) > started(steps.all()[last.steps.end - 1].sample)
    }

    /// The phrase of the voice that a phrase ends in.
    fn heard_end(&self, steps: &Steps, phrase: &Phrase) -> Option<&crate::track::Phrase> {
        let sample = steps.all()[phrase.steps.end - 1].sample;
        let started = self.heard.phrases.partition_point(|heard| heard.start <= sample);
        self.heard.phrases[..started].last().filter(|heard| steps.audio_seconds(heard.end) > phrase.start_s)
    }

    /// How its pitch ends, from −1 to 1.
    pub(super) fn rise(&self, steps: &Steps, phrase: &Phrase) -> f64 {
        match self.heard_end(steps, phrase) {
            Some(heard) if steps.audio_seconds(heard.end) < phrase.end_s + PAUSE_S => heard.rise.into(),
            _ => 0.0,
        }
    }

    /// In time order.
    pub(super) fn accents(&self, steps: &Steps, phrase: &Phrase, mut take: impl FnMut(Syllable)) {
        let accents = &self.heard.accents;
        let first = accents.partition_point(|accent| steps.audio_seconds(accent.sample) < phrase.start_s);
        let heard = accents[first..].iter().map(|accent| Syllable {
            at_s: steps.audio_seconds(accent.sample),
            strength: accent.strength.into(),
        });
        let mut heard = heard.take_while(|accent| accent.at_s < phrase.end_s).peekable();
        if heard.peek().is_none() && self.heard_end(steps, phrase).is_none() {
            return guess_accents(steps, phrase, take);
        }
        let mut last_s = f64::NEG_INFINITY;
        for accent in heard {
            if accent.at_s - last_s >= LEAST_ACCENT_GAP_S {
                last_s = accent.at_s;
                take(accent);
            }
        }
    }
}

/// A long vowel with a high weight is a strong one.
pub(super) fn vowels<'a>(steps: &'a Steps, phrase: &Phrase) -> impl Iterator<Item = Syllable> + use<'a> {
    let pairs = steps.all()[phrase.steps.start..=phrase.steps.end].array_windows();
    let is_vowel = |[step, next]: &&[Step; 2]| {
        let by_shape = matches!(step.viseme, Viseme::Aa | Viseme::E | Viseme::Ih | Viseme::Oh | Viseme::Ou);
        step.phone.map_or(by_shape, |phone| phone.is_vowel())
            && !step.is_rest()
            && next.start_s > step.start_s
    };
    pairs.filter(is_vowel).map(|[step, next]| {
        let length_s = (next.start_s - step.start_s).min(0.2);
        Syllable {
            at_s: step.start_s + length_s / 2.0,
            strength: f64::from(step.weight) * (length_s / 0.2).sqrt(),
        }
    })
}

/// Each vowel is judged by those before it alone, so that events which arrive later change no choice.
fn guess_accents(steps: &Steps, phrase: &Phrase, mut take: impl FnMut(Syllable)) {
    let mut usual = 0.5;
    let mut last_s = f64::NEG_INFINITY;
    for vowel in vowels(steps, phrase) {
        if vowel.strength >= 1.05 * usual && vowel.at_s - last_s >= 0.75 {
            last_s = vowel.at_s;
            take(Syllable { strength: (0.35 + 1.2 * (vowel.strength - usual)).min(1.0), ..vowel });
        }
        usual += 0.25 * (vowel.strength.min(0.9) - usual);
    }
}
