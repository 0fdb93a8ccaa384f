//! Every option acts or is refused, and no format is written under another's ending.

use mouthpiece::engine::{EmotionCue, Expression, LayerSource};

use crate::support::*;

fn peak(csv: &str, channel: &str) -> f64 {
    let mut rows = csv.lines().map(|row| Vec::from_iter(row.split(',')));
    let column = rows.next().unwrap().iter().position(|name| *name == channel).unwrap();
    rows.map(|row| row[column].parse().unwrap()).fold(0.0, f64::max)
}

#[test]
fn emotion_strength_scales_a_projects_layer_and_its_cues() {
    let folder = Folder::new();
    folder.write_tone("a.wav", 1.0);
    let mut layered = folder.line("a.wav");
    let mut cued = layered.clone();
    layered.inputs.emotion = LayerSource::Expression(Expression::Surprised).into();
    cued.inputs.cues.add_emotion(EmotionCue { expression: Expression::Surprised, ..EmotionCue::default() });
    for line in [layered, cued] {
        folder.write_project("p.mouthpiece", vec![line]);
        let full = peak(&folder.run("export p.mouthpiece --acting none").done().out, "browInnerUp");
        let weak = peak(
            &folder.run("export p.mouthpiece --acting none --emotion-strength 0.3").done().out,
            "browInnerUp",
        );
        assert!(full > 0.2 && (weak / full - 0.3).abs() < 0.01, "{weak} of {full}");
    }
}

#[test]
fn an_option_that_would_do_nothing_is_refused() {
    let folder = Folder::new();
    folder.write("a.tsv", TRACK);
    folder.write("a.txt", "Hello.");
    folder.write_tone("a.wav", 0.5);
    folder.write_project("p.mouthpiece", vec![folder.line("a.wav")]);
    for (command, flag) in [
        ("export a.tsv --emotion-strength 0.3", "--emotion-strength"),
        ("export p.mouthpiece --emotion-strength 0.3", "--emotion-strength"),
        ("export a.tsv --format tsv --preset cartoon", "--preset"),
        ("export a.tsv --start-frame 1001", "--start-frame"),
        ("export a.tsv --tolerance 0.1", "--tolerance"),
        ("export a.tsv --format dat --mesh-path Head", "--mesh-path"),
        ("export a.tsv --min-hold 2", "--min-hold"),
        ("export a.tsv --line 1", "--line"),
        ("export a.tsv --channel 1", "--channel"),
        ("export a.tsv --text a.txt", "--text"),
        ("export a.wav --voice Ann", "--voice"),
        ("export p.mouthpiece --input-fps 12", "--input-fps"),
        ("analyze a.wav --method loudness --text a.txt", "--text"),
        ("analyze a.wav --method loudness --sidecar-text", "--sidecar-text"),
        ("render a.tsv -o out --turn 20", "--turn"),
        ("render a.tsv -o out --pose idle", "--pose"),
        ("render a.tsv -o out --line 1", "--line"),
        ("render a.tsv -o out.png --size 64", "--size"),
    ] {
        folder.run(command).failed(2, &format!("{flag} does nothing"));
    }
}

#[test]
fn an_ending_that_is_not_written_is_refused_with_the_choices() {
    let folder = Folder::new();
    folder.write("a.tsv", TRACK);
    for ending in ["fbx", "vrma", "MP4", "wav", "png", "mouthpiece"] {
        folder.run(&format!("export a.tsv -o x.{ending}")).failed(2, ".anim, .csv, .dat, .glb");
        folder.run(&format!("export a.tsv --format csv -o x.{ending}")).failed(2, "name it .csv");
        folder.run(&format!("export a.tsv a.tsv -o x.{ending}")).failed(2, "must be a folder");
    }
    for ending in ["m4v", "mov", "exr", "jpeg"] {
        folder.run(&format!("render a.tsv -o x.{ending}")).failed(2, "name a .png or an .mp4");
    }
    folder.run("render a.tsv --format sheet -o x.jpg").failed(1, "name it .png");
    assert_eq!(folder.files(""), ["a.tsv"]);
    folder.run("export a.tsv -o take.v2").done();
    folder.run("render a.tsv --size 16 --fps 8 -o shot.010").done();
}
