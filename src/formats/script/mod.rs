//! The writers' script: a spreadsheet with a row for each line.

mod choices;

pub use choices::{Field, ScriptChoices};
