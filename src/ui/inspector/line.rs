//! The Line workspace: one take's transcript, track and timing.

use eframe::egui::{Button, ScrollArea, TextEdit, Ui};

use super::{cast, recording, selection};
use crate::engine::preset::Scale;

use crate::project::LineEdit;
use crate::studio::{LineCommand, Studio};
use crate::track::LineTiming;
use crate::ui::widgets::{self, NumberRow, section};
use crate::ui::{Action, View};

pub(super) fn ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let has_many = studio.document().lines().count() > 1;
    recording::trouble_ui(ui, studio, view);
    if has_many {
        section(ui, "Character", true, |ui| cast::ui(ui, studio));
    }
    section(ui, "Selection", true, |ui| selection::ui(ui, studio, view));
    section(ui, "Track", true, |ui| track_ui(ui, studio, view));
    section(ui, "Timing of this take", true, |ui| {
        sync_ui(ui, studio, view);
        timing_ui(ui, studio);
    });
    if !has_many {
        section(ui, "Character", false, |ui| cast::ui(ui, studio));
    }
}

fn sync_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let measured = studio
        .sync_result()
        .map(|found| (found.summary(), found.confident, found.timing == studio.line().inputs.timing));
    ui.horizontal(|ui| {
        Action::AutoSync.button_ui(ui, Button::new("Auto-sync"), studio, view);
        if let Some((_, true, is_applied)) = measured
            && widgets::button(
                ui,
                widgets::primary(ui, "Correct this line"),
                "Set the line's offset and rate",
                is_applied.then_some("The line already has this timing"),
            )
        {
            studio.send(LineCommand::ApplySync);
        }
    });
    if let Some((summary, ..)) = measured {
        ui.label(summary);
    }
}

fn track_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let audio = studio.audio().map_or("no audio".into(), |audio| {
        let info = &audio.info;
        format!(
            "{}, {} Hz, {} ch, {}",
            widgets::clock_text(info.seconds(), 2),
            info.sample_rate,
            info.channels,
            info.format
        )
    });
    widgets::hint(ui, format!("{} events; {audio}", studio.line().track.events().len()));
    recording::voice_ui(ui, studio);
    let mut transcript = studio.line().transcript.clone();
    ScrollArea::vertical().max_height(110.0).show(ui, |ui| {
        let field = TextEdit::multiline(&mut transcript)
            .hint_text("What is said (optional)")
            .desired_rows(3)
            .desired_width(f32::INFINITY);
        let response =
            ui.add(field).on_hover_text("With the words, analysis is more exact and shows a word lane");
        widgets::name_for_readers(&response, || "Transcript".into());
    });
    if transcript != studio.line().transcript {
        studio.edit_line(LineEdit::SetTranscript(transcript));
    }
    ui.horizontal(|ui| {
        Action::Analyse.button_ui(ui, Button::new("Analyse"), studio, view);
        Action::AnalyseByLoudness.button_ui(ui, Button::new("Analyse by loudness"), studio, view);
    });
}

fn timing_ui(ui: &mut Ui, studio: &Studio) {
    let mut timing = studio.line().inputs.timing;
    let scale = Scale { unit: "ms", usual: -500.0..=500.0, allowed: LineTiming::OFFSETS_MS };
    let help = "Repairs a track that is early or late against this audio. Positive moves the face earlier.";
    let mut changed =
        NumberRow { label: "Line offset", help, scale: &scale, reset_to: 0.0 }.ui(ui, &mut timing.offset_ms);
    widgets::hint(ui, widgets::earlier_or_later(timing.offset_ms));
    let scale = Scale { unit: "×", usual: 0.9..=1.1, allowed: LineTiming::RATES };
    let help = "Repairs a track that drifts: its length over the audio's";
    changed |= NumberRow { label: "Line rate", help, scale: &scale, reset_to: 1.0 }.ui(ui, &mut timing.rate);
    if changed {
        studio.edit_line(LineEdit::SetTiming(timing));
    }
}
