//! File formats: one file each, and the tables that menus, dialogs and `--format` all read.

mod audio2face;
mod azure;
pub mod character;
mod columns;
mod cue_json;
mod cue_list;
mod cue_table;
mod cues;
mod curves_csv;
mod curves_json;
mod drawings;
mod elevenlabs;
mod error;
mod events_json;
mod export;
mod exporters;
mod gentle;
mod gltf;
mod import;
mod ipa;
mod json;
mod json_size;
mod keys;
mod lab;
mod labels;
mod layer_rows;
mod line_file;
mod live_link;
mod moho;
mod papagayo;
mod pinyin;
mod polly;
mod rhubarb;
mod rhubarb_drawing;
mod save;
pub mod script;
mod spelled;
mod table;
mod talking_head;
mod text;
mod textgrid;
mod tiles;
mod timecode;
mod transcript;
mod unity_anim;
mod viseme_tsv;

use std::io::Read;
use std::path::Path;

pub(crate) use drawings::Naming;
pub(crate) use error::InFile;
pub use error::{FileError, FormatError};
pub use export::{Export, ExportOptions};
pub use exporters::{EXPORTERS, ExportOption, Exporter};
pub use import::{Choices, Content, Import};
pub(crate) use json::quoted;
pub use rhubarb_drawing::Drawing;
pub use save::*;

use crate::audio;
use crate::engine::Preset;
use json::Json;
use text::Text;
pub use text::number;
pub(crate) use text::{as_cell, some_of};
pub(crate) use transcript::TRANSCRIPT_EXTENSIONS;
pub use transcript::clean_transcript;
pub(crate) use viseme_tsv::write_row as write_tsv_row;

/// A text file larger than this is refused: four hours of 60 fps curves come to less.
const MAX_TEXT_BYTES: u64 = 512 << 20;
/// Four hours of speech come to far less.
const MAX_TRANSCRIPT_BYTES: u64 = 16 << 20;

/// Endings that tracks, curves and presets usually have, for dialogs.
pub(crate) const TEXT_EXTENSIONS: &[&str] = &[
    "json", "tsv", "txt", "csv", "xml", "dat", "pgo", "pg2", "TextGrid", "textgrid", "jsonl", "ndjson",
    "marks", "lab", "phn",
];

/// Gives `None` for text that is not in its format, and an error for text that is but has a fault.
type Reader = fn(&Text) -> Option<Result<Import, FormatError>>;

/// As [`Reader`], for JSON.
type JsonReader = fn(&Json) -> Option<Result<Import, FormatError>>;

/// Those with a key of their own come before those that are told by their records.
const JSON_READERS: &[JsonReader] = &[
    cue_json::read_rhubarb,
    curves_json::read,
    events_json::read,
    papagayo::read_pg2,
    papagayo::read_exported_voice,
    audio2face::read,
    polly::read,
    talking_head::read,
    elevenlabs::read,
    gentle::read,
    azure::read_blendshapes,
    cue_json::read,
    azure::read_visemes,
];
/// Formats with a mark of their own.
const MARKED_READERS: &[Reader] =
    &[line_file::read, read_json, rhubarb::xml::read, moho::read, papagayo::read_pgo, textgrid::read];
/// Formats that are told by their rows, which prose can resemble.
const TABLE_READERS: &[Reader] =
    &[cue_table::refuse_numbered_visemes, curves_csv::read, character::read_shape_list, cue_table::read];

/// Reads a file as whatever its content says that it is.
pub fn read(path: &Path) -> Result<Import, FileError> {
    read_file(path, read_bytes).in_file(path)
}

/// For a file that the user calls a preset: any JSON is held to that, so a misspelled key is named.
pub(crate) fn read_as_preset(path: &Path) -> Result<Import, FileError> {
    let read_preset = |bytes: &[u8]| match Text::new(bytes)? {
        text if text.json_values() > 0 => import_preset(&text),
        _ => read_bytes(bytes),
    };
    read_file(path, read_preset).in_file(path)
}

/// For a file that the user calls a transcript: the words alone, and none if it is empty.
/// Text that merely looks like a table is what is said, but a real track is refused.
pub fn read_transcript(path: &Path) -> Result<String, FileError> {
    let read = || {
        let mut bytes = Vec::new();
        audio::Input::open(path)?.take(MAX_TRANSCRIPT_BYTES + 1).read_to_end(&mut bytes)?;
        if audio::looks_like_audio(&bytes) && bytes.contains(&0) {
            return Err(FormatError::invalid("it is audio, not a transcript"));
        } else if bytes.len() as u64 > MAX_TRANSCRIPT_BYTES {
            return Err(FormatError::invalid("it is over the limit of 16 MB for a transcript"));
        }
        transcript_of(&Text::possibly_empty(&bytes)?)
    };
    read().in_file(path)
}

fn transcript_of(text: &Text) -> Result<String, FormatError> {
    let has_fraction = |line: &str| {
        let digits = line.split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',');
        digits
            .filter_map(|cells| cells.split_once(['.', ',']))
            .any(|(whole, part)| !whole.is_empty() && !part.is_empty())
    };
    let timed_lines = text.lines().filter(|(_, line)| has_fraction(line)).count();
    let is_mostly_times = 2 * timed_lines > text.lines().count();
    let table_readers = if is_mostly_times { TABLE_READERS } else { &[] };
    match MARKED_READERS.iter().chain(table_readers).find_map(|read| read(text)).transpose()? {
        Some(import) => Err(format!("it is {}, not a transcript", import.content.kind()).into()),
        None => Ok(clean_transcript(text.as_str())),
    }
}

fn read_file(
    path: &Path,
    read_bytes: fn(&[u8]) -> Result<Import, FormatError>,
) -> Result<Import, FormatError> {
    if path.is_dir() {
        return Err(FormatError::invalid("it is a folder, not a file"));
    }
    let mut file = audio::Input::open(path)?;
    let mut bytes = Vec::new();
    Read::by_ref(&mut file).take(12).read_to_end(&mut bytes)?;
    // An MP3 cut from a stream, or padded with zeros, starts with no mark of its own.
    if audio::looks_like_audio(&bytes)
        || (has_ending(path, &[audio::EXTENSIONS, audio::VIDEO_EXTENSIONS].concat())
            && audio::Decoder::open(path).is_ok())
    {
        return Ok(Import::new("audio", Content::Audio));
    }
    if file.size_bytes() <= MAX_TEXT_BYTES {
        bytes.reserve_exact(file.size_bytes() as usize);
        file.take(MAX_TEXT_BYTES).read_to_end(&mut bytes)?;
        return read_bytes(&bytes);
    }
    Err(FormatError::invalid("it is not audio, and is over the limit of 512 MB for other files"))
}

/// The whole of a file that is within the limit of 512 MB.
pub(crate) fn read_limited(path: &Path) -> Result<Vec<u8>, FormatError> {
    check_limited(path)?;
    Ok(std::fs::read(path)?)
}

fn check_limited(path: &Path) -> Result<(), FormatError> {
    match path.metadata()? {
        file if !file.is_file() => Err(FormatError::invalid("it is not a file")),
        file if file.len() > MAX_TEXT_BYTES => Err(FormatError::invalid("it is over the limit of 512 MB")),
        _ => Ok(()),
    }
}

/// Whether a file's name has one of these endings, in any letter case.
pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| endings.iter().any(|wanted| ending.eq_ignore_ascii_case(wanted)))
}

/// Reads any of the text formats.
pub fn read_bytes(bytes: &[u8]) -> Result<Import, FormatError> {
    let text = Text::new(bytes)?;
    let mut import = match MARKED_READERS.iter().chain(TABLE_READERS).find_map(|read| read(&text)) {
        Some(import) => import?,
        None => Import::new("text", Content::Transcript(clean_transcript(text.as_str()))),
    };
    if text.is_garbled {
        import.warnings.push("it is not UTF-8, so its accented letters are lost; save it as UTF-8".into());
    }
    Ok(import)
}

fn read_json(text: &Text) -> Option<Result<Import, FormatError>> {
    let file = Json::of(text)?;
    Some(match JSON_READERS.iter().find_map(|read| read(&file)) {
        Some(import) => import,
        None if is_preset(&file) => import_preset(text),
        None => Err(FormatError::Unknown("it is JSON, but not a track, a curve file or a preset")),
    })
}

fn is_preset(file: &Json) -> bool {
    let groups = ["engine_compatible", "clock", "envelope", "articulation", "poses", "composition"];
    let has = |wanted: &str| file.fields().any(|(key, _)| key == wanted);
    groups.into_iter().any(has) || has("version") && file.fields().count() <= 2
}

fn import_preset(text: &Text) -> Result<Import, FormatError> {
    let (preset, part) = Preset::part_from_value(text.json_tree()?.clone())?;
    let warnings = preset.warnings();
    Ok(Import { warnings, ..Import::new(part.name(), Content::Preset(preset.into(), part)) })
}
