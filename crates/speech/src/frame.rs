//! What is kept of each 10 ms of sound.

use std::sync::LazyLock;

use mouthpiece_runtime::track::Phone;

use crate::features::{FRAME_SAMPLES, SAMPLE_RATE};

pub(crate) const FRAMES_PER_SECOND: usize = SAMPLE_RATE as usize / FRAME_SAMPLES;
/// A frame's costs count in these steps per neper.
pub(crate) const COST_STEPS: i32 = 16;

/// 10 ms of sound. In bytes, so that an hour takes 17 MB.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    /// Each phone's negative log probability, in `COST_STEPS`.
    pub costs: [u8; Phone::COUNT],
    pub level_db: i8,
    /// The high frequencies over the low ones.
    pub brightness_db: i8,
    /// How closely the sound repeats itself. It is measured only where a vowel is likeliest.
    pub periodicity_percent: Option<u8>,
    /// See [`crate::periodicity::Periodicity`].
    pub pitch_steps: u8,
}

static PROBABILITY_OF_COST: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|cost| libm::expf(-(cost as f32) / COST_STEPS as f32)));

impl Frame {
    /// From the network's scores, which are log probabilities plus some constant.
    pub(crate) fn new(scores: &[f32; Phone::COUNT], level_db: f32) -> Self {
        let best = scores.iter().copied().fold(f32::MIN, f32::max);
        let costs_over = |whole: f32| scores.map(|score| (0.5 + (whole - score) * COST_STEPS as f32) as u8);
        let level_db = level_db.round() as i8;
        let against_best = Self::of_costs(costs_over(best), level_db);
        let total: f32 = against_best.probabilities().iter().sum();
        Self::of_costs(costs_over(best + libm::logf(total)), level_db)
    }

    fn of_costs(costs: [u8; Phone::COUNT], level_db: i8) -> Self {
        Self { costs, level_db, brightness_db: 0, periodicity_percent: None, pitch_steps: 0 }
    }

    #[cfg(test)]
    pub(crate) fn surely(phone: Phone, level_db: i8) -> Self {
        Self::of_costs(Phone::ALL.map(|other| if other == phone { 0 } else { u8::MAX }), level_db)
    }

    /// Its level and brightness stay, so that they are comparable between phrases.
    pub(crate) fn take_sounds_of(&mut self, retuned: Self) {
        *self = Self { level_db: self.level_db, brightness_db: self.brightness_db, ..retuned };
    }

    /// Shares out the whole probability among some phones.
    pub(crate) fn keep_only(&mut self, is_kept: impl Fn(Phone) -> bool) {
        let score =
            |phone| if is_kept(phone) { -self.cost(phone) as f32 / COST_STEPS as f32 } else { f32::MIN };
        self.costs = Self::new(&Phone::ALL.map(score), 0.0).costs;
    }

    pub(crate) fn probabilities(&self) -> [f32; Phone::COUNT] {
        let table = &*PROBABILITY_OF_COST;
        self.costs.map(|cost| table[usize::from(cost)])
    }

    pub(crate) fn probability(&self, phone: Phone) -> f32 {
        PROBABILITY_OF_COST[usize::from(self.costs[phone as usize])]
    }

    /// That of any of some phones.
    pub(crate) fn probability_where(&self, is_counted: impl Fn(Phone) -> bool) -> f32 {
        Phone::ALL.into_iter().filter(|&phone| is_counted(phone)).map(|phone| self.probability(phone)).sum()
    }

    /// That of the likeliest phone other than silence.
    pub(crate) fn likeliest_sound_probability(&self) -> f32 {
        let sounds = &self.costs[Phone::SIL as usize + 1..];
        sounds.iter().min().map_or(0.0, |&cost| PROBABILITY_OF_COST[usize::from(cost)])
    }

    pub(crate) fn cost(&self, phone: Phone) -> i32 {
        self.costs[phone as usize].into()
    }

    pub(crate) fn likeliest(&self) -> Phone {
        Phone::ALL.into_iter().min_by_key(|&phone| self.cost(phone)).unwrap_or(Phone::SIL)
    }
}

/// The level of the loudest.
pub(crate) fn peak_db<'a>(frames: impl IntoIterator<Item = &'a Frame>) -> i8 {
    frames.into_iter().map(|frame| frame.level_db).max().unwrap_or(0)
}

pub(crate) fn seconds(frames: usize) -> f64 {
    frames as f64 / FRAMES_PER_SECOND as f64
}
