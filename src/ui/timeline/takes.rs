//! The lane of a layer that plays a file of curves, where that take is slipped and trimmed.

use eframe::egui::{Rect, Shape, Stroke, Ui, pos2};

use super::pointer::{dragged_to_s, lane_response, taken_at_s};
use super::spans::{self, Part, SpanGrip};
use super::{Axis, text};
use crate::engine::{Layer, Placement};
use crate::studio::{EditorCommand, PlacedTake, Selection, Studio};
use crate::ui::theme;

/// The take as it was when a drag began.
#[derive(Clone)]
struct Grip {
    span: SpanGrip,
    /// With both ends as they showed, trimmed or not.
    placement: Placement,
}

pub(super) fn ui(ui: &Ui, lane: Rect, layer: Layer, axis: &Axis, studio: &Studio) {
    let Some(take) = studio.take_on(layer) else { return };
    let response = lane_response(ui, lane, &format!("{} take lane", layer.name()));
    let used_s = take.used_s();
    let grip_at = |seconds| SpanGrip::at(take.in_audio_s(used_s.clone()), seconds, axis);
    if let Some(grip) = response.hover_pos().and_then(|pointer| grip_at(axis.seconds(pointer.x))) {
        ui.ctx().set_cursor_icon(grip.cursor());
    }
    if let Some(seconds) = taken_at_s(ui, &response, axis) {
        let placement = Placement { from_s: used_s.start, to_s: Some(used_s.end), ..take.placement };
        let grip = grip_at(seconds).map(|span| Grip { span, placement });
        ui.data_mut(|data| data.insert_temp(response.id, grip));
        studio.send(EditorCommand::Select(Selection::Take(layer)));
    }
    let grip = ui.data(|data| data.get_temp::<Option<Grip>>(response.id)).flatten();
    if let Some((seconds, Grip { span, mut placement })) = dragged_to_s(&response, axis).zip(grip) {
        let by_s = span.moved_by_s(seconds, studio);
        match span.part {
            Part::Whole => placement.slip_s += by_s,
            Part::Start => placement.from_s += by_s,
            Part::End => {
                placement.to_s =
                    placement.to_s.map(|to_s| (to_s + by_s).max(placement.from_s + spans::SHORTEST_S))
            }
        }
        studio.send(EditorCommand::PlaceTake(layer, placement));
    }
    response.on_hover_text_at_pointer("Drag the take to slip it, or its ends to trim it");
    paint(ui, lane, layer, &take, axis, studio.editor().selection == Selection::Take(layer));
}

fn paint(ui: &Ui, lane: Rect, layer: Layer, take: &PlacedTake, axis: &Axis, is_selected: bool) {
    let colors = theme::colors(ui);
    let painter = ui.painter_at(lane);
    let rect_of =
        |take_s| Rect::from_x_y_ranges(axis.x_range(take.in_audio_s(take_s)), lane.y_range().shrink(1.0));
    painter.rect_filled(rect_of(take.rows_s.clone()), 2, colors.layer(layer).gamma_multiply(0.12));

    let used = rect_of(take.used_s());
    let fade_s = take.placement.fade_s.min((take.used_s().end - take.used_s().start) / 2.0);
    let fade_in_s = if take.placement.from_s > 0.0 { fade_s } else { 0.0 };
    let fade_out_s = if take.placement.to_s.is_some() { fade_s } else { 0.0 };
    let full = rect_of(take.used_s().start + fade_in_s..take.used_s().end - fade_out_s);
    let corners = vec![
        used.left_bottom(),
        pos2(full.left(), used.top()),
        pos2(full.right(), used.top()),
        used.right_bottom(),
    ];
    let outline = if is_selected { Stroke::new(1.5, colors.text) } else { Stroke::NONE };
    if used.is_positive() {
        painter.add(Shape::convex_polygon(corners, colors.layer(layer).gamma_multiply(0.5), outline));
        text::paint_name(ui, used, take.name);
    }
}
