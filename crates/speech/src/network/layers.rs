//! The network's layers, as `training/recogniser/weights.py` stores them.
//!
//! Each works through its rows a few at a time, so that nothing between two products leaves the cache.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_tensor::Matrix;

use super::sparse::{Hidden, Sparse};
use crate::tensors::Tensors;
use crate::vectorised::vectorised;

type Multiplier = GemmExecutor<u8, i8, i32>;

const TILE_ROWS: usize = 48;
/// The byte that stands for 0 among signed inputs. Among unsigned ones it is 0, and saturation is the ReLU.
const SIGNED_ZERO: u8 = 128;
const NORM_EPSILON: f32 = 1e-5;
/// Sums are kept in this many parts, so that they vectorise. Every normalised width is a multiple of it.
const LANES: usize = 16;

pub(super) struct Weights(pub Tensors);

impl Weights {
    pub(super) fn projection(&self, name: &str) -> Projection {
        Projection { gains: self.0.floats(name, "gains"), linear: self.linear(name, SIGNED_ZERO) }
    }

    pub(super) fn blocks(&self, stack: &str) -> Vec<Block> {
        let names = (0..).map(|number| format!("{stack}.{number}"));
        let block = |name: String| Block {
            kernel: self.0.floats(&name, "kernel"),
            norm: self.norm(&format!("{name}.norm")),
            widen: self.linear(&format!("{name}.widen"), SIGNED_ZERO),
            narrow: if stack == "inner" {
                Narrow::Sparse(Sparse::load(&self.0, &format!("{name}.narrow")))
            } else {
                Narrow::Dense(self.linear(&format!("{name}.narrow"), 0))
            },
        };
        names.take_while(|name| self.0.has(name, "kernel")).map(block).collect()
    }

    pub(super) fn head(&self) -> Head {
        Head { norm: self.norm("norm"), linear: self.linear("head", SIGNED_ZERO) }
    }

    fn norm(&self, name: &str) -> Norm {
        Norm { scale: self.0.floats(name, "scale"), shift: self.0.floats(name, "shift") }
    }

    fn linear(&self, name: &str, zero: u8) -> Linear {
        let bias = self.0.floats(name, "bias");
        let stored = self.0.weights(name);
        let by_output = Matrix::from_data([bias.len(), stored.len() / bias.len()], stored);
        let weights = Multiplier::new().prepack_b(by_output.transposed());
        Linear { weights, zero, steps: self.0.floats(name, "steps"), bias }
    }
}

/// A linear layer on inputs that have been scaled to fill a byte.
struct Linear {
    weights: PackedBMatrix<i8>,
    zero: u8,
    /// For each output, the worth of a weight of 1.
    steps: Vec<f32>,
    bias: Vec<f32>,
}

/// Room for up to `TILE_ROWS` rows on their way through a `Linear`.
struct Tile<'a> {
    linear: &'a Linear,
    multiplier: Multiplier,
    bytes: Vec<u8>,
    sums: Vec<i32>,
}

impl<'a> Tile<'a> {
    fn new(linear: &'a Linear) -> Self {
        let bytes = vec![0; TILE_ROWS * linear.weights.rows()];
        let sums = vec![0; TILE_ROWS * linear.weights.cols()];
        Self { linear, multiplier: Multiplier::new(), bytes, sums }
    }

    #[inline(always)]
    fn set_inputs(&mut self, row: usize, values: impl Iterator<Item = f32>) {
        let zero = f32::from(self.linear.zero);
        for (byte, value) in self.bytes[row * self.linear.weights.rows()..].iter_mut().zip(values) {
            *byte = nearest_byte(value + zero);
        }
    }

    fn multiply(&mut self, rows: usize) {
        let weights = &self.linear.weights;
        let inputs = Matrix::from_data([rows, weights.rows()], &self.bytes[..rows * weights.rows()]);
        let zero_point = &[self.linear.zero; TILE_ROWS][..rows];
        let options = GemmOptions { a_quant: Some(QuantParams { zero_point }), ..GemmOptions::default() };
        let sums = &mut self.sums[..rows * weights.cols()];
        self.multiplier
            .gemm(sums, GemmInputA::Unpacked(inputs), GemmInputB::Packed(weights), options)
            .expect("all sizes come from the weights");
    }

    #[inline(always)]
    fn outputs(&self, row: usize) -> impl Iterator<Item = f32> {
        let sums = &self.sums[row * self.linear.weights.cols()..];
        let steps_and_bias = self.linear.steps.iter().zip(&self.linear.bias);
        sums.iter().zip(steps_and_bias).map(|(&sum, (step, bias))| sum as f32 * step + bias)
    }
}

#[inline(always)]
pub(super) fn nearest_byte(value: f32) -> u8 {
    // Adding this leaves the nearest whole number in the lowest bits, and vectorises as `round` does not.
    const ROUNDER: f32 = (1 << 23) as f32;
    (value.clamp(0.0, 255.0) + ROUNDER).to_bits() as u8
}

impl Linear {
    /// `scaled` turns each row of `width` values into the layer's inputs.
    fn apply<'a, I: Iterator<Item = f32>>(
        &self,
        rows: &'a [f32],
        width: usize,
        scaled: impl Fn(&'a [f32]) -> I,
    ) -> Vec<f32> {
        let mut output = Vec::with_capacity(rows.len() / width * self.bias.len());
        let mut tile = Tile::new(self);
        for rows in rows.chunks(TILE_ROWS * width) {
            for (row, values) in rows.chunks(width).enumerate() {
                tile.set_inputs(row, scaled(values));
            }
            tile.multiply(rows.len() / width);
            for row in 0..rows.len() / width {
                output.extend(tile.outputs(row));
            }
        }
        output
    }
}

struct Norm {
    scale: Vec<f32>,
    shift: Vec<f32>,
}

impl Norm {
    #[inline(always)]
    fn apply(&self, row: &[f32]) -> impl Iterator<Item = f32> {
        let scale_and_shift = self.scale.iter().zip(&self.shift);
        standardised(row).zip(scale_and_shift).map(|(value, (scale, shift))| value * scale + shift)
    }
}

/// With a mean of 0 and a variance of 1.
#[inline(always)]
pub(crate) fn standardised(row: &[f32]) -> impl Iterator<Item = f32> {
    let mean = mean_of(row, |value| value);
    let variance = mean_of(row, |value| (value - mean) * (value - mean));
    let gain = (variance + NORM_EPSILON).sqrt().recip();
    row.iter().map(move |value| (value - mean) * gain)
}

#[inline(always)]
fn mean_of(row: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    let mut sums = [0.0; LANES];
    for values in row.as_chunks::<LANES>().0 {
        sums = std::array::from_fn(|lane| sums[lane] + term(values[lane]));
    }
    sums.iter().sum::<f32>() / row.len() as f32
}

/// Changes the width of the rows.
pub(super) struct Projection {
    gains: Vec<f32>,
    linear: Linear,
}

impl Projection {
    pub(super) fn apply(&self, rows: &[f32]) -> Vec<f32> {
        self.linear.apply(rows, self.gains.len(), |row| {
            row.iter().zip(&self.gains).map(|(value, gain)| value * gain)
        })
    }
}

pub(super) struct Head {
    norm: Norm,
    linear: Linear,
}

impl Head {
    pub(super) fn apply(&self, rows: &[f32]) -> Vec<f32> {
        self.linear.apply(rows, self.norm.scale.len(), |row| self.norm.apply(row))
    }
}

/// Mixes each channel over time, then the channels of each row, and adds the result to its input.
pub(super) struct Block {
    /// A row of weights for each tap.
    kernel: Vec<f32>,
    norm: Norm,
    widen: Linear,
    narrow: Narrow<Linear, Sparse>,
}

/// Both give the same result. In the outer blocks too many units are active for skipping the others to pay.
enum Narrow<D, S> {
    Dense(D),
    Sparse(S),
}

impl Block {
    pub(super) fn apply(&self, rows: &[f32]) -> Vec<f32> {
        vectorised(
            #[inline(always)]
            || self.apply_by_tiles(rows),
        )
    }

    #[inline(always)]
    fn apply_by_tiles(&self, rows: &[f32]) -> Vec<f32> {
        let width = self.norm.scale.len();
        let mut output = rows.to_vec();
        let mut mixed = vec![0.0; width];
        let mut widen = Tile::new(&self.widen);
        let mut narrow = match &self.narrow {
            Narrow::Dense(layer) => Narrow::Dense(Tile::new(layer)),
            Narrow::Sparse(layer) => Narrow::Sparse(Hidden::new(layer)),
        };
        for (tile, tile_rows) in output.chunks_mut(TILE_ROWS * width).enumerate() {
            let count = tile_rows.len() / width;
            for row in 0..count {
                self.mix_over_time(rows, tile * TILE_ROWS + row, &mut mixed);
                widen.set_inputs(row, self.norm.apply(&mixed));
            }
            widen.multiply(count);
            match &mut narrow {
                Narrow::Dense(narrow) => {
                    for row in 0..count {
                        narrow.set_inputs(row, widen.outputs(row));
                    }
                    narrow.multiply(count);
                    for (row, values) in tile_rows.chunks_mut(width).enumerate() {
                        for (value, change) in values.iter_mut().zip(narrow.outputs(row)) {
                            *value += change;
                        }
                    }
                }
                Narrow::Sparse(narrow) => {
                    for (row, values) in tile_rows.chunks_mut(width).enumerate() {
                        narrow.add_to(values, widen.outputs(row));
                    }
                }
            }
        }
        output
    }

    /// Rows beyond the ends count as 0.
    #[inline(always)]
    fn mix_over_time(&self, rows: &[f32], row: usize, mixed: &mut [f32]) {
        let width = mixed.len();
        let reach = self.kernel.len() / width / 2;
        let near = rows[row.saturating_sub(reach) * width..].chunks(width);
        let taps = self.kernel[reach.saturating_sub(row) * width..].chunks(width);
        mixed.fill(0.0);
        for (values, weights) in near.zip(taps) {
            for ((sum, value), weight) in mixed.iter_mut().zip(values).zip(weights) {
                *sum += value * weight;
            }
        }
    }
}
