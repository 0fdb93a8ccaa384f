//! Rhubarb Lip Sync's shapes, and its JSON. Its TSV is read by [`super::viseme_tsv`].

use serde_json::Value;

use super::cues::Cues;
use super::text::{Text, json_number};
use super::{FormatError, Import};
use crate::track::Viseme;

const SHAPES: [(&str, Viseme); 9] = [
    ("A", Viseme::PP),
    ("B", Viseme::SS),
    ("C", Viseme::E),
    ("D", Viseme::Aa),
    ("E", Viseme::Oh),
    ("F", Viseme::Ou),
    ("G", Viseme::FF),
    ("H", Viseme::Nn),
    ("X", Viseme::Sil),
];

/// A shape's letter as Rhubarb writes it, and its viseme.
pub(super) fn shape(label: &str) -> Option<(&'static str, Viseme)> {
    SHAPES.into_iter().find(|(letter, _)| letter.eq_ignore_ascii_case(label))
}

/// People add shapes of their own, such as TH, so viseme names count too.
pub(super) fn add_cue(cues: &mut Cues, start_s: f64, label: &str, weight: f64) -> Result<(), String> {
    match shape(label) {
        Some((letter, viseme)) => cues.add(start_s, letter, Some(viseme), weight),
        None => cues.add(start_s, label, Viseme::from_name(label), weight),
    }
}

pub(super) fn read_json(text: &Text) -> Option<Result<Import, FormatError>> {
    let json = text.json()?;
    Some(read_cues(json.get("mouthCues")?, json_number(&json["metadata"]["duration"])))
}

fn read_cues(list: &Value, duration_s: Option<f64>) -> Result<Import, FormatError> {
    let list = list.as_array().ok_or_else(|| FormatError::invalid("`mouthCues` is not a list"))?;
    let mut cues = Cues::default();
    let mut last_end_s = None;
    for (index, cue) in list.iter().enumerate() {
        let mut add = || {
            let start_s = json_number(&cue["start"]).ok_or("`start` is not a number")?;
            let label = cue["value"].as_str().ok_or("`value` is not a shape's name")?.trim();
            add_cue(&mut cues, start_s, label, 1.0)?;
            let Some(end_s) = json_number(&cue["end"]).filter(|&end_s| end_s >= start_s) else {
                return Ok(());
            };
            last_end_s = Some(end_s);
            // Rhubarb leaves no gaps, but people who edit its files do.
            let next_start_s = list.get(index + 1).and_then(|next| json_number(&next["start"]));
            let is_rest = shape(label).is_some_and(|(_, viseme)| viseme == Viseme::Sil);
            if !is_rest && next_start_s.is_none_or(|next_s| next_s > end_s + 0.005) {
                cues.add(end_s, "", Some(Viseme::Sil), 1.0)?;
            }
            Ok(())
        };
        add().map_err(|cause: String| FormatError::invalid(format!("cue {}: {cause}", index + 1)))?;
    }
    if let Some(end_s) = last_end_s.into_iter().chain(duration_s).reduce(f64::max) {
        cues.end_at(end_s);
    }
    cues.finish("Rhubarb JSON")
}
