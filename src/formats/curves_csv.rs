//! Baked channels: a time column, then one column for each channel. Ours, Audio2Face's and Live Link Face's.

use std::io::Write;

use super::columns::{self, Unit};
use super::layer_rows::{AngleUnit, LayerRows, by_name};
use super::table::{self, Row, Rows};
use super::text::{Text, as_cell, excerpt, from_cell, named_number, number, share, some_of};
use super::timecode::Timecodes;
use super::{Export, FormatError, Import};
use crate::channel::{Arkit, Channel, Rotation, fold};
use crate::engine::Evaluator;

pub(super) fn read(text: &Text) -> Option<Result<Import, FormatError>> {
    let is_header = |row: &Row| {
        row.cells().filter(|cell| !cell.is_empty()).count() > 1 && columns::time_column(row.cells()).is_some()
    };
    // Tracks, transcripts and titles have the word "time" too, so it takes a known channel or a row of numbers.
    let names_a_channel =
        |row: &Row| row.cells().any(|cell| !matches!(Channel::from_name(cell), Channel::Own(_)));
    let has_no_numbers = |row: &Row| row.cells().all(|cell| number(cell).is_none());
    let table = table::find(text, &|row| has_no_numbers(row) && is_header(row) && names_a_channel(row))
        .or_else(|| table::find(text, &is_header))?;
    let mut rows = table.rows;
    let header = rows.header()?;
    let is_numbers = |row: Row| {
        row.cells().all(|cell| cell.is_empty() || number(cell).is_some()) && !row.cell(1).is_empty()
    };
    // In prose, spaces part "time" from words such as "oh", which are channels too.
    let is_sure = rows.separator != ' ' && names_a_channel(&header);
    let time = columns::time_column(header.cells())?;
    let units_per_s = match time.unit {
        _ if !is_sure && !rows.clone().next().is_some_and(is_numbers) => return None,
        Unit::Unstated => 1.0,
        Unit::Per(count) => count,
        Unit::Frames => {
            return Some(Err(
                header.error("it counts frames at no stated rate; add a column `time`, in seconds")
            ));
        }
    };
    Some(read_rows(text, &header, time.index, units_per_s, rows))
}

fn read_rows(
    text: &Text,
    header: &Row,
    time_column: usize,
    units_per_s: f64,
    rows: Rows,
) -> Result<Import, FormatError> {
    let is_channel = |&(column, name): &(usize, &str)| {
        column != time_column
            && !matches!(fold(name).as_str(), "" | "frame" | "index" | "unnamed0" | "blendshapecount")
    };
    let first = rows.clone().next();
    let is_remarks = |&(column, name): &(usize, &str)| {
        let starts_with_number = first.as_ref().is_some_and(|first| share(first.cell(column), "").is_ok());
        !starts_with_number && matches!(by_name(name)[..], [Channel::Own(_)])
    };
    let (remarks, named): (Vec<_>, Vec<_>) =
        header.cells().enumerate().filter(is_channel).partition(is_remarks);
    let (columns, names): (Vec<usize>, Vec<&str>) = named.into_iter().unzip();
    let count_column = header.cells().position(|name| fold(name) == "blendshapecount");
    let has_timecodes = first.as_ref().is_some_and(|first| first.cell(time_column).contains(':'));
    let is_audio2face = header.cells().any(|name| name.starts_with("blendShapes."));
    let is_ours = count_column.is_none() && !has_timecodes && !is_audio2face;
    let angle_unit = if is_ours { AngleUnit::Degrees } else { AngleUnit::Radians };
    let mut layer = LayerRows::new(names.into_iter().map(from_cell), angle_unit, by_name)
        .map_err(|cause| header.error(cause))?;
    if !remarks.is_empty() {
        let names = some_of(remarks.iter().map(|(_, name)| excerpt(name)));
        layer.warnings.push(format!("these columns do not start with a number, and are not used: {names}"));
    }
    let width = header.width();
    // Spreadsheets and pandas leave the first column, of row numbers, without a name.
    let nameless = (1..width).filter(|&column| header.cell(column).is_empty());
    let filled =
        nameless.filter(|&column| first.as_ref().is_some_and(|first| !first.cell(column).is_empty()));
    let nameless = some_of(filled.map(|column| (column + 1).to_string()));
    if !nameless.is_empty() {
        layer.warnings.push(format!("these columns have no name, and are not used: {nameless}"));
    }
    let mut timecodes = None;
    for row in rows {
        let cell = |column: usize| row.cell(column);
        if row.width() > header.cells().count() || row.cells().skip(width).any(|cell| number(cell).is_some())
        {
            return Err(
                row.error("it has more cells than the header; is a decimal comma also the separator?")
            );
        } else if count_column.is_some_and(|column| number(cell(column)) == Some(0.0)) {
            // The phone saw no face in this frame.
            continue;
        }
        let time_s = match cell(time_column) {
            timecode if timecode.contains(':') => {
                timecodes.get_or_insert_with(|| Timecodes::new(text)).seconds(timecode)
            }
            time => named_number(time, "the time").map(|time| time / units_per_s),
        };
        let pushed =
            time_s.and_then(|time_s| layer.push(time_s, |index, name| share(cell(columns[index]), name)));
        pushed.map_err(|cause| row.error(cause))?;
    }
    layer.finish(match timecodes {
        Some(_) => "Live Link Face CSV",
        None if is_audio2face => "Audio2Face CSV",
        None => "curve CSV",
    })
}

pub(super) fn write(export: &Export, out: &mut dyn Write) -> Result<(), FormatError> {
    let mut evaluator = export.evaluator();
    let mut columns: Vec<usize> = (0..Arkit::COUNT).collect();
    let (head, eyes): (Vec<_>, Vec<_>) = Rotation::ALL.into_iter().partition(|turn| turn.turns_the_head());
    for rotations in [head, eyes] {
        if ever_turns(export, &mut evaluator, &rotations) {
            columns.extend(rotations.into_iter().map(Rotation::index));
        }
    }
    let own = evaluator.driven().filter(|(_, channel)| matches!(channel, Channel::Own(_)));
    columns.extend(own.map(|(index, _)| index));
    let kinds: Vec<_> = columns.iter().map(|&index| evaluator.channels()[index].kind()).collect();
    let names = columns.iter().map(|&index| as_cell(&evaluator.channels()[index].to_string()).into_owned());
    let mut header = csv::Writer::from_writer(Vec::new());
    header.write_record(["time".to_owned()].into_iter().chain(names)).map_err(std::io::Error::from)?;
    out.write_all(&header.into_inner().map_err(|error| error.into_error())?)?;
    let mut row = Vec::new();
    export.bake(evaluator, |time_s, frame| {
        row.clear();
        write!(row, "{time_s:.6}")?;
        for (&index, kind) in columns.iter().zip(&kinds) {
            push_value(&mut row, kind.clamp(frame.values[index]));
        }
        row.push(b'\n');
        out.write_all(&row)
    })
}

/// A capture names every rotation, even those that its recorder left at 0.
fn ever_turns(export: &Export, evaluator: &mut Evaluator, rotations: &[Rotation]) -> bool {
    let is_driven = rotations.iter().any(|rotation| evaluator.is_driven(rotation.index()));
    is_driven
        && (0..=export.last_curve_frame()).any(|frame| {
            let frame = evaluator.at(frame as f64 / export.curve_fps());
            rotations.iter().any(|&rotation| frame.degrees(rotation) != 0.0)
        })
}

/// A comma, and a number under 1,000 to four decimals. An hour has eleven million values, and `write!`
/// would take most of the time.
pub(super) fn push_value(row: &mut Vec<u8>, value: f32) {
    const SCALE: u32 = 10_000;
    let scaled = (value.abs() * SCALE as f32 + 0.5) as u32;
    let digit = |place: u32| b'0' + (scaled / place % 10) as u8;
    row.push(b',');
    if value < 0.0 && scaled > 0 {
        row.push(b'-');
    }
    for place in [100 * SCALE, 10 * SCALE] {
        if scaled >= place {
            row.push(digit(place));
        }
    }
    row.push(digit(SCALE));
    if !scaled.is_multiple_of(SCALE) {
        row.extend([b'.', digit(1000), digit(100), digit(10), digit(1)]);
    }
}
