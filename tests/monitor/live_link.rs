//! Receiving a Live Link Face stream, for the tests and the benchmark that watch a face through one.

use std::io;
use std::net::UdpSocket;

/// In Apple's order of the channels.
const JAW_OPEN: usize = 17;

/// The 52 channels and the nine turns, with which a datagram ends.
pub fn values(datagram: &[u8]) -> [f32; 61] {
    let (_, words) = datagram.as_rchunks();
    words.last_chunk().expect("a whole datagram").map(f32::from_be_bytes)
}

/// Waits for the next datagram, for as long as the socket allows.
pub fn next_jaw(socket: &UdpSocket) -> io::Result<f32> {
    let mut datagram = [0; 1024];
    let length = socket.recv(&mut datagram)?;
    Ok(values(&datagram[..length])[JAW_OPEN])
}
