//! The Face workspace for a 2D character: its gallery, stance, timing and anchors.

use eframe::egui::Ui;

use super::{CharacterView, anchors, audit, gallery};

use crate::face::SetupEdit;
use crate::face::tiles::{Family, Kit, Orientation, TileSet};

use crate::studio::Studio;
use crate::track::Viseme;
use crate::ui::widgets::{self, choice_ui};
use crate::ui::{View, controls};

pub(super) fn ui(ui: &mut Ui, kit: &Kit, studio: &Studio, view: &mut View, character: &mut CharacterView) {
    widgets::section(ui, "Gallery", true, |ui| gallery::ui(ui, kit, studio, character));
    widgets::section(ui, "Pose", true, |ui| stance_ui(ui, kit, studio));
    widgets::section(ui, "Timing", true, |ui| {
        controls::frame_rate_ui(ui, studio);
        controls::stepping_ui(ui, studio);
        controls::cartoon_timing_ui(ui, studio);
    });
    widgets::section(ui, "Anchor", true, |ui| anchors::ui(ui, kit, studio, view, character));
    if let Some(mouths) = kit.mouths_for(studio.stance(kit)).next() {
        widgets::section(ui, "Tile map", false, |ui| map_ui(ui, mouths.set, studio));
    }
    widgets::section(ui, "Kit audit", false, |ui| audit::ui(ui, kit, studio, character));
}

fn stance_ui(ui: &mut Ui, kit: &Kit, studio: &Studio) {
    let stance = studio.stance(kit);
    let orientations = || Orientation::ALL.map(|orientation| (orientation.name().to_owned(), orientation));
    let facing = stance.orientation.map_or("unknown", Orientation::name);
    let help = "Turn the character. It takes the best art that faces that way.";
    if let Some(orientation) = choice_ui(ui, "Orientation", help, facing, orientations()) {
        studio.change_face(|face| {
            face.pose = None;
            face.orientation = Some(orientation);
        });
    }
    let follows = format!("{} (automatic)", stance.family.name());
    let families = Family::ALL.map(|family| (family.name().to_owned(), Some(family)));
    let current = studio.face_choice().family.map_or(&*follows, |family| family.name());
    let choices = [("automatic".to_owned(), None)].into_iter().chain(families);
    if let Some(family) = choice_ui(
        ui,
        "Expression",
        "Which family of mouths shows. Automatic follows the emotion layer.",
        current,
        choices,
    ) {
        studio.change_face(|face| face.family = family);
    }
    if kit.poses.is_empty() {
        return widgets::hint(ui, "The folder has no pose art, so the mouth shows alone.");
    }
    let poses = kit.poses.iter().map(|pose| (pose.name().to_owned(), &pose.path));
    let current = stance.pose.map_or("none faces this way", |pose| kit.poses[pose].name());
    if let Some(path) = choice_ui(ui, "Pose art", "The picture that the mouth goes on", current, poses) {
        studio.change_face(|face| face.pose = Some(path.clone()));
    }
    let help = "Record which way this picture faces. It only ever gets mouths drawn for that way.";
    if let Some(pose) = stance.pose.map(|pose| &kit.poses[pose].path)
        && let Some(facing) = choice_ui(ui, "This art faces", help, facing, orientations())
    {
        studio.change_face(|face| face.pose = Some(pose.clone()));
        studio.edit_setup(SetupEdit::SetFacing(pose.clone(), facing));
    }
}

fn map_ui(ui: &mut Ui, set: TileSet, studio: &Studio) {
    widgets::hint(ui, format!("The tile that each viseme takes from the {} set.", set.name()));
    for viseme in Viseme::ALL {
        let usual = format!("{} (usual)", set.usual_shape(viseme));
        let mapped = studio.setup().layout.tile_maps.get(&set).and_then(|map| map.get(&viseme));
        let shapes = set.shapes().map(|shape| (shape.to_owned(), Some(shape.to_owned())));
        let label = format!("Tile for {viseme}");
        let choices = [(usual.clone(), None)].into_iter().chain(shapes);
        if let Some(shape) = choice_ui(ui, &label, viseme.sounds(), mapped.unwrap_or(&usual), choices) {
            studio.edit_setup(SetupEdit::MapTile(set, viseme, shape));
        }
    }
}
