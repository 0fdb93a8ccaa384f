//! The file in which a line goes to a game.

use mouthpiece_runtime::channel::Arkit;
use mouthpiece_runtime::engine::{Evaluator, Layer, LineFileError, LipSync, PlayableLine, Preset};

const VERSION_1: &str = include_str!("../../../../tests/fixtures/line-v1.mpline");
const VERSION_2: &str = include_str!("../../../../tests/fixtures/line-v2.mpline");

fn refusal(old: &str, new: &str) -> String {
    assert!(VERSION_1.contains(old), "{old}");
    PlayableLine::from_json(&VERSION_1.replacen(old, new, 1)).unwrap_err().to_string()
}

#[test]
fn a_version_1_file_plays_its_keys_take_and_blink() {
    let line = PlayableLine::from_json(VERSION_1).unwrap();
    let mut evaluator = Evaluator::new(&line.track, &Preset::natural(), &line.inputs);
    assert_eq!(evaluator.at(0.4).value(Arkit::JawOpen), 0.9);
    assert_eq!(evaluator.at(0.5).layers[Arkit::CheekPuff as usize][Layer::Custom], 0.5);
    let lids = (50..75).map(|step| evaluator.at(f64::from(step) / 100.0).value(Arkit::EyeBlinkLeft));
    assert!(lids.fold(0.0, f32::max) > 0.9);
}

#[test]
fn it_is_written_as_it_was_read() {
    let with_a_mark = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    assert_eq!(PlayableLine::from_json(&with_a_mark).unwrap().to_json(), VERSION_1);
}

#[test]
fn a_version_2_file_knows_its_recording() {
    let line = PlayableLine::from_json(VERSION_2).unwrap();
    assert_eq!(line.to_json(), VERSION_2);
    let recording = line.recording.unwrap();
    assert_eq!((recording.file.as_str(), recording.seconds), ("lo_take2.wav", 1.25));
}

#[test]
fn a_sound_of_another_length_is_another_take() {
    let line = PlayableLine::from_json(VERSION_2).unwrap();
    let fits = |sound_s| [false, true].map(|may_be_padded| line.check_sound(sound_s, may_be_padded).is_ok());
    assert_eq!(
        [1.2, 1.245, 1.255, 1.3, 1.45].map(fits),
        [[false; 2], [true; 2], [true; 2], [false, true], [false; 2]]
    );
    let refusal = line.check_sound(2.0, false).unwrap_err().to_string();
    assert!(refusal.contains("a take of 1.25 s, but the sound lasts 2.00 s"), "{refusal}");
}

#[test]
fn a_version_1_file_is_checked_by_its_track() {
    let mut line = PlayableLine::from_json(VERSION_1).unwrap();
    line.inputs.timing.offset_ms = -500.0;
    assert_eq!([0.4, 1.5, 3.0].map(|sound_s| line.check_sound(sound_s, false).is_ok()), [false, true, true]);
    line.inputs.timing.offset_ms = 0.0;
    assert_eq!([0.7, 1.0, 1.3].map(|sound_s| line.check_sound(sound_s, false).is_ok()), [false, true, false]);
}

#[test]
fn a_wrong_file_is_refused_with_its_cause() {
    for other in ["", "[]", "0.0\tsil\t1.0", r#"{"version": 1}"#] {
        assert_eq!(PlayableLine::from_json(other), Err(LineFileError::NotALine), "{other}");
    }
    assert!(refusal(r#"_line":1,"#, r#"_line":3,"more":0,"#).contains("version 3, from a newer Mouthpiece"));
    assert!(refusal(r#""oh""#, r#""zz""#).starts_with("events[2][1]: unknown variant `zz`"));
    assert!(refusal("0.75,", "7.5,").contains("a weight of 7.5"));
    assert!(refusal("[0.5,[1.0]]", "[0.5,[]]").contains("uneven"));
    assert!(refusal(r#""rate":1.0"#, r#""rate":0"#).contains("`rate` from 0.1 to 10"));
    assert!(refusal("false}]}", "fal").contains("line 2"));
}

#[test]
fn a_file_with_wild_numbers_is_refused_or_plays_a_finite_face() {
    let wild =
        ["0", "-1", "1e-320", "1e38", "-1e38", "1e308", "-1e308", "4294967295", "18446744073709551615"];
    let parts: Vec<_> = VERSION_1.split_inclusive([':', ',', '[']).collect();
    let mut player = LipSync::new(Preset::natural()).unwrap();
    let mut played = 0;
    for seed in 0..2000 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut mutate = |part: &&str| {
            let rest = part.trim_start_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
            let is_changed = rest.len() < part.len() && rng.u8(..20) == 0;
            if is_changed { format!("{}{rest}", wild[rng.usize(..wild.len())]) } else { part.to_string() }
        };
        let text: String = parts.iter().map(&mut mutate).collect();
        let Ok(line) = PlayableLine::from_json(&text) else { continue };
        played += 1;
        player.play_line(&line.track, line.inputs);
        for time_s in [0.0, 0.2, 0.4, 0.6, 3.0] {
            assert!(player.update_at(time_s, time_s).values.iter().all(|value| value.is_finite()), "{text}");
        }
    }
    assert!(played > 200, "{played}");
}

#[test]
fn a_line_that_is_dropped_takes_its_keys_and_layers_with_it() {
    let line = PlayableLine::from_json(VERSION_1).unwrap();
    let mut player = LipSync::new(Preset::natural()).unwrap();
    player.play_line(&line.track, line.inputs);
    assert_eq!(player.update_at(0.0, 0.35).value(Arkit::JawOpen), 0.9);

    player.drop_line(0.2);
    let halfway = player.update(0.1, 0).value(Arkit::JawOpen);
    assert!((0.4..0.5).contains(&halfway), "{halfway}");
    let frame = player.update(0.2, 0);
    assert!(frame.value(Arkit::JawOpen) < 0.01 && frame.value(Arkit::CheekPuff) == 0.0);
}
