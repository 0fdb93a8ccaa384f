//! What the studio needs answered before it can go on.

use eframe::egui::{Id, Modal, ScrollArea, Ui};

use super::{buttons_ui, cancel_ui, confirm_or_cancel_ui, frame};
use crate::engine::preset::Scale;
use crate::studio::{Discarding, Studio};
use crate::ui::widgets::{self, NumberRow};
use crate::ui::{Action, View};

pub(super) fn ui(ui: &Ui, studio: &mut Studio, view: &mut View) {
    let ask = |name: &str, content: &mut dyn FnMut(&mut Ui)| {
        let modal = Modal::new(Id::unique(name)).frame(frame(ui)).show(ui.ctx(), |ui| {
            ui.set_width(400.0);
            content(ui);
        });
        modal.should_close()
    };
    if view.picker.is_open() {
    } else if studio.abandoned.is_some() {
        if ask("recovery", &mut |ui| recovery_ui(ui, studio)) {
            studio.abandoned = None;
        }
    } else if studio.discarding.is_some() {
        if ask("unsaved", &mut |ui| unsaved_ui(ui, studio, view)) {
            studio.discarding = None;
        }
    } else if studio.choosing.is_some() && ask("choices", &mut |ui| choices_ui(ui, studio)) {
        studio.choosing = None;
    }
}

fn recovery_ui(ui: &mut Ui, studio: &mut Studio) {
    ui.heading("Restore unsaved work?");
    ui.label("Mouthpiece stopped before its lines and preset were saved. A copy was kept.");
    buttons_ui(ui, |ui| {
        if widgets::button(ui, widgets::primary(ui, "Restore"), "Open the copy", None) {
            studio.restore();
        }
        if widgets::text_button(ui, "Delete the copy", "The work is lost for good") {
            studio.abandoned.take().into_iter().for_each(|copy| copy.delete());
        }
        if widgets::text_button(ui, "Not now", "Offer it again at the next start (Esc)") {
            ui.close();
        }
    });
}

fn unsaved_ui(ui: &mut Ui, studio: &mut Studio, view: &mut View) {
    let is_about_lines =
        !matches!(studio.discarding, Some(Discarding::Edits(_))) && studio.project.needs_a_project_file();
    ui.heading("Save your changes?");
    ui.label(match is_about_lines {
        true => "The project has changes that are not saved.".into(),
        false => {
            format!("The preset “{}” has changes that are not saved.", studio.document().preset_origin.name())
        }
    });
    buttons_ui(ui, |ui| {
        if is_about_lines { Action::SaveProject } else { Action::SavePreset }.button_ui(
            ui,
            widgets::primary(ui, "Save"),
            studio,
            view,
        );
        if widgets::text_button(ui, "Discard", "Go on without saving them") {
            studio.discard();
        }
        cancel_ui(ui);
    });
}

fn choices_ui(ui: &mut Ui, studio: &mut Studio) {
    let Some(choosing) = &mut studio.choosing else { return };
    ui.heading(format!("Open {}", choosing.name));
    if !choosing.voices.is_empty() {
        ui.label("It has several voices or tiers. Which one is this line?");
        ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
            choosing
                .voices
                .iter()
                .for_each(|name| _ = ui.radio_value(&mut choosing.choices.voice, Some(name.clone()), name));
        });
    }
    if let Some(fps) = &mut choosing.choices.fps {
        ui.label("It counts in frames, but does not say how many make a second.");
        let scale = Scale { unit: "fps", usual: 8.0..=60.0, allowed: 1.0..=1000.0 };
        NumberRow {
            label: "Its frame rate",
            help: "The rate that it was exported at",
            scale: &scale,
            reset_to: 24.0,
        }
        .ui(ui, fps);
    }
    if confirm_or_cancel_ui(ui, "Open", None) {
        studio.open_as_chosen();
    }
}
