//! Checking a stored line against its other takes.

use std::path::{Path, PathBuf};

use super::measure;
use crate::formats::some_of;
use crate::progress::Progress;
use crate::project::{AudioRef, EarlierTake, Fingerprint, Line, Takes};

/// Files that could each be a line's newest take. It is not exported until one is chosen.
#[derive(Clone, Debug)]
pub(crate) struct Rivalry {
    pub files: Vec<PathBuf>,
    /// With what to do about it.
    pub cause: String,
}

impl Rivalry {
    /// One that an import has left open, or one with a take that was recorded again since.
    pub fn find(line: &Line) -> Option<Self> {
        if let Some(rivalry) = Self::stored_in(&line.takes) {
            return Some(rivalry);
        }
        let is_a_copy = |take: &EarlierTake| {
            take.fingerprint.zip(line.origin.fingerprint).is_some_and(|(now, own)| now.sounds_like(&own))
        };
        let others = recorded_again(&line.takes, line).into_iter().filter(|take| !is_a_copy(take));
        let mut files = Vec::from_iter(others.map(|take| take.path));
        let cause = format!(
            "an earlier take was recorded again: {}; import again to use that, or choose a take in the studio",
            short_name(files.first()?)
        );
        files.extend(line.recording_path().map(Path::to_owned));
        Some(Self { files, cause })
    }

    pub fn stored_in(takes: &Takes) -> Option<Self> {
        if takes.rivals.is_empty() {
            return None;
        }
        let names = some_of(takes.rivals.iter().map(|path| short_name(path)));
        let advice = "choose one in the studio, or rename or remove the others and import again";
        let cause = format!("it is not clear which file is its take: {names}; {advice}");
        Some(Self { files: takes.rivals.clone(), cause })
    }
}

/// A take's name with its folder, which is alike on every computer.
pub(crate) fn short_name(take: &Path) -> String {
    let parts = Vec::from_iter(take.iter().map(|part| part.to_string_lossy()));
    parts[parts.len().saturating_sub(2)..].join("/")
}

/// The earlier takes that hold other sound than when they were left, each with what it holds now.
pub(crate) fn recorded_again(takes: &Takes, line: &Line) -> Vec<EarlierTake> {
    let changed = |take: &EarlierTake| {
        let then = take.fingerprint?;
        let now = fingerprint_now(&take.path, Some(line), Some(then))?;
        (!now.sounds_like(&then)).then(|| EarlierTake { path: take.path.clone(), fingerprint: Some(now) })
    };
    takes.earlier.iter().filter_map(changed).collect()
}

/// What a take holds. It is decoded only if its bytes are not those of `known`.
pub(crate) fn fingerprint_now(
    take: &Path,
    line: Option<&Line>,
    known: Option<Fingerprint>,
) -> Option<Fingerprint> {
    let audio = AudioRef::File(take.to_owned());
    let selection = line.map(|line| line.origin.selection).unwrap_or_default();
    let decode = || measure(&audio, selection, &Progress::default()).ok()?.1;
    known.filter(|known| Some(known.file) == audio.checksum()).or_else(decode)
}

/// What a line is to remember once the user has chosen its take.
pub fn takes_after_choosing(chosen: &Path, line: &Line) -> Takes {
    let mut takes = line.takes.clone();
    for take in recorded_again(&line.takes, line) {
        takes.leave(&take.path, take.fingerprint);
    }
    if let Some(left) = line.recording_path() {
        takes.leave(left, fingerprint_now(left, Some(line), line.origin.fingerprint));
    }
    takes.choose(chosen);
    takes
}
