//! Live weights for each region and layer, and the chosen region's channels.

use eframe::egui::{
    Align, Align2, Layout, Rect, Response, RichText, Role, ScrollArea, Sense, StrokeKind, Ui, UiBuilder,
    WidgetInfo, pos2, vec2,
};

use super::{View, theme, widgets};
use crate::channel::{Channel, ChannelKind};
use crate::engine::rig::{Binding, value_without_speech, viseme_weight};
use crate::engine::{Evaluator, Layer, PerLayer, Region};
use crate::studio::ShownFace;

const ROW_HEIGHT: f32 = 18.0;
const NAME_WIDTH: f32 = 54.0;
/// In a lower panel the regions scroll with the channels, which would otherwise have no room.
const LEAST_FIXED_HEIGHT: f32 = 220.0;
/// The angle that fills a meter. A head or an eye seldom turns further.
const FULL_METER_DEG: f32 = 45.0;
/// Less than this would not show on a meter.
const LEAST_SHARE: f32 = 0.002;

pub(super) fn ui(
    ui: &mut Ui,
    evaluator: &Evaluator,
    face: Option<&ShownFace>,
    silenced: PerLayer<bool>,
    view: &mut View,
) {
    let scrolling = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(20.0);
    if ui.available_height() < LEAST_FIXED_HEIGHT {
        scrolling.show(ui, |ui| {
            regions_ui(ui, evaluator, silenced, view);
            channels_ui(ui, evaluator, face, view);
        });
    } else {
        regions_ui(ui, evaluator, silenced, view);
        scrolling.show(ui, |ui| channels_ui(ui, evaluator, face, view));
    }
}

/// With the title of the channels under them.
fn regions_ui(ui: &mut Ui, evaluator: &Evaluator, silenced: PerLayer<bool>, view: &mut View) {
    ui.spacing_mut().item_spacing.y = 1.0;
    speech_ui(ui, evaluator.frame().speech_factor);
    headings_ui(ui, silenced);
    for region in Region::ALL {
        region_ui(ui, evaluator, region, silenced, view);
    }
    ui.add_space(8.0);
    ui.label(widgets::title(ui, &format!("{} channels", view.region.name())))
        .on_hover_text("Click a channel to see why it has its value");
    ui.add_space(3.0);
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

/// A layer that is muted, or left out by a solo, is struck out.
fn headings_ui(ui: &mut Ui, silenced: PerLayer<bool>) {
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), 16.0));
    for (layer, cell) in layer_cells(row) {
        let name = RichText::new(layer.name()).small();
        let (name, state) = if silenced[layer] {
            (name.weak().strikethrough(), "silenced")
        } else {
            (name.color(theme::colors(ui).layer(layer)), "shown")
        };
        let cell = UiBuilder::new().max_rect(cell).layout(Layout::left_to_right(Align::Center));
        let heading = ui.new_child(cell).label(name);
        let text = format!("The {} layer is {state}", layer.name().to_lowercase());
        heading.widget_info(|| WidgetInfo::labeled(Role::ColumnHeader, true, &text));
        heading.on_hover_text(text);
    }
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

fn region_ui(ui: &mut Ui, evaluator: &Evaluator, region: Region, silenced: PerLayer<bool>, view: &mut View) {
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
        let color = if silenced[layer] { colors.hover } else { colors.layer(layer).gamma_multiply(0.5) };
        widgets::meter(ui, cell, weight, color);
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

fn channels_ui(ui: &mut Ui, evaluator: &Evaluator, face: Option<&ShownFace>, view: &mut View) {
    let in_region = (0..evaluator.channels().len()).filter(|&index| evaluator.region(index) == view.region);
    let (mut followed, lacking): (Vec<_>, Vec<_>) =
        in_region.partition(|&index| face.is_none_or(|face| face.follows(&evaluator.channels()[index])));
    let binding = face.and_then(ShownFace::rigged).map(|rigged| &*rigged.binding);
    // What the rig talks with comes before its stand-ins.
    followed.sort_by_cached_key(|&index| {
        let channel = &evaluator.channels()[index];
        let rank = binding.map(|binding| (!binding.speaks_through(channel), !binding.has(channel)));
        (!evaluator.is_driven(index), rank)
    });
    ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    meters_ui(ui, evaluator, &followed, binding, view);
    if lacking.is_empty() {
        if followed.is_empty() {
            widgets::hint(ui, "No channel falls into this region.");
        }
        return;
    }
    let label = RichText::new(format!("Also the {} that this face lacks", lacking.len())).small().weak();
    ui.checkbox(&mut view.meters_every_channel, label)
        .on_hover_text("They move nothing on this face, but curve exports still have them");
    if view.meters_every_channel {
        meters_ui(ui, evaluator, &lacking, None, view);
    }
}

fn meters_ui(
    ui: &mut Ui,
    evaluator: &Evaluator,
    indices: &[usize],
    binding: Option<&Binding>,
    view: &mut View,
) {
    let columns = (ui.available_width() / 160.0).max(1.0) as usize;
    let width = (ui.available_width() + 4.0) / columns as f32 - 4.0;
    for row in indices.chunks(columns) {
        ui.horizontal(|ui| {
            for &index in row {
                meter_ui(ui, evaluator, index, binding, width, view);
            }
        });
    }
}

/// A channel's value as a bar, in the colours of the layers that gave it.
fn meter_ui(
    ui: &mut Ui,
    evaluator: &Evaluator,
    index: usize,
    binding: Option<&Binding>,
    width: f32,
    view: &mut View,
) {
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
    let mut mix = evaluator.mix(index);
    let mut value = evaluator.frame().values[index];
    let leaves_out_speech =
        binding.is_some_and(|binding| binding.shows(channel) && !binding.speaks_through(channel));
    if leaves_out_speech {
        mix.shares[Layer::LipSync] = 0.0;
        value = value_without_speech(evaluator, index);
    } else if let (Some(_), &Channel::Viseme(viseme)) = (binding, channel) {
        value = viseme_weight(evaluator, viseme, binding);
    }
    let is_angle = channel.kind() == ChannelKind::Angle;
    ui.painter().rect_filled(rect, 3, if response.hovered() { colors.control } else { colors.well });
    paint_shares(ui, rect, value.abs() / if is_angle { FULL_METER_DEG } else { 1.0 }, mix.shares);

    let is_driven = evaluator.is_driven(index);
    let text = match (is_driven, is_angle) {
        (false, _) => "–".into(),
        (true, false) => format!("{value:.2}"),
        (true, true) => format!("{value:.1}°"),
    };
    let color = if is_driven { colors.text } else { colors.weak };
    let inside = rect.shrink2(vec2(5.0, 0.0));
    let number =
        ui.painter().text(inside.right_center(), Align2::RIGHT_CENTER, text, theme::small_font(), color);
    let name_painter = ui.painter_at(inside.with_max_x(number.left() - 3.0));
    name_painter.text(inside.left_center(), Align2::LEFT_CENTER, channel, theme::small_font(), color);

    // A warning's colour cannot be read on a full bar, so it goes around it.
    let is_clamped = mix.unclamped.abs() > *channel.kind().range().end() && value.abs() >= 1.0;
    if selected || response.has_focus() {
        ui.painter().rect_stroke(rect, 3, (1.0, colors.accent), StrokeKind::Inside);
    }
    if is_clamped {
        ui.painter().rect_stroke(rect, 3, (2.0, colors.warning), StrokeKind::Inside);
    }
    response.on_hover_ui(|ui| {
        if is_clamped {
            widgets::warning(
                ui,
                format!("The layers add up to {:.2}, which is more than a shape can show", mix.unclamped),
            );
        }
        if let Some(moved) =
            binding.map(|binding| binding.describe_channel(channel)).filter(|moved| !moved.is_empty())
        {
            ui.label(format!(
                "Moves {moved}{}",
                if leaves_out_speech { ", with all but speech" } else { "" }
            ));
        }
        ui.label("Click to see why it has this value");
    });
}

fn paint_shares(ui: &Ui, rect: Rect, filled: f32, shares: PerLayer<f32>) {
    let shares = PerLayer(shares.0.map(f32::abs));
    let total: f32 = shares.0.iter().sum();
    let mut left = rect.left();
    // What no layer gave is from hand keys.
    if total <= LEAST_SHARE && filled > 0.0 {
        let bar = rect.with_max_x(left + rect.width() * filled.min(1.0));
        ui.painter().rect_filled(bar, 2, theme::colors(ui).warning.gamma_multiply(0.5));
    }
    for layer in Layer::ALL.into_iter().filter(|&layer| shares[layer] > LEAST_SHARE) {
        let right = left + rect.width() * filled.min(1.0) * shares[layer] / total;
        let color = theme::colors(ui).layer(layer).gamma_multiply(0.5);
        ui.painter().rect_filled(rect.with_min_x(left).with_max_x(right), 2, color);
        left = right;
    }
}
