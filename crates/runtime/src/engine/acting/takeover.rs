//! Curves on a layer that animate some parts themselves, such as a capture with its own blinks.

use super::item::{ActingItem, ItemKind};
use super::moves::Control::*;
use super::moves::{Bearing, Control};
use crate::channel::{Arkit, Channel, Side};
use crate::engine::curves::Curves;
use crate::engine::inputs::{Inputs, LayerInput, LayerSource, Placement};
use crate::engine::layer::Layer;

#[derive(Clone, Debug)]
struct Takeover {
    placement: Placement,
    /// 1 for each control that gives way.
    controls: Bearing,
}

#[derive(Clone, Debug)]
pub(super) struct Takeovers(Vec<Takeover>);

impl Takeovers {
    pub fn new(inputs: &Inputs) -> Self {
        let takeover = |(layer, input): (Layer, &LayerInput)| match &input.source {
            LayerSource::Curves { curves, .. } if input.strength > 0.0 && !inputs.silenced[layer] => {
                Some(Takeover { placement: input.placement, controls: controls_of(curves) })
            }
            _ => None,
        };
        let layers = [(Layer::Emotion, &inputs.emotion), (Layer::Custom, &inputs.custom)];
        Self(layers.into_iter().filter_map(takeover).collect())
    }

    /// Leaves of each control what the curves do not take.
    #[inline]
    pub fn give_way(&self, bearing: &mut Bearing, audio_s: f64) {
        for takeover in &self.0 {
            let presence = takeover.placement.presence(audio_s);
            for (value, taken) in bearing.0.iter_mut().zip(takeover.controls.0) {
                *value *= 1.0 - presence * taken;
            }
        }
    }

    /// Whether nothing of an item shows.
    pub fn hide(&self, item: &ActingItem) -> bool {
        let controls: &[Control] = match item.kind() {
            ItemKind::Blink => &[Lids],
            ItemKind::Glance => &[GazeLeft],
            ItemKind::Accent => &[HeadUp, Brows],
        };
        let mut left = Bearing([1.0; Control::COUNT]);
        self.give_way(&mut left, item.core_s().start);
        controls.iter().all(|&control| left[control] == 0.0)
    }
}

fn controls_of(curves: &Curves) -> Bearing {
    let looks = |shape| Side::BOTH.iter().any(|side| side.look_shapes().contains(&shape));
    let mut controls = Bearing::default();
    for channel in curves.animated() {
        let taken: &[Control] = match *channel {
            Channel::Arkit(Arkit::EyeBlinkLeft | Arkit::EyeBlinkRight) => &[Lids],
            Channel::Arkit(shape) if looks(shape) => &[GazeLeft, GazeUp, HoldsTarget],
            Channel::Arkit(shape) if (Arkit::BrowDownLeft..=Arkit::BrowOuterUpRight).contains(&shape) => {
                &[Brows, BrowSkew, Swell]
            }
            Channel::Rotation(rotation) if rotation.turns_the_head() => &[HeadLeft, HeadUp, HeadTilt],
            Channel::Rotation(_) => &[GazeLeft, GazeUp, HoldsTarget],
            _ => &[],
        };
        for &control in taken {
            controls[control] = 1.0;
        }
    }
    controls
}
