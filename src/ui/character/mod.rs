//! The user's own character: its picture on the backdrop, and the Face workspace.

mod anchors;
mod audit;
mod bindings;
mod bones;
mod gallery;
mod kit;
pub(super) mod model_view;
mod picker;

pub(super) mod thumbnails;
pub(super) mod tile_view;

use std::path::PathBuf;

use eframe::egui::{Button, Label, Rect, RichText, Ui};
use eframe::egui_wgpu::RenderState;

use super::file_picker::Purpose;
use super::{Action, View, widgets};
use crate::face::Face;
use crate::face::model::Camera;
use crate::formats::character::setup_path;

use crate::studio::{FileCommand, Studio, Workspace};
use crate::track::Viseme;

#[derive(Default)]
pub struct CharacterView {
    pub camera: Camera,
    graphics: Option<RenderState>,
    /// The shown face's serial number for the face that the rest belongs to.
    serial: u64,
    /// The model that the camera was aimed at.
    rig_path: Option<PathBuf>,
    /// For presets A and B.
    screens: [Option<model_view::Screen>; 2],
    dialog_screens: [Option<model_view::Screen>; 2],
    textures: tile_view::Textures,
    gallery: gallery::Gallery,
    thumbnails: [Option<model_view::Screen>; Viseme::COUNT],
    close_up: bool,
    picking: picker::Picking,
}

impl CharacterView {
    /// With the window's device, 3D faces are drawn.
    pub(super) fn new(graphics: Option<RenderState>) -> Self {
        Self { graphics, ..Self::default() }
    }

    /// Forgets what was drawn for another face.
    pub(super) fn follow(&mut self, studio: &Studio) {
        if self.serial != studio.shown_face().serial() {
            let rig_path = studio.loaded_face().rig().map(|rig| rig.path.clone());
            let is_read_again = rig_path == self.rig_path;
            *self = Self {
                camera: if is_read_again { self.camera } else { Camera::default() },
                rig_path,
                graphics: self.graphics.take(),
                serial: studio.shown_face().serial(),
                close_up: self.close_up,
                ..Self::default()
            };
        }
    }
}

/// Draws the character under preset A (`side` 0) or B. Returns false if the built-in face must stand in.
pub(super) fn stage_ui(
    ui: &mut Ui,
    rect: Rect,
    side: usize,
    studio: &Studio,
    view: &mut CharacterView,
) -> bool {
    match studio.shown_face().face().clone() {
        Face::Builtin => false,
        Face::Rig(_) => {
            let trial = view.picking.trial.take();
            // The panel that sets it may be drawn later, so it takes one more frame to see that it has ended.
            if trial.is_some() {
                ui.ctx().request_repaint();
            }
            let pose = trial.and_then(|trial| studio.trial_pose(&trial)).or_else(|| studio.rig_pose(side));
            pose.and_then(|pose| model_view::ui(ui, rect, side, pose, studio, view)).is_some()
        }
        Face::Tiles(kit) => {
            let is_editing = studio.workspace() == Workspace::Face && side == 0;
            tile_view::ui(ui, rect, &kit, is_editing, studio, view);
            true
        }
    }
}

pub(super) fn inspector_ui(ui: &mut Ui, studio: &Studio, view: &mut View, character: &mut CharacterView) {
    let face = studio.shown_face().face().clone();
    let (name, kind) = match &face {
        Face::Builtin => {
            ("Built-in face".into(), "All 52 ARKit channels. Drop a model or a folder of mouths here.".into())
        }
        Face::Rig(rig) => (
            rig.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            format!(
                "{} · morph targets: {} · meshes that have them: {}",
                rig.format,
                rig.shapes.len(),
                rig.meshes.len()
            ),
        ),
        Face::Tiles(kit) => {
            let sets = String::from_iter(kit.sets().map(|set| format!(" · {}", set.name())));
            (kit.name(), format!("2D · poses: {} · tiles: {}{sets}", kit.poses.len(), kit.tiles.len()))
        }
    };
    eframe::egui::Sides::new().shrink_left().show(
        ui,
        |ui| ui.add(Label::new(RichText::new(name).strong()).truncate()),
        |ui| Action::Render.button_ui(ui, Button::new("Render…"), studio, view),
    );
    widgets::hint(ui, kind);
    ui.horizontal_wrapped(|ui| {
        if widgets::text_button(
            ui,
            "Model…",
            "Open a glTF, GLB, VRM or FBX file, or a list of a rig's shapes",
        ) {
            view.picker.browse(Purpose::Open, studio);
        }
        Action::OpenTiles.button_ui(ui, Button::new("2D folder…"), studio, view);
        if widgets::text_button(
            ui,
            "2D demo",
            "Open Pip, a 2D character with front, three-quarter and side mouths",
        ) {
            studio.send(FileCommand::OpenDemoKit);
        }
        let why_disabled = matches!(face, Face::Builtin).then_some("The built-in face is showing");
        if widgets::button(ui, Button::new("Built-in"), "Go back to the built-in face", why_disabled) {
            studio.send(FileCommand::UseBuiltinFace);
        }
    });
    ui.add_space(6.0);
    match &face {
        Face::Builtin => {}
        Face::Rig(_) => bindings::ui(ui, studio, character),
        Face::Tiles(kit) => kit::ui(ui, kit, studio, view, character),
    }
    if let Some(path) = setup_path(&face) {
        widgets::hint(ui, format!("Changes are saved at once, in {}", path.display()));
    }
}

/// Says so if some of a pose's channels do not move this face.
pub(super) fn pose_note_ui(ui: &mut Ui, studio: &Studio, viseme: Viseme) {
    if matches!(studio.shown_face().face(), Face::Tiles(_)) {
        widgets::hint(ui, "A 2D character takes its mouths from the tile map, in the Face workspace.");
    } else if studio.shown_face().talks_with_visemes() {
        widgets::hint(
            ui,
            "This face talks with its viseme shapes, so the greyed channels do not move it. \
             To use those, change Talks with in the Face workspace.",
        );
    } else if studio.shown_face().rigged().is_some() {
        let lacking =
            studio.preset().poses[viseme].keys().filter(|channel| !studio.shown_face().follows(channel));
        let names = Vec::from_iter(lacking.map(ToString::to_string));
        if !names.is_empty() {
            widgets::hint(ui, format!("This face has nothing for {}.", names.join(", ")));
        }
    }
}
