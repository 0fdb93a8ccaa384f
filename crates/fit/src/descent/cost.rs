//! The cost is the misfit in units of its own noise, plus how far each unknown is from what was
//! expected. So a clean capture decides everything, and a short or noisy one moves little.

use mouthpiece_runtime::track::Viseme;

use super::Descent;
use crate::frames::compiled;
use crate::promise::{self, AIMED_OPENING};
use crate::unknowns::{Place, pose_value};

/// This share of the frame before is taken off each frame's misfit. A held expression then counts
/// for less than a missed syllable does.
const CARRIED_MISFIT: f32 = 0.7;
/// The misfits of this many frames tell as much as one independent measurement.
const FRAMES_PER_MEASUREMENT: f64 = 6.0;
/// No capture is taken for more exact than this.
const LEAST_NOISE: f64 = 0.001;
/// Falling short of the promised opening by this much costs as much as one misfit.
pub(super) const OPENING_TOLERANCE: f64 = 0.0005;

/// A sum of unknowns, and what it is expected to be.
pub(super) struct Expectation {
    pub terms: Vec<(usize, f64)>,
    pub goal: f64,
    pub weight: f64,
}

/// What counts how much during one step.
pub(super) struct Weights {
    /// For each target.
    pub misfit: Vec<f64>,
    pub expectations: Vec<Expectation>,
}

/// What some values of the unknowns play.
pub(super) struct Playing {
    /// Played less captured, laid out as the frames' values are. It is 0 where nothing was captured.
    pub misfits: Vec<f32>,
    pub opening: f64,
}

impl Descent<'_> {
    pub(super) fn play(&self, values: &[f64]) -> Playing {
        let preset = compiled(self.preset(values, false));
        let mut misfits = self.frames.play(&preset, &self.placements_at(values));
        for (misfit, captured) in misfits.iter_mut().zip(&self.frames.captured) {
            *misfit = if captured.is_nan() { 0.0 } else { *misfit - captured };
        }
        let width = self.frames.targets.len();
        for (row, frame) in self.frames.frames.iter().enumerate().rev() {
            for at in row * width..(row + 1) * width {
                // Without a neighbour, a steady misfit still counts as much as it does with one.
                misfits[at] -= CARRIED_MISFIT * misfits[if frame.follows { at - width } else { at }];
            }
        }
        Playing {
            misfits,
            opening: if self.keeps_opening { promise::opening(&preset) } else { AIMED_OPENING },
        }
    }

    pub(super) fn weights(&self, playing: &Playing) -> Weights {
        let targets = self.frames.targets;
        let noise_of = |target: usize| {
            let squares: Vec<_> = self
                .frames
                .beside_captured(&playing.misfits, target)
                .map(|(misfit, _)| misfit * misfit)
                .collect();
            (squares.iter().sum::<f64>() / squares.len().max(1) as f64).max(LEAST_NOISE.powi(2))
        };
        let noises: Vec<_> = (0..targets.len()).map(noise_of).collect();
        let pooled = noises.iter().sum::<f64>() / noises.len() as f64;
        let misfit: Vec<_> = targets
            .iter()
            .map(|target| target.channels.len() as f64 / (pooled * FRAMES_PER_MEASUREMENT))
            .collect();

        let mut expectations = Vec::new();
        let mut neutral = 0;
        let mut gain = 0;
        for (index, unknown) in self.unknowns.iter().enumerate() {
            let mut expectation = Expectation {
                terms: vec![(index, 1.0)],
                goal: unknown.start,
                weight: unknown.scale.spread.powi(-2),
            };
            match unknown.place {
                Place::Neutral(_) => neutral = index,
                Place::Gain(_) => gain = index,
                // A pose is expected to be the start's, at the actor's size, on top of the actor's neutral.
                Place::Pose(_, target) => {
                    let movement = unknown.start - pose_value(&self.start, Viseme::Sil, &targets[target]);
                    expectation.terms.extend([(neutral, -1.0), (gain, -movement)]);
                    expectation.goal = 0.0;
                }
                _ => {}
            }
            // Every channel's misfit counts alike, so a quiet channel's expectations must count for less.
            if let Place::Pose(_, target) | Place::Neutral(target) | Place::Gain(target) = unknown.place {
                expectation.weight *= targets[target].channels.len() as f64 * noises[target] / pooled;
            }
            expectations.push(expectation);
        }
        Weights { misfit, expectations }
    }

    pub(super) fn cost(&self, values: &[f64], playing: &Playing, weights: &Weights) -> f64 {
        let misfits = playing.misfits.iter().zip(weights.misfit.iter().cycle());
        let misfit: f64 = misfits.map(|(&misfit, weight)| weight * f64::from(misfit).powi(2)).sum();
        let surprise =
            |expected: &Expectation| expected.weight * (sum(&expected.terms, values) - expected.goal).powi(2);
        let shortfall = (AIMED_OPENING - playing.opening).max(0.0) / OPENING_TOLERANCE;
        misfit + weights.expectations.iter().map(surprise).sum::<f64>() + shortfall.powi(2)
    }
}

pub(super) fn sum(terms: &[(usize, f64)], values: &[f64]) -> f64 {
    terms.iter().map(|&(unknown, factor)| factor * values[unknown]).sum()
}
