//! Editing the line's track, block by block.

use std::ops::Range;

use super::ripple::Ripple;
use super::{EditorCommand, Selection};
use crate::engine::{CompiledPreset, Problem, problems};
use crate::project::LineEdit;
use crate::studio::{Level, Studio, Workspace};
use crate::track::{Clipping, Track, TrackEdit};

impl Studio {
    /// Sends an edit of the selected blocks, if there are any.
    pub(crate) fn edit_blocks(&self, edit: impl FnOnce(Range<usize>) -> TrackEdit) {
        if let Some(blocks) = self.selected_blocks() {
            self.send(EditorCommand::Edit(edit(blocks)));
        }
    }

    /// The selected blocks, as far as they still exist.
    pub(crate) fn selected_blocks(&self) -> Option<Range<usize>> {
        let Selection::Blocks(blocks) = &self.editor.selection else { return None };
        let existing = blocks.start..blocks.end.min(self.line().track.events().len());
        if existing.is_empty() { None } else { Some(existing) }
    }

    pub(crate) fn selected_blocks_s(&self) -> Option<Range<f64>> {
        let blocks = self.selected_blocks()?;
        let span_s = |index| self.line().event_span(index, self.duration_s());
        Some(span_s(blocks.start).start..span_s(blocks.end - 1).end)
    }

    pub(super) fn select_blocks(&mut self, blocks: Range<usize>, extend: bool) {
        let blocks = match self.selected_blocks() {
            Some(old) if extend => old.start.min(blocks.start)..old.end.max(blocks.end),
            _ => blocks,
        };
        self.editor.selection = Selection::Blocks(blocks);
        self.editor.problem = None;
    }

    pub(super) fn select_neighbouring_block(&mut self, forward: bool) {
        let wanted = match self.selected_blocks() {
            Some(blocks) if forward => blocks.end,
            Some(blocks) => blocks.start.saturating_sub(1),
            None => self.line().event_at(self.playhead_s()).unwrap_or(0),
        };
        if wanted < self.line().track.events().len() {
            self.select_blocks(wanted..wanted + 1, false);
            let span_s = self.line().event_span(wanted, self.duration_s());
            self.go_to(span_s.start.midpoint(span_s.end.min(span_s.start + 0.4)));
        }
    }

    /// An edit that may be part of a longer gesture. A drag's edits are each measured from its start.
    fn edit_track(&mut self, edit: &TrackEdit) {
        let origin = self.editor.drag_origin.as_deref().unwrap_or(self.line());
        let mut track = Track::clone(&origin.track);
        track.edit(edit);
        self.editor.problem = None;
        self.project.apply(self.line_edit(LineEdit::EditTrack(edit.label(), track.into())));
    }

    pub(super) fn edit_selection(&mut self, edit: &TrackEdit) {
        let count_before = self.line().track.events().len();
        let selected = self.selected_blocks();
        self.edit_track(edit);
        if let Some(blocks) = selected {
            let end = (blocks.end + self.line().track.events().len()).saturating_sub(count_before);
            self.editor.selection = Selection::Blocks(blocks.start..end);
        }
    }

    pub(super) fn drag_start_to(&mut self, index: usize, audio_s: f64, with_selection: bool) {
        let origin = self.drag_origin();
        let Some(from) = origin.track.events().get(index).map(|event| event.sample) else { return };
        let by = origin.sample_at(self.snapped_s(audio_s)) as i64 - from as i64;
        let ripple = self.editor.ripple;
        let edit = match self.selected_blocks() {
            Some(blocks) if with_selection && !ripple => TrackEdit::Move { blocks, by },
            _ => TrackEdit::MoveBoundary { index, by, ripple },
        };
        self.edit_track(&edit);
        if ripple {
            let ripple = Ripple {
                fixed_s: index.checked_sub(1).map(|before| origin.event_span(before, 0.0).start),
                from_s: origin.audio_seconds(from),
                to_s: self.line().event_span(index, 0.0).start,
            };
            self.change_inputs(edit.label(), |inputs| {
                inputs.clone_from(&origin.inputs);
                ripple.move_hand_work(inputs);
            });
        }
    }

    fn playhead_sample(&self) -> u64 {
        self.line().sample_at(self.snapped_s(self.playhead_s()))
    }

    pub(super) fn split_at_playhead(&mut self) {
        let at = self.playhead_sample();
        self.edit_track(&TrackEdit::Split { at });
        let blocks = self.line().track.blocks_in(&(at..at));
        self.select_blocks(blocks.start..blocks.start + 1, false);
    }

    pub(super) fn merge_blocks(&mut self) {
        if let Some(blocks) = self.selected_blocks() {
            self.edit_track(&TrackEdit::Merge(blocks.start..blocks.end.max(blocks.start + 2)));
            self.select_blocks(blocks.start..blocks.start + 1, false);
        }
    }

    pub(super) fn delete_blocks(&mut self) {
        if let Some(blocks) = self.selected_blocks() {
            self.edit_selection(&TrackEdit::Delete(blocks));
        }
    }

    pub(super) fn paste_blocks(&mut self, clipping: Clipping) {
        let at = self.playhead_sample();
        let count = clipping.block_count();
        self.edit_track(&TrackEdit::Paste { at, clipping });
        let first = self.line().track.blocks_in(&(at..at)).start;
        self.select_blocks(first..first + count, false);
    }

    fn line_problems(&self) -> Vec<Problem> {
        let line = self.line();
        let mut all = problems(&line.track, &CompiledPreset::of_checked(self.preset().clone()), &line.inputs);
        if let Some(exposure) = self.shown_face.exposure() {
            all.extend(exposure.losses(&self.setup().layout, &line.track, line.inputs.timing));
            all.sort_by(|a, b| a.span_s.start.total_cmp(&b.span_s.start));
        }
        all
    }

    /// Forgets the problem that was jumped to, once an edit has mended it.
    pub(in crate::studio) fn follow_problem(&mut self) {
        let revision = self.project.revision();
        if self.is_in_gesture || self.editor.problem_revision == revision {
            return;
        }
        self.editor.problem_revision = revision;
        self.editor.problem = self.editor.problem.take().and_then(|earlier| {
            let overlaps = |span_s: &Range<f64>| {
                span_s.start <= earlier.span_s.end && earlier.span_s.start <= span_s.end
            };
            self.line_problems()
                .into_iter()
                .find(|problem| problem.kind == earlier.kind && overlaps(&problem.span_s))
        });
    }

    pub(super) fn jump_to_problem(&mut self, forward: bool) {
        // A 2D face's problems are mended on its exposure sheet, and a closure that an emotion opens in the mix.
        let is_mended_here = matches!(self.workspace(), Workspace::Face | Workspace::Compose);
        if !is_mended_here {
            self.show_selection_controls();
        }
        let all = self.line_problems();
        let is_here =
            |problem: &&Problem| (problem.span_s.start..=problem.span_s.end).contains(&self.playhead_s());
        let from_s = self
            .editor
            .problem
            .as_ref()
            .filter(is_here)
            .map_or(self.playhead_s(), |problem| problem.span_s.start);
        let found = if forward {
            all.iter().find(|problem| problem.span_s.start > from_s).or(all.first())
        } else {
            all.iter().rfind(|problem| problem.span_s.start < from_s).or(all.last())
        };
        let Some(problem) = found.cloned() else {
            return self.notices.add(Level::Done, "This line has no problems");
        };
        self.select_blocks(problem.blocks.clone(), false);
        self.go_to(problem.span_s.start.midpoint(problem.span_s.end));
        if is_mended_here {
            self.notices.add(Level::Done, problem.kind.describe());
        }
        self.editor.problem = Some(problem);
    }
}
