//! Reading any supported audio file as blocks of samples, with encoder delay removed.

mod aiff;
mod codec;
mod mp4;
mod ogg;
mod opus;
mod wav;

use std::fs::File;
use std::io::{Cursor, ErrorKind, Read};
use std::path::Path;

use symphonia::core::codecs::audio::well_known::{CODEC_ID_AAC, CODEC_ID_MP3, CODEC_ID_OPUS};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

use super::{AudioError, MonoSource};
use crate::track::MAX_SECONDS;
use codec::Codec;

/// What a file turned out to be.
#[derive(Clone, Debug, PartialEq)]
pub struct AudioInfo {
    /// Container and codec, such as `ogg/vorbis`.
    pub format: String,
    pub sample_rate: u32,
    pub channels: usize,
    /// Frames decoded so far. Headers are too often wrong to give the length.
    pub frames: u64,
    /// False for MP3 and AAC files that do not say how much their encoder added at the start.
    pub records_delay: bool,
    /// Packets that could not be decoded, and were replaced by silence of the same length.
    pub damaged_packets: u64,
}

impl AudioInfo {
    pub fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.sample_rate)
    }

    /// A warning for use with a track that was not made from this very file.
    pub fn unknown_delay(&self) -> Option<String> {
        let typical_ms = 1105.0 * 1000.0 / f64::from(self.sample_rate);
        (!self.records_delay).then(|| {
            format!("it does not record its encoder delay, so it may sound about {typical_ms:.0} ms later than the original")
        })
    }

    /// A warning if any of the audio was lost.
    pub fn damage(&self) -> Option<String> {
        (self.damaged_packets > 0)
            .then(|| format!("{} damaged packets were replaced by silence", self.damaged_packets))
    }
}

/// Whether a file's first bytes are those of a supported container.
pub fn looks_like_audio(head: &[u8]) -> bool {
    let magic = [&b"RIFF"[..], b"RF64", b"FORM", b"fLaC", b"OggS", b"ID3"];
    // An MPEG frame starts with eleven set bits; so does UTF-16 text, whose second byte is 0xFE.
    let mpeg_frame = matches!(head, [0xFF, 0xE0..=0xFD, ..]);
    mpeg_frame || mp4::is_mp4(head) || magic.iter().any(|magic| head.starts_with(magic))
}

/// Frames to leave out of what the codec gives.
#[derive(Clone, Copy, Debug, Default)]
struct Trim {
    skip: u64,
    keep: Option<u64>,
}

pub struct Decoder {
    reader: Box<dyn FormatReader>,
    codec: Codec,
    track_id: u32,
    info: AudioInfo,
    trim: Trim,
    /// The length that the header gives, which may be an estimate.
    stated_frames: Option<u64>,
    length_is_exact: bool,
    planes: Vec<Vec<f32>>,
    has_sound: bool,
    /// The block in `planes` was read to learn the format, and has not been handed out.
    block_pending: bool,
}

impl Decoder {
    pub fn open(path: &Path) -> Result<Self, AudioError> {
        Self::new(File::open(path)?)
    }

    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, AudioError> {
        Self::new(Cursor::new(bytes))
    }

    fn new(mut source: impl MediaSource + 'static) -> Result<Self, AudioError> {
        let mut head = Vec::new();
        source.by_ref().take(12).read_to_end(&mut head)?;
        if head.is_empty() {
            return Err(AudioError::Empty);
        }
        if head.starts_with(b"OggS") && ogg::ends_inside_a_page(&mut source)? {
            return Err(AudioError::Truncated);
        }
        if head.starts_with(b"FORM") {
            aiff::check_channels(&mut source)?;
        }
        let movie = mp4::is_mp4(&head).then(|| mp4::Movie::read(&mut source)).transpose()?;
        let wav_start = wav::find_start(&head, &mut source)?;
        source.rewind()?;
        let source: Box<dyn MediaSource> = if let Some(start) = wav_start {
            Box::new(ReadOnlySource::new(
                Cursor::new(wav::read_repaired_header(&mut source, start)?).chain(source),
            ))
        } else {
            Box::new(source)
        };
        let stream = MediaSourceStream::new(source, Default::default());
        let reader = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, Default::default(), Default::default())
            .map_err(|error| match error.into() {
                _ if !looks_like_audio(&head) => AudioError::NotAudio,
                AudioError::Truncated if head.starts_with(b"OggS") => {
                    AudioError::Unsupported("an Ogg stream of an unknown kind".into())
                }
                error => error,
            })?;
        Self::from_reader(reader, movie)
    }

    fn from_reader(reader: Box<dyn FormatReader>, movie: Option<mp4::Movie>) -> Result<Self, AudioError> {
        let track = reader.default_track(TrackType::Audio).ok_or(AudioError::NoSound)?;
        let params =
            track.codec_params.as_ref().and_then(|params| params.audio()).ok_or(AudioError::NoSound)?;
        let codec = Codec::new(params)?;
        let sample_rate = codec.sample_rate().ok_or(AudioError::NoSound)?;
        if !(8_000..=192_000).contains(&sample_rate) {
            return Err(AudioError::SampleRate(sample_rate));
        }
        let movie_trim = movie.as_ref().and_then(|movie| movie.trim(track.id, sample_rate));
        let opus_skip = if params.codec == CODEC_ID_OPUS { track.delay.unwrap_or(0) } else { 0 };
        let adds_delay = [CODEC_ID_MP3, CODEC_ID_AAC].contains(&params.codec);
        let records_delay = !adds_delay || track.delay.is_some() || movie_trim.is_some();
        let info = AudioInfo {
            format: format!("{}/{}", reader.format_info().short_name, codec.name()),
            sample_rate,
            channels: 0,
            frames: 0,
            records_delay,
            damaged_packets: 0,
        };
        let mut decoder = Self {
            track_id: track.id,
            stated_frames: track.num_frames.filter(|&frames| frames > 0),
            length_is_exact: records_delay && movie.is_none() && reader.format_info().short_name != "ogg",
            trim: movie_trim.unwrap_or(Trim { skip: opus_skip.into(), keep: None }),
            reader,
            codec,
            info,
            planes: Vec::new(),
            has_sound: false,
            block_pending: false,
        };
        if decoder.length_is_exact && decoder.stated_frames > Some(decoder.max_frames()) {
            return Err(AudioError::TooLong);
        }
        decoder.block_pending = decoder.advance()?;
        if decoder.block_pending { Ok(decoder) } else { Err(AudioError::NoSound) }
    }

    pub fn info(&self) -> &AudioInfo {
        &self.info
    }

    /// The next samples, one vector per channel, or `None` at the end.
    pub fn next_block(&mut self) -> Result<Option<&[Vec<f32>]>, AudioError> {
        let has_block = std::mem::take(&mut self.block_pending) || self.advance()?;
        Ok(has_block.then_some(&self.planes))
    }

    fn max_frames(&self) -> u64 {
        MAX_SECONDS * u64::from(self.info.sample_rate)
    }

    /// Decodes until `planes` holds at least one frame, or the audio ends.
    fn advance(&mut self) -> Result<bool, AudioError> {
        loop {
            let packet = match self.reader.next_packet().map_err(AudioError::from) {
                Ok(Some(packet)) if packet.track_id == self.track_id => packet,
                Ok(Some(_)) => continue,
                // Streams with no stated length end like this, so the frame count decides.
                Ok(None) | Err(AudioError::Truncated) => return self.check_complete().map(|()| false),
                Err(error) => return Err(error),
            };
            match self.codec.decode(&packet, &mut self.planes) {
                Ok(()) => self.has_sound = true,
                Err(AudioError::Damaged(_) | AudioError::Truncated) => {
                    self.info.damaged_packets += 1;
                    let frames = packet.dur.get().min(self.info.sample_rate.into()) as usize;
                    self.planes = vec![vec![0.0; frames]; self.codec.channels().max(self.info.channels)];
                }
                Err(error) => return Err(error),
            }
            if self.trim_block() == 0 {
                continue;
            }
            if self.info.channels != 0 && self.info.channels != self.planes.len() {
                return Err(AudioError::Unsupported("its channel count changes part-way".into()));
            }
            self.info.channels = self.planes.len();
            return if self.info.frames > self.max_frames() { Err(AudioError::TooLong) } else { Ok(true) };
        }
    }

    /// Returns the frames that remain.
    fn trim_block(&mut self) -> u64 {
        let decoded = self.planes.first().map_or(0, Vec::len) as u64;
        let skipped = self.trim.skip.min(decoded);
        let kept = (decoded - skipped).min(self.trim.keep.map_or(u64::MAX, |keep| keep - self.info.frames));
        for plane in &mut self.planes {
            plane.drain(..skipped as usize);
            plane.truncate(kept as usize);
        }
        self.trim.skip -= skipped;
        self.info.frames += kept;
        kept
    }

    fn check_complete(&self) -> Result<(), AudioError> {
        // Compressed formats count in packets, and round differently from one encoder to the next.
        let slack_frames = if self.info.format.contains("pcm") { 0 } else { 2304 };
        if self.length_is_exact && self.stated_frames > Some(self.info.frames + slack_frames) {
            Err(AudioError::Truncated)
        } else if !self.has_sound && self.info.damaged_packets > 0 {
            Err(AudioError::Damaged("no part of it can be decoded".into()))
        } else {
            Ok(())
        }
    }
}

/// Appends the average of the channels.
pub(super) fn mix_down(planes: &[Vec<f32>], mixed: &mut Vec<f32>) {
    let start = mixed.len();
    let gain = 1.0 / planes.len() as f32;
    mixed.resize(start + planes[0].len(), 0.0);
    for plane in planes {
        mixed[start..].iter_mut().zip(plane).for_each(|(sum, sample)| *sum += sample * gain);
    }
}

impl MonoSource for Decoder {
    fn sample_rate(&self) -> u32 {
        self.info.sample_rate
    }

    fn frames_hint(&self) -> Option<u64> {
        self.stated_frames
    }

    fn read(&mut self, samples: &mut Vec<f32>) -> Result<bool, AudioError> {
        Ok(self.next_block()?.map(|planes| mix_down(planes, samples)).is_some())
    }
}

impl From<Error> for AudioError {
    fn from(error: Error) -> Self {
        match error {
            Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => Self::Truncated,
            Error::IoError(error) => Self::Io(error),
            Error::Unsupported(what) => Self::Unsupported(what.into()),
            Error::ResetRequired => Self::Unsupported("several streams joined in one file".into()),
            other => Self::Damaged(other.to_string()),
        }
    }
}
