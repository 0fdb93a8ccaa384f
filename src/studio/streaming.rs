//! Sending the previewed face to another program.

use std::net::{Ipv4Addr, SocketAddr};

use super::Studio;
use crate::channel::Arkit;
use crate::engine::rig::viseme_weight;
use crate::link::stream::{Humanoid, Protocol, Stream};
use crate::track::Viseme;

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
    stream: Option<Stream>,
}

impl Default for Streaming {
    fn default() -> Self {
        let protocol = Protocol::default();
        Self { protocol, address: (Ipv4Addr::LOCALHOST, protocol.usual_port()).into(), stream: None }
    }
}

impl Streaming {
    pub(crate) fn sending_to(&self) -> Option<SocketAddr> {
        self.stream.as_ref().map(|stream| stream.address)
    }
}

impl Studio {
    pub(super) fn apply_to_stream(&mut self, command: StreamCommand) {
        let Streaming { protocol, address, stream } = &mut self.streaming;
        match command {
            StreamCommand::SetProtocol(chosen) => {
                if address.port() == protocol.usual_port() {
                    address.set_port(chosen.usual_port());
                }
                *protocol = chosen;
            }
            StreamCommand::SetAddress(chosen) => *address = chosen,
            StreamCommand::Start => {
                let started = Stream::start(*protocol, *address);
                *stream = self
                    .notices
                    .report(started.map_err(|error| format!("cannot send to {address}: {error}")));
            }
            StreamCommand::Stop => *stream = None,
        }
    }

    pub(super) fn stream_face(&mut self) {
        if let Some(stream) = &mut self.streaming.stream
            && let Some(mut face) = self.preview.frame().values.first_chunk().copied()
        {
            let vrm =
                self.shown_face.rigged().map(|rigged| &rigged.binding).filter(|binding| binding.rig.is_vrm());
            stream.set_humanoid(
                vrm.map(|vrm| Humanoid { binding: vrm.playable.clone(), mirror: vrm.rig.unity_mirror() }),
            );
            for viseme in Viseme::ALL {
                face[Arkit::COUNT + viseme as usize] =
                    viseme_weight(self.preview.side(0), viseme, vrm.map(|vrm| &*vrm.playable));
            }
            stream.show(&face);
        }
    }
}
