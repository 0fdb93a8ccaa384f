//! ElevenLabs' character times: letters, not sounds, in one response or in a stream's chunks.

use serde_json::Value;

use super::cues::Cues;
use super::spelled::{self, TimedWord};
use super::text::Text;
use super::{FormatError, Import, json};

const RESPONSE_KEYS: [&str; 3] =
    ["characters", "character_start_times_seconds", "character_end_times_seconds"];
const SOCKET_KEYS: [&str; 3] = ["chars", "charStartTimesMs", "charDurationsMs"];

/// A bracket that is not closed within this many characters is just punctuation.
const LONGEST_TAG: usize = 80;

struct Character<'a> {
    text: &'a str,
    start_s: f64,
    end_s: f64,
}

/// The normalised text comes first: it has numbers and abbreviations as they are spoken.
fn alignment(chunk: &Value) -> Option<&Value> {
    let places = [json::field(chunk, &["normalized_alignment"]), json::field(chunk, &["alignment"]), chunk];
    places.into_iter().find(|place| {
        json::has(place, &[RESPONSE_KEYS[1], SOCKET_KEYS[1]])
            || json::has(&json::field(place, &["characters"])[0], &["start"])
    })
}

pub(super) fn read(text: &Text) -> Option<Result<Import, FormatError>> {
    json::records(text.json()?, |chunk| alignment(chunk).is_some()).map(read_chunks)
}

fn read_chunks(chunks: &[Value]) -> Result<Import, FormatError> {
    let (mut cues, mut all) = (Cues::default(), Vec::<Character>::new());
    let mut restarts = false;
    for alignment in chunks.iter().filter_map(alignment) {
        let chunk = characters(alignment)?;
        // A socket's chunks each count from 0.
        let before =
            all.last().filter(|last| chunk.first().is_some_and(|first| first.start_s < last.start_s));
        let offset_s = before.map_or(0.0, |last| last.end_s);
        restarts |= before.is_some();
        all.extend(chunk.into_iter().map(|c| Character {
            start_s: c.start_s + offset_s,
            end_s: c.end_s + offset_s,
            ..c
        }));
    }
    if restarts {
        cues.warnings.push("its chunks each start at 0, so they were laid end to end; check the sync".into());
    }
    spelled::add_words(&mut cues, &words(&all))?;
    if let Some(last) = all.last() {
        cues.end_at(last.end_s);
    }
    cues.finish("ElevenLabs character times")
}

fn characters(alignment: &Value) -> Result<Vec<Character<'_>>, FormatError> {
    let is_socket = json::has(alignment, &SOCKET_KEYS[1..2]);
    let (keys, entries) = if is_socket {
        (SOCKET_KEYS, json::parallel(alignment, SOCKET_KEYS)?)
    } else if json::has(alignment, &RESPONSE_KEYS[1..2]) {
        (RESPONSE_KEYS, json::parallel(alignment, RESPONSE_KEYS)?)
    } else {
        // Its forced alignment gives an object for each character.
        let (keys, objects) = (["text", "start", "end"], json::list(alignment, &["characters"])?);
        (keys, objects.iter().map(|object| keys.map(|key| json::field(object, &[key]))).collect())
    };
    let mut characters = Vec::new();
    json::each(entries, "character", |[text, start, end]| {
        let (start, end) = (json::to_number(start, keys[1])?, json::to_number(end, keys[2])?);
        let (start_s, end_s) =
            if is_socket { (start / 1000.0, (start + end) / 1000.0) } else { (start, end) };
        characters.push(Character { text: json::to_text(text, keys[0])?, start_s, end_s });
        Ok(())
    })?;
    Ok(characters)
}

/// Spaces and punctuation part words, and are silent. So are tags such as `[sighs]` and `<break/>`.
fn words(characters: &[Character]) -> Vec<TimedWord> {
    let (mut words, mut in_word, mut tag_end) = (Vec::<TimedWord>::new(), false, None);
    for (index, &Character { text, start_s, end_s }) in characters.iter().enumerate() {
        let comes_soon = |end| characters[index..].iter().take(LONGEST_TAG).any(|later| later.text == end);
        match text {
            "[" if comes_soon("]") => tag_end = Some("]"),
            "<" if comes_soon(">") => tag_end = Some(">"),
            _ if tag_end == Some(text) => tag_end = None,
            _ => {}
        }
        let is_spoken = tag_end.is_none()
            && (text.chars().any(spelled::is_letter) || in_word && matches!(text, "'" | "’"));
        if is_spoken && !in_word {
            words.push(TimedWord::new("", start_s, start_s));
        }
        if let Some(word) = words.last_mut().filter(|_| is_spoken) {
            word.push(text, start_s, end_s);
        }
        in_word = is_spoken;
    }
    words
}
