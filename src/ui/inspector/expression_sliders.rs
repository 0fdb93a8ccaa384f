//! A slider for all that an expression can move on this face, part by part.

use eframe::egui::{CollapsingHeader, Ui};

use crate::channel::{Arkit, Channel, ChannelKind, Pose, Rotation};
use crate::engine::preset::Scale;
use crate::studio::{Studio, other_side};
use crate::ui::widgets::{self, NumberRow};

const PARTS: [&str; 6] =
    ["Brows", "Eyes", "Cheeks and nose", "Mouth and jaw", "Head turn", "This face's own"];

/// An index into [`PARTS`].
fn part_of(channel: &Channel) -> usize {
    match channel {
        Channel::Arkit(arkit) if arkit.name().starts_with("brow") => 0,
        Channel::Arkit(arkit) if arkit.name().starts_with("eye") => 1,
        Channel::Arkit(arkit) if (Arkit::CheekPuff..=Arkit::NoseSneerRight).contains(arkit) => 2,
        Channel::Arkit(_) | Channel::Viseme(_) => 3,
        Channel::Rotation(rotation) if rotation.turns_the_head() => 4,
        Channel::Rotation(_) => 1,
        Channel::Own(_) => 5,
    }
}

/// Those that the face has, and any others that the pose names.
fn offered_channels(pose: &Pose, studio: &Studio) -> Vec<Channel> {
    let face = studio.shown_face();
    let head = Rotation::ALL.into_iter().filter(|rotation| rotation.turns_the_head()).map(Channel::from);
    let own = face.rigged().into_iter().flat_map(|rigged| rigged.binding.rig.own_channels());
    let shapes = Arkit::ALL
        .map(Channel::from)
        .into_iter()
        .filter(|shape| face.rigged().is_none() || face.is_moved_by(shape));
    let mut channels = Vec::from_iter(shapes.chain(head).chain(own).chain(pose.keys().cloned()));
    channels.sort();
    channels.dedup();
    channels
}

/// Returns the pose if it was edited. A channel that is put at 0 leaves the pose.
pub(super) fn ui(
    ui: &mut Ui,
    pose: &Pose,
    reset_to: &Pose,
    is_linked: bool,
    studio: &Studio,
) -> Option<Pose> {
    let channels = offered_channels(pose, studio);
    let first_part = channels.iter().map(part_of).min();
    let mut edited = pose.clone();
    for (part, name) in PARTS.into_iter().enumerate() {
        let of_part = Vec::from_iter(channels.iter().filter(|channel| part_of(channel) == part));
        if of_part.is_empty() {
            continue;
        }
        let title = match pose.keys().filter(|channel| part_of(channel) == part).count() {
            0 => name.to_owned(),
            count => format!("{name}: {count} set"),
        };
        CollapsingHeader::new(title).id_salt(name).default_open(Some(part) == first_part).show_unindented(
            ui,
            |ui| {
                for &channel in &of_part {
                    // A linked pair is one row, unless its sides already differ.
                    let other = other_side(channel).filter(|other| {
                        is_linked && of_part.contains(&other) && pose.get(other) == pose.get(channel)
                    });
                    if other.as_ref().is_none_or(|other| channel < other) {
                        row_ui(ui, channel, other, reset_to, &mut edited);
                    }
                }
            },
        );
    }
    (edited != *pose).then_some(edited)
}

fn row_ui(ui: &mut Ui, channel: &Channel, other: Option<Channel>, reset_to: &Pose, pose: &mut Pose) {
    let name = channel.to_string();
    let is_pair = other.is_some() && other == channel.twin();
    let label = if is_pair { name.trim_end_matches("Left") } else { &name };
    let help = match &other {
        Some(other) => format!("{name} and {other} together"),
        None => name.clone(),
    };
    let scale = match channel.kind() {
        ChannelKind::Weight => widgets::share_scale(),
        ChannelKind::Signed => Scale { unit: "×", usual: 0.0..=1.0, allowed: -1.0..=1.0 },
        ChannelKind::Angle => Scale { unit: "°", usual: -30.0..=30.0, allowed: -90.0..=90.0 },
    };
    let value_in = |pose: &Pose| f64::from(pose.get(channel).copied().unwrap_or(0.0));
    let mut value = value_in(pose);
    let row = NumberRow { label, help: &help, scale: &scale, reset_to: value_in(reset_to) };
    if row.ui(ui, &mut value) {
        for channel in other.into_iter().chain([channel.clone()]) {
            if value == 0.0 {
                pose.remove(&channel);
            } else {
                pose.insert(channel, value as f32);
            }
        }
    }
}
