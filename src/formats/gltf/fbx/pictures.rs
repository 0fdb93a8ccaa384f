//! An FBX file's textures, from inside it or from the folders around it, as glTF's PNG and JPEG images.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{HashMap, VecDeque};
use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ImageFormat, RgbaImage, imageops};
use serde_json::{Value, json};

use super::builder::Builder;
use crate::face::picture::{self, Picture, PictureError};
use crate::formats::{self, FormatError};

const ENDINGS: &[&str] = &["png", "tga", "jpg", "jpeg", "bmp", "webp"];
/// A model may lie at the top of a great many other files.
const MAX_FILES_SEEN: usize = 20_000;
const CLAMP: u32 = 33071;
const REPEAT: u32 = 10497;

#[derive(Default)]
pub(super) struct Outcome {
    /// Those that were read, and where those that are missing would be.
    pub files: Vec<PathBuf>,
    pub notes: Vec<String>,
}

pub(super) struct Pictures<'a> {
    folder: &'a Path,
    nearby: OnceCell<Vec<PathBuf>>,
    /// By the file of a texture and of its cutout: the glTF's image, if it could be read.
    images: HashMap<(u32, Option<u32>), Option<usize>>,
    pub outcome: Outcome,
}

/// An image's bytes.
struct Source<'a> {
    bytes: Cow<'a, [u8]>,
    format: ImageFormat,
}

impl Source<'_> {
    fn open(&self) -> Result<Picture<'_>, PictureError> {
        Picture::open_as(Cursor::new(&*self.bytes), self.format)
    }

    fn decode(&self, gltf: &Builder) -> Result<RgbaImage, FormatError> {
        let picture = self.open()?;
        gltf.budget.spend(picture.decoded_bytes(), 1)?;
        Ok(picture.decode()?)
    }
}

impl<'a> Pictures<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, nearby: OnceCell::new(), images: HashMap::new(), outcome: Outcome::default() }
    }

    /// What a glTF material says to use a texture, with `cutout` as its alpha. `None` if it cannot be read.
    pub fn reference(
        &mut self,
        gltf: &mut Builder,
        texture: &ufbx::Texture,
        cutout: Option<&ufbx::Texture>,
    ) -> Result<Option<Value>, FormatError> {
        let cutout = cutout.filter(|cutout| cutout.file_index != texture.file_index);
        let key = (texture.file_index, cutout.map(|cutout| cutout.file_index));
        if !self.images.contains_key(&key) {
            let name = steps_of(texture).pop().unwrap_or_default();
            let image = match self.add_image(gltf, texture, cutout) {
                Ok(image) => Some(image),
                Err(cause @ FormatError::Picture(PictureError::TooLarge(..))) => {
                    return Err(FormatError::invalid(format!("texture `{name}`: {cause}")));
                }
                Err(cause) => {
                    self.outcome.notes.push(format!("texture `{name}` is not shown: {cause}"));
                    None
                }
            };
            self.images.insert(key, image);
        }
        let Some(image) = self.images[&key] else { return Ok(None) };
        let wrap = |mode| if mode == ufbx::WrapMode::Clamp { CLAMP } else { REPEAT };
        let sampler =
            gltf.push("samplers", json!({ "wrapS": wrap(texture.wrap_u), "wrapT": wrap(texture.wrap_v) }));
        let mut reference =
            json!({ "index": gltf.push("textures", json!({ "source": image, "sampler": sampler })) });
        let ufbx::Transform { translation: by, scale, .. } = texture.uv_transform;
        if texture.has_uv_transform && (by.x + by.y + scale.x + scale.y).is_finite() {
            gltf.uses("KHR_texture_transform");
            reference["extensions"]["KHR_texture_transform"] =
                json!({ "offset": [by.x, 1.0 - scale.y - by.y], "scale": [scale.x, scale.y] });
        }
        Ok(Some(reference))
    }

    fn add_image(
        &mut self,
        gltf: &mut Builder,
        texture: &ufbx::Texture,
        cutout: Option<&ufbx::Texture>,
    ) -> Result<usize, FormatError> {
        let mut source = self.source(texture)?;
        source.open()?;
        // A missing cutout leaves the texture's own alpha, which is often the same.
        let cutout = cutout.and_then(|cutout| self.source(cutout).ok());
        if cutout.is_some() || !matches!(source.format, ImageFormat::Png | ImageFormat::Jpeg) {
            let mut pixels = source.decode(gltf)?;
            if let Some(cutout) = cutout {
                cut_out(&mut pixels, &cutout.decode(gltf)?);
            }
            let mut bytes = Vec::new();
            let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Up);
            pixels.write_with_encoder(encoder).map_err(PictureError::from)?;
            source = Source { bytes: bytes.into(), format: ImageFormat::Png };
        }
        let view = gltf.view(&source.bytes)?;
        let name = steps_of(texture).pop();
        Ok(gltf.push(
            "images",
            json!({ "name": name, "bufferView": view, "mimeType": source.format.to_mime_type() }),
        ))
    }

    fn source<'t>(&mut self, texture: &'t ufbx::Texture) -> Result<Source<'t>, FormatError> {
        let bytes = if texture.content.is_empty() {
            let steps = steps_of(texture);
            let Some(path) = self.find(&steps) else {
                self.outcome.files.extend(steps.last().map(|name| self.folder.join(name)));
                return Err(FormatError::invalid(
                    "no PNG, JPEG, TGA, BMP or WebP file of that name is in or below the model's folder",
                ));
            };
            self.outcome.files.push(path.clone());
            Cow::Owned(formats::read_limited(&path)?)
        } else {
            Cow::Borrowed(&*texture.content)
        };
        // Of these formats only TGA has no mark at its start.
        let format = image::guess_format(&bytes).ok().filter(|format| format.reading_enabled());
        Ok(Source { format: format.unwrap_or(ImageFormat::Tga), bytes })
    }

    /// The paths in a file are those of its author's machine, so this goes by the name. It takes another ending
    /// too, since a Photoshop file is usually shipped as something else.
    fn find(&self, steps: &[String]) -> Option<PathBuf> {
        let stem = Path::new(steps.last()?).file_stem()?;
        let is_same = |a: &std::ffi::OsStr, b: &str| a.eq_ignore_ascii_case(b);
        let nearby = self.nearby.get_or_init(|| pictures_near(self.folder));
        let named =
            nearby.iter().filter(|path| path.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem)));
        let likeness = |path: &&PathBuf| {
            path.iter().rev().zip(steps.iter().rev()).take_while(|(own, step)| is_same(own, step)).count()
        };
        // Of equals this takes the last, and the nearest come first.
        named.rev().max_by_key(likeness).cloned()
    }
}

/// The folders and the name in a texture's path, as either kind of system writes it.
fn steps_of(texture: &ufbx::Texture) -> Vec<String> {
    let paths = [&texture.relative_filename, &texture.absolute_filename, &texture.element.name];
    let path = paths.into_iter().find(|path| !path.is_empty()).map_or("", |path| &**path);
    path.split(['/', '\\']).filter(|step| !["", ".", ".."].contains(step)).map(str::to_owned).collect()
}

/// The pictures in and below a folder, and in a `Textures` folder beside it, nearest first. No link is followed.
fn pictures_near(folder: &Path) -> Vec<PathBuf> {
    let entries = |folder: &Path| folder.read_dir().into_iter().flatten().flatten().take(MAX_FILES_SEEN);
    let is_folder = |entry: &std::fs::DirEntry| entry.file_type().is_ok_and(|kind| kind.is_dir());
    let beside = folder.parent().into_iter().flat_map(entries);
    let textures =
        beside.filter(|entry| entry.file_name().eq_ignore_ascii_case("textures") && is_folder(entry));
    let mut folders = VecDeque::from([folder.to_owned()]);
    folders.extend(textures.map(|entry| entry.path()));
    let mut pictures = Vec::new();
    let mut seen = 0;
    while let Some(folder) = folders.pop_front()
        && seen < MAX_FILES_SEEN
    {
        let mut found: Vec<_> = entries(&folder).collect();
        found.sort_by_key(std::fs::DirEntry::file_name);
        seen += found.len();
        for entry in found {
            if is_folder(&entry) {
                folders.push_back(entry.path());
            } else if entry.file_type().is_ok_and(|kind| kind.is_file())
                && formats::has_ending(&entry.path(), ENDINGS)
            {
                pictures.push(entry.path());
            }
        }
    }
    pictures
}

/// Takes the cutout's alpha or, if it has none, its brightness.
fn cut_out(image: &mut RgbaImage, cutout: &RgbaImage) {
    let channel = if picture::pixels(cutout).iter().any(|pixel| pixel[3] < 255) { 3 } else { 1 };
    let fitted = imageops::resize(cutout, image.width(), image.height(), imageops::FilterType::Triangle);
    for (pixel, mask) in picture::pixels_mut(image).iter_mut().zip(picture::pixels(&fitted)) {
        pixel[3] = mask[channel];
    }
}
