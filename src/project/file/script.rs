//! What a project file stores of the writers' script.

use serde::{Deserialize, Serialize};

use super::folder::Folder;
use crate::formats::FormatError;
use crate::formats::script::ScriptChoices;
use crate::project::{ScriptSource, Scripted};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredScript {
    path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    audio_folder: Option<String>,
    #[serde(default)]
    choices: ScriptChoices,
}

impl StoredScript {
    pub fn new(source: &ScriptSource, folder: &Folder) -> Result<Self, FormatError> {
        Ok(Self {
            path: folder.store(&source.path)?,
            audio_folder: source.audio_folder.as_deref().map(|path| folder.store(path)).transpose()?,
            choices: source.choices.clone(),
        })
    }

    pub fn into_source(self, folder: &Folder) -> ScriptSource {
        ScriptSource {
            path: folder.find(&self.path),
            audio_folder: self.audio_folder.map(|path| folder.find(&path)),
            choices: self.choices,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct StoredScripted {
    #[serde(skip_serializing_if = "String::is_empty")]
    character: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    text: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    emotion: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    recording: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    names_missing_take: bool,
}

impl StoredScripted {
    pub fn new(scripted: &Scripted, folder: &Folder) -> Result<Self, FormatError> {
        let Scripted { character, text, emotion, recording, names_missing_take } = scripted.clone();
        let recording = recording.map(|path| folder.store(&path)).transpose()?;
        Ok(Self { character, text, emotion, recording, names_missing_take })
    }

    pub fn into_scripted(self, folder: &Folder) -> Scripted {
        let Self { character, text, emotion, recording, names_missing_take } = self;
        Scripted {
            character,
            text,
            emotion,
            recording: recording.map(|path| folder.find(&path)),
            names_missing_take,
        }
    }
}
