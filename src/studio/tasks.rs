//! The studio's background work, and bringing its results home.
//!
//! Tasks of one kind run one after another, so the number of threads never follows the number of
//! files or clicks. Starting a task cancels no other.

use std::mem::{Discriminant, discriminant};
use std::sync::mpsc::TryRecvError;

use super::{Level, Studio, Wake};
use crate::formats::FileError;
use crate::jobs::Task;
use crate::progress::Progress;
use crate::project::LineId;

type Finish = Box<dyn FnOnce(&mut Studio) + Send>;
type Work = Box<dyn FnOnce(&Progress) -> Finish + Send>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum TaskKind {
    Open,
    ReadScript,
    ImportLines,
    OpenLayer,
    OpenAnchors,
    Relink,
    Decode,
    Analyse(LineId),
    AnalyseLines,
    AnalyseRetakes,
    Approve,
    ChooseVoice,
    MeasureSync,
    Fit,
    /// The recording of a take that was fitted.
    DecodeTake,
    /// A face that the user has chosen.
    OpenFace,
    /// One that the document names.
    LoadFace,
    LoadArt,
    CheckRecordings,
    CountProblems,
    ListLines,
    Reload,
    Save,
    Export,
    Render,
    SaveCapture,
    Replay,
}

impl TaskKind {
    fn writes(&self) -> bool {
        matches!(self, Self::Save | Self::Export | Self::Render | Self::SaveCapture)
    }

    /// What is being written is finished, and the monitor is no part of a project.
    pub fn ends_with_its_project(&self) -> bool {
        !self.writes() && *self != Self::Replay
    }

    /// A save may have replaced its file already, and the project must learn what that now holds.
    fn can_cancel(&self) -> bool {
        *self != Self::Save
    }

    /// Work that the studio does for itself, and does again when it is needed.
    fn is_upkeep(&self) -> bool {
        matches!(self, Self::CheckRecordings | Self::CountProblems | Self::ListLines | Self::Reload)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TaskId(u64);

/// A task as the status bar shows it.
pub struct TaskStatus<'a> {
    pub id: TaskId,
    pub title: &'a str,
    /// `None` while it waits for its turn.
    pub fraction: Option<f32>,
    pub can_cancel: bool,
}

enum State {
    Waiting(Work),
    Running(Task<Finish>),
    /// It holds its kind's turn until its thread has ended, and its result is dropped.
    Cancelled(Task<Finish>),
}

struct Entry {
    id: TaskId,
    kind: TaskKind,
    title: String,
    state: State,
}

impl Entry {
    fn is_wanted(&self) -> bool {
        !matches!(self.state, State::Cancelled(_))
    }

    /// What to do about it, once its thread has ended.
    fn outcome(&self) -> Option<Finish> {
        let (State::Running(task) | State::Cancelled(task)) = &self.state else { return None };
        match task.try_take() {
            Err(TryRecvError::Empty) => None,
            _ if !self.is_wanted() => Some(Box::new(|_| ())),
            Ok(finish) => Some(finish),
            Err(TryRecvError::Disconnected) => {
                let text =
                    format!("{} stopped because of a fault in Mouthpiece; nothing was changed", self.title);
                Some(Box::new(|studio| studio.notices.add(Level::Error, text)))
            }
        }
    }
}

pub(super) struct Tasks {
    /// Oldest first.
    entries: Vec<Entry>,
    started: u64,
    wake: Wake,
}

impl Tasks {
    pub fn new(wake: Wake) -> Self {
        Self { entries: Vec::new(), started: 0, wake }
    }

    /// Runs `work` in the background, then `finish` on the studio. An error becomes a notice.
    pub fn spawn<T: Send + 'static>(
        &mut self,
        kind: TaskKind,
        title: String,
        work: impl FnOnce(&Progress) -> Result<T, FileError> + Send + 'static,
        finish: impl FnOnce(&mut Studio, T) + Send + 'static,
    ) {
        let work = move |progress: &Progress| -> Finish {
            match work(progress) {
                Ok(value) => Box::new(|studio| finish(studio, value)),
                Err(error) => Box::new(|studio| studio.notices.add(Level::Error, error)),
            }
        };
        let queue = discriminant(&kind);
        self.started += 1;
        self.entries.push(Entry {
            id: TaskId(self.started),
            kind,
            title,
            state: State::Waiting(Box::new(work)),
        });
        self.start_next(queue);
    }

    fn start_next(&mut self, queue: Discriminant<TaskKind>) {
        let Some(index) = self.entries.iter().position(|entry| discriminant(&entry.kind) == queue) else {
            return;
        };
        let mut entry = self.entries.remove(index);
        if let State::Waiting(work) = entry.state {
            let wake = self.wake.clone();
            entry.state = State::Running(Task::spawn(move || wake(), work));
        }
        self.entries.insert(index, entry);
    }

    fn cancel_where(&mut self, is_meant: impl Fn(&Entry) -> bool) {
        for mut entry in std::mem::take(&mut self.entries) {
            if is_meant(&entry) {
                let (State::Running(task) | State::Cancelled(task)) = entry.state else { continue };
                task.progress.cancel();
                entry.state = State::Cancelled(task);
            }
            self.entries.push(entry);
        }
    }

    pub fn cancel(&mut self, id: TaskId) {
        let entry = self.entries.iter().find(|entry| entry.id == id);
        match entry.map(|entry| (&entry.kind, &entry.state)) {
            // An import that is stopped still brings in the lines that are done.
            Some((TaskKind::ImportLines, State::Running(task))) => task.progress.cancel(),
            _ => self.cancel_where(|entry| entry.id == id && entry.kind.can_cancel()),
        }
    }

    /// For work whose subject has gone, such as the audio of a line that is no longer shown.
    pub(crate) fn cancel_kind(&mut self, kind: TaskKind) {
        self.cancel_where(|entry| entry.kind == kind);
    }

    /// Stops what was for a project that is being closed. Gives the titles of what the user had asked for.
    pub(crate) fn close_project(&mut self) -> Vec<String> {
        let is_missed = |entry: &&Entry| {
            entry.is_wanted()
                && matches!(entry.kind, TaskKind::Open | TaskKind::ImportLines | TaskKind::Analyse(_))
        };
        let titles = self.entries.iter().filter(is_missed).map(|entry| entry.title.clone()).collect();
        self.cancel_where(|entry| entry.kind.ends_with_its_project());
        titles
    }

    /// The title of a task that is writing a file.
    pub(crate) fn writing(&self) -> Option<&str> {
        let entry = self.entries.iter().find(|entry| entry.is_wanted() && entry.kind.writes())?;
        Some(&entry.title)
    }

    /// The title of an import, all of whose work would be lost with its project.
    pub fn importing(&self) -> Option<&str> {
        let entry =
            self.entries.iter().find(|entry| entry.is_wanted() && entry.kind == TaskKind::ImportLines)?;
        Some(&entry.title)
    }

    pub(crate) fn has(&self, kind: &TaskKind) -> bool {
        self.entries.iter().any(|entry| entry.is_wanted() && entry.kind == *kind)
    }

    /// How much is done of the first task of a kind, which is 0 while it waits.
    pub(crate) fn fraction_of(&self, kind: &TaskKind) -> Option<f32> {
        match &self.entries.iter().find(|entry| entry.is_wanted() && entry.kind == *kind)?.state {
            State::Running(task) => Some(task.progress.fraction()),
            _ => Some(0.0),
        }
    }

    /// That of the last task that was asked for.
    pub fn newest_id(&self) -> TaskId {
        TaskId(self.started)
    }

    /// The kinds of the tasks that were asked for after one.
    pub fn kinds_after(&self, id: TaskId) -> impl Iterator<Item = &TaskKind> {
        self.entries.iter().filter(move |entry| entry.id.0 > id.0).map(|entry| &entry.kind)
    }

    pub fn is_idle(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn statuses(&self) -> impl Iterator<Item = TaskStatus<'_>> {
        let shown = self.entries.iter().filter(|entry| entry.is_wanted() && !entry.kind.is_upkeep());
        shown.map(|entry| {
            let fraction = match &entry.state {
                State::Running(task) => Some(task.progress.fraction()),
                _ => None,
            };
            TaskStatus { id: entry.id, title: &entry.title, fraction, can_cancel: entry.kind.can_cancel() }
        })
    }

    pub(crate) fn next_finished(&mut self) -> Option<(TaskKind, Finish)> {
        let mut entries = self.entries.iter().enumerate();
        let (index, finish) = entries.find_map(|(index, entry)| Some((index, entry.outcome()?)))?;
        let kind = self.entries.remove(index).kind;
        self.start_next(discriminant(&kind));
        Some((kind, finish))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, mpsc};

    use super::*;

    /// Starts a task that ends when the returned sender is dropped.
    fn gated(tasks: &mut Tasks, kind: TaskKind, name: &str) -> mpsc::Sender<()> {
        let (gate, opened) = mpsc::channel();
        let work = move |_: &_| Ok(opened.recv());
        tasks.spawn(kind, name.into(), work, |_, _| ());
        gate
    }

    fn running(tasks: &Tasks) -> Vec<&str> {
        tasks.statuses().filter(|status| status.fraction.is_some()).map(|status| status.title).collect()
    }

    #[test]
    fn one_kind_takes_turns_even_after_a_cancel_and_other_kinds_go_on() {
        let (wake, woken) = mpsc::channel();
        let mut tasks = Tasks::new(Arc::new(move || _ = wake.send(())));
        let first = gated(&mut tasks, TaskKind::Decode, "first");
        let _second = gated(&mut tasks, TaskKind::Decode, "second");
        let _other = gated(&mut tasks, TaskKind::Relink, "other");
        assert_eq!(running(&tasks), ["first", "other"]);

        let first_id = tasks.statuses().next().unwrap().id;
        tasks.cancel(first_id);
        assert_eq!(running(&tasks), ["other"]);
        drop(first);
        woken.recv().unwrap();
        assert!(tasks.next_finished().is_some());
        assert_eq!(running(&tasks), ["second", "other"]);
    }

    #[test]
    fn closing_a_project_stops_its_reading_but_not_its_writing() {
        let mut tasks = Tasks::new(Arc::new(|| ()));
        let _import = gated(&mut tasks, TaskKind::ImportLines, "import");
        let _save = gated(&mut tasks, TaskKind::Save, "save");
        assert_eq!(tasks.close_project(), ["import"]);
        assert_eq!(running(&tasks), ["save"]);
    }
}
