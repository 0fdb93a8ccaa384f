//! The Tune workspace: envelope, speech motion, articulation, clock and readouts.

use eframe::egui::{Button, Grid, RichText, Ui};

use crate::engine::EngineComponents;
use crate::engine::preset::{Articulation, MotionSettings, Settings};
use crate::link::simulated_audio::SimulatedAudio;
use crate::project::CharacterEdit;
use crate::studio::{ClockSource, PreviewCommand, Studio};
use crate::ui::controls;
use crate::ui::widgets::{self, fields_ui, fields_where_ui, section};

pub(super) fn ui(ui: &mut Ui, studio: &Studio) {
    if let Some(why) = studio.shown_face().why_speech_is_not_tuned(studio.preset()) {
        widgets::warning(ui, why);
    }
    section(ui, "Sync and size", true, |ui| {
        envelope_ui(ui, studio, |key| key == "sync_offset_ms");
        widgets::hint(ui, widgets::earlier_or_later(studio.preset().envelope.sync_offset_ms));
        envelope_ui(ui, studio, |key| key == "intensity");
        articulation_ui(ui, studio, |key| key.ends_with("_strength"));
    });
    section(ui, "Motion", true, |ui| {
        envelope_ui(ui, studio, |key| !["sync_offset_ms", "intensity"].contains(&key));
        controls::cartoon_timing_ui(ui, studio);
    });
    section(ui, "Speech", true, |ui| speech_ui(ui, studio));
    section(ui, "Closures", true, |ui| closures_ui(ui, studio));
    section(ui, "Game clock", true, |ui| clock_ui(ui, studio));
    section(ui, "Readouts", true, |ui| readouts_ui(ui, studio));
}

fn envelope_ui(ui: &mut Ui, studio: &Studio, shown: fn(&str) -> bool) {
    if let Some(edited) =
        fields_where_ui(ui, &studio.preset().envelope, &studio.stored_preset().envelope, shown)
    {
        studio.edit_character(CharacterEdit::SetEnvelope(edited));
    }
}

fn articulation_ui(ui: &mut Ui, studio: &Studio, shown: fn(&str) -> bool) {
    let stored = &studio.stored_preset().articulation;
    if let Some(edited) = fields_where_ui(ui, &studio.preset().articulation, stored, shown) {
        studio.edit_character(CharacterEdit::SetArticulation(edited));
    }
    idle_notes_ui::<Articulation>(ui, studio, shown);
}

fn motion_ui(ui: &mut Ui, studio: &Studio, shown: fn(&str) -> bool) {
    if let Some(edited) = fields_where_ui(ui, &studio.preset().motion, &studio.stored_preset().motion, shown)
    {
        studio.edit_character(CharacterEdit::SetMotion(edited));
    }
    idle_notes_ui::<MotionSettings>(ui, studio, shown);
}

/// They stay enabled, since other characters may share the preset.
fn idle_notes_ui<G: Settings>(ui: &mut Ui, studio: &Studio, shown: fn(&str) -> bool) {
    for field in G::FIELDS.iter().filter(|field| shown(field.key)) {
        if let Some(why) = studio.shown_face().why_unchanged_by(field.key, studio.preset()) {
            widgets::hint(ui, format!("{} does not change this face: {why}.", field.label));
        }
    }
}

fn speech_ui(ui: &mut Ui, studio: &Studio) {
    let preset = studio.preset();
    motion_ui(ui, studio, |key| key == "enabled");
    if preset.blends_sounds() {
        motion_ui(ui, studio, |key| !["enabled", "release_ms"].contains(&key));
    } else if preset.motion.enabled {
        widgets::warning(ui, "Tryll's lip sync cannot blend sounds, so this is off while engine-compatible.");
    }
}

fn closures_ui(ui: &mut Ui, studio: &Studio) {
    let mut compatible = studio.preset().engine_compatible;
    let help = "Previews and exports only what the documented game engines can do. \
                The strengths and the mouthClose limit are folded into the pose table.";
    if ui.checkbox(&mut compatible, "Engine-compatible").on_hover_text(help).changed() {
        studio.edit_character(CharacterEdit::SetEngineCompatible(compatible));
    }
    let components = studio.preset().engine_components;
    let can_retime = !compatible || components == EngineComponents::Composition;
    if compatible {
        ui.horizontal_wrapped(|ui| {
            for choice in EngineComponents::ALL {
                if ui.radio(choice == components, choice.name()).on_hover_text(choice.help()).clicked() {
                    studio.edit_character(CharacterEdit::SetEngineComponents(choice));
                }
            }
        });
        let lacking =
            if can_retime { "seal closures, so that is" } else { "seal or retime closures, so those are" };
        widgets::warning(ui, format!("The game engines cannot {lacking} off."));
    }
    ui.add_enabled_ui(!compatible, |ui| {
        articulation_ui(ui, studio, |key| key.starts_with("seal_"));
        if studio.preset().motion.enabled {
            motion_ui(ui, studio, |key| key == "release_ms");
        }
    });
    ui.add_enabled_ui(can_retime, |ui| articulation_ui(ui, studio, |key| key == "align_closures"));
    articulation_ui(ui, studio, |key| key == "limit_mouth_close");
}

fn clock_ui(ui: &mut Ui, studio: &Studio) {
    if let Some(edited) = fields_ui(ui, &studio.preset().clock, &studio.stored_preset().clock) {
        studio.edit_character(CharacterEdit::SetClock(edited));
    }
    let clock = studio.clock();
    if clock.source == ClockSource::Device {
        widgets::hint(ui, "These correct a game's clock. The studio's own player does not need them.");
        if widgets::button(
            ui,
            Button::new("Try them on a simulated engine"),
            "Drive the face from a position like a game's",
            None,
        ) {
            studio.send(PreviewCommand::FollowClock(ClockSource::Simulated));
        }
    } else {
        ui.add_space(4.0);
        ui.label(widgets::title(ui, "The simulated engine"));
        if let Some(edited) = fields_ui(ui, &clock.simulated, &SimulatedAudio::default()) {
            studio.send(PreviewCommand::Simulate(edited));
        }
    }
}

fn readouts_ui(ui: &mut Ui, studio: &Studio) {
    let mut switches = studio.preview().switches().clone();
    let help = "When off, the pose is still evaluated, but the face is left alone";
    if ui.checkbox(&mut switches.apply_to_face, "Apply to face").on_hover_text(help).changed() {
        studio.send(PreviewCommand::SetSwitches(switches));
    }
    let readouts = studio.readouts();
    let opening = match readouts.applied_viseme_weight {
        Some(weight) => (
            "Viseme weight",
            format!("{weight:.2}"),
            "The strongest of the viseme shapes that this face talks with",
        ),
        None => (
            "Applied jawOpen",
            format!("{:.2}", readouts.applied_jaw_open),
            "After intensity and smoothing; the raw pose value when not applied",
        ),
    };
    let rows = [
        ("Active viseme", readouts.active_viseme.to_string(), "The shape that the face is moving to"),
        opening,
        ("Look-ahead", format!("{:.1} ms", readouts.smoothing_lag_ms), "1000 / smoothing + cross-fade / 2"),
        (
            "Output latency",
            format!("{:.0} ms", readouts.output_latency_ms),
            "The delay before sound is heard, which the clock allows for",
        ),
        (
            "Face bound",
            if readouts.face_bound() { "yes" } else { "no" }.into(),
            "Whether any shape or bone of the face is driven",
        ),
        ("Mapped shapes", readouts.mapped_shapes.to_string(), "The face's shapes that some layer drives"),
        ("Turned bones", readouts.turned_bones.to_string(), "The face's bones that some layer turns"),
    ];
    Grid::new("readouts").min_col_width(118.0).min_row_height(16.0).show(ui, |ui| {
        for (name, value, help) in rows {
            ui.label(RichText::new(name).weak()).on_hover_text(help);
            ui.monospace(value);
            ui.end_row();
        }
    });
}
