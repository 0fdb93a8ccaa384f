//! How strongly each shape is made, from how its syllable sounds.
//!
//! A syllable is strong if it is loud, and more so if it is bright: open lips and vocal effort both
//! let the high frequencies out. A whisper is weak however it was recorded.

use std::ops::Range;

use crate::frame::{Frame, peak_db};
use crate::median::median;
use crate::segments::Segment;
use mouthpiece_runtime::track::Viseme;

/// The weight of an ordinary vowel.
pub(crate) const TYPICAL_WEIGHT: f64 = 0.8;
pub(crate) const WEAKEST: f64 = 0.35;
/// These two were chosen against the lip gap of real faces.
const WEIGHT_PER_LEVEL_DB: f64 = 0.017;
const WEIGHT_PER_BRIGHTNESS_DB: f64 = 0.022;
/// A larger difference comes from the recording, not from the mouth.
const MOST_BRIGHTNESS_DB: f64 = 12.0;
/// A vowel is compared with this many on each side, as well as with the whole take.
const NEARBY_VOWELS: usize = 8;
/// A consonant is quiet by nature, so it takes this much of the emphasis of each vowel beside it.
pub(crate) const CONSONANT_SHARE: f64 = 0.2;

/// A vowel is fully voiced from the one up, and fully whispered from the other down.
pub(crate) const VOICED_PERCENT: f64 = 60.0;
const WHISPERED_PERCENT: f64 = 48.0;
/// A lone creaky vowel is no whisper, so this many on each side have a say.
const WHISPER_VOWELS: usize = 2;
/// What a whisper leaves of a weight.
const WHISPER_SHARE: f64 = 0.65;

struct Vowel {
    level_db: f64,
    brightness_db: f64,
    periodicity_percent: Option<f64>,
}

impl Vowel {
    fn of(frames: &[Frame]) -> Self {
        let brightness_db: f64 = frames.iter().map(|frame| f64::from(frame.brightness_db)).sum();
        Self {
            level_db: peak_db(frames).into(),
            brightness_db: brightness_db / frames.len().max(1) as f64,
            periodicity_percent: median(
                frames.iter().filter_map(|frame| frame.periodicity_percent).map(f64::from),
            ),
        }
    }
}

/// A weight for each shape. The recording's gain does not count.
pub(crate) fn weights(segments: &[Segment], frames: &[Frame]) -> Vec<f32> {
    let vowels = segments.iter().filter(|segment| segment.phone.is_vowel());
    let vowels: Vec<Vowel> = vowels.map(|segment| Vowel::of(&frames[segment.frames.clone()])).collect();
    let vowel_weights = vowel_weights(&vowels);
    let of_vowel = |vowel: usize| vowel_weights.get(vowel).copied().unwrap_or(TYPICAL_WEIGHT);
    let mut vowels_passed: usize = 0;
    let weight = |segment: &Segment| {
        let weight = if segment.viseme == Viseme::Sil || segment.viseme.is_closure() {
            // Lips that only nearly meet look wrong at any loudness.
            1.0
        } else if segment.phone.is_vowel() {
            vowels_passed += 1;
            of_vowel(vowels_passed - 1)
        } else {
            let beside = of_vowel(vowels_passed.saturating_sub(1)) + of_vowel(vowels_passed);
            TYPICAL_WEIGHT + CONSONANT_SHARE * (beside - 2.0 * TYPICAL_WEIGHT)
        };
        (weight * 100.0).round() as f32 / 100.0
    };
    segments.iter().map(weight).collect()
}

fn vowel_weights(vowels: &[Vowel]) -> Vec<f64> {
    let whispers: Vec<f64> = (0..vowels.len()).map(|index| whisper(vowels, index)).collect();
    let levels_db: Vec<_> = vowels.iter().map(|vowel| Some(vowel.level_db)).collect();
    // A whisper is bright for another reason.
    let voiced_brightness =
        |(vowel, &whisper): (&Vowel, &f64)| (whisper == 0.0).then_some(vowel.brightness_db);
    let brightness_db: Vec<_> = vowels.iter().zip(&whispers).map(voiced_brightness).collect();
    let louder_db = over_typical(&levels_db);
    let brighter_db = over_typical(&brightness_db);
    let weight = |index: usize| {
        let spoken = spoken_weight(louder_db[index], brighter_db[index]);
        (spoken * (1.0 - whispers[index] * (1.0 - WHISPER_SHARE))).clamp(WEAKEST, 1.0)
    };
    (0..vowels.len()).map(weight).collect()
}

/// That of a voiced vowel, by how it differs from a typical one. It is not yet limited.
pub(crate) fn spoken_weight(louder_db: f64, brighter_db: f64) -> f64 {
    TYPICAL_WEIGHT
        + WEIGHT_PER_LEVEL_DB * louder_db
        + WEIGHT_PER_BRIGHTNESS_DB * brighter_db.clamp(-MOST_BRIGHTNESS_DB, MOST_BRIGHTNESS_DB)
}

/// From 0 for a voiced vowel to 1 for a whispered one.
fn whisper(vowels: &[Vowel], index: usize) -> f64 {
    let nearby = &vowels[around(index, WHISPER_VOWELS, vowels.len())];
    let percent =
        median(nearby.iter().filter_map(|vowel| vowel.periodicity_percent)).unwrap_or(VOICED_PERCENT);
    ((VOICED_PERCENT - percent) / (VOICED_PERCENT - WHISPERED_PERCENT)).clamp(0.0, 1.0)
}

/// How far each value is over the typical one. One that is missing is typical.
fn over_typical(values: &[Option<f64>]) -> Vec<f64> {
    let median_of = |values: &[Option<f64>]| median(values.iter().flatten().copied()).unwrap_or_default();
    let of_take = median_of(values);
    let over = |(index, value): (usize, &Option<f64>)| {
        // Half of each: an aside stays smaller than a shout, yet a distant speaker still articulates.
        let typical = of_take.midpoint(median_of(&values[around(index, NEARBY_VOWELS, values.len())]));
        value.map_or(0.0, |value| value - typical)
    };
    values.iter().enumerate().map(over).collect()
}

fn around(index: usize, each_side: usize, count: usize) -> Range<usize> {
    index.saturating_sub(each_side)..count.min(index + each_side + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vowel(level_db: f64, brightness_db: f64, periodicity_percent: f64) -> Vowel {
        Vowel { level_db, brightness_db, periodicity_percent: Some(periodicity_percent) }
    }

    /// Of one vowel among ordinary ones.
    fn weight_of(odd: Vowel) -> f64 {
        let mut vowels: Vec<_> = (0..8).map(|_| vowel(20.0, -20.0, 90.0)).collect();
        vowels.insert(4, odd);
        vowel_weights(&vowels)[4]
    }

    #[test]
    fn a_louder_or_brighter_vowel_is_stronger_and_a_creaky_one_is_not_weaker() {
        assert!(weight_of(vowel(28.0, -20.0, 90.0)) > 0.9);
        assert!(weight_of(vowel(20.0, -14.0, 90.0)) > 0.9);
        assert!(weight_of(vowel(14.0, -26.0, 90.0)) < 0.6);
        assert_eq!(weight_of(vowel(20.0, -20.0, 30.0)), TYPICAL_WEIGHT);
    }

    #[test]
    fn a_whisper_is_weak_though_it_is_as_loud_and_brighter() {
        let spoken = (0..6).map(|_| vowel(20.0, -20.0, 90.0));
        let whispered = (0..9).map(|_| vowel(20.0, 0.0, 40.0));
        let weights = vowel_weights(&Vec::from_iter(spoken.chain(whispered)));
        assert!(weights[..6].iter().all(|&weight| weight == TYPICAL_WEIGHT), "{weights:?}");
        assert!(weights[6..].iter().all(|&weight| weight < 0.6), "{weights:?}");
    }
}
