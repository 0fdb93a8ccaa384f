//! Turning a model that has no head or neck bone: whole, by its highest nodes, about where its neck would be.

use super::quaternion::{Quaternion, Vector, difference, dot, scaled, sum};
use super::shapes::{Bounds, Rig};
use super::skeleton::{Axes, Bone, BoneKind, BoneRole, BoneTurn};
use super::turning::Joint;
use crate::channel::Turn;

/// A head is at most this many times as tall as it is deep. A taller box holds shoulders or a body too.
const HEAD_HEIGHT_PER_DEPTH: f32 = 1.5;
/// The least share of a box's height that is head. A flat face has no depth to go by.
const LEAST_HEAD_SHARE: f32 = 1.0 / 6.0;
/// In heights of the head.
const NECK_BELOW_CROWN: f32 = 0.75;
const NECK_BEHIND_CENTRE: f32 = 0.075;

/// One of the nodes that turn together.
#[derive(Clone, Copy, Debug)]
pub(super) struct Carrier {
    joint: Joint,
    /// From the neck to the node's origin, along the node's own axes and in its parent's units.
    lever: Vector,
}

impl Carrier {
    /// All that must turn to carry a rig's meshes. `bounds` are those of the mesh that has the head.
    pub fn all(rig: &Rig, axes: Axes, bounds: &Bounds) -> Vec<Self> {
        let neck = neck_in(bounds, axes);
        let mut is_carrier = vec![false; rig.bones.len()];
        for bone in (0..rig.bones.len()).filter(|&bone| rig.bones[bone].kind != BoneKind::Group) {
            if let Some(highest) = rig.lineage(bone).filter(|&above| may_turn(&rig.bones[above])).last() {
                is_carrier[highest] = true;
            }
        }
        let carriers = (0..rig.bones.len()).filter(|&bone| is_carrier[bone]);
        let carriers = carriers.map(|bone| Self::new(rig, axes, bone, neck));
        // A scale of zero leaves nothing to show, and nowhere for the neck to be.
        carriers.filter(|carrier| carrier.lever.iter().all(|part| part.is_finite())).collect()
    }

    fn new(rig: &Rig, axes: Axes, bone: usize, neck_in_rig: Vector) -> Self {
        let ancestors: Vec<_> = rig.lineage(bone).skip(1).collect();
        let mut neck = neck_in_rig;
        for &above in ancestors.iter().rev() {
            let scaled_neck =
                rig.rest_rotation(above).inverse().rotate(difference(neck, rig.bones[above].position));
            let scale = rig.bones[above].scale.unwrap_or([1.0; 3]);
            neck = std::array::from_fn(|axis| scaled_neck[axis] / scale[axis]);
        }
        let lever = rig.rest_rotation(bone).inverse().rotate(difference(rig.bones[bone].position, neck));
        Self { joint: Joint::new(rig, axes, bone, BoneRole::Head), lever }
    }

    fn turned(&self, head: Turn) -> BoneTurn {
        let mut whole = self.joint.turned(Quaternion(head.quaternion()));
        let swing = difference(Quaternion(whole.turn).rotate(self.lever), self.lever);
        whole.shift = self.joint.rest.rotate(swing);
        whole.position = sum(whole.position, whole.shift);
        whole
    }
}

/// Adds the carriers' turns to those of the bones. A carrier may be an eye or a jaw that is among them already.
pub(super) fn add_turns(turns: &mut Vec<BoneTurn>, carriers: &[Carrier], head: Turn) {
    let bone_count = turns.len();
    for whole in carriers.iter().map(|carrier| carrier.turned(head)) {
        let Some(own) = turns[..bone_count].iter_mut().find(|own| own.bone == whole.bone) else {
            turns.push(whole);
            continue;
        };
        let then_own = |rotation| (Quaternion(rotation) * Quaternion(own.turn)).0;
        *own = BoneTurn {
            role: own.role,
            rotation: then_own(whole.rotation),
            turn: then_own(whole.turn),
            ..whole
        };
    }
}

/// A group with no name stands for the whole model, which its game places. Those below it can turn in its
/// stead, if its scale says where they are.
fn may_turn(bone: &Bone) -> bool {
    !(bone.name.is_empty() && bone.kind == BoneKind::Group && bone.scale.is_some())
}

/// The head is taken to be the top of the box.
fn neck_in(bounds: &Bounds, Axes { forward, up, .. }: Axes) -> Vector {
    let size = difference(bounds.max, bounds.min);
    let [height, depth] = [up, forward].map(|direction| dot(direction.map(f32::abs), size));
    let head_height = (HEAD_HEIGHT_PER_DEPTH * depth).max(LEAST_HEAD_SHARE * height).min(height);
    let centre = scaled(sum(bounds.min, bounds.max), 0.5);
    let above_centre = height / 2.0 - NECK_BELOW_CROWN * head_height;
    sum(centre, difference(scaled(up, above_centre), scaled(forward, NECK_BEHIND_CENTRE * head_height)))
}
