//! From a message to a packet's bytes.

use mouthpiece_runtime::track::Event;
use rosc::{OscMessage, OscPacket, OscType};

use crate::{Body, Message, Weights};

impl Message {
    pub fn encode(&self) -> Vec<u8> {
        let time = if self.time_step_s > 0.0 { (self.time_s as f32).into() } else { self.time_s.into() };
        let mut args = vec![self.agent.as_str().into(), time, self.turn.into(), self.sequence.into()];
        self.body.add_arguments(&mut args);
        let addr = format!("/mouthpiece/{}", self.body.kind());
        encode_packet(&OscPacket::Message(OscMessage { addr, args }))
    }
}

impl Body {
    fn kind(&self) -> &'static str {
        match self {
            Self::Turn { .. } => "turn",
            Self::Visemes(_) => "visemes",
            Self::Position { .. } => "position",
            Self::End => "end",
            Self::Weights(_) => "weights",
            Self::Layer(..) => "layer",
            Self::Clock { .. } => "clock",
            Self::Pause(_) => "pause",
            Self::Preset { .. } => "preset",
        }
    }

    fn add_arguments(&self, args: &mut Vec<OscType>) {
        match self {
            Self::Turn { sample_rate } => args.push((*sample_rate as i32).into()),
            Self::Visemes(events) => add_events(events, args),
            Self::Position { samples } => args.push((*samples as i32).into()),
            Self::End => {}
            Self::Weights(weights) => add_weights(weights, args),
            Self::Layer(layer, weights) => {
                args.push(layer.name().to_ascii_lowercase().into());
                add_weights(weights, args);
            }
            Self::Clock { lead_ms, latency_ms } => {
                args.push((*lead_ms as f32).into());
                args.push((*latency_ms as f32).into());
            }
            Self::Pause(is_paused) => args.push(i32::from(*is_paused).into()),
            Self::Preset { text, part, parts } => {
                args.push(text.as_str().into());
                args.push(i32::from(*part).into());
                args.push(i32::from(*parts).into());
            }
        }
    }
}

fn add_events(events: &[Event], args: &mut Vec<OscType>) {
    for event in events {
        args.push((event.sample as i32).into());
        args.push(event.viseme.name().into());
        args.push(event.weight.into());
        if let Some(phone) = event.phone() {
            args.push(phone.name().into());
        }
    }
}

fn add_weights(weights: &Weights, args: &mut Vec<OscType>) {
    for &(channel, value) in weights {
        args.push(channel.name().into());
        args.push(value.into());
    }
}

pub fn encode_packet(packet: &OscPacket) -> Vec<u8> {
    rosc::encoder::encode(packet).expect("writing to a vector cannot fail")
}
