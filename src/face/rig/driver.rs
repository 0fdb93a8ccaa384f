//! From an evaluated frame to the weights of a rig's shapes.

use std::sync::Arc;

use super::binding::shapes_the_mouth;
use super::{Binding, Drive, Origin, Override, Rig};
use crate::channel::{Arkit, Channel};
use crate::engine::{Evaluator, Frame, Layer, Region};

/// A binding, resolved for one evaluator's channels.
#[derive(Clone, Debug)]
pub struct Driver {
    rig: Arc<Rig>,
    taps: Vec<Tap>,
    driven: Vec<bool>,
    /// In the order of [`Rig::controls`].
    weights: Vec<f32>,
}

#[derive(Clone, Copy, Debug)]
struct Tap {
    channel: usize,
    control: usize,
    gain: f32,
    /// Set where other shapes do the talking, so that this one takes only the other layers.
    silent_in: Option<Region>,
}

impl Binding {
    pub fn driver(&self, evaluator: &Evaluator) -> Driver {
        let rig = &self.rig;
        let (mut taps, mut driven) = (Vec::new(), vec![false; rig.shapes.len()]);
        for (index, channel) in evaluator.driven() {
            for link in self.links.get(channel).into_iter().flatten() {
                let by_visemes = self.mesh_drives[link.mesh] == Drive::Visemes;
                if matches!(channel, Channel::Viseme(_)) && !by_visemes && link.origin != Origin::Hand {
                    continue;
                }
                let is_silent = shapes_the_mouth(channel)
                    && (link.origin == Origin::StandIn || by_visemes && link.origin == Origin::Name);
                let silent_in = is_silent.then(|| evaluator.region(index));
                taps.push(Tap { channel: index, control: link.control, gain: link.gain, silent_in });
                rig.shapes_of(link.control).for_each(|shape| driven[shape] = true);
            }
        }
        Driver {
            rig: rig.clone(),
            taps,
            driven,
            weights: vec![0.0; rig.shapes.len() + rig.expressions.len()],
        }
    }
}

impl Driver {
    /// For each shape, whether some channel moves it. The others keep their rest weights.
    pub fn driven(&self) -> &[bool] {
        &self.driven
    }

    /// A weight from 0 to 1 for each of the rig's shapes.
    pub fn weights(&mut self, frame: &Frame) -> &[f32] {
        self.weights.fill(0.0);
        for tap in &self.taps {
            let value = match tap.silent_in {
                Some(region) => without_speech(frame, tap.channel, region),
                None => frame.values[tap.channel],
            };
            self.weights[tap.control] += value * tap.gain;
        }
        let (shapes, expressions) = self.weights.split_at_mut(self.rig.shapes.len());
        add_expressions(&self.rig, expressions, shapes);
        for ((weight, shape), &driven) in shapes.iter_mut().zip(&self.rig.shapes).zip(&self.driven) {
            *weight = if driven { weight.clamp(0.0, 1.0) } else { shape.rest };
        }
        shapes
    }
}

fn without_speech(frame: &Frame, channel: usize, region: Region) -> f32 {
    let share = |layer: Layer| frame.layers[channel][layer] * frame.weights[region as usize][layer];
    // The seal leaves the jaw ajar and counts on `mouthClose`, which is speech, to cover it.
    let unsealed = if channel == Arkit::JawOpen as usize { 1.0 - frame.seal } else { 1.0 };
    (share(Layer::Emotion) + share(Layer::Custom)).min(frame.values[channel]) * unsealed
}

/// As the VRM specification has it: binary expressions snap, and then overrides act.
fn add_expressions(rig: &Rig, values: &mut [f32], shapes: &mut [f32]) {
    let mut silenced = [0.0f32; 3];
    for (expression, value) in rig.expressions.iter().zip(&mut *values) {
        *value = if expression.is_binary { f32::from(*value > 0.5) } else { value.min(1.0) };
        for (silenced, rule) in silenced.iter_mut().zip(expression.overrides) {
            *silenced += match rule {
                Override::None => 0.0,
                Override::Block => f32::from(*value > 0.0),
                Override::Blend => *value,
            };
        }
    }
    for (expression, value) in rig.expressions.iter().zip(values) {
        let kept = 1.0 - expression.group.map_or(0.0, |group| silenced[group].min(1.0));
        let kept = if expression.is_binary { kept.floor() } else { kept };
        expression.binds.iter().for_each(|&(shape, weight)| shapes[shape] += *value * kept * weight);
    }
}
