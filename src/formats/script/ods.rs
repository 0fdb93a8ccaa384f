//! Measuring an ODS workbook before it is read. Its reader keeps every cell up to the last that is filled, so
//! one stray cell far below a script would take gigabytes.

use std::io::{BufReader, Cursor};

use quick_xml::events::{BytesStart, Event};

use crate::formats::FormatError;

/// They take about 500 MB.
const MAX_CELLS: u64 = 10_000_000;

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
}

impl Extent {
    fn cells(&self) -> u64 {
        self.filled_rows.saturating_mul(self.filled_columns).saturating_add(self.cells_of_earlier_sheets)
    }

    fn take(&mut self, element: &BytesStart) {
        let attribute = |name: &str| element.try_get_attribute(name).ok().flatten();
        let repeats = |name: &str| attribute(name).and_then(|count| count.value.parse().ok()).unwrap_or(1);
        match element.name().as_ref() {
            "table:table" => *self = Self { cells_of_earlier_sheets: self.cells(), ..Self::default() },
            "table:table-row" => {
                self.row = self.row.saturating_add(repeats("table:number-rows-repeated"));
                self.column = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                self.column = self.column.saturating_add(repeats("table:number-columns-repeated"));
                if attribute("office:value-type").or_else(|| attribute("table:formula")).is_some() {
                    self.filled_rows = self.row;
                    self.filled_columns = self.filled_columns.max(self.column);
                }
            }
            _ => {}
        }
    }
}
