//! Clicks and drags in a lane.

use eframe::egui::{PointerButton, Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo};

use super::Axis;

pub(super) fn lane_response(ui: &Ui, lane: Rect, name: &str) -> Response {
    let response = ui.interact(lane, ui.scope_id().with(name), Sense::DRAG | Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
    response
}

/// Where the button went down, in the frame in which that becomes a drag or a click.
pub(super) fn taken_at(ui: &Ui, response: &Response) -> Option<Pos2> {
    let is_taken = response.drag_started_by(PointerButton::Primary)
        || response.clicked()
        || response.secondary_clicked();
    if !is_taken {
        return None;
    }
    ui.input(|input| input.pointer.press_origin()).or(response.interact_pointer_pos())
}

pub(super) fn taken_at_s(ui: &Ui, response: &Response, axis: &Axis) -> Option<f64> {
    taken_at(ui, response).map(|pointer| axis.seconds(pointer.x))
}

pub(super) fn dragged_to_s(response: &Response, axis: &Axis) -> Option<f64> {
    let pointer = response.interact_pointer_pos()?;
    response.dragged_by(PointerButton::Primary).then(|| axis.seconds(pointer.x))
}
