use mouthpiece_runtime::channel::Arkit::{JawOpen, MouthPressLeft};
use mouthpiece_runtime::engine::preset::EnvelopeSettings;
use mouthpiece_runtime::engine::{Evaluator, Inputs, Preset};
use mouthpiece_runtime::track::Viseme::{Aa, E, PP, Sil};
use mouthpiece_runtime::track::{Event, LineTiming, Track};

use crate::{assert_near, random_track, track};

/// The documented envelope at full intensity, with no look-ahead and no composition.
fn bare(edit: impl FnOnce(&mut EnvelopeSettings)) -> Preset {
    let mut preset = Preset { composition: None, ..Preset::default() };
    (preset.envelope.intensity, preset.envelope.compensate_lag) = (1.0, false);
    edit(&mut preset.envelope);
    preset
}

fn jaw(track: &Track, preset: &Preset, seconds: f64) -> f32 {
    Evaluator::new(track, preset, &Inputs::default()).at(seconds).value(JawOpen)
}

#[test]
fn a_cross_fade_starts_at_the_event_and_lasts_the_attack() {
    let track = track(&[(0, Aa), (1000, E), (2000, Sil)]);
    let preset = bare(|e| e.smoothing_per_s = 0.0);
    for (seconds, expected) in [(1.0, 0.72), (1.025, 0.55), (1.05, 0.38), (1.5, 0.38)] {
        assert_near(jaw(&track, &preset, seconds), expected);
    }
}

#[test]
fn smoothing_covers_63_percent_in_one_time_constant_and_closures_use_their_own_rate() {
    let preset = bare(|e| e.attack_decay_ms = 0.0);
    let risen = 1.0 - (-1.0f64).exp();
    assert_near(jaw(&track(&[(1000, Aa), (2000, Sil)]), &preset, 1.0 + 1.0 / 16.0), 0.72 * risen);
    let mut closing = Evaluator::new(&track(&[(1000, PP), (2000, Sil)]), &preset, &Inputs::default());
    assert_near(closing.at(1.0 + 1.0 / 60.0).value(MouthPressLeft), 0.45 * risen);
}

#[test]
fn intensity_and_event_weight_scale_the_pose() {
    let track = Track::new(1000, vec![Event::new(0, Aa, 0.5), Event::new(3000, Sil, 1.0)]).unwrap();
    assert_near(jaw(&track, &Preset::default(), 2.0), 0.72 * 0.4 * 0.5);
}

#[test]
fn only_the_last_shape_is_released_by_max_hold() {
    let cancelled = track(&[(0, E), (2000, Aa)]);
    let preset = bare(|e| e.smoothing_per_s = 0.0);
    for (seconds, expected) in [(1.9, 0.38), (2.4, 0.72), (2.45, 0.0)] {
        assert_near(jaw(&cancelled, &preset, seconds), expected);
    }
    assert_near(jaw(&cancelled, &bare(|e| e.max_hold_ms = 0.0), 100.0), 0.72);
}

#[test]
fn look_ahead_and_offsets_move_the_face_earlier() {
    let line = track(&[(1000, Aa), (1200, PP), (1300, Sil)]);
    let plain = |seconds| f64::from(jaw(&line, &bare(|_| ()), seconds));
    assert_near(jaw(&line, &bare(|e| e.compensate_lag = true), 1.0), plain(1.0875));
    assert_near(jaw(&line, &bare(|e| e.sync_offset_ms = 40.0), 1.0), plain(1.04));
    assert_eq!(EnvelopeSettings { smoothing_per_s: 0.0, ..Default::default() }.look_ahead_ms(), 25.0);

    let late = Inputs { timing: LineTiming { offset_ms: 300.0, rate: 2.0 }, ..Inputs::default() };
    let mut repaired = Evaluator::new(&track(&[(2300, Aa), (2700, PP), (2900, Sil)]), &bare(|_| ()), &late);
    assert_near(repaired.at(1.22).value(JawOpen), plain(1.22));
}

/// The page's description, stepped in 20 µs ticks.
fn stepped_jaw(track: &Track, preset: &Preset, until_ms: usize) -> Vec<f64> {
    const TICKS_PER_MS: usize = 50;
    let settings = &preset.envelope;
    let event_at =
        |tick: usize| track.index_at((tick as f64 + 0.5) / 50_000.0).map(|index| &track.events()[index]);
    let pose = |event: &Event| {
        preset.poses[event.viseme].get(&JawOpen.into()).map_or(0.0, |jaw| f64::from(jaw * event.weight))
    };
    let attack_ticks = settings.attack_decay_ms as usize * TICKS_PER_MS;
    let mut target = 0.0;
    let mut level = 0.0;
    let mut samples = Vec::new();
    for tick in 0..until_ms * TICKS_PER_MS {
        if tick % TICKS_PER_MS == 0 {
            samples.push(level);
        }
        let leaving = tick.checked_sub(attack_ticks).and_then(event_at).map_or(0.0, pose);
        target += (event_at(tick).map_or(0.0, pose) - leaving) / attack_ticks as f64;
        let closing = event_at(tick).is_some_and(|event| event.viseme.is_closure());
        level += (target - level)
            * if closing { settings.closure_smoothing_per_s } else { settings.smoothing_per_s }
            / 50_000.0;
    }
    samples
}

#[test]
fn the_closed_form_matches_a_finely_stepped_simulation() {
    for seed in 0..12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let preset = bare(|e| {
            (e.attack_decay_ms, e.max_hold_ms) = (rng.u8(5..150).into(), 0.0);
            (e.smoothing_per_s, e.closure_smoothing_per_s) = (rng.u8(4..=120).into(), rng.u8(4..=200).into());
        });
        let track = random_track(&mut rng, 50);
        let mut evaluator = Evaluator::new(&track, &preset, &Inputs::default());
        for (ms, expected) in stepped_jaw(&track, &preset, 6000).into_iter().enumerate() {
            let actual = f64::from(evaluator.at(ms as f64 / 1000.0).value(JawOpen));
            assert!((actual - expected).abs() < 2e-3, "seed {seed} at {ms} ms: {actual} is not {expected}");
        }
    }
}

#[test]
fn a_frame_has_the_same_bits_whether_played_or_sought_and_allocates_nothing() {
    for (seed, preset) in
        [Preset::default(), Preset::natural(), bare(|e| e.smoothing_per_s = 0.3)].iter().enumerate()
    {
        let mut rng = fastrand::Rng::with_seed(seed as u64);
        let mut evaluator = Evaluator::new(&random_track(&mut rng, 300), preset, &Inputs::default());
        let mut played: Vec<_> =
            (0..3600).map(|frame| f64::from(frame) / 120.0).map(|s| (s, evaluator.at(s).clone())).collect();
        rng.shuffle(&mut played);
        for (seconds, frame) in &played[..600] {
            assert!(assert_no_alloc::assert_no_alloc(|| evaluator.at(*seconds) == frame), "at {seconds} s");
        }
    }
}

#[test]
fn extreme_settings_and_times_give_values_in_range() {
    let mut rng = fastrand::Rng::with_seed(5);
    let track = random_track(&mut rng, 100);
    for _ in 0..200 {
        let mut extreme = |highest: f64| rng.choice([0.0, 1e-300, 1e-3, highest]).unwrap();
        let mut preset = Preset::natural();
        let envelope = &mut preset.envelope;
        (envelope.attack_decay_ms, envelope.max_hold_ms) = (extreme(2000.0), extreme(60_000.0));
        (envelope.smoothing_per_s, envelope.closure_smoothing_per_s) = (extreme(120.0), extreme(200.0));
        let mut evaluator = Evaluator::new(&track, &preset, &Inputs::default());
        for seconds in [f64::NAN, f64::NEG_INFINITY, -1.0, 0.0, 3.3, 1e300] {
            let values = evaluator.at(seconds).values.clone();
            assert!(
                values
                    .iter()
                    .zip(evaluator.channels())
                    .all(|(value, channel)| channel.kind().range().contains(value)),
                "{:?}",
                preset.envelope
            );
        }
    }
}
