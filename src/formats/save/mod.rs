//! Writing files. All that a user names is written through a [`Guard`].

mod guard;
mod kind;
mod stamp;

use std::io::{BufWriter, Write};
use std::path::Path;

pub use guard::Guard;
pub use kind::FileKind;
pub(crate) use kind::{MAKER, PROJECT_MARK, REPORT_HEADER, REPORT_MARK, picture_role};
pub use stamp::Stamp;
pub(crate) use stamp::{Checksum, Signature};

use super::{FileError, FormatError, InFile};

/// Writes a file so that it is either replaced whole or left as it was. It does not look at what is there, so it
/// is only for files that Mouthpiece names itself, such as the settings.
pub fn save(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), FormatError>,
) -> Result<(), FileError> {
    save_if(path, write, || Ok(())).in_file(path)
}

/// `is_still_wanted` is asked at the last moment, when the new content is ready to take the file's place.
fn save_if(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), FormatError>,
    is_still_wanted: impl FnOnce() -> Result<(), FormatError>,
) -> Result<(), FormatError> {
    // A link keeps pointing at the file, and a device or pipe is written to, not replaced.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if let Ok(existing) = target.metadata() {
        if !existing.is_file() {
            return write_buffered(std::fs::File::create(target)?, write);
        } else if existing.permissions().readonly() {
            return Err(FormatError::invalid("it is read-only"));
        }
    }
    let mut file = atomic_write_file::AtomicWriteFile::open(target)?;
    write_buffered(&mut file, write)?;
    is_still_wanted()?;
    Ok(file.commit()?)
}

pub(crate) fn save_json(path: &Path, value: &impl serde::Serialize) -> Result<(), FileError> {
    save(path, |out| write_json(out, value))
}

pub(crate) fn write_json(out: &mut dyn Write, value: &impl serde::Serialize) -> Result<(), FormatError> {
    serde_json::to_writer_pretty(&mut *out, value).map_err(std::io::Error::from)?;
    Ok(writeln!(out)?)
}

pub(crate) fn write_buffered(
    out: impl Write,
    write: impl FnOnce(&mut dyn Write) -> Result<(), FormatError>,
) -> Result<(), FormatError> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    write(&mut out)?;
    Ok(out.flush()?)
}
