//! A model's images. Each is read once, only if a material shows it, and all are decoded side by side.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Cursor;

use image::RgbaImage;
use rayon::prelude::*;
use serde_json::Value;
use wgpu::{AddressMode, FilterMode};

use super::file::File;
use super::schema::{index, item};
use crate::face::model::Texture;
use crate::face::{image_file, picture};
use crate::formats::FormatError;

/// Larger textures add nothing to a face on a screen.
const MAX_TEXTURE_PX: u32 = 4096;

struct Encoded<'a> {
    name: String,
    /// Or why there are none.
    bytes: Result<Cow<'a, [u8]>, String>,
}

pub(super) struct Textures<'a> {
    file: &'a File,
    /// For each of the file's images that is used, its place in `encoded`.
    places: HashMap<usize, usize>,
    encoded: Vec<Encoded<'a>>,
}

impl<'a> Textures<'a> {
    pub fn new(file: &'a File) -> Self {
        Self { file, places: HashMap::new(), encoded: Vec::new() }
    }

    /// The texture that a material refers to, if it does. Its image is one of those that [`Self::decode`] gives.
    pub fn add(&mut self, reference: &Value) -> Result<Option<Texture>, FormatError> {
        let Some(at) = index(&reference["index"]) else { return Ok(None) };
        let root = &self.file.root;
        let texture = item(&root.textures, at, "texture")?;
        let extensions = &texture["extensions"];
        let holders = [&extensions["EXT_texture_webp"], texture, &extensions["KHR_texture_basisu"]];
        let image = match holders.iter().find_map(|holder| index(&holder["source"])) {
            Some(source) => self.place_of(source)?,
            None => {
                let bytes = Err("its format is not read".into());
                self.encoded.push(Encoded { name: format!("texture {at}"), bytes });
                self.encoded.len() - 1
            }
        };
        let sampler = index(&texture["sampler"]).and_then(|at| root.samplers.get(at)).unwrap_or(&Value::Null);
        let wrap = ["wrapS", "wrapT"].map(|axis| match sampler[axis].as_u64() {
            Some(33071) => AddressMode::ClampToEdge,
            Some(33648) => AddressMode::MirrorRepeat,
            _ => AddressMode::Repeat,
        });
        let filter = if sampler["magFilter"] == 9728 { FilterMode::Nearest } else { FilterMode::Linear };
        Ok(Some(Texture { image, wrap, filter }))
    }

    fn place_of(&mut self, source: usize) -> Result<usize, FormatError> {
        if let Some(&place) = self.places.get(&source) {
            return Ok(place);
        }
        let file = self.file;
        let image = item(&file.root.images, source, "image")?;
        let name = image.name.as_ref().map_or(format!("image {source}"), |name| format!("image `{name}`"));
        let bytes = match (image.buffer_view, &image.uri) {
            (Some(view), _) => file.view(view).map(Cow::Borrowed),
            (None, Some(uri)) => file.fetch(uri).map(Cow::Owned),
            (None, None) => Err(FormatError::invalid("it has no data")),
        };
        let refusal = |cause: &dyn std::fmt::Display| FormatError::invalid(format!("{name}: {cause}"));
        match bytes.as_deref().map(|bytes| image_file::size_px(&mut Cursor::new(bytes))) {
            Ok(Ok(size_px)) => file.kept.spend(image_file::decoded_bytes(size_px), 1)?,
            Ok(Err(cause)) if cause.is_past_a_limit() => return Err(refusal(&cause)),
            Err(cause) if file.sources.is_overdrawn() => return Err(refusal(cause)),
            _ => {}
        }
        self.places.insert(source, self.encoded.len());
        self.encoded.push(Encoded { name, bytes: bytes.map_err(|cause| cause.to_string()) });
        Ok(self.encoded.len() - 1)
    }

    /// Each image, or a note on why it is missing.
    pub fn decode(self) -> Vec<Result<RgbaImage, String>> {
        let decode = |Encoded { name, bytes }| {
            let pixels = match bytes {
                Ok(bytes) => image_file::decode(&bytes).map_err(|cause| cause.to_string()),
                Err(cause) => Err(cause),
            };
            match pixels {
                Ok(pixels) => Ok(picture::within(pixels, MAX_TEXTURE_PX)),
                Err(cause) => Err(format!("{name} is not shown: {cause}")),
            }
        };
        self.encoded.into_par_iter().map(decode).collect()
    }
}
