//! The keys' handles, how far they reach, and the ghost of the generated curve.

use eframe::egui::{Align2, CursorIcon, Mesh, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use super::handles::{HANDLE_RADIUS, Handles, Target};
use crate::channel::ChannelKind;
use crate::engine::Tangent;
use crate::studio::{CurveSamples, Studio};
use crate::ui::theme;
use crate::ui::timeline::Axis;
use crate::ui::timeline::curves::Plot;

const SPAN_BAR_HEIGHT: f32 = 3.0;

/// Says what a drag from here would do.
pub(super) fn paint_offer(
    ui: &Ui,
    pointer: Pos2,
    target: Target,
    plot: &Plot,
    samples: &CurveSamples,
    studio: &Studio,
) {
    let colors = theme::colors(ui);
    let painter = ui.painter_at(plot.lane);
    let time_s = plot.axis.seconds(pointer.x);
    let value = samples.between(&samples.values[0], time_s);
    let channel = studio.keyed_channel();
    let value_text =
        if channel.kind() == ChannelKind::Angle { format!("{value:.1}°") } else { format!("{value:.2}") };
    let is_in_selection = studio.selected_span_s().is_some_and(|span_s| span_s.contains(&time_s));
    let (cursor, offer) = match target {
        Target::Key { .. } => (CursorIcon::Move, "drag the key; Shift keeps to time or to value"),
        Target::Falloff { .. } => (CursorIcon::ResizeHorizontal, "drag to change how far the keys reach"),
        Target::Curve if is_in_selection => {
            (CursorIcon::ResizeVertical, "drag to change it over the selection")
        }
        Target::Curve => (CursorIcon::ResizeVertical, "drag to change it here"),
        Target::Nothing => (CursorIcon::Crosshair, "drag the curve, or double-click to add a key"),
    };
    ui.ctx().set_cursor_icon(cursor);
    if matches!(target, Target::Curve) {
        painter.circle_stroke(plot.place(time_s, value), HANDLE_RADIUS, (1.5, colors.warning));
    }
    let corner = plot.lane.shrink(3.0).right_top();
    let text = format!("{channel} {value_text}: {offer}");
    painter.text(corner, Align2::RIGHT_TOP, text, theme::small_font(), colors.weak);
}

/// Where each curve reaches, and the ghost of what it changes.
pub(super) fn paint_curves(ui: &Ui, plot: &Plot, samples: &CurveSamples, handles: &Handles) {
    let colors = theme::colors(ui);
    let painter = ui.painter_at(plot.lane);
    let mut ghost_end = 0;
    for (_, curve) in &handles.curves {
        let span_s = curve.span_s();
        let keyed_s = curve.keyed_s();
        let bottom = plot.lane.top() + SPAN_BAR_HEIGHT;
        let corners = [
            pos2(plot.axis.x(span_s.start) - 1.0, plot.lane.top()),
            pos2(plot.axis.x(span_s.end) + 1.0, plot.lane.top()),
            pos2(plot.axis.x(keyed_s.end) + 1.0, bottom),
            pos2(plot.axis.x(keyed_s.start) - 1.0, bottom),
        ];
        let color = if curve.breaks_seal { colors.error } else { colors.warning };
        painter.add(Shape::convex_polygon(corners.to_vec(), color, Stroke::NONE));
        let across = plot.axis.x_range(span_s.clone());
        painter.rect_filled(
            Rect::from_x_y_ranges(across, plot.lane.y_range()),
            0,
            color.gamma_multiply(0.04),
        );

        let first = samples.times_s.partition_point(|&time_s| time_s < span_s.start).max(ghost_end);
        ghost_end = samples.times_s.partition_point(|&time_s| time_s <= span_s.end).max(first);
        let ghost = plot.points(&samples.times_s[first..ghost_end], &samples.generated[first..ghost_end]);
        painter.add(Shape::line(ghost, (1.0, colors.weak.gamma_multiply(0.8))));
    }
}

/// A key is round if it is eased, a diamond if it is linear, and square if it is stepped.
pub(super) fn paint_handles(ui: &Ui, plot: &Plot, handles: &Handles) {
    let colors = theme::colors(ui);
    let painter = ui.painter_at(plot.lane);
    let outline = Stroke::new(1.5, colors.warning);
    let polygon = |center: Pos2, corners: &[Vec2], fill| {
        Shape::convex_polygon(
            corners.iter().map(|&corner| center + HANDLE_RADIUS * corner).collect(),
            fill,
            outline,
        )
    };
    for &(point, target) in &handles.points {
        match target {
            Target::Key { place, .. } => {
                let fill = if handles.selected.contains(&place) { colors.warning } else { colors.well };
                let (_, curve) =
                    handles.curves.iter().find(|(index, _)| *index == place.curve).expect("it is in view");
                match curve.keys.as_slice()[place.key].tangent {
                    Tangent::Eased => painter.circle(point, HANDLE_RADIUS - 0.5, fill, outline),
                    Tangent::Linear => {
                        painter.add(polygon(point, &[Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT], fill))
                    }
                    Tangent::Stepped => {
                        let square = Rect::from_center_size(point, Vec2::splat(1.6 * HANDLE_RADIUS));
                        painter.rect(square, 0, fill, outline, StrokeKind::Middle)
                    }
                };
            }
            Target::Falloff { direction, .. } => {
                let side = 0.7 * direction as f32;
                painter.add(polygon(
                    point,
                    &[vec2(0.0, -0.8), vec2(side, 0.0), vec2(0.0, 0.8)],
                    colors.warning,
                ));
            }
            Target::Curve | Target::Nothing => {}
        }
    }
}

/// Where the channel has keys, for a view that is too wide to show them.
pub(in crate::ui::timeline) fn paint_spans(ui: &Ui, lane: Rect, axis: &Axis, studio: &Studio) {
    let mut mesh = Mesh::default();
    for curve in &studio.line().inputs.keys {
        if axis.shows(&curve.span_s()) && curve.changes(studio.keyed_channel()) {
            let across = axis.x_range(curve.span_s()).expand(0.5);
            let bar = Rect::from_x_y_ranges(across, lane.top()..=lane.top() + SPAN_BAR_HEIGHT);
            mesh.add_colored_rect(bar, theme::colors(ui).warning);
        }
    }
    ui.painter_at(lane).add(Shape::mesh(mesh));
}
