//! What a kit has and lacks.

use super::{Family, Kit, Layout, Orientation, Stance, TileSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coverage {
    Present,
    /// The neutral family's tile shows, or a like shape.
    FallsBack,
    /// The body moves instead.
    Missing,
}

impl Coverage {
    pub const ALL: [Self; 3] = [Self::Present, Self::FallsBack, Self::Missing];

    pub fn name(self) -> &'static str {
        ["present", "falls back", "missing"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AuditRow {
    pub orientation: Orientation,
    pub family: Family,
    pub set: TileSet,
    /// Each of the set's shapes, and the tile that shows for it.
    pub shapes: Vec<(&'static str, Coverage, Option<usize>)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Audit {
    /// Every orientation that can have a mouth, by every family.
    pub rows: Vec<AuditRow>,
    /// Poses that may show a mouth but have no anchor, by index.
    pub unanchored: Vec<usize>,
    /// Poses of which nothing says which way they face.
    pub unoriented: Vec<usize>,
}

impl Audit {
    pub fn new(kit: &Kit, layout: &Layout) -> Self {
        let orientations =
            Orientation::ALL.into_iter().filter(|&orientation| orientation != Orientation::Back);
        let poses = || 0..kit.poses.len();
        let needs_anchor = |&pose: &usize| {
            kit.facing(layout, pose) != Some(Orientation::Back) && kit.lacks_anchor(layout, pose)
        };
        Self {
            rows: orientations
                .flat_map(|facing| Family::ALL.map(|family| row(kit, layout, facing, family)))
                .collect(),
            unanchored: poses().filter(needs_anchor).collect(),
            unoriented: poses().filter(|&pose| kit.facing(layout, pose).is_none()).collect(),
        }
    }
}

fn row(kit: &Kit, layout: &Layout, orientation: Orientation, family: Family) -> AuditRow {
    let stance = Stance::bare(orientation, family);
    let own_set = kit.mouths_for(stance).next().map(|mouths| mouths.set);
    let set = own_set.or_else(|| kit.sets().next()).unwrap_or(TileSet::FiveShapes);
    let shapes = set.shapes().map(|shape| {
        let viseme =
            crate::track::Viseme::ALL.into_iter().find(|&viseme| layout.shape_for(set, viseme) == shape);
        let tile = kit.tile(stance, |other| match viseme {
            _ if other == set => shape,
            viseme => viseme.map_or("", |viseme| layout.shape_for(other, viseme)),
        });
        let is_drawn =
            kit.mouths.get(&(orientation, family)).is_some_and(|own| own.tiles.contains_key(shape));
        let otherwise = if tile.is_some() { Coverage::FallsBack } else { Coverage::Missing };
        (shape, if is_drawn { Coverage::Present } else { otherwise }, tile)
    });
    AuditRow { orientation, family, set, shapes: shapes.collect() }
}
