//! Looking at a model's head.

use std::f32::consts::{PI, TAU};
use std::ops::RangeInclusive;

use glam::camera::rh::{proj, view};
use glam::{Mat4, Quat, Vec2, Vec3};

use super::Head;

/// A portrait lens: a wide one swells the nose.
const FIELD_OF_VIEW: f32 = 0.36;
/// How many head radii show on each side of the centre.
const MARGIN: f32 = 1.3;
/// From this zoom on, the mouth is in the middle of the picture.
const MOUTH_ZOOM: f32 = 3.2;

/// A view of a head. The default is straight on, with the head filling the frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// In radians; positive moves the camera to the viewer's right.
    pub yaw: f32,
    /// In radians; positive looks down on the head.
    pub pitch: f32,
    pub zoom: f32,
    /// What is looked at, in head radii right of and above the head's centre.
    pub pan: Vec2,
}

impl Default for Camera {
    fn default() -> Self {
        Self { yaw: 0.0, pitch: 0.0, zoom: 1.0, pan: Vec2::ZERO }
    }
}

impl Camera {
    pub(crate) const ZOOM: RangeInclusive<f64> = 0.1..=6.0;

    /// Straight on, from the nose to the chin.
    pub fn on_mouth() -> Self {
        Self { zoom: MOUTH_ZOOM, ..Self::default() }
    }

    pub fn orbit(&mut self, yaw: f32, pitch: f32) {
        self.yaw += yaw;
        if self.yaw.abs() > PI {
            self.yaw -= TAU * (self.yaw / TAU).round();
        }
        self.pitch = (self.pitch + pitch).clamp(-1.4, 1.4);
    }

    pub(crate) fn zoom_by(&mut self, factor: f32) {
        self.zoom = (self.zoom * factor).clamp(*Self::ZOOM.start() as f32, *Self::ZOOM.end() as f32);
    }

    /// Moves the picture right and up, by shares of the frame's shorter side.
    pub fn drag(&mut self, by: Vec2) {
        self.pan -= by * 2.0 * MARGIN / self.zoom;
    }

    /// From world space to the camera's, in head radii, and from there to clip space.
    /// `mouth` is where the head's turn has taken it.
    pub(super) fn matrices(&self, head: &Head, mouth: Vec3, aspect: f32) -> (Mat4, Mat4) {
        let turn = Quat::from_rotation_y(head.facing_rad + self.yaw) * Quat::from_rotation_x(-self.pitch);
        let half_height = MARGIN / aspect.min(1.0);
        // Zooming in narrows the lens, so that the camera never enters the head.
        let distance = MARGIN / (0.5 * FIELD_OF_VIEW).tan() / self.zoom.min(1.0);
        // It also closes in on the mouth, which is what there is to look at.
        let closeness = ((1.0 - self.zoom.recip()) / (1.0 - MOUTH_ZOOM.recip())).clamp(0.0, 1.0);
        let target = turn * self.pan.extend(0.0) + closeness * (mouth - head.centre) / head.radius;
        let view = view::look_at_mat4(target + turn * Vec3::Z * distance, target, Vec3::Y)
            * Mat4::from_scale(Vec3::splat(head.radius.recip()))
            * Mat4::from_translation(-head.centre);
        let field_of_view = 2.0 * (half_height / self.zoom / distance).atan();
        (view, proj::directx::perspective(field_of_view, aspect, 0.2 * distance, distance + 60.0))
    }
}
