//! What an agent did, kept for scrubbing back. The oldest is forgotten, so memory stays flat.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::ExpectedPreset;
use crate::channel::Arkit;
use crate::track::{Event, Track, Viseme};

/// Moments are kept at about this interval, however fast a game sends.
const MOMENT_INTERVAL_S: f64 = 0.015;
const MAX_TURNS: usize = 2000;
/// A turn that never ends forgets its oldest batches past this many events.
pub(super) const MAX_TURN_EVENTS: usize = 4000;

/// The ARKit channels, in a byte each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PackedValues([u8; Arkit::COUNT]);

impl PackedValues {
    const STEPS_PER_UNIT: f32 = 170.0;

    pub fn new(values: &[f32; Arkit::COUNT]) -> Self {
        Self(values.map(|value| (value * Self::STEPS_PER_UNIT + 0.5) as u8))
    }

    pub fn value(&self, channel: Arkit) -> f32 {
        f32::from(self.0[channel as usize]) / Self::STEPS_PER_UNIT
    }

    pub fn values(&self) -> [f32; Arkit::COUNT] {
        Arkit::ALL.map(|channel| self.value(channel))
    }
}

/// One frame of the game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// Seconds since the agent was first heard from.
    pub time_s: f64,
    /// The corrected position in its turn.
    pub position_s: f64,
    /// While playing: how far the raw and the smoothed position have gained on the game's time in this turn.
    pub clock_ms: Option<[f32; 2]>,
    pub viseme: Viseme,
    pub speech_factor: f32,
    pub expected: PackedValues,
    /// Each of these is `None` until the game sends it.
    pub applied: Option<PackedValues>,
    pub emotion: Option<PackedValues>,
    pub custom: Option<PackedValues>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    pub time_s: f64,
    /// How long before its first event was heard it arrived; negative is late. `None` before playback began.
    pub ahead_ms: Option<f64>,
    pub events: Arc<[Event]>,
}

#[derive(Clone, Debug)]
pub struct Turn {
    pub number: i32,
    pub start_s: f64,
    pub sample_rate: u32,
    pub preset: ExpectedPreset,
    pub batches: VecDeque<Batch>,
    /// When it ended, and the corrected position then.
    pub end: Option<(f64, f64)>,
}

impl Turn {
    pub(super) fn add(&mut self, batch: Batch) {
        self.batches.push_back(batch);
        let mut events: usize = self.batches.iter().map(|batch| batch.events.len()).sum();
        while events > MAX_TURN_EVENTS && self.batches.len() > 2 {
            events -= self.batches.pop_front().map_or(0, |oldest| oldest.events.len());
        }
    }

    /// The events that had arrived by a time. Once the turn has ended, they stop where it did.
    pub(crate) fn track_at(&self, time_s: f64) -> Track {
        let end_sample = self
            .end
            .filter(|&(ended_s, _)| ended_s <= time_s)
            .map(|(_, at_s)| (at_s * f64::from(self.sample_rate)) as u64);
        self.track(time_s, end_sample)
    }

    /// Every event that arrived, whether or not it was played.
    pub(crate) fn whole_track(&self) -> Track {
        self.track(f64::INFINITY, None)
    }

    fn track(&self, arrived_by_s: f64, end_sample: Option<u64>) -> Track {
        let arrived = self
            .batches
            .iter()
            .filter(|batch| batch.time_s <= arrived_by_s)
            .flat_map(|batch| batch.events.iter());
        let played = arrived.filter(|event| end_sample.is_none_or(|end| event.sample < end)).cloned();
        let rest = end_sample.map(|end| Event::new(end, Viseme::Sil, 1.0));
        // Only a turn that has run for over four hours is refused, and then shows at rest.
        Track::new(self.sample_rate, played.chain(rest).collect()).unwrap_or_default()
    }
}

#[derive(Debug, Default)]
pub struct History {
    moments: VecDeque<Moment>,
    turns: VecDeque<Turn>,
    max_moments: usize,
    /// The applied faces that a simulated remedy holds back, with when each is due.
    delayed: VecDeque<(f64, Option<PackedValues>)>,
}

impl History {
    pub(super) fn limit(&mut self, max_moments: usize) {
        self.max_moments = max_moments;
        self.moments.drain(..self.moments.len().saturating_sub(max_moments));
        self.moments.shrink_to(max_moments);
    }

    /// Later messages of one frame complete its moment; a moment too soon after that is not kept.
    pub(super) fn wants_moment_at(&self, time_s: f64) -> bool {
        self.moments.back().is_none_or(|last| !(0.001..MOMENT_INTERVAL_S).contains(&(time_s - last.time_s)))
    }

    pub(super) fn add_moment(&mut self, mut moment: Moment) {
        if let Some(same_frame) = self.moments.pop_back_if(|last| moment.time_s - last.time_s < 0.001) {
            moment.time_s = same_frame.time_s;
        }
        self.moments.drain(..(self.moments.len() + 1).saturating_sub(self.max_moments.max(1)));
        self.moments.push_back(moment);
        let oldest_s = self.span_s().start;
        while self.turns.len() > MAX_TURNS
            || self.turns.get(1).is_some_and(|second| second.start_s <= oldest_s)
        {
            self.turns.pop_front();
        }
    }

    /// Moves the newest moment's applied face earlier, or later if `advance_s` is negative.
    pub(super) fn advance_applied(&mut self, advance_s: f64) {
        let Some(newest) = self.moments.back_mut() else { return };
        let now_s = newest.time_s;
        let due_s = now_s - advance_s;
        let applied = newest.applied;
        if advance_s < 0.0 {
            self.delayed.pop_back_if(|(same_frame_s, _)| *same_frame_s >= due_s);
            self.delayed.push_back((due_s, applied));
            while self.delayed.get(1).is_some_and(|&(next_s, _)| next_s <= now_s) {
                self.delayed.pop_front();
            }
            newest.applied = self.delayed[0].1;
        } else {
            for moment in self.moments.iter_mut().rev().take_while(|moment| moment.time_s >= due_s) {
                moment.applied = applied;
            }
        }
    }

    /// A turn that brought nothing is not kept.
    pub(super) fn begin_turn(&mut self, turn: Turn) {
        self.turns.pop_back_if(|last| {
            last.batches.is_empty() && self.moments.back().is_none_or(|moment| moment.time_s <= last.start_s)
        });
        self.turns.push_back(turn);
    }

    pub(super) fn current_turn(&mut self) -> Option<&mut Turn> {
        self.turns.back_mut()
    }

    pub(crate) fn turns(&self) -> &VecDeque<Turn> {
        &self.turns
    }

    pub fn span_s(&self) -> Range<f64> {
        let time_s = |moment: Option<&Moment>| moment.map_or(0.0, |moment| moment.time_s);
        time_s(self.moments.front())..time_s(self.moments.back())
    }

    pub(crate) fn turn_at(&self, time_s: f64) -> Option<&Turn> {
        self.turns.get(self.turns.partition_point(|turn| turn.start_s <= time_s).saturating_sub(1))
    }

    /// The last moment at or before a time, or else the first.
    pub fn moment_at(&self, time_s: f64) -> Option<&Moment> {
        self.moments.get(self.moments.partition_point(|moment| moment.time_s <= time_s).saturating_sub(1))
    }

    /// Evenly thinned to about `most`.
    pub(crate) fn moments(&self, span_s: Range<f64>, most: usize) -> impl Iterator<Item = &Moment> {
        let index = |time_s| self.moments.partition_point(|moment| moment.time_s <= time_s);
        let indices = index(span_s.start)..index(span_s.end).max(index(span_s.start));
        let step = indices.len() / most + 1;
        indices.step_by(step).map(|index| &self.moments[index])
    }
}
