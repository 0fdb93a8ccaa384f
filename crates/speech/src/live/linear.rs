//! A linear layer for one row at a time. Its sums are of whole numbers, so every processor gives the same.

use crate::tensors::Tensors;
use crate::vectorised::vectorised;

/// Inputs are rounded to whole numbers of up to this size. A row's sum of products then fits 32 bits.
const LARGEST_INPUT: f32 = 16_000.0;
/// This many outputs are summed side by side, which keeps their sums in registers.
const LANES: usize = 64;

pub(super) struct Linear {
    /// For each `LANES` outputs, their weights for each input. So an input of 0 can be skipped.
    weights: Vec<[i8; LANES]>,
    /// For each output, the worth of a weight of 1.
    steps: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    pub(super) fn load(tensors: &Tensors, name: &str) -> Self {
        let layer = Self::new(tensors.weights(name), tensors.floats(name, "steps"));
        if tensors.has(name, "bias") { layer.with_bias(tensors.floats(name, "bias")) } else { layer }
    }

    fn new(by_output: &[i8], steps: Vec<f32>) -> Self {
        let input_count = by_output.len() / steps.len();
        let mut weights = vec![[0; LANES]; steps.len().div_ceil(LANES) * input_count];
        for (output, row) in by_output.chunks_exact(input_count).enumerate() {
            for (lanes, &weight) in weights[output / LANES * input_count..].iter_mut().zip(row) {
                lanes[output % LANES] = weight;
            }
        }
        Self { weights, bias: vec![0.0; steps.len()], steps }
    }

    pub(super) fn with_bias(self, bias: Vec<f32>) -> Self {
        Self { bias, ..self }
    }

    pub(super) fn apply(&self, inputs: &[f32]) -> Vec<f32> {
        vectorised(
            #[inline(always)]
            || self.apply_by_lanes(inputs),
        )
    }

    #[inline(always)]
    fn apply_by_lanes(&self, inputs: &[f32]) -> Vec<f32> {
        // The bits of positive numbers are in the numbers' order.
        let mut largest_bits = 0;
        for input in inputs {
            largest_bits = input.abs().to_bits().max(largest_bits);
        }
        let gain = LARGEST_INPUT / (f32::from_bits(largest_bits) + 1e-9);
        let terms = terms(inputs, gain);
        let mut outputs = vec![0.0; self.steps.len().next_multiple_of(LANES)];
        let groups = outputs.as_chunks_mut::<LANES>().0;
        for (group, weights) in groups.iter_mut().zip(self.weights.chunks_exact(inputs.len())) {
            for (output, sum) in group.iter_mut().zip(sums(weights, &terms)) {
                *output = sum as f32;
            }
        }
        outputs.truncate(self.steps.len());
        let unit = gain.recip();
        for (output, (step, bias)) in outputs.iter_mut().zip(self.steps.iter().zip(&self.bias)) {
            *output = *output * unit * step + bias;
        }
        outputs
    }
}

#[derive(Clone, Copy, Default)]
struct Term {
    input: u16,
    value: i16,
}

/// The inputs that do not round to 0, which after a ReLU are few.
#[inline(always)]
fn terms(inputs: &[f32], gain: f32) -> Vec<Term> {
    // Adding this leaves the nearest whole number in the lowest bits, and is quicker than `round`.
    const ROUNDER: f32 = (3 << 22) as f32;
    let mut terms = vec![Term::default(); inputs.len()];
    // Without a branch, which would often be mispredicted.
    let mut count = 0;
    for (index, input) in inputs.iter().enumerate() {
        let value = (input * gain + ROUNDER).to_bits() as i16;
        terms[count] = Term { input: index as u16, value };
        count += usize::from(value != 0);
    }
    terms.truncate(count);
    terms
}

/// They cannot wrap, but a check for that would stop them vectorising.
#[inline(always)]
fn sums(weights: &[[i8; LANES]], terms: &[Term]) -> [i32; LANES] {
    let mut sums = [0i32; LANES];
    for term in terms {
        let weights = &weights[usize::from(term.input)];
        for lane in 0..LANES {
            sums[lane] = sums[lane].wrapping_add(i32::from(weights[lane]).wrapping_mul(term.value.into()));
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outputs_are_those_of_the_definition_for_any_width() {
        let mut rng = fastrand::Rng::with_seed(0);
        for output_count in [1, LANES, 84] {
            let inputs: Vec<f32> = (0..99).map(|_| if rng.bool() { 0.0 } else { rng.f32() - 0.5 }).collect();
            let weights: Vec<i8> = (0..output_count * inputs.len()).map(|_| rng.i8(..)).collect();
            let layer = Linear::new(&weights, vec![0.01; output_count]).with_bias(vec![2.0; output_count]);
            let outputs = layer.apply(&inputs);
            assert_eq!(outputs.len(), output_count);
            for (output, row) in outputs.into_iter().zip(weights.chunks(inputs.len())) {
                let sum: f32 =
                    row.iter().zip(&inputs).map(|(&weight, input)| f32::from(weight) * input).sum();
                assert!((output - (0.01 * sum + 2.0)).abs() < 1e-3);
            }
        }
    }
}
