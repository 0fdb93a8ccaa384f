//! Where in a sheet each field stands, and taking its rows by that.

use std::collections::BTreeMap;

use super::headings::{self, MAX_TITLE_ROWS};
use super::sheet::{DATE, Sheet, SheetRow};
use super::{Field, ScriptChoices, ScriptRow, ScriptTable, speakers};
use crate::channel::fold;
use crate::formats::columns::CueColumns;
use crate::formats::table::SPREADSHEET_ERRORS;
use crate::formats::text::{excerpt, some_of};
use crate::formats::{FormatError, clean_transcript};

/// A column that every sheet of a workbook has, for scripts with a sheet for each character.
const SHEET_NAME: &str = "sheet name";

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// What [`ScriptChoices::columns`] calls it: its heading or, without one of its own, its letter.
    pub key: String,
    /// Its first cell that is not empty.
    pub example: String,
}

#[derive(Clone, Debug)]
pub struct SheetLayout {
    /// Empty for a text file.
    pub name: String,
    pub is_read: bool,
    pub columns: Vec<Column>,
    /// Indices of the columns.
    pub fields: BTreeMap<Field, usize>,
    headings: Vec<String>,
    /// The index of the first row below the headings.
    first_row: usize,
    /// The index that stands for [`SHEET_NAME`], past the real columns.
    name_column: usize,
}

/// `A` for 0, and `AA` for 26.
fn letter_of(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letter_of(column / 26 - 1)) }
}

fn is_same_heading(heading: &str, key: &str) -> bool {
    heading == key || (!fold(key).is_empty() && fold(heading) == fold(key))
}

/// The row that names the most fields or else, as titles are narrow, the first that is about as wide as any.
fn heading_row(rows: &[SheetRow], choices: &ScriptChoices) -> usize {
    let first = &rows[..rows.len().min(MAX_TITLE_ROWS)];
    let known = |row: &SheetRow| {
        let is_there =
            |key: &&String| key.len() > 2 && row.cells.iter().any(|cell| is_same_heading(cell, key));
        headings::count_known(row) + 2 * choices.columns.values().flatten().filter(is_there).count()
    };
    let filled = |row: &SheetRow| row.cells.iter().filter(|cell| !cell.is_empty()).count();
    let most_known = first.iter().map(known).max().unwrap_or(0);
    let most_filled = first.iter().map(filled).max().unwrap_or(0);
    let is_wide = |row: &SheetRow| 2 * filled(row) > most_filled;
    let by_names = first.iter().position(|row| most_known > 1 && known(row) == most_known);
    by_names.or_else(|| first.iter().position(is_wide)).unwrap_or(0)
}

impl SheetLayout {
    /// The sheet has at least one row.
    pub(super) fn new(sheet: &Sheet, choices: &ScriptChoices) -> Self {
        let (headings, first_row) = if choices.has_no_headings {
            (Vec::new(), 0)
        } else {
            let index = heading_row(&sheet.rows, choices);
            (sheet.rows[index].cells.clone(), index + 1)
        };
        let rows = &sheet.rows[first_row..];
        let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0).max(headings.len());
        let column = |index: usize| {
            let heading = headings.get(index).map_or("", String::as_str);
            let is_its_own = headings.iter().position(|other| is_same_heading(other, heading)) == Some(index);
            let example = rows.iter().map(|row| row.cell(index)).find(|cell| !cell.is_empty());
            Column {
                key: if is_its_own && !heading.is_empty() { heading.to_owned() } else { letter_of(index) },
                example: excerpt(example.unwrap_or_default()),
            }
        };
        let mut columns = Vec::from_iter((0..width).map(column));
        if !sheet.name.is_empty() {
            columns.push(Column { key: SHEET_NAME.into(), example: sheet.name.clone() });
        }
        let mut layout = Self {
            name: sheet.name.clone(),
            is_read: false,
            columns,
            fields: BTreeMap::new(),
            headings,
            first_row,
            name_column: width,
        };
        let mut open_fields = Vec::new();
        for field in Field::ALL {
            match choices.columns.get(&field).map(|key| key.as_deref().map(|key| layout.find(key))) {
                Some(Some(Some(column))) => drop(layout.fields.insert(field, column)),
                Some(None) => {}
                // Another sheet may be the one that has the chosen heading.
                Some(Some(None)) | None => open_fields.push(field),
            }
        }
        headings::guess(&layout.headings, rows, &open_fields, &mut layout.fields);
        layout
    }

    /// By its heading, its letter, or its number from 1.
    fn find(&self, key: &str) -> Option<usize> {
        let is_its_place =
            |&index: &usize| letter_of(index).eq_ignore_ascii_case(key) || key.parse() == Ok(index + 1);
        let by_heading = self.columns.iter().position(|column| is_same_heading(&column.key, key));
        by_heading.or_else(|| (0..self.name_column).find(is_its_place))
    }

    fn has(&self, field: Field) -> bool {
        self.fields.contains_key(&field)
    }

    pub(super) fn names_its_lines(&self) -> bool {
        self.has(Field::Id) || self.has(Field::Audio)
    }

    /// Unlike a list of the cast, or notes.
    pub(super) fn looks_like_a_script(&self) -> bool {
        self.names_its_lines() && self.fields.len() > 1 && (self.has(Field::Text) || self.has(Field::Audio))
    }

    /// Unlike a table of timed words, which may have ids and text too.
    pub(super) fn is_plainly_a_script(&self) -> bool {
        let has_times = CueColumns::named(self.headings.iter().map(String::as_str)).start.is_some();
        if has_times {
            self.looks_like_a_script()
                && [Field::Audio, Field::Emotion, Field::Character].into_iter().any(|field| self.has(field))
        } else {
            self.looks_like_a_script() || (self.has(Field::Text) && self.has(Field::Character))
        }
    }

    /// `label` is what the rows call their sheet.
    pub(super) fn read_rows(
        &self,
        sheet: &Sheet,
        label: &str,
        choices: &ScriptChoices,
        table: &mut ScriptTable,
    ) {
        let mut rows = Vec::new();
        let mut too_wide = Vec::new();
        for cells in sheet.rows[self.first_row..].iter().filter(|row| row.cells != self.headings) {
            let cell = |field: Field| match self.fields.get(&field) {
                Some(&column) if column == self.name_column => sheet.name.as_str(),
                Some(&column) => cells.cell(column),
                None => "",
            };
            let is_lost = |field: &Field| cell(*field) == DATE || SPREADSHEET_ERRORS.contains(&cell(*field));
            let row = ScriptRow {
                sheet: label.to_owned(),
                number: cells.number,
                id: match (cell(Field::Id), cell(Field::Number)) {
                    (id, "") | (id @ "", _) => id.to_owned(),
                    (id, number) => format!("{id}_{number}"),
                },
                character: cell(Field::Character).to_owned(),
                text: clean_transcript(&cell(Field::Text).replace("\\n", "\n")).replace('\n', " "),
                emotion: unless_placeholder(cell(Field::Emotion)).to_owned(),
                audio: unless_placeholder(cell(Field::Audio)).to_owned(),
            };
            if let Some(field) = Field::ALL.into_iter().find(is_lost) {
                let cause = match cell(field) {
                    DATE => "a date; format the column as text, and type it again".to_owned(),
                    error => format!("the error {error}"),
                };
                table.left_out.push(format!("{}: its {} is {cause}", row.place(), field.name()));
            } else if self.fields.keys().any(|&field| !cell(field).is_empty()) {
                if sheet.name.is_empty() && cells.cells.len() > self.headings.len() && self.first_row > 0 {
                    too_wide.push(row.number.to_string());
                }
                rows.push(row);
            }
        }
        // Where most rows are that wide, the last columns merely lack headings.
        if !too_wide.is_empty() && 2 * too_wide.len() <= rows.len() {
            table.warnings.push(format!(
                "these rows have more cells than there are headings, as when a text with a separator is not in quotes: {}",
                some_of(too_wide)
            ));
        }
        drop_idle_decimals(&mut rows);
        if self.has(Field::Character) {
            let filled = speakers::settle(&mut rows);
            if filled > 0 {
                table
                    .warnings
                    .push(format!("rows without a character were given the one above them ({filled})"));
            }
        } else if !choices.columns.contains_key(&Field::Character) {
            speakers::take_from_text(&mut rows);
        }
        table.rows.extend(rows);
    }
}

/// What people and databases put into a cell that has nothing to say.
fn unless_placeholder(cell: &str) -> &str {
    let is_placeholder =
        ["-", "–", "—", "?", "n/a", "null", "none", "nan", "tbd"].contains(&cell.to_lowercase().as_str());
    if is_placeholder { "" } else { cell }
}

/// Programs that write whole numbers as `17.0` do so for every row.
fn drop_idle_decimals(rows: &mut [ScriptRow]) {
    fn whole(id: &str) -> Option<&str> {
        let (whole, decimals) = id.split_once(['.', ','])?;
        (whole.parse::<u64>().is_ok() && decimals.bytes().all(|digit| digit == b'0')).then_some(whole)
    }
    if rows.iter().all(|row| row.id.is_empty() || whole(&row.id).is_some()) {
        for row in rows {
            row.id = whole(&row.id).unwrap_or_default().to_owned();
        }
    }
}

/// A column that was chosen must be in a sheet that is read.
pub(super) fn check_chosen_columns(
    layouts: &[SheetLayout],
    choices: &ScriptChoices,
) -> Result<(), FormatError> {
    let read = || layouts.iter().filter(|layout| layout.is_read);
    for (field, key) in &choices.columns {
        if let Some(key) = key
            && read().all(|layout| layout.find(key).is_none())
        {
            let keys =
                read().take(1).flat_map(|layout| &layout.columns).map(|column| format!("`{}`", column.key));
            return Err(format!(
                "it has no column `{key}` for the {}; it has {}",
                field.name(),
                some_of(keys)
            )
            .into());
        }
    }
    Ok(())
}
