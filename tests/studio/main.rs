//! The window, driven with clicks, drags and keys.

mod opening;
mod pictures;
mod presets;
mod tuning;
mod window;
