//! The controls of acting: the line's take, the character's manner, and a selected blink, glance or accent.

use std::ops::RangeInclusive;

use eframe::egui::{Button, DragValue, Ui};

use crate::engine::preset::{ActingSettings, ActingStyle, Scale};
use crate::engine::{ActingItem, Action as ItemAction, ItemKind, LineActing};
use crate::project::CharacterEdit;
use crate::studio::{ActingCommand, Studio, moved_to};
use crate::ui::widgets::{self, NumberRow, choice_ui, fields_where_ui, row_ui};
use crate::ui::{Action, View, controls};

pub(super) fn line_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let settings = &studio.preset().acting;
    if let Some(why) = studio.why_unacted().filter(|_| studio.preset().engine_compatible) {
        return widgets::hint(ui, why);
    } else if !settings.enabled {
        widgets::hint(
            ui,
            "This character's preset does not act, so the face does not blink, look around or nod.",
        );
        if widgets::button(ui, widgets::primary(ui, "Turn acting on"), "For all this character's lines", None)
        {
            studio.edit_character(CharacterEdit::SetActing(ActingSettings {
                enabled: true,
                ..settings.clone()
            }));
        }
        return;
    }
    let acting = &studio.line().inputs.acting;
    row_ui(ui, "Take", "Each number is another performance of this line. Hand work stays.", |ui| {
        let mut seed = acting.seed;
        let number = ui.add(DragValue::new(&mut seed).speed(0.05).update_while_editing(false));
        widgets::name_for_readers(&number, || "Take number".into());
        if number.on_hover_text("The seed, as --seed takes it. Type an earlier one to go back.").changed() {
            studio.send(ActingCommand::SetSeed(seed));
        }
        Action::AnotherTake.button_ui(ui, Button::new("Another take"), studio, view);
    });
    let name = |style: Option<ActingStyle>| match style {
        Some(style) => style.name().to_owned(),
        None => format!("the character's ({})", settings.style.name()),
    };
    let styles = [None].into_iter().chain(ActingStyle::ALL.map(Some)).map(|style| (name(style), style));
    let help = acting.style.unwrap_or(settings.style).help();
    if let Some(style) = choice_ui(ui, "Line's style", help, &name(acting.style), styles) {
        studio.send(ActingCommand::SetStyle(style));
    }
    let mut amount = acting.amount;
    let row = NumberRow {
        label: "Acting amount",
        help: "Scales this line's generated movements. At 0 the line is not acted.",
        scale: &Scale { unit: "×", usual: LineActing::AMOUNTS, allowed: LineActing::AMOUNTS },
        reset_to: 1.0,
    };
    if row.ui(ui, &mut amount) {
        studio.send(ActingCommand::SetAmount(amount));
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for kind in ItemKind::ALL {
            let action = Action::adding(kind);
            action.button_ui(ui, Button::new(action.label()), studio, view);
        }
        let why_disabled = if acting.has_hand_work() { None } else { Some("Nothing was changed by hand") };
        let help = "Drop every blink, glance and accent that was added, changed or taken away by hand";
        if widgets::button(ui, Button::new("Drop edits"), help, why_disabled) {
            studio.send(ActingCommand::RestoreAll);
        }
    });
}

pub(super) fn character_ui(ui: &mut Ui, studio: &Studio) {
    let before = &studio.preset().acting;
    let stored = &studio.stored_preset().acting;
    let mut settings = fields_where_ui(ui, before, stored, |key| key == "enabled").unwrap_or(before.clone());
    if settings.enabled {
        let styles = ActingStyle::ALL.map(|style| (style.name().to_owned(), style));
        if let Some(style) =
            choice_ui(ui, "Character's style", settings.style.help(), settings.style.name(), styles)
        {
            settings.style = style;
        }
        settings = fields_where_ui(ui, &settings, stored, |key| key != "enabled").unwrap_or(settings);
    }
    if settings != *before {
        studio.edit_character(CharacterEdit::SetActing(settings));
    }
}

fn size_ui(
    ui: &mut Ui,
    [label, help, unit]: [&'static str; 3],
    range: RangeInclusive<f32>,
    usual: f32,
    size: &mut f32,
) {
    let allowed = f64::from(*range.start())..=f64::from(*range.end());
    let scale = Scale { unit, usual: allowed.clone(), allowed };
    let mut number = f64::from(*size);
    if (NumberRow { label, help, scale: &scale, reset_to: usual.into() }).ui(ui, &mut number) {
        *size = number as f32;
    }
}

pub(super) fn item_ui(ui: &mut Ui, before: ActingItem, studio: &Studio) {
    let origin = if studio.line().inputs.acting.is_by_hand(&before) {
        "made by hand, so it stays in every take"
    } else {
        "generated; change it to keep it in every take"
    };
    widgets::hint(ui, format!("{}, {origin}", before.kind().name()));
    let mut item = before;
    match &mut item.action {
        ItemAction::Blink { closure } => {
            size_ui(ui, ["Closure", "1 shuts the eyes", "×"], 0.0..=1.0, 1.0, closure)
        }
        ItemAction::Glance { left_deg, up_deg } => {
            let sideways =
                ["Look left", "To the character's own left. A negative angle is to the right.", "°"];
            size_ui(ui, sideways, ItemAction::GLANCE_DEG, 0.0, left_deg);
            size_ui(ui, ["Look up", "A negative angle is down", "°"], ItemAction::GLANCE_DEG, 0.0, up_deg);
        }
        ItemAction::Accent { nod, brows } => {
            let help = "1 is a clear nod, and a negative one lifts the chin";
            size_ui(ui, ["Nod", help, "×"], ItemAction::ACCENT_SIZES, 1.0, nod);
            let help = "1 is a clear lift, and a negative one lowers the brows";
            size_ui(ui, ["Brow lift", help, "×"], ItemAction::ACCENT_SIZES, 1.0, brows);
        }
    }
    if let Some(start_s) = widgets::time_ui(ui, "Start", "When it begins", before.start_s) {
        item = moved_to(item, start_s);
    }
    if let Some(length_s) = widgets::time_ui(ui, "Length", "How long it lasts", before.end_s - before.start_s)
    {
        item.end_s = item.start_s + length_s;
    }
    if item != before {
        studio.send(ActingCommand::Change(item));
    }
}

/// For a marked stretch of one lane.
pub(super) fn span_ui(ui: &mut Ui, kind: ItemKind, studio: &Studio, view: &mut View) {
    let Some(span_s) = studio.selected_span_s() else { return };
    let [start, end] = [span_s.start, span_s.end].map(|seconds| widgets::clock_text(seconds, 2));
    widgets::hint(ui, format!("The {} lane, from {start} to {end}", kind.name().to_lowercase()));
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let action = Action::clearing(kind);
        action.button_ui(ui, Button::new(action.label()), studio, view);
        controls::restore_acting_ui(ui, kind, studio);
    });
}
