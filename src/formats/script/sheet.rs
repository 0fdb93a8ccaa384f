//! A spreadsheet's cells as text, from a workbook or from a file with separators.

use super::{headings, workbook};
use crate::formats::text::{Text, from_cell};
use crate::formats::{FormatError, table};

/// Stands for a cell that the spreadsheet took for a date, which loses what was typed.
pub(super) const DATE: &str = "#DATE!";
/// Columns past these are not read.
pub(super) const MAX_COLUMNS: usize = 256;
/// Twice the lines that a project holds leaves room for titles and stage directions.
pub(super) const MAX_ROWS: usize = 100_000;
const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];

pub(super) struct Sheet {
    /// Empty for a text file.
    pub name: String,
    pub is_hidden: bool,
    /// Those that have something in them, in order.
    pub rows: Vec<SheetRow>,
}

pub(super) struct SheetRow {
    /// From 1, as the spreadsheet or the text editor counts.
    pub number: u64,
    /// Trimmed, up to the last that is not empty.
    pub cells: Vec<String>,
}

impl SheetRow {
    /// Empty past the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// `encoding` counts only for text that is not Unicode.
pub(super) fn read(bytes: &[u8], encoding: Option<&str>) -> Result<Vec<Sheet>, FormatError> {
    if is_workbook(bytes) { workbook::read(bytes) } else { Ok(vec![read_text(bytes, encoding)?]) }
}

pub(super) fn too_many_rows() -> FormatError {
    FormatError::invalid("it has over 100,000 rows, and a project holds 50,000 lines")
}

fn read_text(bytes: &[u8], encoding: Option<&str>) -> Result<Sheet, FormatError> {
    let text = Text::new(bytes)?;
    if text.is_garbled {
        let label = encoding.ok_or(FormatError::NotUnicode)?;
        let encoding = encoding_rs::Encoding::for_label(label.as_bytes())
            .ok_or_else(|| format!("there is no encoding called `{label}`; windows-1252 is the usual one"))?;
        return match encoding.decode(bytes) {
            (decoded, _, false) => read_text(decoded.as_bytes(), None),
            _ => Err(format!("it is not in {}; choose another encoding", encoding.name()).into()),
        };
    }
    let rows_under = |separator| {
        table::prose_rows(&text, separator).map(|row| SheetRow {
            number: row.line,
            cells: row
                .cells()
                .take(row.width().min(MAX_COLUMNS))
                .map(|cell| from_cell(cell).into())
                .collect(),
        })
    };
    // The right separator shows the most known headings or, without any, parts the most rows alike.
    let fit = |&separator: &char| {
        let first = Vec::from_iter(rows_under(separator).take(headings::MAX_TITLE_ROWS));
        let known = first.iter().map(headings::count_known).filter(|&known| known > 1).max();
        let parted = first.iter().filter(|row| row.cells.len() > 1).count();
        (known, parted)
    };
    let separator = SEPARATORS.into_iter().rev().max_by_key(fit).unwrap_or(',');
    let rows = Vec::from_iter(rows_under(separator).take(MAX_ROWS + 1));
    if rows.len() > MAX_ROWS {
        return Err(too_many_rows());
    }
    Ok(Sheet { name: String::new(), is_hidden: false, rows })
}
