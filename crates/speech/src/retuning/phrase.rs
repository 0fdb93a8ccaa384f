//! The stretches of loud sound between pauses, each of which may have a voice of its own.

use std::ops::Range;

use crate::frame::Frame;

/// Only frames this close to the loudest are judged.
const LOUD_RANGE_DB: i8 = 25;
/// The voice may change at a pause of this length.
const PAUSE_FRAMES: usize = 35;
/// A phrase is judged by its least clear part of this length.
const TRIAL_FRAMES: usize = 200;

pub(super) struct Phrase {
    /// It reaches to the middle of the pause on each side.
    pub span: Range<usize>,
    pub loud: Vec<usize>,
}

pub(super) fn phrases(frames: &[Frame], peak_db: i8) -> Vec<Phrase> {
    let is_loud = |&frame: &usize| frames[frame].level_db >= peak_db.saturating_sub(LOUD_RANGE_DB);
    let all_loud: Vec<usize> = (0..frames.len()).filter(is_loud).collect();
    let mut phrases: Vec<Phrase> = Vec::new();
    for loud in all_loud.chunk_by(|earlier, later| later - earlier <= PAUSE_FRAMES) {
        let mut start = 0;
        if let Some(before) = phrases.last_mut() {
            start = before.loud[before.loud.len() - 1].midpoint(loud[0]);
            before.span.end = start;
        }
        phrases.push(Phrase { span: start..frames.len(), loud: loud.to_vec() });
    }
    phrases
}

/// The part of `loud`, within `TRIAL_FRAMES`, that has the most uncertainty in all.
pub(super) fn least_clear_part<'a>(frames: &[Frame], loud: &'a [usize]) -> &'a [usize] {
    let mut uncertainty_before = vec![0.0];
    for (index, &frame) in loud.iter().enumerate() {
        uncertainty_before
            .push(uncertainty_before[index] + 1.0 - frames[frame].likeliest_sound_probability());
    }
    let part_from = |first: usize| first..loud.partition_point(|&frame| frame < loud[first] + TRIAL_FRAMES);
    let uncertainty = |part: &Range<usize>| uncertainty_before[part.end] - uncertainty_before[part.start];
    let least_clear =
        (0..loud.len()).map(part_from).max_by(|a, b| f32::total_cmp(&uncertainty(a), &uncertainty(b)));
    &loud[least_clear.unwrap_or_default()]
}
