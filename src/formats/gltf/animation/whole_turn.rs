//! A head that has no bone to turn it, turned as the studio shows it: whole, by its topmost nodes.

use glam::Quat;

use super::{Curve, Property};
use crate::engine::Evaluator;
use crate::engine::rig::{BoneRole, BoneTurn};
use crate::face::model::Head;
use crate::face::rig::FaceBinding;
use crate::formats::keys::{BoneThinner, Thinner};

pub(super) struct WholeTurn<'a> {
    binding: &'a FaceBinding,
    head: Head,
    roots: Vec<Root>,
}

/// It turns about the neck, which is seldom its origin, so it moves as well.
struct Root {
    node: usize,
    rotation: Thinner,
    translation: Thinner,
}

impl<'a> WholeTurn<'a> {
    /// `None` if a bone turns the head, or nothing does.
    pub fn new(binding: &'a FaceBinding, evaluator: &Evaluator, tolerance: f64) -> Option<Self> {
        let is_turned = evaluator.driven().any(|(_, channel)| BoneRole::Head.channels().contains(channel));
        if !is_turned || !binding.turns_whole() {
            return None;
        }
        let head = binding.rig.model.as_ref()?.head;
        let tolerance = BoneThinner::tolerance_for(tolerance);
        let topmost = binding.rig.bones.iter().enumerate().filter(|(_, bone)| bone.parent.is_none());
        let root = |(node, _)| Root {
            node,
            rotation: Thinner::new(4, tolerance),
            translation: Thinner::new(3, tolerance * f64::from(head.radius)),
        };
        Some(Self { binding, head, roots: topmost.map(root).collect() })
    }

    /// `turns` are the bones' own, as an eye may be a topmost node too.
    pub fn push(&mut self, time_s: f64, head_turn: [f32; 4], turns: &[BoneTurn]) {
        let movement = self.head.turned_whole(Quat::from_array(head_turn));
        let turn = Quat::from_mat4(&movement);
        for Root { node, rotation, translation } in &mut self.roots {
            let rest = &self.binding.rig.bones[*node];
            let own =
                turns.iter().find(|turn| turn.bone == *node).map_or(rest.rotation, |turn| turn.rotation);
            rotation.push(time_s, &(turn * Quat::from_array(own)).normalize().to_array());
            translation.push(time_s, &movement.transform_point3(rest.position.into()).to_array());
        }
    }

    pub fn finish(self) -> Vec<Curve> {
        let curves = |Root { node, rotation, translation }| {
            [(Property::Rotation, rotation), (Property::Translation, translation)]
                .map(|(property, thinner)| Curve { node, property, keys: thinner.finish() })
        };
        self.roots.into_iter().flat_map(curves).collect()
    }
}
