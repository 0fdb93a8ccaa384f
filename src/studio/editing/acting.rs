//! Directing a line's acting: its take, and its blinks, glances and accents.

use std::ops::Range;

use super::Selection;
use crate::engine::preset::ActingStyle;
use crate::engine::{ActingItem, Action, ItemKind, LineActing};
use crate::studio::Studio;

/// The undo menu's name for all that is done on the lanes.
const ITEM_LABEL: &str = "acting edit";
/// How far away the next item of a lane is looked for.
const NEIGHBOUR_REACH_S: f64 = 120.0;
/// A glance that was asked for must read on any face, so it is larger than most that are generated.
const CLEAR_GLANCE: Action = Action::Glance { left_deg: 25.0, up_deg: -6.0 };

pub enum ActingCommand {
    /// At a time, or else over the selection or at the playhead. The new item is selected.
    Add(ItemKind, Option<f64>),
    /// Puts this in the place of the selected item.
    Change(ActingItem),
    /// Gives a new span to an item, as it was when the drag began.
    Drag(ActingItem, Range<f64>),
    /// Takes away all of a kind over the selection, and lets none be generated there.
    Clear(ItemKind),
    /// Drops the hand work of a kind over the selection, so that its items are generated again.
    Restore(ItemKind),
    /// Drops all the line's hand work on its acting.
    RestoreAll,
    /// Goes on to the next seed.
    AnotherTake,
    SetSeed(u32),
    /// `None` is the character's own.
    SetStyle(Option<ActingStyle>),
    SetAmount(f64),
}

/// When an item shows most. Lids close faster than they open.
pub(crate) fn clearest_s(item: &ActingItem) -> f64 {
    let share = if item.kind() == ItemKind::Blink { 0.32 } else { 0.5 };
    item.start_s + share * (item.end_s - item.start_s)
}

/// The same item, starting at another time.
pub(crate) fn moved_to(item: ActingItem, start_s: f64) -> ActingItem {
    let start_s = start_s.max(0.0);
    ActingItem { start_s, end_s: start_s + (item.end_s - item.start_s), ..item }
}

impl Studio {
    pub(super) fn apply_to_acting(&mut self, command: ActingCommand) {
        match command {
            ActingCommand::Add(kind, at_s) => self.add_acting_item(kind, at_s),
            ActingCommand::Change(item) => self.change_acting_item(item),
            ActingCommand::Drag(taken, span_s) => self.drag_acting_item(taken, span_s),
            ActingCommand::Clear(kind) => self.clear_acting(kind),
            ActingCommand::Restore(kind) => {
                if let Some(span_s) = self.selected_stretch_s() {
                    self.change_acting(|acting| acting.restore(kind, span_s));
                }
            }
            ActingCommand::RestoreAll => self.change_inputs("removal of acting edits", |inputs| {
                inputs.acting.items.clear();
                inputs.acting.cleared.clear();
            }),
            ActingCommand::AnotherTake => self.set_seed(self.line().inputs.acting.seed.wrapping_add(1)),
            ActingCommand::SetSeed(seed) => self.set_seed(seed),
            ActingCommand::SetStyle(style) => {
                self.change_inputs("acting style", |inputs| inputs.acting.style = style)
            }
            ActingCommand::SetAmount(amount) => {
                let amount = amount.clamp(*LineActing::AMOUNTS.start(), *LineActing::AMOUNTS.end());
                self.change_inputs("acting amount", |inputs| inputs.acting.amount = amount);
            }
        }
    }

    /// Why the line has no acting at all, if so.
    pub(crate) fn why_unacted(&self) -> Option<&'static str> {
        if self.preset().engine_compatible {
            Some("The documented engines do not act. Turn Engine-compatible off, under Tune.")
        } else if !self.preset().acting.enabled {
            Some("This character's preset does not act. Turn acting on, under Act.")
        } else if self.line().inputs.acting.amount == 0.0 {
            Some("This line's acting amount is 0")
        } else {
            None
        }
    }

    /// Why items of a kind would not show, if so.
    pub(crate) fn why_lane_is_off(&self, kind: ItemKind) -> Option<&'static str> {
        let amounts = &self.preset().acting;
        let part_is_off = match kind {
            ItemKind::Blink if amounts.blinks == 0.0 => Some("The character's blinks are at 0"),
            ItemKind::Glance if amounts.gaze == 0.0 => Some("The character's gaze is at 0"),
            ItemKind::Accent if amounts.nods + amounts.brows == 0.0 => {
                Some("The character's nods and brows are at 0")
            }
            _ => None,
        };
        self.why_unacted().or(part_is_off)
    }

    /// The selected blink, glance or accent, if it still exists.
    pub fn selected_acting_item(&self) -> Option<ActingItem> {
        let Selection::ActingItem(item) = self.editor.selection else { return None };
        let exists = self.line().inputs.acting.is_by_hand(&item)
            || self.preview.evaluator().acting_items(item.kind(), item.span_s()).any(|played| played == item);
        exists.then_some(item)
    }

    /// The selection's time, if it has a length.
    pub(crate) fn selected_stretch_s(&self) -> Option<Range<f64>> {
        self.selected_span_s().filter(|span_s| span_s.start < span_s.end)
    }

    fn set_seed(&mut self, seed: u32) {
        self.change_inputs("another take", |inputs| inputs.acting.seed = seed);
    }

    fn change_acting<T>(&mut self, change: impl FnOnce(&mut LineActing) -> T) -> T {
        self.change_inputs(ITEM_LABEL, |inputs| change(&mut inputs.acting))
    }

    pub(super) fn clear_acting(&mut self, kind: ItemKind) {
        if let Some(span_s) = self.selected_stretch_s() {
            self.change_acting(|acting| acting.clear(kind, span_s));
            self.show_directing();
        }
    }

    /// A glance lasts as long as the selection. A blink or an accent keeps its usual length, in the middle of it.
    fn add_acting_item(&mut self, kind: ItemKind, at_s: Option<f64>) {
        let mut usual = ActingItem::new(kind, 0.0);
        if kind == ItemKind::Glance {
            usual.action = CLEAR_GLANCE;
        }
        let clearest_at = |time_s: f64| moved_to(usual, self.snapped_s(time_s - clearest_s(&usual)));
        let marked_s = match self.editor.selection {
            Selection::Blocks(_) | Selection::ActingSpan(..) => self.selected_stretch_s(),
            _ => None,
        };
        let item = match (at_s, marked_s) {
            (Some(at_s), _) => clearest_at(at_s),
            (None, Some(Range { start, end })) if kind == ItemKind::Glance => {
                ActingItem { start_s: start, end_s: end, ..usual }
            }
            (None, Some(span_s)) => clearest_at(span_s.start.midpoint(span_s.end)),
            (None, None) => clearest_at(self.playhead_s()),
        };
        self.place_acting_item(item);
        self.show_moment(clearest_s(&item));
    }

    pub(super) fn place_acting_item(&mut self, item: ActingItem) {
        self.editor.selection = Selection::ActingItem(self.change_acting(|acting| acting.add(item)));
        self.show_directing();
    }

    pub(super) fn change_acting_item(&mut self, new: ActingItem) {
        let Some(old) = self.selected_acting_item().filter(|&old| old != new) else { return };
        self.editor.selection = Selection::ActingItem(self.change_acting(|acting| acting.replace(&old, new)));
        if old.action != new.action && !new.span_s().contains(&self.playhead_s()) {
            self.show_moment(clearest_s(&new));
        }
    }

    /// Each step is made from the drag's start, so passing over another item leaves that as it was.
    fn drag_acting_item(&mut self, taken: ActingItem, span_s: Range<f64>) {
        let origin = self.drag_origin();
        let dragged = ActingItem { start_s: span_s.start, end_s: span_s.end, ..taken };
        let kept = self.change_acting(|acting| {
            acting.clone_from(&origin.inputs.acting);
            if dragged == taken { taken } else { acting.replace(&taken, dragged) }
        });
        self.editor.selection = Selection::ActingItem(kept);
    }

    pub(super) fn delete_acting_item(&mut self, item: ActingItem) {
        self.editor.selection = Selection::Nothing;
        self.change_acting(|acting| acting.remove(&item));
    }

    /// Selects the next or the previous item on its lane, and says when that shows most.
    pub(super) fn select_neighbouring_item(&mut self, from: ActingItem, forward: bool) -> Option<f64> {
        let items = |span_s| self.preview.evaluator().acting_items(from.kind(), span_s);
        let found = if forward {
            items(from.start_s..from.start_s + NEIGHBOUR_REACH_S).find(|item| item.start_s > from.start_s)
        } else {
            let earlier = items(from.start_s - NEIGHBOUR_REACH_S..from.start_s);
            earlier.filter(|item| item.start_s < from.start_s).last()
        }?;
        self.editor.selection = Selection::ActingItem(found);
        Some(clearest_s(&found))
    }
}
