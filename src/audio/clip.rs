//! Decoded audio held for playback.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::block::{self, BLOCK_FRAMES};
use super::peaks::{self, Peak, Peaks};
use super::stored::{BlockCache, BlockKey, ExpandedBlock, StoredBlock};
use super::{AudioError, Decoder, MonoSource};
use crate::progress::Progress;

/// About 11 minutes at 48 kHz. A longer recording is kept in mono, in half the memory.
const MAX_STEREO_BLOCKS: usize = 8192;

/// A file's voice: both sides of ordinary stereo that is not long, and otherwise one channel.
pub struct Clip {
    /// No two clips have the same, so that a cache can tell their blocks apart.
    id: u64,
    sample_rate: u32,
    frames: usize,
    blocks: Vec<StoredBlock>,
    peaks: Peaks,
}

impl Clip {
    pub fn decode(decoder: &mut Decoder, progress: &Progress) -> Result<Self, AudioError> {
        Self::decode_within(MAX_STEREO_BLOCKS, decoder, progress)
    }

    fn decode_within(
        max_stereo_blocks: usize,
        decoder: &mut Decoder,
        progress: &Progress,
    ) -> Result<Self, AudioError> {
        let mut blocks: Vec<StoredBlock> = Vec::new();
        let mut frames = 0;
        let mut packed = Vec::new();
        while let Some(step) = decoder.pack_block(&mut packed)? {
            let mut channels = decoder.kept_channels();
            frames += packed.len() / channels;
            if channels == 2 && blocks.len() >= max_stereo_blocks {
                if blocks.len() == max_stereo_blocks {
                    blocks.iter_mut().for_each(StoredBlock::fold_to_mono);
                }
                packed = block::mixed_sides(&packed).collect();
                channels = 1;
            }
            blocks.push(StoredBlock::new(&packed, channels, step));
            packed.clear();
            progress.report_count(decoder.info().frames, decoder.frames_hint())?;
        }
        Ok(Self::new(decoder.sample_rate(), frames, blocks))
    }

    pub fn from_mono(sample_rate: u32, samples: &[f32]) -> Self {
        let blocks = samples.chunks(BLOCK_FRAMES).map(|samples| {
            let mut packed = Vec::new();
            let step = block::pack(samples, &mut packed);
            StoredBlock::new(&packed, 1, step)
        });
        Self::new(sample_rate, samples.len(), blocks.collect())
    }

    fn new(sample_rate: u32, frames: usize, blocks: Vec<StoredBlock>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let mut clip = Self { id, sample_rate, frames, blocks, peaks: Peaks::default() };
        let mut cache = BlockCache::default();
        clip.peaks = Peaks::new(frames, |frames| clip.exact_peak(frames, &mut cache));
        clip
    }

    #[inline]
    fn expanded<'a>(&self, block: usize, cache: &'a mut BlockCache) -> &'a ExpandedBlock {
        cache.expanded(BlockKey { clip_id: self.id, block }, &self.blocks[block])
    }

    fn exact_peak(&self, frames: Range<usize>, cache: &mut BlockCache) -> Peak {
        let parts = parts_of_blocks(frames).map(|(block, part)| self.expanded(block, cache).peak(part));
        peaks::merge(parts)
    }

    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    pub fn frames(&self) -> usize {
        self.frames
    }

    pub fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.sample_rate)
    }

    /// Left and right at a frame; silence outside the clip.
    #[inline]
    pub(crate) fn stereo_frame(&self, frame: i64, cache: &mut BlockCache) -> [f32; 2] {
        match usize::try_from(frame) {
            Ok(frame) if frame < self.frames => {
                self.expanded(frame / BLOCK_FRAMES, cache).stereo_frame(frame % BLOCK_FRAMES)
            }
            _ => [0.0; 2],
        }
    }

    /// Left and right of every frame from `first` to the clip's end.
    pub fn stereo_frames(&self, first: i64) -> impl Iterator<Item = [f32; 2]> + '_ {
        let mut cache = BlockCache::default();
        (first..self.frames as i64).map(move |frame| self.stereo_frame(frame, &mut cache))
    }

    /// The lowest and highest sample in a span of seconds, within ±1, for drawing.
    pub(crate) fn peak(&self, span_s: Range<f64>, cache: &mut BlockCache) -> [f32; 2] {
        let rate = f64::from(self.sample_rate);
        let start = ((span_s.start * rate) as usize).min(self.frames);
        let end = ((span_s.end * rate).ceil() as usize).clamp(start, self.frames);
        let peak = self.peaks.over(start..end).unwrap_or_else(|| self.exact_peak(start..end, cache));
        peak.map(|sample| sample.clamp(-1.0, 1.0))
    }

    /// The size of the largest sample, up to 1.
    pub fn loudest(&self) -> f32 {
        let [lowest, highest] = self.peaks.whole();
        highest.max(-lowest).min(1.0)
    }

    /// The very samples that the decoder gives as a [`MonoSource`].
    pub fn mono(&self) -> impl MonoSource + '_ {
        ClipReader::new(self, 0..self.frames)
    }

    /// The part within a span of seconds.
    pub(crate) fn mono_span(&self, span_s: Range<f64>) -> impl MonoSource + '_ {
        let frame =
            |seconds: f64| ((seconds * f64::from(self.sample_rate)).round() as usize).min(self.frames);
        ClipReader::new(self, frame(span_s.start)..frame(span_s.end.max(span_s.start)))
    }
}

/// Each block that some frames touch, and which of its own frames those are.
fn parts_of_blocks(frames: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
    (frames.start / BLOCK_FRAMES..frames.end.div_ceil(BLOCK_FRAMES)).map(move |block| {
        let first = block * BLOCK_FRAMES;
        (block, frames.start.saturating_sub(first)..(frames.end - first).min(BLOCK_FRAMES))
    })
}

impl std::fmt::Debug for Clip {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Clip({:.3} s at {} Hz)", self.seconds(), self.sample_rate)
    }
}

struct ClipReader<'a> {
    clip: &'a Clip,
    cache: BlockCache,
    frames: Range<usize>,
    next_frame: usize,
}

impl<'a> ClipReader<'a> {
    fn new(clip: &'a Clip, frames: Range<usize>) -> Self {
        Self { clip, cache: BlockCache::default(), next_frame: frames.start, frames }
    }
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
        for (block, part) in parts_of_blocks(self.next_frame..end) {
            samples.extend(self.clip.expanded(block, &mut self.cache).mono(part));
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

        let has_two_sides = |clip: &Clip| clip.stereo_frames(0).any(|[left, right]| left != right);
        let whole = decode(8);
        assert!(has_two_sides(&whole));
        assert_eq!(samples(whole.mono()), samples(decoder()));
        let folded = decode(3);
        assert!(!has_two_sides(&folded));
        assert_eq!(samples(folded.mono()), samples(decoder()));
    }

    #[test]
    fn one_cache_serves_jumps_between_clips() {
        let mut random = fastrand::Rng::with_seed(18);
        let mut noise = || Vec::from_iter((0..50_000).map(|_| f32::from(random.i16(..)) / 32_768.0));
        let sounds = [noise(), noise()];
        let clips = sounds.each_ref().map(|sound| Clip::from_mono(48_000, sound));
        let mut cache = BlockCache::default();
        for _ in 0..300 {
            let which = random.usize(..2);
            let frame = random.i64(-5000..55_000);
            let expected = usize::try_from(frame).ok().and_then(|frame| sounds[which].get(frame));
            assert_eq!(clips[which].stereo_frame(frame, &mut cache), [expected.copied().unwrap_or(0.0); 2]);
        }
    }
}
