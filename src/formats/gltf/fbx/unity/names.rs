//! The names and paths that Unity's importer gives to nodes.

use std::collections::{HashMap, HashSet};

use super::ImportSettings;
use crate::formats::gltf::fbx::place_of;

/// A name for each node. Unity numbers those that share one, as a mesh and a bone called `Head` often do.
/// The highest keeps the plain name, unless a humanoid's import settings show otherwise.
pub fn of_nodes(scene: &ufbx::Scene, settings: Option<&ImportSettings>) -> Vec<String> {
    let mut counts = HashMap::<&str, usize>::new();
    for node in &scene.nodes {
        *counts.entry(&node.element.name).or_default() += 1;
    }
    let mut listed = settings.map(ImportSettings::skeleton).unwrap_or_default();
    let mut seen = HashMap::<&str, usize>::new();
    let mut names: Vec<String> = Vec::new();
    // Parents come before their children.
    for node in &scene.nodes {
        let own = &*node.element.name;
        if node.is_root || own.is_empty() || counts[own] == 1 {
            names.push(if node.is_root { "RootNode" } else { own }.to_owned());
            continue;
        }
        let parent = node.parent.as_deref();
        let is_at_top = parent.is_none_or(|parent| parent.is_root);
        let parent_name = parent.and_then(|parent| names.get(place_of(parent)));
        let is_meant = |(name, listed_parent): &(String, String)| {
            let has_parent = if is_at_top {
                listed_parent.ends_with("(Clone)")
            } else {
                Some(listed_parent) == parent_name
            };
            has_parent && is_or_numbers(name, own)
        };
        let number = *seen.entry(own).and_modify(|number| *number += 1).or_default();
        names.push(match listed.iter().position(is_meant) {
            Some(at) => listed.remove(at).0,
            None if number == 0 => own.to_owned(),
            None => format!("{own} {number}"),
        });
    }
    names
}

fn is_or_numbers(name: &str, plain: &str) -> bool {
    name == plain
        || name.rsplit_once(' ').is_some_and(|(start, end)| start == plain && end.parse::<u32>().is_ok())
}

/// Unity makes the file's only top node the model itself, unless a skin hangs from that very node.
pub fn nodes_without_a_path(scene: &ufbx::Scene, settings: Option<&ImportSettings>) -> HashSet<usize> {
    let made_up = scene.nodes.iter().filter(|node| node.is_root || node.is_scale_helper);
    let mut nodes: HashSet<_> = made_up.map(|node| place_of(node)).collect();
    if let [only] = &*scene.root_node.children
        && !settings.is_some_and(ImportSettings::preserves_hierarchy)
    {
        let mut bones = scene.skin_clusters.iter().filter_map(|cluster| cluster.bone_node.as_deref());
        if !bones.any(|bone| place_of(bone) == place_of(only)) {
            nodes.insert(place_of(only));
        }
    }
    nodes
}
