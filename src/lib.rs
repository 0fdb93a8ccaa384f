//! Mouthpiece: a lip-sync studio, and the engine that plays its presets.

pub mod channel;
pub mod progress;
pub mod track;

#[cfg(feature = "analysis")]
pub mod analysis;
#[cfg(feature = "analysis")]
pub mod audio;
