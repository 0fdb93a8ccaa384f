//! The embedded neural network: convolutional blocks at 50 Hz around a wider stack at 25 Hz.
//!
//! Its products are of whole numbers and its other sums have a fixed
//! order, so every processor gives the same scores.

mod layers;
mod sparse;
mod thread;

use std::sync::LazyLock;

pub(crate) use layers::standardised;
use layers::{Block, Head, Projection, Weights};

use crate::features::Tuning;
use crate::tensors::Tensors;

/// The network halves its time axis once, so it takes rows in pairs.
pub(crate) const ROW_MULTIPLE: usize = 2;

static SPEECH_FILE: &[u8] = include_bytes!("../../model/recogniser.safetensors");
/// Only the layers that differ.
static CHARACTER_FILE: &[u8] = include_bytes!("../../model/characters.safetensors");
// Loading waits on no other thread, so callers that arrive meanwhile only block.
static SPEECH: LazyLock<Network> = LazyLock::new(|| Network::load(&[SPEECH_FILE]));
static CHARACTERS: LazyLock<Network> = LazyLock::new(|| Network::load(&[CHARACTER_FILE, SPEECH_FILE]));

/// For each frame of `rows`, each phone's log probability plus some constant.
pub(crate) fn run(rows: &[f32], tuning: Tuning) -> Vec<f32> {
    let network = if tuning == Tuning::Character { &CHARACTERS } else { &SPEECH };
    let rows = rows.to_vec();
    thread::on_one_thread(move || network.run(&rows))
}

struct Network {
    stem: Projection,
    early: Vec<Block>,
    down: Projection,
    inner: Vec<Block>,
    up: Projection,
    late: Vec<Block>,
    head: Head,
}

impl Network {
    fn load(files: &[&'static [u8]]) -> Self {
        let weights = Weights(Tensors::new(files));
        Self {
            stem: weights.projection("stem"),
            early: weights.blocks("early"),
            down: weights.projection("down"),
            inner: weights.blocks("inner"),
            up: weights.projection("up"),
            late: weights.blocks("late"),
            head: weights.head(),
        }
    }

    fn run(&self, rows: &[f32]) -> Vec<f32> {
        let through =
            |blocks: &[Block], rows| blocks.iter().fold(rows, |rows: Vec<f32>, block| block.apply(&rows));
        let mut outer = through(&self.early, self.stem.apply(rows));
        let inner = through(&self.inner, self.down.apply(&outer));
        for (value, from_inner) in outer.iter_mut().zip(self.up.apply(&inner)) {
            *value += from_inner;
        }
        self.head.apply(&through(&self.late, outer))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_was_trained_on_our_phones_in_our_order() {
        for file in [SPEECH_FILE, CHARACTER_FILE] {
            crate::tensors::assert_our_phones_in_our_order(file);
        }
    }
}
