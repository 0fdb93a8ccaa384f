//! The outline of a waveform at any zoom, in time that does not depend on the span.

use std::ops::Range;

/// Frames per entry of the finest level.
const BUCKET: usize = 256;
/// Entries of one level per entry of the next.
const FAN_IN: usize = 4;

/// The lowest and highest sample.
pub(super) type Peak = [f32; 2];

#[derive(Debug, Default)]
pub(super) struct Peaks {
    levels: Vec<Vec<Peak>>,
}

pub(super) fn merge(peaks: impl Iterator<Item = Peak>) -> Peak {
    peaks.fold([0.0; 2], |[low, high], peak| [low.min(peak[0]), high.max(peak[1])])
}

impl Peaks {
    pub fn new(frames: usize, mut exact_peak: impl FnMut(Range<usize>) -> Peak) -> Self {
        let buckets = (0..frames).step_by(BUCKET).map(|start| exact_peak(start..frames.min(start + BUCKET)));
        let mut levels = vec![buckets.collect::<Vec<_>>()];
        while let Some(finer) = levels.last().filter(|level| level.len() > 1) {
            levels.push(finer.chunks(FAN_IN).map(|peaks| merge(peaks.iter().copied())).collect());
        }
        Self { levels }
    }

    pub fn whole(&self) -> Peak {
        merge(self.levels.last().into_iter().flatten().copied())
    }

    /// The peak of some frames, widened to whole buckets. `None` if they are too few for that.
    pub fn over(&self, frames: Range<usize>) -> Option<Peak> {
        let level = (frames.len() / (2 * BUCKET)).checked_ilog(FAN_IN)?;
        let bucket = BUCKET * FAN_IN.pow(level);
        let buckets = &self.levels[level as usize][frames.start / bucket..frames.end.div_ceil(bucket)];
        Some(merge(buckets.iter().copied()))
    }
}
