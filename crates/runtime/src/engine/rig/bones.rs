//! Finding the neck, head, eyes, lids and jaw among a rig's bones, and which way the rig faces.

use super::quaternion::{Quaternion, Vector, difference, dot, scaled, sum};
use super::shapes::Rig;
use super::skeleton::{Axes, BoneKind, BoneRole};
use crate::channel::{Side, fold, words};
use crate::order;

/// Words of bones that lie near the one that is wanted, or that only steer it.
const HELPER_WORDS: &str = "end top tip nub ik fk target aim look ctrl ctl control mch org pole master \
    offset socket collider lid lids brow lash lashes corner blink fore hair hat ear cheek lip tongue teeth \
    parallel cam camera light highlight 先";
const LID_HELPER_WORDS: &str = "end tip nub ik fk ctrl ctl control mch org lower low bottom down inner outer";
/// How far a lid's pivot may be from its eye's, as a share of the distance between the eyes.
const LID_PIVOT_SHARE: f32 = 0.12;
const BODY_WORDS: &str = "body torso chest hips pelvis spine arm leg";

/// A rig's bones, with their names taken apart once.
pub(super) struct BoneSearch<'a> {
    rig: &'a Rig,
    words: Vec<Vec<String>>,
}

impl Rig {
    /// The bone that a humanoid description or its name gives a role.
    pub fn find_bone(&self, role: BoneRole) -> Option<usize> {
        BoneSearch::new(self).find(role)
    }

    /// Importers respell a bone's separators, so `mixamorig:Head` also finds `mixamorig_Head`.
    pub fn bone_named(&self, name: &str) -> Option<usize> {
        let folded = fold(name);
        let alike = (0..self.bones.len()).filter(|&bone| fold(&self.bones[bone].name) == folded);
        alike.min_by_key(|&bone| (self.bones[bone].name != name, self.bones[bone].kind))
    }

    pub(super) fn is_at_or_below(&self, bone: usize, ancestor: usize) -> bool {
        self.lineage(bone).any(|above| above == ancestor)
    }

    pub(super) fn rest_rotation(&self, bone: usize) -> Quaternion {
        Quaternion::normalised(self.bones[bone].rotation)
    }

    pub(super) fn rest_rotation_in_rig(&self, bone: usize) -> Quaternion {
        self.lineage(bone).fold(Quaternion::IDENTITY, |below, above| self.rest_rotation(above) * below)
    }

    /// Scales are left out, so only its direction from a near bone can be trusted.
    fn rest_position_in_rig(&self, bone: usize) -> Vector {
        self.lineage(bone).fold([0.0; 3], |below, above| {
            sum(self.bones[above].position, self.rest_rotation(above).rotate(below))
        })
    }
}

impl<'a> BoneSearch<'a> {
    pub fn new(rig: &'a Rig) -> Self {
        let own_words = |name: &str| words(name.rsplit([':', '|']).next().unwrap_or(name));
        Self { rig, words: rig.bones.iter().map(|bone| own_words(&bone.name)).collect() }
    }

    pub fn find(&self, role: BoneRole) -> Option<usize> {
        let declared = self.rig.bones.iter().position(|bone| bone.role == Some(role));
        // Unity's guess at a humanoid's jaw is often a lock of hair, and many files keep that guess.
        let declared = declared.filter(|&bone| !self.says(bone, "hair 髪"));
        declared.or_else(|| match role {
            BoneRole::Neck => self.neck(),
            BoneRole::Head => self.head(),
            BoneRole::LeftEye => self.eyes().map(|[left, _]| left),
            BoneRole::RightEye => self.eyes().map(|[_, right]| right),
            BoneRole::Jaw => self.jaw(),
            BoneRole::LeftLid => self.lid(Side::Left),
            BoneRole::RightLid => self.lid(Side::Right),
        })
    }

    /// Whether a bone's name has one of some words.
    pub fn says(&self, bone: usize, any_of: &str) -> bool {
        self.words[bone].iter().any(|word| any_of.split_whitespace().any(|wanted| wanted == word))
    }

    fn side(&self, bone: usize) -> Option<Side> {
        match (self.says(bone, "l left lf lft 左 左目"), self.says(bone, "r right rt rgt 右 右目")) {
            (true, false) => Some(Side::Left),
            (false, true) => Some(Side::Right),
            _ => None,
        }
    }

    fn is_joint(&self, bone: usize) -> bool {
        self.rig.bones[bone].kind == BoneKind::Joint
    }

    /// Those with one of some words. Joints come first, then the plainest names, then the highest bones.
    fn named(&self, any_of: &str, side: Option<Side>) -> Vec<usize> {
        let is_wanted = |&bone: &usize| {
            self.says(bone, any_of) && self.side(bone) == side && !self.says(bone, HELPER_WORDS)
        };
        let ranked = |bone: usize| {
            let depth = self.rig.lineage(bone).count();
            (!self.is_joint(bone), !self.says(bone, "def"), self.words[bone].len(), depth, bone)
        };
        let bones = order::distinct((0..self.words.len()).filter(is_wanted).map(ranked));
        bones.into_iter().map(|(.., bone)| bone).collect()
    }

    /// Rigify's skin follows the last bones of its spine. Its `head` and `neck` only steer those.
    fn rigify_spine(&self, number: &str) -> Option<usize> {
        self.words.iter().position(|words| *words == ["def", "spine", number])
    }

    fn head(&self) -> Option<usize> {
        let named = self.named("head 頭 kopf cabeza cabeça tete tête testa", None);
        if let Some(joint) =
            self.rigify_spine("006").or(named.iter().copied().find(|&bone| self.is_joint(bone)))
        {
            return Some(joint);
        }
        // A plain node may have its origin anywhere, unless it carries both eyes.
        let [left, right] = self.eyes()?;
        let carrier = self.rig.lineage(left).find(|&above| self.rig.is_at_or_below(right, above))?;
        let below = |bone: usize| self.rig.is_at_or_below(bone, carrier);
        let has_body = (0..self.words.len()).any(|bone| self.says(bone, BODY_WORDS) && below(bone));
        let is_head = self.is_joint(carrier) || named.into_iter().any(below);
        // A node with no name stands for the whole model, which its game places.
        (is_head && !has_body && !self.words[carrier].is_empty()).then_some(carrier)
    }

    fn neck(&self) -> Option<usize> {
        let head = self.find(BoneRole::Head)?;
        let named = self.named("neck 首 hals cuello cou collo", None);
        let mut necks = self.rigify_spine("004").into_iter().chain(named);
        necks.find(|&neck| neck != head && self.rig.is_at_or_below(head, neck))
    }

    fn eyes(&self) -> Option<[usize; 2]> {
        let on_side = |side| self.named("eye eyeball 目 左目 右目 auge ojo oeil occhio", Some(side));
        let lefts = on_side(Side::Left);
        let rights = on_side(Side::Right);
        let mut pairs = lefts.into_iter().zip(rights).map(|(left, right)| [left, right]);
        // Two meshes with one origin would swing about it, and not each about its own centre.
        pairs.find(|pair| {
            let [left, right] = pair.map(|eye| self.rig.rest_position_in_rig(eye));
            pair.iter().all(|&eye| self.is_joint(eye)) || left != right
        })
    }

    fn jaw(&self) -> Option<usize> {
        let has_a_pivot = |bone: usize| self.is_joint(bone) || self.rig.bones[bone].position != [0.0; 3];
        let jaws = self.named(
            "jaw lowerjaw jawbone mandible あご 顎 アゴ 下顎 kiefer mandibula mâchoire machoire",
            None,
        );
        jaws.into_iter().find(|&bone| !self.says(bone, "upper up") && has_a_pivot(bone))
    }

    /// Only a lid that turns about its eye's centre closes by turning. Others are meant to slide.
    fn lid(&self, side: Side) -> Option<usize> {
        let [left, right] = [self.find(BoneRole::LeftEye)?, self.find(BoneRole::RightEye)?];
        let distance = |from: usize, to: usize| {
            let step = difference(self.rig.rest_position_in_rig(to), self.rig.rest_position_in_rig(from));
            dot(step, step).sqrt()
        };
        let eye = if side == Side::Left { left } else { right };
        let is_lid = |&bone: &usize| {
            self.is_joint(bone)
                && self.says(bone, "lid eyelid upperlid blink")
                && !self.says(bone, LID_HELPER_WORDS)
                && self.side(bone) == Some(side)
                && distance(bone, eye) < LID_PIVOT_SHARE * distance(left, right)
        };
        (0..self.words.len()).filter(is_lid).min_by_key(|&bone| self.words[bone].len())
    }

    /// The rig's axes, or a quarter or half turn from them if its eyes lie that way from its head.
    pub fn axes(&self, head: Option<usize>, eyes: [Option<usize>; 2]) -> Axes {
        let given = self.rig.axes;
        let (Some(head), [Some(left_eye), Some(right_eye)]) = (head, eyes) else { return given };
        let [head, left_eye, right_eye] =
            [head, left_eye, right_eye].map(|bone| self.rig.rest_position_in_rig(bone));
        let ahead = difference(scaled(sum(left_eye, right_eye), 0.5), head);
        let across = difference(left_eye, right_eye);
        let quarter_turn =
            |axes: &Axes| Some(Axes { forward: axes.left, left: scaled(axes.forward, -1.0), ..*axes });
        // Big cartoon eyes pivot behind the head's joint, and some rigs name sides as the viewer sees
        // them. So both signs must agree.
        let fits = |axes: &Axes| {
            dot(ahead, axes.forward) > dot(ahead, axes.left).abs()
                && dot(across, axes.left) > dot(across, axes.forward).abs()
        };
        std::iter::successors(Some(given), quarter_turn).take(4).find(fits).unwrap_or(given)
    }
}
