//! The window. Panels draw the [`Studio`] and send it commands; they hold no logic of their own.

mod actions;
mod app;
mod character;
mod controls;
mod dialogs;
mod dock;
mod drift_plot;
mod explanation;
mod face_view;
mod file_picker;
mod inspector;
mod keyboard;
mod launch;
mod microphone;
mod monitor;
mod notices;
mod panels;
mod status_bar;
mod theme;
mod timeline;
mod toolbar;
mod view;
mod weights;
mod widgets;

pub use actions::Action;
pub use app::App;
pub use launch::{LaunchError, run};
pub(crate) use view::View;
