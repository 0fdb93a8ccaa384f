//! The words that are painted in lanes and beside them.

use eframe::egui::{Align2, Rect, Ui};

use super::gutter_of;
use crate::ui::theme;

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

/// In the middle of a span's rectangle, or from its start if it does not fit.
pub(super) fn paint_name(ui: &Ui, rect: Rect, name: &str) {
    if rect.width() > 30.0 {
        let color = theme::colors(ui).text;
        let text = ui.painter().layout_no_wrap(name.into(), theme::small_font(), color);
        let mut corner = rect.center() - text.size() / 2.0;
        corner.x = corner.x.max(rect.left() + 2.0);
        ui.painter_at(rect).galley(corner, text, color);
    }
}
