//! The window's layout, and the order of one frame.

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{self, CentralPanel, Frame, Margin, Ui, ViewportCommand};

use super::character::CharacterView;
use super::inspector::Gallery;
use super::panels::Panels;
use super::timeline::Timeline;
use super::view::Dialog;
use super::{View, dialogs, dock, file_picker, keyboard, notices, status_bar, theme, toolbar};
use crate::face::model::Gpu;
use crate::project::{Line, UserFolders};
use crate::studio::{Command, FileCommand, FitCommand, Panel, Studio};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(150);

pub struct App {
    pub studio: Studio,
    pub view: View,
    pub character: CharacterView,
    gallery: Gallery,
    timeline: Timeline,
    /// The widget that had the keyboard in the last frame.
    focus: Option<egui::Id>,
    was_full_screen: bool,
    title: String,
    titled_for: Option<u64>,
}

impl App {
    pub fn new(context: &eframe::CreationContext, line: Line, folders: UserFolders) -> Self {
        theme::install(&context.egui_ctx);
        let egui = context.egui_ctx.clone();
        let graphics = context.wgpu_render_state.clone();
        let gpu =
            graphics.as_ref().map(|state| Gpu { device: state.device.clone(), queue: state.queue.clone() });
        Self {
            studio: Studio::new(line, folders, gpu, Arc::new(move || egui.request_repaint())),
            view: View::default(),
            character: CharacterView::new(graphics),
            gallery: Gallery::default(),
            timeline: Timeline::default(),
            focus: None,
            was_full_screen: false,
            title: "Mouthpiece".into(),
            titled_for: None,
        }
    }

    fn take_input(&mut self, ui: &Ui) {
        let Self { studio, view, focus, .. } = self;
        // A gesture is one press of the pointer, or one stay in a text field.
        let focused = ui.memory(egui::Memory::focused);
        let pressed = ui.input(|input| input.pointer.any_pressed());
        let held = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        let is_typing = ui.ctx().text_edit_focused() && ui.input(|input| input.focused);
        let typing_on = is_typing && std::mem::replace(focus, focused) == focused;
        if studio.is_in_gesture() && (pressed || !(held || typing_on)) {
            studio.send(Command::EndGesture);
        }
        let dropped: Vec<_> =
            ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        match view.dialog {
            _ if dropped.is_empty() => {}
            Some(Dialog::Fit { .. }) => studio.send(FitCommand::Add(dropped)),
            _ => studio.send(FileCommand::Open(dropped)),
        }
        if view.dialog.is_none() && studio.question().is_none() && !view.picker.is_open() {
            keyboard::take_shortcuts(ui, studio, view);
        }
    }

    fn show_title(&mut self, ui: &Ui) {
        let project = self.studio.project();
        // Looking for unsaved work goes through a line's events, so it waits for the end of a drag.
        if !self.studio.is_in_gesture()
            && self.titled_for.replace(project.revision()) != Some(project.revision())
        {
            let name =
                project.path().and_then(|path| path.file_stem()).map(|name| format!("{} – ", name.display()));
            let mark = if project.needs_a_project_file() { "• " } else { "" };
            let title = format!("{mark}{}Mouthpiece", name.unwrap_or_default());
            if std::mem::replace(&mut self.title, title.clone()) != title {
                ui.ctx().send_viewport_cmd(ViewportCommand::Title(title));
            }
        }
    }

    fn follow_full_screen(&mut self, ui: &Ui) {
        let is_wanted = self.view.is_full_screen;
        if std::mem::replace(&mut self.was_full_screen, is_wanted) != is_wanted {
            ui.ctx().send_viewport_cmd(ViewportCommand::Fullscreen(is_wanted));
        }
    }

    fn panels_ui(&mut self, ui: &mut Ui) {
        let Self { studio, view, character, gallery, timeline, .. } = self;
        let colors = theme::colors(ui);
        let frame = |x, y| Frame::new().fill(colors.panel).inner_margin(Margin::symmetric(x, y));
        if !view.is_full_screen {
            egui::Panel::top("toolbar").frame(frame(8, 6)).show(ui, |ui| toolbar::ui(ui, studio, view));
            egui::Panel::bottom("status").frame(frame(10, 3)).show(ui, |ui| status_bar::ui(ui, studio, view));
        }
        if notices::has_problems(studio) {
            egui::Panel::bottom("problems")
                .frame(frame(8, 5))
                .show(ui, |ui| notices::problems_ui(ui, studio));
        }
        CentralPanel::no_frame().show(ui, |ui| {
            let placement = studio.place_panels(ui.max_rect());
            let shows_clock = placement.groups.iter().any(|group| group.front == Panel::Clock);
            let mut panels = Panels { studio, view, character, gallery, timeline, shows_clock };
            if panels.view.is_full_screen {
                panels.ui(ui, Panel::Face);
            } else {
                dock::ui(ui, &placement, &mut panels);
            }
        });
    }
}

impl eframe::App for App {
    /// Runs before each frame, and also while the window is minimised.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        let is_asked_to_close = context.input(|input| input.viewport().close_requested());
        if is_asked_to_close && !self.studio.is_quitting() {
            self.studio.send(Command::Quit);
        }
        self.studio.update(Instant::now());
        if self.studio.is_quitting() {
            context.send_viewport_cmd(ViewportCommand::Close);
        } else if is_asked_to_close {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            context.send_viewport_cmd(ViewportCommand::Focus);
        }
        if self.studio.is_animating() {
            context.request_repaint();
        } else if self.studio.tasks().next().is_some() {
            context.request_repaint_after(PROGRESS_INTERVAL);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        theme::follow(ui.ctx(), self.studio.settings().theme);
        self.take_input(ui);
        self.character.follow(&self.studio);
        self.panels_ui(ui);
        dialogs::ui(ui, &self.studio, &mut self.view, &mut self.character);
        file_picker::ui(ui, &self.studio, &mut self.view.picker);
        self.follow_full_screen(ui);
        self.show_title(ui);
    }
}
