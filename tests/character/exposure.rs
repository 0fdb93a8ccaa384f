//! The exposure sheet: what the window shows on a frame is what every export has there.

use std::collections::BTreeMap;
use std::path::Path;

use eframe::egui::{Event, Key, Modifiers, Pos2, pos2};
use mouthpiece::formats::Exporter;
use mouthpiece::studio::{ExportRequest, FileCommand, LineCommand, Workspace};

use serde_json::json;

use crate::support::*;
use crate::window::Window;

const PRESTON_BLAIR: [&str; 10] = ["AI", "E", "O", "U", "WQ", "L", "FV", "MBP", "etc", "rest"];

/// Each frame's name in a DAT file, whose frames count from 1.
fn dat_frames(dat: &str, count: usize) -> Vec<String> {
    let rows = dat.lines().skip(1).map(|row| row.split_once(' ').unwrap());
    let starts: BTreeMap<usize, _> = rows.map(|(frame, name)| (frame.parse().unwrap(), name)).collect();
    (1..=count).map(|frame| starts.range(..=frame).next_back().unwrap().1.to_string()).collect()
}

fn tile_frames(sheet: &str) -> Vec<String> {
    let stem =
        |row: &str| Path::new(row.split_once('\t').unwrap().1).file_stem().unwrap().display().to_string();
    sheet.lines().map(stem).collect()
}

#[test]
fn switch_data_changes_on_the_frames_that_the_character_does() {
    let same_names = kit(&[("", &PRESTON_BLAIR)], &[]);
    let three = kit(&[("mouth", &["closed", "half", "open"])], &[]);
    let scratch = tempfile::tempdir().unwrap();
    let mut rng = fastrand::Rng::with_seed(16);
    let mut time_s = 0.0;
    let mut rows = String::new();
    for _ in 0..150 {
        rows += &format!("{time_s:.3}\t{}\n", mouthpiece::track::Viseme::ALL[rng.usize(..15)]);
        time_s += 0.02 + 0.12 * rng.f64();
    }
    let line = write(&scratch, "line.tsv", rows + &format!("{time_s:.3}\tsil\n"));
    for options in ["--fps 12", "--fps 24 --step 2", "--fps 25 --min-hold 3", "--fps 24 --step 3 --animate"] {
        let frames = |folder: &Path| {
            let export = |format| {
                run(&format!("export {{}} --format {format} --face {{}} {options}"), &[&line, folder]).ok()
            };
            let tiles = tile_frames(&export("tiles"));
            let names = dat_frames(&export("dat-preston-blair"), tiles.len());
            (tiles, names)
        };
        let (tiles, names) = frames(same_names.path());
        assert_eq!(tiles, names, "{options}");
        let (tiles, names) = frames(three.path());
        for (frame, (tile, name)) in tiles.iter().zip(&names).enumerate() {
            let expected = match name.as_str() {
                "rest" | "MBP" => "closed",
                "AI" | "O" => "open",
                _ => "half",
            };
            assert_eq!(tile, expected, "frame {frame} with {options}");
        }
    }
}

impl Window {
    fn in_lane(&self, lane: &str, seconds: f64) -> Pos2 {
        let shown_s = &self.state().view.timeline.0;
        self.rect(lane).lerp_inside([((seconds - shown_s.start) / (shown_s.end - shown_s.start)) as f32, 0.6])
    }

    fn on_frame(&self, frame: usize) -> Pos2 {
        self.in_lane("Drawing lane", (frame as f64 + 0.5) / self.studio().face_choice().fps)
    }

    fn click_at(&mut self, place: Pos2, modifiers: Modifiers) {
        self.hover_at(place);
        for pressed in [true, false] {
            let button = eframe::egui::PointerButton::Primary;
            self.event_modifiers(Event::PointerButton { pos: place, button, pressed, modifiers }, modifiers);
        }
        self.settle();
    }

    fn click_frame(&mut self, frame: usize) {
        self.click_at(self.on_frame(frame), Modifiers::NONE);
    }

    fn tap(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    fn exported(&mut self, format: &str) -> String {
        let exporter = Exporter::named(format).unwrap();
        let path = self.folder.path().join(format).with_extension(exporter.extension);
        self.send(FileCommand::Export(ExportRequest { exporter, ..Default::default() }, path.clone()));
        std::fs::read_to_string(path).unwrap()
    }

    fn shown_drawing(&self) -> String {
        let kit = self.studio().loaded_face().kit().unwrap().clone();
        kit.shape_name(self.studio().cel(&kit).tile).into()
    }
}

/// From a take, Rhubarb's cues and a folder of mouths to a DAT file for OpenToonz, with the pointer and keys alone.
#[test]
fn clean_up_a_shot() {
    let views = ["mouths/front/neutral", "mouths/side_left/neutral", "mouths/side_left/smile"];
    let mouths = kit(&views.map(|view| (view, &PRESTON_BLAIR[..])), &["front", "side_left"]);
    // The three closures are too close together for 12 fps.
    let starts = [
        (0.0, "X"),
        (0.5, "D"),
        (1.0, "F"),
        (1.5, "C"),
        (2.0, "X"),
        (3.0, "D"),
        (3.5, "G"),
        (3.52, "A"),
        (3.54, "G"),
        (3.56, "A"),
        (3.58, "D"),
        (4.0, "X"),
        (9.0, "X"),
    ];
    let cues = starts
        .array_windows()
        .map(|[(start, value), (end, _)]| json!({ "start": start, "end": end, "value": value }));
    let mut window = Window::new();
    let cues = window.file("take.json", json!({ "mouthCues": Vec::from_iter(cues) }).to_string());
    window.drop_files(&[&window.voice("take.ogg"), &cues, mouths.path()]);
    assert_eq!(window.studio().workspace(), Workspace::Face);
    for label in ["Orientation", "side_left", "Expression", "smile"] {
        window.click(label);
    }
    window.type_into("Sheet rate", "12");

    let on_sound = |seconds| pos2(window.in_lane("Timeline", seconds).x, window.rect("Timeline").top() + 8.0);
    let [from, to] = [0.2, 0.8].map(on_sound);
    window.drag(from, to);
    assert_eq!((window.studio().frame(), window.shown_drawing().as_str()), (9, "AI"));
    window.drag(window.in_lane("Viseme lane", 1.0), window.in_lane("Viseme lane", 1.25));
    window.click_frame(20);
    window.tap(Key::Num3);

    window.click_at(window.in_lane("Viseme lane", 0.7), Modifiers::NONE);
    window.click_at(window.in_lane("Viseme lane", 1.8), Modifiers::SHIFT);
    window.press(Modifiers::COMMAND, Key::R);
    assert_eq!(window.studio().loop_s(), Some(0.5..2.0));
    window.press(Modifiers::COMMAND, Key::R);
    window.tap(Key::J);
    assert_eq!(window.studio().frame(), 42);
    window.tap(Key::Num8);

    let path = window.folder.path().join("shot.dat");
    window.press(Modifiers::COMMAND, Key::E);
    window.click(Exporter::named("dat-preston-blair").unwrap().title);
    window.click("Export…");
    window.type_into("Path", path.to_str().unwrap());
    let dat = std::fs::read_to_string(path).unwrap();
    assert!(
        dat.starts_with("MohoSwitch1\n1 rest\n7 AI\n16 U\n19 E\n21 O\n22 E\n25 rest\n37 AI\n")
            && dat.contains("\n43 MBP\n"),
        "{dat}"
    );
    let kit = window.studio().loaded_face().kit().unwrap().clone();
    window.tap(Key::Home);
    for (frame, name) in dat_frames(&dat, 52).iter().enumerate() {
        let shown = &kit.tiles[window.studio().cel(&kit).tile.unwrap()].path;
        assert_eq!(*shown, format!("mouths/side_left/smile/{name}.png"), "frame {frame}");
        window.tap(Key::ArrowRight);
    }
}

#[test]
fn drawings_that_are_set_on_frames_change_no_others_and_outlast_a_new_timing() {
    let mouths = kit(&[("mouth", &PRESTON_BLAIR)], &["front"]);
    let mut window = Window::new();
    window.drop_files(&[&window.voice("take.ogg"), mouths.path()]);
    window.type_into("Sheet rate", "12");
    let first_pass = tile_frames(&window.exported("tiles"));

    // The palette is in the set's order, so 6 is L and 7 is FV.
    window.click_frame(30);
    window.tap(Key::Num6);
    window.tap(Key::ArrowRight);
    window.tap(Key::P);
    assert_eq!((window.studio().frame(), window.shown_drawing().as_str()), (31, "MBP"));
    window.drag(window.on_frame(50), window.on_frame(53));
    window.click("Set drawing FV");
    window.click_frame(52);
    window.tap(Key::Delete);
    let mut expected = first_pass.clone();
    for (frame, name) in [(30, "L"), (31, "MBP"), (50, "FV"), (51, "FV"), (53, "FV")] {
        expected[frame] = name.into();
    }
    assert_ne!(expected, first_pass);
    assert_eq!(tile_frames(&window.exported("tiles")), expected, "no other frame changes");
    assert_eq!(dat_frames(&window.exported("dat-preston-blair"), expected.len()), expected);

    for _ in 0..4 {
        window.press(Modifiers::COMMAND, Key::Z);
    }
    assert_eq!(tile_frames(&window.exported("tiles")), first_pass);
    for _ in 0..4 {
        window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    }

    // Hand work outlasts a new analysis, a cartoon's timing, and being saved.
    window.send(LineCommand::Analyse(Default::default()));
    window.click("Cartoon timing");
    window.type_into("Sheet rate", "24");
    window.click("Twos");
    let on_twos = tile_frames(&window.exported("tiles"));
    assert_eq!(on_twos[60..64], ["L", "L", "MBP", "MBP"]);
    assert!(on_twos.chunks(2).all(|pair| pair[0] == pair[pair.len() - 1]));
    window.go_to(40.5 / 24.0);
    for (frame, name) in on_twos.iter().enumerate().skip(40).take(30) {
        assert_eq!(window.shown_drawing(), *name, "frame {frame}");
        window.tap(Key::ArrowRight);
    }
    let project = window.folder.path().join("shot.mouthpiece");
    window.send(FileCommand::SaveProject(project.clone()));
    let dat = run("export {} --format dat-preston-blair", &[&project]).ok();
    assert_eq!(dat_frames(&dat, on_twos.len()), on_twos);
}

#[test]
fn a_shape_that_the_frames_drop_is_marked() {
    let mouths = kit(&[("mouth", &PRESTON_BLAIR)], &[]);
    let mut window = Window::new();
    window.drop_files(&[&window.file("quick.tsv", "0\taa\n1.01\toh\n1.04\taa\n2\tsil\n"), mouths.path()]);
    let says_dropped = |window: &mut Window, fps: &str| {
        window.type_into("Sheet rate", fps);
        let lane = window.rect("Drawing lane");
        window.hover_at(lane.lerp_inside([1.025 / window.state().view.timeline.0.end as f32, 0.5]));
        window.run_steps(30);
        assert!(window.shows("in a DAT file"));
        window.shows("Dropped: no frame shows O for the oh")
    };
    assert!(says_dropped(&mut window, "12") && !says_dropped(&mut window, "60"));
}

#[test]
fn a_closure_that_was_drawn_over_is_a_problem_with_cartoon_timing_too() {
    let mouths = kit(&[("mouth", &PRESTON_BLAIR)], &[]);
    let mut window = Window::new();
    window.drop_files(&[&window.file("map.tsv", "0\taa\n1\tPP\n1.125\taa\n2\tsil\n"), mouths.path()]);
    window.click("Cartoon timing");
    window.tap(Key::J);
    assert!(!window.shows("Lost closure"));
    window.drag(window.on_frame(18), window.on_frame(30));
    window.tap(Key::A);
    window.tap(Key::Home);
    window.tap(Key::J);
    assert!(window.shows("Lost closure") && window.studio().frame() == 25);
}
