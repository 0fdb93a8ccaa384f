//! Animation that comes from elsewhere, such as a facial capture.

use crate::channel::Channel;

/// Channel values over time. They are joined by straight lines; the first and last rows hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curves {
    channels: Vec<Channel>,
    times_s: Vec<f64>,
    /// One row of `channels.len()` values for each time.
    values: Vec<f32>,
    /// For each channel, whether its value ever changes.
    changes: Vec<bool>,
}

impl Curves {
    /// Curves with no rows yet.
    pub fn new(channels: Vec<Channel>) -> Self {
        Self { changes: vec![false; channels.len()], channels, ..Self::default() }
    }

    /// Adds a row, with each value clamped to the range of its channel's kind. Returns false, adding
    /// nothing, if its time is earlier than the last, its length is wrong, or a number is not finite.
    #[must_use]
    pub fn push_row(&mut self, time_s: f64, row: &[f32]) -> bool {
        let in_order = time_s.is_finite() && self.times_s.last().is_none_or(|&last| last <= time_s);
        let fits = in_order && row.len() == self.channels.len() && row.iter().all(|value| value.is_finite());
        if fits {
            self.times_s.push(time_s);
            let clamped = row.iter().zip(&self.channels).map(|(&value, channel)| channel.kind().clamp(value));
            self.values.extend(clamped);
            let latest = &self.values[self.values.len() - row.len()..];
            for ((changes, first), latest) in self.changes.iter_mut().zip(&self.values).zip(latest) {
                *changes |= first != latest;
            }
        }
        fits
    }

    /// In the order of a row's values.
    pub fn channels(&self) -> &[Channel] {
        &self.channels
    }

    /// Those of its channels that do not keep one value throughout.
    pub(super) fn animated(&self) -> impl Iterator<Item = &Channel> {
        self.channels.iter().zip(&self.changes).filter(|(_, changes)| **changes).map(|(channel, _)| channel)
    }

    /// The time of each row.
    pub fn times_s(&self) -> &[f64] {
        &self.times_s
    }

    /// Each row's time and values.
    pub fn rows(&self) -> impl Iterator<Item = (f64, &[f32])> {
        self.times_s.iter().enumerate().map(|(index, &time_s)| (time_s, self.row(index)))
    }

    /// Each channel's value at a time. Without rows there are none.
    pub fn sample(&self, time_s: f64) -> impl Iterator<Item = f32> {
        let after = self.times_s.partition_point(|&time| time <= time_s);
        let from = after.saturating_sub(1);
        let to = after.min(self.times_s.len().saturating_sub(1));
        let share = if from < to {
            (time_s - self.times_s[from]) / (self.times_s[to] - self.times_s[from])
        } else {
            0.0
        };
        self.row(from).iter().zip(self.row(to)).map(move |(a, b)| a + (b - a) * share as f32)
    }

    fn row(&self, index: usize) -> &[f32] {
        let width = self.channels.len();
        self.values.get(index * width..(index + 1) * width).unwrap_or_default()
    }
}

/// Goes from 0 to 1 as `share` does, starting and ending slowly.
pub(super) fn smoothstep(share: f64) -> f32 {
    let share = share.clamp(0.0, 1.0);
    (share * share * (3.0 - 2.0 * share)) as f32
}
