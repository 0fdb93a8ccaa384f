//! Where a layout puts each panel, in a window of a given size.

use epaint::{Rect, Vec2, vec2};

use super::tree::{Edge, Extent, Layout, Panel};

const DIVIDER_PT: f32 = 1.0;

/// Tabs in one place.
pub(crate) struct Group {
    pub panels: Vec<Panel>,
    pub front: Panel,
    pub rect: Rect,
}

/// The line between the two parts of a split.
pub(crate) struct Divider {
    /// A panel from each part.
    pub between: [Panel; 2],
    pub edge: Edge,
    pub line: Rect,
    /// The room that the parts share.
    pub whole: Rect,
}

#[derive(Default)]
pub(crate) struct Placement {
    pub groups: Vec<Group>,
    pub dividers: Vec<Divider>,
}

impl Placement {
    /// Panels that are not `wanted` leave their room to their neighbours.
    pub(super) fn of(layout: &Layout, rect: Rect, wanted: &[Panel]) -> Self {
        let mut shown = layout.clone();
        for panel in Panel::ALL.into_iter().filter(|panel| !wanted.contains(panel)) {
            shown.hide(panel);
        }
        let mut placement = Self::default();
        placement.add(&shown, rect);
        placement
    }

    fn add(&mut self, layout: &Layout, rect: Rect) {
        match layout {
            Layout::Tabs { panels, front } => {
                self.groups.push(Group { panels: panels.clone(), front: *front, rect });
            }
            Layout::Split { edge, extent, side, rest } => {
                let axis = edge.axis();
                let whole_pt = rect.size()[axis];
                let least_pt = [least_size(side)[axis], least_size(rest)[axis]];
                let side_pt = side_length_pt(*extent, whole_pt, least_pt).round();
                let (side_rect, beyond) = cut(rect, *edge, side_pt);
                let (line, rest_rect) = cut(beyond, *edge, DIVIDER_PT);
                let between = [side.panels()[0], rest.panels()[0]];
                self.dividers.push(Divider { between, edge: *edge, line, whole: rect });
                self.add(rest, rest_rect);
                self.add(side, side_rect);
            }
        }
    }
}

/// In a window too small for both parts, they give up the same share of what they need.
fn side_length_pt(extent: Extent, whole_pt: f32, [side_least_pt, rest_least_pt]: [f32; 2]) -> f32 {
    if side_least_pt + rest_least_pt >= whole_pt {
        return whole_pt * side_least_pt / (side_least_pt + rest_least_pt);
    }
    let wanted_pt = match extent {
        Extent::Points(points) => points,
        Extent::Share(share) => share * whole_pt,
    };
    wanted_pt.min(whole_pt - rest_least_pt).max(side_least_pt)
}

/// The strip along an edge, and what is left.
pub(crate) fn cut(rect: Rect, edge: Edge, length_pt: f32) -> (Rect, Rect) {
    match edge {
        Edge::Left => rect.split_left_right_at_x(rect.left() + length_pt),
        Edge::Top => rect.split_top_bottom_at_y(rect.top() + length_pt),
        Edge::Right => {
            let (rest, strip) = rect.split_left_right_at_x(rect.right() - length_pt);
            (strip, rest)
        }
        Edge::Bottom => {
            let (rest, strip) = rect.split_top_bottom_at_y(rect.bottom() - length_pt);
            (strip, rest)
        }
    }
}

/// Below this, something in it cannot be used.
fn least_size(layout: &Layout) -> Vec2 {
    let of_panel = |panel: &Panel| match panel {
        Panel::Face => vec2(200.0, 150.0),
        Panel::Timeline => vec2(360.0, 150.0),
        Panel::Controls => vec2(350.0, 140.0),
        Panel::Clock => vec2(290.0, 160.0),
        Panel::Weights => vec2(290.0, 220.0),
        Panel::Lines => vec2(240.0, 140.0),
    };
    match layout {
        Layout::Tabs { panels, .. } => panels.iter().map(of_panel).fold(Vec2::ZERO, Vec2::max),
        Layout::Split { edge, side, rest, .. } => {
            let side = least_size(side);
            let rest = least_size(rest);
            let mut both = side.max(rest);
            both[edge.axis()] = (side + rest)[edge.axis()] + DIVIDER_PT;
            both
        }
    }
}

impl Divider {
    /// The length that the side would have if the line were dragged to a point.
    pub(crate) fn side_length_pt(&self, pointer: epaint::Pos2) -> f32 {
        match self.edge {
            Edge::Left => pointer.x - self.whole.left(),
            Edge::Right => self.whole.right() - pointer.x,
            Edge::Top => pointer.y - self.whole.top(),
            Edge::Bottom => self.whole.bottom() - pointer.y,
        }
    }
}
