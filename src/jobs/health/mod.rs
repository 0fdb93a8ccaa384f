//! What is wrong with each line of a project, for the table of lines and the report of problems.

mod judge;
mod recordings;
mod survey;

pub(crate) use judge::Judge;
pub use recordings::Condition;
pub(crate) use recordings::{Checked, Recordings};
#[cfg(feature = "studio")]
pub(crate) use recordings::{Found, Round};
pub use survey::Survey;

use super::line;
use crate::project::{Change, Line, Standing};

/// What is wrong with one line, and how it stands to its approval.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Health {
    pub recording: Condition,
    pub has_no_track: bool,
    /// Its track is from a file, and seems to be for another recording. Approval says that it is right.
    pub has_wrong_length: bool,
    pub never_moves: bool,
    /// Its text was not found in its recording.
    pub has_other_words: bool,
    /// Lost shapes, too-short shapes and doubts, under its character's preset and on its frames.
    pub problems: usize,
    pub expected_error_percent: Option<u8>,
    pub standing: Standing,
}

/// What takes time to work out of a line, and holds until it or its character changes.
#[derive(Clone, Copy)]
pub(crate) struct Judged {
    pub problems: usize,
    /// By what the project holds.
    pub standing: Standing,
}

impl Health {
    pub(crate) fn new(line: &Line, recording: Condition, judged: Judged, has_other_words: bool) -> Self {
        let standing = match (judged.standing, recording) {
            (Standing::Approved, Condition::Retake) => Standing::Lapsed(Change::Take),
            (Standing::Approved, Condition::NewTimings) => Standing::Lapsed(Change::Work),
            (standing, _) => standing,
        };
        Self {
            recording,
            has_no_track: line.track.events().is_empty(),
            has_wrong_length: standing != Standing::Approved && line::has_wrong_length(line),
            never_moves: line.track.never_moves(),
            has_other_words,
            problems: judged.problems,
            expected_error_percent: line.track.expected_error_percent,
            standing,
        }
    }

    /// The worst is the greatest. An edit leaves the expected error as it is, so it is approval that ends a line's turn.
    pub(crate) fn badness(self) -> impl Ord {
        let faults = (
            self.recording,
            self.has_no_track,
            self.has_wrong_length,
            self.never_moves,
            self.has_other_words,
        );
        let needs_a_look = self.problems > 0 && self.standing != Standing::Approved;
        (
            faults,
            needs_a_look,
            self.standing != Standing::Approved,
            self.expected_error_percent,
            self.problems,
        )
    }
}
