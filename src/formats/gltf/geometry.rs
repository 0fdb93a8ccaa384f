//! One primitive's triangles and morph targets, moved into the rest pose.

use glam::{Mat3, Mat4, Vec3};

use super::attributes::Attributes;
use super::budget::Budget;
use super::file::File;
use super::schema::{Primitive, index, item};
use super::skin::{Placement, Skin};
use crate::face::image_file::MAX_BYTES;
use crate::face::model::{Delta, Model, Morph, Part, Vertex};
use crate::formats::FormatError;

/// Converters leave steps of less than this share of a primitive's size in shapes that move nothing.
const NOISE: f32 = 1e-5;
/// On a part as small as an eyeball noise is a larger share, so a step below both of these is noise too.
const UNSEEN_M: f32 = 5e-5;
const UNSEEN_SHARE: f32 = 2e-3;

pub(super) const VERTEX_BYTES: usize = size_of::<Vertex>() + size_of::<Placement>();

/// How a material reads a primitive.
#[derive(Clone, Copy)]
pub(super) struct Surface {
    pub material: usize,
    pub uv_set: usize,
    pub uses_vertex_colours: bool,
}

/// A primitive that is being added to a model.
pub(super) struct Geometry<'a> {
    file: &'a File,
    primitive: &'a Primitive,
    attributes: Attributes<'a>,
    positions: Vec<[f32; 3]>,
    /// Numbered by `used`.
    triangles: Vec<[u32; 3]>,
    /// The vertices that the triangles use, in order. A mesh's primitives often share one list of all.
    used: Vec<usize>,
}

impl<'a> Geometry<'a> {
    /// `None` if it has no triangles.
    pub fn read(file: &'a File, primitive: &'a Primitive) -> Result<Option<Self>, FormatError> {
        let attributes = Attributes::new(file, primitive)?;
        // Its triangles may use only a part of its vertices, but all of them are read to find that out.
        Budget::new(MAX_BYTES).spend(attributes.vertex_count(), VERTEX_BYTES)?;
        file.kept.check(attributes.triangle_count(), size_of::<[u32; 3]>())?;
        let Some(positions) = attributes.get("POSITION")? else { return Ok(None) };
        let mut triangles = attributes.triangles(positions.len())?;
        let mut numbers = vec![None; positions.len()];
        for &vertex in triangles.as_flattened() {
            item(&positions, vertex as usize, "vertex")?;
            numbers[vertex as usize] = Some(0);
        }
        let used: Vec<_> = (0..positions.len()).filter(|&vertex| numbers[vertex].is_some()).collect();
        for (number, &vertex) in (0..).zip(&used) {
            numbers[vertex] = Some(number);
        }
        for at in triangles.as_flattened_mut().iter_mut() {
            *at = numbers[*at as usize].unwrap_or(0);
        }
        file.kept.spend(used.len(), VERTEX_BYTES)?;
        file.kept.spend(triangles.len(), size_of::<[u32; 3]>())?;
        Ok((!used.is_empty()).then_some(Self { file, primitive, attributes, positions, triangles, used }))
    }

    fn of_used<const N: usize>(&self, all: Vec<[f32; N]>) -> Result<Vec<[f32; N]>, FormatError> {
        match all.len() {
            count if count != self.positions.len() => {
                Err(FormatError::invalid("its attributes differ in length"))
            }
            count if count == self.used.len() => Ok(all),
            _ => Ok(self.used.iter().map(|&vertex| all[vertex]).collect()),
        }
    }

    fn attribute<const N: usize>(&self, name: &str) -> Result<Option<Vec<[f32; N]>>, FormatError> {
        self.attributes.get(name)?.map(|all| self.of_used(all)).transpose()
    }

    fn colours(&self) -> Result<Option<Vec<[f32; 4]>>, FormatError> {
        if self.attributes.width("COLOR_0") == Some(4) {
            return self.attribute("COLOR_0");
        }
        Ok(self.attribute("COLOR_0")?.map(|all| all.into_iter().map(|[r, g, b]| [r, g, b, 1.0]).collect()))
    }

    fn placements(&self, skin: &Skin) -> Result<Vec<Placement>, FormatError> {
        let mut sets = Vec::new();
        for set in 0..2 {
            let joints = self.attribute::<4>(&format!("JOINTS_{set}"))?;
            sets.extend(joints.zip(self.attribute::<4>(&format!("WEIGHTS_{set}"))?));
        }
        let influences = |at: usize| {
            sets.iter().flat_map(move |(joints, weights)| joints[at].into_iter().zip(weights[at]))
        };
        (0..self.used.len()).map(|at| skin.place(influences(at))).collect()
    }

    /// Its longest side, before it is placed.
    fn size(&self) -> f32 {
        let points = || self.used.iter().map(|&vertex| Vec3::from(self.positions[vertex]));
        (points().fold(Vec3::MIN, Vec3::max) - points().fold(Vec3::MAX, Vec3::min)).max_element()
    }

    fn smooth_normals(&self) -> Vec<[f32; 3]> {
        let mut normals = vec![Vec3::ZERO; self.used.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|at| Vec3::from(self.positions[self.used[at as usize]]));
            for &at in triangle.iter() {
                normals[at as usize] += (b - a).cross(c - a);
            }
        }
        normals.into_iter().map(|normal| normal.normalize_or(Vec3::Z).into()).collect()
    }

    /// Its morph targets become the shapes from `first_shape` on.
    pub fn add_to(
        &self,
        model: &mut Model,
        skin: &Skin,
        surface: Surface,
        first_shape: usize,
    ) -> Result<(), FormatError> {
        let placements = self.placements(skin)?;
        let normals = self.attribute("NORMAL")?.unwrap_or_else(|| self.smooth_normals());
        let uvs = self.attribute::<2>(&format!("TEXCOORD_{}", surface.uv_set))?;
        let colours = if surface.uses_vertex_colours { self.colours()? } else { None };
        let first_vertex = model.vertices.len() as u32;
        let mut sum = Vec3::ZERO;
        let mut normal_matrices = Vec::with_capacity(self.used.len());
        for (at, (&vertex, Placement { matrix, joints, shares })) in
            self.used.iter().zip(&placements).enumerate()
        {
            let position = matrix.transform_point3(self.positions[vertex].into());
            if !position.is_finite() {
                return Err(FormatError::invalid("a transform puts its vertices at infinity"));
            }
            let turn = normal_matrix(matrix, normals[at].into());
            model.vertices.push(Vertex {
                position: position.into(),
                normal: (turn * Vec3::from(normals[at])).normalize_or(Vec3::Z).into(),
                uv: uvs.as_ref().map_or([0.0; 2], |uvs| uvs[at]),
                colour: colours
                    .as_ref()
                    .map_or([255; 4], |colours| colours[at].map(|c| (255.0 * c).round() as u8)),
                joints: *joints,
                shares: *shares,
            });
            normal_matrices.push(turn);
            sum += position;
        }
        let is_mirrored = placements[0].matrix.determinant() < 0.0;
        let first_index = model.indices.len() as u32;
        let wound =
            self.triangles.iter().flat_map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
        model.indices.extend(wound.map(|vertex| first_vertex + vertex));
        let indices = first_index..model.indices.len() as u32;
        let centre = sum / self.used.len() as f32;
        model.parts.push(Part { indices, material: surface.material, centre });

        let size = self.size();
        let least_step = (NOISE * size).max(UNSEEN_M.min(UNSEEN_SHARE * size));
        for (shape, target) in (first_shape..).zip(&self.primitive.targets) {
            let read = |name| {
                target.get(name).and_then(index).map(|at| self.of_used(self.file.read(at)?)).transpose()
            };
            let Some(moves) = read("POSITION")? else { continue };
            let is_moved = |by: &[f32; 3]| by.iter().any(|step| step.abs() > least_step);
            let Some((first, last)) = moves.iter().position(is_moved).zip(moves.iter().rposition(is_moved))
            else {
                continue;
            };
            let turns = read("NORMAL")?;
            self.file.kept.spend(last + 1 - first, size_of::<Delta>())?;
            let vertices = first_vertex + first as u32..first_vertex + last as u32 + 1;
            model.morphs.push(Morph { shape, vertices, first_delta: model.deltas.len() as u32 });
            model.deltas.extend((first..=last).map(|at| {
                let turn =
                    turns.as_ref().map_or(Vec3::ZERO, |turns| normal_matrices[at] * Vec3::from(turns[at]));
                Delta::new(placements[at].matrix.transform_vector3(moves[at].into()), turn)
            }));
        }
        Ok(())
    }
}

/// Turns normals as `matrix` turns their surface, scaled so that `normal` comes out with length 1.
fn normal_matrix(matrix: &Mat4, normal: Vec3) -> Mat3 {
    let linear = Mat3::from_mat4(*matrix);
    // Quantised models have scales whose cubes would underflow.
    let linear = linear * linear.x_axis.abs().max(linear.y_axis.abs()).max_element().recip();
    let turn = linear.inverse().transpose();
    let turn = turn * (turn * normal).length().recip();
    if turn.is_finite() { turn } else { Mat3::IDENTITY }
}
