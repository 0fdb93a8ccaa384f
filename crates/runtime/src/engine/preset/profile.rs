//! The composition profile: how much of each region each layer controls.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::field::settings;
use super::patterns::{MeshPatterns, Patterns};
use crate::engine::layer::PerLayer;

/// The parts of a face, in the order in which their patterns are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Region {
    /// Lips, tongue, the jaw's opening and viseme shapes.
    Mouth,
    /// The jaw's other directions.
    Jaw,
    /// Brows and forehead.
    Brow,
    /// Lids and gaze.
    Eye,
    /// Cheeks and nose.
    Cheek,
    /// Whatever is in no other.
    Other,
}

impl Region {
    /// How many there are.
    pub const COUNT: usize = 6;
    /// All of them, in order.
    pub const ALL: [Self; Self::COUNT] =
        [Self::Mouth, Self::Jaw, Self::Brow, Self::Eye, Self::Cheek, Self::Other];

    /// Its name in the window.
    pub fn name(self) -> &'static str {
        ["Mouth", "Jaw", "Brow", "Eye", "Cheek", "Other"][self as usize]
    }

    /// Its name in a preset file.
    pub fn key(self) -> &'static str {
        ["mouth", "jaw", "brow", "eye", "cheek", "other"][self as usize]
    }
}

/// How lip sync, emotion and custom combine within a region. Acting is added to the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum BlendMode {
    /// The weighted layers are added, and the sum is clamped.
    #[default]
    WeightedAdditive,
    /// The weighted layer that is furthest from 0 wins.
    Max,
    /// The first layer that is not 0 wins.
    Override,
}

impl BlendMode {
    /// All of them, in the documented order.
    pub const ALL: [Self; 3] = [Self::WeightedAdditive, Self::Max, Self::Override];

    /// Its name in the window.
    pub fn name(self) -> &'static str {
        ["Weighted additive", "Max", "Override"][self as usize]
    }

    /// What it does, in plain words.
    pub fn help(self) -> &'static str {
        match self {
            Self::WeightedAdditive => "The weighted layers are added, and the sum is clamped to 1.",
            Self::Max => "The largest weighted layer wins.",
            Self::Override => "The first layer that is not zero wins: lip sync, then emotion, then custom.",
        }
    }
}

settings! {
    /// One region's weights. They move from idle to speaking with the speech factor.
    pub struct RegionConfig {
        /// How much of the emotion layer shows while the character is silent.
        idle_emotion: f64 = 1.0, "Emotion, idle", "×", 0.0..=1.0, 0.0..=1.0;
        /// How much of the emotion layer shows during speech.
        speaking_emotion: f64 = 1.0, "Emotion, speaking", "×", 0.0..=1.0, 0.0..=1.0;
        /// How much of the lip-sync layer shows while the character is silent.
        idle_lip_sync: f64 = 0.0, "Lip sync, idle", "×", 0.0..=1.0, 0.0..=1.0;
        /// How much of the lip-sync layer shows during speech.
        speaking_lip_sync: f64 = 1.0, "Lip sync, speaking", "×", 0.0..=1.0, 0.0..=1.0;
        /// How much of the custom layer shows while the character is silent.
        idle_custom: f64 = 0.0, "Custom, idle", "×", 0.0..=1.0, 0.0..=1.0;
        /// How much of the custom layer shows during speech.
        speaking_custom: f64 = 0.0, "Custom, speaking", "×", 0.0..=1.0, 0.0..=1.0;
        /// How much of the acting shows while the character is silent.
        #[serde(default = "full_weight", skip_serializing_if = "is_full_weight")]
        idle_acting: f64 = 1.0, "Acting, idle", "×", 0.0..=1.0, 0.0..=1.0;
        /// How much of the acting shows during speech.
        #[serde(default = "full_weight", skip_serializing_if = "is_full_weight")]
        speaking_acting: f64 = 1.0, "Acting, speaking", "×", 0.0..=1.0, 0.0..=1.0;
        /// Clamps this region's channels to 1, and reduces each layer's share in proportion.
        normalize: bool = false, "Normalise region";
    }
    nested {
        /// How the layers combine.
        mode: BlendMode,
    }
}

fn full_weight() -> f64 {
    1.0
}

/// A profile that leaves the acting as it is holds only the documented keys.
fn is_full_weight(weight: &f64) -> bool {
    *weight == full_weight()
}

#[inline]
fn between(idle: f64, speaking: f64, speech_factor: f32) -> f32 {
    (idle + (speaking - idle) * f64::from(speech_factor)) as f32
}

impl RegionConfig {
    /// Each layer's weight at a speech factor.
    #[inline]
    pub fn weights(&self, speech_factor: f32) -> PerLayer<f32> {
        PerLayer([
            between(self.idle_lip_sync, self.speaking_lip_sync, speech_factor),
            between(self.idle_emotion, self.speaking_emotion, speech_factor),
            between(self.idle_custom, self.speaking_custom, speech_factor),
            self.acting_weight(speech_factor),
        ])
    }

    #[inline]
    pub(in crate::engine) fn acting_weight(&self, speech_factor: f32) -> f32 {
        between(self.idle_acting, self.speaking_acting, speech_factor)
    }
}

/// The settings of each region. Index it by [`Region`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Regions {
    mouth: RegionConfig,
    jaw: RegionConfig,
    brow: RegionConfig,
    eye: RegionConfig,
    cheek: RegionConfig,
    other: RegionConfig,
}

impl Default for Regions {
    fn default() -> Self {
        let config = |idle_emotion, speaking_emotion, speaking_lip_sync| RegionConfig {
            idle_emotion,
            speaking_emotion,
            speaking_lip_sync,
            ..RegionConfig::default()
        };
        Self {
            mouth: config(1.0, 0.2, 1.0),
            jaw: config(0.5, 0.1, 1.0),
            brow: config(1.0, 0.85, 0.15),
            eye: config(0.8, 0.7, 0.1),
            cheek: config(1.0, 0.7, 0.25),
            other: config(1.0, 0.8, 0.3),
        }
    }
}

impl Regions {
    /// Each region with its settings.
    pub fn iter(&self) -> impl Iterator<Item = (Region, &RegionConfig)> {
        Region::ALL.into_iter().map(|region| (region, &self[region]))
    }
}

impl Index<Region> for Regions {
    type Output = RegionConfig;

    #[inline]
    fn index(&self, region: Region) -> &RegionConfig {
        let Self { mouth, jaw, brow, eye, cheek, other } = self;
        [mouth, jaw, brow, eye, cheek, other][region as usize]
    }
}

impl IndexMut<Region> for Regions {
    fn index_mut(&mut self, region: Region) -> &mut RegionConfig {
        let Self { mouth, jaw, brow, eye, cheek, other } = self;
        [mouth, jaw, brow, eye, cheek, other].into_iter().nth(region as usize).expect("six regions")
    }
}

settings! {
    /// How the emotion, lip-sync and custom layers share a face.
    pub struct Profile {
        /// How long the weights take to move from idle to speaking.
        speech_ramp_up_s: f64 = 0.15, "Ramp up", "s", 0.01..=1.0, 0.01..=60.0;
        /// How long the weights take to return to idle.
        speech_ramp_down_s: f64 = 0.4, "Ramp down", "s", 0.01..=2.0, 0.01..=60.0;
        /// How long a rest must last before speech counts as over.
        pause_s: f64 = 0.6, "Pause length", "s", 0.0..=2.0, 0.0..=60.0;
        /// Clamps every channel to 1 after all layers have contributed.
        global_normalization: bool = false, "Normalise all regions";
        /// In a region that is set to Override, a layer takes over gradually: lip sync with the ramps of speech, and emotion as it grows. Off, it takes over in one frame, as documented.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        ease_override: bool = false, "Ease Override";
    }
    nested {
        /// Each region's weights and blend mode.
        regions: Regions,
        /// Which shapes are in which region.
        patterns: Patterns,
        /// Which meshes supply a shape first.
        mesh_patterns: MeshPatterns,
    }
}

impl Profile {
    #[inline]
    pub(in crate::engine) fn eases_override_in(&self, region: Region) -> bool {
        self.ease_override && self.regions[region].mode == BlendMode::Override
    }

    /// What a cleared profile amounts to: the largest layer wins, unweighted.
    pub(in crate::engine) fn fallback() -> Self {
        let mut profile = Self::default();
        for region in Region::ALL {
            profile.regions[region] = RegionConfig {
                idle_lip_sync: 1.0,
                idle_custom: 1.0,
                speaking_custom: 1.0,
                mode: BlendMode::Max,
                ..RegionConfig::default()
            };
        }
        profile
    }
}
