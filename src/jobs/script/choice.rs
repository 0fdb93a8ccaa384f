//! Choosing a line's take among those that were found: the one that came last or, of several that came together,
//! the one that their names make the newest.

use std::cmp::Ordering::{Greater, Less};
use std::path::{Path, PathBuf};

use super::finder::{Found, Name};
use super::marks::{self, MarkReader, Take, split_mark};
use crate::formats::script::ScriptRow;
use crate::jobs::line::{fingerprint_now, recorded_again};
use crate::project::{EarlierTake, Line, Takes};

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

/// One line while its take is chosen.
struct Contest<'a> {
    chooser: &'a Chooser<'a>,
    offer: &'a Offer<'a>,
    /// What its row led to, if that still fits the row.
    kept: Option<&'a Path>,
    /// What it plays, which is another file if that was linked by hand.
    playing: Option<&'a Path>,
    takes: Takes,
    /// Those of its earlier takes that hold other sound now.
    recorded_again: Vec<EarlierTake>,
}

impl Contest<'_> {
    fn is_in_use(&self, path: &Path) -> bool {
        self.kept.is_some() && (self.kept == Some(path) || self.playing == Some(path))
    }

    fn is_new(&self, path: &Path) -> bool {
        // Where an original was passed over for good, the later takes are not this line's either.
        let is_passed_over = |earlier: &EarlierTake| {
            earlier.fingerprint.is_none()
                && earlier.path.parent() == path.parent()
                && self.playing.is_none_or(|playing| playing.parent() != path.parent())
                && !self.chooser.take(&earlier.path).is_marked()
        };
        !self.is_in_use(path)
            && self.takes.earlier_at(path).is_none()
            && !self.takes.earlier.iter().any(is_passed_over)
    }

    fn was_followed(&self, path: &Path) -> bool {
        self.is_in_use(path) || self.takes.earlier_at(path).is_some_and(|take| take.fingerprint.is_some())
    }

    /// Whether the files in the script's folder are this line's takes too.
    fn follows_script_folder(&self) -> bool {
        self.chooser.has_retake_folder
            || self.offer.beside_script.takes.iter().any(|path| self.was_followed(path))
    }

    fn takes_where(&self, found: &Found, is_wanted: impl Fn(&Path) -> bool) -> Vec<Take> {
        found.takes.iter().filter(|path| is_wanted(path)).map(|path| self.chooser.take(path)).collect()
    }

    /// The files that could be its newest take: none if it keeps what it has, and several if that is not clear.
    fn candidates(&self) -> Vec<PathBuf> {
        let Offer { found, beside_script, .. } = self.offer;
        let is_new_folder = self.chooser.is_new_folder;
        let is_offered = |path: &Path| self.is_new(path) || (is_new_folder && self.was_followed(path));
        let mut arrivals = self.takes_where(found, is_offered);
        let mut at_home = self.takes_where(beside_script, |path| self.is_new(path));
        if self.kept.is_some() || !arrivals.is_empty() {
            at_home.retain(|take| {
                self.follows_script_folder() && take.mark.is_some_and(|mark| !mark.is_first())
            });
        }
        if arrivals.is_empty() {
            arrivals = at_home;
        } else {
            at_home.retain(|take| arrivals.iter().any(|arrival| arrival.has_lower_number(take)));
            arrivals.extend(at_home);
        }

        let present = self.kept.and(self.playing).map(|path| self.chooser.take(path));
        if let Some(present) = &present
            && !is_new_folder
            && found.takes.contains(&present.path)
        {
            arrivals.retain(|take| !found.takes.contains(&take.path) || take.order(present) != Some(Less));
            // A second original is no retake by itself.
            if arrivals.iter().any(|take| !take.is_marked() && !take.is_same_take(present)) {
                arrivals.push(present.clone());
            }
        }
        arrivals.retain(|take| present.as_ref().is_none_or(|present| !take.has_lower_number(present)));
        if arrivals.is_empty() && !self.recorded_again.is_empty() {
            arrivals.extend(self.recorded_again.iter().map(|take| self.chooser.take(&take.path)));
            arrivals.extend(present.filter(|present| self.holds_new_sound(&present.path)));
        }
        marks::newest(&arrivals).into_iter().map(|take| take.path.clone()).collect()
    }

    fn holds_new_sound(&self, playing: &Path) -> bool {
        let Some(known) = self.offer.line.and_then(|line| line.origin.fingerprint) else { return false };
        fingerprint_now(playing, self.offer.line, Some(known)).is_some_and(|now| !now.sounds_like(&known))
    }

    fn remember_the_others(&mut self, chosen: &Path) {
        let Offer { line, found, beside_script, .. } = *self.offer;
        let fingerprint =
            |path: &Path| fingerprint_now(path, line, line.and_then(|line| line.origin.fingerprint));
        let follows_script_folder = self.follows_script_folder();
        let comes_back = self.takes.earlier_at(chosen).is_some_and(|then| {
            let has_changed = self.recorded_again.iter().any(|take| take.path == then.path);
            self.takes.rivals.is_empty() && (self.chooser.is_new_folder || has_changed)
        });
        if self.kept != Some(chosen) || comes_back {
            self.takes.earlier.retain(|take| take.path != chosen);
            if let Some(left) = self.playing.filter(|&path| path != chosen && self.kept.is_some()) {
                self.takes.leave(left, fingerprint(left));
            }
        }
        if !self.takes.rivals.is_empty() {
            return;
        }
        for take in self.recorded_again.iter().filter(|take| take.path != chosen) {
            self.takes.leave(&take.path, take.fingerprint);
        }
        for (found, is_followed) in [(found, true), (beside_script, follows_script_folder)] {
            let takes = self.takes_where(found, |_| true);
            let has_one_original = takes.iter().filter(|take| !take.is_marked()).count() == 1;
            for take in takes.iter().filter(|take| take.path != chosen) {
                if self.takes.earlier_at(&take.path).is_none() && self.playing != Some(&take.path) {
                    let is_its_original = is_followed && has_one_original && !take.is_marked();
                    self.takes.leave(&take.path, is_its_original.then(|| fingerprint(&take.path)).flatten());
                }
            }
        }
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

/// The takes that are later than the one that a row has just asked for by name.
pub(super) fn passed_over<'a>(chooser: &Chooser, offer: &Offer<'a>, chosen: &Path) -> Vec<&'a PathBuf> {
    let is_unmet = |path: &Path| offer.line.is_none_or(|line| line.takes.earlier_at(path).is_none());
    let is_later = |path: &Path| chooser.take(path).order(&chooser.take(chosen)) == Some(Greater);
    offer.found.takes.iter().filter(|path| *path != chosen && is_unmet(path) && is_later(path)).collect()
}
