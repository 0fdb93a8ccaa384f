//! The live network: the offline one, pruned, with two sets of kernels over one set of matrices.
//!
//! Its inner blocks take rows in pairs. The prompt kernels see nothing beyond a pair, so for them a pair
//! starts at every row, and alternate pairs go down two lanes. The patient kernels see 300 ms further.

use std::collections::VecDeque;
use std::sync::LazyLock;

use mouthpiece_runtime::track::Phone;

use super::blocks::{Memory, Stack};
use super::linear::Linear;
use crate::features::FRAMES_PER_ROW;
use crate::network::standardised;
use crate::tensors::Tensors;

static FILE: &[u8] = include_bytes!("../../model/listener.safetensors");
pub(super) static PROMPT: LazyLock<Network> = LazyLock::new(|| Network::load("prompt", 2));
pub(super) static PATIENT: LazyLock<Network> = LazyLock::new(|| Network::load("patient", 1));

/// For each frame of a row, each phone's log probability plus some constant.
pub(super) type Scores = [[f32; Phone::COUNT]; FRAMES_PER_ROW];

pub(super) struct Network {
    stem: Linear,
    early: Stack,
    down: Linear,
    inner: Stack,
    up: Linear,
    late: Stack,
    head: Linear,
    lanes: usize,
}

impl Network {
    fn load(manner: &str, lanes: usize) -> Self {
        let tensors = Tensors::new(&[FILE]);
        Self {
            stem: Linear::load(&tensors, "stem"),
            early: Stack::load(&tensors, "early", manner),
            down: Linear::load(&tensors, "down"),
            inner: Stack::load(&tensors, "inner", manner),
            up: Linear::load(&tensors, "up"),
            late: Stack::load(&tensors, "late", manner),
            head: Linear::load(&tensors, &format!("head.{manner}")),
            lanes,
        }
    }

    /// A row's scores are known once at most this many more rows have gone in.
    pub(super) fn rows_ahead(&self) -> usize {
        self.early.ahead() + 1 + 2 * self.inner.ahead() + self.late.ahead()
    }

    /// How many rows of each pair were in the pair before it.
    pub(super) fn rows_heard_twice(&self) -> usize {
        self.lanes - 1
    }
}

#[derive(Default)]
struct Lane {
    inner: Memory,
    /// The pairs that are on their way through the inner blocks.
    waiting: VecDeque<Vec<f32>>,
    late: Memory,
}

/// A network at work on a run of rows.
pub(super) struct Pass {
    network: &'static Network,
    early: Memory,
    /// What the early blocks gave last, and how many rows they have given.
    last: Vec<f32>,
    row_count: usize,
    lanes: [Lane; 2],
}

impl Pass {
    pub(super) fn new(network: &'static Network) -> Self {
        Self { network, early: Memory::default(), last: Vec::new(), row_count: 0, lanes: Default::default() }
    }

    /// The scores of the next two rows, if this one completes them.
    pub(super) fn step(&mut self, row: &[f32]) -> Vec<Scores> {
        self.next_pair(row).unwrap_or_default()
    }

    fn next_pair(&mut self, row: &[f32]) -> Option<Vec<Scores>> {
        let network = self.network;
        let second = network.early.step(&mut self.early, network.stem.apply(row))?;
        let mut pair = std::mem::replace(&mut self.last, second);
        self.row_count += 1;
        let lane = self.lanes[..network.lanes].get_mut(self.row_count.checked_sub(2)? % 2)?;
        pair.extend(&self.last);
        let wide = network.down.apply(&pair);
        lane.waiting.push_back(pair);
        let wide = network.inner.step(&mut lane.inner, wide)?;
        let mut pair = lane.waiting.pop_front()?;
        for (value, from_inner) in pair.iter_mut().zip(network.up.apply(&wide)) {
            *value += from_inner;
        }
        let scores = |row: &[f32]| {
            let row = network.late.step(&mut lane.late, row.to_vec())?;
            let scores = network.head.apply(&Vec::from_iter(standardised(&row)));
            scores.as_chunks().0.try_into().ok()
        };
        Some(pair.chunks(self.last.len()).filter_map(scores).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_was_trained_on_our_phones_in_our_order_and_is_small() {
        crate::tensors::assert_our_phones_in_our_order(FILE);
        assert!(FILE.len() <= 1_500_000);
    }
}
