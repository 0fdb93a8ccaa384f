//! The closures that the face loses in the part of the line that is in view.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::engine::{Evaluator, lost_closures};
use crate::track::{LineTiming, Track};

/// One frame checks this much of the line, so that a drag costs the same at any zoom. Slice `n` starts at `n` times it.
const SLICE_S: f64 = 5.0;
/// In a longer view a closure is too narrow to mark.
const LONGEST_VIEW_S: f64 = 60.0;

#[derive(Default)]
pub(crate) struct LostClosures {
    in_view: Range<i64>,
    slices: BTreeMap<i64, Slice>,
}

#[derive(Default)]
struct Slice {
    /// The preview's count of builds when it was checked.
    build_count: Option<u64>,
    spans_s: Vec<Range<f64>>,
}

impl LostClosures {
    /// The slices of a view, unless they are the ones that are checked already.
    pub fn new_slices_for(&self, shown_s: &Range<f64>) -> Option<Range<i64>> {
        let numbers = if shown_s.end - shown_s.start <= LONGEST_VIEW_S {
            (shown_s.start / SLICE_S).floor() as i64..(shown_s.end / SLICE_S).ceil() as i64
        } else {
            Range::default()
        };
        (numbers != self.in_view).then_some(numbers)
    }

    pub fn spans_s(&self) -> impl Iterator<Item = &Range<f64>> {
        self.slices.values().flat_map(|slice| &slice.spans_s)
    }

    pub(super) fn watch(&mut self, numbers: Range<i64>) {
        let slice = |number| (number, self.slices.remove(&number).unwrap_or_default());
        self.slices = numbers.clone().map(slice).collect();
        self.in_view = numbers;
    }

    pub(super) fn are_outdated(&self, build_count: u64) -> bool {
        self.slices.values().any(|slice| slice.build_count != Some(build_count))
    }

    /// Checks the slice that has waited longest, so that during a long drag each has its turn.
    pub(super) fn renew_one(
        &mut self,
        build_count: u64,
        evaluator: &mut Evaluator,
        track: &Track,
        timing: LineTiming,
    ) {
        let outdated = self.slices.iter_mut().filter(|(_, slice)| slice.build_count != Some(build_count));
        if let Some((&number, slice)) = outdated.min_by_key(|(_, slice)| slice.build_count) {
            let start_s = number as f64 * SLICE_S;
            let spans_s = lost_closures(evaluator, track, timing, &(start_s..start_s + SLICE_S));
            *slice = Slice { build_count: Some(build_count), spans_s };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Inputs, Preset};
    use crate::track::{Event, Viseme};

    #[test]
    fn during_a_drag_each_closure_in_view_is_found_once() {
        // Too faint to shut the lips. One starts on the edge of a slice, and one lies across another.
        let closure = |start| [Event::new(start, Viseme::PP, 0.01), Event::new(start + 20, Viseme::Aa, 1.0)];
        let mut events = vec![Event::new(0, Viseme::Aa, 1.0)];
        events.extend([1000, 5000, 9990, 12_000, 21_000].into_iter().flat_map(closure));
        let track = Track::new(1000, events).unwrap();
        let mut preset = Preset::natural();
        preset.articulation.seal_closures = false;
        preset.envelope.max_hold_ms = 2000.0;
        let inputs = Inputs::unacted();
        let evaluator = &mut Evaluator::new(&track, &preset, &inputs);

        let mut lost = LostClosures::default();
        lost.watch(lost.new_slices_for(&(0.0..14.0)).unwrap());
        for build_count in 1..=3 {
            lost.renew_one(build_count, evaluator, &track, inputs.timing);
        }
        assert_eq!(Vec::from_iter(lost.spans_s().map(|span_s| span_s.start)), [1.0, 5.0, 9.99, 12.0]);
        for _ in 0..2 {
            assert!(lost.are_outdated(3));
            lost.renew_one(3, evaluator, &track, inputs.timing);
        }
        assert!(!lost.are_outdated(3));
    }
}
