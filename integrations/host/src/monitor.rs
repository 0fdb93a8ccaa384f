//! One character's feed to the monitor.

use std::collections::VecDeque;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};

use mouthpiece_feed::{Body, DEFAULT_PORT, MAX_NAME_BYTES, Message, Weights};
use mouthpiece_runtime::channel::Arkit;
use mouthpiece_runtime::engine::{Frame, Layer};
use mouthpiece_runtime::track::{Event, LineTiming, SmolStr, Track};

use crate::Error;

/// If a host does not take its packets, the oldest are dropped.
const MAX_KEPT_PACKETS: usize = 4096;

pub(crate) struct Monitor {
    agent: SmolStr,
    /// `None` where there is no UDP, and the host carries the packets.
    socket: Option<UdpSocket>,
    packets: VecDeque<Vec<u8>>,
    /// Each with its turn. They wait for the next update, which knows the time.
    unsent: Vec<(i32, Body)>,
    turn: i32,
    sequence: i32,
    clock_ms: Option<[f64; 2]>,
    /// The emotion layer and the custom one, as last sent.
    layers: [[f32; Arkit::COUNT]; 2],
}

impl Monitor {
    pub fn new(agent: &str, address: &str) -> Result<Self, Error> {
        if agent.is_empty() || agent.len() > MAX_NAME_BYTES || agent.contains('\0') {
            return Err(Error::invalid("the name for the monitor", "it takes from 1 to 256 bytes"));
        }
        Ok(Self {
            agent: agent.into(),
            socket: if cfg!(target_family = "wasm") { None } else { Some(connect(address)?) },
            packets: VecDeque::new(),
            unsent: Vec::new(),
            turn: 0,
            sequence: 0,
            clock_ms: None,
            layers: [[0.0; Arkit::COUNT]; 2],
        })
    }

    pub fn note(&mut self, body: Body) {
        self.unsent.push((self.turn, body));
    }

    /// The preset goes with each turn, for a monitor that starts after the game.
    pub fn begin_turn(&mut self, track: &Track, timing: LineTiming, preset: &str) {
        self.turn = self.turn.wrapping_add(1);
        self.clock_ms = None;
        self.note(Body::Turn { sample_rate: track.sample_rate() });
        self.note_preset(preset);
        let as_heard = |event: &Event| {
            let sample = track.sample_at(timing.audio_seconds(track.seconds(event.sample)));
            Event { sample, ..event.clone() }
        };
        self.note_events(&Vec::from_iter(track.events().iter().map(as_heard)));
    }

    pub fn note_events(&mut self, events: &[Event]) {
        for body in Body::of_events(events) {
            self.note(body);
        }
    }

    pub fn note_preset(&mut self, name_or_json: &str) {
        for body in Body::of_preset(name_or_json) {
            self.note(body);
        }
    }

    pub fn note_position(&mut self, samples: u64, lead_ms: f64, latency_ms: f64) {
        if self.clock_ms.replace([lead_ms, latency_ms]) != Some([lead_ms, latency_ms]) {
            self.note(Body::Clock { lead_ms, latency_ms });
        }
        self.note(Body::Position { samples: samples as i64 });
    }

    /// Sends the face, after all that was noted since the last frame.
    pub fn send_frame(&mut self, now_s: f64, frame: &Frame) {
        let emotion = std::array::from_fn(|channel| frame.layers[channel][Layer::Emotion]);
        let custom = std::array::from_fn(|channel| frame.layers[channel][Layer::Custom]);
        for (index, (layer, values)) in
            [(Layer::Emotion, emotion), (Layer::Custom, custom)].into_iter().enumerate()
        {
            if std::mem::replace(&mut self.layers[index], values) != values {
                self.note(Body::Layer(layer, weights(&values)));
            }
        }
        self.note(Body::Weights(weights(frame.arkit())));

        for (turn, body) in self.unsent.drain(..) {
            let agent = self.agent.clone();
            let message =
                Message { agent, time_s: now_s, time_step_s: 0.0, turn, sequence: self.sequence, body };
            self.sequence = self.sequence.wrapping_add(1);
            match &self.socket {
                // The monitor counts the gap in the sequence; the game must not care.
                Some(socket) => drop(socket.send(&message.encode())),
                None => self.packets.push_back(message.encode()),
            }
        }
        self.packets.drain(..self.packets.len().saturating_sub(MAX_KEPT_PACKETS));
    }

    pub fn take_packet(&mut self) -> Option<Vec<u8>> {
        self.packets.pop_front()
    }
}

fn weights(values: &[f32; Arkit::COUNT]) -> Weights {
    Arkit::ALL.into_iter().zip(values.map(|value| value.clamp(-1.0, 2.0))).collect()
}

/// It takes no host name, because looking one up could hold up the game.
fn connect(address: &str) -> Result<UdpSocket, Error> {
    let subject = format!("the monitor's address `{address}`");
    let on_usual_port = |ip: IpAddr| SocketAddr::new(ip, DEFAULT_PORT);
    let to = match address {
        "" => on_usual_port(Ipv4Addr::LOCALHOST.into()),
        _ => (address.parse().or_else(|_| address.parse().map(on_usual_port)))
            .map_err(|_| Error::invalid(&subject, "write it as 127.0.0.1 or 127.0.0.1:9470"))?,
    };
    let open = || {
        let socket = mouthpiece_feed::connect(to)?;
        socket.set_nonblocking(true)?;
        Ok(socket)
    };
    open().map_err(|error: std::io::Error| Error::invalid(&subject, error))
}
