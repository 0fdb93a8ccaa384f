//! 64 agents at 120 Hz with 52 weights each into the real window, and memory over a simulated 8 hours.

mod support;
#[path = "support/window.rs"]
mod window;

use std::net::UdpSocket;
use std::time::{Duration, Instant};

use mouthpiece::link::capture::Packet;
use mouthpiece::link::demo_game::{Game, Speaker};
use mouthpiece::link::listener::SharedSession;
use mouthpiece::link::monitor::Monitor;
use mouthpiece::project::Line;
use mouthpiece::studio::{Command, MonitorCommand};
use support::{memory_mb, percentile, report};

const SECONDS: u32 = 30;

fn speakers(count: u64) -> Vec<Speaker> {
    (0..count).map(|index| Speaker::new(&format!("npc {index}"), &Line::demo().track, index)).collect()
}

fn a_crowd() {
    let game = Game { fps: 120.0, ..Game::default() };
    let mut speakers = speakers(64);
    // Encoded beforehand: a real game does that work on its own cores.
    let frame = |number| {
        speakers
            .iter_mut()
            .flat_map(|speaker| speaker.step(&game, f64::from(number) / 120.0))
            .map(|m| m.encode())
            .collect()
    };
    let frames: Vec<Vec<Vec<u8>>> = (0..120 * SECONDS).map(frame).collect();
    let sent = frames.iter().map(Vec::len).sum::<usize>() as u64;

    let mut window = window::Window::new();
    window.settle();
    window.app.studio.send(Command::Show(mouthpiece::studio::Workspace::Monitor));
    window.app.studio.send(MonitorCommand::SetAddress("127.0.0.1:0".parse().unwrap()));
    window.app.studio.send(MonitorCommand::Listen);
    window.frame();
    let address = window.app.studio.monitoring().listening_on().unwrap();
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let started = Instant::now();
    let sender = std::thread::spawn(move || {
        for (number, packets) in (0..).zip(frames) {
            std::thread::sleep((Duration::from_secs(number) / 120).saturating_sub(started.elapsed()));
            packets
                .iter()
                .for_each(|packet| assert_eq!(socket.send_to(packet, address).unwrap(), packet.len()));
        }
    });
    let mut ms = Vec::new();
    while !sender.is_finished() {
        ms.push(window.frame());
        std::thread::sleep(Duration::from_millis(15));
    }
    window.app.studio.send(MonitorCommand::StopListening);
    window.frame();
    let snapshot = &window.app.studio.monitoring().snapshot;
    println!(
        "{sent} packets in {:.1} s from {} agents; {:?}",
        started.elapsed().as_secs_f64(),
        snapshot.agents.len(),
        snapshot.counters.troubles()
    );
    report("packets that did not arrive", (sent - snapshot.counters.packets) as f64, 0.0, "");
    report(
        &format!("UI thread: median {:.2}, p99", percentile(&mut ms, 0.5)),
        percentile(&mut ms, 0.99),
        4.0,
        "ms",
    );
}

fn eight_hours() {
    let game = Game::default();
    let mut speakers = speakers(4);
    let session = SharedSession::new(Monitor::default());
    let mut session = session.lock();
    let started = Instant::now();
    let mut resident_mb = Vec::new();
    for frame in 1..=8 * 3600 * 60 {
        let time_s = f64::from(frame) / 60.0;
        for message in speakers.iter_mut().flat_map(|speaker| speaker.step(&game, time_s)) {
            let packet = Packet { arrival_s: time_s, bytes: message.encode().into() };
            session.monitor.take_packet(&packet);
            session.recent.push(packet);
        }
        resident_mb.extend((frame % (3600 * 60) == 0).then(|| memory_mb("VmRSS")));
    }
    println!(
        "4 agents for 8 hours, in {:.0} s, {} findings; MB each hour: {resident_mb:.0?}",
        started.elapsed().as_secs_f64(),
        session.monitor.findings().count()
    );
    report("memory growth from hour 1 to hour 8", resident_mb[7] - resident_mb[0], 5.0, "MB");
}

fn main() {
    eight_hours();
    a_crowd();
}
