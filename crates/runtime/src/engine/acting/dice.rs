//! Repeatable chance. What it gives for a key never changes, so that a stored line keeps its take.

/// SplitMix64.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Dice(u64);

impl Dice {
    /// Other dice, which depend on these and a number.
    pub fn with(self, number: u64) -> Self {
        Self(Self(self.0 ^ number.wrapping_mul(0xd134_2543_de82_ef95)).next())
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        let share = f64::from((self.next() >> 32) as u32) / (1u64 << 32) as f64;
        least + (most - least) * share
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.between(0.0, 1.0) < probability
    }

    pub fn sign(&mut self) -> f64 {
        if self.chance(0.5) { 1.0 } else { -1.0 }
    }

    /// Around 0 with a standard deviation of 1, and never beyond 2.45.
    pub fn spread(&mut self) -> f64 {
        (self.between(-1.0, 1.0) + self.between(-1.0, 1.0)) * 1.225
    }
}
