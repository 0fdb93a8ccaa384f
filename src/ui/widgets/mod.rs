//! Controls that several panels share.

mod device_menu;
mod icon;
mod menus;
mod modal;
mod rows;

use std::net::SocketAddr;

use eframe::egui::{self, Button, Color32, Frame, Margin, Mesh, Rect, RichText, Ui, WidgetText};

pub(crate) use device_menu::{DeviceChoice, DeviceMenu};
pub(crate) use icon::{Icon, icon_button};
pub(crate) use menus::{Dropdown, context_menu, menu_button};
pub(crate) use modal::{Leaving, buttons_ui, cancel_ui, close_ui, confirm_or_cancel_ui, modal_ui};
pub(crate) use rows::{NumberRow, choice_ui, fields_ui, fields_where_ui, row_ui, share_scale, time_ui};

use super::theme;

/// A button with a tooltip, which says why when it is disabled. Returns whether it was clicked.
pub fn button(ui: &mut Ui, button: Button, help: impl Into<WidgetText>, why_disabled: Option<&str>) -> bool {
    let response = ui.add_enabled(why_disabled.is_none(), button).on_hover_text(help);
    response.on_disabled_hover_text(why_disabled.unwrap_or_default()).clicked()
}

pub(crate) fn text_button(ui: &mut Ui, text: &str, help: &str) -> bool {
    button(ui, Button::new(text), help, None)
}

/// The button that a dialog expects to be pressed.
pub(crate) fn primary(ui: &Ui, text: &str) -> Button<'static> {
    Button::new(text.to_owned()).fill(ui.visuals().selection.bg_fill)
}

pub fn title(ui: &Ui, text: &str) -> RichText {
    RichText::new(text.to_uppercase()).size(11.0).extra_letter_spacing(0.8).color(theme::colors(ui).weak)
}

/// A part of an inspector that folds away.
pub(crate) fn section(ui: &mut Ui, name: &str, open: bool, content: impl FnOnce(&mut Ui)) {
    egui::CollapsingHeader::new(title(ui, name)).default_open(open).show_unindented(ui, content);
    ui.add_space(6.0);
}

pub fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).small().weak()).wrap());
}

pub fn warning(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).small().color(theme::colors(ui).warning)).wrap());
}

/// A raised box, for what floats over the face.
pub(crate) fn card(ui: &Ui) -> Frame {
    let colors = theme::colors(ui);
    Frame::new()
        .fill(colors.panel)
        .stroke((1.0, colors.hover))
        .corner_radius(6)
        .inner_margin(Margin::symmetric(10, 7))
}

/// A word on a patch of its colour.
pub(crate) fn badge(ui: &Ui, rect: Rect, text: &str, color: Color32) {
    ui.painter().rect_filled(rect, 3, color.gamma_multiply(0.2));
    ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, text, theme::small_font(), color);
}

/// A horizontal bar, filled from the left.
pub(crate) fn meter(ui: &Ui, rect: Rect, fraction: f32, color: Color32) {
    ui.painter().rect_filled(rect, 3, theme::colors(ui).well);
    if fraction * rect.width() >= 0.5 {
        ui.painter().rect_filled(rect.with_max_x(rect.left() + rect.width() * fraction.min(1.0)), 3, color);
    }
}

pub(crate) fn vertical_gradient(rect: Rect, [top, bottom]: [Color32; 2]) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.add_colored_rect(rect, top);
    for vertex in mesh.vertices.iter_mut().filter(|vertex| vertex.pos.y > rect.center().y) {
        vertex.color = bottom;
    }
    mesh
}

/// Gives a control that has no text of its own a name for screen readers.
pub(crate) fn name_for_readers(response: &egui::Response, name: impl FnOnce() -> String) {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name()));
}

/// `1:02.500`, with hours when there are any.
pub(crate) fn clock_text(seconds: f64, decimals: usize) -> String {
    let scale = 10f64.powi(decimals as i32);
    let seconds = (seconds.max(0.0) * scale).round() / scale;
    let minutes = seconds as u64 / 60;
    let width = if decimals == 0 { 2 } else { 3 + decimals };
    let lead =
        if minutes < 60 { minutes.to_string() } else { format!("{}:{:02}", minutes / 60, minutes % 60) };
    format!("{lead}:{:0width$.decimals$}", seconds % 60.0)
}

/// An offset's sign in words.
pub(crate) fn earlier_or_later(offset_ms: f64) -> String {
    match offset_ms.round() {
        0.0 => "face on time".into(),
        ms if ms > 0.0 => format!("face {ms} ms earlier"),
        ms => format!("face {} ms later", -ms),
    }
}

/// A field for an IP address and port. Text that is not one is shown in red, and is not taken.
/// Returns the address if it was changed.
pub(crate) fn address_ui(ui: &mut Ui, name: &str, address: SocketAddr, help: &str) -> Option<SocketAddr> {
    let id = ui.scope_id().with(name);
    let mut text = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| address.to_string());
    let parse = |text: &str| text.trim().replace("localhost", "127.0.0.1").parse().ok();
    let color = parse(&text).map_or(theme::colors(ui).error, |_| theme::colors(ui).text);
    let response = ui.add(egui::TextEdit::singleline(&mut text).desired_width(150.0).text_color(color));
    let typed = parse(&text);
    let is_typing = response.has_focus();
    ui.data_mut(|data| {
        data.remove::<String>(id);
        if is_typing {
            data.insert_temp(id, text);
        }
    });
    name_for_readers(&response.on_hover_text(help), || name.into());
    typed.filter(|&typed| typed != address)
}
