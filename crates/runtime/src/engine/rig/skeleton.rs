//! A rig's bones at rest, as its file or its host describes them.

use serde::{Deserialize, Serialize};

/// A joint, or any other node that can be turned.
#[derive(Clone, Debug, PartialEq)]
pub struct Bone {
    /// As its author spelled it.
    pub name: String,
    /// An index into [`super::Rig::bones`].
    pub parent: Option<usize>,
    /// At rest, in its parent's space: a quaternion as x, y, z, w.
    pub rotation: [f32; 4],
    /// At rest, in its parent's space. A rig that has a head bone and faces as its axes say may leave it at 0.
    pub position: [f32; 3],
    /// At rest, if it is known. Only that of a group with no name is used.
    pub scale: Option<[f32; 3]>,
    /// What it is in its scene.
    pub kind: BoneKind,
    /// What a humanoid description says that it is. This comes before any name.
    pub role: Option<BoneRole>,
}

impl Bone {
    /// A joint with no declared role, at its parent's position.
    pub fn new(name: impl Into<String>, parent: Option<usize>, rotation: [f32; 4]) -> Self {
        Self {
            name: name.into(),
            parent,
            rotation,
            position: [0.0; 3],
            scale: None,
            kind: BoneKind::Joint,
            role: None,
        }
    }
}

impl Default for Bone {
    fn default() -> Self {
        Self::new("", None, [0.0, 0.0, 0.0, 1.0])
    }
}

/// What a node is in its scene. A mesh that is called `Head` is seldom what should turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum BoneKind {
    /// A part of a skeleton.
    #[default]
    Joint,
    /// A node that only holds others.
    Group,
    /// A node that holds a mesh.
    Mesh,
}

/// The bones that a face turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum BoneRole {
    /// It takes a share of the head's turn.
    Neck,
    /// It follows `headYaw`, `headPitch` and `headRoll`.
    Head,
    /// The character's left.
    LeftEye,
    /// The character's right.
    RightEye,
    /// It follows `jawOpen`.
    Jaw,
    /// The upper eyelid. It follows `eyeBlinkLeft`.
    LeftLid,
    /// The upper eyelid. It follows `eyeBlinkRight`.
    RightLid,
}

impl BoneRole {
    /// How many there are.
    pub const COUNT: usize = 7;
    /// All of them, parents first.
    pub const ALL: [Self; Self::COUNT] =
        [Self::Neck, Self::Head, Self::LeftEye, Self::RightEye, Self::Jaw, Self::LeftLid, Self::RightLid];

    /// The spelling in files, which is VRM's for the bones that it has.
    pub fn name(self) -> &'static str {
        match self {
            Self::Neck => "neck",
            Self::Head => "head",
            Self::LeftEye => "leftEye",
            Self::RightEye => "rightEye",
            Self::Jaw => "jaw",
            Self::LeftLid => "leftLid",
            Self::RightLid => "rightLid",
        }
    }

    /// Reads a name in any letter case, so Unity's and Godot's `LeftEye` too.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.name().eq_ignore_ascii_case(name))
    }
}

/// A character's own directions, in the space of its topmost bones. They also give the handedness.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    /// Where it looks.
    pub forward: [f32; 3],
    /// From its feet to its head.
    pub up: [f32; 3],
    /// Towards its own left hand.
    pub left: [f32; 3],
}

impl Axes {
    /// Also those of VRM 1.0, and of models in Godot and three.js.
    pub const GLTF: Self = Self { forward: [0.0, 0.0, 1.0], up: [0.0, 1.0, 0.0], left: [1.0, 0.0, 0.0] };
    /// glTF's, facing the other way.
    pub const VRM_0: Self = Self { forward: [0.0, 0.0, -1.0], up: [0.0, 1.0, 0.0], left: [-1.0, 0.0, 0.0] };
    /// Left-handed.
    pub const UNITY: Self = Self { forward: [0.0, 0.0, 1.0], up: [0.0, 1.0, 0.0], left: [-1.0, 0.0, 0.0] };
    /// With z up.
    pub const BLENDER: Self = Self { forward: [0.0, -1.0, 0.0], up: [0.0, 0.0, 1.0], left: [1.0, 0.0, 0.0] };

    /// glTF's, for a character that is turned about +y from +z towards +x.
    pub fn facing(radians: f32) -> Self {
        let (sin, cos) = radians.sin_cos();
        Self { forward: [sin, 0.0, cos], up: Self::GLTF.up, left: [cos, 0.0, -sin] }
    }
}

impl Default for Axes {
    fn default() -> Self {
        Self::GLTF
    }
}

/// The axis that is reversed to take a model from right-handed axes to left-handed ones.
#[derive(Clone, Copy, Debug)]
pub enum Mirror {
    /// As Unity's importers of FBX, glTF and VRM 1.0 do.
    X = 0,
    /// As its importer of VRM 0.x does.
    Z = 2,
}

impl Mirror {
    /// A point in the other axes.
    pub fn position(self, mut position: [f32; 3]) -> [f32; 3] {
        position[self as usize] *= -1.0;
        position
    }

    /// A mirror keeps turns about its own axis, and reverses the others.
    pub fn rotation(self, [x, y, z, w]: [f32; 4]) -> [f32; 4] {
        let [x, y, z] = self.position([-x, -y, -z]);
        [x, y, z, w]
    }
}

/// Where a frame puts one bone. Quaternions are x, y, z, w, in the axes that the rig came in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoneTurn {
    /// An index into [`super::Rig::bones`].
    pub bone: usize,
    /// Why it turns.
    pub role: BoneRole,
    /// Its whole local rotation.
    pub rotation: [f32; 4],
    /// The change alone: `rotation` is the rest rotation times this. Multiply a body animation's local
    /// rotation by it to play both.
    pub turn: [f32; 4],
    /// Its whole local position.
    pub position: [f32; 3],
    /// The change alone: `position` is the rest position plus this. It is 0 unless the model turns whole,
    /// which it does about its neck and not about its nodes' origins.
    pub shift: [f32; 3],
}
