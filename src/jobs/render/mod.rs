//! Rendering a line on any face, with no display: frames, a contact sheet, or a video.

mod captions;
mod frame_source;
mod frames;
mod lettering;
mod line;
mod sheet;
mod video;

pub(crate) use line::LineRender;

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use image::RgbaImage;

use crate::audio::Clip;
use crate::face::model::{Camera, Gpu};
use crate::face::{image_file, picture};
use crate::formats::{self, Export, FileError, FileKind, FormatError, Guard};

/// The longest side of a rendered picture.
pub(crate) const MAX_SIDE_PX: u32 = 4096;
/// Behind a video or a sheet, which have no alpha.
pub(crate) const USUAL_BACKGROUND: [u8; 3] = [0x8a, 0x92, 0x9e];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A folder of PNG frames, with alpha
    Frames,
    /// A PNG of the frames where the mouth changes, labelled with time, shape and word
    Sheet,
    /// A video with sound; needs ffmpeg
    Mp4,
}

impl Kind {
    /// Empty for a folder.
    pub fn extension(self) -> &'static str {
        ["", "png", "mp4"][self as usize]
    }

    /// What an output's name implies; `None` for a kind of file that is not rendered.
    pub(crate) fn for_path(path: &Path) -> Option<Self> {
        [Self::Frames, Self::Sheet, Self::Mp4].into_iter().find(|kind| match kind {
            Self::Frames => !super::endings::names_a_file(path),
            _ => formats::has_ending(path, &[kind.extension()]) && !path.is_dir(),
        })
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
    /// The first and the last frame, counted from 0. `None` takes the whole line.
    pub frames: Option<[usize; 2]>,
    pub shows_frame_numbers: bool,
    /// A sheet shows them anyway.
    pub shows_words: bool,
}

impl Options {
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            size_px: None,
            background: None,
            camera: if kind == Kind::Sheet { Camera::on_mouth() } else { Camera::default() },
            frames: None,
            shows_frame_numbers: false,
            shows_words: false,
        }
    }
}

pub struct Render<'a> {
    /// The line, its face and its frame rate.
    pub line: Export<'a>,
    pub sound: Option<&'a Clip>,
    pub options: &'a Options,
    /// Without one, a 3D face gets a device of its own.
    pub gpu: Option<&'a Gpu>,
    pub guard: &'a Guard,
}

impl Render<'_> {
    /// Gives the files or the folder that it wrote.
    pub fn run(&self, output: &Path) -> Result<Vec<PathBuf>, FileError> {
        self.refuse_to_touch_the_face(output)?;
        let kind = self.options.kind;
        if super::endings::names_a_file(output)
            && Kind::for_path(output) != Some(kind)
            && kind != Kind::Frames
        {
            let cause = format!("its ending is not that of the format; name it .{}", kind.extension());
            return Err(FileError::new(output, cause));
        }
        if self.frames().is_empty() {
            let cause = format!(
                "the frames that were asked for are past the line's last, {}",
                self.frame_count() - 1
            );
            return Err(FileError::new(output, cause));
        } else if self.options.shows_words && self.line.track.words.is_empty() {
            return Err(FileError::new(
                output,
                "the line has no timed words to show; analyse it with its transcript",
            ));
        }
        match self.options.kind {
            Kind::Frames => frames::write(self, output).map(|()| vec![output.to_owned()]),
            Kind::Sheet => sheet::write(self, output),
            Kind::Mp4 => video::write(self, output).map(|()| vec![output.to_owned()]),
        }
    }

    fn frame_count(&self) -> usize {
        self.line.stepper().frame_count(self.line.duration_s())
    }

    /// Those that were asked for, as far as the line goes.
    fn frames(&self) -> Range<usize> {
        let [first, last] = self.options.frames.unwrap_or([0, usize::MAX]);
        first..last.saturating_add(1).min(self.frame_count())
    }

    /// In a 2D character's folder, pictures could replace its art, and would pass for poses later.
    fn refuse_to_touch_the_face(&self, output: &Path) -> Result<(), FileError> {
        let Some(face) = &self.line.loaded_face.choice.path else { return Ok(()) };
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

/// The picture says what it is, so that a later render replaces it and nothing else.
fn write_png(out: &mut dyn Write, mut premultiplied: RgbaImage, kind: FileKind) -> Result<(), FormatError> {
    picture::unmultiply(&mut premultiplied);
    let mark = (formats::MAKER.into(), formats::picture_role(kind));
    Ok(image_file::write_png(out, &premultiplied, Some(mark))?)
}
