//! Playing a clip, and knowing which moment of it is audible.
//!
//! The [`Transport`] sends orders to a rodio `Source`, which answers with when its samples will be
//! heard. A [`Renderer`] pulls that source through rodio's mixer in the device's callback, and gives
//! it the device's timestamps. Nothing there locks, allocates or frees. An [`Output`] keeps a real
//! device open; tests step a renderer by hand instead.

mod interpolate;
mod output;
mod renderer;
mod run;
mod source;
mod stretch;
mod transport;

pub use output::Output;
pub use renderer::Renderer;
pub use source::Connection;
pub use transport::{Position, Transport};
