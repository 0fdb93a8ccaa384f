//! Rhubarb Lip Sync's three formats. [`super::cue_table`] reads its TSV, and [`super::cue_json`] its JSON.

pub(super) mod json;
pub(super) mod xml;

use std::io::Write;

use super::drawings::{Added, Drawings, Naming};
use super::text::as_cell;
use super::{Export, FormatError};
use crate::face::LoadedFace;
use crate::track::frames::Stepper;

/// Its times are whole hundredths of a second.
const STEPS_PER_S: f64 = 100.0;

/// Hundredths of a second, unless a 2D character shows the frames, or drawings are held for some number of them.
pub(super) fn usual_fps(loaded_face: &LoadedFace) -> f64 {
    let stepper = loaded_face.choice.stepper();
    let is_held = stepper.min_hold_frames > 1 || stepper.frames_per_drawing > 1;
    if is_held || loaded_face.kit().is_some() { stepper.fps } else { STEPS_PER_S }
}

/// A line's drawings, with their times as Rhubarb writes them.
struct Timed {
    drawings: Drawings,
    fps: f64,
}

impl Timed {
    fn new(export: &Export) -> Self {
        let stepper = export.stepper();
        let fps = export.fps.unwrap_or(usual_fps(export.loaded_face)).min(STEPS_PER_S);
        Self {
            drawings: Drawings::new(export, Naming::Rhubarb, Added::Kept, Stepper { fps, ..stepper }),
            fps,
        }
    }

    /// Rounded up, so that the time lies within its frame.
    fn seconds(&self, frame: usize) -> String {
        let step = (frame as f64 * STEPS_PER_S / self.fps - 1e-6).ceil() as u64;
        format!("{}.{:02}", step / 100, step % 100)
    }

    fn duration(&self) -> String {
        self.seconds(self.drawings.end)
    }

    /// Each cue's start, end and drawing.
    fn cues(&self) -> impl Iterator<Item = (String, String, &str)> {
        self.drawings
            .spans()
            .map(|(frames, name)| (self.seconds(frames.start), self.seconds(frames.end), name))
    }
}

pub(super) fn write_tsv(export: &Export, out: &mut dyn Write) -> Result<(), FormatError> {
    let timed = Timed::new(export);
    for (frame, name) in timed.drawings.changes() {
        writeln!(out, "{}\t{}", timed.seconds(frame), as_cell(name))?;
    }
    Ok(())
}
