//! Setting the drawings of frames by hand.

use std::ops::Range;

use crate::engine::{DrawingCue, DrawingCues};
use crate::face::tiles::TileSet;
use crate::project::{Edit, LineEdit};
use crate::studio::Studio;

impl Studio {
    /// The frame at the playhead.
    pub fn frame(&self) -> usize {
        self.face_choice().stepper().frame_at(self.playhead_s())
    }

    /// The frames that share a drawing with one, on twos or threes.
    pub(crate) fn frames_with(&self, frame: usize) -> Range<usize> {
        let count = self.face_choice().stepper().frames_per_drawing.max(1);
        let first = frame - frame % count;
        first..first + count
    }

    /// Sends an edit that puts one of a set's shapes on some frames.
    pub(crate) fn set_drawing(&self, frames: &Range<usize>, set: TileSet, shape: &str) {
        let Range { start: start_s, end: end_s } = self.span_of(frames);
        let cue = DrawingCue { start_s, end_s, drawing: shape.into(), viseme: set.sound_of(shape).viseme };
        self.change_drawings(|drawings| drawings.set(cue));
    }

    /// Sends an edit that gives some frames back to the track.
    pub(crate) fn clear_drawings(&self, frames: &Range<usize>) {
        self.change_drawings(|drawings| drawings.clear(self.span_of(frames)));
    }

    fn span_of(&self, frames: &Range<usize>) -> Range<f64> {
        let fps = self.face_choice().fps;
        frames.start as f64 / fps..frames.end as f64 / fps
    }

    fn change_drawings(&self, change: impl FnOnce(&mut DrawingCues)) {
        let mut cues = self.line().inputs.cues.clone();
        change(&mut cues.drawings);
        if cues != self.line().inputs.cues {
            self.send(Edit::Several("drawing change", vec![self.line_edit(LineEdit::SetCues(cues))]));
        }
    }
}
