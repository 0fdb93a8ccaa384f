//! The editor of a preset's expressions.

use eframe::egui::{Button, Key, TextEdit, Ui};

use super::expression_sliders;
use crate::engine::Expression;
use crate::studio::{ExpressionCommand, Studio};
use crate::ui::widgets::{self, Dropdown};
use crate::ui::{Action, View};

pub(super) fn ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let open = studio.open_expression();
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        menu_ui(ui, open, studio);
        if widgets::text_button(ui, "New", "Build an expression with sliders") {
            studio.send(ExpressionCommand::New);
        }
        let help = "Make an expression of what the face does at the playhead, apart from speaking, blinking and looking around";
        if widgets::text_button(ui, "From this frame", help) {
            studio.send(ExpressionCommand::NewFromFrame);
        }
    });
    let Some(open) = open else {
        return widgets::hint(
            ui,
            "An expression is kept in the preset, and works as a cue, in commands and in games.",
        );
    };
    if matches!(open, Expression::Own(_)) {
        widgets::row_ui(ui, "Name", "What cues, commands and games call it", |ui| name_ui(ui, open, studio));
    }
    let pose = studio.preset().pose_of(open).unwrap_or_default();
    let stored = studio.stored_preset().pose_of(open).unwrap_or_default();
    ui.horizontal(|ui| {
        let mut is_shown = studio.preview().tried_expression() == Some(open);
        let help = "Show it alone on the face, until the playhead moves";
        if ui.checkbox(&mut is_shown, "Show alone").on_hover_text(help).changed() {
            studio.send(if is_shown { ExpressionCommand::Open(open) } else { ExpressionCommand::EndTrial });
        }
        ui.checkbox(&mut view.link_sides, "Link sides").on_hover_text("Edit left and right together");
    });
    ui.horizontal_wrapped(|ui| buttons_ui(ui, open, studio));
    if studio.preset().expressions != studio.stored_preset().expressions {
        ui.horizontal(|ui| {
            Action::SavePreset.button_ui(ui, Button::new("Save preset"), studio, view);
            widgets::hint(ui, "to have it in commands and games");
        });
    }
    if let Some(pose) = expression_sliders::ui(ui, &pose, &stored, view.link_sides, studio) {
        studio.send(ExpressionCommand::SetPose(pose));
    }
}

fn menu_ui(ui: &mut Ui, open: Option<Expression>, studio: &Studio) {
    let menu = Dropdown {
        name: "Edited expression",
        help: "Show an expression on the face, and change it",
        current: open.as_ref().map_or("Choose one", Expression::name),
        width_pt: 130.0,
    };
    let expressions =
        studio.preset().all_expressions().into_iter().filter(|&each| each != Expression::Neutral);
    if let Some(expression) = menu.choose(ui, expressions.map(|each| (each.name().into(), each))) {
        studio.send(ExpressionCommand::Open(expression));
    }
}

/// The name is taken when the field is left, since half of it may be another's.
fn name_ui(ui: &mut Ui, open: Expression, studio: &Studio) {
    let id = ui.scope_id().with(("typed name", open));
    let mut name = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| open.name().into());
    let field = ui.add(TextEdit::singleline(&mut name).desired_width(ui.available_width() - 32.0));
    widgets::name_for_readers(&field, || "Expression name".into());
    if field.lost_focus() {
        if !ui.input(|input| input.key_pressed(Key::Escape)) {
            studio.send(ExpressionCommand::Rename(name));
        }
    } else if ui.memory(|memory| memory.has_focus(field.id)) {
        ui.data_mut(|data| data.insert_temp(id, name));
    }
}

fn buttons_ui(ui: &mut Ui, open: Expression, studio: &Studio) {
    ui.spacing_mut().item_spacing.x = 3.0;
    if widgets::text_button(
        ui,
        "Use as a cue",
        "Put it on the emotion lane, over the selected blocks or from the playhead",
    ) {
        studio.send(ExpressionCommand::UseAsCue);
    }
    if widgets::text_button(ui, "Duplicate", "Start another expression from this one") {
        studio.send(ExpressionCommand::Duplicate);
    }
    let (label, help) = match open {
        Expression::Own(_) => {
            ("Delete expression", "Remove it from the preset, and its cues from this character's lines")
        }
        _ => ("Reset expression", "Go back to the built-in expression"),
    };
    let why_disabled =
        if studio.preset().expressions.contains_key(&open) { None } else { Some("It is unchanged") };
    if widgets::button(ui, Button::new(label), help, why_disabled) {
        studio.send(ExpressionCommand::Delete);
    }
}
