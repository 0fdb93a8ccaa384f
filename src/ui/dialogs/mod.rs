//! Dialogs that stop the rest of the window until they are answered.

mod export;
mod questions;
mod shortcuts;
mod sound_device;
mod stream;

use eframe::egui::{Align, Frame, Id, Layout, Modal, Ui};

use super::{View, widgets};
use crate::studio::{ExportRequest, Studio};

pub(super) enum Dialog {
    Export(ExportRequest),
    Render(crate::jobs::render::Options),
    SoundDevice,
    Stream,
    Shortcuts,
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
    questions::ui(ui, studio, view);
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
