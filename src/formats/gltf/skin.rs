//! What carries a mesh's vertices: its skin's joints, or else its own node.

use glam::Mat4;

use super::file::File;
use super::nodes::Nodes;
use super::schema::item;
use crate::formats::FormatError;

/// A node, and what takes a vertex that it carries into the world at rest.
#[derive(Clone, Copy)]
struct Carrier {
    node: u16,
    matrix: Mat4,
}

pub(super) struct Skin {
    joints: Vec<Carrier>,
    own: Carrier,
}

/// Where one vertex goes at rest, and its four strongest joints, as a model's vertex has them.
pub(super) struct Placement {
    pub matrix: Mat4,
    pub joints: [u16; 4],
    pub shares: [u16; 4],
}

impl Skin {
    pub fn of(file: &File, nodes: &Nodes, node: usize) -> Result<Self, FormatError> {
        let mut joints = Vec::new();
        if let Some(skin) = file.root.nodes[node].skin {
            let skin = item(&file.root.skins, skin, "skin")?;
            file.passing.spend(skin.joints.len(), size_of::<Mat4>())?;
            let inverses =
                skin.inverse_bind_matrices.map(|at| file.read(at)).transpose()?.unwrap_or_default();
            for (at, &joint) in skin.joints.iter().enumerate() {
                let inverse = inverses.get(at).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
                joints.push(Carrier {
                    node: joint as u16,
                    matrix: *item(&nodes.world, joint, "node")? * inverse,
                });
            }
        }
        Ok(Self { joints, own: Carrier { node: node as u16, matrix: nodes.world[node] } })
    }

    /// Each influence is one of the skin's joints and its weight.
    pub fn place(&self, influences: impl Iterator<Item = (f32, f32)>) -> Result<Placement, FormatError> {
        let mut matrix = Mat4::ZERO;
        let mut total = 0.0;
        let mut strongest = [(self.own.node, 0.0); 4];
        for (joint, weight) in influences.filter(|&(_, weight)| weight > 0.0 && !self.joints.is_empty()) {
            let joint = item(&self.joints, joint as usize, "joint")?;
            matrix += joint.matrix * weight;
            total += weight;
            if let Some(place) = strongest.iter().position(|&(_, other)| other < weight) {
                strongest[place..].rotate_right(1);
                strongest[place] = (joint.node, weight);
            }
        }
        if total == 0.0 {
            matrix = self.own.matrix;
            total = 1.0;
            strongest[0].1 = 1.0;
        }
        Ok(Placement {
            matrix: matrix * total.recip(),
            joints: strongest.map(|(node, _)| node),
            shares: strongest.map(|(_, weight)| (weight / total * f32::from(u16::MAX)).round() as u16),
        })
    }
}
