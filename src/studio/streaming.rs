//! Sending the previewed face to another program.

use std::net::{Ipv4Addr, SocketAddr};

use super::Studio;
use crate::link::stream::{Protocol, Stream};

pub struct Streaming {
    pub protocol: Protocol,
    pub address: SocketAddr,
    pub stream: Option<Stream>,
}

impl Default for Streaming {
    fn default() -> Self {
        let protocol = Protocol::default();
        Self { protocol, address: (Ipv4Addr::LOCALHOST, protocol.usual_port()).into(), stream: None }
    }
}

impl Streaming {
    /// The port follows, unless the user has chosen one.
    pub fn set_protocol(&mut self, protocol: Protocol) {
        if self.address.port() == self.protocol.usual_port() {
            self.address.set_port(protocol.usual_port());
        }
        self.protocol = protocol;
    }
}

impl Studio {
    pub fn start_streaming(&mut self) {
        let Streaming { protocol, address, .. } = self.streaming;
        let started =
            Stream::start(protocol, address).map_err(|error| format!("cannot send to {address}: {error}"));
        self.streaming.stream = self.notices.report(started);
    }

    pub(super) fn stream_face(&mut self) {
        if let Some((stream, face)) =
            self.streaming.stream.as_mut().zip(self.preview.frame().values.first_chunk())
        {
            stream.show(face);
        }
    }
}
