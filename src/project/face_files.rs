//! Knowing a face by what its files hold, wherever they lie and whatever their dates.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use crate::formats::character::IMAGE_EXTENSIONS;
use crate::formats::{self, Checksum, Signature};

/// The table of lines asks after every edit, so a file is read again only once it has been written.
static KNOWN: LazyLock<Mutex<HashMap<PathBuf, (Signature, Contents)>>> = LazyLock::new(Mutex::default);

#[derive(Clone)]
struct Contents {
    checksum: Checksum,
    /// The files that hold a `.gltf` model's meshes and shapes.
    buffers: Vec<PathBuf>,
}

/// Of a model with its buffers, a shape list, or a kit's pictures with their names. `None` if a file cannot be read.
pub(crate) fn face_checksum(face: &Path) -> Option<u32> {
    let mut hasher = crc32fast::Hasher::new();
    let mut add =
        |name: &str, Checksum { bytes, crc32 }| hasher.update(format!("{name} {bytes} {crc32}\n").as_bytes());
    if face.is_dir() {
        for picture in pictures_in(face) {
            let name =
                picture.strip_prefix(face).ok()?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            add(&name, contents_of(&picture)?.checksum);
        }
    } else {
        let model = contents_of(face)?;
        add("", model.checksum);
        for buffer in &model.buffers {
            add("", contents_of(buffer)?.checksum);
        }
    }
    Some(hasher.finalize())
}

fn pictures_in(kit: &Path) -> impl Iterator<Item = PathBuf> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = walkdir::WalkDir::new(kit).follow_links(true).sort_by_file_name().into_iter();
    let files = entries.filter_entry(is_shown).flatten().filter(|entry| entry.file_type().is_file());
    files.map(walkdir::DirEntry::into_path).filter(|path| formats::has_ending(path, IMAGE_EXTENSIONS))
}

fn contents_of(path: &Path) -> Option<Contents> {
    let known = || KNOWN.lock().expect("nothing panics while holding it");
    let signature = Signature::of(path)?;
    if let Some((_, contents)) = known().get(path).filter(|(then, _)| *then == signature) {
        return Some(contents.clone());
    }
    let bytes = formats::read_limited(path).ok()?;
    let buffers = if formats::has_ending(path, &["gltf"]) { buffers_of(path, &bytes) } else { Vec::new() };
    let contents = Contents { checksum: Checksum::ignoring_line_ends(&bytes), buffers };
    known().insert(path.to_owned(), (signature, contents.clone()));
    Some(contents)
}

fn buffers_of(model: &Path, json: &[u8]) -> Vec<PathBuf> {
    let document: serde_json::Value =
        serde_json::from_str(&encoding_rs::UTF_8.decode(json).0).unwrap_or_default();
    let uris =
        document["buffers"].as_array().into_iter().flatten().filter_map(|buffer| buffer["uri"].as_str());
    let file = |uri| model.with_file_name(&*percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
    uris.filter(|uri| !uri.starts_with("data:")).map(file).filter(|path| path.is_file()).collect()
}
