//! Brings a stream to the network's sample rate, within 1.5 ms and without moving it in time.

use std::f64::consts::{PI, TAU};

use crate::Error;
use crate::features::SAMPLE_RATE;
use crate::vectorised::vectorised;

/// How far the filter reaches to each side.
const REACH_S: f64 = 0.0015;
/// Where it cuts, as a share of the lower of the two rates.
const CUT_SHARE: f64 = 0.49;
/// At an odd rate, an output's time is rounded down to this fraction of the time between outputs.
const TIME_STEPS: usize = 1_000;
/// Sums are kept in this many parts, so that they vectorise.
const LANES: usize = 16;
const UNIT: usize = SAMPLE_RATE as usize;

/// A windowed sinc. Sample 0 stays at time 0, and no output depends on the machine, or on how the input was
/// cut into blocks.
pub(crate) struct Resampler {
    sample_rate: usize,
    /// One for each place between two inputs. There are none when the rates are equal.
    filters: Vec<Vec<f32>>,
    /// The inputs that the next output needs, and those after them.
    held: Vec<f32>,
    /// Where that output lies past an input, in units of which `UNIT` make an input.
    offset: usize,
    samples_in: u64,
}

impl Resampler {
    pub(crate) fn new(sample_rate: u32) -> Result<Self, Error> {
        if !(8_000..=192_000).contains(&sample_rate) {
            return Err(Error::SampleRate(sample_rate));
        }
        let sample_rate = sample_rate as usize;
        let filters = if sample_rate == UNIT { Vec::new() } else { filters(sample_rate) };
        let held = vec![0.0; filters.first().map_or(0, |filter| filter.len() - reach(sample_rate) - 1)];
        Ok(Self { sample_rate, filters, held, offset: 0, samples_in: 0 })
    }

    pub(crate) fn samples_in(&self) -> u64 {
        self.samples_in
    }

    /// Appends to `output` as much as can be known so far.
    pub(crate) fn push(&mut self, samples: &[f32], output: &mut Vec<f32>) {
        self.samples_in += samples.len() as u64;
        if self.filters.is_empty() {
            output.extend_from_slice(samples);
        } else {
            self.held.extend_from_slice(samples);
            self.filter_into(output);
        }
    }

    /// Appends the rest, which keeps the duration.
    pub(crate) fn finish(&mut self, output: &mut Vec<f32>) {
        if !self.filters.is_empty() {
            self.held.resize(self.held.len() + reach(self.sample_rate), 0.0);
            self.filter_into(output);
        }
    }

    fn filter_into(&mut self, output: &mut Vec<f32>) {
        let taps = self.filters[0].len();
        let mut first = 0;
        vectorised(
            #[inline(always)]
            || {
                while let Some(inputs) = self.held.get(first..first + taps) {
                    output.push(product(inputs, &self.filters[self.offset * self.filters.len() / UNIT]));
                    self.offset += self.sample_rate;
                    first += self.offset / UNIT;
                    self.offset %= UNIT;
                }
            },
        );
        self.held.drain(..first);
    }
}

/// In input samples.
fn reach(sample_rate: usize) -> usize {
    (REACH_S * sample_rate as f64) as usize
}

fn filters(sample_rate: usize) -> Vec<Vec<f32>> {
    let most_places = (TIME_STEPS * UNIT).div_ceil(sample_rate);
    let is_exact = |places: &usize| (places * sample_rate).is_multiple_of(UNIT);
    let places = (1..most_places).find(is_exact).unwrap_or(most_places);
    let reach = reach(sample_rate);
    let cut = CUT_SHARE * sample_rate.min(UNIT) as f64 / sample_rate as f64;
    let gain = |step: usize| {
        let distance = step as f64 / places as f64;
        let window = 0.5 + 0.5 * libm::cos(PI * distance / reach as f64);
        let sinc = if step == 0 { 2.0 * cut } else { libm::sin(TAU * cut * distance) / (PI * distance) };
        (window * sinc) as f32
    };
    let one_side: Vec<f32> = (0..reach * places).map(gain).collect();
    let taps = (2 * reach).next_multiple_of(LANES);
    let filter = |place: usize| {
        let centre = (taps - reach - 1) * places + place;
        (0..taps).map(|tap| one_side.get(centre.abs_diff(tap * places)).copied().unwrap_or(0.0)).collect()
    };
    (0..places).map(filter).collect()
}

#[inline(always)]
fn product(inputs: &[f32], gains: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (inputs, gains) in inputs.as_chunks::<LANES>().0.iter().zip(gains.as_chunks::<LANES>().0) {
        sums = std::array::from_fn(|lane| sums[lane] + inputs[lane] * gains[lane]);
    }
    sums.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tone(hz: f64, rate: u32) -> Vec<f32> {
        (0..rate).map(|sample| (2.0 * PI * hz * f64::from(sample) / f64::from(rate)).sin() as f32).collect()
    }

    fn resampled(hz: f64, rate: u32) -> Vec<f32> {
        let mut output = Vec::new();
        Resampler::new(rate).unwrap().push(&tone(hz, rate), &mut output);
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

    #[test]
    fn a_click_keeps_its_time_and_the_stream_its_length() {
        for rate in [8_000, 11_025, 16_000, 22_050, 44_100, 48_000, 192_000] {
            let mut click = vec![0.0; 20 * rate];
            click[19 * rate] = 0.9;
            let mut resampler = Resampler::new(rate as u32).unwrap();
            let mut samples = Vec::new();
            for block in click.chunks(3_001) {
                resampler.push(block, &mut samples);
            }
            resampler.finish(&mut samples);
            let loudest = (0..samples.len()).max_by(|&a, &b| samples[a].total_cmp(&samples[b])).unwrap();
            assert_eq!(samples.len(), 320_000, "{rate} Hz");
            assert!(loudest.abs_diff(304_000) <= 1, "{rate} Hz: {loudest}");
        }
    }
}
