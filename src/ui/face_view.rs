//! The backdrop: the face, or two of them when presets are compared.

use eframe::egui::{Align, Align2, FontId, Layout, Rect, Shape, Ui, UiBuilder, vec2};

use super::character::{self, CharacterView};
use super::{controls, microphone, theme, widgets};
use crate::face::builtin::{self, Framing, Posture};
use crate::studio::{PreviewCommand, Studio};

pub(super) fn ui(ui: &mut Ui, studio: &Studio, view: &mut CharacterView) {
    let backdrop = ui.max_rect();
    ui.painter().add(Shape::mesh(widgets::vertical_gradient(backdrop, theme::colors(ui).backdrop)));
    let below_captions = backdrop.with_min_y(backdrop.top() + 30.0);
    if let Some(name) = studio.preview().comparison().map(|(comparison, _)| comparison.name.clone()) {
        let (a, b) = below_captions.split_left_right_at_fraction(0.5);
        face_ui(ui, a, 0, studio, view);
        face_ui(ui, b, 1, studio, view);
        comparison_captions_ui(ui, backdrop, &name, studio);
    } else {
        face_ui(ui, below_captions.with_min_y(backdrop.top() + 14.0), 0, studio, view);
        captions_ui(ui, backdrop, studio);
    }
    microphone::sign_ui(ui, backdrop, studio);
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        let colors = theme::colors(ui);
        ui.painter().rect_filled(backdrop, 0, colors.panel.gamma_multiply(0.8));
        ui.painter().text(
            backdrop.center(),
            Align2::CENTER_CENTER,
            "Drop to open",
            FontId::proportional(22.0),
            colors.accent,
        );
    }
}

/// `side` is 0 for preset A and 1 for B.
fn face_ui(ui: &mut Ui, rect: Rect, side: usize, studio: &Studio, view: &mut CharacterView) {
    if character::stage_ui(ui, rect, side, studio, view) {
        return;
    }
    let applied = studio.preview().switches().apply_to_face;
    let evaluator = studio.preview().side(side);
    let posture: Posture = if applied { evaluator.frame().into() } else { (&[0.0; 52]).into() };
    let mesh = builtin::mesh(posture, rect.shrink2(vec2(6.0, 0.0)), Framing::Portrait, ui.pixels_per_point());
    ui.painter_at(rect).add(Shape::mesh(mesh));
}

fn captions_ui(ui: &Ui, backdrop: Rect, studio: &Studio) {
    let colors = theme::colors(ui);
    let painter = ui.painter_at(backdrop);
    let corners = backdrop.shrink(12.0);
    let name = painter.layout(
        studio.line().name.clone(),
        FontId::proportional(13.0),
        colors.weak,
        0.3 * backdrop.width(),
    );
    painter.galley(corners.left_top(), name, colors.weak);

    let switches = studio.preview().switches();
    let viseme = studio.preview().frame().viseme;
    let badge = Align2::RIGHT_TOP.align_size_within_rect(vec2(40.0, 24.0), corners);
    painter.rect_filled(badge, 5, colors.viseme(viseme));
    painter.text(
        badge.center(),
        Align2::CENTER_CENTER,
        viseme,
        FontId::proportional(15.0),
        colors.on_viseme(viseme),
    );
    let states = [
        (switches.held.is_some(), "pose held"),
        (studio.preview().tried_expression().is_some(), "expression alone"),
        (!switches.apply_to_face, "not applied"),
        (switches.silenced().0.contains(&true), "layers muted"),
    ];
    for (row, (_, state)) in states.iter().filter(|(on, _)| *on).enumerate() {
        let place = badge.right_bottom() + vec2(0.0, 5.0 + 15.0 * row as f32);
        painter.text(place, Align2::RIGHT_TOP, state, theme::small_font(), colors.warning);
    }
}

fn comparison_captions_ui(ui: &mut Ui, backdrop: Rect, compared_name: &str, studio: &Studio) {
    let row = Rect::from_min_size(backdrop.min + vec2(12.0, 8.0), vec2(backdrop.width() - 24.0, 24.0));
    let (a, b) = row.split_left_right_at_fraction(0.5);
    let mut caption =
        |rect| ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)));
    let edited = if studio.preset_is_modified() { ", edited" } else { "" };
    caption(a).label(format!("A   {}{edited}", studio.preset_origin().name()));
    let ui = &mut caption(b);
    ui.label("B");
    if let Some(origin) = controls::preset_menu_ui(ui, "Preset B", compared_name, None, studio) {
        studio.send(PreviewCommand::CompareWith(origin));
    }
}
