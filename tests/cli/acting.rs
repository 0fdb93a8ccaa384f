//! Acting and a preset's own expressions, on the command line.

use std::collections::BTreeMap;

use crate::support::*;

type Columns = BTreeMap<String, Vec<f64>>;

/// By name in lower case. A timecode reads as 0.
fn columns(csv: &str) -> Columns {
    let mut rows = csv.lines().map(|row| row.split(','));
    let names: Vec<String> = rows.next().unwrap().map(str::to_lowercase).collect();
    let mut columns = Columns::new();
    for (name, cell) in rows.flat_map(|row| names.iter().zip(row)) {
        columns.entry(name.clone()).or_default().push(cell.parse().unwrap_or(0.0));
    }
    columns
}

fn peak(columns: &Columns, name: &str) -> f64 {
    columns[name].iter().fold(0.0, |peak, value| value.abs().max(peak))
}

/// It holds `line.ogg`, and its analysis as `line.json`.
fn with_speech() -> Folder {
    let folder = Folder::new();
    folder.write("line.ogg", std::fs::read(SPEECH).unwrap());
    folder.run("analyze line.ogg -o line.json").done();
    folder
}

#[test]
fn a_track_file_keeps_the_accents_so_it_is_acted_as_its_recording_is() {
    let folder = with_speech();
    let acted = folder.run("export line.json").done().out;
    // Without its audio, it runs on until it has settled.
    assert!(acted.starts_with(&folder.run("export line.ogg").done().out));

    let mut track: serde_json::Value = folder.read("line.json").parse().unwrap();
    assert!(
        track["accents"].as_array().unwrap().len() >= 3 && track["phrases"].as_array().unwrap().len() >= 2
    );
    track["accents"] = serde_json::json!([]);
    folder.write("flat.json", track.to_string());
    assert!(columns(&folder.run("export flat.json").done().out)["headpitch"] != columns(&acted)["headpitch"]);
    track["accents"] = serde_json::json!([{ "sample": 100, "strength": 40 }]);
    folder.write("loud.json", track.to_string());
    folder.run("export loud.json").failed(1, "its strength is 40");
}

#[test]
fn the_seed_and_the_style_choose_the_take_and_none_leaves_only_speech() {
    let folder = with_speech();
    let baked = |options: &str| columns(&folder.run(format!("export line.json {options}").trim()).done().out);
    let usual = baked("");
    assert!(peak(&usual, "eyeblinkleft") > 0.8 && peak(&usual, "headyaw") > 1.0);
    assert!(baked("--acting Natural --seed 0") == usual);
    for other in [baked("--seed 1"), baked("--acting lively")] {
        assert!(other["headyaw"] != usual["headyaw"] && other["mouthpucker"] == usual["mouthpucker"]);
    }
    let unacted = baked("--acting none");
    assert_eq!([unacted.len() as f64, peak(&unacted, "eyeblinkleft")], [53.0, 0.0]);
    assert!(peak(&baked("--preset reference --acting calm"), "headyaw") > 0.5);

    folder.run("export line.json --acting wild").failed(2, "natural, calm, lively");
    folder.run("export line.json --preset reference --seed 1").failed(2, "--seed does nothing");
    folder.run("export line.json --format tsv --acting calm").failed(2, "--acting does nothing");
}

#[test]
fn the_head_turns_in_degrees_after_the_arkit_columns_and_in_radians_for_live_link() {
    let folder = with_speech();
    let csv = folder.run("export line.json").done().out;
    let header: Vec<_> = csv.lines().next().unwrap().split(',').collect();
    assert_eq!(header[52..56], ["tongueOut", "headYaw", "headPitch", "headRoll"]);
    let degrees = columns(&csv);
    let radians = columns(&folder.run("export line.json --format livelink").done().out);
    for name in ["headyaw", "headpitch", "headroll", "lefteyeyaw", "righteyepitch"] {
        assert!(peak(&degrees, name) > 1.0, "{name}");
        for (degrees, radians) in degrees[name].iter().zip(&radians[name]) {
            assert!((degrees - radians.to_degrees()).abs() < 0.01, "{name}");
        }
    }
}

#[test]
fn an_expression_of_the_presets_own_is_an_emotion() {
    let folder = Folder::new();
    folder.write("a.tsv", TRACK);
    folder.write("mine.json", r#"{ "version": 1, "expressions": { "Smug": { "cheekPuff": 0.5 } } }"#);
    let smug = columns(&folder.run("export a.tsv --preset mine.json --emotion smug").done().out);
    assert!((0.3..=0.5).contains(&peak(&smug, "cheekpuff")));
    folder.run("export a.tsv --preset mine.json --emotion smugg").failed(1, "thinking, Smug");
}
