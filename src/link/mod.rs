//! Games and other programs outside the studio, real or simulated.

pub mod capture;
pub mod demo_game;
pub mod diagnosis;
pub mod listener;
pub mod monitor;
pub(crate) mod simulated_audio;
pub mod stream;

pub use mouthpiece_feed as feed;
