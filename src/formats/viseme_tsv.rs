//! Rows of seconds, shape and an optional weight: our own TSV, and Rhubarb's.

use std::io::Write;

use super::cues::Cues;
use super::labels::LabelSet;
use super::rhubarb::Shape;
use super::table::{self, Row};
use super::text::{Text, from_cell, number, share};
use super::{Export, FormatError, Import};
use crate::channel::fold;
use crate::track::{MAX_EVENTS, TrackError, Viseme};

/// Where each value stands in a row.
#[derive(Clone, Copy)]
struct Columns {
    time: usize,
    units_per_s: f64,
    shape: usize,
    weight: Option<usize>,
    /// For rows that have an end as well as a start.
    end: Option<usize>,
    count: usize,
}

impl Columns {
    const USUAL: Self = Self { time: 0, units_per_s: 1.0, shape: 1, weight: Some(2), end: None, count: 3 };

    /// Our files have no header, but spreadsheets get one, and it may put the columns in any order.
    fn from_header(row: &Row) -> Option<Self> {
        let named = |names: &[&str]| row.cells().position(|cell| names.contains(&fold(cell).as_str()));
        let shape = named(&["viseme", "shape", "mouth", "mouthshape", "value"])?;
        let (time, units_per_s) = row.time_column().or_else(|| Some((named(&["start", "starts"])?, 1.0)))?;
        let (weight, end) = (named(&["weight", "strength"]), named(&["end", "ends"]));
        Some(Self { time, units_per_s, shape, weight, end, count: row.cells().count() })
    }
}

fn is_shape(label: &str) -> bool {
    Viseme::from_name(label).is_some() || Shape::from_letter(label).is_some()
}

pub(super) fn read(text: &Text) -> Option<Result<Import, FormatError>> {
    let has_cue_layout = |row: &Row| {
        number(row.cell(0)).is_some() && (row.cell(2).is_empty() || share(row.cell(2), "").is_ok())
    };
    let is_first =
        |row: &Row| has_cue_layout(row) && is_shape(row.cell(1)) || Columns::from_header(row).is_some();
    let (above, mut rows) = table::find(text, &is_first)?;
    let first = rows.next()?;
    let (columns, opening) = match Columns::from_header(&first) {
        Some(columns) => (columns, Vec::new()),
        None => {
            // Rows above the first known shape are titles, unless they have a time.
            let is_cue = |row: &Row| has_cue_layout(row) && !row.cell(1).is_empty() || is_shape(row.cell(1));
            (Columns::USUAL, above.into_iter().filter(is_cue).chain([first]).collect())
        }
    };
    Some(read_rows(&opening.into_iter().chain(rows).take(MAX_EVENTS + 1).collect::<Vec<_>>(), columns))
}

fn read_rows(rows: &[Row], columns: Columns) -> Result<Import, FormatError> {
    if rows.len() > MAX_EVENTS {
        return Err(TrackError::TooManyEvents.into());
    }
    // E is a shape in both sets, and a different one, so the other labels decide.
    let labels = rows.iter().map(|row| row.cell(columns.shape));
    let set = LabelSet::fitting(&[LabelSet::Visemes, LabelSet::Rhubarb], labels.clone());
    let end_mark = if labels.clone().any(|label| label.eq_ignore_ascii_case("X")) { "X" } else { "A" };
    let mut cues = Cues::default();
    for (index, row) in rows.iter().enumerate() {
        let seconds =
            |column, what| row.number(row.cell(column), what).map(|time| time / columns.units_per_s);
        let (start_s, label) = (seconds(columns.time, "the time")?, from_cell(row.cell(columns.shape)));
        if label.is_empty() {
            return Err(row.error("the shape is missing; is the file truncated?"));
        } else if number(label).is_some() || number(row.cell(columns.count)).is_some() {
            return Err(
                row.error("expected a time, a shape and a weight; is a decimal comma also the separator?")
            );
        }
        let weight = columns.weight.map(|column| row.cell(column)).filter(|cell| !cell.is_empty());
        let weight =
            weight.map_or(Ok(1.0), |cell| share(cell, "the weight")).map_err(|cause| row.error(cause))?;
        let (label, mut viseme) = set.read(label);
        // Rhubarb's last row marks the end of the audio, with A if X was turned off.
        if set == LabelSet::Rhubarb && columns.end.is_none() && index + 1 == rows.len() && label == end_mark {
            viseme = Some(Viseme::Sil);
            cues.end_at(start_s);
        }
        cues.add(start_s, label, viseme, weight).map_err(|cause| row.error(cause))?;
        if let Some(end) = columns.end {
            cues.close(seconds(end, "the end")?, 0.005).map_err(|cause| row.error(cause))?;
        }
    }
    cues.finish(if set == LabelSet::Rhubarb { "Rhubarb TSV" } else { "viseme TSV" })
}

pub(super) fn write(export: &Export, out: &mut dyn Write) -> Result<(), FormatError> {
    for event in export.track.events() {
        let seconds = export.inputs.timing.audio_seconds(export.track.seconds(event.sample)).max(0.0);
        // Five decimals name a sample at 48 kHz; most times need only three.
        let time = format!("{seconds:.5}");
        let time = &time[..time.trim_end_matches('0').len().max(time.len() - 2)];
        writeln!(out, "{time}\t{}\t{:?}", event.viseme, event.weight)?;
    }
    Ok(())
}
