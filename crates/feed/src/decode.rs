//! From a packet's bytes to messages.

use mouthpiece_runtime::channel::Channel;
use mouthpiece_runtime::engine::Layer;
use mouthpiece_runtime::track::{Event, Phone, Viseme};
use rosc::{OscMessage, OscPacket, OscType};

use crate::{Body, MAX_NAME_BYTES, MAX_PRESET_PARTS, Message, Weights};

/// A packet this large that cannot be read is counted as oversized.
const LARGE_PACKET_BYTES: usize = 16 << 10;
/// The decoder recurses into bundles and arrays, so a packet may hold only so many of their marks.
const MAX_BUNDLES: usize = 100;
const MAX_ARRAYS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadPacket {
    #[error("{0}")]
    Malformed(String),
    #[error("{0}")]
    Oversized(&'static str),
}

/// Each message of a packet, and an error for each part of it that cannot be read.
pub fn decode(packet: &[u8]) -> Vec<Result<Message, BadPacket>> {
    if is_nested_too_deeply(packet) {
        return vec![Err(BadPacket::Oversized("a packet is nested too deeply"))];
    }
    let Ok((rest, content)) = rosc::decoder::decode_udp(packet) else {
        return vec![Err(if packet.len() > LARGE_PACKET_BYTES {
            BadPacket::Oversized("a packet is over 16 KB and is not OSC")
        } else {
            BadPacket::Malformed("a packet is not OSC".into())
        })];
    };
    let is_cut = matches!(content, OscPacket::Bundle(_)) && !rest.is_empty();
    let mut messages = Vec::new();
    unpack(content, &mut messages);
    if is_cut {
        messages.push(Err(BadPacket::Malformed("a bundle is damaged".into())));
    }
    messages
}

fn is_nested_too_deeply(packet: &[u8]) -> bool {
    let bundles = || packet.as_chunks::<4>().0.iter().filter(|&word| word == b"#bun").count();
    let arrays = || packet.iter().filter(|&&byte| byte == b'[').count();
    packet.len() > MAX_ARRAYS && (bundles() > MAX_BUNDLES || arrays() > MAX_ARRAYS)
}

fn unpack(packet: OscPacket, messages: &mut Vec<Result<Message, BadPacket>>) {
    match packet {
        OscPacket::Bundle(bundle) => {
            for packet in bundle.content {
                unpack(packet, messages);
            }
        }
        OscPacket::Message(message) => messages.push(decode_message(&message)),
    }
}

fn decode_message(OscMessage { addr, args }: &OscMessage) -> Result<Message, BadPacket> {
    if matches!(args.first(), Some(OscType::String(name)) if name.len() > MAX_NAME_BYTES) {
        return Err(BadPacket::Oversized("an agent's name is over 256 bytes"));
    }
    read_message(addr, &mut Arguments(args.iter()))
        .map_err(|cause| BadPacket::Malformed(format!("{addr:.40}: {cause}")))
}

/// Each reader's error names what was expected.
struct Arguments<'a>(std::slice::Iter<'a, OscType>);

impl<'a> Arguments<'a> {
    fn peek(&self) -> Option<&'a OscType> {
        self.0.as_slice().first()
    }

    fn text(&mut self, what: &str) -> Result<&'a str, String> {
        match self.0.next() {
            Some(OscType::String(text)) => Ok(text),
            _ => Err(format!("{what} must be a string")),
        }
    }

    /// Senders in loosely typed languages mix integers and floats, so any kind of number will do.
    fn number(&mut self, what: &str, lowest: f64, highest: f64) -> Result<f64, String> {
        let number = match self.0.next() {
            Some(&OscType::Int(number)) => number.into(),
            Some(&OscType::Long(number)) => number as f64,
            Some(&OscType::Float(number)) => number.into(),
            Some(&OscType::Double(number)) => number,
            Some(&OscType::Bool(on)) => on.into(),
            _ => f64::NAN,
        };
        if (lowest..=highest).contains(&number) {
            Ok(number)
        } else {
            Err(format!("{what} must be a number from {lowest} to {highest}"))
        }
    }

    fn integer(&mut self, what: &str) -> Result<i32, String> {
        self.number(what, i32::MIN.into(), i32::MAX.into()).map(|number| number as i32)
    }

    /// Channels outside ARKit's set are passed over. Intensity can take a value to 1.5.
    fn weights(&mut self) -> Result<Weights, String> {
        let mut weights = Vec::new();
        while self.peek().is_some() {
            let channel = Channel::from_name(self.text("a channel")?);
            let value = self.number("a value", -1.0, 2.0)? as f32;
            if let Channel::Arkit(arkit) = channel {
                weights.push((arkit, value));
            }
        }
        Ok(weights)
    }

    fn events(&mut self) -> Result<Vec<Event>, String> {
        let mut events = Vec::new();
        while self.peek().is_some() {
            events.push(self.event()?);
        }
        Ok(events)
    }

    fn event(&mut self) -> Result<Event, String> {
        let sample = self.number("a sample offset", 0.0, u32::MAX.into())? as u64;
        let name = self.text("a viseme")?;
        let viseme = Viseme::from_name(name).ok_or_else(|| format!("`{name:.20}` is not a viseme"))?;
        let event = Event::new(sample, viseme, self.number("a weight", 0.0, 1.5)?.min(1.0) as f32);
        match self.peek() {
            Some(OscType::String(_)) => {
                let name = self.text("a phone")?;
                let phone = Phone::from_name(name).ok_or_else(|| format!("`{name:.20}` is not a phone"))?;
                Ok(event.labelled(phone.name()))
            }
            _ => Ok(event),
        }
    }

    /// A preset that comes whole needs no numbers.
    fn preset(&mut self) -> Result<Body, String> {
        let text = self.text("the preset")?.to_owned();
        if self.peek().is_none() {
            return Ok(Body::Preset { text, part: 1, parts: 1 });
        }
        let part = self.number("the part", 1.0, MAX_PRESET_PARTS.into())?;
        let parts = self.number("the count of parts", part, MAX_PRESET_PARTS.into())?;
        Ok(Body::Preset { text, part: part as u8, parts: parts as u8 })
    }
}

fn read_message(address: &str, arguments: &mut Arguments) -> Result<Message, String> {
    let kind = address.strip_prefix("/mouthpiece/").ok_or("it is not a Mouthpiece address")?;
    let agent = arguments.text("the agent's name")?.into();
    let is_float = matches!(arguments.peek(), Some(OscType::Float(_)));
    let time_s = arguments.number("the time", -1e11, 1e11)?;
    let time_step_s = if is_float { f64::from((time_s as f32).next_up()) - time_s } else { 0.0 };
    let turn = arguments.integer("the turn")?;
    let sequence = arguments.integer("the sequence number")?;
    let body = match kind {
        "turn" => Body::Turn { sample_rate: arguments.number("the sample rate", 1000.0, 768_000.0)? as u32 },
        "visemes" => Body::Visemes(arguments.events()?),
        "position" => Body::Position { samples: arguments.number("the position", -1e7, 1e12)? as i64 },
        "end" => Body::End,
        "weights" => Body::Weights(arguments.weights()?),
        "layer" => {
            let name = arguments.text("the layer")?;
            let layer = [Layer::Emotion, Layer::Custom]
                .into_iter()
                .find(|layer| layer.name().eq_ignore_ascii_case(name));
            Body::Layer(layer.ok_or("the layer must be emotion or custom")?, arguments.weights()?)
        }
        "clock" => Body::Clock {
            lead_ms: arguments.number("the lead", -1e4, 1e4)?,
            latency_ms: arguments.number("the latency", -1e4, 1e4)?,
        },
        "pause" => Body::Pause(arguments.number("the pause", 0.0, 1.0)? != 0.0),
        "preset" => arguments.preset()?,
        _ => return Err("there is no such address".into()),
    };
    Ok(Message { agent, time_s, time_step_s, turn, sequence, body })
}
