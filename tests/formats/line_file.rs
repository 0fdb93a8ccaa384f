//! The line file as the studio writes and opens it. The runtime's tests have its layout.

use mouthpiece::engine::{Expression, LayerSource, PlayableLine};
use mouthpiece::formats;

use crate::support::{Line, import, listed, track_of};

#[test]
fn a_game_reads_the_track_and_the_inputs_that_were_exported() {
    let mut line = Line::of("0.1\tPP\t1\n0.2\taa\t0.5\n0.5\tsil\t1\n");
    line.inputs.emotion.source = LayerSource::Expression(Expression::Happy);
    line.inputs.acting.seed = 3;
    let read = PlayableLine::from_json(&line.export("mpline")).unwrap();
    assert_eq!(read, PlayableLine { track: line.track, inputs: line.inputs, recording: None });
}

#[test]
fn it_names_its_recording_and_knows_another_take() {
    let mut line = Line::of("0.1\taa\t1\n0.5\tsil\t1\n");
    line.options.sound_file = "hello_2.wav".into();
    let read = PlayableLine::from_json(&line.export_for("mpline", Some(0.8), None)).unwrap();
    assert!(read.check_sound(0.8, false).is_ok() && read.check_sound(0.85, false).is_err());
    assert_eq!(read.recording.unwrap().file, "hello_2.wav");
}

#[test]
fn the_studio_opens_its_track_and_says_what_it_leaves() {
    let text = include_str!("../fixtures/line-v1.mpline");
    let opened = import(text);
    assert!(opened.warnings[0].starts_with("only its track is read"));
    assert_eq!(listed(&track_of(opened)), "0 sil, 100 nn, 200 oh, 600 sil");
    assert!(formats::read_bytes(&text.as_bytes()[..200]).is_err());
}
