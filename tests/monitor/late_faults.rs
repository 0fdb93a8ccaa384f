//! Faults that begin, change or end in the middle of a session.

use mouthpiece::link::demo_game::Game;
use mouthpiece::link::diagnosis::Kind;
use mouthpiece::link::feed::{Body, Message};

use crate::{found, play, play_changing, random_game, seeds, watch};

/// The fault must be the only finding, within 20%, and start within `slack_s` of `start_s` into the session.
fn mismatch(messages: &[Message], kind: Kind, value: f64, start_s: f64, slack_s: f64) -> Option<String> {
    let monitor = watch(messages);
    let findings: Vec<_> = monitor
        .findings()
        .map(|finding| (finding.kind, finding.value, finding.game_time_s - messages[0].time_s))
        .collect();
    let tolerance = if kind == Kind::SampleRate { 0.005 } else { 0.2 };
    let is_named = matches!(findings[..], [(only, size, from_s)]
        if only == kind && (size / value - 1.0).abs() <= tolerance && (from_s - start_s).abs() <= slack_s);
    (!is_named).then(|| format!("{value} from {start_s:.1} s gave {findings:?}"))
}

/// `inject` switches a fault on after some healthy play, and gives the value that should be found.
fn assert_named_within(
    seconds: f64,
    kind: Kind,
    slack_s: f64,
    inject: impl Fn(&mut Game, &mut fastrand::Rng) -> f64,
) {
    let mut faults = Vec::new();
    for (seed, mut rng) in seeds() {
        let healthy = random_game(&mut rng);
        let mut faulty = healthy.clone();
        let value = inject(&mut faulty, &mut rng);
        let start_s = 40.0 + 20.0 * rng.f64();
        let game_at = |time_s| if time_s < start_s { &healthy } else { &faulty };
        let messages = play_changing(game_at, start_s + seconds, &mut rng);
        let fault = mismatch(&messages, kind, value, start_s, slack_s);
        faults.extend(fault.map(|fault| format!("seed {seed}: {fault} in {faulty:?}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_face_that_falls_out_of_step() {
    assert_named_within(15.0, Kind::FaceOffset, 5.0, |game, rng| {
        game.face_lag_ms = rng.choice([-200.0, -90.0, 120.0, 250.0]).unwrap();
        game.face_lag_ms
    });
}

#[test]
fn jitter_that_sets_in() {
    assert_named_within(15.0, Kind::Jitter, 5.0, |game, rng| {
        game.audio.jitter_ms = rng.u8(20..40).into();
        game.audio.jitter_ms
    });
}

#[test]
fn drift_that_sets_in_is_named_after_its_minute() {
    assert_named_within(85.0, Kind::Drift, 11.0, |game, rng| {
        game.audio.drift_ms_per_min = rng.choice([-200.0, -120.0, 120.0, 200.0]).unwrap();
        game.audio.drift_ms_per_min
    });
}

#[test]
fn a_rate_that_goes_wrong_in_mid_turn_with_no_jump() {
    for (seed, mut rng) in seeds() {
        let start_s = 43.0 + 3.0 * rng.f64();
        let mut messages = play(&random_game(&mut rng), start_s + 15.0, &mut rng);
        // The game's time stretching is the same, to the monitor, as its audio slowing down.
        let change_s = messages[0].time_s + start_s;
        for message in &mut messages {
            message.time_s += (message.time_s - change_s).max(0.0) * (48_000.0 / 44_100.0 - 1.0);
        }
        assert_eq!(mismatch(&messages, Kind::SampleRate, 22_050.0, start_s, 7.0), None, "seed {seed}");
    }
}

#[test]
fn a_wrong_rate_is_dated_from_its_start_though_its_first_turns_were_slower_still() {
    for (seed, mut rng) in seeds() {
        let mut messages = play(&random_game(&mut rng), 45.0, &mut rng);
        let start_s = messages[0].time_s;
        for message in &mut messages {
            let elapsed_s = message.time_s - start_s;
            message.time_s = start_s + (elapsed_s + 0.04 * elapsed_s.min(16.0)) * 48_000.0 / 44_100.0;
        }
        assert_eq!(mismatch(&messages, Kind::SampleRate, 22_050.0, 0.0, 4.0), None, "seed {seed}");
    }
}

#[test]
fn a_lag_that_ends_stays_on_record_until_another_begins() {
    let games = [0.0, 200.0, 0.0, 100.0].map(|face_lag_ms| Game { face_lag_ms, ..Game::default() });
    let session = |seconds| {
        play_changing(|time_s| &games[(time_s / 20.0) as usize], seconds, &mut fastrand::Rng::with_seed(1))
    };
    assert_eq!(mismatch(&session(59.0), Kind::FaceOffset, 200.0, 20.0, 4.0), None);
    assert!(watch(&session(59.0)).findings().all(|finding| finding.message.contains("until")));
    assert_eq!(mismatch(&session(75.0), Kind::FaceOffset, 100.0, 60.0, 4.0), None);
}

#[test]
fn a_step_in_latency_is_a_finding_only_if_the_game_does_not_state_it() {
    let speakers = Game::default();
    let mut headset = Game::default();
    headset.audio.latency_ms += 157.0;
    let game_at = |time_s| if time_s < 22.0 { &speakers } else { &headset };
    let mut messages = play_changing(game_at, 45.0, &mut fastrand::Rng::with_seed(1));
    assert_eq!(found(&watch(&messages)), []);

    let mut stated_turn = None;
    messages.retain(|message| {
        !matches!(message.body, Body::Clock { .. }) || stated_turn.replace(message.turn) != Some(message.turn)
    });
    for (sequence, message) in (0..).zip(&mut messages) {
        message.sequence = sequence;
    }
    assert_eq!(mismatch(&messages, Kind::FaceOffset, 157.0, 22.0, 4.0), None);
}

#[test]
fn a_clean_report_says_when_drift_has_not_been_judged() {
    for (seconds, is_noted) in [(46.0, true), (80.0, false)] {
        let monitor = watch(&play(&Game::default(), seconds, &mut fastrand::Rng::with_seed(1)));
        let notes = monitor.agents()["npc"].notes();
        assert_eq!(notes.iter().any(|note| note.starts_with("Drift")), is_noted, "after {seconds} s");
    }
}
