//! Finding a track in audio.

pub mod loudness;
