//! Measuring slopes by playing nudged presets, and the step that they call for.

use std::ops::RangeInclusive;

use mouthpiece_runtime::channel::Arkit;

use super::Descent;
use super::cost::{OPENING_TOLERANCE, Playing, Weights, sum};
use crate::equations::Equations;
use crate::promise::AIMED_OPENING;
use crate::targets::Target;
use crate::unknowns::{Place, Probe};

/// Smaller slopes are rounding errors.
const SMALLEST_CHANGE: f32 = 1e-6;

/// What a probe's nudges change.
pub(super) struct Slopes {
    /// For each target, the unknown that moves it and its nudge. Offsets are by take instead.
    by_target: Vec<Option<(usize, f64)>>,
    is_offsets: bool,
    changes: Vec<f32>,
    opening: Option<(usize, f64)>,
}

impl Descent<'_> {
    pub(super) fn measure(&self, probe: &Probe, playing: &Playing) -> Slopes {
        let nudge = |index: usize| (index, self.unknowns[index].nudge_from(self.values[index]));
        let mut values = self.values.clone();
        for &index in &probe.unknowns {
            values[index] += nudge(index).1;
        }
        let mut nudged = self.play(&values);
        for (change, misfit) in nudged.misfits.iter_mut().zip(&playing.misfits) {
            *change -= misfit;
        }
        let mover = |(index, target): (usize, &Target)| {
            probe
                .unknowns
                .iter()
                .copied()
                .find(|&unknown| self.unknowns[unknown].moves_target(index, target))
                .map(nudge)
        };
        let by_target: Vec<_> = self.frames.targets.iter().enumerate().map(mover).collect();
        let of_the_jaw = match self.frames.targets.iter().position(|target| target.is(Arkit::JawOpen)) {
            Some(target) => by_target[target],
            // Timing moves the jaw even where no capture has it.
            None => mover((usize::MAX, &Target::alone(Arkit::JawOpen.into()))),
        };
        Slopes {
            by_target,
            is_offsets: matches!(self.unknowns[probe.unknowns[0]].place, Place::Offset),
            changes: nudged.misfits,
            opening: of_the_jaw.map(|(unknown, nudge)| (unknown, (nudged.opening - playing.opening) / nudge)),
        }
    }

    /// What would be best if every slope held.
    pub(super) fn best_change(
        &self,
        playing: &Playing,
        slopes: &[Slopes],
        weights: &Weights,
        room: &[RangeInclusive<f64>],
    ) -> Vec<f64> {
        let mut equations = Equations::new(self.unknowns.len());
        let mut terms = Vec::new();
        let width = self.frames.targets.len();
        for (at, &misfit) in playing.misfits.iter().enumerate() {
            let target = at % width;
            let take = self.frames.frames[at / width].take;
            terms.clear();
            for probe in slopes.iter().filter(|probe| probe.changes[at].abs() > SMALLEST_CHANGE) {
                let mover = if probe.is_offsets {
                    Some((take, self.unknowns[take].nudge_from(self.values[take])))
                } else {
                    probe.by_target[target]
                };
                terms.extend(mover.map(|(unknown, nudge)| (unknown, f64::from(probe.changes[at]) / nudge)));
            }
            equations.add(&terms, -f64::from(misfit), weights.misfit[target]);
        }
        for expected in &weights.expectations {
            equations.add(
                &expected.terms,
                expected.goal - sum(&expected.terms, &self.values),
                expected.weight,
            );
        }
        let change = equations.solve(room);

        let opening: Vec<_> = slopes.iter().filter_map(|probe| probe.opening).collect();
        if playing.opening + sum(&opening, &change) >= AIMED_OPENING {
            return change;
        }
        equations.add(&opening, AIMED_OPENING - playing.opening, OPENING_TOLERANCE.powi(-2));
        equations.solve(room)
    }
}
