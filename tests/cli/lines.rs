//! Every way in makes the same line, and a line knows its recording.

use mouthpiece::jobs::line::relink;
use mouthpiece::jobs::script::Script;
use mouthpiece::progress::Progress;
use mouthpiece::project::{CharacterEdit, Document, Edit, Line, PresetOrigin, Project, file};
use mouthpiece::track::{TrackEdit, Viseme};

use crate::support::*;

fn edited(mut line: Line) -> Line {
    std::sync::Arc::make_mut(&mut line.track).edit(&TrackEdit::Retype(1..2, Viseme::FF));
    line
}

#[test]
fn every_command_and_the_window_hear_a_recording_alike() {
    let folder = Folder::new();
    folder.write("in/voice.ogg", std::fs::read(SPEECH).unwrap());
    let unaided = folder.run("analyze in/voice.ogg").done().out;
    folder.write("in/voice.txt", std::fs::read(SPEECH.replace(".ogg", ".txt")).unwrap());
    let track = folder.run("analyze in/voice.ogg --sidecar-text").done().out;
    assert_ne!(track, unaided);
    assert_eq!(folder.run("export in/voice.ogg --format tsv").done().out, track);

    let script = Script::find(&[folder.path("in")], 2).unwrap().0.unwrap();
    folder.write_project("p.mouthpiece", script.make_lines(&Progress::default()).0);
    assert_eq!(folder.run("export p.mouthpiece --format tsv").done().out, track);
    for (input, output) in [("in/voice.ogg", "direct"), ("p.mouthpiece", "stored")] {
        folder.run(&format!("render {input} --size 24 --fps 8 -o {output}")).done();
    }
    for frame in folder.files("direct") {
        assert_eq!(folder.bytes(&format!("direct/{frame}")), folder.bytes(&format!("stored/{frame}")));
    }
}

#[test]
fn a_new_track_ends_the_old_ones_repair() {
    let folder = Folder::new();
    folder.write_tone("a.wav", 0.6);
    folder.write("new.tsv", TRACK);
    let mut line = folder.line("a.wav");
    line.inputs.timing.offset_ms = 250.0;
    folder.write_project("p.mouthpiece", vec![line]);
    for (input, output) in [("a.wav", "direct"), ("p.mouthpiece", "stored")] {
        folder.run(&format!("render {input} --track new.tsv --size 64 --fps 10 -o {output}")).done();
    }
    assert_eq!(folder.bytes("direct/frame_000003.png"), folder.bytes("stored/frame_000003.png"));
    assert_ne!(folder.bytes("direct/frame_000003.png"), folder.bytes("direct/frame_000000.png"));
}

#[test]
fn a_retake_is_analysed_again_unless_its_line_has_hand_work() {
    let folder = Folder::new();
    for name in ["plain.wav", "edited.wav"] {
        folder.write_tone(name, 1.0);
    }
    folder.write_project("p.mouthpiece", vec![folder.line("plain.wav"), edited(folder.line("edited.wav"))]);
    folder.run("export p.mouthpiece --format tsv -o out").done();
    let by_hand = folder.read("out/edited.tsv");

    // Just as long, so that only the content tells.
    for name in ["plain.wav", "edited.wav"] {
        folder.spawn("ffmpeg", &["-v", "error", "-i", name, "-af", "areverse", "retake.wav"]).done();
        std::fs::rename(folder.path("retake.wav"), folder.path(name)).unwrap();
    }
    let ran = folder.run("export p.mouthpiece --format tsv -o out");
    ran.failed(1, "edited.wav: it is a retake").failed(1, "1 of 2 files failed");
    assert_eq!(folder.read("out/plain.tsv"), folder.run("analyze plain.wav --method loudness").done().out);
    assert_eq!(folder.files("out"), ["edited.tsv.outdated", "plain.tsv"]);
    assert_eq!(folder.read("out/edited.tsv.outdated"), by_hand);
    folder.run("render p.mouthpiece --line edited -o shot").failed(1, "hand edits");
    assert!(folder.run("inspect p.mouthpiece").done().out.contains("edited.wav is a retake"));
}

#[test]
fn a_retagged_copy_is_not_a_retake() {
    let folder = Folder::new();
    folder.write_tone("a.wav", 1.0);
    folder.write_project("p.mouthpiece", vec![edited(folder.line("a.wav"))]);
    let before = folder.run("export p.mouthpiece").done().out;
    folder.spawn("ffmpeg", &["-v", "error", "-i", "a.wav", "-metadata", "title=Take 1", "a.flac"]).done();
    std::fs::rename(folder.path("a.flac"), folder.path("a.wav")).unwrap();
    let ran = folder.run("export p.mouthpiece").done();
    assert_eq!([ran.out, ran.err], [before, String::new()]);
}

#[test]
fn a_project_of_the_first_release_is_checked_by_length() {
    let folder = Folder::new();
    let line = |audio: &str, first_label: &str, marks: &str| {
        format!(
            r#"{{"name": "{audio}", "audio": "{audio}", "offset_ms": 0, "rate": 1, "sample_rate": 16000,
            "end_sample": 16000, "events": [
                {{"sample": 0, "viseme": "aa", "weight": 0.8, "label": "{first_label}"}},
                {{"sample": 4000, "viseme": "sil", "weight": 1, "label": "closed"{marks}}}]}}"#
        )
    };
    let lines = [
        line("plain.wav", "open", ""),
        line("edited.wav", "open", r#", "edited": true"#),
        line("theirs.wav", "D", ""),
    ];
    let head = r#""mouthpiece_project": 1, "preset_origin": "reference", "preset": {"version": 1}"#;
    folder.write("p.mouthpiece", format!(r#"{{{head}, "lines": [{}]}}"#, lines.join(",")));
    let record =
        |seconds| ["plain.wav", "edited.wav", "theirs.wav"].map(|name| folder.write_tone(name, seconds));
    record(1.0);
    assert_eq!(folder.run("export p.mouthpiece --format tsv -o out").done().err, "");
    assert_eq!(folder.read("out/plain.tsv").lines().count(), 2);

    record(1.6);
    folder
        .run("export p.mouthpiece --format tsv -o out")
        .failed(1, "an imported track")
        .failed(1, "2 of 3 files");
    assert_eq!(folder.read("out/plain.tsv"), folder.run("analyze plain.wav --method loudness").done().out);
}

#[test]
fn relinking_gives_each_line_its_own_recording() {
    let folder = Folder::new();
    let names = ["anna/hello.wav", "bob/hello.wav", "cleo/hello.wav", "anna/bye.wav", "dan/yes.wav"];
    for (number, name) in (2..).zip(names) {
        folder.write_tone(&format!("old/{name}"), 0.1 * number as f32);
    }
    let lines = names.map(|name| folder.line(&format!("old/{name}")));
    let rename = |from, to| std::fs::rename(folder.path(from), folder.path(to)).unwrap();
    rename("old", "new");
    rename("new/cleo", "elsewhere");
    rename("new/anna/bye.wav", "new/anna/goodbye.wav");
    rename("new/dan/yes.wav", "new/anna/yes.wav");

    let links = relink(&lines, 0, &folder.path("new/anna/hello.wav"), &Progress::default()).unwrap();
    let found = Vec::from_iter(links.iter().map(|(index, audio)| (*index, audio.path().to_owned())));
    let expected =
        [(0, "anna/hello.wav"), (1, "bob/hello.wav"), (3, "anna/goodbye.wav"), (4, "anna/yes.wav")];
    assert_eq!(found, expected.map(|(index, name)| (index, folder.path(&format!("new/{name}")))));
}

#[test]
fn a_picture_among_recordings_makes_no_character() {
    let folder = Folder::new();
    folder.write("voices/cover.png", std::fs::read(format!("{KIT}/body/front/idle.png")).unwrap());
    folder.write("voices/broken.wav", "RIFF");
    folder.write("voices/b.tsv", TRACK);
    for name in ["a", "b", ".hidden/c"] {
        folder.write_tone(&format!("voices/{name}.wav"), 0.6);
    }
    let (script, others) = Script::find(&[folder.path("voices"), KIT.into()], 2).unwrap();
    assert_eq!(others, [std::path::absolute(KIT).unwrap()]);
    let (lines, warnings) = script.unwrap().make_lines(&Progress::default());
    assert_eq!(Vec::from_iter(lines.iter().map(|line| &*line.name)), ["a.wav", "b.wav"]);
    assert_eq!(lines[1].track.events()[1].viseme, Viseme::PP);
    assert!(warnings.iter().any(|warning| warning.contains("broken.wav: ")), "{warnings:?}");
}

#[test]
fn a_lines_output_keeps_its_name_when_another_line_goes() {
    let folder = Folder::new();
    let names = ["anna/hello.wav", "bob/hello.wav", "cleo/hello.wav"];
    for (number, name) in (3..).zip(names) {
        folder.write_tone(name, 0.2 * number as f32);
    }
    let mut project = Project::new(Document::new(Line::default()));
    project.apply_once(Edit::ReplaceLines(names.map(|name| folder.line(name)).into()));
    file::save(project.document(), &folder.path("p.mouthpiece")).unwrap();
    folder.run("export p.mouthpiece -o out").done();
    let exported = || ["hello", "hello-2", "hello-3"].map(|id| folder.read(&format!("out/{id}.csv")));
    let before = exported();

    project.apply_once(Edit::RemoveLines(["hello".into()].into()));
    file::save(project.document(), &folder.path("p.mouthpiece")).unwrap();
    folder.run("export p.mouthpiece -o out").done();
    assert_eq!(exported(), before);
}

#[test]
fn a_line_that_was_exported_alone_is_brought_up_to_date_with_the_rest() {
    let folder = Folder::new();
    folder.write_tone("a.wav", 0.6);
    folder.write_project("p.mouthpiece", vec![folder.line("a.wav")]);
    folder.write("out/.keep", "");
    folder.run("export p.mouthpiece -o out/a.csv --preset mumble").done();
    assert_eq!(folder.run("export p.mouthpiece -o out").done().err, "");
    assert_eq!(folder.read("out/a.csv"), folder.run("export p.mouthpiece").done().out);
}

#[test]
fn recordings_of_one_name_are_told_apart_by_their_folders() {
    let folder = Folder::new();
    for name in ["anna/act1/hello", "bob/bye", "bob/hello"] {
        folder.write_tone(&format!("voices/{name}.wav"), 0.2);
    }
    let script = Script::find(&[folder.path("voices")], 2).unwrap().0.unwrap();
    folder.write_project("p.mouthpiece", script.make_lines(&Progress::default()).0);
    folder.run("export p.mouthpiece -o out").done();
    assert_eq!(folder.files("out"), ["anna_act1_hello.csv", "bob_hello.csv", "bye.csv"]);
}

#[test]
fn a_preset_file_that_has_changed_since_the_project_was_saved_is_named() {
    let folder = Folder::new();
    folder.write_tone("a.wav", 0.5);
    let write_preset = |intensity| {
        folder.write("mine.json", format!(r#"{{"version": 1, "envelope": {{"intensity": {intensity}}}}}"#));
    };
    write_preset(0.5);
    let origin = PresetOrigin::File(folder.path("mine.json"));
    let mut project = Project::new(Document::new(folder.line("a.wav")));
    let load = CharacterEdit::LoadPreset(origin.load().unwrap().into(), origin);
    project.apply_once(Edit::Character(Default::default(), load));
    file::save(project.document(), &folder.path("p.mouthpiece")).unwrap();
    assert_eq!(folder.run("export p.mouthpiece").done().err, "");
    write_preset(1.2);
    assert!(
        folder
            .run("export p.mouthpiece")
            .done()
            .err
            .contains("mine.json: it differs from the project's copy")
    );
}

#[test]
fn named_videos_and_subtitles_make_lines() {
    let folder = Folder::new();
    folder.write_tone("tone.wav", 0.5);
    for name in ["a.mp4", "b.mp4"] {
        folder.spawn("ffmpeg", &["-v", "error", "-i", "tone.wav", name]).done();
    }
    folder.write("b.srt", "1\n00:00:00,000 --> 00:00:00,500\n<i>Ah.</i>\n");
    let paths = ["a.mp4", "b.mp4", "b.srt"].map(|name| folder.path(name));
    let (lines, _) = Script::find(&paths, 2).unwrap().0.unwrap().make_lines(&Progress::default());
    assert_eq!(Vec::from_iter(lines.iter().map(|line| line.transcript.trim())), ["", "Ah."]);
}

/// A model that was already loaded once hid a deadlock, so the import runs in a process of its own.
#[cfg(target_os = "linux")]
#[test]
fn a_cold_process_imports_many_recordings_on_few_threads() {
    const RECORDINGS: usize = 200;
    let Some(recordings) = std::env::var_os("RECORDINGS_TO_IMPORT") else {
        let folder = Folder::new();
        for number in 0..RECORDINGS {
            folder.write_tone(&format!("{number}.wav"), 0.1);
        }
        let mut this_test = std::process::Command::new(std::env::current_exe().unwrap());
        this_test.arg("a_cold_process_imports").env("RECORDINGS_TO_IMPORT", folder.path(""));
        return assert!(Ran::of(&mut this_test).done().out.contains("1 passed"));
    };
    let count_threads = || std::fs::read_dir("/proc/self/task").unwrap().count();
    let mut most_threads = count_threads();
    // Each worker waits on a thread of the network's, and one that has just ended is still listed for a moment.
    let allowed = most_threads + 4 * std::thread::available_parallelism().unwrap().get() + 4;
    let script = Script::find(&[recordings.into()], 2).unwrap().0.unwrap();
    let import = std::thread::spawn(move || script.make_lines(&Progress::default()));
    let started = std::time::Instant::now();
    while !import.is_finished() {
        assert!(started.elapsed().as_secs() < 600, "it hangs");
        most_threads = most_threads.max(count_threads());
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    assert_eq!(import.join().unwrap().0.len(), RECORDINGS);
    assert!(most_threads <= allowed, "{most_threads} threads");
}
