//! Choosing a sound device.

use eframe::egui::Ui;

use super::Dropdown;
use crate::audio::device::Device;

const DEFAULT: &str = "The system's default";

pub(crate) struct DeviceMenu<'a> {
    pub name: &'a str,
    pub devices: &'a [Device],
    pub width_pt: f32,
}

pub(crate) enum DeviceChoice {
    /// The list should be brought up to date.
    Opened,
    /// `None` follows the system's default.
    Chosen(Option<String>),
}

impl DeviceMenu<'_> {
    pub fn ui(&self, ui: &mut Ui, device_id: &Option<String>) -> Option<DeviceChoice> {
        let name_of = |id: &String| {
            self.devices
                .iter()
                .find(|device| device.id == *id)
                .map_or(id.clone(), |device| device.name.clone())
        };
        let mut chosen = device_id.clone();
        let current = &device_id.as_ref().map_or(DEFAULT.into(), name_of);
        let help = "The choice is kept for this computer";
        let response =
            Dropdown { name: self.name, help, current, width_pt: self.width_pt }.ui(ui, &mut |ui| {
                ui.selectable_value(&mut chosen, None, DEFAULT);
                for device in self.devices {
                    ui.selectable_value(&mut chosen, Some(device.id.clone()), &device.name)
                        .on_hover_text(&device.id);
                }
            });

        if chosen != *device_id {
            Some(DeviceChoice::Chosen(chosen))
        } else {
            response.clicked().then_some(DeviceChoice::Opened)
        }
    }
}
