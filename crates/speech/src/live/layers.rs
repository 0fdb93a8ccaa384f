//! The live network's layers, as `training/recogniser/live/weights.py` stores them. They take one row at a time.

use std::collections::VecDeque;

use crate::network::standardised;
use crate::tensors::Tensors;
use crate::vectorised::vectorised;

/// Inputs are rounded to whole numbers of up to this size. A row's sum of products then fits 32 bits.
const LARGEST_INPUT: f32 = 16_000.0;
/// Every layer has a multiple of this many inputs.
const LANES: usize = 32;

pub(super) struct Linear {
    /// A row for each output.
    weights: &'static [i8],
    /// For each output, the worth of a weight of 1.
    steps: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    pub(super) fn load(tensors: &Tensors, name: &str) -> Self {
        let steps = tensors.floats(name, "steps");
        let bias =
            if tensors.has(name, "bias") { tensors.floats(name, "bias") } else { vec![0.0; steps.len()] };
        Self { weights: tensors.weights(name), steps, bias }
    }

    pub(super) fn apply(&self, inputs: &[f32]) -> Vec<f32> {
        // Adding this leaves the nearest whole number in the lowest bits, and vectorises as `round` does not.
        const ROUNDER: f32 = (3 << 22) as f32;
        // The bits of positive numbers are in the numbers' order.
        let largest = f32::from_bits(inputs.iter().map(|input| input.abs().to_bits()).max().unwrap_or(0));
        let gain = LARGEST_INPUT / (largest + 1e-9);
        let whole: Vec<i16> = inputs.iter().map(|input| (input * gain + ROUNDER).to_bits() as i16).collect();
        let mut outputs = vec![0.0; self.steps.len()];
        vectorised(
            #[inline(always)]
            || {
                for (output, weights) in outputs.iter_mut().zip(self.weights.chunks_exact(whole.len())) {
                    *output = product(weights, &whole) as f32;
                }
            },
        );
        let unit = gain.recip();
        for (output, (step, bias)) in outputs.iter_mut().zip(self.steps.iter().zip(&self.bias)) {
            *output = *output * unit * step + bias;
        }
        outputs
    }
}

/// It cannot wrap, but a check for that would stop it vectorising.
#[inline(always)]
fn product(weights: &[i8], inputs: &[i16]) -> i32 {
    let mut sum = 0i32;
    for (weights, inputs) in weights.as_chunks::<LANES>().0.iter().zip(inputs.as_chunks::<LANES>().0) {
        let mut part = 0i32;
        for lane in 0..LANES {
            part = part.wrapping_add(i32::from(weights[lane]).wrapping_mul(i32::from(inputs[lane])));
        }
        sum = sum.wrapping_add(part);
    }
    sum
}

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
            let shared_widen = Linear::load(tensors, &format!("{name}.widen"));
            Block {
                kernel: tensors.floats(&own, "kernel"),
                ahead: tensors.floats(&own, "ahead")[0] as usize,
                widen: Linear { bias: tensors.floats(&own, "bias"), ..shared_widen },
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
        self.0.iter().zip(&mut memory.0).try_fold(row, |row, (block, recent)| block.step(recent, row))
    }
}
