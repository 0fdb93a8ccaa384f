//! The C# file, run under mono against classes that have the documented members.

use std::path::Path;
use std::process::Command;

use mouthpiece::engine::Preset;
use mouthpiece::engine::preset::{Part, SHIPPED};
use mouthpiece::track::Viseme;

struct Game(tempfile::TempDir);

fn run(command: &mut Command) -> (String, String) {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{out}{err}");
    (out, err)
}

impl Game {
    fn build() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let folder = tempfile::tempdir().unwrap();
        let sources = ["integrations/unity/Editor/MouthpiecePresets.cs", "tests/formats/UnityStandIns.cs"];
        let flags = ["-warnaserror", "-out:game.exe"];
        run(Command::new("mcs")
            .current_dir(&folder)
            .args(flags)
            .args(sources.map(|source| root.join(source))));
        Self(folder)
    }

    /// What it prints, and what it reports. It runs where a comma is the decimal mark.
    fn play(&self, mode: &str, json: &str) -> (String, String) {
        std::fs::write(self.0.path().join("preset.json"), json).unwrap();
        run(Command::new("mono").current_dir(&self.0).args(["game.exe", mode, "preset.json"]))
    }
}

/// Every value differs from its default, and from its neighbours.
const TUNED: &str = r#"{
  "clock": {"smooth": false, "window_s": 2.5, "lead_trim_ms": 120, "compensate_latency": false},
  "envelope": {"sync_offset_ms": -12.5, "intensity": 0.9, "attack_decay_ms": 35, "smoothing_per_s": 22,
    "closure_smoothing_per_s": 80, "max_hold_ms": 300, "compensate_lag": false},
  "articulation": {"jaw_strength": 1.5, "lip_strength": 0.5, "limit_mouth_close": true},
  "poses": {"aa": {"jawOpen": 0.75, "browInnerUp": 0.25, "Jaw \"é\"": 0.5, "tongueOut": 0.5, "viseme_aa": 0.5}},
  "composition": {"speech_ramp_up_s": 0.05, "speech_ramp_down_s": 0.25, "global_normalization": true,
    "regions": {"brow": {"idle_emotion": 0.1, "speaking_emotion": 0.2, "idle_lip_sync": 0.3,
      "speaking_lip_sync": 0.4, "idle_custom": 0.5, "speaking_custom": 0.6, "mode": "Override", "normalize": true}},
    "patterns": {"jaw": "Chin;Jaw_L"}, "mesh_patterns": {"tertiary": "Hair"}}
}"#;

#[test]
#[ignore = "needs mono and mcs"]
fn a_preset_reaches_the_documented_members_and_reads_back_as_the_engine_plays_it() {
    let game = Game::build();
    let tuned = Preset::from_json(TUNED).unwrap();
    let (members, _) = game.play("members", &tuned.to_json(Part::Whole));
    assert_eq!(
        members.trim(),
        "False 2.5 120 False -12.5 0.9 35 22 80 300 False 15 | 0.05 0.25 True 0.1 0.3 0.5 0.2 0.4 0.6 Override True Chin;Jaw_L Hair"
    );

    for preset in SHIPPED.iter().map(|shipped| shipped.preset()).chain([tuned]) {
        let (json, report) = game.play("round-trip", &preset.to_json(Part::Whole));
        assert_eq!(
            report.contains("seal_closures"),
            preset.articulation.seal_closures && !preset.engine_compatible
        );
        assert!(!report.contains("no member"), "{report}");
        let compatible = Preset { engine_compatible: true, ..preset };
        let mut found = Preset::from_json(&json).unwrap();
        let mut played = compatible.as_played().into_owned();
        for viseme in Viseme::ALL {
            assert!(found.poses[viseme].keys().eq(played.poses[viseme].keys()));
            for (channel, &value) in &played.poses[viseme] {
                crate::support::assert_near(found.poses[viseme][channel], value.into(), 1e-6);
            }
        }
        found.poses = played.poses.clone();
        // The engine decides for itself when speech is over.
        played.composition.as_mut().unwrap().pause_s = found.composition.as_ref().unwrap().pause_s;
        assert_eq!(found, played);
    }
}

#[test]
#[ignore = "needs mono and mcs"]
fn what_cannot_be_applied_is_reported() {
    let game = Game::build();
    let (_, report) = game.play("older", &Preset::natural().to_json(Part::Whole));
    assert!(report.contains("no member AttackDecayMs") && report.contains("no member Map"), "{report}");
    assert!(report.contains("Intensity is read-only") && !report.contains("SyncOffsetMs"), "{report}");

    let (members, report) = game.play("members", r#"{"envelope": {"intensity": 0.9}, "poses": {"aa": {}}}"#);
    assert!(members.starts_with("True 1.5 342 True 0 0.9 50 "), "{members}");
    assert!(
        report.contains("envelope.attack_decay_ms is not in the preset")
            && report.contains("composition is not in"),
        "{report}"
    );

    for (json, cause) in
        [(r#"{"version": 2, "envelope": {"intensity": 1}}"#, "version 2"), ("{\"clock\"", "not a preset")]
    {
        let (members, report) = game.play("members", json);
        assert!(members.contains(" 0.4 ") && report.contains(cause), "{members}{report}");
    }
}

#[test]
#[ignore = "needs mono and mcs"]
fn the_shape_list_has_one_shape_on_each_line() {
    let (list, _) = Game::build().play("shapes", "");
    let rows: Vec<_> = list.lines().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(rows, ["Body/Head\tjawOpen", "Body/Head\ttwo lines", "\tOnRoot"]);
}

#[test]
#[ignore = "needs mono and mcs"]
fn the_shape_lists_bones_and_boxes_are_written_as_the_manual_shows() {
    let (rows, _) = Game::build().play("bones", "");
    assert!(rows.lines().count() == 2 && include_str!("../../docs/binding.md").contains(&rows), "{rows}");
}
