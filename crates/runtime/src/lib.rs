//! Plays Mouthpiece's lip-sync presets on a character, the same in a game as in the studio.
//!
//! ```
//! use mouthpiece_runtime::engine::{LipSync, Preset};
//! use mouthpiece_runtime::track::{Event, Viseme};
//!
//! let mut player = LipSync::new(Preset::natural())?;
//! player.bind_face(["jawOpen", "mouthPucker"]);
//!
//! // A speech engine announces its audio, and then sends the visemes of each sentence.
//! player.begin_turn(24_000)?;
//! player.add_events(vec![Event::new(2_400, Viseme::Aa, 1.0), Event::new(24_000, Viseme::Sil, 1.0)])?;
//!
//! // Each frame gives the game's time and the samples that have been played.
//! let mut weights = [0.0; 2];
//! player.update(0.5, 12_000);
//! player.write_to(&mut weights);
//! assert!(weights[0] > 0.2);
//!
//! // The line is cut short, and the mouth comes to rest.
//! player.interrupt();
//! player.update(2.5, 12_000);
//! player.write_to(&mut weights);
//! assert!(weights[0] < 0.05);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate opens no files and starts no threads, so it also runs in wasm.
#![deny(missing_docs)]

pub mod channel;
pub mod engine;
mod order;
pub mod track;
