//! The right-hand panel: the controls of the chosen workspace.

mod compose;
mod layers;
mod line;
mod lines;
mod pose_editor;
mod poses;
mod selection;
mod tune;

use eframe::egui::{ScrollArea, Ui};

pub(super) use poses::Gallery;
pub(super) use selection::take_retype_keys;

use super::{View, Workspace, character};
use crate::studio::Studio;

pub(super) fn ui(ui: &mut Ui, studio: &mut Studio, view: &mut View) {
    if view.workspace != Workspace::Poses {
        studio.preview.switches.held = None;
    }
    ScrollArea::vertical().id_salt(view.workspace as usize).auto_shrink(false).show(ui, |ui| {
        match view.workspace {
            Workspace::Monitor => super::monitor::inspector_ui(ui, studio, view),
            Workspace::Tune => tune::ui(ui, studio),
            Workspace::Line => line::ui(ui, studio, view),
            Workspace::Poses => poses::ui(ui, studio, view),
            Workspace::Compose => compose::ui(ui, studio, view),
            Workspace::Face => character::inspector_ui(ui, studio, view),
        }
    });
}
