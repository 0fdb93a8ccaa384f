//! An eased Override: the lower layers give way gradually, and the rest is added up.

use std::sync::Arc;

use super::{Moment, Source};
use crate::engine::channels::Channels;
use crate::engine::compiled::Compiled;
use crate::engine::curves::smoothstep;
use crate::engine::layer::{Layer, PerLayer};
use crate::engine::preset::profile::Region;

/// An emotion of this weight hides the custom layer wholly.
const HIDING_EMOTION: f64 = 0.25;

struct Overriding {
    /// Each channel's index, and whether speech moves it.
    channels: Vec<(usize, bool)>,
}

pub(in crate::engine) fn source(
    preset: &Compiled,
    channels: &Channels,
    speaks: bool,
) -> Option<Arc<dyn Source>> {
    if !Region::ALL.into_iter().any(|region| preset.profile.eases_override_in(region)) {
        return None;
    }
    let runs = channels.runs().iter();
    let eased = runs.filter(|run| !run.are_angles && preset.profile.eases_override_in(run.region));
    let is_spoken = |index| speaks && index < preset.channels.all().len() && preset.channels.is_driven(index);
    let channels = eased.flat_map(|run| run.indices.clone()).map(|index| (index, is_spoken(index))).collect();
    Some(Arc::new(Overriding { channels }))
}

impl Source for Overriding {
    fn name(&self) -> &'static str {
        "Override"
    }

    fn add_to(&self, layers: &mut [PerLayer<f32>], moment: &Moment) {
        for &(index, is_spoken) in &self.channels {
            let layers = &mut layers[index];
            let left_by_speech = if is_spoken { 1.0 - moment.speech_factor } else { 1.0 };
            let left_by_emotion = 1.0 - smoothstep(f64::from(layers[Layer::Emotion].abs()) / HIDING_EMOTION);
            layers[Layer::Emotion] *= left_by_speech;
            layers[Layer::Custom] *= left_by_speech * left_by_emotion;
        }
    }
}
