//! The lane of a 2D character's poses.

use eframe::egui::{Align2, Rect, Ui, vec2};

use super::pointer::{dragged_to_s, lane_response, taken_at_s};
use super::text::{paint_hint, paint_within};
use super::{Axis, GRAB_DISTANCE};
use crate::face::Face;
use crate::studio::{EditorCommand, Selection, Studio};
use crate::ui::theme;

pub(super) fn ui(ui: &Ui, lane: Rect, axis: &Axis, studio: &Studio) {
    let response = lane_response(ui, lane, "Pose lane");
    if let Some(seconds) = taken_at_s(ui, &response, axis) {
        let reach_s = f64::from(GRAB_DISTANCE) * axis.seconds_per_point();
        let index = studio.line().inputs.cues.poses.iter().rposition(|cue| cue.start_s <= seconds + reach_s);
        studio.send(EditorCommand::Select(index.map_or(Selection::Nothing, Selection::Pose)));
        if response.double_clicked()
            && let Face::Tiles(kit) = studio.shown_face().face()
            && let Some(pose) = studio.stance(kit).pose
        {
            studio.send(EditorCommand::AddPose(kit.poses[pose].path.as_str().into(), seconds));
        }
    }
    // In the frame in which a drag begins, the selection is still the one from before it.
    if !response.drag_started()
        && let Some(seconds) = dragged_to_s(&response, axis)
        && let Selection::Pose(index) = studio.editor().selection
    {
        studio.send(EditorCommand::MovePose(index, seconds));
    }

    let colors = theme::colors(ui);
    let cues = &studio.line().inputs.cues.poses;
    if cues.is_empty() {
        paint_hint(ui, lane, "Double-click to change pose there");
    }
    for (index, cue) in cues.iter().enumerate() {
        let end_s = cues.get(index + 1).map_or(studio.duration_s(), |next| next.start_s);
        let rect =
            Rect::from_x_y_ranges(axis.x_range(cue.start_s..end_s), lane.y_range()).shrink2(vec2(0.5, 1.0));
        if rect.is_positive() {
            let is_selected = studio.editor().selection == Selection::Pose(index);
            ui.painter().rect_filled(
                rect,
                2,
                if is_selected { ui.visuals().selection.bg_fill } else { colors.control },
            );
            paint_within(ui, rect, Align2::LEFT_CENTER, &cue.pose);
        }
    }
}
