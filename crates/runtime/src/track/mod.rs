//! What the mouth does and when: weighted viseme events on a sample clock.

mod edit;
pub mod frames;
mod phone;
mod prosody;
mod timing;
mod viseme;

use std::ops::Range;

use crate::order;
pub use edit::{Clipping, TrackEdit};
pub use phone::Phone;
pub use prosody::{Accent, Phrase, Prosody};
pub use smol_str::SmolStr;
pub use timing::LineTiming;
pub use viseme::Viseme;

/// The most events that one track holds.
pub const MAX_EVENTS: usize = 1_000_000;
/// The longest audio or track: four hours.
pub const MAX_SECONDS: u64 = 4 * 3600;

/// A shape that starts at `sample` and lasts until the next event.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// From the start of the turn's audio.
    pub sample: u64,
    /// The shape.
    pub viseme: Viseme,
    /// How strongly the shape is made, 0–1.
    pub weight: f32,
    /// What its source called it, such as the phone `L` or Rhubarb's `H`.
    pub label: Option<SmolStr>,
    /// The name of a 2D drawing that the animator chose, which shows whatever the viseme.
    pub pin: Option<SmolStr>,
    /// Whether it was made or changed by hand. One that was only carried along by a ripple was not.
    pub edited: bool,
    /// Whether someone chose or approved its shape, which settles a doubt about it.
    pub reviewed: bool,
}

impl Event {
    /// An event with no label and no hand work.
    pub fn new(sample: u64, viseme: Viseme, weight: f32) -> Self {
        Self { sample, viseme, weight, label: None, pin: None, edited: false, reviewed: false }
    }

    /// The same event with a label.
    pub fn labelled(self, label: &str) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// The sound that its label names in ARPAbet. A label that does not suit the viseme is from
    /// another alphabet, as Rhubarb's `B` is.
    pub fn phone(&self) -> Option<Phone> {
        let phone = Phone::from_name(self.label.as_deref()?)?;
        let suits =
            phone == Phone::HH || phone.viseme() == self.viseme || phone.second_viseme() == Some(self.viseme);
        suits.then_some(phone)
    }

    /// Whether it shows no shape.
    pub fn is_rest(&self) -> bool {
        self.viseme == Viseme::Sil || self.weight == 0.0
    }

    /// Whether reanalysis keeps it.
    pub fn is_hand_work(&self) -> bool {
        self.edited || self.reviewed
    }
}

/// A word of the transcript, where it is spoken.
#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    /// When it is spoken.
    pub samples: Range<u64>,
    /// As the transcript spells it.
    pub text: SmolStr,
}

/// Why events were refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TrackError {
    /// More than [`MAX_EVENTS`].
    #[error("it has more than 1,000,000 events, the most that a track holds")]
    TooManyEvents,
    /// An event later than [`MAX_SECONDS`].
    #[error("it has an event at {seconds:.0} s, past the limit of 4 hours; are its times in another unit?")]
    TooLong {
        /// The event's time.
        seconds: f64,
    },
    /// A weight outside 0–1.
    #[error("it has a weight of {0}; weights go from 0 to 1")]
    Weight(f32),
    /// A sample rate of 0.
    #[error("its sample rate is 0")]
    NoSampleRate,
}

/// One turn of speech. Its events are always in time order, with weights in range.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    sample_rate: u32,
    events: Vec<Event>,
    /// Where the audio ends, if the track's source said so.
    pub end_sample: Option<u64>,
    /// In time order; empty without a transcript.
    pub words: Vec<Word>,
    /// Stretches that the recogniser was unsure of, in time order.
    pub doubts: Vec<Range<u64>>,
    /// How much of the speech the recogniser expected to get wrong, 0–100. Edits leave it as it is.
    pub expected_error_percent: Option<u8>,
    /// The voice's accents and phrases. Give it one that was read with [`Self::set_prosody`].
    pub prosody: Prosody,
}

impl Default for Track {
    fn default() -> Self {
        Self {
            sample_rate: 48_000,
            events: Vec::new(),
            end_sample: None,
            words: Vec::new(),
            doubts: Vec::new(),
            expected_error_percent: None,
            prosody: Prosody::default(),
        }
    }
}

impl Track {
    /// How long after the last event the face has come to rest.
    pub(crate) const SETTLING_S: f64 = 1.0;

    /// Events may come in any order; of two at one sample, the later in the list shows.
    pub fn new(sample_rate: u32, events: Vec<Event>) -> Result<Self, TrackError> {
        if sample_rate == 0 {
            return Err(TrackError::NoSampleRate);
        }
        let mut track = Self { sample_rate, ..Self::default() };
        track.add_batch(events)?;
        Ok(track)
    }

    /// Adds events, as a speech engine sends them for each sentence. A refused batch changes nothing.
    pub fn add_batch(&mut self, mut batch: Vec<Event>) -> Result<(), TrackError> {
        check_batch(&batch, self.events.len(), self.sample_rate)?;
        let earliest = batch.iter().map(|event| event.sample).min().unwrap_or(u64::MAX);
        let undisturbed = self.events.partition_point(|event| event.sample <= earliest);
        self.events.append(&mut batch);
        order::sort_by_key(&mut self.events[undisturbed..], |event| event.sample);
        Ok(())
    }

    /// Takes accents and phrases in any order, and brings their numbers into range.
    pub fn set_prosody(&mut self, prosody: Prosody) {
        let latest = MAX_SECONDS * u64::from(self.sample_rate);
        self.prosody = prosody;
        for sample in self.prosody.samples_mut() {
            *sample = latest.min(*sample);
        }
        self.prosody.tidy();
    }

    /// Samples in each second.
    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    /// In time order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// A sample's time.
    pub fn seconds(&self, sample: u64) -> f64 {
        sample as f64 / f64::from(self.sample_rate)
    }

    /// The nearest sample; times before the start give 0.
    pub fn sample_at(&self, seconds: f64) -> u64 {
        (seconds * f64::from(self.sample_rate)).round() as u64
    }

    /// The index of the event in force at a time, if one has started.
    pub fn index_at(&self, seconds: f64) -> Option<usize> {
        self.events.partition_point(|event| self.seconds(event.sample) <= seconds).checked_sub(1)
    }

    /// Whether any event is hand work.
    pub fn has_hand_edits(&self) -> bool {
        self.events.iter().any(Event::is_hand_work)
    }

    /// Whether it rests from start to end, and nobody has said that this is right.
    pub fn never_moves(&self) -> bool {
        !self.events().is_empty()
            && self.events().iter().all(|event| event.is_rest() && !event.is_hand_work())
    }

    /// When the last event starts; 0 with none.
    pub fn last_event_seconds(&self) -> f64 {
        self.events.last().map_or(0.0, |event| self.seconds(event.sample))
    }

    /// Where its audio ends if that is known, and else where its last shape does.
    pub fn end_seconds(&self) -> f64 {
        let is_open = self.events.last().is_some_and(|last| !last.is_rest());
        let end_s = self.end_sample.map(|end| self.seconds(end)).filter(|&s| s > self.last_event_seconds());
        end_s.unwrap_or(self.last_event_seconds() + if is_open { frames::LAST_SHAPE_S } else { 0.0 })
    }

    /// Whether audio of this length could be what it was made for, going by the track alone.
    pub fn could_be_for(&self, audio_s: f64, timing: LineTiming) -> bool {
        // Other tools round a length to frames, and their last shape may outlast the sound.
        const SLACK_S: f64 = 0.2;
        let last_spoken = self.events.iter().rfind(|event| !event.is_rest());
        if last_spoken.is_some_and(|last| timing.audio_seconds(self.seconds(last.sample)) > audio_s + SLACK_S)
        {
            return false;
        }
        // An end on the last event is only where a file's rows stopped.
        let stated_s =
            self.end_sample.map(|end| self.seconds(end)).filter(|&s| s > self.last_event_seconds());
        // A track that was known not to match its audio's clock proves nothing by the length that it states.
        timing != LineTiming::default()
            || stated_s.is_none_or(|stated_s| (stated_s - audio_s).abs() <= SLACK_S)
    }

    /// How long to play or bake it without its audio: time enough for the last shape to settle.
    pub fn settled_seconds(&self) -> f64 {
        (self.last_event_seconds() + Self::SETTLING_S).max(self.seconds(self.end_sample.unwrap_or(0)))
    }
}

/// Whether a batch may join a track that holds `event_count` events.
pub(crate) fn check_batch(batch: &[Event], event_count: usize, sample_rate: u32) -> Result<(), TrackError> {
    if event_count + batch.len() > MAX_EVENTS {
        return Err(TrackError::TooManyEvents);
    }
    for event in batch {
        if !(0.0..=1.0).contains(&event.weight) {
            return Err(TrackError::Weight(event.weight));
        }
        if event.sample > MAX_SECONDS * u64::from(sample_rate) {
            return Err(TrackError::TooLong { seconds: event.sample as f64 / f64::from(sample_rate) });
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_in_any_order_give_the_same_track() {
        for seed in 0..50 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let ordered: Vec<_> =
                (0..40).map(|i| Event::new(i * 100, Viseme::ALL[rng.usize(..15)], 1.0)).collect();
            let mut shuffled = ordered.clone();
            rng.shuffle(&mut shuffled);
            let mut track = Track::default();
            for batch in shuffled.chunks(rng.usize(1..10)) {
                track.add_batch(batch.to_vec()).unwrap();
            }
            assert_eq!(track.events(), ordered);
        }
    }

    #[test]
    fn a_label_is_a_phone_only_where_it_suits_the_viseme() {
        let phone = |viseme, label| Event::new(0, viseme, 1.0).labelled(label).phone();
        assert_eq!(phone(Viseme::Ou, "aw1"), Some(Phone::AW));
        assert_eq!(phone(Viseme::PP, "B"), Some(Phone::B));
        assert_eq!(phone(Viseme::SS, "B"), None);
    }

    #[test]
    fn a_refused_batch_changes_nothing() {
        let mut track = Track::new(100, vec![Event::new(0, Viseme::Aa, 1.0)]).unwrap();
        let before = track.clone();
        let good = Event::new(5, Viseme::PP, 1.0);
        for bad in [
            Event::new(9, Viseme::E, f32::NAN),
            Event::new(9, Viseme::E, 1.5),
            Event::new(1_440_001, Viseme::E, 1.0),
        ] {
            assert!(track.add_batch(vec![good.clone(), bad]).is_err());
        }
        assert_eq!(track.add_batch(vec![good; MAX_EVENTS]), Err(TrackError::TooManyEvents));
        assert_eq!(track, before);
    }
}
