//! Hiding the jump when what is being played changes under the playhead.

use super::curves::smoothstep;
use super::frame::Frame;
use super::layer::{Layer, PerLayer};
use super::preset::profile::Region;
use crate::channel::Channel;

/// About as long as a mouth takes to close on its own.
pub(super) const LENGTH_S: f64 = 0.15;
/// A smaller jump is left as it is, so that the player stays exact.
const INVISIBLE: f32 = 1e-4;

/// Numbers of a frame that can jump.
#[derive(Clone, Debug, Default)]
struct Numbers {
    values: Vec<f32>,
    weights: [PerLayer<f32>; Region::COUNT],
}

impl Numbers {
    fn numbers_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.values.iter_mut().chain(self.weights.iter_mut().flat_map(|weights| &mut weights.0))
    }
}

fn numbers(frame: &Frame) -> impl Iterator<Item = &f32> {
    frame.values.iter().chain(frame.weights.iter().flat_map(|weights| &weights.0))
}

/// What the shown face differs by from the evaluated one. It fades away, while the face goes on moving.
#[derive(Clone, Debug, Default)]
pub(super) struct Transition {
    before: Numbers,
    offsets: Numbers,
    length_s: f64,
    remaining_s: f64,
}

impl Transition {
    /// Takes the evaluated frame just before a change.
    pub fn prepare(&mut self, before: &Frame) {
        self.before.values.clone_from(&before.values);
        self.before.weights = before.weights;
    }

    /// Takes the evaluated frame just after it, with the same channels.
    pub fn start(&mut self, after: &Frame, length_s: f64) {
        let mut jumps = false;
        for (before, after) in self.before.numbers_mut().zip(numbers(after)) {
            *before -= after;
            jumps |= before.abs() > INVISIBLE;
        }
        if !jumps {
            return;
        }
        let left = self.share();
        self.offsets.values.resize(after.values.len(), 0.0);
        for (offset, jump) in self.offsets.numbers_mut().zip(self.before.numbers_mut()) {
            *offset = *offset * left + *jump;
        }
        self.length_s = length_s;
        self.remaining_s = length_s;
    }

    pub fn pass_time(&mut self, elapsed_s: f64) {
        self.remaining_s = (self.remaining_s - elapsed_s).max(0.0);
    }

    pub fn finish(&mut self) {
        self.remaining_s = 0.0;
    }

    pub fn is_running(&self) -> bool {
        self.remaining_s > 0.0
    }

    fn share(&self) -> f32 {
        if self.is_running() { smoothstep(self.remaining_s / self.length_s) } else { 0.0 }
    }

    /// A seal wins over it.
    pub fn apply(&self, frame: &mut Frame) {
        let share = self.share() * (1.0 - frame.seal);
        for (value, offset) in frame.values.iter_mut().zip(&self.offsets.values) {
            *value += offset * share;
        }
        for weight in &mut frame.values[..Channel::STANDARD_COUNT] {
            *weight = weight.max(0.0);
        }
        for (weights, offsets) in frame.weights.iter_mut().zip(&self.offsets.weights) {
            for layer in Layer::ALL {
                weights[layer] = (weights[layer] + offsets[layer] * share).clamp(0.0, 1.0);
            }
        }
    }
}
