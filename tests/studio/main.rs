//! The window, driven with clicks, drags and keys.

mod monitoring;
mod opening;
mod pictures;
mod presets;
mod tuning;
mod window;
