//! Several characters in one project, and what each exports.

use eframe::egui::{Key, Modifiers};
use mouthpiece::channel::Arkit::JawOpen;
use mouthpiece::face::Face;
use mouthpiece::formats::Exporter;
use mouthpiece::project::file;
use mouthpiece::studio::TableCommand;

use crate::support::buzz_at;
use crate::window::Window;

/// `a` is spoken by Anna, on the built-in face, and `b` by Bob, on a rig at intensity 0.5.
fn with_two_characters() -> Window {
    let mut window = Window::new();
    for name in ["a", "b"] {
        window.file(&format!("script/{name}.wav"), buzz_at(0.2));
        window.file(&format!("script/{name}.tsv"), "0\taa\n1.9\tsil\n");
    }
    window.drop_files(&[&window.path("script")]);
    window.click("Line");
    window.type_into("Character name", "Anna");
    window.send(TableCommand::Select("b".into()));
    window.click("Add character");
    window.type_into("Character name", "Bob");
    window.drop_files(&[&window.file("bob.txt", "Head\tJaw_Open\nHead\tMouth_Pucker\n")]);
    window.click("Tune");
    window.type_into("Intensity value", "0.5");
    window
}

fn show(window: &mut Window, line: &str) -> (bool, f64) {
    window.send(TableCommand::Select(line.into()));
    (matches!(window.studio().shown_face().face(), Face::Rig(_)), window.preset().envelope.intensity)
}

#[test]
fn each_line_plays_on_its_characters_face_with_its_preset_also_after_reopening() {
    let mut window = with_two_characters();
    let usual = mouthpiece::engine::Preset::natural().envelope.intensity;
    let path = window.save_as("cast.mouthpiece");
    window.menu("File", "New project");
    window.drop_files(&[&path]);
    assert_eq!([show(&mut window, "a"), show(&mut window, "b")], [(false, usual), (true, 0.5)]);

    window.click("Line");
    window.click("Spoken by");
    window.click("Anna");
    assert_eq!(show(&mut window, "b"), (false, usual));
    window.press(Modifiers::COMMAND, Key::Z);
    window.click("Remove character");
    assert_eq!(
        (window.studio().document().characters().len(), &*window.studio().character().name),
        (1, "Anna")
    );
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(show(&mut window, "b"), (true, 0.5));
    assert!(window.studio().document().characters() == file::load(&path).unwrap().document.characters());
}

#[test]
fn all_lines_are_exported_by_character_with_faces_that_are_not_showing() {
    let mut window = with_two_characters();
    show(&mut window, "a");
    let folder = window.export("Unity animation clip", "clips");
    let clip = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    assert!(clip("Anna/a.anim").contains("blendShape.jawOpen"));
    assert!(clip("Bob/b.anim").contains("blendShape.Jaw_Open"));
}

#[test]
fn cartoon_timing_previews_what_it_exports_and_leaves_the_track_alone() {
    let mut window = Window::new();
    let track = window.studio().line().track.clone();
    let jaw = |window: &mut Window| {
        let frames = (30..130).step_by(5);
        let at = |frame: usize| {
            window.go_to(frame as f64 / 60.0);
            (frame, window.face(JawOpen))
        };
        Vec::from_iter(frames.map(at))
    };
    let plain = jaw(&mut window);
    window.click("Cartoon timing");
    let cartoon = jaw(&mut window);
    assert!(cartoon != plain && window.studio().line().track == track);

    let curves = std::fs::read_to_string(window.export("Channel curves (CSV)", "line.csv")).unwrap();
    let rows = Vec::from_iter(curves.lines().map(|row| Vec::from_iter(row.split(','))));
    let column = rows[0].iter().position(|name| *name == "jawOpen").unwrap();
    for (frame, previewed) in cartoon {
        assert!((rows[1 + frame][column].parse::<f32>().unwrap() - previewed).abs() < 1e-4, "frame {frame}");
    }
}

#[test]
fn the_glb_dialog_has_a_frame_rate_and_a_tolerance() {
    let mut window = Window::new();
    window.press(Modifiers::COMMAND, Key::E);
    window.click("Viseme track (TSV)");
    assert!(!window.shows("Frame rate") && !window.shows("Tolerance"));
    window.click(Exporter::named("glb").unwrap().title);
    assert!(window.shows("Frame rate") && window.shows("Tolerance"));
}

#[test]
fn twos_chosen_in_the_export_dialog_reach_the_export_and_the_preview() {
    let mut window = Window::new();
    window.click("Face");
    window.click("2D demo");
    window.press(Modifiers::COMMAND, Key::E);
    window.click("Moho and OpenToonz switch data");
    window.click("Animate on");
    window.click("twos");
    window.click("Export…");
    window.type_into("Path", window.path("line.dat").to_str().unwrap());
    let dat = std::fs::read_to_string(window.path("line.dat")).unwrap();
    let rows = Vec::from_iter(dat.lines().skip(1).map(|row| row.split_once(' ').unwrap()));
    let names = ["rest", "etc", "AI", "E", "O", "U", "WQ", "MBP", "FV", "L"];
    assert!(rows.len() > 20 && rows.iter().all(|(_, name)| names.contains(name)), "{dat}");
    // The last row only ends the line.
    assert!(rows[..rows.len() - 1].iter().all(|(frame, _)| frame.parse::<u32>().unwrap() % 2 == 1), "{dat}");

    let kit = window.studio().loaded_face().kit().unwrap().clone();
    let drawing_at = |frame: u32| {
        window.go_to((f64::from(frame) + 0.5) / 24.0);
        window.studio().cel(&kit).tile
    };
    let drawings = Vec::from_iter((20..44).map(drawing_at));
    assert!(
        drawings.chunks(2).all(|pair| pair[0] == pair[1]) && drawings.iter().any(|each| *each != drawings[0])
    );
}
