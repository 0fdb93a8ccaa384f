//! The controls of hand keys: those that are selected, or else those that will be added.

use eframe::egui::{Button, Checkbox, Ui};

use crate::channel::ChannelKind;
use crate::engine::preset::Scale;
use crate::engine::{KeyMode, Tangent};
use crate::studio::{KeyCommand, KeyStyle, LONGEST_FALLOFF_S, Studio, other_side, value_range};
use crate::ui::widgets::{self, NumberRow, row_ui};
use crate::ui::{Action, View};

pub(super) fn ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let channel = studio.keyed_channel();
    let style = studio.key_style();
    match studio.selected_keys().len() {
        0 => {
            widgets::hint(ui, format!("Drag the curve of {channel} on the timeline. New keys are like this:"))
        }
        1 => widgets::hint(ui, format!("A key on {channel}")),
        count => widgets::hint(ui, format!("{count} keys on {channel}")),
    }
    if !studio.shown_face().is_moved_by(channel) {
        widgets::warning(ui, format!("{channel} moves nothing on this face. Exported curves still have it."));
    }
    row_ui(ui, "Mode", "What a key's value does to the generated curve", |ui| {
        for mode in KeyMode::ALL {
            if ui.selectable_label(style.mode == mode, mode.name()).on_hover_text(mode.help()).clicked() {
                studio.send(KeyCommand::SetMode(mode));
            }
        }
    });
    selected_ui(ui, studio);
    row_ui(ui, "To the next key", "How the value goes from a key to the next", |ui| {
        for tangent in Tangent::ALL {
            if ui
                .selectable_label(style.tangent == tangent, tangent.name())
                .on_hover_text(tangent.help())
                .clicked()
            {
                studio.send(KeyCommand::SetTangent(tangent));
            }
        }
    });
    let mut falloff_s = style.falloff_s;
    let falloff = NumberRow {
        label: "Falloff",
        help: "How long the keys take to appear before the first, and to go after the last",
        scale: &Scale { unit: "s", usual: 0.0..=1.0, allowed: 0.0..=LONGEST_FALLOFF_S },
        reset_to: KeyStyle::USUAL.falloff_s,
    };
    if falloff.ui(ui, &mut falloff_s) {
        studio.send(KeyCommand::SetFalloff(falloff_s));
    }
    ui.horizontal(|ui| switches_ui(ui, style, studio));
    ui.horizontal(|ui| {
        Action::AddKey.button_ui(ui, Button::new("Add key"), studio, view);
        let has_keys = studio.line().inputs.keys.iter().any(|curve| curve.changes(channel));
        let why_disabled = if has_keys { None } else { Some("This channel has no keys") };
        if widgets::button(
            ui,
            Button::new("Clear channel"),
            "Remove all of this channel's keys",
            why_disabled,
        ) {
            studio.send(KeyCommand::Clear);
        }
    });
}

fn selected_ui(ui: &mut Ui, studio: &Studio) {
    let Some((&place, span_s)) = studio.selected_keys().first().zip(studio.selected_keys_s()) else { return };
    let curve = &studio.line().inputs.keys[place.curve];
    let (lowest, highest) = value_range(&curve.channel, curve.mode).into_inner();
    let allowed = f64::from(lowest)..=f64::from(highest);
    let scale = match (curve.mode, curve.channel.kind()) {
        (KeyMode::Scale, _) => Scale { unit: "×", usual: 0.0..=3.0, allowed },
        (_, ChannelKind::Angle) => Scale { unit: "°", usual: -45.0..=45.0, allowed },
        _ => Scale { unit: "weight", usual: allowed.start().max(-1.0)..=1.0, allowed },
    };
    let mut value = f64::from(curve.keys.as_slice()[place.key].value);
    let reset_to = if curve.mode == KeyMode::Scale { 1.0 } else { 0.0 };
    let row =
        NumberRow { label: "Key value", help: "The value of each selected key", scale: &scale, reset_to };
    if row.ui(ui, &mut value) {
        studio.send(KeyCommand::SetValue(value as f32));
    }
    if let Some(time_s) = widgets::time_ui(ui, "Key time", "When the first selected key is", span_s.start) {
        studio.send(KeyCommand::MoveTo(time_s));
    }
}

fn switches_ui(ui: &mut Ui, style: KeyStyle, studio: &Studio) {
    let other = other_side(studio.keyed_channel());
    let mut links_sides = style.links_sides && other.is_some();
    let mut link = ui.add_enabled(other.is_some(), Checkbox::new(&mut links_sides, "Both sides"));
    if let Some(other) = other {
        link = link.on_hover_text(format!("The keys also change {other}"));
    }
    if link.on_disabled_hover_text("This channel has no other side").changed() {
        studio.send(KeyCommand::LinkSides(links_sides));
    }

    let first = studio.selected_keys().first().map(|place| &studio.line().inputs.keys[place.curve]);
    let mut breaks_seal = first.is_some_and(|curve| curve.breaks_seal);
    let seal = ui.add_enabled(first.is_some(), Checkbox::new(&mut breaks_seal, "Override the lip seal"));
    let seal =
        seal.on_hover_text("The lips close on every p, b and m, whatever the keys say, unless this is on");
    if seal.on_disabled_hover_text("Select a key first").changed() {
        studio.send(KeyCommand::BreakSeal(breaks_seal));
    }
}
