//! One line of an inspector: a label, a slider, a number with its unit, and a reset.

use eframe::egui::{
    Align, Checkbox, Color32, DragValue, Label, Layout, Slider, SliderClamping, TextStyle, Ui, vec2,
};

use super::{Dropdown, Icon, icon_button, name_for_readers};
use crate::engine::preset::{Field, FieldKind, Scale, Settings};
use crate::formats;

const LABEL_WIDTH: f32 = 118.0;
const NUMBER_WIDTH: f32 = 72.0;
const RESET_WIDTH: f32 = 18.0;

/// From nothing to all.
pub(crate) fn share_scale() -> Scale {
    Scale { unit: "×", usual: 0.0..=1.0, allowed: 0.0..=1.0 }
}

pub(crate) struct NumberRow<'a> {
    pub label: &'a str,
    pub help: &'a str,
    pub scale: &'a Scale,
    pub reset_to: f64,
}

impl NumberRow<'_> {
    /// Returns whether the value changed.
    pub fn ui(&self, ui: &mut Ui, value: &mut f64) -> bool {
        let height = ui.spacing().interact_size.y;
        let size = vec2(ui.available_width(), height);
        let before = *value;
        ui.push_id(self.label, |ui| {
            ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                self.controls_ui(ui, value)
            })
        });
        *value != before
    }

    fn controls_ui(&self, ui: &mut Ui, value: &mut f64) {
        let Self { label, help, scale: Scale { unit, usual, allowed }, reset_to } = *self;
        let span = usual.end() - usual.start();
        let decimals = (2.4 - span.log10()).floor().max(0.0) as usize;
        let height = ui.spacing().interact_size.y;

        label_ui(ui, label, help);
        let text = format!("{} {unit}", decimal_text(*value, decimals));
        let text_width = ui
            .painter()
            .layout_no_wrap(text, TextStyle::Button.resolve(ui.style()), Color32::PLACEHOLDER)
            .size()
            .x;
        let number_width = NUMBER_WIDTH.max(text_width + 6.0);
        ui.spacing_mut().slider_width =
            (ui.available_width() - number_width - RESET_WIDTH - 2.0 * ui.spacing().item_spacing.x).max(20.0);
        let slider = Slider::new(value, usual.clone())
            .show_value(false)
            .clamping(SliderClamping::Edits)
            .smart_aim(false);
        let slider = slider
            .max_decimals(decimals)
            .step_by(10f64.powi(-(decimals as i32)))
            .trailing_fill(*usual.start() >= 0.0);
        name_for_readers(&ui.add(slider).on_hover_text(help), || label.to_owned());

        let number =
            DragValue::new(value).range(allowed.clone()).clamp_existing_to_range(false).speed(span / 300.0);
        let number = number
            .custom_formatter(move |value, _| decimal_text(value, decimals))
            .max_decimals(decimals + 2)
            .custom_parser(formats::number)
            .suffix(format!(" {unit}"));
        ui.spacing_mut().button_padding.x = 2.0;
        name_for_readers(
            &ui.add_sized([number_width, height], number.update_while_editing(false)).on_hover_text(help),
            || format!("{label} value"),
        );

        if *value == reset_to {
            ui.allocate_space(vec2(RESET_WIDTH, height));
        } else {
            let response = icon_button(ui, Icon::Reset, &format!("Reset {label}"), false);
            if response.on_hover_text(format!("Reset to {reset_to:.decimals$} {unit}")).clicked() {
                *value = reset_to;
            }
        }
    }
}

/// Returns whether the field changed.
fn field_ui<G: Settings>(ui: &mut Ui, field: &Field<G>, group: &mut G, reset_to: &G) -> bool {
    match &field.kind {
        FieldKind::Switch(value) => {
            ui.add(Checkbox::new(value(group), field.label)).on_hover_text(field.help()).changed()
        }
        FieldKind::Number(value, scale) => {
            let reset_to = *value(&mut reset_to.clone());
            NumberRow { label: field.label, help: field.help(), scale, reset_to }.ui(ui, value(group))
        }
    }
}

/// Rows for the fields whose keys pass `shown`. Returns the group if it was edited.
pub(crate) fn fields_where_ui<G: Settings>(
    ui: &mut Ui,
    group: &G,
    reset_to: &G,
    shown: impl Fn(&str) -> bool,
) -> Option<G> {
    let mut edited = group.clone();
    for field in G::FIELDS.iter().filter(|field| shown(field.key)) {
        field_ui(ui, field, &mut edited, reset_to);
    }
    (edited != *group).then_some(edited)
}

pub(crate) fn fields_ui<G: Settings>(ui: &mut Ui, group: &G, reset_to: &G) -> Option<G> {
    fields_where_ui(ui, group, reset_to, |_| true)
}

/// With the usual decimals, and up to two more for a value that was typed more exactly.
fn decimal_text(value: f64, decimals: usize) -> String {
    let exact = format!("{value:.0$}", decimals + 2);
    exact[..exact.trim_end_matches('0').len().max(exact.len() - 2)].trim_end_matches('.').to_owned()
}

/// A label of the width that number rows have, then other controls.
pub(crate) fn row_ui<T>(ui: &mut Ui, label: &str, help: &str, controls: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal(|ui| {
        label_ui(ui, label, help);
        controls(ui)
    });
    row.inner
}

fn label_ui(ui: &mut Ui, label: &str, help: &str) {
    let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(LABEL_WIDTH);
        ui.add(Label::new(label).truncate()).on_hover_text(help);
    });
}

/// A labelled time, in seconds. Returns it if it was changed.
pub(crate) fn time_ui(ui: &mut Ui, label: &str, help: &str, mut seconds: f64) -> Option<f64> {
    row_ui(ui, label, help, |ui| {
        let number = DragValue::new(&mut seconds)
            .speed(0.005)
            .fixed_decimals(3)
            .custom_parser(formats::number)
            .suffix(" s")
            .update_while_editing(false);
        let response = ui.add(number).on_hover_text(help);
        name_for_readers(&response, || format!("{label} value"));
        (response.changed() && seconds.is_finite()).then_some(seconds)
    })
}

/// A labelled menu. Returns what was chosen in it.
pub(crate) fn choice_ui<T>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    current: &str,
    choices: impl IntoIterator<Item = (String, T)>,
) -> Option<T> {
    row_ui(ui, label, help, |ui| {
        Dropdown { name: label, help, current, width_pt: ui.available_width() - 24.0 }.choose(ui, choices)
    })
}
