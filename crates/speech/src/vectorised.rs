//! Runs plain loops on the processor's widest vectors.

use rten_simd::{Isa, SimdOp};

struct Work<F>(F);

impl<T, F: FnOnce() -> T> SimdOp for Work<F> {
    type Output = T;

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) -> T {
        self.0()
    }
}

/// `work` is compiled for each kind of processor, as far as it is `#[inline(always)]`. Rust neither fuses nor
/// reorders floating-point operations, so all kinds give the same result.
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    Work(work).dispatch()
}
