use eframe::egui::{Key, Modifiers, Vec2};
use mouthpiece::jobs::monitor::Capture;
use mouthpiece::link::capture::Packet;
use mouthpiece::link::demo_game::{Game, Speaker};
use mouthpiece::progress::Progress;
use mouthpiece::project::Line;
use mouthpiece::studio::{Cursor, MonitorCommand, TimeWindow, Workspace};

use crate::window::Window;

/// Drops a capture of a game on the window.
pub fn open_capture(window: &mut Window, game: &Game) {
    let mut speaker = Speaker::new("innkeeper", &Line::demo().track, 1);
    let messages = (0..600).flat_map(|frame| speaker.step(game, 100.0 + f64::from(frame) / 60.0));
    let packets =
        messages.map(|message| Packet { arrival_s: message.time_s - 100.0, bytes: message.encode().into() });
    let path = window.folder.path().join("tavern.mpcapture");
    Capture::Memory(packets.collect()).save(&path, &Progress::default()).unwrap();
    window.drop_files(&[&path]);
}

#[test]
fn nothing_listens_until_asked_and_a_frozen_feed_goes_on_being_kept() {
    let mut window = Window::new();
    window.click("Monitor");
    assert!(window.shows("Watch a running game") && window.studio().monitoring().listening_on().is_none());
    window.type_into("Listen on", "localhost:0");
    window.click("Try it with the demo game");
    assert!(window.studio().monitoring().listening_on().unwrap().ip().is_loopback());
    window.wait_until(|studio| {
        studio.monitoring().snapshot.agent.as_ref().is_some_and(|agent| agent.span_s.end > 0.5)
    });

    window.press(Modifiers::NONE, Key::Space);
    let Cursor::Frozen(frozen_s) = window.studio().monitoring().cursor else {
        panic!("Space did not freeze it")
    };
    window.wait_until(|studio| {
        studio.monitoring().snapshot.agent.as_ref().unwrap().span_s.end > frozen_s + 0.5
    });
    assert_eq!(window.studio().monitoring().snapshot.agent.as_ref().unwrap().moment.time_s, frozen_s);

    let path = window.folder.path().join("report.mpcapture");
    window.click("Save…");
    window.type_into("Path", path.to_str().unwrap());
    assert!(Capture::is_in(&path));
}

#[test]
fn a_port_in_use_gets_a_clear_message() {
    let mut window = Window::new();
    let taken = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    window.click("Monitor");
    window.type_into("Listen on", &taken.local_addr().unwrap().to_string());
    window.click("Listen");
    assert!(window.shows("the port is in use"));
}

/// Job: find why the game is out of sync.
#[test]
fn a_capture_is_diagnosed_replayed_with_the_fix_and_its_turn_opened_as_a_line() {
    let mut window = Window::new();
    open_capture(&mut window, &Game { late_visemes_ms: 230.0, ..Game::default() });
    assert!(window.shows("Late visemes") && window.shows("Estimated from the position"));
    window.click("Replay with playback held 350 ms");
    assert!(window.shows("Nothing wrong has been found") && window.shows("Simulated with"));
    window.click("Replay as recorded");
    window.click("Show the moment");
    let Cursor::Frozen(late_batch_s) = window.studio().monitoring().cursor else {
        panic!("it did not freeze")
    };
    window.send(MonitorCommand::ShowSpan(TimeWindow(0.0..10.0)));
    let lanes = window.rect("Feed timeline");
    window.drag(lanes.center(), lanes.center() - Vec2::X * 100.0);
    assert!(
        (2.0..3.5).contains(&late_batch_s)
            && matches!(window.studio().monitoring().cursor, Cursor::Frozen(4.0..4.5))
    );

    let voice = window.voice("turn.ogg");
    window.click("Open turn with audio…");
    window.type_into("Path", voice.to_str().unwrap());
    assert_eq!(window.studio().workspace(), Workspace::Tune);
    assert_eq!(window.studio().line().track.events().len(), Line::demo().track.events().len());
}

#[test]
fn a_game_is_expected_to_play_what_it_says_unless_a_preset_is_chosen() {
    let mut window = Window::new();
    let expected =
        |window: &Window| window.studio().monitoring().snapshot.agent.as_ref().unwrap().preset_name.clone();
    open_capture(&mut window, &Game::default());
    assert_eq!(expected(&window), "reference");
    window.click("Expected preset");
    window.click("cartoon");
    assert_eq!(expected(&window), "cartoon");
    window.click("Reset");
    assert_eq!(expected(&window), "reference");
}

#[test]
fn the_previewed_face_is_streamed_out() {
    let mut window = Window::new();
    let receiver = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    window.go_to(0.5);
    window.menu("Play", "Stream the face…");
    window.type_into("Send to", &receiver.local_addr().unwrap().to_string());
    window.click("Start sending");
    receiver.set_read_timeout(Some(std::time::Duration::from_secs(30))).unwrap();
    let jaw_open = window.face(mouthpiece::channel::Arkit::JawOpen);
    assert!(jaw_open > 0.1);
    assert_eq!(crate::live_link::next_jaw(&receiver).unwrap(), jaw_open);
}

#[test]
fn the_side_panels_keep_their_width_while_a_feed_is_shown() {
    let builder = egui_kittest::Harness::builder().with_size([1280.0, 720.0]);
    let mut window = Window::build(builder, tempfile::tempdir().unwrap());
    let edges =
        |window: &Window| ["FEED", "POSITION AGAINST GAME TIME"].map(|title| window.rect(title).left());
    window.click("Monitor");
    let before = edges(&window);
    open_capture(&mut window, &Game { late_visemes_ms: 230.0, face_lag_ms: 110.0, ..Game::default() });
    window.send(MonitorCommand::SetAddress("127.0.0.1:0".parse().unwrap()));
    for command in [MonitorCommand::FreezeAt(5.0), MonitorCommand::StartDemo] {
        window.send(command);
        window.run_steps(30);
        assert_eq!(edges(&window), before);
    }
}
