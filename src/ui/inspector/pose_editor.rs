//! Sliders for the channels of one pose.

use eframe::egui::{Button, Ui};

use crate::channel::{Arkit, Channel, Pose};
use crate::project::set_channel;
use crate::studio::Studio;
use crate::track::Viseme;
use crate::ui::widgets::{self, Dropdown, NumberRow};

/// Returns the pose if it was edited. `studio` says which other channels the face has.
pub(super) fn ui(
    ui: &mut Ui,
    studio: &Studio,
    pose: &Pose,
    reset_to: &Pose,
    linked: &mut bool,
) -> Option<Pose> {
    let mut edited = pose.clone();
    for (channel, &value) in pose {
        // A linked pair is one row, unless its sides already differ.
        let twin = channel.twin().filter(|twin| *linked && pose.get(twin) == Some(&value));
        if twin.as_ref().is_some_and(|twin| twin < channel) {
            continue;
        }
        let name = channel.to_string();
        let label = if twin.is_some() { name.trim_end_matches("Left") } else { &name };
        let help = if twin.is_some() { format!("{label}, left and right together") } else { name.clone() };
        let reset_to = reset_to.get(channel).copied().unwrap_or(0.0).into();
        let mut number = value.into();
        if (NumberRow { label, help: &help, scale: &widgets::share_scale(), reset_to }).ui(ui, &mut number) {
            set_channel(&mut edited, channel, number as f32, *linked);
        }
    }
    ui.horizontal(|ui| {
        add_channel_ui(ui, studio, &mut edited, *linked);
        ui.checkbox(linked, "Link sides").on_hover_text("Edit left and right together");
        let why_disabled = pose.values().all(|&value| value > 0.0).then_some("No channel is at 0");
        if widgets::button(
            ui,
            Button::new("Drop zeros"),
            "Remove channels at 0, leaving them to other animation",
            why_disabled,
        ) {
            edited.retain(|_, value| *value > 0.0);
        }
    });
    (edited != *pose).then_some(edited)
}

fn add_channel_ui(ui: &mut Ui, studio: &Studio, pose: &mut Pose, linked: bool) {
    let name = "Add a channel";
    Dropdown { name, help: "Make this pose move another channel", current: name, width_pt: 122.0 }.ui(
        ui,
        &mut |ui| {
            // The mouth is what people come here for, so it leads.
            let (upper_face, from_jaw) = Arkit::ALL.split_at(Arkit::JawForward as usize);
            let own =
                studio.shown_face().rigged().into_iter().flat_map(|rigged| rigged.binding.rig.own_channels());
            let visemes = Viseme::ALL
                .map(Channel::Viseme)
                .into_iter()
                .filter(|viseme| studio.shown_face().talks_with_visemes() && studio.shown_face().has(viseme));
            for channel in
                from_jaw.iter().chain(upper_face).copied().map(Channel::from).chain(visemes).chain(own)
            {
                let paired = channel.twin().filter(|twin| linked && !pose.contains_key(twin));
                if pose.contains_key(&channel) || paired.as_ref().is_some_and(|twin| *twin < channel) {
                    continue;
                }
                let name = channel.to_string();
                if ui
                    .selectable_label(
                        false,
                        if paired.is_some() { name.trim_end_matches("Left") } else { &name },
                    )
                    .clicked()
                {
                    set_channel(pose, &channel, 0.3, paired.is_some());
                }
            }
        },
    );
}
