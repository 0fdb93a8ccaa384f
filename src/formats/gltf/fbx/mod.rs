//! FBX, turned into glTF in memory, so that one reader and one exporter serve every model.
//!
//! Nodes keep their local rotations, and are named as in Unity. Units and axes are converted on a root above them all.

mod builder;
mod materials;
mod meshes;
mod nearby;
mod pictures;
mod shapes;
mod skin;
mod unity;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};
use ufbx::ErrorType;

use super::budget::over_the_limit;
use super::nodes;
use crate::face::image_file::MAX_BYTES;
use crate::formats::{self, FormatError};
use builder::Builder;
use materials::Materials;
use nearby::Nearby;

const BINARY_MAGIC: &[u8] = b"Kaydara FBX Binary";
const TEXT_MAGIC: &[u8] = b"; FBX";
/// Within what the glTF reader takes.
const MAX_DEPTH: u32 = 500;

pub(super) struct Converted {
    pub json: Value,
    /// Its one buffer.
    pub binary: Vec<u8>,
    pub conversion: Conversion,
}

/// What glTF has no place for.
pub(super) struct Conversion {
    /// Those that Unity's importer does not make, or makes the animated object itself.
    pub nodes_without_a_path: HashSet<usize>,
    /// The textures and Unity's files that were looked for outside it.
    pub outside_files: Vec<PathBuf>,
    pub notes: Vec<String>,
}

pub(super) fn is_fbx(path: &Path, start: &[u8]) -> bool {
    start.starts_with(BINARY_MAGIC) || start.starts_with(TEXT_MAGIC) || formats::has_ending(path, &["fbx"])
}

/// `folder` is the file's own, where its textures are looked for.
pub(super) fn convert(bytes: &[u8], path: &Path, folder: &Path) -> Result<Converted, FormatError> {
    let scene = ufbx::load_memory(bytes, options()).map_err(|error| refusal(&error))?;
    nodes::check_count(scene.nodes.len())?;
    let mut gltf = Builder::default();
    let mut materials = Materials::default();
    let has_visible_mesh = scene.nodes.iter().any(|node| node.mesh.is_some() && !is_hidden(node));
    let settings = unity::ImportSettings::beside(path);
    let names = unity::names::of_nodes(&scene, settings.as_ref());
    for (node, name) in scene.nodes.iter().zip(names) {
        let mut json = node_json(node, &name)?;
        if let Some(mesh) = &node.mesh {
            meshes::add(&mut gltf, &mut materials, node, mesh, &mut json)?;
            if has_visible_mesh && is_hidden(node) {
                json["extensions"] = json!({ "KHR_node_visibility": { "visible": false } });
                gltf.uses("KHR_node_visibility");
            }
        }
        gltf.push("nodes", json);
    }
    let nearby = Nearby::new(folder, settings.is_some());
    let project = settings.as_ref().map(|settings| unity::Project::new(settings, path, &nearby));
    let mut pictures = materials.finish(&mut gltf, &nearby, project)?;
    if settings.is_some() {
        pictures.files.push(unity::meta_path(path));
    }
    gltf.push("scenes", json!({ "nodes": [place_of(&scene.root_node)] }));
    let conversion = Conversion {
        nodes_without_a_path: unity::names::nodes_without_a_path(&scene, settings.as_ref()),
        outside_files: pictures.files,
        notes: pictures.notes,
    };
    let (json, binary) = gltf.finish();
    Ok(Converted { json, binary, conversion })
}

fn options() -> ufbx::LoadOpts<'static> {
    let limited = || ufbx::AllocatorOpts { memory_limit: MAX_BYTES, ..Default::default() };
    ufbx::LoadOpts {
        temp_allocator: limited(),
        result_allocator: limited(),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: MAX_DEPTH,
        ignore_animation: true,
        clean_skin_weights: true,
        generate_missing_normals: true,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::TransformRoot,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        // An eyeball must turn about its pivot, and glTF's nodes turn about their origin.
        pivot_handling: ufbx::PivotHandling::AdjustToRotationPivot,
        ..Default::default()
    }
}

fn refusal(error: &ufbx::Error) -> FormatError {
    FormatError::invalid(match error.type_ {
        ErrorType::EmptyFile | ErrorType::TruncatedFile => "the file is empty or truncated".into(),
        ErrorType::MemoryLimit | ErrorType::AllocationLimit | ErrorType::OutOfMemory => {
            return over_the_limit();
        }
        ErrorType::NodeDepthLimit => format!("its nodes are nested more than {MAX_DEPTH} deep"),
        ErrorType::UnsupportedVersion => format!("it is FBX version {}, which is not read", error.info()),
        _ => format!("it is damaged, or is not an FBX file ({})", error.description.to_lowercase()),
    })
}

/// A node's index, which is the same in the glTF.
fn place_of(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

fn node_json(node: &ufbx::Node, name: &str) -> Result<Value, FormatError> {
    let ufbx::Transform { translation, rotation, scale } = node.local_transform;
    let translation = vector(translation);
    let scale = vector(scale);
    let rotation = Quat::from_array([rotation.x, rotation.y, rotation.z, rotation.w].map(|part| part as f32))
        .normalize();
    if !(translation.is_finite() && rotation.is_finite() && scale.is_finite()) {
        return Err(FormatError::invalid(format!(
            "the transform of `{}` is not a number",
            node.element.name
        )));
    }
    let mut json = json!({
        "name": name,
        "translation": translation.to_array(),
        "rotation": rotation.to_array(),
        "scale": scale.to_array(),
    });
    if !node.children.is_empty() {
        json["children"] = node.children.iter().map(|child| place_of(child)).collect();
    }
    Ok(json)
}

/// Turned off by its author, or a lower level of detail. In glTF that would hide its children too.
fn is_hidden(node: &ufbx::Node) -> bool {
    let is_lower_detail = |node: &ufbx::Node| {
        let Some(parent) = &node.parent else { return false };
        if parent.attrib_type == ufbx::ElementType::LodGroup {
            return parent.children.first().is_some_and(|first| place_of(first) != place_of(node));
        }
        let level = node.element.name.rsplit_once("_LOD").and_then(|(_, level)| level.parse::<u8>().ok());
        let is_first_level = |other: &ufbx::Ref<ufbx::Node>| other.element.name.ends_with("_LOD0");
        level.is_some_and(|level| level > 0) && parent.children.iter().any(is_first_level)
    };
    let mut lineage = std::iter::successors(Some(node), |node| node.parent.as_deref());
    node.children.is_empty() && !node.visible || lineage.any(is_lower_detail)
}

fn vector(vector: ufbx::Vec3) -> Vec3 {
    Vec3::new(vector.x as f32, vector.y as f32, vector.z as f32)
}

fn matrix(m: &ufbx::Matrix) -> Mat4 {
    let columns = [
        [m.m00, m.m10, m.m20, 0.0],
        [m.m01, m.m11, m.m21, 0.0],
        [m.m02, m.m12, m.m22, 0.0],
        [m.m03, m.m13, m.m23, 1.0],
    ];
    Mat4::from_cols_array_2d(&columns.map(|column| column.map(|value| value as f32)))
}
