//! Reading a character, and the files that go with it.

mod anchor_table;
mod art;
mod folder;
mod listed_bones;
mod mouth_names;
mod naming;
mod shape_list;
mod sheet;
mod side_file;
mod sorting;
mod sounds;

use std::path::Path;
use std::sync::Arc;

pub(crate) use super::gltf::MODEL_EXTENSIONS;
pub use anchor_table::{AnchorTable, read_anchor_table};
pub(crate) use art::{read_art, read_ink};
pub(crate) use folder::{IMAGE_EXTENSIONS, read_kit};
pub(super) use shape_list::read as read_shape_list;
pub use side_file::save_setup;
pub(crate) use side_file::{read_setup, read_setup_beside, setup_path};

use super::{Content, FileError, InFile, gltf};
use crate::face::rig::RigFile;
use crate::face::{Face, FaceChoice, LoadedFace};
use crate::progress::Progress;

const OTHER_MODELS: &[&str] = &["blend", "obj", "usd", "usdz"];

/// Whether a path is meant as a face, so that [`read`] opens it or says why not. A shape list is text.
pub(crate) fn is_face(path: &Path) -> bool {
    path.is_dir()
        || gltf::is_model(path)
        || super::has_ending(path, &[IMAGE_EXTENSIONS, OTHER_MODELS].concat())
}

/// A model, a shape list or a folder of drawings, with its side file. Notes are added to `warnings`.
pub fn read(path: &Path, progress: &Progress, warnings: &mut Vec<String>) -> Result<LoadedFace, FileError> {
    let mut path = std::path::absolute(path).in_file(path)?;
    let face = if path.is_dir() {
        path = folder::root(&path)?;
        let layout = side_file::layout_of(&path)?;
        Face::Tiles(folder::read_kit(&path, &layout, progress, warnings)?.into())
    } else if gltf::is_model(&path) {
        // A fault in the bindings is reported below.
        let bindings = side_file::bindings_of(&path).unwrap_or_default();
        Face::Rig(gltf::read(&path, &bindings, progress, warnings).in_file(&path)?.into())
    } else if super::has_ending(&path, IMAGE_EXTENSIONS) {
        return Err(FileError::new(&path, "it is one image; a 2D character is opened by its folder"));
    } else if super::has_ending(&path, OTHER_MODELS) {
        return Err(FileError::new(
            &path,
            "this kind of model is not read; export it as glTF or FBX, or list its shapes",
        ));
    } else {
        let import = super::read(&path)?;
        warnings.extend(import.warnings);
        match import.content {
            Content::ShapeList(rig) => {
                let playable = Arc::from(rig);
                Face::Rig(RigFile { path: path.clone(), format: "shape list", model: None, playable }.into())
            }
            other => return Err(FileError::new(&path, format!("it is {}, not a face", other.kind()))),
        }
    };
    let setup = side_file::read_setup(&face)?.into();
    Ok(LoadedFace { face, choice: FaceChoice { path: Some(path), ..FaceChoice::default() }, setup })
}
