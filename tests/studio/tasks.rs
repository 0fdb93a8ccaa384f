//! Background work that overlaps. Commands are applied before finished work is taken in, so those that are
//! sent while a task is listed always meet it unfinished.

use mouthpiece::engine::{Layer, LayerSource};
use mouthpiece::project::{LineEdit, Method, file};
use mouthpiece::studio::{Answer, Command, FileCommand, LineCommand, TableCommand};

use crate::support::{buzz_at, first_sound_s};
use crate::window::Window;

/// A folder of recordings, each with a track so that none is analysed.
fn script(window: &Window, folder: &str, count: usize) -> std::path::PathBuf {
    for number in 0..count {
        window.file(&format!("{folder}/{number:03}.wav"), buzz_at(1.2));
        window.file(&format!("{folder}/{number:03}.tsv"), "0\tsil\n0.2\taa\n1.8\tsil\n");
    }
    window.path(folder)
}

fn importing(count: usize) -> Window {
    let mut window = Window::new();
    window.studio().send(FileCommand::Open(vec![script(&window, "script", count)]));
    window.wait_until(|studio| studio.tasks().any(|task| task.title.starts_with("Importing")));
    window
}

#[test]
fn an_import_and_all_that_is_opened_meanwhile_finish() {
    let mut window = importing(300);
    let curves = window.file("brows.csv", "time,browInnerUp\n0,0\n1,1\n");
    window.studio().send(FileCommand::OpenLayer(Layer::Custom, curves));
    window.studio().send(FileCommand::Relink(window.voice("moved.ogg")));
    window.send(FileCommand::AddLines(vec![script(&window, "more", 2)]));
    let lines = window.studio().document().lines();
    assert_eq!(lines.iter().filter(|line| line.name.ends_with(".wav")).count(), 302);
    assert!(lines.iter().any(|line| matches!(line.inputs.custom.source, LayerSource::Curves { .. })));
    assert!(lines.iter().any(|line| line.recording_path().is_some_and(|path| path.ends_with("moved.ogg"))));
}

#[test]
fn quitting_during_an_import_waits_for_an_answer() {
    let mut window = importing(300);
    window.send(Command::Quit);
    assert!(!window.studio().is_quitting() && window.studio().document().lines().count() == 300);
}

#[test]
fn an_import_ends_with_its_project_and_says_so() {
    let mut window = importing(300);
    window.studio().send(FileCommand::NewProject);
    window.send(Answer::Discard);
    assert!(
        window.shows("Importing 300 recordings was stopped")
            && window.studio().document().lines().count() == 1
    );
}

#[test]
fn a_save_that_outlasts_its_project_does_not_give_the_next_one_its_path() {
    let mut window = Window::new();
    window.edit_line(LineEdit::SetTranscript("old work".into()));
    let path = window.path("old.mouthpiece");
    window.studio().send(FileCommand::SaveProject(path.clone()));
    window.studio().send(FileCommand::NewProject);
    window.send(Answer::Discard);
    assert_eq!(window.studio().project().path(), None);
    assert_eq!(file::load(&path).unwrap().document.line().transcript, "old work");
}

#[test]
fn an_analysis_goes_to_its_own_line_when_another_is_shown_or_removed() {
    let mut window = Window::new();
    window.drop_files(&[&script(&window, "script", 3)]);
    window.send(TableCommand::Select("001".into()));
    window.studio().send(LineCommand::Analyse(Method::Loudness));
    window.studio().send(TableCommand::Select("002".into()));
    window.send(mouthpiece::project::Edit::RemoveLines(["000".into()].into()));
    let starts_s = window.studio().document().lines().iter().map(|line| first_sound_s(line));
    assert_eq!(Vec::from_iter(starts_s), [1.2, 0.2]);
    assert_eq!(window.studio().line().name, "002.wav");
}

#[test]
fn a_folder_with_a_cover_picture_is_lines_and_every_failure_is_named() {
    let mut window = Window::new();
    let folder = script(&window, "script", 2);
    image::RgbaImage::new(4, 4).save(folder.join("cover.png")).unwrap();
    for number in 0..150 {
        window.file(&format!("script/broken-{number}.wav"), "");
    }
    window.drop_files(&[&folder]);
    assert!(window.studio().document().lines().count() == 2 && window.studio().face_choice().path.is_none());
    assert_eq!(
        window.studio().notices().iter().filter(|notice| notice.text.contains("broken-")).count(),
        150
    );
    assert!(window.shows("Recordings left out: 150 of 152") && window.shows("Line 001"));
}

#[test]
fn a_cancelled_import_keeps_the_lines_that_are_done() {
    let mut window = importing(2000);
    window.wait_until(|studio| studio.tasks().any(|task| task.fraction.is_some_and(|done| done > 0.002)));
    let import = window.studio().tasks().find(|task| task.title.starts_with("Importing")).unwrap().id;
    window.send(Command::CancelTask(import));
    let kept = window.studio().document().lines().count();
    assert!((4..2000).contains(&kept) && window.shows(&format!("keeps the {kept} of 2000 lines")));
}
