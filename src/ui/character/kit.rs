//! The Face workspace for a 2D character: stance, timing and the tile map.

use eframe::egui::Ui;

use super::{anchors, audit, choice_ui};
use crate::engine::preset::Scale;
use crate::face::tiles::{Family, Kit, Orientation, TileSet};
use crate::face::{Character, SetupEdit};
use crate::project::Command;
use crate::studio::Studio;
use crate::track::Viseme;
use crate::ui::View;
use crate::ui::widgets::{self, NumberRow};

pub(super) fn ui(ui: &mut Ui, kit: &Kit, studio: &mut Studio, view: &mut View) {
    widgets::section(ui, "Pose", true, |ui| stance_ui(ui, kit, studio));
    widgets::section(ui, "Timing", true, |ui| {
        frame_rate_ui(ui, studio);
        hold_ui(ui, studio);
    });
    widgets::section(ui, "Anchor", true, |ui| anchors::ui(ui, kit, studio, view));
    if let Some(mouths) = kit.mouths_for(studio.stance(kit)).next() {
        widgets::section(ui, "Tile map", false, |ui| map_ui(ui, mouths.set, studio));
    }
    widgets::section(ui, "Kit audit", false, |ui| audit::ui(ui, kit, studio, &mut view.character));
}

pub(super) fn change(studio: &mut Studio, change: impl FnOnce(&mut Character)) {
    let mut character = studio.document().character.clone();
    change(&mut character);
    studio.edit(Command::SetCharacter(character));
}

fn stance_ui(ui: &mut Ui, kit: &Kit, studio: &mut Studio) {
    let stance = studio.stance(kit);
    let orientations = || Orientation::ALL.map(|orientation| (orientation.name().to_owned(), orientation));
    let facing = stance.orientation.map_or("unknown", Orientation::name);
    let help = "Turn the character. It takes the best art that faces that way.";
    if let Some(orientation) = choice_ui(ui, "Orientation", help, facing, orientations()) {
        change(studio, |character| (character.pose, character.orientation) = (None, Some(orientation)));
    }
    let follows = format!("{} (automatic)", stance.family.name());
    let families = Family::ALL.map(|family| (family.name().to_owned(), Some(family)));
    let current = studio.document().character.family.map_or(&*follows, |family| family.name());
    let choices = [("automatic".to_owned(), None)].into_iter().chain(families);
    if let Some(family) = choice_ui(
        ui,
        "Expression",
        "Which family of mouths shows. Automatic follows the emotion layer.",
        current,
        choices,
    ) {
        change(studio, |character| character.family = family);
    }
    if kit.poses.is_empty() {
        return widgets::hint(ui, "The folder has no pose art, so the mouth shows alone.");
    }
    let poses = kit.poses.iter().map(|pose| (pose.name().to_owned(), &pose.path));
    let current = stance.pose.map_or("none faces this way", |pose| kit.poses[pose].name());
    if let Some(path) = choice_ui(ui, "Pose art", "The picture that the mouth goes on", current, poses) {
        change(studio, |character| character.pose = Some(path.clone()));
    }
    let help = "Record which way this picture faces. It only ever gets mouths drawn for that way.";
    if let Some(pose) = stance.pose.map(|pose| &kit.poses[pose].path)
        && let Some(facing) = choice_ui(ui, "This art faces", help, facing, orientations())
    {
        change(studio, |character| character.pose = Some(pose.clone()));
        super::edit(studio, SetupEdit::SetFacing(pose.clone(), facing));
    }
}

pub(super) fn frame_rate_ui(ui: &mut Ui, studio: &mut Studio) {
    let (scale, mut fps) = (
        &Scale { unit: "fps", usual: Character::FPS, allowed: Character::FPS },
        studio.document().character.fps,
    );
    let help = "The rate of a 2D character's drawings, and of rendered clips";
    if (NumberRow { label: "Frame rate", help, scale, reset_to: Character::default().fps }).ui(ui, &mut fps) {
        change(studio, |character| character.fps = fps);
    }
}

fn hold_ui(ui: &mut Ui, studio: &mut Studio) {
    let name = |frames: usize| format!("{frames} frame{}", if frames == 1 { "" } else { "s" });
    let help = "The fewest frames that a drawing stays. Closures and pinned drawings always show.";
    let (current, choices) =
        (name(studio.document().character.min_hold_frames), 1..=Character::MAX_HOLD_FRAMES);
    if let Some(frames) =
        choice_ui(ui, "Minimum hold", help, &current, choices.map(|frames| (name(frames), frames)))
    {
        change(studio, |character| character.min_hold_frames = frames);
    }
}

fn map_ui(ui: &mut Ui, set: TileSet, studio: &mut Studio) {
    widgets::hint(ui, format!("The tile that each viseme takes from the {} set.", set.name()));
    for viseme in Viseme::ALL {
        let usual = format!("{} (usual)", set.usual_shape(viseme));
        let mapped = studio.document().setup.layout.tile_maps.get(&set).and_then(|map| map.get(&viseme));
        let shapes = set.shapes().map(|shape| (shape.to_owned(), Some(shape.to_owned())));
        let (label, choices) =
            (format!("Tile for {viseme}"), [(usual.clone(), None)].into_iter().chain(shapes));
        if let Some(shape) = choice_ui(ui, &label, viseme.sounds(), mapped.unwrap_or(&usual), choices) {
            super::edit(studio, SetupEdit::MapTile(set, viseme, shape));
        }
    }
}
