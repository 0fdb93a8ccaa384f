//! What an FBX blend shape does to a mesh's points and normals.

use glam::{Mat4, Vec3};

use super::vector;

/// What a shape does to one point.
pub(super) struct Step {
    pub point: u32,
    pub position: Vec3,
    pub normal: Vec3,
}

/// A mesh's points at rest, for working out how shapes turn its normals. Few files say, so Unity does the same.
pub(super) struct RestSurface {
    points: Vec<Vec3>,
    /// For each point, the other two of each triangle that it is in, in the order of their winding.
    fans: Vec<Vec<[u32; 2]>>,
}

impl RestSurface {
    /// `triangles` name their points.
    pub fn new(points: Vec<Vec3>, triangles: impl Iterator<Item = [u32; 3]>) -> Self {
        let mut fans = vec![Vec::new(); points.len()];
        for [a, b, c] in triangles {
            for (point, others) in [(a, [b, c]), (b, [c, a]), (c, [a, b])] {
                fans[point as usize].push(others);
            }
        }
        Self { points, fans }
    }

    fn normal(&self, points: &[Vec3], point: usize) -> Option<Vec3> {
        let edge = |other: u32| points[other as usize] - points[point];
        self.fans[point]
            .iter()
            .map(|&[next, last]| edge(next).cross(edge(last)))
            .sum::<Vec3>()
            .try_normalize()
    }

    /// In order of their points.
    pub fn steps(&self, shape: Option<&ufbx::BlendShape>, to_node: Mat4) -> Vec<Step> {
        let Some(shape) = shape else { return Vec::new() };
        let mut steps = Vec::new();
        let mut moved = self.points.clone();
        for (at, (&point, &offset)) in
            shape.offset_vertices.iter().zip(shape.position_offsets.iter()).enumerate()
        {
            // Blender keeps a shape's vertex group apart from its offsets.
            let share = shape.offset_weights.get(at).map_or(1.0, |&share| share as f32);
            let position = share * to_node.transform_vector3(vector(offset));
            if let Some(moved) = moved.get_mut(point as usize)
                && position.is_finite()
                && position != Vec3::ZERO
            {
                *moved += position;
                steps.push(Step { point, position, normal: Vec3::ZERO });
            }
        }
        steps.sort_by_key(|step| step.point);
        steps.dedup_by_key(|step| step.point);
        let outwards = to_node.determinant().signum();
        for step in &mut steps {
            let [before, after] =
                [&self.points, &moved].map(|points| self.normal(points, step.point as usize));
            if let Some((before, after)) = before.zip(after) {
                step.normal = outwards * (after - before);
            }
        }
        steps
    }
}
