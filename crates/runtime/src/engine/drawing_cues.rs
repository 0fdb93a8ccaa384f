//! Drawings that an animator put on frames of a 2D character's exposure sheet.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::track::Viseme;

/// A drawing that shows whatever the track says. Its times are the audio's, so it outlasts a new analysis
/// and a change of frame rate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DrawingCue {
    /// When its first frame starts.
    pub start_s: f64,
    /// When its last frame ends.
    pub end_s: f64,
    /// Its name in the character's set of mouths.
    pub drawing: SmolStr,
    /// The sound that it shows, which finds its like in another set.
    pub viseme: Viseme,
}

/// In time order, with none overlapping.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct DrawingCues(Vec<DrawingCue>);

impl DrawingCues {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In time order.
    pub fn as_slice(&self) -> &[DrawingCue] {
        &self.0
    }

    /// Writes over whatever is in its span.
    pub fn set(&mut self, cue: DrawingCue) {
        self.clear(cue.start_s..cue.end_s);
        let index = self.0.partition_point(|old| old.start_s < cue.start_s);
        self.0.insert(index, cue);
    }

    /// Gives a span back to the track. A cue keeps its parts outside the span.
    pub fn clear(&mut self, span_s: Range<f64>) {
        let parts = self.0.iter().flat_map(|old| {
            let before = DrawingCue { end_s: old.end_s.min(span_s.start), ..old.clone() };
            let after = DrawingCue { start_s: old.start_s.max(span_s.end), ..old.clone() };
            [before, after]
        });
        self.0 = parts.filter(|part| part.start_s < part.end_s).collect();
    }

    pub(super) fn are_in_order(&self) -> bool {
        self.0.iter().flat_map(|cue| [cue.start_s, cue.end_s]).is_sorted()
    }
}
