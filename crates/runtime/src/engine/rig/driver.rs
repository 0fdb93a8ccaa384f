//! The last stage: from an evaluated frame to the weights of a rig's shapes and the turns of its bones.

use std::sync::Arc;

use super::binding::Binding;
use super::link::{Origin, Response};
use super::reading::Reading;
use super::shapes::Rig;
use super::skeleton::{BoneRole, BoneTurn};
use super::turning::Joints;
use super::{expressions, whole_turn};
use crate::channel::{Arkit, Channel, ChannelKind};
use crate::engine::evaluator::Evaluator;
use crate::engine::frame::Frame;

/// A binding, resolved for one evaluator's channels.
#[derive(Clone, Debug)]
pub struct Driver {
    rig: Arc<Rig>,
    /// For all the evaluator's channels, in their order.
    taps: Vec<Tap>,
    /// How many channels were driven when the taps were marked.
    driven_channel_count: Option<usize>,
    is_driven: Vec<bool>,
    /// For each shape, its lowest and highest weight. Both are its rest weight if it is not driven.
    limits: Vec<[f32; 2]>,
    /// In the order of [`Rig::controls`].
    weights: Vec<f32>,
    joints: Joints,
    is_role_driven: [bool; BoneRole::COUNT],
    /// How the jaw bone reads `jawOpen`.
    jaw: Reading,
    turns: Vec<BoneTurn>,
}

#[derive(Clone, Copy, Debug)]
struct Tap {
    channel: u32,
    control: u32,
    gain: f32,
    reading: Reading,
    is_signed: bool,
    is_driven: bool,
}

/// What a channel gives one of a rig's controls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ControlShare {
    /// An index into [`Rig::controls`].
    pub control: usize,
    /// The binding's gain.
    pub gain: f32,
    /// Whether speech is left out, because viseme shapes do the talking on that mesh.
    pub without_speech: bool,
    /// What it adds to the control's weight.
    pub weight: f32,
}

impl Binding {
    /// Make another when the evaluator gets another preset or other inputs.
    pub fn driver(&self, evaluator: &Evaluator) -> Driver {
        // The seal leaves the jaw ajar and counts on `mouthClose` to cover it.
        let seals = evaluator.preset().0.seal.is_some();
        let jaw = if seals && !self.closes_lips { Reading::LipGap } else { Reading::Value };
        let mut taps = Vec::new();
        for (index, channel) in evaluator.channels().iter().enumerate() {
            // An angle turns a bone, and is no shape's weight.
            if channel.kind() == ChannelKind::Angle {
                continue;
            }
            for link in self.links_of(channel) {
                let stands_in = link.origin == Origin::StandIn;
                let expression = link.control.checked_sub(self.rig.shapes.len());
                let is_mood = expression.is_some_and(|at| self.rig.expressions[at].group.is_none());
                let reading = match (link.response, channel) {
                    (Response::Idle, _) => continue,
                    (_, Channel::Arkit(_)) if stands_in && is_mood => Reading::Mood(evaluator.region(index)),
                    (Response::WithoutSpeech, _) => Reading::WithoutSpeech(evaluator.region(index)),
                    (Response::Size { rank, count }, _) => Reading::Size { rank, count },
                    (Response::Whole, Channel::Arkit(Arkit::JawOpen)) => jaw,
                    (Response::Whole, &Channel::Viseme(viseme)) => {
                        Reading::of_viseme(viseme, evaluator, Some(self))
                    }
                    (Response::Whole, Channel::Arkit(arkit)) if arkit.name().starts_with("eyeLook") => {
                        Reading::Look(*arkit)
                    }
                    (Response::Whole, _) => Reading::Value,
                };
                taps.push(Tap {
                    channel: index as u32,
                    control: link.control as u32,
                    gain: link.gain,
                    reading,
                    is_signed: channel.kind() == ChannelKind::Signed,
                    is_driven: false,
                });
            }
        }
        // `mouthClose` takes no part in speech where viseme shapes talk.
        let is_covered =
            self.links_of(&Arkit::MouthClose.into()).iter().any(|link| link.response == Response::Whole);
        let rig = &self.rig;
        let mut driver = Driver {
            rig: Arc::clone(rig),
            taps,
            driven_channel_count: None,
            is_driven: vec![false; rig.shapes.len()],
            limits: rig.shapes.iter().map(|shape| [shape.rest; 2]).collect(),
            weights: vec![0.0; rig.shapes.len() + rig.expressions.len()],
            joints: self.joints.clone(),
            is_role_driven: [false; BoneRole::COUNT],
            jaw: if seals && !is_covered { Reading::LipGap } else { jaw },
            turns: Vec::with_capacity(self.joints.all.len() + self.joints.carriers.len()),
        };
        driver.follow(evaluator);
        driver
    }

    /// Where the built-in channels put the neck, head and eyes, for values that come with no evaluator.
    pub fn head_and_eye_turns(
        &self,
        values: &[f32; Channel::BUILT_IN_COUNT],
    ) -> impl Iterator<Item = BoneTurn> {
        let joints = self.joints.all.iter().filter(|joint| joint.role <= BoneRole::RightEye);
        joints.map(|joint| self.joints.turn(joint, values, &[], 0.0))
    }
}

impl Driver {
    /// Takes on the channels that feeding has made driven. It does not allocate.
    pub(in crate::engine) fn follow(&mut self, evaluator: &Evaluator) {
        let count = Some(evaluator.driven_count());
        if self.driven_channel_count == count {
            return;
        }
        self.driven_channel_count = count;
        self.is_role_driven = Joints::driven(evaluator);
        // Signed channels come last, so their range wins.
        for tap in self.taps.iter_mut().filter(|tap| evaluator.is_driven(tap.channel as usize)) {
            tap.is_driven = true;
            for shape in self.rig.shapes_of(tap.control as usize) {
                self.is_driven[shape] = true;
                self.limits[shape] = [if tap.is_signed { -1.0 } else { 0.0 }, 1.0];
            }
        }
    }

    /// Also gives what another driver of this binding drove, at rest, until [`Self::let_go`].
    pub(in crate::engine) fn hold_at_rest(&mut self, old: &Self) {
        let flags = self.is_driven.iter_mut().chain(&mut self.is_role_driven);
        for (is_driven, was_driven) in flags.zip(old.is_driven.iter().chain(&old.is_role_driven)) {
            *is_driven |= was_driven;
        }
    }

    /// From the next [`Self::follow`] on, it gives only what its own channels drive.
    pub(in crate::engine) fn let_go(&mut self) {
        self.is_driven.fill(false);
        self.driven_channel_count = None;
    }

    /// For each shape, whether some channel moves it. The others keep their rest weights.
    pub fn driven(&self) -> &[bool] {
        &self.is_driven
    }

    /// A weight for each of the rig's shapes: from 0 to 1, or from −1 where a signed channel moves it.
    pub fn weights(&mut self, frame: &Frame) -> &[f32] {
        let shape_count = self.is_driven.len();
        let weights = &mut self.weights[..];
        weights.fill(0.0);
        for tap in self.taps.iter().filter(|tap| tap.is_driven) {
            weights[tap.control as usize] += tap.weight(frame);
        }
        let (shapes, expressions) = weights.split_at_mut(shape_count);
        if !expressions.is_empty() {
            expressions::add_to_shapes(&self.rig.expressions, expressions, shapes);
        }
        for (weight, &[lowest, highest]) in shapes.iter_mut().zip(&self.limits) {
            *weight = weight.max(lowest).min(highest);
        }
        shapes
    }

    /// The weight of each of the rig's expressions, as the last call of [`Self::weights`] played it.
    pub fn expression_weights(&self) -> &[f32] {
        &self.weights[self.is_driven.len()..]
    }

    /// The bones that some channel moves. They are the same ones in every frame.
    pub fn turns(&mut self, frame: &Frame) -> &[BoneTurn] {
        let jaw_open = self.jaw_open(frame);
        let driven = self.joints.all.iter().filter(|joint| self.is_role_driven[joint.role as usize]);
        self.turns.clear();
        self.turns
            .extend(driven.map(|joint| self.joints.turn(joint, &frame.values, &frame.key_changes, jaw_open)));
        if self.is_role_driven[BoneRole::Head as usize] {
            whole_turn::add_turns(&mut self.turns, &self.joints.carriers, frame.head_turn());
        }
        &self.turns
    }

    /// `jawOpen` as it opens this rig's mouth: less `mouthClose`, where nothing else could seal the lips.
    pub fn jaw_open(&self, frame: &Frame) -> f32 {
        self.jaw.of(frame, Arkit::JawOpen as usize).clamp(0.0, 1.0)
    }

    /// How many shapes that move a vertex are driven, and how many bones.
    pub fn moving_counts(&self) -> (usize, usize) {
        let shapes = self.rig.shapes.iter().zip(&self.is_driven);
        let bones = self.joints.all.iter().filter(|joint| self.is_role_driven[joint.role as usize]);
        (shapes.filter(|&(shape, &is_driven)| is_driven && !shape.is_empty).count(), bones.count())
    }

    /// What [`Self::turns`] gave last.
    pub fn last_turns(&self) -> &[BoneTurn] {
        &self.turns
    }

    /// Copies the last weights of the driven shapes, as far as `weights` reaches.
    pub(in crate::engine) fn write_to(&self, weights: &mut [f32]) {
        for ((weight, &own), &is_driven) in weights.iter_mut().zip(&self.weights).zip(&self.is_driven) {
            *weight = if is_driven { own } else { *weight };
        }
    }

    /// What the channel at `index` gives the rig in a frame.
    pub fn explain(&self, frame: &Frame, index: usize) -> Vec<ControlShare> {
        let share = |tap: &Tap| ControlShare {
            control: tap.control as usize,
            gain: tap.gain,
            without_speech: matches!(tap.reading, Reading::WithoutSpeech(_)),
            weight: tap.weight(frame),
        };
        self.taps.iter().filter(|tap| tap.is_driven && tap.channel as usize == index).map(share).collect()
    }
}

impl Tap {
    #[inline]
    fn weight(&self, frame: &Frame) -> f32 {
        self.reading.of(frame, self.channel as usize) * self.gain
    }
}
