//! Converting many files on all cores. One bad file does not stop the rest.

mod cast;
mod changes;
mod ledger;
mod plan;
mod single;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};

pub(crate) use cast::{CastExport, Tally};
pub(crate) use ledger::outputs_in;
pub use plan::Item;
pub(crate) use plan::Plan;
pub(crate) use single::save_one;

use super::convert::Conversion;
use super::workers::{self, Shares};
use crate::formats::{self, FileError, FileKind, FormatError, Guard, InFile};
use crate::progress::Progress;
use ledger::{Entry, Ledger, checksum, input_checksum};

/// A safe save mostly waits for the disk, so other threads do it while the cores go on converting.
const SAVERS: usize = 4;

struct Converted {
    bytes: Vec<u8>,
    entry: Entry,
    warnings: Vec<String>,
}

/// What became of one input.
#[derive(Debug)]
pub enum Outcome {
    /// The output is up to date.
    Done {
        warnings: Vec<String>,
        /// The output, unless it was so already.
        written: Option<PathBuf>,
    },
    /// It was edited by hand or made elsewhere, and its input has not changed. The warning says so.
    Kept {
        warning: String,
    },
    Failed(FileError),
}

pub(crate) struct Batch<'a> {
    pub conversion: &'a Conversion,
    /// The checksum of the conversion, with which a project's lines are recorded.
    pub settings: Option<u32>,
    /// With `force`, it also replaces outputs that were edited, or made by something else.
    pub guard: Guard,
    pub progress: &'a Progress,
}

impl Batch<'_> {
    /// Calls `report` for each item, in the order in which they finish.
    pub fn run(mut self, plan: &Plan, report: impl Fn(Outcome) + Sync) -> Result<(), FileError> {
        self.guard.protect(plan.items.iter().flat_map(|item| self.conversion.files_of(&item.input)));
        let threads = self.conversion.recipe.threads;
        let mut conversion = self.conversion.clone();
        conversion.recipe.threads = Shares::new(plan.items.len(), threads).threads_each;

        let ledger = Mutex::new(Ledger::default());
        let (to_save, converted) = mpsc::sync_channel::<(&Item, Result<Converted, FileError>)>(0);
        let converted = Mutex::new(converted);
        let take = || converted.lock().expect("no saver panics while holding it").recv().ok();
        let save_all = || {
            while let Some((item, result)) = take() {
                let saved = match result {
                    Ok(converted) => self.save(&item.output, converted, &ledger),
                    Err(error) => Err(set_aside_if_outdated(item, error, &ledger)),
                };
                report(saved.unwrap_or_else(Outcome::Failed));
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..SAVERS {
                scope.spawn(save_all);
            }
            let convert = |item: &Item| Ok(self.convert(&conversion, item));
            let pass_on = move |index: usize, result: Result<_, _>| {
                let item = &plan.items[index];
                to_save.send((item, result.in_file(item.input.path()).flatten())).ok();
            };
            // A cancelled batch still records what it wrote.
            workers::each(&plan.items, threads, self.progress, convert, pass_on).ok();
        });
        ledger.into_inner().expect("no saver panics while holding it").save()
    }

    fn convert(&self, conversion: &Conversion, item: &Item) -> Result<Converted, FileError> {
        self.guard.refuse_an_input(&item.output)?;
        let progress = self.progress.part();
        let mut made = conversion.read(&item.input, &progress)?;
        // A clip is named after its line, and must be named as its file.
        made.line.id = item.output.file_stem().unwrap_or_default().to_string_lossy().as_ref().into();
        let mut bytes = Vec::new();
        conversion.write(&made, &mut bytes, &progress).in_file(item.input.path())?;
        let source = match (item.line(), self.settings) {
            (Some(line), Some(settings)) if line.origin == made.line.origin => {
                Some(changes::source_checksum(line, settings))
            }
            _ => None,
        };
        let entry = Entry {
            output: checksum(&bytes),
            input: input_checksum(&item.input, &made),
            source,
            outdated: None,
        };
        Ok(Converted { bytes, entry, warnings: made.warnings })
    }

    fn save(
        &self,
        output: &Path,
        converted: Converted,
        ledger: &Mutex<Ledger>,
    ) -> Result<Outcome, FileError> {
        let Converted { bytes, entry, warnings } = converted;
        let ledger = || ledger.lock().expect("no saver panics while holding it");
        let on_disk =
            if output.is_file() { Some(checksum(&std::fs::read(output).in_file(output)?)) } else { None };
        if self.guard.force {
            ledger().forgive_damage(output);
        }
        let earlier = ledger().entry(output);
        let not_ours =
            on_disk.filter(|&found| found != entry.output && Some(found) != earlier.map(|e| e.output));
        if let Some(found) = not_ours {
            // An edit may leave anything in a file, so only other work is refused for its kind.
            let mut lenient = Guard::default();
            lenient.force = true;
            lenient.check(output, FileKind::written_by(self.conversion.exporter))?;
            if !self.guard.force {
                return Ok(Outcome::Kept { warning: keep_edited(output, found, entry, &mut ledger())? });
            }
        }
        let was_written = on_disk != Some(entry.output);
        if was_written {
            let folder = output.with_file_name("");
            std::fs::create_dir_all(&folder).in_file(&folder)?;
            ledger().announce(output, entry)?;
            formats::save(output, |out| Ok(out.write_all(&bytes)?))?;
        }
        if on_disk.is_none() {
            // It goes only if it is still what was set aside.
            let aside = outdated_path(output);
            if earlier.is_some_and(|earlier| earlier.is_of(&aside)) {
                std::fs::remove_file(&aside).in_file(&aside)?;
            }
        }
        ledger().record(output, entry);
        let is_news = was_written || ledger().is_from_a_stopped_batch(output);
        Ok(Outcome::Done { warnings, written: is_news.then(|| output.to_owned()) })
    }
}

fn outdated_path(output: &Path) -> PathBuf {
    output.with_added_extension("outdated")
}

/// What an earlier export wrote for a line's old take or timings must not ship, so it gets another ending.
fn set_aside_if_outdated(item: &Item, error: FileError, ledger: &Mutex<Ledger>) -> FileError {
    let earlier = ledger.lock().expect("no saver panics while holding it").entry(&item.output);
    let aside = outdated_path(&item.output);
    let is_outdated =
        matches!(error.cause, FormatError::Retake(_) | FormatError::NewTimings(_) | FormatError::Outdated(_))
            && earlier.is_some_and(|earlier| earlier.is_of(&item.output));
    if is_outdated && std::fs::rename(&item.output, &aside).is_ok() {
        return FileError::new(
            &error.path,
            format!("{}. Its old export is now {}", error.cause, aside.display()),
        );
    }
    error
}

/// The warning for an output that is not as a batch left it, or an error if its input has changed since.
/// Editing it again after that error answers it.
fn keep_edited(output: &Path, on_disk: u32, fresh: Entry, ledger: &mut Ledger) -> Result<String, FileError> {
    ledger.check(output)?;
    match ledger.entry(output) {
        Some(earlier)
            if is_outdated(earlier, fresh) && earlier.outdated.is_none_or(|seen| seen == on_disk) =>
        {
            ledger.record(output, Entry { outdated: Some(on_disk), ..earlier });
            let cause = "it was edited, and its input has changed since, so it is kept but out of date; \
                         edit it again, delete it, or use --force";
            Err(FileError::new(output, cause))
        }
        earlier => {
            // What we last wrote stays on record, in case the edit is taken back.
            let written = earlier.map_or(fresh.output, |earlier| earlier.output);
            let is_answered = earlier.is_some_and(|earlier| earlier.outdated.is_some());
            ledger.record(
                output,
                Entry { output: if is_answered { fresh.output } else { written }, source: None, ..fresh },
            );
            Ok(format!(
                "{}: it was edited or made elsewhere, so it is kept; to replace it, delete it or use --force",
                output.display()
            ))
        }
    }
}

/// A new tag changes only the input, and a new preset or recogniser only the output. Neither outdates hand work.
fn is_outdated(earlier: Entry, fresh: Entry) -> bool {
    let has_other_input = match (earlier.input, fresh.input) {
        (Some(earlier), Some(fresh)) => earlier != fresh,
        // Nothing was recorded to compare with.
        (None, _) | (_, None) => false,
    };
    has_other_input && earlier.output != fresh.output
}
