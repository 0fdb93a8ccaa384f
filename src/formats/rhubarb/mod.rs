//! Rhubarb Lip Sync's shapes and its three formats. Its TSV is read by [`super::viseme_tsv`].

pub(super) mod json;
mod shape;
pub(super) mod xml;

use std::io::Write;

pub use shape::Shape;

use super::cues::Cues;
use super::drawings::{Drawings, Naming};
use super::labels::LabelSet;
use super::text::as_cell;
use super::{Export, FormatError};
use crate::track::frames::Stepper;

/// Its times are whole hundredths of a second.
const STEPS_PER_S: f64 = 100.0;

/// Rhubarb leaves no gaps between cues, but people who edit its files do.
fn add_cue(cues: &mut Cues, start_s: f64, end_s: Option<f64>, label: &str) -> Result<(), String> {
    if label.is_empty() {
        return Err("the shape is missing".into());
    }
    let (label, viseme) = LabelSet::Rhubarb.read(label);
    cues.add(start_s, label, viseme, 1.0)?;
    if let Some(end_s) = end_s {
        cues.close(end_s, 0.5 / STEPS_PER_S)?;
        cues.end_at(end_s);
    }
    Ok(())
}

fn drawings(export: &Export) -> Drawings {
    Drawings::new(export, Naming::Rhubarb, Stepper { fps: STEPS_PER_S, min_hold_frames: 1 })
}

fn seconds(step: usize) -> String {
    format!("{}.{:02}", step / 100, step % 100)
}

pub(super) fn write_tsv(export: &Export, out: &mut dyn Write) -> Result<(), FormatError> {
    for (step, name) in drawings(export).changes() {
        writeln!(out, "{}\t{}", seconds(step), as_cell(name))?;
    }
    Ok(())
}
