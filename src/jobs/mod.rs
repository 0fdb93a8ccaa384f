//! Long work, with progress and cancellation, for the window and the command line alike.

pub mod analyse;
pub mod animate;
pub mod batch;
pub mod character;
pub mod convert;
pub(crate) mod endings;
pub(crate) mod face_overrides;
pub mod fit;
mod folder;
pub mod health;
pub mod inspect;
pub mod layers;
pub mod line;
pub mod live;
pub mod monitor;
pub mod open;
pub mod render;
pub mod report;
pub mod rhubarb;
pub mod script;
pub mod sync;
mod task;
pub(crate) mod workers;

pub(crate) use task::Task;

use std::path::Path;

/// Puts a file's name before each of its warnings.
pub(crate) fn about(path: &Path, warnings: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    warnings.into_iter().map(move |warning| format!("{}: {warning}", path.display()))
}
