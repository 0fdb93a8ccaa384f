//! Choosing the bones that a rig turns, and how far.

use std::collections::HashSet;

use eframe::egui::Ui;

use super::picker::{PickerRow, Picking, RowState};
use crate::engine::preset::Scale;
use crate::engine::rig::Binding;
use crate::face::SetupEdit;
use crate::face::rig::{Bindings, BoneRole};
use crate::studio::{Studio, Trial};
use crate::ui::widgets::NumberRow;

pub(super) fn ui(ui: &mut Ui, binding: &Binding, studio: &Studio, picking: &mut Picking) {
    use BoneRole::*;
    for role in BoneRole::ALL {
        role_ui(ui, role, binding, studio, picking);
    }
    let jaw_help = "How far the jaw bone turns when jawOpen is 1. Below 0 it turns the other way.";
    let eye_help = "How far an eye bone turns for a full look. Big, flat eyes need less than round ones.";
    let lid_help = "How far an eyelid's bone turns in a blink. Set it so that the lids just meet.";
    for (roles, label, help, degrees, usual) in [
        ([Jaw, Jaw], "Jaw turn", jaw_help, binding.jaw_degrees(), Binding::JAW_DEGREES),
        ([LeftEye, RightEye], "Eye turn", eye_help, binding.eye_degrees(), binding.usual_eye_degrees()),
        ([LeftLid, RightLid], "Lid turn", lid_help, binding.lid_degrees(), Binding::LID_DEGREES),
    ] {
        let Some(role) = roles.into_iter().find(|&role| binding.bone(role).is_some()) else { continue };
        let allowed = f64::from(*Bindings::DEGREES.start())..=f64::from(*Bindings::DEGREES.end());
        let scale = &Scale { unit: "°", usual: 0.0..=60.0, allowed };
        let mut value = f64::from(degrees);
        let row = ui.scope(|ui| NumberRow { label, help, scale, reset_to: usual.into() }.ui(ui, &mut value));
        if row.inner {
            let degrees = Some(value as f32).filter(|&degrees| degrees != usual);
            studio.edit_setup(SetupEdit::SetFullTurn(role, degrees));
        }
        if ui.rect_contains_pointer(row.response.rect) {
            picking.trial = Some(Trial::Bone(role, None));
        }
    }
}

fn role_ui(ui: &mut Ui, role: BoneRole, binding: &Binding, studio: &Studio, picking: &mut Picking) {
    let (label, help) = match role {
        BoneRole::Neck => ("Neck", "It takes a share of the head's turn"),
        BoneRole::Head => ("Head", "It nods, turns and tilts"),
        BoneRole::LeftEye => ("Left eye", "The character's left. It follows the gaze"),
        BoneRole::RightEye => ("Right eye", "The character's right. It follows the gaze"),
        BoneRole::Jaw => ("Jaw", "It opens the mouth. It is found only if the rig's shapes cannot"),
        BoneRole::LeftLid => ("Left lid", "The upper eyelid, on a rig that has no shape for a blink"),
        BoneRole::RightLid => ("Right lid", "The upper eyelid, on a rig that has no shape for a blink"),
    };
    let bones = &binding.rig.bones;
    let current = binding.bone(role).map(|bone| bones[bone].name.as_str());
    let is_picked = studio.setup().bindings.bones.contains_key(&role);
    let row = PickerRow {
        label,
        help,
        text: current.unwrap_or("no bone").into(),
        state: RowState::of(is_picked, current.is_some()),
        can_reset: is_picked,
        trial: Trial::Bone(role, None),
    };
    let menu = |ui: &mut Ui, picking: &mut Picking| {
        let none =
            ui.selectable_label(current.is_none(), "No bone").on_hover_text("Leave it to other animation");
        let mut joints_first = Vec::from_iter(bones.iter().filter(|bone| !bone.name.is_empty()));
        joints_first.sort_by_key(|bone| bone.kind);
        let mut seen = HashSet::new();
        let names = joints_first.iter().map(|bone| bone.name.as_str()).filter(|&name| seen.insert(name));
        let row = |ui: &mut Ui, name: &str| ui.selectable_label(current == Some(name), name);
        let trial = |name: &str| Trial::Bone(role, Some(name.into()));
        let clicked = picking.list_ui(ui, "Search the rig's bones", names, row, trial);
        if clicked.is_none() && !none.clicked() {
            return None;
        }
        ui.close();
        Some(clicked.map(str::to_owned))
    };
    match row.ui(ui, picking, menu) {
        Some(Some(bone)) => studio.edit_setup(SetupEdit::PickBone(role, bone)),
        Some(None) => studio.edit_setup(SetupEdit::FindBone(role)),
        None => {}
    }
}
