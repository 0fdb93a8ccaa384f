//! The project that is open: its document, its undo history, and how both stand to the files on disk.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file::{Home, Loaded};
use super::history::History;
use super::{
    Character, CharacterEdit, CharacterId, Document, Edit, Fingerprint, LineEdit, LineId, PresetOrigin,
};
use crate::engine::Preset;
use crate::engine::preset::Part;
use crate::face::FaceChoice;
use crate::face::FaceSetup;
use crate::formats::{FileError, FileKind, FormatError, Stamp};

/// Each step may hold a track of its own, so a very long track gets fewer steps.
const UNDO_STEPS: std::ops::RangeInclusive<usize> = 20..=500;
const UNDO_EVENTS: usize = 4_000_000;

/// What a preset's file held when it was last read or saved.
#[derive(Debug)]
struct StoredPreset {
    preset: Preset,
    /// False if a character's copy may be older than the file, so that saving it could erase a change.
    is_seen: bool,
}

#[derive(Debug)]
pub struct Project {
    history: History<Document>,
    revision: u64,
    home: Option<Home>,
    /// What the file at `home` holds, unless this is recovered work.
    saved: Option<Document>,
    /// The same with what has followed other files since, such as a retake: none of the user's own work.
    followed: Option<Document>,
    /// Whether a transcript was typed or a track edited, which the line itself need not show.
    has_line_work: bool,
    stored_presets: HashMap<PresetOrigin, StoredPreset>,
}

impl Project {
    pub fn new(document: Document) -> Self {
        let mut project = Self {
            history: History::new(document),
            revision: 0,
            home: None,
            saved: None,
            followed: None,
            has_line_work: false,
            stored_presets: HashMap::new(),
        };
        project.read_stored_presets();
        project
    }

    /// A project that was read, to take another's place. Its revisions go on from the other's.
    pub(crate) fn replacing(old: &Self, loaded: Loaded) -> Self {
        let saved = (!loaded.is_recovered).then(|| loaded.document.clone());
        Self {
            revision: old.revision + 1,
            home: loaded.home,
            followed: saved.clone(),
            saved,
            has_line_work: loaded.is_recovered,
            ..Self::new(loaded.document)
        }
    }

    fn read_stored_presets(&mut self) {
        let mut stored = HashMap::new();
        for Character { preset, preset_origin, .. } in self.document().characters().iter().map(|each| &**each)
        {
            let entry = match stored.entry(preset_origin.clone()) {
                Entry::Occupied(entry) => entry.into_mut(),
                // The project's own copy is all there is if the original has gone.
                Entry::Vacant(entry) => {
                    let preset = preset_origin.load().unwrap_or_else(|_| preset.clone());
                    entry.insert(StoredPreset { preset, is_seen: true })
                }
            };
            entry.is_seen &= entry.preset == *preset;
        }
        self.stored_presets.extend(stored);
    }

    pub fn document(&self) -> &Document {
        self.history.present()
    }

    /// Changes whenever the document does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn home(&self) -> Option<&Home> {
        self.home.as_ref()
    }

    pub fn path(&self) -> Option<&Path> {
        Some(&self.home.as_ref()?.path)
    }

    /// Edits of one kind make a single undo step until [`Self::end_gesture`].
    pub fn apply(&mut self, edit: Edit) {
        match &edit {
            Edit::Character(_, CharacterEdit::LoadPreset(preset, origin)) => {
                self.note_stored_preset(origin, preset)
            }
            Edit::Line(_, LineEdit::SetTranscript(_) | LineEdit::EditTrack(..)) => self.has_line_work = true,
            _ => {}
        }
        let label = edit.label();
        let mut document = self.document().clone();
        edit.apply(&mut document);
        self.record(label, document);
    }

    fn record(&mut self, label: &'static str, document: Document) {
        if document != *self.document() {
            let steps = UNDO_EVENTS / document.line().track.events().len().max(1);
            self.history.record(label, document, steps.clamp(*UNDO_STEPS.start(), *UNDO_STEPS.end()));
            self.revision += 1;
        }
    }

    /// An edit that is an undo step of its own.
    pub fn apply_once(&mut self, edit: Edit) {
        self.end_gesture();
        self.apply(edit);
        self.end_gesture();
    }

    /// The same for an edit that only follows another file, and so would follow it again after a reload.
    pub(crate) fn follow(&mut self, edit: Edit) {
        let had_own_changes = self.has_own_changes();
        self.apply_once(edit);
        if !had_own_changes {
            self.followed = Some(self.document().clone());
        }
    }

    pub fn end_gesture(&mut self) {
        self.history.end_gesture();
    }

    /// What undo would take back.
    pub fn undo_label(&self) -> Option<&'static str> {
        self.history.undo_label()
    }

    pub(crate) fn redo_label(&self) -> Option<&'static str> {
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

    /// Moving to another line is not an edit.
    pub(crate) fn select_line(&mut self, line: &LineId) {
        self.end_gesture();
        self.history.present_mut().go_to(line);
        self.revision += 1;
    }

    /// Notes what lines' recordings hold, where the sound is as it was. It is no edit, and needs no saving.
    pub(crate) fn learn_fingerprints(&mut self, learned: &[(LineId, Fingerprint)]) {
        for (id, fingerprint) in learned {
            let Some(examined) = self.document().lines().get(id).cloned() else { continue };
            let documents = [Some(self.history.present_mut()), self.saved.as_mut(), self.followed.as_mut()];
            for line in documents.into_iter().flatten().filter_map(|document| document.lines.get_mut(id)) {
                if line.audio == examined.audio && line.origin == examined.origin {
                    line.origin.fingerprint = Some(*fingerprint);
                }
            }
            self.revision += 1;
        }
    }

    /// Takes a face's bindings or anchors from disk. Every undo step gets them, or undoing some other edit
    /// would write the old ones back.
    pub(crate) fn take_setup(&mut self, face: &Path, setup: &Arc<FaceSetup>) {
        for document in self.history.all_mut() {
            document.setups.insert(PathBuf::from(face), setup.clone());
        }
        self.revision += 1;
    }

    pub(crate) fn mark_saved(&mut self, home: Home, document: Document) {
        self.home = Some(home);
        self.followed = Some(document.clone());
        self.saved = Some(document);
        self.revision += 1;
    }

    /// Takes what the project's file now holds, as one undo step, and stays on the same line.
    pub(crate) fn reload(&mut self, loaded: Loaded) {
        let mut document = Document { setups: self.document().setups.clone(), ..loaded.document };
        document.go_to(&self.document().line().id);
        self.end_gesture();
        self.record("reload", document.clone());
        self.end_gesture();
        self.read_stored_presets();
        if let Some(home) = loaded.home {
            self.mark_saved(home, document);
        }
    }

    /// Lets the next save replace what the project's file held at `stamp`.
    pub(crate) fn overrule(&mut self, stamp: Stamp) {
        if let Some(home) = &mut self.home {
            home.stamp = stamp;
        }
        self.saved = None;
        self.followed = None;
        self.revision += 1;
    }

    /// Whether reloading the project's file would lose anything.
    pub(crate) fn has_own_changes(&self) -> bool {
        self.followed.as_ref().is_none_or(|followed| !followed.has_same_content(self.document()))
    }

    /// Whether there is work that only saving the project would keep.
    pub(crate) fn needs_a_project_file(&self) -> bool {
        let document = self.document();
        if self.home.is_some() {
            return self.saved.as_ref().is_none_or(|saved| !saved.has_same_content(document));
        }
        self.has_line_work
            || document.lines().count() > 1
            || document.has_cast()
            || document.line().has_hand_work()
    }

    /// Whether a preset has been tuned, in a project that has no file to keep it in.
    pub(crate) fn has_unsaved_tuning(&self) -> bool {
        let is_tuned = |character: &Arc<Character>| character.preset != *self.stored_preset(character);
        self.home.is_none() && self.document().characters().iter().any(is_tuned)
    }

    /// Whether the user's own line has layers, or choices for its face, in a project that has no file. Only closing
    /// the project would lose them.
    pub(crate) fn has_unsaved_choices(&self) -> bool {
        let line = self.document().line();
        let character = self.document().character_of(line);
        let plain_face = FaceChoice { path: character.face.path.clone(), ..FaceChoice::default() };
        let has_layers =
            [&line.inputs.emotion, &line.inputs.custom].iter().any(|&layer| *layer != Default::default());
        let has_choices = has_layers || character.face != plain_face || character.cartoon_timing;
        self.home.is_none() && line.recording_path().is_some() && has_choices
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.has_unsaved_tuning() || self.has_unsaved_choices() || self.needs_a_project_file()
    }

    /// A character's preset as it was last loaded or saved.
    pub(crate) fn stored_preset<'a>(&'a self, character: &'a Character) -> &'a Preset {
        self.stored_preset_of(&character.preset_origin).unwrap_or(&character.preset)
    }

    pub(crate) fn stored_preset_of(&self, origin: &PresetOrigin) -> Option<&Preset> {
        Some(&self.stored_presets.get(origin)?.preset)
    }

    /// Whether a copy already differed from its file when that was read, so that either may be the newer.
    pub(crate) fn has_unrelated_copy(&self, origin: &PresetOrigin) -> bool {
        self.stored_presets.get(origin).is_some_and(|stored| !stored.is_seen)
    }

    /// Notes what a preset's file holds, which the user knows of, so that saving may replace it.
    pub(crate) fn note_stored_preset(&mut self, origin: &PresetOrigin, preset: &Preset) {
        self.stored_presets.insert(origin.clone(), StoredPreset { preset: preset.clone(), is_seen: true });
        self.revision += 1;
    }

    pub(crate) fn characters_with<'a>(
        &'a self,
        origin: &'a PresetOrigin,
    ) -> impl Iterator<Item = &'a Arc<Character>> {
        self.document().characters().iter().filter(move |character| character.preset_origin == *origin)
    }

    /// Gives what a preset's file now holds to its characters: to all of them, or only to those that are not tuned.
    pub(crate) fn reload_preset(&mut self, origin: &PresetOrigin, preset: &Preset, also_tuned: bool) {
        let takers = self
            .characters_with(origin)
            .filter(|each| also_tuned || each.preset == *self.stored_preset(each));
        let load = CharacterEdit::LoadPreset(preset.clone().into(), origin.clone());
        let edits = takers.map(|character| Edit::Character(character.id, load.clone())).collect();
        self.follow(Edit::Several("preset reload", edits));
        let is_seen = self.characters_with(origin).all(|character| character.preset == *preset);
        self.stored_presets.insert(origin.clone(), StoredPreset { preset: preset.clone(), is_seen });
        self.revision += 1;
    }

    /// Saving the whole preset makes `path` its home. Saving is not an edit, so undo does not move it back.
    /// Unless `overrules`, a change made elsewhere is the error [`FormatError::ChangedOnDisk`].
    pub(crate) fn save_preset(
        &mut self,
        id: CharacterId,
        part: Part,
        path: &Path,
        overrules: bool,
    ) -> Result<(), FileError> {
        let Some(character) = self.document().character(id).cloned() else { return Ok(()) };
        let origin = PresetOrigin::file(path);
        let stamp = Stamp::of(path);
        super::presets::refuse_to_replace_newer(path)?;
        if origin == character.preset_origin && stamp.exists() && !overrules {
            let known = self.stored_presets.get(&origin).filter(|stored| stored.is_seen);
            let is_expected =
                |found: Preset| found == character.preset || known.is_some_and(|known| known.preset == found);
            if !origin.load().is_ok_and(is_expected) {
                return Err(FileError { path: path.to_owned(), cause: FormatError::ChangedOnDisk });
            }
        }
        // A part in place of a whole preset would lose the rest of it.
        let guard = if part == Part::Whole { Default::default() } else { self.document().guard() };
        let text = character.preset.to_json(part);
        guard
            .save_document(path, FileKind::Preset, Some(&stamp), |out| Ok(out.write_all(text.as_bytes())?))?;
        if part == Part::Whole {
            self.reload_preset(&origin, &character.preset, false);
            for document in self.history.all_mut() {
                if let Some(state) = document.character_mut(id)
                    && state.preset_origin == character.preset_origin
                {
                    state.preset_origin = origin.clone();
                }
            }
        }
        Ok(())
    }
}
