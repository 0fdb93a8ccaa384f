//! Writing one output by itself.

use std::path::Path;

use super::ledger::{self, Entry, Ledger, checksum, input_checksum};
use crate::formats::{FileError, FileKind, Guard, InFile};
use crate::jobs::convert::{Conversion, Input};
use crate::jobs::endings;
use crate::jobs::line::MadeLine;
use crate::progress::Progress;

/// Reads one input and writes one file. It gives the warnings.
pub(crate) fn save_one(
    conversion: &Conversion,
    input: &Input,
    output: &Path,
    mut guard: Guard,
    progress: &Progress,
) -> Result<Vec<String>, FileError> {
    let kind = FileKind::written_by(conversion.exporter);
    guard.protect(conversion.files_of(input));
    guard.check(output, kind)?;
    if endings::is_reserved(output, conversion.exporter) {
        let cause =
            format!("its ending is not that of the format; name it .{}", conversion.exporter.extension);
        return Err(FileError::new(output, cause));
    }
    let made = conversion.read(input, progress)?;
    guard.save(output, kind, |out| conversion.write(&made, out, progress))?;
    record(input, &made, output)?;
    Ok(made.warnings)
}

/// Records an output that was written alone, so that a later batch into its folder knows it for our own. A project's
/// lines are often exported one by one first; other inputs are recorded only where a batch has been.
fn record(input: &Input, made: &MadeLine, output: &Path) -> Result<(), FileError> {
    let is_wanted = match input {
        Input::Line(line) => output.file_stem().is_some_and(|stem| stem == line.id.as_str()),
        Input::File(_) => ledger::is_kept_for(output),
    };
    if !is_wanted || !output.is_file() {
        return Ok(());
    }
    let written = checksum(&std::fs::read(output).in_file(output)?);
    let mut ledger = Ledger::default();
    ledger.record(
        output,
        Entry { output: written, input: input_checksum(input, made), source: None, outdated: None },
    );
    ledger.save()
}
