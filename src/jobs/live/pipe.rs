//! Hearing raw samples from a pipe.

use std::io::{self, BufRead};
use std::time::{Duration, Instant};

use super::Hearing;
use crate::audio::has_container_mark;

/// A file that is piped in arrives all at once, and is heard in blocks of this length.
const BLOCK_S: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum SampleKind {
    /// 16-bit integers, little-endian
    S16le,
    /// 32-bit floats, little-endian
    F32le,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RawFormat {
    pub sample_rate: u32,
    pub channels: u16,
    pub kind: SampleKind,
}

impl RawFormat {
    fn frame_bytes(self) -> usize {
        usize::from(self.channels) * if self.kind == SampleKind::S16le { 2 } else { 4 }
    }

    fn mono(self, frame: &[u8]) -> f32 {
        let sum: f32 = match self.kind {
            SampleKind::S16le => {
                frame.as_chunks().0.iter().map(|&bytes| f32::from(i16::from_le_bytes(bytes)) / 32768.0).sum()
            }
            SampleKind::F32le => frame.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).sum(),
        };
        sum / f32::from(self.channels)
    }
}

/// Returns at the pipe's end, or when nobody follows any more. A face needs `keeps_to_real_time`, since a
/// speech service sends sound faster than it is spoken.
pub(crate) fn hear_pipe(
    mut pipe: impl BufRead,
    format: RawFormat,
    keeps_to_real_time: bool,
    hearing: &mut Hearing,
) -> io::Result<()> {
    if has_container_mark(pipe.fill_buf()?) {
        return Err(io::Error::other(
            "it is an audio file, not raw samples; `analyze --method live` reads those",
        ));
    }
    hearing.begin(format.sample_rate).map_err(io::Error::other)?;
    let block_bytes = (BLOCK_S * f64::from(format.sample_rate)) as usize * format.frame_bytes();
    let mut bytes = Vec::new();
    let mut due = Instant::now();
    while hearing.has_followers() {
        let arrived = pipe.fill_buf()?;
        if arrived.is_empty() {
            break;
        }
        let count = arrived.len().min(block_bytes);
        bytes.extend_from_slice(&arrived[..count]);
        pipe.consume(count);

        let samples =
            Vec::from_iter(bytes.chunks_exact(format.frame_bytes()).map(|frame| format.mono(frame)));
        bytes.drain(..samples.len() * format.frame_bytes());
        if !samples.iter().all(|sample| sample.abs() < 1000.0) {
            return Err(io::Error::other("it does not hold 32-bit float samples from −1 to 1"));
        }
        if keeps_to_real_time {
            let length = Duration::from_secs_f64(samples.len() as f64 / f64::from(format.sample_rate));
            due = Instant::now().max(due + length);
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
        }
        hearing.hear(&samples, Instant::now());
    }
    hearing.end();
    Ok(())
}
