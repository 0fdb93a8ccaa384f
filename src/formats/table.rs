//! Rows of cells, however a person or a spreadsheet separated them.
//!
//! A CSV parser lets one stray quote swallow the rows below it. Here a quote opens a cell only if it
//! is properly closed, with no row in between.

use std::borrow::Cow;

use super::text::{Text, named_number, number};
use super::{FormatError, columns};

/// How many rows may stand above the first one that a reader knows.
const MAX_TITLE_ROWS: usize = 20;
pub(super) const SPREADSHEET_ERRORS: [&str; 7] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
const SEPARATORS: [char; 5] = ['\t', ';', ',', '|', ' '];

/// A row that has something in it.
pub(super) struct Row<'a> {
    cells: Vec<Cow<'a, str>>,
    pub line: u64,
    is_comment: bool,
}

impl Row<'_> {
    pub fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(|cell| cell.trim())
    }

    /// Empty past the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    /// Up to its last cell that is not empty.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> FormatError {
        FormatError::on_line(self.line, cause)
    }

    /// A cell as a number; `what` names it in the error.
    pub fn number(&self, cell: &str, what: impl std::fmt::Display) -> Result<f64, FormatError> {
        named_number(cell, what).map_err(|cause| self.error(cause))
    }
}

/// The rows that have not been read yet, without comments.
#[derive(Clone)]
pub(super) struct Rows<'a> {
    rest: &'a str,
    line: u64,
    pub separator: char,
    /// Its cells are sentences, so `#` opens no comment, and a cell's second line may look like anything.
    holds_prose: bool,
}

/// Every row of a table of sentences.
pub(super) fn prose_rows<'a>(text: &'a Text, separator: char) -> Rows<'a> {
    Rows { rest: text.as_str(), line: 0, separator, holds_prose: true }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        std::iter::from_fn(|| self.next_row_or_comment()).find(|row| !row.is_comment)
    }
}

impl<'a> Rows<'a> {
    /// The next row, with a row of units below it joined to its names.
    pub fn header(&mut self) -> Option<Row<'a>> {
        let mut header = self.next()?;
        let mut below = self.clone();
        if let Some(units) = below.next()
            && units.cells().all(columns::is_unit)
        {
            *self = below;
            for (name, unit) in header.cells.iter_mut().zip(units.cells()) {
                if columns::changes_scale(unit) && !name.contains(unit) {
                    *name = format!("{name} ({unit})").into();
                }
            }
        }
        Some(header)
    }

    fn next_row_or_comment(&mut self) -> Option<Row<'a>> {
        while !self.rest.is_empty() {
            self.line += 1;
            let mut row = Row { cells: Vec::new(), line: self.line, is_comment: false };
            loop {
                let cell = self.quoted_cell(row.cells.len()).unwrap_or_else(|| self.plain_cell());
                self.add_cell(&mut row, cell);
                let ending = self.rest.chars().next();
                self.rest = self.rest.get(1..).unwrap_or("");
                if ending != Some(self.separator) {
                    break;
                }
            }
            let Some(is_comment) = row.cells().find(|cell| !cell.is_empty()).map(is_comment) else {
                continue;
            };
            row.is_comment = is_comment && !self.holds_prose;
            return Some(row);
        }
        None
    }

    /// Runs of spaces make empty cells that mean nothing, and part a column's name from its `(unit)`.
    fn add_cell(&self, row: &mut Row<'a>, cell: Cow<'a, str>) {
        match row.cells.last_mut() {
            _ if self.separator != ' ' => row.cells.push(cell),
            _ if cell.trim().is_empty() => {}
            Some(name) if cell.starts_with('(') && number(name).is_none() => {
                name.to_mut().push(' ');
                name.to_mut().push_str(&cell);
            }
            _ => row.cells.push(cell),
        }
    }

    fn plain_cell(&mut self) -> Cow<'a, str> {
        let separator = self.separator as u8;
        let length = self.rest.bytes().position(|byte| byte == separator || byte == b'\n');
        let (cell, rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        self.rest = rest;
        cell.into()
    }

    /// `None` where a quote is a stray or a ditto mark, and so part of the cell.
    fn quoted_cell(&mut self, column: usize) -> Option<Cow<'a, str>> {
        let is_padding = |c: char| c == ' ' && self.separator != ' ';
        let opened = self.rest.trim_start_matches(is_padding).strip_prefix('"')?;
        let mut length = opened.find('"')?;
        while opened[length + 1..].starts_with('"') {
            length += 2 + opened[length + 2..].find('"')?;
        }
        let cell = &opened[..length];
        let after = opened[length + 1..].trim_start_matches(is_padding);
        let is_closed = after.is_empty() || after.starts_with([self.separator, '\n']);
        let is_stray = if self.holds_prose {
            cell.starts_with(self.separator) && cell.contains('\n')
        } else {
            let is_ditto = cell.starts_with([self.separator, '\n']);
            is_ditto || cell.split('\n').skip(1).any(|line| self.looks_like_row(line, column))
        };
        if !is_closed || is_stray {
            return None;
        }
        self.line += cell.matches('\n').count() as u64;
        self.rest = after;
        Some(if cell.contains('"') { cell.replace("\"\"", "\"").into() } else { cell.into() })
    }

    /// For a line within a quote that opened in `column`, which may instead be a note's second line.
    fn looks_like_row(&self, line: &str, column: usize) -> bool {
        let starts_with_number =
            line.split_once(self.separator).is_some_and(|(first, _)| number(first).is_some());
        starts_with_number || line.matches(self.separator).count() >= column.max(1)
    }
}

/// A spreadsheet's `#DIV/0!` is a lost value, and must be reported.
fn is_comment(first_cell: &str) -> bool {
    first_cell.starts_with('#') && !SPREADSHEET_ERRORS.contains(&first_cell) || first_cell.starts_with("```")
}

pub(super) struct Table<'a> {
    /// The rows above the first one that the reader knows.
    pub above: Vec<Row<'a>>,
    /// The last comment up there, which is where some programs put the header.
    pub comment: Option<Row<'a>>,
    pub rows: Rows<'a>,
}

/// Finds the separator under which one of the first rows passes `is_first`.
pub(super) fn find<'a>(text: &'a Text, is_first: &dyn Fn(&Row) -> bool) -> Option<Table<'a>> {
    if text.json_values() > 0 {
        return None;
    }
    let under = |separator: char| {
        let rows = Rows { rest: text.as_str(), line: 0, separator, holds_prose: false };
        let mut table = Table { above: Vec::new(), comment: None, rows };
        while table.above.len() < MAX_TITLE_ROWS {
            let mut below = table.rows.clone();
            let mut row = below.next_row_or_comment()?;
            if row.is_comment {
                if separator == ' ' && row.cell(0) == "#" {
                    row.cells.remove(0);
                }
                table.comment = Some(row);
            } else if is_first(&row) {
                return Some(table);
            } else {
                table.above.push(row);
            }
            table.rows = below;
        }
        None
    };
    SEPARATORS.into_iter().filter_map(under).min_by_key(|table| table.above.len())
}
