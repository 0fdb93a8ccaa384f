//! Sharing many files among as many threads as there are cores, however many the files.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::formats::FormatError;
use crate::progress::{Cancelled, Progress};

/// How the cores are shared: among the files first, and within one file only when there are few.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shares {
    pub workers: usize,
    pub threads_each: usize,
}

impl Shares {
    /// 0 threads means every core.
    pub fn new(files: usize, threads: usize) -> Self {
        let threads = if threads == 0 { cores() } else { threads };
        let workers = threads.min(files).max(1);
        Self { workers, threads_each: threads / workers }
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// For work that nobody waits for, which leaves one core to the window.
pub(crate) fn spare_cores() -> usize {
    (cores() - 1).max(1)
}

/// Calls `work` for each item, and then `take` on the same thread. A decoder that panics on one damaged file fails
/// only that item.
pub fn each<T: Sync, R>(
    items: &[T],
    threads: usize,
    progress: &Progress,
    work: impl Fn(&T) -> Result<R, FormatError> + Sync,
    take: impl Fn(usize, Result<R, FormatError>) + Sync,
) -> Result<(), Cancelled> {
    let next = AtomicUsize::new(0);
    let done = AtomicUsize::new(0);
    let worker = || {
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(item) = items.get(index) else { return };
            let result = catch_unwind(AssertUnwindSafe(|| work(item)))
                .unwrap_or_else(|_| Err(FormatError::invalid("reading it met a fault in Mouthpiece")));
            take(index, result);
            let count = done.fetch_add(1, Relaxed) + 1;
            if progress.report_count(count as u64, Some(items.len() as u64)).is_err() {
                return;
            }
        }
    };
    run_on_threads(Shares::new(items.len(), threads).workers, &worker);
    progress.check()
}

/// This thread is one of them. The work is no type parameter, so that starting threads is compiled once.
fn run_on_threads(count: usize, work: &(dyn Fn() + Sync)) {
    std::thread::scope(|scope| {
        for _ in 1..count {
            scope.spawn(work);
        }
        work();
    });
}

/// [`each`], with the results in the items' order.
pub fn map<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    progress: &Progress,
    work: impl Fn(&T) -> Result<R, FormatError> + Sync,
) -> Result<Vec<Result<R, FormatError>>, Cancelled> {
    let results = map_until_cancelled(items, threads, progress, work);
    progress.check().map(|()| results)
}

/// [`map`] that keeps what was done before a cancel. The other items have the cancel as their error.
pub fn map_until_cancelled<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    progress: &Progress,
    work: impl Fn(&T) -> Result<R, FormatError> + Sync,
) -> Vec<Result<R, FormatError>> {
    let results = Mutex::new(Vec::from_iter(items.iter().map(|_| Err(Cancelled.into()))));
    let keep = |index: usize, result| results.lock().expect("storing does not panic")[index] = result;
    each(items, threads, progress, work, keep).ok();
    results.into_inner().expect("storing does not panic")
}
