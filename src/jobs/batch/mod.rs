//! Converting many files on all cores. One bad file does not stop the rest.

mod ledger;
mod plan;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub use plan::{Item, Plan};

use super::convert::Conversion;
use crate::formats::{self, FileError, InFile};
use crate::progress::Progress;
use ledger::Ledger;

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
        let work = || {
            loop {
                let index = next.fetch_add(1, Relaxed);
                let going = self.progress.report_count(index as u64, Some(plan.items.len() as u64)).is_ok();
                let Some(item) = plan.items.get(index).filter(|_| going) else { break };
                // A decoder that panics on one damaged file must not take the others with it.
                let result =
                    catch_unwind(AssertUnwindSafe(|| self.convert(&conversion, item, plan, &ledger)))
                        .unwrap_or_else(|_| {
                            Err(FileError::new(&item.input, "reading it met a fault in Mouthpiece"))
                        });
                report(item, result.unwrap_or_else(Outcome::Failed));
            }
        };
        std::thread::scope(|scope| (0..workers).for_each(|_| drop(scope.spawn(work))));
        ledger.into_inner().expect("no worker panics while holding it").save()
    }

    fn convert(
        &self,
        conversion: &Conversion,
        item: &Item,
        plan: &Plan,
        ledger: &Mutex<Ledger>,
    ) -> Result<Outcome, FileError> {
        let Item { input, output } = item;
        plan.refuse_to_replace_an_input(output)?;
        let source = conversion.read(input, &Progress::default())?;
        let mut bytes = Vec::new();
        conversion.write(&source, &mut bytes, &Progress::default()).in_file(input)?;

        let ledger = || ledger.lock().expect("no worker panics while holding it");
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
        Ok(Outcome::Written { warnings: source.warnings })
    }
}
