//! Editing the line's track: the selection, and what keys and drags do to it.

use std::ops::Range;
use std::sync::Arc;

use super::{Level, Studio};
use crate::engine::{EmotionCue, Expression, PoseCue, Problem, problems};
use crate::project::Command;
use crate::track::{Clipping, SmolStr, Track, TrackEdit};

/// How far a nudge goes when snapping is off.
const NUDGE_S: f64 = 0.005;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Selection {
    #[default]
    Nothing,
    Blocks(Range<usize>),
    Emotion(usize),
    Pose(usize),
}

#[derive(Debug, Default)]
pub struct Editor {
    pub selection: Selection,
    /// Moving a boundary takes all that follows along.
    pub ripple: bool,
    /// To the character's frame rate.
    pub snap: bool,
    /// The problem that was last jumped to.
    pub problem: Option<Problem>,
    clipboard: Option<Clipping>,
    /// The track as it was when a drag began, so that squeezing a block and coming back loses nothing.
    drag_origin: Option<Arc<Track>>,
}

impl Editor {
    pub fn has_copied(&self) -> bool {
        self.clipboard.is_some()
    }

    pub(super) fn end_drag(&mut self) {
        self.drag_origin = None;
    }
}

impl Studio {
    pub fn playhead_s(&self) -> f64 {
        self.sound.player.position().audible_s
    }

    /// The selected blocks, as far as they still exist.
    pub fn selected_blocks(&self) -> Option<Range<usize>> {
        let Selection::Blocks(blocks) = &self.editor.selection else { return None };
        Some(blocks.start..blocks.end.min(self.line().track.events().len()))
            .filter(|blocks| !blocks.is_empty())
    }

    pub fn selected_span_s(&self) -> Option<Range<f64>> {
        let (line, end_s) = (self.line(), self.duration_s());
        match self.editor.selection {
            Selection::Emotion(index) => {
                line.inputs.cues.emotions.get(index).map(|cue| cue.start_s..cue.end_s)
            }
            _ => self.selected_blocks().map(|blocks| {
                line.event_span(blocks.start, end_s).start..line.event_span(blocks.end - 1, end_s).end
            }),
        }
    }

    /// With `extend`, the selection grows to include them.
    pub fn select_blocks(&mut self, blocks: Range<usize>, extend: bool) {
        let old = self.selected_blocks().filter(|_| extend).unwrap_or(blocks.clone());
        (self.editor.selection, self.editor.problem) =
            (Selection::Blocks(old.start.min(blocks.start)..old.end.max(blocks.end)), None);
    }

    /// Selects the next or the previous block, and moves the playhead to it.
    pub fn select_neighbour(&mut self, forward: bool) {
        let at_playhead = self.line().event_at(self.playhead_s()).unwrap_or(0);
        let wanted = self
            .selected_blocks()
            .map_or(at_playhead, |blocks| if forward { blocks.end } else { blocks.start.saturating_sub(1) });
        if wanted < self.line().track.events().len() {
            self.select_blocks(wanted..wanted + 1, false);
            self.show_selection();
        }
    }

    fn show_selection(&mut self) {
        self.selected_span_s()
            .into_iter()
            .for_each(|span_s| self.go_to(span_s.start.midpoint(span_s.end.min(span_s.start + 0.4))));
    }

    pub fn play_selection(&mut self) {
        self.preview.switches.held = None;
        self.selected_span_s().into_iter().for_each(|span_s| self.sound.player.play_span(span_s, self.now));
    }

    /// A time in the audio, on a frame if snapping is on.
    pub fn snapped_s(&self, audio_s: f64) -> f64 {
        let fps = self.document().character.fps;
        if self.editor.snap { (audio_s * fps).round() / fps } else { audio_s }
    }

    /// An edit that may be part of a longer gesture. A drag's edits are each measured from its start.
    pub fn edit_track(&mut self, edit: &TrackEdit) {
        let mut track = Track::clone(self.editor.drag_origin.as_ref().unwrap_or(&self.line().track));
        track.edit(edit);
        self.edit(Command::EditTrack(edit.label(), track.into()));
    }

    /// Does nothing with no blocks selected.
    pub fn edit_selection(&mut self, edit: impl FnOnce(Range<usize>) -> TrackEdit) {
        let Some(blocks) = self.selected_blocks() else { return };
        let count = self.line().track.events().len();
        self.edit_track(&edit(blocks.clone()));
        self.editor.selection =
            Selection::Blocks(blocks.start..blocks.end + self.line().track.events().len() - count);
    }

    /// Puts the start of block `index` at a time; `with_selection` takes the selected blocks along.
    pub fn drag_start_to(&mut self, index: usize, audio_s: f64, with_selection: bool) {
        let (track, to) = (self.line().track.clone(), self.line().sample_at(self.snapped_s(audio_s)));
        let Some(from) =
            self.editor.drag_origin.get_or_insert(track).events().get(index).map(|event| event.sample)
        else {
            return;
        };
        let (by, ripple) = (to as i64 - from as i64, self.editor.ripple);
        self.edit_track(&match self.selected_blocks().filter(|_| with_selection && !ripple) {
            Some(blocks) => TrackEdit::Move { blocks, by },
            None => TrackEdit::MoveBoundary { index, by, ripple },
        });
    }

    /// Moves the selection by a frame, or by 5 ms when snapping is off.
    pub fn nudge(&mut self, direction: f64) {
        let Some((blocks, span_s)) = self.selected_blocks().zip(self.selected_span_s()) else { return };
        let step_s = if self.editor.snap { 1.0 / self.document().character.fps } else { NUDGE_S };
        self.drag_start_to(blocks.start, span_s.start + direction * step_s, true);
        self.editor.end_drag();
    }

    fn playhead_sample(&self) -> u64 {
        self.line().sample_at(self.snapped_s(self.playhead_s()))
    }

    /// Selects the second half.
    pub fn split_at_playhead(&mut self) {
        let at = self.playhead_sample();
        self.edit_track(&TrackEdit::Split { at });
        let blocks = self.line().track.blocks_in(&(at..at));
        self.select_blocks(blocks.start..blocks.start + 1, false);
    }

    /// One block alone is merged with the next.
    pub fn merge_selection(&mut self) {
        if let Some(blocks) = self.selected_blocks() {
            self.edit_track(&TrackEdit::Merge(blocks.start..blocks.end.max(blocks.start + 2)));
            self.select_blocks(blocks.start..blocks.start + 1, false);
        }
    }

    pub fn delete_selection(&mut self) {
        let mut cues = self.line().inputs.cues.clone();
        match self.editor.selection {
            Selection::Emotion(index) if index < cues.emotions.len() => _ = cues.emotions.remove(index),
            Selection::Pose(index) if index < cues.poses.len() => _ = cues.poses.remove(index),
            _ => return self.edit_selection(TrackEdit::Delete),
        }
        self.editor.selection = Selection::Nothing;
        self.edit(Command::SetCues(cues));
    }

    pub fn copy_selection(&mut self) {
        self.editor.clipboard = self
            .selected_blocks()
            .map(|blocks| self.line().track.copy(blocks))
            .or(self.editor.clipboard.take());
    }

    pub fn paste_at_playhead(&mut self) {
        let Some(clipping) = self.editor.clipboard.clone() else { return };
        let (at, count) = (self.playhead_sample(), clipping.block_count());
        self.edit_track(&TrackEdit::Paste { at, clipping });
        let first = self.line().track.blocks_in(&(at..at)).start;
        self.select_blocks(first..first + count, false);
    }

    /// Over the selected blocks, or else for a second from a time.
    pub fn add_emotion(&mut self, expression: Expression, at_s: Option<f64>) {
        let from = |start_s: f64| start_s..start_s + 1.0;
        let span_s = at_s
            .map(from)
            .or(self.selected_blocks().and(self.selected_span_s()))
            .unwrap_or(from(self.playhead_s()));
        let mut cues = self.line().inputs.cues.clone();
        let cue = EmotionCue {
            start_s: span_s.start.max(0.0),
            end_s: span_s.end,
            expression,
            ..EmotionCue::default()
        };
        self.editor.selection = Selection::Emotion(cues.add_emotion(cue));
        self.edit(Command::SetCues(cues));
    }

    pub fn set_emotion(&mut self, index: usize, cue: EmotionCue) {
        let mut cues = self.line().inputs.cues.clone();
        cues.set_emotion(index, cue);
        self.edit(Command::SetCues(cues));
    }

    pub fn add_pose(&mut self, pose: SmolStr, at_s: f64) {
        let mut cues = self.line().inputs.cues.clone();
        self.editor.selection =
            Selection::Pose(cues.add_pose(PoseCue { start_s: self.snapped_s(at_s), pose }));
        self.edit(Command::SetCues(cues));
    }

    pub fn move_pose(&mut self, index: usize, to_s: f64) {
        let mut cues = self.line().inputs.cues.clone();
        cues.move_pose(index, self.snapped_s(to_s));
        self.edit(Command::SetCues(cues));
    }

    /// Selects the next or previous lost closure, too-short shape or doubtful stretch, wrapping round.
    pub fn jump_to_problem(&mut self, forward: bool) {
        let document = self.document();
        let all = problems(&document.line.track, &document.preset, &document.line.inputs);
        let is_here =
            |problem: &&Problem| (problem.span_s.start..=problem.span_s.end).contains(&self.playhead_s());
        let from_s = self
            .editor
            .problem
            .as_ref()
            .filter(is_here)
            .map_or(self.playhead_s(), |problem| problem.span_s.start);
        let found = match forward {
            true => all.iter().find(|problem| problem.span_s.start > from_s).or(all.first()),
            false => all.iter().rfind(|problem| problem.span_s.start < from_s).or(all.last()),
        };
        let Some(problem) = found.cloned() else {
            return self.notices.add(Level::Done, "This line has no problems");
        };
        self.select_blocks(problem.blocks.clone(), false);
        self.go_to(problem.span_s.start.midpoint(problem.span_s.end));
        self.editor.problem = Some(problem);
    }
}
