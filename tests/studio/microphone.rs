//! The face following a microphone that is stepped by hand, and recording from it.

use std::net::UdpSocket;
use std::time::{Duration, Instant};

use eframe::egui::{Key, Modifiers};
use mouthpiece::audio::device::{Device, DeviceEvent};
use mouthpiece::audio::microphone::Intake;
use mouthpiece::audio::{Clip, Decoder};
use mouthpiece::channel::Arkit;
use mouthpiece::progress::Progress;
use mouthpiece::studio::{Command, FileCommand, MicrophoneCommand};
use mouthpiece::track::Viseme;

use crate::window::Window;

fn demo_voice() -> (u32, Vec<f32>) {
    let mut decoder = Decoder::from_bytes(include_bytes!("../../assets/demo/line.ogg")).unwrap();
    let clip = Clip::decode(&mut decoder, &Progress::default()).unwrap();
    (clip.sample_rate(), clip.stereo_frames(0).map(|[left, _]| left).collect())
}

fn plug_in(window: &mut Window, sample_rate: u32) -> Intake {
    let (intake, tap) = Intake::new(sample_rate, 1);
    let device = Device { id: "test:microphone".into(), name: "Test microphone".into() };
    window.send(MicrophoneCommand::Report(DeviceEvent::Connected(device, tap)));
    window.wait_for(" dB");
    intake
}

/// Speaks the demo line, over and over, until something holds. Returns false if it never does.
fn speak_until(window: &mut Window, intake: &mut Intake, mut holds: impl FnMut(&Window) -> bool) -> bool {
    let (sample_rate, voice) = demo_voice();
    voice.chunks(sample_rate as usize / 50).cycle().take(3000).any(|block| {
        intake.take(block, Instant::now());
        std::thread::sleep(Duration::from_millis(10));
        window.step();
        holds(window)
    })
}

/// Starts recording, and says the first two seconds of the demo line. Returns how many samples that is.
fn record(window: &mut Window) -> usize {
    let (sample_rate, voice) = demo_voice();
    window.click("Record");
    let mut intake = plug_in(window, sample_rate);
    window.wait_for("Recording 0:");
    let file = window.studio().folders().0.join("recordings/take-001.wav");
    window.wait_until(|_| file.exists());
    let said = &voice[..2 * sample_rate as usize];
    intake.take(said, Instant::now());
    said.len()
}

#[track_caller]
fn assert_take_is_the_line(window: &mut Window, frames: usize) {
    window.wait_until(|studio| studio.line().name.starts_with("take-001"));
    window.settle();
    let file = window.studio().folders().0.join("recordings/take-001.wav");
    assert_eq!(hound::WavReader::open(file).unwrap().len() as usize, frames);
    assert!(window.studio().line().track.events().iter().any(|event| event.viseme == Viseme::Aa));
}

#[test]
fn the_microphone_opens_only_when_asked_and_the_face_follows_it() {
    let mut window = Window::new();
    assert!(!window.shows("Microphone open") && window.studio().preview().live().is_none());
    window.press(Modifiers::COMMAND, Key::I);
    assert!(window.shows("Microphone open") && window.shows("Waiting for the microphone"));

    let mut intake = plug_in(&mut window, demo_voice().0);
    assert!(window.face(Arkit::JawOpen) < 0.1);
    assert!(speak_until(&mut window, &mut intake, |window| window.face(Arkit::JawOpen) > 0.2));
    assert!(window.shows("sound to face"));

    window.click("Close the microphone");
    assert!(!window.shows("Microphone open") && window.face(Arkit::JawOpen) < 0.1);
}

#[test]
fn a_2d_character_blinks_while_it_follows_the_microphone() {
    let mut window = Window::new();
    window.send(FileCommand::OpenDemoKit);
    window.click("Microphone");
    let kit = window.studio().loaded_face().kit().unwrap().clone();
    let shows_a_blink = |window: &Window| {
        window.studio().cel(&kit).eye_tile.is_some_and(|tile| kit.tiles[tile].path.contains("blink"))
    };
    let mut intake = plug_in(&mut window, demo_voice().0);
    assert!(speak_until(&mut window, &mut intake, shows_a_blink));
    assert!(speak_until(&mut window, &mut intake, |window| !shows_a_blink(window)));
}

#[test]
fn playing_the_line_closes_the_microphone() {
    let mut window = Window::new();
    window.click("Microphone");
    window.click("Play line");
    assert!(window.studio().is_playing() && !window.shows("Microphone open"));
}

#[test]
fn an_unplugged_microphone_brings_the_mouth_to_rest_and_is_heard_again_when_it_returns() {
    let mut window = Window::new();
    window.click("Microphone");
    for _ in 0..2 {
        let mut intake = plug_in(&mut window, demo_voice().0);
        assert!(speak_until(&mut window, &mut intake, |window| window.face(Arkit::JawOpen) > 0.2));
        window.send(MicrophoneCommand::Report(DeviceEvent::Lost("it is unplugged".into())));
        window.wait_for("Nothing is heard: it is unplugged");
        window.wait_until(|studio| studio.preview().frame().value(Arkit::JawOpen) < 0.05);
    }
}

#[test]
fn a_recording_becomes_an_analysed_line() {
    let mut window = Window::new();
    let frames = record(&mut window);
    window.click("Stop recording");
    assert_take_is_the_line(&mut window, frames);
    assert!(!window.shows("Microphone open"));
}

#[test]
fn what_was_recorded_survives_unplugging() {
    let mut window = Window::new();
    let frames = record(&mut window);
    window.send(MicrophoneCommand::Report(DeviceEvent::Lost("it is unplugged".into())));
    assert_take_is_the_line(&mut window, frames);
    assert!(window.shows("The recording was cut short") && !window.studio().is_recording());
}

#[test]
fn quitting_first_ends_a_recording() {
    let mut window = Window::new();
    let frames = record(&mut window);
    window.send(Command::Quit);
    assert_take_is_the_line(&mut window, frames);
    assert!(!window.studio().is_quitting());
}

/// The window is never stepped while these wait, as if it were hidden.
mod streams {
    use super::*;
    use crate::live_link::next_jaw;

    fn start_stream(window: &mut Window) -> UdpSocket {
        let receiver = UdpSocket::bind("127.0.0.1:0").unwrap();
        receiver.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        window.menu("Play", "Stream the face…");
        window.type_into("Send to", &receiver.local_addr().unwrap().to_string());
        window.click("Start sending");
        window.press(Modifiers::NONE, Key::Escape);
        receiver
    }

    #[test]
    fn a_playing_line_is_streamed_though_nothing_is_drawn() {
        let mut window = Window::new();
        let receiver = start_stream(&mut window);
        window.click("Loop");
        window.click("Play line");
        let mut jaws = std::collections::HashSet::new();
        assert!((0..3000).any(|_| jaws.insert(next_jaw(&receiver).unwrap().to_bits()) && jaws.len() > 60));
    }

    #[test]
    fn the_microphone_is_streamed_though_nothing_is_drawn() {
        let mut window = Window::new();
        let receiver = start_stream(&mut window);
        window.click("Microphone");
        let (sample_rate, voice) = demo_voice();
        let mut intake = plug_in(&mut window, sample_rate);
        assert!(voice.chunks(sample_rate as usize / 50).cycle().take(3000).any(|block| {
            intake.take(block, Instant::now());
            next_jaw(&receiver).unwrap() > 0.2
        }));
    }
}
