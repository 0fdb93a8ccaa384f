//! The options that give a script's characters their faces and presets.

use std::path::Path;

use clap::Args;

use super::{Failure, report};
use crate::formats::{InFile, some_of};
use crate::jobs::character;
use crate::jobs::script::{Draft, character_called, name_key};
use crate::progress::Progress;
use crate::project::{Character, CharacterEdit, Document, Edit, PresetOrigin, UserFolders};

#[derive(Args)]
pub(super) struct CastOptions {
    /// A character's face, as in Anna=anna.glb; without a name, the face that new characters start with
    #[arg(long, value_name = "[CHARACTER=]FILE|DIR")]
    face: Vec<String>,
    /// A character's preset, as in Anna=cartoon; without a name, the one that new characters start with
    #[arg(long, value_name = "[CHARACTER=]NAME|FILE")]
    preset: Vec<String>,
}

/// Each edit with the name of its character. One without a name is for all new characters.
pub(super) struct CastEdits<'a>(Vec<(Option<&'a str>, CharacterEdit)>);

/// A file's name may have a `=` of its own.
fn name_and_path(option: &str) -> (Option<&str>, &Path) {
    match option.split_once('=') {
        Some((name, path)) if !Path::new(option).exists() => (Some(name), path.as_ref()),
        _ => (None, option.as_ref()),
    }
}

impl CastOptions {
    /// Reads the files, and prints their warnings.
    pub fn load(&self) -> Result<CastEdits<'_>, Failure> {
        let mut edits = Vec::new();
        for (name, path) in self.face.iter().map(|option| name_and_path(option)) {
            let mut warnings = Vec::new();
            character::open(path, &Progress::default(), &mut warnings)?;
            report::warnings(&warnings);
            edits.push((name, CharacterEdit::OpenFace(Some(path.canonicalize().in_file(path)?))));
        }
        for (name, path) in self.preset.iter().map(|option| name_and_path(option)) {
            let origin = PresetOrigin::find(path, &UserFolders::default())?;
            let preset = origin.load()?;
            let origin = origin.path().map_or(origin.clone(), PresetOrigin::file);
            edits.push((name, CharacterEdit::LoadPreset(preset.into(), origin)));
        }
        Ok(CastEdits(edits))
    }
}

impl CastEdits<'_> {
    /// What new characters start as, if the options say.
    pub fn model(&self) -> Option<Character> {
        let mut model = None;
        for (_, edit) in self.0.iter().filter(|(name, _)| name.is_none()) {
            edit.clone().apply(model.get_or_insert_default());
        }
        model
    }

    /// Refuses a misspelled name before anything is analysed.
    pub fn check_names(&self, document: &Document, draft: &Draft) -> Result<(), Failure> {
        let in_project = document.characters().iter().map(|character| &character.name);
        let in_script = draft.entries.iter().map(|entry| &entry.row.character);
        let mut known = Vec::from_iter(in_project.chain(in_script).filter(|name| !name.is_empty()).cloned());
        known.sort();
        known.dedup();
        let is_unknown = |name: &&str| known.iter().all(|known| name_key(known) != name_key(name));
        match self.0.iter().filter_map(|(name, _)| *name).find(is_unknown) {
            Some(name) => Err(Failure::Usage(format!(
                "there is no character `{name}`; the cast is: {}",
                some_of(known)
            ))),
            None => Ok(()),
        }
    }

    /// For the characters that were named.
    pub fn edit(&self, document: &Document) -> Edit {
        let edit = |(name, edit): &(Option<&str>, CharacterEdit)| {
            Some(Edit::Character(character_called(document, (*name)?)?, edit.clone()))
        };
        Edit::Several("casting", self.0.iter().filter_map(edit).collect())
    }
}
