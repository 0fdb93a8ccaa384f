//! A spreadsheet's cells as text, from a workbook or from a file with separators.

use std::io::Cursor;

use calamine::{Data, Dimensions, Reader, SheetType, SheetVisible, Sheets, Xlsx};

use super::{headings, ods};
use crate::formats::text::{Text, from_cell};
use crate::formats::{FormatError, table};

/// Stands for a cell that the spreadsheet took for a date, which loses what was typed.
pub(super) const DATE: &str = "#DATE!";
/// Columns past these are not read.
const MAX_COLUMNS: usize = 256;
/// Twice the lines that a project holds leaves room for titles and stage directions.
const MAX_ROWS: usize = 100_000;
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
    if is_workbook(bytes) { read_workbook(bytes) } else { Ok(vec![read_text(bytes, encoding)?]) }
}

fn too_many_rows() -> FormatError {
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

fn unreadable(error: impl std::fmt::Display) -> FormatError {
    format!("it cannot be read as a spreadsheet; is it damaged, or locked with a password? ({error})").into()
}

fn read_workbook(bytes: &[u8]) -> Result<Vec<Sheet>, FormatError> {
    ods::check_size(bytes)?;
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let mut sheets = Vec::new();
    for about in workbook.sheets_metadata().to_vec() {
        if about.typ != SheetType::WorkSheet {
            continue;
        }
        let mut sheet =
            Sheet { name: about.name, is_hidden: about.visible != SheetVisible::Visible, rows: Vec::new() };
        let merged = match &mut workbook {
            Sheets::Xlsx(xlsx) => {
                read_xlsx_cells(xlsx, &mut sheet)?;
                xlsx.merge_cells_by_sheet_name(&sheet.name).map_err(unreadable)?
            }
            other => {
                let range = other.worksheet_range(&sheet.name).map_err(unreadable)?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, value) in range.used_cells() {
                    sheet.put((top + row as u32, left + column as u32), text_of(value, ""))?;
                }
                match other {
                    Sheets::Xls(xls) => xls.merge_cells_by_sheet_name(&sheet.name).map_err(unreadable)?,
                    _ => Vec::new(),
                }
            }
        };
        sheet.fill_down(merged);
        sheets.push(sheet);
    }
    Ok(sheets)
}

/// Cell by cell, so that a stray cell in a far corner costs no memory.
fn read_xlsx_cells(xlsx: &mut Xlsx<Cursor<&[u8]>>, sheet: &mut Sheet) -> Result<(), FormatError> {
    let mut cells = xlsx.worksheet_cells_reader(&sheet.name).map_err(unreadable)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(unreadable)? {
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        let format_code = format.map_or("", |format| &format.format_code);
        sheet.put(cell.get_position(), text_of(&cell.get_value().clone().into(), format_code))?;
    }
    Ok(())
}

/// A number keeps the zeros that a format such as `000` or `0.00` shows, since ids and file names have them.
fn text_of(value: &Data, format_code: &str) -> String {
    let (whole, decimals) = format_code.split_once('.').unwrap_or((format_code, ""));
    let is_zeros = |digits: &str| digits.len() < 20 && digits.bytes().all(|digit| digit == b'0');
    match value {
        Data::Float(number) if !whole.is_empty() && is_zeros(whole) && is_zeros(decimals) => {
            format!("{number:0width$.precision$}", width = format_code.len(), precision = decimals.len())
        }
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => DATE.into(),
        other => other.to_string().trim().into(),
    }
}

impl Sheet {
    /// Cells come row by row.
    fn put(&mut self, (row, column): (u32, u32), text: String) -> Result<(), FormatError> {
        let number = u64::from(row) + 1;
        let column = column as usize;
        if text.is_empty() || column >= MAX_COLUMNS {
            return Ok(());
        }
        match self.rows.last() {
            Some(last) if last.number == number => {}
            Some(last) if last.number > number => return Err(unreadable("its rows are out of order")),
            _ if self.rows.len() == MAX_ROWS => return Err(too_many_rows()),
            _ => self.rows.push(SheetRow { number, cells: Vec::new() }),
        }
        let last = self.rows.len() - 1;
        set_cell(&mut self.rows[last], column, text);
        Ok(())
    }

    /// A cell that is merged downwards counts for each of its rows.
    fn fill_down(&mut self, mut merged: Vec<Dimensions>) {
        merged.sort_by_key(|area| area.start.0);
        // Real areas do not overlap, so this keeps the work to once for each cell.
        let mut filled_to = [0; MAX_COLUMNS];
        for area in merged {
            let column = area.start.1 as usize;
            let Ok(top) = self.rows.binary_search_by_key(&(u64::from(area.start.0) + 1), |row| row.number)
            else {
                continue;
            };
            let text = self.rows[top].cell(column).to_owned();
            if text.is_empty() || top < filled_to[column] {
                continue;
            }
            filled_to[column] = self.rows.partition_point(|row| row.number <= u64::from(area.end.0) + 1);
            for row in self.rows.iter_mut().take(filled_to[column]).skip(top + 1) {
                set_cell(row, column, text.clone());
            }
        }
    }
}

fn set_cell(row: &mut SheetRow, column: usize, text: String) {
    if row.cells.len() <= column {
        row.cells.resize(column + 1, String::new());
    }
    row.cells[column] = text;
}
