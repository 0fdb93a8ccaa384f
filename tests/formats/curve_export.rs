use std::process::Command;

use mouthpiece::channel::{Arkit, Channel};
use mouthpiece::engine::{Curves, Evaluator, Expression, LayerSource};
use mouthpiece::track::Viseme;

use crate::support::*;

fn line() -> Line {
    let mut line = Line::of("0\tsil\n0.1\tPP\n0.2\taa\n0.45\tFF\n0.5\tou\n0.8\tSS\n1\tsil\n");
    line.inputs.emotion = LayerSource::Expression(Expression::from_name("happy").unwrap()).into();
    line
}

/// The largest difference between some curves and the preview, over every frame and channel.
fn error_from_preview(line: &Line, curves: &Curves, fps: f64) -> f32 {
    let mut evaluator = Evaluator::new(&line.track, &line.preset, &line.inputs);
    let driven: Vec<_> =
        evaluator.driven().filter(|(index, _)| *index < Arkit::COUNT).map(|(index, _)| index).collect();
    let mut error = 0.0f32;
    for time_s in (0..=(2.0 * fps) as u32).map(|frame| f64::from(frame) / fps) {
        let frame = evaluator.at(time_s);
        for &index in &driven {
            error = error
                .max((value(curves, Arkit::ALL[index].name(), time_s) - frame.values[index].min(1.0)).abs());
        }
    }
    error
}

#[test]
fn every_curve_format_equals_the_preview_at_every_rate() {
    for fps in [5.0, 24.0, 30_000.0 / 1001.0, 60.0, 120.0] {
        let line = Line { fps: Some(fps), ..line() };
        for (format, tolerance) in [("csv", 1e-4), ("livelink", 3e-4), ("json", 0.0051)] {
            let error = error_from_preview(&line, &curves_of(import(&line.export(format))), fps);
            assert!(error <= tolerance, "{format} at {fps} fps is off by {error}");
        }
    }
}

fn unacted_line() -> Line {
    let mut line = line();
    line.preset.acting.enabled = false;
    line
}

fn line_with_custom(curves: &str) -> Line {
    let mut line = unacted_line();
    let curves = curves_of(import(curves)).into();
    line.inputs.custom = LayerSource::Curves { name: String::new(), curves }.into();
    line
}

#[test]
fn angles_and_signed_shapes_survive_every_curve_format() {
    let line = line_with_custom("time,earWiggle,headYaw,leftEyePitch\n0,0,0,0\n1,-0.5,-130.5,12\n");
    for format in ["csv", "json", "livelink"] {
        let curves = curves_of(import(&line.export(format)));
        assert_near(value(&curves, "headYaw", 0.5), -65.25, 0.01);
        assert_near(value(&curves, "leftEyePitch", 1.5), 12.0, 0.01);
        if format != "livelink" {
            assert_near(value(&curves, "earWiggle", 1.0), -0.5, 0.006);
        }
    }
    assert!(!line.export("anim").contains("headYaw"), "an angle is no blendshape");
}

#[test]
fn csv_has_the_heads_columns_after_arkits_only_when_it_turns() {
    let extra_columns = |curves: &str| {
        let csv = line_with_custom(curves).export("csv");
        Vec::from_iter(csv.lines().next().unwrap().split(',').skip(53)).join(",")
    };
    assert_eq!(extra_columns("time,ear,headRoll\n0,1,0\n1,1,3\n"), "headYaw,headPitch,headRoll,ear");
    assert_eq!(extra_columns("time,headRoll,leftEyeYaw\n0,0,0\n"), "");
}

#[test]
fn csv_has_all_52_channels_and_runs_a_second_past_the_last_event() {
    let csv = unacted_line().export("csv");
    assert_eq!(csv.lines().next().unwrap(), format!("time,{}", Arkit::ALL.map(Arkit::name).join(",")));
    assert_eq!(csv.lines().count(), 1 + 121);
}

#[test]
fn live_link_csv_has_the_apps_columns_and_timecodes() {
    let csv = Line { fps: Some(30.0), ..line() }.export("livelink");
    let rows: Vec<Vec<_>> = csv.lines().map(|row| row.split(',').collect()).collect();
    assert!(rows.iter().all(|row| row.len() == 63));
    assert_eq!(rows[0][..3], ["Timecode", "BlendShapeCount", "EyeBlinkLeft"]);
    assert_eq!([&rows[0][17..19], &rows[0][23..25]], [["JawRight", "JawLeft"], ["MouthRight", "MouthLeft"]]);
    assert_eq!([&rows[2][..2], &rows[32][..2]], [["00:00:00:02.000", "61"], ["00:00:01:02.000", "61"]]);
}

#[test]
fn a_wider_tolerance_keeps_fewer_keys() {
    let keys = |tolerance| {
        let mut line = line();
        line.options.tolerance = tolerance;
        let json = line.export("json");
        assert!(f64::from(error_from_preview(&line, &curves_of(import(&json)), 60.0)) <= tolerance + 1e-4);
        json.matches('[').count()
    };
    assert!(keys(0.05) < keys(0.005) && keys(0.005) < keys(0.0));
}

const ODD_NAME: &str = "=HYPERLINK(\"x\"), é: #1";

fn with_odd_names() -> Line {
    let mut line = line();
    line.preset.poses[Viseme::Aa].insert(Channel::from_name(ODD_NAME), 1.0);
    (line.options.name, line.options.mesh_path) = ("1.0".into(), "Root/頭 🙂: *a".into());
    line
}

#[test]
fn a_shapes_name_stays_text() {
    let line = with_odd_names();
    assert!(line.export("csv").lines().next().unwrap().ends_with(",\"'=HYPERLINK(\"\"x\"\"), é: #1\""));
    for format in ["csv", "json"] {
        assert!(value(&curves_of(import(&line.export(format))), ODD_NAME, 0.35) > 0.0);
    }
}

#[test]
fn a_unity_clip_binds_by_checksum_and_scales_to_the_full_weight() {
    let mut line = Line::of("0\tsil\n");
    line.inputs.emotion = LayerSource::Sliders([(Arkit::BrowInnerUp.into(), 0.5)].into()).into();
    line.options.mesh_path = "123456789".into();
    let clip = line.export("anim");
    // 3421780262 is the published check value of CRC-32.
    assert!(clip.contains("path: \"123456789\"\n") && clip.contains("path: 3421780262\n"));
    assert!(clip.contains("attribute: blendShape.browInnerUp\n") && clip.contains("value: 50\n"));
    line.options.full_weight = 1.0;
    assert!(line.export("anim").contains("value: 0.5\n"));
}

#[test]
#[ignore = "needs Python with unityparser"]
fn unityparser_reads_a_clip_that_plays_as_the_csv() {
    let folder = tempfile::tempdir().unwrap();
    let line = with_odd_names();
    let paths = ["anim", "csv"].map(|format| {
        let path = folder.path().join(format);
        std::fs::write(&path, line.export(format)).unwrap();
        path
    });
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/play_unity_clip.py");
    let output = Command::new("python3").arg(script).args(paths).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let found: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(found["name"], "1.0");
    assert_eq!(found["paths"], serde_json::json!([line.options.mesh_path]));
    assert_eq!(found["bindings_match"], true);
    assert_near(found["error"].as_f64().unwrap(), 0.0, 0.0051);
}

#[test]
fn a_short_live_link_file_passes_frame_30_so_that_unreal_takes_it_for_60_fps() {
    let line = Line::of("0\taa\n0.1\tsil\n");
    for fps in [3.0, 24.0, 30.0, 60.0] {
        let csv = line.export_for("livelink", Some(0.2), Some(fps));
        let frames = csv.lines().skip(1).map(|row| row[9..15].parse::<f64>().unwrap());
        assert_eq!(frames.filter(|&frame| frame > 30.0).count(), 1, "{fps} fps");
    }
}
