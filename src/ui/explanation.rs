//! The card that says why a channel has its value.

use eframe::egui::{Align, Area, Grid, Id, Layout, Order, RichText, Ui};

use super::widgets::{self, Icon, icon_button};
use super::{View, theme};
use crate::engine::{Evaluator, Explanation, Layer};

/// It floats over the top of `ui`, which keeps the face clear.
pub(super) fn ui(ui: &Ui, evaluator: &Evaluator, view: &mut View) {
    let room = ui.max_rect();
    let Some(index) = view.channel.as_ref().and_then(|channel| evaluator.index_of(channel)) else { return };
    let why = evaluator.explain(index);
    let area = Area::new(Id::unique("explanation")).order(Order::Middle);
    area.fixed_pos(room.left_top()).show(ui.ctx(), |ui| {
        widgets::card(ui).show(ui, |ui| {
            ui.set_width(room.width() - 22.0);
            ui.horizontal(|ui| {
                ui.label(format!("{} = {:.2}", evaluator.channels()[index], why.value));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if icon_button(ui, Icon::Close, "Close explanation", false)
                        .on_hover_text("Close")
                        .clicked()
                    {
                        view.channel = None;
                    }
                });
            });
            let caught = why
                .pattern
                .as_ref()
                .map_or("no pattern matches".into(), |pattern| format!("pattern “{pattern}”"));
            widgets::hint(
                ui,
                format!("{} ({caught}), {}", why.region.name(), why.mode.name().to_lowercase()),
            );
            if why.driven {
                layers_ui(ui, &why);
                outcome_ui(ui, &why, evaluator.frame().seal);
            } else {
                widgets::hint(ui, "No layer names this channel, so it is left alone for other animation.");
            }
        });
    });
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

fn outcome_ui(ui: &mut Ui, why: &Explanation, seal: f32) {
    let Explanation { mix, value, .. } = why;
    if mix.unclamped > mix.value {
        widgets::warning(ui, format!("Clamped from {:.2} to 1", mix.unclamped));
    } else if mix.value > 1.0 {
        widgets::warning(ui, "Past 1, and not normalised; exports clamp it");
    } else if (value - mix.value).abs() >= 0.005 {
        let cause = if seal > 0.0 { "Sealing the lips" } else { "The limit on mouthClose" };
        widgets::warning(ui, format!("{cause} moved it from {:.2}", mix.value));
    } else {
        widgets::hint(ui, "Nothing was clamped");
    }
}
