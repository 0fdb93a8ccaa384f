//! The Act workspace: changing the performance by hand.

use eframe::egui::Ui;

use super::{keys, selection};
use crate::studio::Studio;
use crate::ui::View;
use crate::ui::widgets::section;

pub(super) fn ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    section(ui, "Selection", true, |ui| selection::ui(ui, studio, view));
    if !studio.has_selected_keys() {
        section(ui, "Hand keys", true, |ui| keys::ui(ui, studio, view));
    }
}
