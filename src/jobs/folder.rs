//! Listing and naming the files in a folder, the same way for a batch and for the window.

use std::path::{Path, PathBuf};

use crate::formats::FileError;

/// File systems take 255, and an ending and a checksum may follow.
const MAX_NAME_BYTES: usize = 220;

#[derive(Debug, Default)]
pub(super) struct Listing {
    /// In order of name.
    pub files: Vec<PathBuf>,
    /// What could not be listed.
    pub failures: Vec<FileError>,
}

impl Listing {
    /// At every depth, through links. Hidden entries are left out, and so is the folder `except`.
    /// A dead link is a failure only if `wanted` accepts its name.
    pub fn of(root: &Path, except: Option<&Path>, wanted: impl Fn(&Path) -> bool) -> Self {
        let except = except.and_then(|folder| folder.canonicalize().ok());
        let is_left_out = |entry: &walkdir::DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            let is_excepted = || except.is_some() && entry.path().canonicalize().ok() == except;
            is_hidden || (entry.file_type().is_dir() && is_excepted())
        };
        let walk = walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        let mut listing = Self::default();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_left_out(entry)) {
            match entry {
                Ok(entry) if entry.file_type().is_file() => listing.files.push(entry.into_path()),
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(root).to_owned();
                    let matters = error.depth() == 0 || path.is_dir() || wanted(&path);
                    // A link that loops has no such cause, and loses nothing.
                    if matters && let Some(cause) = error.into_io_error() {
                        listing.failures.push(FileError { path, cause: cause.into() });
                    }
                }
            }
        }
        listing
    }
}

/// A user's text as one name that every file system takes, and that cannot lead out of its folder.
pub(super) fn file_name_for(text: &str) -> String {
    let is_refused = |letter: char| letter.is_control() || "/\\:*?\"<>|".contains(letter);
    let name = text.replace(is_refused, "_");
    let name = name[..name.floor_char_boundary(MAX_NAME_BYTES)].trim_matches(['.', ' ']);
    let stem = name.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let is_port =
        matches!(stem.as_bytes(), [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']);
    // Windows keeps these for devices, with any ending.
    if is_port || ["", "CON", "PRN", "AUX", "NUL"].contains(&stem.as_str()) {
        format!("_{name}")
    } else {
        name.to_owned()
    }
}
