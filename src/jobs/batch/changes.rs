//! Knowing that a line's output is up to date without making it again.
//!
//! The checksums are of debug text, which takes in every field. Any doubt counts as a change.

use super::ledger::{Entry, Ledger, checksum};
use super::{Item, Plan};
use crate::face::{FaceChoice, LoadedFace};
use crate::formats::ExportOption;
use crate::jobs::convert::Conversion;
use crate::jobs::line::{self, MadeLine, file_name};
use crate::jobs::workers;
use crate::progress::{Cancelled, Progress};
use crate::project::{AudioRef, Line, Takes, face_checksum};

/// Of all but the line that goes into an output. `None` if that cannot be told.
pub(super) fn settings_checksum(conversion: &Conversion) -> Option<u32> {
    let Conversion { exporter, animate, preset, layers, loaded_face, fps, options, .. } = conversion;
    let LoadedFace { choice, setup, .. } = loaded_face;
    let face = match &choice.path {
        Some(path) if exporter.uses(ExportOption::Face) => {
            Some((file_name(path), face_checksum(path)?, setup))
        }
        _ => None,
    };
    let choice = FaceChoice { path: None, ..choice.clone() };
    let settings = (exporter.name, animate, preset, layers, face, choice, fps, options);
    let version = env!("CARGO_PKG_VERSION");
    Some(checksum(format!("{version} {} {settings:?}", sample_checksum(conversion)?).as_bytes()))
}

/// Of the demo line's output. It shows what the settings do not: a model's textures, and another build's motion.
fn sample_checksum(conversion: &Conversion) -> Option<u32> {
    let mut output = Vec::new();
    conversion.write(&MadeLine::new(Line::demo()), &mut output, &Progress::default()).ok()?;
    Some(checksum(&output))
}

/// Of all that goes into a line's output, as long as its recording is the one that it knows.
pub(super) fn source_checksum(line: &Line, settings: u32) -> u32 {
    let audio = line.recording_path().map(|path| AudioRef::File(file_name(path).into()));
    let exported = Line {
        audio,
        scripted: None,
        takes: Takes::default(),
        approval: None,
        has_new_take: false,
        ..line.clone()
    };
    checksum(format!("{settings} {exported:?}").as_bytes())
}

/// Takes the lines whose outputs are up to date out of a plan, and counts them.
pub(super) fn drop_unchanged(
    plan: &mut Plan,
    settings: Option<u32>,
    threads: usize,
    progress: &Progress,
) -> Result<usize, Cancelled> {
    let Some(settings) = settings else { return Ok(0) };
    let mut ledger = Ledger::default();
    let mut finished_entry =
        |output| if ledger.is_from_a_stopped_batch(output) { None } else { ledger.entry(output) };
    let recorded =
        Vec::from_iter(plan.items.iter().map(|item| (item, finished_entry(item.output.as_path()))));
    let is_unchanged = |(item, entry): &(&Item, Option<Entry>)| {
        let Some((line, entry)) = item.line().zip(*entry) else { return Ok(false) };
        Ok(entry.source == Some(source_checksum(line, settings))
            && line::is_current(line)
            && entry.is_of(&item.output))
    };
    let mut verdicts = workers::map(&recorded, threads, progress, is_unchanged)?.into_iter();
    let before = plan.items.len();
    plan.items.retain(|_| !matches!(verdicts.next(), Some(Ok(true))));
    Ok(before - plan.items.len())
}
