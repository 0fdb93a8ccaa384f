//! What a list of lines says of each.

use super::Line;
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
}
