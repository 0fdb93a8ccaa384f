use mouthpiece::analysis::loudness;
use mouthpiece::analysis::sync::{Measurement, measure};
use mouthpiece::track::{Event, LineTiming};

use super::*;

pub fn retimed(track: &Track, timing: LineTiming) -> Track {
    let moved = |event: &Event| Event {
        sample: track.sample_at(timing.track_seconds(track.seconds(event.sample))),
        ..event.clone()
    };
    Track::new(track.sample_rate(), track.events().iter().map(moved).collect()).unwrap()
}

pub fn measured(samples: &[f32], track: &Track) -> Measurement {
    measure(&mut Clip::from_mono(RATE, samples).mono(), track, 0, &Progress::default()).unwrap()
}

#[test]
fn offsets_and_drift_are_found_and_named() {
    let samples = [vec![0.0; 2 * RATE as usize], line()].concat();
    let track = hear(&samples, Some(TEXT)).track;
    for (offset_ms, rate, cause) in [
        (0.0, 1.0, "in sync, and does not drift"),
        (-1987.0, 1.0, "ms early"),
        (1996.0, 1.0, "ms late"),
        (120.0, 48.0 / 44.1, "counted at 48 kHz and read at 44.1 kHz"),
        (-45.0, 0.8, "counted at 24 fps and read at 30 fps"),
        (0.0, 2.0, "counted at 60 fps and read at 30 fps"),
        (300.0, 1.065, "stretched"),
    ] {
        let found = measured(&samples, &retimed(&track, LineTiming { offset_ms, rate }));
        assert!(found.confident && found.summary().contains(cause), "{}", found.summary());
        assert!((found.timing.offset_ms - offset_ms).abs() < 10.0, "{found:?}");
        assert!((found.timing.rate - rate).abs() < 0.001, "{found:?}");
    }
}

#[test]
fn a_slow_drift_shows_in_a_long_take() {
    let samples = line().repeat(12);
    let timing = LineTiming { offset_ms: 250.0, rate: 1.001 };
    let found = measured(&samples, &retimed(&hear(&samples, None).track, timing));
    assert!(
        found.summary().contains("23.976 fps") && (found.timing.offset_ms - 250.0).abs() < 10.0,
        "{found:?}"
    );
}

#[test]
fn a_loudness_track_is_measured_too() {
    let samples = line().repeat(2);
    let track = loudness::analyse(&mut Clip::from_mono(RATE, &samples).mono(), &Progress::default()).unwrap();
    let found = measured(&samples, &retimed(&track, LineTiming { offset_ms: 400.0, rate: 1.0 }));
    assert!(
        found.confident && found.cause.is_none() && (found.timing.offset_ms - 400.0).abs() < 20.0,
        "{found:?}"
    );
}

#[test]
fn unrelated_and_empty_tracks_are_not_trusted() {
    let line = line();
    let track = hear(&line, None).track;
    assert!(!measured(&line, &Track::default()).confident);
    assert!(!measured(&[0.0; 48_000], &track).confident);
    assert!(!measured(&[], &track).confident);
    for seed in 0..5 {
        // The same pauses, with other shapes between them.
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut scramble = |event: &Event| {
            Event::new(event.sample, Viseme::ALL[if event.is_rest() { 0 } else { rng.usize(1..15) }], 1.0)
        };
        let found =
            measured(&line, &Track::new(RATE, track.events().iter().map(&mut scramble).collect()).unwrap());
        assert!(found.summary().starts_with("Not confident"), "{found:?}");
    }
}
