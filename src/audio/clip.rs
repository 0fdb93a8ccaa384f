//! Decoded audio held for playback.

use std::ops::Range;

use super::block::{self, BLOCK_FRAMES};
use super::peaks::{Peak, Peaks};
use super::{AudioError, Decoder, MonoSource};
use crate::progress::Progress;

/// About 11 minutes at 48 kHz. A longer recording is kept in mono, in half the memory.
const MAX_STEREO_FRAMES: usize = 32 << 20;

/// A file's voice: both sides of ordinary stereo that is not long, and otherwise one channel.
pub struct Clip {
    sample_rate: u32,
    channels: usize,
    interleaved: Vec<i16>,
    /// The value of the smallest step in each block.
    steps: Vec<f32>,
    peaks: Peaks,
}

impl Clip {
    pub fn decode(decoder: &mut Decoder, progress: &Progress) -> Result<Self, AudioError> {
        Self::decode_within(MAX_STEREO_FRAMES, decoder, progress)
    }

    fn decode_within(
        max_stereo_frames: usize,
        decoder: &mut Decoder,
        progress: &Progress,
    ) -> Result<Self, AudioError> {
        let mut interleaved = Vec::new();
        let mut steps = Vec::new();
        let mut folded_frames = 0;
        while let Some(step) = decoder.pack_block(&mut interleaved)? {
            steps.push(step);
            if decoder.kept_channels() == 2 && steps.len() * BLOCK_FRAMES > max_stereo_frames {
                block::fold_to_mono(&mut interleaved, folded_frames);
                folded_frames = interleaved.len();
            }
            progress.report_count(decoder.info().frames, decoder.frames_hint())?;
        }
        interleaved.shrink_to_fit();
        let channels = if folded_frames > 0 { 1 } else { decoder.kept_channels() };
        Ok(Self::new(decoder.sample_rate(), channels, interleaved, steps))
    }

    pub fn from_mono(sample_rate: u32, samples: &[f32]) -> Self {
        let mut packed = Vec::new();
        let steps = samples.chunks(BLOCK_FRAMES).map(|samples| block::pack(samples, &mut packed)).collect();
        Self::new(sample_rate, 1, packed, steps)
    }

    fn new(sample_rate: u32, channels: usize, interleaved: Vec<i16>, steps: Vec<f32>) -> Self {
        let mut clip = Self { sample_rate, channels, interleaved, steps, peaks: Peaks::default() };
        clip.peaks = Peaks::new(clip.frames(), |frames| clip.exact_peak(frames));
        clip
    }

    /// The samples and the step of each block's part of some frames.
    fn blocks(&self, frames: Range<usize>) -> impl Iterator<Item = (&[i16], f32)> {
        (frames.start / BLOCK_FRAMES..frames.end.div_ceil(BLOCK_FRAMES)).map(move |block| {
            let start = frames.start.max(block * BLOCK_FRAMES);
            let end = frames.end.min((block + 1) * BLOCK_FRAMES);
            (&self.interleaved[start * self.channels..end * self.channels], self.steps[block])
        })
    }

    fn exact_peak(&self, frames: Range<usize>) -> Peak {
        let mut peak: Peak = [0.0; 2];
        for (samples, step) in self.blocks(frames) {
            let [low, high] =
                samples.iter().fold([0, 0], |[low, high], &sample| [sample.min(low), sample.max(high)]);
            peak = [peak[0].min(f32::from(low) * step), peak[1].max(f32::from(high) * step)];
        }
        peak
    }

    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    pub fn frames(&self) -> usize {
        self.interleaved.len() / self.channels
    }

    pub fn seconds(&self) -> f64 {
        self.frames() as f64 / f64::from(self.sample_rate)
    }

    /// Left and right at a frame; silence outside the clip.
    #[inline]
    pub fn stereo_frame(&self, frame: i64) -> [f32; 2] {
        let Ok(frame) = usize::try_from(frame) else { return [0.0; 2] };
        let Some(step) = self.steps.get(frame / BLOCK_FRAMES) else { return [0.0; 2] };
        match self.interleaved.get(frame * self.channels..(frame + 1) * self.channels) {
            Some(&[mono]) => [f32::from(mono) * step; 2],
            Some(&[left, right]) => [f32::from(left) * step, f32::from(right) * step],
            _ => [0.0; 2],
        }
    }

    /// The lowest and highest sample in a span of seconds, within ±1, for drawing.
    pub fn peak(&self, span_s: Range<f64>) -> [f32; 2] {
        let rate = f64::from(self.sample_rate);
        let start = ((span_s.start * rate) as usize).min(self.frames());
        let end = ((span_s.end * rate).ceil() as usize).clamp(start, self.frames());
        let peak = self.peaks.over(start..end).unwrap_or_else(|| self.exact_peak(start..end));
        peak.map(|sample| sample.clamp(-1.0, 1.0))
    }

    /// The very samples that the decoder gives as a [`MonoSource`].
    pub fn mono(&self) -> impl MonoSource + '_ {
        ClipReader { clip: self, frames: 0..self.frames(), next_frame: 0 }
    }

    /// The part within a span of seconds.
    pub(crate) fn mono_span(&self, span_s: Range<f64>) -> impl MonoSource + '_ {
        let frame =
            |seconds: f64| ((seconds * f64::from(self.sample_rate)).round() as usize).min(self.frames());
        let frames = frame(span_s.start)..frame(span_s.end.max(span_s.start));
        ClipReader { clip: self, next_frame: frames.start, frames }
    }
}

impl std::fmt::Debug for Clip {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Clip({:.3} s at {} Hz)", self.seconds(), self.sample_rate)
    }
}

struct ClipReader<'a> {
    clip: &'a Clip,
    frames: Range<usize>,
    next_frame: usize,
}

impl MonoSource for ClipReader<'_> {
    fn sample_rate(&self) -> u32 {
        self.clip.sample_rate
    }

    fn frames_hint(&self) -> Option<u64> {
        Some(self.frames.len() as u64)
    }

    fn read(&mut self, samples: &mut Vec<f32>) -> Result<bool, AudioError> {
        if self.next_frame == self.frames.end {
            return Ok(false);
        }
        let end = (self.next_frame + BLOCK_FRAMES).min(self.frames.end);
        for (packed, step) in self.clip.blocks(self.next_frame..end) {
            block::unpack_mono(packed, self.clip.channels, step, samples);
        }
        self.next_frame = end;
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(mut source: impl MonoSource) -> Vec<f32> {
        let mut samples = Vec::new();
        while source.read(&mut samples).unwrap() {}
        samples
    }

    #[test]
    fn a_long_stereo_clip_is_kept_in_mono_and_analysed_the_same() {
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: 16_000,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut bytes = std::io::Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
        for frame in 0..30_000 {
            let left = (frame % 114 * 170 - 9700) as i16;
            writer.write_sample(left).unwrap();
            writer.write_sample(left / 10 * 9).unwrap();
        }
        writer.finalize().unwrap();
        let decoder = || Decoder::from_bytes(bytes.get_ref().clone()).unwrap();
        let decode = |limit| Clip::decode_within(limit, &mut decoder(), &Progress::default()).unwrap();

        assert_eq!(decode(40_000).channels, 2);
        let folded = decode(10_000);
        assert_eq!(folded.interleaved.len(), 30_000);
        assert_eq!(samples(folded.mono()), samples(decoder()));
    }
}
