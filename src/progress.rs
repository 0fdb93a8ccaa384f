//! Progress and cancellation, shared between long work and whoever waits for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// The work was stopped on request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// A handle on one piece of work. Clones refer to the same work.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    fraction_bits: AtomicU32,
    cancelled: AtomicBool,
}

impl Progress {
    /// Publishes how much is done (0–1), and tells the worker whether to stop.
    pub fn report(&self, fraction: f32) -> Result<(), Cancelled> {
        self.0.fraction_bits.store(fraction.clamp(0.0, 1.0).to_bits(), Relaxed);
        if self.0.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    /// [`Self::report`] for work that is counted, and whose total may be unknown.
    pub fn report_count(&self, done: u64, total: Option<u64>) -> Result<(), Cancelled> {
        self.report(total.map_or(0.0, |total| done as f32 / total.max(1) as f32))
    }

    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.0.fraction_bits.load(Relaxed))
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }
}
