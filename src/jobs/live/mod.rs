//! A face that follows a voice as it is spoken, from a microphone or a pipe.

mod face;
mod hearing;
#[cfg(feature = "studio")]
mod microphone;
mod pipe;
#[cfg(feature = "studio")]
mod take;

pub use face::LiveFace;
pub use hearing::Heard;
pub(crate) use hearing::Hearing;
#[cfg(feature = "studio")]
pub use microphone::{Microphone, Report};
pub(crate) use pipe::{RawFormat, SampleKind, hear_pipe};
#[cfg(feature = "studio")]
pub(crate) use take::Take;
