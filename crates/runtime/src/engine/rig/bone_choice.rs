//! Which of a rig's bones a binding turns, beside the shapes that it moves.

use super::binding::Binding;
use super::bindings::Bindings;
use super::bones::BoneSearch;
use super::link::{Drive, Link, Origin, Response};
use super::skeleton::{BoneKind, BoneRole};
use super::turning::{Joint, Joints};
use super::whole_turn::Carrier;
use crate::channel::Arkit::{EyeLookOutLeft, EyeLookUpLeft, JawOpen};
use crate::channel::{Channel, Turn, words};
use crate::track::Viseme;

impl Binding {
    /// A bone that was chosen by hand always turns. One that was found turns unless shapes make its movement.
    pub(super) fn choose_bones(
        &mut self,
        bindings: &Bindings,
        head_mesh: Option<usize>,
        includes_jaw_bone: bool,
    ) {
        let rig = &self.rig;
        let search = BoneSearch::new(rig);
        let chosen = |role| bindings.bones.get(&role).map(|name| rig.bone_named(name.as_deref()?));
        let found = BoneRole::ALL.map(|role| chosen(role).unwrap_or_else(|| search.find(role)));
        let [_, head, left_eye, right_eye, ..] = found;

        let is_needed = |role: BoneRole, bone| match role {
            // Character Creator's shapes move only the lips, and leave the chin and teeth to its `JawRoot`.
            BoneRole::Jaw => !self.opens_by_shapes() || search.says(bone, "root") && !includes_jaw_bone,
            BoneRole::LeftEye | BoneRole::RightEye => !self.looks_by_expressions(),
            BoneRole::LeftLid | BoneRole::RightLid => !self.shows(&role.channels()[0]),
            BoneRole::Neck | BoneRole::Head => true,
        };
        let is_chosen_for_any = |bone| BoneRole::ALL.into_iter().any(|role| chosen(role) == Some(Some(bone)));
        let axes = search.axes(head, [left_eye, right_eye]);
        let mut joints = Joints::default();
        for (role, bone) in BoneRole::ALL.into_iter().zip(found) {
            let Some(bone) = bone else { continue };
            let is_wanted = chosen(role).is_some() || is_needed(role, bone) && !is_chosen_for_any(bone);
            if is_wanted && joints.all.iter().all(|joint| joint.bone != bone) {
                joints.all.push(Joint::new(rig, axes, bone, role));
            }
        }
        let neck_and_head = joints.bone(BoneRole::Neck).zip(joints.bone(BoneRole::Head));
        joints.neck_carries_head = neck_and_head.is_some_and(|(neck, head)| rig.is_at_or_below(head, neck));
        let is_boneless = joints.bone(BoneRole::Head).or(joints.bone(BoneRole::Neck)).is_none();
        if is_boneless
            && chosen(BoneRole::Head).is_none()
            && let Some(bounds) = head_mesh.and_then(|mesh| rig.meshes[mesh].bounds).or(rig.bounds)
        {
            joints.carriers = Carrier::all(rig, axes, &bounds);
        }
        // A VRoid or MMD model that was converted keeps its flat eyes, and some of its names.
        let is_anime = |name: &str| name.contains("Fcl_") || name.starts_with("J_Sec_") || name == "あ";
        let has_flat_eyes = !rig.expressions.is_empty()
            || rig.shapes.iter().any(|shape| is_anime(&shape.name))
            || rig.bones.iter().any(|bone| is_anime(&bone.name))
            || left_eye.is_some_and(|eye| search.says(eye, "adj 目 左目"));
        joints.usual_eye_degrees = if has_flat_eyes { Self::FLAT_EYE_DEGREES } else { Turn::FULL_LOOK_DEG };
        joints.eye_degrees = bindings.eye_degrees.unwrap_or(joints.usual_eye_degrees);
        joints.jaw_degrees = bindings.jaw_degrees.unwrap_or(Self::JAW_DEGREES);
        joints.lid_degrees = bindings.lid_degrees.unwrap_or(Self::LID_DEGREES);
        self.joints = joints;
    }

    /// Viseme shapes with no `aa` among them only shape the lips.
    fn opens_by_shapes(&self) -> bool {
        match self.drive {
            Drive::Arkit => self.shows(&JawOpen.into()),
            Drive::Visemes => self.has(&Channel::Viseme(Viseme::Aa)),
        }
    }

    /// A VRM model looks with its expressions or with its bones, never with both.
    fn looks_by_expressions(&self) -> bool {
        let is_expression =
            |link: &Link| link.control >= self.rig.shapes.len() && link.origin == Origin::StandIn;
        [EyeLookUpLeft, EyeLookOutLeft]
            .into_iter()
            .any(|look| self.links_of(&look.into()).iter().any(is_expression))
    }

    /// Where bones turn the eyes, gaze shapes still move the lids, if the eyeballs are meshes of their own.
    pub(super) fn leave_eyeballs_to_their_bones(&mut self) {
        let rig = &self.rig;
        let mesh_is_eyeball = |mesh: usize| rig.meshes[mesh].path.rsplit('/').next().is_some_and(is_eyeball);
        let has_eyeball_mesh = (0..rig.meshes.len()).any(mesh_is_eyeball);
        for role in [BoneRole::LeftEye, BoneRole::RightEye] {
            let Some(bone) = self.joints.bone(role) else { continue };
            let lids_are_apart = has_eyeball_mesh || rig.bones[bone].kind != BoneKind::Joint;
            for channel in role.channels() {
                for link in self.links.get_mut(channel).into_iter().flatten() {
                    let moves_only_lids = lids_are_apart && !link.mesh.is_some_and(mesh_is_eyeball);
                    if link.origin != Origin::Hand && !moves_only_lids {
                        link.response = Response::Idle;
                    }
                }
            }
        }
    }
}

fn is_eyeball(mesh_name: &str) -> bool {
    let words = words(mesh_name);
    let says = |any_of: &[&str]| words.iter().any(|word| any_of.contains(&word.as_str()));
    says(&["eye", "eyes", "eyeball", "eyeballs"]) && !says(&["lash", "lashes", "brow", "lid", "occlusion"])
}
