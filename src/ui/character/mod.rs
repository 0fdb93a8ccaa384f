//! The user's own character: its picture on the stage, and the Face workspace.

mod anchors;
mod audit;
mod bindings;
mod kit;
mod model_view;
pub(super) mod render_dialog;
pub(super) mod thumbnails;
mod tile_view;

use eframe::egui::{Align, Button, ComboBox, Label, Layout, Rect, RichText, Ui, vec2};
use eframe::egui_wgpu::RenderState;

use super::file_picker::Purpose;
use super::{Action, View, Workspace, widgets};
use crate::face::model::{Camera, Gpu};
use crate::face::{Face, SetupEdit};
use crate::formats::character::setup_path;
use crate::project::Command;
use crate::studio::Studio;

const LABEL_WIDTH: f32 = 118.0;

#[derive(Default)]
pub struct CharacterView {
    pub camera: Camera,
    graphics: Option<RenderState>,
    /// The stage's serial number for the face that the rest belongs to.
    serial: u64,
    /// For presets A and B.
    screens: [Option<model_view::Screen>; 2],
    textures: tile_view::Textures,
    thumbnails: thumbnails::Thumbnails,
    close_up: bool,
    filter: String,
}

impl CharacterView {
    /// Lets 3D faces be drawn on the window's device.
    pub(super) fn use_graphics(&mut self, graphics: Option<RenderState>, studio: &mut Studio) {
        studio.stage.gpu =
            graphics.as_ref().map(|state| Gpu { device: state.device.clone(), queue: state.queue.clone() });
        self.graphics = graphics;
    }

    fn follow(&mut self, studio: &Studio) {
        if self.serial != studio.stage.serial() {
            *self = Self { graphics: self.graphics.take(), serial: studio.stage.serial(), ..Self::default() };
        }
    }
}

/// Draws the character under preset A (`side` 0) or B. Returns false if the built-in face must stand in.
pub(super) fn stage_ui(ui: &mut Ui, rect: Rect, side: usize, studio: &mut Studio, view: &mut View) -> bool {
    view.character.follow(studio);
    match studio.stage.face().clone() {
        Face::Builtin => false,
        Face::Rig(_) => model_view::ui(ui, rect, side, studio, &mut view.character).is_some(),
        Face::Tiles(kit) => {
            let is_editing = view.workspace == Workspace::Face && side == 0;
            tile_view::ui(ui, rect, &kit, is_editing, studio, &mut view.character);
            true
        }
    }
}

pub(super) fn inspector_ui(ui: &mut Ui, studio: &mut Studio, view: &mut View) {
    view.character.follow(studio);
    let face = studio.stage.face().clone();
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
            let sets = Vec::from_iter(kit.sets().map(|set| set.name())).join(" and ");
            (kit.name(), format!("2D · poses: {} · tiles: {} · {sets}", kit.poses.len(), kit.tiles.len()))
        }
    };
    eframe::egui::Sides::new().shrink_left().show(
        ui,
        |ui| ui.add(Label::new(RichText::new(name).strong()).truncate()),
        |ui| Action::Render.button_ui(ui, Button::new("Render…"), studio, view),
    );
    widgets::hint(ui, kind);
    ui.horizontal_wrapped(|ui| {
        if widgets::text_button(ui, "Model…", "Open a glTF, GLB or VRM file, or a list of a rig's shapes") {
            view.picker.browse(Purpose::Open, studio);
        }
        Action::OpenTiles.button_ui(ui, Button::new("2D folder…"), studio, view);
        if widgets::text_button(
            ui,
            "2D demo",
            "Open Pip, a 2D character with front, three-quarter and side mouths",
        ) {
            studio.open_demo_character();
        }
        let why_disabled = matches!(face, Face::Builtin).then_some("The built-in face is showing");
        if widgets::button(ui, Button::new("Built-in"), "Go back to the built-in face", why_disabled) {
            studio.use_builtin_face();
        }
    });
    ui.add_space(6.0);
    match &face {
        Face::Builtin => {}
        Face::Rig(_) => bindings::ui(ui, studio, &mut view.character),
        Face::Tiles(kit) => kit::ui(ui, kit, studio, view),
    }
    if let Some(path) = setup_path(&face) {
        widgets::hint(ui, format!("Changes are saved at once, in {}", path.display()));
    }
}

/// Says so if the pose table's ARKit channels do not decide this face's mouth.
pub(super) fn pose_note_ui(ui: &mut Ui, studio: &Studio) {
    if matches!(studio.stage.face(), Face::Tiles(_)) {
        widgets::hint(ui, "A 2D character takes its mouths from the tile map, in the Face workspace.");
    } else if studio.stage.talks_with_visemes() {
        widgets::hint(ui, "This face talks with its viseme shapes, so ARKit mouth channels do not move it.");
    }
}

fn edit(studio: &mut Studio, edit: SetupEdit) {
    studio.edit(Command::EditSetup(edit));
}

/// A label of the width that number rows have, then other controls.
fn row_ui<T>(ui: &mut Ui, label: &str, help: &str, controls: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal(|ui| {
        let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.add(Label::new(label).truncate()).on_hover_text(help);
        });
        controls(ui)
    });
    row.inner
}

/// A labelled menu. Returns what was chosen in it.
fn choice_ui<T>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    current: &str,
    choices: impl IntoIterator<Item = (String, T)>,
) -> Option<T> {
    row_ui(ui, label, help, |ui| {
        let menu = ComboBox::from_id_salt(label)
            .selected_text(current)
            .width(ui.available_width() - 24.0)
            .truncate();
        let menu = menu.height(360.0).show_ui(ui, |ui| {
            let items =
                choices.into_iter().filter(|(name, _)| ui.selectable_label(name == current, name).clicked());
            items.map(|(_, choice)| choice).fold(None, |_, choice| Some(choice))
        });
        widgets::name_for_readers(&menu.response.on_hover_text(help), || label.into());
        menu.inner.flatten()
    })
}
