//! What the user decides about a face: how a project shows it, and what is kept beside its files.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::rig::{Bindings, BoneRole, Drive};
use super::tiles::{Anchor, AssignmentEdit, CropBand, Family, Layout, Orientation, TileSet};
use crate::channel::Channel;
use crate::track::Viseme;
use crate::track::frames::Stepper;

/// Which character a project shows, and how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FaceChoice {
    /// A model, a shape list or a folder of drawings. `None` is the built-in face.
    pub path: Option<PathBuf>,
    /// A 2D character's art, by its path in the folder. `None` takes the best for the orientation.
    pub pose: Option<String>,
    /// Counts only without a pose, since a pose faces its own way.
    pub orientation: Option<Orientation>,
    /// `None` follows the emotion.
    pub family: Option<Family>,
    pub fps: f64,
    pub min_hold_frames: usize,
    /// 2 animates on twos, and 3 on threes.
    pub frames_per_drawing: usize,
}

impl Default for FaceChoice {
    fn default() -> Self {
        Self {
            path: None,
            pose: None,
            orientation: None,
            family: None,
            fps: 24.0,
            min_hold_frames: 1,
            frames_per_drawing: 1,
        }
    }
}

impl FaceChoice {
    pub(crate) const FPS: RangeInclusive<f64> = 8.0..=60.0;
    pub(crate) const MAX_HOLD_FRAMES: usize = 12;
    pub(crate) const MAX_FRAMES_PER_DRAWING: usize = 4;

    pub fn stepper(&self) -> Stepper {
        Stepper {
            fps: self.fps,
            min_hold_frames: self.min_hold_frames,
            frames_per_drawing: self.frames_per_drawing.min(Self::MAX_FRAMES_PER_DRAWING),
        }
    }
}

/// What is true of a face in every project. A rig uses the bindings, and a 2D kit the layout.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FaceSetup {
    pub bindings: Bindings,
    pub layout: Layout,
}

/// Every change that can be made to a [`FaceSetup`]. Poses are named by their path in the folder.
#[derive(Clone, Debug)]
pub enum SetupEdit {
    /// Shapes by name, with their gains. `None` returns the channel to binding by name.
    Bind(Channel, Option<BTreeMap<String, f32>>),
    SetDrive(Option<Drive>),
    /// The shapes of an open mouth, smallest first. `None` finds them by name again.
    SetSizes(Option<Vec<String>>),
    /// A bone by its name, or `None` for no bone.
    PickBone(BoneRole, Option<String>),
    /// Returns a role to the bone that is found for it.
    FindBone(BoneRole),
    /// `None` is the usual turn.
    SetFullTurn(BoneRole, Option<f32>),
    /// Leaves locked anchors where they are.
    PlaceAnchors(Vec<(String, Anchor)>),
    LockAnchors(Vec<String>, bool),
    SetFacing(String, Orientation),
    SetCrop(CropBand),
    /// `None` returns the viseme to the set's usual tile.
    MapTile(TileSet, Viseme, Option<String>),
    Assign(AssignmentEdit),
}

impl SetupEdit {
    /// What the Edit menu calls it after "Undo".
    pub fn label(&self) -> &'static str {
        match self {
            Self::Bind(..) | Self::SetDrive(_) | Self::SetSizes(_) => "binding change",
            Self::PickBone(..) | Self::FindBone(_) | Self::SetFullTurn(..) => "bone change",
            Self::PlaceAnchors(_) => "anchor change",
            Self::LockAnchors(..) => "anchor lock",
            Self::SetFacing(..) => "facing change",
            Self::SetCrop(_) => "crop change",
            Self::MapTile(..) => "tile map change",
            Self::Assign(_) => "change in the gallery",
        }
    }

    pub fn apply(self, setup: &mut FaceSetup) {
        let FaceSetup { bindings, layout } = setup;
        match self {
            Self::Bind(channel, Some(shapes)) => drop(bindings.channels.insert(channel, shapes)),
            Self::Bind(channel, None) => drop(bindings.channels.remove(&channel)),
            Self::SetDrive(drive) => bindings.drive = drive,
            Self::SetSizes(sizes) => bindings.sizes = sizes,
            Self::PickBone(role, bone) => bindings.pick_bone(role, bone),
            Self::FindBone(role) => drop(bindings.bones.remove(&role)),
            Self::SetFullTurn(role, degrees) => {
                if let Some(stored) = bindings.degrees_mut(role) {
                    *stored = degrees;
                }
            }
            Self::PlaceAnchors(anchors) => {
                for (pose, anchor) in anchors {
                    layout.place(pose, anchor);
                }
            }
            Self::LockAnchors(poses, locked) => {
                for pose in &poses {
                    layout.lock(pose, locked);
                }
            }
            Self::SetFacing(pose, facing) => layout.facing.extend([(pose, facing)]),
            Self::SetCrop(band) => layout.crop = band,
            Self::Assign(edit) => layout.assigned.apply(edit),
            Self::MapTile(set, viseme, shape) => {
                let map = layout.tile_maps.entry(set).or_default();
                map.remove(&viseme);
                map.extend(shape.map(|shape| (viseme, shape)));
                layout.tile_maps.retain(|_, map| !map.is_empty());
            }
        }
    }
}
