//! The panels' tabs and dividers, and dragging them to rearrange the window.
//!
//! The docking libraries do not yet build on this egui.

use eframe::egui::{
    Align, Button, CursorIcon, DragAndDrop, Id, LayerId, Layout, Order, Pos2, Rect, RichText,
};
use eframe::egui::{Response, Sense, StrokeKind, Ui, UiBuilder, vec2};

use super::panels::Panels;
use super::theme;
use super::widgets::{self, Icon, icon_button};
use crate::studio::{Divider, Edge, Group, LayoutCommand, Panel, Placement, Studio, cut};

const TAB_BAR_PT: f32 = 20.0;
const GRAB_PT: f32 = 3.0;
/// A drop within this share of a panel's edge docks beside it, and one further in joins its tabs.
const EDGE_SHARE: f32 = 0.25;

pub(super) fn ui(ui: &mut Ui, placement: &Placement, panels: &mut Panels) {
    let studio = panels.studio;
    let is_alone = placement.groups.len() == 1 && placement.groups[0].panels.len() == 1;
    for group in &placement.groups {
        let (bar, body) = cut(group.rect, Edge::Top, TAB_BAR_PT);
        ui.painter().rect_filled(group.rect, 0, theme::colors(ui).panel);
        tabs_ui(&mut room(ui, bar, ("tabs", group.front)), group, is_alone, panels);
        panels.ui(&mut room(ui, body, ("panel", group.front)), group.front);
    }
    for divider in &placement.dividers {
        divider_ui(ui, divider, studio);
    }
    drop_ui(ui, &placement.groups, studio);
}

/// Its id follows the panel and not its place, so that a moved panel keeps its scrolling and open sections.
fn room(ui: &mut Ui, rect: Rect, name: (&str, Panel)) -> Ui {
    let mut room = ui.new_child(UiBuilder::new().scope_id(Id::unique(name)).max_rect(rect));
    room.shrink_clip_rect(rect);
    room
}

fn tabs_ui(ui: &mut Ui, group: &Group, is_alone: bool, panels: &mut Panels) {
    let studio = panels.studio;
    let is_covered = panels.is_covered_by_explanation(group.front);
    ui.painter().rect_filled(ui.max_rect(), 0, theme::colors(ui).well);
    ui.spacing_mut().item_spacing.x = 1.0;
    ui.spacing_mut().interact_size.y = TAB_BAR_PT;
    ui.spacing_mut().button_padding = vec2(12.0, 0.0);
    ui.horizontal(|ui| {
        for &panel in &group.panels {
            let tab = tab_ui(ui, panel.name(), panel == group.front && !is_covered);
            tab.dnd_set_drag_payload(panel);
            if tab.double_clicked() {
                toggle_maximised(panel, studio);
            } else if tab.clicked() && panel != group.front {
                studio.send(LayoutCommand::Show(panel));
            } else if tab.clicked() && is_covered {
                panels.view.channel = None;
            }
            tab.on_hover_text("Drag it to another place, or double-click it to fill the window");
        }
        if is_covered {
            tab_ui(ui, "Explanation", true).on_hover_text("Why the chosen channel has its value");
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            // The explanation has its own button to close it.
            corner_buttons_ui(ui, group.front, !is_alone && !is_covered, studio)
        });
    });
}

fn tab_ui(ui: &mut Ui, name: &str, is_front: bool) -> Response {
    let colors = theme::colors(ui);
    let text = RichText::new(name).small().color(if is_front { colors.text } else { colors.weak });
    let fill = if is_front { colors.panel } else { colors.well };
    let tab = ui.add(Button::new(text).fill(fill).corner_radius(0).sense(Sense::click_and_drag()));
    widgets::name_for_readers(&tab, || format!("{name} panel"));
    tab
}

fn corner_buttons_ui(ui: &mut Ui, panel: Panel, can_hide: bool, studio: &Studio) {
    ui.add_space(3.0);
    let name = panel.name();
    let help = "Hide this panel; View → Panels brings it back";
    if can_hide && icon_button(ui, Icon::Close, &format!("Hide {name}"), false).on_hover_text(help).clicked()
    {
        studio.send(LayoutCommand::Hide(panel));
    }
    let is_maximised = studio.maximised_panel().is_some();
    let (verb, help) = if is_maximised {
        ("Restore", "Show the other panels again")
    } else {
        ("Maximise", "Fill the window with this panel")
    };
    if icon_button(ui, Icon::Maximise, &format!("{verb} {name}"), is_maximised).on_hover_text(help).clicked()
    {
        toggle_maximised(panel, studio);
    }
}

fn toggle_maximised(panel: Panel, studio: &Studio) {
    studio.send(LayoutCommand::Maximise(studio.maximised_panel().is_none().then_some(panel)));
}

fn divider_ui(ui: &Ui, divider: &Divider, studio: &Studio) {
    let Divider { between, edge, line, whole } = *divider;
    let cursor = [CursorIcon::ResizeHorizontal, CursorIcon::ResizeVertical][edge.axis()];
    let grip = ui
        .interact(line.expand(GRAB_PT), Id::unique(("divider", between)), Sense::DRAG)
        .on_hover_cursor(cursor);
    if grip.dragged()
        && let Some(pointer) = grip.interact_pointer_pos()
    {
        let side_pt = divider.side_length_pt(pointer);
        studio.send(LayoutCommand::Resize { between, side_pt, whole_pt: whole.size()[edge.axis()] });
    }
    let colors = theme::colors(ui);
    ui.painter().rect_filled(
        line,
        0,
        if grip.hovered() || grip.dragged() { colors.accent } else { colors.line },
    );
}

/// Shows where a dragged tab would go, and sends it there when it is let go.
fn drop_ui(ui: &Ui, groups: &[Group], studio: &Studio) {
    let Some(panel) = DragAndDrop::payload::<Panel>(ui.ctx()).map(|panel| *panel) else { return };
    let Some(pointer) = ui.input(|input| input.pointer.interact_pos()) else { return };
    let Some(group) = groups.iter().find(|group| group.rect.contains(pointer)) else { return };
    let Some(&beside) = group.panels.iter().find(|&&other| other != panel) else { return };
    let edge = edge_near(pointer, group.rect);
    let target =
        edge.map_or(group.rect, |edge| cut(group.rect, edge, 0.4 * group.rect.size()[edge.axis()]).0);

    let accent = theme::colors(ui).accent;
    let painter = ui.ctx().layer_painter(LayerId::new(Order::Foreground, Id::unique("dock target")));
    painter.rect(target, 4, accent.gamma_multiply(0.25), (2.0, accent), StrokeKind::Inside);
    if ui.input(|input| input.pointer.any_released()) {
        studio.send(LayoutCommand::Dock { panel, beside, edge });
    }
}

fn edge_near(pointer: Pos2, rect: Rect) -> Option<Edge> {
    if pointer.y < rect.top() + TAB_BAR_PT {
        return None;
    }
    let within = (pointer - rect.min) / rect.size();
    let distances = Edge::ALL.into_iter().zip([within.x, 1.0 - within.x, within.y, 1.0 - within.y]);
    let (edge, share) = distances.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
    (share < EDGE_SHARE).then_some(edge)
}
