//! The binding report, and rebinding by hand.

use std::collections::BTreeMap;

use eframe::egui::{DragValue, Rect, Ui, vec2};

use super::picker::{PickerRow, Picking, RowState};
use super::{CharacterView, bones};
use crate::channel::{Arkit, Channel};
use crate::engine::preset::Scale;
use crate::engine::rig::{BoneKind, Link, Response};
use crate::face::SetupEdit;
use crate::face::model::Camera;
use crate::face::rig::{Bindings, Drive, FaceBinding, Origin, Report};
use crate::studio::{Rigged, Studio, Trial};
use crate::track::Viseme;
use crate::ui::widgets::{self, NumberRow, choice_ui};

const MOST_NAMED_VISEMES: usize = 3;

pub(super) fn ui(ui: &mut Ui, studio: &Studio, view: &mut CharacterView) {
    let Some(rigged) = studio.shown_face().rigged() else { return };
    let binding = &rigged.binding;
    let bindings = &studio.setup().bindings;
    let report = rigged.report();

    match (&binding.rig.model, studio.shown_face().renderer()) {
        (None, _) => widgets::hint(ui, "This is a list of names, so the built-in face stands in for it."),
        (_, None) => widgets::warning(ui, "There is no graphics device, so the built-in face stands in."),
        _ => widgets::section(ui, "Camera", false, |ui| camera_ui(ui, view)),
    }
    for problem in &report.problems {
        widgets::warning(ui, format!("Note: {problem}."));
    }
    let picking = &mut view.picking;
    let has_shapes = binding.rig.controls().next().is_some();
    widgets::section(ui, "Binding report", true, |ui| {
        report_ui(ui, binding, report);
        if has_shapes {
            if let Some(drive) = drive_ui(ui, binding, bindings) {
                studio.edit_setup(SetupEdit::SetDrive(drive));
            }
            sizes_ui(ui, binding, studio, picking);
        }
    });
    if !binding.rig.bones.is_empty() {
        let has_joints = binding.rig.bones.iter().any(|bone| bone.kind == BoneKind::Joint);
        widgets::section(ui, "Bones", has_joints, |ui| bones::ui(ui, binding, studio, picking));
    }
    if !has_shapes {
        return;
    }
    let visemes = Viseme::ALL[1..].iter().map(|&viseme| Channel::Viseme(viseme));
    let (upper_face, from_jaw) = Arkit::ALL.split_at(Arkit::JawForward as usize);
    let arkit = from_jaw.iter().chain(upper_face).map(|&arkit| Channel::from(arkit));
    let lists = [
        ("ARKit channels", Drive::Arkit, Vec::from_iter(arkit)),
        ("Visemes", Drive::Visemes, visemes.collect()),
    ];
    for (name, drive, channels) in lists {
        widgets::section(ui, name, drive == binding.drive, |ui| {
            for channel in channels {
                channel_ui(ui, channel, rigged, studio, picking);
            }
        });
    }
    widgets::section(ui, "The rig's own shapes", false, |ui| {
        widgets::hint(ui, "They stay as the model has them, until a pose names them under Add a channel.");
        for (name, region) in &report.own {
            ui.horizontal(|ui| {
                picking.try_if_pointed_at(&ui.label(name), || Trial::Shape(name.clone()));
                ui.weak(region.name()).on_hover_text("Its region, by the profile's patterns");
            });
        }
    });
}

fn camera_ui(ui: &mut Ui, view: &mut CharacterView) {
    let camera = &mut view.camera;
    let degrees = |limit: f64| Scale { unit: "°", usual: -limit..=limit, allowed: -limit..=limit };
    for (label, help, limit, radians) in [
        ("Turn", "How far the camera circles the head", 180.0, &mut camera.yaw),
        ("Height", "How far the camera looks down on the head", 80.0, &mut camera.pitch),
    ] {
        let mut value = f64::from(radians.to_degrees()).round();
        if (NumberRow { label, help, scale: &degrees(limit), reset_to: 0.0 }).ui(ui, &mut value) {
            *radians = value.to_radians() as f32;
        }
    }
    let scale = &Scale { unit: "×", usual: Camera::ZOOM, allowed: Camera::ZOOM };
    let mut zoom = camera.zoom.into();
    NumberRow { label: "Zoom", help: "How close the camera is", scale, reset_to: 1.0 }.ui(ui, &mut zoom);
    camera.zoom = zoom as f32;
    widgets::hint(
        ui,
        "On the face: drag to orbit, Shift-drag to pan, scroll to zoom, double-click to reset.",
    );
}

fn drive_ui(ui: &mut Ui, binding: &FaceBinding, bindings: &Bindings) -> Option<Option<Drive>> {
    let current =
        bindings.drive.map_or(format!("{} (automatic)", binding.drive.name()), |drive| drive.name().into());
    let choices = [None, Some(Drive::Arkit), Some(Drive::Visemes)]
        .map(|d| (d.map_or("automatic", Drive::name).into(), d));
    let help =
        "Which shapes speech moves on a mesh that has both kinds. ARKit shapes can be tuned more finely.";
    choice_ui(ui, "Talks with", help, &current, choices)
}

fn report_ui(ui: &mut Ui, binding: &FaceBinding, report: &Report) {
    let count = |is_arkit| {
        Channel::standard().filter(|c| matches!(c, Channel::Arkit(_)) == is_arkit && binding.has(c)).count()
    };
    if let Some(means) = binding.talks_with() {
        ui.label(format!("It talks with {means}."));
    }
    ui.label(format!("Bound: {} of 52 ARKit channels, {} of 15 visemes", count(true), count(false)));
    // A few gaps in a full set are worth naming, as binding a viseme's shape to another channel leaves one.
    let unbound = Viseme::ALL[1..].iter().filter(|&&viseme| !binding.has(&Channel::Viseme(viseme)));
    let unbound = Vec::from_iter(unbound.map(|viseme| viseme.name()));
    if binding.drive == Drive::Arkit && (1..=MOST_NAMED_VISEMES).contains(&unbound.len()) {
        widgets::hint(ui, format!("Not bound: {}. ARKit shapes make every viseme here.", unbound.join(", ")));
    }
    if report.missing.is_empty() {
        widgets::hint(ui, "The rig has every shape that speech needs.");
    } else {
        let name = |channel: &Channel| match channel.twin().filter(|twin| report.missing.contains(twin)) {
            Some(twin) => (*channel < twin).then(|| channel.to_string().trim_end_matches("Left").to_owned()),
            None => Some(channel.to_string()),
        };
        let names = Vec::from_iter(report.missing.iter().filter_map(name)).join(", ");
        widgets::warning(ui, format!("Speech wants, but the rig lacks: {names}"));
    }
    match Vec::from_iter(report.alike.iter().map(|group| Report::alike_text(group))) {
        groups if groups.is_empty() => widgets::hint(ui, "All 15 visemes look different."),
        groups => widgets::warning(ui, format!("These look alike: {}", groups.join(";  "))),
    }
}

fn channel_ui(ui: &mut Ui, channel: Channel, rigged: &Rigged, studio: &Studio, picking: &mut Picking) {
    let row = vec2(ui.available_width(), ui.spacing().interact_size.y);
    if !ui.is_rect_visible(Rect::from_min_size(ui.cursor().min, row)) {
        ui.allocate_space(row);
        return;
    }
    let binding = &rigged.binding;
    let links = binding.links_of(&channel);
    let description = binding.describe_channel(&channel);
    let is_missing = rigged.report().missing.contains(&channel);
    let (text, state) = match links.first().map(|link| link.origin) {
        None if binding.has(&channel) => (description, RowState::Found),
        None if is_missing => ("not bound".into(), RowState::Lacking),
        None => ("not bound".into(), RowState::Spare),
        Some(Origin::StandIn) => (format!("stand-in: {description}"), RowState::Spare),
        Some(_) if is_missing => (format!("moves nothing: {description}"), RowState::Lacking),
        Some(Origin::Hand) => (description, RowState::Picked),
        Some(Origin::Name) => (description, RowState::Found),
    };
    let row = PickerRow {
        label: &channel.to_string(),
        help: "Point to see it on the face, and click to choose its shapes",
        text,
        state,
        can_reset: studio.setup().bindings.channels.contains_key(&channel),
        trial: Trial::Channel(channel.clone()),
    };
    let is_its_own =
        |link: &&Link| link.origin != Origin::StandIn && !matches!(link.response, Response::Size { .. });
    let shapes = links
        .iter()
        .filter(is_its_own)
        .map(|link| (binding.rig.control_name(link.control).to_owned(), link.gain));
    if let Some(shapes) = row.ui(ui, picking, |ui, picking| shapes_ui(ui, binding, shapes.collect(), picking))
    {
        studio.edit_setup(SetupEdit::Bind(channel, shapes));
    }
}

fn shapes_ui(
    ui: &mut Ui,
    binding: &FaceBinding,
    bound: BTreeMap<String, f32>,
    picking: &mut Picking,
) -> Option<BTreeMap<String, f32>> {
    let mut edited = bound.clone();
    for (name, gain) in &mut edited {
        ui.horizontal(|ui| {
            let number = DragValue::new(gain).range(0.0..=Bindings::MAX_GAIN).speed(0.01).suffix(" ×");
            widgets::name_for_readers(
                &ui.add(number).on_hover_text("How strongly the shape follows"),
                || format!("Gain of {name}"),
            );
            ui.strong(name);
        });
    }
    if let Some(name) = picking.shape_list_ui(ui, &binding.rig, |name| bound.contains_key(name))
        && edited.remove(name).is_none()
    {
        edited.insert(name.into(), 1.0);
    }
    (edited != bound).then_some(edited)
}

fn sizes_ui(ui: &mut Ui, binding: &FaceBinding, studio: &Studio, picking: &mut Picking) {
    let sizes = binding.sizes();
    let is_picked = studio.setup().bindings.sizes.is_some();
    let row = PickerRow {
        label: "Mouth sizes",
        help: "For a mouth that is one shape in several sizes, which take over from each other as it opens",
        text: if sizes.is_empty() { "none".into() } else { sizes.join(", ") },
        state: RowState::of(is_picked, !sizes.is_empty()),
        can_reset: is_picked,
        trial: Trial::Channel(Arkit::JawOpen.into()),
    };
    let menu = |ui: &mut Ui, picking: &mut Picking| {
        widgets::hint(
            ui,
            format!("Tick up to {} shapes, from the smallest to the largest.", Bindings::MAX_SIZES),
        );
        let clicked = picking.shape_list_ui(ui, &binding.rig, |name| sizes.contains(&name))?;
        let mut edited =
            Vec::from_iter(sizes.iter().filter(|&&name| name != clicked).map(|&name| name.to_owned()));
        if !sizes.contains(&clicked) && sizes.len() < Bindings::MAX_SIZES {
            edited.push(clicked.into());
        }
        Some(edited)
    };
    if let Some(sizes) = row.ui(ui, picking, menu) {
        studio.edit_setup(SetupEdit::SetSizes(sizes));
    }
}
