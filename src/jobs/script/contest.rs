//! Weighing the files that were found for one line against the takes that it remembers.

use std::cmp::Ordering::{Greater, Less};
use std::path::{Path, PathBuf};

use super::choice::{Chooser, Offer};
use super::finder::Found;
use super::marks::{self, Take};
use crate::jobs::line::fingerprint_now;
use crate::project::{EarlierTake, Takes};

/// One line while its take is chosen.
pub(super) struct Contest<'a> {
    pub chooser: &'a Chooser<'a>,
    pub offer: &'a Offer<'a>,
    /// What its row led to, if that still fits the row.
    pub kept: Option<&'a Path>,
    /// What it plays, which is another file if that was linked by hand.
    pub playing: Option<&'a Path>,
    pub takes: Takes,
    /// Those of its earlier takes that hold other sound now.
    pub recorded_again: Vec<EarlierTake>,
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
    pub fn candidates(&self) -> Vec<PathBuf> {
        let present = self.kept.and(self.playing).map(|path| self.chooser.take(path));
        let mut arrivals = self.arrivals();
        if let Some(present) = &present {
            arrivals.retain(|take| !self.is_outdated(take, present));
            let is_second_original = |take: &Take| !take.is_marked() && !take.is_same_take(present);
            if self.searches_as_before(present) && arrivals.iter().any(is_second_original) {
                arrivals.push(present.clone());
            }
        }
        if arrivals.is_empty() {
            if let Some(present) = present.filter(|present| self.was_recorded_again_too(&present.path)) {
                return self
                    .recorded_again
                    .iter()
                    .map(|take| take.path.clone())
                    .chain([present.path])
                    .collect();
            }
            arrivals.extend(self.recorded_again.iter().map(|take| self.chooser.take(&take.path)));
        }
        marks::newest(&arrivals).into_iter().map(|take| take.path.clone()).collect()
    }

    /// The files that it has not met. Those in the script's folder give way to those in a folder that was chosen.
    fn arrivals(&self) -> Vec<Take> {
        let mut arrivals = self.takes_where(self.offer.found, |path| self.is_new(path));
        if arrivals.is_empty() && self.chooser.is_new_folder {
            arrivals = self.takes_where(self.offer.found, |path| self.was_followed(path));
        }
        // What was once passed over is wanted now, unless the row itself has chosen a take.
        let has_named_take = self.offer.line.is_some_and(|line| !line.takes.named.is_empty());
        if arrivals.is_empty() && self.chooser.is_new_folder && !has_named_take {
            arrivals = self.takes_where(self.offer.found, |_| true);
        }
        let mut at_home = self.takes_where(self.offer.beside_script, |path| self.is_new(path));
        if self.kept.is_some() || !arrivals.is_empty() {
            let is_a_retake = |take: &Take| match take.mark {
                Some(mark) => !mark.is_first(),
                None => self.is_a_late_delivery(take),
            };
            at_home.retain(|take| self.follows_script_folder() && is_a_retake(take));
        }
        if !arrivals.is_empty() {
            // A folder that is only remembered from last time has no say against a later one.
            let is_later = |take: &Take, arrival: &Take| {
                arrival.has_lower_number(take)
                    || (!self.chooser.is_new_folder && take.order(arrival) == Some(Greater))
            };
            at_home.retain(|take| arrivals.iter().any(|arrival| is_later(take, arrival)));
        }
        arrivals.extend(at_home);
        arrivals
    }

    /// Whether a file without a mark has surely come into a folder of retakes since the last import. A line that
    /// remembers no other take may be from a project that stored none, and then the file may be an old one,
    /// unless the line has never left the script's folder.
    fn is_a_late_delivery(&self, take: &Take) -> bool {
        let is_at_home = self.offer.beside_script.takes.iter().any(|path| self.is_in_use(path));
        take.mark.is_none() && take.is_in_a_retake_folder() && (is_at_home || !self.takes.earlier.is_empty())
    }

    /// Whether its take lies in the folder of recordings, and that is the same as last time.
    fn searches_as_before(&self, present: &Take) -> bool {
        !self.chooser.is_new_folder && self.offer.found.takes.contains(&present.path)
    }

    /// Whether a file's name makes it earlier than the take that the line has.
    fn is_outdated(&self, take: &Take, present: &Take) -> bool {
        let was_asked_for = self.offer.found.takes.contains(&take.path) && !self.searches_as_before(present);
        let follows_a_mark = present.mark.is_some() && self.is_a_late_delivery(take);
        take.has_lower_number(present)
            || (take.order(present) == Some(Less) && !was_asked_for && !follows_a_mark)
    }

    /// Whether an earlier take and the one that it plays both hold new sound, and not the same.
    fn was_recorded_again_too(&self, playing: &Path) -> bool {
        let known = self.offer.line.and_then(|line| line.origin.fingerprint);
        let Some(known) = known.filter(|_| !self.recorded_again.is_empty()) else { return false };
        let Some(now) = fingerprint_now(playing, self.offer.line, Some(known)) else { return false };
        let differs = |take: &EarlierTake| take.fingerprint.is_some_and(|other| !other.sounds_like(&now));
        !now.sounds_like(&known) && self.recorded_again.iter().any(differs)
    }

    /// Notes the takes that it leaves or passes over.
    pub fn remember_the_others(&mut self, chosen: &Path) {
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
