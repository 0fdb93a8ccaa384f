//! The options that choose a character.

use std::path::PathBuf;

use clap::Args;

use super::{Failure, refuse_given, report};
use crate::engine::{Inputs, Preset};
use crate::face::tiles::{Family, Orientation};
use crate::face::{FaceChoice, LoadedFace};
use crate::formats::ExportOption;
use crate::jobs::character;
use crate::jobs::face_overrides::{FaceError, FaceOverrides};
use crate::progress::Progress;

#[derive(Args)]
#[command(next_help_heading = "Character")]
pub(super) struct FaceOptions {
    /// A glTF, GLB, VRM or FBX model, a shape list, or a 2D character's folder
    #[arg(long, value_name = "FILE|DIR")]
    pub face: Option<PathBuf>,
    /// A 2D character's pose art, by its path or name [default: the best for the orientation]
    #[arg(long, value_name = "NAME")]
    pose: Option<String>,
    /// front, three_quarter_left, three_quarter_right, side_left, side_right or back [default: the pose's]
    #[arg(long, value_name = "O", value_parser = parse_orientation)]
    orientation: Option<Orientation>,
    /// neutral, smile, down, surprised, or an expression such as happy [default: the emotion's]
    #[arg(long, value_name = "F", value_parser = parse_family)]
    family: Option<Family>,
    /// A table of pose, relative x and relative y, for poses whose anchors are not locked; it is not saved
    #[arg(long, value_name = "FILE")]
    pub anchors: Option<PathBuf>,
    /// The fewest frames that a drawing stays [default: 1]
    #[arg(long, value_name = "FRAMES")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=FaceChoice::MAX_HOLD_FRAMES as i64))]
    min_hold: Option<u8>,
    /// Change drawings only on every Nth frame: 2 animates on twos, 3 on threes [default: 1]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=FaceChoice::MAX_FRAMES_PER_DRAWING as i64))]
    step: Option<u8>,
}

fn parse_orientation(text: &str) -> Result<Orientation, String> {
    Orientation::from_name(text)
        .ok_or_else(|| format!("expected {}", Orientation::ALL.map(Orientation::name).join(", ")))
}

fn parse_family(text: &str) -> Result<Family, String> {
    Family::from_name(text).ok_or_else(|| format!("expected {}", Family::ALL.map(Family::name).join(", ")))
}

impl From<FaceError> for Failure {
    fn from(error: FaceError) -> Self {
        match error {
            FaceError::File(error) => error.into(),
            FaceError::FacesAnotherWay { .. } => Self::Usage(error.to_string()),
        }
    }
}

impl FaceOptions {
    /// Each flag, whether it was given, and what a format must use for it to act.
    pub fn given(&self) -> [(&'static str, bool, ExportOption); 7] {
        [
            ("--face", self.face.is_some(), ExportOption::Face),
            ("--pose", self.pose.is_some(), ExportOption::Stance),
            ("--orientation", self.orientation.is_some(), ExportOption::Stance),
            ("--family", self.family.is_some(), ExportOption::Stance),
            ("--anchors", self.anchors.is_some(), ExportOption::Stance),
            ("--min-hold", self.min_hold.is_some(), ExportOption::Stepping),
            ("--step", self.step.is_some(), ExportOption::Stepping),
        ]
    }

    /// Reads the face, and prints its warnings.
    pub fn loaded_face(
        &self,
        preset: &Preset,
        inputs: &Inputs,
        stored: Option<&FaceChoice>,
    ) -> Result<LoadedFace, Failure> {
        let overrides = FaceOverrides {
            path: self.face.clone(),
            pose: self.pose.clone(),
            orientation: self.orientation,
            family: self.family,
            anchor_table: self.anchors.clone(),
            min_hold_frames: self.min_hold.map(usize::from),
            frames_per_drawing: self.step.map(usize::from),
        };
        let mut warnings = Vec::new();
        let loaded_face =
            overrides.load(&stored.cloned().unwrap_or_default(), &Progress::default(), &mut warnings)?;
        if loaded_face.kit().is_none() {
            let of_kits = self
                .given()
                .map(|(flag, is_given, option)| (flag, is_given && option == ExportOption::Stance));
            refuse_given(&of_kits, "it needs a 2D character as --face")?;
        }
        warnings.extend(character::problems(&loaded_face, preset, inputs));
        report::warnings(&warnings);
        Ok(loaded_face)
    }
}
