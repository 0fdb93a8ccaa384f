//! Noticing that a project's files were written. It polls, which also works on network drives, on a thread of
//! its own that wakes the window only when there is news.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::Wake;
pub(super) use crate::formats::Signature;
use crate::project::Document;

/// The least time between two polls.
const INTERVAL: Duration = Duration::from_millis(400);
/// With many files it waits this many times as long as a poll takes.
const REST_FACTOR: u32 = 50;

/// The files that may have changed. Each is also reported when it is first watched, since it may have changed
/// after it was read.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Touched {
    /// Those that lines follow. There may be thousands, which no frame has time to go through.
    pub of_lines: Vec<PathBuf>,
    pub others: Vec<(PathBuf, Option<Signature>)>,
}

impl Touched {
    fn add(&mut self, path: &Path, seen: &Seen) {
        if seen.is_of_a_line {
            self.of_lines.push(path.to_owned());
        } else {
            self.others.push((path.to_owned(), seen.reported));
        }
    }
}

/// Dropping it ends its thread.
pub(super) struct Watcher {
    subjects: mpsc::Sender<(Document, Vec<PathBuf>)>,
    news: mpsc::Receiver<Touched>,
}

impl Watcher {
    pub fn start(wake: Wake) -> Self {
        let (subjects, inbox) = mpsc::channel();
        let (report, news) = mpsc::channel();
        std::thread::spawn(move || {
            poll(&inbox, |touched| {
                if touched != Touched::default() && report.send(touched).is_ok() {
                    wake();
                }
            })
        });
        Self { subjects, news }
    }

    /// From now on, watches a document's takes, track files, faces and presets, and some other files.
    pub fn watch(&self, document: Document, others: Vec<PathBuf>) {
        self.subjects.send((document, others)).ok();
    }

    pub(crate) fn touched(&self) -> impl Iterator<Item = Touched> {
        self.news.try_iter()
    }
}

struct Seen {
    is_of_a_line: bool,
    reported: Option<Signature>,
    latest: Option<Signature>,
}

fn poll(inbox: &mpsc::Receiver<(Document, Vec<PathBuf>)>, report: impl Fn(Touched)) {
    let mut files = HashMap::new();
    let mut due = Instant::now() + INTERVAL;
    loop {
        match inbox.recv_timeout(due.saturating_duration_since(Instant::now())) {
            Ok(first) => {
                let (document, others) = inbox.try_iter().last().unwrap_or(first);
                report(take_subjects(&mut files, &document, &others));
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        let started = Instant::now();
        if started >= due {
            report(look(&mut files));
            due = Instant::now() + INTERVAL.max(REST_FACTOR * started.elapsed());
        }
    }
}

fn take_subjects(files: &mut HashMap<PathBuf, Seen>, document: &Document, others: &[PathBuf]) -> Touched {
    let of_lines = document.lines().iter().flat_map(|line| line.followed_files()).map(|path| (path, true));
    let faces = document.characters().iter().filter_map(|character| character.face.path.as_deref());
    let presets = document.characters().iter().filter_map(|character| character.preset_origin.path());
    let mut earlier = std::mem::take(files);
    let mut touched = Touched::default();
    let others = faces.chain(presets).chain(others.iter().map(PathBuf::as_path));
    for (path, is_of_a_line) in others.map(|path| (path.into(), false)).chain(of_lines) {
        let path: &Path = &path;
        if let Some((path, seen)) = earlier.remove_entry(path) {
            files.insert(path, seen);
        } else if !files.contains_key(path) {
            let signature = Signature::of(path);
            let seen = Seen { is_of_a_line, reported: signature, latest: signature };
            touched.add(path, &seen);
            files.insert(path.to_owned(), seen);
        }
    }
    touched
}

/// A change counts once two polls agree on it, so that a file is not read while it is still being written.
fn look(files: &mut HashMap<PathBuf, Seen>) -> Touched {
    let mut touched = Touched::default();
    for (path, seen) in files {
        let signature = Signature::of(path);
        if signature == seen.latest && signature != seen.reported {
            seen.reported = signature;
            touched.add(path, seen);
        }
        seen.latest = signature;
    }
    touched
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::Line;

    #[test]
    fn a_file_is_reported_when_first_watched_and_then_once_for_each_finished_change() {
        let folder = tempfile::tempdir().unwrap();
        let watched = [folder.path().join("a")];
        let document = Document::new(Line::default());
        let mut files = HashMap::new();
        assert_eq!(take_subjects(&mut files, &document, &watched).others, [(watched[0].clone(), None)]);
        assert_eq!(take_subjects(&mut files, &document, &watched).others, []);
        for growing in ["a", "ab", "abc"] {
            std::fs::write(&watched[0], growing).unwrap();
            assert_eq!(look(&mut files).others, []);
        }
        assert_eq!(look(&mut files).others, [(watched[0].clone(), Signature::of(&watched[0]))]);
        assert_eq!(look(&mut files).others, []);
    }
}
