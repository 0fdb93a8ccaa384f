//! A 3D face as it was read from its file. The runtime binds its shapes.

use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::sync::Arc;

use super::model::Model;
use crate::engine::rig::Mirror;
pub use crate::engine::rig::{Bindings, BoneRole, Drive, Expression, Override, Report};
pub(crate) use crate::engine::rig::{Driver, EXPRESSION_PREFIX, MAX_SHAPES, Mesh, Origin, bound_names};
use crate::engine::{MeshPatterns, rig};

/// The runtime's rig, with where it came from and what draws it.
#[derive(Debug, Default)]
pub struct RigFile {
    pub path: PathBuf,
    pub format: &'static str,
    /// `None` for a head that is only a list of names.
    pub model: Option<Arc<Model>>,
    pub playable: Arc<rig::Rig>,
}

impl RigFile {
    pub(crate) const VRM_0: &str = "VRM 0.x";

    pub(crate) fn is_vrm(&self) -> bool {
        self.format.starts_with("VRM")
    }

    pub(crate) fn unity_mirror(&self) -> Mirror {
        if self.format == Self::VRM_0 { Mirror::Z } else { Mirror::X }
    }
}

impl Deref for RigFile {
    type Target = rig::Rig;

    fn deref(&self) -> &rig::Rig {
        &self.playable
    }
}

impl DerefMut for RigFile {
    fn deref_mut(&mut self) -> &mut rig::Rig {
        Arc::make_mut(&mut self.playable)
    }
}

/// The runtime's binding, with the file that it is for.
#[derive(Clone, Debug)]
pub struct FaceBinding {
    pub rig: Arc<RigFile>,
    /// What a player takes.
    pub playable: Arc<rig::Binding>,
}

impl FaceBinding {
    pub fn new(rig: Arc<RigFile>, bindings: &Bindings, patterns: &MeshPatterns) -> Self {
        let playable = rig::Binding::new(Arc::clone(&rig.playable), bindings, patterns).into();
        Self { rig, playable }
    }
}

impl Deref for FaceBinding {
    type Target = rig::Binding;

    fn deref(&self) -> &rig::Binding {
        &self.playable
    }
}
