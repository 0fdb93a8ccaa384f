//! A model's nodes, and how turning some of them moves the others.

use std::collections::HashMap;

use glam::{Mat4, Quat, Vec3};

use super::Vertex;
use crate::engine::rig::BoneTurn;

/// A vertex names its joints in 16 bits.
pub(crate) const MAX_JOINTS: usize = 1 << 16;

/// One for each of the rig's bones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Joint {
    pub parent: Option<usize>,
    /// From the space that it turns in to the world, at rest: its own, before its scale.
    pub pivot: Mat4,
}

#[derive(Debug, Default)]
pub(crate) struct Skeleton {
    pub joints: Vec<Joint>,
    /// Every joint, each after its parent.
    pub parents_first: Vec<usize>,
}

impl Skeleton {
    /// For each joint, what takes a point that it carries from its place at rest to its place now.
    pub(super) fn movements(&self, turns: &[BoneTurn]) -> Vec<Mat4> {
        let mut movements = vec![Mat4::IDENTITY; self.joints.len()];
        let turns: HashMap<_, _> = turns.iter().map(|turn| (turn.bone, turn)).collect();
        for &at in &self.parents_first {
            let joint = &self.joints[at];
            let mut movement = joint.parent.map_or(Mat4::IDENTITY, |parent| movements[parent]);
            if let Some(turn) = turns.get(&at) {
                let change = Quat::from_array(turn.turn);
                let rest = Quat::from_array(turn.rotation) * change.inverse();
                let shift = rest.inverse() * Vec3::from(turn.shift);
                let own =
                    joint.pivot * Mat4::from_rotation_translation(change, shift) * joint.pivot.inverse();
                // A part that is hidden by a scale of zero has no inverse.
                if own.is_finite() {
                    movement *= own;
                }
            }
            movements[at] = movement;
        }
        movements
    }

    /// For each vertex, the share of it that a joint and those below it carry.
    pub(super) fn shares_of(&self, joint: usize, vertices: &[Vertex]) -> Vec<f32> {
        let mut follows = vec![false; self.joints.len()];
        for &at in &self.parents_first {
            follows[at] = at == joint || self.joints[at].parent.is_some_and(|parent| follows[parent]);
        }
        let share = |vertex: &Vertex| {
            let carriers = vertex.joints.into_iter().zip(vertex.shares);
            let following = carriers.filter(|&(joint, _)| follows[usize::from(joint)]);
            following.map(|(_, share)| f32::from(share) / f32::from(u16::MAX)).sum()
        };
        vertices.iter().map(share).collect()
    }
}
