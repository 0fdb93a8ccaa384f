//! The promise of the `natural` preset: every p, b and m is visibly closed.

use std::ops::Range;

use mouthpiece_runtime::channel::Arkit::{self, *};
use mouthpiece_runtime::engine::{Evaluator, Expression, Frame, Inputs, LayerSource, Preset};
use mouthpiece_runtime::track::Viseme::{Aa, PP, Sil};
use mouthpiece_runtime::track::{Event, Track, Viseme};

use crate::{random_track, track};

fn is_closed(frame: &Frame) -> bool {
    let parting = [MouthFunnel, MouthLowerDownLeft, MouthLowerDownRight, MouthUpperUpLeft, MouthUpperUpRight];
    frame.value(JawOpen) <= 0.15
        && frame.value(JawOpen) - frame.value(MouthClose) <= 0.03
        && parting.iter().all(|&channel: &Arkit| frame.value(channel) <= 0.1)
}

fn conditions() -> impl Iterator<Item = (Preset, Inputs)> {
    let emotions = [Expression::Neutral, Expression::Surprised, Expression::Laughing];
    [0.2, 0.85, 1.5].into_iter().flat_map(move |intensity| {
        emotions.map(|emotion| {
            let mut preset = Preset::natural();
            preset.envelope.intensity = intensity;
            (preset, Inputs { emotion: LayerSource::Expression(emotion).into(), ..Inputs::default() })
        })
    })
}

/// The closed stretches, in milliseconds.
fn closed_spans(track: &Track, preset: &Preset, inputs: &Inputs) -> Vec<Range<u64>> {
    let mut evaluator = Evaluator::new(track, preset, inputs);
    let mut spans: Vec<Range<u64>> = Vec::new();
    for ms in 0..(track.settled_seconds() * 1000.0) as u64 {
        let frame = evaluator.at(ms as f64 / 1000.0);
        assert!(
            !preset.articulation.limit_mouth_close || frame.value(MouthClose) <= frame.value(JawOpen) + 0.05
        );
        match spans.last_mut() {
            Some(span) if is_closed(frame) && span.end + 1 == ms => span.end = ms,
            _ if is_closed(frame) => spans.push(ms..ms),
            _ => {}
        }
    }
    spans
}

/// How many of a track's closures are kept, and how many there are.
fn kept(track: &Track, preset: &Preset, inputs: &Inputs) -> (usize, usize) {
    let closed = closed_spans(track, preset, inputs);
    let sounds: Vec<_> = track
        .events()
        .windows(2)
        .filter(|pair| pair[0].viseme == PP && pair[1].sample > pair[0].sample)
        .collect();
    let is_kept = |pair: &&&[Event]| {
        closed
            .iter()
            .any(|ms| ms.end - ms.start >= 42 && ms.start < pair[1].sample && ms.end > pair[0].sample)
    };
    (sounds.iter().filter(is_kept).count(), sounds.len())
}

#[test]
fn every_closure_is_kept_at_any_intensity_and_under_an_open_mouth() {
    let first_sound = track(&[(0, PP), (15, Aa), (200, Sil)]);
    for (seed, (preset, inputs)) in conditions().enumerate() {
        assert_eq!(kept(&first_sound, &preset, &inputs), (1, 1));
        let (kept, all) =
            kept(&random_track(&mut fastrand::Rng::with_seed(seed as u64), 200), &preset, &inputs);
        assert!(kept == all && all > 3, "{kept} of {all}");
    }
}

#[test]
fn the_documented_values_and_engine_compatibility_lose_a_closure_under_an_open_mouth() {
    let line = track(&[(0, Aa), (300, PP), (320, Aa), (600, Sil)]);
    let laughing =
        Inputs { emotion: LayerSource::Expression(Expression::Laughing).into(), ..Inputs::default() };
    assert_eq!(kept(&line, &Preset::default(), &laughing), (0, 1));
    assert_eq!(kept(&line, &Preset { engine_compatible: true, ..Preset::natural() }, &laughing), (0, 1));
}

#[test]
fn a_short_vowel_between_closures_still_opens_and_closures_are_on_time() {
    for closure_ms in [20, 60, 120] {
        let second_ms = 620 + closure_ms;
        let line = track(&[
            (0, Aa),
            (500, PP),
            (500 + closure_ms, Aa),
            (second_ms, PP),
            (second_ms + closure_ms, Aa),
            (1500, Sil),
        ]);
        let mut evaluator = Evaluator::new(&line, &Preset::natural(), &Inputs::default());
        let widest = (500 + closure_ms..second_ms)
            .map(|ms| evaluator.at(ms as f64 / 1000.0).value(JawOpen))
            .fold(0.0, f32::max);
        assert!(widest >= 0.25, "{widest}");
        let closed = closed_spans(&line, &Preset::natural(), &Inputs::default())
            .into_iter()
            .find(|ms| ms.start > 400)
            .unwrap();
        // Real lips close, and part, a little before they are heard to.
        let early_ms = (500 + closure_ms / 2).checked_sub(closed.start.midpoint(closed.end));
        assert!(early_ms.is_some_and(|ms| ms <= 35), "{closed:?}");
    }
}

#[test]
fn intensity_zero_is_no_movement() {
    let mut preset = Preset::natural();
    preset.envelope.intensity = 0.0;
    let mut evaluator = Evaluator::new(&track(&[(0, Aa), (300, PP), (400, Aa)]), &preset, &Inputs::unacted());
    assert!(
        (0..100).all(|step| evaluator.at(f64::from(step) / 100.0).values.iter().all(|&value| value == 0.0))
    );
}

#[test]
#[ignore = "reads MOUTHPIECE_SHARED"]
fn real_speech_keeps_99_percent_of_its_closures() {
    let sets = std::path::PathBuf::from(std::env::var_os("MOUTHPIECE_SHARED").unwrap()).join("speech/sets");
    let files = ["english", "german"]
        .iter()
        .flat_map(|set| sets.join(set).read_dir().unwrap())
        .map(|entry| entry.unwrap().path());
    let read = |path| {
        let text = std::fs::read_to_string(path).unwrap();
        let event = |row: &str| {
            let cells: Vec<_> = row.split(['\t', ',']).collect();
            Event::new(
                (cells[0].parse::<f64>().unwrap() * 1000.0).round() as u64,
                Viseme::from_name(cells[2]).unwrap_or(Viseme::Kk),
                1.0,
            )
        };
        Track::new(1000, text.lines().map(event).collect()).unwrap()
    };
    let tracks: Vec<_> = files.filter(|path| path.extension().unwrap() == "ref").map(read).collect();
    for (preset, inputs) in conditions() {
        let (kept, all) = tracks
            .iter()
            .map(|track| kept(track, &preset, &inputs))
            .fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        println!("intensity {}, {:?}: {kept} of {all}", preset.envelope.intensity, inputs.emotion.source);
        assert!(all > 300 && kept * 100 >= all * 99);
    }
}

#[test]
fn a_clip_that_ends_soon_after_its_speech_ends_with_the_mouth_at_rest() {
    for silence_ms in [0, 40, 120, 300] {
        let mut line = track(&[(200, PP), (300, Aa), (700, Sil)]);
        line.end_sample = Some(700 + silence_ms);
        let mut evaluator = Evaluator::new(&line, &Preset::natural(), &Inputs::default());
        let jaw =
            Vec::from_iter((0..=700 + silence_ms).map(|ms| evaluator.at(ms as f64 / 1000.0).value(JawOpen)));
        assert!(jaw[500] > 0.3, "the vowel is kept");
        // At 24 frames a second, the last frame may be this early.
        assert!(jaw[jaw.len() - 42..].iter().all(|&open| open < 0.05), "after {silence_ms} ms");
        assert!(jaw[500..].array_windows().all(|[a, b]| (b - a).abs() < 0.01));
    }
}

#[test]
fn under_any_settings_the_mouth_comes_to_rest_in_a_long_pause() {
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut preset = Preset::natural();
        preset.envelope.intensity = 1.5 * rng.f64();
        preset.motion.blending = 2.0 * rng.f64();
        preset.motion.emphasis = 2.0 * rng.f64();
        preset.motion.parting = rng.f64();
        preset.motion.pause_ms = 1500.0 * rng.f64();
        preset.motion.prepare_ms = 600.0 * rng.f64();
        preset.motion.settle_ms = 600.0 * rng.f64();
        // A pause may be written as any number of rests.
        let rests = (0..rng.u64(1..40)).map(|index| (500 + 50 * index, Sil));
        let events: Vec<_> = [(200, Aa)].into_iter().chain(rests).chain([(3000, Aa), (3300, Sil)]).collect();
        let jaw = Evaluator::new(&track(&events), &preset, &Inputs::default()).at(1.75).value(JawOpen);
        assert!(jaw < 0.01, "seed {seed}: {jaw}");
    }
}
