//! Capture files: the packets of a feed as they arrived.
//!
//! After a text line with the version, each record is its arrival time in seconds (f64), its length
//! (u16) and the packet, little-endian. Records are only ever appended, so a crash costs the last one.

use std::collections::VecDeque;
use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::sync::Arc;

pub(crate) const EXTENSION: &str = "mpcapture";
const MAGIC: &str = "MOUTHPIECE-CAPTURE ";
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq)]
pub struct Packet {
    /// Since listening began.
    pub arrival_s: f64,
    pub bytes: Arc<[u8]>,
}

impl Packet {
    /// It also costs its allocation and its place in a queue.
    pub(super) fn memory_bytes(&self) -> usize {
        self.bytes.len() + 64
    }
}

pub(crate) fn looks_like_capture(head: &[u8]) -> bool {
    head.len() >= 12 && (head.starts_with(MAGIC.as_bytes()) || MAGIC.as_bytes().starts_with(head))
}

pub(crate) fn write_header(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{MAGIC}{VERSION}")
}

pub(crate) fn write_packet(out: &mut dyn Write, packet: &Packet) -> io::Result<()> {
    let length = u16::try_from(packet.bytes.len()).map_err(io::Error::other)?;
    out.write_all(&packet.arrival_s.to_le_bytes())?;
    out.write_all(&length.to_le_bytes())?;
    out.write_all(&packet.bytes)
}

/// The packets of a capture.
pub struct Reader<R> {
    source: R,
    /// Whether the file ended inside a record, as after a crash.
    pub was_cut: bool,
}

impl<R: BufRead> Reader<R> {
    pub fn new(mut source: R) -> io::Result<Self> {
        let mut line = Vec::new();
        source.by_ref().take(40).read_until(b'\n', &mut line)?;
        let fault = match String::from_utf8_lossy(&line)
            .strip_prefix(MAGIC)
            .and_then(|rest| rest.trim().parse().ok())
        {
            Some(1..=VERSION) => return Ok(Self { source, was_cut: false }),
            Some(version) => format!(
                "it is a version {version} capture, and this Mouthpiece reads up to version {VERSION}"
            ),
            None if line.is_empty() => "the file is empty".into(),
            None => "it is not a Mouthpiece capture".into(),
        };
        Err(io::Error::new(ErrorKind::InvalidData, fault))
    }

    /// `None` at the end.
    pub fn next_packet(&mut self) -> io::Result<Option<Packet>> {
        if self.source.fill_buf()?.is_empty() {
            return Ok(None);
        }
        match self.read_record() {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                self.was_cut = true;
                Ok(None)
            }
            record => record.map(Some),
        }
    }

    fn read_record(&mut self) -> io::Result<Packet> {
        let mut time = [0; 8];
        let mut length = [0; 2];
        self.source.read_exact(&mut time)?;
        self.source.read_exact(&mut length)?;
        let mut bytes = vec![0; u16::from_le_bytes(length).into()];
        self.source.read_exact(&mut bytes)?;
        let arrival_s = f64::from_le_bytes(time);
        if !(0.0..1e9).contains(&arrival_s) {
            return Err(io::Error::new(ErrorKind::InvalidData, "the capture is damaged"));
        }
        Ok(Packet { arrival_s, bytes: bytes.into() })
    }
}

/// The newest packets, so that what just happened can be replayed or saved without having been recorded.
#[derive(Debug, Default)]
pub struct Recent {
    pub packets: VecDeque<Packet>,
    bytes: usize,
}

impl Recent {
    const MAX_BYTES: usize = 64 << 20;

    pub fn push(&mut self, packet: Packet) {
        self.bytes += packet.memory_bytes();
        self.packets.push_back(packet);
        while let Some(oldest) = self.packets.pop_front_if(|_| self.bytes > Self::MAX_BYTES) {
            self.bytes -= oldest.memory_bytes();
        }
    }
}
