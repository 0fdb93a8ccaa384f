//! Editing the line that is shown: the selection, and which kind of thing each command is for.

mod acting;
mod blocks;
mod cues;
mod expressions;
mod key_lists;
mod keys;
mod ripple;
mod takes;

use std::ops::Range;
use std::sync::Arc;

pub use acting::ActingCommand;
pub(crate) use acting::{clearest_s, moved_to};
pub use expressions::ExpressionCommand;
pub use key_lists::{KeyPlace, KeyPlaces};
pub(crate) use key_lists::{other_side, value_range};
pub use keys::KeyCommand;
pub(crate) use keys::{KeyStyle, LONGEST_FALLOFF_S};
pub(crate) use takes::{LONGEST_FADE_S, PlacedTake};

use super::{Command, Studio, Workspace};
use crate::engine::{
    ActingItem, EmotionCue, Expression, Inputs, ItemKind, KeyCurve, Layer, Placement, Problem,
};
use crate::project::{Line, LineEdit, LineId};
use crate::track::{Clipping, SmolStr, TrackEdit};
use keys::KeyTool;

/// How far a nudge goes when snapping is off.
const NUDGE_S: f64 = 0.005;
/// A cue or a key is played with this much before and after it, to show how it comes and goes.
const PLAYED_MARGIN_S: f64 = 0.4;

/// What the timeline and its keys do to the line that is shown.
pub enum EditorCommand {
    Select(Selection),
    /// Brings up the controls of hand keys and acting. A drag sends it last, as the lanes may move.
    ShowDirecting,
    Keys(KeyCommand),
    Acting(ActingCommand),
    Expressions(ExpressionCommand),
    /// With `extend`, the selection grows to include them.
    SelectBlocks {
        blocks: Range<usize>,
        extend: bool,
    },
    /// Selects the next or the previous block, key or acting item, and moves the playhead to it.
    SelectNeighbour {
        forward: bool,
    },
    /// Selects the next or previous lost closure, too-short shape or doubtful stretch, wrapping round.
    JumpToProblem {
        forward: bool,
    },
    PlaySelection,
    SetRipple(bool),
    SetSnap(bool),
    /// An edit that keeps the selection's start.
    Edit(TrackEdit),
    /// Puts the start of block `index` at a time; `with_selection` takes the selected blocks along.
    DragStart {
        index: usize,
        to_s: f64,
        with_selection: bool,
    },
    /// Moves the selection by a frame, or by 5 ms when snapping is off.
    Nudge {
        later: bool,
    },
    /// Cuts the block at the playhead, and selects the second half.
    Split,
    /// One block alone is merged with the next. Keys are joined into one curve.
    Merge,
    Delete,
    Copy,
    Paste,
    /// For a second from a time, or else over the selected blocks or from the playhead.
    AddEmotion(Expression, Option<f64>),
    SetEmotion(usize, EmotionCue),
    /// Gives a new span to the cue that had this index when the drag began.
    DragEmotion(usize, Range<f64>),
    /// Slips and trims the curves on a layer.
    PlaceTake(Layer, Placement),
    AddPose(SmolStr, f64),
    MovePose(usize, f64),
}

impl From<KeyCommand> for Command {
    fn from(command: KeyCommand) -> Self {
        EditorCommand::Keys(command).into()
    }
}

impl From<ActingCommand> for Command {
    fn from(command: ActingCommand) -> Self {
        EditorCommand::Acting(command).into()
    }
}

impl From<ExpressionCommand> for Command {
    fn from(command: ExpressionCommand) -> Self {
        EditorCommand::Expressions(command).into()
    }
}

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

#[derive(Clone, Debug)]
enum Copied {
    Blocks(Clipping),
    Keys(Vec<KeyCurve>),
    ActingItem(ActingItem),
    Emotion(EmotionCue),
}

#[derive(Debug, Default)]
pub(crate) struct Editor {
    pub selection: Selection,
    /// Moving a boundary takes all that follows along.
    pub ripple: bool,
    /// To the character's frame rate.
    pub snap: bool,
    /// The problem that was last jumped to.
    pub problem: Option<Problem>,
    line: LineId,
    key_tool: KeyTool,
    /// The expression that is being edited.
    expression: Option<Expression>,
    clipboard: Option<Copied>,
    /// The line as it was when a drag began, so that squeezing something and coming back loses nothing.
    drag_origin: Option<Arc<Line>>,
}

impl Editor {
    pub(crate) fn has_copied(&self) -> bool {
        self.clipboard.is_some()
    }

    pub(super) fn deselect(&mut self) {
        self.selection = Selection::Nothing;
        self.problem = None;
        self.end_drag();
    }

    /// A selection is of one line, and ends when another is shown.
    pub(super) fn follow(&mut self, line: &LineId) {
        if self.line != *line {
            self.line = line.clone();
            self.deselect();
        }
    }

    pub(super) fn is_dragging(&self) -> bool {
        self.drag_origin.is_some()
    }

    pub(super) fn end_drag(&mut self) {
        self.drag_origin = None;
    }
}

impl Studio {
    pub(super) fn apply_to_editor(&mut self, command: EditorCommand) {
        if !matches!(command, EditorCommand::Expressions(_)) {
            self.preview.end_trial();
        }
        match command {
            EditorCommand::Select(selection) => self.select(selection),
            EditorCommand::ShowDirecting => self.show_directing(),
            EditorCommand::Keys(command) => self.apply_to_keys(command),
            EditorCommand::Acting(command) => self.apply_to_acting(command),
            EditorCommand::Expressions(command) => self.apply_to_expressions(command),
            EditorCommand::SelectBlocks { blocks, extend } => {
                self.select_blocks(blocks, extend);
                self.show_line_editor();
            }
            EditorCommand::SelectNeighbour { forward } => self.select_neighbour(forward),
            EditorCommand::JumpToProblem { forward } => self.jump_to_problem(forward),
            EditorCommand::PlaySelection => self.play_selection(),
            EditorCommand::SetRipple(on) => self.editor.ripple = on,
            EditorCommand::SetSnap(on) => self.editor.snap = on,
            EditorCommand::Edit(edit) => self.edit_selection(&edit),
            EditorCommand::DragStart { index, to_s, with_selection } => {
                self.drag_start_to(index, to_s, with_selection);
                self.show_line_editor();
            }
            EditorCommand::Nudge { later } => self.nudge(later),
            EditorCommand::Split => self.split_at_playhead(),
            EditorCommand::Merge if self.has_selected_keys() => self.join_curves(),
            EditorCommand::Merge => self.merge_blocks(),
            EditorCommand::Delete => self.delete_selection(),
            EditorCommand::Copy => self.copy_selection(),
            EditorCommand::Paste => self.paste_at_playhead(),
            EditorCommand::AddEmotion(expression, at_s) => self.add_emotion(expression, at_s),
            EditorCommand::SetEmotion(index, cue) => self.set_emotion(index, cue),
            EditorCommand::DragEmotion(index, span_s) => self.drag_emotion(index, span_s),
            EditorCommand::PlaceTake(layer, placement) => self.place_take(layer, placement),
            EditorCommand::AddPose(pose, at_s) => self.add_pose(pose, at_s),
            EditorCommand::MovePose(index, to_s) => self.move_pose(index, to_s),
        }
    }

    fn select(&mut self, selection: Selection) {
        if !matches!(selection, Selection::Keys(_) | Selection::Take(_)) {
            self.show_line_editor();
        }
        self.editor.selection = selection;
        self.editor.problem = None;
    }

    fn show_directing(&mut self) {
        if matches!(self.workspace(), Workspace::Tune | Workspace::Compose) {
            self.show_workspace(Workspace::Act);
        }
    }

    /// Makes the face show what was just changed, unless the line is playing.
    fn show_moment(&mut self, audio_s: f64) {
        if !self.is_playing() {
            self.sound.playback.seek(audio_s, self.now);
        }
    }

    /// Brings up the selection's controls from any workspace.
    fn show_selection_controls(&mut self) {
        if self.workspace() != Workspace::Act {
            self.show_workspace(Workspace::Line);
        }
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

    pub(crate) fn can_copy_selection(&self) -> bool {
        use Selection::*;
        matches!(self.editor.selection, Blocks(_) | Keys(_) | ActingItem(_) | Emotion(_))
            && self.selected_span_s().is_some()
    }

    fn select_neighbour(&mut self, forward: bool) {
        let time_s = match self.selected_acting_item() {
            Some(item) => self.select_neighbouring_item(item, forward),
            None if self.has_selected_keys() => self.select_neighbouring_key(forward),
            None => return self.select_neighbouring_block(forward),
        };
        if let Some(time_s) = time_s {
            self.go_to(time_s);
        }
    }

    fn play_selection(&mut self) {
        self.preview.release_pose();
        let margin_s = if self.has_selected_item() { PLAYED_MARGIN_S } else { 0.0 };
        if let Some(span_s) = self.selected_span_s() {
            self.sound
                .playback
                .play_span((span_s.start - margin_s).max(0.0)..span_s.end + margin_s, self.now);
        }
    }

    /// A time in the audio, on a frame if snapping is on.
    pub(crate) fn snapped_s(&self, audio_s: f64) -> f64 {
        let fps = self.face_choice().fps;
        if self.editor.snap { (audio_s * fps).round() / fps } else { audio_s }
    }

    /// Begins a drag, unless one is going on. Each of its edits is measured from this.
    fn drag_origin(&mut self) -> Arc<Line> {
        let line = self.project.document().line();
        self.editor.drag_origin.get_or_insert_with(|| line.clone()).clone()
    }

    /// `label` is what the undo menu calls it.
    fn change_inputs<T>(&mut self, label: &'static str, change: impl FnOnce(&mut Inputs) -> T) -> T {
        let mut line = self.line().clone();
        let result = change(&mut line.inputs);
        self.project.apply(self.line_edit(LineEdit::Replace(label, line.into())));
        result
    }

    fn nudge(&mut self, later: bool) {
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

    fn delete_selection(&mut self) {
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

    fn copy_selection(&mut self) {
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

    fn paste_at_playhead(&mut self) {
        let start_s = self.snapped_s(self.playhead_s());
        match self.editor.clipboard.clone() {
            Some(Copied::Blocks(clipping)) => self.paste_blocks(clipping),
            Some(Copied::Keys(curves)) => self.paste_keys(curves),
            Some(Copied::ActingItem(item)) => self.place_acting_item(moved_to(item, start_s)),
            Some(Copied::Emotion(cue)) => self.place_emotion(cues::starting_at(cue, start_s)),
            None => {}
        }
    }
}
