//! Rendering a line on any face, with no display: frames, a contact sheet, or a video.

mod actor;
mod frames;
mod lettering;
mod sheet;
mod source;
mod video;

pub use source::read_line;

use std::io::Write;
use std::path::{Path, PathBuf};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ImageEncoder, RgbaImage};

use crate::audio::Clip;
use crate::face::model::{Camera, Gpu};
use crate::face::picture;
use crate::formats::{self, Export, FileError, FormatError};

/// The longest side of a rendered picture.
pub const MAX_SIDE_PX: u32 = 4096;
/// Behind a video or a sheet, which have no alpha.
pub const USUAL_BACKGROUND: [u8; 3] = [0x8a, 0x92, 0x9e];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// A folder of PNG frames, with alpha
    #[value(alias = "png")]
    Frames,
    /// A PNG of the frames where the mouth changes, labelled with time and shape
    Sheet,
    /// A video with sound; needs ffmpeg
    Mp4,
}

impl Kind {
    /// Empty for a folder.
    pub fn extension(self) -> &'static str {
        ["", "png", "mp4"][self as usize]
    }

    /// What an output's name implies: a name with no known ending is a folder.
    pub fn for_path(path: &Path) -> Self {
        let fits = |kind: &Self| formats::has_ending(path, &[kind.extension()]);
        [Self::Sheet, Self::Mp4].into_iter().find(fits).unwrap_or(Self::Frames)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub kind: Kind,
    /// `None` takes a 2D character's own size, or else 720 pixels square. A sheet ignores it.
    pub size_px: Option<[u32; 2]>,
    /// `None` leaves frames transparent.
    pub background: Option<[u8; 3]>,
    pub camera: Camera,
}

impl Options {
    pub fn new(kind: Kind) -> Self {
        Self { kind, size_px: None, background: None, camera: Camera::default() }
    }
}

pub struct Render<'a> {
    /// The line, its face and its frame rate.
    pub line: Export<'a>,
    pub sound: Option<&'a Clip>,
    pub options: &'a Options,
    /// Without one, a 3D face gets a device of its own.
    pub gpu: Option<&'a Gpu>,
}

impl Render<'_> {
    /// Gives the files or the folder that it wrote.
    pub fn run(&self, output: &Path) -> Result<Vec<PathBuf>, FileError> {
        self.refuse_to_touch_the_face(output)?;
        match self.options.kind {
            Kind::Frames => frames::write(self, output).map(|()| vec![output.to_owned()]),
            Kind::Sheet => sheet::write(self, output),
            Kind::Mp4 => video::write(self, output).map(|()| vec![output.to_owned()]),
        }
    }

    /// In a 2D character's folder, pictures could replace its art, and would pass for poses later.
    fn refuse_to_touch_the_face(&self, output: &Path) -> Result<(), FileError> {
        let Some(face) = &self.line.cast.character.path else { return Ok(()) };
        let absolute = std::path::absolute(output).unwrap_or_else(|_| output.to_owned());
        let existing = absolute.ancestors().find_map(|path| path.canonicalize().ok());
        match existing.zip(face.canonicalize().ok()) {
            Some((existing, face)) if existing.starts_with(&face) => Err(FileError::new(
                output,
                "it is among the character's own files, which are never written to",
            )),
            _ => Ok(()),
        }
    }

    fn background(&self) -> [u8; 3] {
        self.options.background.unwrap_or(USUAL_BACKGROUND)
    }
}

fn write_png(out: &mut dyn Write, mut premultiplied: RgbaImage) -> Result<(), FormatError> {
    picture::unmultiply(&mut premultiplied);
    let encoder = PngEncoder::new_with_quality(out, CompressionType::Fast, FilterType::Up);
    let (width, height) = premultiplied.dimensions();
    (encoder.write_image(&premultiplied, width, height, image::ExtendedColorType::Rgba8))
        .map_err(|error| FormatError::invalid(error.to_string()))
}
