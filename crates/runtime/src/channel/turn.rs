//! A turn of the head or an eye, in directions that need no knowledge of the channels' signs.

use super::{Arkit, Rotation};

/// One of a character's own sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// On the picture's right when the character faces the camera.
    Left,
    /// On the picture's left.
    Right,
}

impl Side {
    /// Left, and then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The yaw, pitch and roll of this side's eye.
    pub fn eye_rotations(self) -> [Rotation; 3] {
        use Rotation::*;
        match self {
            Self::Left => [LeftEyeYaw, LeftEyePitch, LeftEyeRoll],
            Self::Right => [RightEyeYaw, RightEyePitch, RightEyeRoll],
        }
    }

    /// The shapes with which this side's eye looks left, right, up and down.
    pub fn look_shapes(self) -> [Arkit; 4] {
        use Arkit::*;
        match self {
            Self::Left => [EyeLookOutLeft, EyeLookInLeft, EyeLookUpLeft, EyeLookDownLeft],
            Self::Right => [EyeLookInRight, EyeLookOutRight, EyeLookUpRight, EyeLookDownRight],
        }
    }
}

/// Left and right are the character's own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Turn {
    /// To the character's left.
    pub left_deg: f32,
    /// Upwards.
    pub up_deg: f32,
    /// The top towards the character's right shoulder.
    pub tilt_right_deg: f32,
}

impl Turn {
    /// How far an eye is turned when an `eyeLook*` shape is at 1.
    pub const FULL_LOOK_DEG: f32 = 35.0;

    /// The whole turn of neck and head. `values` start with the built-in channels, as a frame's do.
    pub fn of_head(values: &[f32]) -> Self {
        Self {
            left_deg: values[Rotation::HeadYaw.index()],
            up_deg: values[Rotation::HeadPitch.index()],
            tilt_right_deg: values[Rotation::HeadRoll.index()],
        }
    }

    /// An eye's turn within the head: by its angles, or where those are 0 by its `eyeLook*` shapes.
    pub fn of_eye(values: &[f32], side: Side) -> Self {
        let [yaw, pitch, roll] = side.eye_rotations().map(|rotation| values[rotation.index()]);
        if yaw == 0.0 && pitch == 0.0 {
            Self { tilt_right_deg: roll, ..Self::of_look_shapes(values, side) }
        } else {
            Self { left_deg: -yaw, up_deg: -pitch, tilt_right_deg: roll }
        }
    }

    pub(crate) fn of_look_shapes(values: &[f32], side: Side) -> Self {
        let [left, right, up, down] = side.look_shapes().map(|shape| values[shape as usize]);
        Self {
            left_deg: (left - right) * Self::FULL_LOOK_DEG,
            up_deg: (up - down) * Self::FULL_LOOK_DEG,
            tilt_right_deg: 0.0,
        }
    }

    /// A share of it, as for a neck that takes part of the head's turn.
    pub fn scaled(self, share: f32) -> Self {
        Self {
            left_deg: self.left_deg * share,
            up_deg: self.up_deg * share,
            tilt_right_deg: self.tilt_right_deg * share,
        }
    }

    /// As `[x, y, z, w]` in glTF's axes: +Y is up, the face looks along +Z, and +X is its left. The tilt
    /// is within the nod, and the nod within the turn to the side.
    pub fn quaternion(self) -> [f32; 4] {
        let of_half = |degrees: f32| (degrees.to_radians() / 2.0).sin_cos();
        let (sin_x, cos_x) = of_half(-self.up_deg);
        let (sin_y, cos_y) = of_half(self.left_deg);
        let (sin_z, cos_z) = of_half(self.tilt_right_deg);
        [
            cos_y * sin_x * cos_z + sin_y * cos_x * sin_z,
            sin_y * cos_x * cos_z - cos_y * sin_x * sin_z,
            cos_y * cos_x * sin_z - sin_y * sin_x * cos_z,
            cos_y * cos_x * cos_z + sin_y * sin_x * sin_z,
        ]
    }
}
