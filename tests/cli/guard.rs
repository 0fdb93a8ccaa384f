//! Nothing is destroyed unasked, and an earlier output is replaced without fuss.

use mouthpiece::formats::{EXPORTERS, FileKind, FormatError, Guard, Stamp};

use crate::support::*;

const RENDER: &str = "render a.tsv --size 32 --fps 8";

fn with_track() -> Folder {
    let folder = Folder::new();
    folder.write("a.tsv", TRACK);
    folder
}

#[test]
fn no_output_replaces_another_kind_of_work_even_when_forced() {
    let folder = with_track();
    folder.write_tone("voice.wav", 0.2);
    folder.write_project("project", vec![folder.line("voice.wav")]);
    folder.write("newer", r#"{"mouthpiece_project": 99, "unheard_of": true}"#);
    folder.write("preset.json", r#"{"version": 1, "envelope": {"intensity": 0.5}}"#);
    folder.write("newer.json", r#"{"version": 99, "envelope": {}}"#);
    folder.write("head.glb.bindings.json", r#"{"version": 1, "channels": {}}"#);
    folder.write("sound", folder.bytes("voice.wav"));
    for (name, kind) in [
        ("sound", "a recording"),
        ("project", "a project"),
        ("newer", "a project"),
        ("preset.json", "a preset"),
        ("newer.json", "a preset"),
        ("head.glb.bindings.json", "a face's bindings"),
    ] {
        let before = folder.bytes(name);
        folder.run(&format!("export a.tsv -o {name} --force")).failed(1, &format!("{name}: it is {kind}"));
        assert_eq!(folder.bytes(name), before);
    }
    folder.run("analyze -o voice.wav sound").failed(2, "no format has that ending");
    assert_eq!(folder.bytes("voice.wav"), folder.bytes("sound"));

    folder.write("in/preset.tsv", TRACK);
    folder.run("export in --format json -o . --force").failed(1, "preset.json: it is a preset");
    folder.run("monitor --port 0 --seconds 0.1 --record project").failed(1, "project: it is a project");
}

#[test]
fn other_files_are_replaced_only_when_forced() {
    let folder = with_track();
    folder.write("words.txt", "Hello.");
    folder.write("by-hand.csv", TRACK.replace('\t', ","));
    for (name, kind) in [("words.txt", "plain text"), ("by-hand.csv", "a track")] {
        folder.run(&format!("export a.tsv -o {name}")).failed(1, &format!("it is {kind}, not a curve file"));
        folder.run(&format!("export a.tsv -o {name} --force")).done();
        assert!(folder.read(name).starts_with("time,"));
    }
}

#[test]
fn every_format_replaces_its_own_earlier_output() {
    let folder = with_track();
    // Long enough that only the start of the earlier output is looked at.
    folder.write("long.tsv", format!("{TRACK}20\taa\t1\n21\tsil\t1\n"));
    for exporter in EXPORTERS.iter().filter(|exporter| !exporter.name.starts_with("gl")) {
        let face = if exporter.name.ends_with("tiles") { format!(" --face {KIT}") } else { String::new() };
        let export = |track| format!("export {track} --format {0} -o {0}.txt{face}", exporter.name);
        for track in ["long.tsv", "a.tsv", "long.tsv"] {
            folder.run(&export(track)).done();
        }
    }
}

#[test]
fn an_output_beside_its_recording_is_not_taken_for_a_transcript() {
    let folder = Folder::new();
    folder.write_tone("a.wav", 0.5);
    for _ in 0..2 {
        folder.run("export a.wav --method loudness --format tsv -o a.txt").done();
    }
    folder.write("a.txt", "Hello.");
    folder.run("export a.wav --format tsv -o a.txt --force").failed(1, "never replaced");
}

#[test]
fn frames_replace_only_our_own() {
    let folder = with_track();
    folder.write("long.tsv", format!("{TRACK}2\taa\t1\n3\tsil\t1\n"));
    folder.run("render long.tsv --size 32 --fps 8 -o shot").done();
    folder.run(&format!("{RENDER} -o shot")).done();
    assert_eq!(folder.files("shot").len(), 12, "a second and a half, with none left of the longer line");

    let art = std::fs::read(format!("{KIT}/body/front/idle.png")).unwrap();
    for theirs in ["shot/frame_000003.png", "shot/frame_000040.png"] {
        folder.write(theirs, &art);
        folder.run(&format!("{RENDER} -o shot")).failed(1, "it is a picture from another program");
        assert_eq!(folder.bytes(theirs), art);
        folder.run(&format!("{RENDER} -o shot --force")).done();
    }
}

#[test]
fn a_sheets_second_page_leaves_another_takes_sheet_alone() {
    let folder = with_track();
    let rows = (0..250).map(|row| format!("{}\t{}\n", f64::from(row) / 4.0, ["aa", "PP"][row as usize % 2]));
    folder.write("long.tsv", rows.collect::<String>());
    folder.run("render a.tsv -o take-2.png").done();
    let other_take = folder.bytes("take-2.png");
    folder.run("render long.tsv -o take.png").failed(1, "take-2.png: it is page 1 of a contact sheet");
    assert!(!folder.path("take.png").exists());
    for _ in 0..2 {
        folder.run("render a.tsv -o take.png").done();
    }
    assert_eq!(folder.bytes("take-2.png"), other_take);
}

#[test]
fn a_video_replaces_our_own_but_not_a_recording() {
    let folder = with_track();
    for _ in 0..2 {
        folder.run(&format!("{RENDER} -o clip.mp4")).done();
    }
    let probe = "-v error -show_entries stream=codec_name -of csv=p=0 clip.mp4";
    assert_eq!(folder.spawn("ffprobe", &Vec::from_iter(probe.split(' '))).done().out.trim(), "h264");
    folder.write_tone("a.wav", 0.2);
    folder.spawn("ffmpeg", &["-v", "error", "-i", "a.wav", "theirs.mp4"]).done();
    folder.run(&format!("{RENDER} -o theirs.mp4 --force")).failed(1, "it is a recording");
}

#[cfg(unix)]
#[test]
fn an_ffmpeg_with_no_h264_is_named() {
    use std::os::unix::fs::PermissionsExt;

    let folder = with_track();
    folder.write("bin/ffmpeg", "#!/bin/sh\necho ' V.S... mpeg4                MPEG-4 part 2'\n");
    std::fs::set_permissions(folder.path("bin/ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = folder.command(env!("CARGO_BIN_EXE_mouthpiece"));
    command.args(["render", "a.tsv", "-o", "clip.mp4"]).env("PATH", folder.path("bin"));
    Ran::of(&mut command).failed(1, "clip.mp4: MP4 needs H.264");
}

#[cfg(unix)]
#[test]
fn frames_stay_as_they_were_when_the_disk_is_full() {
    let folder = with_track();
    folder.run(&format!("{RENDER} -o shot")).done();
    let frames =
        || Vec::from_iter(folder.files("shot").iter().map(|name| folder.bytes(&format!("shot/{name}"))));
    let before = frames();
    // No file may pass 512 bytes, and writing more fails as on a full disk.
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" render a.tsv --size 200 --fps 8 -o shot";
    folder.spawn("sh", &["-c", script, env!("CARGO_BIN_EXE_mouthpiece")]).failed(1, "shot: ");
    assert_eq!(frames(), before);
}

#[test]
fn a_document_is_not_saved_over_a_change_from_elsewhere() {
    let folder = Folder::new();
    let path = folder.path("preset.json");
    let preset = |intensity: f64| format!(r#"{{"version": 1, "envelope": {{"intensity": {intensity}}}}}"#);
    let save = |read: &Stamp, intensity| {
        let write = |out: &mut dyn std::io::Write| Ok(out.write_all(preset(intensity).as_bytes())?);
        Guard::default().save_document(&path, FileKind::Preset, Some(read), write)
    };
    let first = save(&Stamp::of(&path), 0.1).unwrap();
    folder.write("preset.json", preset(0.1));
    assert_eq!(Stamp::of(&path), first, "touching a file does not change it");
    let second = save(&first, 0.2).unwrap();

    folder.write("preset.json", preset(0.3));
    assert!(matches!(save(&second, 0.4).unwrap_err().cause, FormatError::ChangedOnDisk));
    assert_eq!(folder.read("preset.json"), preset(0.3));
}
