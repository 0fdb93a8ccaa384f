//! Finding a track in audio.

pub mod live;
pub mod loudness;
pub(crate) mod spectrogram;
pub mod speech;
pub mod sync;
