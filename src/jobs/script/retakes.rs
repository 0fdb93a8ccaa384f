//! Matching new recordings to lines, and naming those that match none, so that no retake is overlooked.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::casting::common_folder;
use super::finder::{self, Found};
use super::loose::is_named_as_audio;
use super::marks::{self, Take, loose_key, split_mark, stem_of};
use crate::formats::script::ScriptRow;
use crate::formats::some_of;
use crate::jobs::folder::Listing;
use crate::project::{Document, Line, LineId};

/// What a folder holds for a project's lines.
#[derive(Debug, Default)]
pub struct Retakes {
    /// Each line's newest take, unless the line has that already.
    pub newest: Vec<(LineId, PathBuf)>,
    /// Lines with files that could each be that.
    pub rivals: Vec<(LineId, Vec<PathBuf>)>,
    pub warnings: Vec<String>,
}

/// A retake is named as its line's recording, or after its id.
pub fn find_retakes(document: &Document, folder: &Path) -> Retakes {
    let lines = document.lines();
    let root = common_folder(lines.iter().filter_map(|line| line.recording_path()));
    let by_id = Vec::from_iter(lines.iter().map(|line| ScriptRow {
        id: line.id.to_string(),
        character: document.character_of(line).name.clone(),
        ..ScriptRow::default()
    }));
    let by_file = Vec::from_iter(lines.iter().zip(&by_id).map(|(line, row)| {
        let below_root = line.recording_path().and_then(|path| path.strip_prefix(root).ok());
        ScriptRow { audio: below_root.unwrap_or("".as_ref()).to_string_lossy().into_owned(), ..row.clone() }
    }));
    let marks = finder::mark_reader(&[&by_id[..], &by_file[..]].concat());
    let [by_file, by_id] = [by_file, by_id].map(|rows| finder::locate(&rows, &marks, folder, None));
    let mut retakes = Retakes::default();
    for (line, (by_file, by_id)) in lines.iter().zip(by_file.iter().zip(&by_id)) {
        let found = if by_file.takes.is_empty() { by_id } else { by_file };
        let present = line.recording_path().map(|path| marks.take(path, folder));
        let is_outdated =
            |take: &Take| present.as_ref().is_some_and(|present| take.has_lower_number(present));
        let takes = found.takes.iter().map(|path| marks.take(path, folder));
        let takes = Vec::from_iter(takes.filter(|take| !is_outdated(take)));
        match &marks::newest(&takes)[..] {
            [] => {}
            [only] if line.recording_path() == Some(&only.path) => {}
            [only] if !found.contested.contains(&only.path) => {
                retakes.newest.push((line.id.clone(), only.path.clone()));
            }
            rivals => {
                let mut rivals = Vec::from_iter(rivals.iter().map(|take| take.path.clone()));
                rivals.extend(present.map(|take| take.path).filter(|path| !rivals.contains(path)));
                retakes.rivals.push((line.id.clone(), rivals));
            }
        }
    }
    retakes.warnings.extend(strays_in(folder, by_file.iter().chain(&by_id)));
    retakes
}

/// The one line of a script that a recording is named after, by its id or by its present recording.
pub fn line_named_as<'a>(recording: &Path, document: &'a Document) -> Option<&'a LineId> {
    let key_of = |path: &Path| {
        let stem = stem_of(path);
        loose_key(split_mark(&stem).map_or(&stem, |(name, _)| name))
    };
    let key = key_of(recording);
    let is_its_name = |line: &Line| {
        loose_key(line.id.as_str()) == key || line.recording_path().is_some_and(|path| key_of(path) == key)
    };
    let mut named = document.lines().iter().filter(|line| line.scripted.is_some() && is_its_name(line));
    match (named.next(), named.next()) {
        (Some(line), None) => Some(&line.id),
        _ => None,
    }
}

/// A warning about the recordings in or below a folder that were found for no row, in any format.
pub(super) fn strays_in<'a>(folder: &Path, found: impl Iterator<Item = &'a Found>) -> Option<String> {
    let taken: HashSet<_> =
        found.flat_map(|found| &found.takes).map(|path| path.with_extension("")).collect();
    let is_stray = |file: &&PathBuf| {
        is_named_as_audio(file)
            && !taken.contains(&file.with_extension(""))
            && !taken.contains(&finder::real_path(file).with_extension(""))
    };
    let files = Listing::of(folder, None, is_named_as_audio).files;
    let name = |file: &PathBuf| file.strip_prefix(folder).unwrap_or(file).display().to_string();
    let names = some_of(files.iter().filter(is_stray).map(name));
    (!names.is_empty())
        .then(|| format!("these recordings in {} were taken for no line: {names}", folder.display()))
}

/// Warnings about recordings in or below a folder that were found for no row, though they are named like a take:
/// `hello_final.wav` or `hello.ogg` beside `hello.wav`. Those in `except` are left to [`strays_in`].
pub(super) fn lookalikes_in<'a>(
    folder: &Path,
    except: Option<&Path>,
    found: impl Iterator<Item = &'a Found>,
) -> Vec<String> {
    let takes: HashSet<&PathBuf> = found.flat_map(|found| &found.takes).collect();
    let names: HashSet<String> = takes.iter().map(|path| loose_key(&stem_of(path))).collect();
    let bare_paths: HashSet<PathBuf> = takes.iter().map(|path| path.with_extension("")).collect();
    let extends_a_name = |stem: &str| {
        stem.match_indices(marks::SEPARATORS).any(|(end, _)| names.contains(&loose_key(&stem[..end])))
    };
    let mut other_formats = Vec::new();
    let mut longer_names = Vec::new();
    for file in Listing::of(folder, except, is_named_as_audio).files {
        if !is_named_as_audio(&file) || takes.contains(&file) || takes.contains(&finder::real_path(&file)) {
            continue;
        }
        let name = file.strip_prefix(folder).unwrap_or(&file).display().to_string();
        if bare_paths.contains(&file.with_extension("")) {
            other_formats.push(name);
        } else if extends_a_name(&stem_of(&file)) {
            longer_names.push(name);
        }
    }
    let warning = |(cause, names): (&str, Vec<String>)| {
        (!names.is_empty())
            .then(|| format!("these recordings were not used, since {cause}: {}", some_of(names)))
    };
    let lists = [
        ("their names mark no take, as `_v2` would", longer_names),
        ("their takes are there in another format", other_formats),
    ];
    lists.into_iter().filter_map(warning).collect()
}
