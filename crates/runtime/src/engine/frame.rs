//! The result of evaluating one instant.

use super::layer::PerLayer;
use super::preset::profile::Region;
use crate::channel::{Arkit, Rotation, Side, Turn};
use crate::track::Viseme;

/// The face at one instant. Its lists are in the order of the evaluator's channels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// Each in the unit of its channel's kind. Max and Override can take a weight past 1.
    pub values: Vec<f32>,
    /// What each layer holds for each channel, before weighting.
    pub layers: Vec<PerLayer<f32>>,
    /// Each region's layer weights, in the order of [`Region::ALL`].
    pub weights: [PerLayer<f32>; Region::COUNT],
    /// From 0 when idle to 1 when speaking.
    pub speech_factor: f32,
    /// How firmly the lips are being held shut, 0–1.
    pub seal: f32,
    /// The shape that the mouth is moving to.
    pub viseme: Viseme,
    /// That shape's `jawOpen`, before intensity and smoothing.
    pub raw_jaw_open: f32,
    /// What hand keys added to each channel. It is empty on a line without keys.
    pub(super) key_changes: Vec<f32>,
    /// The seal's hold on the jaw, which a hand key may have loosened.
    pub(super) jaw_seal: f32,
}

impl Frame {
    /// The 52 ARKit values, in wire order.
    pub fn arkit(&self) -> &[f32; Arkit::COUNT] {
        self.values.first_chunk().expect("the ARKit channels come first")
    }

    /// One ARKit value.
    pub fn value(&self, channel: Arkit) -> f32 {
        self.values[channel as usize]
    }

    /// A turn of the head or an eye.
    pub fn degrees(&self, rotation: Rotation) -> f32 {
        self.values[rotation.index()]
    }

    /// The whole turn of neck and head.
    pub fn head_turn(&self) -> Turn {
        Turn::of_head(&self.values)
    }

    /// An eye's turn within the head. Its `eyeLook*` shapes show the same, so use the one or the other.
    pub fn eye_turn(&self, side: Side) -> Turn {
        Turn::of_eye(&self.values, side)
    }

    pub(super) fn resize(&mut self, channel_count: usize, has_keys: bool) {
        self.values.resize(channel_count, 0.0);
        self.layers.resize(channel_count, PerLayer::default());
        self.key_changes.resize(if has_keys { channel_count } else { 0 }, 0.0);
    }
}
