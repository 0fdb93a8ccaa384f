//! All that an edit can change. It is cheap to copy: lines and characters are shared, and audio is only named.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use super::{Character, CharacterId, Line, LineId, Lines, ScriptSource};
use crate::engine::CompiledPreset;
use crate::face::FaceSetup;
use crate::formats::Guard;

/// Every line's character is in the table, which is never empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub(super) characters: Vec<Arc<Character>>,
    pub(super) lines: Lines,
    pub(super) script: Option<Arc<ScriptSource>>,
    /// The line that is being worked on. It is here so that undo returns to the line that it changes.
    pub(super) current_index: usize,
    /// The bindings or anchors of each face that has been read, by its path. They are saved beside the face
    /// and not with the project, and characters with one face share them.
    pub(super) setups: BTreeMap<PathBuf, Arc<FaceSetup>>,
}

impl Document {
    /// One line, spoken by a character with the built-in face and the default preset.
    pub fn new(line: Line) -> Self {
        let line = Line { character: CharacterId::default(), ..line };
        Self {
            characters: vec![Arc::default()],
            lines: Lines::new(vec![line.into()]),
            script: None,
            current_index: 0,
            setups: BTreeMap::new(),
        }
    }

    pub fn lines(&self) -> &Lines {
        &self.lines
    }

    /// The line that is being worked on.
    pub fn line(&self) -> &Arc<Line> {
        &self.lines[self.current_index]
    }

    /// The script that was last imported.
    pub fn script(&self) -> Option<&ScriptSource> {
        self.script.as_deref()
    }

    pub fn characters(&self) -> &[Arc<Character>] {
        &self.characters
    }

    pub fn character(&self, id: CharacterId) -> Option<&Arc<Character>> {
        self.characters.iter().find(|character| character.id == id)
    }

    /// The ids that no character has, lowest first.
    pub(crate) fn free_character_ids(&self) -> impl Iterator<Item = CharacterId> {
        (1..=u16::MAX).map(CharacterId).filter(|&id| self.character(id).is_none())
    }

    /// A line that is not of this document may get the first character.
    pub fn character_of(&self, line: &Line) -> &Arc<Character> {
        self.character(line.character).unwrap_or(&self.characters[0])
    }

    /// For a job over many lines, which should not compile a preset for each.
    pub(crate) fn compiled_presets(&self) -> HashMap<CharacterId, CompiledPreset> {
        let compiled = |character: &Character| CompiledPreset::of_checked(character.preset.clone());
        self.characters.iter().map(|character| (character.id, compiled(character))).collect()
    }

    pub(crate) fn lines_of(&self, character: CharacterId) -> impl Iterator<Item = &Arc<Line>> {
        self.lines.iter().filter(move |line| line.character == character)
    }

    /// Whether the user has added or named a character. Exports then go into a folder for each.
    pub fn has_cast(&self) -> bool {
        self.characters.len() > 1 || !self.characters[0].name.trim().is_empty()
    }

    /// Empty until the character's face has been read.
    pub(crate) fn setup_of(&self, character: &Character) -> &Arc<FaceSetup> {
        static EMPTY: LazyLock<Arc<FaceSetup>> = LazyLock::new(Arc::default);
        character.face.path.as_ref().and_then(|face| self.setups.get(face)).unwrap_or(&EMPTY)
    }

    pub(crate) fn setups(&self) -> &BTreeMap<PathBuf, Arc<FaceSetup>> {
        &self.setups
    }

    /// A guard for the files that the document reads: its recordings, faces, presets and script.
    pub fn guard(&self) -> Guard {
        let mut guard = Guard::protecting(self.lines.iter().filter_map(|line| line.recording_path()));
        for character in &self.characters {
            guard.protect(&character.face.path);
            guard.protect(character.preset_origin.path());
        }
        guard.protect(self.script().map(|script| &script.path));
        guard
    }

    pub(super) fn character_mut(&mut self, id: CharacterId) -> Option<&mut Character> {
        self.characters.iter_mut().find(|character| character.id == id).map(Arc::make_mut)
    }

    /// Does nothing if there is no such line.
    pub(super) fn go_to(&mut self, line: &LineId) {
        self.current_index = self.lines.index_of(line).unwrap_or(self.current_index);
    }

    /// Lines of a character that is not in the table go to the first.
    pub(super) fn set_lines(&mut self, mut lines: Vec<Arc<Line>>, current_index: usize) {
        if lines.is_empty() {
            lines.push(Arc::default());
        }
        for line in lines.iter_mut().filter(|line| self.character(line.character).is_none()) {
            Arc::make_mut(line).character = self.characters[0].id;
        }
        self.lines = Lines::new(lines);
        self.current_index = current_index.min(self.lines.count() - 1);
    }

    /// Whether a project file would hold the same, whichever line is being worked on.
    pub(super) fn has_same_content(&self, other: &Self) -> bool {
        self.characters == other.characters && self.lines == other.lines && self.script == other.script
    }
}
