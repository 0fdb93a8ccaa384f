//! One row of a script, with its line and the take that it leads to.

use std::path::Path;

use super::choice::{Choice, Chooser, Offer};
use super::finder::real_path;
use crate::formats::script::ScriptRow;
use crate::jobs::line::Rivalry;
use crate::project::{Line, LineId, Scripted, Takes};

/// How a row stands to the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    New,
    /// The script has changed since its line was last imported.
    Changed,
    Unchanged,
}

/// A row that is, or is to be, a line.
#[derive(Clone, Debug)]
pub struct Entry {
    pub row: ScriptRow,
    pub id: LineId,
    pub status: Status,
    /// What it says, with the recording that it leads to.
    pub scripted: Scripted,
    pub takes: Takes,
    /// Why it has no recording, if it has none.
    pub lack: Option<String>,
}

impl Entry {
    /// `expected` is where its recording would be, if there is none yet.
    pub(super) fn new(id: LineId, offer: &Offer, expected: &Path, chooser: &Chooser) -> Self {
        let Offer { row, line, .. } = *offer;
        let Choice { recording, takes } = chooser.choose(offer);
        let missing = || match row.audio.as_str() {
            "" => "its audio is missing: no file is named after its id".into(),
            audio => format!("its audio is missing: {audio}"),
        };
        let lack = recording
            .is_none()
            .then(|| Rivalry::stored_in(&takes).map_or_else(missing, |rivalry| rivalry.cause));
        // Expecting a file that is there, and is another row's, would take it after all.
        let awaited = || {
            let earlier = line.and_then(|line| line.scripted.as_ref()?.recording.as_deref());
            let path = earlier.filter(|path| chooser.fits(row, path)).unwrap_or(expected);
            (!path.exists()).then(|| real_path(path))
        };
        let has_old_take = |line: &Line| {
            let is_another_file = line.recording_path().is_some_and(|path| !chooser.fits(row, path));
            line.awaits_retake() || (is_another_file && !line.awaits_recording())
        };
        let scripted = Scripted {
            names_missing_take: recording.is_none() && line.is_some_and(has_old_take),
            character: row.character.clone(),
            text: row.text.clone(),
            emotion: row.emotion.clone(),
            recording: recording.or_else(awaited),
        };
        let status = match line {
            None => Status::New,
            Some(line) if line.scripted.as_deref() == Some(&scripted) && line.takes == takes => {
                Status::Unchanged
            }
            Some(_) => Status::Changed,
        };
        Self { row: row.clone(), id, status, scripted, takes, lack }
    }

    /// Its row and its id, for messages.
    pub(super) fn subject(&self) -> String {
        format!("{} ({})", self.row.place(), self.id)
    }

    pub fn describe_lack(&self) -> Option<String> {
        Some(format!("{}: {}", self.subject(), self.lack.as_ref()?))
    }
}
