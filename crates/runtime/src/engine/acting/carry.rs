//! Hiding the jump when the acting changes under a player's playhead, as when a line starts.

use super::moves::{Bearing, Control};

/// How fast each control gets to where it now belongs: lids as in a blink, eyes as in a saccade.
const RATES_PER_S: [f32; Control::COUNT] =
    [35.0, 70.0, 70.0, 10.0, 7.0, 7.0, 7.0, 10.0, 10.0, 7.0, 20.0, 10.0];
/// Faster controls start from a standstill, or they would overshoot.
const MOST_RATE_WITH_MOMENTUM_PER_S: f32 = 10.0;
const INVISIBLE: f32 = 1e-4;

/// A bearing, and that of [`Self::STEP_S`] later.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine) struct Course(pub [Bearing; 2]);

impl Course {
    pub const STEP_S: f64 = 0.002;
}

/// What the shown bearing differs by from the planned one. It dies away as a critically damped spring does,
/// so one change may follow another at any rate.
#[derive(Clone, Debug, Default)]
pub(in crate::engine) struct Carry {
    offsets: Bearing,
    speeds_per_s: Bearing,
    is_running: bool,
}

impl Carry {
    pub fn absorb(&mut self, before: Course, after: Course) {
        for (index, rate_per_s) in RATES_PER_S.into_iter().enumerate() {
            let [now, soon] = [0, 1].map(|step| before.0[step].0[index] - after.0[step].0[index]);
            self.offsets.0[index] += now;
            if rate_per_s <= MOST_RATE_WITH_MOMENTUM_PER_S {
                self.speeds_per_s.0[index] += (soon - now) / Course::STEP_S as f32;
            }
        }
        self.is_running = true;
    }

    pub fn pass_time(&mut self, elapsed_s: f64) {
        if !self.is_running {
            return;
        }
        let elapsed_s = elapsed_s.min(60.0) as f32;
        let states = self.offsets.0.iter_mut().zip(&mut self.speeds_per_s.0);
        for ((offset, speed_per_s), rate_per_s) in states.zip(RATES_PER_S) {
            let decay = (-rate_per_s * elapsed_s).exp();
            let drift = (*speed_per_s + rate_per_s * *offset) * elapsed_s;
            *offset = (*offset + drift) * decay;
            *speed_per_s = (*speed_per_s - rate_per_s * drift) * decay;
            if offset.abs() < INVISIBLE && speed_per_s.abs() < INVISIBLE * rate_per_s {
                *offset = 0.0;
                *speed_per_s = 0.0;
            }
        }
        self.is_running = self.offsets != Bearing::default() || self.speeds_per_s != Bearing::default();
    }

    pub fn add_to(&self, bearing: &mut Bearing) {
        if self.is_running {
            bearing.add(&self.offsets, 1.0);
        }
    }
}
