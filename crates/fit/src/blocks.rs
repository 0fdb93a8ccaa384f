//! Cutting takes into blocks, and holding some back to measure the error on.

use std::ops::Range;

use crate::{Match, Placement, Take};

/// Takes are cut into blocks of about this length, and every fifth with speech is held back.
const BLOCK_S: f64 = 1.5;
const HELD_BACK_EVERY: usize = 5;

pub(crate) fn blocks(found: &Match) -> impl Iterator<Item = Range<f64>> {
    found.used.iter().flat_map(|span_s| {
        let count = ((span_s.end - span_s.start) / BLOCK_S).round().max(1.0);
        let edge_s = move |block: usize| span_s.start + (span_s.end - span_s.start) * block as f64 / count;
        (0..count as usize).map(move |block| edge_s(block)..edge_s(block + 1))
    })
}

/// The capture's times of the rows that show a block of the audio.
pub(crate) fn row_times_s<'a>(take: &Take<'a>, block: &Range<f64>, placement: Placement) -> &'a [f64] {
    let times_s = take.capture.times_s();
    let row_at = |audio_s| times_s.partition_point(|&time_s| time_s < placement.capture_s(audio_s));
    &times_s[row_at(block.start)..row_at(block.end)]
}

/// Chooses blocks from all over the takes, so that a change of mood falls on both sides.
pub(crate) fn hold_back(takes: &[Take], matches: &mut [Match]) {
    let mut spoken = 0;
    for (take, found) in takes.iter().zip(matches) {
        let mut held_back = Vec::new();
        for block in blocks(found) {
            let middle_s = block.start.midpoint(block.end);
            let has_speech = take.is_speech(middle_s) || !take.events_in(&block).is_empty();
            if has_speech && !row_times_s(take, &block, found.placement).is_empty() {
                if spoken % HELD_BACK_EVERY == 1 {
                    held_back.push(block);
                }
                spoken += 1;
            }
        }
        found.held_back = held_back;
    }
}
