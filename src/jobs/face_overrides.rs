//! A face as one export or render asks for it, over what a project has stored.

use std::path::PathBuf;
use std::sync::Arc;

use super::character;
use crate::face::tiles::{Family, Orientation};
use crate::face::{FaceChoice, LoadedFace, SetupEdit};
use crate::formats::FileError;
use crate::formats::character::read_anchor_table;
use crate::progress::Progress;

/// `None` keeps what is stored. Nothing here is saved.
#[derive(Clone, Debug, Default)]
pub(crate) struct FaceOverrides {
    pub path: Option<PathBuf>,
    /// By its path, or by enough of the end of it.
    pub pose: Option<String>,
    pub orientation: Option<Orientation>,
    pub family: Option<Family>,
    pub anchor_table: Option<PathBuf>,
    pub min_hold_frames: Option<usize>,
    pub frames_per_drawing: Option<usize>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum FaceError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("the pose `{pose}` faces {}, not {}", faces.name(), asked.name())]
    FacesAnotherWay { pose: String, faces: Orientation, asked: Orientation },
}

impl FaceOverrides {
    /// Notes about its files are added to `warnings`.
    pub fn load(
        &self,
        stored: &FaceChoice,
        progress: &Progress,
        warnings: &mut Vec<String>,
    ) -> Result<LoadedFace, FaceError> {
        let mut loaded_face = match self.path.as_ref().or(stored.path.as_ref()) {
            Some(path) => character::open(path, progress, warnings)?,
            None => LoadedFace::default(),
        };
        loaded_face.choice = FaceChoice { path: loaded_face.choice.path, ..self.over(stored) };
        self.turn_pose(&mut loaded_face)?;
        if let Some((kit, path)) = loaded_face.kit().zip(self.anchor_table.as_deref()) {
            let table = read_anchor_table(path, kit, &loaded_face.setup.layout)?;
            warnings.extend(table.warnings);
            SetupEdit::PlaceAnchors(table.anchors).apply(Arc::make_mut(&mut loaded_face.setup));
        }
        Ok(loaded_face)
    }

    fn over(&self, stored: &FaceChoice) -> FaceChoice {
        // A project's pose belongs to its own character, and gives way to an orientation that is asked for.
        let keeps_pose = self.path.is_none() && self.orientation.is_none();
        let stored_pose = if keeps_pose { stored.pose.clone() } else { None };
        FaceChoice {
            pose: self.pose.clone().or(stored_pose),
            orientation: self.orientation.or(stored.orientation),
            family: self.family.or(stored.family),
            frames_per_drawing: self.frames_per_drawing.unwrap_or(stored.frames_per_drawing),
            min_hold_frames: self.min_hold_frames.unwrap_or(stored.min_hold_frames),
            ..stored.clone()
        }
    }

    /// An orientation beside a pose says which way that faces, if nothing else does.
    fn turn_pose(&self, loaded_face: &mut LoadedFace) -> Result<(), FaceError> {
        let Some((kit, name)) = loaded_face.kit().zip(self.pose.as_deref()) else { return Ok(()) };
        let pose = kit.find_pose(name).map_err(|cause| FileError::new(&kit.folder, cause))?;
        match (kit.facing(&loaded_face.setup.layout, pose), self.orientation) {
            (Some(faces), Some(asked)) if faces != asked => {
                return Err(FaceError::FacesAnotherWay { pose: name.into(), faces, asked });
            }
            (None, Some(asked)) => {
                let edit = SetupEdit::SetFacing(kit.poses[pose].path.clone(), asked);
                edit.apply(Arc::make_mut(&mut loaded_face.setup));
            }
            _ => {}
        }
        Ok(())
    }
}
