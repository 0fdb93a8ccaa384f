//! The lane of one region's layer weights, over the speech factor.

use eframe::egui::{Rect, Shape, Ui};

use super::curves::{Plot, area_under};
use super::{Axis, text};
use crate::engine::{Layer, Region};
use crate::studio::Studio;
use crate::ui::theme;

pub(super) fn paint(ui: &Ui, lane: Rect, axis: &Axis, studio: &Studio, region: Region) {
    let colors = theme::colors(ui);
    text::paint_title(ui, lane, &format!("{} weights", region.name()));
    let Some(samples) = studio.preview().curves() else { return };
    let points =
        |lane, values: &[f32]| Plot { lane, axis, range: 0.0..=1.0 }.points(&samples.times_s, values);
    let painter = ui.painter_at(lane);
    painter.add(area_under(&points(lane, &samples.speech_factors), lane, colors.weak.gamma_multiply(0.15)));
    let config = &studio.preview().evaluator().profile().regions[region];
    for layer in Layer::ALL.into_iter().rev() {
        let values =
            Vec::from_iter(samples.speech_factors.iter().map(|&factor| config.weights(factor)[layer]));
        // Equal weights would hide one another, so each layer keeps a little apart.
        let own_lane = lane.with_min_y(lane.top() + 2.0 * layer as usize as f32);
        painter.add(Shape::line(points(own_lane, &values), (1.3, colors.layer(layer))));
    }
}
