//! A blink, a glance or an accent: what shows on a lane, and can be changed by hand.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use crate::track::MAX_SECONDS;

/// A lane of items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ItemKind {
    /// See [`Action::Blink`].
    Blink,
    /// See [`Action::Glance`].
    Glance,
    /// See [`Action::Accent`].
    Accent,
}

impl ItemKind {
    /// All of them, in the order of their lanes.
    pub const ALL: [Self; 3] = [Self::Blink, Self::Glance, Self::Accent];

    /// Its name in the window.
    pub fn name(self) -> &'static str {
        ["Blink", "Glance", "Accent"][self as usize]
    }
}

/// What an item does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    /// The lids close fast and open slowly. A long one holds them shut.
    Blink {
        /// 1 shuts the eyes.
        closure: f32,
    },
    /// The eyes look away and back, and the head goes part of the way.
    Glance {
        /// To the character's left.
        left_deg: f32,
        /// Upwards.
        up_deg: f32,
    },
    /// The head and the brows mark a syllable, which lies in the middle of the item.
    Accent {
        /// 1 is a clear nod, and a negative one lifts the chin.
        nod: f32,
        /// 1 is a clear lift, and a negative one lowers the brows.
        brows: f32,
    },
}

impl Action {
    /// How far a glance may go each way.
    pub const GLANCE_DEG: RangeInclusive<f32> = -45.0..=45.0;
    /// The sizes of an accent's nod and brows.
    pub const ACCENT_SIZES: RangeInclusive<f32> = -2.0..=2.0;

    pub(super) fn clamped(self) -> Self {
        let within = |value: f32, range: RangeInclusive<f32>| {
            if value.is_nan() { 0.0 } else { value.clamp(*range.start(), *range.end()) }
        };
        match self {
            Self::Blink { closure } => Self::Blink { closure: within(closure, 0.0..=1.0) },
            Self::Glance { left_deg, up_deg } => Self::Glance {
                left_deg: within(left_deg, Self::GLANCE_DEG),
                up_deg: within(up_deg, Self::GLANCE_DEG),
            },
            Self::Accent { nod, brows } => Self::Accent {
                nod: within(nod, Self::ACCENT_SIZES),
                brows: within(brows, Self::ACCENT_SIZES),
            },
        }
    }
}

/// One thing that the face does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ActingItem {
    /// In the audio.
    pub start_s: f64,
    /// In the audio.
    pub end_s: f64,
    /// What it does.
    pub action: Action,
}

impl ActingItem {
    /// No item is shorter.
    pub const SHORTEST_S: f64 = 0.08;
    /// A minute past the longest audio.
    pub(super) const LATEST_S: f64 = MAX_SECONDS as f64 + 60.0;
    pub(super) const BLINK_S: f64 = 0.26;
    pub(super) const ACCENT_S: f64 = 0.7;

    /// A usual one of its kind.
    pub fn new(kind: ItemKind, start_s: f64) -> Self {
        let (length_s, action) = match kind {
            ItemKind::Blink => (Self::BLINK_S, Action::Blink { closure: 1.0 }),
            ItemKind::Glance => (1.0, Action::Glance { left_deg: 14.0, up_deg: -5.0 }),
            ItemKind::Accent => (Self::ACCENT_S, Action::Accent { nod: 1.0, brows: 1.0 }),
        };
        Self { start_s, end_s: start_s + length_s, action }
    }

    /// Its lane.
    pub fn kind(&self) -> ItemKind {
        match self.action {
            Action::Blink { .. } => ItemKind::Blink,
            Action::Glance { .. } => ItemKind::Glance,
            Action::Accent { .. } => ItemKind::Accent,
        }
    }

    /// From its start to its end.
    pub fn span_s(&self) -> Range<f64> {
        self.start_s..self.end_s
    }

    /// The nearest item with every number in its range.
    pub fn clamped(&self) -> Self {
        let start_s = if self.start_s.is_nan() { 0.0 } else { self.start_s.clamp(0.0, Self::LATEST_S) };
        let end_s = self.end_s.min(Self::LATEST_S).max(start_s + Self::SHORTEST_S);
        Self { start_s, end_s, action: self.action.clamped() }
    }

    /// The time by which it is in or out of a span. Neighbouring accents overlap, so theirs is the syllable.
    pub(super) fn core_s(&self) -> Range<f64> {
        let middle_s = self.start_s.midpoint(self.end_s);
        if self.kind() == ItemKind::Accent { middle_s..middle_s } else { self.span_s() }
    }

    /// Where no other of its kind is generated. Two blinks in quick succession would read as a flutter.
    pub(super) fn room_s(&self) -> Range<f64> {
        let margin_s = if self.kind() == ItemKind::Blink { 0.15 } else { 0.0 };
        self.start_s - margin_s..self.end_s + margin_s
    }
}
