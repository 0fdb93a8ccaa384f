//! Choosing the output, and the flash-and-click calibration of its delay.

use eframe::egui::{Button, Sense, Ui, pos2, vec2};

use crate::engine::preset::Scale;
use crate::studio::{DeviceState, Sound, SoundCommand, Studio};
use crate::ui::theme;
use crate::ui::widgets::{self, DeviceChoice, DeviceMenu, NumberRow};

const FLASH_S: f64 = 0.06;

pub(super) fn ui(ui: &mut Ui, studio: &Studio) {
    ui.set_width(440.0);
    ui.heading("Sound device");
    device_menu_ui(ui, studio);
    let sound = studio.sound();
    match &sound.device {
        DeviceState::Unused => widgets::hint(ui, "No device is in use."),
        DeviceState::Lost(reason) => {
            widgets::warning(ui, format!("Playing silently: {reason}. Mouthpiece keeps trying."))
        }
        DeviceState::Connecting => widgets::hint(ui, "Looking for the device…"),
        DeviceState::Connected(device) => widgets::hint(ui, format!("Playing on {}", device.name)),
    }
    ui.separator();
    ui.label(widgets::title(ui, "Delay that the device does not report"));
    widgets::hint(
        ui,
        "Bluetooth and TVs often add some. Start the clicks, then move the slider until you hear each click as the dot crosses the line and flashes.",
    );
    flash_ui(ui, sound.since_click_s());

    let extra_delay_ms = sound.extra_delay_ms(studio.settings());
    if let Some(mut delay_ms) = extra_delay_ms {
        let scale = Scale { unit: "ms", usual: -100.0..=500.0, allowed: -500.0..=2000.0 };
        let help = "Raise it if the flash comes before the click. It is kept for this device, and reaches no preset or export.";
        if (NumberRow { label: "Extra delay", help, scale: &scale, reset_to: 0.0 }).ui(ui, &mut delay_ms) {
            studio.send(SoundCommand::SetExtraDelayMs(delay_ms));
        }
        widgets::hint(ui, widgets::earlier_or_later(-delay_ms));
    }
    let clicking = sound.is_calibrating();
    let button = Button::new(if clicking { "Stop the clicks" } else { "Start the clicks" });
    let why_disabled =
        (extra_delay_ms.is_none() && !clicking).then_some("There is no sound device to calibrate");
    if widgets::button(ui, button, "One click and one flash every second", why_disabled) {
        studio.send(if clicking { SoundCommand::EndCalibration } else { SoundCommand::StartCalibration });
    }
    widgets::close_ui(ui);
}

fn device_menu_ui(ui: &mut Ui, studio: &Studio) {
    let menu =
        DeviceMenu { name: "Output", devices: &studio.sound().devices, width_pt: ui.available_width() };
    match menu.ui(ui, &studio.settings().device_id) {
        Some(DeviceChoice::Opened) => studio.send(SoundCommand::ListDevices),
        Some(DeviceChoice::Chosen(id)) => studio.send(SoundCommand::ChooseDevice(id)),
        None => {}
    }
}

fn flash_ui(ui: &mut Ui, since_click_s: Option<f64>) {
    let colors = theme::colors(ui);
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 84.0), Sense::hover());
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 6, colors.well);
    painter.vline(rect.center().x, rect.y_range(), (1.0, colors.weak));
    let Some(since_s) = since_click_s else { return };
    let x = rect.center().x + (since_s / Sound::CLICK_PERIOD_S) as f32 * rect.width();
    painter.circle_filled(pos2(x, rect.center().y), 6.0, colors.accent);
    if (0.0..FLASH_S).contains(&since_s) {
        painter.circle_filled(rect.center(), 36.0, colors.text);
    }
}
