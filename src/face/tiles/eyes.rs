//! Blinking, for a kit that has eyes drawn shut.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Kit, Stance, Tile};
use crate::channel::Arkit;
use crate::engine::{Evaluator, Frame};
use crate::track::Viseme;
use crate::track::frames::Stepper;

/// The lids are looked at this often within a drawing's time, so that no blink falls between two frames.
const LOOKS_PER_S: f64 = 60.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lids {
    #[default]
    Open,
    Half,
    Closed,
}

/// For each state of the lids that is drawn, an index into the kit's tiles.
pub type Eyes = BTreeMap<Lids, usize>;

impl Lids {
    pub const ALL: [Self; 3] = [Self::Open, Self::Half, Self::Closed];

    pub fn name(self) -> &'static str {
        ["open", "half", "closed"][self as usize]
    }

    /// At one instant.
    pub(crate) fn of(face: &Frame) -> Self {
        match face.value(Arkit::EyeBlinkLeft).midpoint(face.value(Arkit::EyeBlinkRight)) {
            0.7.. => Self::Closed,
            0.4.. => Self::Half,
            _ => Self::Open,
        }
    }

    /// The furthest that the eyes close while a frame's drawing is held.
    pub(crate) fn on_frame(evaluator: &mut Evaluator, stepper: Stepper, frame: usize) -> Self {
        let held_frames = stepper.frames_per_drawing.max(1);
        let start_s = (frame - frame % held_frames) as f64 / stepper.fps;
        let held_s = held_frames as f64 / stepper.fps;
        let looks = (held_s * LOOKS_PER_S).ceil();
        let lids_at = |look: usize| Self::of(evaluator.at(start_s + held_s * look as f64 / looks));
        (0..looks as usize).map(lids_at).max().unwrap_or_default()
    }
}

impl Kit {
    pub fn blinks(&self) -> bool {
        !self.eyes.is_empty()
            || !self.tile_eyes.is_empty()
            || self.poses.iter().any(|pose| !pose.eyes.is_empty())
    }

    /// The pose's own eyes, or else those of its orientation. Never another orientation's.
    pub(crate) fn eyes_for(&self, stance: Stance) -> Option<&Eyes> {
        let own = &self.poses[stance.pose?].eyes;
        if own.is_empty() { self.eyes.get(&stance.orientation?) } else { Some(own) }
    }

    /// The eyes that lie on a mouth's canvas and not on the pose's, as when each mouth is a whole portrait.
    pub(super) fn eyes_on_tile(&self, stance: Stance, tile: usize) -> Option<&Eyes> {
        let mouth = &self.tiles[tile];
        let is_at_rest = || self.tile(stance, |set| set.usual_shape(Viseme::Sil)) == Some(tile);
        // A whole picture of a blink has a shut mouth in it.
        let fits = |&eyes: &usize| {
            self.tiles[eyes].size_px == mouth.size_px && (!self.tiles[eyes].covers(mouth) || is_at_rest())
        };
        let shared = self
            .eyes
            .get(&stance.orientation?)
            .filter(|eyes| stance.pose.is_none() && eyes.values().all(fits));
        self.tile_eyes.get(&tile).or(shared)
    }

    /// `None` leaves the eyes that the art was drawn with.
    pub(crate) fn eye_tile(&self, stance: Stance, mouth_tile: Option<usize>, lids: Lids) -> Option<usize> {
        let eyes = mouth_tile.and_then(|tile| self.eyes_on_tile(stance, tile)).or(self.eyes_for(stance))?;
        eyes.range(..=lids).next_back().map(|(_, &tile)| tile)
    }
}

impl Tile {
    /// Whether it is another version of all of a picture, and not a detail to lay over it.
    pub(super) fn covers(&self, other: &Self) -> bool {
        let is_near =
            |own: u32, others: u32| own.abs_diff(others) <= other.ink.height().max(other.ink.width()) / 8;
        let edges = |tile: &Self| {
            let [left, top] = tile.ink_origin_px;
            [left, top, left + tile.ink.width(), top + tile.ink.height()]
        };
        edges(self).into_iter().zip(edges(other)).all(|(own, others)| is_near(own, others))
    }
}
