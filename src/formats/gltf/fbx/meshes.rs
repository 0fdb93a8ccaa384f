//! An FBX mesh as glTF: a primitive for each material, with its skin and its shapes.

use std::collections::HashMap;

use glam::{Mat3, Mat4, Vec3};
use serde_json::{Value, json};

use super::builder::Builder;
use super::materials::Materials;
use super::shapes::{RestSurface, Step};
use super::skin::Skin;
use super::{matrix, vector};
use crate::formats::FormatError;
use crate::formats::gltf::accessor::{F32, U16};
use crate::formats::gltf::geometry::VERTEX_BYTES;

/// What a triangle takes while a [`Part`] is made.
const TRIANGLE_WORK_BYTES: usize = 48;

/// Gives `node_json` its mesh and skin, unless the mesh has no triangles.
pub(super) fn add<'a>(
    gltf: &mut Builder,
    materials: &mut Materials<'a>,
    node: &'a ufbx::Node,
    mesh: &ufbx::Mesh,
    node_json: &mut Value,
) -> Result<(), FormatError> {
    check_size(gltf, mesh)?;
    let parts: Vec<_> = mesh.material_parts.iter().filter_map(|part| Part::new(mesh, part)).collect();
    if parts.is_empty() {
        return Ok(());
    }
    let skin = mesh.skin_deformers.first().and_then(|skin| Skin::new(node, mesh, skin));
    // glTF has no transform between a node and its mesh. A skin's matrices hold it already.
    let to_node = if skin.is_some() { Mat4::IDENTITY } else { matrix(&node.geometry_to_node) };
    let points: Vec<_> = mesh.vertices.iter().map(|&point| to_node.transform_point3(vector(point))).collect();
    if !points.iter().all(|point| point.is_finite()) {
        return Err(FormatError::invalid(format!("a vertex of `{}` is not a number", node.element.name)));
    }
    let mut primitives = Vec::new();
    for part in &parts {
        let mut primitive = part.primitive(gltf, mesh, &points, to_node, skin.as_ref())?;
        primitive["material"] = materials.place_of(node.materials.get(part.material).map(|it| &**it)).into();
        primitives.push(primitive);
    }

    let channels: Vec<_> =
        mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter()).collect();
    let mut json = json!({ "name": &*node.element.name });
    if !channels.is_empty() {
        let surface = RestSurface::new(points, parts.iter().flat_map(Part::triangles));
        let mut targets = vec![Vec::new(); parts.len()];
        for channel in &channels {
            let steps = surface.steps(channel.target_shape.as_deref(), to_node);
            for (part, targets) in parts.iter().zip(&mut targets) {
                targets.push(part.target(gltf, &steps)?);
            }
        }
        for (primitive, targets) in primitives.iter_mut().zip(targets) {
            primitive["targets"] = targets.into();
        }
        let rest = |weight: f32| if weight.is_finite() { weight } else { 0.0 };
        json["weights"] = channels.iter().map(|channel| rest(channel.weight as f32)).collect();
        json["extras"]["targetNames"] = channels.iter().map(|channel| &*channel.element.name).collect();
    }
    json["primitives"] = primitives.into();
    node_json["mesh"] = gltf.push("meshes", json).into();
    if let Some(skin) = skin {
        let inverses = gltf.matrices(&skin.inverses)?;
        node_json["skin"] =
            gltf.push("skins", json!({ "joints": skin.nodes, "inverseBindMatrices": inverses })).into();
    }
    Ok(())
}

/// Refuses at once what the glTF reader would refuse only after all the work of converting it.
fn check_size(gltf: &Builder, mesh: &ufbx::Mesh) -> Result<(), FormatError> {
    gltf.budget.check(mesh.num_vertices, VERTEX_BYTES)?;
    gltf.budget.check(mesh.num_triangles, TRIANGLE_WORK_BYTES)?;
    gltf.passing.spend(mesh.num_vertices + mesh.num_indices, VERTEX_BYTES)?;
    for channel in mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter()) {
        let offset_count = channel.target_shape.as_ref().map_or(0, |shape| shape.num_offsets);
        gltf.passing.spend(mesh.num_vertices.max(offset_count), size_of::<Vec3>())?;
    }
    Ok(())
}

/// The triangles of one material. FBX keeps a normal and a texture coordinate for each corner of each face, and
/// positions, shapes and skins for the points that corners share.
struct Part {
    material: usize,
    /// For each glTF vertex, its point and one corner that has its values. They are in order of their points.
    vertices: Vec<(u32, u32)>,
    indices: Vec<u32>,
}

impl Part {
    fn new(mesh: &ufbx::Mesh, part: &ufbx::MeshPart) -> Option<Self> {
        let mut corners = Vec::new();
        let mut of_face = vec![0; 3 * mesh.max_face_triangles];
        for &face in part.face_indices.iter() {
            let face = mesh.faces[face as usize];
            if face.num_indices >= 3 {
                let triangles = mesh.triangulate_face(&mut of_face, face) as usize;
                corners.extend_from_slice(&of_face[..3 * triangles]);
            }
        }
        let point_of = |corner: u32| mesh.vertex_indices[corner as usize];
        let mut by_point: Vec<_> = (0..corners.len()).collect();
        by_point.sort_by_key(|&at| point_of(corners[at]));
        let mut numbers = HashMap::new();
        let mut vertices = Vec::new();
        let mut indices = vec![0; corners.len()];
        for at in by_point {
            let corner = corners[at];
            let normal = normal_of(mesh, corner).to_array().map(f32::to_bits);
            let values = (point_of(corner), normal, uv_of(mesh, corner).map(f32::to_bits));
            indices[at] = *numbers.entry(values).or_insert_with(|| {
                vertices.push((point_of(corner), corner));
                vertices.len() as u32 - 1
            });
        }
        (!indices.is_empty()).then_some(Self { material: part.index as usize, vertices, indices })
    }

    /// By their points.
    fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        let triangles = self.indices.as_chunks().0.iter();
        triangles.map(|triangle| triangle.map(|vertex| self.vertices[vertex as usize].0))
    }

    fn each_vertex<T>(&self, value: impl Fn(usize, u32) -> T) -> Vec<T> {
        self.vertices.iter().map(|&(point, corner)| value(point as usize, corner)).collect()
    }

    fn primitive(
        &self,
        gltf: &mut Builder,
        mesh: &ufbx::Mesh,
        points: &[Vec3],
        to_node: Mat4,
        skin: Option<&Skin>,
    ) -> Result<Value, FormatError> {
        let turn = Mat3::from_mat4(to_node).inverse().transpose();
        let normals =
            self.each_vertex(|_, corner| (turn * normal_of(mesh, corner)).normalize_or(Vec3::Z).to_array());
        let mut attributes = json!({
            "POSITION": gltf.positions(&self.each_vertex(|point, _| points[point].to_array()))?,
            "NORMAL": gltf.attribute(&normals, F32)?,
            "TEXCOORD_0": gltf.attribute(&self.each_vertex(|_, corner| uv_of(mesh, corner)), F32)?,
        });
        if let Some(skin) = skin {
            attributes["JOINTS_0"] =
                gltf.attribute(&self.each_vertex(|point, _| skin.joints[point]), U16)?.into();
            attributes["WEIGHTS_0"] =
                gltf.attribute(&self.each_vertex(|point, _| skin.weights[point]), F32)?.into();
        }
        let mut indices = self.indices.clone();
        if to_node.determinant() < 0.0 {
            indices.reverse();
        }
        Ok(json!({ "attributes": attributes, "indices": gltf.indices(&indices)? }))
    }

    fn target(&self, gltf: &mut Builder, steps: &[Step]) -> Result<Value, FormatError> {
        let mut places = Vec::new();
        let mut moves = Vec::new();
        let mut turns = Vec::new();
        for step in steps {
            let first = self.vertices.partition_point(|&(point, _)| point < step.point);
            let count = self.vertices[first..].iter().take_while(|&&(point, _)| point == step.point).count();
            for vertex in first..first + count {
                places.push(vertex as u32);
                moves.push(step.position.to_array());
                turns.push(step.normal.to_array());
            }
        }
        let count = self.vertices.len();
        Ok(
            json!({ "POSITION": gltf.sparse(count, &places, &moves)?, "NORMAL": gltf.sparse(count, &places, &turns)? }),
        )
    }
}

fn normal_of(mesh: &ufbx::Mesh, corner: u32) -> Vec3 {
    if mesh.vertex_normal.exists { vector(mesh.vertex_normal[corner as usize]) } else { Vec3::Z }
}

/// FBX's textures start at the bottom, and glTF's at the top.
fn uv_of(mesh: &ufbx::Mesh, corner: u32) -> [f32; 2] {
    if !mesh.vertex_uv.exists {
        return [0.0; 2];
    }
    let uv = mesh.vertex_uv[corner as usize];
    [uv.x as f32, 1.0 - uv.y as f32].map(|value| if value.is_finite() { value } else { 0.0 })
}
