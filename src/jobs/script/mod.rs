//! Making many lines at once: from loose recordings, or from the writers' script.

mod casting;
mod choice;
mod companions;
mod contest;
mod draft;
mod emotion;
mod entry;
mod finder;
mod import;
mod loose;
mod marks;
mod merge;
mod naming;
mod retakes;

pub use casting::FolderCast;
pub(crate) use casting::{character_called, common_folder, name_key};
pub use draft::{Draft, source_for};
pub use entry::{Entry, Status};
pub use import::{Import, Imported};
pub use loose::Script;
pub use retakes::{Retakes, find_retakes, line_named_as};
