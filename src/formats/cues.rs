//! Turning another tool's timed labels into a track. Errors are causes, which the reader places in its file.

use std::collections::BTreeMap;
use std::ops::Range;

use super::text::{excerpt, some_of};
use super::{Content, FormatError, Import};
use crate::track::{
    Accent, Event, MAX_EVENTS, MAX_SECONDS, Phrase, Prosody, Track, TrackError, Viseme, Word,
};
use mouthpiece_speech::median::median;

pub(super) const OUT_OF_ORDER: &str = "its events were out of time order, and have been sorted";

/// Collects cues in seconds. A label with no viseme is kept as a rest, and reported.
#[derive(Default)]
pub(super) struct Cues {
    track: Track,
    events: Vec<Event>,
    prosody: Prosody,
    unknown: BTreeMap<String, usize>,
    /// Where the newest span ends, and the shortest gap after it that is a pause.
    open_span: Option<(f64, f64)>,
    pub warnings: Vec<String>,
}

impl Cues {
    pub(crate) fn at_rate(sample_rate: u32) -> Result<Self, TrackError> {
        Ok(Self { track: Track::new(sample_rate, Vec::new())?, ..Self::default() })
    }

    fn sample_at(&self, seconds: f64) -> Result<u64, String> {
        if seconds < 0.0 {
            Err(format!("the time {seconds} is negative"))
        } else if seconds > MAX_SECONDS as f64 {
            Err(TrackError::TooLong { seconds }.to_string())
        } else {
            Ok(self.track.sample_at(seconds))
        }
    }

    /// A shape that lasts until the next. `label` is empty where it would only repeat the viseme.
    pub fn add(
        &mut self,
        start_s: f64,
        label: &str,
        viseme: Option<Viseme>,
        weight: f64,
    ) -> Result<(), String> {
        if let Some((end_s, pause_s)) = self.open_span.take()
            && start_s - end_s >= pause_s
        {
            self.rest(end_s)?;
        }
        let sample = self.sample_at(start_s)?;
        if !(0.0..=1.0).contains(&weight) {
            return Err(TrackError::Weight(weight as f32).to_string());
        } else if self.events.len() == MAX_EVENTS {
            return Err(TrackError::TooManyEvents.to_string());
        }
        if viseme.is_none() {
            *self.unknown.entry(excerpt(label)).or_default() += 1;
        }
        let event = Event::new(sample, viseme.unwrap_or(Viseme::Sil), weight as f32);
        self.events.push(if label.is_empty() { event } else { event.labelled(label) });
        Ok(())
    }

    pub fn rest(&mut self, start_s: f64) -> Result<(), String> {
        self.add(start_s, "", Some(Viseme::Sil), 1.0)
    }

    /// The newest shape ends here. A rest follows, unless the next shape comes within `pause_s`.
    pub(crate) fn close(&mut self, end_s: f64, pause_s: f64) -> Result<(), String> {
        let end = self.sample_at(end_s)?;
        match self.events.last() {
            Some(last) if end < last.sample => return Err(format!("it ends at {end_s} s, before it starts")),
            Some(last) if !last.is_rest() || last.label.is_some() && self.is_unknown(last) => {
                self.open_span = Some((end_s, pause_s));
            }
            _ => {}
        }
        Ok(())
    }

    fn is_unknown(&self, event: &Event) -> bool {
        event.label.as_ref().is_some_and(|label| self.unknown.contains_key(&excerpt(label)))
    }

    pub(crate) fn add_word(&mut self, start_s: f64, end_s: f64, text: &str) -> Result<(), String> {
        let samples = self.sample_at(start_s)?..self.sample_at(end_s.max(start_s))?;
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if self.track.words.len() == MAX_EVENTS {
            return Err(TrackError::TooManyEvents.to_string());
        } else if !text.is_empty() {
            self.track.words.push(Word { samples, text: text.into() });
        }
        Ok(())
    }

    pub(crate) fn add_accent(&mut self, at_s: f64, strength: f64) -> Result<(), String> {
        if !(0.0..=1.0).contains(&strength) {
            return Err(format!("its strength is {strength}; it goes from 0 to 1"));
        } else if self.prosody.accents.len() == MAX_EVENTS {
            return Err(TrackError::TooManyEvents.to_string());
        }
        self.prosody.accents.push(Accent { sample: self.sample_at(at_s)?, strength: strength as f32 });
        Ok(())
    }

    pub(crate) fn add_phrase(&mut self, span_s: Range<f64>, rise: f64) -> Result<(), String> {
        let start = self.sample_at(span_s.start)?;
        let end = self.sample_at(span_s.end)?;
        if end < start {
            return Err(format!("it ends at {} s, before it starts", span_s.end));
        } else if !(-1.0..=1.0).contains(&rise) {
            return Err(format!("its rise is {rise}; it goes from -1 to 1"));
        } else if self.prosody.phrases.len() == MAX_EVENTS {
            return Err(TrackError::TooManyEvents.to_string());
        }
        self.prosody.phrases.push(Phrase { start, end, rise: rise as f32 });
        Ok(())
    }

    /// The audio lasts at least until here.
    pub(crate) fn end_at(&mut self, end_s: f64) {
        let end = self.track.sample_at(end_s.min(MAX_SECONDS as f64));
        self.track.end_sample = self.track.end_sample.max(Some(end));
    }

    pub fn finish(mut self, format: &'static str) -> Result<Import, FormatError> {
        if let Some((end_s, _)) = self.open_span.take() {
            self.rest(end_s)?;
        }
        if !self.unknown.is_empty() {
            let counts = some_of(self.unknown.iter().map(|(label, count)| format!("`{label}` ×{count}")));
            if self.events.iter().all(Event::is_rest) {
                return Err(FormatError::invalid(format!("none of its labels is a mouth shape: {counts}")));
            }
            self.warnings.push(format!("unknown labels are kept, and show as rest: {counts}"));
        }
        if !self.events.is_sorted_by_key(|event| event.sample) {
            self.warnings.push(OUT_OF_ORDER.into());
        }
        self.track.add_batch(self.events)?;
        self.track.set_prosody(self.prosody);
        self.track.words.sort_by_key(|word| word.samples.start);
        self.warnings.extend(absurd_pace(&self.track));
        Ok(Import { warnings: self.warnings, ..Import::new(format, Content::Track(self.track)) })
    }
}

/// The middle of the steps between rising times, if there are enough steps to judge by.
pub(super) fn typical_step(steps: impl Iterator<Item = f64>, enough: usize) -> Option<f64> {
    let steps: Vec<f64> = steps.filter(|&step| step > 0.0).collect();
    if steps.len() < enough { None } else { median(steps) }
}

/// Speech has about ten shapes a second, so a wrong unit shows even without the audio.
fn absurd_pace(track: &Track) -> Option<String> {
    let shapes = track.events().windows(2).filter(|pair| !pair[0].is_rest());
    let typical_s = typical_step(shapes.map(|pair| track.seconds(pair[1].sample - pair[0].sample)), 4)?;
    let unit = match typical_s {
        ..0.001 => "seconds, where its format has milliseconds",
        ..2.0 => return None,
        ..20.0 => "frames or hundredths of a second",
        _ => "milliseconds",
    };
    Some(format!("a typical shape in it lasts {typical_s:.4} s; its times are probably in {unit}"))
}
