//! Which of a rig's shapes a binding moves, and which kind of them talks.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::binding::Binding;
use super::bindings::Bindings;
use super::link::{Drive, Link, Origin, Response};
use super::names::Named;
use crate::channel::Arkit::{self, *};
use crate::channel::Channel;
use crate::order;
use crate::track::Viseme;

/// How many ARKit mouth channels and visemes move a mesh.
#[derive(Clone, Copy, Debug, Default)]
struct MouthShapes {
    arkit: usize,
    visemes: usize,
}

impl Binding {
    /// Gives the mesh that has the head: of those that talk, the first by `priorities`.
    pub(super) fn choose_shapes(
        &mut self,
        named: Named,
        bindings: &Bindings,
        priorities: &[Option<usize>],
    ) -> Option<usize> {
        self.links = named.links;
        self.correct(bindings);
        self.add_sizes(bindings, named.sizes);
        let mouths = self.mouth_shapes_by_mesh();
        let shape_count = |mesh: usize| mouths[mesh].arkit + mouths[mesh].visemes;
        let talking = (0..mouths.len()).filter(|&mesh| shape_count(mesh) > 0);
        let head = talking.min_by_key(|&mesh| (priorities[mesh], Reverse(shape_count(mesh))));
        self.drive = bindings.drive.unwrap_or_else(|| self.usual_drive(head, &mouths));
        self.closes_lips = self.moves_mesh(&MouthClose.into(), head);
        self.add_stand_ins(bindings, named.stand_ins);
        self.share_out_speech(head, &mouths);
        head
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
        let taken: HashSet<&str> = bindings.shapes().collect();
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
            for mesh in order::distinct(meshes) {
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
        let taken: HashSet<&str> = bindings.shapes().collect();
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
