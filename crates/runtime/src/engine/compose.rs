//! Combining the layers' values on one channel.

use super::layer::{Layer, PerLayer};
use super::preset::profile::{BlendMode, Profile, Region};
use crate::channel::ChannelKind;

/// The layers that Max and Override choose between. A blink must show whichever wins.
const RIVALS: [Layer; 3] = [Layer::LipSync, Layer::Emotion, Layer::Custom];

/// One channel, mixed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mix {
    /// What each layer gave. Region normalisation scales these to sum to `value`.
    pub shares: PerLayer<f32>,
    /// The result before any clamp.
    pub unclamped: f32,
    /// The result.
    pub value: f32,
}

/// How channels are mixed at one instant.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blend {
    pub weights: PerLayer<f32>,
    pub mode: BlendMode,
    /// Also under an eased Override, whose lower layers have given way already.
    adds: bool,
    normalizes: bool,
    /// How far from 0 the result may go.
    limit: f32,
}

impl Blend {
    #[inline]
    pub fn of_region(profile: &Profile, region: Region, weights: PerLayer<f32>) -> Self {
        let config = &profile.regions[region];
        let clamps =
            config.mode == BlendMode::WeightedAdditive || config.normalize || profile.global_normalization;
        Self {
            weights,
            mode: config.mode,
            adds: config.mode == BlendMode::WeightedAdditive || profile.eases_override_in(region),
            normalizes: config.normalize,
            limit: if clamps { 1.0 } else { f32::INFINITY },
        }
    }

    /// Angles add up unweighted, so that a turned head does not swing when speech starts. Only acting
    /// takes its region's weight.
    #[inline]
    pub fn of_angles(region_weights: PerLayer<f32>) -> Self {
        let mut weights = PerLayer([1.0; Layer::COUNT]);
        weights[Layer::Acting] = region_weights[Layer::Acting];
        Self {
            weights,
            mode: BlendMode::WeightedAdditive,
            adds: true,
            normalizes: false,
            limit: *ChannelKind::Angle.range().end(),
        }
    }

    /// The `value` of [`Self::mix`] for each channel. The usual mode needs no shares, and takes a loop
    /// that becomes vector instructions.
    #[inline]
    pub fn mix_all(&self, layers: &[PerLayer<f32>], values: &mut [f32]) {
        let channels = layers.iter().zip(values);
        if self.adds {
            for (layers, value) in channels {
                let weighted = layers.0.iter().zip(&self.weights.0).map(|(value, weight)| value * weight);
                *value = self.limited(weighted.sum());
            }
        } else {
            for (layers, value) in channels {
                *value = self.mix(*layers).value;
            }
        }
    }

    #[inline]
    fn limited(&self, value: f32) -> f32 {
        // Unlike `clamp`, this has no check that can panic, and becomes two instructions.
        let value = if value > self.limit { self.limit } else { value };
        if value < -self.limit { -self.limit } else { value }
    }

    pub fn mix(&self, layers: PerLayer<f32>) -> Mix {
        let weighted = PerLayer(std::array::from_fn(|at| layers.0[at] * self.weights.0[at]));
        let mut shares = match self.mode {
            BlendMode::WeightedAdditive => weighted,
            BlendMode::Override if self.adds => weighted,
            BlendMode::Max => weighted.only(largest(weighted)),
            BlendMode::Override => {
                let first = RIVALS.into_iter().find(|&layer| layers[layer] != 0.0);
                first.map_or_else(PerLayer::default, |layer| weighted.only(layer))
            }
        };
        shares[Layer::Acting] = weighted[Layer::Acting];
        let unclamped = shares.0.iter().fold(0.0, |sum, share| sum + share);
        if self.normalizes && unclamped.abs() > 1.0 {
            shares.0 = shares.0.map(|share| share / unclamped.abs());
        }
        Mix { shares, unclamped, value: self.limited(unclamped) }
    }
}

/// The layer that is furthest from 0; the first of equals.
fn largest(values: PerLayer<f32>) -> Layer {
    let larger = |best, layer| if values[layer].abs() > values[best].abs() { layer } else { best };
    RIVALS.into_iter().fold(RIVALS[0], larger)
}
