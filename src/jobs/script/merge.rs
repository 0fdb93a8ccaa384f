//! Bringing a row's changes into its line. What the script has changed is taken, unless it was also changed by hand.

use super::casting::{Casting, name_key};
use super::emotion;
use super::entry::Entry;
use crate::jobs::line::file_name;
use crate::project::{AudioRef, Document, Line};

/// A line with the script's text, emotion and recording, and its track as it was.
pub(super) struct Merged {
    pub line: Line,
    /// Whether it is to go to the character that the script names.
    pub takes_character: bool,
    /// The fields in which hand work was kept against a change of the script.
    pub kept: Vec<&'static str>,
}

pub(super) fn merge(line: &Line, entry: &Entry, document: &Document, casting: &Casting) -> Merged {
    let now = &entry.scripted;
    let before = line.scripted.as_deref().cloned().unwrap_or_default();
    let character = document.character_of(line);
    let mut merged = Merged { line: line.clone(), takes_character: false, kept: Vec::new() };

    if now.text != before.text && now.text != line.transcript {
        if line.origin.transcript_is_typed && line.transcript != before.text {
            merged.kept.push("text");
        } else if !now.text.is_empty() {
            merged.line.transcript.clone_from(&now.text);
        }
    }
    // The script's text also stays when a retake comes with a file of its own.
    merged.line.origin.transcript_is_typed |= !now.text.is_empty();

    let layer_for = |cell: &str| emotion::layer_for(cell, &character.preset).unwrap_or_default();
    let emotion = layer_for(&now.emotion);
    if now.emotion != before.emotion && emotion != line.inputs.emotion {
        if line.inputs.emotion == layer_for(&before.emotion) {
            merged.line.inputs.emotion = emotion;
        } else {
            merged.kept.push("emotion");
        }
    }

    if name_key(&now.character) != name_key(&before.character)
        && casting.find(&now.character) != Some(line.character)
    {
        merged.takes_character = casting.find(&before.character) == Some(line.character);
        if !merged.takes_character && !now.character.is_empty() {
            merged.kept.push("character");
        }
    }

    // Another file is another take, which wins even over a recording that was linked by hand.
    let is_lost = line.audio.is_none() || line.audio_is_missing();
    let comes_back = |path| line.takes.earlier_at(path).is_some() && entry.takes.earlier_at(path).is_none();
    merged.line.takes = entry.takes.clone();
    if let Some(recording) = &now.recording
        && (now.recording != before.recording || comes_back(recording) || (is_lost && recording.is_file()))
    {
        merged.line.audio = Some(AudioRef::File(recording.clone()));
        merged.line.name = file_name(recording);
    }
    merged
}
