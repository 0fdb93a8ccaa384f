//! Where a cel's pictures go. The window and the renderer draw the same scene.

use epaint::emath::{RectTransform, Rot2};
use epaint::{Pos2, Rect, Vec2, pos2, vec2};

use super::{Anchor, Cel, Kit, Layout, Stance, Tile};

/// How far a body dips as it bobs, as a share of its height. It never leaves its own canvas.
const BOB: f32 = 0.02;
/// The backdrop for a kit with neither art nor tiles for a stance.
const EMPTY_PX: [u32; 2] = [256, 256];
const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Pose(usize),
    /// A tile's ink.
    Tile(usize),
}

/// A part of a picture, laid on the backdrop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    pub source: Source,
    /// The part, where the whole picture goes from 0 to 1.
    pub part: Rect,
    /// Where the part's corners go, clockwise from its top left.
    pub corners: [Pos2; 4],
}

/// Positions are in the art's pixels, or without art the tile's.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// The art's canvas.
    pub backdrop: Rect,
    /// The mouth and the face around it.
    pub close_up: Rect,
    pub sprites: Vec<Sprite>,
    /// The box that holds any of the stance's tiles, if they lie on art.
    pub mouth: Option<[Pos2; 4]>,
    /// The box of the eyes, unless they were drawn in place on the art's own canvas.
    pub eyes: Option<[Pos2; 4]>,
}

fn to_vec(size_px: [u32; 2]) -> Vec2 {
    vec2(size_px[0] as f32, size_px[1] as f32)
}

fn corners(rect: Rect) -> [Pos2; 4] {
    [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()]
}

/// From a point of a box, counted from its centre, to where an anchor puts that on the art.
fn placing(anchor: Anchor, art: Rect, box_px: Vec2) -> impl Fn(Pos2) -> Pos2 + Copy {
    let centre = art.lerp_inside(vec2(anchor.x, anchor.y));
    let scale = anchor.width * art.width() / box_px.x;
    let tilt = Rot2::from_angle(anchor.tilt_deg.to_radians());
    move |point| centre + tilt * (scale * point.to_vec2())
}

impl Kit {
    /// A pose's anchor, or a guess until one is placed.
    pub fn anchor(&self, layout: &Layout, pose: usize) -> Anchor {
        layout.anchor(&self.poses[pose].path).unwrap_or_else(|| self.guessed_anchor(layout, pose))
    }

    /// A place that suits the picture of a head.
    pub(crate) fn guessed_anchor(&self, layout: &Layout, pose: usize) -> Anchor {
        let art_px = self.poses[pose].size_px;
        let (y, width) = match self.tile_box_px(self.facing(layout, pose)) {
            // Layers exported from one canvas are already in place.
            Some(tile_px) if tile_px == art_px => (0.5, 1.0),
            Some([width, _]) if 2 * width < art_px[0] => (0.82, width as f32 / art_px[0] as f32),
            _ => (0.82, 0.25),
        };
        Anchor { x: 0.5, y, width, tilt_deg: 0.0, locked: false }.clamped()
    }

    /// What a pose's second anchor, that of its eyes, is stored under.
    pub(crate) fn eye_anchor_name(&self, pose: usize) -> String {
        format!("{}#eyes", self.poses[pose].path)
    }

    pub(crate) fn eye_anchor(&self, layout: &Layout, pose: usize, eyes_px: Vec2) -> Anchor {
        layout.anchor(&self.eye_anchor_name(pose)).unwrap_or_else(|| {
            let art_px = to_vec(self.poses[pose].size_px);
            let y = if eyes_px == art_px { 0.5 } else { 0.45 };
            Anchor { x: 0.5, y, width: (eyes_px.x / art_px.x).min(1.0), tilt_deg: 0.0, locked: false }
                .clamped()
        })
    }

    /// The smallest size that holds each of a stance's eyes.
    pub(crate) fn eye_box_px(&self, stance: Stance) -> Option<Vec2> {
        self.eyes_for(stance)?.values().map(|&tile| to_vec(self.tiles[tile].size_px)).reduce(Vec2::max)
    }

    /// The eyes that show, and their box if it has a place of its own. They dip with the body.
    fn eyes_on(
        &self,
        layout: &Layout,
        cel: Cel,
        art: Rect,
        dipped: Rect,
    ) -> (Option<Sprite>, Option<[Pos2; 4]>) {
        let Some((pose, eyes_px)) = cel.stance.pose.zip(self.eye_box_px(cel.stance)) else {
            return (None, None);
        };
        let on_art = placing(self.eye_anchor(layout, pose, eyes_px), art, eyes_px);
        let place = |point: Pos2| RectTransform::from_to(art, dipped) * on_art(point);
        let sprite = cel.eye_tile.map(|tile| Sprite {
            source: Source::Tile(tile),
            part: WHOLE,
            corners: corners(self.tiles[tile].ink_rect()).map(place),
        });
        let is_in_place = eyes_px == art.size();
        (sprite, (!is_in_place).then(|| corners(Rect::from_center_size(Pos2::ZERO, eyes_px)).map(place)))
    }

    pub fn scene(&self, layout: &Layout, cel: Cel) -> Scene {
        let Stance { pose, orientation, .. } = cel.stance;
        let tile_box = to_vec(self.tile_box_px(orientation).unwrap_or(EMPTY_PX));
        let art =
            Rect::from_min_size(Pos2::ZERO, pose.map_or(tile_box, |pose| to_vec(self.poses[pose].size_px)));
        let alone = Anchor { x: 0.5, y: 0.5, width: 1.0, tilt_deg: 0.0, locked: false };
        let place = placing(pose.map_or(alone, |pose| self.anchor(layout, pose)), art, tile_box);

        let dipped = art.with_min_y(BOB * art.height() * f32::from(cel.bob) / f32::from(Cel::MAX_BOB));
        let has_own_eyes = cel.tile.is_some_and(|tile| self.eyes_on_tile(cel.stance, tile).is_some());
        let (eyes, eye_box) =
            if has_own_eyes { (None, None) } else { self.eyes_on(layout, cel, art, dipped) };
        let body =
            pose.map(|pose| Sprite { source: Source::Pose(pose), part: WHOLE, corners: corners(dipped) });
        let on_mouth_canvas = |index: usize| {
            let tile = &self.tiles[index];
            let canvas = Rect::from_center_size(Pos2::ZERO, to_vec(tile.size_px));
            let ink = tile.ink_rect();
            let [top, bottom] =
                [layout.crop.top, layout.crop.bottom].map(|share| canvas.top() + share * canvas.height());
            let shown = ink.intersect(canvas.with_min_y(top).with_max_y(bottom));
            let within_ink = |point: Pos2| ((point - ink.min) / ink.size()).to_pos2();
            shown.is_positive().then(|| Sprite {
                source: Source::Tile(index),
                part: Rect::from_min_max(within_ink(shown.min), within_ink(shown.max)),
                corners: corners(shown).map(place),
            })
        };
        let own_eyes = cel.eye_tile.filter(|_| has_own_eyes);
        let is_covered =
            |tile: usize| own_eyes.is_some_and(|eyes| self.tiles[eyes].covers(&self.tiles[tile]));
        let mouth = cel
            .tile
            .filter(|&tile| !is_covered(tile))
            .into_iter()
            .chain(own_eyes)
            .filter_map(on_mouth_canvas);
        let inks = self.mouths_for(cel.stance).flat_map(|mouths| mouths.tiles.values());
        let inked = inks.map(|&tile| self.tiles[tile].ink_rect()).reduce(Rect::union);
        let around = inked.map(|inked| Rect::from_points(&corners(inked).map(place)));
        let close_up = around.map(|ink| ink.expand(ink.size().max_elem()).intersect(art));
        Scene {
            backdrop: art,
            close_up: close_up.filter(Rect::is_positive).unwrap_or(art),
            sprites: body.into_iter().chain(eyes).chain(mouth).collect(),
            mouth: pose.and(inked).map(|_| corners(Rect::from_center_size(Pos2::ZERO, tile_box)).map(place)),
            eyes: eye_box,
        }
    }
}

impl Tile {
    /// From the centre of its canvas.
    fn ink_rect(&self) -> Rect {
        let origin = to_vec(self.ink_origin_px) - 0.5 * to_vec(self.size_px);
        Rect::from_min_size(origin.to_pos2(), to_vec(self.ink.dimensions().into()))
    }
}
