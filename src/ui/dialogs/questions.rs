//! What the studio needs answered before it can go on.

use std::path::Path;

use eframe::egui::{Id, ScrollArea, Ui};

use crate::engine::preset::Scale;
use crate::jobs::line::file_name;
use crate::studio::{Answer, Choosing, Conflict, Question, SharedFile, Studio};
use crate::ui::widgets::{self, Leaving, NumberRow, buttons_ui, cancel_ui};
use crate::ui::{Action, View};

pub(super) fn ui(ui: &Ui, studio: &Studio, view: &mut View) {
    let Some(question) = studio.question() else { return };
    if view.picker.is_open() {
        return;
    }
    let id = Id::unique("question").with(std::mem::discriminant(&question));
    let leaving = widgets::modal_ui(ui, id, &mut |ui| {
        ui.set_width(420.0);
        match &question {
            Question::Recovery => recovery_ui(ui, studio),
            Question::Conflict(conflict) => conflict_ui(ui, conflict, studio, view),
            Question::UnsavedProject => unsaved_ui(ui, "The project", Action::SaveProject, studio, view),
            Question::UnsavedPreset(name) => {
                unsaved_ui(ui, &format!("The preset “{name}”"), Action::SavePreset, studio, view)
            }
            Question::UnsavedSetup(path) => unsaved_setup_ui(ui, path, studio),
            Question::Unfinished(title) => unfinished_ui(ui, title, studio),
            Question::Script(review) => super::script::ui(ui, review, studio, view),
            Question::Choices(choosing) => choices_ui(ui, choosing, studio),
        }
    });
    if leaving == Some(Leaving::Closed) {
        studio.send(Answer::Cancel);
    }
}

fn recovery_ui(ui: &mut Ui, studio: &Studio) {
    ui.heading("Restore unsaved work?");
    ui.label("Mouthpiece stopped before its lines and preset were saved. A copy was kept.");
    buttons_ui(ui, |ui| {
        if widgets::button(ui, widgets::primary(ui, "Restore"), "Open the copy", None) {
            studio.send(Answer::Restore);
        }
        if widgets::text_button(ui, "Delete the copy", "The work is lost for good") {
            studio.send(Answer::DeleteCopy);
        }
        if widgets::text_button(ui, "Not now", "Offer it again at the next start (Esc)") {
            ui.close();
        }
    });
}

fn conflict_ui(ui: &mut Ui, conflict: &Conflict, studio: &Studio, view: &mut View) {
    let (subject, save_as) = match conflict.file {
        SharedFile::Project(_) => ("project", Some(Action::SaveProjectAs)),
        SharedFile::Preset(id) if id == studio.character().id => ("preset", Some(Action::SavePresetAs)),
        SharedFile::Preset(_) => ("preset", None),
        SharedFile::Setup(_) => ("face's setup", None),
    };
    let saves_now = conflict.stopped_a_save || matches!(conflict.file, SharedFile::Setup(_));
    let name = file_name(&conflict.path);
    if studio.is_change_uncertain(conflict) {
        ui.heading(format!("Save over {name}?"));
        ui.label("It differs from the project's copy. If you tuned the copy and did not save the preset, choose Keep mine. \
             If the file has been changed since, that loses its changes.");
    } else {
        ui.heading(format!("{name} has changed on disk"));
        ui.label(format!(
            "The {subject} here differs from it too, so keeping one loses the other's changes."
        ));
    }
    widgets::hint(ui, conflict.path.display().to_string());
    buttons_ui(ui, |ui| {
        if let Some(action) = save_as {
            action.button_ui(ui, widgets::primary(ui, "Save mine as…"), studio, view);
        }
        if widgets::text_button(ui, "Take theirs", "Load the file in place of what is here") {
            studio.send(Answer::TakeTheirs);
        }
        let help =
            if saves_now { "Write what is here over the file" } else { "The next save writes over the file" };
        if widgets::text_button(ui, "Keep mine", help) {
            studio.send(Answer::KeepMine);
        }
        if widgets::text_button(ui, "Not now", "Change neither. Saving asks again. (Esc)") {
            ui.close();
        }
    });
}

fn unsaved_ui(ui: &mut Ui, subject: &str, save: Action, studio: &Studio, view: &mut View) {
    ui.heading("Save your changes?");
    ui.label(format!("{subject} has changes that are not saved."));
    buttons_ui(ui, |ui| {
        save.button_ui(ui, widgets::primary(ui, "Save"), studio, view);
        discard_or_cancel_ui(ui, studio);
    });
}

fn unsaved_setup_ui(ui: &mut Ui, path: &Path, studio: &Studio) {
    ui.heading("Save your changes?");
    ui.label(format!("Bindings or anchors could not be saved in {}.", path.display()));
    buttons_ui(ui, |ui| {
        if widgets::button(ui, widgets::primary(ui, "Try again"), "Save them, and go on", None) {
            studio.send(Answer::SaveSetups);
        }
        discard_or_cancel_ui(ui, studio);
    });
}

fn discard_or_cancel_ui(ui: &mut Ui, studio: &Studio) {
    if widgets::text_button(ui, "Discard", "Go on without saving them") {
        studio.send(Answer::Discard);
    }
    cancel_ui(ui);
}

fn unfinished_ui(ui: &mut Ui, title: &str, studio: &Studio) {
    ui.heading("Stop the import?");
    ui.label(format!("{title} is not finished, and none of its lines would be kept."));
    if widgets::confirm_or_cancel_ui(ui, "Stop it", None) {
        studio.send(Answer::Discard);
    }
}

fn choices_ui(ui: &mut Ui, choosing: &Choosing, studio: &Studio) {
    let mut choices = choosing.choices.clone();
    let mut changed = false;
    ui.heading(format!("Open {}", choosing.name));
    if !choosing.voices.is_empty() {
        ui.label("It has several voices or tiers. Which one is this line?");
        ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
            for name in &choosing.voices {
                changed |= ui.radio_value(&mut choices.voice, Some(name.clone()), name).changed();
            }
        });
    }
    if let Some(fps) = &mut choices.fps {
        ui.label("It counts in frames, but does not say how many make a second.");
        let scale = &Scale { unit: "fps", usual: 8.0..=60.0, allowed: 1.0..=1000.0 };
        let row = NumberRow {
            label: "Its frame rate",
            help: "The rate that it was exported at",
            scale,
            reset_to: 24.0,
        };
        changed |= row.ui(ui, fps);
    }
    if changed {
        studio.send(Answer::Choose(choices));
    }
    if widgets::confirm_or_cancel_ui(ui, "Open", None) {
        studio.send(Answer::OpenAsChosen);
    }
}
