//! What a line knows of its recording, so that a retake is noticed.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::audio::{AudioInfo, VoicePlace};
use crate::formats::Checksum;
use crate::track::{Phone, SmolStr, Track};

/// A way to find the track of a recording.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// The built-in speech recogniser, which also aligns a transcript.
    #[default]
    Neural,
    /// Five shapes from loudness alone.
    Loudness,
    /// The live listener, as it would have heard the recording from a microphone.
    Live,
}

/// A recording's content, whatever its name and date.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fingerprint {
    /// Of the file. While that is the same, there is no need to decode it.
    pub file: Checksum,
    /// Of the decoded sound, which new tags or a lossless copy leave as it was.
    pub sound_crc32: u32,
    pub seconds: f64,
}

impl Fingerprint {
    /// `file` is from before the decoding, and `info` from after it.
    pub fn new(file: Checksum, info: &AudioInfo) -> Self {
        Self { file, sound_crc32: info.checksum, seconds: info.seconds() }
    }

    pub(crate) fn sounds_like(&self, other: &Self) -> bool {
        self.sound_crc32 == other.sound_crc32 && (self.seconds - other.seconds).abs() < 1e-6
    }
}

/// The track file beside a recording, as it was when its timings were last taken or declined.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TrackFile {
    /// The rest of its path is the recording's.
    pub ending: SmolStr,
    /// `None` until it has been read. While this is the same, there is no need to parse it.
    pub file: Option<Checksum>,
    /// `None` if it gave no track.
    pub events_crc32: Option<u32>,
}

impl TrackFile {
    pub(crate) fn unread(path: &Path) -> Self {
        let ending = path.extension().unwrap_or_default().to_string_lossy().into();
        Self { ending, file: None, events_crc32: None }
    }
}

/// Where a line's track came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TrackOrigin {
    /// The recording that the track was made for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<Fingerprint>,
    /// How the recording was analysed; `None` if the track came from a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<Method>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub track_file: Option<TrackFile>,
    /// The channel and audio track that the user chose.
    #[serde(skip_serializing_if = "is_default")]
    pub selection: VoicePlace,
    /// A transcript that the user typed stays when a retake comes with a file of its own.
    #[serde(skip_serializing_if = "is_default")]
    pub transcript_is_typed: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl TrackOrigin {
    /// For a line that was stored without one. Only analysis gives every shape both a label and a weight.
    pub(super) fn guessed(track: &Track) -> Self {
        const LOUDNESS_LABELS: [&str; 5] = ["closed", "mid", "wide", "round", "open"];
        let generated = || track.events().iter().filter(|event| !event.edited);
        let all_labelled = |is_known: fn(&str) -> bool| {
            generated().all(|event| event.label.as_deref().is_some_and(is_known))
        };
        let is_phone = |label: &str| Phone::from_name(label).is_some_and(|phone| phone.name() == label);
        let is_weighted =
            generated().any(|event| event.weight < 1.0) || generated().all(|event| event.is_rest());
        let method = if track.end_sample.is_none() || !is_weighted {
            None
        } else if all_labelled(is_phone) {
            Some(Method::Neural)
        } else {
            all_labelled(|label| LOUDNESS_LABELS.contains(&label)).then_some(Method::Loudness)
        };
        Self { method, ..Self::default() }
    }
}
