//! A model's JSON and bytes: the GLB container, URIs, and meshopt-compressed views. FBX becomes glTF here.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use base64::Engine;
use draco_gltf::meshopt::{MeshoptFilter, MeshoptMode, decode_buffer_view};
use serde::de::DeserializeOwned;

use super::budget::{Budget, MAX_PASSING_BYTES};
use super::fbx;
use super::schema::{Meshopt, Root, item};
use crate::face::image_file::MAX_BYTES;
use crate::formats::{self, FormatError, json_size};

pub(super) const GLB_MAGIC: &[u8; 4] = b"glTF";
pub(super) const JSON_CHUNK: &[u8; 4] = b"JSON";
pub(super) const BINARY_CHUNK: &[u8; 4] = b"BIN\0";

/// For the names of all bones and shapes and the paths of all meshes. Many of those may repeat one long name.
const MAX_NAME_BYTES: usize = 32 << 20;

pub(super) struct File {
    pub root: Root,
    /// Set if it was an FBX file.
    pub conversion: Option<fbx::Conversion>,
    /// Those that have been asked for so far.
    pub outside_files: RefCell<Vec<PathBuf>>,
    /// For what the model keeps.
    pub kept: Budget,
    /// For what is read on the way.
    pub passing: Budget,
    /// For the files and compressed views that the data comes from.
    pub sources: Budget,
    names: Budget,
    folder: PathBuf,
    bytes: Vec<u8>,
    json: Range<usize>,
    binary: Option<Range<usize>>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    decoded_views: Vec<OnceCell<Vec<u8>>>,
}

impl File {
    pub fn open(path: &Path) -> Result<Self, FormatError> {
        let mut bytes = formats::read_limited(path)?;
        let folder = std::path::absolute(path)?.with_file_name("").canonicalize()?;
        let mut conversion = None;
        let (json, binary) = if bytes.starts_with(GLB_MAGIC) {
            chunks(&bytes)?
        } else if fbx::is_fbx(path, &bytes) {
            let converted = fbx::convert(&bytes, path, &folder)?;
            let binary_end = converted.binary.len();
            conversion = Some(converted.conversion);
            bytes = converted.binary;
            bytes.extend(converted.json.to_string().bytes());
            (binary_end..bytes.len(), Some(0..binary_end))
        } else {
            (0..bytes.len(), None)
        };
        let root: Root = parse(&bytes[json.clone()])?;
        match root.asset["version"].as_str() {
            Some(version) if version.starts_with("2.") => {}
            Some(version) => {
                return Err(FormatError::invalid(format!("it is glTF {version}; only 2 is read")));
            }
            None => return Err(FormatError::invalid("it is JSON, but not a glTF model")),
        }
        let cells = |count| std::iter::repeat_with(OnceCell::new).take(count).collect();
        Ok(Self {
            kept: Budget::new(MAX_BYTES),
            passing: Budget::new(MAX_PASSING_BYTES),
            sources: Budget::new(MAX_BYTES),
            names: Budget::new(MAX_NAME_BYTES),
            outside_files: conversion
                .as_ref()
                .map(|fbx| fbx.outside_files.clone())
                .unwrap_or_default()
                .into(),
            conversion,
            folder,
            buffers: cells(root.buffers.len()),
            decoded_views: cells(root.buffer_views.len()),
            root,
            bytes,
            json,
            binary,
        })
    }

    /// All of the JSON, with what [`Root`] leaves out.
    pub fn json(&self) -> Result<serde_json::Value, FormatError> {
        parse(&self.bytes[self.json.clone()])
    }

    /// A copy of a name, for the rig to keep.
    pub fn keep_name(&self, name: &str) -> Result<String, FormatError> {
        match self.names.spend(name.len(), 1) {
            Ok(()) => Ok(name.to_owned()),
            Err(_) => Err(FormatError::invalid("its names and paths come to more than the limit of 32 MB")),
        }
    }

    pub fn view(&self, index: usize) -> Result<&[u8], FormatError> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        match &view.extensions.meshopt {
            Some(packed) => once(&self.decoded_views[index], || self.unpack(packed)),
            None => self.slice(view.buffer, view.byte_offset, view.byte_length),
        }
    }

    fn slice(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8], FormatError> {
        let bytes = match (&item(&self.root.buffers, buffer, "buffer")?.uri, &self.binary) {
            (Some(uri), _) => once(&self.buffers[buffer], || self.fetch(uri))?,
            (None, Some(binary)) if buffer == 0 => &self.bytes[binary.clone()],
            (None, _) => return Err(FormatError::invalid(format!("buffer {buffer} has no data"))),
        };
        let part = bytes.get(offset..).and_then(|rest| rest.get(..length));
        part.ok_or_else(|| {
            FormatError::invalid(format!("buffer {buffer} is too short; is the file truncated?"))
        })
    }

    fn unpack(&self, packed: &Meshopt) -> Result<Vec<u8>, FormatError> {
        let source = self.slice(packed.buffer, packed.byte_offset, packed.byte_length)?;
        self.sources.spend(packed.count, packed.byte_stride)?;
        let mut bytes = vec![0; packed.count * packed.byte_stride];
        let mut decode = || {
            let mode = MeshoptMode::from_name(&packed.mode)?;
            let filter = MeshoptFilter::from_name(packed.filter.as_deref().unwrap_or("NONE"))?;
            decode_buffer_view(&mut bytes, source, mode, filter, packed.count, packed.byte_stride)
        };
        decode().map_err(|error| FormatError::invalid(format!("its meshopt data is damaged: {error}")))?;
        Ok(bytes)
    }

    /// Data in the URI itself, or a file in or below the model's folder. Nothing else is ever opened.
    pub(crate) fn fetch(&self, uri: &str) -> Result<Vec<u8>, FormatError> {
        let bytes = match uri.strip_prefix("data:") {
            Some(data) => (data.split_once(";base64,"))
                .and_then(|(_, text)| base64::engine::general_purpose::STANDARD.decode(text).ok())
                .ok_or_else(|| FormatError::invalid("it has a data URI that is not valid base64"))?,
            None => self
                .read_beside(uri)
                .map_err(|cause| FormatError::invalid(format!("it needs `{uri}`: {cause}")))?,
        };
        self.sources.spend(bytes.len(), 1)?;
        Ok(bytes)
    }

    fn read_beside(&self, uri: &str) -> Result<Vec<u8>, FormatError> {
        let outside = || FormatError::invalid("only files in the model's own folder are read");
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if name.contains(':') || !Path::new(&name).components().all(stays_inside) {
            return Err(outside());
        }
        let path = self.folder.join(name);
        self.outside_files.borrow_mut().push(path.clone());
        // A link may lead out as well.
        let path = path.canonicalize()?;
        if !path.starts_with(&self.folder) {
            return Err(outside());
        }
        self.sources.check_file(&path)?;
        formats::read_limited(&path)
    }
}

fn once(
    cell: &OnceCell<Vec<u8>>,
    load: impl FnOnce() -> Result<Vec<u8>, FormatError>,
) -> Result<&[u8], FormatError> {
    match cell.get() {
        Some(bytes) => Ok(bytes),
        None => load().map(|bytes| cell.get_or_init(|| bytes).as_slice()),
    }
}

fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, FormatError> {
    let (text, ..) = encoding_rs::UTF_8.decode(json);
    json_size::check(&text)?;
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&text)).map_err(|error| {
        let fault =
            if error.inner().is_eof() { "the file is empty or truncated" } else { "it is not valid glTF" };
        FormatError::invalid(format!("{fault}: {}", error.to_string().trim_start_matches(".: ")))
    })
}

/// Where a GLB's JSON and binary data lie.
fn chunks(bytes: &[u8]) -> Result<(Range<usize>, Option<Range<usize>>), FormatError> {
    let truncated = || FormatError::invalid("the file is truncated");
    let word = |at: usize| bytes.get(at..).and_then(<[u8]>::first_chunk::<4>).ok_or_else(truncated);
    let chunk = |at: usize| {
        let range = at + 8..(at + 8).saturating_add(u32::from_le_bytes(*word(at)?) as usize);
        if range.end <= bytes.len() { Ok((word(at + 4)?, range)) } else { Err(truncated()) }
    };
    match u32::from_le_bytes(*word(4)?) {
        2 => {}
        version => return Err(FormatError::invalid(format!("it is GLB version {version}; only 2 is read"))),
    }
    let (JSON_CHUNK, json) = chunk(12)? else {
        return Err(FormatError::invalid("its first chunk is not JSON"));
    };
    let binary = (json.end + 8 <= bytes.len()).then(|| chunk(json.end)).transpose()?;
    Ok((json, binary.filter(|(kind, _)| *kind == BINARY_CHUNK).map(|(_, range)| range)))
}
