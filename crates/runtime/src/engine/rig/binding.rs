//! What each channel moves on a rig.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::bindings::Bindings;
use super::link::{Drive, Link, Origin, Response};
use super::names::Named;
use super::shapes::Rig;
use super::skeleton::BoneRole;
use super::turning::Joints;
use crate::channel::Arkit::JawOpen;
use crate::channel::Channel;
use crate::engine::preset::patterns::MeshPatterns;
use crate::order;

/// A rig, and what each channel moves on it.
#[derive(Clone, Debug)]
pub struct Binding {
    /// What is bound.
    pub rig: Arc<Rig>,
    /// Each channel's links, those on the head first.
    pub links: BTreeMap<Channel, Vec<Link>>,
    /// Which kind of shape talks on the head.
    pub drive: Drive,
    pub(super) joints: Joints,
    /// Whether `mouthClose` can shut the lips over an open jaw.
    pub(super) closes_lips: bool,
}

impl Binding {
    /// How far a jaw bone turns when `jawOpen` is 1, unless the bindings say otherwise.
    pub const JAW_DEGREES: f32 = 30.0;
    /// How far the big, flat eyes of VRM and MMD models turn for a full look.
    pub const FLAT_EYE_DEGREES: f32 = 12.0;
    /// How far an upper eyelid's bone turns in a blink, unless the bindings say otherwise.
    pub const LID_DEGREES: f32 = 40.0;

    /// Binds by name, and then applies the user's corrections.
    pub fn new(rig: Arc<Rig>, bindings: &Bindings, patterns: &MeshPatterns) -> Self {
        let priorities: Vec<_> = rig
            .meshes
            .iter()
            .map(|mesh| mesh.names.iter().map(|name| patterns.priority(name)).min())
            .collect();
        let named = Named::new(&rig);
        let includes_jaw_bone = named.includes_jaw_bone;
        let mut binding = Self {
            rig,
            links: BTreeMap::new(),
            drive: Drive::Arkit,
            joints: Joints::default(),
            closes_lips: false,
        };
        let head_mesh = binding.choose_shapes(named, bindings, &priorities);
        binding.choose_bones(bindings, head_mesh, includes_jaw_bone);
        binding.leave_eyeballs_to_their_bones();
        binding.links.retain(|_, links| !links.is_empty());
        for links in binding.links.values_mut() {
            order::sort_by_key(links, |link| link.mesh.map(|mesh| priorities[mesh]));
            links.shrink_to_fit();
        }
        binding
    }

    /// Whether the rig has a shape or a bone for the channel itself.
    pub fn has(&self, channel: &Channel) -> bool {
        self.links_of(channel).iter().any(|link| link.origin != Origin::StandIn)
            || self.bones_of(channel).next().is_some()
    }

    /// Whether the channel moves anything, if only a stand-in.
    pub fn shows(&self, channel: &Channel) -> bool {
        self.links_of(channel).iter().any(|link| link.response != Response::Idle && self.moves(link))
            || self.bones_of(channel).next().is_some()
    }

    /// Whether speech reaches the rig through a channel, where other layers alone might.
    pub fn speaks_through(&self, channel: &Channel) -> bool {
        let takes_speech = |link: &Link| matches!(link.response, Response::Whole | Response::Size { .. });
        self.links_of(channel).iter().any(|link| takes_speech(link) && self.moves(link))
            || self.bones_of(channel).next().is_some()
    }

    /// The shapes and expressions that a channel is bound to.
    pub fn links_of(&self, channel: &Channel) -> &[Link] {
        self.links.get(channel).map_or(&[], Vec::as_slice)
    }

    /// The bones that a channel turns, as indices into [`Rig::bones`].
    pub fn bones_of(&self, channel: &Channel) -> impl Iterator<Item = usize> {
        self.joints.all.iter().filter(|joint| joint.role.channels().contains(channel)).map(|joint| joint.bone)
    }

    /// The bone that is turned in a role, as an index into [`Rig::bones`].
    pub fn bone(&self, role: BoneRole) -> Option<usize> {
        self.joints.bone(role)
    }

    /// Whether the rig has no bone for the head's turn, and shows it by turning its highest nodes. That takes
    /// [`Mesh::bounds`](super::Mesh::bounds) or [`Rig::bounds`].
    pub fn turns_whole(&self) -> bool {
        !self.joints.carriers.is_empty()
    }

    /// How far the jaw bone turns when `jawOpen` is 1.
    pub fn jaw_degrees(&self) -> f32 {
        self.joints.jaw_degrees
    }

    /// How far an eye bone turns for a full look.
    pub fn eye_degrees(&self) -> f32 {
        self.joints.eye_degrees
    }

    /// What [`Self::eye_degrees`] is on this rig, unless the bindings say otherwise.
    pub fn usual_eye_degrees(&self) -> f32 {
        self.joints.usual_eye_degrees
    }

    /// How far an upper eyelid's bone turns in a blink.
    pub fn lid_degrees(&self) -> f32 {
        self.joints.lid_degrees
    }

    /// The names of the mouth's sizes, smallest first, if it talks with those.
    pub fn sizes(&self) -> Vec<&str> {
        let sizes = self.links_of(&JawOpen.into()).iter().filter_map(|link| match link.response {
            Response::Size { rank, .. } => Some((rank, self.rig.control_name(link.control))),
            _ => None,
        });
        order::distinct(sizes).into_iter().map(|(_, name)| name).collect()
    }

    pub(super) fn moves(&self, link: &Link) -> bool {
        link.mesh.is_none() || self.rig.shapes_of(link.control).any(|shape| !self.rig.shapes[shape].is_empty)
    }
}
