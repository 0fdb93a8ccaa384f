//! Finding a track in audio.

pub mod loudness;
pub mod spectrogram;
pub mod speech;
pub mod sync;
