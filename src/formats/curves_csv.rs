//! Baked channels: a `time` column in seconds, then one column for each channel.

use std::io::Write;

use super::table::{self, Row};
use super::text::{Text, number};
use super::{Content, Export, FormatError, Import};
use crate::channel::{Arkit, Channel, fold};
use crate::engine::Curves;
use crate::track::MAX_SECONDS;

/// Captures overshoot 1 a little. Far more than that is another scale.
const LARGEST_VALUE: f64 = 2.0;

fn time_column(header: &Row) -> Option<usize> {
    header
        .cells()
        .position(|cell| matches!(fold(cell).as_str(), "time" | "times" | "seconds" | "timeseconds"))
}

pub(super) fn read(text: &Text) -> Option<Result<Import, FormatError>> {
    let is_header =
        |row: &Row| time_column(row).is_some() && row.cells().filter(|cell| !cell.is_empty()).count() > 1;
    let (_, rows) = table::find(text, is_header)?;
    let mut rows = rows.peekable();
    let header = rows.next()?;
    // Tracks and transcripts have the word "time" too, so it takes a known channel or a row of numbers.
    let names_a_channel = header.cells().any(|cell| !matches!(Channel::from_name(cell), Channel::Own(_)));
    let numbers_below =
        rows.peek().is_some_and(|row| (0..2).all(|column| number(row.cell(column)).is_some()));
    let time_column = time_column(&header).filter(|_| names_a_channel || numbers_below)?;
    Some(read_rows(&header, time_column, rows))
}

fn read_rows(
    header: &Row,
    time_column: usize,
    rows: impl Iterator<Item = Row>,
) -> Result<Import, FormatError> {
    let named =
        header.cells().enumerate().filter(|&(column, name)| column != time_column && !name.is_empty());
    let (columns, channels): (Vec<usize>, Vec<Channel>) =
        named.map(|(column, name)| (column, Channel::from_name(name))).unzip();
    let mut seen = std::collections::HashSet::new();
    if let Some(twice) = channels.iter().find(|&channel| !seen.insert(channel)) {
        return Err(header.error(format!("{twice} has two columns")));
    }
    let width = header.cells().count();
    let mut curves = Curves::new(channels.clone());
    let mut values = Vec::new();
    for row in rows {
        let cells: Vec<&str> = row.cells().collect();
        if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            return Err(
                row.error("it has more cells than the header; is a decimal comma also the separator?")
            );
        }
        let cell = |column: usize| cells.get(column).copied().unwrap_or("");
        let time_s = row.number(cell(time_column), "the time")?;
        if time_s.abs() > MAX_SECONDS as f64 + 1.0 {
            return Err(row
                .error(format!("the time {time_s} s is past the limit of 4 hours; is it in another unit?")));
        }
        values.clear();
        for (&column, channel) in columns.iter().zip(&channels) {
            let value = row.number(cell(column), channel)?;
            if value > LARGEST_VALUE && !matches!(channel, Channel::Own(_)) {
                return Err(row.error(format!("{channel} is {value}; values go from 0 to 1, not to 100")));
            }
            values.push(value.clamp(0.0, 1.0) as f32);
        }
        if !curves.push_row(time_s, &values) {
            return Err(row.error(format!("the time {time_s} is earlier than the row above")));
        }
    }
    if curves.times_s().is_empty() {
        return Err(FormatError::invalid("it has a header but no rows"));
    }
    let own: Vec<_> =
        channels.iter().filter(|c| matches!(c, Channel::Own(_))).map(ToString::to_string).collect();
    let warning =
        (!own.is_empty()).then(|| format!("these columns are not ARKit channels: {}", own.join(", ")));
    Ok(Import { format: "curve CSV", content: Content::Curves(curves), warnings: Vec::from_iter(warning) })
}

pub(super) fn write(export: &Export, out: &mut dyn Write) -> Result<(), FormatError> {
    let evaluator = export.evaluator();
    let own =
        evaluator.driven().filter(|(_, channel)| matches!(channel, Channel::Own(_))).map(|(index, _)| index);
    let columns: Vec<usize> = (0..Arkit::COUNT).chain(own).collect();
    let names = columns.iter().map(|&index| as_text(evaluator.channels()[index].to_string()));
    csv::Writer::from_writer(&mut *out)
        .write_record(["time".to_owned()].into_iter().chain(names))
        .map_err(std::io::Error::from)?;
    let mut row = Vec::new();
    export.bake(evaluator, |time_s, frame| {
        row.clear();
        write!(row, "{time_s:.6}")?;
        columns.iter().for_each(|&index| push_value(&mut row, frame.values[index]));
        row.push(b'\n');
        out.write_all(&row)
    })
}

/// Keeps a spreadsheet from running a shape's name as a formula.
fn as_text(name: String) -> String {
    if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{name}") } else { name }
}

/// A comma and four decimals. An hour has eleven million values, and `write!` would take most of the time.
fn push_value(row: &mut Vec<u8>, value: f32) {
    match (value.clamp(0.0, 1.0) * 10_000.0 + 0.5) as u32 {
        0 => row.extend_from_slice(b",0"),
        10_000 => row.extend_from_slice(b",1"),
        scaled => row.extend(
            b",0.".iter().copied().chain([1000, 100, 10, 1].map(|place| b'0' + (scaled / place % 10) as u8)),
        ),
    }
}
