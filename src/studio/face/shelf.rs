//! The faces that have been read, so that going from one character's line to another's is instant.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::RgbaImage;

use crate::face::model::{Gpu, Renderer};
use crate::face::tiles::Kit;
use crate::face::{LoadedFace, picture};
use crate::formats::{FileError, InFile, character};
use crate::project::Document;
use crate::studio::watcher::Signature;

/// A face may take hundreds of megabytes. Others are read again when they are needed.
const MAX_FACES: usize = 6;
/// Pose art is shown no larger than this. Renders read it whole.
const MAX_ART_PX: u32 = 2560;

/// A face with all that it takes to show it at once.
pub(super) struct Ready {
    pub path: PathBuf,
    /// Of its own file, and of the buffers and textures that it names.
    signatures: HashMap<PathBuf, Option<Signature>>,
    pub loaded_face: LoadedFace,
    /// The warnings from reading it.
    pub notes: Vec<String>,
    pub renderer: Option<Arc<Renderer>>,
    /// The art of the pose that shows first.
    pub art: Option<(usize, Arc<RgbaImage>)>,
}

impl Ready {
    pub fn new(
        signature: Option<Signature>,
        path: PathBuf,
        loaded_face: LoadedFace,
        notes: Vec<String>,
        gpu: Option<&Gpu>,
    ) -> Result<Self, FileError> {
        let renderer = match (gpu, loaded_face.rig().and_then(|rig| rig.model.clone())) {
            (Some(gpu), Some(model)) => Some(Renderer::new(gpu, model).in_file(&path)?.into()),
            _ => None,
        };
        let mut art = None;
        if let Some(kit) = loaded_face.kit()
            && let Some(pose) = kit.stance(&loaded_face.setup.layout, &loaded_face.choice, None).pose
        {
            art = Some((pose, read_art(kit, pose)?));
        }
        let model = loaded_face.rig().and_then(|rig| rig.model.as_ref());
        let outside_files = model.iter().flat_map(|model| &model.outside_files);
        let mut signatures: HashMap<_, _> =
            outside_files.map(|file| (file.clone(), Signature::of(file))).collect();
        signatures.insert(path.clone(), signature);
        Ok(Self { path, signatures, loaded_face, notes, renderer, art })
    }
}

pub(super) fn read_art(kit: &Kit, pose: usize) -> Result<Arc<RgbaImage>, FileError> {
    Ok(picture::within(character::read_art(kit, &kit.poses[pose].path)?, MAX_ART_PX).into())
}

#[derive(Default)]
pub(in crate::studio) struct Shelf {
    /// The one that was read last comes last.
    faces: Vec<Arc<Ready>>,
    /// Faces that were read or tried since they last changed, so that a broken one is reported once.
    tried: HashSet<PathBuf>,
    /// What the watcher said of each face's files, until that has been compared with what was read.
    reported: HashMap<PathBuf, HashMap<PathBuf, Signature>>,
}

impl Shelf {
    pub(super) fn get(&self, path: &Path) -> Option<Arc<Ready>> {
        self.faces.iter().find(|ready| ready.path == path).cloned()
    }

    pub(super) fn put(&mut self, ready: Ready) {
        self.faces.retain(|old| old.path != ready.path);
        self.tried.insert(ready.path.clone());
        self.faces.push(ready.into());
        if self.faces.len() > MAX_FACES {
            self.tried.remove(&self.faces.remove(0).path);
        }
    }

    pub(super) fn keep_only_those_of(&mut self, document: &Document) {
        let is_used =
            |path: &PathBuf| document.characters().iter().any(|each| each.face.path.as_ref() == Some(path));
        self.faces.retain(|ready| is_used(&ready.path));
        self.tried.retain(is_used);
    }

    /// A face that has gone from disk goes on showing.
    pub(crate) fn note_signature(&mut self, path: &Path, signature: Option<Signature>) {
        if let Some(signature) = signature {
            self.reported.entry(path.to_owned()).or_default().insert(path.to_owned(), signature);
        }
    }

    /// All the files that the faces were read from.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.faces.iter().flat_map(|ready| ready.signatures.keys())
    }

    /// Takes note of the touched files that models name, which several of them may share.
    pub(crate) fn note_outside_files(&mut self, touched: &HashMap<PathBuf, Option<Signature>>) {
        for ready in &self.faces {
            for file in ready.signatures.keys() {
                if let Some(&Some(signature)) = touched.get(file) {
                    self.reported.entry(ready.path.clone()).or_default().insert(file.clone(), signature);
                }
            }
        }
    }

    /// Whether a face is to be read now. It is then taken to have been.
    pub(super) fn claim_reading(&mut self, path: &Path) -> bool {
        let ready = self.get(path);
        let as_read = |file: &PathBuf| *ready.as_ref()?.signatures.get(file)?;
        let reported = self.reported.remove(path).unwrap_or_default();
        let has_changed = reported.iter().any(|(file, &on_disk)| as_read(file) != Some(on_disk));
        let is_new = !self.tried.contains(path) && self.tried.insert(path.to_owned());
        is_new || has_changed
    }
}
