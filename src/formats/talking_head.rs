//! TalkingHead's and HeadTTS's parallel arrays of visemes and words, in milliseconds.

use serde_json::Value;

use super::cues::Cues;
use super::labels::LabelSet;
use super::spelled::{self, TimedWord};
use super::text::Text;
use super::{FormatError, Import, json};

/// Shorter gaps are the joins between words, and a rest there would flicker.
const PAUSE_S: f64 = 0.05;

pub(super) fn read(text: &Text) -> Option<Result<Import, FormatError>> {
    let file = text.json()?;
    let mut places = [file, json::field(file, &["data"])].into_iter();
    places.find(|object| json::has(object, &["vtimes", "wtimes"])).map(read_arrays)
}

fn span<'a>(
    [label, start_ms, length_ms]: [&'a Value; 3],
    keys: [&str; 3],
) -> Result<(&'a str, f64, f64), String> {
    let start_s = json::to_number(start_ms, keys[1])? / 1000.0;
    // It starts a shape ahead of its sound, which can be before the audio.
    let end_s = start_s + json::to_number(length_ms, keys[2])? / 1000.0;
    Ok((json::to_text(label, keys[0])?.trim(), start_s.max(0.0), end_s.max(0.0)))
}

fn read_arrays(object: &Value) -> Result<Import, FormatError> {
    let (word_keys, viseme_keys) = (["words", "wtimes", "wdurations"], ["visemes", "vtimes", "vdurations"]);
    let entries = |keys: [&str; 3]| match json::has(object, &keys[1..2]) {
        true => json::parallel(object, keys),
        false => Ok(Vec::new()),
    };
    let (mut cues, mut words, visemes) = (Cues::default(), Vec::new(), entries(viseme_keys)?);
    json::each(entries(word_keys)?, "word", |entry| {
        span(entry, word_keys).map(|(text, start_s, end_s)| words.push(TimedWord::new(text, start_s, end_s)))
    })?;
    if visemes.is_empty() {
        spelled::add_words(&mut cues, &words)?;
    } else {
        json::each(words, "word", |word| cues.add_word(word.start_s, word.end_s, &word.text))?;
    }
    json::each(visemes, "viseme", |entry| {
        let (name, start_s, end_s) = span(entry, viseme_keys)?;
        let (label, viseme) = LabelSet::Visemes.read(name.trim_start_matches("viseme_"));
        cues.add(start_s, label, viseme, 1.0)?;
        cues.close(end_s, PAUSE_S)
    })?;
    cues.finish("TalkingHead")
}
