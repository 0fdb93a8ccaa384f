//! The Controls panel: the controls of the chosen workspace.

mod act;
mod acting;
mod cast;
mod compose;
mod expression_sliders;
mod expressions;
mod keys;
mod layers;
mod line;
mod lines;
mod pose_editor;
mod poses;
mod recording;
mod selection;
mod takes;
mod tune;

use eframe::egui::{ScrollArea, Ui};

pub(super) use poses::Gallery;

use super::character::{self, CharacterView};
use super::{View, widgets};
use crate::studio::{Studio, Workspace};

pub(super) fn ui(
    ui: &mut Ui,
    studio: &Studio,
    view: &mut View,
    character: &mut CharacterView,
    gallery: &mut Gallery,
) {
    ScrollArea::vertical().id_salt(studio.workspace() as usize).auto_shrink(false).show(
        ui,
        |ui| match studio.workspace() {
            Workspace::Monitor => super::monitor::inspector_ui(ui, studio, view),
            Workspace::Tune => tune::ui(ui, studio),
            Workspace::Line => line::ui(ui, studio, view),
            Workspace::Script => cast::workspace_ui(ui, studio, view),
            Workspace::Poses => poses::ui(ui, studio, view, character, gallery),
            Workspace::Compose => compose::ui(ui, studio, view),
            Workspace::Act => act::ui(ui, studio, view),
            Workspace::Face => {
                if studio.document().has_cast() {
                    widgets::section(ui, "Character", true, |ui| cast::ui(ui, studio));
                }
                character::inspector_ui(ui, studio, view, character);
            }
        },
    );
}

pub(super) fn lines_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    lines::ui(ui, studio, view);
}
