//! The file's nodes in their rest pose, as a rig's bones and as a model's skeleton.

use glam::{Mat4, Quat, Vec3};

use super::file::File;
use super::schema::{Node, Root, item};
use super::vrm;
use crate::engine::rig::{Bone, BoneKind, BoneRole};
use crate::face::model::{Joint, MAX_JOINTS, Skeleton};
use crate::formats::FormatError;

/// Deeper than any skeleton.
const MAX_DEPTH: usize = 512;

pub(super) struct Nodes<'a> {
    file: &'a File,
    /// The nodes of the scene, in the file's order.
    pub in_scene: Vec<usize>,
    pub world: Vec<Mat4>,
    parents: Vec<Option<usize>>,
    depths: Vec<usize>,
}

impl<'a> Nodes<'a> {
    pub fn new(file: &'a File) -> Result<Self, FormatError> {
        let root = &file.root;
        let count = root.nodes.len();
        check_count(count)?;
        let mut parents = vec![None; count];
        for (parent, node) in root.nodes.iter().enumerate() {
            for &child in &node.children {
                item(&root.nodes, child, "node")?;
                parents[child] = Some(parent);
            }
        }
        let mut nodes = Self { file, in_scene: Vec::new(), world: Vec::new(), parents, depths: Vec::new() };
        let locals: Vec<_> = root.nodes.iter().map(local).collect();
        let mut is_root = vec![root.scenes.is_empty(); count];
        for &node in root.scenes.get(root.scene).or(root.scenes.first()).iter().flat_map(|scene| &scene.nodes)
        {
            item(&root.nodes, node, "node")?;
            is_root[node] = true;
        }
        for node in 0..count {
            let lineage: Vec<_> = nodes.lineage(node).take(MAX_DEPTH + 1).collect();
            if lineage.len() > MAX_DEPTH {
                let cause =
                    format!("node {node} is its own ancestor, or is nested more than {MAX_DEPTH} deep");
                return Err(FormatError::invalid(cause));
            }
            nodes.world.push(lineage.iter().fold(Mat4::IDENTITY, |below, &above| locals[above] * below));
            nodes.depths.push(lineage.len());
            if lineage.iter().any(|&above| is_root[above]) {
                nodes.in_scene.push(node);
            }
        }
        Ok(nodes)
    }

    /// A node, then its ancestors.
    fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.parents[node])
    }

    pub fn is_hidden(&self, node: usize) -> bool {
        let hides =
            |node: usize| self.file.root.nodes[node].extensions["KHR_node_visibility"]["visible"] == false;
        self.lineage(node).any(hides)
    }

    /// Empty for a node that an engine's importer leaves out of its paths.
    fn name(&self, node: usize) -> Result<String, FormatError> {
        if self.file.conversion.as_ref().is_some_and(|fbx| fbx.nodes_without_a_path.contains(&node)) {
            return Ok(String::new());
        }
        let root = &self.file.root;
        let mesh_name = || root.meshes.get(root.nodes[node].mesh?)?.name.as_deref();
        match root.nodes[node].name.as_deref().or_else(mesh_name) {
            Some(name) => self.file.keep_name(name),
            None => self.file.keep_name(&format!("Node-{node}")),
        }
    }

    /// The names from the top of the scene down to a node.
    pub fn path(&self, node: usize) -> Result<Vec<String>, FormatError> {
        let mut names = self.lineage(node).map(|node| self.name(node)).collect::<Result<Vec<_>, _>>()?;
        names.retain(|name| !name.is_empty());
        names.reverse();
        Ok(names)
    }

    /// One for every node, since an eyeball or a whole head may be a plain mesh that turns.
    pub fn bones(&self) -> Result<Vec<Bone>, FormatError> {
        let root = &self.file.root;
        let bone = |(at, node): (usize, &Node)| {
            let (scale, rotation, position) = parts(node);
            let mut bone = Bone::new(self.name(at)?, self.parents[at], rotation.to_array());
            bone.position = position.to_array();
            bone.scale = Some(scale.to_array());
            bone.kind = if node.mesh.is_some() { BoneKind::Mesh } else { BoneKind::Group };
            Ok(bone)
        };
        let mut bones = root.nodes.iter().enumerate().map(bone).collect::<Result<Vec<_>, FormatError>>()?;
        for &joint in root.skins.iter().flat_map(|skin| &skin.joints) {
            if let Some(bone) = bones.get_mut(joint) {
                bone.kind = BoneKind::Joint;
            }
        }
        declare_roles(root, &mut bones);
        Ok(bones)
    }

    pub fn skeleton(&self) -> Skeleton {
        let joint = |(node, &parent): (&Node, &Option<usize>)| {
            let (_, rotation, position) = parts(node);
            let above = parent.map_or(Mat4::IDENTITY, |parent| self.world[parent]);
            Joint { parent, pivot: above * Mat4::from_rotation_translation(rotation, position) }
        };
        let mut parents_first: Vec<_> = (0..self.parents.len()).collect();
        parents_first.sort_by_key(|&node| self.depths[node]);
        Skeleton {
            joints: self.file.root.nodes.iter().zip(&self.parents).map(joint).collect(),
            parents_first,
        }
    }
}

pub(super) fn check_count(node_count: usize) -> Result<(), FormatError> {
    if node_count > MAX_JOINTS {
        return Err(FormatError::invalid("it has over 65,536 nodes, too many for a character"));
    }
    Ok(())
}

fn declare_roles(root: &Root, bones: &mut [Bone]) {
    for role in BoneRole::ALL {
        if let Some(bone) = vrm::node_of(root, role).and_then(|node| bones.get_mut(node)) {
            bone.role = Some(role);
        }
    }
}

/// A node's scale, rotation and translation.
fn parts(node: &Node) -> (Vec3, Quat, Vec3) {
    let (scale, rotation, translation) = match &node.matrix {
        Some(matrix) => Mat4::from_cols_array(matrix).to_scale_rotation_translation(),
        None => (
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, Quat::from_array),
            node.translation.into(),
        ),
    };
    let is_a_rotation = rotation.length().is_normal();
    (scale, if is_a_rotation { rotation.normalize() } else { Quat::IDENTITY }, translation)
}

fn local(node: &Node) -> Mat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix);
    }
    let (scale, rotation, translation) = parts(node);
    Mat4::from_scale_rotation_translation(scale, rotation, translation)
}
