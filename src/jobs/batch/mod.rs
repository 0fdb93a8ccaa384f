//! Converting many files on all cores. One bad file does not stop the rest.

mod ledger;
mod plan;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};

pub use plan::{Item, Plan};

use super::convert::Conversion;
use crate::formats::{self, FileError, InFile};
use crate::progress::Progress;
use ledger::Ledger;

/// A safe save mostly waits for the disk, so other threads do it while the cores go on converting.
const SAVERS: usize = 4;

struct Converted {
    bytes: Vec<u8>,
    warnings: Vec<String>,
}

/// What became of one input.
#[derive(Debug)]
pub enum Outcome {
    Written {
        warnings: Vec<String>,
    },
    /// The output exists, and is not as a batch left it.
    KeptEdited,
    Failed(FileError),
}

pub struct Batch<'a> {
    pub conversion: &'a Conversion,
    /// Also replaces outputs that were edited, or made by something else.
    pub force: bool,
    pub progress: &'a Progress,
}

impl Batch<'_> {
    /// Calls `report` for each item, in the order in which they finish.
    pub fn run(&self, plan: &Plan, report: impl Fn(&Item, Outcome) + Sync) -> Result<(), FileError> {
        let threads = match self.conversion.analysis.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        };
        // Files are shared out first; cores are left for one file's own use only when there are few.
        let workers = threads.min(plan.items.len()).max(1);
        let mut conversion = self.conversion.clone();
        conversion.analysis.threads = threads / workers;

        let (ledger, next) = (Mutex::new(Ledger::default()), AtomicUsize::new(0));
        let (to_save, converted) = mpsc::sync_channel::<(&Item, Result<Converted, FileError>)>(0);
        let converted = Mutex::new(converted);
        let work = |to_save: mpsc::SyncSender<_>| {
            loop {
                let index = next.fetch_add(1, Relaxed);
                let going = self.progress.report_count(index as u64, Some(plan.items.len() as u64)).is_ok();
                let Some(item) = plan.items.get(index).filter(|_| going) else { break };
                // A decoder that panics on one damaged file must not take the others with it.
                let result = catch_unwind(AssertUnwindSafe(|| convert(&conversion, item, plan)))
                    .unwrap_or_else(|_| {
                        Err(FileError::new(&item.input, "reading it met a fault in Mouthpiece"))
                    });
                to_save.send((item, result)).ok();
            }
        };
        let take = || converted.lock().expect("no saver panics while holding it").recv().ok();
        let save_all = || {
            while let Some((item, result)) = take() {
                let saved = result.and_then(|made| self.save(&item.output, made, &ledger));
                report(item, saved.unwrap_or_else(Outcome::Failed));
            }
        };
        std::thread::scope(|scope| {
            for to_save in vec![to_save; workers] {
                scope.spawn(move || work(to_save));
            }
            (0..SAVERS).for_each(|_| drop(scope.spawn(save_all)));
        });
        ledger.into_inner().expect("no saver panics while holding it").save()
    }

    fn save(
        &self,
        output: &Path,
        Converted { bytes, warnings }: Converted,
        ledger: &Mutex<Ledger>,
    ) -> Result<Outcome, FileError> {
        let ledger = || ledger.lock().expect("no saver panics while holding it");
        let existing = output.exists().then(|| std::fs::read(output)).transpose().in_file(output)?;
        match existing {
            Some(existing) if existing == bytes => {}
            Some(existing) if !self.force && !ledger().wrote(output, &existing) => {
                return Ok(Outcome::KeptEdited);
            }
            _ => {
                let folder = output.parent().unwrap_or(Path::new(""));
                std::fs::create_dir_all(folder).in_file(folder)?;
                formats::save(output, |out| Ok(out.write_all(&bytes)?))?;
            }
        }
        ledger().record(output, &bytes);
        Ok(Outcome::Written { warnings })
    }
}

fn convert(conversion: &Conversion, item: &Item, plan: &Plan) -> Result<Converted, FileError> {
    plan.refuse_to_replace_an_input(&item.output)?;
    let source = conversion.read(&item.input, &Progress::default())?;
    let mut bytes = Vec::new();
    conversion.write(&source, &mut bytes, &Progress::default()).in_file(&item.input)?;
    Ok(Converted { bytes, warnings: source.warnings })
}
