//! What is recorded about a kit: where mouths go, which way poses face, and the tile for each viseme.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Assignments, Orientation, TileSet};
use crate::engine::DrawingCue;
use crate::track::{Event, Viseme};

/// Where the centre of a pose's mouth goes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Anchor {
    /// From the art's left edge, 0, to its right edge, 1.
    pub x: f32,
    /// From the art's top, 0, to its bottom, 1.
    pub y: f32,
    /// The width of the orientation's widest tile, as a share of the art's.
    pub width: f32,
    /// Clockwise.
    #[serde(default)]
    pub tilt_deg: f32,
    #[serde(default)]
    pub locked: bool,
}

impl Anchor {
    pub(crate) const POSITION: RangeInclusive<f32> = 0.0..=1.0;
    pub(crate) const WIDTH: RangeInclusive<f32> = 0.005..=4.0;
    pub(crate) const TILT_DEG: RangeInclusive<f32> = -180.0..=180.0;

    pub fn check(&self) -> Result<(), String> {
        let fields = [
            ("x", self.x, Self::POSITION),
            ("y", self.y, Self::POSITION),
            ("width", self.width, Self::WIDTH),
            ("tilt", self.tilt_deg, Self::TILT_DEG),
        ];
        match fields.into_iter().find(|(_, value, range)| !range.contains(value)) {
            Some((name, value, range)) => {
                Err(format!("{name} is {value}, but goes from {} to {}", range.start(), range.end()))
            }
            None => Ok(()),
        }
    }

    /// The nearest anchor that passes [`Self::check`].
    pub(crate) fn clamped(self) -> Self {
        let clamp = |value: f32, range: RangeInclusive<f32>| value.clamp(*range.start(), *range.end());
        Self {
            x: clamp(self.x, Self::POSITION),
            y: clamp(self.y, Self::POSITION),
            width: clamp(self.width, Self::WIDTH),
            tilt_deg: clamp(self.tilt_deg, Self::TILT_DEG),
            locked: self.locked,
        }
    }
}

/// The part of each tile that shows, from its top, 0, to its bottom, 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CropBand {
    pub top: f32,
    pub bottom: f32,
}

impl Default for CropBand {
    fn default() -> Self {
        Self { top: 0.0, bottom: 1.0 }
    }
}

/// Poses are named by their path in the character's folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    pub crop: CropBand,
    pub facing: BTreeMap<String, Orientation>,
    /// Private, so that nothing can move a locked one.
    anchors: BTreeMap<String, Anchor>,
    /// Only the visemes that do not take their usual tile.
    pub tile_maps: BTreeMap<TileSet, BTreeMap<Viseme, String>>,
    #[serde(skip_serializing_if = "Assignments::is_empty")]
    pub assigned: Assignments,
}

impl Layout {
    pub fn anchor(&self, pose: &str) -> Option<Anchor> {
        self.anchors.get(pose).copied()
    }

    /// Does nothing to a locked anchor.
    pub fn place(&mut self, pose: String, anchor: Anchor) {
        if anchor.check().is_ok() && !self.anchor(&pose).is_some_and(|old| old.locked) {
            self.anchors.insert(pose, anchor);
        }
    }

    pub fn lock(&mut self, pose: &str, locked: bool) {
        if let Some(anchor) = self.anchors.get_mut(pose) {
            anchor.locked = locked;
        }
    }

    /// A pin comes first, then the user's map, then the set's own rules.
    pub(crate) fn shape_of(&self, set: TileSet, event: &Event) -> &'static str {
        let viseme = if event.is_rest() { Viseme::Sil } else { event.viseme };
        let mapped = self.tile_maps.get(&set).and_then(|map| map.get(&viseme));
        let mut names = event.pin.as_deref().into_iter().chain(mapped.map(String::as_str));
        names.find_map(|name| set.shape_named(name)).unwrap_or_else(|| set.shape_of(event))
    }

    /// A cue from another set finds its like by its sound, since one name means different mouths in each.
    pub(crate) fn shape_of_cue(&self, set: TileSet, cue: &DrawingCue) -> &'static str {
        let named = set.shape_named(&cue.drawing).filter(|shape| set.sound_of(shape).viseme == cue.viseme);
        named.unwrap_or_else(|| self.shape_of(set, &Event::new(0, cue.viseme, 1.0).labelled(&cue.drawing)))
    }

    pub(crate) fn shape_for(&self, set: TileSet, viseme: Viseme) -> &'static str {
        self.shape_of(set, &Event::new(0, viseme, 1.0))
    }

    pub fn check(&self) -> Result<(), String> {
        for (pose, anchor) in &self.anchors {
            anchor.check().map_err(|cause| format!("the anchor of {pose}: {cause}"))?;
        }
        for (set, map) in &self.tile_maps {
            set.check_names(map.values())?;
        }
        self.assigned.check()?;
        let is_a_band = 0.0 <= self.crop.top && self.crop.top < self.crop.bottom && self.crop.bottom <= 1.0;
        if is_a_band { Ok(()) } else { Err("the crop band must have 0 ≤ top < bottom ≤ 1".into()) }
    }
}
