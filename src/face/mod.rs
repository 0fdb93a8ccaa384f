//! Faces that a line can play on: the built-in one, a 3D rig, or a kit of 2D drawings.

pub(crate) mod builtin;
mod choice;
pub mod image_file;
pub mod model;
pub mod picture;
pub(crate) mod raster;
pub mod rig;
pub mod tiles;

use std::sync::Arc;

pub(crate) use choice::FaceSetup;
pub use choice::{FaceChoice, SetupEdit};

#[derive(Clone, Debug, Default)]
pub enum Face {
    #[default]
    Builtin,
    Rig(Arc<rig::RigFile>),
    Tiles(Arc<tiles::Kit>),
}

/// A face with all that was decided about it, as exports and renders take it.
#[derive(Clone, Debug, Default)]
pub struct LoadedFace {
    pub face: Face,
    pub choice: FaceChoice,
    pub setup: Arc<FaceSetup>,
}

impl LoadedFace {
    pub fn rig(&self) -> Option<&Arc<rig::RigFile>> {
        match &self.face {
            Face::Rig(rig) => Some(rig),
            _ => None,
        }
    }

    pub fn kit(&self) -> Option<&Arc<tiles::Kit>> {
        match &self.face {
            Face::Tiles(kit) => Some(kit),
            _ => None,
        }
    }

    /// The rig with its shapes bound, if the face is one.
    pub fn binding(&self, preset: &crate::engine::Preset) -> Option<rig::FaceBinding> {
        Some(rig::FaceBinding::new(self.rig()?.clone(), &self.setup.bindings, &preset.mesh_patterns()))
    }
}
