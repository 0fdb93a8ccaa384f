//! Thinning baked frames to the few keys that straight lines need to pass near them all.

use std::ops::Range;

use super::{Export, FormatError};
use crate::engine::rig::{Binding, BoneTurn};
use crate::engine::{Evaluator, Frame};

/// Rows of values over time, to be joined by straight lines.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Keys {
    pub times_s: Vec<f64>,
    /// One row for each time.
    pub values: Vec<f32>,
}

/// Keeps the first and last rows, and enough between them that no dropped value is further than
/// the tolerance from the line between two kept ones. It holds no dropped row in memory.
#[derive(Clone, Debug)]
pub(super) struct Thinner {
    tolerance: f64,
    keys: Keys,
    /// For each column, the slopes from the last fixed key that pass near every row since.
    slopes: Vec<(f64, f64)>,
}

impl Thinner {
    const ANY_SLOPE: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

    /// All `columns` share their key times, as the targets of a glTF mesh must.
    pub fn new(columns: usize, tolerance: f64) -> Self {
        Self { tolerance, keys: Keys::default(), slopes: vec![Self::ANY_SLOPE; columns] }
    }

    /// Times must rise, and each row has one value for each column. Any after those are kept with the keys,
    /// and do not choose them.
    pub fn push(&mut self, time_s: f64, row: &[f32]) {
        // The newest key is provisional: this row replaces it if a line from the key before can.
        let count = self.keys.times_s.len();
        if count >= 2 && self.reaches(count - 2, time_s, row) {
            self.keys.times_s.pop();
            self.keys.values.truncate((count - 1) * row.len());
        } else {
            self.slopes.fill(Self::ANY_SLOPE);
        }
        if let Some(&from_s) = self.keys.times_s.last() {
            let from = &self.keys.values[self.keys.values.len() - row.len()..];
            for ((lowest, highest), (&from, &value)) in self.slopes.iter_mut().zip(from.iter().zip(row)) {
                let rise = f64::from(value - from);
                *lowest = lowest.max((rise - self.tolerance) / (time_s - from_s));
                *highest = highest.min((rise + self.tolerance) / (time_s - from_s));
            }
        }
        self.keys.times_s.push(time_s);
        self.keys.values.extend_from_slice(row);
    }

    fn reaches(&self, key: usize, time_s: f64, row: &[f32]) -> bool {
        let from = &self.keys.values[key * row.len()..];
        self.slopes.iter().zip(from.iter().zip(row)).all(|(&(lowest, highest), (&from, &value))| {
            (lowest..=highest).contains(&(f64::from(value - from) / (time_s - self.keys.times_s[key])))
        })
    }

    pub fn finish(self) -> Keys {
        self.keys
    }
}

/// The keys of a bone that turns, in its parent's space.
pub(super) struct BoneKeys {
    pub bone: usize,
    /// Rows of x, y, z and w.
    pub rotations: Keys,
    /// Rows of x, y and z, at the same times. Only the nodes of a model that turns whole have them.
    pub positions: Option<Keys>,
}

struct ThinnedBone {
    bone: usize,
    /// Its rows are a rotation and then a position.
    thinner: Thinner,
    has_shifted: bool,
}

/// A [`Thinner`] for each bone that turns.
pub(super) struct BoneThinner {
    tolerance: f64,
    bones: Vec<ThinnedBone>,
}

impl BoneThinner {
    /// `tolerance` is that of shapes.
    pub fn new(binding: &Binding, tolerance: f64) -> Self {
        // A quarter of it on a quaternion's parts is the same share of a 29° turn. A node that swings about
        // a far neck needs more keys to keep to its arc.
        let share = if binding.turns_whole() { 1.0 / 32.0 } else { 1.0 / 4.0 };
        Self { tolerance: share * tolerance, bones: Vec::new() }
    }

    /// Every frame has the same bones.
    pub fn push(&mut self, time_s: f64, turns: &[BoneTurn]) {
        if self.bones.is_empty() {
            self.bones.extend(turns.iter().map(|turn| ThinnedBone {
                bone: turn.bone,
                thinner: Thinner::new(4, self.tolerance),
                has_shifted: false,
            }));
        }
        for (bone, turn) in self.bones.iter_mut().zip(turns) {
            let mut row = [0.0; 7];
            row[..4].copy_from_slice(&turn.rotation);
            row[4..].copy_from_slice(&turn.position);
            bone.thinner.push(time_s, &row);
            bone.has_shifted |= turn.shift != [0.0; 3];
        }
    }

    pub fn finish(self) -> impl Iterator<Item = BoneKeys> {
        self.bones.into_iter().map(|ThinnedBone { bone, thinner, has_shifted }| {
            let Keys { times_s, values } = thinner.finish();
            let keys_of = |columns: Range<usize>| Keys {
                times_s: times_s.clone(),
                values: values.chunks(7).flat_map(|row| &row[columns.clone()]).copied().collect(),
            };
            BoneKeys { bone, rotations: keys_of(0..4), positions: has_shifted.then(|| keys_of(4..7)) }
        })
    }
}

/// Bakes `count` curves, each thinned alone. `values` fills them in from a frame.
pub(super) fn bake(
    export: &Export,
    evaluator: Evaluator,
    count: usize,
    mut values: impl FnMut(&Frame, &mut [f32]),
) -> Result<Vec<Keys>, FormatError> {
    let mut thinners = vec![Thinner::new(1, export.options.tolerance); count];
    let mut row = vec![0.0; count];
    export.bake(evaluator, |time_s, frame| {
        values(frame, &mut row);
        for (thinner, &value) in thinners.iter_mut().zip(&row) {
            thinner.push(time_s, &[value]);
        }
        Ok(())
    })?;
    Ok(thinners.into_iter().map(Thinner::finish).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ramp_and_a_hold_keep_only_their_corners() {
        let mut thinner = Thinner::new(1, 0.001);
        for frame in 0..=20 {
            thinner.push(frame.into(), &[frame.min(10) as f32 / 10.0]);
        }
        assert_eq!(thinner.finish(), Keys { times_s: vec![0.0, 10.0, 20.0], values: vec![0.0, 1.0, 1.0] });
    }

    #[test]
    fn every_dropped_value_is_within_the_tolerance() {
        for seed in 0..50 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let columns = rng.usize(1..4);
            let tolerance = rng.f64() * 0.05;
            let mut row = vec![0.5; columns];
            let mut thinner = Thinner::new(columns, tolerance);
            let rows: Vec<Vec<f32>> = (0..300)
                .map(|frame| {
                    for value in &mut row {
                        *value += (rng.f32() - 0.5) * 0.03;
                    }
                    thinner.push(frame.into(), &row);
                    row.clone()
                })
                .collect();
            let Keys { times_s, values } = thinner.finish();
            assert_eq!((times_s[0], times_s[times_s.len() - 1]), (0.0, 299.0));
            for (key, span) in times_s.windows(2).enumerate() {
                for (frame, row) in rows.iter().enumerate().take(span[1] as usize + 1).skip(span[0] as usize)
                {
                    let share = ((frame as f64 - span[0]) / (span[1] - span[0])) as f32;
                    for (column, value) in row.iter().enumerate() {
                        let [from, to] = [key, key + 1].map(|key| values[key * columns + column]);
                        assert!(f64::from((from + (to - from) * share - value).abs()) <= tolerance + 1e-6);
                    }
                }
            }
        }
    }
}
