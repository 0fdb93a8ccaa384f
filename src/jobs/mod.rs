//! Long work, with progress and cancellation, for the window and the command line alike.

pub mod analyse;
pub mod animate;
pub mod batch;
pub mod character;
pub mod convert;
pub mod drop_in;
pub mod inspect;
pub mod monitor;
pub mod open;
pub mod render;
pub mod script;
pub mod sync;
mod task;

pub use task::Task;

use std::path::Path;

/// Puts a file's name before each of its warnings.
fn about(path: &Path, warnings: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    warnings.into_iter().map(move |warning| format!("{}: {warning}", path.display()))
}
