//! Importing the writers' script in the window.

use eframe::egui::{Key, Modifiers};
use mouthpiece::face::Face;
use mouthpiece::studio::{TableCommand, Workspace};
use mouthpiece::track::Viseme;

use crate::support::buzz_at;
use crate::window::Window;

const SCRIPT: &str = "id,character,text,emotion,audio\n\
    a1,Anna,Who goes there?,afraid,a1.wav\n\
    b1,Bob,Only the miller.,happy,b1.wav\n\
    a2,Anna,\"Come in, miller.\",,a2.wav\n\
    c10,Cleo,Not so fast.,angry,c10.wav\n\
    c9,Cleo,Wait.,,c9.wav\n";

impl Window {
    /// Looking over five rows. All but `c9` have a recording, with a track beside it.
    pub fn with_a_script() -> Self {
        let mut window = Self::new();
        for id in ["a1", "b1", "a2", "c10"] {
            window.file(&format!("game/{id}.wav"), buzz_at(0.2));
            window.file(&format!("game/{id}.tsv"), "0\tsil\n0.2\taa\n0.7\tsil\n");
        }
        window.drop_files(&[&window.file("game/script.csv", SCRIPT)]);
        window
    }

    /// The ids in the table.
    pub fn listed(&self) -> String {
        Vec::from_iter(self.studio().table().rows().unwrap().ids().map(|id| id.as_str())).join(" ")
    }

    pub fn choose(&mut self, menu: &str, item: &str) {
        self.click(menu);
        self.click(item);
    }
}

#[test]
fn run_a_cast_from_a_script() {
    let mut window = Window::with_a_script();
    assert!(window.shows("5 new") && window.shows("row 6 (c9): its audio is missing"));
    window.click("Import");
    assert_eq!((window.studio().workspace(), &*window.listed()), (Workspace::Script, "a1 b1 a2 c10 c9"));

    window.click("Character Bob");
    window.choose("Character's face", "2D demo");
    window.choose("Character's preset", "cartoon");
    window.click("Character Cleo");
    window.drop_files(&[&window.file("cleo.txt", "Head\tJaw_Open\nHead\tMouth_Pucker\n")]);
    window.type_into("Search the lines", "MILLER only");
    window.click("Line b1");
    assert!(window.listed() == "b1" && matches!(window.studio().shown_face().face(), Face::Tiles(_)));
    assert_eq!(window.studio().character().preset_origin.name(), "cartoon");
    window.click("List all lines");
    window.click("Line a1");
    window.choose("Change line", "Reanalyse");

    let folder = window.export("Unity animation clip", "clips");
    let clip = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    assert!(clip("Cleo/c10.anim").contains("blendShape.Jaw_Open") && window.shows("4 written"));
    let old = [clip("Anna/a1.anim"), clip("Anna/a2.anim")];

    window.voice("week 2/a1_take2.ogg");
    window.voice("week 2/a2.ogg");
    window.menu("File", "Take in retakes…");
    window.type_into("Path", window.path("week 2").to_str().unwrap());
    window.choose("Filter by state", "Retakes");
    assert!(
        window.listed() == "a1 a2" && window.shows("a1: new take") && window.shows("a2: retake to settle")
    );
    window.export("Unity animation clip", "clips");
    assert!(clip("Anna/a1.anim") != old[0]);
    assert!(!folder.join("Anna/a2.anim").exists(), "{:?}", window.studio().notices());

    window.click("Line a2");
    window.click("Reanalyse retake");
    window.press(Modifiers::COMMAND, Key::E);
    window.click("Only what changed");
    window.click("Export…");
    window.click("Save");
    assert!(window.shows("1 written, 3 already up to date") && clip("Anna/a2.anim") != old[1]);

    window.menu("File", "Save a report of problems…");
    window.click("Save");
    assert!(
        std::fs::read_to_string(window.path("game/problems.csv"))
            .unwrap()
            .contains("c9,Cleo,error,audio_missing")
    );
}

#[test]
fn a_column_is_corrected_before_anything_changes_and_the_import_is_one_undo_step() {
    let mut window = Window::with_a_script();
    let before = window.studio().document().clone();
    window.choose("Character column", "emotion  ·  afraid");
    assert!(*window.studio().document() == before);
    window.click("Import");
    assert_eq!(window.studio().character().name, "afraid");
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(*window.studio().document() == before);
}

#[test]
fn importing_again_keeps_hand_work_and_a_recording_that_arrives_is_analysed() {
    let mut window = Window::with_a_script();
    window.click("Import");
    window.click("Line c9");
    assert!(window.shows("This line waits for c9.wav") && !window.shows("No such file"));
    window.voice("game/c9.wav");
    window.wait_until(|studio| studio.audio().is_some());
    assert!(window.events().len() > 20);

    window.send(TableCommand::Select("a1".into()));
    window.click_at(window.at("Viseme lane", 0.4));
    window.key(Key::F);
    window.file("game/script.csv", SCRIPT.replace("afraid", "sad"));
    window.choose("Import and export", "Import it again…");
    assert!(window.shows("0 new, 1 changed, 4 unchanged"));
    window.click("Import");
    assert!(window.studio().line().emotion_name() == "sad" && window.events()[1] == (0.2, Viseme::FF));
}

#[test]
fn a_folder_that_is_dropped_on_a_script_holds_its_retakes() {
    let mut window = Window::with_a_script();
    window.click("Import");
    window.file("week 2/b1.wav", buzz_at(1.2));
    window.file("week 2/b2.wav", buzz_at(1.2));
    window.drop_files(&[&window.path("week 2")]);
    assert!(window.shows("0 new, 1 changed") && window.shows("taken for no line: b2.wav"));
    window.click("Import");
    assert!(window.listed() == "a1 b1 a2 c10 c9" && window.shows("b1: retake to settle"));
}

#[test]
fn one_dropped_recording_goes_to_the_line_that_it_is_named_after_or_that_waits() {
    let mut window = Window::with_a_script();
    window.click("Import");
    window.click("Line c9");
    for (name, line) in [("a2_take3.wav", "a2"), ("wait.wav", "c9")] {
        let path = window.file(name, buzz_at(1.2));
        window.drop_files(&[&path]);
        assert_eq!(
            (window.studio().line().id.as_str(), window.studio().line().recording_path()),
            (line, Some(&*path))
        );
        window.click("Line c9");
    }
    assert!(window.listed() == "a1 b1 a2 c10 c9" && window.shows("a2: retake to settle"));
}

#[test]
fn the_subfolders_of_a_dropped_folder_become_characters_on_request() {
    let mut window = Window::new();
    for name in ["Anna/yes", "Bob/no"] {
        window.file(&format!("vo/{name}.wav"), buzz_at(0.2));
        window.file(&format!("vo/{name}.tsv"), "0\taa\n1.9\tsil\n");
    }
    window.drop_files(&[&window.path("vo")]);
    assert!(!window.studio().document().has_cast());
    window.click("Folders as characters");
    let folder = window.export("Viseme track (TSV)", "out");
    assert!(folder.join("Anna/yes.tsv").is_file() && folder.join("Bob/no.tsv").is_file());
}

#[test]
fn new_timings_are_taken_while_the_project_is_open_but_over_hand_work_only_on_request() {
    for (answer, is_taken) in [("Take the new timings", true), ("Accept track", false)] {
        let mut window = Window::with_a_script();
        window.click("Import");
        window.click("Line a1");
        window.click_at(window.at("Viseme lane", 0.4));
        window.key(Key::F);
        for id in ["a1", "b1"] {
            window.file(&format!("game/{id}.tsv"), "0\tsil\n0.2\taa\n0.9\toh\n1.1\tsil\n");
        }
        window.wait_for("it has new timings, which were taken");
        window.wait_for("Take the new timings");
        assert_eq!(window.studio().document().lines()[1].track.events().len(), 4);
        window.click(answer);
        let events = window.events();
        assert_eq!(
            (events[1], events.contains(&(0.9, Viseme::Oh))),
            ((0.2, Viseme::FF), is_taken),
            "{answer}"
        );
        assert!(window.export("Viseme track (TSV)", "out").join("Anna/a1.tsv").is_file(), "{answer}");
    }
}

#[test]
fn one_of_two_takes_in_no_clear_order_is_chosen_and_stays_chosen() {
    let mut window = Window::with_a_script();
    window.click("Import");
    window.click("Line a1");
    for name in ["a1_v2", "a1_pickup"] {
        window.file(&format!("game/{name}.wav"), buzz_at(1.2));
    }
    window.choose("Import and export", "Import it again…");
    window.click("Import");
    assert!(window.shows("a1: take to choose"));
    window.click("Use game/a1_pickup.wav");
    window.click("Accept track");
    window.choose("Import and export", "Import it again…");
    assert!(window.shows("0 new, 0 changed"));
    window.click("Import");
    assert!(window.studio().line().recording_path() == Some(&window.path("game/a1_pickup.wav")));
    assert!(window.shows("a1: new take"));
}
