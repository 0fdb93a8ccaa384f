//! Matching channels to a rig's shapes and bones.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::bindings::Bindings;
use super::names::Named;
use super::shapes::Rig;
use super::skeleton::BoneRole;
use super::turning::Joints;
use crate::channel::Arkit::{self, *};
use crate::channel::Channel;
use crate::engine::preset::profile::MeshPatterns;
use crate::track::Viseme;

/// Which of a rig's two kinds of mouth shape speech moves. Moving both would double it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Drive {
    /// The pose table's channels.
    Arkit,
    /// One shape for each viseme.
    Visemes,
}

impl Drive {
    /// Its name in the window.
    pub fn name(self) -> &'static str {
        match self {
            Self::Arkit => "ARKit shapes",
            Self::Visemes => "viseme shapes",
        }
    }
}

/// Why a channel moves a control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The control's name means that channel.
    Name,
    /// The user said so.
    Hand,
    /// The nearest thing that the rig has to a channel that it lacks.
    StandIn,
}

/// How a control follows its channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Response {
    /// In proportion.
    Whole,
    /// It takes all but speech, because other shapes do the talking.
    WithoutSpeech,
    /// Not at all, because another kind of shape or a bone makes that movement.
    Idle,
    /// As one of the sizes of an open mouth, which take over from each other as `jawOpen` grows.
    Size {
        /// From 0 for the smallest.
        rank: u8,
        /// How many sizes there are.
        count: u8,
    },
}

/// One thing that a channel moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// An index into [`Rig::controls`].
    pub control: usize,
    /// An index into [`Rig::meshes`]. An expression that only changes materials has none.
    pub mesh: Option<usize>,
    /// Scales the channel's value.
    pub gain: f32,
    /// Why it is there.
    pub origin: Origin,
    /// How it follows.
    pub response: Response,
}

impl Link {
    pub(super) fn new(control: usize, mesh: Option<usize>, origin: Origin) -> Self {
        Self { control, mesh, gain: 1.0, origin, response: Response::Whole }
    }

    fn standing_in(&self, gain: f32) -> Self {
        Self { gain: self.gain * gain, origin: Origin::StandIn, ..*self }
    }
}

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

/// How many ARKit mouth channels and visemes move a mesh.
#[derive(Clone, Copy, Debug, Default)]
struct MouthShapes {
    arkit: usize,
    visemes: usize,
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
        let Named { links, stand_ins, sizes, includes_jaw_bone } = Named::new(&rig);
        let mut binding =
            Self { links, rig, drive: Drive::Arkit, joints: Joints::default(), closes_lips: false };
        binding.correct(bindings);
        binding.add_sizes(bindings, sizes);
        let mouths = binding.mouth_shapes_by_mesh();
        let talking = (0..mouths.len()).filter(|&mesh| mouths[mesh].arkit + mouths[mesh].visemes > 0);
        let head = talking
            .min_by_key(|&mesh| (priorities[mesh], usize::MAX - mouths[mesh].arkit - mouths[mesh].visemes));
        binding.drive = bindings.drive.unwrap_or_else(|| binding.usual_drive(head, &mouths));
        binding.closes_lips = binding.moves_mesh(&MouthClose.into(), head);
        binding.add_stand_ins(bindings, stand_ins);
        binding.share_out_speech(head, &mouths);
        binding.choose_bones(bindings, head, includes_jaw_bone);
        binding.leave_eyeballs_to_their_bones();
        binding.links.retain(|_, links| !links.is_empty());
        for links in binding.links.values_mut() {
            links.sort_by_key(|link| link.mesh.map(|mesh| priorities[mesh]));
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
        BTreeMap::from_iter(sizes).into_values().collect()
    }

    /// For each shape, whether it opens the mouth.
    pub fn mouth_shapes(&self) -> Vec<bool> {
        let mut opens = vec![false; self.rig.shapes.len()];
        for channel in [JawOpen.into(), Channel::Viseme(Viseme::Aa)] {
            for shape in self.links_of(&channel).iter().flat_map(|link| self.rig.shapes_of(link.control)) {
                opens[shape] = true;
            }
        }
        opens
    }

    pub(super) fn moves(&self, link: &Link) -> bool {
        link.mesh.is_none() || self.rig.shapes_of(link.control).any(|shape| !self.rig.shapes[shape].is_empty)
    }

    fn moves_mesh(&self, channel: &Channel, mesh: Option<usize>) -> bool {
        self.links_of(channel).iter().any(|link| link.mesh == mesh && self.moves(link))
    }

    fn links_to<'a>(&'a self, name: &'a str, origin: Origin) -> impl Iterator<Item = Link> {
        let named = self.rig.controls().enumerate().filter(move |(_, (other, _))| *other == name);
        named.map(move |(control, (_, mesh))| Link::new(control, mesh, origin))
    }

    /// A shape that is bound by hand leaves the channel that its name gave it.
    fn correct(&mut self, bindings: &Bindings) {
        let taken: BTreeSet<&str> = bindings.shapes().collect();
        for (_, links) in self.links.iter_mut().filter(|(channel, _)| !matches!(channel, Channel::Own(_))) {
            links.retain(|link| !taken.contains(self.rig.control_name(link.control)));
        }
        for (channel, shapes) in &bindings.channels {
            let links = shapes.iter().flat_map(|(name, &gain)| {
                self.links_to(name, Origin::Hand).map(move |link| Link { gain, ..link })
            });
            self.links.insert(channel.clone(), links.collect());
        }
    }

    /// Sizes that were found by name are used only where nothing better opens the mouth.
    fn add_sizes(&mut self, bindings: &Bindings, named: Vec<String>) {
        let jaw_open = Channel::from(JawOpen);
        let opens = self.shows(&jaw_open) || self.shows(&Channel::Viseme(Viseme::Aa));
        let is_taken = named.iter().any(|name| bindings.shapes().any(|taken| taken == name));
        let (names, origin) = match &bindings.sizes {
            Some(chosen) => (chosen, Origin::Hand),
            None if opens || is_taken || bindings.channels.contains_key(&jaw_open) => return,
            None => (&named, Origin::Name),
        };
        let count = names.len() as u8;
        let sizes = (0..count).zip(names).flat_map(|(rank, name)| {
            self.links_to(name, origin)
                .map(move |link| Link { response: Response::Size { rank, count }, ..link })
        });
        let sizes: Vec<_> = sizes.collect();
        if !sizes.is_empty() {
            let links = self.links.entry(jaw_open).or_default();
            links.retain(|link| link.origin == Origin::Hand);
            links.extend(sizes);
        }
    }

    fn mouth_shapes_by_mesh(&self) -> Vec<MouthShapes> {
        let mut mouths = vec![MouthShapes::default(); self.rig.meshes.len()];
        for (channel, links) in &self.links {
            let meshes = links.iter().filter(|link| self.moves(link)).filter_map(|link| link.mesh);
            for mesh in BTreeSet::from_iter(meshes) {
                mouths[mesh].arkit += usize::from(channel.shapes_the_mouth());
                mouths[mesh].visemes += usize::from(matches!(channel, Channel::Viseme(_)));
            }
        }
        mouths
    }

    fn rounds_lips(&self, head: Option<usize>) -> bool {
        self.moves_mesh(&MouthFunnel.into(), head) || self.moves_mesh(&MouthPucker.into(), head)
    }

    /// ARKit shapes are preferred, since the pose table tunes them, if they can open and round the mouth.
    /// A set of visemes with consonants still says more than a jaw and a pucker.
    fn usual_drive(&self, head: Option<usize>, mouths: &[MouthShapes]) -> Drive {
        let open_vowels = [Viseme::Aa, Viseme::E, Viseme::Oh].map(Channel::Viseme);
        let viseme_count = head.map_or(0, |head| mouths[head].visemes);
        let by_visemes = if self.moves_mesh(&JawOpen.into(), head) {
            let lips =
                [MouthClose, MouthFunnel, MouthPucker, MouthStretchLeft, MouthPressLeft, MouthLowerDownLeft];
            let lip_count = lips.into_iter().filter(|&lip| self.moves_mesh(&lip.into(), head)).count();
            let has_richer_visemes = viseme_count >= 7 && lip_count <= 2;
            self.sizes().is_empty() && (has_richer_visemes || !self.rounds_lips(head) && viseme_count >= 3)
        } else {
            viseme_count >= 3 || open_vowels.iter().any(|vowel| self.shows(vowel))
        };
        if by_visemes { Drive::Visemes } else { Drive::Arkit }
    }

    fn add_stand_ins(&mut self, bindings: &Bindings, named: Vec<([Arkit; 2], Vec<Link>)>) {
        let lacks = |channel: &Channel| !self.shows(channel) && !bindings.channels.contains_key(channel);
        let mut added: Vec<(Channel, Link)> = Vec::new();
        for viseme in Viseme::ALL.into_iter().filter(|&viseme| lacks(&Channel::Viseme(viseme))) {
            for &(part, gain) in viseme.stand_ins() {
                // With no such vowel either, a smaller open one at least opens the mouth.
                let others = [Viseme::Aa, Viseme::E, Viseme::Oh].map(|vowel| (vowel, 0.5 * gain));
                let mut vowels = [(part, gain)].into_iter().chain(others);
                let Some((vowel, gain)) = vowels.find(|&(vowel, _)| self.shows(&Channel::Viseme(vowel)))
                else {
                    continue;
                };
                let links = self.links_of(&Channel::Viseme(vowel)).iter();
                added.extend(links.map(|link| (Channel::Viseme(viseme), link.standing_in(gain))));
            }
        }
        let taken: BTreeSet<&str> = bindings.shapes().collect();
        for (pair, links) in named.iter().filter(|(pair, _)| pair.iter().all(|&side| lacks(&side.into()))) {
            for link in links.iter().filter(|link| !taken.contains(self.rig.control_name(link.control))) {
                added.extend(pair.map(|side| (side.into(), link.standing_in(0.5))));
            }
        }
        for (channel, link) in added {
            self.links.entry(channel).or_default().push(link);
        }
    }

    /// Gives speech to one kind of shape on each mesh. One that lacks the rig's kind uses the kind that it has.
    fn share_out_speech(&mut self, head: Option<usize>, mouths: &[MouthShapes]) {
        // A jaw with a lip shape or two needs them all.
        let needs_every_shape = !self.rounds_lips(head) && head.is_some_and(|head| mouths[head].visemes < 3);
        for (channel, links) in &mut self.links {
            for link in links.iter_mut().filter(|link| link.response == Response::Whole) {
                let drive = match link.mesh.map(|mesh| mouths[mesh]) {
                    Some(MouthShapes { arkit: 0, visemes: 1.. }) if link.mesh != head => Drive::Visemes,
                    Some(MouthShapes { arkit: 1.., visemes: 0 }) if link.mesh != head => Drive::Arkit,
                    _ => self.drive,
                };
                let shapes_lips = link.origin == Origin::Name && *channel != Channel::Viseme(Viseme::Aa);
                link.response = match (channel, drive) {
                    _ if link.origin == Origin::Hand => Response::Whole,
                    (Channel::Viseme(_), Drive::Arkit) if !(needs_every_shape && shapes_lips) => {
                        Response::Idle
                    }
                    (_, Drive::Visemes) if channel.shapes_the_mouth() => Response::WithoutSpeech,
                    _ => Response::Whole,
                };
            }
        }
    }
}
