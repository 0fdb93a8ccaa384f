//! The Poses workspace: a gallery of the 15 visemes, and the chosen one's channels.

use eframe::egui::{
    Align2, Button, Color32, FontId, Pos2, Rect, Sense, StrokeKind, TextureHandle, TextureOptions,
};
use eframe::egui::{Role, Ui, Vec2, WidgetInfo, pos2, vec2};

use super::pose_editor;

use crate::face::builtin::{self, Framing};
use crate::face::raster;
use crate::project::CharacterEdit;
use crate::studio::{PreviewCommand, Studio, Switches};
use crate::track::Viseme;
use crate::ui::character::{self, CharacterView};
use crate::ui::{View, theme, widgets};

const COLUMNS: usize = 5;
const GAP: f32 = 4.0;
const CAPTION_HEIGHT: f32 = 16.0;

/// The small faces, drawn again only when their pose or size changes.
#[derive(Default)]
pub(in crate::ui) struct Gallery {
    thumbnails: [Option<Thumbnail>; Viseme::COUNT],
}

struct Thumbnail {
    face: [f32; 52],
    size_px: [usize; 2],
    texture: TextureHandle,
}

impl Gallery {
    fn texture(&mut self, ui: &Ui, viseme: Viseme, face: [f32; 52], size: Vec2) -> &TextureHandle {
        let size = (size * ui.pixels_per_point()).round();
        let size_px = [size.x as usize, size.y as usize];
        let slot = &mut self.thumbnails[viseme as usize];
        slot.take_if(|drawn| (drawn.face, drawn.size_px) != (face, size_px));
        let draw = || {
            let mesh = builtin::mesh(&face, Rect::from_min_size(Pos2::ZERO, size), Framing::Mouth, 1.0);
            Thumbnail {
                face,
                size_px,
                texture: ui.ctx().load_texture(
                    viseme.name(),
                    raster::rasterise(&mesh, size_px),
                    TextureOptions::LINEAR,
                ),
            }
        };
        &slot.get_or_insert_with(draw).texture
    }
}

pub(super) fn ui(
    ui: &mut Ui,
    studio: &Studio,
    view: &mut View,
    character: &mut CharacterView,
    gallery: &mut Gallery,
) {
    let width = ((ui.available_width() + GAP) / COLUMNS as f32 - GAP).floor();
    for row in Viseme::ALL.chunks(COLUMNS) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            for &viseme in row {
                tile_ui(ui, viseme, width, studio, view, character, gallery);
            }
        });
    }
    ui.add_space(6.0);
    character::pose_note_ui(ui, studio, view.viseme);
    let viseme = view.viseme;
    let stored = studio.stored_preset().poses[viseme].clone();
    let stored_firmness = &studio.stored_preset().firmness[viseme];
    ui.horizontal(|ui| {
        ui.heading(viseme.name());
        ui.weak(viseme.sounds());
        ui.with_layout(eframe::egui::Layout::right_to_left(eframe::egui::Align::Center), |ui| {
            let why_disabled = (!is_edited(studio, viseme)).then_some("This pose is as it was saved");
            if widgets::button(
                ui,
                Button::new("Reset pose"),
                "Go back to this pose as it was saved",
                why_disabled,
            ) {
                studio.edit_character(CharacterEdit::ResetPose(
                    viseme,
                    stored.clone(),
                    stored_firmness.clone(),
                ));
            }
            let held = studio.preview().switches().held;
            if widgets::button(
                ui,
                Button::new("Hold").selected(held.is_some()),
                "Show this pose on the face instead of the line",
                None,
            ) {
                hold(studio, held.xor(Some(viseme)));
            }
        });
    });
    if studio.preset().blends_sounds() {
        if let Some(edited) = widgets::fields_ui(ui, &studio.preset().firmness[viseme], stored_firmness) {
            studio.edit_character(CharacterEdit::SetFirmness(viseme, edited));
        }
        ui.separator();
    }
    if let Some(edited) = pose_editor::viseme_ui(ui, studio, viseme, &stored, &mut view.link_sides) {
        studio.edit_character(CharacterEdit::SetPose(viseme, edited));
    }
    let intensity = studio.preset().envelope.intensity;
    widgets::hint(ui, format!("The faces show these values at the preset's intensity, {intensity:.2} ×."));
}

fn tile_ui(
    ui: &mut Ui,
    viseme: Viseme,
    width: f32,
    studio: &Studio,
    view: &mut View,
    character: &mut CharacterView,
    gallery: &mut Gallery,
) {
    let colors = theme::colors(ui);
    let (rect, response) =
        ui.allocate_exact_size(vec2(width, (0.78 * width).round() + CAPTION_HEIGHT), Sense::click());
    response.widget_info(|| {
        WidgetInfo::selected(Role::Button, true, view.viseme == viseme, format!("Pose {viseme}"))
    });
    let (picture, caption) = rect.split_top_bottom_at_y(rect.bottom() - CAPTION_HEIGHT);
    let painter = ui.painter();
    painter.rect_filled(rect, 3, colors.viseme(viseme));
    if character::thumbnails::ui(ui, picture, viseme, studio, character).is_none() {
        painter.image(
            gallery.texture(ui, viseme, studio.pose_weights().arkit[viseme as usize], picture.size()).id(),
            picture,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }
    let name = format!("{viseme}{}", if is_edited(studio, viseme) { " •" } else { "" });
    painter.text(
        caption.center(),
        Align2::CENTER_CENTER,
        name,
        FontId::proportional(12.5),
        colors.on_viseme(viseme),
    );
    if view.viseme == viseme || response.hovered() || response.has_focus() {
        let color = if view.viseme == viseme { colors.text } else { colors.weak };
        painter.rect_stroke(rect, 3, (2.0, color), StrokeKind::Inside);
    }
    if response
        .on_hover_text(format!("{viseme}: {}. Click to hold it on the face and edit it.", viseme.sounds()))
        .clicked()
    {
        view.viseme = viseme;
        hold(studio, Some(viseme));
    }
}

fn is_edited(studio: &Studio, viseme: Viseme) -> bool {
    let preset = studio.preset();
    let stored = studio.stored_preset();
    preset.poses[viseme] != stored.poses[viseme] || preset.firmness[viseme] != stored.firmness[viseme]
}

fn hold(studio: &Studio, held: Option<Viseme>) {
    studio.send(PreviewCommand::SetSwitches(Switches { held, ..studio.preview().switches().clone() }));
}
