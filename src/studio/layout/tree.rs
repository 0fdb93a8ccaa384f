//! How a workspace's panels share the window, and the changes that a user can make to that.

use serde::{Deserialize, Serialize};

/// The share of its neighbour's room that a newly docked panel takes.
const DOCKED_SHARE: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Panel {
    Face,
    Timeline,
    Controls,
    Clock,
    Weights,
    Lines,
}

impl Panel {
    pub const ALL: [Self; 6] =
        [Self::Face, Self::Timeline, Self::Controls, Self::Clock, Self::Weights, Self::Lines];

    pub fn name(self) -> &'static str {
        match self {
            Self::Face => "Face",
            Self::Timeline => "Timeline",
            Self::Controls => "Controls",
            Self::Clock => "Clock",
            Self::Weights => "Weights",
            Self::Lines => "Lines",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edge {
    Left,
    Right,
    Top,
    Bottom,
}

impl Edge {
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Top, Self::Bottom];

    /// The axis along which room is shared at this edge: 0 for x, and 1 for y.
    pub(crate) fn axis(self) -> usize {
        usize::from(matches!(self, Self::Top | Self::Bottom))
    }
}

/// Controls keep their width as the window grows, while pictures grow with it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Extent {
    Points(f32),
    Share(f32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Layout {
    /// Panels in one place, of which the one in front shows.
    Tabs { panels: Vec<Panel>, front: Panel },
    /// `side` lies along one edge of `rest`.
    Split { edge: Edge, extent: Extent, side: Box<Layout>, rest: Box<Layout> },
}

impl From<Panel> for Layout {
    fn from(panel: Panel) -> Self {
        Self::Tabs { panels: vec![panel], front: panel }
    }
}

impl Layout {
    pub(super) fn with(self, edge: Edge, extent: Extent, side: impl Into<Self>) -> Self {
        Self::Split { edge, extent, side: Box::new(side.into()), rest: Box::new(self) }
    }

    pub(super) fn panels(&self) -> Vec<Panel> {
        match self {
            Self::Tabs { panels, .. } => panels.clone(),
            Self::Split { side, rest, .. } => [side.panels(), rest.panels()].concat(),
        }
    }

    /// Whether each panel has at most one place, and each place a panel in front. A stored layout may not.
    pub(super) fn is_sound(&self) -> bool {
        match self {
            Self::Tabs { panels, front } => {
                let is_new = |(index, panel)| !panels[..index].contains(panel);
                panels.contains(front) && panels.iter().enumerate().all(is_new)
            }
            Self::Split { side, rest, .. } => {
                let taken = rest.panels();
                side.is_sound() && rest.is_sound() && !side.panels().iter().any(|panel| taken.contains(panel))
            }
        }
    }

    /// The tabs that hold a panel.
    fn tabs_of(&mut self, panel: Panel) -> Option<&mut Self> {
        match self {
            Self::Tabs { panels, .. } if !panels.contains(&panel) => None,
            Self::Tabs { .. } => Some(self),
            Self::Split { side, rest, .. } => side.tabs_of(panel).or_else(|| rest.tabs_of(panel)),
        }
    }

    /// `None` if no other panel is left.
    fn without(&self, panel: Panel) -> Option<Self> {
        match self {
            Self::Tabs { panels, front } => {
                let panels = Vec::from_iter(panels.iter().copied().filter(|&other| other != panel));
                let front = if *front == panel { *panels.first()? } else { *front };
                Some(Self::Tabs { panels, front })
            }
            Self::Split { edge, extent, side, rest } => match (side.without(panel), rest.without(panel)) {
                (Some(side), Some(rest)) => Some(rest.with(*edge, *extent, side)),
                (side, rest) => side.or(rest),
            },
        }
    }

    /// The last panel stays.
    pub(super) fn hide(&mut self, panel: Panel) {
        if let Some(smaller) = self.without(panel) {
            *self = smaller;
        }
    }

    /// Brings a panel to the front. One that has no place gets one along an edge of the window.
    pub(super) fn show(&mut self, panel: Panel) {
        if let Some(Self::Tabs { front, .. }) = self.tabs_of(panel) {
            *front = panel;
            return;
        }
        let (edge, extent) = match panel {
            Panel::Face => (Edge::Left, Extent::Share(DOCKED_SHARE)),
            Panel::Lines => (Edge::Left, Extent::Points(320.0)),
            Panel::Timeline => (Edge::Bottom, Extent::Share(0.3)),
            Panel::Controls => (Edge::Right, Extent::Points(370.0)),
            Panel::Clock | Panel::Weights => (Edge::Right, Extent::Points(300.0)),
        };
        *self = self.clone().with(edge, extent, panel);
    }

    /// Moves a panel to an edge of another or, with no edge, among its tabs.
    pub(super) fn dock(&mut self, panel: Panel, beside: Panel, edge: Option<Edge>) {
        let Some(mut moved) = self.without(panel) else { return };
        let Some(place) = moved.tabs_of(beside) else { return };
        if let Some(edge) = edge {
            *place = place.clone().with(edge, Extent::Share(DOCKED_SHARE), panel);
        } else if let Self::Tabs { panels, front } = place {
            panels.push(panel);
            *front = panel;
        }
        *self = moved;
    }

    /// Gives a new length to the side of the split that parts two panels.
    pub(super) fn resize(&mut self, between: [Panel; 2], side_pt: f32, whole_pt: f32) {
        let Self::Split { extent, side, rest, .. } = self else { return };
        match between.map(|panel| side.panels().contains(&panel)) {
            [true, true] => side.resize(between, side_pt, whole_pt),
            [false, false] => rest.resize(between, side_pt, whole_pt),
            _ => match extent {
                Extent::Points(points) => *points = side_pt,
                Extent::Share(share) => *share = side_pt / whole_pt.max(1.0),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use epaint::{Rect, pos2};

    use super::super::{Placement, usual};
    use super::*;
    use crate::studio::Workspace;

    #[test]
    fn any_changes_leave_each_panel_one_place_inside_the_window() {
        let window = Rect::from_min_max(pos2(0.0, 30.0), pos2(1280.0, 700.0));
        let mut random = fastrand::Rng::with_seed(1);
        for workspace in Workspace::ALL {
            let mut layout = usual::layout(workspace);
            for _ in 0..300 {
                let [panel, other] = [(); 2].map(|()| random.choice(Panel::ALL).unwrap());
                let before = layout.panels();
                match random.u8(..4) {
                    0 => layout.hide(panel),
                    1 => layout.show(panel),
                    2 => layout.resize([panel, other], 3000.0 * random.f32() - 1000.0, 1000.0),
                    _ => layout.dock(panel, other, Edge::ALL.get(random.usize(..5)).copied()),
                }
                assert!(layout.is_sound(), "{layout:?}");
                assert!(before.iter().all(|kept| *kept == panel || layout.panels().contains(kept)));

                let groups = Placement::of(&layout, window, &Panel::ALL).groups;
                assert_eq!(
                    groups.iter().map(|group| group.panels.len()).sum::<usize>(),
                    layout.panels().len()
                );
                for (index, group) in groups.iter().enumerate() {
                    assert!(
                        window.contains_rect(group.rect) && group.rect.size().min_elem() > 60.0,
                        "{layout:?}"
                    );
                    assert!(groups[..index].iter().all(|other| !other.rect.intersects(group.rect)));
                }
            }
        }
    }
}
