//! Rows of frame and tile: a 2D character's exposure sheet.

use std::io::Write;

use super::text::as_tsv_cell;
use super::{Export, FormatError};
use crate::face::tiles::{Cel, Exposure, Kit, Lids, Stance};
use crate::track::frames::Stepper;

impl Export<'_> {
    /// The stepper for drawings, at the export's rate if it has one.
    pub fn stepper(&self) -> Stepper {
        let usual = self.loaded_face.choice.stepper();
        Stepper { fps: self.fps.unwrap_or(usual.fps), ..usual }
    }

    pub(super) fn exposure(&self, kit: &Kit, stepper: Stepper) -> Exposure {
        let layout = &self.loaded_face.setup.layout;
        Exposure::new(kit, layout, stepper, self.track, self.inputs.timing, self.duration_s())
    }

    pub(super) fn stance_at(&self, kit: &Kit, audio_s: f64) -> Stance {
        kit.stance_at(&self.loaded_face.setup.layout, &self.loaded_face.choice, self.inputs, audio_s)
    }

    /// Each frame's picture on a 2D character, with its eyes open.
    pub fn cels(&self, kit: &Kit) -> Vec<Cel> {
        let layout = &self.loaded_face.setup.layout;
        let exposure = self.exposure(kit, self.stepper()).with_cues(layout, &self.inputs.cues.drawings);
        exposure.cels(kit, kit.stances(layout, &self.loaded_face.choice, self.inputs)).collect()
    }

    /// The same, with its blinks.
    pub(crate) fn blinking_cels(&self, kit: &Kit) -> Vec<Cel> {
        let mut cels = self.cels(kit);
        if kit.blinks() {
            let mut evaluator = self.evaluator();
            for (frame, cel) in cels.iter_mut().enumerate() {
                *cel = cel.with_lids(kit, Lids::on_frame(&mut evaluator, self.stepper(), frame));
            }
        }
        cels
    }
}

fn kit_of<'a>(export: &Export<'a>) -> Result<&'a Kit, FormatError> {
    let kit = export.loaded_face.kit().map(|kit| &**kit);
    kit.ok_or_else(|| FormatError::invalid("tiles need a 2D character as the face"))
}

pub(super) fn write(export: &Export, out: &mut dyn Write) -> Result<(), FormatError> {
    let kit = kit_of(export)?;
    write_rows(kit, export.cels(kit).iter().map(|cel| cel.tile), out)
}

pub(super) fn write_eyes(export: &Export, out: &mut dyn Write) -> Result<(), FormatError> {
    let kit = kit_of(export)?;
    if !kit.blinks() {
        return Err(FormatError::invalid("this character has no eyes drawn, such as blink.png"));
    }
    write_rows(kit, export.blinking_cels(kit).iter().map(|cel| cel.eye_tile), out)
}

fn write_rows(
    kit: &Kit,
    tiles: impl Iterator<Item = Option<usize>>,
    out: &mut dyn Write,
) -> Result<(), FormatError> {
    for (frame, tile) in tiles.enumerate() {
        writeln!(out, "{frame}\t{}", tile.map_or("-".into(), |tile| as_tsv_cell(&kit.tiles[tile].path)))?;
    }
    Ok(())
}
