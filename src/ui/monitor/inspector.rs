//! The monitor's controls: the feed, its agents, its captures and the demo game.

use eframe::egui::{Button, Ui};

use super::findings;
use crate::link::demo_game::Game;
use crate::studio::{Cursor, MonitorCommand, Studio};
use crate::ui::file_picker::Purpose;
use crate::ui::widgets::{self, fields_ui, section};
use crate::ui::{View, controls};

pub(in crate::ui) fn ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    section(ui, "Feed", true, |ui| {
        source_ui(ui, studio);
        preset_ui(ui, studio);
        agent_ui(ui, studio);
    });
    section(ui, "Findings", true, |ui| findings::ui(ui, studio));
    section(ui, "Capture", true, |ui| capture_ui(ui, studio, view));
    section(ui, "Demo game", true, |ui| demo_ui(ui, studio));
}

fn source_ui(ui: &mut Ui, studio: &Studio) {
    let listening_on = studio.monitoring().listening_on();
    ui.horizontal(|ui| {
        if let Some(address) = listening_on {
            if widgets::text_button(ui, "Stop listening", "Close the port. What has arrived stays here.") {
                studio.send(MonitorCommand::StopListening);
            }
            ui.weak(address.to_string());
        } else {
            let listen =
                widgets::button(ui, widgets::primary(ui, "Listen"), "Open the port for a game's feed", None);
            let help = "Use 0.0.0.0 to let a console or phone send";
            if let Some(address) = widgets::address_ui(ui, "Listen on", studio.monitoring().address, help) {
                studio.send(MonitorCommand::SetAddress(address));
            }
            if listen {
                studio.send(MonitorCommand::Listen);
            }
        }
    });
    if !studio.monitoring().address.ip().is_loopback() {
        widgets::warning(ui, "Other computers on the network can send to this address.");
    }
    if let Some(replay) = &studio.monitoring().replay {
        ui.horizontal_wrapped(|ui| {
            if widgets::text_button(ui, "Back to live", "Leave the replay") {
                studio.send(MonitorCommand::LeaveReplay);
            }
            ui.weak(format!("Replaying {}", replay.capture.name()));
        });
    }
}

fn preset_ui(ui: &mut Ui, studio: &Studio) {
    let chosen = studio.monitoring().chosen_preset_name();
    ui.horizontal_wrapped(|ui| {
        ui.label("The game plays").on_hover_text("The preset under which the expected face is worked out");
        let shown = chosen.unwrap_or("what it says");
        if let Some(origin) = controls::preset_menu_ui(ui, "Expected preset", shown, None, studio) {
            studio.send(MonitorCommand::ExpectPreset(origin));
        }
        let help = "Expect the preset that the game names, or reference if it names none";
        if chosen.is_some() && widgets::text_button(ui, "Reset", help) {
            studio.send(MonitorCommand::ExpectGamesPreset);
        }
    });
}

fn agent_ui(ui: &mut Ui, studio: &Studio) {
    let monitoring = studio.monitoring();
    let Some(shown) = monitoring.snapshot.agent.as_ref().map(|agent| agent.name.clone()) else { return };
    ui.horizontal(|ui| {
        let troubled = monitoring.snapshot.agents.iter().filter(|(_, findings)| *findings > 0).count();
        let menu = widgets::Dropdown {
            name: "Agent",
            help: "The character to show",
            current: &shown,
            width_pt: 120.0,
        };
        menu.ui(ui, &mut |ui| {
            for (name, findings) in &monitoring.snapshot.agents {
                let label = if *findings > 0 { format!("{name} ({findings})") } else { name.to_string() };
                if ui.selectable_label(*name == shown, label).clicked() {
                    studio.send(MonitorCommand::ShowAgent(name.clone()));
                }
            }
        });

        let is_frozen = matches!(monitoring.cursor, Cursor::Frozen(_));
        if widgets::button(
            ui,
            Button::new("Freeze").selected(is_frozen),
            "Hold the picture, and scrub back; the feed goes on being kept (Space)",
            None,
        ) {
            studio.send(MonitorCommand::ToggleFreeze);
        }
        if monitoring.snapshot.agents.len() > 1 {
            widgets::hint(ui, format!("{troubled} of {} have findings", monitoring.snapshot.agents.len()));
        }
    });
}

fn capture_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let snapshot = &studio.monitoring().snapshot;
    let recording = snapshot.recording.clone();
    let is_empty = (snapshot.counters.packets == 0).then_some("Nothing has arrived");
    let has_turn = snapshot
        .agent
        .as_ref()
        .and_then(|agent| agent.turn.as_ref())
        .is_some_and(|turn| !turn.batches.is_empty());
    let not_listening = studio.monitoring().listening_on().is_none().then_some("Listen first");
    ui.horizontal_wrapped(|ui| {
        if recording.is_none() {
            let help = "Write the feed to a file as it arrives";
            if widgets::button(ui, Button::new("Record…"), help, not_listening) {
                view.picker.browse(Purpose::RecordFeed, studio);
            }
        } else if widgets::text_button(ui, "Stop recording", "Finish the capture file") {
            studio.send(MonitorCommand::StopRecording);
        }
        let buttons = [
            (
                "Save…",
                "Save the last 64 MB of the feed, or this replay, for a bug report",
                Purpose::SaveCapture,
                is_empty,
            ),
            ("Open…", "Replay a capture file", Purpose::Open, None),
            (
                "Open turn with audio…",
                "Give the turn at the playhead its audio file, and open it as a line",
                Purpose::AudioForTurn,
                (!has_turn).then_some("This turn has no visemes"),
            ),
        ];
        for (label, help, purpose, why_disabled) in buttons {
            if widgets::button(ui, Button::new(label), help, why_disabled) {
                view.picker.browse(purpose, studio);
            }
        }
        if widgets::button(ui, Button::new("Clear"), "Forget the live feed and its findings so far", is_empty)
        {
            studio.send(MonitorCommand::Clear);
        }
    });
    if let Some(path) = recording {
        widgets::hint(ui, format!("Recording to {}", path.display()));
    }
}

fn demo_ui(ui: &mut Ui, studio: &Studio) {
    if !studio.monitoring().demo_is_running() {
        if widgets::text_button(ui, "Start the demo game", "A simulated game whose faults you can switch on")
        {
            studio.send(MonitorCommand::StartDemo);
        }
        return;
    }
    if widgets::text_button(ui, "Stop the demo game", "Stop sending") {
        studio.send(MonitorCommand::StopDemo);
    }
    let game = studio.monitoring().game.clone();
    let healthy = Game::default();
    if let Some(edited) = fields_ui(ui, &game, &healthy) {
        studio.send(MonitorCommand::SetGame(edited));
    }
    if let Some(audio) = fields_ui(ui, &game.audio, &healthy.audio) {
        studio.send(MonitorCommand::SetGame(Game { audio, ..game }));
    }
    widgets::hint(
        ui,
        "Findings weigh all that has arrived, so press Clear after a change. Drift needs a minute.",
    );
}
