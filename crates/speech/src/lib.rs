//! Hears a voice and finds what the mouth does: samples in, viseme events out.
//!
//! The model and an English dictionary are inside the crate. It reads no files and leaves no thread running.
//!
//! ```
//! use mouthpiece_speech::{Options, recognise};
//!
//! // Mono samples between -1 and 1, at any common rate.
//! let samples = vec![0.0; 44_100];
//! let options = Options { transcript: Some("Shall we begin?"), threads: 1 };
//! let recognition = recognise(&samples, 44_100, options)?;
//!
//! for event in recognition.track.events() {
//!     println!("{:.2} s: {}", recognition.track.seconds(event.sample), event.viseme.name());
//! }
//! assert_eq!(recognition.notes, ["No speech was heard, so the mouth stays at rest."]);
//! # Ok::<(), mouthpiece_speech::Error>(())
//! ```
//!
//! For long audio, [`hear`] takes the samples in blocks, and the [`Heard`] that it gives can be turned
//! into a track or compared with one. For audio that is still arriving, there is the [`Listener`].

#![deny(missing_docs)]

mod chunks;
mod doubts;
mod emphasis;
mod expected_error;
mod features;
mod fourier;
mod frame;
mod hearing;
mod live;
#[doc(hidden)]
pub mod median;
mod network;
mod periodicity;
mod prosody;
mod recognition;
mod resampler;
mod retuning;
mod segments;
mod sync;
mod tensors;
mod transcript;
mod vectorised;

pub use hearing::{Heard, hear};
pub use live::Listener;
pub use recognition::{Options, Recognition, recognise};
pub use sync::Measurement;
pub use transcript::{is_english_word, pronounce};

/// Why some audio cannot be heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The sample rate, in Hz, is out of range.
    #[error("its sample rate is {0} Hz; 8,000 to 192,000 Hz are supported")]
    SampleRate(u32),
    /// The audio is longer than a track can be.
    #[error("it is longer than the limit of 4 hours")]
    TooLong,
}
