//! One line as a project file stores it.

use std::ops::Range;

use serde::ser::Error;
use serde::{Deserialize, Serialize, Serializer};

use super::folder::Folder;
use super::script::StoredScripted;
use super::takes::StoredTakes;
use crate::engine::{Cues, Inputs, KeyCurve, LineActing, StoredLayer, StoredRow};
use crate::formats::{Checksum, FormatError};
use crate::project::{Approval, AudioRef, CharacterId, Line, LineId, Takes, TrackOrigin};
use crate::track::{Accent, Event, LineTiming, Phrase, Prosody, SmolStr, Track, Viseme, Word};

/// No path can be spelled like this on Windows, and none is likely to be elsewhere.
const DEMO_AUDIO: &str = "<demo>";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredLine {
    /// Left out, it is made from the name.
    #[serde(default)]
    id: LineId,
    #[serde(default)]
    character: CharacterId,
    name: String,
    audio: Option<String>,
    #[serde(default)]
    origin: Option<TrackOrigin>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    transcript: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scripted: Option<StoredScripted>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    takes: Option<StoredTakes>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    approval: Option<Approval>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    new_take: bool,
    offset_ms: f64,
    rate: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    emotion: Option<StoredLayer<TakeRows>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    custom: Option<StoredLayer<TakeRows>>,
    #[serde(default, skip_serializing_if = "Cues::is_empty")]
    cues: Cues,
    #[serde(default, serialize_with = "one_per_line", skip_serializing_if = "Vec::is_empty")]
    keys: Vec<KeyCurve>,
    #[serde(default, skip_serializing_if = "LineActing::is_default")]
    acting: LineActing,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    expected_error_percent: Option<u8>,
    sample_rate: u32,
    end_sample: Option<u64>,
    #[serde(serialize_with = "one_per_line")]
    events: Vec<StoredEvent>,
    #[serde(default, serialize_with = "one_per_line", skip_serializing_if = "Vec::is_empty")]
    words: Vec<(u64, u64, SmolStr)>,
    #[serde(default, serialize_with = "one_per_line", skip_serializing_if = "Vec::is_empty")]
    doubts: Vec<(u64, u64)>,
    #[serde(default, serialize_with = "one_per_line", skip_serializing_if = "Vec::is_empty")]
    accents: Vec<Accent>,
    #[serde(default, serialize_with = "one_per_line", skip_serializing_if = "Vec::is_empty")]
    phrases: Vec<Phrase>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredEvent {
    sample: u64,
    viseme: Viseme,
    weight: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    label: Option<SmolStr>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pin: Option<SmolStr>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    edited: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    reviewed: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct TakeRows(#[serde(serialize_with = "one_per_line")] Vec<StoredRow>);

impl From<Vec<StoredRow>> for TakeRows {
    fn from(rows: Vec<StoredRow>) -> Self {
        Self(rows)
    }
}

impl AsRef<[StoredRow]> for TakeRows {
    fn as_ref(&self) -> &[StoredRow] {
        &self.0
    }
}

/// Keeps a diff to one line for each item that changed.
fn one_per_line<S: Serializer>(items: &[impl Serialize], serializer: S) -> Result<S::Ok, S::Error> {
    let compact: Vec<_> = items
        .iter()
        .map(serde_json::value::to_raw_value)
        .collect::<Result<_, _>>()
        .map_err(S::Error::custom)?;
    compact.serialize(serializer)
}

/// Of all that is stored of a line and shapes its animation. Its names, files and review marks do not.
pub(in crate::project) fn work_checksum(line: &Line) -> u32 {
    let work = Line {
        id: LineId::default(),
        character: CharacterId::default(),
        name: String::new(),
        audio: None,
        scripted: None,
        takes: Takes::default(),
        approval: None,
        has_new_take: false,
        ..line.clone()
    };
    let mut stored = StoredLine::new(&work, &Folder::default()).expect("it names no file");
    stored.origin = None;
    stored.expected_error_percent = None;
    stored.doubts.clear();
    for event in &mut stored.events {
        event.edited = false;
        event.reviewed = false;
    }
    Checksum::of(&serde_json::to_vec(&stored).expect("a line is valid JSON")).crc32
}

impl StoredLine {
    pub fn new(line: &Line, folder: &Folder) -> Result<Self, FormatError> {
        let Line {
            id,
            character,
            name,
            audio,
            track,
            transcript,
            inputs,
            origin,
            scripted,
            takes,
            approval,
            has_new_take,
        } = line;
        let event = |Event { sample, viseme, weight, label, pin, edited, reviewed }| StoredEvent {
            sample,
            viseme,
            weight,
            label,
            pin,
            edited,
            reviewed,
        };
        let store = |audio: &AudioRef| match audio {
            AudioRef::Demo => Ok(DEMO_AUDIO.into()),
            AudioRef::File(path) => folder.store(path),
        };
        Ok(Self {
            id: id.clone(),
            character: *character,
            name: name.clone(),
            audio: audio.as_ref().map(store).transpose()?,
            origin: Some(origin.clone()),
            transcript: transcript.clone(),
            scripted: scripted.as_deref().map(|row| StoredScripted::new(row, folder)).transpose()?,
            takes: StoredTakes::new(takes, folder)?,
            approval: *approval,
            new_take: *has_new_take,
            offset_ms: inputs.timing.offset_ms,
            rate: inputs.timing.rate,
            emotion: StoredLayer::of(&inputs.emotion),
            custom: StoredLayer::of(&inputs.custom),
            cues: inputs.cues.clone(),
            keys: inputs.keys.clone(),
            acting: inputs.acting.clone(),
            expected_error_percent: track.expected_error_percent,
            sample_rate: track.sample_rate(),
            end_sample: track.end_sample,
            events: track.events().iter().cloned().map(event).collect(),
            words: track
                .words
                .iter()
                .map(|word| (word.samples.start, word.samples.end, word.text.clone()))
                .collect(),
            doubts: track.doubts.iter().map(|doubt| (doubt.start, doubt.end)).collect(),
            accents: track.prosody.accents.clone(),
            phrases: track.prosody.phrases.clone(),
        })
    }

    pub(crate) fn into_line(self, folder: &Folder) -> Result<Line, FormatError> {
        let event = |StoredEvent { sample, viseme, weight, label, pin, edited, reviewed }| Event {
            sample,
            viseme,
            weight,
            label,
            pin,
            edited,
            reviewed,
        };
        let mut track = Track::new(self.sample_rate, self.events.into_iter().map(event).collect())?;
        let latest = crate::track::MAX_SECONDS * u64::from(self.sample_rate);
        let span = |start: u64, end: u64| -> Range<u64> { start.min(latest)..end.max(start).min(latest) };
        track.end_sample = self.end_sample.map(|end| end.min(latest));
        track.words = self
            .words
            .into_iter()
            .map(|(start, end, text)| Word { samples: span(start, end), text })
            .collect();
        track.doubts = self.doubts.into_iter().map(|(start, end)| span(start, end)).collect();
        track.expected_error_percent = self.expected_error_percent.map(|percent| percent.min(100));
        track.set_prosody(Prosody { accents: self.accents, phrases: self.phrases });

        let inputs = Inputs {
            emotion: StoredLayer::into_input(self.emotion).map_err(FormatError::invalid)?,
            custom: StoredLayer::into_input(self.custom).map_err(FormatError::invalid)?,
            cues: self.cues,
            acting: self.acting,
            keys: self.keys,
            timing: LineTiming { offset_ms: self.offset_ms, rate: self.rate },
            ..Inputs::default()
        };
        inputs.check()?;
        Ok(Line {
            id: self.id,
            character: self.character,
            name: self.name,
            audio: self.audio.map(|audio| {
                if audio == DEMO_AUDIO { AudioRef::Demo } else { AudioRef::File(folder.find(&audio)) }
            }),
            origin: self.origin.unwrap_or_else(|| TrackOrigin::guessed(&track)),
            track: track.into(),
            transcript: self.transcript,
            scripted: self.scripted.map(|row| row.into_scripted(folder).into()),
            takes: self.takes.map(|takes| takes.into_takes(folder)).unwrap_or_default(),
            approval: self.approval,
            has_new_take: self.new_take,
            inputs,
        })
    }
}
