//! A track as the viseme player's events have it: sample offset, viseme and weight.

use std::io::Write;

use serde_json::json;

use super::cues::Cues;
use super::json::{Json, List, each};
use super::{Export, FormatError, Import};
use crate::track::{Accent, Event, Phrase, Viseme};

const VERSION: u64 = 1;
const OFFSET: &[&str] = &["sample_offset"];
const RATE: &[&str] = &["sample_rate"];

pub(super) fn read(file: &Json) -> Option<Result<Import, FormatError>> {
    let events = match file.records(|event| event.has(OFFSET)) {
        Some(events) => events,
        None if file.has(RATE) => file.list(&["events"]).ok()?,
        None => return None,
    };
    Some(read_events(file, events))
}

fn read_events(file: &Json, events: List) -> Result<Import, FormatError> {
    file.check_version(VERSION)?;
    if !file.has(RATE) {
        return Err(FormatError::invalid(
            "its times are in samples, but it has no `sample_rate`; write { \"sample_rate\": 24000, \"events\": [ … ] }",
        ));
    }
    let rate = file.number(RATE)?;
    if !(1.0..=768_000.0).contains(&rate) || rate.fract() != 0.0 {
        return Err(format!("`sample_rate` is {rate}; it is a whole number of samples a second").into());
    }
    let mut cues = Cues::at_rate(rate as u32)?;
    each(events, "event", |event| {
        let (name, viseme) = viseme(event.field(&["viseme"]))?;
        let label = if viseme.is_some() { event.text(&["label"]).unwrap_or_default() } else { name.into() };
        cues.add(event.number(OFFSET)? / rate, &label, viseme, event.number_or(&["weight"], 1.0)?)
    })?;
    each(file.list(&["words"]).unwrap_or_default(), "word", |word| {
        cues.add_word(word.number(&["start"])? / rate, word.number(&["end"])? / rate, &word.text(&["text"])?)
    })?;
    each(file.list(&["accents"]).unwrap_or_default(), "accent", |accent| {
        cues.add_accent(accent.number(&["sample"])? / rate, accent.number_or(&["strength"], 1.0)?)
    })?;
    each(file.list(&["phrases"]).unwrap_or_default(), "phrase", |phrase| {
        let span_s = phrase.number(&["start"])? / rate..phrase.number(&["end"])? / rate;
        cues.add_phrase(span_s, phrase.number_or(&["rise"], 0.0)?)
    })?;
    if file.has(&["end_sample"]) {
        cues.end_at(file.number(&["end_sample"])? / rate);
    }
    cues.finish("viseme events")
}

/// By name, or by number, as Unity serialises an enum.
fn viseme(value: &Json) -> Result<(String, Option<Viseme>), String> {
    Ok(match value.as_number() {
        Some(index) => (index.to_string(), Viseme::ALL.into_iter().find(|&v| f64::from(v as u8) == index)),
        None => {
            let name = value.to_text("viseme")?.trim().to_owned();
            let viseme = Viseme::from_name(&name);
            (name, viseme)
        }
    })
}

/// One event on each line, so that changes read well in a diff.
pub(super) fn write(export: &Export, out: &mut dyn Write) -> Result<(), FormatError> {
    let track = export.track;
    let moved = |sample| track.sample_at(export.inputs.timing.audio_seconds(track.seconds(sample)));
    write!(out, "{{\n  \"version\": {VERSION},\n  \"sample_rate\": {}", track.sample_rate())?;
    if let Some(end) = export.audio_s.map(|end_s| track.sample_at(end_s)).or(track.end_sample.map(moved)) {
        write!(out, ",\n  \"end_sample\": {end}")?;
    }
    let events = track.events().iter().map(|event| {
        let Event { viseme, weight, .. } = event;
        let offset = moved(event.sample);
        let label = event.label.as_deref().map(|label| format!(", \"label\": {}", json!(label)));
        format!(
            "{{ \"sample_offset\": {offset}, \"viseme\": \"{viseme}\", \"weight\": {weight:?}{} }}",
            label.unwrap_or_default()
        )
    });
    write_list(out, "events", events)?;
    if !track.words.is_empty() {
        let words = track.words.iter().map(|word| {
            let start = moved(word.samples.start);
            let end = moved(word.samples.end);
            format!("{{ \"start\": {start}, \"end\": {end}, \"text\": {} }}", json!(word.text.as_str()))
        });
        write_list(out, "words", words)?;
    }
    if !track.prosody.is_empty() {
        let prosody = track.prosody.placed(moved);
        let accent =
            |Accent { sample, strength }| format!("{{ \"sample\": {sample}, \"strength\": {strength:?} }}");
        write_list(out, "accents", prosody.accents.into_iter().map(accent))?;
        let phrase = |Phrase { start, end, rise }| {
            format!("{{ \"start\": {start}, \"end\": {end}, \"rise\": {rise:?} }}")
        };
        write_list(out, "phrases", prosody.phrases.into_iter().map(phrase))?;
    }
    Ok(writeln!(out, "\n}}")?)
}

fn write_list(out: &mut dyn Write, key: &str, lines: impl Iterator<Item = String>) -> std::io::Result<()> {
    write!(out, ",\n  \"{key}\": [")?;
    for (index, line) in lines.enumerate() {
        write!(out, "{}\n    {line}", if index == 0 { "" } else { "," })?;
    }
    write!(out, "\n  ]")
}
