//! Undo, project files, and projects on the command line.

mod cast;

use std::path::{Path, PathBuf};
use std::process::Output;

use mouthpiece::channel::{Arkit, Channel};
use mouthpiece::engine::preset::Part;
use mouthpiece::engine::rig::Bindings;
use mouthpiece::engine::{Curves, EmotionCue, Expression, Layer, LayerInput, LayerSource, PoseCue, Preset};

use mouthpiece::project::{
    Approval, AudioRef, CharacterEdit, CharacterId, Document, Edit, FaceChoice, Line, LineEdit, PresetOrigin,
    Project, ScriptSource, Scripted, file,
};
use mouthpiece::track::{LineTiming, Track, TrackEdit, Viseme};
use serde_json::Value;

fn random_track_edit(track: &Track, rng: &mut fastrand::Rng) -> TrackEdit {
    let start = rng.usize(..track.events().len() + 2);
    let blocks = start..start + rng.usize(1..5);
    let by = rng.i64(-30_000..30_000);
    let at = rng.u64(..500_000);
    match rng.u8(..10) {
        0 => TrackEdit::MoveBoundary { index: start, by, ripple: rng.bool() },
        1 => TrackEdit::Move { blocks, by },
        2 => TrackEdit::Split { at },
        3 => TrackEdit::Merge(blocks),
        4 => TrackEdit::Delete(blocks),
        5 => TrackEdit::Retype(blocks, Viseme::ALL[rng.usize(..15)]),
        6 => TrackEdit::SetWeight(blocks, rng.f32()),
        7 => TrackEdit::Pin(blocks, Some("L \"ü\"".into())),
        8 => TrackEdit::Unmark(blocks),
        _ => TrackEdit::Paste { at, clipping: track.copy(blocks) },
    }
}

fn random_layer(rng: &mut fastrand::Rng) -> LayerInput {
    let mut curves = Curves::new(vec![Arkit::BrowInnerUp.into(), Channel::from_name("Ear")]);
    assert!(curves.push_row(0.0, &[rng.f32(), 0.0]) && curves.push_row(0.5, &[0.0, rng.f32()]));
    let sources = [
        LayerSource::Off,
        LayerSource::Expression(Expression::Sad),
        LayerSource::Sliders(Expression::Thinking.pose()),
        LayerSource::Curves { name: "brows.csv".into(), curves: curves.into() },
    ];
    LayerInput { source: rng.choice(sources).unwrap(), strength: rng.f32(), ..LayerInput::default() }
}

fn random_edit(document: &Document, folder: &Path, rng: &mut fastrand::Rng) -> Edit {
    let line = &document.lines()[rng.usize(..document.lines().count())];
    let character = &document.characters()[rng.usize(..document.characters().len())];
    let of_line = |edit| Edit::Line(line.id.clone(), edit);
    let of_character = |edit| Edit::Character(character.id, edit);
    let mut track = Track::clone(&line.track);
    let mut cues = line.inputs.cues.clone();
    let mut envelope = character.preset.envelope.clone();
    let seconds = f64::from(rng.u16(..80)) / 8.0;
    match rng.u8(..32) {
        19 => of_line(LineEdit::SetApproval(Some(Approval::new(line, character.checksum())))),
        20 => of_line(LineEdit::SetScripted(Scripted {
            text: "Line\nbreak".into(),
            recording: Some(folder.join("voices/next.wav")),
            ..Scripted::default()
        })),
        21 => {
            Edit::SetScript(ScriptSource { path: folder.join("docs/script.xlsx"), ..ScriptSource::default() })
        }
        22 => Edit::OrderLines(vec![line.id.clone(), document.lines()[0].id.clone()]),
        0 => of_line(LineEdit::SetLayer(
            if rng.bool() { Layer::Emotion } else { Layer::Custom },
            random_layer(rng),
        )),
        1 => of_line(LineEdit::SetTiming(LineTiming { offset_ms: 100.0 * rng.f64(), rate: 1.0 + rng.f64() })),
        2 => of_line(LineEdit::SetTranscript("Grüße,\n\"世界\"".into())),
        3 => Edit::AddLines(vec![Line {
            audio: Some(AudioRef::File(folder.join("voices/строка.wav"))),
            ..Line::demo()
        }]),
        4 => Edit::RemoveLines([line.id.clone()].into()),
        5 => of_character(CharacterEdit::LoadPreset(
            Preset::default().into(),
            PresetOrigin::File(folder.join("hero.json")),
        )),
        6 => of_character(CharacterEdit::SetProfile(None)),
        7 => of_character(CharacterEdit::SetPose(Viseme::Ou, Expression::Happy.pose())),
        8 => of_character(CharacterEdit::OpenFace(Some(folder.join("art/pip")))),
        13 => of_character(CharacterEdit::ShowFace(FaceChoice { fps: 12.0, ..FaceChoice::default() })),
        14 => Edit::AddCharacterFor(line.id.clone()),
        15 => Edit::RemoveCharacter(character.id),
        16 => of_line(LineEdit::SetCharacter(CharacterId(rng.u16(1..4)))),
        17 => of_character(CharacterEdit::Rename("Zoë \"the/bard\"".into())),
        18 => of_character(CharacterEdit::SetCartoonTiming(rng.bool())),
        9 => {
            envelope.intensity = rng.f64();
            of_character(CharacterEdit::SetEnvelope(envelope))
        }
        10..13 => {
            let index = cues.add_emotion(EmotionCue {
                start_s: seconds,
                end_s: seconds + 3.0 * rng.f64(),
                ..EmotionCue::default()
            });
            cues.set_emotion(
                rng.usize(..=index),
                EmotionCue { start_s: 10.0 * rng.f64(), end_s: 10.0 * rng.f64(), ..EmotionCue::default() },
            );
            cues.add_pose(PoseCue { start_s: seconds, pose: "side.png".into() });
            of_line(LineEdit::SetCues(cues))
        }
        _ => {
            let edit = random_track_edit(&track, rng);
            track.edit(&edit);
            assert!(
                track.events().is_sorted_by_key(|event| event.sample)
                    && track.words.is_sorted_by_key(|word| word.samples.start),
                "{edit:?}"
            );
            of_line(LineEdit::EditTrack(edit.label(), track.into()))
        }
    }
}

/// A project after many edits, and each state that it passed through.
fn random_project(seed: u64, folder: &Path) -> (Project, Vec<Document>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut project = Project::new(Document::new(Line::demo()));
    let mut states = vec![project.document().clone()];
    for _ in 0..120 {
        project.apply(random_edit(project.document(), folder, &mut rng));
        project.end_gesture();
        states.push(project.document().clone());
    }
    states.dedup();
    (project, states)
}

fn folder() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().canonicalize().unwrap();
    (folder, path)
}

#[test]
fn every_edit_undoes_and_redoes_exactly() {
    for seed in 0..20 {
        let (mut project, states) = random_project(seed, "/project".as_ref());
        for state in states.iter().rev().skip(1) {
            project.undo();
            assert_eq!(project.document(), state, "seed {seed}");
        }
        assert_eq!(project.undo_label(), None);
        for state in &states[1..] {
            project.redo();
            assert_eq!(project.document(), state, "seed {seed}");
        }
    }
}

#[test]
fn any_project_comes_back_whole_also_from_a_moved_folder() {
    for seed in 0..20 {
        let (_keep, root) = folder();
        let before = root.join("before");
        let after = root.join("перенесено");
        std::fs::create_dir(&before).unwrap();
        file::save(random_project(seed, &before).0.document(), &before.join("shot.mouthpiece")).unwrap();
        std::fs::rename(&before, &after).unwrap();
        let loaded = file::load(&after.join("shot.mouthpiece")).unwrap();
        assert_eq!(loaded.document, *random_project(seed, &after).0.document(), "seed {seed}");
    }
}

#[test]
fn a_version_1_project_opens_whole() {
    let document = fixture("project-v1.mouthpiece");
    assert_holds_the_two_lines(&document);
    assert!(
        !document.has_cast()
            && document.lines().iter().all(|line| line.character == document.characters()[0].id)
    );
    assert_eq!(Vec::from_iter(document.lines().iter().map(|line| line.id.as_str())), ["lo", "Demo line"]);
}

#[test]
fn a_version_2_project_opens_whole() {
    let document = fixture("project-v2.mouthpiece");
    assert_holds_the_two_lines(&document);
    let [pip, narrator] = document.characters() else { panic!("it has two characters") };
    assert_eq!((&*pip.name, pip.cartoon_timing), ("Pip", true));
    assert_eq!((&*narrator.name, &narrator.preset_origin), ("Narrator", &PresetOrigin::Shipped("reference")));
    let speakers = document.lines().iter().map(|line| (line.id.as_str(), &*document.character_of(line).name));
    assert_eq!(Vec::from_iter(speakers), [("act1.010", "Pip"), ("intro", "Narrator")]);
    let origin = &document.lines()[0].origin;
    assert_eq!((origin.selection.channel, origin.fingerprint.unwrap().file.bytes), (Some(2), 32_044));
}

#[test]
fn projects_of_versions_3_and_4_open_whole() {
    for name in ["project-v3.mouthpiece", "project-v4.mouthpiece"] {
        assert_holds_the_two_lines(&fixture(name));
        let (_keep, root) = folder();
        let stored = std::fs::read_to_string(Path::new("tests/fixtures").join(name)).unwrap();
        std::fs::write(root.join(name), &stored).unwrap();
        file::save(&file::load(&root.join(name)).unwrap().document, &root.join("again.mouthpiece")).unwrap();
        let saved = std::fs::read_to_string(root.join("again.mouthpiece")).unwrap();
        assert_nothing_is_lost(&stored.replace("_project\": 3", "_project\": 4"), &saved);
    }
}

#[test]
fn version_2_bindings_open_whole() {
    let stored = include_str!("../fixtures/bindings-v2.json");
    assert_nothing_is_lost(stored, &Bindings::from_json(stored).unwrap().to_json());
}

/// Every value of a stored file is in the one that was saved from it, which may have more.
fn assert_nothing_is_lost(stored: &str, saved: &str) {
    fn check(stored: &Value, saved: &Value, place: &str) {
        match stored {
            Value::Object(keys) => {
                for (key, value) in keys {
                    check(value, &saved[key], &format!("{place}.{key}"));
                }
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    check(item, &saved[index], &format!("{place}[{index}]"));
                }
            }
            _ => assert_eq!(saved, stored, "{place}"),
        }
    }
    check(&serde_json::from_str(stored).unwrap(), &serde_json::from_str(saved).unwrap(), "");
}

#[test]
fn a_migrated_project_is_saved_as_version_4_and_comes_back_the_same() {
    let (_keep, root) = folder();
    let path = root.join("shot.mouthpiece");
    std::fs::copy("tests/fixtures/project-v1.mouthpiece", &path).unwrap();
    let migrated = file::load(&path).unwrap();
    file::save_from(migrated.home.as_ref(), &migrated.document, &path).unwrap();
    assert!(std::fs::read_to_string(&path).unwrap().contains("\"mouthpiece_project\": 4"));
    assert_eq!(file::load(&path).unwrap().document, migrated.document);
}

fn fixture(name: &str) -> Document {
    file::load(&Path::new("tests/fixtures").join(name)).unwrap().document
}

/// What the fixture of every version holds.
fn assert_holds_the_two_lines(document: &Document) {
    let fixtures = Path::new("tests/fixtures").canonicalize().unwrap();
    let [first, second] = Vec::from_iter(document.lines().iter())[..] else { panic!("it has two lines") };
    let event = &first.track.events()[1];
    let inputs = &first.inputs;
    assert_eq!((event.sample, event.viseme, event.weight), (1600, Viseme::Nn, 0.75));
    assert_eq!((event.label.as_deref(), event.pin.as_deref(), event.edited), (Some("L"), Some("H"), true));
    assert_eq!(
        (&*first.track.words[0].text, &first.track.doubts[0], first.track.end_sample),
        ("lo", &(3200..6400), Some(8000))
    );
    assert_eq!(
        (first.audio.clone(), &*first.transcript),
        (Some(AudioRef::File(fixtures.join("voices/lo.wav"))), "Lo")
    );
    assert_eq!(inputs.timing, LineTiming { offset_ms: -20.0, rate: 1.25 });
    assert_eq!(
        inputs.emotion,
        LayerInput {
            source: LayerSource::Expression(Expression::Angry),
            strength: 0.5,
            ..LayerInput::default()
        }
    );
    let LayerSource::Curves { curves, .. } = &inputs.custom.source else { panic!("it holds curves") };
    assert_eq!(curves.sample(0.25).collect::<Vec<_>>(), [0.5]);
    assert_eq!(
        inputs.cues.emotions,
        [EmotionCue {
            start_s: 0.1,
            end_s: 0.4,
            strength: 0.8,
            fade_in_s: 0.1,
            fade_out_s: 0.2,
            expression: Expression::Sad
        }]
    );
    assert_eq!(inputs.cues.pose_at(0.3).unwrap(), "body/side_left/idle.png");
    assert_eq!(
        (second.audio.clone(), second.inputs.emotion.source.pose_in(&Preset::default()).unwrap().len()),
        (Some(AudioRef::Demo), 1)
    );
    assert_eq!(document.line(), second);
    let character = document.character_of(first);
    let face = &character.face;
    assert_eq!(character.preset.envelope.intensity, 0.7);
    assert_eq!(character.preset_origin, PresetOrigin::File(fixtures.join("presets/hero.json")));
    assert_eq!((face.fps, face.min_hold_frames, &face.path), (12.0, 2, &Some(fixtures.join("pip"))));
}

#[test]
fn a_faulty_project_is_named_with_its_cause_and_a_newer_one_is_never_rewritten() {
    let (_keep, root) = folder();
    let good = include_str!("../fixtures/project-v1.mouthpiece");
    let cast = include_str!("../fixtures/project-v2.mouthpiece");
    let path = root.join("shot.mouthpiece");
    for (text, cause) in [
        (String::new(), "empty"),
        (good[..900].into(), "truncated"),
        (Preset::natural().to_json(Part::Whole), "not a Mouthpiece project"),
        (good.replace("\"rate\": 1.25", "\"rate\": 0"), "`lines[0]`: `offset_ms` goes from"),
        (good.replace("\"nn\"", "\"zz\""), "`lines[0].events[1].viseme`"),
        (good.replace("0.75", "75"), "weights go from 0 to 1"),
        (good.replace("\"fps\": 12.0", "\"fps\": 0"), "frame rate"),
        (cast.replace("\"id\": \"intro\"", "\"id\": \"ACT1.010\""), "`lines[1]`: an earlier line has the id"),
        (cast.replace("\"character\": 3", "\"character\": 2"), "`lines[1]`: no character has the id 2"),
        (cast.replace("\"id\": 3", "\"id\": 1"), "`characters[1]`: an earlier character"),
        (cast.replace("  \"lines\"", "<<<<<<< HEAD\n  \"lines\""), "merge conflict"),
        (good.replace("project\": 1", "project\": 5, \"new\": true"), "version 5 project"),
    ] {
        std::fs::write(&path, &text).unwrap();
        let message = file::load(&path).unwrap_err().to_string();
        assert!(message.contains("shot.mouthpiece") && message.contains(cause), "{message}");
    }
    assert!(file::save(&Document::new(Line::demo()), &path).is_err());
    assert!(std::fs::read_to_string(&path).unwrap().contains("\"new\""));
}

fn mouthpiece(folder: &Path, arguments: &str) -> Output {
    std::process::Command::new(env!("CARGO_BIN_EXE_mouthpiece"))
        .current_dir(folder)
        .args(arguments.split(' '))
        .output()
        .unwrap()
}

#[test]
fn the_command_line_exports_and_renders_a_project_with_its_own_settings() {
    let (_keep, root) = folder();
    let mut project = Project::new(Document::new(Line { name: "one.ogg".into(), ..Line::demo() }));
    project.apply(Edit::Character(
        CharacterId::default(),
        CharacterEdit::LoadPreset(Preset::default().into(), PresetOrigin::Shipped("reference")),
    ));
    project.apply(Edit::Line(
        "one".into(),
        LineEdit::SetLayer(Layer::Emotion, LayerSource::Expression(Expression::Happy).into()),
    ));
    file::save(project.document(), &root.join("one.mouthpiece")).unwrap();
    project.apply(Edit::AddLines(vec![Line { name: "two.ogg".into(), ..Line::demo() }]));
    file::save(project.document(), &root.join("two.mouthpiece")).unwrap();
    std::fs::write(root.join("demo.ogg"), include_bytes!("../../assets/demo/line.ogg")).unwrap();
    assert!(mouthpiece(&root, "export one.mouthpiece --format events -o demo.json").status.success());

    let stdout = |arguments| {
        Some(mouthpiece(&root, arguments)).filter(|output| output.status.success()).expect(arguments).stdout
    };
    assert!(
        stdout("export one.mouthpiece")
            == stdout("export demo.json --audio demo.ogg --preset reference --emotion happy")
    );
    assert!(
        stdout("export one.mouthpiece --preset cartoon --emotion sad")
            == stdout("export demo.json --audio demo.ogg --preset cartoon --emotion sad")
    );
    assert_eq!(mouthpiece(&root, "export two.mouthpiece").status.code(), Some(2));
    stdout("export two.mouthpiece -o out");
    assert!(std::fs::read(root.join("out/one.csv")).unwrap() == stdout("export one.mouthpiece"));
    assert!(std::fs::read(root.join("out/two.csv")).unwrap() == stdout("export two.mouthpiece --line two"));
    stdout("render one.mouthpiece -o frames --fps 8 --size 32");
    assert!(root.join("frames").read_dir().unwrap().count() >= 8 * 8);
    assert!(String::from_utf8(stdout("inspect two.mouthpiece")).unwrap().contains("lines: 2"));
}
