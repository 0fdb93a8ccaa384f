//! What each kind of user comes to do, from start to finish. The game programmer's is in `monitoring`.

use eframe::egui::{Key, Modifiers};
use mouthpiece::channel::Arkit::{JawOpen, MouthSmileLeft, MouthStretchLeft, MouthStretchRight};
use mouthpiece::engine::{Preset, lips_are_closed};
use mouthpiece::face::Face;
use mouthpiece::studio::EditorCommand;
use mouthpiece::track::Viseme;

use crate::window::Window;

#[test]
fn clean_up_a_2d_shot() {
    let mut window = Window::new();
    window.drop_files(&[
        &window.voice("take.ogg"),
        &window.file("take.txt", "0.00\tX\n1.00\tD\n2.02\tA\n2.06\tD\n3.00\tB\n3.01\tC\n8.00\tX\n"),
    ]);
    window.click("Face");
    window.click("2D demo");
    window.click("Line");
    window.click("Snap to frames");
    window.type_into("Frame rate value", "12");
    window.key(Key::J);
    assert!(window.shows("Too short"));
    window.key(Key::Delete);
    window.drag(window.at("Viseme lane", 1.0), window.at("Viseme lane", 1.49));

    let Face::Tiles(kit) = window.studio().shown_face().face().clone() else {
        panic!("the 2D character is not showing")
    };
    let side = kit.poses.iter().find(|pose| pose.path.contains("side_left")).unwrap().path.clone();
    window.send(EditorCommand::AddPose(side.as_str().into(), 5.0));
    window.send(EditorCommand::AddEmotion(mouthpiece::engine::Expression::Happy, Some(3.5)));
    let dat =
        std::fs::read_to_string(window.export("Moho switch data, in Rhubarb's letters", "take.dat")).unwrap();
    assert!(
        dat.contains("\n19 D\n25 A\n26 D\n"),
        "the moved boundary and the 40 ms closure, at 12 fps: {dat}"
    );

    let title = mouthpiece::formats::Exporter::named("tiles").unwrap().title;
    let sheet = std::fs::read_to_string(window.export(title, "tiles.tsv")).unwrap();
    for (frame, folder) in [
        (20, "front/neutral"),
        (24, "front/neutral"),
        (47, "front/smile"),
        (59, "front/neutral"),
        (60, "side_left/"),
    ] {
        window.go_to((frame as f64 + 0.5) / 12.0);
        let shown = &kit.tiles[window.studio().cel(&kit).tile.unwrap()].path;
        assert!(
            shown.contains(folder) && sheet.lines().nth(frame).unwrap().ends_with(shown),
            "frame {frame}: {shown}"
        );
    }
}

#[test]
fn tune_a_new_3d_character() {
    let mut window = Window::new();
    let shapes = ["Jaw_Open", "Key_7", "Mouth_Stretch_L", "Mouth_Stretch_R"];
    let head = window.file("head.txt", shapes.map(|shape| format!("Body/Head\t{shape}\n")).concat());
    let rows = Viseme::ALL.iter().enumerate().map(|(at, viseme)| format!("{}\t{viseme}\n", at as f64 / 4.0));
    let line = window.file("all.tsv", rows.collect::<String>() + "3.75\tsil\n");
    window.drop_files(&[&head, &line]);
    assert!(matches!(window.studio().shown_face().face(), Face::Rig(_)));

    window.click("Face");
    assert!(window.shows("the rig lacks: mouthClose, mouthFunnel, mouthPucker"));
    window.click("Bind mouthPucker");
    window.click("Key_7");
    window.press(Modifiers::NONE, Key::Escape);

    window.click("Tune");
    window.type_into("Jaw strength value", "0.5");
    window.click("Poses");
    window.click("Pose ih");
    window.drag_slider("mouthStretch", 1.0);
    assert_eq!(window.face(MouthStretchLeft), window.face(MouthStretchRight));
    window.click("A|B");
    let saved = window.studio().preview().side(1).frame();
    assert!((window.face(JawOpen) - 0.5 * saved.value(JawOpen)).abs() < 1e-4);
    assert!(window.face(MouthStretchLeft) > saved.value(MouthStretchLeft));

    window.click("Tune");
    let [whisper, shout] = ["0.3", "1.2"].map(|intensity| {
        window.type_into("Intensity value", intensity);
        window.face(JawOpen)
    });
    assert!((shout - 4.0 * whisper).abs() < 1e-4 && whisper > 0.0);
    window.press(Modifiers::COMMAND, Key::S);
    window.type_into("Path", "hero");

    // A build gets the same clip from the saved files, with nothing typed again.
    let clip = std::fs::read_to_string(window.export("Unity animation clip", "all.anim")).unwrap();
    assert!(shapes.iter().all(|shape| clip.contains(&format!("blendShape.{shape}\n    path: Body/Head"))));
    let mut export = std::process::Command::new(env!("CARGO_BIN_EXE_mouthpiece"));
    export
        .current_dir(&window.folder)
        .args("export all.tsv --face head.txt --format anim --preset".split(' '));
    let output = export.arg("config/presets/hero.json").output().unwrap();
    assert!(output.stdout == clip.as_bytes(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn smile_while_talking() {
    let mut window = Window::new();
    window.click("Compose");
    window.click("Emotion source");
    window.click("laughing");
    let line = window.studio().line();
    let closure_s = line
        .event_span(line.track.events().iter().position(|event| event.viseme == Viseme::PP).unwrap(), 0.0);
    window.go_to(closure_s.start.midpoint(closure_s.end));
    window.click("Explain jawOpen");
    assert!(
        window.shows("Sealing the lips")
            && lips_are_closed(window.studio().preview().frame().arkit())
            && window.face(MouthSmileLeft) > 0.3
    );

    window.click("Mute Emotion");
    let of_speech = window.face(MouthSmileLeft);
    window.click("Mute Emotion");
    window.drag_slider("Emotion, speaking", 0.0);
    for mode in ["Max", "Override", "Weighted additive"] {
        window.click(mode);
        assert!((window.face(MouthSmileLeft) - of_speech).abs() < 0.05, "{mode}");
    }
    window.press(Modifiers::COMMAND, Key::S);
    window.type_into("Path", "straight-faced");
    let saved =
        std::fs::read_to_string(window.folder.path().join("config/presets/straight-faced.json")).unwrap();
    let natural = Preset::natural().to_json(mouthpiece::engine::preset::Part::Whole);
    assert_eq!(
        saved.lines().zip(natural.lines()).filter(|(a, b)| a != b).count(),
        1,
        "the diff is the one value"
    );
}

#[test]
fn ship_a_folder_of_lines() {
    let mut window = Window::new();
    for (name, track) in [("a", "0\taa\n8\tsil\n"), ("b", "0\taa\n1\tSS\n1.01\tE\n8\tsil\n")] {
        window.voice(&format!("script/{name}.ogg"));
        window.file(&format!("script/{name}.tsv"), track);
    }
    window.voice("script/de/c.ogg");
    window.file("script/broken.wav", "");
    window.drop_files(&[&window.folder.path().join("script")]);
    assert!(window.shows("broken.wav: the file is empty") && window.studio().document().lines().count() == 3);
    window.click("Line");
    window.click("Sort by State");
    assert!(window.rect("Line b").top() < window.rect("Line a").top());
    window.click("Line b");
    window.key(Key::J);
    window.key(Key::M);
    assert_eq!(window.events()[1..], [(1.0, Viseme::SS), (8.0, Viseme::Sil)]);

    let folder = window.export("Channel curves (CSV)", "curves");
    assert!(["a.csv", "b.csv", "c.csv"].iter().all(|name| folder.join(name).is_file()));
}

#[test]
fn a_vowel_that_the_frames_swallow_is_a_problem() {
    let mut window = Window::new();
    let babble = "0\tsil\n1.00\tPP\n1.06\taa\n1.12\tPP\n1.18\taa\n1.24\tPP\n1.30\tsil\n";
    window.drop_files(&[&window.file("babble.tsv", babble)]);
    window.click("Face");
    window.click("2D demo");
    window.click("Line");
    window.click("Snap to frames");
    window.type_into("Frame rate value", "60");
    window.key(Key::J);
    assert!(window.shows("no problems"));
    window.type_into("Frame rate value", "8");
    window.key(Key::J);
    assert!(window.shows("Lost opening"));
}

#[test]
fn a_closure_that_an_emotion_opens_is_marked_explained_and_found_without_leaving_compose() {
    let marks = |window: &Window| {
        egui_kittest::kittest::Queryable::query_all_by_label_contains(&**window, "Lost closure at").count()
    };
    let mut window = Window::new();
    window.click("Compose");
    window.click("Emotion source");
    window.click("laughing");
    window.drag_slider("Emotion, speaking", 1.0);
    assert_eq!(marks(&window), 0);
    window.click("Tune");
    window.click("Seal p, b and m");
    window.click("Compose");
    assert!(marks(&window) >= 5);
    window.click("Explain jawOpen");
    assert!(!window.shows("The lips do not meet on this"));
    window.press(Modifiers::NONE, Key::J);
    assert!(window.shows("The lips do not meet on this") && window.shows("Emotion, speaking"));
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(marks(&window) == 0 && !window.shows("The lips do not meet on this"));
    // The status bar names a problem for a few seconds after the jump.
    window.send(mouthpiece::studio::Command::DismissNotices);
    window.click("Line");
    assert!(!window.shows("Lost closure"));
}
