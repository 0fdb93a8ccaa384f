//! From a frame's angles to bones' local rotations, whatever their rest axes.

use super::quaternion::{Quaternion, Vector, cross, scaled, sum};
use super::shapes::Rig;
use super::skeleton::{Axes, BoneRole, BoneTurn};
use crate::channel::{Arkit, Channel, Rotation};
use crate::engine::evaluator::Evaluator;
use crate::engine::frame::Frame;

/// Of the head's turn. The skull's own joints make most of a small turn.
const NECK_SHARE: f32 = 0.4;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
}

/// In degrees: to the character's left, upwards, and tilted to its right.
#[derive(Clone, Copy, Default)]
pub(super) struct Turn {
    left_deg: f32,
    up_deg: f32,
    tilt_deg: f32,
}

impl Turn {
    pub const FULL_LOOK_DEG: f32 = 35.0;

    pub fn of_head(values: &[f32]) -> Self {
        let yaw = Rotation::HeadYaw.index();
        Self { left_deg: values[yaw], up_deg: values[yaw + 1], tilt_deg: values[yaw + 2] }
    }

    fn of_eye(values: &[f32], side: Side) -> Self {
        let role = if side == Side::Left { BoneRole::LeftEye } else { BoneRole::RightEye };
        let [yaw, pitch, tilt_deg, inwards, outwards, up, down] =
            std::array::from_fn(|at| role.channels()[at].built_in_index().map_or(0.0, |index| values[index]));
        if yaw != 0.0 || pitch != 0.0 {
            return Self { left_deg: -yaw, up_deg: -pitch, tilt_deg };
        }
        let left = if side == Side::Left { outwards - inwards } else { inwards - outwards };
        Self { left_deg: left * Self::FULL_LOOK_DEG, up_deg: (up - down) * Self::FULL_LOOK_DEG, tilt_deg }
    }

    pub fn scaled(self, share: f32) -> Self {
        Self { left_deg: self.left_deg * share, up_deg: self.up_deg * share, tilt_deg: self.tilt_deg * share }
    }

    pub fn quaternion(self) -> [f32; 4] {
        let about = |axis: usize, degrees: f32| {
            let mut parts = [0.0; 4];
            (parts[axis], parts[3]) = (0.5 * degrees.to_radians()).sin_cos();
            Quaternion(parts)
        };
        (about(1, self.left_deg) * about(0, -self.up_deg) * about(2, self.tilt_deg)).0
    }
}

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
    rest: Quaternion,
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
            hinges: hinges.map(|hinge| into_bone.rotate(hinge)),
        }
    }

    /// `turn` is in glTF's axes, for a character that faces +z.
    fn turned(&self, turn: Quaternion) -> BoneTurn {
        let [about_x, about_y, about_z] = std::array::from_fn(|axis| scaled(self.hinges[axis], turn.0[axis]));
        let [x, y, z] = sum(about_x, sum(about_y, about_z));
        let turn = Quaternion([x, y, z, turn.0[3]]);
        BoneTurn { bone: self.bone, role: self.role, rotation: (self.rest * turn).0, turn: turn.0 }
    }
}

/// The bones that a binding turns, and how far.
#[derive(Clone, Debug, Default)]
pub(super) struct Joints {
    /// Parents first.
    pub all: Vec<Joint>,
    /// Whether the neck carries the head, so that they share its turn.
    pub neck_carries_head: bool,
    /// Whether the rig has no head bone, though the user did not take it away.
    pub turns_whole: bool,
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
    let role = if side == Side::Left { BoneRole::LeftEye } else { BoneRole::RightEye };
    let (angles, shapes) = role.channels().split_at(3);
    if angles.iter().filter_map(Channel::built_in_index).all(|angle| values[angle] == 0.0) {
        return turn;
    }
    let mut keyed_shapes = [0.0; Channel::BUILT_IN_COUNT];
    for shape in shapes.iter().filter_map(Channel::built_in_index) {
        keyed_shapes[shape] = key_changes[shape];
    }
    let keyed = Turn::of_eye(&keyed_shapes, side);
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
