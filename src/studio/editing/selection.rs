//! What is selected on the timeline, and what can be done to a selection of any kind.

use std::ops::Range;

use super::{KeyPlaces, moved_to};
use crate::engine::{ActingItem, ItemKind, Layer};
use crate::studio::Studio;

/// How far a nudge goes when snapping is off.
const NUDGE_S: f64 = 0.005;
/// A cue or a key is played with this much before and after it, to show how it comes and goes.
const PLAYED_MARGIN_S: f64 = 0.4;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Selection {
    #[default]
    Nothing,
    Blocks(Range<usize>),
    Emotion(usize),
    Pose(usize),
    Keys(KeyPlaces),
    ActingItem(ActingItem),
    /// A stretch of one lane of acting.
    ActingSpan(ItemKind, Range<f64>),
    /// The curves on a layer.
    Take(Layer),
}

impl Studio {
    pub(super) fn select(&mut self, selection: Selection) {
        if !matches!(selection, Selection::Keys(_) | Selection::Take(_)) {
            self.show_line_editor();
        }
        self.editor.selection = selection;
        self.editor.problem = None;
    }

    pub(crate) fn has_selected_keys(&self) -> bool {
        !self.selected_keys().is_empty()
    }

    /// Whether something is selected that is not a block, such as a cue or a key.
    pub(crate) fn has_selected_item(&self) -> bool {
        self.selected_blocks().is_none() && self.selected_span_s().is_some()
    }

    /// The time of whatever is selected. That of a single key or a pose has no length.
    pub(crate) fn selected_span_s(&self) -> Option<Range<f64>> {
        let cues = &self.line().inputs.cues;
        match self.editor.selection {
            Selection::Nothing => None,
            Selection::Blocks(_) => self.selected_blocks_s(),
            Selection::Emotion(index) => cues.emotions.get(index).map(|cue| cue.start_s..cue.end_s),
            Selection::Pose(index) => cues.poses.get(index).map(|cue| cue.start_s..cue.start_s),
            Selection::Keys(_) => self.selected_keys_s(),
            Selection::ActingItem(_) => self.selected_acting_item().map(|item| item.span_s()),
            Selection::ActingSpan(_, ref span_s) => Some(span_s.clone()),
            Selection::Take(layer) => self.take_on(layer).map(|take| take.in_audio_s(take.used_s())),
        }
    }

    pub(super) fn select_neighbour(&mut self, forward: bool) {
        let time_s = match self.selected_acting_item() {
            Some(item) => self.select_neighbouring_item(item, forward),
            None if self.has_selected_keys() => self.select_neighbouring_key(forward),
            None => return self.select_neighbouring_block(forward),
        };
        if let Some(time_s) = time_s {
            self.go_to(time_s);
        }
    }

    pub(super) fn play_selection(&mut self) {
        self.preview.release_pose();
        let margin_s = if self.has_selected_item() { PLAYED_MARGIN_S } else { 0.0 };
        if let Some(span_s) = self.selected_span_s() {
            self.sound
                .playback
                .play_span((span_s.start - margin_s).max(0.0)..span_s.end + margin_s, self.now);
        }
    }

    pub(super) fn nudge(&mut self, later: bool) {
        let Some(span_s) = self.selected_span_s() else { return };
        let step_s = if self.editor.snap { 1.0 / self.face_choice().fps } else { NUDGE_S };
        let to_s = if later { span_s.start + step_s } else { span_s.start - step_s };
        match self.editor.selection.clone() {
            Selection::Nothing | Selection::ActingSpan(..) => {}
            Selection::ActingItem(item) => self.change_acting_item(moved_to(item, self.snapped_s(to_s))),
            Selection::Take(layer) => self.move_take(layer, self.snapped_s(to_s)),
            Selection::Blocks(blocks) => self.drag_start_to(blocks.start, to_s, true),
            Selection::Emotion(index) => self.move_emotion(index, to_s),
            Selection::Pose(index) => self.move_pose(index, to_s),
            Selection::Keys(_) => self.move_keys_to(to_s),
        }
        self.editor.end_drag();
    }

    pub(super) fn delete_selection(&mut self) {
        if self.selected_span_s().is_none() {
            return;
        }
        match self.editor.selection {
            Selection::Nothing => {}
            Selection::Blocks(_) => self.delete_blocks(),
            Selection::Emotion(index) => self.delete_cue(|cues| cues.remove_emotion(index)),
            Selection::Pose(index) => self.delete_cue(|cues| _ = cues.poses.remove(index)),
            Selection::Keys(_) => self.delete_keys(),
            Selection::ActingItem(item) => self.delete_acting_item(item),
            Selection::ActingSpan(kind, _) => self.clear_acting(kind),
            Selection::Take(layer) => self.remove_take(layer),
        }
    }
}
