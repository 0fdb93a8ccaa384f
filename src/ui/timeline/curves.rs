//! The lane of channel curves, sampled from the one evaluator. One of them takes hand keys.

use std::ops::RangeInclusive;

use eframe::egui::{Align2, Color32, Mesh, Pos2, Rect, Role, Sense, Shape, Ui, WidgetInfo, pos2, vec2};

use super::{Axis, channel_menu, gutter_of, keys};
use crate::channel::{Arkit, Channel, ChannelKind};
use crate::studio::{CurveRequest, KeyCommand, PreviewCommand, Studio, Workspace};
use crate::ui::{View, theme};

const USUAL_CHANNELS: [Arkit; 4] =
    [Arkit::JawOpen, Arkit::MouthPressLeft, Arkit::MouthPucker, Arkit::MouthStretchLeft];
const MAX_OTHER_CHANNELS: usize = 4;
const MAX_SAMPLES: f32 = 900.0;
/// Nothing on a face moves fast enough to need closer samples.
const FINEST_STEP_S: f64 = 0.002;
/// Samples further apart than this skip whole shapes. They are also dearer, so fewer are taken.
const COARSE_STEP_S: f64 = 0.06;
const MAX_COARSE_SAMPLES: f32 = 200.0;
/// An angle is shown within the first of these that holds it.
const ANGLE_LIMITS: [f32; 4] = [15.0, 30.0, 60.0, 90.0];
const LEGEND_ROW_HEIGHT: f32 = 14.0;

/// Between values at times and places in a lane.
#[derive(Clone)]
pub(super) struct Plot<'a> {
    pub lane: Rect,
    pub axis: &'a Axis,
    pub range: RangeInclusive<f32>,
}

impl<'a> Plot<'a> {
    fn fitting(lane: Rect, axis: &'a Axis, channel: &Channel, values: &[f32]) -> Self {
        let mut range = channel.kind().range();
        if channel.kind() == ChannelKind::Angle {
            let largest = values.iter().fold(0.0, |largest, value| value.abs().max(largest));
            if let Some(limit) = ANGLE_LIMITS.into_iter().find(|limit| largest < 0.9 * limit) {
                range = -limit..=limit;
            }
        }
        Self { lane, axis, range }
    }

    /// A high lane keeps room for a key's handle at both ends of the range.
    fn margin(&self) -> f32 {
        (0.06 * self.lane.height()).clamp(2.0, 7.0)
    }

    pub fn value_per_point(&self) -> f32 {
        (self.range.end() - self.range.start()) / (self.lane.height() - 2.0 * self.margin()).max(1.0)
    }

    pub fn y(&self, value: f32) -> f32 {
        let shown = value.clamp(*self.range.start(), *self.range.end());
        self.lane.bottom() - self.margin() - (shown - self.range.start()) / self.value_per_point()
    }

    pub fn value(&self, y: f32) -> f32 {
        self.range.start() + (self.lane.bottom() - self.margin() - y) * self.value_per_point()
    }

    pub fn place(&self, time_s: f64, value: f32) -> Pos2 {
        pos2(self.axis.x(time_s), self.y(value))
    }

    /// Without those in the middle of a flat stretch.
    pub fn points(&self, times_s: &[f64], values: &[f32]) -> Vec<Pos2> {
        let is_flat = |index: usize| {
            index > 0
                && index + 1 < values.len()
                && values[index - 1] == values[index]
                && values[index] == values[index + 1]
        };
        let corners = (0..values.len()).filter(|&index| !is_flat(index));
        corners.map(|index| self.place(times_s[index], values[index])).collect()
    }
}

/// The edited channel, then the usual ones or, while directing, the others that have keys in view.
fn wanted_channels(studio: &Studio, axis: &Axis) -> Vec<Channel> {
    let edited = studio.keyed_channel();
    let mut channels = vec![edited.clone()];
    if studio.workspace() != Workspace::Act {
        channels.extend(USUAL_CHANNELS.map(Channel::from).into_iter().filter(|usual| usual != edited));
        return channels;
    }
    for curve in studio.line().inputs.keys.iter().filter(|curve| axis.shows(&curve.span_s())) {
        if channels.len() > MAX_OTHER_CHANNELS {
            break;
        } else if !curve.channels().any(|channel| channels.contains(channel)) {
            channels.push(curve.channel.clone());
        }
    }
    channels
}

pub(super) fn ui(ui: &mut Ui, lane: Rect, axis: &Axis, studio: &Studio, view: &mut View) {
    let colors = theme::colors(ui);
    let is_coarse = axis.seconds_per_point() * f64::from(lane.width() / MAX_SAMPLES) > COARSE_STEP_S;
    let count = if is_coarse { MAX_COARSE_SAMPLES } else { MAX_SAMPLES };
    let step_s = (axis.seconds_per_point() * f64::from((lane.width() / count).max(1.0))).max(FINEST_STEP_S);
    let request =
        CurveRequest { step_s, numbers: axis.steps(step_s), channels: wanted_channels(studio, axis) };
    let samples = studio.preview().curves();
    if samples.is_none_or(|samples| samples.request != request) {
        studio.send(PreviewCommand::SampleCurves(request));
    }
    let mut legend = gutter_of(lane);
    legend.min.y = channel_menu::ui(ui, legend, studio, view).bottom() + 1.0;
    let Some(samples) = samples else { return };

    let painter = ui.painter_at(lane);
    let channels = samples.request.channels.iter().zip(&samples.values).zip(colors.series);
    for ((channel, values), color) in channels.skip(1) {
        let points = Plot::fitting(lane, axis, channel, values).points(&samples.times_s, values);
        painter.add(Shape::line(points, (1.0, color.gamma_multiply(0.7))));
        let (row, rest) = legend.split_top_bottom_at_y(legend.top() + LEGEND_ROW_HEIGHT);
        if rest.height() >= 0.0 {
            legend_row_ui(ui, row, channel, color, studio);
            legend = rest;
        }
    }

    let channel = &samples.request.channels[0];
    let mut plot = Plot::fitting(lane, axis, channel, &samples.values[0]);
    if let Some(range) = keys::held_range(ui) {
        plot.range = range;
    }
    let points = plot.points(&samples.times_s, &samples.values[0]);
    painter.add(area_under(&points, lane.with_max_y(plot.y(0.0)), colors.series[0].gamma_multiply(0.08)));
    painter.add(Shape::line(points, (1.5, colors.series[0])));
    if studio.workspace() == Workspace::Act {
        paint_scale(ui, &plot, channel);
    }
    if is_coarse {
        let text = "spot samples; zoom in for the curves and their keys";
        painter.text(lane.shrink(3.0).right_top(), Align2::RIGHT_TOP, text, theme::small_font(), colors.weak);
        keys::paint_spans(ui, lane, axis, studio);
    } else if channel == studio.keyed_channel() {
        keys::ui(ui, &plot, samples, studio, view);
    }
}

fn legend_row_ui(ui: &Ui, row: Rect, channel: &Channel, color: Color32, studio: &Studio) {
    let response = ui.interact(row, ui.scope_id().with(channel), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Edit the curve of {channel}")));
    if response.hovered() {
        ui.painter().rect_filled(row.expand2(vec2(3.0, 0.0)), 2, theme::colors(ui).control);
    }
    let name = channel_menu::short_name(channel);
    ui.painter_at(row).text(row.left_center(), Align2::LEFT_CENTER, name, theme::small_font(), color);
    if response.on_hover_text("Click to edit this curve").clicked() {
        studio.send(KeyCommand::ShowChannel(channel.clone()));
    }
}

fn paint_scale(ui: &Ui, plot: &Plot, channel: &Channel) {
    let colors = theme::colors(ui);
    let painter = ui.painter_at(plot.lane);
    let unit = if channel.kind() == ChannelKind::Angle { "°" } else { "" };
    let middle = plot.range.start().midpoint(*plot.range.end());
    painter.hline(plot.lane.x_range(), plot.y(middle), (1.0, colors.weak.gamma_multiply(0.15)));
    let inside = plot.lane.shrink2(vec2(3.0, 1.0));
    for (value, align) in [(plot.range.end(), Align2::LEFT_TOP), (plot.range.start(), Align2::LEFT_BOTTOM)] {
        painter.text(
            align.pos_in_rect(&inside),
            align,
            format!("{value}{unit}"),
            theme::small_font(),
            colors.weak,
        );
    }
}

/// Between a line and the bottom of `lane`.
pub(super) fn area_under(points: &[Pos2], lane: Rect, color: Color32) -> Shape {
    let mut mesh = Mesh::default();
    for (index, &point) in (0..).zip(points) {
        mesh.colored_vertex(point, color);
        mesh.colored_vertex(pos2(point.x, lane.bottom()), color);
        if index > 0 {
            mesh.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            mesh.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    Shape::mesh(mesh)
}
