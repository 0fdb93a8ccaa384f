//! Following files that change on disk: reloading them when nothing would be lost, and asking otherwise.

mod side_files;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::watcher::{Signature, Touched, Watcher};
use super::{Cause, Level, Studio, TaskKind, Wake};
use crate::formats::{FileError, Stamp, character};
use crate::jobs::line::file_name;
use crate::project::{CharacterId, PresetOrigin, file};
use side_files::SideFile;

/// A file that holds work which the studio can change too.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SharedFile {
    /// With what it holds now.
    Project(Stamp),
    /// With the character whose changes are at stake.
    Preset(CharacterId),
    /// The bindings or anchors of the face at this path.
    Setup(PathBuf),
}

/// A file that has changed both on disk and here.
#[derive(Clone, Debug)]
pub(crate) struct Conflict {
    pub path: PathBuf,
    pub file: SharedFile,
    /// It stopped a save, which "keep mine" then finishes.
    pub stopped_a_save: bool,
}

/// How the open project stands to its files.
pub(super) struct Disk {
    watcher: Watcher,
    watched_revision: Option<u64>,
    /// Documents and faces that were written, until nothing else is at work on them.
    touched: HashMap<PathBuf, Option<Signature>>,
    /// By the face's path.
    side_files: HashMap<PathBuf, SideFile>,
    /// Oldest first.
    pub conflicts: Vec<Conflict>,
}

impl Disk {
    pub fn new(wake: Wake) -> Self {
        Self {
            watcher: Watcher::start(wake),
            watched_revision: None,
            touched: HashMap::new(),
            side_files: HashMap::new(),
            conflicts: Vec::new(),
        }
    }

    pub fn settle(&mut self, path: &Path) {
        self.conflicts.retain(|conflict| conflict.path != path);
    }

    /// For when the files to watch have changed although the project has not.
    pub(super) fn watch_anew(&mut self) {
        self.watched_revision = None;
    }

    pub(crate) fn ask(&mut self, path: &Path, file: SharedFile, stopped_a_save: bool) {
        // The watcher may find the same change that has just stopped a save.
        let stopped_a_save = stopped_a_save
            || self.conflicts.iter().any(|earlier| earlier.path == path && earlier.stopped_a_save);
        self.settle(path);
        self.conflicts.push(Conflict { path: path.to_owned(), file, stopped_a_save });
    }
}

impl Studio {
    pub(super) fn follow_disk(&mut self) {
        if self.is_in_gesture {
            return;
        }
        self.save_setups();
        if self.disk.watched_revision != Some(self.project.revision()) {
            self.disk.watched_revision = Some(self.project.revision());
            let side_files =
                self.disk.side_files.values().filter_map(|side| character::setup_path(&side.face));
            let others = side_files.chain(self.project.path().map(Path::to_owned));
            let others = others.chain(self.shown_face.shelf.files().cloned()).collect();
            self.disk.watcher.watch(self.document().clone(), others);
        }
        for Touched { of_lines, others } in self.disk.watcher.touched() {
            // Such a file is read again now, and is reported again if it is still broken.
            self.notices.withdraw_where(|cause| {
                matches!(cause, Cause::Unreadable(path) if others.iter().any(|(file, _)| path.starts_with(file)))
            });
            self.health.touch(of_lines);
            self.disk.touched.extend(others);
        }
        let is_busy = [TaskKind::Save, TaskKind::Reload].into_iter().any(|kind| self.tasks.has(&kind));
        if is_busy || self.disk.touched.is_empty() {
            return;
        }
        // The project goes first, since it says which other files matter.
        if let Some(path) = self.project.path()
            && self.disk.touched.remove(&path.to_owned()).is_some()
        {
            return self.reload_project(false);
        }
        let mut touched = std::mem::take(&mut self.disk.touched);
        self.shown_face.shelf.note_outside_files(&touched);
        for character in self.document().characters().to_vec() {
            if let Some(path) = character.preset_origin.path()
                && touched.remove(path).flatten().is_some()
            {
                self.reload_preset(path);
            }
            if let Some(face) = &character.face.path
                && let Some(signature) = touched.remove(face)
            {
                self.shown_face.shelf.note_signature(face, signature);
            }
        }
        for face in Vec::from_iter(self.disk.side_files.keys().cloned()) {
            let path = character::setup_path(&self.disk.side_files[&face].face);
            if path.and_then(|path| touched.remove(&path)).flatten().is_some() {
                self.reload_setup(&face, false);
            }
        }
        self.health.survey_anew();
    }

    /// With `overrules`, the user has chosen the file over any changes here.
    fn reload_project(&mut self, overrules: bool) {
        let Some(home) = self.project.home().cloned() else { return };
        let known = home.clone();
        let work = move |_: &_| {
            let stamp = Stamp::of(&known.path);
            let is_changed = stamp.exists() && stamp != known.stamp;
            Ok((overrules || is_changed).then(|| (stamp, file::load(&known.path))))
        };
        self.tasks.spawn(TaskKind::Reload, String::new(), work, move |studio, read| {
            let Some((stamp, loaded)) = read else { return };
            let was_saved =
                studio.project.home().is_none_or(|now| now.path != home.path || now.stamp != home.stamp);
            if was_saved || studio.tasks.has(&TaskKind::Save) {
                // What was read may be that very save. Any other change stops the save, or is noticed after it.
                return;
            }
            match loaded {
                Err(error) => studio.warn_unreadable(&error),
                Ok(loaded) if overrules || !studio.project.has_own_changes() => {
                    studio.disk.settle(&home.path);
                    studio.project.reload(loaded);
                    studio.editor.deselect();
                    studio.report_reloaded(&home.path);
                }
                Ok(_) => studio.disk.ask(&home.path, SharedFile::Project(stamp), false),
            }
        });
    }

    fn reload_preset(&mut self, path: &Path) {
        let origin = PresetOrigin::File(path.to_owned());
        let found = match origin.load() {
            Ok(found) => found,
            Err(error) => return self.warn_unreadable(&error),
        };
        let Some(stored) = self.project.stored_preset_of(&origin).filter(|stored| **stored != found) else {
            return;
        };
        let tuned =
            self.project.characters_with(&origin).find(|each| each.preset != *stored && each.preset != found);
        match tuned.map(|character| character.id) {
            Some(id) => self.disk.ask(path, SharedFile::Preset(id), false),
            None => {
                self.disk.settle(path);
                self.project.reload_preset(&origin, &found, false);
                self.report_reloaded(path);
            }
        }
    }

    /// Answers the first conflict in favour of what is here.
    pub(super) fn keep_mine(&mut self) {
        let Some(Conflict { path, file, stopped_a_save }) = self.take_conflict() else { return };
        match file {
            SharedFile::Project(stamp) => {
                self.project.overrule(stamp);
                if stopped_a_save {
                    self.save_project(path);
                }
            }
            SharedFile::Preset(character) if stopped_a_save => self.overrule_preset(character, &path),
            SharedFile::Preset(_) => {
                let origin = PresetOrigin::File(path);
                if let Some(found) = self.notices.report(origin.load()) {
                    self.project.note_stored_preset(&origin, &found);
                }
            }
            SharedFile::Setup(face_path) => self.save_setup(&face_path, true),
        }
    }

    /// Answers the first conflict in favour of the file.
    pub(super) fn take_theirs(&mut self) {
        let Some(Conflict { path, file, .. }) = self.take_conflict() else { return };
        match file {
            SharedFile::Project(_) => self.reload_project(true),
            SharedFile::Preset(_) => {
                let origin = PresetOrigin::File(path.clone());
                if let Some(found) = self.notices.report(origin.load()) {
                    self.project.reload_preset(&origin, &found, true);
                    self.report_reloaded(&path);
                }
            }
            SharedFile::Setup(face_path) => self.reload_setup(&face_path, true),
        }
        // What was to be saved first is no longer what is here.
        self.discarding = None;
    }

    pub(super) fn take_conflict(&mut self) -> Option<Conflict> {
        (!self.disk.conflicts.is_empty()).then(|| self.disk.conflicts.remove(0))
    }

    pub(super) fn report_reloaded(&mut self, path: &Path) {
        self.notices.add(Level::Done, format_args!("{} changed on disk, and was reloaded", file_name(path)));
    }

    pub(super) fn warn_unreadable(&mut self, error: &FileError) {
        let text = format!("{error}. What is open stays as it is.");
        self.notices.restate(Cause::Unreadable(error.path.clone()), Level::Warning, vec![text]);
    }
}
