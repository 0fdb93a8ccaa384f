//! The `.mpline` file: one line as it was approved, for a game to play.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::acting::LineActing;
use super::cues::Cues;
use super::inputs::Inputs;
use super::keys::KeyCurve;
use super::stored_layer::StoredLayer;
use crate::track::{Event, LineTiming, MAX_SECONDS, Prosody, Track, Viseme, Word};

/// Resampling or compressing a sound may change its length by this much.
const LENGTH_SLACK_S: f64 = 0.015;
/// About 2,000 samples at 16 kHz.
const MOST_PADDING_S: f64 = 0.13;

/// All that decides a line's face besides its preset. [`super::LipSync::play_line`] plays it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayableLine {
    /// Its visemes, words and accents. A file keeps no doubts and no marks of hand work.
    pub track: Track,
    /// Its layers, cues, acting, hand keys and timing.
    pub inputs: Inputs,
    /// The take that it was exported for, if that is known.
    pub recording: Option<LineRecording>,
}

/// What a game needs to find a sound's line, and to notice that the sound is another take.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LineRecording {
    /// The file's name, without its folders.
    pub file: String,
    /// Its length.
    pub seconds: f64,
}

/// Why a line file was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LineFileError {
    /// It is some other file.
    #[error("it is not a line file; export the line in the format `mpline`")]
    NotALine,
    /// Its version.
    #[error("it is version {0}, from a newer Mouthpiece; this one reads up to version {newest}", newest = PlayableLine::VERSION)]
    Newer(u64),
    /// It is cut short, or a value is wrong.
    #[error("{0}")]
    Invalid(String),
}

/// A line is out of date: its sound has been recorded or cut again since it was exported.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("it was made for a take of {line_s:.2} s, but the sound lasts {sound_s:.2} s; export it again")]
pub struct OtherTake {
    /// The length that the line expects.
    pub line_s: f64,
    /// The length that was found.
    pub sound_s: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredLine {
    mouthpiece_line: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    recording: Option<LineRecording>,
    sample_rate: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    end_sample: Option<u64>,
    offset_ms: f64,
    rate: f64,
    events: Vec<StoredEvent>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    words: Vec<(u64, u64, SmolStr)>,
    #[serde(default, skip_serializing_if = "Prosody::is_empty")]
    prosody: Prosody,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    emotion: Option<StoredLayer>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    custom: Option<StoredLayer>,
    #[serde(default, skip_serializing_if = "Cues::is_empty")]
    cues: Cues,
    #[serde(default, skip_serializing_if = "LineActing::is_default")]
    acting: LineActing,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    keys: Vec<KeyCurve>,
}

/// The sample, the viseme, the weight, the label or empty text, and the pinned drawing.
#[derive(Serialize, Deserialize)]
struct StoredEvent(
    u64,
    Viseme,
    f32,
    #[serde(default)] SmolStr,
    #[serde(default, skip_serializing_if = "Option::is_none")] Option<SmolStr>,
);

impl PlayableLine {
    /// The key that opens a file, and holds its version.
    pub const MARK: &str = "mouthpiece_line";
    /// The newest. It added the recording, so a line without one is written as version 1.
    pub const VERSION: u64 = 2;

    /// Reads and checks the text of a `.mpline` file.
    pub fn from_json(text: &str) -> Result<Self, LineFileError> {
        let text = text.trim_start_matches('\u{feff}');
        let file: serde_json::Value = match serde_json::from_str(text) {
            Ok(file) => file,
            Err(error) if text.contains(Self::MARK) => return Err(invalid(error)),
            Err(_) => return Err(LineFileError::NotALine),
        };
        match file.get(Self::MARK).ok_or(LineFileError::NotALine)?.as_u64() {
            Some(1..=Self::VERSION) => {
                let stored: StoredLine = serde_path_to_error::deserialize(&file).map_err(invalid)?;
                stored.into_line()
            }
            Some(0) | None => Err(invalid("its version must be a whole number from 1")),
            Some(newer) => Err(LineFileError::Newer(newer)),
        }
    }

    /// Fails if a sound of this length cannot be the take that the line was made for. Some decoders leave
    /// the padding of an MP3 or AAC file in; say whether this one may have.
    pub fn check_sound(&self, sound_s: f64, may_be_padded: bool) -> Result<(), OtherTake> {
        let (fits, line_s) = match &self.recording {
            Some(LineRecording { seconds, .. }) => {
                let most_extra_s = if may_be_padded { MOST_PADDING_S } else { LENGTH_SLACK_S };
                ((-LENGTH_SLACK_S..=most_extra_s).contains(&(sound_s - seconds)), *seconds)
            }
            None => {
                let timing = self.inputs.timing;
                (self.track.could_be_for(sound_s, timing), timing.audio_seconds(self.track.end_seconds()))
            }
        };
        if fits { Ok(()) } else { Err(OtherTake { line_s, sound_s }) }
    }

    /// The text that [`Self::from_json`] reads, on one line.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&StoredLine::new(self)).expect("every key is text") + "\n"
    }
}

fn invalid(cause: impl ToString) -> LineFileError {
    LineFileError::Invalid(cause.to_string())
}

impl StoredLine {
    fn new(PlayableLine { track, inputs, recording }: &PlayableLine) -> Self {
        let Inputs { emotion, custom, cues, acting, keys, timing, silenced: _ } = inputs;
        let event = |event: &Event| {
            let label = event.label.clone().unwrap_or_default();
            StoredEvent(event.sample, event.viseme, event.weight, label, event.pin.clone())
        };
        let word = |word: &Word| (word.samples.start, word.samples.end, word.text.clone());
        Self {
            mouthpiece_line: if recording.is_some() { PlayableLine::VERSION } else { 1 },
            recording: recording.clone(),
            sample_rate: track.sample_rate(),
            end_sample: track.end_sample,
            offset_ms: timing.offset_ms,
            rate: timing.rate,
            events: track.events().iter().map(event).collect(),
            words: track.words.iter().map(word).collect(),
            prosody: track.prosody.clone(),
            emotion: StoredLayer::of(emotion),
            custom: StoredLayer::of(custom),
            cues: cues.clone(),
            acting: acting.clone(),
            keys: keys.clone(),
        }
    }

    fn into_line(self) -> Result<PlayableLine, LineFileError> {
        if self.recording.as_ref().is_some_and(|recording| recording.seconds < 0.0) {
            return Err(invalid("recording.seconds: a length cannot be negative"));
        }
        let event = |StoredEvent(sample, viseme, weight, label, pin)| {
            let label = if label.is_empty() { None } else { Some(label) };
            Event { label, pin, ..Event::new(sample, viseme, weight) }
        };
        let events = self.events.into_iter().map(event).collect();
        let mut track = Track::new(self.sample_rate, events).map_err(invalid)?;
        let latest = MAX_SECONDS * u64::from(self.sample_rate);
        let word = |(start, end, text): (u64, u64, SmolStr)| Word {
            samples: start.min(latest)..end.max(start).min(latest),
            text,
        };
        track.end_sample = self.end_sample.map(|end| end.min(latest));
        track.words = self.words.into_iter().map(word).collect();
        track.set_prosody(self.prosody);

        let inputs = Inputs {
            emotion: StoredLayer::into_input(self.emotion).map_err(invalid)?,
            custom: StoredLayer::into_input(self.custom).map_err(invalid)?,
            cues: self.cues,
            acting: self.acting,
            keys: self.keys,
            timing: LineTiming { offset_ms: self.offset_ms, rate: self.rate },
            ..Inputs::default()
        };
        inputs.check().map_err(invalid)?;
        Ok(PlayableLine { track, inputs, recording: self.recording })
    }
}
