//! What fills the layers. A new source is a file here, and a line in [`of_line`].

pub(super) mod acting;
mod cues;
pub(super) mod expressed;
pub(super) mod fed;
mod input;
pub(super) mod overriding;
pub(super) mod speech;

use std::fmt;
use std::sync::Arc;

use super::acting::Bearing;
use super::channels::Channels;
use super::compiled::Compiled;
use super::inputs::Inputs;
use super::layer::{Layer, PerLayer};
use super::motion::PartLevels;
use crate::track::Viseme;
use expressed::Expressing;

/// What the track says at one instant.
#[derive(Clone, Debug, Default)]
pub(super) struct Moment {
    pub audio_s: f64,
    /// The shape that the mouth is moving to, and its event's weight.
    pub viseme: Viseme,
    pub weight: f32,
    pub levels: PartLevels,
    pub speech_factor: f32,
    pub seal: f32,
    pub bearing: Bearing,
    /// How far the host's expression has faded in.
    pub expressed: f32,
}

/// Something that puts values on a layer. What it puts there depends only on the moment.
pub(super) trait Source: Send + Sync {
    /// What an explanation calls it.
    fn name(&self) -> &'static str;

    /// `layers` holds what the sources before it gave, for each channel. It must not allocate.
    fn add_to(&self, layers: &mut [PerLayer<f32>], moment: &Moment);
}

impl fmt::Debug for dyn Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A line's sources, in the order in which they act. Each marks the channels that it drives. What a host
/// feeds comes after them, and then an eased Override and the acting.
pub(super) fn of_line(
    compiled: &Compiled,
    inputs: &Inputs,
    expressing: Option<&Expressing>,
    channels: &mut Channels,
) -> Vec<Arc<dyn Source>> {
    let preset = &compiled.preset;
    let mut sources = Vec::new();
    if !inputs.silenced[Layer::LipSync] {
        sources.push(speech::source(&compiled.poses, channels));
    }
    if !inputs.silenced[Layer::Emotion] {
        sources.extend(input::source(Layer::Emotion, &inputs.emotion, preset, channels));
        sources.extend(cues::source(inputs, preset, channels));
        sources.extend(expressing.map(|expressing| expressing.source(channels)));
    }
    if !inputs.silenced[Layer::Custom] {
        sources.extend(input::source(Layer::Custom, &inputs.custom, preset, channels));
    }
    sources
}
