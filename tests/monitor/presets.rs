//! The expected face is that of the preset which the game plays.

use mouthpiece::channel::Arkit;
use mouthpiece::engine::preset::Part;
use mouthpiece::engine::{Inputs, LipSync, Preset};
use mouthpiece::link::feed::{Body, Message};
use mouthpiece::link::monitor::{ExpectedPreset, Monitor};
use mouthpiece::project::Line;

use crate::packets;

/// The demo line on a perfect clock. `said` is what the game says of its preset.
fn game(preset: Preset, said: Vec<Body>) -> Vec<Message> {
    let track = Line::demo().track;
    let mut player = LipSync::new(preset).unwrap();
    player.play_line(&track, Inputs::unacted());
    let mut bodies = vec![(0.0, Body::Turn { sample_rate: track.sample_rate() })];
    bodies.extend(said.into_iter().chain(Body::of_events(track.events())).map(|body| (0.0, body)));
    for time_s in (0..400).map(|frame| f64::from(frame) / 50.0) {
        let jaw_open = player.update_at(time_s, time_s).value(Arkit::JawOpen);
        bodies.push((time_s, Body::Position { samples: track.sample_at(time_s) as i64 }));
        bodies.push((time_s, Body::Weights(vec![(Arkit::JawOpen, jaw_open)])));
    }
    let message = |(sequence, (time_s, body))| Message {
        agent: "npc".into(),
        time_s,
        time_step_s: 0.0,
        turn: 1,
        sequence,
        body,
    };
    (0..).zip(bodies).map(message).collect()
}

fn watch_packets(mut monitor: Monitor, messages: &[Message]) -> Monitor {
    for packet in packets(messages) {
        assert!(packet.bytes.len() <= 9216, "macOS sends no larger datagram");
        monitor.take_packet(&packet);
    }
    monitor.finish();
    monitor
}

/// The mean gap between the applied jaw and the expected one.
fn gap(monitor: &Monitor) -> f32 {
    let history = monitor.agents()["npc"].history();
    let gap_at = |frame: u16| {
        let moment = history.moment_at(f64::from(frame) / 50.0).unwrap();
        (moment.applied.unwrap().value(Arkit::JawOpen) - moment.expected.value(Arkit::JawOpen)).abs()
    };
    (25..400).map(gap_at).sum::<f32>() / 375.0
}

fn tuned() -> (Preset, Vec<Body>) {
    let mut preset = Preset::natural();
    preset.envelope.intensity = 0.5;
    let parts = Body::of_preset(&preset.to_json(Part::Whole));
    assert!(parts.len() > 1);
    (preset, parts)
}

#[test]
fn a_game_is_compared_with_the_preset_that_it_names_or_sends() {
    let shipped = |name| (Preset::shipped(name).unwrap(), Body::of_preset(name));
    let cases =
        [(shipped("natural"), "natural"), (shipped("Cartoon"), "cartoon"), (tuned(), "its own preset")];
    for ((preset, said), name) in cases {
        let monitor = watch_packets(Monitor::default(), &game(preset, said));
        assert_eq!(monitor.agents()["npc"].preset().name, name);
        assert!(gap(&monitor) < 0.005, "{name}: {}", gap(&monitor));
    }
}

#[test]
fn without_a_whole_and_readable_preset_reference_is_assumed_and_that_is_said() {
    let mut with_a_lost_part = game(Preset::default(), tuned().1);
    with_a_lost_part.remove(1);
    let cases = [
        (game(Preset::default(), Vec::new()), "No /preset"),
        (with_a_lost_part, "No /preset"),
        (game(Preset::default(), Body::of_preset("nautral")), "/preset cannot be read"),
    ];
    for (messages, note) in cases {
        let monitor = watch_packets(Monitor::default(), &messages);
        assert!(monitor.agents()["npc"].notes().iter().any(|each| each.contains(note)), "{note}");
        assert!(gap(&monitor) < 0.005, "{note}: {}", gap(&monitor));
    }
}

#[test]
fn the_users_choice_holds_whatever_the_game_says() {
    let chosen = ExpectedPreset::new("natural", Preset::natural()).unwrap();
    let (preset, said) = tuned();
    let monitor = watch_packets(Monitor::new(Some(chosen), Vec::new()), &game(preset, said));
    assert_eq!(monitor.agents()["npc"].preset().name, "natural");
    assert!(gap(&monitor) > 0.03, "{}", gap(&monitor));
}
