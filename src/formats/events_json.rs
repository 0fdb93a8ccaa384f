//! A track as the viseme player's events have it: sample offset, viseme and weight.

use std::io::Write;

use serde_json::{Value, json};

use super::cues::Cues;
use super::text::Text;
use super::{Export, FormatError, Import, json as find};
use crate::track::Viseme;

const VERSION: u64 = 1;
const OFFSET: &[&str] = &["sample_offset"];
const RATE: &[&str] = &["sample_rate"];

pub(super) fn read(text: &Text) -> Option<Result<Import, FormatError>> {
    let file = text.json()?;
    let named = || find::list(file, &["events"]).ok().filter(|_| find::has(file, RATE));
    let events = find::records(file, |event| find::has(event, OFFSET)).or_else(named)?;
    Some(read_events(file, events))
}

fn read_events(file: &Value, events: &[Value]) -> Result<Import, FormatError> {
    find::check_version(file, VERSION)?;
    if !find::has(file, RATE) {
        return Err(FormatError::invalid(
            "its times are in samples, but it has no `sample_rate`; write { \"sample_rate\": 24000, \"events\": [ … ] }",
        ));
    }
    let rate = find::number(file, RATE)?;
    if !(1.0..=768_000.0).contains(&rate) || rate.fract() != 0.0 {
        return Err(format!("`sample_rate` is {rate}; it is a whole number of samples a second").into());
    }
    let mut cues = Cues::at_rate(rate as u32)?;
    find::each(events, "event", |event| {
        let (name, viseme) = viseme(find::field(event, &["viseme"]))?;
        let label = if viseme.is_some() { find::text(event, &["label"]).unwrap_or("") } else { &name };
        cues.add(
            find::number(event, OFFSET)? / rate,
            label,
            viseme,
            find::number_or(event, &["weight"], 1.0)?,
        )
    })?;
    find::each(find::list(file, &["words"]).unwrap_or_default(), "word", |word| {
        let [start, end] = [find::number(word, &["start"])?, find::number(word, &["end"])?];
        cues.add_word(start / rate, end / rate, find::text(word, &["text"])?)
    })?;
    if find::has(file, &["end_sample"]) {
        cues.end_at(find::number(file, &["end_sample"])? / rate);
    }
    cues.finish("viseme events")
}

/// By name, or by number, as Unity serialises an enum.
fn viseme(value: &Value) -> Result<(String, Option<Viseme>), String> {
    Ok(match find::as_number(value) {
        Some(index) => (index.to_string(), Viseme::ALL.into_iter().find(|&v| f64::from(v as u8) == index)),
        None => {
            let name = find::to_text(value, "viseme")?.trim();
            (name.to_owned(), Viseme::from_name(name))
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
        let (offset, viseme, weight) = (moved(event.sample), event.viseme, event.weight);
        let label = event.label.as_deref().map(|label| format!(", \"label\": {}", json!(label)));
        format!(
            "{{ \"sample_offset\": {offset}, \"viseme\": \"{viseme}\", \"weight\": {weight:?}{} }}",
            label.unwrap_or_default()
        )
    });
    write_list(out, "events", events)?;
    if !track.words.is_empty() {
        let words = track.words.iter().map(|word| {
            let (start, end) = (moved(word.samples.start), moved(word.samples.end));
            format!("{{ \"start\": {start}, \"end\": {end}, \"text\": {} }}", json!(word.text.as_str()))
        });
        write_list(out, "words", words)?;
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
