//! From a frame's angles to bones' local rotations, whatever their rest axes.

use super::quaternion::{Quaternion, Vector, cross, scaled, sum};
use super::shapes::Rig;
use super::skeleton::{Axes, BoneRole, BoneTurn};
use super::whole_turn::Carrier;
use crate::channel::{Arkit, Channel, Rotation, Side, Turn};
use crate::engine::evaluator::Evaluator;
use crate::engine::frame::Frame;

/// Of the head's turn. The skull's own joints make most of a small turn.
const NECK_SHARE: f32 = 0.4;

impl BoneRole {
    /// The channels that a bone in this role shows.
    pub fn channels(self) -> &'static [Channel] {
        use Arkit::*;
        use Channel::{Arkit as Shape, Rotation as Angle};
        use Rotation::*;
        match self {
            Self::Neck | Self::Head => &[Angle(HeadYaw), Angle(HeadPitch), Angle(HeadRoll)],
            Self::LeftEye => &[
                Angle(LeftEyeYaw),
                Angle(LeftEyePitch),
                Angle(LeftEyeRoll),
                Shape(EyeLookInLeft),
                Shape(EyeLookOutLeft),
                Shape(EyeLookUpLeft),
                Shape(EyeLookDownLeft),
            ],
            Self::RightEye => &[
                Angle(RightEyeYaw),
                Angle(RightEyePitch),
                Angle(RightEyeRoll),
                Shape(EyeLookInRight),
                Shape(EyeLookOutRight),
                Shape(EyeLookUpRight),
                Shape(EyeLookDownRight),
            ],
            Self::Jaw => &[Shape(JawOpen)],
            Self::LeftLid => &[Shape(EyeBlinkLeft)],
            Self::RightLid => &[Shape(EyeBlinkRight)],
        }
    }
}

/// A bone that turns, as it lies at rest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Joint {
    pub bone: usize,
    pub role: BoneRole,
    pub rest: Quaternion,
    position: Vector,
    /// What glTF's x, y and z become in the bone's own space, as axes of rotation.
    hinges: [Vector; 3],
}

impl Joint {
    pub fn new(rig: &Rig, axes: Axes, bone: usize, role: BoneRole) -> Self {
        let Axes { forward, up, left } = axes;
        let into_bone = rig.rest_rotation_in_rig(bone).inverse();
        // Crossing two directions gives the third, with the sign that the handedness needs.
        let hinges = [cross(up, forward), cross(forward, left), cross(left, up)];
        Self {
            bone,
            role,
            rest: rig.rest_rotation(bone),
            position: rig.bones[bone].position,
            hinges: hinges.map(|hinge| into_bone.rotate(hinge)),
        }
    }

    /// `turn` is in glTF's axes, for a character that faces +z.
    pub fn turned(&self, turn: Quaternion) -> BoneTurn {
        let [about_x, about_y, about_z] = std::array::from_fn(|axis| scaled(self.hinges[axis], turn.0[axis]));
        let [x, y, z] = sum(about_x, sum(about_y, about_z));
        let turn = Quaternion([x, y, z, turn.0[3]]);
        BoneTurn {
            bone: self.bone,
            role: self.role,
            rotation: (self.rest * turn).0,
            turn: turn.0,
            position: self.position,
            shift: [0.0; 3],
        }
    }
}

/// The bones that a binding turns, and how far.
#[derive(Clone, Debug, Default)]
pub(super) struct Joints {
    /// Parents first.
    pub all: Vec<Joint>,
    /// Whether the neck carries the head, so that they share its turn.
    pub neck_carries_head: bool,
    /// What turns in place of a head bone that the rig never had.
    pub carriers: Vec<Carrier>,
    pub jaw_degrees: f32,
    pub eye_degrees: f32,
    pub usual_eye_degrees: f32,
    pub lid_degrees: f32,
}

impl Joints {
    pub fn bone(&self, role: BoneRole) -> Option<usize> {
        self.all.iter().find(|joint| joint.role == role).map(|joint| joint.bone)
    }

    /// For each role, whether something moves one of its channels.
    pub fn driven(evaluator: &Evaluator) -> [bool; BoneRole::COUNT] {
        let is_driven =
            |channel: &Channel| channel.built_in_index().is_some_and(|at| evaluator.is_driven(at));
        BoneRole::ALL.map(|role| role.channels().iter().any(is_driven))
    }

    /// `jaw_open` is the jaw's weight as this rig shows it.
    pub fn turn(&self, joint: &Joint, values: &[f32], key_changes: &[f32], jaw_open: f32) -> BoneTurn {
        let head = |share: f32| Quaternion(Turn::of_head(values).scaled(share).quaternion());
        let eye = |side| {
            Quaternion(
                gaze(values, key_changes, side).scaled(self.eye_degrees / Turn::FULL_LOOK_DEG).quaternion(),
            )
        };
        let lowered = |degrees: f32| Quaternion(Turn { up_deg: -degrees, ..Turn::default() }.quaternion());
        let lid = |blink: Arkit| lowered(values[blink as usize].clamp(0.0, 1.0) * self.lid_degrees);
        joint.turned(match joint.role {
            BoneRole::Neck if self.bone(BoneRole::Head).is_some() => head(NECK_SHARE),
            BoneRole::Head if self.neck_carries_head => head(NECK_SHARE).inverse() * head(1.0),
            BoneRole::Neck | BoneRole::Head => head(1.0),
            BoneRole::LeftEye => eye(Side::Left),
            BoneRole::RightEye => eye(Side::Right),
            BoneRole::Jaw => lowered(jaw_open * self.jaw_degrees),
            BoneRole::LeftLid => lid(Arkit::EyeBlinkLeft),
            BoneRole::RightLid => lid(Arkit::EyeBlinkRight),
        })
    }
}

/// An eye's turn. Where angles give it, a hand key on one of its `eyeLook` shapes adds to them.
fn gaze(values: &[f32], key_changes: &[f32], side: Side) -> Turn {
    let mut turn = Turn::of_eye(values, side);
    if key_changes.is_empty() {
        return turn;
    }
    if side.eye_rotations().iter().all(|angle| values[angle.index()] == 0.0) {
        return turn;
    }
    let keyed = Turn::of_look_shapes(key_changes, side);
    turn.left_deg += keyed.left_deg;
    turn.up_deg += keyed.up_deg;
    turn
}

/// What a hand key on an eye's angle adds to one of its `eyeLook` shapes.
pub(super) fn keyed_look(frame: &Frame, shape: Arkit) -> f32 {
    use Arkit::*;
    if frame.key_changes.is_empty() {
        return 0.0;
    }
    let (angle, sign) = match shape {
        EyeLookInLeft => (Rotation::LeftEyeYaw, 1.0),
        EyeLookOutLeft => (Rotation::LeftEyeYaw, -1.0),
        EyeLookDownLeft => (Rotation::LeftEyePitch, 1.0),
        EyeLookUpLeft => (Rotation::LeftEyePitch, -1.0),
        EyeLookOutRight => (Rotation::RightEyeYaw, 1.0),
        EyeLookInRight => (Rotation::RightEyeYaw, -1.0),
        EyeLookDownRight => (Rotation::RightEyePitch, 1.0),
        EyeLookUpRight => (Rotation::RightEyePitch, -1.0),
        _ => return 0.0,
    };
    sign * frame.key_changes[angle.index()] / Turn::FULL_LOOK_DEG
}
