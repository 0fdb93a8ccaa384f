//! Moving through time: zooming, panning and scrubbing.

use std::ops::Range;

use eframe::egui::{CursorIcon, PointerButton, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use super::pointer::lane_response;
use super::{Axis, GUTTER_WIDTH};
use crate::studio::{PlaybackCommand, Studio, TimeWindow};
use crate::ui::theme;

const SCROLLBAR_HEIGHT: f32 = 9.0;

/// Takes zooming and panning. Gives the room for lanes, and their axis.
pub(super) fn frame_ui(ui: &Ui, timeline: &mut TimeWindow, whole_s: Range<f64>) -> (Rect, Axis) {
    let whole = ui.max_rect();
    let body = Rect::from_min_max(
        whole.min + vec2(GUTTER_WIDTH, 3.0),
        whole.max - vec2(8.0, SCROLLBAR_HEIGHT + 2.0),
    );
    navigate(ui, body, timeline);
    scrollbar_ui(
        ui,
        Rect::from_x_y_ranges(body.x_range(), body.bottom()..=whole.bottom()),
        timeline,
        whole_s.clone(),
    );
    timeline.keep_within(whole_s);
    (body, Axis::new(timeline.0.clone(), body.x_range()))
}

fn navigate(ui: &Ui, body: Rect, timeline: &mut TimeWindow) {
    let Some(pointer) = ui.ctx().pointer_hover_pos() else { return };
    if !ui.rect_contains_pointer(body) {
        return;
    }
    let scroll = ui.input(|input| input.smooth_scroll_delta);
    let pinch = ui.input(|input| input.zoom_delta());
    let dragged = ui.input(|input| if input.pointer.middle_down() { input.pointer.delta().x } else { 0.0 });
    let axis = Axis::new(timeline.0.clone(), body.x_range());
    // A trackpad moves both ways at once; the larger is what is meant.
    let (pan, wheel) = if scroll.x.abs() > scroll.y.abs() { (scroll.x, 0.0) } else { (0.0, scroll.y) };
    let factor = pinch * (wheel / 200.0).exp();
    if factor != 1.0 {
        timeline.zoom(factor.into(), axis.seconds(pointer.x));
    }
    timeline.pan(-f64::from(pan + dragged) * axis.seconds_per_point());
}

fn scrollbar_ui(ui: &Ui, rect: Rect, timeline: &mut TimeWindow, whole_s: Range<f64>) {
    let whole = Axis::new(whole_s.clone(), rect.x_range());
    let response = ui.interact(rect, ui.scope_id().with("scrollbar"), Sense::DRAG | Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::ScrollBar, true, "Scroll through time"));
    if let Some(pointer) = response.interact_pointer_pos() {
        // The thumb stays under the pointer where it was taken, and a press beside it brings its middle there.
        let pointer_s = whole.seconds(pointer.x);
        if ui.input(|input| input.pointer.any_pressed()) {
            let share = (pointer_s - timeline.0.start) / timeline.length_s();
            let held_share = if (0.0..=1.0).contains(&share) { share } else { 0.5 };
            ui.data_mut(|data| data.insert_temp(response.id, held_share));
        }
        timeline.put(pointer_s, ui.data(|data| data.get_temp(response.id)).unwrap_or(0.5));
    }
    if timeline.length_s() < whole_s.end - whole_s.start {
        let thumb =
            Rect::from_x_y_ranges(whole.x_range(timeline.0.clone()), rect.y_range()).expand2(vec2(6.0, -3.0));
        ui.painter_at(rect).rect_filled(
            thumb,
            3,
            if response.hovered() { theme::colors(ui).weak } else { theme::colors(ui).hover },
        );
    }
}

/// A click moves the playhead. A drag scrubs, and playback picks up where it ends.
pub(super) fn scrub_ui(ui: &Ui, lanes: Rect, axis: &Axis, studio: &Studio) {
    let response = lane_response(ui, lanes, "Timeline").on_hover_cursor(CursorIcon::Text);
    let Some(seconds) =
        response.interact_pointer_pos().map(|pointer| axis.seconds(lanes.x_range().clamp(pointer.x)))
    else {
        return;
    };

    if response.drag_started_by(PointerButton::Primary) {
        ui.data_mut(|data| data.insert_temp(response.id, studio.is_playing()));
    }
    if response.dragged_by(PointerButton::Primary) {
        studio.send(PlaybackCommand::Scrub(seconds));
    } else if response.drag_stopped_by(PointerButton::Primary)
        && ui.data(|data| data.get_temp(response.id)) == Some(true)
    {
        studio.send(PlaybackCommand::Play);
    } else if response.clicked() {
        studio.send(PlaybackCommand::GoTo(seconds));
    }
}
