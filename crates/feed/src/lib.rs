//! The game feed: OSC messages under `/mouthpiece/`. `docs/feed.md` is its reference.

mod decode;
mod encode;

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

use mouthpiece_runtime::channel::Arkit;
use mouthpiece_runtime::engine::Layer;
use mouthpiece_runtime::track::{Event, SmolStr};

pub use decode::{BadPacket, decode};
pub use encode::encode_packet;

pub const DEFAULT_PORT: u16 = 9470;
pub const MAX_NAME_BYTES: usize = 256;
/// These two keep a datagram within the 9 KB that macOS allows.
const MAX_EVENTS_PER_PACKET: usize = 400;
const PRESET_PART_BYTES: usize = 8000;
const MAX_PRESET_PARTS: u8 = 128;

/// Values for some of the ARKit channels.
pub type Weights = Vec<(Arkit, f32)>;

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub agent: SmolStr,
    /// The game's monotonic time.
    pub time_s: f64,
    /// How finely that time was sent: a float grows coarse as a game runs on.
    pub time_step_s: f64,
    pub turn: i32,
    pub sequence: i32,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Turn {
        sample_rate: u32,
    },
    Visemes(Vec<Event>),
    Position {
        samples: i64,
    },
    End,
    Weights(Weights),
    Layer(Layer, Weights),
    Clock {
        lead_ms: f64,
        latency_ms: f64,
    },
    Pause(bool),
    /// A shipped preset's name, or a part of a preset file's text. Parts count from 1.
    Preset {
        text: String,
        part: u8,
        parts: u8,
    },
}

impl Body {
    /// As many messages as it takes to send these events.
    pub fn of_events(events: &[Event]) -> impl Iterator<Item = Self> {
        events.chunks(MAX_EVENTS_PER_PACKET).map(|batch| Self::Visemes(batch.to_vec()))
    }

    /// As many messages as it takes to send a preset's name or text, or none if it is over 1 MB.
    pub fn of_preset(mut name_or_json: &str) -> Vec<Self> {
        let mut texts = Vec::new();
        while !name_or_json.is_empty() {
            let (text, rest) = name_or_json.split_at(name_or_json.floor_char_boundary(PRESET_PART_BYTES));
            texts.push(text);
            name_or_json = rest;
        }
        let Ok(parts @ ..=MAX_PRESET_PARTS) = u8::try_from(texts.len()) else { return Vec::new() };
        (1..).zip(texts).map(|(part, text)| Self::Preset { text: text.into(), part, parts }).collect()
    }
}

/// A socket that sends to one address, and is itself on loopback if that is.
pub fn connect(to: SocketAddr) -> std::io::Result<UdpSocket> {
    let from: IpAddr = match to.ip() {
        ip if ip.is_loopback() => ip,
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let socket = UdpSocket::bind((from, 0))?;
    socket.connect(to)?;
    Ok(socket)
}
