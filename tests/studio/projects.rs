use std::time::{Duration, Instant};

use eframe::egui::{Key, Modifiers};
use egui_kittest::Harness;
use mouthpiece::project::{AudioRef, file};

use crate::window::Window;

/// On the user's own audio, with one block retyped.
fn with_hand_work() -> Window {
    let mut window = Window::new();
    window.drop_files(&[&window.voice("shot/voices/a.ogg"), &window.file("a.tsv", "0\taa\n8\tsil\n")]);
    window.click_at(window.at("Viseme lane", 2.0));
    window.key(Key::O);
    window
}

#[test]
fn hand_work_is_never_replaced_by_another_line_or_lost_on_quitting() {
    let mut window = with_hand_work();
    window.drop_files(&[&window.voice("b.ogg")]);
    assert!(
        window.studio().document().lines().count() == 2
            && window.studio().document().lines().iter().next().unwrap().has_hand_work()
    );
    window.press(Modifiers::COMMAND, Key::Q);
    assert!(window.shows("The project has changes"));
    window.click("Save");
    let path = window.folder.path().join("shot.mouthpiece");
    window.type_into("Path", path.to_str().unwrap());
    assert!(window.studio().is_quitting() && file::load(&path).unwrap().document.lines().count() == 2);
}

#[test]
fn an_emotion_on_ones_own_line_is_not_lost_on_quitting() {
    use mouthpiece::engine::{Expression, Layer, LayerSource};

    let mut window = Window::new();
    window.drop_files(&[&window.voice("take.ogg"), &window.file("take.tsv", "0\taa\n8\tsil\n")]);
    let happy = LayerSource::Expression(Expression::Happy).into();
    window.edit_line(mouthpiece::project::LineEdit::SetLayer(Layer::Emotion, happy));
    window.press(Modifiers::COMMAND, Key::Q);
    assert!(window.shows("The project has changes") && !window.studio().is_quitting());
}

#[test]
fn missing_audio_is_relinked_and_cancelling_changes_nothing() {
    let mut window = with_hand_work();
    window.drop_files(&[&window.voice("shot/voices/b.ogg")]);
    let root = window.folder.path().canonicalize().unwrap();
    window.press(Modifiers::COMMAND, Key::S);
    window.type_into("Path", root.join("shot/shot").to_str().unwrap());
    std::fs::rename(root.join("shot/voices"), root.join("elsewhere")).unwrap();
    window.menu("File", "New project");
    window.menu("File", "Recent files");
    window.click("shot.mouthpiece");
    assert!(
        window.shows("b: audio missing"),
        "{:?} in {:?}",
        window.studio().notices(),
        window.studio().project().path()
    );

    let before = window.studio().document().clone();
    window.click("Relink audio…");
    window.click("Cancel");
    assert_eq!(*window.studio().document(), before);
    window.click("Relink audio…");
    window.type_into("Path", root.join("elsewhere/b.ogg").to_str().unwrap());
    assert!(window.studio().audio().is_some());
    assert_eq!(
        window.studio().document().lines().iter().next().unwrap().audio,
        Some(AudioRef::File(root.join("elsewhere/a.ogg")))
    );
}

#[test]
fn after_a_crash_the_next_start_offers_the_work_and_the_preset_back() {
    let mut window = with_hand_work();
    window.click("Tune");
    window.type_into("Intensity value", "1.3");
    let work = window.studio().document().clone();
    let recovery = window.folder.path().join("config/recovery");
    let copies = || {
        recovery
            .read_dir()
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path())
            .filter(|path| file::is_project(path))
    };
    let started = Instant::now();
    while !copies().any(|copy| {
        file::load(&copy)
            .is_ok_and(|loaded| loaded.document.characters()[0].preset == work.characters()[0].preset)
    }) {
        assert!(started.elapsed() < Duration::from_secs(60), "no copy was kept");
        std::thread::sleep(Duration::from_millis(20));
    }
    assert!(
        mouthpiece::project::Abandoned::find(window.studio().folders()).is_none(),
        "a running studio's copy is its own"
    );

    let mut window = Window::build(Harness::builder().with_size([1500.0, 900.0]), window.crash());
    window.click("Restore");
    assert!(
        window.studio().line().track == work.line().track
            && *window.preset() == work.characters()[0].preset
            && window.shows("unsaved")
    );
    window.press(Modifiers::COMMAND, Key::Q);
    window.click("Discard");
    let _folder = window.crash();
    assert_eq!(copies().count(), 0, "nothing is offered after a deliberate quit");
}

#[test]
fn opening_the_open_project_again_takes_what_is_now_on_disk() {
    let mut window = with_hand_work();
    let path = window.folder.path().join("shot.mouthpiece");
    window.press(Modifiers::COMMAND, Key::S);
    window.type_into("Path", path.to_str().unwrap());
    std::fs::write(
        &path,
        std::fs::read_to_string(&path).unwrap().replace("\"name\": \"a.ogg", "\"name\": \"renamed"),
    )
    .unwrap();
    window.drop_files(&[&path]);
    assert_eq!(window.studio().line().name, "renamed");
}
