//! Cuts a stream into chunks that can each be heard alone.

use std::ops::Range;

use mouthpiece_runtime::track::{MAX_SECONDS, Phone};

use crate::Error;
use crate::features::{self, FRAME_SAMPLES, FRAMES_PER_ROW, ROW_WIDTH, SURROUNDING_FRAMES, Tuning};
use crate::frame::{FRAMES_PER_SECOND, Frame};
use crate::network::{self, ROW_MULTIPLE};
use crate::periodicity::{self, Periodicity};
use crate::resampler::Resampler;

/// Chunks start at fixed frames, so the result does not depend on who works on them.
const CHUNK_FRAMES: usize = 2000;
/// What the network also sees on each side of a chunk. Frames further off hardly sway it.
const CONTEXT_FRAMES: usize = 64;
const FRAME_MULTIPLE: usize = FRAMES_PER_ROW * ROW_MULTIPLE;
const MARGIN_FRAMES: usize = (CONTEXT_FRAMES + SURROUNDING_FRAMES).next_multiple_of(FRAME_MULTIPLE);

pub(crate) struct Chunks<R> {
    read: R,
    resampler: Resampler,
    /// Samples from the margin before `first_frame` on.
    held: Vec<f32>,
    first_frame: usize,
    has_read_all: bool,
    /// Whether the last chunk has been taken.
    pub is_done: bool,
}

impl<E: From<Error>, R: FnMut(&mut Vec<f32>) -> Result<bool, E>> Chunks<R> {
    pub(crate) fn new(sample_rate: u32, read: R) -> Result<Self, Error> {
        let resampler = Resampler::new(sample_rate)?;
        Ok(Self { read, resampler, held: Vec::new(), first_frame: 0, has_read_all: false, is_done: false })
    }

    /// At the audio's own rate.
    pub(crate) fn samples_read(&self) -> u64 {
        self.resampler.samples_in()
    }

    pub(crate) fn take(&mut self) -> Result<Chunk, E> {
        let first_frame = self.first_frame;
        if first_frame > MAX_SECONDS as usize * FRAMES_PER_SECOND {
            return Err(Error::TooLong.into());
        }
        let lead_frames = first_frame.min(MARGIN_FRAMES);
        let wanted = (lead_frames + CHUNK_FRAMES + MARGIN_FRAMES) * FRAME_SAMPLES;
        self.fill(wanted)?;
        if self.held.len() < wanted {
            self.is_done = true;
            let samples = std::mem::take(&mut self.held);
            let own_frames = lead_frames..samples.len().div_ceil(FRAME_SAMPLES);
            return Ok(Chunk { samples, first_frame, own_frames });
        }
        let mut rest = Vec::with_capacity(self.held.capacity());
        rest.extend_from_slice(&self.held[wanted - 2 * MARGIN_FRAMES * FRAME_SAMPLES..]);
        let mut samples = std::mem::replace(&mut self.held, rest);
        samples.truncate(wanted);
        self.first_frame += CHUNK_FRAMES;
        Ok(Chunk { samples, first_frame, own_frames: lead_frames..lead_frames + CHUNK_FRAMES })
    }

    fn fill(&mut self, wanted: usize) -> Result<(), E> {
        let mut block = Vec::new();
        while self.held.len() < wanted && !self.has_read_all {
            block.clear();
            self.has_read_all = !(self.read)(&mut block)?;
            self.resampler.push(&block, &mut self.held);
            if self.has_read_all {
                self.resampler.finish(&mut self.held);
            }
        }
        Ok(())
    }
}

pub(crate) struct Chunk {
    /// With the margins.
    samples: Vec<f32>,
    /// Where its own frames start in the whole stream.
    pub first_frame: usize,
    /// The frames of `samples` between the margins.
    own_frames: Range<usize>,
}

impl Chunk {
    /// Without the margins.
    pub(crate) fn frame_count(&self) -> usize {
        self.own_frames.len()
    }

    /// What is heard in some of its own frames, which count from 0.
    pub(crate) fn hear(&self, frames: Range<usize>, tuning: Tuning) -> Vec<Frame> {
        if frames.is_empty() {
            return Vec::new();
        }
        let frames = self.own_frames.start + frames.start..self.own_frames.start + frames.end;
        let first = frames.start.saturating_sub(MARGIN_FRAMES);
        let end_sample = self.samples.len().min((frames.end + MARGIN_FRAMES) * FRAME_SAMPLES);
        let features::Features { mut rows, levels_db, brightness_db } =
            features::extract(&self.samples[first * FRAME_SAMPLES..end_sample], tuning);
        while !(rows.len() / ROW_WIDTH).is_multiple_of(ROW_MULTIPLE) {
            rows.extend_from_within(rows.len() - ROW_WIDTH..);
        }
        let wanted = frames.start - first..frames.end - first;
        let seen_start = wanted.start.saturating_sub(CONTEXT_FRAMES) / FRAME_MULTIPLE * FRAME_MULTIPLE;
        let seen_end = (wanted.end + CONTEXT_FRAMES).next_multiple_of(FRAME_MULTIPLE);
        let value_at = |frame: usize| (frame / FRAMES_PER_ROW * ROW_WIDTH).min(rows.len());
        let scores = network::run(&rows[value_at(seen_start)..value_at(seen_end)], tuning);
        let (scores, _) = scores.as_chunks::<{ Phone::COUNT }>();
        let hear = |frame: usize| {
            let mut heard = Frame::new(&scores[frame - seen_start], levels_db[frame]);
            heard.brightness_db = brightness_db[frame].round() as i8;
            if heard.likeliest().is_vowel()
                && let Some(measured) = periodicity::measure(&self.samples, first + frame)
            {
                heard.periodicity_percent = Some(measured.percent);
                heard.pitch_steps = measured.pitch_steps;
            }
            heard
        };
        wanted.map(hear).collect()
    }

    /// That of one of its own frames.
    pub(crate) fn periodicity(&self, frame: usize) -> Option<Periodicity> {
        periodicity::measure(&self.samples, self.own_frames.start + frame)
    }
}
