//! The versioned JSON file beside a face: a rig's bindings, or a kit's anchors.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Map, Value};

use crate::face::rig::Bindings;
use crate::face::tiles::Layout;
use crate::face::{Face, FaceSetup};
use crate::formats::text::Text;
use crate::formats::{self, FileError, FileKind, FormatError, Guard, InFile, Stamp, json_size};

const VERSION: u64 = 1;

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u64,
    #[serde(flatten)]
    content: &'a T,
}

/// `None` for the built-in face.
pub(crate) fn setup_path(face: &Face) -> Option<PathBuf> {
    match face {
        Face::Builtin => None,
        Face::Rig(rig) => Some(bindings_path(&rig.path)),
        Face::Tiles(kit) => Some(layout_path(&kit.folder)),
    }
}

fn bindings_path(rig: &Path) -> PathBuf {
    rig.with_added_extension("bindings.json")
}

fn layout_path(kit_folder: &Path) -> PathBuf {
    kit_folder.join("mouthpiece.json")
}

/// Empty if the rig has no side file.
pub(super) fn bindings_of(rig: &Path) -> Result<Bindings, FileError> {
    let path = bindings_path(rig);
    if path.is_file() { read_bindings(&path).in_file(&path) } else { Ok(Bindings::default()) }
}

/// Empty if the kit has no side file.
pub(super) fn layout_of(kit_folder: &Path) -> Result<Layout, FileError> {
    let path = layout_path(kit_folder);
    if path.is_file() { read_layout(&path).in_file(&path) } else { Ok(Layout::default()) }
}

pub(crate) fn read_setup(face: &Face) -> Result<FaceSetup, FileError> {
    let mut setup = FaceSetup::default();
    match face {
        Face::Builtin => {}
        Face::Rig(rig) => setup.bindings = bindings_of(&rig.path)?,
        Face::Tiles(kit) => setup.layout = layout_of(&kit.folder)?,
    }
    Ok(setup)
}

/// As [`read_setup`], for a face that has not been read.
pub(crate) fn read_setup_beside(face: &Path) -> Result<FaceSetup, FileError> {
    let mut setup = FaceSetup::default();
    if face.is_dir() {
        setup.layout = layout_of(&super::folder::root(face)?)?;
    } else {
        setup.bindings = bindings_of(face)?;
    }
    Ok(setup)
}

/// `read` is the side file's stamp from when it was last read or saved; see [`Guard::save_document`].
/// A file that cannot be read, as when a newer version wrote it, is not replaced.
pub fn save_setup(face: &Face, setup: &FaceSetup, read: Option<&Stamp>) -> Result<Stamp, FileError> {
    let Some(path) = setup_path(face) else { return Ok(Stamp::default()) };
    read_setup(face)?;
    Guard::default().save_document(&path, FileKind::SideFile, read, |out| match face {
        Face::Tiles(_) => formats::write_json(out, &Versioned { version: VERSION, content: &setup.layout }),
        _ => Ok(out.write_all(setup.bindings.to_json().as_bytes())?),
    })
}

fn read_object(path: &Path) -> Result<Map<String, Value>, FormatError> {
    let bytes = formats::read_limited(path)?;
    let text = Text::new(&bytes)?;
    json_size::check(text.as_str())?;
    let keys = text.json().and_then(Value::as_object).cloned();
    keys.ok_or_else(|| FormatError::invalid("it is not a JSON object"))
}

fn read_bindings(path: &Path) -> Result<Bindings, FormatError> {
    Bindings::from_json(&Value::Object(read_object(path)?).to_string()).map_err(FormatError::invalid)
}

fn read_layout(path: &Path) -> Result<Layout, FormatError> {
    let mut keys = read_object(path)?;
    match keys.remove("version").and_then(|version| version.as_u64()) {
        Some(VERSION) => {
            let layout: Layout = serde_path_to_error::deserialize(Value::Object(keys))
                .map_err(|error| FormatError::invalid(error.to_string()))?;
            layout.check().map_err(FormatError::invalid)?;
            Ok(layout)
        }
        Some(newer @ 2..) => Err(FormatError::invalid(format!(
            "it is version {newer}, from a newer Mouthpiece; this one reads version {VERSION}"
        ))),
        _ => Err(FormatError::invalid("it has no `version`, a whole number from 1")),
    }
}
