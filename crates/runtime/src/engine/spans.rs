//! Things that last a while and may overlap, found quickly by time.

use std::ops::Range;

use crate::order;

#[derive(Clone, Debug)]
struct Entry<T> {
    span_s: Range<f64>,
    /// The latest end of this entry and all before it.
    reach_s: f64,
    value: T,
}

#[derive(Clone, Debug)]
pub(super) struct Spans<T>(Vec<Entry<T>>);

impl<T> Default for Spans<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> FromIterator<(Range<f64>, T)> for Spans<T> {
    fn from_iter<I: IntoIterator<Item = (Range<f64>, T)>>(spans: I) -> Self {
        let entry = |(span_s, value)| Entry { span_s, reach_s: 0.0, value };
        let mut entries: Vec<_> = spans.into_iter().map(entry).collect();
        order::sort_by(&mut entries, |a, b| a.span_s.start.total_cmp(&b.span_s.start));
        let mut reach_s = f64::NEG_INFINITY;
        for entry in &mut entries {
            reach_s = reach_s.max(entry.span_s.end);
            entry.reach_s = reach_s;
        }
        Self(entries)
    }
}

impl<T> Spans<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that share an instant with a span, its ends included, in the order of their starts.
    pub fn touching(&self, span_s: Range<f64>) -> impl DoubleEndedIterator<Item = &T> + Clone {
        let started = &self.0[..self.0.partition_point(|entry| entry.span_s.start <= span_s.end)];
        let near = &started[started.partition_point(|entry| entry.reach_s < span_s.start)..];
        near.iter().filter(move |entry| entry.span_s.end >= span_s.start).map(|entry| &entry.value)
    }

    pub fn at(&self, time_s: f64) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.touching(time_s..time_s)
    }
}
