//! Reading the files that were asked for, and sorting them by what they are.

use std::path::{Path, PathBuf};

use crate::formats::script::is_script;
use crate::formats::{Choices, FileError};
use crate::jobs::line::is_recording;
use crate::jobs::monitor::Capture;
use crate::jobs::open::{self, Opened};
use crate::jobs::script::{Script, common_folder};
use crate::progress::Progress;
use crate::project::file::{self, Loaded};

/// Files that are to be opened together.
#[derive(Clone, Debug, Default)]
pub(in crate::studio) struct Request {
    pub(super) paths: Vec<PathBuf>,
    /// The user's answers about them, once given.
    pub(super) choices: Option<Choices>,
    /// Even one recording is a line to add, and not one to look at in place of the present one.
    pub(super) adds_lines: bool,
}

/// What the files of a request turned out to be.
#[derive(Default)]
pub(super) struct Found {
    pub captures: Vec<PathBuf>,
    pub project: Option<Loaded>,
    pub script: Option<Script>,
    /// The writers' spreadsheet, and any folder of recordings that came with it.
    pub sheet: Option<(PathBuf, Option<PathBuf>)>,
    /// All the rest. With a project they are left to be opened into it.
    pub others: Vec<PathBuf>,
    pub opened: Opened,
}

impl Request {
    pub(super) fn read(&self, progress: &Progress) -> Result<Found, FileError> {
        let (captures, mut others): (Vec<_>, Vec<_>) =
            self.paths.iter().cloned().partition(|path| Capture::is_in(path));
        if let Some(index) = others.iter().position(|path| file::is_project(path)) {
            let project = Some(file::load(&others.remove(index))?);
            return Ok(Found { captures, project, others, ..Found::default() });
        }
        let sheet = take_sheet(&mut others)?;
        let (script, others) = Script::find(&others, if self.adds_lines { 1 } else { 2 })?;
        let opened = open::open(&others, &self.choices.clone().unwrap_or_default(), progress)?;
        Ok(Found { captures, project: None, script, sheet, others, opened })
    }
}

/// Takes a spreadsheet out of some files, with the folder or the recordings that it is for.
fn take_sheet(paths: &mut Vec<PathBuf>) -> Result<Option<(PathBuf, Option<PathBuf>)>, FileError> {
    let sheets = Vec::from_iter(paths.extract_if(.., |path| is_script(path)));
    let sheet = match &sheets[..] {
        [] => return Ok(None),
        [sheet] => sheet.clone(),
        [_, second, ..] => {
            return Err(FileError::new(
                second,
                "it is a script, and so is another of the files; open one at a time",
            ));
        }
    };
    let is_audio = |path: &mut PathBuf| if path.is_dir() { holds_audio(path) } else { is_recording(path) };
    let audio = Vec::from_iter(paths.extract_if(.., is_audio));
    Ok(Some((sheet, folder_of(&audio))))
}

/// The deepest folder that is, or holds, all of some files and folders.
pub(super) fn folder_of(paths: &[PathBuf]) -> Option<PathBuf> {
    let as_file = |path: &PathBuf| {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.clone());
        if path.is_dir() { path.join("*") } else { path }
    };
    let files = Vec::from_iter(paths.iter().map(as_file));
    (!files.is_empty()).then(|| common_folder(files.iter().map(PathBuf::as_path)).to_owned())
}

fn holds_audio(folder: &Path) -> bool {
    Script::find(&[folder.to_owned()], 1).is_ok_and(|(script, _)| script.is_some())
}
