//! Copying the selection, and pasting it at the playhead.

use super::key_lists::{self, other_side};
use super::{Selection, cues, moved_to};
use crate::channel::{Channel, ChannelKind};
use crate::engine::{ActingItem, EmotionCue, KeyCurve};
use crate::studio::Studio;
use crate::track::Clipping;

#[derive(Clone, Debug)]
pub(super) enum Copied {
    Blocks(Clipping),
    Keys(Vec<KeyCurve>),
    ActingItem(ActingItem),
    Emotion(EmotionCue),
}

impl Studio {
    pub(crate) fn can_copy_selection(&self) -> bool {
        use Selection::*;
        matches!(self.editor.selection, Blocks(_) | Keys(_) | ActingItem(_) | Emotion(_))
            && self.selected_span_s().is_some()
    }

    pub(super) fn copy_selection(&mut self) {
        if let Some(blocks) = self.selected_blocks() {
            self.editor.clipboard = Some(Copied::Blocks(self.line().track.copy(blocks)));
        } else if self.has_selected_keys() {
            self.editor.clipboard = Some(Copied::Keys(self.copied_keys()));
        } else if let Some(item) = self.selected_acting_item() {
            self.editor.clipboard = Some(Copied::ActingItem(item));
        } else if let Selection::Emotion(index) = self.editor.selection
            && let Some(cue) = self.line().inputs.cues.emotions.get(index)
        {
            self.editor.clipboard = Some(Copied::Emotion(cue.clone()));
        }
    }

    pub(super) fn paste_at_playhead(&mut self) {
        let start_s = self.snapped_s(self.playhead_s());
        match self.editor.clipboard.clone() {
            Some(Copied::Blocks(clipping)) => self.paste_blocks(clipping),
            Some(Copied::Keys(curves)) => self.paste_keys(curves),
            Some(Copied::ActingItem(item)) => self.place_acting_item(moved_to(item, start_s)),
            Some(Copied::Emotion(cue)) => self.place_emotion(cues::starting_at(cue, start_s)),
            None => {}
        }
    }

    /// The selected keys, as curves of their own.
    fn copied_keys(&self) -> Vec<KeyCurve> {
        let places = self.selected_keys();
        key_lists::keeping(self.key_curves(), |place, _| places.contains(&place))
    }

    /// They go to the channel that is shown, in the place of its keys there. Degrees and weights do not mix,
    /// so then they go back to their own channel.
    fn paste_keys(&mut self, mut pasted: Vec<KeyCurve>) {
        let Some(copied_s) = key_lists::span_s(&pasted, &key_lists::all_keys_of(&pasted, 0..pasted.len()))
        else {
            return;
        };
        let is_angle = |channel: &Channel| channel.kind() == ChannelKind::Angle;
        if is_angle(&pasted[0].channel) != is_angle(self.keyed_channel()) {
            self.show_channel(pasted[0].channel.clone());
        }
        let channel = self.keyed_channel().clone();
        let by_s = self.snapped_s(self.playhead_s()) - copied_s.start;
        let links_sides = self.editor.key_tool.style.links_sides;
        for curve in &mut pasted {
            let is_linked = curve.linked.is_some() || (links_sides && other_side(&curve.channel).is_none());
            curve.linked = if is_linked { other_side(&channel) } else { None };
            curve.channel = channel.clone();
            key_lists::change_keys(curve, |keys| {
                for key in keys {
                    key.time_s += by_s;
                }
            });
        }
        let old = self.key_curves();
        let covered_s = copied_s.start + by_s..=copied_s.end + by_s;
        let mut curves = key_lists::keeping(old, |place, key| {
            !(old[place.curve].changes(&channel) && covered_s.contains(&key.time_s))
        });
        let first = curves.len();
        curves.extend(pasted);
        let places = key_lists::all_keys_of(&curves, first..curves.len());
        self.set_key_curves(curves, places);
    }
}
