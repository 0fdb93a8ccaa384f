use mouthpiece::analysis::loudness;
use mouthpiece::audio::Clip;
use mouthpiece::progress::Progress;
use mouthpiece::track::Track;

const RATE: u32 = 22_050;

/// Half a second of tone at each level in dB, over room tone at −60 dB.
fn analyse(levels_db: &[f32], gain: f32) -> Track {
    let mut rng = fastrand::Rng::with_seed(2);
    let tone = |level_db: &f32| {
        let amplitude = 10f32.powf(level_db / 20.0);
        (0..RATE / 2).map(move |frame| 0.9 * amplitude * (frame as f32 * 0.1).sin())
    };
    let samples: Vec<f32> =
        levels_db.iter().flat_map(tone).map(|sample| gain * (sample + 0.002 * (rng.f32() - 0.5))).collect();
    loudness::analyse(&mut Clip::from_mono(RATE, &samples).mono(), &Progress::default()).unwrap()
}

fn shape_at(track: &Track, seconds: f64) -> &str {
    track.events()[track.index_at(seconds).unwrap()].label.as_deref().unwrap()
}

#[test]
fn the_five_shapes_follow_loudness_at_any_gain() {
    for gain in [1.0, 0.2, 0.04] {
        let track = analyse(&[-99.0, -24.0, -14.0, -8.0, 0.0, -99.0], gain);
        let shapes = [0.25, 0.75, 1.25, 1.75, 2.25, 2.75].map(|seconds| shape_at(&track, seconds));
        assert_eq!(shapes, ["closed", "mid", "wide", "round", "open", "closed"], "gain {gain}");
        assert!((track.seconds(track.events()[1].sample) - 0.5).abs() <= 0.021);
    }
}

#[test]
fn silence_and_room_tone_stay_closed() {
    for gain in [0.0, 1.0, 100.0] {
        assert!(analyse(&[-200.0; 4], gain).events().iter().all(|event| event.is_rest()), "gain {gain}");
    }
}

#[test]
fn a_sound_that_runs_to_the_end_is_followed_by_rest() {
    let track = analyse(&[-99.0, 0.0], 1.0);
    assert_eq!((shape_at(&track, 0.99), shape_at(&track, 1.0)), ("open", "closed"));
}
