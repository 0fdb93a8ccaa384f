//! Sliders for the channels of one pose.

use eframe::egui::{Button, Ui, UiBuilder};

use crate::channel::{Arkit, Channel, Pose};
use crate::project::set_channel;
use crate::studio::Studio;
use crate::track::Viseme;
use crate::ui::widgets::{self, Dropdown, NumberRow};

/// As [`ui`], for a viseme's pose. Where viseme shapes talk it leads with the viseme's own, which is whole unless
/// the pose says otherwise, and it disables the channels that speech does not reach the face through.
pub(super) fn viseme_ui(
    ui: &mut Ui,
    studio: &Studio,
    viseme: Viseme,
    reset_to: &Pose,
    linked: &mut bool,
) -> Option<Pose> {
    let pose = &studio.preset().poses[viseme];
    let face = studio.shown_face();
    let Some(rigged) = face.rigged().filter(|_| face.talks_with_visemes()) else {
        return self::ui(ui, studio, pose, reset_to, linked);
    };
    let own = Channel::Viseme(viseme);
    let with_own = |pose: &Pose| {
        let mut pose = pose.clone();
        if viseme != Viseme::Sil {
            pose.entry(own.clone()).or_insert(1.0);
        }
        pose
    };
    let is_enabled = |channel: &Channel| rigged.binding.speaks_through(channel);
    let mut edited = rows_ui(ui, studio, &with_own(pose), &with_own(reset_to), linked, is_enabled)?;
    if viseme != Viseme::Sil && edited.get(&own) == Some(&1.0) && !reset_to.contains_key(&own) {
        edited.remove(&own);
    }
    Some(edited)
}

/// Returns the pose if it was edited. `studio` says which other channels the face has.
pub(super) fn ui(
    ui: &mut Ui,
    studio: &Studio,
    pose: &Pose,
    reset_to: &Pose,
    linked: &mut bool,
) -> Option<Pose> {
    rows_ui(ui, studio, pose, reset_to, linked, |_| true)
}

fn rows_ui(
    ui: &mut Ui,
    studio: &Studio,
    pose: &Pose,
    reset_to: &Pose,
    linked: &mut bool,
    is_enabled: impl Fn(&Channel) -> bool,
) -> Option<Pose> {
    let mut edited = pose.clone();
    let mut rows = Vec::from_iter(pose);
    rows.sort_by_key(|(channel, _)| !is_enabled(channel));
    for (channel, &value) in rows {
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
        let row = NumberRow { label, help: &help, scale: &widgets::share_scale(), reset_to };
        let scope = UiBuilder::new().scope_id(ui.scope_id().with(("channel", label)));
        let scope = if is_enabled(channel) { scope } else { scope.disabled() };
        if ui.scope_builder(scope, |ui| row.ui(ui, &mut number)).inner {
            set_channel(&mut edited, channel, number as f32, *linked);
        }
    }
    ui.horizontal(|ui| {
        add_channel_ui(ui, studio, &mut edited, *linked, &is_enabled);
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

fn add_channel_ui(
    ui: &mut Ui,
    studio: &Studio,
    pose: &mut Pose,
    linked: bool,
    is_offered: impl Fn(&Channel) -> bool,
) {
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
            for channel in from_jaw
                .iter()
                .chain(upper_face)
                .copied()
                .map(Channel::from)
                .chain(visemes)
                .chain(own)
                .filter(&is_offered)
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
