//! A mesh's morph targets as a rig's named shapes.

use super::file::File;
use super::nodes::Nodes;
use super::schema::{Mesh, index, list};
use crate::face::rig::{MAX_SHAPES, RigFile};
use crate::formats::FormatError;

/// `node` is the one that shows the mesh.
pub(super) fn add(
    rig: &mut RigFile,
    file: &File,
    nodes: &Nodes,
    node: usize,
    mesh: &Mesh,
) -> Result<(), FormatError> {
    let count = mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0);
    if count == 0 {
        return Ok(());
    }
    check_count(rig.shapes.len() + count)?;
    let holder = &file.root.nodes[node];
    let weights = if holder.weights.is_empty() { &mesh.weights } else { &holder.weights };
    let rest_weights = weights.iter().copied().chain(std::iter::repeat(0.0));

    let path = nodes.path(node)?;
    // A node with no name of its own is often only there to hold its parent's mesh.
    let naming_nodes = if holder.name.is_some() { 1 } else { 2 };
    let mut mesh_names: Vec<_> = path.iter().rev().take(naming_nodes).cloned().collect();
    if let Some(name) = &mesh.name {
        mesh_names.push(file.keep_name(name)?);
    }
    rig.add_mesh(path.join("/"), mesh_names, node, names(file, mesh, count)?.into_iter().zip(rest_weights));
    Ok(())
}

pub(super) fn check_count(shape_count: usize) -> Result<(), FormatError> {
    if shape_count > MAX_SHAPES {
        return Err(FormatError::invalid("it has over 65,536 shapes, too many for a character"));
    }
    Ok(())
}

fn names(file: &File, mesh: &Mesh, count: usize) -> Result<Vec<String>, FormatError> {
    let mut extras =
        [&mesh.extras].into_iter().chain(mesh.primitives.iter().map(|primitive| &primitive.extras));
    let listed = extras.find_map(|extras| extras.get("targetNames")).map(list).unwrap_or_default();
    // Some converters name the accessor instead.
    let accessor_name = |at: usize| {
        let accessor = index(mesh.primitives[0].targets.get(at)?.get("POSITION")?)?;
        file.root.accessors.get(accessor)?.name.as_deref()
    };
    let name = |at: usize| match listed.get(at).and_then(|name| name.as_str()).or_else(|| accessor_name(at)) {
        Some("") | None => Ok(format!("target_{at}")),
        Some(name) => file.keep_name(name),
    };
    (0..count).map(name).collect()
}
