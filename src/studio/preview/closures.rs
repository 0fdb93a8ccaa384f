//! The closures that the face loses in the part of the line that is in view.

use std::ops::Range;

use crate::engine::{Evaluator, lost_closures};
use crate::track::{LineTiming, Track};

/// The checked part starts and ends on multiples of this, so that a pan seldom changes it.
const STEP_S: f64 = 5.0;
/// In a longer view a closure is too narrow to mark, and checking them all would slow a drag.
const LONGEST_VIEW_S: f64 = 60.0;

#[derive(Default)]
pub(crate) struct LostClosures {
    pub(super) part_s: Range<f64>,
    /// The preview's count of builds and the part, when `spans_s` were found.
    found_for: Option<(u64, Range<f64>)>,
    pub spans_s: Vec<Range<f64>>,
}

impl LostClosures {
    /// The part to check for a view, unless it is the one that is checked already.
    pub fn new_part_for(&self, shown_s: &Range<f64>) -> Option<Range<f64>> {
        let part_s = if shown_s.end - shown_s.start <= LONGEST_VIEW_S {
            (shown_s.start / STEP_S).floor() * STEP_S..(shown_s.end / STEP_S).ceil() * STEP_S
        } else {
            Range::default()
        };
        (part_s != self.part_s).then_some(part_s)
    }

    pub(super) fn follow(
        &mut self,
        build_count: u64,
        evaluator: &mut Evaluator,
        track: &Track,
        timing: LineTiming,
    ) {
        let wanted = Some((build_count, self.part_s.clone()));
        if self.found_for != wanted {
            self.found_for = wanted;
            self.spans_s = lost_closures(evaluator, track, timing, &self.part_s);
        }
    }
}
