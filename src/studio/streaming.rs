//! Sending the previewed face to another program.

use std::net::{Ipv4Addr, SocketAddr};

use super::understudy::{Part, Place, Understudy};
use super::{Preview, Studio};

use crate::jobs::live::Microphone;
use crate::link::stream::{Humanoid, Protocol, Stream};

pub enum StreamCommand {
    /// The port follows, unless the user has chosen one.
    SetProtocol(Protocol),
    SetAddress(SocketAddr),
    Start,
    Stop,
}

pub(crate) struct Streaming {
    pub protocol: Protocol,
    pub address: SocketAddr,
    sending: Option<Sending>,
}

struct Sending {
    address: SocketAddr,
    understudy: Understudy,
    /// The preview's count of builds when the understudy last learned its part.
    learned: u64,
}

impl Default for Streaming {
    fn default() -> Self {
        let protocol = Protocol::default();
        Self { protocol, address: (Ipv4Addr::LOCALHOST, protocol.usual_port()).into(), sending: None }
    }
}

impl Streaming {
    pub(crate) fn sending_to(&self) -> Option<SocketAddr> {
        self.sending.as_ref().map(|sending| sending.address)
    }

    pub(super) fn follow_voice(&self, microphone: Option<&Microphone>) {
        if let Some(sending) = &self.sending {
            sending.understudy.hear(microphone.map(Microphone::follow));
        }
    }
}

impl Studio {
    pub(super) fn apply_to_stream(&mut self, command: StreamCommand) {
        let Streaming { protocol, address, sending } = &mut self.streaming;
        match command {
            StreamCommand::SetProtocol(chosen) => {
                if address.port() == protocol.usual_port() {
                    address.set_port(chosen.usual_port());
                }
                *protocol = chosen;
            }
            StreamCommand::SetAddress(chosen) => *address = chosen,
            StreamCommand::Start => self.start_stream(),
            StreamCommand::Stop => *sending = None,
        }
    }

    fn start_stream(&mut self) {
        let Streaming { protocol, address, .. } = self.streaming;
        let started = Stream::start(protocol, address);
        let stream = self
            .notices
            .report_on("stream", started.map_err(|error| format!("cannot send to {address}: {error}")));
        self.streaming.sending = stream.map(|stream| Sending {
            address,
            understudy: Understudy::start(stream, part_of(&self.preview)),
            learned: self.preview.build_count(),
        });
        self.streaming.follow_voice(self.microphone.as_ref().map(|open| &open.microphone));
    }

    pub(super) fn stream_face(&mut self) {
        let Some(mut sending) = self.streaming.sending.take() else { return };
        let vrm =
            self.shown_face.rigged().map(|rigged| &rigged.binding).filter(|binding| binding.rig.is_vrm());
        let humanoid =
            vrm.map(|vrm| Humanoid { binding: vrm.playable.clone(), mirror: vrm.rig.unity_mirror() });
        let place = Place {
            at: self.now,
            face_s: self.preview.face_seconds(),
            speed: if self.is_playing() { self.speed() } else { 0.0 },
            loop_s: self.loop_s(),
            duration_s: self.duration_s(),
            held: self.preview.switches().held,
        };
        if sending.learned != self.preview.build_count() {
            sending.learned = self.preview.build_count();
            sending.understudy.learn(part_of(&self.preview));
        }
        sending.understudy.follow(place, humanoid);
        self.streaming.sending = Some(sending);
    }
}

fn part_of(preview: &Preview) -> Part {
    Part {
        track: preview.track().clone(),
        preset: preview.evaluator().preset().clone(),
        inputs: preview.inputs().clone(),
    }
}
