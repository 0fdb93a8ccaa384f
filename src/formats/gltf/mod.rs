//! glTF, GLB, VRM and FBX: reading a face, and writing it back with a line as its animation.

mod accessor;
pub(super) mod animation;
mod attributes;
mod budget;
mod fbx;
mod file;
mod geometry;
mod materials;
mod nodes;
mod schema;
mod shapes;
mod skin;
mod textures;
mod unity_material;
mod vrm;

use std::io::Read;
use std::path::Path;

use super::FormatError;
use crate::channel::{Arkit, Channel};
use crate::engine::MeshPatterns;
use crate::engine::rig::{Axes, Binding, Bindings, BoneRole, Bounds, Link};
use crate::face::model::{Head, Landmarks, Model};
use crate::face::rig::RigFile;
use crate::progress::Progress;
use crate::track::Viseme;
use file::File;
use geometry::Geometry;
use materials::Materials;
use nodes::Nodes;
use schema::item;
use skin::Skin;

pub(crate) const MODEL_EXTENSIONS: &[&str] = &["glb", "gltf", "vrm", "fbx"];
/// Extensions without which geometry would be misread. Any for materials and textures may be missed.
const READ_EXTENSIONS: &[&str] = &[
    "_meshopt_compression",
    "_draco_",
    "_quantization",
    "_materials_",
    "_texture",
    "_lights_",
    "_node_visibility",
    "VRM",
];
/// Each is a draw call in every frame.
const MAX_PARTS: usize = 20_000;
const MAX_NOTES: usize = 8;

/// By its first bytes or its ending.
pub(super) fn is_model(path: &Path) -> bool {
    let start = start_of(path);
    start.starts_with(file::GLB_MAGIC)
        || fbx::is_fbx(path, &start)
        || super::has_ending(path, MODEL_EXTENSIONS)
}

/// Empty if it is not a file that can be read.
fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        std::fs::File::open(path).and_then(|file| file.take(32).read_to_end(&mut start)).ok();
    }
    start
}

/// Whether it is an animation that we exported, and not one of the user's own models.
pub(super) fn is_our_export(path: &Path) -> bool {
    !fbx::is_fbx(path, &start_of(path))
        && File::open(path).is_ok_and(|file| file.root.asset["generator"] == super::MAKER)
}

/// `bindings` help to find the head and the mouth where names do not.
pub(super) fn read(
    path: &Path,
    bindings: &Bindings,
    progress: &Progress,
    warnings: &mut Vec<String>,
) -> Result<RigFile, FormatError> {
    let file = File::open(path)?;
    let root = &file.root;
    let is_read = |name: &&String| READ_EXTENSIONS.iter().any(|known| name.contains(known));
    if let Some(unknown) = root.extensions_required.iter().find(|name| !is_read(name)) {
        return Err(FormatError::invalid(format!("it needs the extension {unknown}, which is not read")));
    }
    let nodes = Nodes::new(&file)?;
    let mut rig = RigFile { path: path.to_owned(), format: format_of(&file), ..RigFile::default() };
    rig.bones = nodes.bones()?;
    let mut model = Model { skeleton: nodes.skeleton(), ..Model::default() };
    let mut materials = Materials::new(&file);
    let meshes: Vec<_> =
        nodes.in_scene.iter().filter_map(|&node| Some((node, root.nodes[node].mesh?))).collect();
    let mut parts = 0;
    for (done, &(node, mesh)) in (0..).zip(&meshes) {
        let first_shape = rig.shapes.len();
        let mesh = item(&root.meshes, mesh, "mesh")?;
        shapes::add(&mut rig, &file, &nodes, node, mesh)?;
        parts += mesh.primitives.len();
        if parts > MAX_PARTS {
            return Err(FormatError::invalid("it has over 20,000 primitives, too many for a character"));
        }
        // A game may show it, as it does a lower level of detail, so its shapes are still played.
        if nodes.is_hidden(node) {
            continue;
        }
        for shape in &mut rig.shapes[first_shape..] {
            shape.is_empty = true;
        }
        let skin = Skin::of(&file, &nodes, node)?;
        let first_vertex = model.vertices.len();
        for primitive in &mesh.primitives {
            progress.report_count(done, Some(meshes.len() as u64))?;
            let Some(geometry) = Geometry::read(&file, primitive)? else { continue };
            let surface = materials.surface(primitive.material.and_then(|at| at.try_into().ok()))?;
            geometry.add_to(&mut model, &skin, surface, first_shape)?;
        }
        if let Some(mesh) = rig.meshes.last_mut().filter(|mesh| mesh.node == node) {
            mesh.bounds = Bounds::of(model.vertices[first_vertex..].iter().map(|vertex| vertex.position));
        }
    }
    if model.parts.is_empty() {
        return Err(FormatError::invalid("its scene has no triangles to show"));
    }
    for morph in &model.morphs {
        rig.shapes[morph.shape].is_empty = false;
    }
    let conversion_notes = file.conversion.iter().flat_map(|fbx| fbx.notes.iter().cloned());
    warnings.extend(conversion_notes.chain(materials.finish(&mut model)).take(MAX_NOTES));
    vrm::add_expressions(&file, &materials.surfaces, &mut rig, &mut model)?;
    model.head = Head::find(&model, &landmarks(&rig, bindings));
    rig.bounds = Bounds::of(model.vertices.iter().map(|vertex| vertex.position));
    rig.axes = Axes::facing(model.head.facing_rad);
    model.outside_files = file.outside_files.take();
    rig.model = Some(model.into());
    Ok(rig)
}

fn format_of(file: &File) -> &'static str {
    let has = |extension| file.root.extensions.get(extension).is_some();
    if file.conversion.is_some() {
        "FBX"
    } else if has("VRMC_vrm") {
        "VRM 1.0"
    } else if has("VRM") {
        RigFile::VRM_0
    } else {
        "glTF"
    }
}

fn landmarks(rig: &RigFile, bindings: &Bindings) -> Landmarks {
    let binding = Binding::new(rig.playable.clone(), bindings, &MeshPatterns::default());
    let opening = [Channel::Arkit(Arkit::JawOpen), Channel::Viseme(Viseme::Aa)];
    let joint = |role| binding.bone(role).or_else(|| rig.find_bone(role));
    Landmarks {
        head_joint: joint(BoneRole::Head),
        jaw_joint: joint(BoneRole::Jaw),
        is_facial: linked_shapes(rig, binding.links.values().flatten()),
        opens_mouth: linked_shapes(rig, opening.iter().flat_map(|channel| binding.links_of(channel))),
        facing_rad: if rig.format == RigFile::VRM_0 { std::f32::consts::PI } else { 0.0 },
    }
}

/// For each shape, whether one of the links moves it.
fn linked_shapes<'a>(rig: &RigFile, links: impl Iterator<Item = &'a Link>) -> Vec<bool> {
    let mut is_linked = vec![false; rig.shapes.len()];
    for shape in links.flat_map(|link| rig.shapes_of(link.control)) {
        is_linked[shape] = true;
    }
    is_linked
}
