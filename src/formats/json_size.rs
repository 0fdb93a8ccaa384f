//! Refusing JSON that would take too much memory as a tree. A short text can ask for a hundred times its length.

use super::FormatError;
use crate::face::image_file::MAX_BYTES;

/// About what a tree takes for each object, for each list, and for each further item of either.
const OBJECT_BYTES: u64 = 300;
const LIST_BYTES: u64 = 216;
const ITEM_BYTES: u64 = 72;

pub(super) fn check(json: &str) -> Result<(), FormatError> {
    let costs = [('{', OBJECT_BYTES), ('[', LIST_BYTES), (',', ITEM_BYTES)];
    let bytes: u64 = costs.into_iter().map(|(mark, bytes)| json.matches(mark).count() as u64 * bytes).sum();
    if bytes > MAX_BYTES as u64 {
        return Err(FormatError::invalid("its JSON decodes to more than the limit of 512 MB"));
    }
    Ok(())
}
