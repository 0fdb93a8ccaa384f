//! What the window remembers that is no part of the document: selections, zoom and open dialogs.

use super::character::CharacterView;
use super::dialogs::Dialog;
use super::file_picker::FilePicker;
use super::inspector::Gallery;
use super::timeline::Timeline;
use crate::channel::Channel;
use crate::engine::Region;
use crate::track::Viseme;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workspace {
    Tune,
    Line,
    Poses,
    Compose,
    Face,
    Monitor,
}

impl Workspace {
    pub const ALL: [Self; 6] =
        [Self::Tune, Self::Line, Self::Poses, Self::Compose, Self::Face, Self::Monitor];

    /// Its name, and what it is for.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Tune => ("Tune", "Sync, intensity, smoothing and the clock"),
            Self::Line => {
                ("Line", "Edit the track, align a transcript, fix sync, and list the project's lines")
            }
            Self::Poses => ("Poses", "What each of the 15 visemes does to the face"),
            Self::Compose => ("Compose", "Emotion, and how the layers share each region"),
            Self::Monitor => ("Monitor", "Watch a running game, and find why it is out of sync"),
            Self::Face => ("Face", "The character that the line plays on"),
        }
    }
}

pub struct View {
    pub workspace: Workspace,
    /// The region whose channels and weights are shown.
    pub region: Region,
    /// The channel that is being explained.
    pub channel: Option<Channel>,
    /// The pose that is being edited.
    pub viseme: Viseme,
    pub link_sides: bool,
    pub worst_lines_first: bool,
    pub last_export: crate::studio::ExportRequest,
    pub timeline: Timeline,
    pub feed_timeline: Timeline,
    pub picker: FilePicker,
    pub character: CharacterView,
    pub(super) dialog: Option<Dialog>,
    pub(super) gallery: Gallery,
}

impl Default for View {
    fn default() -> Self {
        Self {
            workspace: Workspace::Tune,
            region: Region::Mouth,
            channel: None,
            viseme: Viseme::Aa,
            link_sides: true,
            worst_lines_first: false,
            last_export: Default::default(),
            timeline: Timeline::default(),
            feed_timeline: Timeline::default(),
            picker: FilePicker::default(),
            character: CharacterView::default(),
            dialog: None,
            gallery: Gallery::default(),
        }
    }
}

impl View {
    pub fn is_monitoring(&self) -> bool {
        self.workspace == Workspace::Monitor
    }
}
