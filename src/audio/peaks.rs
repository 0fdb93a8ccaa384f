//! The outline of a waveform at any zoom, in time that does not depend on the span.

use std::ops::Range;

/// Samples per entry of the finest level.
const BUCKET: usize = 256;
/// Entries of one level per entry of the next.
const FAN_IN: usize = 4;

/// The lowest and highest sample.
pub(super) type Peak = [i16; 2];

#[derive(Debug, Default)]
pub(super) struct Peaks {
    levels: Vec<Vec<Peak>>,
}

fn of_samples(samples: &[i16]) -> Peak {
    samples.iter().fold([0, 0], |[low, high], &sample| [low.min(sample), high.max(sample)])
}

fn merge(peaks: &[Peak]) -> Peak {
    of_samples(peaks.as_flattened())
}

impl Peaks {
    pub fn new(samples: &[i16]) -> Self {
        let mut levels = vec![samples.chunks(BUCKET).map(of_samples).collect::<Vec<_>>()];
        while let Some(finer) = levels.last().filter(|level| level.len() > 1) {
            levels.push(finer.chunks(FAN_IN).map(merge).collect());
        }
        Self { levels }
    }

    /// The peak of `samples[range]`; a long range is widened to whole buckets.
    pub fn over(&self, samples: &[i16], range: Range<usize>) -> Peak {
        let Some(level) = (range.len() / (2 * BUCKET)).checked_ilog(FAN_IN) else {
            return of_samples(&samples[range]);
        };
        let bucket = BUCKET * FAN_IN.pow(level);
        merge(&self.levels[level as usize][range.start / bucket..range.end.div_ceil(bucket)])
    }
}
