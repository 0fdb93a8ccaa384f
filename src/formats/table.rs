//! Rows of cells, however a person or a spreadsheet separated them.

use super::FormatError;
use super::text::{Text, named_number};

/// How many rows may stand above the first one that a reader knows.
const MAX_TITLE_ROWS: usize = 20;
const SEPARATORS: [u8; 5] = *b"\t;,| ";

/// A row that has something in it.
pub(super) struct Row {
    record: csv::StringRecord,
    line: u64,
    /// Runs of spaces make empty cells that mean nothing.
    skip_empty: bool,
}

impl Row {
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(str::trim).filter(|cell| !(self.skip_empty && cell.is_empty()))
    }

    /// Empty past the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells().nth(column).unwrap_or("")
    }

    /// In a header: the index of the time, and its units in a second.
    pub fn time_column(&self) -> Option<(usize, f64)> {
        self.cells().enumerate().find_map(|(column, cell)| match crate::channel::fold(cell).as_str() {
            "time" | "times" | "seconds" | "timesec" | "timeseconds" | "timecode" => Some((column, 1.0)),
            "timems" | "milliseconds" => Some((column, 1000.0)),
            _ => None,
        })
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> FormatError {
        FormatError::on_line(self.line, cause)
    }

    /// A cell as a number; `what` names it in the error.
    pub fn number(&self, cell: &str, what: impl std::fmt::Display) -> Result<f64, FormatError> {
        named_number(cell, what).map_err(|cause| self.error(cause))
    }
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    // Reading flexible rows from a string cannot fail.
    let rows = reader.into_records().flatten().map(move |record| {
        // A record's position is that of the empty lines before it.
        let after_empty_lines = |at: &csv::Position| {
            at.line()
                + text.as_bytes()[at.byte() as usize..].iter().take_while(|&&byte| byte == b'\n').count()
                    as u64
        };
        Row { line: record.position().map_or(0, after_empty_lines), record, skip_empty: separator == b' ' }
    });
    rows.filter(|row| row.cells().find(|cell| !cell.is_empty()).is_some_and(|first| !is_comment(first)))
}

/// A spreadsheet's `#DIV/0!` is a lost value, and must be reported.
fn is_comment(first_cell: &str) -> bool {
    let errors = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
    first_cell.starts_with('#') && !errors.contains(&first_cell)
}

/// Finds the separator under which one of the first rows passes `is_first`.
/// Gives the rows above that one, and the rows from it on.
pub(super) fn find<'a>(
    text: &'a Text,
    is_first: &dyn Fn(&Row) -> bool,
) -> Option<(Vec<Row>, impl Iterator<Item = Row> + use<'a>)> {
    if text.json().is_some() {
        return None;
    }
    let first_under = |separator| {
        Some((rows(text.as_str(), separator).take(MAX_TITLE_ROWS).position(|row| is_first(&row))?, separator))
    };
    let (titles, separator) =
        SEPARATORS.into_iter().filter_map(first_under).min_by_key(|&(titles, _)| titles)?;
    let mut rows = rows(text.as_str(), separator);
    Some((rows.by_ref().take(titles).collect(), rows))
}
