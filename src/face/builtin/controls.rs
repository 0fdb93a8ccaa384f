//! The 52 weights, made safe and sorted by side so that each feature is drawn once and mirrored.

use epaint::{Pos2, emath::lerp, pos2};

use super::geometry::{brisk, smoothstep};
use crate::channel::Arkit::{self, *};

const MAX_WEIGHT: f32 = 1.5;

pub(crate) struct Controls {
    /// The viewer's left, then the viewer's right.
    pub sides: [Side; 2],
    pub jaw_open: f32,
    pub jaw_forward: f32,
    /// Positive towards the viewer's right, like `mouth_sideways`.
    pub jaw_sideways: f32,
    pub mouth_sideways: f32,
    pub close: f32,
    pub funnel: f32,
    pub pucker: f32,
    pub roll_lower: f32,
    pub roll_upper: f32,
    pub shrug_lower: f32,
    pub shrug_upper: f32,
    pub cheek_puff: f32,
    pub tongue_out: f32,
}

/// The channels that come in Left and Right pairs.
pub(crate) struct Side {
    /// The sign of x on this side.
    pub sign: f32,
    pub blink: f32,
    pub look_down: f32,
    pub look_out: f32,
    pub squint: f32,
    pub wide: f32,
    pub smile: f32,
    pub frown: f32,
    pub dimple: f32,
    pub stretch: f32,
    pub press: f32,
    pub lower_down: f32,
    pub upper_up: f32,
    pub brow_down: f32,
    pub brow_inner_up: f32,
    pub brow_outer_up: f32,
    pub cheek_squint: f32,
    pub sneer: f32,
}

impl Controls {
    pub fn new(weights: &[f32; 52]) -> Self {
        let raw = |channel: Arkit| match weights[channel as usize] {
            weight if weight.is_nan() => 0.0,
            weight => weight.clamp(0.0, MAX_WEIGHT),
        };
        // Past 1 a shape keeps moving, but slowly, so that features stay on the face.
        let eased = |channel| raw(channel).min(0.6 + 0.4 * raw(channel));
        let side = |sign: f32| {
            let pick = |left, right| eased(if sign > 0.0 { left } else { right });
            Side {
                sign,
                blink: pick(EyeBlinkLeft, EyeBlinkRight).min(1.0),
                look_down: brisk(pick(EyeLookDownLeft, EyeLookDownRight))
                    - brisk(pick(EyeLookUpLeft, EyeLookUpRight)),
                look_out: brisk(pick(EyeLookOutLeft, EyeLookOutRight))
                    - brisk(pick(EyeLookInLeft, EyeLookInRight)),
                squint: pick(EyeSquintLeft, EyeSquintRight),
                wide: pick(EyeWideLeft, EyeWideRight),
                smile: pick(MouthSmileLeft, MouthSmileRight),
                frown: pick(MouthFrownLeft, MouthFrownRight),
                dimple: pick(MouthDimpleLeft, MouthDimpleRight),
                stretch: pick(MouthStretchLeft, MouthStretchRight),
                press: pick(MouthPressLeft, MouthPressRight),
                lower_down: pick(MouthLowerDownLeft, MouthLowerDownRight),
                upper_up: pick(MouthUpperUpLeft, MouthUpperUpRight),
                brow_down: brisk(pick(BrowDownLeft, BrowDownRight)),
                brow_inner_up: brisk(eased(BrowInnerUp)),
                brow_outer_up: brisk(pick(BrowOuterUpLeft, BrowOuterUpRight)),
                cheek_squint: pick(CheekSquintLeft, CheekSquintRight),
                sneer: pick(NoseSneerLeft, NoseSneerRight),
            }
        };
        Self {
            sides: [side(-1.0), side(1.0)],
            jaw_open: raw(JawOpen),
            jaw_forward: eased(JawForward),
            jaw_sideways: eased(JawLeft) - eased(JawRight),
            mouth_sideways: eased(MouthLeft) - eased(MouthRight),
            close: raw(MouthClose),
            funnel: eased(MouthFunnel),
            pucker: eased(MouthPucker),
            roll_lower: eased(MouthRollLower).min(1.0),
            roll_upper: eased(MouthRollUpper).min(1.0),
            shrug_lower: eased(MouthShrugLower),
            shrug_upper: eased(MouthShrugUpper),
            cheek_puff: eased(CheekPuff),
            tongue_out: eased(TongueOut),
        }
    }

    /// A paired value at `across`, which runs from -1 at the viewer's left to 1.
    pub(crate) fn blend(&self, across: f32, value: impl Fn(&Side) -> f32) -> f32 {
        lerp(value(&self.sides[0])..=value(&self.sides[1]), smoothstep(-0.8, 0.8, across))
    }

    pub(crate) fn mean(&self, value: impl Fn(&Side) -> f32) -> f32 {
        self.blend(0.0, value)
    }
}

impl Side {
    /// The point that lies `outward` from the centre line on this side.
    pub fn at(&self, outward: f32, y: f32) -> Pos2 {
        pos2(self.sign * outward, y)
    }

    /// How far the brow as a whole is raised.
    pub(crate) fn brow_lift(&self) -> f32 {
        self.brow_inner_up.midpoint(self.brow_outer_up)
    }

    /// How far the cheek has bunched up under the eye.
    pub(crate) fn cheek_raise(&self) -> f32 {
        (self.cheek_squint + 0.45 * self.smile + 0.3 * self.sneer).min(1.3)
    }
}
