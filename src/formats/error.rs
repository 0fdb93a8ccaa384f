//! What went wrong, and in which file.

use std::path::{Path, PathBuf};

use crate::audio::AudioError;
use crate::engine::preset::PresetError;
use crate::face::image_file::PictureError;
use crate::face::model::GpuError;
use crate::progress::Cancelled;
use crate::track::TrackError;

/// A cause, worded to follow a file's name.
#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Audio(#[from] AudioError),
    #[error(transparent)]
    Track(#[from] TrackError),
    #[error(transparent)]
    Preset(#[from] PresetError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    Picture(#[from] PictureError),
    #[error(transparent)]
    Gpu(#[from] GpuError),
    /// The file's version, its kind, and the newest version that is known.
    #[error("it is a version {0} {1}, and this Mouthpiece reads up to version {2}; update Mouthpiece")]
    Newer(u64, &'static str, u64),
    #[error("it has changed on disk since it was read, so it was not replaced")]
    ChangedOnDisk,
    /// What the line has that was timed to the old recording.
    #[error(
        "it is a retake, and its line has {0} for the old recording; \
         in the studio, choose Reanalyse or Accept for that line"
    )]
    Retake(&'static str),
    /// What the line has that was made on its old timings.
    #[error(
        "it has new timings, and its line has {0} on the old ones; in the studio, take them or keep that line's track"
    )]
    NewTimings(&'static str),
    /// Why a line's track may be out of date, though nothing can take its place.
    #[error("{0}")]
    Outdated(String),
    #[error("it is not Unicode; save it as CSV UTF-8 or as XLSX, or say which encoding it is in")]
    NotUnicode,
    #[error("{0}")]
    Invalid(String),
    /// In none of our formats, which a search through a folder passes over.
    #[error("{0}")]
    Unknown(&'static str),
}

impl From<String> for FormatError {
    fn from(cause: String) -> Self {
        Self::Invalid(cause)
    }
}

impl FormatError {
    pub(crate) fn invalid(cause: impl Into<String>) -> Self {
        Self::Invalid(cause.into())
    }

    pub(super) fn on_line(line: u64, cause: impl std::fmt::Display) -> Self {
        Self::Invalid(format!("line {line}: {cause}"))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    pub path: PathBuf,
    pub cause: FormatError,
}

impl FileError {
    pub fn new(path: &Path, cause: impl Into<String>) -> Self {
        Self { path: path.to_owned(), cause: FormatError::invalid(cause) }
    }

    /// Whether the work was only stopped.
    pub(crate) fn is_cancel(&self) -> bool {
        matches!(self.cause, FormatError::Cancelled(_) | FormatError::Audio(AudioError::Cancelled(_)))
    }
}

/// Adds a file's name to an error.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T, FileError>;
}

impl<T, E: Into<FormatError>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T, FileError> {
        self.map_err(|cause| FileError { path: path.to_owned(), cause: cause.into() })
    }
}
