//! The game monitor: diagnosis, network trouble, captures, senders and streams.

mod captures;
mod diagnosis;
mod late_faults;
mod live_link;
mod network;
mod presets;
mod senders;
mod standing;
mod streams;

use mouthpiece::link::capture::Packet;
use mouthpiece::link::demo_game::{Game, Speaker};
use mouthpiece::link::diagnosis::Kind;
use mouthpiece::link::feed::Message;
use mouthpiece::link::monitor::Monitor;
use mouthpiece::project::Line;

/// A healthy game with its own buffer size, frame rate and lead.
fn random_game(rng: &mut fastrand::Rng) -> Game {
    let mut game = Game {
        fps: rng.choice([24.0, 30.0, 50.0, 60.0, 72.0, 90.0, 120.0, 144.0]).unwrap(),
        ..Game::default()
    };
    game.audio.buffer_frames =
        rng.choice([128.0, 240.0, 256.0, 441.0, 512.0, 800.0, 1024.0, 2048.0]).unwrap();
    game.audio.lead_ms = rng.choice([0.0, 342.0]).unwrap();
    game.audio.jitter_ms = rng.choice([0.0, 0.0, 2.0]).unwrap();
    game
}

/// Half of the games have uneven frames, with now and then a long hitch.
fn play(game: &Game, seconds: f64, rng: &mut fastrand::Rng) -> Vec<Message> {
    play_changing(|_| game, seconds, rng)
}

/// `game_at` gives the game's settings at each time since it began.
fn play_changing<'a>(
    game_at: impl Fn(f64) -> &'a Game,
    seconds: f64,
    rng: &mut fastrand::Rng,
) -> Vec<Message> {
    let mut speaker = Speaker::new("npc", &Line::demo().track, rng.u64(..));
    let is_uneven = rng.bool();
    let mut messages = Vec::new();
    let mut time_s = 0.0;
    let start_s = 5000.0 * rng.f64();
    while time_s < seconds {
        let game = game_at(time_s);
        messages.extend(speaker.step(game, start_s + time_s));
        let unevenness = if rng.u16(..1500) == 0 { 0.2 * game.fps } else { 0.7 + 0.6 * rng.f64() };
        time_s += if is_uneven { unevenness } else { 1.0 } / game.fps;
    }
    messages
}

fn packets(messages: &[Message]) -> Vec<Packet> {
    messages
        .iter()
        .map(|message| Packet {
            arrival_s: message.time_s - messages[0].time_s,
            bytes: message.encode().into(),
        })
        .collect()
}

fn watch_with(mut monitor: Monitor, messages: &[Message]) -> Monitor {
    messages
        .iter()
        .enumerate()
        .for_each(|(index, message)| monitor.take_decoded(index as f64 / 200.0, [Ok(message.clone())]));
    monitor.finish();
    monitor
}

fn watch(messages: &[Message]) -> Monitor {
    watch_with(Monitor::default(), messages)
}

fn found(monitor: &Monitor) -> Vec<(Kind, f64)> {
    monitor.findings().map(|finding| (finding.kind, finding.value)).collect()
}

/// How many seeds a property is tried on; `MOUTHPIECE_SEEDS` asks for more.
fn seeds() -> impl Iterator<Item = (u64, fastrand::Rng)> {
    (0..std::env::var("MOUTHPIECE_SEEDS").map_or(8, |seeds| seeds.parse().unwrap()))
        .map(|seed| (seed, fastrand::Rng::with_seed(seed)))
}
