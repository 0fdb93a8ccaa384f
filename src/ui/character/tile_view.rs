//! A 2D character on the backdrop, with its anchor's handles while the Face workspace is open.

use std::borrow::Cow;
use std::collections::HashMap;

use eframe::egui::emath::RectTransform;
use eframe::egui::{Color32, ColorImage, CursorIcon, Mesh, Pos2, Rect, Response, Sense, Shape, Stroke};
use eframe::egui::{TextureFilter, TextureHandle, TextureId, TextureOptions, Ui, Vec2, epaint::Vertex, vec2};
use image::RgbaImage;

use super::CharacterView;
use crate::face::tiles::{Anchor, Kit, Scene, Source, is_pixel_art};
use crate::face::{SetupEdit, picture};
use crate::studio::Studio;
use crate::ui::{theme, widgets};

const HANDLE_RADIUS: f32 = 5.0;
/// Behind a drawing that shows alone. Both dark lines and white teeth read on it, in either theme.
pub(in crate::ui) const PAPER: Color32 = Color32::from_rgb(0xdc, 0xd0, 0xc2);
/// The room of a note below the character.
const NOTE_HEIGHT: f32 = 34.0;

/// Each picture at the size nearest to that at which it shows, since egui's textures have no mip levels.
#[derive(Default)]
pub(in crate::ui) struct Textures(HashMap<(Source, u32), TextureHandle>);

/// `image` is premultiplied.
pub(super) fn load_texture(ui: &Ui, image: &RgbaImage) -> TextureHandle {
    let pixels =
        ColorImage::from_rgba_premultiplied([image.width() as usize, image.height() as usize], image);
    let magnification = if is_pixel_art(image) { TextureFilter::Nearest } else { TextureFilter::Linear };
    ui.ctx().load_texture("character", pixels, TextureOptions { magnification, ..TextureOptions::LINEAR })
}

impl Textures {
    pub fn get(&mut self, ui: &Ui, source: Source, image: &RgbaImage, shown_width: f32) -> TextureId {
        let longest = image.width().max(image.height());
        let fitting =
            longest.div_ceil(ui.input(|input| input.max_texture_side) as u32).next_power_of_two().ilog2();
        let level =
            ((image.width() as f32 / (shown_width * ui.pixels_per_point())).log2() as u32).clamp(fitting, 14);
        // Pose art is large, so only one pose's is kept.
        if !self.0.contains_key(&(source, level)) && matches!(source, Source::Pose(_)) {
            self.0.retain(|&(other, _), _| other == source || matches!(other, Source::Tile(_)));
        }
        let load = || {
            let image = (0..level).fold(Cow::Borrowed(image), |image, _| Cow::Owned(picture::halved(&image)));
            load_texture(ui, &image)
        };
        self.0.entry((source, level)).or_insert_with(load).id()
    }

    /// Centres a tile's ink in some room, at the scale at which `least_px` would fit there.
    pub fn paint_tile(&mut self, ui: &Ui, kit: &Kit, tile: usize, room: Rect, least_px: Vec2, opacity: f32) {
        let ink = &kit.tiles[tile].ink;
        let ink_px = vec2(ink.width() as f32, ink.height() as f32);
        let size = ink_px * (room.size() / ink_px.max(least_px)).min_elem();
        let texture = self.get(ui, Source::Tile(tile), ink, size.x);
        let whole = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
        let tint = Color32::WHITE.gamma_multiply(opacity);
        ui.painter().image(texture, Rect::from_center_size(room.center(), size), whole, tint);
    }
}

pub(super) fn ui(
    ui: &mut Ui,
    rect: Rect,
    kit: &Kit,
    is_editing: bool,
    studio: &Studio,
    view: &mut CharacterView,
) {
    let setup = studio.setup().clone();
    let cel = studio.cel(kit);
    let scene = kit.scene(&setup.layout, cel);
    // A close-up follows the anchor, so it holds still while that is being dragged.
    let id = ui.scope_id().with("close-up");
    let is_dragging = ui.ctx().dragged_id().is_some();
    let close_up = ui.data_mut(|data| {
        let kept = data.get_temp_mut_or(id, scene.close_up);
        *kept = if is_dragging { *kept } else { scene.close_up };
        *kept
    });
    let problem = kit.problem(&setup.layout, cel.stance);
    // The room is kept for the whole line, so that the character does not change size as it turns.
    let has_notes = problem.is_some() || !studio.line().inputs.cues.poses.is_empty();
    let note_top = rect.bottom() - if has_notes { NOTE_HEIGHT } else { 8.0 };
    let (frame, note) = rect.shrink2(vec2(12.0, 0.0)).split_top_bottom_at_y(note_top);
    let to_screen =
        Scene::fit(if view.close_up || cel.stance.pose.is_none() { close_up } else { scene.backdrop }, frame);
    if cel.stance.pose.is_none() && cel.tile.is_some() {
        ui.painter_at(rect).rect_filled(*to_screen.to(), 6, PAPER);
    }
    paint(ui, rect, &scene, to_screen, kit, studio, &mut view.textures);
    if let Some(problem) = problem {
        let mut strip = ui.new_child(eframe::egui::UiBuilder::new().max_rect(note.shrink2(vec2(0.0, 3.0))));
        widgets::warning(&mut strip, format!("Note: {problem}."));
    }
    let Some(pose) = cel.stance.pose else { return };
    let anchor_ui = |what: &str, name: String, anchor: Anchor, corners: [Pos2; 4]| {
        let corners = corners.map(|corner| to_screen * corner);
        let moved = handles_ui(ui, what, rect, anchor, corners, art_on_screen(kit, pose, to_screen));
        if moved != anchor {
            studio.edit_setup(SetupEdit::PlaceAnchors(vec![(name, moved.clamped())]));
        }
    };
    if is_editing && let Some((corners, eyes_px)) = scene.eyes.zip(kit.eye_box_px(cel.stance)) {
        anchor_ui("Eyes", kit.eye_anchor_name(pose), kit.eye_anchor(&setup.layout, pose, eyes_px), corners);
    }
    if is_editing && let Some(corners) = scene.mouth {
        anchor_ui("Mouth", kit.poses[pose].path.clone(), kit.anchor(&setup.layout, pose), corners);
    }
}

pub(super) fn paint(
    ui: &Ui,
    rect: Rect,
    scene: &Scene,
    to_screen: RectTransform,
    kit: &Kit,
    studio: &Studio,
    textures: &mut Textures,
) {
    let painter = ui.painter_at(rect);
    for sprite in &scene.sprites {
        let image = match sprite.source {
            Source::Tile(tile) => Some(&kit.tiles[tile].ink),
            Source::Pose(pose) => studio.shown_face().art(pose),
        };
        let Some(image) = image else { break };
        let corners = sprite.corners.map(|corner| to_screen * corner);
        let mut mesh =
            Mesh::with_texture(textures.get(ui, sprite.source, image, corners[0].distance(corners[1])));
        let part = [
            sprite.part.left_top(),
            sprite.part.right_top(),
            sprite.part.right_bottom(),
            sprite.part.left_bottom(),
        ];
        mesh.vertices.extend(corners.into_iter().zip(part).map(|(pos, uv)| Vertex {
            pos,
            uv,
            color: Color32::WHITE,
        }));
        mesh.indices.extend([0, 1, 2, 0, 2, 3]);
        painter.add(Shape::mesh(mesh));
    }
}

fn art_on_screen(kit: &Kit, pose: usize, to_screen: RectTransform) -> Vec2 {
    Vec2::from(kit.poses[pose].size_px.map(|side| side as f32)) * to_screen.scale()
}

/// The box moves the anchor, its corner sizes it, and the knob above it tilts it.
fn handles_ui(
    ui: &Ui,
    what: &str,
    backdrop: Rect,
    anchor: Anchor,
    corners: [Pos2; 4],
    art_size: Vec2,
) -> Anchor {
    let colors = theme::colors(ui);
    let painter = ui.painter_at(backdrop);
    let color = if anchor.locked { colors.weak } else { colors.accent };
    painter.add(Shape::closed_line(corners.to_vec(), Stroke::new(1.0, color)));
    let handle = |name: &str, rect: Rect, help: &str, cursor: CursorIcon| -> Response {
        let response = ui.interact(rect.intersect(backdrop), ui.scope_id().with((what, name)), Sense::drag());
        widgets::name_for_readers(&response, || format!("{what} {name}"));
        response.on_hover_cursor(cursor).on_hover_text(help)
    };
    let bounds = Rect::from_points(&corners);
    if anchor.locked {
        handle("anchor", bounds, "This anchor is locked", CursorIcon::NotAllowed);
        return anchor;
    }
    let centre = bounds.center();
    let top = corners[0].lerp(corners[1], 0.5);
    let knob = top + 18.0 * (top - centre).normalized();
    painter.line_segment([top, knob], Stroke::new(1.0, color));
    let by = handle("anchor", bounds, "Drag to move it", CursorIcon::Move).drag_delta() / art_size;
    let grip = |name, at: Pos2, help, cursor| {
        painter.circle(at, HANDLE_RADIUS, colors.panel, Stroke::new(1.5, color));
        let response =
            handle(name, Rect::from_center_size(at, Vec2::splat(3.0 * HANDLE_RADIUS)), help, cursor);
        if response.drag_delta() == Vec2::ZERO {
            return None;
        }
        Some(response.interact_pointer_pos()? - centre)
    };
    let sized = grip("size", corners[2], "Drag to size it", CursorIcon::ResizeNwSe);
    let tilted = grip("tilt", knob, "Drag to tilt it", CursorIcon::Grab);
    Anchor {
        x: anchor.x + by.x,
        y: anchor.y + by.y,
        width: sized
            .map_or(anchor.width, |out| anchor.width * out.length() / corners[2].distance(centre).max(1e-3)),
        tilt_deg: tilted.map_or(anchor.tilt_deg, |out| out.x.atan2(-out.y).to_degrees().round()),
        locked: false,
    }
}
