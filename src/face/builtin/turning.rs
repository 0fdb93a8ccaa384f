//! Turning the head: each point of the drawing is given a depth, and moves as it would on a solid.
//!
//! Depth is in face units, towards the viewer, from the axis of the neck. A point has one depth for turns and
//! another for nods, as x and y. The second is flatter, or a nod would bend the eyes and lips into a mood.

use epaint::emath::{Rot2, lerp};
use epaint::{Pos2, Vec2, pos2, vec2};

use super::geometry::{bump, smoothstep};
use crate::channel::Turn;

/// The drawing has no side or back, so larger angles are eased towards these.
const MAX_YAW_DEG: f32 = 29.0;
const MAX_PITCH_DEG: f32 = 20.0;
const MAX_ROLL_DEG: f32 = 18.0;

const NOD_PIVOT_Y: f32 = 40.0;
const TILT_PIVOT: Pos2 = pos2(0.0, 120.0);
/// Of the temples, where the face meets the ears.
const RIM_DEPTH: f32 = 16.0;
const NAPE_DEPTH: f32 = -28.0;

pub(super) struct Turning {
    /// How far a point moves for each unit of its depth.
    pub parallax: Vec2,
    /// How much smaller the head looks across and down.
    foreshortening: Vec2,
    /// Clockwise on the screen.
    tilt: Rot2,
}

impl Turning {
    pub fn new(turn: Turn) -> Self {
        let eased = |degrees: f32, limit: f32| {
            if degrees.is_nan() { 0.0 } else { (limit * (degrees / limit).tanh()).to_radians() }
        };
        let yaw = eased(turn.left_deg, MAX_YAW_DEG);
        let pitch = eased(turn.up_deg, MAX_PITCH_DEG);
        Self {
            parallax: vec2(yaw.sin(), -pitch.sin()),
            // A card would shrink by the cosine, and a ball not at all.
            foreshortening: vec2(yaw.cos().midpoint(1.0), pitch.cos().midpoint(1.0)),
            tilt: Rot2::from_angle(-eased(turn.tilt_right_deg, MAX_ROLL_DEG)),
        }
    }

    /// The face, and the hair that lies over it. They share one surface, so that no gap opens between them.
    pub fn skull(&self, point: Pos2) -> Pos2 {
        self.place(point, skull_depth(point))
    }

    pub fn nose(&self, point: Pos2) -> Pos2 {
        let ridge = smoothstep(-18.0, 42.0, point.y) * (1.0 - 0.75 * smoothstep(42.0, 56.0, point.y));
        self.place(point, skull_depth(point) + vec2(24.0, 18.0) * ridge * bump(0.0, 27.0, point.x))
    }

    /// The lips lie on the curve of the teeth, which is tighter than that of the face.
    pub fn mouth(&self, point: Pos2) -> Pos2 {
        self.place(point, skull_depth(point) + vec2(9.0, 2.0) * bump(0.0, 52.0, point.x))
    }

    /// An ear sweeps back from the head, so the near one widens and the far one goes behind the cheek.
    pub fn ear(&self, point: Pos2) -> Pos2 {
        let is_far = point.x * self.parallax.x > 0.0;
        let hidden = if is_far { -22.0 * self.parallax.x } else { 0.0 };
        self.place(point + vec2(hidden, 0.0), Vec2::splat(RIM_DEPTH + 4.0 - 0.9 * (point.x.abs() - 96.0)))
    }

    /// What hangs from an ear stays upright.
    pub fn hanging_from(&self, hook: Pos2, point: Pos2) -> Pos2 {
        self.ear(hook) + (point - hook)
    }

    /// It leaves the skull for the back of the neck, and its ends lie on the shoulders.
    pub fn back_hair(&self, point: Pos2) -> Pos2 {
        let depth = lerp(skull_depth(point)..=Vec2::splat(NAPE_DEPTH), smoothstep(-90.0, 10.0, point.y));
        point.lerp(self.place(point, depth), 1.0 - 0.8 * smoothstep(30.0, 200.0, point.y))
    }

    /// It twists and bends with the head at its top, and not at all at the collar.
    pub fn neck(&self, point: Pos2) -> Pos2 {
        point.lerp(self.place(point, Vec2::splat(14.0)), smoothstep(182.0, 105.0, point.y))
    }

    fn place(&self, point: Pos2, depth: Vec2) -> Pos2 {
        let pivot = pos2(0.0, NOD_PIVOT_Y);
        let turned = pivot + (point - pivot) * self.foreshortening + self.parallax * depth;
        TILT_PIVOT + self.tilt * (turned - TILT_PIVOT)
    }
}

/// A dome over the face. Outside it the hair goes on round to the back.
fn skull_depth(point: Pos2) -> Vec2 {
    let height = 70.0 * (1.0 - ((point.y - 30.0) / 225.0).powi(2));
    let half_width = lerp(100.0..=124.0, smoothstep(-10.0, -120.0, point.y));
    let squared = (point.x / half_width).powi(2);
    let depth = |flatness: f32| {
        let outward = lerp(squared..=squared * squared, flatness);
        RIM_DEPTH + height * if outward < 1.0 { 1.0 - outward } else { outward.recip() - 1.0 }
    };
    vec2(depth(0.25), depth(0.75))
}
