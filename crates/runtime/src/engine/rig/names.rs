//! What a rig's names bind, before the user's corrections.

use std::collections::{BTreeMap, HashMap};

use super::link::{Link, Origin, Response};
use super::shapes::Rig;
use crate::channel::{Arkit, Channel, Fit, Meaning, meanings};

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

impl Named {
    pub fn new(rig: &Rig) -> Self {
        let names = Vec::from_iter(rig.names());
        let by_name: HashMap<_, _> = names.iter().copied().zip(meanings(&names)).collect();
        let mut named = Self::default();
        let mut candidates: BTreeMap<Meaning, Vec<(Fit, Link)>> = BTreeMap::new();
        for (control, (name, mesh)) in rig.controls().enumerate() {
            let link = Link::new(control, mesh, Origin::Name);
            let meanings = &by_name[name];
            for (meaning, fit) in meanings {
                candidates.entry(meaning.clone()).or_default().push((*fit, link));
                named.includes_jaw_bone |= *fit == Fit::MERGED;
            }
            if meanings.iter().all(|&(_, fit)| fit != Fit::EXACT) {
                let own = Meaning::Channel(Channel::Own(name.into()));
                candidates.entry(own).or_default().push((Fit::EXACT, link));
            }
        }
        for (meaning, candidates) in candidates {
            let mut links = best_of(rig, candidates);
            match meaning {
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
fn best_of(rig: &Rig, mut candidates: Vec<(Fit, Link)>) -> Vec<Link> {
    let is_empty = |link: &Link| rig.shapes.get(link.control).is_some_and(|shape| shape.is_empty);
    candidates.sort_by_key(|(fit, link)| (is_empty(link), *fit));
    if let Some(&(_, expression)) = candidates.iter().find(|(_, link)| link.control >= rig.shapes.len()) {
        return vec![expression];
    }
    let mut best = HashMap::new();
    candidates.retain(|&(fit, link)| match best.get(&link.mesh) {
        Some(&first) => fit.is_part && fit == first,
        None => best.insert(link.mesh, fit).is_none(),
    });
    candidates.into_iter().map(|(_, link)| link).collect()
}
