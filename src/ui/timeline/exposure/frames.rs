//! Frame numbers and their grid, and which frames a key or a click would set.

use std::ops::Range;

use eframe::egui::{Align2, Context, Id, Rect, Ui, pos2};

use super::super::Axis;
use crate::project::LineId;
use crate::studio::Studio;
use crate::ui::theme;

const LEAST_NUMBER_GAP: f64 = 34.0;
const LEAST_LINE_GAP: f64 = 5.0;

/// Frames that were dragged over, with the line and the rate that they are of.
#[derive(Clone)]
struct Marked(Range<usize>, LineId, f64);

fn marked_id() -> Id {
    Id::unique("marked frames")
}

pub(super) fn mark(context: &Context, frames: Range<usize>, studio: &Studio) {
    let marked = Marked(frames, studio.line().id.clone(), studio.face_choice().fps);
    context.data_mut(|data| data.insert_temp(marked_id(), marked));
}

/// The marked frames while the playhead is among them, and otherwise its own.
pub(super) fn chosen(context: &Context, studio: &Studio) -> Range<usize> {
    match context.data(|data| data.get_temp(marked_id())) {
        Some(Marked(frames, line, fps))
            if frames.contains(&studio.frame())
                && line == studio.line().id
                && fps == studio.face_choice().fps =>
        {
            frames
        }
        Some(_) => {
            context.data_mut(|data| data.remove::<Marked>(marked_id()));
            studio.frames_with(studio.frame())
        }
        None => studio.frames_with(studio.frame()),
    }
}

/// Numbers frames from 0, as renders and the list of tiles do.
pub(in crate::ui::timeline) fn paint_scale(ui: &Ui, ruler: Rect, body: Rect, axis: &Axis, studio: &Studio) {
    let colors = theme::colors(ui);
    let painter = ui.painter_at(body);
    let stepper = studio.face_choice().stepper();
    let frame_width = 1.0 / (stepper.fps * axis.seconds_per_point());
    let per_drawing = stepper.frames_per_drawing.max(1);
    let per_second = stepper.fps.round() as usize;
    let parts_of_a_second = (1..per_second)
        .filter(|&frames| per_second.is_multiple_of(frames) && frames.is_multiple_of(per_drawing));
    let seconds = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600].map(|seconds| seconds * per_second);
    let steps = parts_of_a_second.chain(seconds);
    let numbered_step = steps
        .into_iter()
        .find(|&frames| frames as f64 * frame_width >= LEAST_NUMBER_GAP + 6.0 * (frames as f64).log10());
    let numbered_step = numbered_step.unwrap_or(7200 * per_second);
    let shown = stepper.frame_at(axis.shown_s.start)..=stepper.frame_at(axis.shown_s.end);
    let x = |frame: usize| axis.x(frame as f64 / stepper.fps);

    if per_drawing as f64 * frame_width >= LEAST_LINE_GAP {
        for frame in shown.clone().filter(|frame| frame.is_multiple_of(per_drawing)) {
            painter.vline(
                x(frame),
                ruler.bottom() - 3.0..=body.bottom(),
                (1.0, colors.line.gamma_multiply(0.55)),
            );
        }
    }
    for frame in (shown.start() - shown.start() % numbered_step..=*shown.end()).step_by(numbered_step) {
        let is_a_second = frame.is_multiple_of(per_second);
        painter.vline(
            x(frame),
            ruler.top() + 4.0..=body.bottom(),
            (1.0, if is_a_second { colors.hover } else { colors.line }),
        );
        let color = if is_a_second { colors.text } else { colors.weak };
        painter.text(
            pos2(x(frame) + 4.0, ruler.center().y),
            Align2::LEFT_CENTER,
            frame,
            theme::small_font(),
            color,
        );
    }
    let place = super::super::gutter_of(ruler).left_center();
    ui.painter().text(
        place,
        Align2::LEFT_CENTER,
        format!("Frame {}", studio.frame()),
        theme::small_font(),
        colors.text,
    );
}
