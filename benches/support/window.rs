//! The window without a screen: input goes in, and triangles come out.

#![allow(dead_code, reason = "each benchmark uses a part")]

use std::time::Instant;

use eframe::App as _;
use eframe::egui;
use mouthpiece::project::{Line, UserFolders};
use mouthpiece::ui::App;

pub struct Window {
    pub app: App,
    pub context: egui::Context,
    pub folder: tempfile::TempDir,
    start: Instant,
    events: Vec<egui::Event>,
}

impl Window {
    #[allow(dead_code, reason = "one benchmark needs graphics instead")]
    pub fn new() -> Self {
        Self::with_graphics(None)
    }

    pub fn with_graphics(graphics: Option<eframe::egui_wgpu::RenderState>) -> Self {
        let context = egui::Context::default();
        let folder = tempfile::tempdir().unwrap();
        let mut creation = eframe::CreationContext::_new_kittest(context.clone());
        creation.wgpu_render_state = graphics;
        let app = App::new(&creation, Line::demo(), UserFolders(folder.path().into()));
        Self { app, context, folder, start: Instant::now(), events: Vec::new() }
    }

    /// In a corner, where there is no control. Edits are one gesture while it is down.
    pub fn set_pointer_down(&mut self, pressed: bool) {
        self.events.push(egui::Event::PointerButton {
            pos: egui::pos2(1.0, 1.0),
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: egui::Modifiers::NONE,
        });
    }

    /// Milliseconds for one frame's update and tessellation, at 1920 × 1080.
    pub fn frame(&mut self) -> f64 {
        self.frame_and(|primitives| drop(std::hint::black_box(primitives)))
    }

    /// The same, with what `finish` does with the frame's triangles and callbacks.
    pub fn frame_and(&mut self, finish: impl FnOnce(Vec<egui::ClippedPrimitive>)) -> f64 {
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1920.0, 1080.0)));
        let input = egui::RawInput {
            screen_rect,
            events: std::mem::take(&mut self.events),
            time: Some(self.start.elapsed().as_secs_f64()),
            ..Default::default()
        };
        let started = Instant::now();
        let mut frame = eframe::Frame::_new_kittest();
        let mut output = self.context.run_ui(input, |ui| {
            self.app.logic(ui.ctx(), &mut frame);
            self.app.ui(ui, &mut frame);
        });
        finish(self.context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point));
        let ms = started.elapsed().as_secs_f64() * 1000.0;
        output.textures_delta.clear();
        ms
    }

    /// Draws frames until background work is done.
    pub fn settle(&mut self) {
        self.frame();
        while !self.app.studio.is_idle() {
            std::thread::sleep(std::time::Duration::from_millis(5));
            self.frame();
        }
    }
}
