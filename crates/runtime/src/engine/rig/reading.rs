//! The ways in which a rig takes a channel's value from a frame.

use super::binding::Binding;
use super::keyed_jaw::KeyedJaw;
use super::tuning::viseme_strength;
use super::turning::keyed_look;
use crate::channel::Arkit;
use crate::engine::evaluator::Evaluator;
use crate::engine::frame::Frame;
use crate::engine::layer::Layer;
use crate::engine::preset::profile::Region;
use crate::track::Viseme;

/// The `jawOpen` at which the largest of a mouth's sizes shows whole. A stressed `aa` reaches it.
pub(super) const LARGEST_SIZE_JAW_OPEN: f32 = 0.45;

/// How a channel's value is taken from a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reading {
    Value,
    /// At the jaw and lip strengths, which the pose table cannot give a whole viseme. A seal stays whole.
    Viseme {
        strength: f32,
        keyed_jaw: KeyedJaw,
    },
    WithoutSpeech(Region),
    /// Only what was asked for, as a whole mood must not flicker with speech or acting.
    Mood(Region),
    /// `jawOpen` less `mouthClose`, for a rig whose lips part with its jaw.
    LipGap,
    /// One of the mouth's sizes, by the gap between the lips.
    Size {
        rank: u8,
        count: u8,
    },
    Look(Arkit),
}

impl Reading {
    pub fn of_viseme(viseme: Viseme, evaluator: &Evaluator, binding: Option<&Binding>) -> Self {
        let has_jaw = binding.is_some_and(|binding| binding.shows(&Arkit::JawOpen.into()));
        let strength = viseme_strength(viseme, evaluator.preset().preset());
        Self::Viseme { strength, keyed_jaw: KeyedJaw::of(viseme, has_jaw) }
    }

    #[inline]
    pub fn of(self, frame: &Frame, channel: usize) -> f32 {
        let lip_gap = || (frame.value(Arkit::JawOpen) - frame.value(Arkit::MouthClose)).max(0.0);
        match self {
            Self::Value => frame.values[channel],
            Self::Viseme { strength, keyed_jaw } => {
                keyed_jaw.apply(frame.values[channel] * (strength + (1.0 - strength) * frame.seal), frame)
            }
            Self::WithoutSpeech(region) => without_speech(frame, channel, region),
            Self::Mood(region) => of_layers(frame, channel, region, [Layer::Emotion, Layer::Custom]),
            Self::LipGap => lip_gap(),
            Self::Size { rank, count } => {
                let size = (lip_gap() / LARGEST_SIZE_JAW_OPEN).min(1.0) * f32::from(count);
                (1.0 - (size - f32::from(rank + 1)).abs()).max(0.0)
            }
            Self::Look(shape) => (frame.values[channel] + keyed_look(frame, shape)).max(0.0),
        }
    }
}

/// The weight of a viseme's own shape in an evaluator's last frame, at the preset's jaw and lip strengths.
/// Without a binding, the face is taken to have no jaw of its own.
pub fn viseme_weight(evaluator: &Evaluator, viseme: Viseme, binding: Option<&Binding>) -> f32 {
    Reading::of_viseme(viseme, evaluator, binding).of(evaluator.frame(), Arkit::COUNT + viseme as usize)
}

/// What the channel at `index` gives a shape that leaves the talking to others.
pub fn value_without_speech(evaluator: &Evaluator, index: usize) -> f32 {
    without_speech(evaluator.frame(), index, evaluator.region(index))
}

fn without_speech(frame: &Frame, channel: usize, region: Region) -> f32 {
    let others = Layer::ALL.into_iter().filter(|&layer| layer != Layer::LipSync);
    // The seal leaves the jaw ajar and counts on `mouthClose`, which is speech, to cover it.
    let unsealed = if channel == Arkit::JawOpen as usize { 1.0 - frame.jaw_seal } else { 1.0 };
    of_layers(frame, channel, region, others) * unsealed
}

/// What some layers and the hand keys give a channel.
fn of_layers(frame: &Frame, channel: usize, region: Region, layers: impl IntoIterator<Item = Layer>) -> f32 {
    let weighted = |layer| frame.layers[channel][layer] * frame.weights[region as usize][layer];
    let layered: f32 = layers.into_iter().map(weighted).sum();
    let keyed = layered + frame.key_changes.get(channel).unwrap_or(&0.0);
    keyed.min(frame.values[channel]).max(0.0)
}
