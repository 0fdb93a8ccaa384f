//! The stages that turn a moment of the track into a frame, and the account that each can give of itself.

use std::sync::Arc;

use super::acting;
use super::channels::Channels;
use super::compiled::CompiledPreset;
use super::compose::{Blend, Mix};
use super::frame::Frame;
use super::inputs::Inputs;
use super::keys::HandKeys;
use super::layer::{Layer, PerLayer};
use super::motion::Pull;
use super::preset::profile::{BlendMode, Region};
use super::seal;
use super::sources::expressed::Expressing;
use super::sources::fed::Fed;
use super::sources::{self, Moment, Source};
use crate::channel::{Arkit, Channel, ChannelKind};

/// The last stage, the rig, takes the finished frame: see [`super::rig::Driver`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Sources,
    Composition,
    HandKeys,
    Constraints,
}

const ORDER: [Stage; 4] = [Stage::Sources, Stage::Composition, Stage::HandKeys, Stage::Constraints];

/// Why a channel has its value, stage by stage. [`super::rig::Driver::explain`] goes on to the shapes.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// False when nothing names the channel, which is then left alone.
    pub driven: bool,
    /// Sources: each that changed a layer, in order.
    pub sources: Vec<Contribution>,
    /// Sources: each sound that gave speech something, and how much. Empty unless sounds are blended.
    pub speech: Vec<(Pull, f32)>,
    /// Sources: what each layer then held.
    pub layers: PerLayer<f32>,
    /// Composition: the channel's region.
    pub region: Region,
    /// Composition: the pattern that put it there.
    pub pattern: Option<String>,
    /// Composition: how the layers were combined.
    pub mode: BlendMode,
    /// Composition: each layer's weight.
    pub weights: PerLayer<f32>,
    /// Composition: the result.
    pub mix: Mix,
    /// Hand keys: the value after them.
    pub keyed: f32,
    /// Constraints: the value after the seal and the `mouthClose` limit.
    pub value: f32,
}

/// What one source did to one layer of a channel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contribution {
    /// Such as "Speech" or "Cues".
    pub source: &'static str,
    /// The layer that it changed.
    pub layer: Layer,
    /// Negative where a cue took something away.
    pub change: f32,
}

/// A preset and a line's inputs, ready to run.
#[derive(Clone, Debug)]
pub(super) struct Stages {
    pub preset: CompiledPreset,
    pub channels: Channels,
    sources: Vec<Arc<dyn Source>>,
    fed: Fed,
    overriding: Option<Arc<dyn Source>>,
    /// It comes last, since a blink must get through whatever the others give.
    acting: Option<Arc<dyn Source>>,
    acts_gaze: bool,
    pub keys: HandKeys,
    speaks: bool,
}

impl Stages {
    pub fn new(preset: &CompiledPreset, inputs: &Inputs, expressing: Option<&Expressing>) -> Self {
        let mut channels = preset.0.channels.undriven();
        let sources = sources::of_line(&preset.0, inputs, expressing, &mut channels);
        let is_silenced = inputs.silenced[Layer::Acting];
        let amounts = if is_silenced { None } else { acting::amounts(preset.preset(), inputs) };
        let acting =
            amounts.map(|amounts| sources::acting::source(amounts, &preset.0.profile, &mut channels));
        let keys = HandKeys::new(&inputs.keys, &mut channels);
        Self {
            preset: preset.clone(),
            fed: Fed::new(channels.all().len(), inputs.silenced),
            speaks: !inputs.silenced[Layer::LipSync],
            acts_gaze: amounts.is_some_and(|amounts| amounts.gaze > 0.0),
            overriding: sources::overriding::source(&preset.0, &channels, !inputs.silenced[Layer::LipSync]),
            acting,
            channels,
            sources,
            keys,
        }
    }

    /// A channel counts as driven from the first value that is not 0.
    #[inline]
    pub fn feed(&mut self, layer: Layer, channel: &Channel, value: f32) {
        let value = if value.is_nan() { 0.0 } else { channel.kind().clamp(value) };
        let index =
            if value == 0.0 { self.channels.index_of(channel) } else { Some(self.channels.drive(channel)) };
        if let Some(index) = index {
            self.fed.set(layer, index, value);
        }
    }

    /// Takes over what was fed to the stages that these replace.
    pub fn keep_fed(&mut self, old: &Self) {
        for (channel, values) in old.channels.all().iter().zip(old.fed.values()) {
            for layer in Layer::ALL {
                self.feed(layer, channel, values[layer]);
            }
        }
    }

    /// Goes on writing the channels that the stages which these replace drove, so that those come to rest.
    pub fn keep_driving(&mut self, old: &Self) {
        for index in old.channels.driven() {
            self.channels.drive(&old.channels.all()[index]);
        }
    }

    pub fn run(&self, moment: &Moment, frame: &mut Frame) {
        frame.viseme = moment.viseme;
        frame.raw_jaw_open = self.preset.0.poses.raw_jaw_open[moment.viseme as usize] * moment.weight;
        frame.speech_factor = moment.speech_factor;
        frame.seal = if self.speaks { moment.seal } else { 0.0 };
        for stage in ORDER {
            self.run_stage(stage, moment, frame);
        }
    }

    #[inline(always)]
    fn run_stage(&self, stage: Stage, moment: &Moment, frame: &mut Frame) {
        match stage {
            Stage::Sources => self.gather(moment, frame),
            Stage::Composition => self.compose(frame),
            Stage::HandKeys => self.keys.apply(&mut frame.values, &mut frame.key_changes, moment.audio_s),
            Stage::Constraints => self.constrain(moment, frame),
        }
    }

    fn all_sources(&self) -> impl Iterator<Item = &dyn Source> {
        self.sources
            .iter()
            .map(|source| &**source)
            .chain([&self.fed as &dyn Source])
            .chain(self.overriding.as_deref())
            .chain(self.acting.as_deref())
    }

    fn gather(&self, moment: &Moment, frame: &mut Frame) {
        frame.layers.fill(PerLayer::default());
        for source in self.all_sources() {
            source.add_to(&mut frame.layers, moment);
        }
        if self.preset.0.speech_overwrites && self.speaks {
            for index in self.preset.0.channels.driven() {
                frame.layers[index] = frame.layers[index].only(Layer::LipSync);
            }
        }
    }

    fn compose(&self, frame: &mut Frame) {
        let profile = &self.preset.0.profile;
        for (region, weights) in Region::ALL.into_iter().zip(&mut frame.weights) {
            *weights = profile.regions[region].weights(frame.speech_factor);
        }
        for run in self.channels.runs() {
            let weights = frame.weights[run.region as usize];
            let blend = if run.are_angles {
                Blend::of_angles(weights)
            } else {
                Blend::of_region(profile, run.region, weights)
            };
            blend.mix_all(&frame.layers[run.indices.clone()], &mut frame.values[run.indices.clone()]);
        }
        if self.acts_gaze {
            sources::acting::turn_eyes_with_their_shapes(&mut frame.values, &frame.layers);
        }
    }

    fn constrain(&self, moment: &Moment, frame: &mut Frame) {
        frame.jaw_seal = 0.0;
        if frame.seal > 0.0 {
            let freedom = self.keys.freedom(moment.audio_s);
            frame.jaw_seal = frame.seal * (1.0 - freedom(Arkit::JawOpen as usize));
            seal::apply(&mut frame.values, |index| frame.seal * (1.0 - freedom(index)));
        }
        self.limit(frame);
    }

    pub fn limit(&self, frame: &mut Frame) {
        if self.preset.0.limits_mouth_close {
            seal::limit_mouth_close(&mut frame.values);
        }
    }

    /// How the channel at `index` was mixed in a frame.
    pub fn blend(&self, index: usize, frame: &Frame) -> Blend {
        let region = self.channels.region(index);
        if self.channels.all()[index].kind() == ChannelKind::Angle {
            return Blend::of_angles(frame.weights[region as usize]);
        }
        Blend::of_region(&self.preset.0.profile, region, frame.weights[region as usize])
    }

    /// `frame` is what [`Self::run`] made of the moment.
    pub fn explain(&self, index: usize, moment: &Moment, pulls: &[Pull], frame: &Frame) -> Explanation {
        let name = self.channels.all()[index].to_string();
        let (region, pattern) = self.preset.0.profile.patterns.classifier()(&name);
        let blend = self.blend(index, frame);
        let mix = blend.mix(frame.layers[index]);
        let pulls = if self.speaks { pulls } else { &[] };
        let speech = pulls.iter().map(|pull| (*pull, self.preset.0.poses.given(pull, index)));
        Explanation {
            speech: speech.filter(|&(_, given)| given > 0.0).collect(),
            driven: self.channels.is_driven(index),
            sources: self.contributions(index, moment),
            layers: frame.layers[index],
            region,
            pattern: pattern.map(str::to_owned),
            mode: blend.mode,
            weights: blend.weights,
            mix,
            keyed: mix.value + frame.key_changes.get(index).unwrap_or(&0.0),
            value: frame.values[index],
        }
    }

    fn contributions(&self, index: usize, moment: &Moment) -> Vec<Contribution> {
        let mut layers = vec![PerLayer::default(); self.channels.all().len()];
        let mut contributions = Vec::new();
        for source in self.all_sources() {
            let before = layers[index];
            source.add_to(&mut layers, moment);
            for layer in Layer::ALL {
                let change = layers[index][layer] - before[layer];
                if change != 0.0 {
                    contributions.push(Contribution { source: source.name(), layer, change });
                }
            }
        }
        contributions
    }
}
