//! A track's events in the audio's time, as motion reads them.

use crate::order;
use crate::track::{Event, LineTiming, Phone, Track, TrackError, Viseme, check_batch};

/// An event in audio time. It lasts until the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub start_s: f64,
    /// In the track.
    pub sample: u64,
    pub weight: f32,
    pub viseme: Viseme,
    /// The sound, if the event's label names one.
    pub phone: Option<Phone>,
    /// Whether it was made or changed by hand.
    pub edited: bool,
    /// False for the rests that are put around a track.
    pub is_event: bool,
}

impl Step {
    fn rest(start_s: f64) -> Self {
        Self {
            start_s,
            sample: 0,
            weight: 1.0,
            viseme: Viseme::Sil,
            phone: None,
            edited: false,
            is_event: false,
        }
    }

    /// It has no time until [`Steps::place_from`] gives it one.
    fn of(event: &Event) -> Self {
        let Event { sample, viseme, weight, edited, .. } = *event;
        Self { start_s: 0.0, sample, weight, viseme, phone: sound_of(event), edited, is_event: true }
    }

    pub fn is_rest(&self) -> bool {
        self.viseme == Viseme::Sil || self.weight == 0.0
    }
}

/// A pronouncing dictionary marks the weak vowels by their stress digit.
fn sound_of(event: &Event) -> Option<Phone> {
    let is_unstressed = event.label.as_deref()?.ends_with('0');
    match event.phone()? {
        Phone::AH if is_unstressed => Some(Phone::AX),
        Phone::IH if is_unstressed => Some(Phone::IX),
        phone => Some(phone),
    }
}

/// A rest since for ever, the events, the rest that ends a held last shape, and a rest that never starts.
///
/// Each change gives the index of the first step that differs, so that what was worked out from the
/// earlier ones can stay.
#[derive(Clone, Debug)]
pub(super) struct Steps {
    steps: Vec<Step>,
    event_count: usize,
    sample_rate: u32,
    end_sample: Option<u64>,
    timing: LineTiming,
    /// 0 holds the last shape for good.
    max_hold_s: f64,
}

impl Steps {
    /// The index of the first event.
    pub const FIRST: usize = 1;

    pub fn new(track: &Track, timing: LineTiming, max_hold_s: f64) -> Self {
        let event_count = track.events().len();
        let mut list = Vec::with_capacity(event_count + 3);
        list.push(Step::rest(f64::NEG_INFINITY));
        list.extend(track.events().iter().map(Step::of));
        let mut steps = Self {
            steps: list,
            event_count,
            sample_rate: track.sample_rate(),
            end_sample: track.end_sample,
            timing,
            max_hold_s,
        };
        steps.place_from(Self::FIRST);
        steps
    }

    pub fn all(&self) -> &[Step] {
        &self.steps
    }

    pub fn event_count(&self) -> usize {
        self.event_count
    }

    pub fn timing(&self) -> LineTiming {
        self.timing
    }

    /// When a sample of the track is heard.
    pub fn audio_seconds(&self, sample: u64) -> f64 {
        self.timing.audio_seconds(sample as f64 / f64::from(self.sample_rate))
    }

    /// When the audio ends, if that is known.
    pub fn audio_end_s(&self) -> Option<f64> {
        self.end_sample.map(|sample| self.audio_seconds(sample))
    }

    /// When the last shape has settled, if there is one. A track that is baked without its audio lasts so long.
    pub fn settled_s(&self) -> Option<f64> {
        (self.event_count > 0).then(|| self.last_event().start_s + Track::SETTLING_S / self.timing.rate)
    }

    /// Without events, the rest since for ever.
    pub fn last_event(&self) -> &Step {
        &self.steps[self.event_count]
    }

    pub fn retime(&mut self, timing: LineTiming, max_hold_s: f64) -> usize {
        let first_changed = if timing == self.timing { Self::FIRST + self.event_count } else { Self::FIRST };
        self.timing = timing;
        self.max_hold_s = max_hold_s;
        self.place_from(first_changed);
        first_changed
    }

    /// Drops the events from a sample on, if one is given, and adds a batch. A refused batch changes nothing.
    pub fn revise(&mut self, drop_from: Option<u64>, batch: &[Event]) -> Result<usize, TrackError> {
        let events = &self.steps[Self::FIRST..][..self.event_count];
        let kept = match drop_from {
            Some(sample) => &events[..events.partition_point(|step| step.sample < sample)],
            None => events,
        };
        check_batch(batch, kept.len(), self.sample_rate)?;
        let earliest = batch.iter().map(|event| event.sample).min().unwrap_or(u64::MAX);
        let first_changed = Self::FIRST + kept.partition_point(|step| step.sample <= earliest);
        let kept_count = kept.len();

        self.steps.truncate(Self::FIRST + kept_count);
        self.steps.extend(batch.iter().map(Step::of));
        order::sort_by_key(&mut self.steps[first_changed..], |step| step.sample);
        self.event_count = kept_count + batch.len();
        self.place_from(first_changed);
        Ok(first_changed)
    }

    /// Gives the events from an index on their times, and ends the list anew.
    fn place_from(&mut self, first: usize) {
        self.steps.truncate(Self::FIRST + self.event_count);
        let seconds_per_sample = 1.0 / (f64::from(self.sample_rate) * self.timing.rate);
        let start_s = self.timing.audio_seconds(0.0);
        for step in &mut self.steps[first..] {
            step.start_s = start_s + step.sample as f64 * seconds_per_sample;
        }
        let last = *self.last_event();
        if self.max_hold_s > 0.0 && !last.is_rest() {
            self.steps.push(Step::rest(last.start_s + self.max_hold_s));
        }
        self.steps.push(Step::rest(f64::INFINITY));
    }
}
