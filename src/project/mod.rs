//! The open document, the one command type for all edits, undo, and saving.

mod command;
mod document;
mod history;
pub mod presets;
mod settings;

pub use command::{Command, set_channel};
pub use document::{AudioRef, Document, Line};
pub use presets::PresetOrigin;
pub use settings::{AppSettings, Theme, UserFolders};

use std::collections::HashMap;
use std::path::Path;

use crate::engine::Preset;
use crate::engine::preset::Part;
use crate::formats::{self, FileError};
use history::History;

/// A document with its undo history.
#[derive(Debug)]
pub struct Project {
    history: History<Document>,
    /// What each preset file held when it was last loaded or saved.
    stored_presets: HashMap<PresetOrigin, Preset>,
    revision: u64,
}

impl Project {
    pub fn new(document: Document) -> Self {
        let stored_presets = HashMap::from([(document.preset_origin.clone(), document.preset.clone())]);
        Self { history: History::new(document), stored_presets, revision: 0 }
    }

    pub fn document(&self) -> &Document {
        self.history.present()
    }

    /// Changes whenever the document does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Commands of one kind make a single undo step until [`Self::end_gesture`].
    pub fn apply(&mut self, command: Command) {
        if let Command::LoadPreset(preset, origin) = &command {
            self.stored_presets.insert(origin.clone(), Preset::clone(preset));
        }
        let (label, mut document) = (command.label(), self.document().clone());
        command.apply(&mut document);
        if document != *self.document() {
            self.history.record(label, document);
            self.revision += 1;
        }
    }

    pub fn end_gesture(&mut self) {
        self.history.end_gesture();
    }

    /// What undo would take back.
    pub fn undo_label(&self) -> Option<&'static str> {
        self.history.undo_label()
    }

    pub fn redo_label(&self) -> Option<&'static str> {
        self.history.redo_label()
    }

    pub fn undo(&mut self) {
        self.history.undo();
        self.revision += 1;
    }

    pub fn redo(&mut self) {
        self.history.redo();
        self.revision += 1;
    }

    /// The preset as it was last loaded or saved.
    pub fn stored_preset(&self) -> &Preset {
        &self.stored_presets[&self.document().preset_origin]
    }

    pub fn preset_is_modified(&self) -> bool {
        *self.stored_preset() != self.document().preset
    }

    /// Saving the whole preset makes `path` its home. Saving is not an edit, so undo does not move it back.
    pub fn save_preset(&mut self, path: &Path, part: Part) -> Result<(), FileError> {
        let Document { preset, preset_origin: old_origin, .. } = self.document().clone();
        presets::refuse_to_replace_newer(path)?;
        formats::save_text(path, &preset.to_json(part))?;
        if part == Part::Whole {
            let origin = PresetOrigin::file(path);
            for document in self.history.all_mut().filter(|document| document.preset_origin == old_origin) {
                document.preset_origin = origin.clone();
            }
            self.stored_presets.insert(origin, preset);
        }
        Ok(())
    }
}
