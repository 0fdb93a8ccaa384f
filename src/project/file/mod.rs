//! Project files: one JSON file with the characters, the lines and their tracks.

mod character;
mod folder;
mod line;
mod script;
mod takes;
mod version_1;

use std::collections::HashSet;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Document, Line, LineId, MAX_LINES};
use crate::formats::{self, FileError, FileKind, FormatError, InFile, PROJECT_MARK, Stamp};
use character::StoredCharacter;
use folder::Folder;
use line::StoredLine;
pub(super) use line::work_checksum;
use script::StoredScript;
use version_1::Version1;

pub(crate) const EXTENSION: &str = "mouthpiece";
/// Versions 3 and 4 only added keys to version 2, so one reader serves them all.
const VERSION: u64 = 4;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    /// The format's version, under a key that also tells the file's kind.
    mouthpiece_project: u64,
    /// Only in a recovery file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    recovers: Option<Recovers>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    script: Option<StoredScript>,
    characters: Vec<StoredCharacter>,
    #[serde(default)]
    current_line: LineId,
    lines: Vec<StoredLine>,
}

/// The project that recovered work belongs to.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Recovers {
    /// Empty if it was never saved.
    path: String,
    stamp: Stamp,
}

/// A project's file, and what that held when it was last read or saved.
#[derive(Clone, Debug)]
pub struct Home {
    pub path: PathBuf,
    pub stamp: Stamp,
}

/// A project as it was read. Bindings and anchors are beside their faces, and are not read here.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub document: Document,
    /// Where saving puts it.
    pub home: Option<Home>,
    /// It is a copy of unsaved work, which its home does not hold.
    pub is_recovered: bool,
}

/// By its ending, or by the mark that opens it.
pub fn is_project(path: &Path) -> bool {
    let is_marked = || {
        let mut head = Vec::new();
        let read = std::fs::File::open(path).and_then(|file| file.take(256).read_to_end(&mut head));
        read.is_ok() && String::from_utf8_lossy(&head).contains(&format!("\"{PROJECT_MARK}\""))
    };
    path.is_file() && (formats::has_ending(path, &[EXTENSION]) || is_marked())
}

fn version_of(text: &str) -> Result<u64, FormatError> {
    #[derive(Deserialize)]
    struct Marked {
        mouthpiece_project: Option<u64>,
    }
    let cause = match serde_json::from_str::<Marked>(text).map(|marked| marked.mouthpiece_project) {
        Ok(Some(version @ 1..=VERSION)) => return Ok(version),
        Ok(Some(newer @ 1..)) => return Err(FormatError::Newer(newer, "project", VERSION)),
        Ok(_) => "it is not a Mouthpiece project".into(),
        Err(_) if text.trim().is_empty() => "the file is empty".into(),
        Err(_) if text.contains("\n<<<<<<< ") => "it holds the marks of an unresolved merge conflict".into(),
        Err(error) if error.is_eof() => format!("the file is truncated: {error}"),
        Err(error) => format!("it is not a Mouthpiece project: {error}"),
    };
    Err(FormatError::Invalid(cause))
}

fn read_text(path: &Path) -> std::io::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&std::fs::read(path)?).0.into_owned())
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, FormatError> {
    // Keeping track of the path is slow, so only a faulty file is read that way.
    serde_json::from_str(text).or_else(|_| {
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text))
            .map_err(|error| FormatError::invalid(format!("`{}`: {}", error.path(), error.inner())))
    })
}

pub fn load(path: &Path) -> Result<Loaded, FileError> {
    read(path).in_file(path)
}

fn read(path: &Path) -> Result<Loaded, FormatError> {
    let stamp = Stamp::of(path);
    let text = read_text(path)?;
    let folder = Folder::of(path)?;
    // A sound file is gone through only once, which matters with thousands of lines.
    let sound = serde_json::from_str::<Stored>(&text)
        .ok()
        .filter(|stored| (2..=VERSION).contains(&stored.mouthpiece_project));
    let (document, recovers) = if sound.is_none() && version_of(&text)? == 1 {
        let mut stored: Version1 = parse(&text)?;
        let current_index = stored.current_line;
        // It did not note what its project held, so any file that is there counts as changed.
        let recovers = stored.recovers.take().map(|path| Recovers { path, stamp: Stamp::default() });
        let (characters, lines) = stored.into_cast_and_lines();
        (document_of(characters, lines, current_index, &folder)?, recovers)
    } else {
        let stored = sound.map_or_else(|| parse(&text), Ok)?;
        let mut document = document_of(stored.characters, stored.lines, 0, &folder)?;
        document.go_to(&stored.current_line);
        document.script = stored.script.map(|script| script.into_source(&folder).into());
        (document, stored.recovers)
    };
    let is_recovered = recovers.is_some();
    let home = match recovers {
        None => Some(Home { path: Folder::real_path(path), stamp }),
        Some(Recovers { path, .. }) if path.is_empty() => None,
        Some(Recovers { path, stamp }) => Some(Home { path: folder.find(&path), stamp }),
    };
    Ok(Loaded { document, home, is_recovered })
}

fn document_of(
    characters: Vec<StoredCharacter>,
    lines: Vec<StoredLine>,
    current_index: usize,
    folder: &Folder,
) -> Result<Document, FormatError> {
    if characters.is_empty() {
        return Err(FormatError::invalid("`characters`: a project has at least one"));
    } else if lines.len() > MAX_LINES {
        return Err(FormatError::invalid(format!(
            "it has {} lines, and a project holds 50,000",
            lines.len()
        )));
    }
    let mut document = Document::new(Line::default());
    document.characters.clear();
    for (index, stored) in characters.into_iter().enumerate() {
        let fault =
            |cause: &dyn std::fmt::Display| FormatError::invalid(format!("`characters[{index}]`: {cause}"));
        if document.character(stored.id).is_some() {
            return Err(fault(&format_args!("an earlier character has the id {} too", stored.id.0)));
        }
        document.characters.push(stored.into_character(folder).map_err(|cause| fault(&cause))?.into());
    }
    let mut ids = HashSet::new();
    let mut read_lines = Vec::with_capacity(lines.len());
    for (index, stored) in lines.into_iter().enumerate() {
        let fault =
            |cause: &dyn std::fmt::Display| FormatError::invalid(format!("`lines[{index}]`: {cause}"));
        let line = stored.into_line(folder).map_err(|cause| fault(&cause))?;
        if !line.id.is_empty() && !ids.insert(line.id.folded()) {
            return Err(fault(&format_args!("an earlier line has the id `{}` too", line.id)));
        } else if document.character(line.character).is_none() {
            return Err(fault(&format_args!("no character has the id {}", line.character.0)));
        }
        read_lines.push(Arc::new(line));
    }
    document.set_lines(read_lines, current_index);
    Ok(document)
}

/// Writes a project in place of any other that is there, and gives its new home.
pub fn save(document: &Document, path: &Path) -> Result<Home, FileError> {
    save_from(None, document, path)
}

/// The same for a project that came from `home`. If `path` is that file, a change made elsewhere is the error
/// [`FormatError::ChangedOnDisk`]. A file from a newer version is never written over.
pub fn save_from(home: Option<&Home>, document: &Document, path: &Path) -> Result<Home, FileError> {
    if is_project(path)
        && let Err(newer @ FormatError::Newer(..)) = version_of(&read_text(path).in_file(path)?)
    {
        return Err(newer).in_file(path);
    }
    let real = path.canonicalize().ok();
    let own = home.filter(|home| real.is_some() && home.path.canonicalize().ok() == real);
    let content = |out: &mut dyn Write| write(out, document, &Folder::of(path)?, None);
    let stamp =
        document.guard().save_document(path, FileKind::Project, own.map(|home| &home.stamp), content)?;
    Ok(Home { path: Folder::real_path(path), stamp })
}

/// A copy of unsaved work, which remembers the project that it belongs to.
pub(super) fn save_recovery(document: &Document, home: Option<&Home>, path: &Path) -> Result<(), FileError> {
    formats::save(path, |out| {
        let folder = Folder::of(path)?;
        let recovers = match home {
            Some(home) => Recovers { path: folder.store(&home.path)?, stamp: home.stamp },
            None => Recovers::default(),
        };
        write(out, document, &folder, Some(recovers))
    })
}

fn write(
    out: &mut dyn Write,
    document: &Document,
    folder: &Folder,
    recovers: Option<Recovers>,
) -> Result<(), FormatError> {
    let characters = document.characters().iter().map(|character| StoredCharacter::new(character, folder));
    let lines = document.lines().iter().map(|line| StoredLine::new(line, folder));
    let stored = Stored {
        mouthpiece_project: VERSION,
        recovers,
        script: document.script().map(|script| StoredScript::new(script, folder)).transpose()?,
        characters: characters.collect::<Result<_, _>>()?,
        current_line: document.line().id.clone(),
        lines: lines.collect::<Result<_, _>>()?,
    };
    formats::write_json(out, &stored)
}
