//! Which kind of work the window is arranged for.

use super::Studio;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workspace {
    Tune,
    Line,
    Poses,
    Compose,
    Face,
    Monitor,
    Act,
    Script,
}

impl Workspace {
    /// In the order of their keys.
    pub const ALL: [Self; 8] = [
        Self::Tune,
        Self::Line,
        Self::Poses,
        Self::Compose,
        Self::Face,
        Self::Monitor,
        Self::Act,
        Self::Script,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tune => "Tune",
            Self::Line => "Line",
            Self::Poses => "Poses",
            Self::Compose => "Compose",
            Self::Face => "Face",
            Self::Monitor => "Monitor",
            Self::Act => "Act",
            Self::Script => "Script",
        }
    }

    pub(crate) fn purpose(self) -> &'static str {
        match self {
            Self::Tune => "Sync, intensity, smoothing and the clock",
            Self::Line => "Edit the track, align a transcript and fix sync",
            Self::Poses => "What each of the 15 visemes does to the face",
            Self::Compose => "Emotion, and how the layers share each region",
            Self::Face => "The character that the line plays on",
            Self::Monitor => "Watch a running game, and find why it is out of sync",
            Self::Act => "Direct blinks, glances, expressions and any curve",
            Self::Script => "All the project's lines, and who speaks them",
        }
    }
}

impl Studio {
    pub fn workspace(&self) -> Workspace {
        self.workspace
    }

    pub(crate) fn is_monitoring(&self) -> bool {
        self.workspace == Workspace::Monitor
    }

    pub(super) fn show_workspace(&mut self, workspace: Workspace) {
        if workspace != self.workspace {
            self.layouts.restore_panels();
        }
        self.workspace = workspace;
        if workspace != Workspace::Poses {
            self.preview.release_pose();
        }
    }

    /// Brings up the selection's controls, unless the user is at some other work that a selection serves.
    pub(super) fn show_line_editor(&mut self) {
        if self.workspace == Workspace::Tune {
            self.show_workspace(Workspace::Line);
        }
    }

    /// For when something was opened that the monitor would hide.
    pub(super) fn leave_monitor(&mut self) {
        if self.is_monitoring() {
            self.show_workspace(Workspace::Tune);
        }
    }
}
