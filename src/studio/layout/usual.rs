//! The layout that each workspace starts with.

use super::tree::Edge::{Bottom, Left, Right, Top};
use super::tree::Extent::{Points, Share};
use super::tree::Layout;
use super::tree::Panel::{Clock, Controls, Face, Lines, Timeline, Weights};
use crate::studio::Workspace;

const CONTROLS_PT: f32 = 370.0;
const METERS_PT: f32 = 320.0;

pub(super) fn layout(workspace: Workspace) -> Layout {
    let face = Layout::from(Face);
    match workspace {
        Workspace::Tune | Workspace::Compose | Workspace::Monitor => face
            .with(Right, Points(METERS_PT), Layout::from(Weights).with(Top, Share(0.38), Clock))
            .with(Bottom, Share(0.33), Timeline)
            .with(Right, Points(CONTROLS_PT), Controls),
        Workspace::Line => face.with(Left, Share(0.42), Lines).with(Bottom, Share(0.42), Timeline).with(
            Right,
            Points(CONTROLS_PT),
            Controls,
        ),
        Workspace::Act => face
            .with(Right, Points(METERS_PT), Weights)
            .with(Bottom, Share(0.48), Timeline)
            .with(Right, Points(CONTROLS_PT), Controls),
        Workspace::Poses => {
            face.with(Bottom, Share(0.31), Timeline).with(Right, Points(CONTROLS_PT), Controls)
        }
        // It has room for a 2D character's exposure sheet.
        Workspace::Face => {
            face.with(Bottom, Share(0.38), Timeline).with(Right, Points(CONTROLS_PT), Controls)
        }
        Workspace::Script => Layout::from(Lines).with(Bottom, Share(0.26), Timeline).with(
            Right,
            Points(CONTROLS_PT),
            Layout::from(Controls).with(Top, Share(0.42), Face),
        ),
    }
}
