//! Choosing a line's take among those that were found: the one that came last or, of several that came together,
//! the one that their names make the newest.

use std::cmp::Ordering::Greater;
use std::path::{Path, PathBuf};

use super::contest::Contest;
use super::finder::{Found, Name};
use super::marks::{MarkReader, Take, split_mark};
use crate::formats::script::ScriptRow;
use crate::jobs::line::recorded_again;
use crate::project::{Line, Takes};

/// How an import looks for recordings.
pub(super) struct Chooser<'a> {
    pub marks: &'a MarkReader,
    /// The script's folder.
    pub root: &'a Path,
    /// The user has just chosen where to look, and so gets what is there, even if its line has had it before.
    pub is_new_folder: bool,
    /// The chosen folder holds retakes, and not the recordings themselves, as one for each language would.
    pub has_retake_folder: bool,
}

/// What is known of one row.
pub(super) struct Offer<'a> {
    pub row: &'a ScriptRow,
    pub line: Option<&'a Line>,
    /// In the folder of recordings, which without a choice is the script's.
    pub found: &'a Found,
    /// In the script's folder, if another was chosen.
    pub beside_script: &'a Found,
}

pub(super) struct Choice {
    /// `None` if there is none, or only rivals.
    pub recording: Option<PathBuf>,
    pub takes: Takes,
}

impl Chooser<'_> {
    pub fn take(&self, path: &Path) -> Take {
        self.marks.take(path, self.root)
    }

    /// Whether a file can be the recording that a row names.
    pub fn fits(&self, row: &ScriptRow, path: &Path) -> bool {
        row.audio.is_empty() || Name::new(&row.audio).covers(&self.take(path))
    }

    pub fn choose(&self, offer: &Offer) -> Choice {
        let Offer { row, line, found, beside_script } = *offer;
        let name = Name::new(&row.audio);
        let named = if split_mark(name.stem()).is_some() { name.stem() } else { "" };
        let asks_anew = !row.audio.is_empty() && line.map_or("", |line| &line.takes.named) != named;
        let is_meant = |path: &&Path| if asks_anew { name.is_of(path) } else { self.fits(row, path) };
        let playing = line.and_then(Line::recording_path).filter(|path| path.is_file());
        // A recording that was linked by hand stays for as long as the row leads to the file that it did.
        let led_to = line.and_then(|line| line.scripted.as_ref()?.recording.as_deref());
        let kept = playing.and(led_to.or(playing)).filter(is_meant);

        let mut takes = Takes::default();
        if let (Some(line), Some(_)) = (line, kept) {
            takes.earlier.extend(line.takes.earlier.iter().filter(|take| take.path.is_file()).cloned());
        }
        // A row that names one take among several has passed over the others.
        for found in [found, beside_script] {
            if asks_anew && found.takes.iter().any(|path| name.is_of(path)) {
                for other in found.takes.iter().filter(|path| !name.is_of(path)) {
                    takes.leave(other, None);
                }
            }
        }
        let recorded_again = line.map(|line| recorded_again(&takes, line)).unwrap_or_default();
        let mut contest = Contest { chooser: self, offer, kept, playing, takes, recorded_again };
        let recording = match contest.candidates().as_slice() {
            [] => kept.map(Path::to_owned),
            [only] if !found.contested.contains(only) && !beside_script.contested.contains(only) => {
                Some(only.clone())
            }
            rivals => {
                let playing = playing.filter(|path| !rivals.iter().any(|rival| rival == path));
                contest.takes.rivals = rivals.iter().cloned().chain(playing.map(Path::to_owned)).collect();
                kept.map(Path::to_owned)
            }
        };
        if let Some(recording) = &recording {
            contest.remember_the_others(recording);
            contest.takes.named = named.to_owned();
        }
        Choice { recording, takes: contest.takes }
    }
}

/// Whether a line has just gone over to a later take than the one that was named.
pub(super) fn is_later_take(chooser: &Chooser, offer: &Offer, chosen: &Path) -> bool {
    let take = chooser.take(chosen);
    let is_earlier = |path: &PathBuf| take.order(&chooser.take(path)) == Some(Greater);
    offer.line.and_then(Line::recording_path) != Some(chosen)
        && !Name::new(&offer.row.audio).is_of(chosen)
        && offer.found.takes.iter().any(is_earlier)
}

/// The takes that a line meets and does not use: all if it keeps the one that it has, and otherwise the later ones.
pub(super) fn passed_over<'a>(chooser: &Chooser, offer: &Offer<'a>, chosen: &Path) -> Vec<&'a PathBuf> {
    let keeps_its_take = offer.line.and_then(Line::recording_path) == Some(chosen);
    let is_unmet = |path: &Path| {
        offer
            .line
            .is_none_or(|line| line.takes.earlier_at(path).is_none() && line.recording_path() != Some(path))
    };
    let is_later = |path: &Path| chooser.take(path).order(&chooser.take(chosen)) == Some(Greater);
    let others = offer.found.takes.iter().filter(|path| *path != chosen && is_unmet(path));
    let mut unused = Vec::from_iter(others.filter(|path| keeps_its_take || is_later(path)));
    if chooser.has_retake_folder {
        unused.extend(offer.beside_script.takes.iter().filter(|path| is_unmet(path) && is_later(path)));
    }
    unused
}
