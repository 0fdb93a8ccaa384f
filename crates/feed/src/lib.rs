//! The game feed: OSC messages under `/mouthpiece/`. `docs/feed.md` is its reference.

use mouthpiece_runtime::channel::{Arkit, Channel};
use mouthpiece_runtime::engine::Layer;
use mouthpiece_runtime::track::{Event, SmolStr, Viseme};
use rosc::{OscMessage, OscPacket, OscType};

pub const DEFAULT_PORT: u16 = 9470;
pub const MAX_NAME_BYTES: usize = 256;
/// A packet this large that cannot be read is counted as oversized.
const LARGE_PACKET_BYTES: usize = 16 << 10;
/// The decoder recurses into bundles and arrays, so a packet may hold only so many of their marks.
const MAX_BUNDLES: usize = 100;
const MAX_ARRAYS: usize = 1000;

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
    Turn { sample_rate: u32 },
    Visemes(Vec<Event>),
    Position { samples: i64 },
    End,
    Weights(Weights),
    Layer(Layer, Weights),
    Clock { lead_ms: f64, latency_ms: f64 },
    Pause(bool),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadPacket {
    #[error("{0}")]
    Malformed(String),
    #[error("{0}")]
    Oversized(&'static str),
}

/// Calls `take` for each message of a packet, or for each part of it that cannot be read.
pub fn decode(packet: &[u8], take: &mut impl FnMut(Result<Message, BadPacket>)) {
    let bundles = || packet.as_chunks::<4>().0.iter().filter(|&word| word == b"#bun").count();
    if packet.len() > MAX_ARRAYS
        && (bundles() > MAX_BUNDLES || packet.iter().filter(|&&byte| byte == b'[').count() > MAX_ARRAYS)
    {
        return take(Err(BadPacket::Oversized("a packet is nested too deeply")));
    }
    match rosc::decoder::decode_udp(packet) {
        Ok((rest, content)) => {
            let is_cut = matches!(content, OscPacket::Bundle(_)) && !rest.is_empty();
            unpack(content, take);
            if is_cut {
                take(Err(BadPacket::Malformed("a bundle is damaged".into())));
            }
        }
        Err(_) if packet.len() > LARGE_PACKET_BYTES => {
            take(Err(BadPacket::Oversized("a packet is over 16 KB and is not OSC")))
        }
        Err(_) => take(Err(BadPacket::Malformed("a packet is not OSC".into()))),
    }
}

fn unpack(packet: OscPacket, take: &mut impl FnMut(Result<Message, BadPacket>)) {
    match packet {
        OscPacket::Bundle(bundle) => {
            for packet in bundle.content {
                unpack(packet, take);
            }
        }
        OscPacket::Message(OscMessage { args, .. }) if matches!(args.first(), Some(OscType::String(name)) if name.len() > MAX_NAME_BYTES) =>
        {
            take(Err(BadPacket::Oversized("an agent's name is over 256 bytes")));
        }
        OscPacket::Message(OscMessage { addr, args }) => {
            take(
                read_message(&addr, &mut Arguments(args.iter()))
                    .map_err(|cause| BadPacket::Malformed(format!("{addr:.40}: {cause}"))),
            );
        }
    }
}

/// Each reader's error names what was expected.
struct Arguments<'a>(std::slice::Iter<'a, OscType>);

impl<'a> Arguments<'a> {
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

    fn repeated<T>(&mut self, read: impl Fn(&mut Self) -> Result<T, String>) -> Result<Vec<T>, String> {
        std::iter::from_fn(|| (self.0.len() > 0).then(|| read(self))).collect()
    }

    /// Channels outside ARKit's set are passed over. Intensity can take a value to 1.5.
    fn weights(&mut self) -> Result<Weights, String> {
        let pairs = self.repeated(|pair| {
            Ok((Channel::from_name(pair.text("a channel")?), pair.number("a value", -1.0, 2.0)? as f32))
        })?;
        Ok(pairs
            .into_iter()
            .filter_map(
                |(channel, value)| {
                    if let Channel::Arkit(arkit) = channel { Some((arkit, value)) } else { None }
                },
            )
            .collect())
    }

    fn event(&mut self) -> Result<Event, String> {
        let sample = self.number("a sample offset", 0.0, u32::MAX.into())? as u64;
        let name = self.text("a viseme")?;
        let viseme = Viseme::from_name(name).ok_or_else(|| format!("`{name:.20}` is not a viseme"))?;
        Ok(Event::new(sample, viseme, self.number("a weight", 0.0, 1.5)?.min(1.0) as f32))
    }
}

fn read_message(address: &str, arguments: &mut Arguments) -> Result<Message, String> {
    let kind = address.strip_prefix("/mouthpiece/").ok_or("it is not a Mouthpiece address")?;
    let agent = arguments.text("the agent's name")?.into();
    let is_float = matches!(arguments.0.as_slice().first(), Some(OscType::Float(_)));
    let time_s = arguments.number("the time", -1e11, 1e11)?;
    let time_step_s = if is_float { f64::from((time_s as f32).next_up()) - time_s } else { 0.0 };
    let turn = arguments.integer("the turn")?;
    let sequence = arguments.integer("the sequence number")?;
    let body = match kind {
        "turn" => Body::Turn { sample_rate: arguments.number("the sample rate", 1000.0, 768_000.0)? as u32 },
        "visemes" => Body::Visemes(arguments.repeated(Arguments::event)?),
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
        _ => return Err("there is no such address".into()),
    };
    Ok(Message { agent, time_s, time_step_s, turn, sequence, body })
}

impl Message {
    pub fn encode(&self) -> Vec<u8> {
        let pairs = |weights: &Weights| {
            weights
                .iter()
                .flat_map(|&(arkit, value)| [arkit.name().into(), value.into()])
                .collect::<Vec<OscType>>()
        };
        let event =
            |event: &Event| [(event.sample as i32).into(), event.viseme.name().into(), event.weight.into()];
        let (kind, rest): (_, Vec<OscType>) = match &self.body {
            Body::Turn { sample_rate } => ("turn", vec![(*sample_rate as i32).into()]),
            Body::Visemes(events) => ("visemes", events.iter().flat_map(event).collect()),
            Body::Position { samples } => ("position", vec![(*samples as i32).into()]),
            Body::End => ("end", Vec::new()),
            Body::Weights(weights) => ("weights", pairs(weights)),
            Body::Layer(layer, weights) => {
                ("layer", [vec![layer.name().to_lowercase().into()], pairs(weights)].concat())
            }
            Body::Clock { lead_ms, latency_ms } => {
                ("clock", vec![(*lead_ms as f32).into(), (*latency_ms as f32).into()])
            }
            Body::Pause(paused) => ("pause", vec![i32::from(*paused).into()]),
        };
        let time = if self.time_step_s > 0.0 { (self.time_s as f32).into() } else { self.time_s.into() };
        let args = [self.agent.as_str().into(), time, self.turn.into(), self.sequence.into()]
            .into_iter()
            .chain(rest)
            .collect();
        encode_packet(&OscPacket::Message(OscMessage { addr: format!("/mouthpiece/{kind}"), args }))
    }
}

pub fn encode_packet(packet: &OscPacket) -> Vec<u8> {
    rosc::encoder::encode(packet).expect("writing to a vector cannot fail")
}
