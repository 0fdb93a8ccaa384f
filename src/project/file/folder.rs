//! Paths as a project file stores them: relative to it, with forward slashes.

use std::path::{Component, Path, PathBuf};

use crate::formats::FormatError;

#[derive(Default)]
pub(super) struct Folder(PathBuf);

impl Folder {
    pub fn of(file: &Path) -> std::io::Result<Self> {
        Ok(Self(std::path::absolute(file)?.with_file_name("").canonicalize()?))
    }

    /// A file's path with the links among its folders resolved, as `..` would resolve them on the way back.
    pub(crate) fn real_path(path: &Path) -> PathBuf {
        match (Self::of(path), path.file_name()) {
            (Ok(folder), Some(name)) => folder.0.join(name),
            _ => path.to_owned(),
        }
    }

    pub(crate) fn store(&self, path: &Path) -> Result<String, FormatError> {
        let real = Self::real_path(path);
        let relative = pathdiff::diff_paths(&real, &self.0).unwrap_or(real);
        match relative.to_str() {
            Some("") => Ok(".".into()),
            Some(text) => Ok(text.replace(std::path::MAIN_SEPARATOR, "/")),
            None => Err(FormatError::invalid(format!("the path {} is not valid Unicode", path.display()))),
        }
    }

    pub fn find(&self, stored: &str) -> PathBuf {
        let mut path = self.0.clone();
        for part in Path::new(stored).components().filter(|&part| part != Component::CurDir) {
            if part != Component::ParentDir || !path.pop() {
                path.push(part);
            }
        }
        path
    }
}
