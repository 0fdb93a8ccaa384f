//! The time ruler, where the loop is marked.

use eframe::egui::{Align2, PointerButton, Rect, Ui, pos2};

use super::pointer::lane_response;
use super::{Axis, GRAB_DISTANCE, exposure};
use crate::face::Face;
use crate::studio::{PlaybackCommand, Studio};
use crate::ui::{theme, widgets};

const STEPS_S: [f64; 18] = [
    0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0,
    3600.0,
];
const MIN_LABEL_GAP: f64 = 76.0;

pub(super) fn ui(ui: &Ui, ruler: Rect, body: Rect, axis: &Axis, studio: &Studio) {
    mark_loop(ui, ruler, axis, studio);
    let colors = theme::colors(ui);
    let painter = ui.painter_at(body);
    if let Some(loop_s) = studio.loop_s() {
        let across = axis.x_range(loop_s);
        painter.rect_filled(
            Rect::from_x_y_ranges(across, ruler.y_range()),
            3,
            colors.accent.gamma_multiply(0.35),
        );
        painter.rect_filled(
            Rect::from_x_y_ranges(across, body.y_range()),
            0,
            colors.accent.gamma_multiply(0.07),
        );
    }
    match studio.shown_face().face() {
        Face::Tiles(_) => exposure::paint_scale(ui, ruler, body, axis, studio),
        _ => paint_scale(ui, ruler, body, axis),
    }
}

pub(super) fn paint_scale(ui: &Ui, ruler: Rect, body: Rect, axis: &Axis) {
    let colors = theme::colors(ui);
    let painter = ui.painter_at(body);
    let step_s = STEPS_S
        .into_iter()
        .find(|step_s| step_s / axis.seconds_per_point() >= MIN_LABEL_GAP)
        .unwrap_or(7200.0);
    let decimals = (-step_s.log10()).ceil().max(0.0) as usize;
    for number in ((axis.shown_s.start / step_s) as u64..=(axis.shown_s.end / step_s) as u64).take(100) {
        let seconds = number as f64 * step_s;
        let x = axis.x(seconds);
        painter.vline(x, ruler.top() + 4.0..=body.bottom(), (1.0, colors.line));
        let label =
            painter.layout_no_wrap(widgets::clock_text(seconds, decimals), theme::small_font(), colors.weak);
        let place = Align2::LEFT_CENTER.anchor_size(pos2(x + 5.0, ruler.center().y), label.size());
        // A part of a time would read as another time.
        if place.left() >= ruler.left() && place.right() <= ruler.right() {
            painter.galley(place.min, label, colors.weak);
        }
    }
}

fn mark_loop(ui: &Ui, ruler: Rect, axis: &Axis, studio: &Studio) {
    let response = lane_response(ui, ruler, "Ruler")
        .on_hover_text("Drag to mark a range to loop; double-click to clear it");
    let Some(seconds) = response.interact_pointer_pos().map(|pointer| axis.seconds(pointer.x)) else {
        return;
    };
    if response.drag_started()
        && let Some(pressed) = ui.input(|input| input.pointer.press_origin())
    {
        // A drag from one end of the loop keeps the other.
        let is_grabbed = |end_s| (axis.x(end_s) - pressed.x).abs() < GRAB_DISTANCE;
        let fixed_s = match studio.loop_s() {
            Some(span_s) if is_grabbed(span_s.start) => span_s.end,
            Some(span_s) if is_grabbed(span_s.end) => span_s.start,
            _ => axis.seconds(pressed.x),
        };
        ui.data_mut(|data| data.insert_temp(response.id, fixed_s));
    }
    if response.dragged_by(PointerButton::Primary)
        && let Some(fixed_s) = ui.data(|data| data.get_temp::<f64>(response.id))
    {
        let marked = Some(fixed_s.min(seconds)..fixed_s.max(seconds));
        if marked != studio.loop_s() {
            studio.send(PlaybackCommand::SetLoop(marked));
        }
    } else if response.drag_stopped_by(PointerButton::Primary) {
        studio.send(PlaybackCommand::EnterLoop);
    } else if response.double_clicked() {
        studio.send(PlaybackCommand::SetLoop(None));
    } else if response.clicked() {
        studio.send(PlaybackCommand::GoTo(seconds));
    }
}
