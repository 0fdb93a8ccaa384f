//! Editing the line that is shown: the commands, and which kind of thing each is for.

mod acting;
mod blocks;
mod clipboard;
mod cues;
mod expressions;
mod key_lists;
mod key_style;
mod keys;
mod ripple;
mod selection;
mod takes;

use std::ops::Range;
use std::sync::Arc;

pub use acting::ActingCommand;
pub(crate) use acting::{clearest_s, moved_to};
pub use expressions::ExpressionCommand;
pub use key_lists::{KeyPlace, KeyPlaces};
pub(crate) use key_lists::{other_side, value_range};
pub(crate) use key_style::{KeyStyle, LONGEST_FALLOFF_S};
pub use keys::KeyCommand;
pub use selection::Selection;
pub(crate) use takes::{LONGEST_FADE_S, PlacedTake};

use super::{Command, Studio, Workspace};
use crate::engine::{EmotionCue, Expression, Inputs, Layer, Placement, Problem};
use crate::project::{Line, LineEdit, LineId};
use crate::track::{SmolStr, TrackEdit};
use clipboard::Copied;
use keys::KeyTool;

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

#[derive(Debug, Default)]
pub(crate) struct Editor {
    pub selection: Selection,
    /// Moving a boundary takes all that follows along.
    pub ripple: bool,
    /// To the character's frame rate.
    pub snap: bool,
    /// The problem that was last jumped to.
    pub problem: Option<Problem>,
    /// The project's revision when that problem was last found.
    problem_revision: u64,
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

    pub(crate) fn is_dragging(&self) -> bool {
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
}
