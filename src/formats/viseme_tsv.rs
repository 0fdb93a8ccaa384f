//! Writing our own TSV: rows of seconds, viseme and weight. [`super::cue_table`] reads it.

use std::io::Write;

use super::{Export, FormatError};
use crate::track::Event;

pub(super) fn write(export: &Export, out: &mut dyn Write) -> Result<(), FormatError> {
    for event in export.track.events() {
        let seconds = export.inputs.timing.audio_seconds(export.track.seconds(event.sample)).max(0.0);
        write_row(out, seconds, event)?;
    }
    Ok(())
}

pub(crate) fn write_row(out: &mut dyn Write, seconds: f64, event: &Event) -> std::io::Result<()> {
    // Five decimals name a sample at 48 kHz; most times need only three.
    let time = format!("{seconds:.5}");
    let time = &time[..time.trim_end_matches('0').len().max(time.len() - 2)];
    writeln!(out, "{time}\t{}\t{:?}", event.viseme, event.weight)
}
