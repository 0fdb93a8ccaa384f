//! Counting a model's memory against the limit, before it is taken.

use std::cell::Cell;
use std::path::Path;

use crate::face::image_file::MAX_BYTES;
use crate::formats::FormatError;

/// What may be read on the way to a model. Primitives often share data, so it is more than a model may keep.
pub(super) const MAX_PASSING_BYTES: usize = MAX_BYTES.saturating_mul(8);

pub(super) struct Budget {
    /// `None` once it has been asked for more than it had.
    left: Cell<Option<usize>>,
}

impl Budget {
    pub fn new(bytes: usize) -> Self {
        Self { left: Cell::new(Some(bytes)) }
    }

    pub fn spend(&self, count: usize, bytes_each: usize) -> Result<(), FormatError> {
        self.left.set(Some(self.left_after(count, bytes_each)?));
        Ok(())
    }

    /// As [`Self::spend`], for what is spent later or is soon let go.
    pub fn check(&self, count: usize, bytes_each: usize) -> Result<(), FormatError> {
        self.left_after(count, bytes_each).map(drop)
    }

    pub fn check_file(&self, path: &Path) -> Result<(), FormatError> {
        let bytes = usize::try_from(path.metadata()?.len()).unwrap_or(usize::MAX);
        self.check(bytes, 1).or(Err(FormatError::invalid("it takes the model over the limit of 512 MB")))
    }

    fn left_after(&self, count: usize, bytes_each: usize) -> Result<usize, FormatError> {
        let left = count.checked_mul(bytes_each).and_then(|bytes| self.left.get()?.checked_sub(bytes));
        left.ok_or_else(|| {
            self.left.set(None);
            over_the_limit()
        })
    }

    pub fn is_overdrawn(&self) -> bool {
        self.left.get().is_none()
    }
}

pub(super) fn over_the_limit() -> FormatError {
    FormatError::invalid("it decodes to more than the limit of 512 MB")
}
