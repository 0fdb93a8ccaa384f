//! Paths as a project file stores them: relative to it, with forward slashes.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use crate::formats::FormatError;

#[derive(Default)]
pub(super) struct Folder {
    path: PathBuf,
    /// Of the folders that files were stored from. Thousands of recordings share a few.
    real_folders: RefCell<HashMap<PathBuf, Option<PathBuf>>>,
}

fn real_folder_of(file: &Path) -> std::io::Result<PathBuf> {
    std::path::absolute(file)?.with_file_name("").canonicalize()
}

impl Folder {
    pub fn of(file: &Path) -> std::io::Result<Self> {
        Ok(Self { path: real_folder_of(file)?, ..Self::default() })
    }

    /// A file's path with the links among its folders resolved, as `..` would resolve them on the way back.
    pub(crate) fn real_path(path: &Path) -> PathBuf {
        Self::default().resolve(path)
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        let mut real_folders = self.real_folders.borrow_mut();
        let folder = real_folders.entry(path.with_file_name("")).or_insert_with(|| real_folder_of(path).ok());
        match (folder, path.file_name()) {
            (Some(folder), Some(name)) => folder.join(name),
            _ => path.to_owned(),
        }
    }

    pub(crate) fn store(&self, path: &Path) -> Result<String, FormatError> {
        let real = self.resolve(path);
        let relative = pathdiff::diff_paths(&real, &self.path).unwrap_or(real);
        match relative.to_str() {
            Some("") => Ok(".".into()),
            Some(text) => Ok(text.replace(std::path::MAIN_SEPARATOR, "/")),
            None => Err(FormatError::invalid(format!("the path {} is not valid Unicode", path.display()))),
        }
    }

    pub fn find(&self, stored: &str) -> PathBuf {
        let mut path = self.path.clone();
        for part in Path::new(stored).components().filter(|&part| part != Component::CurDir) {
            if part != Component::ParentDir || !path.pop() {
                path.push(part);
            }
        }
        path
    }
}
