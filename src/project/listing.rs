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

    /// Whether its text accounts for most of its speech, as a word or two of any text fit by chance. `None` unless the
    /// recogniser has had both.
    fn has_aligned_text(&self) -> Option<bool> {
        let is_recognised = self.origin.method == Some(Method::Neural) && self.origin.fingerprint.is_some();
        if !is_recognised || self.transcript.trim().is_empty() {
            return None;
        }
        let shapes = self.track.events().windows(2).filter(|pair| !pair[0].is_rest());
        let spoken_samples: u64 = shapes.map(|pair| pair[1].sample - pair[0].sample).sum();
        let written_samples: u64 =
            self.track.words.iter().map(|word| word.samples.end.saturating_sub(word.samples.start)).sum();
        Some(written_samples > spoken_samples / 2)
    }
}

impl Document {
    /// Whether its ids are the writers', and not made from the names of recordings.
    pub(crate) fn has_spreadsheet(&self) -> bool {
        self.script().is_some_and(|script| script.path.extension().is_some() && !script.path.is_dir())
    }

    /// The lines whose text was not found in their recording, which may be another row's. Where that is so for most
    /// lines, the cause is their language, and none is listed.
    pub(crate) fn lines_with_other_words(&self) -> HashSet<&LineId> {
        let with =
            |is_aligned| self.lines().iter().filter(move |line| line.has_aligned_text() == Some(is_aligned));
        let unaligned = HashSet::from_iter(with(false).map(|line| &line.id));
        if unaligned.len() < with(true).count() { unaligned } else { HashSet::new() }
    }
}
