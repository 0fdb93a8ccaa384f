//! The name fragments that put shapes in regions, and meshes in order.

use serde::{Deserialize, Serialize};

use super::profile::Region;
use crate::channel::{Channel, channel_of_shape, fold};

/// For each region, a semicolon-separated list of name fragments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Patterns {
    /// For [`Region::Mouth`].
    pub mouth: String,
    /// For [`Region::Jaw`].
    pub jaw: String,
    /// For [`Region::Brow`].
    pub brow: String,
    /// For [`Region::Eye`].
    pub eye: String,
    /// For [`Region::Cheek`].
    pub cheek: String,
}

impl Default for Patterns {
    fn default() -> Self {
        Self {
            mouth: "Mouth;Lip;Tongue;Jaw_Open".into(),
            jaw: "Jaw_Forward;Jaw_Backward;Jaw_L;Jaw_R;Jaw_Up;Jaw_Down".into(),
            brow: "Brow;Forehead".into(),
            eye: "Eye_Blink;Eye_Squint;Eye_Wide;Eye_Look;Eye_L_Look;Eye_R_Look;Eyelash".into(),
            cheek: "Cheek;Nose;Sneer".into(),
        }
    }
}

impl Patterns {
    /// In the order of [`Region::ALL`]; Other has none.
    pub fn lists_mut(&mut self) -> [&mut String; 5] {
        [&mut self.mouth, &mut self.jaw, &mut self.brow, &mut self.eye, &mut self.cheek]
    }

    /// Gives a shape name's region, and the pattern that caught it. Where none does, a viseme shape is
    /// in Mouth and a turn of an eye in Eye.
    pub fn classifier<'a>(&'a self) -> impl Fn(&str) -> (Region, Option<&'a str>) {
        let first_match = matcher([&self.mouth, &self.jaw, &self.brow, &self.eye, &self.cheek]);
        move |name| match first_match(name) {
            Some((list, pattern)) => (Region::ALL[list], Some(pattern)),
            None => (region_by_meaning(name), None),
        }
    }
}

fn region_by_meaning(name: &str) -> Region {
    let channel = channel_of_shape(name).map_or_else(|| Channel::from_name(name), |(channel, _)| channel);
    match channel {
        Channel::Viseme(_) => Region::Mouth,
        Channel::Rotation(rotation) if !rotation.turns_the_head() => Region::Eye,
        _ => Region::Other,
    }
}

/// Name fragments that say which of a character's meshes supply a shape first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MeshPatterns {
    /// Meshes that come first.
    pub head: String,
    /// Meshes that come second.
    pub secondary: String,
    /// Meshes that come third.
    pub tertiary: String,
}

impl Default for MeshPatterns {
    /// The documentation names these lists but not their contents.
    fn default() -> Self {
        Self {
            head: "Head;Face".into(),
            secondary: "Teeth;Tongue".into(),
            tertiary: "Eye;Brow;Lash;Beard".into(),
        }
    }
}

impl MeshPatterns {
    /// 0 for a head, 1 for secondary, 2 for tertiary and 3 for any other mesh.
    pub fn priority(&self, mesh_name: &str) -> usize {
        matcher([&self.head, &self.secondary, &self.tertiary])(mesh_name).map_or(3, |(list, _)| list)
    }
}

/// Finds the first list, and the pattern in it, that a name contains, ignoring case and separators.
fn matcher<'a, const N: usize>(lists: [&'a String; N]) -> impl Fn(&str) -> Option<(usize, &'a str)> {
    let patterns: Vec<_> = (lists.into_iter().enumerate())
        .flat_map(|(list, text)| {
            text.split([';', ',']).map(move |pattern| (list, pattern.trim(), fold(pattern)))
        })
        .filter(|(_, _, folded)| !folded.is_empty())
        .collect();
    move |name| {
        let name = fold(name);
        patterns
            .iter()
            .find(|(_, _, folded)| name.contains(folded))
            .map(|&(list, pattern, _)| (list, pattern))
    }
}
