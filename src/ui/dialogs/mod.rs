//! Dialogs that stop the rest of the window until they are answered.

mod export;
mod shortcuts;
mod sound_device;
mod stream;

use eframe::egui::{Align, Frame, Id, Layout, Modal, Ui};

use super::{Action, View, widgets};
use crate::studio::Studio;

pub(super) enum Dialog {
    Export(export::Choice),
    Render(crate::jobs::render::Options),
    SoundDevice,
    Stream,
    Shortcuts,
}

impl Dialog {
    pub fn export() -> Self {
        Self::Export(export::Choice::default())
    }
}

pub(super) fn frame(ui: &Ui) -> Frame {
    Frame::popup(ui.style()).inner_margin(16).corner_radius(8)
}

pub(super) fn ui(ui: &Ui, studio: &mut Studio, view: &mut View) {
    if let Some(mut dialog) = view.dialog.take() {
        let modal = Modal::new(Id::unique("dialog").with(std::mem::discriminant(&dialog)))
            .frame(frame(ui))
            .show(ui.ctx(), |ui| {
                ui.spacing_mut().item_spacing.y = 7.0;
                match &mut dialog {
                    Dialog::Export(choice) => export::ui(ui, choice, studio, view),
                    Dialog::Render(options) => super::character::render_dialog::ui(ui, options, studio, view),
                    Dialog::SoundDevice => sound_device::ui(ui, studio),
                    Dialog::Stream => stream::ui(ui, studio),
                    Dialog::Shortcuts => shortcuts::ui(ui),
                }
            });
        if modal.should_close() {
            studio.sound.end_calibration(studio.now());
        } else {
            view.dialog = Some(dialog);
        }
    }
    if studio.discarding.is_some() && !view.picker.is_open() {
        let modal = Modal::new(Id::unique("unsaved"))
            .frame(frame(ui))
            .show(ui.ctx(), |ui| unsaved_ui(ui, studio, view));
        if modal.should_close() {
            studio.discarding = None;
        }
    }
}

/// A row of buttons at the right; the first one added is the rightmost.
pub(super) fn buttons_ui<T>(ui: &mut Ui, buttons: impl FnOnce(&mut Ui) -> T) -> T {
    ui.add_space(8.0);
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner).inner
}

fn cancel_ui(ui: &mut Ui) {
    if widgets::text_button(ui, "Cancel", "Close this without changing anything (Esc)") {
        ui.close();
    }
}

/// Returns whether `verb` was clicked.
pub(super) fn confirm_or_cancel_ui(ui: &mut Ui, verb: &str, why_disabled: Option<&str>) -> bool {
    buttons_ui(ui, |ui| {
        let confirmed = widgets::button(ui, widgets::primary(ui, verb), "Go ahead", why_disabled);
        cancel_ui(ui);
        confirmed
    })
}

fn close_ui(ui: &mut Ui) {
    if buttons_ui(ui, |ui| widgets::text_button(ui, "Close", "Close this (Esc)")) {
        ui.close();
    }
}

fn unsaved_ui(ui: &mut Ui, studio: &mut Studio, view: &mut View) {
    ui.set_width(380.0);
    ui.heading("Save your changes?");
    ui.label(format!(
        "The preset “{}” has changes that are not saved.",
        studio.document().preset_origin.name()
    ));
    buttons_ui(ui, |ui| {
        Action::SavePreset.button_ui(ui, widgets::primary(ui, "Save"), studio, view);
        if widgets::text_button(ui, "Discard", "Go on without saving them") {
            studio.discard();
        }
        cancel_ui(ui);
    });
}
