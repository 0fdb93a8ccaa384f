use serde_json::{Value, json};

use crate::support::*;

#[test]
fn output_goes_to_stdout_and_its_format_follows_the_ending() {
    let folder = Folder::new();
    folder.write("a.tsv", TRACK);
    assert_eq!(folder.run("export a.tsv --format TSV").done().out, TRACK);
    assert_eq!(folder.run("export a.tsv --fps 10").done().out.lines().count(), 1 + 16);
    for (name, start) in
        [("b.DAT", "MohoSwitch1"), ("b.anim", "%YAML"), ("b.xml", "<?xml"), ("b.csv", "time,")]
    {
        assert_eq!(folder.run(&format!("export a.tsv -o {name}")).done().out, "");
        assert!(folder.read(name).starts_with(start));
    }
}

#[test]
fn analysis_writes_a_track_or_curves_as_long_as_the_audio() {
    let folder = Folder::new();
    folder.write_tone("тон.wav", 1.0);
    assert!(folder.run("analyze тон.wav --method loudness").done().out.contains("\taa\t"));
    assert_eq!(
        folder.run("analyze тон.wav --method loudness --format csv").done().out.lines().count(),
        1 + 61
    );
    folder.run("analyze тон.wav --method loudness -o a.json").done();
    assert!(folder.read("a.json").contains("\"end_sample\": 16000"));
}

#[test]
fn wrong_usage_is_2_and_a_bad_file_is_1() {
    let folder = Folder::new();
    folder.write("a.tsv", TRACK);
    folder.write("bad.tsv", "0\tsil\n1\taa\tloud\n");
    folder.run("export a.tsv --format midi").failed(2, "rhubarb-json");
    folder.run("export a.tsv --fps 0").failed(2, "from 1 to 1000");
    folder.run("export a.tsv --fps 30/0").failed(2, "from 1 to 1000");
    folder.run("export a.tsv bad.tsv -o a.tsv").failed(2, "must be a folder");
    folder.run("export missing.tsv").failed(1, "missing.tsv: ");
    folder.run("export bad.tsv").failed(1, "bad.tsv: line 2: the weight is `loud`");
    folder.run("export a.tsv --preset loud").failed(1, "the presets are natural");
    folder.run("export a.tsv --emotion a.tsv").failed(1, "it is a track, not a curve file");
    folder.run("analyze a.tsv").failed(1, "a.tsv: it is not audio");
}

#[test]
fn neither_an_input_nor_an_old_output_is_lost_to_a_failure() {
    let folder = Folder::new();
    folder.write("a.tsv", TRACK);
    folder.write("smile.csv", "time,mouthSmileLeft\n0,1\n");
    folder.run("export a.tsv -o ./a.tsv --format rhubarb-tsv").failed(1, "never replaced");
    folder.run("export a.tsv --emotion smile.csv -o smile.csv").failed(1, "never replaced");
    folder.run("export smile.csv -o a.tsv").failed(1, "--emotion or --custom");
    assert_eq!(folder.read("a.tsv"), TRACK);
    assert_eq!(folder.files(""), ["a.tsv", "smile.csv"]);
}

#[test]
fn several_voices_need_a_choice() {
    let folder = Folder::new();
    let voice = |name: &str, shape: &str| format!("{name}\nx\n1\nx\n0\n1\n1\nx 0 1 1\n0 {shape}\n");
    folder.write(
        "two.pgo",
        format!("lipsync version 1\na.wav\n10\n5\n2\n{}{}", voice("Ann", "MBP"), voice("Bo", "FV")),
    );
    folder
        .run("export two.pgo")
        .failed(1, "two.pgo: it has several voices or tiers; choose one with --voice: `Ann`, `Bo`");
    assert!(folder.run("export two.pgo --voice bo --format tsv").done().out.starts_with("0.000\tFF"));
    let facts: Value = serde_json::from_str(&folder.run("inspect two.pgo --json").done().out).unwrap();
    assert_eq!(facts["voices"], json!(["Ann", "Bo"]));
}

#[test]
fn a_dat_files_rate_is_stated_or_given() {
    let folder = Folder::new();
    folder.write("a.dat", "MohoSwitch1\n1 rest\n13 AI\n25 rest\n");
    assert!(folder.run("export a.dat --format tsv").done().err.contains("read at 24 fps; --input-fps"));
    let ran = folder.run("export a.dat --format dat --input-fps 12 --fps 30000/1001 --start-frame 0").done();
    assert_eq!((&*ran.out, &*ran.err), ("MohoSwitch1\n0 rest\n30 AI\n59 rest\n", ""));
}

#[test]
fn a_track_that_is_absurd_for_its_audio_is_reported_with_the_likely_unit() {
    let folder = Folder::new();
    folder.write_tone("a.wav", 1.0);
    folder.write("ms.tsv", "0\tPP\n900\tsil\n");
    let ran = folder.run("export ms.tsv --audio a.wav").done();
    assert!(
        ran.err.contains("ms.tsv: the track lasts 900.00 s") && ran.err.contains("in milliseconds"),
        "{ran:?}"
    );
    assert_eq!(ran.out.lines().count(), 1 + 61);
}

#[test]
fn a_unity_clip_takes_its_paths_and_names_from_the_shape_list() {
    let folder = Folder::new();
    folder.write("a.tsv", TRACK);
    folder.write(
        "shapes.txt",
        "# rig\nBody/Head\tblendShape1.Jaw_Open\nBody/Head\tEar_Wiggle\nBody/Teeth\tjawOpen\n",
    );
    let clip = folder.run("export a.tsv --face shapes.txt --format anim --mesh-path Hero").done().out;
    assert!(
        clip.contains("attribute: blendShape.blendShape1.Jaw_Open\n    path: Hero/Body/Head\n"),
        "{clip}"
    );
    assert!(
        clip.contains("attribute: blendShape.jawOpen\n    path: Hero/Body/Teeth\n") && !clip.contains("Ear")
    );
}

#[test]
fn drawings_can_be_held_on_twos() {
    let folder = Folder::new();
    folder.write("a.tsv", "0\taa\n0.4\toh\n0.48\tE\n0.8\tsil\n");
    let dat =
        |hold: u8| folder.run(&format!("export a.tsv --format dat --fps 10 --min-hold {hold}")).done().out;
    assert_eq!(
        [dat(1), dat(2)],
        ["MohoSwitch1\n1 AI\n5 O\n6 E\n9 rest\n", "MohoSwitch1\n1 AI\n5 E\n9 rest\n"]
    );
}

#[test]
fn an_audio_header_with_absurd_numbers_is_refused() {
    let folder = Folder::new();
    folder.write_tone("a.wav", 0.1);
    let wav = std::fs::read(folder.path("a.wav")).unwrap();
    // One frame of 16-bit mono at 8 kHz, after a chunk of odd length.
    let aiff =
        b"FORM\0\0\0\x3aAIFFNAME\0\0\0\x01a\0COMM\0\0\0\x12\0\x01\0\0\0\x01\0\x10\x40\x0b\xfa\0\0\0\0\0\0\0\
            SSND\0\0\0\x0a\0\0\0\0\0\0\0\0\0\0";
    for (mut bytes, at, number, what) in [
        (wav.clone(), 22, 40_000u16.to_le_bytes(), "channels"),
        (wav, 34, 40_000u16.to_le_bytes(), "bits a sample"),
        (aiff.to_vec(), 30, 40_000u16.to_be_bytes(), "channels"),
    ] {
        folder.write("voice", &bytes);
        folder.run("inspect voice").done();
        bytes[at..at + 2].copy_from_slice(&number);
        folder.write("voice", bytes);
        folder
            .run("inspect voice")
            .failed(1, &format!("voice: its kind of audio is not supported (40000 {what})"));
    }
}

#[test]
fn inspect_gives_the_contracts_facts_about_audio() {
    let folder = Folder::new();
    folder.write_tone("a.mp3", 0.5);
    let facts: Value = serde_json::from_str(&folder.run("inspect a.mp3 --json").done().out).unwrap();
    assert_eq!(json!([facts["seconds"], facts["sample_rate"], facts["channels"]]), json!([0.5, 16_000, 1]));
}
