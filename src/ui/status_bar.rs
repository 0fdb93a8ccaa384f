//! The bottom line: the device, the engine's status, and work in progress.

use eframe::egui::{Align, Button, Label, Layout, ProgressBar, RichText, Ui};

use super::widgets::{Icon, icon_button};
use super::{Action, View, theme};
use crate::studio::{DeviceState, Studio};

pub(super) fn ui(ui: &mut Ui, studio: &mut Studio, view: &mut View) {
    ui.horizontal(|ui| {
        device_ui(ui, studio, view);
        ui.separator();
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            tasks_ui(ui, studio);
            if let Some(text) =
                studio.streaming.stream.as_ref().map(|stream| format!("Streaming to {}", stream.address))
            {
                let button = Button::new(RichText::new(text).small().color(theme::colors(ui).accent))
                    .frame_when_inactive(false)
                    .small();
                Action::Stream.button_ui(ui, button, studio, view);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                if view.is_monitoring() {
                    return super::monitor::status_ui(ui, studio);
                }
                let status = RichText::new(studio.readouts().to_string()).monospace().size(11.0).weak();
                ui.add(Label::new(status).truncate()).on_hover_text(
                    "The active viseme, the jawOpen on the face, how far ahead the track is read, \
                     the output latency that is allowed for, and the shapes that some layer drives",
                );
            });
        });
    });
}

fn device_ui(ui: &mut Ui, studio: &mut Studio, view: &mut View) {
    let colors = theme::colors(ui);
    let (text, color) = match &studio.sound.device {
        DeviceState::Connecting => ("Looking for a sound device…".into(), colors.weak),
        DeviceState::Connected(device) => (device.name.chars().take(44).collect(), colors.weak),
        DeviceState::Lost(_) => {
            ("No sound device: playing silently until one appears".to_owned(), colors.warning)
        }
    };
    let button = Button::new(RichText::new(text).small().color(color)).frame_when_inactive(false).small();
    Action::SoundDevice.button_ui(ui, button, studio, view);
}

fn tasks_ui(ui: &mut Ui, studio: &mut Studio) {
    let mut cancelled = None;
    for (title, fraction) in studio.tasks.iter() {
        if icon_button(ui, Icon::Close, "Cancel work", false).on_hover_text("Cancel").clicked() {
            cancelled = Some(title.to_owned());
        }
        super::widgets::name_for_readers(
            &ui.add(ProgressBar::new(fraction).desired_width(130.0).desired_height(6.0)),
            || title.into(),
        );
        ui.label(RichText::new(title).small());
    }
    cancelled.into_iter().for_each(|title| studio.tasks.stop(&title));
}
