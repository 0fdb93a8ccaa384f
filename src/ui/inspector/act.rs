//! The Act workspace: directing the performance by hand.

use eframe::egui::Ui;

use super::{acting, expressions, keys, layers, selection};
use crate::studio::Studio;
use crate::ui::View;
use crate::ui::widgets::section;

pub(super) fn ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    // Its buttons change the selection, and would move from under the pointer if they came after it.
    section(ui, "This line's acting", true, |ui| acting::line_ui(ui, studio, view));
    section(ui, "Selection", true, |ui| selection::ui(ui, studio, view));
    if !studio.has_selected_keys() {
        section(ui, "Hand keys", true, |ui| keys::ui(ui, studio, view));
    }
    section(ui, "Expressions", true, |ui| expressions::ui(ui, studio, view));
    section(ui, "Layers", true, |ui| layers::ui(ui, studio, view));
    section(ui, "The character's acting", true, |ui| acting::character_ui(ui, studio));
}
