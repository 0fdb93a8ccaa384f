//! All that Mouthpiece's hosts have in common. A host describes its character as a [`Face`], tells a
//! [`Player`] what is being said and how far the sound has played, and copies the result to its scene.
#![deny(missing_docs)]

#[cfg(feature = "listener")]
mod ear;
mod face;
mod monitor;
mod player;
mod posed;
mod progress;

use mouthpiece_runtime::track::Viseme;

pub use face::Face;
#[cfg(feature = "listener")]
pub use mouthpiece_speech::Listener;
pub use player::{Player, TimedViseme};
pub use posed::ShapeWeight;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A number, a name or a file's text is wrong.
    #[error("{0}")]
    Invalid(String),
    /// Another call must come first.
    #[error("{0}")]
    OutOfOrder(&'static str),
    /// The line was made for another take than the sound that it came with.
    #[error("{0}")]
    OtherTake(String),
    /// This build lacks what it takes.
    #[error("{0}")]
    Unsupported(&'static str),
}

impl Error {
    /// `subject` is what was refused, such as "the preset".
    pub fn invalid(subject: &str, cause: impl std::fmt::Display) -> Self {
        Self::Invalid(format!("{subject}: {cause}"))
    }
}

fn check_range(subject: &str, value: f64, range: std::ops::RangeInclusive<f64>) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::Invalid(format!("{subject} is {value}; it goes from {} to {}", range.start(), range.end())))
}

/// Reads a viseme's name in any letter case.
pub fn viseme_named(name: &str) -> Result<Viseme, Error> {
    Viseme::from_name(name).ok_or_else(|| {
        let names = Viseme::ALL.map(Viseme::name).join(", ");
        Error::invalid("the viseme", format!("`{name:.80}` is not one of {names}"))
    })
}
