//! How one line is acted: its take, and what was changed by hand.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use super::item::{ActingItem, ItemKind};
use crate::engine::preset::{ActingStyle, PresetError, check_range};
use crate::order;

/// A time in which no item of one kind is generated.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClearedSpan {
    /// What is left out.
    pub kind: ItemKind,
    /// In the audio.
    pub start_s: f64,
    /// In the audio.
    pub end_s: f64,
}

/// A line's own say in its acting. Hand work is kept by its time in the audio, and not by what was
/// generated there, so it outlasts a new seed and a new analysis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LineActing {
    /// Another number gives another take. Different lines differ with the same number too.
    pub seed: u32,
    /// In place of the preset's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub style: Option<ActingStyle>,
    /// Scales every generated movement but the blinks. At 0 the line is not acted at all.
    pub amount: f64,
    /// Made or changed by hand. Each takes the place of those that would be generated under it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<ActingItem>,
    /// Where generated items were taken away.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cleared: Vec<ClearedSpan>,
}

impl Default for LineActing {
    fn default() -> Self {
        Self { seed: 0, style: None, amount: 1.0, items: Vec::new(), cleared: Vec::new() }
    }
}

impl LineActing {
    /// The amounts that may be stored.
    pub const AMOUNTS: RangeInclusive<f64> = 0.0..=2.0;

    /// Whether it leaves everything to the preset.
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// Whether an item was added, changed or taken away.
    pub fn has_hand_work(&self) -> bool {
        !self.items.is_empty() || !self.cleared.is_empty()
    }

    /// Whether an item that is played is one of [`Self::items`].
    pub fn is_by_hand(&self, item: &ActingItem) -> bool {
        self.place_of(item).is_some()
    }

    fn place_of(&self, item: &ActingItem) -> Option<usize> {
        self.items.iter().position(|own| own.clamped() == item.clamped())
    }

    /// Gives the item as it is kept, with its numbers in range.
    pub fn add(&mut self, item: ActingItem) -> ActingItem {
        let item = item.clamped();
        if !self.is_by_hand(&item) {
            let index = self.items.partition_point(|own| own.start_s <= item.start_s);
            self.items.insert(index, item);
        }
        item
    }

    /// Moves, resizes or changes an item, whether it was generated or not. Gives the new one as it is kept.
    pub fn replace(&mut self, old: &ActingItem, new: ActingItem) -> ActingItem {
        match self.place_of(old) {
            Some(index) => _ = self.items.remove(index),
            None => self.keep_clear(old.kind(), old.room_s()),
        }
        self.add(new)
    }

    /// Takes an item away, and lets no other be generated in its place.
    pub fn remove(&mut self, item: &ActingItem) {
        if let Some(index) = self.place_of(item) {
            self.items.remove(index);
        }
        self.keep_clear(item.kind(), item.room_s());
    }

    /// Takes away every item of a kind in a span, whatever the seed.
    pub fn clear(&mut self, kind: ItemKind, span_s: Range<f64>) {
        self.drop_items(kind, &span_s);
        self.keep_clear(kind, span_s);
    }

    /// Drops the hand work of a kind in a span, so that its items are generated again.
    pub fn restore(&mut self, kind: ItemKind, span_s: Range<f64>) {
        self.drop_items(kind, &span_s);
        let outside = |span: &ClearedSpan| {
            if span.kind != kind {
                return vec![*span];
            }
            let before = ClearedSpan { end_s: span.end_s.min(span_s.start), ..*span };
            let after = ClearedSpan { start_s: span.start_s.max(span_s.end), ..*span };
            [before, after].into_iter().filter(|part| part.start_s < part.end_s).collect()
        };
        self.cleared = self.cleared.iter().flat_map(outside).collect();
    }

    /// Moves the hand work with a change to the track's times, such as a ripple. Items keep their lengths.
    pub fn retime(&mut self, place: impl Fn(f64) -> f64) {
        for item in &mut self.items {
            let anchor_s = item.core_s().start;
            let by_s = place(anchor_s) - anchor_s;
            *item = ActingItem { start_s: item.start_s + by_s, end_s: item.end_s + by_s, ..*item }.clamped();
        }
        order::sort_by(&mut self.items, |a, b| a.start_s.total_cmp(&b.start_s));
        for span in &mut self.cleared {
            span.start_s = place(span.start_s);
            span.end_s = place(span.end_s).max(span.start_s);
        }
    }

    /// Names the first value that is out of range.
    pub fn check(&self) -> Result<(), PresetError> {
        check_range(|| "acting.amount".into(), self.amount, &Self::AMOUNTS)?;
        let invalid = |key: String, problem: &str| PresetError::Invalid { key, problem: problem.into() };
        let is_in_range = |item: &ActingItem| {
            let clamped = item.clamped();
            clamped.action == item.action && clamped.start_s == item.start_s && item.start_s < item.end_s
        };
        if let Some(index) = self.items.iter().position(|item| !is_in_range(item)) {
            let problem = "an item starts at 0 s or later, and before it ends; a closure goes from 0 to 1, \
                           a glance to 45° each way, and a nod or brows from -2 to 2";
            return Err(invalid(format!("acting.items[{index}]"), problem));
        }
        match self.cleared.iter().position(|span| !(span.start_s..=f64::MAX).contains(&span.end_s)) {
            Some(index) => Err(invalid(format!("acting.cleared[{index}]"), "it ends before it starts")),
            None => Ok(()),
        }
    }

    fn drop_items(&mut self, kind: ItemKind, span_s: &Range<f64>) {
        let is_inside = |core_s: Range<f64>| core_s.start <= span_s.end && core_s.end >= span_s.start;
        self.items.retain(|item| item.kind() != kind || !is_inside(item.core_s()));
    }

    /// Spans that touch become one.
    fn keep_clear(&mut self, kind: ItemKind, span_s: Range<f64>) {
        let mut joined =
            ClearedSpan { kind, start_s: span_s.start.max(0.0), end_s: span_s.end.min(ActingItem::LATEST_S) };
        if joined.start_s >= joined.end_s {
            return;
        }
        self.cleared.retain(|span| {
            let touches = span.kind == kind && span.start_s <= span_s.end && span.end_s >= span_s.start;
            if touches {
                joined.start_s = joined.start_s.min(span.start_s);
                joined.end_s = joined.end_s.max(span.end_s);
            }
            !touches
        });
        let index = self.cleared.partition_point(|span| span.start_s <= joined.start_s);
        self.cleared.insert(index, joined);
    }
}
