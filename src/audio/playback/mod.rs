//! Playing a clip, and knowing which moment of it is audible.
//!
//! The [`Player`] sends orders to a [`Renderer`] in the device's callback, which answers with when
//! its samples will be heard. Both directions are wait-free. An [`Output`] keeps a real device
//! open; tests step a renderer by hand instead.

mod output;
mod player;
mod renderer;
mod run;
mod stretch;
mod tape;

pub use output::{DeviceEvent, Output, OutputDevice};
pub use player::{Player, Position};
pub use renderer::{Connection, Renderer};
