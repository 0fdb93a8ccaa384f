//! Loading and saving presets.

use std::path::{Path, PathBuf};

use super::reloading::{Conflict, SharedFile};
use super::{Cause, Discarding, Level, Studio};
use crate::engine::preset::Part;
use crate::formats::{FileError, FormatError, InFile};
use crate::project::{CharacterEdit, CharacterId, PresetOrigin};

impl Studio {
    pub(super) fn choose_preset(&mut self, origin: PresetOrigin) {
        let Some(preset) = self.notices.report_on("choose a preset", origin.load()) else { return };
        let warnings =
            preset.warnings().iter().map(|warning| format!("{}: {warning}", origin.name())).collect();
        self.notices.restate(Cause::Preset(origin.clone()), Level::Warning, warnings);
        let load = CharacterEdit::LoadPreset(preset.into(), origin);
        self.ask_before(Discarding::Preset(self.character().id, vec![load]));
    }

    pub(super) fn revert_preset(&mut self) {
        let revert = CharacterEdit::TakePart(Part::Whole, self.stored_preset().clone().into());
        self.ask_before(Discarding::Preset(self.character().id, vec![revert]));
    }

    /// Where to offer to save a part. Whole presets go where the preset menu finds them.
    pub(crate) fn suggested_preset_path(&self, part: Part) -> PathBuf {
        let origin = self.preset_origin();
        match (part, origin.path()) {
            (Part::Whole, Some(path)) => path.to_owned(),
            (Part::Whole, None) => self.folders.presets().join(format!("my {}.json", origin.name())),
            (part, _) => self.folders.0.join(format!("{} {}.json", origin.name(), part.name())),
        }
    }

    pub(super) fn save_preset(&mut self, path: &Path, part: Part) {
        if path.starts_with(&self.folders.0) {
            let presets = self.folders.presets();
            self.notices.report(std::fs::create_dir_all(&presets).in_file(&presets));
        }
        self.write_preset(self.character().id, part, path, false);
    }

    /// Whether a save was stopped only because the preset's file may be the newer one.
    pub(crate) fn is_change_uncertain(&self, conflict: &Conflict) -> bool {
        let is_preset = matches!(conflict.file, SharedFile::Preset(_));
        is_preset
            && conflict.stopped_a_save
            && self.project.has_unrelated_copy(&PresetOrigin::file(&conflict.path))
    }

    /// Saves a preset over a change that was made elsewhere, as the user has asked.
    pub(super) fn overrule_preset(&mut self, character: CharacterId, path: &Path) {
        self.write_preset(character, Part::Whole, path, true);
    }

    /// If a question about unsaved changes is open, a successful save answers it.
    fn write_preset(&mut self, character: CharacterId, part: Part, path: &Path, overrules: bool) {
        let saved = PresetOrigin::file(path);
        let result = self.project.save_preset(character, part, path, overrules);
        if let Err(FileError { cause: FormatError::ChangedOnDisk, .. }) = result
            && let Some(path) = saved.path()
            && part == Part::Whole
        {
            return self.disk.ask(path, SharedFile::Preset(character), true);
        }
        if self.notices.report_on("save a preset", result).is_none() {
            return;
        }
        self.notices.add(Level::Done, format_args!("Saved the {} as {}", part.name(), path.display()));
        if part == Part::Whole {
            self.notices.withdraw(&Cause::Preset(saved.clone()));
            self.disk.conflicts.retain(|conflict| conflict.file != SharedFile::Preset(character));
        }
        // What was just saved is newer than any copy of it that was waiting to be loaded.
        if let Some(Discarding::Preset(_, edits)) = &mut self.discarding {
            edits.retain(|edit| match edit {
                CharacterEdit::LoadPreset(_, origin) => *origin != saved,
                edit => !matches!(edit, CharacterEdit::TakePart(Part::Whole, _)),
            });
        }
    }
}
