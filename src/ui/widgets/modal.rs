//! The frame and the buttons of a dialog.

use eframe::egui::{Align, Align2, Frame, Id, Key, Layout, Modal, Modifiers, ScrollArea, Ui};

use super::{button, primary, text_button};

/// A dialog of this height is in the middle of the window. Others have their top at the same place.
const CENTRED_HEIGHT_PT: f32 = 700.0;
const LEAST_GAP_PT: f32 = 8.0;

/// How the user has left a dialog.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Leaving {
    /// With Esc, or with one of its buttons.
    Closed,
    ClickedOutside,
}

/// Its top stays where it is whatever it holds, and it scrolls in a window that is too low for it.
pub(crate) fn modal_ui(ui: &Ui, id: Id, content: &mut dyn FnMut(&mut Ui)) -> Option<Leaving> {
    let window_height = ui.ctx().content_rect().height();
    let top = ((window_height - CENTRED_HEIGHT_PT) / 2.0).max(LEAST_GAP_PT);
    let frame = Frame::popup(ui.style()).inner_margin(16).corner_radius(8);
    let tallest = window_height - top - LEAST_GAP_PT - frame.total_margin().sum().y;
    let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, top]);
    let modal = Modal::new(id).area(area).frame(frame).show(ui.ctx(), |ui| {
        ScrollArea::vertical().max_height(tallest).min_scrolled_height(tallest).show(ui, content);
    });
    let has_keyboard = modal.is_top_modal && !modal.any_popup_open;
    let is_escaped = has_keyboard && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
    if is_escaped || modal.response.should_close() {
        Some(Leaving::Closed)
    } else {
        modal.backdrop_response.clicked().then_some(Leaving::ClickedOutside)
    }
}

/// A row of buttons at the right; the first one added is the rightmost.
pub(crate) fn buttons_ui<T>(ui: &mut Ui, buttons: impl FnOnce(&mut Ui) -> T) -> T {
    ui.add_space(8.0);
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner).inner
}

pub(crate) fn cancel_ui(ui: &mut Ui) {
    if text_button(ui, "Cancel", "Close this without changing anything (Esc)") {
        ui.close();
    }
}

/// Returns whether `verb` was clicked.
pub(crate) fn confirm_or_cancel_ui(ui: &mut Ui, verb: &str, why_disabled: Option<&str>) -> bool {
    buttons_ui(ui, |ui| {
        let confirmed = button(ui, primary(ui, verb), "Go ahead", why_disabled);
        cancel_ui(ui);
        confirmed
    })
}

pub(crate) fn close_ui(ui: &mut Ui) {
    if buttons_ui(ui, |ui| text_button(ui, "Close", "Close this (Esc)")) {
        ui.close();
    }
}
