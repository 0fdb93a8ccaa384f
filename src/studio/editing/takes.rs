//! Slipping and trimming the curves that a layer plays.

use std::ops::Range;

use super::Selection;
use crate::engine::{Layer, LayerInput, LayerSource, Placement};
use crate::project::LineEdit;
use crate::studio::Studio;
use crate::track::MAX_SECONDS;

/// A trim leaves at least this much.
const SHORTEST_S: f64 = 0.05;
pub(crate) const LONGEST_FADE_S: f64 = 60.0;

/// A file of curves on a layer, such as a facial capture.
pub(crate) struct PlacedTake<'a> {
    pub name: &'a str,
    pub placement: Placement,
    /// From its first row to its last, in its own time.
    pub rows_s: Range<f64>,
}

impl PlacedTake<'_> {
    /// The part that the trims leave, in the take's own time.
    pub fn used_s(&self) -> Range<f64> {
        self.placement.from_s.max(self.rows_s.start)..self.placement.to_s.unwrap_or(self.rows_s.end)
    }

    /// A span of the take's time, in the audio's.
    pub fn in_audio_s(&self, take_s: Range<f64>) -> Range<f64> {
        take_s.start + self.placement.slip_s..take_s.end + self.placement.slip_s
    }

    /// The nearest placement that may be stored. A trim at or past the take's own end is no trim.
    fn allowed(&self, wanted: Placement) -> Placement {
        let longest_s = MAX_SECONDS as f64;
        let last_s = self.rows_s.end.min(longest_s);
        let from_s = wanted.from_s.min(wanted.to_s.unwrap_or(last_s).min(last_s) - SHORTEST_S);
        let from_s = if from_s > self.rows_s.start.max(0.0) { from_s } else { 0.0 };
        Placement {
            slip_s: wanted.slip_s.clamp(-longest_s, longest_s),
            from_s,
            to_s: wanted.to_s.map(|to_s| to_s.max(from_s + SHORTEST_S)).filter(|&to_s| to_s < last_s),
            fade_s: wanted.fade_s.clamp(0.0, LONGEST_FADE_S),
        }
    }
}

impl Studio {
    /// `None` for the layers that are generated.
    pub(crate) fn layer_input(&self, layer: Layer) -> Option<&LayerInput> {
        match layer {
            Layer::Emotion => Some(&self.line().inputs.emotion),
            Layer::Custom => Some(&self.line().inputs.custom),
            Layer::LipSync | Layer::Acting => None,
        }
    }

    pub(crate) fn take_on(&self, layer: Layer) -> Option<PlacedTake<'_>> {
        let input = self.layer_input(layer)?;
        let LayerSource::Curves { name, curves } = &input.source else { return None };
        let rows_s = *curves.times_s().first()?..*curves.times_s().last()?;
        Some(PlacedTake { name, placement: input.placement, rows_s })
    }

    pub(super) fn place_take(&mut self, layer: Layer, wanted: Placement) {
        let Some((take, input)) = self.take_on(layer).zip(self.layer_input(layer)) else { return };
        let input = LayerInput { placement: take.allowed(wanted), ..input.clone() };
        self.project.apply(self.line_edit(LineEdit::SetLayer(layer, input)));
    }

    pub(super) fn remove_take(&mut self, layer: Layer) {
        self.editor.selection = Selection::Nothing;
        self.project.apply(self.line_edit(LineEdit::SetLayer(layer, LayerInput::default())));
    }

    /// Slips it so that the part that is used starts at a time.
    pub(super) fn move_take(&mut self, layer: Layer, to_s: f64) {
        if let Some(take) = self.take_on(layer) {
            self.place_take(layer, Placement { slip_s: to_s - take.used_s().start, ..take.placement });
        }
    }
}
