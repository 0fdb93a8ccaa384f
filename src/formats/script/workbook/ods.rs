//! Measuring an ODS workbook before it is read. Its reader keeps every cell up to the last that is filled, so
//! one stray cell far below a script would take gigabytes.

use std::io::{BufReader, Cursor};

use quick_xml::events::{BytesStart, Event};

use super::{MAX_BYTES, MAX_CELLS, too_large};
use crate::formats::FormatError;

/// Any other kind of workbook passes, and so does a damaged one, whose reader says what is wrong.
pub(super) fn check_size(workbook: &[u8]) -> Result<(), FormatError> {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(workbook)) else { return Ok(()) };
    let Ok(content) = archive.by_name("content.xml") else { return Ok(()) };
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(content));
    let mut extent = Extent::default();
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(element) | Event::Empty(element)) => extent.take(&element),
            Ok(Event::Text(text)) => extent.add_text(text.len() as u64),
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => {}
        }
        if extent.cells() > MAX_CELLS {
            let Extent { filled_rows, filled_columns, .. } = extent;
            return Err(FormatError::invalid(format!(
                "a sheet is filled as far as row {filled_rows} and column {filled_columns}, which is over the \
                 limit of 10 million cells; clear any stray cell there, or save it as XLSX"
            )));
        }
        if extent.text_bytes > MAX_BYTES {
            return Err(too_large());
        }
        buffer.clear();
    }
}

/// How far the sheet that is being read goes. Rows and columns count from 1.
#[derive(Default)]
struct Extent {
    row: u64,
    column: u64,
    filled_rows: u64,
    filled_columns: u64,
    cells_of_earlier_sheets: u64,
    /// How often the present row is repeated, and the present cell within it.
    row_repeats: u64,
    cell_repeats: u64,
    /// Of all sheets, with their repeats.
    text_bytes: u64,
}

impl Extent {
    fn cells(&self) -> u64 {
        self.filled_rows.saturating_mul(self.filled_columns).saturating_add(self.cells_of_earlier_sheets)
    }

    fn add_text(&mut self, bytes: u64) {
        let repeated = bytes.saturating_mul(self.row_repeats).saturating_mul(self.cell_repeats);
        self.text_bytes = self.text_bytes.saturating_add(repeated);
    }

    fn take(&mut self, element: &BytesStart) {
        let attribute = |name: &str| element.try_get_attribute(name).ok().flatten();
        let repeats = |name: &str| attribute(name).and_then(|count| count.value.parse().ok()).unwrap_or(1);
        match element.name().as_ref() {
            "table:table" => {
                *self = Self {
                    cells_of_earlier_sheets: self.cells(),
                    text_bytes: self.text_bytes,
                    ..Self::default()
                }
            }
            "table:table-row" => {
                self.row_repeats = repeats("table:number-rows-repeated");
                self.cell_repeats = 0;
                self.row = self.row.saturating_add(self.row_repeats);
                self.column = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let columns = repeats("table:number-columns-repeated");
                self.column = self.column.saturating_add(columns);
                self.cell_repeats = 0;
                if attribute("office:value-type").or_else(|| attribute("table:formula")).is_some() {
                    self.cell_repeats = columns;
                    self.add_text(element.len() as u64);
                    self.filled_rows = self.row;
                    self.filled_columns = self.filled_columns.max(self.column);
                }
            }
            "text:s" => self.add_text(repeats("text:c")),
            _ => {}
        }
    }
}
