//! Packets to samples: Symphonia's decoders, and Opus, which it lacks.

use rusty_opus::multistream::OpusMSDecoder;
use symphonia::core::audio::GenericAudioBufferRef;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::packet::Packet;

use crate::audio::AudioError;

/// 120 ms, the longest Opus packet.
const MAX_OPUS_FRAMES: usize = 5760;
const OPUS_RATE: u32 = 48_000;
/// Float files may pass full scale, but this far out the data is not sound.
const LOUDEST_SAMPLE: f32 = 65_536.0;

pub(super) enum Codec {
    Symphonia(Box<dyn AudioDecoder>),
    Opus { decoder: OpusMSDecoder, channels: usize, gain: f32, interleaved: Vec<f32> },
}

impl Codec {
    pub fn new(params: &AudioCodecParameters) -> Result<Self, AudioError> {
        if params.codec != CODEC_ID_OPUS {
            let decoder = symphonia::default::get_codecs().make_audio_decoder(params, &Default::default())?;
            return Ok(Self::Symphonia(decoder));
        }
        // The identification header of RFC 7845, section 5.1.
        let Some(&[channels, _, _, _, _, _, _, gain_low, gain_high, family]) =
            params.extra_data.as_deref().and_then(|header| header.get(9..19))
        else {
            return Err(AudioError::Damaged("no Opus header".into()));
        };
        let channels = usize::from(channels);
        let decoder = OpusMSDecoder::new(OPUS_RATE as i32, channels, family.into()).map_err(|_| {
            AudioError::Unsupported(format!("Opus with {channels} channels in mapping {family}"))
        })?;
        let gain_db = f32::from(i16::from_le_bytes([gain_low, gain_high])) / 256.0;
        let interleaved = vec![0.0; MAX_OPUS_FRAMES * channels];
        Ok(Self::Opus { decoder, channels, gain: 10f32.powf(gain_db / 20.0), interleaved })
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Symphonia(decoder) => decoder.codec_info().short_name,
            Self::Opus { .. } => "opus",
        }
    }

    pub fn sample_rate(&self) -> Option<u32> {
        match self {
            Self::Symphonia(decoder) => decoder.codec_params().sample_rate,
            Self::Opus { .. } => Some(OPUS_RATE),
        }
    }

    pub fn channels(&self) -> usize {
        match self {
            Self::Symphonia(decoder) => decoder.last_decoded().num_planes(),
            Self::Opus { channels, .. } => *channels,
        }
    }

    pub fn decode(&mut self, packet: &Packet, planes: &mut Vec<Vec<f32>>) -> Result<(), AudioError> {
        match self {
            Self::Symphonia(decoder) => {
                let decoded = decoder.decode(packet)?;
                decoded.copy_to_vecs_planar(planes);
                if matches!(decoded, GenericAudioBufferRef::F32(_) | GenericAudioBufferRef::F64(_)) {
                    for plane in planes {
                        plane.iter_mut().for_each(|x| *x = if x.abs() <= LOUDEST_SAMPLE { *x } else { 0.0 });
                    }
                }
            }
            Self::Opus { decoder, channels, gain, interleaved } => {
                let frames = decoder
                    .decode(&packet.data, MAX_OPUS_FRAMES, interleaved)
                    .map_err(|error| AudioError::Damaged(error.to_string()))?;
                let frames = frames.saturating_sub(packet.trim_end.get() as usize);
                planes.resize(*channels, Vec::new());
                for (channel, plane) in planes.iter_mut().enumerate() {
                    plane.clear();
                    plane.extend(
                        interleaved.chunks(*channels).take(frames).map(|frame| frame[channel] * *gain),
                    );
                }
            }
        }
        Ok(())
    }
}
