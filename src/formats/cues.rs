//! Turning another tool's timed labels into a track.

use std::collections::BTreeMap;

use super::{Content, FormatError, Import};
use crate::track::{Event, MAX_EVENTS, MAX_SECONDS, Track, TrackError, Viseme};

/// Collects cues in seconds. A label with no viseme is kept as a rest, and reported.
#[derive(Default)]
pub(super) struct Cues {
    track: Track,
    events: Vec<Event>,
    unknown: BTreeMap<String, usize>,
}

impl Cues {
    /// The error is a cause, which the reader places in its file.
    pub fn add(
        &mut self,
        start_s: f64,
        label: &str,
        viseme: Option<Viseme>,
        weight: f64,
    ) -> Result<(), String> {
        if start_s < 0.0 {
            return Err(format!("the time {start_s} is negative"));
        } else if start_s > MAX_SECONDS as f64 {
            return Err(TrackError::TooLong { seconds: start_s }.to_string());
        } else if !(0.0..=1.0).contains(&weight) {
            return Err(TrackError::Weight(weight as f32).to_string());
        } else if self.events.len() == MAX_EVENTS {
            return Err(TrackError::TooManyEvents.to_string());
        }
        if viseme.is_none() {
            *self.unknown.entry(label.chars().take(20).collect()).or_default() += 1;
        }
        let event = Event::new(self.track.sample_at(start_s), viseme.unwrap_or(Viseme::Sil), weight as f32);
        let says_more =
            viseme.is_none_or(|viseme| viseme == Viseme::E || !label.eq_ignore_ascii_case(viseme.name()));
        self.events.push(if says_more && !label.is_empty() { event.labelled(label) } else { event });
        Ok(())
    }

    /// Where the audio ends.
    pub fn end_at(&mut self, end_s: f64) {
        self.track.end_sample = Some(self.track.sample_at(end_s.min(MAX_SECONDS as f64)));
    }

    pub fn finish(mut self, format: &'static str) -> Result<Import, FormatError> {
        let mut warnings = Vec::new();
        if !self.unknown.is_empty() {
            let counts: Vec<_> =
                self.unknown.iter().take(8).map(|(label, count)| format!("`{label}` ×{count}")).collect();
            if self.unknown.values().sum::<usize>() == self.events.len() {
                return Err(FormatError::invalid(format!(
                    "none of its labels is a mouth shape: {}",
                    counts.join(", ")
                )));
            }
            warnings.push(format!("unknown labels are kept, and show as rest: {}", counts.join(", ")));
        }
        if !self.events.is_sorted_by_key(|event| event.sample) {
            warnings.push("its events were out of time order, and have been sorted".into());
        }
        self.track.add_batch(self.events)?;
        Ok(Import { format, content: Content::Track(self.track), warnings })
    }
}
