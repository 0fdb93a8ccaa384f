//! What a project remembers of the writers' script, so that importing it again keeps hand work.

use std::path::PathBuf;

use crate::formats::script::ScriptChoices;

/// The script that was last imported, and how it was read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScriptSource {
    pub path: PathBuf,
    /// Where recordings are looked for before the script's own folder.
    pub audio_folder: Option<PathBuf>,
    pub choices: ScriptChoices,
}

/// What the script last said of a line. Where the line now differs from that, someone changed it by hand.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scripted {
    pub character: String,
    pub text: String,
    pub emotion: String,
    /// The file that its row led to, or where that was expected.
    pub recording: Option<PathBuf>,
    /// That file was not there, and the line has its track from another.
    pub names_missing_take: bool,
}
