//! The bottom line: the device, the engine's status, and work in progress.

use eframe::egui::{Align, Button, Label, Layout, ProgressBar, RichText, Ui};

use super::widgets::{Icon, icon_button};
use super::{Action, View, notices, theme};
use crate::studio::{Command, DeviceState, Studio};

pub(super) fn ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    ui.horizontal(|ui| {
        device_ui(ui, studio, view);
        ui.separator();
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            tasks_ui(ui, studio);
            if let Some(text) =
                studio.streaming().sending_to().map(|address| format!("Streaming to {address}"))
            {
                let button = Button::new(RichText::new(text).small().color(theme::colors(ui).accent))
                    .frame_when_inactive(false)
                    .small();
                Action::Stream.button_ui(ui, button, studio, view);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                if notices::confirmation_ui(ui, studio) {
                    return;
                }
                if studio.is_monitoring() {
                    return super::monitor::status_ui(ui, studio);
                }
                let status = RichText::new(studio.readouts().to_string()).monospace().size(11.0).weak();
                ui.add(Label::new(status).truncate()).on_hover_text(
                    "The active viseme, how far the mouth is open, how far ahead the track is read, \
                     the output latency that is allowed for, and the shapes and bones that some layer drives",
                );
            });
        });
    });
}

fn device_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let colors = theme::colors(ui);
    let (text, color) = match &studio.sound().device {
        DeviceState::Unused => ("Sound device…".into(), colors.weak),
        DeviceState::Connecting => ("Looking for a sound device…".into(), colors.weak),
        DeviceState::Connected(device) => (device.name.chars().take(44).collect(), colors.weak),
        DeviceState::Lost(_) => {
            ("No sound device: playing silently until one appears".to_owned(), colors.warning)
        }
    };
    let button = Button::new(RichText::new(text).small().color(color)).frame_when_inactive(false).small();
    Action::SoundDevice.button_ui(ui, button, studio, view);
}

fn tasks_ui(ui: &mut Ui, studio: &Studio) {
    let mut waiting = 0;
    for task in studio.tasks() {
        let Some(fraction) = task.fraction else {
            waiting += 1;
            continue;
        };
        if task.can_cancel
            && icon_button(ui, Icon::Close, "Cancel work", false).on_hover_text("Cancel").clicked()
        {
            studio.send(Command::CancelTask(task.id));
        }
        let bar = ui.add(ProgressBar::new(fraction).desired_width(130.0).desired_height(6.0));
        super::widgets::name_for_readers(&bar, || task.title.into());
        ui.label(RichText::new(format!("{}, {:.0}%", task.title, (100.0 * fraction).floor())).small());
    }
    if waiting > 0 {
        ui.label(RichText::new(format!("{waiting} waiting")).small().weak());
    }
}
