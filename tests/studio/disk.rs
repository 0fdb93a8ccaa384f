//! Files that change on disk while they are open.

use std::path::PathBuf;
use std::time::Duration;

use eframe::egui::{Key, Modifiers, ViewportId};
use egui_kittest::Harness;
use mouthpiece::channel::{Arkit, Channel};
use mouthpiece::engine::Preset;
use mouthpiece::face::SetupEdit;
use mouthpiece::project::{Edit, Line, LineEdit, file};
use mouthpiece::studio::{Answer, FileCommand, TableCommand};

use crate::support::{replace_in, write_project};
use crate::window::Window;

fn stored_transcripts(path: &std::path::Path) -> Vec<String> {
    file::load(path).unwrap().document.lines().iter().map(|line| line.transcript.clone()).collect()
}

fn on_a_project() -> (Window, PathBuf) {
    let mut window = Window::new();
    let path = window.path("shot.mouthpiece");
    let line = |text: &str| Line { name: text.into(), transcript: format!("{text} words"), ..Line::demo() };
    write_project(&path, vec![line("first"), line("second")]);
    window.drop_files(&[&path]);
    (window, path)
}

/// The first line was changed here, and the second on disk.
fn with_both_changed() -> (Window, PathBuf) {
    let (mut window, path) = on_a_project();
    window.edit_line(LineEdit::SetTranscript("mine".into()));
    replace_in(&path, "second words", "theirs");
    (window, path)
}

#[test]
fn an_unchanged_project_reloads_and_stays_on_its_line() {
    let (mut window, path) = on_a_project();
    window.send(TableCommand::Select("second".into()));
    replace_in(&path, "second words", "theirs");
    window.wait_for("changed on disk, and was reloaded");
    assert_eq!(window.studio().line().transcript, "theirs");
    assert!(!window.studio().project().has_unsaved_work());
}

#[test]
fn a_save_that_comes_before_the_change_is_noticed_asks_and_can_overrule_it() {
    let (mut window, path) = with_both_changed();
    window.send(FileCommand::SaveProject(path.clone()));
    assert!(window.shows("shot.mouthpiece has changed on disk"));
    assert_eq!(stored_transcripts(&path), ["first words", "theirs"]);
    window.click("Keep mine");
    assert_eq!(stored_transcripts(&path), ["mine", "second words"]);
}

#[test]
fn putting_the_question_off_does_not_let_a_save_through_and_theirs_can_be_undone() {
    let (mut window, path) = with_both_changed();
    window.wait_for("has changed on disk");
    window.click("Not now");
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(stored_transcripts(&path), ["first words", "theirs"]);
    window.click("Take theirs");
    assert_eq!(window.studio().document().lines()[1].transcript, "theirs");
    assert_eq!(window.studio().line().transcript, "first words");
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.studio().line().transcript, "mine");
}

#[test]
fn saving_mine_elsewhere_keeps_both() {
    let (mut window, path) = with_both_changed();
    window.wait_for("has changed on disk");
    window.click("Save mine as…");
    window.type_into("Path", "copy");
    assert_eq!(stored_transcripts(&path), ["first words", "theirs"]);
    assert_eq!(stored_transcripts(&window.path("copy.mouthpiece")), ["mine", "second words"]);
    assert!(!window.shows("has changed on disk"));
}

#[test]
fn a_project_that_no_longer_reads_is_reported_and_not_saved_over_unasked() {
    let (mut window, path) = on_a_project();
    replace_in(&path, "  \"lines\"", "<<<<<<< HEAD\n  \"lines\"");
    window.wait_for("merge conflict");
    window.press(Modifiers::COMMAND, Key::S);
    assert!(window.shows("has changed on disk") && window.studio().document().lines().count() == 2);
    assert!(std::fs::read_to_string(path).unwrap().contains("<<<<<<<"));
}

#[test]
fn recovered_work_does_not_erase_what_was_saved_after_the_crash() {
    let (mut window, path) = on_a_project();
    window.edit_line(LineEdit::SetTranscript("mine".into()));
    let folder = window.crash();
    replace_in(&path, "second words", "theirs");
    let mut window = Window::build(Harness::builder().with_size([1500.0, 900.0]), folder);
    window.click("Restore");
    window.send(FileCommand::SaveProject(path.clone()));
    assert!(window.shows("has changed on disk") && window.studio().line().transcript == "mine");
    assert_eq!(stored_transcripts(&path), ["first words", "theirs"]);
}

#[test]
fn watching_files_and_saving_them_ourselves_asks_nothing_and_draws_nothing() {
    let (mut window, path) = on_a_project();
    for text in ["one", "two"] {
        window.studio().edit_line(LineEdit::SetTranscript(text.into()));
        window.studio().send(FileCommand::SaveProject(path.clone()));
    }
    window.edit_line(LineEdit::SetTranscript("three".into()));
    let mut run_for = |duration| {
        std::thread::sleep(duration);
        window.settle();
    };
    // Long enough for the watcher to report the saves.
    run_for(Duration::from_secs(3));
    assert!(!window.shows("changed on disk") && window.studio().line().transcript == "three");
    window.send(mouthpiece::studio::Command::DismissNotices);
    window.run();
    assert_eq!(window.output().viewport_output[&ViewportId::ROOT].repaint_delay, Duration::MAX);
    window.step();
    std::thread::sleep(Duration::from_millis(1500));
    assert!(!window.ctx.has_requested_repaint());
}

fn stored_intensity(path: &std::path::Path) -> f64 {
    Preset::from_json(&std::fs::read_to_string(path).unwrap()).unwrap().envelope.intensity
}

#[test]
fn a_preset_reloads_until_it_is_tuned_and_is_then_asked_about() {
    let mut window = Window::new();
    let path = window.file("hero.json", r#"{"version": 1, "envelope": {"intensity": 0.5}}"#);
    window.drop_files(&[&path]);
    replace_in(&path, "0.5", "0.6");
    window.wait_for("hero.json changed on disk, and was reloaded");
    assert!(window.preset().envelope.intensity == 0.6 && !window.shows("unsaved"));

    window.type_into("Intensity value", "1.2");
    replace_in(&path, "0.6", "0.7");
    window.wait_for("hero.json has changed on disk");
    window.click("Not now");
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(stored_intensity(&path), 0.7);
    window.click("Keep mine");
    assert_eq!(stored_intensity(&path), 1.2);

    window.type_into("Intensity value", "1.3");
    replace_in(&path, "1.2", "0.8");
    window.wait_for("hero.json has changed on disk");
    window.click("Take theirs");
    assert!(window.preset().envelope.intensity == 0.8 && !window.shows("unsaved"));
}

#[test]
fn a_projects_old_copy_of_a_preset_is_not_saved_over_a_newer_file() {
    let mut window = Window::new();
    let preset = window.file("hero.json", r#"{"version": 1, "envelope": {"intensity": 0.5}}"#);
    window.drop_files(&[&preset]);
    let project = window.save_as("shot.mouthpiece");
    window.menu("File", "New project");
    replace_in(&preset, "0.5", "0.9");
    window.drop_files(&[&project]);
    window.click("• preset unsaved");
    assert!(window.shows("Save over hero.json?") && stored_intensity(&preset) == 0.9);
}

#[test]
fn tuning_that_only_the_project_kept_is_not_called_a_change_on_disk() {
    let mut window = Window::new();
    let preset = window.file("hero.json", r#"{"version": 1, "envelope": {"intensity": 0.5}}"#);
    window.drop_files(&[&preset]);
    window.type_into("Intensity value", "1.2");
    let project = window.save_as("shot.mouthpiece");
    window.menu("File", "New project");
    window.drop_files(&[&project]);
    assert!(window.shows("Save the preset if the copy has your tuning") && !window.shows("--preset"));
    window.click("• preset unsaved");
    assert!(!window.shows("has changed on disk"));
    window.click("Keep mine");
    assert!(stored_intensity(&preset) == 1.2 && !window.shows("differs from"));
}

#[test]
fn a_line_file_is_exported_with_a_warning_until_its_preset_is_saved() {
    const LINE_FILE: &str = "Line file, for Mouthpiece's player in a game";
    let mut window = Window::new();
    window.drop_files(&[&window.file("hero.json", r#"{"version": 1}"#)]);
    window.type_into("Intensity value", "1.2");
    window.export("Channel curves (CSV)", "baked.csv");
    assert!(!window.shows("holds no preset"));
    window.export(LINE_FILE, "first.mpline");
    assert!(window.shows("holds no preset"));
    window.click("• preset unsaved");
    assert!(!window.shows("holds no preset"));
    assert!(window.export(LINE_FILE, "second.mpline").exists() && !window.shows("holds no preset"));
}

#[test]
fn no_write_from_the_window_replaces_a_recording_or_a_file_of_another_kind() {
    let mut window = Window::new();
    let voice = window.voice("take.ogg");
    let track = window.file("take.tsv", "0\taa\n8\tsil\n");
    window.drop_files(&[&voice, &track]);
    let project = window.save_as("shot.mouthpiece");
    let other = window.voice("other.ogg");
    for path in [&voice, &other, &track] {
        let before = std::fs::read(path).unwrap();
        window.send(FileCommand::SaveProject(path.clone()));
        window.send(FileCommand::SavePreset(mouthpiece::engine::preset::Part::Whole, path.clone()));
        assert!(std::fs::read(path).unwrap() == before, "{path:?}");
    }
    window.send(FileCommand::Export(Default::default(), project.clone()));
    assert!(file::load(&project).is_ok() && window.studio().project().path() == Some(&project));
}

fn bind(window: &Window, face: &std::path::Path, channel: Arkit, shape: &str) {
    let edit = SetupEdit::Bind(channel.into(), Some([(shape.to_owned(), 1.0)].into()));
    window.studio().send(Edit::Setup(face.to_owned(), edit));
}

fn bound_by_hand(window: &Window) -> Vec<String> {
    let bindings = window.studio().loaded_face().setup.bindings.clone();
    let describe = |(channel, shapes): (&Channel, &std::collections::BTreeMap<String, f32>)| {
        format!("{channel}={}", shapes.keys().next().unwrap())
    };
    bindings.channels.iter().map(describe).collect()
}

const SHAPES: &str = "Head\tjawOpen\nHead\tmouthPucker\nHead\tKey_1\nHead\tKey_2\n";

#[test]
fn bindings_reload_and_neither_an_undo_nor_an_edit_erases_theirs() {
    let mut window = Window::new();
    let face = window.file("head.txt", SHAPES);
    let side_file = window.folder.path().join("head.txt.bindings.json");
    window.drop_files(&[&face]);
    bind(&window, &face, Arkit::JawOpen, "Key_1");
    window.settle();
    window.edit_line(LineEdit::SetTranscript("mine".into()));
    replace_in(&side_file, "Key_1", "Key_2");
    window.wait_for("head.txt.bindings.json changed on disk, and was reloaded");
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(bound_by_hand(&window), ["jawOpen=Key_2"]);

    replace_in(&side_file, "Key_2", "mouthPucker");
    bind(&window, &face, Arkit::MouthFunnel, "Key_1");
    window.wait_for("has changed on disk");
    assert!(!std::fs::read_to_string(&side_file).unwrap().contains("mouthFunnel"));
    window.send(Answer::TakeTheirs);
    assert_eq!(bound_by_hand(&window), ["jawOpen=mouthPucker"]);
}

#[test]
fn a_head_reloads_and_one_that_breaks_goes_on_showing() {
    let mut window = Window::new();
    let face = window.file("head.txt", SHAPES);
    window.drop_files(&[&face]);
    let shapes = |window: &Window| window.studio().loaded_face().rig().unwrap().shapes.len();
    window.file("head.txt", format!("{SHAPES}Head\tKey_3\n"));
    window.wait_for("head.txt changed on disk, and was reloaded");
    assert_eq!(shapes(&window), 5);
    window.file("head.txt", "");
    window.wait_for("What is open stays as it is");
    assert_eq!(shapes(&window), 5);
}

#[test]
fn a_kit_takes_in_a_drawing_that_is_added_to_its_folder() {
    let mut window = Window::new();
    let draw = |window: &Window, name: &str| {
        let path = window.file(&format!("kit/mouth/{name}.png"), "");
        image::RgbaImage::from_pixel(8, 8, [200, 0, 0, 255].into()).save(path).unwrap();
    };
    for name in ["A", "B", "C", "D", "E", "F"] {
        draw(&window, name);
    }
    window.drop_files(&[&window.folder.path().join("kit")]);
    let drawings = |window: &Window| window.studio().loaded_face().kit().unwrap().tiles.len();
    assert_eq!(drawings(&window), 6);
    draw(&window, "X");
    window.wait_for("kit changed on disk, and was reloaded");
    assert_eq!(drawings(&window), 7);
}

#[test]
fn bindings_that_could_not_be_saved_are_asked_about_before_quitting() {
    let mut window = Window::new();
    let face = window.file("head.txt", SHAPES);
    window.drop_files(&[&face]);
    let side_file = window.folder.path().join("head.txt.bindings.json");
    std::fs::create_dir(&side_file).unwrap();
    bind(&window, &face, Arkit::JawOpen, "Key_1");
    window.settle();
    window.press(Modifiers::COMMAND, Key::Q);
    assert!(window.shows("could not be saved") && !window.studio().is_quitting());
    std::fs::remove_dir(&side_file).unwrap();
    window.click("Try again");
    assert!(window.studio().is_quitting() && std::fs::read_to_string(side_file).unwrap().contains("Key_1"));
}
