//! Printing: results to stdout, messages to stderr. Neither panics when its reader has gone.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use serde_json::{Map, Value};

use crate::formats::{self, FileError, FormatError, InFile};
use crate::progress::Progress;

const MAX_MESSAGES: usize = 50;

pub(super) fn message(level: &str, text: impl Display) {
    writeln!(std::io::stderr(), "{level}: {text}").ok();
}

pub(super) fn warnings(warnings: &[String]) {
    messages("warning", warnings);
}

/// Only the first of a long list, which would otherwise bury all else in a log.
pub(super) fn messages(level: &str, texts: &[String]) {
    for text in texts.iter().take(MAX_MESSAGES) {
        message(level, text);
    }
    if texts.len() > MAX_MESSAGES {
        message(level, format_args!("and {} more", texts.len() - MAX_MESSAGES));
    }
}

/// Does some work, and calls `show` with its progress for as long as it takes.
pub(super) fn watching<T>(
    progress: &Progress,
    mut show: impl FnMut(f32) + Send,
    work: impl FnOnce() -> T,
) -> T {
    let (working, finished) = mpsc::channel::<()>();
    // Boxed, so that starting the thread is compiled once for all kinds of work.
    let watch: Box<dyn FnOnce() + Send> = Box::new(move || {
        while finished.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
            show(progress.fraction());
        }
    });
    std::thread::scope(|scope| {
        scope.spawn(watch);
        let _working = working;
        work()
    })
}

/// A bar shows only on a terminal, and only if the work is long.
pub(super) fn with_bar<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    let bar = indicatif::ProgressBar::new(100);
    let result = watching(progress, |done| bar.set_position((done * 100.0) as u64), work);
    bar.finish_and_clear();
    result
}

pub(super) fn to_stdout(
    write: impl FnOnce(&mut dyn Write) -> Result<(), FormatError>,
) -> Result<(), FileError> {
    match formats::write_buffered(std::io::stdout().lock(), write) {
        // `head` and its like close the pipe once they have enough.
        Err(FormatError::Io(error)) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.in_file("standard output".as_ref()),
    }
}

/// A JSON object, as it is or as one `key: value` line for each fact.
pub(super) fn facts(facts: &Value, as_json: bool) -> Result<(), FileError> {
    to_stdout(|out| {
        if as_json {
            return formats::write_json(out, facts);
        }
        for (key, value) in facts.as_object().into_iter().flatten() {
            match plain(value) {
                text if text.is_empty() => {}
                text => writeln!(out, "{}: {text}", key.replace('_', " "))?,
            }
        }
        Ok(())
    })
}

fn plain(value: &Value) -> String {
    let list = |items: Vec<String>| {
        if items.len() > 60 || items.iter().any(|item| item.len() > 40) {
            items.iter().map(|item| format!("\n  {item}")).collect()
        } else {
            items.join(", ")
        }
    };
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => list(items.iter().map(plain).collect()),
        Value::Object(rows) if rows.values().all(Value::is_object) => grid(rows),
        Value::Object(entries) => {
            list(entries.iter().map(|(key, value)| format!("{key} {}", plain(value))).collect())
        }
        other => other.to_string(),
    }
}

/// Objects as rows, with their keys above them wherever those change.
fn grid(rows: &Map<String, Value>) -> String {
    let name_width = rows.keys().map(String::len).max().unwrap_or(0);
    let line = |name: &str, cells: Vec<String>| {
        let cells: String = cells.iter().map(|cell| format!("  {cell:10}")).collect();
        format!("\n  {name:name_width$}{}", cells.trim_end())
    };
    let mut text = String::new();
    let mut columns = Vec::new();
    for (name, row) in rows.iter().filter_map(|(name, row)| Some((name, row.as_object()?))) {
        if !row.keys().eq(&columns) {
            columns = row.keys().cloned().collect();
            text += &line("", columns.clone());
        }
        text += &line(name, row.values().map(plain).collect());
    }
    text
}
