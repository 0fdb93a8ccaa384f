//! What the window remembers that is no part of the studio: what is picked, the zoom, and open dialogs.

use super::dialogs::Search;
use super::file_picker::FilePicker;
use crate::channel::Channel;
use crate::engine::Region;
use crate::jobs::render;
use crate::studio::{ExportRequest, TimeWindow};
use crate::track::Viseme;

pub(super) enum Dialog {
    Export(ExportRequest),
    Render(render::Options),
    Fit { is_close_up: bool },
    SoundDevice,
    Stream,
    Search(Search),
    Shortcuts,
}

pub struct View {
    /// The part of the line that the timeline shows.
    pub timeline: TimeWindow,
    pub picker: FilePicker,
    /// The region whose channels and weights are shown.
    pub(super) region: Region,
    /// The channel that is being explained.
    pub(super) channel: Option<Channel>,
    /// Whether the channels that the face lacks have meters too.
    pub(super) meters_every_channel: bool,
    /// The pose that is being edited.
    pub(super) viseme: Viseme,
    pub(super) link_sides: bool,
    pub(super) shows_spectrogram: bool,
    /// The face alone fills the screen.
    pub(super) is_full_screen: bool,
    pub(super) last_export: ExportRequest,
    pub(super) dialog: Option<Dialog>,
}

impl Default for View {
    fn default() -> Self {
        Self {
            timeline: TimeWindow::default(),
            picker: FilePicker::default(),
            region: Region::Mouth,
            channel: None,
            meters_every_channel: false,
            viseme: Viseme::Aa,
            link_sides: true,
            shows_spectrogram: false,
            is_full_screen: false,
            last_export: ExportRequest::default(),
            dialog: None,
        }
    }
}
