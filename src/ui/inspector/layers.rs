//! What feeds each layer, with solo and mute.

use eframe::egui::{Align, Button, Layout, RichText, Ui};

use super::{pose_editor, takes};
use crate::channel::Pose;
use crate::engine::{Expression, Layer, LayerInput, LayerSource, Placement};
use crate::project::LineEdit;
use crate::studio::{PreviewCommand, Studio};
use crate::ui::file_picker::Purpose;
use crate::ui::widgets::{self, Dropdown, NumberRow};
use crate::ui::{View, theme};

pub(super) fn ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    for layer in Layer::ALL {
        let before = studio.layer_input(layer).cloned();
        let mut input = before.clone();
        ui.push_id(layer, |ui| {
            ui.horizontal(|ui| {
                let name = ui.label(RichText::new(layer.name()).color(theme::colors(ui).layer(layer)));
                ui.add_space(62.0 - name.rect.width());
                match &mut input {
                    Some(input) => source_menu_ui(ui, layer, input, studio, view),
                    None if layer == Layer::Acting && studio.why_unacted().is_some() => drop(ui.weak("off")),
                    None => drop(ui.weak("the track")),
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    solo_and_mute_ui(ui, layer, studio)
                });
            });
            if let Some(input) = &mut input {
                input_ui(ui, layer, input, studio, view);
            }
        });
        if let Some(mut input) = input.filter(|input| Some(input) != before.as_ref()) {
            if !matches!(input.source, LayerSource::Curves { .. }) {
                input.placement = Placement::default();
            }
            studio.edit_line(LineEdit::SetLayer(layer, input));
        }
    }
}

fn solo_and_mute_ui(ui: &mut Ui, layer: Layer, studio: &Studio) {
    let mut switches = studio.preview().switches().clone();
    let mut toggle = |verb: &str, on: bool, help: &str| {
        let response = ui.add(Button::new(verb).selected(on)).on_hover_text(help);
        widgets::name_for_readers(&response, || format!("{verb} {}", layer.name()));
        response.clicked()
    };
    switches.muted[layer] ^= toggle("Mute", switches.muted[layer], "Leave this layer out of the preview");
    if toggle("Solo", switches.solo == Some(layer), "Preview this layer alone") {
        switches.solo = if switches.solo == Some(layer) { None } else { Some(layer) };
    }
    if switches != *studio.preview().switches() {
        studio.send(PreviewCommand::SetSwitches(switches));
    }
}

fn source_menu_ui(ui: &mut Ui, layer: Layer, input: &mut LayerInput, studio: &Studio, view: &mut View) {
    let source = &mut input.source;
    let current = &match source {
        LayerSource::Off => "nothing".into(),
        LayerSource::Expression(expression) => expression.name().into(),
        LayerSource::Sliders(_) => "sliders".into(),
        LayerSource::Curves { name, .. } => name.to_string(),
    };
    let name = &format!("{} source", layer.name());
    Dropdown { name, help: "What this layer shows", current, width_pt: 140.0 }.ui(ui, &mut |ui| {
        ui.selectable_value(source, LayerSource::Off, "nothing");
        for expression in studio
            .preset()
            .all_expressions()
            .into_iter()
            .filter(|&expression| expression != Expression::Neutral)
        {
            ui.selectable_value(source, LayerSource::Expression(expression), expression.name());
        }
        ui.separator();
        let sliders = ui.selectable_label(matches!(source, LayerSource::Sliders(_)), "sliders");
        if sliders.on_hover_text("Set channels by hand, starting from the expression").clicked() {
            *source = LayerSource::Sliders(source.pose_in(studio.preset()).unwrap_or_default());
        }
        if ui.selectable_label(matches!(source, LayerSource::Curves { .. }), "a curve file…").clicked() {
            view.picker.browse(Purpose::OpenLayer(layer), studio);
        }
    });
}

fn input_ui(ui: &mut Ui, layer: Layer, input: &mut LayerInput, studio: &Studio, view: &mut View) {
    if input.source == LayerSource::Off {
        return;
    }
    let label = format!("{} strength", layer.name());
    let mut strength = input.strength.into();
    NumberRow {
        label: &label,
        help: "Scales everything on this layer",
        scale: &widgets::share_scale(),
        reset_to: 1.0,
    }
    .ui(ui, &mut strength);
    input.strength = strength as f32;
    if let LayerSource::Sliders(pose) = &mut input.source
        && let Some(edited) = pose_editor::ui(ui, studio, pose, &Pose::new(), &mut view.link_sides)
    {
        *pose = edited;
    }
    takes::ui(ui, layer, studio);
    ui.add_space(4.0);
}
