//! Project files: one JSON file with the lines, their tracks, the face and the preset.

mod line;

use std::io::{Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Document, Line, PresetOrigin};
use crate::engine::Preset;
use crate::engine::preset::{Part, SHIPPED};
use crate::face::Character;
use crate::formats::{self, FileError, FormatError, InFile};
use line::StoredLine;

pub const EXTENSION: &str = "mouthpiece";
const VERSION: u64 = 1;
const MARK: &str = "mouthpiece_project";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    /// The format's version, under a key that also tells the file's kind.
    mouthpiece_project: u64,
    /// In a recovery file, the project that the work belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    recovers: Option<String>,
    /// A shipped preset's name, or the path of the file that it was loaded from.
    preset_origin: String,
    preset: Box<RawValue>,
    #[serde(default)]
    character: Character,
    #[serde(default)]
    current_line: usize,
    lines: Vec<StoredLine>,
}

/// A project as it was read. The character's setup is beside the face, and is not read here.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub document: Document,
    /// Where saving puts it.
    pub path: Option<PathBuf>,
}

/// Turns paths to and from the form that is stored: relative to the project, with forward slashes.
struct Folder(PathBuf);

impl Folder {
    fn of(file: &Path) -> std::io::Result<Self> {
        Ok(Self(std::path::absolute(file)?.with_file_name("").canonicalize()?))
    }

    fn store(&self, path: &Path) -> Result<String, FormatError> {
        // Links among the folders are resolved, as `..` would be on the way back.
        let real = Self::of(path)
            .ok()
            .zip(path.file_name())
            .map_or(path.to_owned(), |(folder, name)| folder.0.join(name));
        let relative = pathdiff::diff_paths(&real, &self.0).unwrap_or(real);
        let text = relative.to_str().ok_or_else(|| {
            FormatError::invalid(format!("the path {} is not valid Unicode", path.display()))
        })?;
        Ok(if text.is_empty() { ".".into() } else { text.replace(std::path::MAIN_SEPARATOR, "/") })
    }

    fn find(&self, stored: &str) -> PathBuf {
        let mut path = self.0.clone();
        for part in Path::new(stored).components().filter(|&part| part != Component::CurDir) {
            if part != Component::ParentDir || !path.pop() {
                path.push(part);
            }
        }
        path
    }
}

/// By its ending, or by the mark that opens it.
pub fn is_project(path: &Path) -> bool {
    let mut head = Vec::new();
    let is_marked = |head: &[u8]| String::from_utf8_lossy(head).contains(&format!("\"{MARK}\""));
    path.is_file()
        && (formats::has_ending(path, &[EXTENSION])
            || std::fs::File::open(path).and_then(|file| file.take(256).read_to_end(&mut head)).is_ok()
                && is_marked(&head))
}

fn check_version(text: &str) -> Result<(), FormatError> {
    #[derive(Deserialize)]
    struct Marked {
        mouthpiece_project: Option<u64>,
    }
    let cause = match serde_json::from_str::<Marked>(text).map(|marked| marked.mouthpiece_project) {
        Ok(Some(1..=VERSION)) => return Ok(()),
        Ok(Some(newer @ 1..)) => return Err(FormatError::Newer(newer, "project", VERSION)),
        Ok(_) => "it is not a Mouthpiece project".into(),
        Err(_) if text.trim().is_empty() => "the file is empty".into(),
        Err(error) if error.is_eof() => format!("the file is truncated: {error}"),
        Err(error) => format!("it is not a Mouthpiece project: {error}"),
    };
    Err(FormatError::Invalid(cause))
}

fn read_text(path: &Path) -> std::io::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&std::fs::read(path)?).0.into_owned())
}

pub fn load(path: &Path) -> Result<Loaded, FileError> {
    let load = || {
        let (text, folder) = (read_text(path)?, Folder::of(path)?);
        check_version(&text)?;
        let stored: Stored = serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&text))
            .map_err(|error| FormatError::invalid(format!("`{}`: {}", error.path(), error.inner())))?;
        let own_path = folder.0.join(path.file_name().unwrap_or_default());
        let home = stored
            .recovers
            .as_deref()
            .map_or(Some(own_path), |home| (!home.is_empty()).then(|| folder.find(home)));
        Ok::<_, FormatError>(Loaded { document: stored.into_document(&folder)?, path: home })
    };
    load().in_file(path)
}

/// A file from a newer version is never written over.
pub fn save(document: &Document, path: &Path) -> Result<(), FileError> {
    if let Some(Err(newer @ FormatError::Newer(..))) =
        is_project(path).then(|| check_version(&read_text(path)?))
    {
        return Err(newer).in_file(path);
    }
    formats::save(path, |out| write(out, document, &Folder::of(path)?, None))
}

/// A copy of unsaved work, which remembers the project that it belongs to.
pub(super) fn save_recovery(document: &Document, home: Option<&Path>, path: &Path) -> Result<(), FileError> {
    formats::save(path, |out| {
        let folder = Folder::of(path)?;
        write(out, document, &folder, Some(home.map_or(Ok(String::new()), |home| folder.store(home))?))
    })
}

fn write(
    out: &mut dyn Write,
    document: &Document,
    folder: &Folder,
    recovers: Option<String>,
) -> Result<(), FormatError> {
    let preset = document.preset.to_json(Part::Whole).trim_end().replace('\n', "\n  ");
    let path = document.character.path.as_deref().map(|path| folder.store(path)).transpose()?;
    let stored = Stored {
        mouthpiece_project: VERSION,
        recovers,
        preset_origin: match &document.preset_origin {
            PresetOrigin::Shipped(name) => (*name).into(),
            PresetOrigin::File(path) => folder.store(path)?,
        },
        preset: RawValue::from_string(preset).map_err(std::io::Error::from)?,
        character: Character { path: path.map(PathBuf::from), ..document.character.clone() },
        current_line: document.line_index(),
        lines: document.lines().map(|line| StoredLine::new(line, folder)).collect::<Result<_, _>>()?,
    };
    formats::write_json(out, &stored)
}

impl Stored {
    fn into_document(self, folder: &Folder) -> Result<Document, FormatError> {
        let Character { path, fps, min_hold_frames, .. } = &self.character;
        if !Character::FPS.contains(fps) || !(1..=Character::MAX_HOLD_FRAMES).contains(min_hold_frames) {
            return Err(FormatError::invalid(
                "`character`: its frame rate goes from 8 to 60, and its hold from 1 to 12",
            ));
        }
        let line = |(index, line): (usize, StoredLine)| {
            line.into_line(folder).map_err(|cause| FormatError::invalid(format!("`lines[{index}]`: {cause}")))
        };
        let lines: Vec<Line> = self.lines.into_iter().enumerate().map(line).collect::<Result<_, _>>()?;
        let shipped = SHIPPED.iter().find(|shipped| shipped.name == self.preset_origin);
        let mut document = Document {
            preset: Preset::from_json(self.preset.get())?,
            preset_origin: shipped.map_or_else(
                || PresetOrigin::File(folder.find(&self.preset_origin)),
                |shipped| PresetOrigin::Shipped(shipped.name),
            ),
            character: Character {
                path: path.as_ref().map(|path| folder.find(&path.to_string_lossy())),
                ..self.character
            },
            setup: Arc::default(),
            ..Document::new(Line::default())
        };
        document.set_lines(lines, self.current_line);
        Ok(document)
    }
}
