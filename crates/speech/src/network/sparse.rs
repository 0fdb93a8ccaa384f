//! The layer after an inner ReLU. About six in seven of its inputs are 0, so it adds up only the others' weights.

use super::layers::nearest_byte;
use crate::tensors::Tensors;

/// With more, the parts of a sum could overflow.
const MOST_INPUTS: usize = 512;
/// This many inputs are added in one pass over the sums.
const GROUP: usize = 4;

pub(super) struct Sparse {
    /// A row for each input.
    weights: Vec<i8>,
    /// For each output, the worth of a weight of 1.
    steps: Vec<f32>,
    bias: Vec<f32>,
}

impl Sparse {
    pub(super) fn load(tensors: &Tensors, name: &str) -> Self {
        let bias = tensors.floats(name, "bias");
        let by_output = tensors.weights(name);
        let inputs = by_output.len() / bias.len();
        assert!(inputs <= MOST_INPUTS, "the embedded model is valid");
        let mut weights = Vec::with_capacity(by_output.len());
        for input in 0..inputs {
            weights.extend(by_output.chunks_exact(inputs).map(|row| row[input]));
        }
        Self { weights, steps: tensors.floats(name, "steps"), bias }
    }
}

/// Room for one row on its way through a `Sparse`.
pub(super) struct Hidden<'a> {
    layer: &'a Sparse,
    bytes: Vec<u8>,
    /// The indices of those that are not 0.
    active: [u16; MOST_INPUTS],
    /// Each output's sum is kept in two parts of 16 bits, as twice as many of those fit a vector: the sum
    /// itself, wrapped around, and the sum of its terms' upper bytes.
    wrapped: Vec<i16>,
    upper: Vec<i16>,
}

impl<'a> Hidden<'a> {
    pub(super) fn new(layer: &'a Sparse) -> Self {
        let width = layer.bias.len();
        let bytes = vec![0; layer.weights.len() / width];
        Self { layer, bytes, active: [0; MOST_INPUTS], wrapped: vec![0; width], upper: vec![0; width] }
    }

    /// Adds the layer's outputs to `row`. Saturation at 0 is the ReLU.
    #[inline(always)]
    pub(super) fn add_to(&mut self, row: &mut [f32], inputs: impl Iterator<Item = f32>) {
        for (byte, input) in self.bytes.iter_mut().zip(inputs) {
            *byte = nearest_byte(input);
        }
        // Without a branch, which would be mispredicted at most active inputs.
        let mut count = 0;
        for (index, &byte) in self.bytes.iter().enumerate() {
            self.active[count % MOST_INPUTS] = index as u16;
            count += usize::from(byte != 0);
        }
        self.wrapped.fill(0);
        self.upper.fill(0);
        let width = row.len();
        for group in self.active[..count].chunks(GROUP) {
            let mut inputs = [0; GROUP];
            let mut weights = [&self.layer.weights[..width]; GROUP];
            for (place, &index) in group.iter().enumerate() {
                inputs[place] = i16::from(self.bytes[usize::from(index)]);
                weights[place] = &self.layer.weights[usize::from(index) * width..][..width];
            }
            add_group(&mut self.wrapped, &mut self.upper, inputs, weights);
        }
        let parts = self.wrapped.iter().zip(&self.upper);
        let steps_and_bias = self.layer.steps.iter().zip(&self.layer.bias);
        for ((value, (&wrapped, &upper)), (step, bias)) in row.iter_mut().zip(parts).zip(steps_and_bias) {
            let lower = wrapped.wrapping_sub(upper << 8) as u16;
            *value += (i32::from(upper) * 256 + i32::from(lower)) as f32 * step + bias;
        }
    }
}

/// Weights have seven bits, so a term of two products fits 16. A check for that would stop it vectorising.
#[inline(always)]
fn add_group(wrapped: &mut [i16], upper: &mut [i16], inputs: [i16; GROUP], weights: [&[i8]; GROUP]) {
    let pair = |first: usize| weights[first].iter().zip(weights[first + 1]);
    let term = |first: usize, (&one, &other): (&i8, &i8)| {
        inputs[first].wrapping_mul(one.into()).wrapping_add(inputs[first + 1].wrapping_mul(other.into()))
    };
    for ((wrapped, upper), (early, late)) in wrapped.iter_mut().zip(upper).zip(pair(0).zip(pair(2))) {
        let (early, late) = (term(0, early), term(2, late));
        *wrapped = wrapped.wrapping_add(early).wrapping_add(late);
        *upper = upper.wrapping_add(early >> 8).wrapping_add(late >> 8);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_are_exact_even_at_the_extremes() {
        let mut rng = fastrand::Rng::with_seed(0);
        let width = 40;
        let weight = |place: usize| [63, -63].get(place % width).copied().unwrap_or_else(|| rng.i8(-63..=63));
        let weights = (0..MOST_INPUTS * width).map(weight).collect();
        let layer = Sparse { weights, steps: vec![1.0; width], bias: vec![0.0; width] };
        let mut hidden = Hidden::new(&layer);
        for lowest in [255, 0, -2_000] {
            let inputs: Vec<i32> = (0..MOST_INPUTS).map(|_| rng.i32(lowest..=255)).collect();
            let mut row = vec![0.0; width];
            hidden.add_to(&mut row, inputs.iter().map(|&input| input as f32));
            for (output, value) in row.into_iter().enumerate() {
                let weights = layer.weights[output..].iter().step_by(width);
                let sum: i32 =
                    weights.zip(&inputs).map(|(&weight, &input)| i32::from(weight) * input.max(0)).sum();
                assert_eq!(value, sum as f32);
            }
        }
    }
}
