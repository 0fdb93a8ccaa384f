//! Changing and saving projects, and getting work back after a crash.

use std::path::PathBuf;
use std::sync::Arc;

use super::health::LineHealth;
use super::reloading::{Disk, SharedFile};
use super::{Cause, Discarding, Level, Studio, TaskKind};
use crate::formats::{FileError, FormatError, Stamp};
use crate::jobs::line::file_name;
use crate::project::file::{self, Loaded};
use crate::project::{Abandoned, Character, Document, Line, Project};

impl Studio {
    pub(super) fn new_project(&mut self) {
        let empty = Loaded { document: Document::new(Line::demo()), home: None, is_recovered: false };
        self.ask_before(Discarding::Project(empty.into(), Vec::new()));
    }

    pub(super) fn take_project(&mut self, loaded: Loaded) {
        if let Some(home) = &loaded.home {
            self.settings.remember(&home.path);
        }
        self.project = Project::replacing(&self.project, loaded);
        self.project_number += 1;
        self.withdraw_notices_of_project();
        let mismatch = |character: &Arc<Character>| {
            let text = format!(
                "{}: it differs from the project's copy, which is used. \
                 Save the preset if the copy has your tuning, or load the file again if that is newer.",
                character.differing_preset_file()?.display()
            );
            Some((Cause::Preset(character.preset_origin.clone()), text))
        };
        self.notices.warn_about(self.project.document().characters().iter().filter_map(mismatch).collect());
        let stopped = self.tasks.close_project();
        self.notices.warn_all(
            stopped.iter().map(|title| format!("{title} was stopped, since its project was closed")),
        );
        self.waiting_saves.clear();
        self.disk = Disk::new(self.wake());
        self.health = LineHealth::default();
        self.table = Default::default();
        self.script_review = None;
        self.shown_face.shelf = Default::default();
        self.editor.deselect();
        self.set_audio(None);
        self.leave_monitor();
    }

    /// A save waits for the one before it, whose result says what the file then holds.
    pub(super) fn save_project(&mut self, path: PathBuf) {
        self.waiting_saves.push_back(path);
        self.start_waiting_save();
    }

    /// If a question about unsaved changes is open, a successful save answers it.
    pub(super) fn start_waiting_save(&mut self) {
        if self.tasks.has(&TaskKind::Save) {
            return;
        }
        let Some(path) = self.waiting_saves.pop_front() else { return };
        let document = self.document().clone();
        let home = self.project.home().cloned();
        let project_number = self.project_number;
        let title = format!("Saving {}", file_name(&path));
        let work = move |_: &_| match file::save_from(home.as_ref(), &document, &path) {
            Ok(home) => Ok(Ok((home, document))),
            Err(error @ FileError { cause: FormatError::ChangedOnDisk, .. }) => {
                Ok(Err((error, Stamp::of(&path))))
            }
            Err(error) => Err(error),
        };
        self.tasks.spawn(TaskKind::Save, title, work, move |studio, saved| {
            let is_still_open = studio.project_number == project_number;
            match saved {
                Ok((home, document)) => {
                    studio
                        .notices
                        .add(Level::Done, format_args!("Saved the project as {}", home.path.display()));
                    studio.settings.remember(&home.path);
                    if is_still_open {
                        studio.take_saved(home, document);
                    }
                }
                Err((error, stamp)) => match studio.project.path().map(PathBuf::from) {
                    Some(path) if is_still_open => studio.disk.ask(&path, SharedFile::Project(stamp), true),
                    _ => studio.notices.add(Level::Error, error),
                },
            }
        });
    }

    fn take_saved(&mut self, home: file::Home, document: Document) {
        // What was just saved is newer than any copy of it that was waiting to be opened.
        let is_of_this_file =
            |loaded: &Loaded| loaded.home.as_ref().is_some_and(|other| other.path == home.path);
        self.discarding
            .take_if(|action| matches!(action, Discarding::Project(loaded, _) if is_of_this_file(loaded)));
        self.disk.conflicts.retain(|conflict| !matches!(conflict.file, SharedFile::Project(_)));
        self.project.mark_saved(home, document);
    }

    /// Call it on every frame; it writes only when the work has changed.
    pub(super) fn keep_for_recovery(&mut self) {
        let state = (self.project.revision(), self.is_quitting);
        if self.kept_for.replace(state) != Some(state) {
            let is_at_risk = self.project.has_unsaved_work() && !self.is_quitting;
            let work = is_at_risk.then(|| (self.document().clone(), self.project.home().cloned()));
            self.recovery.keep(work, self.restored.take());
        }
        if let Ok(fault) = self.recovery.faults.try_recv() {
            self.notices
                .add(Level::Warning, format_args!("Unsaved work cannot be kept for recovery: {fault}"));
        }
    }

    /// Takes up the work that an earlier run left.
    pub(super) fn restore(&mut self) {
        let Some(abandoned) = self.abandoned.take() else { return };
        let work = move |_: &_| Ok((file::load(&abandoned.path)?, abandoned));
        self.tasks.spawn(
            TaskKind::Open,
            "Restoring".into(),
            work,
            |studio, (loaded, abandoned): (_, Abandoned)| {
                studio.take_project(loaded);
                studio.restored = Some(abandoned);
            },
        );
    }
}
