//! The monitor's controls: the feed, its agents, its captures and the demo game.

use eframe::egui::{Button, ComboBox, Ui};

use super::findings;
use crate::link::demo_game::Game;
use crate::studio::{Cursor, Studio};
use crate::ui::file_picker::Purpose;
use crate::ui::widgets::{self, fields_ui, section};
use crate::ui::{View, toolbar};

pub(in crate::ui) fn ui(ui: &mut Ui, studio: &mut Studio, view: &mut View) {
    section(ui, "Feed", true, |ui| {
        source_ui(ui, studio);
        agent_ui(ui, studio);
    });
    section(ui, "Findings", true, |ui| findings::ui(ui, studio));
    section(ui, "Capture", true, |ui| capture_ui(ui, studio, view));
    section(ui, "Demo game", true, |ui| demo_ui(ui, studio));
}

fn source_ui(ui: &mut Ui, studio: &mut Studio) {
    let listening_on = studio.watch.listening_on();
    ui.horizontal(|ui| {
        if let Some(address) = listening_on {
            if widgets::text_button(ui, "Stop listening", "Close the port. What has arrived stays here.") {
                studio.watch.stop_listening();
            }
            ui.weak(address.to_string());
        } else {
            let listen =
                widgets::button(ui, widgets::primary(ui, "Listen"), "Open the port for a game's feed", None);
            widgets::address_ui(
                ui,
                "Listen on",
                &mut studio.watch.address,
                "Use 0.0.0.0 to let a console or phone send",
            );
            if listen {
                studio.listen();
            }
        }
    });
    if !studio.watch.address.ip().is_loopback() {
        widgets::warning(ui, "Other computers on the network can send to this address.");
    }
    if let Some(name) = studio
        .watch
        .replay
        .as_ref()
        .map(|replay| replay.capture.path().file_name().unwrap_or_default().display().to_string())
    {
        ui.horizontal_wrapped(|ui| {
            if widgets::text_button(ui, "Back to live", "Leave the replay") {
                studio.watch.leave_replay();
            }
            ui.weak(format!("Replaying {name}"));
        });
    }
    ui.horizontal(|ui| {
        ui.label("The game plays").on_hover_text("The preset under which the expected face is worked out");
        if let Some(origin) =
            toolbar::preset_menu_ui(ui, "Expected preset", studio.watch.preset_name(), None, studio)
        {
            studio.expect_preset(&origin);
        }
    });
}

fn agent_ui(ui: &mut Ui, studio: &mut Studio) {
    let now = studio.now();
    let watch = &mut studio.watch;
    let Some(shown) = watch.snapshot.agent.as_ref().map(|agent| agent.name.clone()) else { return };
    ui.horizontal(|ui| {
        let troubled = watch.snapshot.agents.iter().filter(|(_, findings)| *findings > 0).count();
        let menu = ComboBox::from_id_salt("agent")
            .width(120.0)
            .height(400.0)
            .selected_text(format!("{shown:.16}"))
            .show_ui(ui, |ui| {
                for (name, findings) in &watch.snapshot.agents {
                    let label = if *findings > 0 { format!("{name} ({findings})") } else { name.to_string() };
                    if ui.selectable_label(*name == shown, label).clicked() {
                        watch.agent.clone_from(name);
                    }
                }
            });
        widgets::name_for_readers(&menu.response.on_hover_text("The character to show"), || "Agent".into());
        let is_frozen = matches!(watch.cursor, Cursor::Frozen(_));
        if widgets::button(
            ui,
            Button::new("Freeze").selected(is_frozen),
            "Hold the picture, and scrub back; the feed goes on being kept (Space)",
            None,
        ) {
            watch.toggle_freeze(now);
        }
        if watch.snapshot.agents.len() > 1 {
            widgets::hint(ui, format!("{troubled} of {} have findings", watch.snapshot.agents.len()));
        }
    });
}

fn capture_ui(ui: &mut Ui, studio: &mut Studio, view: &mut View) {
    let snapshot = &studio.watch.snapshot;
    let (recording, is_empty) =
        (snapshot.recording.clone(), (snapshot.counters.packets == 0).then_some("Nothing has arrived"));
    let has_turn = snapshot
        .agent
        .as_ref()
        .and_then(|agent| agent.turn.as_ref())
        .is_some_and(|turn| !turn.batches.is_empty());
    let not_listening = studio.watch.listening_on().is_none().then_some("Listen first");
    ui.horizontal_wrapped(|ui| {
        if recording.is_some() && widgets::text_button(ui, "Stop recording", "Finish the capture file") {
            studio.watch.stop_recording();
        }
        let buttons = [
            ("Record…", "Write the feed to a file as it arrives", Purpose::RecordFeed, not_listening),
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
        for (label, help, purpose, why_disabled) in buttons.into_iter().skip(recording.iter().len()) {
            if widgets::button(ui, Button::new(label), help, why_disabled) {
                view.picker.browse(purpose, studio);
            }
        }
        if widgets::button(ui, Button::new("Clear"), "Forget the live feed and its findings so far", is_empty)
        {
            studio.watch.clear();
        }
    });
    recording.into_iter().for_each(|path| widgets::hint(ui, format!("Recording to {}", path.display())));
}

fn demo_ui(ui: &mut Ui, studio: &mut Studio) {
    if !studio.watch.demo_is_running() {
        if widgets::text_button(ui, "Start the demo game", "A simulated game whose faults you can switch on")
        {
            studio.start_demo_game();
        }
        return;
    }
    if widgets::text_button(ui, "Stop the demo game", "Stop sending") {
        studio.watch.stop_demo();
    }
    let (game, healthy) = (studio.watch.game.clone(), Game::default());
    let edited = fields_ui(ui, &game, &healthy);
    if let Some(edited) =
        fields_ui(ui, &game.audio, &healthy.audio).map(|audio| Game { audio, ..game }).or(edited)
    {
        studio.watch.set_game(edited);
    }
    widgets::hint(
        ui,
        "Findings weigh all that has arrived, so press Clear after a change. Drift needs a minute.",
    );
}
