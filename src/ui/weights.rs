//! Live weights for each region and layer, and the chosen region's channels.

use eframe::egui::{Align2, Rect, Response, Role, ScrollArea, Sense, StrokeKind, Ui, WidgetInfo, pos2, vec2};

use super::{View, theme, widgets};
use crate::engine::{Evaluator, Layer, PerLayer, Region};

const ROW_HEIGHT: f32 = 18.0;
const NAME_WIDTH: f32 = 54.0;

pub(super) fn ui(ui: &mut Ui, evaluator: &Evaluator, silenced: PerLayer<bool>, view: &mut View) {
    ui.spacing_mut().item_spacing.y = 1.0;
    speech_ui(ui, evaluator.frame().speech_factor);
    let (header, _) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), Sense::hover());

    for (layer, cell) in layer_cells(header) {
        let text = if silenced[layer] { format!("{} (off)", layer.name()) } else { layer.name().into() };
        ui.painter().text(
            cell.left_center(),
            Align2::LEFT_CENTER,
            text,
            theme::small_font(),
            theme::colors(ui).layer(layer),
        );
    }
    for region in Region::ALL {
        region_ui(ui, evaluator, region, view);
    }
    ui.add_space(8.0);
    ui.label(widgets::title(ui, &format!("{} channels", view.region.name())))
        .on_hover_text("Click a channel to see why it has its value");
    ui.add_space(3.0);
    ScrollArea::vertical()
        .auto_shrink(false)
        .min_scrolled_height(20.0)
        .show(ui, |ui| channels_ui(ui, evaluator, view));
}

fn speech_ui(ui: &mut Ui, speech_factor: f32) {
    let colors = theme::colors(ui);
    ui.horizontal(|ui| {
        ui.label(widgets::title(ui, "Region weights"));
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 15.0), Sense::hover());
        let bar = rect.with_min_x(rect.right() - 110.0);
        widgets::meter(ui, bar, speech_factor, colors.hover);
        ui.painter().text(
            bar.center(),
            Align2::CENTER_CENTER,
            format!("speech {speech_factor:.2}"),
            theme::small_font(),
            colors.text,
        );
        response.on_hover_text("The speech factor: at 0 the idle weights apply, and at 1 the speaking ones");
    });
}

fn layer_cells(row: Rect) -> impl Iterator<Item = (Layer, Rect)> {
    let width = (row.width() - NAME_WIDTH) / Layer::COUNT as f32;
    let cell = move |layer: Layer| {
        Rect::from_min_size(
            pos2(row.left() + NAME_WIDTH + width * layer as usize as f32, row.top()),
            vec2(width, row.height()),
        )
    };
    Layer::ALL.into_iter().map(move |layer| (layer, cell(layer).shrink(2.0)))
}

/// A painted row that behaves as a button.
fn clickable(ui: &mut Ui, width: f32, name: &dyn Fn() -> String, selected: bool) -> Response {
    let response = ui.allocate_response(vec2(width, ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, name()));
    response
}

fn region_ui(ui: &mut Ui, evaluator: &Evaluator, region: Region, view: &mut View) {
    let colors = theme::colors(ui);
    let response =
        clickable(ui, ui.available_width(), &|| format!("{} region", region.name()), view.region == region);
    if view.region == region || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(response.rect, 3, colors.control);
    }
    ui.painter().text(
        response.rect.left_center() + vec2(5.0, 0.0),
        Align2::LEFT_CENTER,
        region.name(),
        theme::small_font(),
        colors.text,
    );
    for (layer, cell) in layer_cells(response.rect) {
        let weight = evaluator.frame().weights[region as usize][layer];
        widgets::meter(ui, cell, weight, colors.layer(layer).gamma_multiply(0.5));
        ui.painter().text(
            cell.left_center() + vec2(4.0, 0.0),
            Align2::LEFT_CENTER,
            format!("{weight:.2}"),
            theme::small_font(),
            colors.text,
        );
    }
    if response
        .on_hover_text("How much of each layer shows in this region now. Click to list its channels.")
        .clicked()
    {
        view.region = region;
    }
}

fn channels_ui(ui: &mut Ui, evaluator: &Evaluator, view: &mut View) {
    let mut indices: Vec<_> =
        (0..evaluator.channels().len()).filter(|&index| evaluator.region(index) == view.region).collect();
    indices.sort_by_key(|&index| !evaluator.is_driven(index));
    if indices.is_empty() {
        return widgets::hint(ui, "No channel falls into this region.");
    }
    let columns = (ui.available_width() / 160.0).max(1.0) as usize;
    let width = (ui.available_width() + 4.0) / columns as f32 - 4.0;
    ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    for row in indices.chunks(columns) {
        ui.horizontal(|ui| {
            for &index in row {
                channel_ui(ui, evaluator, index, width, view);
            }
        });
    }
}

/// A channel's value as a bar, in the colours of the layers that gave it.
fn channel_ui(ui: &mut Ui, evaluator: &Evaluator, index: usize, width: f32, view: &mut View) {
    let colors = theme::colors(ui);
    let channel = &evaluator.channels()[index];
    let selected = view.channel.as_ref() == Some(channel);
    let response = clickable(ui, width, &|| format!("Explain {channel}"), selected);
    let rect = response.rect;
    if response.clicked() {
        view.channel = (!selected).then(|| channel.clone());
    }
    if !ui.is_rect_visible(rect) {
        return;
    }
    let mix = evaluator.mix(index);
    let value = evaluator.frame().values[index];
    ui.painter().rect_filled(rect, 3, if response.hovered() { colors.control } else { colors.well });
    let filled = (value.abs() / channel.kind().range().end()).min(1.0);
    let shares = PerLayer(mix.shares.0.map(f32::abs));
    let total: f32 = shares.0.iter().sum();
    let mut left = rect.left();
    for layer in Layer::ALL.into_iter().filter(|&layer| shares[layer] > 0.002) {
        let right = left + rect.width() * filled * shares[layer] / total;
        ui.painter().rect_filled(
            rect.with_min_x(left).with_max_x(right),
            2,
            colors.layer(layer).gamma_multiply(0.5),
        );
        left = right;
    }
    let is_driven = evaluator.is_driven(index);
    let text = if is_driven { format!("{value:.2}") } else { "–".into() };
    let color = if !is_driven {
        colors.weak
    } else if mix.unclamped.abs() > *channel.kind().range().end() {
        colors.warning
    } else {
        colors.text
    };
    let inside = rect.shrink2(vec2(5.0, 0.0));
    ui.painter_at(inside.with_max_x(inside.right() - 24.0)).text(
        inside.left_center(),
        Align2::LEFT_CENTER,
        channel,
        theme::small_font(),
        color,
    );
    ui.painter().text(inside.right_center(), Align2::RIGHT_CENTER, text, theme::small_font(), color);
    if selected || response.has_focus() {
        ui.painter().rect_stroke(rect, 3, (1.0, colors.accent), StrokeKind::Inside);
    }
    response.on_hover_text("Click to see why it has this value");
}
