//! Decoding and playing sound, and knowing which part of it is audible.

mod block;
mod clip;
mod compression;
mod decode;
mod decoder;
#[cfg(feature = "studio")]
pub mod device;
mod info;
mod input;
#[cfg(feature = "studio")]
pub mod microphone;
mod peaks;
#[cfg(feature = "studio")]
pub mod playback;
mod signature;
mod stored;
mod voice;

pub use clip::Clip;
pub use decoder::Decoder;
pub use info::{AudioInfo, VoicePlace};
pub(crate) use input::Input;
pub(crate) use input::is_pipe;
#[cfg(feature = "cli")]
pub(crate) use signature::has_container_mark;
pub(crate) use signature::looks_like_audio;
pub(crate) use stored::BlockCache;

use crate::progress::Cancelled;

/// Endings of sound files, for dialogs and folder scans. A file's content decides how it is read.
pub(crate) const EXTENSIONS: &[&str] = &[
    "wav", "wave", "flac", "mp3", "ogg", "oga", "opus", "m4a", "aac", "aif", "aiff", "aifc", "webm", "weba",
    "mka",
];

/// Endings of videos, for dialogs. Folder scans leave them, as rendered videos lie beside their recordings.
pub(crate) const VIDEO_EXTENSIONS: &[&str] = &["mp4", "m4v", "mov", "mkv"];

/// Why audio could not be read. The messages follow the file's name.
#[derive(Debug, thiserror::Error)]
pub enum AudioError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("it holds no sound")]
    NoSound,
    #[error(
        "it is not audio in a known format (WAV, FLAC, MP3, Ogg Vorbis, Opus, M4A, AIFF, MP4, MOV, MKV or WebM)"
    )]
    NotAudio,
    #[error("its kind of audio is not supported ({0})")]
    Unsupported(String),
    #[error("the file is truncated: it ends before its audio does")]
    Truncated,
    #[error("the audio is damaged ({0})")]
    Damaged(String),
    #[error("its sample rate is {0} Hz; 8,000 to 192,000 Hz are supported")]
    SampleRate(u32),
    #[error("it has no {kind} {number}: it has {count}, numbered from 1")]
    NoSuch { kind: &'static str, number: usize, count: usize },
    #[error("it is longer than the limit of 4 hours")]
    TooLong,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Audio as a stream of mono blocks, so that analysis needs little memory however long it is.
pub trait MonoSource: Send {
    fn sample_rate(&self) -> u32;

    /// The expected number of frames, for progress only.
    fn frames_hint(&self) -> Option<u64>;

    /// Appends the next block (full scale is ±1). Returns false, appending nothing, at the end.
    fn read(&mut self, samples: &mut Vec<f32>) -> Result<bool, AudioError>;
}

impl<S: MonoSource + ?Sized> MonoSource for &mut S {
    fn sample_rate(&self) -> u32 {
        (**self).sample_rate()
    }

    fn frames_hint(&self) -> Option<u64> {
        (**self).frames_hint()
    }

    fn read(&mut self, samples: &mut Vec<f32>) -> Result<bool, AudioError> {
        (**self).read(samples)
    }
}
