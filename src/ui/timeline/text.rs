//! The words that are painted in lanes and beside them.

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Align2, FontId, Rect, Ui, vec2};

use super::gutter_of;
use crate::ui::theme;

const NARROWEST_TEXT_PT: f32 = 6.0;
const SMALLEST_FONT_PT: f32 = 9.5;

/// In the gutter beside a lane, or beside one of its rows.
pub(super) fn paint_title(ui: &Ui, row: Rect, title: &str) {
    let color = theme::colors(ui).weak;
    ui.painter().text(gutter_of(row).left_center(), Align2::LEFT_CENTER, title, theme::small_font(), color);
}

/// In the middle of a lane.
pub(super) fn paint_note(ui: &Ui, lane: Rect, text: &str) {
    let color = theme::colors(ui).weak;
    ui.painter().text(lane.center(), Align2::CENTER_CENTER, text, theme::small_font(), color);
}

/// What an empty lane says while the pointer is on it.
pub(super) fn paint_hint(ui: &Ui, lane: Rect, text: &str) {
    if ui.rect_contains_pointer(lane) {
        paint_note(ui, lane, text);
    }
}

/// In the middle of a span's rectangle.
pub(super) fn paint_name(ui: &Ui, rect: Rect, name: &str) {
    paint_within(ui, rect, Align2::CENTER_CENTER, name);
}

/// A text that does not fit is set smaller, and then ends in an ellipsis, since a cut letter would read as another.
pub(super) fn paint_within(ui: &Ui, rect: Rect, align: Align2, text: &str) {
    let room = rect.shrink2(vec2(1.5, 0.0));
    if room.width() < NARROWEST_TEXT_PT {
        return;
    }
    let color = theme::colors(ui).text;
    let within_room = |font| {
        let mut job = LayoutJob::simple_singleline(text.into(), font, color);
        job.wrap = TextWrapping::truncate_at_width(room.width());
        ui.painter().layout_job(job)
    };
    let mut galley = within_room(theme::small_font());
    if galley.elided {
        galley = within_room(FontId::proportional(SMALLEST_FONT_PT));
    }
    if galley.rows.iter().any(|row| row.text() != "…") {
        let place = align.align_size_within_rect(galley.size(), room);
        ui.painter_at(rect).galley(place.min, galley, color);
    }
}
