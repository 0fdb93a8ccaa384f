//! Controls of the studio's state that several panels and dialogs show.

use eframe::egui::{Button, Ui};

use super::widgets::{self, Dropdown, NumberRow, choice_ui};
use super::{Action, View};
use crate::engine::ItemKind;
use crate::engine::preset::Scale;
use crate::project::FaceChoice;
use crate::project::{CharacterEdit, PresetOrigin};
use crate::studio::{ActingCommand, Studio};

/// A menu of the shipped and the user's presets. Returns the one that was picked.
pub(super) fn preset_menu_ui(
    ui: &mut Ui,
    name: &str,
    text: &str,
    current: Option<&PresetOrigin>,
    studio: &Studio,
) -> Option<PresetOrigin> {
    let help = "A preset holds the clock, envelope, pose table and composition profile";
    let mut picked = None;
    Dropdown { name, help, current: text, width_pt: ui.available_width().min(124.0) }.ui(ui, &mut |ui| {
        for origin in PresetOrigin::all(studio.folders()) {
            let item = ui.selectable_label(Some(&origin) == current, origin.name());
            if item.on_hover_text(origin.summary()).clicked() {
                picked = Some(origin);
            }
        }
    });
    picked
}

/// The menu items that direct the acting.
pub(super) fn acting_items_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    for actions in [ItemKind::ALL.map(Action::adding), ItemKind::ALL.map(Action::clearing)] {
        for action in actions {
            action.menu_item_ui(ui, studio, view);
        }
        ui.separator();
    }
    Action::AnotherTake.menu_item_ui(ui, studio, view);
}

pub(super) fn restore_acting_ui(ui: &mut Ui, kind: ItemKind, studio: &Studio) {
    let help = "Drop this lane's hand work over the selection, so that it is generated there again";
    let why_disabled = Action::clearing(kind).why_disabled(studio);
    if widgets::button(ui, Button::new("Generate here"), help, why_disabled) {
        studio.send(ActingCommand::Restore(kind));
    }
}

pub(super) fn frame_rate_ui(ui: &mut Ui, studio: &Studio) {
    let scale = &Scale { unit: "fps", usual: FaceChoice::FPS, allowed: FaceChoice::FPS };
    let mut fps = studio.face_choice().fps;
    let help = "The rate of a 2D character's drawings, of rendered clips, and of snapping";
    if (NumberRow { label: "Frame rate", help, scale, reset_to: FaceChoice::default().fps }).ui(ui, &mut fps)
    {
        studio.change_face(|face| face.fps = fps);
    }
}

pub(super) fn stepping_ui(ui: &mut Ui, studio: &Studio) {
    const STEPS: [&str; FaceChoice::MAX_FRAMES_PER_DRAWING] = ["ones", "twos", "threes", "fours"];
    let help = "Drawings change only on every frame, every second one, every third or every fourth";
    let current = STEPS.get(studio.face_choice().frames_per_drawing.saturating_sub(1)).unwrap_or(&"");
    let choices = STEPS.map(String::from).into_iter().zip(1..);
    if let Some(frames) = choice_ui(ui, "Animate on", help, current, choices) {
        studio.change_face(|face| face.frames_per_drawing = frames);
    }
    let name = |frames: usize| format!("{frames} frame{}", if frames == 1 { "" } else { "s" });
    let help = "The fewest frames that a drawing stays. Closures and pinned drawings always show.";
    let current = name(studio.face_choice().min_hold_frames);
    let choices = 1..=FaceChoice::MAX_HOLD_FRAMES;
    if let Some(frames) =
        choice_ui(ui, "Minimum hold", help, &current, choices.map(|frames| (name(frames), frames)))
    {
        studio.change_face(|face| face.min_hold_frames = frames);
    }
}

pub(super) fn cartoon_timing_ui(ui: &mut Ui, studio: &Studio) {
    let mut is_on = studio.character().cartoon_timing;
    let help = "Time this character's shapes as a cartoon does, with anticipation, holds and in-betweens. \
                The face previews it, and exports have it, as with --animate. The track itself stays as it is.";
    if ui.checkbox(&mut is_on, "Cartoon timing").on_hover_text(help).changed() {
        studio.edit_character(CharacterEdit::SetCartoonTiming(is_on));
    }
}
