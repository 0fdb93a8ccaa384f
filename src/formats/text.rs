//! A file's bytes as text, checked once as JSON if that is what it is.

use std::borrow::Cow;
use std::cell::OnceCell;

use serde::de::IgnoredAny;
use serde_json::Value;

use super::FormatError;
use crate::track::{MAX_EVENTS, TrackError};

/// A track at the limit has fewer JSON objects than this, with its words.
const MAX_JSON_OBJECTS: usize = 2 * MAX_EVENTS + 1000;

pub(super) struct Text<'a> {
    text: Cow<'a, str>,
    json_values: usize,
    tree: OnceCell<Result<Value, String>>,
    /// Some bytes were not UTF-8.
    pub is_garbled: bool,
}

impl<'a> Text<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, FormatError> {
        let text = Self::possibly_empty(bytes)?;
        if text.as_str().trim().is_empty() {
            return Err(FormatError::invalid("the file is empty"));
        }
        Ok(text)
    }

    pub(crate) fn possibly_empty(bytes: &'a [u8]) -> Result<Self, FormatError> {
        if let Some(advice) = office_document(bytes) {
            return Err(FormatError::Unknown(advice));
        }
        let (mut text, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
        if text.contains('\0') {
            return Err(FormatError::Unknown(
                "it is not audio, a track, a curve file or a preset in a known format, nor text in UTF-8",
            ));
        }
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        // A transcript may open with a stage direction in brackets.
        // JSON under a comment or a code fence is broken JSON, not plain text.
        let is_above =
            |line: &&str| line.trim().is_empty() || line.starts_with("//") || line.starts_with("```");
        let mut opening =
            text.lines().skip_while(is_above).flat_map(str::chars).filter(|c| !c.is_whitespace());
        let is_json = matches!(
            (opening.next(), opening.next()),
            (Some('{'), None | Some('"' | '\'' | '}' | '/')) | (Some('['), Some('{' | '[' | '"' | ']'))
        );
        if is_json && text.trim_start().starts_with(['/', '`']) {
            return Err(FormatError::invalid(
                "it is not valid JSON: remove the comment or code fence on line 1",
            ));
        }
        let json_values = if is_json { count_json_values(&text)? } else { 0 };
        Ok(Self { text, json_values, tree: OnceCell::new(), is_garbled })
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// 0 unless it is JSON. Speech services write several values, one on each line.
    pub(crate) fn json_values(&self) -> usize {
        self.json_values
    }

    /// The whole of it as a tree, for files that are small.
    pub(crate) fn json_tree(&self) -> Result<&Value, FormatError> {
        let parse = || {
            let values = serde_json::Deserializer::from_str(&self.text).into_iter();
            let mut values: Vec<Value> = values.collect::<Result<_, _>>().map_err(json_fault)?;
            Ok(if values.len() == 1 { values.remove(0) } else { values.into() })
        };
        self.tree.get_or_init(parse).as_ref().map_err(FormatError::invalid)
    }

    /// [`Self::json_tree`], if it is JSON.
    pub fn json(&self) -> Option<&Value> {
        if self.json_values == 0 { None } else { self.json_tree().ok() }
    }

    /// The lines that have something on them, trimmed, with their numbers.
    pub fn lines(&self) -> impl Iterator<Item = (u64, &str)> + Clone {
        (1..).zip(self.text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
    }

    /// How many lines of title stand above the one that opens with a format's mark, if that is there.
    pub(crate) fn find_mark(&self, mark: &str) -> Option<usize> {
        let opens_with_mark = |(_, line): (u64, &str)| {
            crate::channel::fold(&excerpt(line)).starts_with(&crate::channel::fold(mark))
        };
        self.lines().take(8).position(opens_with_mark)
    }
}

/// What to do about a file that an office program saved in its own format.
fn office_document(bytes: &[u8]) -> Option<&'static str> {
    const SPREADSHEET: &str = "it is a spreadsheet; save its sheet as CSV, and open that";
    const DOCUMENT: &str = "it is a formatted document; save it as plain text in UTF-8, and open that";
    let names =
        |marks: &[&[u8]]| marks.iter().any(|mark| bytes.windows(mark.len()).any(|part| part == *mark));
    let is_container = bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0");
    if is_container && names(&[b"xl/workbook", b"opendocument.spreadsheet", b"W\0o\0r\0k\0b\0o\0o\0k"]) {
        Some(SPREADSHEET)
    } else if is_container && names(&[b"word/document", b"opendocument.text", b"W\0o\0r\0d\0D\0o\0c"]) {
        Some(DOCUMENT)
    } else {
        (bytes.starts_with(b"%PDF-") || bytes.starts_with(b"{\\rtf")).then_some(DOCUMENT)
    }
}

fn count_json_values(text: &str) -> Result<usize, FormatError> {
    if text.matches('{').nth(MAX_JSON_OBJECTS).is_some() {
        return Err(TrackError::TooManyEvents.into());
    }
    let values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    Ok(values.collect::<Result<Vec<_>, _>>().map_err(json_fault)?.len())
}

fn json_fault(error: serde_json::Error) -> String {
    let fault = if error.is_eof() { "the file is truncated" } else { "it is not valid JSON" };
    format!("{fault}: {error}")
}

/// A finite number, with a point or a comma for its decimals.
pub fn number(text: &str) -> Option<f64> {
    let text = text.trim();
    text.parse()
        .ok()
        .or_else(|| text.replace(',', ".").replace('−', "-").parse().ok())
        .filter(|number: &f64| number.is_finite())
}

/// [`number`], or a cause in which `what` names the value.
pub(super) fn named_number(text: &str, what: impl std::fmt::Display) -> Result<f64, String> {
    number(text).ok_or_else(|| match text {
        "" => format!("{what} is missing"),
        _ => format!("{what} is `{}`, which is not a number", excerpt(text)),
    })
}

/// A spreadsheet may show 0.5 as 50%.
pub(super) fn share(cell: &str, name: &str) -> Result<f64, String> {
    match cell.strip_suffix('%') {
        Some(percent) => named_number(percent, name).map(|percent| percent / 100.0),
        None => named_number(cell, name),
    }
}

/// Enough of a user's text to find it by, on one line.
pub(super) fn excerpt(text: &str) -> String {
    text.chars().take(40).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// The first few of many names, for a message.
pub(crate) fn some_of(names: impl IntoIterator<Item = String>) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(12).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// Keeps a spreadsheet from running a name as a formula.
pub(crate) fn as_cell(name: &str) -> Cow<'_, str> {
    if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{name}").into() } else { name.into() }
}

/// [`as_cell`] for a TSV file, in quotes if the name would break its row.
pub(super) fn as_tsv_cell(name: &str) -> Cow<'_, str> {
    let cell = as_cell(name);
    if cell.contains(['\t', '\n', '\r', '"']) {
        format!("\"{}\"", cell.replace('"', "\"\"")).into()
    } else {
        cell
    }
}

/// The name that [`as_cell`] was given.
pub(super) fn from_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|name| as_cell(name) == cell).unwrap_or(cell)
}
