//! Messages for the user, and how long each one holds.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::PathBuf;

use super::{Studio, TaskKind};
use crate::project::{LineId, PresetOrigin};

/// Enough for one about each line of the largest project.
const MAX_NOTICES: usize = crate::project::MAX_LINES;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Done,
    Warning,
    Error,
}

/// What a problem is about. The problem goes when that leaves the project, is mended, or is tried again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    /// The last work of a kind that the user asked for. A task's notices have this cause unless it names another.
    Work(TaskKind),
    /// The same for a request that needs no task, by its name.
    Request(&'static str),
    /// A face that some character has.
    Face(PathBuf),
    /// A preset that some character has.
    Preset(PresetOrigin),
    /// The files that a line was opened from.
    Line(LineId),
    /// A line's new recording, which waits for the user's choice.
    Retake(LineId),
    /// A file that changed on disk, and could then not be read.
    Unreadable(PathBuf),
    /// A file is being written, so the window cannot close.
    Writing,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub level: Level,
    pub text: String,
    /// Without one, a problem stays until it is dismissed.
    cause: Option<Cause>,
}

#[derive(Debug, Default)]
pub(super) struct Notices {
    /// Oldest first. A confirmation stays only until the next message.
    list: Vec<Notice>,
    /// The cause of the notices that name none, while a task's result is taken in.
    pub usual_cause: Option<Cause>,
}

impl Notices {
    pub fn add(&mut self, level: Level, text: impl Display) {
        self.add_all(level, vec![text.to_string()]);
    }

    pub fn add_all(&mut self, level: Level, texts: Vec<String>) {
        let cause = self.usual_cause.clone();
        self.extend(texts.into_iter().map(|text| Notice { level, text, cause: cause.clone() }).collect());
    }

    pub fn warn_all(&mut self, warnings: impl IntoIterator<Item = String>) {
        self.add_all(Level::Warning, warnings.into_iter().collect());
    }

    /// Adds warnings that each have a cause of their own.
    pub fn warn_about(&mut self, warnings: Vec<(Cause, String)>) {
        let notice = |(cause, text)| Notice { level: Level::Warning, text, cause: Some(cause) };
        self.extend(warnings.into_iter().map(notice).collect());
    }

    /// Says these in the place of all that was said about a cause.
    pub fn restate(&mut self, cause: Cause, level: Level, texts: Vec<String>) {
        self.withdraw(&cause);
        self.extend(
            texts.into_iter().map(|text| Notice { level, text, cause: Some(cause.clone()) }).collect(),
        );
    }

    pub fn withdraw(&mut self, cause: &Cause) {
        self.withdraw_where(|other| other == cause);
    }

    pub fn withdraw_where(&mut self, has_ended: impl Fn(&Cause) -> bool) {
        self.list.retain(|notice| !notice.cause.as_ref().is_some_and(&has_ended));
    }

    /// One that is already there moves to the end.
    fn extend(&mut self, mut notices: Vec<Notice>) {
        if notices.is_empty() {
            return;
        }
        let mut added = HashSet::new();
        notices.retain(|notice| added.insert(notice.text.clone()));
        self.list.retain(|old| old.level != Level::Done && !added.contains(&old.text));
        self.list.extend(notices);
        self.list.drain(..self.list.len().saturating_sub(MAX_NOTICES));
    }

    pub fn all(&self) -> &[Notice] {
        &self.list
    }

    pub fn about(&self, cause: &Cause) -> impl Iterator<Item = &String> {
        self.list.iter().filter(move |notice| notice.cause.as_ref() == Some(cause)).map(|notice| &notice.text)
    }

    pub fn dismiss(&mut self, index: usize) {
        if index < self.list.len() {
            self.list.remove(index);
        }
    }

    pub fn clear(&mut self) {
        self.list.clear();
    }

    /// Shows an error, or passes the value on.
    pub fn report<T>(&mut self, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.add(Level::Error, error)).ok()
    }

    /// The same for a request, whose earlier error goes.
    pub fn report_on<T>(&mut self, request: &'static str, result: Result<T, impl Display>) -> Option<T> {
        let errors = Vec::from_iter(result.as_ref().err().map(ToString::to_string));
        self.restate(Cause::Request(request), Level::Error, errors);
        result.ok()
    }
}

impl Studio {
    /// Takes back the problems whose cause has gone. It is called after anything that may have ended one.
    pub(super) fn withdraw_ended_notices(&mut self) {
        let mut notices = std::mem::take(&mut self.notices);
        notices.withdraw_where(|cause| !self.still_has(cause));
        self.notices = notices;
    }

    fn still_has(&self, cause: &Cause) -> bool {
        let lines = self.document().lines();
        let characters = self.document().characters();
        match cause {
            Cause::Line(id) | Cause::Work(TaskKind::Analyse(id)) => lines.get(id).is_some(),
            Cause::Retake(id) => {
                lines.get(id).is_some_and(|line| self.recording_condition(line).is_unsettled())
            }
            Cause::Face(path) => {
                characters.iter().any(|character| character.face.path.as_ref() == Some(path))
            }
            // One that was chosen may still wait for an answer about unsaved changes.
            Cause::Preset(origin) => {
                self.discarding.is_some() || self.project.characters_with(origin).next().is_some()
            }
            Cause::Writing => self.tasks.writing().is_some(),
            Cause::Work(_) | Cause::Request(_) | Cause::Unreadable(_) => true,
        }
    }

    /// What was wrong with a project is no longer so once it is closed, but what failed to be written still is.
    pub(super) fn withdraw_notices_of_project(&mut self) {
        self.notices.withdraw_where(|cause| match cause {
            Cause::Work(kind) => kind.ends_with_its_project(),
            Cause::Request(_) | Cause::Writing => false,
            _ => true,
        });
    }
}
