//! Hiding the jump when what is being played changes under the playhead.

use std::ops::Range;

use crate::channel::{Arkit, Channel};
use crate::engine::curves::smoothstep;
use crate::engine::frame::Frame;
use crate::engine::layer::{Layer, PerLayer};
use crate::engine::preset::profile::Region;

/// About as long as a mouth takes to close on its own.
pub(super) const LENGTH_S: f64 = 0.15;
/// A smaller jump is left as it is, so that the player stays exact.
const INVISIBLE: f32 = 1e-4;

/// The indices of the eyes, of the brows, cheeks and nose, and of the angles.
const OFF_THE_MOUTH: [Range<usize>; 3] = [
    0..Arkit::JawForward as usize,
    Arkit::BrowDownLeft as usize..Arkit::TongueOut as usize,
    Channel::STANDARD_COUNT..Channel::BUILT_IN_COUNT,
];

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

    /// Takes the evaluated frame just after it.
    pub fn start(&mut self, after: &Frame, length_s: f64) {
        self.before.values.resize(after.values.len(), 0.0);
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

    /// A seal wins over it, except where the lips have no say.
    pub fn apply(&self, frame: &mut Frame) {
        let whole_share = self.share();
        let share = whole_share * (1.0 - frame.seal);
        let is_off_the_mouth = |index| OFF_THE_MOUTH.iter().any(|indices| indices.contains(&index));
        for (index, (value, offset)) in frame.values.iter_mut().zip(&self.offsets.values).enumerate() {
            *value += offset * if is_off_the_mouth(index) { whole_share } else { share };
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
