//! Matching new recordings to lines, and naming those that match none, so that no retake is overlooked.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::casting::common_folder;
use super::finder::{Located, locate, loose_key, take_key};
use super::loose::is_named_as_audio;
use crate::formats::script::ScriptRow;
use crate::formats::some_of;
use crate::jobs::folder::Listing;
use crate::project::{Document, Line, LineId};

/// The lines that have another recording in a folder, named as their own or after their id, and warnings.
pub fn find_retakes(document: &Document, folder: &Path) -> (Vec<(LineId, PathBuf)>, Vec<String>) {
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
    let mut retakes = Vec::new();
    let mut warnings = Vec::new();
    for (line, found) in lines.iter().zip(locate(&by_file, folder).into_iter().zip(locate(&by_id, folder))) {
        match found {
            (Located::Found(path), _) | (Located::Missing, Located::Found(path)) => retakes.push((line, path)),
            (Located::Unclear(path), _) | (_, Located::Unclear(path)) => warnings.push(format!(
                "{}: it is not clear whether it is the retake of {}; keep one take, in its character's folder",
                path.display(),
                line.id
            )),
            (Located::Missing, Located::Missing) => {}
        }
    }
    let taken: HashSet<&Path> = retakes.iter().map(|(_, path)| path.as_path()).collect();
    warnings.extend(strays_in(folder, &taken));
    retakes.retain(|(line, path)| line.recording_path() != Some(path));
    (retakes.into_iter().map(|(line, path)| (line.id.clone(), path)).collect(), warnings)
}

/// The one line of a script that a recording is named after, by its id or by its present recording.
pub fn line_named_as<'a>(recording: &Path, document: &'a Document) -> Option<&'a LineId> {
    let key = take_key(recording);
    let is_its_name = |line: &Line| {
        loose_key(line.id.as_str()) == key || line.recording_path().is_some_and(|path| take_key(path) == key)
    };
    let mut named = document.lines().iter().filter(|line| line.scripted.is_some() && is_its_name(line));
    match (named.next(), named.next()) {
        (Some(line), None) => Some(&line.id),
        _ => None,
    }
}

/// A warning about the recordings in or below a folder that are not among those taken.
pub(super) fn strays_in(folder: &Path, taken: &HashSet<&Path>) -> Option<String> {
    let files = Listing::of(folder, None, is_named_as_audio).files;
    let names = names_of_untaken(files, taken, folder);
    (!names.is_empty())
        .then(|| format!("these recordings in {} were taken for no line: {names}", folder.display()))
}

/// A warning about files such as `hello_take2.wav` beside a `hello.wav` that was taken.
pub(super) fn other_takes_beside(taken: &HashSet<&Path>, root: &Path) -> Option<String> {
    let folders = BTreeSet::from_iter(taken.iter().filter_map(|path| path.parent()));
    let takes: HashSet<_> = taken.iter().map(|path| (path.parent(), take_key(path))).collect();
    let neighbours = folders.into_iter().flat_map(|folder| folder.read_dir().into_iter().flatten().flatten());
    let mut others = Vec::from_iter(neighbours.map(|entry| entry.path()));
    others.retain(|file| takes.contains(&(file.parent(), take_key(file))));
    others.sort();
    let names = names_of_untaken(others, taken, root);
    (!names.is_empty())
        .then(|| format!("these look like other takes, and are not used until a row names them: {names}"))
}

/// The same take in another format counts as taken.
fn names_of_untaken(mut files: Vec<PathBuf>, taken: &HashSet<&Path>, root: &Path) -> String {
    let stems: HashSet<_> = taken.iter().map(|path| path.with_extension("")).collect();
    files.retain(|file| is_named_as_audio(file) && !stems.contains(&file.with_extension("")));
    some_of(files.iter().map(|file| file.strip_prefix(root).unwrap_or(file).display().to_string()))
}
