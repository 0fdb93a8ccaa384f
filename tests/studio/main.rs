//! The window, driven with clicks, drags and keys.

mod editing;
mod jobs;
mod monitoring;
mod opening;
mod pictures;
mod presets;
mod projects;
mod tuning;
mod window;
