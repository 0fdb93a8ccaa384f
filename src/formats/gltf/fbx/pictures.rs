//! An FBX file's textures, from inside it or from the folders around it, as glTF's PNG and JPEG images.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::RgbaImage;
use serde_json::{Value, json};

use super::builder::Builder;
use super::nearby::Nearby;
use crate::face::image_file::{self, Format, PictureError};
use crate::face::picture;
use crate::formats::{self, FormatError};

const CLAMP: u32 = 33071;
const REPEAT: u32 = 10497;

#[derive(Default)]
pub(super) struct Outcome {
    /// Those that were read, and where those that are missing would be.
    pub files: Vec<PathBuf>,
    pub notes: Vec<String>,
}

pub(super) struct Pictures<'a> {
    nearby: &'a Nearby,
    /// By a texture and its cutout: the glTF's image, if it could be read.
    images: HashMap<(Key, Option<Key>), Option<usize>>,
    /// What the images so far will take.
    decoded_bytes: usize,
    /// The textures for which no file was found.
    missing: Vec<String>,
    pub outcome: Outcome,
}

#[derive(Clone, Copy)]
enum Origin<'a> {
    Fbx(&'a ufbx::Texture),
    File(&'a Path),
}

/// Tells one [`Origin`]'s picture from another's.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Fbx(u32),
    File(PathBuf),
}

impl Origin<'_> {
    fn key(self) -> Key {
        match self {
            Self::Fbx(texture) => Key::Fbx(texture.file_index),
            Self::File(path) => Key::File(path.to_owned()),
        }
    }

    fn name(self) -> String {
        match self {
            Self::Fbx(texture) => steps_of(texture).pop().unwrap_or_default(),
            Self::File(path) => path.file_name().unwrap_or_default().display().to_string(),
        }
    }
}

/// An image's bytes.
struct Source<'a> {
    bytes: Cow<'a, [u8]>,
    format: Format,
}

impl Source<'_> {
    fn decoded_bytes(&self) -> Result<usize, PictureError> {
        self.format.size_px(&mut Cursor::new(&*self.bytes)).map(image_file::decoded_bytes)
    }

    fn decode(&self, gltf: &Builder) -> Result<RgbaImage, FormatError> {
        gltf.budget.spend(self.decoded_bytes()?, 1)?;
        Ok(self.format.decode(&self.bytes)?)
    }
}

impl<'a> Pictures<'a> {
    pub fn new(nearby: &'a Nearby) -> Self {
        Self {
            nearby,
            images: HashMap::new(),
            decoded_bytes: 0,
            missing: Vec::new(),
            outcome: Outcome::default(),
        }
    }

    /// What a glTF material says to use a texture, with `cutout` as its alpha. `None` if it cannot be read.
    pub fn reference(
        &mut self,
        gltf: &mut Builder,
        texture: &ufbx::Texture,
        cutout: Option<&ufbx::Texture>,
    ) -> Result<Option<Value>, FormatError> {
        let cutout = cutout.filter(|cutout| cutout.file_index != texture.file_index);
        let Some(image) = self.image(gltf, Origin::Fbx(texture), cutout.map(Origin::Fbx))? else {
            return Ok(None);
        };
        let wrap = [texture.wrap_u, texture.wrap_v];
        let wrap = wrap.map(|mode| if mode == ufbx::WrapMode::Clamp { CLAMP } else { REPEAT });
        let ufbx::Transform { translation, scale, .. } = texture.uv_transform;
        Ok(Some(placed(gltf, image, wrap, [scale.x, scale.y], [translation.x, translation.y])))
    }

    pub fn reference_to_file(
        &mut self,
        gltf: &mut Builder,
        path: &Path,
        scale: [f64; 2],
        offset: [f64; 2],
    ) -> Result<Option<Value>, FormatError> {
        let image = self.image(gltf, Origin::File(path), None)?;
        Ok(image.map(|image| placed(gltf, image, [REPEAT; 2], scale, offset)))
    }

    /// Whether another map of bumps or shadows may be read. The rest of the limit is kept for colours.
    pub fn has_room_for_detail(&mut self) -> bool {
        let has_room = self.decoded_bytes < image_file::MAX_BYTES / 4;
        if !has_room {
            self.note(
                "some normal and occlusion maps are not shown, to stay within the limit of 512 MB".into(),
            );
        }
        has_room
    }

    pub fn note_missing(&mut self, what: String) {
        if !self.missing.contains(&what) {
            self.missing.push(what);
        }
    }

    /// A model that was copied without its textures lacks them all, so they share one note.
    pub fn finish(mut self) -> Outcome {
        if let Some((first, others)) = self.missing.split_first() {
            let (more, them) = match others.len() {
                0 => (String::new(), "it"),
                count => (format!(" (and {count} more)"), "them"),
            };
            let cause = format!("no PNG, JPEG, TGA, TIFF, BMP or WebP file for {them} is near the model");
            self.outcome.notes.insert(0, format!("{first} is not shown{more}: {cause}"));
        }
        self.outcome
    }

    fn note(&mut self, note: String) {
        if !self.outcome.notes.contains(&note) {
            self.outcome.notes.push(note);
        }
    }

    fn image(
        &mut self,
        gltf: &mut Builder,
        texture: Origin,
        cutout: Option<Origin>,
    ) -> Result<Option<usize>, FormatError> {
        let key = (texture.key(), cutout.map(Origin::key));
        if let Some(&known) = self.images.get(&key) {
            return Ok(known);
        }
        let name = texture.name();
        let refusal =
            |cause: &dyn std::fmt::Display| FormatError::invalid(format!("texture `{name}`: {cause}"));
        let image = match self.add_image(gltf, texture, cutout) {
            Ok(image) => image,
            Err(FormatError::Picture(cause)) if cause.is_past_a_limit() => return Err(refusal(&cause)),
            Err(cause) if gltf.budget.is_overdrawn() => return Err(refusal(&cause)),
            Err(cause) => {
                self.note(format!("texture `{name}` is not shown: {cause}"));
                None
            }
        };
        self.images.insert(key, image);
        Ok(image)
    }

    fn add_image(
        &mut self,
        gltf: &mut Builder,
        texture: Origin,
        cutout: Option<Origin>,
    ) -> Result<Option<usize>, FormatError> {
        let Some(mut source) = self.source(gltf, texture)? else {
            self.note_missing(format!("texture `{}`", texture.name()));
            return Ok(None);
        };
        self.decoded_bytes += source.decoded_bytes()?;
        // A missing cutout leaves the texture's own alpha, which is often the same.
        let cutout = cutout.and_then(|cutout| self.source(gltf, cutout).ok()?);
        if cutout.is_some() || !matches!(source.format, Format::Png | Format::Jpeg) {
            let mut pixels = source.decode(gltf)?;
            if let Some(cutout) = cutout {
                cut_out(&mut pixels, cutout.decode(gltf)?);
            }
            let mut bytes = Vec::new();
            image_file::write_png(&mut bytes, &pixels, None)?;
            source = Source { bytes: bytes.into(), format: Format::Png };
        }
        let view = gltf.view(&source.bytes)?;
        let mime_type = if source.format == Format::Png { "image/png" } else { "image/jpeg" };
        let image = json!({ "name": texture.name(), "bufferView": view, "mimeType": mime_type });
        Ok(Some(gltf.push("images", image)))
    }

    /// `None` if it has no file.
    fn source<'t>(&mut self, gltf: &Builder, origin: Origin<'t>) -> Result<Option<Source<'t>>, FormatError> {
        let bytes = match origin {
            Origin::Fbx(texture) if !texture.content.is_empty() => Cow::Borrowed(&*texture.content),
            Origin::Fbx(texture) => {
                let Some(path) = self.nearby.picture(&steps_of(texture)) else {
                    self.outcome.files.push(self.nearby.folder.join(origin.name()));
                    return Ok(None);
                };
                Cow::Owned(self.read(gltf, &path)?)
            }
            Origin::File(path) => Cow::Owned(self.read(gltf, path)?),
        };
        Ok(Some(Source { format: Format::of(&bytes).unwrap_or(Format::Tga), bytes }))
    }

    fn read(&mut self, gltf: &Builder, path: &Path) -> Result<Vec<u8>, FormatError> {
        self.outcome.files.push(path.to_owned());
        gltf.budget.check_file(path)?;
        formats::read_limited(path)
    }
}

/// `scale` and `offset` count from the bottom of the image, as FBX and Unity do.
fn placed(gltf: &mut Builder, image: usize, wrap: [u32; 2], scale: [f64; 2], offset: [f64; 2]) -> Value {
    let sampler = gltf.push("samplers", json!({ "wrapS": wrap[0], "wrapT": wrap[1] }));
    let texture = gltf.push("textures", json!({ "source": image, "sampler": sampler }));
    let mut reference = json!({ "index": texture });
    let is_moved = scale != [1.0; 2] || offset != [0.0; 2];
    if is_moved && scale.iter().chain(&offset).all(|number| number.is_finite()) {
        gltf.uses("KHR_texture_transform");
        reference["extensions"]["KHR_texture_transform"] =
            json!({ "offset": [offset[0], 1.0 - scale[1] - offset[1]], "scale": scale });
    }
    reference
}

/// The folders and the name in a texture's path, as either kind of system writes it.
pub(super) fn steps_of(texture: &ufbx::Texture) -> Vec<String> {
    let paths = [&texture.relative_filename, &texture.absolute_filename, &texture.element.name];
    let path = paths.into_iter().find(|path| !path.is_empty()).map_or("", |path| &**path);
    path.split(['/', '\\']).filter(|step| !["", ".", ".."].contains(step)).map(str::to_owned).collect()
}

/// Takes the cutout's alpha or, if it has none, its brightness. Its size may differ.
fn cut_out(image: &mut RgbaImage, cutout: RgbaImage) {
    let channel = if picture::pixels(&cutout).iter().any(|pixel| pixel[3] < 255) { 3 } else { 1 };
    let (width, height) = image.dimensions();
    // Sampling skips pixels below half size, which would break up thin hairs.
    let cutout = picture::within(cutout, 2 * width.max(height) - 1);
    for (x, y, pixel) in image.enumerate_pixels_mut() {
        let place = [(x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32];
        pixel[3] = picture::sample(&cutout, place, channel);
    }
}
