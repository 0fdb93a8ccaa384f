//! The window, driven with clicks, drags and keys.

mod cast;
mod close_up;
mod dialogs;
mod directing;
mod disk;
mod editing;
mod fitting;
mod jobs;
mod keys;
mod layout;
#[path = "../monitor/live_link.rs"]
mod live_link;
mod microphone;
mod monitoring;
mod motion;
mod notices;
mod opening;
mod pictures;
mod presets;
mod projects;
mod recordings;
mod script;
mod support;
mod table;
mod tasks;
mod tuning;
mod window;
