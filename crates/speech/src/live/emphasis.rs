//! How strongly a shape is made, from its first moments and the vowels before it.

use std::collections::VecDeque;

use mouthpiece_runtime::track::{Phone, Viseme};

use crate::emphasis::{CONSONANT_SHARE, TYPICAL_WEIGHT, WEAKEST, spoken_weight};
use crate::frame::Frame;
use crate::median::median;

/// A vowel is compared with this many of the latest, itself among them.
const REMEMBERED_VOWELS: usize = 24;

#[derive(Default)]
pub(super) struct Emphasis {
    /// The loudest frame of each vowel's start, the newest first.
    vowels: VecDeque<Frame>,
    last_vowel_weight: Option<f64>,
}

impl Emphasis {
    /// `sound` is what is in view from the shape's start on.
    pub(super) fn weight(&mut self, viseme: Viseme, phone: Phone, sound: &[Frame]) -> f32 {
        let weight = if viseme == Viseme::Sil || viseme.is_closure() {
            1.0
        } else if phone.is_vowel() {
            self.of_vowel(sound)
        } else {
            TYPICAL_WEIGHT
                + CONSONANT_SHARE * (self.last_vowel_weight.unwrap_or(TYPICAL_WEIGHT) - TYPICAL_WEIGHT)
        };
        (weight * 100.0).round() as f32 / 100.0
    }

    fn of_vowel(&mut self, sound: &[Frame]) -> f64 {
        let Some(&loudest) = sound.iter().max_by_key(|frame| frame.level_db) else { return TYPICAL_WEIGHT };
        self.vowels.truncate(REMEMBERED_VOWELS - 1);
        self.vowels.push_front(loudest);
        let over_typical = |measure: fn(&Frame) -> i8| {
            let typical = median(self.vowels.iter().map(measure).map(f64::from)).unwrap_or_default();
            f64::from(measure(&loudest)) - typical
        };
        let weight =
            spoken_weight(over_typical(|frame| frame.level_db), over_typical(|frame| frame.brightness_db));
        *self.last_vowel_weight.insert(weight.clamp(WEAKEST, 1.0))
    }
}
