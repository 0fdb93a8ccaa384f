//! The live network's blocks, as `training/recogniser/live/weights.py` stores them. They take one row at a time.

use std::collections::VecDeque;

use super::linear::Linear;
use crate::network::standardised;
use crate::tensors::Tensors;
use crate::vectorised::vectorised;

/// Mixes each channel over time, then the channels of each row, and adds the result to its input.
struct Block {
    /// A row of weights for each tap, the oldest first.
    kernel: Vec<f32>,
    /// How many of the taps lie in the future.
    ahead: usize,
    widen: Linear,
    narrow: Linear,
}

impl Block {
    /// `recent` holds its last inputs. The result is that of the row `ahead` before this one.
    #[inline(always)]
    fn step(&self, recent: &mut VecDeque<Vec<f32>>, row: Vec<f32>) -> Option<Vec<f32>> {
        let taps = self.kernel.chunks_exact(row.len());
        let mut mixed = vec![0.0; row.len()];
        recent.truncate(taps.len() - 1);
        recent.push_front(row);
        let own = recent.get(self.ahead)?;
        for (values, weights) in recent.iter().zip(taps.rev()) {
            for ((sum, value), weight) in mixed.iter_mut().zip(values).zip(weights) {
                *sum += value * weight;
            }
        }
        let mut hidden = self.widen.apply(&Vec::from_iter(standardised(&mixed)));
        for value in &mut hidden {
            *value = value.max(0.0);
        }
        let mut output = self.narrow.apply(&hidden);
        for (change, value) in output.iter_mut().zip(own) {
            *change += value;
        }
        Some(output)
    }
}

pub(super) struct Stack(Vec<Block>);

/// The last inputs of each block of a stack, the newest first.
#[derive(Default)]
pub(super) struct Memory(Vec<VecDeque<Vec<f32>>>);

impl Stack {
    pub(super) fn load(tensors: &Tensors, stack: &str, manner: &str) -> Self {
        let block = |name: String| {
            let own = format!("{name}.{manner}");
            Block {
                kernel: tensors.floats(&own, "kernel"),
                ahead: tensors.floats(&own, "ahead")[0] as usize,
                widen: Linear::load(tensors, &format!("{name}.widen"))
                    .with_bias(tensors.floats(&own, "bias")),
                narrow: Linear::load(tensors, &format!("{name}.narrow")),
            }
        };
        let names = (0..).map(|number| format!("{stack}.{number}"));
        Self(names.take_while(|name| tensors.has(name, "widen.steps")).map(block).collect())
    }

    /// How many rows go in before the first comes out.
    pub(super) fn ahead(&self) -> usize {
        self.0.iter().map(|block| block.ahead).sum()
    }

    pub(super) fn step(&self, memory: &mut Memory, row: Vec<f32>) -> Option<Vec<f32>> {
        memory.0.resize_with(self.0.len(), VecDeque::new);
        self.0.iter().zip(&mut memory.0).try_fold(row, |row, (block, recent)| {
            vectorised(
                #[inline(always)]
                || block.step(recent, row),
            )
        })
    }
}
