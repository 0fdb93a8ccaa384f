//! Rows of seconds, shape and an optional weight: our own TSV, and Rhubarb's.

use std::io::Write;

use super::cues::Cues;
use super::table::{self, Row};
use super::text::{Text, number};
use super::{Export, FormatError, Import, rhubarb};
use crate::track::{MAX_EVENTS, TrackError, Viseme};

pub(super) fn read(text: &Text) -> Option<Result<Import, FormatError>> {
    let is_shape = |label: &str| Viseme::from_name(label).is_some() || rhubarb::shape(label).is_some();
    let has_cue_layout = |row: &Row| {
        let weight = row.cell(2);
        number(row.cell(0)).is_some() && (weight.is_empty() || number(weight).is_some())
    };
    let (above, rows) = table::find(text, |row| has_cue_layout(row) && is_shape(row.cell(1)))?;
    // Rows above the first known shape are titles, unless they have a time.
    let timed = |row: &Row| {
        row.cell(0).trim_start_matches(['-', '.']).starts_with(|c: char| c.is_ascii_digit())
            && !row.cell(1).is_empty()
    };
    let first_rows =
        above.into_iter().filter(|row| has_cue_layout(row) && timed(row) || is_shape(row.cell(1)));
    Some(read_rows(&first_rows.chain(rows).take(MAX_EVENTS + 1).collect::<Vec<_>>()))
}

fn read_rows(rows: &[Row]) -> Result<Import, FormatError> {
    if rows.len() > MAX_EVENTS {
        return Err(TrackError::TooManyEvents.into());
    }
    // E is a shape in both sets, and a different one, so the other labels decide.
    let count = |known: &dyn Fn(&str) -> bool| rows.iter().filter(|row| known(row.cell(1))).count();
    let is_rhubarb =
        count(&|label| rhubarb::shape(label).is_some()) > count(&|label| Viseme::from_name(label).is_some());
    let rests_on_a = is_rhubarb && count(&|label| label.eq_ignore_ascii_case("X")) == 0;
    let mut cues = Cues::default();
    for (index, row) in rows.iter().enumerate() {
        let (start_s, label) = (row.number(row.cell(0), "the time")?, row.cell(1));
        let weight = if row.cell(2).is_empty() { 1.0 } else { row.number(row.cell(2), "the weight")? };
        if label.is_empty() {
            return Err(row.error("the shape is missing; is the file truncated?"));
        } else if number(label).is_some() || number(row.cell(3)).is_some() {
            return Err(
                row.error("expected a time, a shape and a weight; is a decimal comma also the separator?")
            );
        }
        // Rhubarb's last row marks the end of the audio, with A if X was turned off.
        let marks_end = is_rhubarb
            && index + 1 == rows.len()
            && label.eq_ignore_ascii_case(if rests_on_a { "A" } else { "X" });
        let added = if marks_end {
            cues.end_at(start_s);
            cues.add(start_s, &label.to_uppercase(), Some(Viseme::Sil), 1.0)
        } else if is_rhubarb {
            rhubarb::add_cue(&mut cues, start_s, label, weight)
        } else {
            let viseme = Viseme::from_name(label);
            cues.add(start_s, if viseme.is_some() { "" } else { label }, viseme, weight)
        };
        added.map_err(|cause| row.error(cause))?;
    }
    cues.finish(if is_rhubarb { "Rhubarb TSV" } else { "viseme TSV" })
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
