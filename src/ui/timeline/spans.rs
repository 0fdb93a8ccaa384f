//! Moving and resizing something that has a start and an end.

use std::ops::Range;

use eframe::egui::CursorIcon;

use super::{Axis, GRAB_DISTANCE};
use crate::engine::ActingItem;
use crate::studio::Studio;

/// A shorter span could no longer be seen or picked.
pub(super) const SHORTEST_S: f64 = ActingItem::SHORTEST_S;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Start,
    Whole,
    End,
}

/// A span as it was when the pointer took hold of it.
#[derive(Clone)]
pub(super) struct SpanGrip {
    pub part: Part,
    span_s: Range<f64>,
    taken_at_s: f64,
}

impl SpanGrip {
    /// `None` if the time is not on the span. A narrow span keeps its middle for moving.
    pub fn at(span_s: Range<f64>, seconds: f64, axis: &Axis) -> Option<Self> {
        let reach_s = f64::from(GRAB_DISTANCE) * axis.seconds_per_point();
        let inner_reach_s = reach_s.min((span_s.end - span_s.start) / 4.0);
        let part = if !(span_s.start - reach_s / 2.0..=span_s.end + reach_s / 2.0).contains(&seconds) {
            return None;
        } else if seconds < span_s.start + inner_reach_s {
            Part::Start
        } else if seconds > span_s.end - inner_reach_s {
            Part::End
        } else {
            Part::Whole
        };
        Some(Self { part, span_s, taken_at_s: seconds })
    }

    /// Of the things that a time is on, the selected one, or else the one whose middle is nearest.
    pub fn pick<T>(
        things: impl Iterator<Item = (T, Range<f64>)>,
        is_selected: impl Fn(&T) -> bool,
        seconds: f64,
        axis: &Axis,
    ) -> Option<(T, Self)> {
        let distance_s = |(thing, grip): &(T, Self)| {
            if is_selected(thing) {
                -1.0
            } else {
                (grip.span_s.start.midpoint(grip.span_s.end) - seconds).abs()
            }
        };
        things
            .filter_map(|(thing, span_s)| Some((thing, Self::at(span_s, seconds, axis)?)))
            .min_by(|a, b| distance_s(a).total_cmp(&distance_s(b)))
    }

    pub fn cursor(&self) -> CursorIcon {
        if self.part == Part::Whole { CursorIcon::Grab } else { CursorIcon::ResizeHorizontal }
    }

    /// How far the held part has moved, with the pointer at a time.
    pub fn moved_by_s(&self, seconds: f64, studio: &Studio) -> f64 {
        let held_s = if self.part == Part::End { self.span_s.end } else { self.span_s.start };
        studio.snapped_s(held_s + seconds - self.taken_at_s) - held_s
    }

    /// The span with the pointer at a time. It stays in the line, and its ends do not cross.
    pub fn dragged_to(&self, seconds: f64, studio: &Studio) -> Range<f64> {
        let Range { start, end } = self.span_s;
        let by_s = self.moved_by_s(seconds, studio);
        match self.part {
            Part::Start => (start + by_s).min(end - SHORTEST_S).max(0.0)..end,
            Part::End => start..(end + by_s).max(start + SHORTEST_S),
            Part::Whole => {
                let by_s = by_s.min(studio.duration_s() - SHORTEST_S - start).max(-start);
                start + by_s..end + by_s
            }
        }
    }
}
