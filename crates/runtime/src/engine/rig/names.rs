//! What a rig's names bind, before the user's corrections.

use std::collections::{BTreeMap, HashMap};

use super::link::{Link, Origin, Response};
use super::shapes::Rig;
use crate::channel::{Arkit, Channel, Fit, Meaning, meanings};
use crate::order;

#[derive(Default)]
pub(super) struct Named {
    pub links: BTreeMap<Channel, Vec<Link>>,
    /// Shapes that make two channels' movements at once.
    pub stand_ins: Vec<([Arkit; 2], Vec<Link>)>,
    /// The sizes of an open mouth, smallest first.
    pub sizes: Vec<String>,
    /// Whether the shape that opens the jaw has the jaw bone's turn merged into it.
    pub includes_jaw_bone: bool,
}

/// A control that may serve for a meaning.
struct Candidate {
    meaning: Meaning,
    fit: Fit,
    link: Link,
}

impl Named {
    pub fn new(rig: &Rig) -> Self {
        let names = order::distinct(rig.controls().map(|(name, _)| name));
        let by_name: HashMap<_, _> = names.iter().copied().zip(meanings(&names)).collect();
        let mut named = Self::default();
        let mut candidates = Vec::new();
        for (control, (name, mesh)) in rig.controls().enumerate() {
            let link = Link::new(control, mesh, Origin::Name);
            let meanings = &by_name[name];
            for (meaning, fit) in meanings {
                candidates.push(Candidate { meaning: meaning.clone(), fit: *fit, link });
                named.includes_jaw_bone |= *fit == Fit::MERGED;
            }
            if meanings.iter().all(|&(_, fit)| fit != Fit::EXACT) {
                let own = Meaning::Channel(Channel::Own(name.into()));
                candidates.push(Candidate { meaning: own, fit: Fit::EXACT, link });
            }
        }
        order::sort_by(&mut candidates, |a, b| a.meaning.cmp(&b.meaning));
        for rivals in candidates.chunk_by_mut(|a, b| a.meaning == b.meaning) {
            let mut links = best_of(rig, rivals);
            match rivals[0].meaning.clone() {
                Meaning::Channel(channel) => named.links.entry(channel).or_default().extend(links),
                Meaning::Size(_) => named.sizes.push(rig.control_name(links[0].control).to_owned()),
                Meaning::Both(pair) => {
                    // A whole smile or frown often moves the eyes too, which must not flicker with speech.
                    if matches!(pair[0], Arkit::MouthSmileLeft | Arkit::MouthFrownLeft) {
                        for link in &mut links {
                            link.response = Response::WithoutSpeech;
                        }
                    }
                    named.stand_ins.push((pair, links));
                }
            }
        }
        named
    }
}

/// A VRM expression says what its author meant, so it comes before any shape. Otherwise each mesh gives
/// its best name, or all its parts, so that one with two names for a movement makes it once. A shape that
/// moves nothing comes last, whatever its name.
fn best_of(rig: &Rig, rivals: &mut [Candidate]) -> Vec<Link> {
    let is_empty = |link: &Link| rig.shapes.get(link.control).is_some_and(|shape| shape.is_empty);
    order::sort_by_key(rivals, |rival| (is_empty(&rival.link), rival.fit));
    if let Some(expression) = rivals.iter().find(|rival| rival.link.control >= rig.shapes.len()) {
        return vec![expression.link];
    }
    let mut best = HashMap::new();
    let is_chosen = |rival: &&Candidate| match best.get(&rival.link.mesh) {
        Some(&first) => rival.fit.is_part && rival.fit == first,
        None => best.insert(rival.link.mesh, rival.fit).is_none(),
    };
    rivals.iter().filter(is_chosen).map(|rival| rival.link).collect()
}
