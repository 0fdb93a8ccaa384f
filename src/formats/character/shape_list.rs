//! A head that exists only in an engine: one `mesh/path<TAB>shape name` on each line.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use crate::channel::{Channel, channel_of_shape};
use crate::face::rig::Rig;
use crate::formats::text::{Text, number};
use crate::formats::{Content, FormatError, Import};

const MAX_SHAPES: usize = 65_536;

pub(in crate::formats) fn read(text: &Text) -> Option<Result<Import, FormatError>> {
    let lines = || {
        let numbered =
            (1..).zip(text.as_str().split_terminator('\n').flat_map(|line| line.split_terminator('\r')));
        numbered.filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
    };
    // Tracks and dialogue have two columns too, so it takes a known shape, or the same mesh twice.
    let opening: Vec<_> = lines().take(500).filter_map(|(_, line)| cells(line)).collect();
    let is_named = |&(mesh, shape): &(&str, &str)| number(mesh).is_none() && number(shape).is_none();
    let is_known = |&(_, shape): &(&str, &str)| {
        !matches!(Channel::from_name(shape), Channel::Own(_))
            || channel_of_shape(shape).is_some() && opening.len() > 2
    };
    let repeats_a_mesh = opening.windows(2).any(|pair| pair[0].0 == pair[1].0)
        && opening.iter().all(|(_, shape)| !shape.contains(' '));
    let is_list = text.json().is_none()
        && 2 * opening.len() > lines().take(500).count()
        && opening.iter().all(is_named)
        && (opening.iter().any(is_known) || repeats_a_mesh);
    is_list.then(|| read_lines(lines()))
}

/// The path is empty for a renderer on the animated object itself.
fn cells(line: &str) -> Option<(&str, &str)> {
    let (mesh, shape) = line.trim_end().split_once('\t')?;
    let shape = shape.trim_start_matches('\t');
    (!shape.contains('\t')).then_some((mesh.trim(), shape.trim()))
}

fn read_lines<'a>(lines: impl Iterator<Item = (u64, &'a str)>) -> Result<Import, FormatError> {
    let (mut meshes, mut seen) = (BTreeMap::<String, Vec<String>>::new(), HashSet::new());
    for (number, line) in lines {
        let (mesh, shape) = cells(line).ok_or_else(|| {
            FormatError::on_line(number, "expected a mesh's path, a tab and a shape's name")
        })?;
        if seen.len() == MAX_SHAPES {
            return Err(FormatError::invalid("it has more than 65,536 shapes"));
        } else if seen.insert((mesh, shape)) {
            meshes.entry(mesh.to_owned()).or_default().push(shape.to_owned());
        }
    }
    Ok(Import::new("shape list", Content::ShapeList(meshes)))
}

pub(super) fn rig(path: &Path, meshes: BTreeMap<String, Vec<String>>) -> Rig {
    let mut rig = Rig { path: path.to_owned(), format: "shape list", ..Rig::default() };
    for (node, (path, shapes)) in meshes.into_iter().enumerate() {
        let name = path.rsplit('/').next().unwrap_or_default().to_owned();
        rig.add_mesh(path, vec![name], node, shapes.into_iter().map(|shape| (shape, 0.0)));
    }
    rig
}
