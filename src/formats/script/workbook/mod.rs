//! The cells of an XLSX, XLSB, XLS or ODS workbook. A small file can stand for gigabytes of them, so all is measured.

mod ods;
mod xls;

use std::io::{Cursor, Read};

use calamine::{Data, Dimensions, Reader, SheetType, SheetVisible, Sheets, Xls, XlsError, XlsOptions};

use super::sheet::{DATE, MAX_COLUMNS, MAX_ROWS, Sheet, SheetRow, too_many_rows};
use crate::formats::FormatError;

/// They take about 500 MB.
const MAX_CELLS: u64 = 10_000_000;
/// Of a workbook's parts when they are unpacked, and again of the text in all its cells.
const MAX_BYTES: u64 = 200_000_000;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

fn too_many_cells() -> FormatError {
    FormatError::invalid(
        "its sheets span more than the limit of 10 million cells; clear any stray cell far below or beside the script",
    )
}

fn too_large() -> FormatError {
    FormatError::invalid("it is over the limit of 200 MB when it is unpacked")
}

fn unreadable(error: impl std::fmt::Display) -> FormatError {
    format!("it cannot be read as a spreadsheet; is it damaged, or locked with a password? ({error})").into()
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Sheet>, FormatError> {
    let mut workbook = open(bytes)?;
    let mut room = Room { cells: MAX_CELLS, text_bytes: MAX_BYTES };
    let mut sheets = Vec::new();
    for about in workbook.sheets_metadata().to_vec() {
        if about.typ == SheetType::WorkSheet {
            let mut cells = Cells { rows: Vec::new(), room: &mut room };
            let merged = cells.read(&mut workbook, &about.name)?;
            cells.fill_down(merged)?;
            sheets.push(Sheet {
                name: about.name,
                is_hidden: about.visible != SheetVisible::Visible,
                rows: cells.rows,
            });
        }
    }
    Ok(sheets)
}

fn open(bytes: &[u8]) -> Result<Workbook<'_>, FormatError> {
    if bytes.starts_with(b"PK") {
        check_unpacked_size(bytes)?;
        ods::check_size(bytes)?;
        return calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable);
    }
    xls::check_size(bytes)?;
    let mut options = XlsOptions::default();
    options.max_cells = MAX_CELLS as usize;
    match Xls::new_with_options(Cursor::new(bytes), options) {
        Err(XlsError::CellLimitExceeded { .. }) => Err(too_many_cells()),
        opened => opened.map(Sheets::Xls).map_err(unreadable),
    }
}

/// The sizes that an archive states may be false, so its parts are unpacked to nowhere.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), FormatError> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut room_bytes = MAX_BYTES;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(unreadable)?.take(room_bytes + 1);
        let size_bytes = std::io::copy(&mut part, &mut std::io::sink()).map_err(unreadable)?;
        room_bytes = room_bytes.checked_sub(size_bytes).ok_or_else(too_large)?;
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

/// What is left of a workbook's limits.
struct Room {
    cells: u64,
    text_bytes: u64,
}

impl Room {
    fn set_cell(&mut self, row: &mut SheetRow, column: usize, text: String) -> Result<(), FormatError> {
        let new_cells = (column + 1).saturating_sub(row.cells.len());
        self.cells = self.cells.checked_sub(new_cells as u64).ok_or_else(too_many_cells)?;
        self.text_bytes = self.text_bytes.checked_sub(text.len() as u64).ok_or_else(too_large)?;
        row.cells.resize(row.cells.len() + new_cells, String::new());
        row.cells[column] = text;
        Ok(())
    }
}

/// One sheet while it is read.
struct Cells<'a> {
    rows: Vec<SheetRow>,
    room: &'a mut Room,
}

impl Cells<'_> {
    /// Gives the areas that are merged. Where the format allows, it goes cell by cell, so that a stray cell in a far
    /// corner costs no memory.
    fn read(&mut self, workbook: &mut Workbook, sheet: &str) -> Result<Vec<Dimensions>, FormatError> {
        match workbook {
            Sheets::Xlsx(xlsx) => {
                let mut cells = xlsx.worksheet_cells_reader(sheet).map_err(unreadable)?;
                while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(unreadable)? {
                    let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
                    let format_code = format.map_or("", |format| &format.format_code);
                    self.put(cell.get_position(), text_of(&cell.get_value().clone().into(), format_code))?;
                }
                drop(cells);
                xlsx.merge_cells_by_sheet_name(sheet).map_err(unreadable)
            }
            Sheets::Xlsb(xlsb) => {
                let mut cells = xlsb.worksheet_cells_reader(sheet).map_err(unreadable)?;
                while let Some(cell) = cells.next_cell().map_err(unreadable)? {
                    self.put(cell.get_position(), text_of(&cell.get_value().clone().into(), ""))?;
                }
                drop(cells);
                xlsb.merge_cells_by_sheet_name(sheet).map_err(unreadable)
            }
            whole => {
                let range = whole.worksheet_range(sheet).map_err(unreadable)?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, value) in range.used_cells() {
                    self.put((top + row as u32, left + column as u32), text_of(value, ""))?;
                }
                match whole {
                    Sheets::Xls(xls) => xls.merge_cells_by_sheet_name(sheet).map_err(unreadable),
                    _ => Ok(Vec::new()),
                }
            }
        }
    }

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
        self.room.set_cell(&mut self.rows[last], column, text)
    }

    /// A cell that is merged downwards counts for each of its rows.
    fn fill_down(&mut self, mut merged: Vec<Dimensions>) -> Result<(), FormatError> {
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
                self.room.set_cell(row, column, text.clone())?;
            }
        }
        Ok(())
    }
}
