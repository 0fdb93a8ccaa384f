//! Trouble between the game and the monitor is counted, and never passes for a sync fault.

use mouthpiece::link::capture::Packet;
use mouthpiece::link::demo_game::Game;
use mouthpiece::link::diagnosis::Kind;
use mouthpiece::link::feed::{Body, Message};
use mouthpiece::link::monitor::Monitor;

use crate::{found, packets, play, random_game, seeds, watch};

#[test]
fn loss_copies_and_reordering_are_counted_exactly_and_find_nothing() {
    for (seed, mut rng) in seeds() {
        let sent = play(&random_game(&mut rng), 75.0, &mut rng);
        let mut arrived = sent[..40].to_vec();
        let mut lost = 0;
        let mut copies = 0;
        let mut swaps = 0;
        let mut burst = 0;
        for message in &sent[40..sent.len() - 1] {
            burst = if rng.u16(..2000) == 0 { 150 } else { u32::saturating_sub(burst, 1) };
            match rng.u8(..40) {
                fate if fate < 3 || burst > 0 => lost += 1,
                3 => {
                    arrived.extend([message.clone(), message.clone()]);
                    copies += 1;
                }
                4 if arrived[arrived.len() - 2].sequence != arrived[arrived.len() - 1].sequence => {
                    arrived.insert(arrived.len() - 1, message.clone());
                    swaps += 1;
                    arrived.push(message.clone());
                    copies += 1;
                }
                _ => arrived.push(message.clone()),
            }
        }
        arrived.extend(sent.last().cloned());
        let monitor = watch(&arrived);
        assert_eq!(found(&monitor), [], "seed {seed}");
        assert_eq!((monitor.counters.lost, monitor.counters.duplicated), (lost, copies), "seed {seed}");
        assert!((swaps / 2..=swaps).contains(&monitor.counters.reordered), "seed {seed}");
    }
}

#[test]
fn a_real_fault_is_still_found_through_loss() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut messages = play(&Game { stall_ms: 500.0, ..Game::default() }, 30.0, &mut rng);
    messages.retain(|message| message.sequence < 40 || rng.u8(..20) > 0);
    assert!(matches!(found(&watch(&messages))[..], [(Kind::Stall, 400.0..600.0)]));
}

#[test]
fn a_pause_is_no_stall_even_when_its_messages_are_lost() {
    let mut game = Game { stall_ms: 900.0, ..Game::default() };
    game.audio.jitter_ms = 0.0;
    let mut messages = play(&game, 8.0, &mut fastrand::Rng::with_seed(1));
    let position =
        |message: &Message| if let Body::Position { samples } = message.body { Some(samples) } else { None };
    let is_frozen = |samples: &i64| {
        *samples > 0 && messages.iter().filter(|m| position(m) == Some(*samples)).count() > 20
    };
    let frozen_at = messages.iter().filter_map(position).find(is_frozen);
    let first = messages.iter().position(|m| position(m) == frozen_at);
    let last = messages.iter().rposition(|m| position(m) == frozen_at);
    for (index, paused) in [(last, false), (first, true)] {
        messages.insert(
            index.unwrap() + 1,
            Message { body: Body::Pause(paused), ..messages[index.unwrap()].clone() },
        );
    }
    (0..).zip(&mut messages).for_each(|(sequence, message)| message.sequence = sequence);
    for lost in [&[][..], &[true], &[false], &[true, false]] {
        let arrived: Vec<_> = messages
            .iter()
            .filter(|m| !matches!(m.body, Body::Pause(paused) if lost.contains(&paused)))
            .cloned()
            .collect();
        assert_eq!(found(&watch(&arrived)), [], "losing {lost:?}");
    }
}

#[test]
fn joining_late_or_missing_the_clock_finds_nothing() {
    let messages = play(&Game::default(), 8.0, &mut fastrand::Rng::with_seed(1));
    assert_eq!(found(&watch(&messages[100..])), []);
    for missing in 0..4 {
        assert_eq!(
            found(&watch(&[&messages[..missing], &messages[missing + 1..]].concat())),
            [],
            "without message {missing}"
        );
    }
}

#[test]
fn a_game_that_starts_again_is_followed() {
    let mut rng = fastrand::Rng::with_seed(3);
    let runs = [
        play(&Game::default(), 3.0, &mut rng),
        play(&Game { stall_ms: 500.0, ..Game::default() }, 8.0, &mut rng),
    ];
    let monitor = watch(&runs.concat());
    assert!(
        matches!(found(&monitor)[..], [(Kind::Stall, _)]) && monitor.counters.troubles().is_empty(),
        "{:?}",
        monitor.counters
    );
}

#[test]
fn damaged_packets_never_crash_it() {
    for (_, mut rng) in seeds() {
        let mut monitor = Monitor::default();
        for packet in packets(&play(&Game::default(), 4.0, &mut rng)) {
            let mut bytes = packet.bytes.to_vec();
            match rng.u8(..8) {
                0 => bytes.truncate(rng.usize(..bytes.len())),
                1 => bytes[rng.usize(..packet.bytes.len().min(200))] = rng.u8(..),
                _ => {}
            }
            monitor.take_packet(&Packet { bytes: bytes.into(), ..packet });
        }
        monitor.finish();
        assert!(
            monitor.counters.malformed > 20 && monitor.findings().all(|finding| finding.value.is_finite())
        );
    }
}

#[test]
fn oversized_packets_and_a_65th_agent_are_refused() {
    let message = |agent: String| Message {
        agent: agent.into(),
        time_s: 0.0,
        time_step_s: 0.0,
        turn: 1,
        sequence: 0,
        body: Body::End,
    };
    let nest = |inner: Vec<u8>, _| {
        [&b"#bundle\0\0\0\0\0\0\0\0\x01"[..], &(inner.len() as u32).to_be_bytes(), &inner].concat()
    };
    let oversized = [
        vec![7; 60_000],
        (0..3000).fold(message("deep".into()).encode(), nest),
        message("x".repeat(5000)).encode(),
    ];
    let mut monitor = Monitor::default();
    for bytes in
        oversized.into_iter().chain((0..65).map(|index| nest(message(format!("npc {index}")).encode(), 0)))
    {
        monitor.take_packet(&Packet { arrival_s: 0.0, bytes: bytes.into() });
    }
    assert_eq!((monitor.counters.oversized, monitor.counters.refused, monitor.agents().len()), (3, 1, 64));
}
