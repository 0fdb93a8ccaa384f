//! Exporting a cast again and again, and checking it for a build.

use mouthpiece::engine::{Expression, Layer, LayerSource};
use mouthpiece::project::{CharacterEdit, Edit, FaceChoice, LineEdit};
use mouthpiece::track::Track;

use crate::import::{IMPORT, SCRIPT};
use crate::support::*;

pub const EXPORT: &str = "export p.mouthpiece -o out --format anim --changed";
const KEYS: &str = r#"[{"channel": "jawOpen", "mode": "replace", "keys": [{"time_s": 0.1, "value": 1}, {"time_s": 0.3, "value": 1}]}]"#;

pub fn written(folder: &Folder, arguments: &str) -> String {
    let out = folder.run(arguments).done().out;
    Vec::from_iter(out.lines().map(|path| path.rsplit(['/', '\\']).next().unwrap()))
        .join(" ")
        .replace(".anim", "")
}

/// How many lines the next export can pass over without making their files again.
fn recorded_sources(folder: &Folder) -> usize {
    ["Anna", "Bob"]
        .map(|name| folder.read(&format!("out/{name}/.mouthpiece-outputs")))
        .concat()
        .matches("source")
        .count()
}

#[test]
fn run_a_cast_from_a_script() {
    let folder = Folder::with_a_script();
    folder.write("bob.txt", "Head\tJaw_Open\nHead\tMouth_Pucker\n");
    folder.run(&format!("{IMPORT} --face bob=bob.txt --preset Bob=cartoon")).done();
    assert_eq!(written(&folder, EXPORT), "a1 a2 b1");
    let clip = folder.read("out/Bob/b1.anim");
    assert!(clip.contains("blendShape.Jaw_Open") && clip.contains("m_Name: b1"), "{clip}");
    assert!(folder.read("out/Anna/a1.anim").contains("blendShape.jawOpen"));
    assert_eq!(written(&folder, EXPORT), "");

    folder.edit_track("a1");
    assert_eq!(written(&folder, EXPORT), "a1");
    folder.write_tone("retakes/first.wav", 0.8);
    folder.write_tone("retakes/third.wav", 0.9);
    folder.run(&format!("{IMPORT} --audio retakes")).done();
    let ran = folder.run(EXPORT);
    assert!(
        ran.status == 1 && ran.out.trim().ends_with("b1.anim") && ran.err.contains("it is a retake"),
        "{ran:?}"
    );
    assert_eq!(folder.files("out"), ["Anna/a1.anim.outdated", "Anna/a2.anim", "Bob/b1.anim"]);
    assert!(folder.read("out/Bob/b1.anim").contains("m_StopTime: 0.9"));
    assert!(folder.run("check p.mouthpiece").out.contains("\na1,Anna,error,retake_over_hand_work,"));

    // Back to the take that the hand work was for.
    std::fs::copy(folder.path("vo/first.wav"), folder.path("retakes/first.wav")).unwrap();
    assert_eq!(written(&folder, EXPORT), "a1");
    assert_eq!(folder.files("out"), ["Anna/a1.anim", "Anna/a2.anim", "Bob/b1.anim"]);
    folder.run("check p.mouthpiece").done();
}

#[test]
fn ship_localised_lines_from_two_checkouts_alike() {
    let outputs = [1, 2].map(|jobs| {
        let folder = Folder::new();
        for (name, seconds) in [("Anna/hallo", 0.6), ("Anna/ja", 0.4), ("Bob/nein", 0.5)] {
            folder.write_tone(&format!("de/{name}.wav"), seconds);
        }
        folder.write("de/Anna/hallo.tsv", TRACK);
        folder.write("de/Bob/kaputt.wav", "");
        let ran = folder.run(&format!("import de -o p.mouthpiece --preset Bob=mumble --jobs {jobs}"));
        assert!(ran.status == 1 && ran.err.contains("kaputt.wav: the file is empty"), "{ran:?}");
        assert_eq!(folder.stored_line("hallo").track.events().len(), 4);
        folder.run("export p.mouthpiece -o out").failed(1, "1 of 4 files failed");
        assert_eq!(folder.files("out"), ["Anna/hallo.csv", "Anna/ja.csv", "Bob/nein.csv"]);
        let report = folder.run("check p.mouthpiece").out;
        assert!(report.contains("kaputt,Bob,error,audio_unreadable,,,the file is empty,,de/Bob/kaputt.wav,"));
        (
            report,
            ["p.mouthpiece", "out/Bob/nein.csv", "out/Anna/.mouthpiece-outputs"]
                .map(|name| folder.read(name)),
        )
    });
    assert_eq!(outputs[0], outputs[1]);
}

#[test]
fn a_line_whose_mouth_never_moves_is_reported() {
    let folder = Folder::new();
    for (name, track) in [("still", "0.000\tsil\t1.0\n"), ("talking", TRACK)] {
        folder.write_tone(&format!("voices/{name}.wav"), 0.6);
        folder.write(&format!("voices/{name}.tsv"), track);
    }
    folder.run("import voices -o p.mouthpiece").done();
    let report = folder.run("check p.mouthpiece").out;
    let rows = Vec::from_iter(report.lines().filter(|row| row.contains("never_moves")));
    assert!(matches!(rows[..], [row] if row.starts_with("still,")), "{report}");
}

#[test]
fn the_next_export_lists_what_a_stopped_one_wrote_and_removes_its_temporary_file() {
    let folder = Folder::with_a_script();
    folder.run(IMPORT).done();
    folder.run(EXPORT).done();
    let ledger: serde_json::Value =
        serde_json::from_str(&folder.read("out/Anna/.mouthpiece-outputs")).unwrap();
    let row = serde_json::json!(["a2.anim", ledger["a2.anim"]]);
    folder.write("out/Anna/.mouthpiece-outputs-unfinished", format!("{row}\n"));
    folder.write("out/Anna/.a2.anim.x7Kq2b", folder.read("out/Anna/a2.anim"));
    folder.write("out/Anna/.a2.anim.backup", "Someone's own");
    assert_eq!(written(&folder, EXPORT), "a2");
    assert!(
        !folder.path("out/Anna/.a2.anim.x7Kq2b").exists() && folder.path("out/Anna/.a2.anim.backup").exists()
    );
    assert_eq!(written(&folder, EXPORT), "");
}

#[test]
fn whatever_an_export_depends_on_counts_as_a_change() {
    let folder = Folder::with_a_script();
    folder.write("bob.txt", "Head\tJaw_Open\nHead\tMouth_Pucker\n");
    folder.run(&format!("{IMPORT} --face Bob=bob.txt")).done();
    folder.run(EXPORT).done();
    let exports_again = |lines: &str, cause: &str| {
        assert_eq!(written(&folder, EXPORT), lines, "{cause}");
        assert_eq!(recorded_sources(&folder), 3, "{cause}");
    };
    let change_line = |change: fn(&mut mouthpiece::engine::Inputs)| {
        let mut line = folder.stored_line("a2");
        change(&mut line.inputs);
        folder.edit(Edit::Line("a2".into(), LineEdit::Replace("test", line.into())));
    };
    change_line(|inputs| inputs.acting.seed = 5);
    exports_again("a2", "the seed");
    change_line(|inputs| inputs.keys = serde_json::from_str(KEYS).unwrap());
    exports_again("a2", "keys");
    folder.run(&format!("{IMPORT} --preset Anna=mumble")).done();
    exports_again("a1 a2", "the preset");
    folder.write("bob.txt.bindings.json", r#"{"version": 1, "channels": {"jawOpen": {"Mouth_Pucker": 1}}}"#);
    exports_again("b1", "bindings");
    folder.write("bob.txt", "Body\tJaw_Open\nBody\tMouth_Pucker\n");
    exports_again("b1", "the face");
    folder.write("script.csv", SCRIPT.replace("happy", "sad"));
    folder.run(IMPORT).done();
    exports_again("a1", "the emotion");
    std::fs::remove_file(folder.path("out/Anna/a2.anim")).unwrap();
    exports_again("a2", "a deleted output");
    assert_eq!(written(&folder, &format!("{EXPORT} --fps 12 --character bob")), "b1");
    exports_again("b1", "an option");
    folder.write_tone("vo/first.wav", 0.7);
    assert_eq!(written(&folder, EXPORT), "a1");
}

#[test]
fn an_old_animation_does_not_ship_on_a_take_that_is_missing_or_unreadable() {
    let folder = Folder::with_a_script();
    folder.run(IMPORT).done();
    folder.run("export p.mouthpiece -o out").done();
    folder.write("script.csv", SCRIPT.replace("first", "first_v2"));
    for _ in 0..2 {
        folder.run(IMPORT).done();
        folder.run("export p.mouthpiece -o out").failed(1, "first_v2.wav: the script names it as a new take");
        assert_eq!(folder.files("out/Anna"), ["a1.csv.outdated", "a2.csv"]);
    }
    folder.write_tone("vo/first_v2.wav", 0.8);
    folder.write("vo/third.wav", "RIFF");
    folder.run("export p.mouthpiece -o out").failed(1, "third.wav: ").failed(1, "1 of 3 files");
    assert_eq!(folder.read("out/Anna/a1.csv").lines().count(), 1 + 49);
}

#[test]
fn the_report_lists_what_stops_a_build_and_keeps_texts_from_being_formulas() {
    let folder = Folder::with_a_script();
    folder.write("script.csv", format!("{SCRIPT}c1,Cleo,=1+1,,vo/fourth.wav\n"));
    folder.run(IMPORT).done();
    folder.approve("a1");
    let problems = |options: &str| {
        folder.run(&format!("check p.mouthpiece -o report.json{options}")).failed(1, "errors: ");
        let report: serde_json::Value = serde_json::from_str(&folder.read("report.json")).unwrap();
        let whole_lines =
            report["problems"].as_array().unwrap().iter().filter(|row| row["start_s"].is_null());
        Vec::from_iter(whole_lines.map(|row| format!("{} {}", row["line"], row["problem"]).replace('"', "")))
    };
    assert_eq!(
        problems(" --approved"),
        ["a2 not_approved", "b1 not_approved", "c1 audio_missing", "c1 not_approved"]
    );
    folder.write_tone("vo/first.wav", 0.7);
    assert_eq!(problems(""), ["a1 retake", "a1 approval_lapsed", "c1 audio_missing"]);
    assert!(folder.run("check p.mouthpiece").out.ends_with(",'=1+1,vo/fourth.wav,\n"));
    folder.run("check p.mouthpiece -o script.csv").failed(1, "also an input");
}

#[test]
fn a_recording_of_other_words_is_reported() {
    let folder = Folder::new();
    let said = Vec::from_iter(
        std::fs::read_to_string(SPEECH.replace(".ogg", ".txt")).unwrap().split_whitespace().map(String::from),
    )
    .join(" ");
    let other = "Twelve purple wagons rumbled through the northern quarry while Gregory counted cabbages";
    let beginning = Vec::from_iter(said.split(' ').take(3)).join(" ");
    folder.write("v.ogg", std::fs::read(SPEECH).unwrap());
    let rows = [("a", &*said), ("b", other), ("c", &said), ("d", &beginning), ("e", &said)];
    let rows = rows.map(|(id, text)| format!("{id}\t{text}\tv.ogg\n")).concat();
    folder.write("script.csv", format!("id\ttext\taudio\n{rows}"));
    folder.run(IMPORT).done();
    assert!(!folder.stored_line("d").track.words.is_empty());
    let report = folder.run("check p.mouthpiece").done().out;
    let reported = report.lines().filter(|row| row.contains("text_differs"));
    assert_eq!(Vec::from_iter(reported.map(|row| &row[..1])), ["b", "d"], "{report}");
}

#[test]
fn an_import_stores_each_lines_expected_error_and_a_damaged_voice_comes_first() {
    let folder = Folder::new();
    folder.write("vo/clean.ogg", std::fs::read(SPEECH).unwrap());
    let backwards = ["-v", "error", "-i", SPEECH, "-af", "areverse,lowpass=1200", "vo/damaged.wav"];
    folder.spawn("ffmpeg", &backwards).done();
    folder.run("import vo -o p.mouthpiece").done();
    let [clean, damaged] =
        ["clean", "damaged"].map(|id| folder.stored_line(id).track.expected_error_percent.unwrap());
    assert!(clean < damaged, "{clean} {damaged}");
    let report = folder.run("check p.mouthpiece --worst 1").done().out;
    let worst = report.lines().nth(1).unwrap();
    assert!(worst.starts_with("damaged,") && worst.ends_with(&format!(",{damaged}")), "{report}");
}

#[test]
fn a_line_whose_expression_its_preset_lacks_is_reported() {
    let folder = Folder::with_a_script();
    folder.run(IMPORT).done();
    let smug = LayerSource::Expression(Expression::named("smug").unwrap());
    folder.edit(Edit::Line("a2".into(), LineEdit::SetLayer(Layer::Emotion, smug.into())));
    let report = folder.run("check p.mouthpiece").done().out;
    let reported = Vec::from_iter(report.lines().filter(|row| row.contains("expression_missing")));
    assert!(
        matches!(reported[..], [row] if row.starts_with("a2,Anna,warning") && row.contains("smug")),
        "{report}"
    );
}

#[test]
fn what_the_frames_of_a_2d_character_lose_is_reported() {
    let folder = Folder::with_a_script();
    for recording in ["second", "third"] {
        folder.write(
            &format!("vo/{recording}.tsv"),
            "0\tPP\n0.2\taa\n0.23\tPP\n0.26\taa\n0.29\tPP\n0.45\tsil\n",
        );
    }
    folder.run(IMPORT).done();
    let path = Some(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/character").into());
    let bob = folder.stored_line("b1").character;
    folder.edit(Edit::Character(bob, CharacterEdit::OpenFace(path)));
    folder.edit(Edit::Character(
        bob,
        CharacterEdit::ShowFace(FaceChoice { fps: 8.0, ..FaceChoice::default() }),
    ));
    let report = folder.run("check p.mouthpiece").done().out;
    assert!(report.contains("b1,Bob,warning,lost_opening,0.2"), "{report}");
    assert!(!report.contains("Anna,warning,lost_opening"), "{report}");
}

#[test]
fn an_approval_lapses_with_what_the_files_of_its_face_hold() {
    let folder = Folder::with_a_script();
    let shapes = "Head\tJaw_Open\nHead\tMouth_Pucker\n";
    folder.write("bob.txt", shapes);
    folder.run(&format!("{IMPORT} --face Bob=bob.txt")).done();
    folder.approve("b1");
    for (content, has_lapsed) in
        [(shapes.replace("Head", "Body"), true), (shapes.replace('\n', "\r\n"), false)]
    {
        folder.write("bob.txt", content);
        assert_eq!(
            folder.run("check p.mouthpiece").out.contains("b1,Bob,warning,approval_lapsed"),
            has_lapsed
        );
    }
}

#[test]
fn the_worst_lines_are_those_that_cannot_ship_and_then_those_least_likely_right_until_they_are_approved() {
    let folder = Folder::with_a_script();
    folder.write("script.csv", format!("{SCRIPT}c1,Cleo,No.,,vo/fourth.wav\n"));
    for recording in ["first", "second", "third"] {
        folder.write(&format!("vo/{recording}.tsv"), TRACK);
    }
    folder.run(IMPORT).done();
    for (id, percent) in [("a1", 20), ("a2", 45), ("b1", 30)] {
        let mut track = Track::clone(&folder.stored_line(id).track);
        track.doubts.push(track.sample_at(0.2)..track.sample_at(0.3));
        track.expected_error_percent = Some(percent);
        folder.edit(Edit::Line(id.into(), LineEdit::EditTrack("test", track.into())));
    }
    let worst = || {
        let ran = folder.run("check p.mouthpiece --worst 3");
        assert!(ran.status == 1 && ran.err.contains("errors: 1, warnings: 3"), "{ran:?}");
        let row = |row: &str| format!("{} {}", &row[..2], row.rsplit(',').next().unwrap());
        Vec::from_iter(ran.out.lines().skip(1).map(row))
    };
    assert_eq!(worst(), ["c1 ", "a2 45", "b1 30"]);
    folder.approve("a2");
    assert_eq!(worst(), ["c1 ", "b1 30", "a1 20"]);
}

#[test]
fn a_line_that_goes_to_another_character_leaves_no_export_behind_unless_that_was_edited() {
    let folder = Folder::with_a_script();
    folder.run(IMPORT).done();
    folder.run(EXPORT).done();
    folder.write("out/Anna/a2.anim", "edited");
    folder.write("script.csv", SCRIPT.replace(",Anna,", ",Bob,"));
    folder.run(IMPORT).done();
    let warnings = folder.run(EXPORT).done().err;
    assert!(warnings.contains("a1.anim.outdated") && warnings.contains("a2.anim"), "{warnings}");
    assert_eq!(folder.files("out/Anna"), ["a1.anim.outdated", "a2.anim"]);
}
