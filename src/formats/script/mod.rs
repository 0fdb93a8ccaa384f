//! The writers' script: a spreadsheet with a row for each line.

mod choices;
mod headings;
mod layout;
mod sheet;
mod speakers;
mod workbook;

use std::io::Read;
use std::path::Path;

pub use choices::{Field, ScriptChoices};
pub use layout::{Column, SheetLayout};

use super::text::some_of;
use super::{FileError, FormatError, InFile, has_ending};
use crate::channel::fold;

const WORKBOOK_EXTENSIONS: &[&str] = &["xlsx", "xlsm", "xlsb", "xls", "ods"];
/// For dialogs.
pub(crate) const EXTENSIONS: &[&str] = &["xlsx", "xlsm", "xlsb", "xls", "ods", "csv", "tsv", "tab", "txt"];
/// Enough of a text file to find its headings.
const HEAD_BYTES: u64 = 1 << 16;

/// What one row says of a line. What it does not say is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScriptRow {
    /// Empty unless several sheets were read.
    pub sheet: String,
    /// From 1, as the spreadsheet counts; 0 for a row that stands for a file in a folder.
    pub number: u64,
    pub id: String,
    pub character: String,
    pub text: String,
    pub emotion: String,
    pub audio: String,
}

impl ScriptRow {
    /// Where to find it, for messages.
    pub fn place(&self) -> String {
        match (self.sheet.as_str(), self.number) {
            (_, 0) => self.audio.clone(),
            ("", number) => format!("row {number}"),
            (sheet, number) => format!("row {number} of “{sheet}”"),
        }
    }
}

/// A script as it was read.
#[derive(Clone, Debug, Default)]
pub struct ScriptTable {
    /// Every sheet that has anything in it, whether it was read or not.
    pub sheets: Vec<SheetLayout>,
    pub rows: Vec<ScriptRow>,
    /// Rows that could not be taken, each with the cause.
    pub left_out: Vec<String>,
    pub warnings: Vec<String>,
}

impl ScriptTable {
    /// What the user must choose before the table can be imported.
    pub fn open_choice(&self) -> Option<String> {
        let read = || self.sheets.iter().filter(|sheet| sheet.is_read);
        match read().find(|sheet| !sheet.names_its_lines()) {
            Some(sheet) => {
                let headings = some_of(sheet.columns.iter().map(|column| format!("`{}`", column.key)));
                Some(format!("no column of ids or of audio files was found among {headings}"))
            }
            None if read().next().is_none() => Some("none of its sheets is chosen".into()),
            None => None,
        }
    }
}

/// Whether a file that the user opened is meant as a script: a workbook, or a table with a script's headings.
pub fn is_script(path: &Path) -> bool {
    if has_ending(path, WORKBOOK_EXTENSIONS) {
        return path.is_file();
    } else if !has_ending(path, EXTENSIONS) || !path.is_file() {
        return false;
    }
    let mut head = Vec::new();
    if std::fs::File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).is_err() {
        return false;
    }
    // Headings show even where other letters are lost, or the last one is cut in two.
    let text = encoding_rs::UTF_8.decode(&head).0;
    read_bytes(text.as_bytes(), &ScriptChoices::default())
        .is_ok_and(|table| table.sheets.iter().any(SheetLayout::is_plainly_a_script))
}

pub fn read(path: &Path, choices: &ScriptChoices) -> Result<ScriptTable, FileError> {
    super::read_limited(path).and_then(|bytes| read_bytes(&bytes, choices)).in_file(path)
}

pub fn read_bytes(bytes: &[u8], choices: &ScriptChoices) -> Result<ScriptTable, FormatError> {
    let mut sheets = sheet::read(bytes, choices.encoding.as_deref())?;
    sheets.retain(|sheet| !sheet.rows.is_empty());
    if sheets.is_empty() {
        return Err(FormatError::invalid("it has no rows"));
    }
    let mut layouts = Vec::from_iter(sheets.iter().map(|sheet| SheetLayout::new(sheet, choices)));
    choose_sheets(&sheets, &mut layouts, choices)?;
    layout::check_chosen_columns(&layouts, choices)?;

    let mut table = ScriptTable::default();
    let has_several = layouts.iter().filter(|layout| layout.is_read).count() > 1;
    for (sheet, layout) in sheets.iter().zip(&layouts).filter(|(_, layout)| layout.is_read) {
        layout.read_rows(sheet, if has_several { &sheet.name } else { "" }, choices, &mut table);
    }
    let unread = sheets.iter().zip(&layouts).filter(|(sheet, layout)| !layout.is_read && !sheet.is_hidden);
    let unread = some_of(unread.map(|(sheet, _)| format!("“{}”", sheet.name)));
    if choices.sheets.is_empty() && !unread.is_empty() {
        table.warnings.push(format!("these sheets do not look like a script, and were not read: {unread}"));
    }
    table.sheets = layouts;
    Ok(table)
}

fn choose_sheets(
    sheets: &[sheet::Sheet],
    layouts: &mut [SheetLayout],
    choices: &ScriptChoices,
) -> Result<(), FormatError> {
    for wanted in &choices.sheets {
        let exact = sheets.iter().position(|sheet| sheet.name == *wanted);
        match exact.or_else(|| sheets.iter().position(|sheet| fold(&sheet.name) == fold(wanted))) {
            Some(index) => layouts[index].is_read = true,
            None if sheets[0].name.is_empty() => {
                return Err(FormatError::invalid("a text file has no sheets"));
            }
            None => {
                let names = some_of(sheets.iter().map(|sheet| format!("“{}”", sheet.name)));
                return Err(format!("it has no sheet “{wanted}”; its sheets are {names}").into());
            }
        }
    }
    if choices.sheets.is_empty() {
        for (sheet, layout) in sheets.iter().zip(layouts.iter_mut()) {
            layout.is_read = !sheet.is_hidden && layout.looks_like_a_script();
        }
    }
    if !layouts.iter().any(|layout| layout.is_read) {
        let promise = |&index: &usize| {
            (!sheets[index].is_hidden, layouts[index].fields.len(), sheets[index].rows.len())
        };
        let likeliest = (0..sheets.len()).rev().max_by_key(promise).unwrap_or_default();
        layouts[likeliest].is_read = true;
    }
    Ok(())
}
