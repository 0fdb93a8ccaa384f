//! One character's drawings.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::SystemTime;

use image::RgbaImage;

use super::{Assignments, Eyes, Family, Layout, Orientation, Role, Stance, TileSet, file_and_cell};
use crate::face::picture;
use crate::track::Viseme;

#[derive(Debug, Default)]
pub struct Kit {
    pub folder: PathBuf,
    pub tiles: Vec<Tile>,
    /// Never for [`Orientation::Back`].
    pub mouths: BTreeMap<(Orientation, Family), Mouths>,
    /// In order of path. Their pixels are read only when they show.
    pub poses: Vec<Pose>,
    /// For the poses that have no eyes of their own.
    pub eyes: BTreeMap<Orientation, Eyes>,
    /// For the mouths that are also drawn with the eyes shut, by tile.
    pub tile_eyes: BTreeMap<usize, Eyes>,
    /// Every picture in the folder, in order of path.
    pub files: Vec<KitFile>,
    /// What it was put together with. When that changes, it is read again.
    pub assigned: Assignments,
}

#[derive(Clone, Debug)]
pub struct KitFile {
    /// From the character's folder, with forward slashes.
    pub path: String,
    pub size_px: [u32; 2],
    pub modified: Option<SystemTime>,
    /// A sheet's has its grid.
    pub role: Role,
}

/// The tiles of one orientation and family.
#[derive(Clone, Debug)]
pub struct Mouths {
    pub set: TileSet,
    /// For each shape that is drawn, an index into the kit's tiles.
    pub tiles: BTreeMap<&'static str, usize>,
}

#[derive(Debug)]
pub struct Tile {
    /// From the character's folder, with forward slashes. A sheet's cell has its number after it.
    pub path: String,
    pub size_px: [u32; 2],
    /// Only the part that has ink, premultiplied. Tiles are often small marks on a full canvas.
    pub ink: RgbaImage,
    pub ink_origin_px: [u32; 2],
}

impl Tile {
    /// `cell_px` is its place in the image, and `ink_px` what [`Self::find_ink`] gave for that.
    pub(crate) fn new(path: String, image: &RgbaImage, cell_px: [u32; 4], ink_px: [u32; 4]) -> Self {
        let [left, top, width, height] = cell_px;
        let mut ink = picture::cropped(image, ink_px);
        picture::premultiply(&mut ink);
        Self { path, size_px: [width, height], ink, ink_origin_px: [ink_px[0] - left, ink_px[1] - top] }
    }

    /// The part of a cell that has ink. Both are a left, top, width and height in the image.
    pub(crate) fn find_ink(image: &RgbaImage, cell_px: [u32; 4]) -> [u32; 4] {
        let mut min = [usize::MAX; 2];
        let mut max = [0; 2];
        for (y, row) in picture::rows_of(image, cell_px).enumerate() {
            let inked = |pixel: &[u8; 4]| pixel[3] > 0;
            if let Some(first) = row.iter().position(inked) {
                min = [min[0].min(first), min[1].min(y)];
                max = [max[0].max(row.iter().rposition(inked).unwrap_or(first)), y];
            }
        }
        // A clear border keeps edges smooth when the tile is scaled or tilted.
        let [left, top] = [0, 1].map(|axis| min[axis].min(max[axis]).saturating_sub(2) as u32);
        let [right, bottom] = [0, 1].map(|axis| (max[axis] as u32 + 3).min(cell_px[2 + axis]));
        [cell_px[0] + left, cell_px[1] + top, right - left, bottom - top]
    }
}

#[derive(Clone, Debug)]
pub struct Pose {
    /// From the character's folder, with forward slashes.
    pub path: String,
    pub size_px: [u32; 2],
    pub named_facing: Option<Orientation>,
    pub named_family: Option<Family>,
    /// Those that were drawn for this pose alone.
    pub eyes: Eyes,
}

impl Pose {
    /// Its path without the ending.
    pub fn name(&self) -> &str {
        self.path.rsplit_once('.').map_or(&self.path, |(name, _)| name)
    }

    pub(crate) fn stem(&self) -> &str {
        self.name().rsplit('/').next().unwrap_or_default()
    }
}

impl Kit {
    /// What was recorded for a pose, or else what its name says.
    pub(crate) fn facing(&self, layout: &Layout, pose: usize) -> Option<Orientation> {
        layout.facing.get(&self.poses[pose].path).copied().or(self.poses[pose].named_facing)
    }

    /// What the user should know about a stance: that it has no mouth, or only a guessed place for it.
    pub(crate) fn problem(&self, layout: &Layout, stance: Stance) -> Option<String> {
        let Some(pose) = stance.pose.map(|pose| &self.poses[pose]) else { return self.why_no_mouth(stance) };
        match self.why_no_mouth(stance) {
            Some(why) => Some(format!("{why}, so the body bobs to the voice")),
            None if stance.pose.is_some_and(|pose| self.lacks_anchor(layout, pose)) => {
                Some(format!("{} has no anchor, so its mouth's place is a guess", pose.path))
            }
            None => None,
        }
    }

    /// Layers that were exported from one canvas are in place without one.
    pub(super) fn lacks_anchor(&self, layout: &Layout, pose: usize) -> bool {
        let Pose { path, size_px, .. } = &self.poses[pose];
        layout.anchor(path).is_none() && self.tile_box_px(self.facing(layout, pose)) != Some(*size_px)
    }

    /// Why a stance has no mouth at all, in which case the body moves instead.
    pub(crate) fn why_no_mouth(&self, stance: Stance) -> Option<String> {
        match stance.orientation {
            None => Some("nothing says which way this pose faces".into()),
            Some(Orientation::Back) => Some("a character seen from the back has no mouth".into()),
            Some(_) if self.mouths.is_empty() => Some("this character has no mouth tiles yet".into()),
            Some(orientation) if self.mouths_for(stance).next().is_none() => {
                Some(format!("no mouths are drawn for {}", orientation.name()))
            }
            Some(_) => None,
        }
    }

    pub fn name(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// A pose by its path, or by as much of the end of it as tells it from the others.
    pub(crate) fn find_pose(&self, name: &str) -> Result<usize, String> {
        if let Some(exact) = self.poses.iter().position(|pose| pose.path == name) {
            return Ok(exact);
        }
        let wanted = format!("/{}", name.trim().replace('\\', "/").to_lowercase());
        // A studio's table may give paths from above the character's folder.
        let own_folder = format!("/{}/", self.name().to_lowercase());
        let wanted = wanted.find(&own_folder).map_or(&*wanted, |at| &wanted[at + own_folder.len() - 1..]);
        let matching = |fits: fn(&str, &str) -> bool| -> Vec<usize> {
            let fits = |text: &str| fits(&format!("/{}", text.to_lowercase()), wanted);
            (0..self.poses.len())
                .filter(|&at| fits(&self.poses[at].path) || fits(self.poses[at].name()))
                .collect()
        };
        match (
            &matching(|text, wanted| text == wanted)[..],
            &matching(|text, wanted| text.ends_with(wanted))[..],
        ) {
            (&[one], _) | (_, &[one]) => Ok(one),
            (_, []) => Err(format!("there is no pose `{name}`")),
            (_, [first, second, ..]) => {
                Err(format!("`{name}` could be {} or {}", self.poses[*first].path, self.poses[*second].path))
            }
        }
    }

    /// The family's mouths, then the neutral ones of the same orientation. Never any others.
    pub(crate) fn mouths_for(&self, stance: Stance) -> impl Iterator<Item = &Mouths> + Clone {
        let families = [stance.family, Family::Neutral].into_iter();
        families.filter_map(move |family| self.mouths.get(&(stance.orientation?, family)))
    }

    /// The tile for a stance, given the shape that is wanted from each kind of set.
    pub fn tile(&self, stance: Stance, shape_in: impl Fn(TileSet) -> &'static str) -> Option<usize> {
        let exact = self.mouths_for(stance).filter_map(|mouths| mouths.tiles.get(shape_in(mouths.set)));
        let substitutes = (self.mouths_for(stance))
            .filter_map(|mouths| mouths.tiles.get(mouths.set.substitute(shape_in(mouths.set))?));
        // One drawing alone cannot talk, so it stands in for nothing.
        let fullest = self.mouths_for(stance).max_by_key(|mouths| mouths.tiles.len());
        let alike = fullest.into_iter().filter(|mouths| mouths.tiles.len() > 1).filter_map(|mouths| {
            mouths.set.look_alikes(shape_in(mouths.set)).find_map(|shape| mouths.tiles.get(shape))
        });
        exact.chain(substitutes).chain(alike).next().copied()
    }

    /// The tile for a shape of one set, whichever set the stance has.
    pub(crate) fn tile_like(&self, stance: Stance, set: TileSet, shape: &'static str) -> Option<usize> {
        self.tile(stance, |other| if other == set { shape } else { other.shape_of(&set.sound_of(shape)) })
    }

    /// For each of a set's shapes, the first that shows the same drawing in every view.
    pub(super) fn shared_shapes(&self, set: TileSet) -> BTreeMap<&'static str, &'static str> {
        let tiles_of = |shape: &'static str| -> Vec<Option<usize>> {
            let stances = self.mouths.keys().map(|&(orientation, family)| Stance::bare(orientation, family));
            stances.map(|stance| self.tile_like(stance, set, shape)).collect()
        };
        let is_drawn =
            |shape: &str| self.mouths.values().any(|each| each.set == set && each.tiles.contains_key(shape));
        let mut shapes: Vec<_> = set.shapes().map(|shape| (shape, tiles_of(shape))).collect();
        shapes.sort_by_key(|(shape, _)| !is_drawn(shape));
        let first_with = |tiles| shapes.iter().find(|(_, other)| other == tiles).map(|&(shape, _)| shape);
        shapes.iter().map(|(shape, tiles)| (*shape, first_with(tiles).unwrap_or(shape))).collect()
    }

    /// The files that are neither pose art nor taken by a shape.
    pub fn unused(&self) -> Vec<String> {
        let used: BTreeSet<_> = self.tiles.iter().map(|tile| file_and_cell(&tile.path).0).collect();
        let unused = self.files.iter().filter(|file| file.role != Role::Pose && !used.contains(&*file.path));
        unused.map(|file| file.path.clone()).collect()
    }

    /// Says of each orientation with mouths if it has none for rest, or none for p, b and m.
    pub(crate) fn missing_closures(&self, layout: &Layout) -> Vec<String> {
        let mut notes = Vec::new();
        for orientation in Orientation::ALL {
            let stance = Stance::bare(orientation, Family::Neutral);
            let Some(mouths) = self.mouths_for(stance).next() else { continue };
            for (viseme, what) in [(Viseme::Sil, "rest"), (Viseme::PP, "the closure of p, b and m")] {
                let shape = layout.shape_for(mouths.set, viseme);
                if mouths.tiles.contains_key(shape) {
                    continue;
                }
                let outcome = match self.tile(stance, |_| shape) {
                    Some(tile) => format!("{} stands in", self.tiles[tile].path),
                    None => "no mouth shows there".into(),
                };
                notes.push(format!(
                    "the {} view is missing a drawing for {what}, so {outcome}",
                    orientation.name()
                ));
            }
        }
        notes
    }

    /// Whether some stance has a tile for a viseme.
    pub(crate) fn can_show(&self, layout: &Layout, viseme: Viseme) -> bool {
        self.mouths.keys().any(|&(orientation, family)| {
            self.tile(Stance::bare(orientation, family), |set| layout.shape_for(set, viseme)).is_some()
        })
    }

    /// What a tile is called in its set.
    pub fn shape_name(&self, tile: Option<usize>) -> &'static str {
        let mut shapes = self.mouths.values().flat_map(|mouths| &mouths.tiles);
        shapes.find(|&(_, &index)| Some(index) == tile).map_or("no mouth", |(name, _)| name)
    }

    /// The kinds of set that the kit has, each once.
    pub fn sets(&self) -> impl Iterator<Item = TileSet> {
        TileSet::ALL.into_iter().filter(|&set| self.mouths.values().any(|mouths| mouths.set == set))
    }

    /// The smallest size that holds the ink of each of a stance's mouths, to show them all at one scale.
    pub(crate) fn ink_box_px(&self, stance: Stance) -> epaint::Vec2 {
        let inks = self
            .mouths_for(stance)
            .flat_map(|mouths| mouths.tiles.values())
            .map(|&tile| &self.tiles[tile].ink);
        inks.map(|ink| epaint::vec2(ink.width() as f32, ink.height() as f32))
            .fold(epaint::Vec2::ZERO, epaint::Vec2::max)
    }

    /// The smallest size that holds every tile of an orientation. They share one scale.
    pub(crate) fn tile_box_px(&self, orientation: Option<Orientation>) -> Option<[u32; 2]> {
        let sets = self.mouths.iter().filter(|((drawn_for, _), _)| Some(*drawn_for) == orientation);
        let sizes = sets.flat_map(|(_, mouths)| mouths.tiles.values()).map(|&tile| self.tiles[tile].size_px);
        sizes.reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])])
    }
}
