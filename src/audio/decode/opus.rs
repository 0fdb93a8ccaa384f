//! Opus with any number of channels. `rusty_opus` decodes single streams well, but its multistream
//! decoder misreads the self-delimited packets of other encoders, so they are split here.

use rusty_opus::OpusDecoder;
use rusty_opus::repacketizer::{parse_packet, samples_per_frame};

use crate::audio::AudioError;

pub(super) const RATE: u32 = 48_000;
/// 120 ms, the longest packet.
const MAX_FRAMES: usize = 5760;

struct Stream {
    decoder: OpusDecoder,
    channels: usize,
    interleaved: Vec<f32>,
}

pub(super) struct Opus {
    streams: Vec<Stream>,
    /// For each output channel, its place among all the streams' channels.
    mapping: Vec<u8>,
    gain: f32,
}

fn damaged(what: impl ToString) -> AudioError {
    AudioError::Damaged(what.to_string())
}

impl Opus {
    /// `header` is the identification header of RFC 7845, section 5.1.
    pub fn new(header: &[u8]) -> Result<Self, AudioError> {
        let (gain_q8_db, streams, coupled, mapping) = match *header.get(9..).unwrap_or_default() {
            [channels @ (1 | 2), _, _, _, _, _, _, low, high, 0, ..] => {
                ([low, high], 1, channels - 1, &[0, 1][..channels.into()])
            }
            [
                channels @ 1..=255,
                _,
                _,
                _,
                _,
                _,
                _,
                low,
                high,
                1,
                streams @ 1..=255,
                coupled,
                ref table @ ..,
            ] if table.len() >= channels.into() => ([low, high], streams, coupled, &table[..channels.into()]),
            _ => return Err(damaged("its Opus header is not valid")),
        };
        let stream = |index: u8| {
            let channels = if index < coupled { 2 } else { 1 };
            let decoder = OpusDecoder::new(RATE as i32, channels).map_err(damaged)?;
            Ok(Stream { decoder, channels, interleaved: vec![0.0; MAX_FRAMES * channels] })
        };
        let gain = 10f32.powf(f32::from(i16::from_le_bytes(gain_q8_db)) / 256.0 / 20.0);
        Ok(Self {
            streams: (0..streams).map(stream).collect::<Result<_, AudioError>>()?,
            mapping: mapping.into(),
            gain,
        })
    }

    pub fn channels(&self) -> usize {
        self.mapping.len()
    }

    pub fn decode(
        &mut self,
        mut packet: &[u8],
        trim_end: usize,
        planes: &mut Vec<Vec<f32>>,
    ) -> Result<(), AudioError> {
        let (last, mut frames) = (self.streams.len() - 1, MAX_FRAMES);
        for (index, stream) in self.streams.iter_mut().enumerate() {
            // All but the last stream state their own length. Each frame is decoded as a packet by itself.
            let (toc, spans, end) = parse_packet(packet, index < last).map_err(damaged)?;
            let mut decoded = 0;
            for (start, bytes) in spans {
                let single = [&[toc & !3], &packet[start..start + bytes]].concat();
                let room = &mut stream.interleaved[decoded * stream.channels..];
                decoded += stream
                    .decoder
                    .decode(&single, samples_per_frame(toc, RATE as i32) as usize, room)
                    .map_err(damaged)?;
            }
            (packet, frames) = (&packet[end..], frames.min(decoded));
        }
        let frames = frames.saturating_sub(trim_end);
        planes.resize(self.mapping.len(), Vec::new());
        for (plane, &place) in planes.iter_mut().zip(&self.mapping) {
            let mut sides =
                self.streams.iter().flat_map(|stream| (0..stream.channels).map(move |side| (stream, side)));
            plane.clear();
            if let Some((stream, side)) = sides.nth(place.into()) {
                plane.extend(
                    stream
                        .interleaved
                        .chunks(stream.channels)
                        .take(frames)
                        .map(|frame| frame[side] * self.gain),
                );
            }
            plane.resize(frames, 0.0);
        }
        Ok(())
    }
}
