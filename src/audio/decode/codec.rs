//! Packets to samples: Symphonia's decoders, and Opus, which it lacks.

use symphonia::core::audio::GenericAudioBufferRef;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::packet::Packet;

use super::opus::{self, Opus};
use crate::audio::AudioError;

/// Float files may pass full scale, but this far out the data is not sound.
const LOUDEST_SAMPLE: f32 = 65_536.0;

pub(super) enum Codec {
    Symphonia(Box<dyn AudioDecoder>),
    Opus(Opus),
}

impl Codec {
    pub fn new(params: &AudioCodecParameters) -> Result<Self, AudioError> {
        if params.codec != CODEC_ID_OPUS {
            let decoder = symphonia::default::get_codecs().make_audio_decoder(params, &Default::default())?;
            return Ok(Self::Symphonia(decoder));
        }
        Opus::new(params.extra_data.as_deref().unwrap_or_default()).map(Self::Opus)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Symphonia(decoder) => decoder.codec_info().short_name,
            Self::Opus(_) => "opus",
        }
    }

    pub fn sample_rate(&self) -> Option<u32> {
        match self {
            Self::Symphonia(decoder) => decoder.codec_params().sample_rate,
            Self::Opus(_) => Some(opus::RATE),
        }
    }

    pub fn channels(&self) -> usize {
        match self {
            Self::Symphonia(decoder) => decoder.last_decoded().num_planes(),
            Self::Opus(opus) => opus.channels(),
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
            Self::Opus(opus) => opus.decode(&packet.data, packet.trim_end.get() as usize, planes)?,
        }
        Ok(())
    }
}
