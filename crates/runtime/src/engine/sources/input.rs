//! What a line puts on its emotion or custom layer: a held pose, or curves.

use std::sync::Arc;

use super::{Moment, Source};
use crate::engine::channels::Channels;
use crate::engine::curves::Curves;
use crate::engine::inputs::{LayerInput, LayerSource, Placement};
use crate::engine::layer::{Layer, PerLayer};
use crate::engine::preset::Preset;

pub(super) fn source(
    layer: Layer,
    input: &LayerInput,
    preset: &Preset,
    channels: &mut Channels,
) -> Option<Arc<dyn Source>> {
    let strength = input.strength;
    let (name, pose) = match &input.source {
        LayerSource::Off => return None,
        LayerSource::Expression(expression) => ("Expression", preset.pose_of(*expression)?),
        LayerSource::Sliders(pose) => ("Sliders", pose.clone()),
        LayerSource::Curves { curves, .. } => {
            let indices = curves.channels().iter().map(|channel| channels.drive(channel)).collect();
            return Some(Arc::new(PlayedCurves {
                layer,
                curves: Arc::clone(curves),
                indices,
                strength,
                placement: input.placement,
            }));
        }
    };
    let values = pose.iter().map(|(channel, value)| (channels.drive(channel), value * strength)).collect();
    Some(Arc::new(HeldPose { name, layer, values }))
}

struct HeldPose {
    name: &'static str,
    layer: Layer,
    /// Channel indices, and their values.
    values: Vec<(usize, f32)>,
}

impl Source for HeldPose {
    fn name(&self) -> &'static str {
        self.name
    }

    fn add_to(&self, layers: &mut [PerLayer<f32>], _: &Moment) {
        for &(index, value) in &self.values {
            layers[index][self.layer] += value;
        }
    }
}

struct PlayedCurves {
    layer: Layer,
    curves: Arc<Curves>,
    /// Of each of the curves' channels.
    indices: Vec<usize>,
    strength: f32,
    placement: Placement,
}

impl Source for PlayedCurves {
    fn name(&self) -> &'static str {
        "Curves"
    }

    fn add_to(&self, layers: &mut [PerLayer<f32>], moment: &Moment) {
        let strength = self.strength * self.placement.presence(moment.audio_s);
        let take_s = moment.audio_s - self.placement.slip_s;
        for (&index, value) in self.indices.iter().zip(self.curves.sample(take_s)) {
            layers[index][self.layer] += value * strength;
        }
    }
}
