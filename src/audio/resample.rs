//! Changing a stream's sample rate without moving it in time.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler};

use super::{AudioError, MonoSource};

const CHUNK_FRAMES: usize = 1024;

/// A source at another rate. Sample 0 stays at time 0, and the duration is kept.
pub struct Resampled<S> {
    source: S,
    sample_rate: u32,
    /// `None` when the rates are equal.
    resampler: Option<Fft<f32>>,
    input: Vec<f32>,
    output: Vec<f32>,
    delay_left: usize,
    frames_in: u64,
    frames_out: u64,
    source_ended: bool,
}

impl<S: MonoSource> Resampled<S> {
    pub fn new(source: S, sample_rate: u32) -> Result<Self, AudioError> {
        let from = source.sample_rate();
        let resampler = (from != sample_rate)
            .then(|| Fft::new(from as usize, sample_rate as usize, CHUNK_FRAMES, 1, FixedSync::Both))
            .transpose()
            .map_err(|_| AudioError::SampleRate(from))?;
        Ok(Self {
            output: vec![0.0; resampler.as_ref().map_or(0, Resampler::output_frames_max)],
            delay_left: resampler.as_ref().map_or(0, Resampler::output_delay),
            source,
            sample_rate,
            resampler,
            input: Vec::new(),
            frames_in: 0,
            frames_out: 0,
            source_ended: false,
        })
    }
}

fn convert_count(frames: u64, from_hz: u32, to_hz: u32) -> u64 {
    frames.saturating_mul(u64::from(to_hz)).div_ceil(u64::from(from_hz))
}

impl<S: MonoSource> MonoSource for Resampled<S> {
    fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    fn frames_hint(&self) -> Option<u64> {
        Some(convert_count(self.source.frames_hint()?, self.source.sample_rate(), self.sample_rate))
    }

    fn read(&mut self, samples: &mut Vec<f32>) -> Result<bool, AudioError> {
        let Some(resampler) = &mut self.resampler else {
            return self.source.read(samples);
        };
        let needed = resampler.input_frames_next();
        while self.input.len() < needed && !self.source_ended {
            let before = self.input.len();
            self.source_ended = !self.source.read(&mut self.input)?;
            self.frames_in += (self.input.len() - before) as u64;
        }
        let owed =
            convert_count(self.frames_in, self.source.sample_rate(), self.sample_rate) - self.frames_out;
        if self.source_ended && owed == 0 {
            return Ok(false);
        }
        // Silence after the end flushes the filter.
        self.input.resize(self.input.len().max(needed), 0.0);

        let room = self.output.len();
        let input = InterleavedSlice::new(&self.input, 1, needed).expect("the input was filled above");
        let mut output = InterleavedSlice::new_mut(&mut self.output, 1, room).expect("its own length");
        let (used, made) = resampler.process_into_buffer(&input, &mut output, None).expect("sizes as asked");
        self.input.drain(..used);

        let skipped = self.delay_left.min(made);
        self.delay_left -= skipped;
        let kept = (made - skipped).min(owed as usize);
        samples.extend_from_slice(&self.output[skipped..skipped + kept]);
        self.frames_out += kept as u64;
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audio::Clip;

    #[test]
    fn a_click_keeps_its_time_and_the_stream_its_length() {
        for rate in [8_000, 11_025, 16_000, 22_050, 44_100, 48_000, 192_000] {
            let mut click = vec![0.0; 20 * rate];
            click[19 * rate] = 0.9;
            let clip = Clip::from_mono(rate as u32, &click);
            let mut source = Resampled::new(clip.mono(), 16_000).unwrap();
            let mut samples = Vec::new();
            while source.read(&mut samples).unwrap() {}
            let loudest = (0..samples.len()).max_by(|&a, &b| samples[a].total_cmp(&samples[b])).unwrap();
            assert_eq!(samples.len(), 320_000, "{rate} Hz");
            assert!(loudest.abs_diff(304_000) <= 1, "{rate} Hz: {loudest}");
        }
    }
}
