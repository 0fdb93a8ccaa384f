//! Choosing a sound device.

use eframe::egui::{ComboBox, Ui};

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
        let menu = ComboBox::from_id_salt(self.name).width(self.width_pt).truncate();
        let menu = menu.selected_text(device_id.as_ref().map_or(DEFAULT.into(), name_of)).show_ui(ui, |ui| {
            ui.selectable_value(&mut chosen, None, DEFAULT);
            for device in self.devices {
                ui.selectable_value(&mut chosen, Some(device.id.clone()), &device.name)
                    .on_hover_text(&device.id);
            }
        });
        let response = menu.response.on_hover_text("The choice is kept for this computer");
        super::name_for_readers(&response, || self.name.into());
        if chosen != *device_id {
            Some(DeviceChoice::Chosen(chosen))
        } else {
            response.clicked().then_some(DeviceChoice::Opened)
        }
    }
}
