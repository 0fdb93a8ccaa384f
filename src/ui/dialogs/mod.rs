//! Dialogs that stop the rest of the window until they are answered.

mod export;
mod fit;
mod questions;
mod render;
mod script;
mod search;
mod shortcuts;
mod sound_device;
mod stream;

use eframe::egui::{Id, Ui};

pub(super) use search::Search;

use super::View;
use super::character::CharacterView;
use super::view::Dialog;
use super::widgets::{self, Leaving};
use crate::studio::{FitCommand, SoundCommand, Studio};

pub(super) fn ui(ui: &Ui, studio: &Studio, view: &mut View, character: &mut CharacterView) {
    if let Some(mut dialog) = view.dialog.take() {
        let id = Id::unique("dialog").with(std::mem::discriminant(&dialog));
        let leaving = widgets::modal_ui(ui, id, &mut |ui| {
            ui.spacing_mut().item_spacing.y = 7.0;
            match &mut dialog {
                Dialog::Export(request) => export::ui(ui, request, studio, view),
                Dialog::Render(options) => render::ui(ui, options, character.camera, studio, view),
                Dialog::Fit { is_close_up } => fit::ui(ui, is_close_up, studio, view, character),
                Dialog::SoundDevice => sound_device::ui(ui, studio),
                Dialog::Stream => stream::ui(ui, studio),
                Dialog::Search(search) => search::ui(ui, search, studio, view),
                Dialog::Shortcuts => shortcuts::ui(ui),
            }
        });
        // A stray click must not lose choices or a fit, but a list holds neither.
        let is_a_list = matches!(dialog, Dialog::Search(_) | Dialog::Shortcuts);
        if leaving == Some(Leaving::Closed) || (is_a_list && leaving.is_some()) {
            studio.send(SoundCommand::EndCalibration);
            studio.send(FitCommand::Discard);
        } else {
            view.dialog = Some(dialog);
        }
    }
    questions::ui(ui, studio, view);
}
