//! The row above the sheet: its timing, and a palette of the character's mouths.

use eframe::egui::{
    Align, Align2, DragValue, FontId, Layout, Rect, Sense, Stroke, StrokeKind, Ui, UiBuilder, vec2,
};

use super::frames;
use super::keys::{self, DRAWING_KEYS};
use crate::face::FaceChoice;
use crate::face::tiles::Kit;
use crate::studio::Studio;
use crate::ui::character::tile_view::{PAPER, Textures};
use crate::ui::{controls, theme, widgets};

const SWATCH_WIDTH: f32 = 42.0;

pub(super) fn ui(ui: &mut Ui, rect: Rect, kit: &Kit, studio: &Studio, textures: &mut Textures) {
    let row = UiBuilder::new().id_salt("sheet").max_rect(rect).layout(Layout::left_to_right(Align::Center));
    let ui = &mut ui.new_child(row);
    ui.shrink_clip_rect(rect);
    ui.spacing_mut().item_spacing.x = 3.0;
    timing_ui(ui, studio);
    ui.separator();
    palette_ui(ui, kit, studio, textures);
}

fn timing_ui(ui: &mut Ui, studio: &Studio) {
    let mut fps = studio.face_choice().fps;
    let number = DragValue::new(&mut fps).range(FaceChoice::FPS).speed(0.1).max_decimals(3).suffix(" fps");
    let number = number.custom_parser(crate::formats::number).update_while_editing(false);
    let response = ui.add(number).on_hover_text("The rate of the drawings, in the preview and in exports");
    widgets::name_for_readers(&response, || "Sheet rate".into());
    if fps != studio.face_choice().fps {
        let fps = if response.dragged() { fps.round() } else { fps };
        studio.change_face(|face| face.fps = fps);
    }
    for (frames, (name, which)) in
        (1..).zip([("Ones", "any"), ("Twos", "every second"), ("Threes", "every third")])
    {
        let is_on = studio.face_choice().frames_per_drawing == frames;
        if ui
            .selectable_label(is_on, name)
            .on_hover_text(format!("A drawing may change on {which} frame"))
            .clicked()
        {
            studio.change_face(|face| face.frames_per_drawing = frames);
        }
    }
    ui.add_space(4.0);
    controls::cartoon_timing_ui(ui, studio);
}

fn palette_ui(ui: &mut Ui, kit: &Kit, studio: &Studio, textures: &mut Textures) {
    let colors = theme::colors(ui);
    let palette = keys::palette(kit, studio);
    let chosen = frames::chosen(ui.ctx(), studio);
    let shown_tile = studio.cel(kit).tile;
    let least_px = kit.ink_box_px(studio.stance(kit));
    let width =
        (ui.available_width() / palette.len() as f32 - ui.spacing().item_spacing.x).clamp(14.0, SWATCH_WIDTH);
    for (at, swatch) in palette.iter().enumerate() {
        let (rect, response) =
            ui.allocate_exact_size(vec2(width, ui.max_rect().height() - 2.0), Sense::click());
        widgets::name_for_readers(&response, || format!("Set drawing {}", swatch.shape));
        ui.painter().rect_filled(rect, 3, PAPER);
        textures.paint_tile(ui, kit, swatch.tile, rect.shrink2(vec2(4.0, 2.0)), least_px, 1.0);
        let key = DRAWING_KEYS.get(at).map(|key| key.name());
        if let Some(key) = key {
            let badge = Rect::from_min_size(rect.min, vec2(9.0, 11.0));
            ui.painter().rect_filled(badge, 2, colors.control);
            ui.painter().text(
                badge.center(),
                Align2::CENTER_CENTER,
                key,
                FontId::proportional(10.0),
                colors.text,
            );
        }
        if response.hovered() || shown_tile == Some(swatch.tile) {
            ui.painter().rect_stroke(rect, 3, Stroke::new(2.0, colors.accent), StrokeKind::Inside);
        }
        let key = key.map(|key| format!(" ({key})")).unwrap_or_default();
        let help = format!("Put {} on the frame at the playhead, or on the marked frames{key}", swatch.shape);
        if response.on_hover_text(help).clicked() {
            studio.set_drawing(&chosen, swatch.set, swatch.shape);
        }
    }
}
