//! What a list of lines says of each.

use std::collections::HashSet;

use super::{Document, Line, LineId, Method};
use crate::engine::LayerSource;

impl Line {
    /// The length of its recording as last known or, without one, of its track.
    pub fn seconds(&self) -> f64 {
        self.origin.fingerprint.map_or_else(|| self.track.last_event_seconds(), |known| known.seconds)
    }

    /// What is on its emotion layer, in a word.
    pub fn emotion_name(&self) -> &str {
        match &self.inputs.emotion.source {
            LayerSource::Expression(expression) => expression.name(),
            LayerSource::Sliders(_) => "by hand",
            LayerSource::Curves { name, .. } => name,
            LayerSource::Off if self.inputs.cues.emotions.is_empty() => "",
            LayerSource::Off => "cues",
        }
    }

    /// Whether its text was found in its recording. `None` unless the recogniser has had both.
    fn has_aligned_text(&self) -> Option<bool> {
        let is_recognised = self.origin.method == Some(Method::Neural) && self.origin.fingerprint.is_some();
        (is_recognised && !self.transcript.trim().is_empty()).then(|| !self.track.words.is_empty())
    }
}

impl Document {
    /// The lines whose text was not found in their recording, which may be another row's. Where that is so for most
    /// lines, the cause is their language, and none is listed.
    pub(crate) fn lines_with_other_words(&self) -> HashSet<&LineId> {
        let with =
            |is_aligned| self.lines().iter().filter(move |line| line.has_aligned_text() == Some(is_aligned));
        let unaligned = HashSet::from_iter(with(false).map(|line| &line.id));
        if unaligned.len() < with(true).count() { unaligned } else { HashSet::new() }
    }
}
