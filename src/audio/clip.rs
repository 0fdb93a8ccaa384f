//! Decoded audio held for playback.

use std::ops::Range;

use super::decode::mix_down;
use super::peaks::Peaks;
use super::{AudioError, Decoder, MonoSource};
use crate::progress::Progress;

const FULL_SCALE: f32 = 32_768.0;
const BLOCK_FRAMES: usize = 4096;

/// One or two channels of 16 bits. Audio with more channels is mixed to one, so no voice is dropped.
pub struct Clip {
    sample_rate: u32,
    channels: usize,
    interleaved: Vec<i16>,
    peaks: Peaks,
}

fn quantise(sample: f32) -> i16 {
    // Adding 1.5 × 2²³ leaves the rounded integer in the low bits; unlike `as`, this vectorises.
    const ROUNDER: f32 = 12_582_912.0;
    ((sample * FULL_SCALE).clamp(-FULL_SCALE, FULL_SCALE - 1.0) + ROUNDER).to_bits() as i16
}

impl Clip {
    pub fn decode(decoder: &mut Decoder, progress: &Progress) -> Result<Self, AudioError> {
        let channels = if decoder.info().channels == 2 { 2 } else { 1 };
        let expected_frames = decoder.frames_hint();
        let mut interleaved = Vec::new();
        let mut mixed = Vec::new();
        while let Some(planes) = decoder.next_block()? {
            if let [left, right] = planes {
                let start = interleaved.len();
                interleaved.resize(start + 2 * left.len(), 0);
                for (frame, (&l, &r)) in
                    interleaved[start..].as_chunks_mut().0.iter_mut().zip(left.iter().zip(right))
                {
                    *frame = [quantise(l), quantise(r)];
                }
            } else {
                mixed.clear();
                mix_down(planes, &mut mixed);
                interleaved.extend(mixed.iter().copied().map(quantise));
            }
            progress.report_count((interleaved.len() / channels) as u64, expected_frames)?;
        }
        interleaved.shrink_to_fit();
        Ok(Self::new(decoder.sample_rate(), channels, interleaved))
    }

    pub fn from_mono(sample_rate: u32, samples: &[f32]) -> Self {
        Self::new(sample_rate, 1, samples.iter().copied().map(quantise).collect())
    }

    fn new(sample_rate: u32, channels: usize, interleaved: Vec<i16>) -> Self {
        Self { sample_rate, channels, peaks: Peaks::new(&interleaved), interleaved }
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
        let start = usize::try_from(frame).ok().map(|frame| frame * self.channels);
        match start.and_then(|start| self.interleaved.get(start..start + self.channels)) {
            Some(&[mono]) => [f32::from(mono) / FULL_SCALE; 2],
            Some(&[left, right]) => [f32::from(left) / FULL_SCALE, f32::from(right) / FULL_SCALE],
            _ => [0.0; 2],
        }
    }

    /// The lowest and highest sample in a span of seconds, for drawing.
    pub fn peak(&self, span_s: Range<f64>) -> [f32; 2] {
        let index = |frame: f64| (frame as usize).min(self.frames()) * self.channels;
        let rate = f64::from(self.sample_rate);
        let start = index(span_s.start * rate);
        let end = index((span_s.end * rate).ceil()).max(start);
        self.peaks.over(&self.interleaved, start..end).map(|sample| f32::from(sample) / FULL_SCALE)
    }

    pub fn mono(&self) -> impl MonoSource + '_ {
        ClipReader { clip: self, frames: 0..self.frames(), next_frame: 0 }
    }

    /// The part within a span of seconds.
    pub fn mono_span(&self, span_s: Range<f64>) -> impl MonoSource + '_ {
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
        let Clip { channels, interleaved, .. } = self.clip;
        let end = (self.next_frame + BLOCK_FRAMES).min(self.frames.end);
        let block = &interleaved[self.next_frame * channels..end * channels];
        self.next_frame = end;
        if *channels == 1 {
            samples.extend(block.iter().map(|&sample| f32::from(sample) / FULL_SCALE));
        } else {
            let frames = block.as_chunks().0.iter();
            samples.extend(
                frames.map(|&[left, right]| (f32::from(left) + f32::from(right)) * (0.5 / FULL_SCALE)),
            );
        }
        Ok(!block.is_empty())
    }
}
