//! The studio's background work, and bringing its results home.

use std::sync::Arc;
use std::sync::mpsc::TryRecvError;

use super::{Level, Studio, Wake};
use crate::formats::FileError;
use crate::jobs::Task;
use crate::progress::Progress;

type Finish = Box<dyn FnOnce(&mut Studio) + Send>;

/// Tasks that write files do not cancel one another.
const WRITING: &str = "write";

pub struct Tasks {
    /// Each with its kind.
    running: Vec<(&'static str, Task<Finish>)>,
    wake: Wake,
}

impl Tasks {
    pub(super) fn new(wake: Wake) -> Self {
        Self { running: Vec::new(), wake }
    }

    pub fn wake(&self) -> Wake {
        Arc::clone(&self.wake)
    }

    /// Runs `work` in the background, then `finish` on the studio; an error becomes a notice.
    /// It cancels any running task of the same `kind`.
    pub fn spawn<T: Send + 'static>(
        &mut self,
        kind: &'static str,
        title: String,
        work: impl FnOnce(&Progress) -> Result<T, FileError> + Send + 'static,
        finish: impl FnOnce(&mut Studio, T) + Send + 'static,
    ) {
        if kind != WRITING {
            self.cancel(kind);
        }
        let wake = self.wake();
        let work = move |progress: &Progress| -> Finish {
            match work(progress) {
                Ok(value) => Box::new(|studio| finish(studio, value)),
                Err(error) => Box::new(|studio| studio.notices.add(Level::Error, error)),
            }
        };
        self.running.push((kind, Task::spawn(title, move || wake(), work)));
    }

    pub fn spawn_writing<T: Send + 'static>(
        &mut self,
        title: String,
        work: impl FnOnce(&Progress) -> Result<T, FileError> + Send + 'static,
        finish: impl FnOnce(&mut Studio, T) + Send + 'static,
    ) {
        self.spawn(WRITING, title, work, finish);
    }

    /// The title of a task that is writing a file.
    pub fn writing(&self) -> Option<&str> {
        self.running.iter().find(|(kind, _)| *kind == WRITING).map(|(_, task)| task.title.as_str())
    }

    /// Cancels the task with this title.
    pub fn stop(&mut self, title: &str) {
        self.running.retain(|(_, task)| task.title != title);
    }

    pub fn cancel(&mut self, kind: &str) {
        self.running.retain(|(running, _)| *running != kind);
    }

    pub fn is_running(&self, kind: &str) -> bool {
        self.running.iter().any(|(running, _)| *running == kind)
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    /// Each running task's title and fraction done. One with no title is upkeep, and is left out.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f32)> {
        self.running
            .iter()
            .filter(|(_, task)| !task.title.is_empty())
            .map(|(_, task)| (task.title.as_str(), task.progress.fraction()))
    }

    pub(super) fn next_finished(&mut self) -> Option<Finish> {
        let (index, finish) =
            self.running.iter().enumerate().find_map(|(index, (_, task))| match task.try_take() {
                Ok(finish) => Some((index, finish)),
                Err(TryRecvError::Empty) => None,
                Err(TryRecvError::Disconnected) => {
                    let text = format!(
                        "{} stopped because of a fault in Mouthpiece; nothing was changed",
                        task.title
                    );
                    Some((
                        index,
                        Box::new(|studio: &mut Studio| studio.notices.add(Level::Error, text)) as Finish,
                    ))
                }
            })?;
        self.running.remove(index);
        Some(finish)
    }
}
