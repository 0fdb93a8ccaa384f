//! The power spectrum of real samples, the same to the last bit on every machine.
//!
//! A library's transform fuses and orders its operations to suit the processor. The network's eight-bit
//! rounding magnifies such a last bit, until it changes a viseme.

use std::f64::consts::TAU;

const LANES: usize = 16;
type Lanes = [f32; LANES];

/// Complex numbers side by side, so that plain loops vectorise.
#[derive(Clone, Copy, Default)]
struct Row {
    real: Lanes,
    imaginary: Lanes,
}

impl Row {
    /// For each lane, the number that turns another back by this many whole turns.
    fn turning(turns: impl Fn(usize) -> f64) -> Self {
        Self {
            real: std::array::from_fn(|lane| libm::cos(TAU * turns(lane)) as f32),
            imaginary: std::array::from_fn(|lane| -libm::sin(TAU * turns(lane)) as f32),
        }
    }

    #[inline(always)]
    fn times(&self, other: &Self) -> Self {
        let mut product = Self::default();
        for lane in 0..LANES {
            let (real, imaginary) = (self.real[lane], self.imaginary[lane]);
            product.real[lane] = real * other.real[lane] - imaginary * other.imaginary[lane];
            product.imaginary[lane] = real * other.imaginary[lane] + imaginary * other.real[lane];
        }
        product
    }

    /// `sign` is 1 or -1.
    #[inline(always)]
    fn plus(mut self, sign: f32, other: &Self) -> Self {
        for lane in 0..LANES {
            self.real[lane] += sign * other.real[lane];
            self.imaginary[lane] += sign * other.imaginary[lane];
        }
        self
    }
}

/// Pairs of samples are taken as complex numbers and laid out in rows. The columns are transformed, then the rows.
pub(crate) struct Fourier {
    /// Half a turn, in steps of one over the number of rows.
    within_columns: Vec<Row>,
    between_passes: Vec<Row>,
    /// What joins the spectra of the even and of the odd samples.
    between_samples: Vec<Row>,
}

/// What a transform works in.
#[derive(Default)]
pub(crate) struct Scratch {
    rows: Vec<Row>,
    spectrum: Vec<Row>,
}

impl Fourier {
    /// `length` is a power of two, and at least 512.
    pub(crate) fn new(length: usize) -> Self {
        let rows = length / 2 / LANES;
        let table = |count: usize, turns: &dyn Fn(usize, usize) -> f64| {
            (0..count).map(|row| Row::turning(|lane| turns(row, lane))).collect()
        };
        Self {
            within_columns: table(rows / 2, &|row, _| row as f64 / rows as f64),
            between_passes: table(rows, &|row, lane| (row * lane) as f64 / (rows * LANES) as f64),
            between_samples: table(rows, &|row, lane| (row * LANES + lane) as f64 / length as f64),
        }
    }

    /// The number of samples that it takes.
    pub(crate) fn length(&self) -> usize {
        2 * LANES * self.between_passes.len()
    }

    /// Fills `powers` with those of the bins below half of the sample rate.
    #[inline(always)]
    pub(crate) fn powers(&self, samples: &[f32], scratch: &mut Scratch, powers: &mut [f32]) {
        let count = self.between_passes.len();
        let Scratch { rows, spectrum } = scratch;
        rows.resize(count, Row::default());
        spectrum.resize(count, Row::default());
        for (index, samples) in samples.as_chunks::<{ 2 * LANES }>().0.iter().enumerate() {
            let row = &mut rows[bits_reversed(index, count)];
            for lane in 0..LANES {
                row.real[lane] = samples[2 * lane];
                row.imaginary[lane] = samples[2 * lane + 1];
            }
        }
        self.transform_columns(rows);
        for (row, turn) in rows.iter_mut().zip(&self.between_passes) {
            *row = row.times(turn);
        }
        for (group, square) in rows.as_chunks::<LANES>().0.iter().enumerate() {
            let mut columns = [Row::default(); LANES];
            for lane in 0..LANES {
                let column = &mut columns[bits_reversed(lane, LANES)];
                for (index, row) in square.iter().enumerate() {
                    column.real[index] = row.real[lane];
                    column.imaginary[index] = row.imaginary[lane];
                }
            }
            self.transform_columns(&mut columns);
            for (index, column) in columns.iter().enumerate() {
                spectrum[index * count / LANES + group] = *column;
            }
        }
        for (index, powers) in powers.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let mirror = conjugate_mirror(spectrum, index);
            let even = spectrum[index].plus(1.0, &mirror);
            // This is i times the odd samples' share.
            let odd = spectrum[index].plus(-1.0, &mirror).times(&self.between_samples[index]);
            for (lane, power) in powers.iter_mut().enumerate() {
                let real = even.real[lane] + odd.imaginary[lane];
                let imaginary = even.imaginary[lane] - odd.real[lane];
                *power = 0.25 * (real * real + imaginary * imaginary);
            }
        }
    }

    /// The rows go in with the bits of their indices reversed, and come out in order.
    #[inline(always)]
    fn transform_columns(&self, rows: &mut [Row]) {
        for stage in 0..rows.len().ilog2() {
            let half = 1 << stage;
            let stride = self.within_columns.len() >> stage;
            for span in rows.chunks_exact_mut(2 * half) {
                let (lower, upper) = span.split_at_mut(half);
                for (index, (lower, upper)) in lower.iter_mut().zip(upper).enumerate() {
                    let turned = upper.times(&self.within_columns[index * stride]);
                    let kept = *lower;
                    *upper = kept.plus(-1.0, &turned);
                    *lower = kept.plus(1.0, &turned);
                }
            }
        }
    }
}

/// The conjugates of the bins whose frequencies are the negatives of those in row `index`.
#[inline(always)]
fn conjugate_mirror(spectrum: &[Row], index: usize) -> Row {
    let opposite = &spectrum[spectrum.len() - 1 - index];
    let after_opposite = spectrum.get(spectrum.len() - index).unwrap_or(&spectrum[0]);
    let mut mirror = Row::default();
    for lane in 0..LANES {
        let source = if lane == 0 { after_opposite } else { opposite };
        mirror.real[lane] = source.real[(LANES - lane) % LANES];
        mirror.imaginary[lane] = -source.imaginary[(LANES - lane) % LANES];
    }
    mirror
}

#[inline(always)]
fn bits_reversed(index: usize, count: usize) -> usize {
    index.reverse_bits() >> (usize::BITS - count.ilog2())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_powers_are_those_of_the_definition() {
        let mut rng = fastrand::Rng::with_seed(0);
        for length in [512, 1024] {
            let samples: Vec<f32> = (0..length).map(|_| rng.f32() - 0.5).collect();
            let mut powers = vec![0.0; length / 2];
            Fourier::new(length).powers(&samples, &mut Scratch::default(), &mut powers);
            for (bin, power) in powers.into_iter().enumerate() {
                let part = |wave: fn(f64) -> f64| {
                    let term =
                        |at: usize| f64::from(samples[at]) * wave(TAU * (bin * at) as f64 / length as f64);
                    (0..length).map(term).sum::<f64>().powi(2)
                };
                assert!(
                    (f64::from(power) - part(f64::cos) - part(f64::sin)).abs() < 1e-3,
                    "{bin} of {length}"
                );
            }
        }
    }
}
