//! Editing the emotion lane and the pose lane.

use std::ops::Range;

use super::Selection;
use crate::engine::{Cues, EmotionCue, Expression, PoseCue};
use crate::project::LineEdit;
use crate::studio::Studio;
use crate::track::SmolStr;

const USUAL_EMOTION_S: f64 = 1.0;

pub(super) fn starting_at(cue: EmotionCue, start_s: f64) -> EmotionCue {
    EmotionCue { start_s, end_s: start_s + (cue.end_s - cue.start_s), ..cue }
}

impl Studio {
    fn change_cues<T>(&mut self, change: impl FnOnce(&mut Cues) -> T) -> T {
        let mut cues = self.line().inputs.cues.clone();
        let result = change(&mut cues);
        self.project.apply(self.line_edit(LineEdit::SetCues(cues)));
        result
    }

    pub(super) fn delete_cue(&mut self, remove: impl FnOnce(&mut Cues)) {
        self.editor.selection = Selection::Nothing;
        self.change_cues(remove);
    }

    pub(super) fn add_emotion(&mut self, expression: Expression, at_s: Option<f64>) {
        let from = |start_s: f64| start_s..start_s + USUAL_EMOTION_S;
        let span_s = at_s.map(from).or(self.selected_blocks_s()).unwrap_or(from(self.playhead_s()));
        let cue = EmotionCue {
            start_s: span_s.start.max(0.0),
            end_s: span_s.end,
            expression,
            ..EmotionCue::default()
        };
        if cue.presence(self.playhead_s()) < 1.0 {
            self.show_moment(cue.start_s.midpoint(cue.end_s));
        }
        self.place_emotion(cue);
    }

    pub(super) fn place_emotion(&mut self, cue: EmotionCue) {
        self.editor.selection = Selection::Emotion(self.change_cues(|cues| cues.add_emotion(cue)));
        self.show_selection_controls();
    }

    pub(super) fn set_emotion(&mut self, index: usize, cue: EmotionCue) {
        self.editor.selection = Selection::Emotion(self.change_cues(|cues| cues.set_emotion(index, cue)));
    }

    pub(super) fn drag_emotion(&mut self, index: usize, span_s: Range<f64>) {
        let origin = self.drag_origin();
        let Some(cue) = origin.inputs.cues.emotions.get(index).cloned() else { return };
        let index = self.change_cues(|cues| {
            cues.clone_from(&origin.inputs.cues);
            cues.set_emotion(index, EmotionCue { start_s: span_s.start, end_s: span_s.end, ..cue })
        });
        self.editor.selection = Selection::Emotion(index);
    }

    pub(super) fn move_emotion(&mut self, index: usize, to_s: f64) {
        let Some(cue) = self.line().inputs.cues.emotions.get(index).cloned() else { return };
        self.set_emotion(index, starting_at(cue, self.snapped_s(to_s).max(0.0)));
    }

    pub(super) fn add_pose(&mut self, pose: SmolStr, at_s: f64) {
        let cue = PoseCue { start_s: self.snapped_s(at_s), pose };
        self.editor.selection = Selection::Pose(self.change_cues(|cues| cues.add_pose(cue)));
    }

    pub(super) fn move_pose(&mut self, index: usize, to_s: f64) {
        let to_s = self.snapped_s(to_s);
        self.change_cues(|cues| cues.move_pose(index, to_s));
    }
}
