//! Who speaks a line.

use std::path::Path;

use super::{CharacterId, PresetOrigin};
use crate::engine::Preset;
use crate::project::FaceChoice;

/// A named face with a preset.
#[derive(Clone, Debug, PartialEq)]
pub struct Character {
    pub id: CharacterId,
    /// Empty until the user gives it one; see [`Self::label`].
    pub name: String,
    pub face: FaceChoice,
    /// The project's own copy, which may have been tuned since it was loaded.
    pub preset: Preset,
    pub preset_origin: PresetOrigin,
    /// Its lines are played and exported with a cartoon's anticipation, holds and in-betweens.
    pub cartoon_timing: bool,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            id: CharacterId::default(),
            name: String::new(),
            face: FaceChoice::default(),
            preset: Preset::natural(),
            preset_origin: PresetOrigin::default(),
            cartoon_timing: false,
        }
    }
}

impl Character {
    /// The preset's file, if that does not hold what the project's copy does, as after tuning or a pull.
    pub(crate) fn differing_preset_file(&self) -> Option<&Path> {
        let path = self.preset_origin.path()?;
        (self.preset_origin.load().ok()? != self.preset).then_some(path)
    }

    /// The command line's warning about that.
    pub(crate) fn preset_mismatch(&self) -> Option<String> {
        let advice = "the copy is used until you load the file again, or pass it as --preset";
        Some(format!(
            "{}: it differs from the project's copy; {advice}",
            self.differing_preset_file()?.display()
        ))
    }

    /// What menus, messages and its folder of exports call it.
    pub fn label(&self) -> String {
        match self.name.trim() {
            "" => format!("Character {}", self.id.0),
            name => name.to_owned(),
        }
    }
}
