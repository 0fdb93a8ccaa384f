//! An FBX skin as glTF's joints and weights.

use std::collections::HashMap;

use super::{matrix, place_of};

#[derive(Default)]
pub(super) struct Skin {
    pub nodes: Vec<usize>,
    pub inverses: Vec<[f32; 16]>,
    /// For each point, its four strongest, as Unity keeps them.
    pub joints: Vec<[u16; 4]>,
    pub weights: Vec<[f32; 4]>,
}

impl Skin {
    /// `None` if it has no bones.
    pub fn new(node: &ufbx::Node, mesh: &ufbx::Mesh, deformer: &ufbx::SkinDeformer) -> Option<Self> {
        let mut skin = Self::default();
        let mut joint_of_node = HashMap::new();
        let mut joint_for = |node: &ufbx::Node, from_geometry: &ufbx::Matrix| {
            *joint_of_node.entry(place_of(node)).or_insert_with(|| {
                skin.nodes.push(place_of(node));
                skin.inverses.push(matrix(from_geometry).to_cols_array());
                (skin.nodes.len() - 1) as u16
            })
        };
        let clusters = deformer.clusters.iter();
        let joints: Vec<_> = clusters
            .map(|cluster| Some(joint_for(cluster.bone_node.as_ref()?, &cluster.geometry_to_bone)))
            .collect();
        joints.iter().flatten().next()?;
        for point in 0..mesh.num_vertices {
            // ufbx lists each point's weights from the strongest down.
            let weights = deformer.vertices.get(point).map_or(&[][..], |vertex| {
                &(*deformer.weights)[vertex.weight_begin as usize..][..vertex.num_weights as usize]
            });
            let mut own_joints = [0; 4];
            let mut own_weights = [0.0; 4];
            let mut count = 0;
            for weight in
                weights.iter().filter(|weight| (weight.weight as f32).is_normal() && weight.weight > 0.0)
            {
                let Some(joint) = joints[weight.cluster_index as usize] else { continue };
                let place = own_joints[..count].iter().position(|&known| known == joint).unwrap_or(count);
                if place < 4 {
                    own_joints[place] = joint;
                    own_weights[place] += weight.weight as f32;
                    count = count.max(place + 1);
                }
            }
            if count == 0 {
                own_joints[0] = joint_for(node, &node.geometry_to_node);
                own_weights[0] = 1.0;
            }
            let total: f32 = own_weights.iter().sum();
            skin.joints.push(own_joints);
            skin.weights.push(own_weights.map(|weight| weight / total));
        }
        Some(skin)
    }
}
