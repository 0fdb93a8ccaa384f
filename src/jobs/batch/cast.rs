//! Exporting a project's lines into a folder, each with its character's face and preset.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::ledger::Ledger;
use super::{Batch, Outcome, Plan, changes, outdated_path, outputs_in};
use crate::formats::{FileError, Guard, InFile, some_of};
use crate::jobs::convert::Conversion;
use crate::progress::Progress;
use crate::project::{Character, Document, Line, LineId};

pub(crate) struct CastExport<'a> {
    pub document: &'a Document,
    /// `None` is all of them.
    pub lines: Option<&'a HashSet<LineId>>,
    pub folder: &'a Path,
    pub extension: &'a str,
    pub guard: Guard,
    /// Passes over lines whose outputs were made from all the same as now.
    pub only_changed: bool,
    pub progress: &'a Progress,
}

/// What became of the lines.
pub(crate) struct Tally<E> {
    pub total: usize,
    /// In order of name.
    pub written: Vec<PathBuf>,
    /// Their outputs were already as they should be.
    pub unchanged: usize,
    /// Their outputs were edited by hand.
    pub kept: usize,
    pub failed: usize,
    /// The characters whose lines were left out, each with the cause.
    pub left_out: Vec<(String, E)>,
    pub warnings: Vec<String>,
}

impl<E> Tally<E> {
    pub fn summary(&self) -> String {
        format!("{} written, {} already up to date", self.written.len(), self.unchanged)
    }

    fn done(&self) -> usize {
        self.written.len() + self.unchanged + self.kept + self.failed
    }
}

impl CastExport<'_> {
    /// Calls `report` for each line, in the order in which they finish. A line or a character that fails does not
    /// stop the rest.
    pub fn run<E: Send>(
        self,
        conversion_for: impl Fn(&Character) -> Result<Conversion, E>,
        report: impl Fn(Outcome) + Sync,
    ) -> Result<Tally<E>, FileError> {
        let is_wanted = |line: &Line| self.lines.is_none_or(|lines| lines.contains(&line.id));
        let is_unrecorded = |line: &Line| {
            let is_missing = || line.recording_path().is_none_or(|path| !path.exists());
            line.awaits_recording() && line.takes.rivals.is_empty() && is_missing()
        };
        let plans = Plan::of_project(self.document, self.folder, self.extension);
        let mut warnings = self.settle_leftovers(&plans, is_wanted);
        let unrecorded = self.document.lines().iter().filter(|line| is_wanted(line) && is_unrecorded(line));
        let unrecorded = some_of(unrecorded.map(|line| line.id.to_string()));
        if !unrecorded.is_empty() {
            warnings.push(format!("lines that have no recording yet were passed over: {unrecorded}"));
        }
        let is_taken = |line: &Line| is_wanted(line) && !is_unrecorded(line);
        let total = self.document.lines().iter().filter(|line| is_taken(line)).count();
        let tally = Tally {
            total,
            written: Vec::new(),
            unchanged: 0,
            kept: 0,
            failed: 0,
            left_out: Vec::new(),
            warnings,
        };
        let shared = Mutex::new(tally);
        let tally = || shared.lock().expect("nothing panics while holding it");
        let count = |outcome: Outcome| {
            let mut counts = tally();
            match &outcome {
                Outcome::Done { written: Some(output), .. } => counts.written.push(output.clone()),
                Outcome::Done { .. } => counts.unchanged += 1,
                Outcome::Kept { .. } => counts.kept += 1,
                Outcome::Failed(_) => counts.failed += 1,
            }
            self.progress.report_count(counts.done() as u64, Some(total as u64)).ok();
            drop(counts);
            report(outcome);
        };
        for (character, mut plan) in plans {
            plan.items.retain(|item| item.line().is_some_and(is_taken));
            if plan.items.is_empty() {
                continue;
            }
            match conversion_for(character) {
                Ok(conversion) => {
                    let settings = changes::settings_checksum(&conversion);
                    if self.only_changed {
                        let threads = conversion.recipe.threads;
                        let dropped =
                            changes::drop_unchanged(&mut plan, settings, threads, &self.progress.part());
                        tally().unchanged += dropped.in_file(self.folder)?;
                    }
                    let progress = &self.progress.part();
                    Batch { conversion: &conversion, settings, guard: self.guard.clone(), progress }
                        .run(&plan, count)?;
                }
                Err(cause) => tally().left_out.push((character.label(), cause)),
            }
            self.progress.check().in_file(self.folder)?;
        }
        let mut tally = shared.into_inner().expect("nothing panics while holding it");
        tally.written.sort();
        Ok(tally)
    }

    /// Sets aside the export of a line that has gone to another character, and gives the warnings. What was written
    /// for a line that has gone is only named, since it may be another project's.
    fn settle_leftovers(
        &self,
        plans: &[(&Character, Plan)],
        is_wanted: impl Fn(&Line) -> bool,
    ) -> Vec<String> {
        let items = plans.iter().flat_map(|(_, plan)| &plan.items);
        let unwritten = items.filter(|item| item.line().is_some_and(&is_wanted) && !item.output.exists());
        let new_names: HashSet<_> = unwritten.filter_map(|item| item.output.file_name()).collect();
        let mut ledger = Ledger::default();
        let mut set_aside = Vec::new();
        let mut left = Vec::new();
        for path in self.leftovers(plans) {
            // In a project of folders, a name does not tell which line a file was for.
            let is_recast = self.document.has_spreadsheet()
                && path.file_name().is_some_and(|name| new_names.contains(name))
                && ledger.entry(&path).is_some_and(|entry| entry.is_of(&path));
            if is_recast && std::fs::rename(&path, outdated_path(&path)).is_ok() {
                set_aside.push(outdated_path(&path).display().to_string());
            } else if self.lines.is_none() {
                left.push(path.display().to_string());
            }
        }
        let lists = [
            ("the exports of lines that have gone to another character are now", set_aside),
            ("no line of this project has these earlier exports any more", left),
        ];
        let filled = lists.into_iter().filter(|(_, names)| !names.is_empty());
        filled.map(|(text, names)| format!("{text}: {}", some_of(names))).collect()
    }

    /// What earlier exports wrote that no line is exported to now.
    fn leftovers(&self, plans: &[(&Character, Plan)]) -> Vec<PathBuf> {
        // Without a cast the folder itself is written into, which other projects may share.
        if !self.document.has_cast() {
            return Vec::new();
        }
        let outputs: HashSet<&Path> =
            plans.iter().flat_map(|(_, plan)| &plan.items).map(|item| &*item.output).collect();
        let mut folders =
            Vec::from_iter(self.folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()));
        folders.retain(|folder| folder.is_dir());
        folders.sort();
        let written = folders.iter().flat_map(|folder| outputs_in(folder));
        let leftovers = written.filter(|path| {
            crate::formats::has_ending(path, &[self.extension]) && !outputs.contains(&**path) && path.exists()
        });
        leftovers.collect()
    }
}
