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

use std::sync::Arc;

use eframe::egui;

pub use actions::Action;
pub use app::App;
pub(crate) use view::View;

use crate::face::{builtin, raster};
use crate::project::{Line, UserFolders};
use crate::studio::{SoundCommand, Studio};

/// Opens the studio on the demo line, lets `start` open anything else, and returns when it is closed.
pub fn run(start: impl FnOnce(&mut Studio)) -> eframe::Result {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("mouthpiece")
        .with_inner_size([1440.0, 880.0])
        .with_min_inner_size([960.0, 540.0])
        .with_icon(icon());
    let create = |context: &eframe::CreationContext| {
        let mut app = App::new(context, Line::demo(), UserFolders::default());
        app.studio.send(SoundCommand::UseDevices);
        start(&mut app.studio);
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    eframe::run_native(
        "Mouthpiece",
        eframe::NativeOptions { viewport, ..Default::default() },
        Box::new(create),
    )
}

fn icon() -> Arc<egui::IconData> {
    const SIZE_PX: usize = 128;
    let mut smile = [0.0; 52];
    for (channel, value) in crate::engine::Expression::Laughing.pose() {
        if let crate::channel::Channel::Arkit(arkit) = channel {
            smile[arkit as usize] = 0.6 * value;
        }
    }
    let rect = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::splat(SIZE_PX as f32));
    let image =
        raster::rasterise(&builtin::mesh(&smile, rect, builtin::Framing::Portrait, 1.0), [SIZE_PX; 2]);
    let rgba = image.pixels().iter().flat_map(egui::Color32::to_srgba_unmultiplied).collect();
    Arc::new(egui::IconData { rgba, width: SIZE_PX as u32, height: SIZE_PX as u32 })
}
