//! The character's own mouth for each viseme, in the Poses workspace.

use eframe::egui::{Rect, Ui};

use super::model_view::{self, Shot};
use super::{CharacterView, tile_view};

use crate::face::Face;
use crate::face::model::Camera;
use crate::face::tiles::{Cel, Scene};
use crate::studio::Studio;
use crate::track::Viseme;
use crate::ui::theme;

/// How much of a 2D close-up shows.
const CLOSER: f32 = 0.55;

/// `None` if the built-in face must stand in.
pub(in crate::ui) fn ui(
    ui: &Ui,
    rect: Rect,
    viseme: Viseme,
    studio: &Studio,
    view: &mut CharacterView,
) -> Option<()> {
    ui.painter().rect_filled(rect, 0, theme::colors(ui).well);
    if let Face::Tiles(kit) = studio.shown_face().face() {
        let layout = &studio.setup().layout;
        let scene = kit.scene(layout, Cel::holding(kit, layout, studio.stance(kit), viseme));
        let shown = scene.close_up.scale_from_center(if scene.mouth.is_some() { CLOSER } else { 1.0 });
        tile_view::paint(ui, rect, &scene, Scene::fit(shown, rect), kit, studio, &mut view.textures);
        return Some(());
    }
    let renderer = studio.shown_face().renderer()?;
    let poses = studio.pose_weights().rig.as_ref()?;
    let graphics = view.graphics.as_ref()?;

    let shot = Shot { camera: Camera::on_mouth(), pose: poses[viseme as usize].clone() };
    model_view::paint(ui, rect, &mut view.thumbnails[viseme as usize], graphics, renderer, shot);
    Some(())
}
