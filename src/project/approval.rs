//! Approving a line as it is. An approval holds checksums of what was seen, so it lapses by itself when any of that
//! changes, however it was changed, and holds again if the change is taken back.
//!
//! It promises that the line still plays as it was seen: the same sound and animation, on the same face.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Character, CharacterId, Document, FaceChoice, Line, face_checksum, file};
use crate::engine::Preset;
use crate::face::FaceSetup;
use crate::formats::{Checksum, character};

/// What a line was when it was approved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Approval {
    /// Of the recording's sound.
    take: Option<u32>,
    /// Of the track, the transcript and all that was added to them.
    work: u32,
    /// Of its character's settings.
    character: u32,
    /// Of the files of its character's face. Approvals from before version 4 have none, and hold for any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    face: Option<u32>,
}

/// Of all about a character that reaches its exports. Its name does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CharacterChecksum {
    settings: u32,
    /// `None` for the built-in face.
    face: Option<u32>,
}

/// How a line stands to its approval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Lapsed(Change),
    Unapproved,
    Approved,
}

/// What is no longer as it was approved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Take,
    Work,
    Character,
    Face,
}

impl Change {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Take => "Its recording has changed since it was approved",
            Self::Work => "Its track, text or layers have changed since it was approved",
            Self::Character => "Its character's preset or face has changed since it was approved",
            Self::Face => "The model or drawings of its character have changed since it was approved",
        }
    }
}

impl Approval {
    pub fn new(line: &Line, character: CharacterChecksum) -> Self {
        let take = line.origin.fingerprint.map(|fingerprint| fingerprint.sound_crc32);
        Self { take, work: file::work_checksum(line), character: character.settings, face: character.face }
    }
}

impl Line {
    /// By what the project holds. A retake that is still only on disk is found by [`crate::jobs::health`].
    pub fn standing(&self, character: CharacterChecksum) -> Standing {
        let Some(approved) = self.approval else { return Standing::Unapproved };
        let now = Approval::new(self, character);
        if now.take != approved.take {
            Standing::Lapsed(Change::Take)
        } else if now.work != approved.work {
            Standing::Lapsed(Change::Work)
        } else if now.character != approved.character {
            Standing::Lapsed(Change::Character)
        } else if approved.face.is_some() && now.face != approved.face {
            Standing::Lapsed(Change::Face)
        } else {
            Standing::Approved
        }
    }
}

impl Document {
    pub fn character_checksums(&self) -> HashMap<CharacterId, CharacterChecksum> {
        self.characters().iter().map(|character| (character.id, character.checksum())).collect()
    }
}

impl Character {
    /// It reads the face's files if they have changed, and the bindings or anchors from beside them.
    pub fn checksum(&self) -> CharacterChecksum {
        let Self { id: _, name: _, preset_origin: _, face, preset, cartoon_timing } = self;
        // A project that moves keeps its approvals, so only the face's name counts.
        let face_name =
            face.path.as_ref().and_then(|path| path.file_name()).map(|name| name.to_string_lossy());
        // What the side file says counts, and not its bytes: an undo writes it anew, or leaves an empty one.
        let setup = face.path.as_deref().and_then(|path| character::read_setup_beside(path).ok());
        let values_of = |FaceSetup { bindings, layout }| json!({ "bindings": bindings, "layout": layout });
        let setup = setup.map(|setup| changed_values(values_of(setup), &values_of(FaceSetup::default())));
        // A face that cannot be read was not seen, so the approval lapses when it can.
        let face_files = face.path.as_deref().map(|path| face_checksum(path).unwrap_or_default());
        let face = FaceChoice { path: None, ..face.clone() };
        let content = json!([
            changed_values(json!(preset), &json!(Preset::default())),
            changed_values(json!(face), &json!(FaceChoice::default())),
            face_name,
            setup,
            cartoon_timing,
        ]);
        CharacterChecksum { settings: Checksum::of(content.to_string().as_bytes()).crc32, face: face_files }
    }
}

/// Leaves out what is at its default, so that a later version's new settings do not end every approval.
fn changed_values(value: Value, default: &Value) -> Value {
    let Value::Object(mut entries) = value else { return value };
    entries.retain(|key, value| default.get(key) != Some(&*value));
    entries.sort_keys();
    let nested = |(key, value): (String, Value)| {
        let changed = changed_values(value, &default[&key]);
        (key, changed)
    };
    Value::Object(entries.into_iter().map(nested).collect())
}
