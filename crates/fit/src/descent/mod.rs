//! Gauss-Newton steps on all unknowns at once.

mod cost;
mod slopes;

use mouthpiece_runtime::engine::Preset;
use mouthpiece_runtime::track::Viseme;

use crate::frames::{Frames, compiled};
use crate::promise::{self, AIMED_OPENING};
use crate::unknowns::{self, Place, Probe, Unknown};
use crate::vigour::Spread;
use crate::{FitError, Placement, Watcher, report};
use cost::{Playing, Weights};

/// The first steps move only poses and offsets, since timing means little while the poses are wrong.
const POSE_STEPS: usize = 2;
const MOST_STEPS: usize = 8;
/// A step that lowers the cost by less than this share is the last.
const SMALLEST_GAIN: f64 = 0.01;
const STEP_SHARES: [f64; 4] = [1.0, 0.5, 0.25, 0.1];
/// Before its slope is trusted, each setting is tried at this many values across its range.
const SCANNED_VALUES: usize = 6;

pub(crate) struct Descent<'a> {
    frames: &'a Frames<'a>,
    start: Preset,
    /// As the matches found them.
    placements: Vec<Placement>,
    poses_only: bool,
    keeps_opening: bool,
    unknowns: Vec<Unknown>,
    values: Vec<f64>,
    pose_steps: usize,
}

impl<'a> Descent<'a> {
    pub fn new(
        start: Preset,
        frames: &'a Frames<'a>,
        placements: Vec<Placement>,
        poses_only: bool,
        keeps_opening: bool,
    ) -> Self {
        let unknowns = unknowns::of(&start, frames, placements.len(), poses_only);
        let values = unknowns.iter().map(|unknown| unknown.start).collect();
        Self {
            frames,
            start,
            placements,
            poses_only,
            keeps_opening,
            unknowns,
            values,
            pose_steps: POSE_STEPS,
        }
    }

    /// From where this one ended, on other frames, which may show more poses.
    pub fn continued_on(&self, frames: &'a Frames<'a>) -> Self {
        let mut next =
            Self::new(self.start.clone(), frames, self.placements(), self.poses_only, self.keeps_opening);
        let mut reached = self.preset(&self.values, false);
        for (unknown, value) in next.unknowns.iter().zip(&mut next.values) {
            *value = unknown.read(&mut reached, frames.targets).unwrap_or(*value);
        }
        next.pose_steps = 0;
        next
    }

    pub fn run(&mut self, watcher: Watcher) -> Result<(), FitError> {
        let probes = unknowns::probes(&self.unknowns, self.frames.targets);
        let mut playing = self.play(&self.values);
        for step in 0..MOST_STEPS {
            if step == self.pose_steps || step == self.pose_steps + 2 {
                self.scan_settings(&mut playing);
            }
            let is_free = |unknown: &Unknown| step >= self.pose_steps || !unknown.is_motion();
            let is_wanted = |probe: &&Probe| is_free(&self.unknowns[probe.unknowns[0]]);
            let mut slopes = Vec::new();
            for (index, probe) in probes.iter().filter(is_wanted).enumerate() {
                report(watcher, (step as f32 + index as f32 / probes.len() as f32) / MOST_STEPS as f32)?;
                slopes.push(self.measure(probe, &playing));
            }
            let room = |(unknown, value): (&Unknown, &f64)| {
                let bounds = unknown.bounds();
                if is_free(unknown) {
                    (bounds.start() - value).min(0.0)..=(bounds.end() - value).max(0.0)
                } else {
                    0.0..=0.0
                }
            };
            let room: Vec<_> = self.unknowns.iter().zip(&self.values).map(room).collect();
            let weights = self.weights(&playing);
            let change = self.best_change(&playing, &slopes, &weights, &room);
            let gain = self.advance(&change, &weights, &mut playing);
            if gain < SMALLEST_GAIN && step >= self.pose_steps {
                break;
            }
        }
        Ok(())
    }

    /// Some settings have no slope where they start: anticipation that is longer than any consonant, say.
    fn scan_settings(&mut self, playing: &mut Playing) {
        let weights = self.weights(playing);
        let mut cost = self.cost(&self.values, playing, &weights);
        for (index, unknown) in self.unknowns.iter().enumerate() {
            if !matches!(unknown.place, Place::Setting(_)) {
                continue;
            }
            let (lowest, highest) = unknown.bounds().into_inner();
            for place in 0..SCANNED_VALUES {
                let mut values = self.values.clone();
                values[index] = lowest + (highest - lowest) * place as f64 / SCANNED_VALUES as f64;
                let tried = self.play(&values);
                let tried_cost = self.cost(&values, &tried, &weights);
                if tried_cost < cost {
                    cost = tried_cost;
                    self.values = values;
                    *playing = tried;
                }
            }
        }
    }

    /// Takes as much of a change as lowers the cost, and gives the share of the cost that it saved.
    fn advance(&mut self, change: &[f64], weights: &Weights, playing: &mut Playing) -> f64 {
        let cost = self.cost(&self.values, playing, weights);
        for share in STEP_SHARES {
            let values: Vec<_> =
                self.values.iter().zip(change).map(|(value, change)| value + share * change).collect();
            let tried = self.play(&values);
            let tried_cost = self.cost(&values, &tried, weights);
            if tried_cost < cost {
                self.values = values;
                *playing = tried;
                return 1.0 - tried_cost / cost;
            }
        }
        0.0
    }

    fn preset(&self, values: &[f64], is_rounded: bool) -> Preset {
        let mut preset = self.start.clone();
        for (unknown, &value) in self.unknowns.iter().zip(values) {
            unknown.write(unknown.written(value, is_rounded), &mut preset, self.frames.targets);
        }
        preset
    }

    pub fn placements(&self) -> Vec<Placement> {
        self.placements_at(&self.values)
    }

    /// The first unknowns are the takes' offsets.
    fn placements_at(&self, values: &[f64]) -> Vec<Placement> {
        let moved = |(placement, shift_s): (&Placement, &f64)| Placement {
            offset_s: placement.offset_s + shift_s,
            ..*placement
        };
        self.placements.iter().zip(values).map(moved).collect()
    }

    /// On its own frames.
    pub fn error(&self) -> f64 {
        self.frames.error(&self.preset(&self.values, false), &self.placements())
    }

    /// Whether the closure promise stands between the fit and the capture.
    pub fn is_held_open(&self) -> bool {
        self.keeps_opening && promise::opening(&compiled(self.finished())) < AIMED_OPENING + 0.005
    }

    /// With some of its movement given back, rounded, and keeping the promise.
    pub fn finished(&self) -> Preset {
        let played = self.frames.play(&compiled(self.preset(&self.values, false)), &self.placements());
        let spreads: Vec<_> =
            (0..self.frames.targets.len()).map(|target| Spread::of(self.frames, &played, target)).collect();
        let mut values = self.values.clone();
        for (unknown, value) in self.unknowns.iter().zip(&mut values) {
            if let Place::Pose(viseme, target) = unknown.place
                && viseme != Viseme::Sil
            {
                let spread = &spreads[target];
                *value = spread.played_mean + spread.gain() * (*value - spread.played_mean);
            }
        }
        let mut preset = self.preset(&values, true);
        if self.keeps_opening {
            promise::restore(&mut preset);
        }
        preset
    }
}
