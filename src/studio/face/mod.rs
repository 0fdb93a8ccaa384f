//! Bringing the characters' faces into the studio.

mod drawings;
mod exposing;
mod gallery;
mod problems;
mod shelf;
mod shown;
mod trial;
mod weights;

use std::path::PathBuf;

pub(crate) use shown::{Rigged, ShownFace};
pub(crate) use trial::Trial;

use super::files::opening;
use super::watcher::Signature;
use super::{Cause, Level, Studio, TaskKind, Workspace};
use crate::face::{Face, LoadedFace, SetupEdit};
use crate::formats::{InFile, character};
use crate::jobs;
use crate::project::FaceChoice;
use crate::project::{CharacterEdit, CharacterId, Edit};
use shelf::Ready;

static DEMO: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/assets/character");

impl Studio {
    /// The face that shows, with the document's choices for it.
    pub fn loaded_face(&self) -> LoadedFace {
        LoadedFace {
            face: self.shown_face.face().clone(),
            choice: self.face_choice().clone(),
            setup: self.setup().clone(),
        }
    }

    /// Sends a change to how the face shows.
    pub(crate) fn change_face(&self, change: impl FnOnce(&mut FaceChoice)) {
        let mut choice = self.face_choice().clone();
        change(&mut choice);
        self.edit_character(CharacterEdit::ShowFace(choice));
    }

    /// Gives a character a face that has been read, as soon as it is ready. Until then the old one plays on.
    pub(super) fn give_face(&mut self, id: CharacterId, loaded_face: LoadedFace, notes: Vec<String>) {
        let Some(path) = loaded_face.choice.path.clone() else { return };
        let gpu = self.shown_face.gpu.clone();
        let title = opening(&path);
        let work = move |_: &_| Ready::new(Signature::of(&path), path, loaded_face, notes, gpu.as_ref());
        self.tasks.spawn(TaskKind::OpenFace, title, work, move |studio, ready| {
            studio.project.apply_once(Edit::Character(id, CharacterEdit::OpenFace(Some(ready.path.clone()))));
            if let Some(character) = studio.document().character(id) {
                let problems = studio.problems_of(&ready, &ready.loaded_face.setup, character);
                studio.notices.restate(Cause::Face(ready.path.clone()), Level::Warning, problems);
            }
            // Nothing that is tuned there moves a drawing.
            if ready.loaded_face.kit().is_some() && studio.workspace() == Workspace::Tune {
                studio.show_workspace(Workspace::Face);
            }
            studio.shelve(ready);
        });
    }

    fn shelve(&mut self, ready: Ready) {
        self.take_setup(&ready.path, ready.loaded_face.face.clone(), ready.loaded_face.setup.clone(), false);
        self.shown_face.shelf.put(ready);
        self.disk.watch_anew();
    }

    pub(super) fn use_builtin_face(&mut self) {
        self.project.apply_once(self.character_edit(CharacterEdit::OpenFace(None)));
    }

    /// Its files are copied to the user's folder the first time, so that its anchors can be changed.
    pub(super) fn open_demo_kit(&mut self) {
        let folder = self.folders.0.join("characters").join("Pip");
        let copy = || std::fs::create_dir_all(&folder).and_then(|()| DEMO.extract(&folder)).in_file(&folder);
        if folder.exists() || self.notices.report_on("copy the 2D demo", copy()).is_some() {
            self.open(vec![folder]);
        }
    }

    /// The document only names its faces, so another line, an undo or a change on disk may need one read.
    pub(super) fn follow_face(&mut self) {
        let wanted = self.face_choice().path.clone();
        self.shown_face.shelf.keep_only_those_of(self.project.document());
        let ready = wanted.as_deref().and_then(|path| self.shown_face.shelf.get(path));
        if !self.shown_face.shows(ready.as_ref()) {
            self.tasks.cancel_kind(TaskKind::LoadArt);
            self.shown_face.show(ready.clone());
        }
        if let Some(ready) = ready {
            self.follow_problems(&ready);
        }
        if let Some(path) = wanted
            && !self.tasks.has(&TaskKind::LoadFace)
            && self.shown_face.shelf.claim_reading(&path)
        {
            self.read_face(path);
        }
        self.follow_art();
        self.follow_gallery();
        self.follow_lids();
    }

    fn read_face(&mut self, path: PathBuf) {
        let gpu = self.shown_face.gpu.clone();
        let choice = self.face_choice().clone();
        let is_reload = self.shown_face.shelf.get(&path).is_some();
        let title = opening(&path);
        let cause = Cause::Face(path.clone());
        let work = move |progress: &_| {
            let signature = Signature::of(&path);
            let mut notes = Vec::new();
            let loaded_face = jobs::character::open(&path, progress, &mut notes);
            Ok(loaded_face.and_then(|loaded_face| {
                Ready::new(signature, path, LoadedFace { choice, ..loaded_face }, notes, gpu.as_ref())
            }))
        };
        self.tasks.spawn(TaskKind::LoadFace, title, work, move |studio, ready| match ready {
            Ok(ready) => {
                studio.notices.restate(cause, Level::Warning, ready.notes.clone());
                if is_reload {
                    studio.report_reloaded(&ready.path);
                }
                studio.shelve(ready);
            }
            Err(error) if is_reload => studio.warn_unreadable(&error),
            Err(error) => studio.notices.restate(cause, Level::Error, vec![error.to_string()]),
        });
    }

    pub(super) fn import_anchors(&mut self, path: PathBuf) {
        let Face::Tiles(kit) = self.shown_face.face().clone() else { return };
        let Some(face) = self.face_choice().path.clone() else { return };
        let setup = self.setup().clone();
        let title = opening(&path);
        let work = move |_: &_| character::read_anchor_table(&path, &kit, &setup.layout);
        self.tasks.spawn(TaskKind::OpenAnchors, title, work, move |studio, table| {
            studio.notices.warn_all(table.warnings);
            studio
                .notices
                .add(Level::Done, format_args!("Anchors imported and locked: {}", table.anchors.len()));
            studio.project.apply_once(Edit::Setup(face, SetupEdit::PlaceAnchors(table.anchors)));
        });
    }
}
