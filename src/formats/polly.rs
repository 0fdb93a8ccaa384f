//! Amazon Polly's speech marks: `time` in milliseconds, `type` and `value`.

use serde_json::Value;

use super::cues::Cues;
use super::spelled::{self, TimedWord};
use super::text::Text;
use super::{FormatError, Import, json};
use crate::track::Viseme::{self, *};

pub(super) fn read(text: &Text) -> Option<Result<Import, FormatError>> {
    let is_mark = |mark: &Value| ["time", "type", "value"].iter().all(|key| json::has(mark, &[key]));
    json::records(text.json()?, is_mark).map(read_marks)
}

/// The symbols are case-sensitive.
fn viseme(symbol: &str) -> Option<Viseme> {
    Some(match symbol {
        "sil" => Sil,
        "p" | "B" => PP,
        "f" => FF,
        "T" => TH,
        "t" => DD,
        "k" => Kk,
        "S" => CH,
        "s" => SS,
        "J" | "l" => Nn,
        "r" => RR,
        "a" | "@" => Aa,
        "e" | "E" => E,
        "i" => Ih,
        "o" | "O" => Oh,
        "u" => Ou,
        _ => return None,
    })
}

fn read_marks(marks: &[Value]) -> Result<Import, FormatError> {
    let mut cues = Cues::default();
    let (mut words, mut rests_s, mut has_visemes) = (Vec::new(), Vec::new(), false);
    json::each(marks, "mark", |mark| {
        let (time_s, value) = (json::number(mark, &["time"])? / 1000.0, json::text(mark, &["value"])?);
        match json::text(mark, &["type"])?.to_ascii_lowercase().as_str() {
            "viseme" => {
                has_visemes = true;
                rests_s.extend((value == "sil").then_some(time_s));
                cues.add(time_s, if value == "sil" { "" } else { value }, viseme(value), 1.0)?;
            }
            // SSML tags get word marks too.
            "word" if !value.starts_with('<') => words.push((time_s, value)),
            "word" | "sentence" | "ssml" => {}
            _ => return Err("`type` is none of viseme, word, sentence and ssml".into()),
        }
        Ok(())
    })?;
    if !has_visemes && words.is_empty() {
        return Err(FormatError::invalid(
            "it has Polly's sentence marks only; ask Polly for viseme marks, or at least word marks",
        ));
    }
    // A word has no end of its own.
    let timed = words.iter().enumerate().map(|(index, &(start_s, text))| {
        let next_s = words.get(index + 1).map_or(f64::INFINITY, |next| next.0);
        let rest_s = rests_s.get(rests_s.partition_point(|&rest_s| rest_s <= start_s)).copied();
        let end_s = next_s.min(rest_s.unwrap_or(start_s + spelled::longest_likely_s(text)));
        TimedWord::new(text, start_s, end_s)
    });
    if has_visemes {
        json::each(timed, "word", |word| cues.add_word(word.start_s, word.end_s, &word.text))?;
    } else {
        spelled::add_words(&mut cues, &timed.collect::<Vec<_>>())?;
    }
    cues.finish("Polly speech marks")
}
