//! Between seconds and screen positions.

use std::ops::{Range, RangeInclusive};

use eframe::egui::Rangef;

use crate::project::Line;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Axis {
    pub shown_s: Range<f64>,
    screen: Rangef,
}

impl Axis {
    pub fn new(shown_s: Range<f64>, screen: Rangef) -> Self {
        Self { shown_s, screen }
    }

    pub(crate) fn seconds_per_point(&self) -> f64 {
        (self.shown_s.end - self.shown_s.start) / f64::from(self.screen.span().max(1.0))
    }

    pub fn x(&self, seconds: f64) -> f32 {
        self.screen.min + ((seconds - self.shown_s.start) / self.seconds_per_point()) as f32
    }

    pub fn seconds(&self, x: f32) -> f64 {
        self.shown_s.start + f64::from(x - self.screen.min) * self.seconds_per_point()
    }

    /// Whether any of a span is in view.
    pub fn shows(&self, span_s: &Range<f64>) -> bool {
        span_s.end >= self.shown_s.start && span_s.start <= self.shown_s.end
    }

    /// The indices of a line's events of which some part is in view.
    pub fn events_in_view(&self, line: &Line) -> Range<usize> {
        let first = line.event_at(self.shown_s.start).unwrap_or(0);
        first..line.event_at(self.shown_s.end).map_or(0, |last| last + 1)
    }

    /// The visible part of a span.
    pub(crate) fn x_range(&self, span_s: Range<f64>) -> Rangef {
        Rangef::new(self.screen.clamp(self.x(span_s.start)), self.screen.clamp(self.x(span_s.end)))
    }

    /// The numbers of the multiples of `step_s` that cover the view.
    pub(crate) fn steps(&self, step_s: f64) -> RangeInclusive<i64> {
        (self.shown_s.start / step_s).floor() as i64..=(self.shown_s.end / step_s).ceil() as i64
    }

    /// Spans of `width` points that cover the view. They are fixed in time, so panning does not make them shimmer.
    pub fn columns(&self, width: f32) -> impl Iterator<Item = Range<f64>> + use<> {
        let step_s = self.seconds_per_point() * f64::from(width);
        self.steps(step_s).map(move |number| number as f64 * step_s..(number + 1) as f64 * step_s)
    }
}
