//! What is said of an agent besides its findings: how far it could be judged, and what was assumed.

use super::Agent;
use crate::link::diagnosis::FaceTiming;
use crate::link::monitor::preset::PresetSource;

/// Jitter, the slowest of the clock's faults to show apart from drift, takes this much playback.
const JUDGED_AFTER_S: f64 = 4.0;

/// Having no finding is good news only once there has been a chance of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    TooEarly,
    /// The notes name something that keeps it from being checked.
    Unchecked,
    Healthy {
        played_s: f64,
    },
    Faulty,
}

impl Standing {
    /// As `--json` gives it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::TooEarly => "too_early",
            Self::Unchecked => "unchecked",
            Self::Healthy { .. } => "healthy",
            Self::Faulty => "faulty",
        }
    }
}

impl std::fmt::Display for Standing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::TooEarly => f.write_str("Too little speech has been played to judge it."),
            Self::Unchecked => f.write_str("It cannot be judged, for the reason below."),
            Self::Healthy { played_s } => {
                write!(f, "Nothing wrong has been found in {played_s:.0} s of playback.")
            }
            Self::Faulty => f.write_str("Something is wrong."),
        }
    }
}

impl Agent {
    pub fn standing(&self) -> Standing {
        let played_s = self.conclusions.played_s;
        let awaits_face = self.applied.is_some() && self.conclusions.face_timing == FaceTiming::Unknown;
        if !self.findings().is_empty() {
            Standing::Faulty
        } else if self.obstacles().next().is_some() {
            Standing::Unchecked
        } else if played_s < JUDGED_AFTER_S || awaits_face {
            Standing::TooEarly
        } else {
            Standing::Healthy { played_s }
        }
    }

    /// What keeps it from being judged, then what the game does not send and what is assumed in its place.
    pub fn notes(&self) -> Vec<&'static str> {
        let assumptions = [
            (
                self.doubts.rate && self.playback.has_started(),
                "This turn's start was missed, so its sample rate is a guess and it is not diagnosed.",
            ),
            (self.correction_s.is_none(), "No /clock: lead and output latency are taken as 0."),
            (self.preset.source == PresetSource::Assumed, "No /preset: the game is taken to play reference."),
            (
                self.preset.source == PresetSource::Unreadable,
                "Its /preset cannot be read, so the game is taken to play reference.",
            ),
            (self.applied.is_none(), "No /weights: the face is simulated, and its timing cannot be checked."),
            (self.layers.0.iter().all(Option::is_none), "No /layer: emotion and custom are taken as empty."),
            (
                self.findings().is_empty() && !self.conclusions.has_judged_drift,
                "Drift has not been judged yet: that takes a minute of playback.",
            ),
        ];
        self.obstacles().chain(that_apply(assumptions)).collect()
    }

    fn obstacles(&self) -> impl Iterator<Item = &'static str> {
        let has_visemes = self.history.turns().iter().any(|turn| !turn.batches.is_empty());
        that_apply([
            (
                self.playback.has_started() && !has_visemes,
                "Positions arrive but no visemes: the voice sends none. Turn on its viseme output.",
            ),
            (
                self.doubts.clock,
                "A /clock message may have been missed, so lateness is not judged until one arrives.",
            ),
            (
                self.doubts.time,
                "Its time is a float that has grown too coarse, so its clock is not diagnosed. Send a double.",
            ),
            (
                self.conclusions.face_timing == FaceTiming::Unrelated,
                "Its jawOpen does not follow the visemes at any lag up to 800 ms, so the face's timing is not \
                 judged. Check that the face is bound, and that the preset is the right one.",
            ),
        ])
    }
}

fn that_apply<const N: usize>(notes: [(bool, &'static str); N]) -> impl Iterator<Item = &'static str> {
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note))
}
