//! Each workspace's panels, as the user has arranged them.

mod placement;
mod tree;
mod usual;

use std::collections::BTreeMap;
use std::path::PathBuf;

use epaint::Rect;

pub(crate) use placement::{Divider, Group, Placement, cut};
pub use tree::{Edge, Panel};

use super::{Studio, Workspace};
use crate::formats::{self, FileError, InFile};
use crate::project::UserFolders;
use tree::Layout;

/// Each acts on the workspace that is shown.
pub enum LayoutCommand {
    /// Brings a panel to the front, or back into the window.
    Show(Panel),
    Hide(Panel),
    /// With no edge, the panel joins the other's tabs.
    Dock {
        panel: Panel,
        beside: Panel,
        edge: Option<Edge>,
    },
    Resize {
        between: [Panel; 2],
        side_pt: f32,
        whole_pt: f32,
    },
    /// Gives one panel the whole window, or the others their places back.
    Maximise(Option<Panel>),
    Reset,
}

#[derive(Default)]
pub(super) struct Layouts {
    /// By the workspace's name. One that is missing has its usual layout.
    arranged: BTreeMap<String, Layout>,
    has_unsaved_change: bool,
    maximised: Option<Panel>,
}

impl Layouts {
    pub fn load(folders: &UserFolders) -> Result<Self, FileError> {
        let path = file_in(folders);
        if !path.exists() {
            return Ok(Self::default());
        }
        let bytes = std::fs::read(&path).in_file(&path)?;
        let mut arranged: BTreeMap<String, Layout> =
            serde_json::from_slice(&bytes).map_err(std::io::Error::from).in_file(&path)?;
        arranged.retain(|_, layout| layout.is_sound());
        Ok(Self { arranged, ..Self::default() })
    }

    pub fn save_if_changed(&mut self, folders: &UserFolders) -> Result<(), FileError> {
        if !std::mem::take(&mut self.has_unsaved_change) {
            return Ok(());
        }
        std::fs::create_dir_all(&folders.0).in_file(&folders.0)?;
        formats::save_json(&file_in(folders), &self.arranged)
    }

    pub fn restore_panels(&mut self) {
        self.maximised = None;
    }

    fn of(&self, workspace: Workspace) -> Layout {
        self.arranged.get(workspace.name()).cloned().unwrap_or_else(|| usual::layout(workspace))
    }

    fn keep(&mut self, workspace: Workspace, layout: Layout) {
        self.has_unsaved_change |= layout != self.of(workspace);
        if layout == usual::layout(workspace) {
            self.arranged.remove(workspace.name());
        } else {
            self.arranged.insert(workspace.name().into(), layout);
        }
    }
}

fn file_in(folders: &UserFolders) -> PathBuf {
    folders.0.join("layouts.json")
}

impl Studio {
    pub(super) fn apply_to_layout(&mut self, command: LayoutCommand) {
        let mut layout = self.layouts.of(self.workspace);
        self.layouts.maximised = None;
        match command {
            LayoutCommand::Show(panel) => layout.show(panel),
            LayoutCommand::Hide(panel) => layout.hide(panel),
            LayoutCommand::Dock { panel, beside, edge } => layout.dock(panel, beside, edge),
            LayoutCommand::Resize { between, side_pt, whole_pt } => layout.resize(between, side_pt, whole_pt),
            LayoutCommand::Maximise(panel) => self.layouts.maximised = panel,
            LayoutCommand::Reset => layout = usual::layout(self.workspace),
        }
        self.layouts.keep(self.workspace, layout);
    }

    pub(crate) fn maximised_panel(&self) -> Option<Panel> {
        self.layouts.maximised
    }

    /// Why a panel would have nothing to show in this workspace.
    pub(crate) fn why_panel_is_idle(&self, panel: Panel) -> Option<&'static str> {
        let has_one_line = self.document().lines().count() == 1;
        (panel == Panel::Lines && has_one_line && self.workspace != Workspace::Script)
            .then_some("The project has one line; the Script workspace adds more")
    }

    /// Whether a panel has a place in the window, in front or behind another.
    pub fn shows_panel(&self, panel: Panel) -> bool {
        self.why_panel_is_idle(panel).is_none() && self.layouts.of(self.workspace).panels().contains(&panel)
    }

    pub(crate) fn place_panels(&self, rect: Rect) -> Placement {
        if let Some(panel) = self.layouts.maximised {
            return Placement::of(&panel.into(), rect, &Panel::ALL);
        }
        let wanted =
            Vec::from_iter(Panel::ALL.into_iter().filter(|&panel| self.why_panel_is_idle(panel).is_none()));
        Placement::of(&self.layouts.of(self.workspace), rect, &wanted)
    }
}
