//! The window's layout, and the order of one frame.

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{self, CentralPanel, Frame, Margin, Panel, Ui, ViewportCommand};

use super::{View, dialogs, drift_plot, explanation, face_view, file_picker, inspector, keyboard, notices};
use super::{Workspace, monitor, status_bar, theme, timeline, toolbar, weights};
use crate::project::{Line, UserFolders};
use crate::studio::{Cursor, Discarding, Studio};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(60);

pub struct App {
    pub studio: Studio,
    pub view: View,
    /// The widget that had the keyboard in the last frame.
    focus: Option<egui::Id>,
    title: String,
    titled_for: Option<u64>,
}

impl App {
    pub fn new(context: &eframe::CreationContext, line: Line, folders: UserFolders) -> Self {
        theme::install(&context.egui_ctx);
        let egui = context.egui_ctx.clone();
        let mut studio = Studio::new(line, folders, Arc::new(move || egui.request_repaint()));
        let mut view = View::default();
        view.character.use_graphics(context.wgpu_render_state.clone(), &mut studio);
        Self { studio, view, focus: None, title: "Mouthpiece".into(), titled_for: None }
    }

    fn take_input(&mut self, ui: &Ui) {
        let Self { studio, view, focus, .. } = self;
        // A gesture is one press of the pointer, or one stay in a text field.
        let focused = ui.memory(egui::Memory::focused);
        let (pressed, held) = ui.input(|input| {
            (input.pointer.any_pressed(), input.pointer.any_down() || input.pointer.any_released())
        });
        let typing_on = ui.ctx().text_edit_focused() && std::mem::replace(focus, focused) == focused;
        if pressed || !(held || typing_on) {
            studio.end_gesture();
        }
        studio.open(
            ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect()),
        );
        if view.dialog.is_none() && !studio.has_a_question() && !view.picker.is_open() {
            keyboard::take_shortcuts(ui, studio, view);
        }
    }

    fn show_title(&mut self, ui: &Ui) {
        let project = &self.studio.project;
        if self.titled_for.replace(project.revision()) != Some(project.revision()) {
            let name =
                project.path().and_then(|path| path.file_stem()).map(|name| format!("{} – ", name.display()));
            let mark = if project.needs_a_project_file() { "• " } else { "" };
            let title = format!("{mark}{}Mouthpiece", name.unwrap_or_default());
            if std::mem::replace(&mut self.title, title.clone()) != title {
                ui.ctx().send_viewport_cmd(ViewportCommand::Title(title));
            }
        }
    }

    fn follow_monitor(&mut self, ui: &Ui) {
        let Self { studio, view, .. } = self;
        if studio.wants_monitor.take().is_some_and(|wanted| wanted != view.is_monitoring()) {
            view.workspace = if view.is_monitoring() { Workspace::Tune } else { Workspace::Monitor };
        }
        if view.is_monitoring() {
            let cursor = studio.watch.cursor;
            studio.watch.look(studio.now(), |time_s, history_s| {
                view.feed_timeline.follow_feed(cursor, time_s, history_s)
            });
            if matches!(cursor, Cursor::Playing(..)) && studio.watch.snapshot.agent.is_some() {
                ui.ctx().request_repaint();
            }
        }
    }

    fn panels_ui(&mut self, ui: &mut Ui) {
        let Self { studio, view, .. } = self;
        let colors = theme::colors(ui);
        let panel = |x, y| Frame::new().fill(colors.panel).inner_margin(Margin::symmetric(x, y));
        let (width, height) = (ui.available_width(), ui.available_height());

        Panel::top("toolbar").frame(panel(8, 6)).show(ui, |ui| toolbar::ui(ui, studio, view));
        Panel::bottom("status").frame(panel(10, 3)).show(ui, |ui| status_bar::ui(ui, studio, view));
        let timeline = Panel::bottom("timeline").frame(panel(0, 0)).resizable(true);
        let timeline =
            timeline.default_size((0.31 * height).min(320.0)).size_range(150.0..=(0.6 * height).max(150.0));
        // Its room is claimed now, but it is drawn after the inspector's edits.
        let timeline_rect = timeline.show(ui, |ui| ui.allocate_space(ui.available_size()).1).inner;
        let inspector = Panel::right("inspector").frame(panel(12, 8)).default_size(370.0);
        inspector
            .size_range(350.0..=(0.45 * width).max(350.0))
            .show(ui, |ui| inspector::ui(ui, studio, view));

        studio.evaluate(studio.now());
        let timeline_ui = if view.is_monitoring() { timeline::feed_ui } else { timeline::ui };
        timeline_ui(&mut ui.new_child(egui::UiBuilder::new().max_rect(timeline_rect)), studio, view);
        let meters = Panel::right("meters").frame(panel(12, 8)).default_size((0.27 * width).min(420.0));
        meters.size_range(280.0..=(0.4 * width).max(280.0)).show(ui, |ui| {
            if view.is_monitoring() {
                return monitor::meters_ui(ui, studio, view);
            }
            let Studio { preview, clock, .. } = studio;
            explanation::or_else_ui(ui, Some(preview.evaluator()), view, |ui| drift_plot::ui(ui, clock));
            weights::ui(ui, preview.evaluator(), preview.switches.silenced(), view);
        });
        CentralPanel::no_frame().show(ui, |ui| {
            let stage = ui.max_rect();
            if view.is_monitoring() {
                monitor::stage_ui(ui, studio);
            } else {
                face_view::ui(ui, studio, view);
            }
            notices::ui(ui, stage, &mut studio.notices);
        });
    }
}

impl eframe::App for App {
    /// Runs even while the window is minimised.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        let now = Instant::now();
        self.studio.update(now);
        self.studio.evaluate(now);
        if self.studio.is_animating() {
            context.request_repaint();
        }
        if context.input(|input| input.viewport().close_requested()) && !self.studio.quitting {
            self.studio.ask_before(Discarding::Quit);
            if !self.studio.quitting {
                context.send_viewport_cmd(ViewportCommand::CancelClose);
                context.send_viewport_cmd(ViewportCommand::Focus);
            }
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        theme::follow(ui.ctx(), self.studio.settings.theme);
        self.take_input(ui);
        self.follow_monitor(ui);
        self.panels_ui(ui);
        dialogs::ui(ui, &mut self.studio, &mut self.view);
        file_picker::ui(ui, &mut self.studio, &mut self.view.picker);

        self.show_title(ui);
        if self.studio.quitting {
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        } else if self.studio.is_animating() {
            ui.ctx().request_repaint();
        } else if !self.studio.tasks.is_idle() {
            ui.ctx().request_repaint_after(PROGRESS_INTERVAL);
        }
    }
}
