//! What a voice's pitch and loudness say beyond its sounds: accents and phrases.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::order;

/// A syllable that stands out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Accent {
    /// In its vowel.
    pub sample: u64,
    /// From 0 to 1.
    pub strength: f32,
}

/// A stretch that is spoken as one tune.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Phrase {
    /// Its first sample.
    pub start: u64,
    /// The sample after its last.
    pub end: u64,
    /// How its pitch ends: −1 falls as a statement does, and 1 rises as a question does.
    #[serde(default)]
    pub rise: f32,
}

/// Each list is in time order. Both are empty for a track that was not made from audio.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Prosody {
    /// The syllables that stand out.
    pub accents: Vec<Accent>,
    /// They do not overlap.
    pub phrases: Vec<Phrase>,
}

impl Prosody {
    /// Whether nothing is known.
    pub fn is_empty(&self) -> bool {
        self.accents.is_empty() && self.phrases.is_empty()
    }

    /// The same on another clock. `place` must keep the order of samples.
    pub fn placed(&self, place: impl Fn(u64) -> u64) -> Self {
        let mut placed = self.clone();
        for sample in placed.samples_mut() {
            *sample = place(*sample);
        }
        placed
    }

    pub(super) fn samples_mut(&mut self) -> impl Iterator<Item = &mut u64> {
        let accents = self.accents.iter_mut().map(|accent| &mut accent.sample);
        accents.chain(self.phrases.iter_mut().flat_map(|phrase| [&mut phrase.start, &mut phrase.end]))
    }

    /// Takes a span from another analysis.
    pub(super) fn take(&mut self, span: &Range<u64>, fresh: &Self) {
        self.accents.retain(|accent| !span.contains(&accent.sample));
        self.accents.extend(fresh.accents.iter().filter(|accent| span.contains(&accent.sample)));
        let is_inside = |phrase: &Phrase| span.contains(&phrase.start.midpoint(phrase.end));
        self.phrases.retain(|phrase| !is_inside(phrase));
        self.phrases.extend(fresh.phrases.iter().copied().filter(is_inside));
        self.tidy();
    }

    /// Puts both lists in order, and every number in its range.
    pub(super) fn tidy(&mut self) {
        let within = |value: f32, least: f32| if value.is_nan() { 0.0 } else { value.clamp(least, 1.0) };
        order::sort_by_key(&mut self.accents, |accent| accent.sample);
        for accent in &mut self.accents {
            accent.strength = within(accent.strength, 0.0);
        }
        order::sort_by_key(&mut self.phrases, |phrase| phrase.start);
        let mut next_start = u64::MAX;
        for phrase in self.phrases.iter_mut().rev() {
            phrase.end = phrase.end.clamp(phrase.start, next_start);
            phrase.rise = within(phrase.rise, -1.0);
            next_start = phrase.start;
        }
    }
}
