//! Retakes, recordings that have moved, and the choice of a channel.

use std::path::Path;

use eframe::egui::{Key, Modifiers};
use mouthpiece::audio::VoicePlace;
use mouthpiece::jobs::health::Condition;
use mouthpiece::jobs::line::Recipe;
use mouthpiece::project::{Line, Method, file};
use mouthpiece::studio::{Command, ExportRequest, FileCommand};
use mouthpiece::track::{Track, TrackEdit, Viseme};

use crate::support::{buzz_at, first_sound_s, wav, write_project};
use crate::window::Window;

fn by_loudness(audio: &Path) -> Line {
    Recipe { method: Method::Loudness, ..Recipe::default() }.analyse(audio, &Default::default()).unwrap().line
}

/// The line of a new recording that buzzes from 0.2 s.
fn recorded(window: &Window, name: &str) -> Line {
    window.file(name, buzz_at(0.2));
    by_loudness(&window.path(name))
}

/// With its first sound retyped as `TH`.
fn with_hand_work(mut line: Line) -> Line {
    let mut track = Track::clone(&line.track);
    let first = track.events().iter().position(|event| !event.is_rest()).unwrap();
    track.edit(&TrackEdit::Retype(first..first + 1, Viseme::TH));
    line.track = track.into();
    line
}

fn open_project(window: &mut Window, lines: Vec<Line>) {
    let path = window.path("shot.mouthpiece");
    write_project(&path, lines);
    window.drop_files(&[&path]);
    window.click("Line");
}

fn conditions(window: &Window) -> Vec<Condition> {
    let studio = window.studio();
    studio.document().lines().iter().map(|line| studio.recording_condition(line)).collect()
}

#[test]
fn on_opening_an_untouched_retake_is_analysed_hand_work_is_flagged_and_a_rewritten_file_is_neither() {
    let mut window = Window::new();
    let lines = vec![
        recorded(&window, "same.wav"),
        recorded(&window, "plain.wav"),
        with_hand_work(recorded(&window, "edited.wav")),
    ];
    let hand_work = lines[2].track.clone();
    window.file("same.wav", buzz_at(0.2));
    window.file("plain.wav", buzz_at(1.2));
    window.file("edited.wav", buzz_at(1.2));
    open_project(&mut window, lines);

    let lines = window.studio().document().lines();
    assert_eq!([first_sound_s(&lines[0]), first_sound_s(&lines[1])], [0.2, 1.2]);
    assert!(lines[2].track == hand_work);
    assert_eq!(conditions(&window), [Condition::Sound, Condition::Sound, Condition::Retake]);
    assert!(window.shows("edited: retake to settle") && window.shows("2 with a retake"));

    let folder = window.export("Viseme track (TSV)", "out");
    assert!(folder.join("plain.tsv").is_file() && !folder.join("edited.tsv").exists());
    assert!(window.shows("Only 2 of 3 lines were exported"));

    assert!(window.shows("Reanalyse it, or accept its track"));
    window.click("Line edited");
    window.run_command("reanalyse retake");
    assert!(!window.shows("Reanalyse it, or accept its track"));
}

#[test]
fn a_retake_of_the_open_line_is_played_and_analysed_and_undoing_that_leaves_it_flagged() {
    let mut window = Window::new();
    let line = recorded(&window, "a.wav");
    open_project(&mut window, vec![line]);
    window.file("a.wav", buzz_at(1.2));
    window.wait_for("it is a retake, so it was analysed again");
    assert_eq!(first_sound_s(window.studio().line()), 1.2);
    let clip = window.studio().audio().unwrap().clip.clone();
    assert!(clip.stereo_frames(0).take(clip.sample_rate() as usize).all(|sides| sides == [0.0; 2]));

    window.press(Modifiers::COMMAND, Key::Z);
    assert!(first_sound_s(window.studio().line()) == 0.2 && window.shows("recording has changed since"));
}

#[test]
fn a_flagged_line_is_reanalysed_around_its_hand_edits_or_accepted() {
    for (answer, has_new_sound) in [("Reanalyse retake", true), ("Accept track", false)] {
        let mut window = Window::new();
        let line = with_hand_work(recorded(&window, "a.wav"));
        open_project(&mut window, vec![line]);
        window.file("a.wav", buzz_at(1.2));
        window.wait_for("Accept track");
        window.click(answer);
        let events = window.events();
        assert!(events.iter().any(|&(_, viseme)| viseme == Viseme::TH), "{answer}");
        assert_eq!(
            events.iter().any(|&(time_s, viseme)| time_s > 1.1 && viseme != Viseme::Sil),
            has_new_sound
        );
        assert_eq!(conditions(&window), [Condition::Sound]);
        assert!(window.export("Viseme track (TSV)", "a.tsv").is_file(), "{answer}");
    }
}

#[test]
fn an_export_that_comes_before_the_retake_is_noticed_has_the_new_track() {
    let mut window = Window::new();
    let line = recorded(&window, "a.wav");
    open_project(&mut window, vec![line]);
    window.file("a.wav", buzz_at(1.2));
    let out = window.path("a.tsv");
    window.send(FileCommand::Export(ExportRequest::default(), out.clone()));
    let exported = Recipe::default().make(&out, None, &Default::default()).unwrap().line;
    assert_eq!(first_sound_s(&exported), 1.2);
}

#[test]
fn a_line_that_was_stored_without_a_fingerprint_learns_one_and_needs_no_saving() {
    let mut window = Window::new();
    let mut line = recorded(&window, "a.wav");
    let fingerprint = line.origin.fingerprint.take();
    open_project(&mut window, vec![line]);
    assert!(
        window.studio().line().origin.fingerprint == fingerprint
            && !window.studio().project().has_unsaved_work()
    );
    // A retake of the same length, which its length alone would not show.
    window.file("a.wav", buzz_at(1.2));
    window.wait_for("analysed again");
}

#[test]
fn relinking_one_of_two_recordings_with_one_name_gives_each_line_its_own() {
    let mut window = Window::new();
    let annas = recorded(&window, "old/anna/hello.wav");
    window.file("old/bob/hello.wav", buzz_at(1.2));
    let bobs = by_loudness(&window.path("old/bob/hello.wav"));
    std::fs::rename(window.path("old"), window.path("new")).unwrap();
    open_project(&mut window, vec![annas, bobs]);
    assert!(window.shows("2 without audio"));
    window.click("Relink audio…");
    window.type_into("Path", window.path("new/anna/hello.wav").to_str().unwrap());
    let found = window.studio().document().lines().iter().map(|line| line.recording_path().unwrap());
    assert_eq!(Vec::from_iter(found), [window.path("new/anna/hello.wav"), window.path("new/bob/hello.wav")]);
    assert_eq!(conditions(&window), [Condition::Sound; 2]);
}

#[test]
fn choosing_a_channel_analyses_that_channel_and_is_saved() {
    let mut window = Window::new();
    window.file("two.wav", wav(&[0.2..0.7, 1.2..1.7]));
    let line = by_loudness(&window.path("two.wav"));
    open_project(&mut window, vec![line]);
    for (channel, start_s) in [("channel 1", 0.2), ("channel 2", 1.2)] {
        window.click("Voice channel");
        window.click(channel);
        assert_eq!(first_sound_s(window.studio().line()), start_s);
    }
    assert_eq!(conditions(&window), [Condition::Sound]);
    let saved = file::load(&window.save_as("shot.mouthpiece")).unwrap().document;
    assert_eq!(saved.line().origin.selection, VoicePlace { channel: Some(2), track: None });
    for _ in ["the analysis", "the choice"] {
        window.send(Command::Undo);
    }
    assert_eq!(window.studio().audio().unwrap().selection.channel, Some(1));
}

#[test]
fn a_sound_that_was_left_at_rest_is_animated_on_request_and_stays_so() {
    let mut window = Window::new();
    window
        .drop_files(&[&window.file("cry.wav", buzz_at(1.2)), &window.file("cry.tsv", "0\tsil\n1.9\tsil\n")]);
    window.click_at(window.at("Viseme lane", 1.0));
    window.menu("Edit", "Animate by loudness");
    assert_eq!(first_sound_s(window.studio().line()), 1.2);
    assert!(window.studio().line().track.has_hand_edits());
}
