//! Brings a stream to the network's sample rate without moving it in time.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler as _};

use crate::Error;
use crate::features::SAMPLE_RATE;

const BLOCK_SAMPLES: usize = 1024;
pub(crate) const SAMPLE_RATES: std::ops::RangeInclusive<u32> = 8_000..=192_000;

/// Sample 0 stays at time 0, and the duration is kept.
pub(crate) struct Resampler {
    sample_rate: u32,
    /// `None` when the rates are equal.
    filter: Option<Fft<f32>>,
    waiting: Vec<f32>,
    block: Vec<f32>,
    delay_left: usize,
    samples_in: u64,
    samples_out: u64,
}

impl Resampler {
    pub(crate) fn new(sample_rate: u32) -> Result<Self, Error> {
        if !SAMPLE_RATES.contains(&sample_rate) {
            return Err(Error::SampleRate(sample_rate));
        }
        let filter = (sample_rate != SAMPLE_RATE)
            .then(|| Fft::new(sample_rate as usize, SAMPLE_RATE as usize, BLOCK_SAMPLES, 1, FixedSync::Both))
            .transpose()
            .map_err(|_| Error::SampleRate(sample_rate))?;
        Ok(Self {
            sample_rate,
            block: vec![0.0; filter.as_ref().map_or(0, Fft::output_frames_max)],
            delay_left: filter.as_ref().map_or(0, Fft::output_delay),
            filter,
            waiting: Vec::new(),
            samples_in: 0,
            samples_out: 0,
        })
    }

    pub(crate) fn samples_in(&self) -> u64 {
        self.samples_in
    }

    /// Appends to `output` as much as can be known so far.
    pub(crate) fn push(&mut self, samples: &[f32], output: &mut Vec<f32>) {
        self.samples_in += samples.len() as u64;
        self.filter_into(samples, output);
    }

    /// Appends the rest.
    pub(crate) fn finish(&mut self, output: &mut Vec<f32>) {
        while self.filter.is_some() && self.samples_out < self.samples_owed() {
            self.filter_into(&[0.0; BLOCK_SAMPLES], output);
        }
    }

    fn samples_owed(&self) -> u64 {
        (self.samples_in * u64::from(SAMPLE_RATE)).div_ceil(u64::from(self.sample_rate))
    }

    fn filter_into(&mut self, samples: &[f32], output: &mut Vec<f32>) {
        let samples_owed = self.samples_owed();
        let Some(filter) = &mut self.filter else {
            output.extend_from_slice(samples);
            return;
        };
        self.waiting.extend_from_slice(samples);
        let needed = filter.input_frames_next();
        let room = self.block.len();
        for input in self.waiting.chunks_exact(needed) {
            let input = InterleavedSlice::new(input, 1, needed).expect("its own length");
            let mut block = InterleavedSlice::new_mut(&mut self.block, 1, room).expect("its own length");
            let (_, made) = filter.process_into_buffer(&input, &mut block, None).expect("sizes as asked");
            let skipped = self.delay_left.min(made);
            self.delay_left -= skipped;
            let kept = (made - skipped).min((samples_owed - self.samples_out) as usize);
            output.extend_from_slice(&self.block[skipped..skipped + kept]);
            self.samples_out += kept as u64;
        }
        self.waiting.drain(..self.waiting.len() / needed * needed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
