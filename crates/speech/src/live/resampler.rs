//! Brings a stream to the network's sample rate within 1.5 ms, where the offline resampler takes whole blocks.

use std::f64::consts::PI;

use crate::features::SAMPLE_RATE;

/// How far the filter reaches to each side.
const REACH_S: f64 = 0.0015;
/// Where it cuts, as a share of the lower of the two rates.
const CUT_SHARE: f64 = 0.49;
/// An output's time is rounded down to this fraction of the time between outputs, or finer.
const TIME_STEPS: usize = 480;
/// Sums are kept in this many parts, so that they vectorise.
const LANES: usize = 8;
/// A louder sample is broken, and would deafen the listener for a long while.
const LOUDEST: f32 = 16.0;

/// A windowed sinc. Sample 0 stays at time 0, and no output depends on how the input was cut into blocks.
pub(super) struct Resampler {
    sample_rate: u64,
    /// One for each place between two inputs. There are none when the rates are equal.
    filters: Vec<Vec<f32>>,
    /// The inputs that the next output needs, and those after them.
    held: Vec<f32>,
    /// Where that output lies past an input, in units of which `SAMPLE_RATE` make an input.
    offset: u64,
}

impl Resampler {
    pub(super) fn new(sample_rate: u32) -> Self {
        let rate = f64::from(sample_rate);
        let reach = (REACH_S * rate) as usize;
        let cut = CUT_SHARE * f64::from(sample_rate.min(SAMPLE_RATE)) / rate;
        let places = (TIME_STEPS * SAMPLE_RATE as usize).div_ceil(sample_rate as usize);
        let taps = (2 * reach).next_multiple_of(LANES);
        let before = taps - reach - 1;
        let gain = |distance: f64| {
            let window = 0.5 + 0.5 * libm::cos(PI * (distance / reach as f64).clamp(-1.0, 1.0));
            let sinc = if distance == 0.0 {
                2.0 * cut
            } else {
                libm::sin(2.0 * PI * cut * distance) / (PI * distance)
            };
            (window * sinc) as f32
        };
        let filter = |place: usize| {
            (0..taps).map(|tap| gain(tap as f64 - before as f64 - place as f64 / places as f64)).collect()
        };
        let is_needed = sample_rate != SAMPLE_RATE;
        Self {
            sample_rate: sample_rate.into(),
            filters: if is_needed { (0..places).map(filter).collect() } else { Vec::new() },
            held: if is_needed { vec![0.0; before] } else { Vec::new() },
            offset: 0,
        }
    }

    /// Appends to `output` as much as can be known so far.
    pub(super) fn push(&mut self, samples: &[f32], output: &mut Vec<f32>) {
        let sound = samples.iter().map(|&sample| if sample.abs() <= LOUDEST { sample } else { 0.0 });
        let Some(taps) = self.filters.first().map(Vec::len) else {
            output.extend(sound);
            return;
        };
        self.held.extend(sound);
        let unit = u64::from(SAMPLE_RATE);
        let mut first = 0;
        while let Some(inputs) = self.held.get(first..first + taps) {
            let filter = &self.filters[(self.offset * self.filters.len() as u64 / unit) as usize];
            let mut sums = [0.0; LANES];
            for (inputs, gains) in inputs.as_chunks::<LANES>().0.iter().zip(filter.as_chunks::<LANES>().0) {
                sums = std::array::from_fn(|lane| sums[lane] + inputs[lane] * gains[lane]);
            }
            output.push(sums.iter().sum());
            self.offset += self.sample_rate;
            first += (self.offset / unit) as usize;
            self.offset %= unit;
        }
        self.held.drain(..first);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tone(hz: f64, rate: u32) -> Vec<f32> {
        (0..rate).map(|sample| (2.0 * PI * hz * f64::from(sample) / f64::from(rate)).sin() as f32).collect()
    }

    fn resampled(hz: f64, rate: u32) -> Vec<f32> {
        let mut output = Vec::new();
        Resampler::new(rate).push(&tone(hz, rate), &mut output);
        output
    }

    #[test]
    fn a_tone_keeps_its_phase_and_level_and_one_too_high_is_removed() {
        for rate in [8_000, 11_025, 16_000, 22_050, 44_100, 44_101, 48_000, 192_000] {
            let output = resampled(3_000.0, rate);
            assert!(output.len() >= 16_000 - 25, "{rate} Hz: {}", output.len());
            let errors =
                output.iter().zip(tone(3_000.0, SAMPLE_RATE)).map(|(ours, exact)| (ours - exact).abs());
            assert!(errors.skip(30).all(|error| error < 0.01), "{rate} Hz");
        }
        assert!(resampled(9_000.0, 48_000)[30..].iter().all(|sample| sample.abs() < 0.005));
    }
}
