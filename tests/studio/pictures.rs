//! The pictures in the README and the manual. `UPDATE_SNAPSHOTS=1` takes them again.

use eframe::egui::{Key, Modifiers};
use egui_kittest::{Harness, SnapshotOptions};

use mouthpiece::engine::{Expression, Layer, LayerInput, LayerSource};
use mouthpiece::project::{LineEdit, Theme};
use mouthpiece::studio::{ClockSource, Command, EditorCommand, MonitorCommand, PlaybackCommand};
use mouthpiece::studio::{PreviewCommand, TimeWindow, Workspace};
use mouthpiece::track::Viseme;

use crate::window::Window;

pub fn window() -> Window {
    Window::build(Harness::builder().with_size([1360.0, 820.0]).wgpu(), tempfile::tempdir().unwrap())
}

pub fn take(window: &mut Window, name: &str) {
    window.remove_cursor();
    window.run_steps(12);
    // Graphics drivers differ a little along edges, but one changed digit must fail.
    window.snapshot_options(
        name,
        &SnapshotOptions::new().output_path("docs/images").threshold(2.0).max_failed_pixels(4),
    );
}

/// Smiling, in the middle of the demo's first `viseme` after two seconds.
fn speaking(viseme: Viseme) -> Window {
    let mut window = window();
    let happy = LayerInput {
        source: LayerSource::Expression(Expression::Happy),
        strength: 0.8,
        ..LayerInput::default()
    };
    window.edit_line(LineEdit::SetLayer(Layer::Emotion, happy));
    let line = window.studio().line();
    let index = line
        .track
        .events()
        .iter()
        .position(|event| event.viseme == viseme && line.audio_seconds(event.sample) > 2.0);
    let span_s = line.event_span(index.unwrap(), 0.0);
    window.go_to(span_s.start.midpoint(span_s.end));
    window
}

#[test]
fn the_studio() {
    let mut window = speaking(Viseme::E);
    // Eight seconds on the simulated engine, by a stepped clock, so that the plot is the same every time.
    let studio = &mut window.state_mut().studio;
    let start = studio.now();
    let playhead_s = studio.playhead_s();
    let mut simulated = studio.clock().simulated.clone();
    simulated.jitter_ms = 8.0;
    studio.send(PreviewCommand::FollowClock(ClockSource::Simulated));
    studio.send(PreviewCommand::Simulate(simulated));
    studio.send(PlaybackCommand::Seek(0.0));
    studio.send(PlaybackCommand::Play);
    for frame in 0..500 {
        studio.update(start + std::time::Duration::from_micros(16_667 * frame));
    }
    studio.send(PlaybackCommand::PlayOrPause);
    window.go_to(playhead_s);
    take(&mut window, "studio");
}

#[test]
fn comparing_presets() {
    let mut window = speaking(Viseme::Oh);
    window.click("A|B");
    take(&mut window, "tune");
}

#[test]
fn explaining_a_closure_in_the_light_theme() {
    let mut window = speaking(Viseme::PP);
    window.send(Command::SetTheme(Theme::Light));
    window
        .edit_line(LineEdit::SetLayer(Layer::Emotion, LayerSource::Expression(Expression::Laughing).into()));
    window.click("Compose");
    window.click("Explain jawOpen");
    take(&mut window, "compose");
}

#[test]
fn monitoring_a_game() {
    let mut window = window();
    let game = mouthpiece::link::demo_game::Game {
        face_lag_ms: 110.0,
        late_visemes_ms: 180.0,
        ..Default::default()
    };
    crate::monitoring::open_capture(&mut window, &game);
    window.send(MonitorCommand::FreezeAt(6.88));
    window.send(MonitorCommand::ShowSpan(TimeWindow(0.0..10.0)));
    take(&mut window, "monitor");
}

#[test]
fn editing_a_word() {
    let mut window = window();
    window.click("Line");
    window.menu("View", "Spectrogram");
    window.send(EditorCommand::AddEmotion(Expression::Surprised, Some(2.9)));
    window.state_mut().view.timeline.0 = 1.9..6.1;
    window.settle();
    window.click_at(window.at("Word lane", 3.1));
    window.wait_for("Spectrogram of the line");
    take(&mut window, "editing");
}

#[test]
fn a_cast_from_a_script() {
    let mut window = window();
    let rows = [
        ("mill_010", "Anna", "Who goes there?", "afraid"),
        ("mill_020", "Bob", "Only the miller, and he is soaked to the bone.", "sad"),
        ("mill_030", "Anna", "Then come in, before the wheel wakes the whole valley.", "happy"),
        ("mill_040", "Pip", "Not so fast. What is in the sack?", "thinking"),
        ("mill_050", "Bob", "Flour, mostly.", ""),
        ("mill_060", "Pip", "Flour does not wriggle!", "surprised"),
        ("mill_070", "Anna", "Put it down, both of you.", "angry"),
    ];
    let mut script = String::from("id;character;text;emotion\n");
    for (id, character, text, emotion) in rows {
        script += &format!("{id};{character};{text};{emotion}\n");
        if id != "mill_060" {
            window.voice(&format!("game/{id}.ogg"));
            window.file(&format!("game/{id}.tsv"), include_str!("../../assets/demo/line.tsv"));
        }
    }
    window.drop_files(&[&window.file("game/script.csv", script)]);
    window.click("Import");
    window.click("Character Pip");
    window.choose("Character's face", "2D demo");
    window.choose("Character's preset", "cartoon");
    window.click("Line mill_010");
    for _ in 0..2 {
        window.press(Modifiers::COMMAND, Key::Enter);
    }
    window.send(Command::DismissNotices);
    window.go_to(2.3);
    take(&mut window, "script");
}

#[test]
fn directing_a_line() {
    let mut window = window();
    window.click("Act");
    window.send(EditorCommand::AddEmotion(Expression::Happy, Some(4.2)));
    window.send(EditorCommand::AddEmotion(Expression::Surprised, Some(4.8)));
    window.state_mut().view.timeline.0 = 1.5..6.5;
    window.settle();
    window.click_at(window.at("Word lane", 4.8));
    window.raise_curve(4.75, 0.25);
    window.press(Modifiers::SHIFT, Key::W);
    window.click_at(window.at("Word lane", 3.1));
    window.key(Key::L);
    take(&mut window, "directing");
}

#[test]
fn the_bindings_of_a_rig() {
    let mut window = window();
    let shapes = [
        "Jaw_Open",
        "Jaw_Forward",
        "Mouth_Close",
        "Mouth_Pucker",
        "Mouth_Smile_L",
        "Mouth_Smile_R",
        "Eye_Blink_L",
        "Eye_Blink_R",
    ];
    let list = shapes.map(|shape| format!("Head\t{shape}\n")).concat();
    window.drop_files(&[&window.file("head.txt", list)]);
    window.send(Command::Show(Workspace::Face));
    window.send(Command::DismissNotices);
    take(&mut window, "character-bindings");
}

#[test]
fn a_2d_character() {
    let mut window = speaking(Viseme::Aa);
    window.click("Face");
    window.click("2D demo");
    window.click("Twos");
    take(&mut window, "character-tiles");
}

#[test]
fn the_list_of_shortcuts() {
    let context = eframe::egui::Context::default();
    context.set_os(eframe::egui::os::OperatingSystem::Nix);
    let row = |action: &mouthpiece::ui::Action| {
        let keys = action.keys(&context)?;
        Some(format!("| {keys} | {} |\n", action.help()))
    };
    let table = format!(
        "| Keys | Action |\n|---|---|\n{}",
        String::from_iter(mouthpiece::ui::Action::ALL.iter().filter_map(row))
    );
    let page = std::fs::read_to_string("docs/shortcuts.md").unwrap().replace('\r', "");
    let (introduction, listed) = page.split_at(page.find("| Keys |").unwrap());
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        return std::fs::write("docs/shortcuts.md", format!("{introduction}{table}")).unwrap();
    }
    assert_eq!(listed, table);
}
