//! The C interface of [`mouthpiece_host`]. `include/mouthpiece.h` is generated from it.
//!
//! Every function has the same contract: a pointer is null, or is valid for what its type and its count
//! say; text ends with a zero; and a handle is in use by one thread at a time.
#![allow(clippy::missing_safety_doc)]

mod arguments;
pub mod face;
#[cfg(feature = "listener")]
mod listener;
mod player;
mod status;
mod viseme;
/// cbindgen:ignore
#[cfg(target_family = "wasm")]
mod wasm;
