use mouthpiece::channel::Arkit;
use mouthpiece::link::demo_game::Game;
use mouthpiece::link::diagnosis::Kind;
use mouthpiece::link::feed::{Body, Message};
use mouthpiece::link::monitor::Monitor;

use crate::{found, play, random_game, seeds, watch, watch_with};

/// `inject` switches a fault on, and gives the value that should be found. The fault must be the
/// only finding, within 20%, and its suggested setting must clear it.
fn assert_named(kind: Kind, seconds: f64, inject: impl Fn(&mut Game, &mut fastrand::Rng) -> f64) {
    let mut faults = Vec::new();
    for (seed, mut rng) in seeds() {
        let mut game = random_game(&mut rng);
        let expected = inject(&mut game, &mut rng);
        let messages = play(&game, seconds, &mut rng);
        let monitor = watch(&messages);
        let tolerance = if kind == Kind::SampleRate { 0.003 } else { 0.2 };
        if !matches!(found(&monitor)[..], [(only, value)] if only == kind && (value / expected - 1.0).abs() <= tolerance)
        {
            faults.push(format!("seed {seed}: {expected} gave {:?} in {game:?}", found(&monitor)));
        } else if let Some(remedy) = monitor.findings().find_map(|finding| finding.remedy) {
            let treated = watch_with(Monitor::new(None, vec![("npc".into(), remedy)]), &messages);
            faults.extend(
                found(&treated)
                    .first()
                    .map(|left| format!("seed {seed}: {remedy} left {left:?} in {game:?}")),
            );
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn either_way(rng: &mut fastrand::Rng, lowest: u16, highest: u16) -> f64 {
    f64::from(rng.u16(lowest..highest)) * if rng.bool() { 1.0 } else { -1.0 }
}

#[test]
fn healthy_games_give_no_finding() {
    for (seed, mut rng) in seeds() {
        let game = random_game(&mut rng);
        assert_eq!(found(&watch(&play(&game, 90.0, &mut rng))), [], "seed {seed}: {game:?}");
    }
}

#[test]
fn a_wrong_sample_rate() {
    assert_named(Kind::SampleRate, 15.0, |game, rng| {
        game.rate_error_percent = rng.choice([-50.0, -8.125, -2.0, 1.5, 8.84, 100.0]).unwrap();
        240.0 * (100.0 + game.rate_error_percent)
    });
}

#[test]
fn drift() {
    assert_named(Kind::Drift, 90.0, |game, rng| {
        game.audio.drift_ms_per_min = either_way(rng, 60, 300);
        game.audio.drift_ms_per_min
    });
}

#[test]
fn jitter() {
    assert_named(Kind::Jitter, 20.0, |game, rng| {
        game.audio.jitter_ms = rng.u8(15..40).into();
        game.audio.jitter_ms
    });
}

#[test]
fn a_stall() {
    assert_named(Kind::Stall, 15.0, |game, rng| {
        game.stall_ms = f64::from(rng.u16(200..1200)).max(game.audio.buffer_frames / 6.0);
        game.stall_ms
    });
}

#[test]
fn late_visemes() {
    // A batch can only be sent on a frame, so it is on average half a frame later than asked.
    assert_named(Kind::LateVisemes, 8.0, |game, rng| {
        game.late_visemes_ms = rng.u16(120..600).into();
        game.late_visemes_ms + 500.0 / game.fps
    });
}

#[test]
fn a_face_that_is_early_or_late() {
    assert_named(Kind::FaceOffset, 15.0, |game, rng| {
        game.face_lag_ms = either_way(rng, 65.max(game.audio.buffer_frames as u16 / 24 + 25), 300);
        game.face_lag_ms
    });
}

#[test]
fn a_mouth_stuck_open() {
    assert_named(Kind::StuckMouth, 15.0, |game, rng| {
        game.stuck_ms = rng.u16(900..3000).into();
        game.stuck_ms
    });
}

fn edited(game: &Game, seconds: f64, mut edit: impl FnMut(&mut Message)) -> Monitor {
    let mut messages = play(game, seconds, &mut fastrand::Rng::with_seed(1));
    messages.iter_mut().for_each(&mut edit);
    watch(&messages)
}

#[test]
fn noise_on_top_of_large_steps_is_measured_beyond_them() {
    for (buffer_frames, noise_ms, expected) in
        [(2048.0, 3.0, None), (2048.0, 18.0, Some(18.0)), (1024.0, 14.0, Some(14.0))]
    {
        let mut game = Game::default();
        let mut rng = fastrand::Rng::with_seed(4);
        game.audio.buffer_frames = buffer_frames;
        game.audio.jitter_ms = 0.0;
        let monitor = edited(&game, 30.0, |message| {
            if let Body::Position { samples: samples @ 1.. } = &mut message.body {
                *samples += (24.0 * noise_ms * 12f64.sqrt() * (rng.f64() - 0.5)) as i64;
            }
        });
        match (&found(&monitor)[..], expected) {
            ([], None) => {}
            ([(Kind::Jitter, ms)], Some(expected)) if (ms / expected - 1.0).abs() < 0.2 => {}
            (other, _) => panic!("{noise_ms} ms on {buffer_frames} frames gave {other:?}"),
        }
    }
}

#[test]
fn the_face_is_timed_whatever_its_gain() {
    let monitor = edited(&Game { face_lag_ms: 100.0, ..Game::default() }, 15.0, |message| {
        if let Body::Weights(weights) = &mut message.body {
            weights.iter_mut().for_each(|(_, value)| *value *= 0.2);
        }
    });
    assert!(matches!(found(&monitor)[..], [(Kind::FaceOffset, 90.0..110.0)]), "{:?}", found(&monitor));
}

#[test]
fn a_replay_with_the_sync_offset_moves_the_applied_face_onto_the_expected_one() {
    let distance = |monitor: &Monitor| -> f32 {
        let history = monitor.agents()["npc"].history();
        let moments = (50..400).map(|step| history.moment_at(f64::from(step) * 0.02).unwrap());
        let jaws = moments.map(|moment| [moment.applied.unwrap(), moment.expected]);
        jaws.map(|[applied, expected]| (applied.value(Arkit::JawOpen) - expected.value(Arkit::JawOpen)).abs())
            .sum()
    };
    for face_lag_ms in [120.0, -120.0] {
        let messages = play(&Game { face_lag_ms, ..Game::default() }, 9.0, &mut fastrand::Rng::with_seed(1));
        let recorded = watch(&messages);
        let remedy = recorded.findings().find_map(|finding| finding.remedy).unwrap();
        let treated = watch_with(Monitor::new(None, vec![("npc".into(), remedy)]), &messages);
        let [before, after] = [&recorded, &treated].map(distance);
        assert!(after < 0.3 * before, "{face_lag_ms} ms: {before} became {after}");
    }
}

#[test]
fn a_float_clock_that_has_grown_coarse_is_no_fault() {
    for uptime_s in [1e5, 1e6] {
        let monitor = edited(&Game::default(), 30.0, |message| {
            let time_s = (message.time_s + uptime_s) as f32;
            message.time_s = time_s.into();
            message.time_step_s = (time_s.next_up() - time_s).into();
        });
        assert_eq!(found(&monitor), [], "after {uptime_s} s");
    }
}

#[test]
fn a_voice_with_no_visemes_is_pointed_out() {
    let monitor = edited(&Game::default(), 5.0, |message| {
        if let Body::Visemes(events) = &mut message.body {
            events.clear();
        }
    });
    assert!(monitor.agents()["npc"].notes()[0].contains("the voice sends none"));
}

#[test]
fn a_stall_is_found_under_noise_and_when_nothing_is_sent_during_it() {
    let mut game = Game { stall_ms: 400.0, ..Game::default() };
    game.audio.jitter_ms = 0.0;
    let mut rng = fastrand::Rng::with_seed(4);
    let noisy = edited(&game, 30.0, |message| {
        if let Body::Position { samples: samples @ 1.. } = &mut message.body {
            *samples += rng.i64(-150..150);
        }
    });
    let mut on_change = play(&game, 30.0, &mut fastrand::Rng::with_seed(1));
    let mut last = None;
    on_change.retain(|message| !matches!(message.body, Body::Position { samples } if last.replace(samples) == Some(samples)));
    (0..).zip(&mut on_change).for_each(|(sequence, message)| message.sequence = sequence);
    for monitor in [noisy, watch(&on_change)] {
        assert!(matches!(found(&monitor)[..], [(Kind::Stall, 350.0..450.0)]), "{:?}", found(&monitor));
    }
}
