//! One column of an exposure sheet: runs of frames, each with its drawing.

use std::ops::Range;

use crate::engine::{DrawingCue, DrawingCues};
use crate::track::frames::{Hold, Holds, Stepper};

/// Gapless from frame 0, with at least one frame. Neighbours differ.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Column<D>(Vec<Hold<D>>);

impl<D: Clone + PartialEq> From<Holds<D>> for Column<D> {
    fn from(holds: Holds<D>) -> Self {
        Self(holds.iter().cloned().collect())
    }
}

impl<D: Clone + PartialEq> Column<D> {
    /// `holds` must be gapless from frame 0.
    pub fn new(holds: impl IntoIterator<Item = Hold<D>>) -> Self {
        let mut joined: Vec<Hold<D>> = Vec::new();
        for hold in holds.into_iter().filter(|hold| !hold.frames.is_empty()) {
            match joined.last_mut() {
                Some(last) if last.drawing == hold.drawing => last.frames.end = hold.frames.end,
                _ => joined.push(hold),
            }
        }
        Self(joined)
    }

    pub fn holds(&self) -> &[Hold<D>] {
        &self.0
    }

    pub fn frame_count(&self) -> usize {
        self.0[self.0.len() - 1].frames.end
    }

    /// The last drawing stays past the end.
    pub fn at(&self, frame: usize) -> &D {
        &self.0[self.0.partition_point(|hold| hold.frames.end <= frame).min(self.0.len() - 1)].drawing
    }

    /// The holds that have any of some frames, whole.
    pub fn during(&self, frames: Range<usize>) -> &[Hold<D>] {
        let later = &self.0[self.0.partition_point(|hold| hold.frames.end <= frames.start)..];
        &later[..later.partition_point(|hold| hold.frames.start < frames.end)]
    }

    /// The same, with the frames that were set by hand. No other frame changes.
    pub fn with_cues(self, cues: &DrawingCues, stepper: Stepper, draw: impl Fn(&DrawingCue) -> D) -> Self {
        if cues.is_empty() {
            return self;
        }
        let count = self.frame_count();
        let mut holds = Vec::new();
        let mut done = 0;
        for cue in cues.as_slice() {
            let frames = frames_of(cue, stepper);
            let start = frames.start.clamp(done, count);
            let end = frames.end.clamp(start, count);
            holds.extend(self.cut_to(done..start));
            holds.push(Hold { frames: start..end, drawing: draw(cue) });
            done = end;
        }
        holds.extend(self.cut_to(done..count));
        Self::new(holds)
    }

    fn cut_to(&self, frames: Range<usize>) -> impl Iterator<Item = Hold<D>> {
        self.during(frames.clone()).iter().map(move |hold| Hold {
            frames: hold.frames.start.max(frames.start)..hold.frames.end.min(frames.end),
            drawing: hold.drawing.clone(),
        })
    }
}

/// The frames that a cue fills most of. It keeps one at any frame rate.
pub(crate) fn frames_of(cue: &DrawingCue, stepper: Stepper) -> Range<usize> {
    let [start, end] = [cue.start_s, cue.end_s].map(|seconds| (seconds * stepper.fps).round() as usize);
    let middle = stepper.frame_at(cue.start_s.midpoint(cue.end_s));
    if start < end { start..end } else { middle..middle.saturating_add(1) }
}
