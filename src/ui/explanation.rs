//! The card that says why a channel has its value.

use std::collections::BTreeMap;

use eframe::egui::{Align, Grid, Label, Layout, RichText, ScrollArea, Ui};

use super::widgets::{self, Icon, icon_button};
use super::{View, theme};
use crate::engine::{Evaluator, Explanation, Layer, Pull};
use crate::studio::Studio;

/// Less than this rounds to nothing on the card.
const LEAST_GIVEN: f32 = 0.005;

/// `index` is that of the channel.
pub(super) fn ui(ui: &mut Ui, studio: &Studio, evaluator: &Evaluator, index: usize, view: &mut View) {
    ScrollArea::vertical().id_salt("explanation").show(ui, |ui| card_ui(ui, studio, evaluator, index, view));
}

fn card_ui(ui: &mut Ui, studio: &Studio, evaluator: &Evaluator, index: usize, view: &mut View) {
    let why = evaluator.explain(index);
    ui.horizontal(|ui| {
        ui.label(format!("{} = {:.2}", evaluator.channels()[index], why.value));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if icon_button(ui, Icon::Close, "Close explanation", false).on_hover_text("Close").clicked() {
                view.channel = None;
            }
        });
    });
    let caught =
        why.pattern.as_ref().map_or("no pattern matches".into(), |pattern| format!("pattern “{pattern}”"));
    widgets::hint(ui, format!("{} ({caught}), {}", why.region.name(), why.mode.name().to_lowercase()));
    if !studio.is_monitoring() && studio.preview().shows_a_lost_closure() {
        widgets::warning(ui, "The lips do not meet on this p, b or m");
    }
    if why.driven {
        // What was clamped or sealed comes first, as a small panel cuts the card short.
        outcome_ui(ui, &why, evaluator.frame().seal);
        layers_ui(ui, &why);
        speech_ui(ui, &why);
    } else {
        widgets::hint(ui, "No layer names this channel, so it is left alone for other animation.");
    }
}

fn layers_ui(ui: &mut Ui, why: &Explanation) {
    let colors = theme::colors(ui);
    Grid::new("layers").spacing([10.0, 0.0]).min_row_height(16.0).show(ui, |ui| {
        for heading in ["", "value", "× weight", "gives"] {
            ui.label(RichText::new(heading).small().weak());
        }
        ui.end_row();
        for layer in Layer::ALL {
            ui.label(RichText::new(layer.name()).small().color(colors.layer(layer)));
            for number in [why.layers[layer], why.weights[layer], why.mix.shares[layer]] {
                ui.monospace(format!("{number:.2}"));
            }
            ui.end_row();
        }
    });
}

fn speech_ui(ui: &mut Ui, why: &Explanation) {
    let origins = by_origin(why.speech.iter().copied(), LEAST_GIVEN);
    let texts = Vec::from_iter(origins.iter().map(|(origin, given)| format!("{origin} {given:.2}")));
    if !texts.is_empty() {
        let text = RichText::new(format!("From {}", texts.join(", "))).small();
        ui.add(Label::new(text.color(theme::colors(ui).layer(Layer::LipSync))).truncate());
    }
}

/// Adds up the amounts of pulls that are called the same, and gives the largest first.
pub(super) fn by_origin(amounts: impl Iterator<Item = (Pull, f32)>, least: f32) -> Vec<(String, f32)> {
    let mut totals = BTreeMap::<String, f32>::new();
    for (pull, amount) in amounts {
        *totals.entry(pull.to_string()).or_default() += amount;
    }
    let mut totals = Vec::from_iter(totals.into_iter().filter(|&(_, total)| total >= least));
    totals.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    totals
}

fn outcome_ui(ui: &mut Ui, why: &Explanation, seal: f32) {
    let Explanation { mix, keyed, value, .. } = why;
    let is_keyed = (keyed - mix.value).abs() >= LEAST_GIVEN;
    if is_keyed {
        widgets::warning(ui, format!("Hand keys moved it from {:.2} to {keyed:.2}", mix.value));
    }
    if mix.unclamped > mix.value {
        widgets::warning(ui, format!("Clamped from {:.2} to 1", mix.unclamped));
    } else if mix.value > 1.0 {
        widgets::warning(ui, "Past 1, and not normalised; exports clamp it");
    } else if (value - keyed).abs() >= LEAST_GIVEN {
        let cause = if seal > 0.0 { "Sealing the lips" } else { "The limit on mouthClose" };
        widgets::warning(ui, format!("{cause} moved it from {keyed:.2}"));
    } else if !is_keyed {
        widgets::hint(ui, "Nothing was clamped");
    }
}
