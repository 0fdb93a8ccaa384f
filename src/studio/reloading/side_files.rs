//! The bindings or anchors beside a face, which are saved as soon as they change.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::SharedFile;
use crate::face::{Face, FaceSetup};
use crate::formats::{FileError, FormatError, Stamp, character};
use crate::studio::Studio;

/// What is known of the file beside a face.
pub(super) struct SideFile {
    pub face: Face,
    /// What it held when it was last read or saved.
    stored: Arc<FaceSetup>,
    /// What could not be saved, and is not tried again on every frame.
    refused: Option<Arc<FaceSetup>>,
}

impl Studio {
    /// Takes in the bindings or anchors that came with a face, or that were read again.
    pub(in crate::studio) fn take_setup(
        &mut self,
        face_path: &Path,
        face: Face,
        found: Arc<FaceSetup>,
        overrules: bool,
    ) {
        let Some(path) = character::setup_path(&face) else { return };
        let own = self.document().setups().get(face_path).cloned();
        if let Some(side) = self.disk.side_files.get_mut(face_path) {
            side.face = face.clone();
            if side.stored == found && !overrules {
                return;
            } else if !overrules && own.is_some_and(|own| own != side.stored && own != found) {
                return self.disk.ask(&path, SharedFile::Setup(face_path.to_owned()), false);
            }
            self.report_reloaded(&path);
        }
        self.disk.settle(&path);
        self.project.take_setup(face_path, &found);
        self.disk.side_files.insert(face_path.to_owned(), SideFile { face, stored: found, refused: None });
    }

    pub(super) fn reload_setup(&mut self, face_path: &Path, overrules: bool) {
        let Some(face) = self.disk.side_files.get(face_path).map(|side| side.face.clone()) else { return };
        match character::read_setup(&face) {
            Ok(found) => self.take_setup(face_path, face, found.into(), overrules),
            Err(error) => self.warn_unreadable(&error),
        }
    }

    /// Writes bindings or anchors beside their face, if an edit or an undo has changed them.
    pub(super) fn save_setups(&mut self) {
        let is_settled = |own: &Arc<FaceSetup>, side: &SideFile| {
            Arc::ptr_eq(own, &side.stored)
                || side.refused.as_ref().is_some_and(|refused| Arc::ptr_eq(own, refused))
        };
        let changed = self.document().setups().iter().filter(|(face_path, own)| {
            self.disk.side_files.get(*face_path).is_some_and(|side| !is_settled(own, side))
        });
        for face_path in Vec::from_iter(changed.map(|(face_path, _)| face_path.clone())) {
            self.save_setup(&face_path, false);
        }
    }

    /// The file of bindings or anchors that differ from it, as they do when it could not be written.
    pub(in crate::studio) fn unsaved_setup(&self) -> Option<PathBuf> {
        let is_unsaved = |(face_path, side): &(&PathBuf, &SideFile)| {
            self.document().setups().get(*face_path).is_some_and(|own| *own != side.stored)
        };
        character::setup_path(&self.disk.side_files.iter().find(is_unsaved)?.1.face)
    }

    /// Saves the bindings or anchors that were refused before.
    pub(in crate::studio) fn retry_setups(&mut self) {
        for side in self.disk.side_files.values_mut() {
            side.refused = None;
        }
        self.save_setups();
    }

    pub(super) fn save_setup(&mut self, face_path: &Path, overrules: bool) {
        let Some(own) = self.document().setups().get(face_path).cloned() else { return };
        let Some(side) = self.disk.side_files.get_mut(face_path) else { return };
        let Some(path) = character::setup_path(&side.face) else { return };
        let stamp = Stamp::of(&path);
        let saved = character::read_setup(&side.face).and_then(|found| {
            if found == *own {
                Ok(())
            } else if found == *side.stored || overrules || !stamp.exists() {
                character::save_setup(&side.face, &own, Some(&stamp)).map(drop)
            } else {
                Err(FileError { path: path.clone(), cause: FormatError::ChangedOnDisk })
            }
        });
        side.refused = saved.is_err().then(|| own.clone());
        match saved {
            Err(FileError { cause: FormatError::ChangedOnDisk, .. }) => {
                self.disk.ask(&path, SharedFile::Setup(face_path.to_owned()), true)
            }
            saved => {
                if self.notices.report_on("save a face's setup", saved).is_some() {
                    side.stored = own;
                }
            }
        }
    }
}
