use eframe::egui::{Key, Modifiers};
use mouthpiece::channel::Arkit;
use mouthpiece::track::Viseme;

use crate::window::Window;

const RHUBARB: &str =
    r#"{"mouthCues": [{"start": 0, "end": 1, "value": "X"}, {"start": 1, "end": 8, "value": "D"}]}"#;

#[test]
fn audio_and_a_track_open_together_and_undo_brings_the_old_line_back() {
    let mut window = Window::new();
    window.drop_files(&[&window.file("голос.json", RHUBARB), &window.voice("голос.wav")]);
    window.go_to(2.0);
    assert_eq!(
        (window.studio().line().name.as_str(), window.studio().preview().frame().viseme),
        ("голос.wav", Viseme::Aa)
    );
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.studio().audio().unwrap().source, mouthpiece::project::AudioRef::Demo);
}

#[test]
fn audio_alone_gets_a_track_from_a_typed_path() {
    let mut window = Window::new();
    let path = window.voice("take 2.ogg");
    window.press(Modifiers::COMMAND, Key::L);
    window.type_into("Path", &format!("\"{}\"", path.display()));
    assert_eq!(window.studio().line().name, "take 2.ogg");
    assert!(window.studio().line().track.events().len() > 30);
}

#[test]
fn a_bad_file_is_named_with_its_cause_and_changes_nothing() {
    let mut window = Window::new();
    let before = window.studio().document().clone();
    let voice = include_bytes!("../../assets/demo/line.ogg");
    let good_track = window.file("good.json", RHUBARB);
    for (name, content, cause) in [
        ("empty.wav", &b""[..], "is empty"),
        ("cut.ogg", &voice[..20_000], "truncated"),
        ("cut.json", &RHUBARB.as_bytes()[..40], "truncated"),
        ("page.wav", b"<html>Not found</html>", "not audio"),
        ("typo.json", br#"{"envelope": {"intensty": 1}}"#, "intensty"),
    ] {
        window.drop_files(&[&good_track, &window.file(name, content)]);
        let message = &window.studio().notices().last().unwrap().text;
        assert!(message.contains(name) && message.contains(cause) && window.shows(message), "{message}");
        assert_eq!(*window.studio().document(), before);
    }
}

#[test]
fn a_track_in_the_wrong_unit_is_reported() {
    let mut window = Window::new();
    window
        .drop_files(&[&window.voice("voice.ogg"), &window.file("voice.tsv", "0\tsil\n250\taa\n8500\tsil\n")]);
    assert!(window.shows("probably in milliseconds"));
}

#[test]
fn exported_curves_equal_the_preview_and_come_back_as_a_layer() {
    let mut window = Window::new();
    window.type_into("Sync offset value", "30");
    window.go_to(2.5);
    let previewed = *window.studio().preview().frame().arkit();
    let path = window.folder.path().join("curves.csv");
    window.press(Modifiers::COMMAND, Key::E);
    window.click("Channel curves (CSV)");
    window.click("Export…");
    window.type_into("Path", path.to_str().unwrap());

    let text = std::fs::read_to_string(&path).unwrap();
    let row = text.lines().nth(1 + 150).unwrap().split(',').skip(1).map(|cell| cell.parse::<f32>().unwrap());
    assert!(
        previewed.iter().any(|&value| value > 0.1) && row.zip(previewed).all(|(a, b)| (a - b).abs() < 1e-4)
    );
    window.drop_files(&[&path]);
    let emotion =
        window.studio().preview().frame().layers[Arkit::JawOpen as usize][mouthpiece::engine::Layer::Emotion];
    assert!((emotion - previewed[Arkit::JawOpen as usize]).abs() < 1e-4);
}

#[test]
fn audio_that_follows_a_track_joins_it() {
    let mut window = Window::new();
    window.drop_files(&[&window.file("voice.json", RHUBARB)]);
    let track = window.studio().line().track.clone();
    window.drop_files(&[&window.voice("voice.ogg")]);
    assert!(window.studio().audio().is_some() && window.studio().line().track == track);
}

#[test]
fn several_lines_open_together_with_a_preset() {
    let mut window = Window::new();
    window.drop_files(&[
        &window.voice("a.ogg"),
        &window.voice("b.ogg"),
        &window.file("loud.json", r#"{"envelope": {"intensity": 1.4}}"#),
    ]);
    assert_eq!((window.studio().document().lines().count(), window.preset().envelope.intensity), (2, 1.4));
}

#[test]
fn recordings_opened_one_by_one_all_stay_and_replace_only_the_demo() {
    let mut window = Window::new();
    let track = window.file("track.json", RHUBARB);
    let [whisper, shout] = ["whisper.ogg", "shout.ogg"].map(|name| window.voice(name));
    for recording in [&whisper, &whisper, &shout] {
        window.drop_files(&[recording, &track]);
    }
    let names = Vec::from_iter(window.studio().document().lines().iter().map(|line| line.name.as_str()));
    assert_eq!(
        (names, window.studio().line().name.as_str()),
        (vec!["whisper.ogg", "shout.ogg"], "shout.ogg")
    );
}
