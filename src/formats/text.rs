//! A file's bytes as text, parsed once as JSON if that is what it is.

use std::borrow::Cow;

use serde_json::Value;

use super::FormatError;

pub(super) struct Text<'a> {
    text: Cow<'a, str>,
    json: Option<Value>,
}

impl<'a> Text<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, FormatError> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        if text.trim().is_empty() {
            return Err(FormatError::invalid("the file is empty"));
        }
        if text.contains('\0') {
            return Err(FormatError::invalid(
                "it is not audio, a track, a curve file or a preset in a known format",
            ));
        }
        // A transcript may open with a stage direction in brackets.
        let mut opening = text.chars().filter(|c| !c.is_whitespace());
        let is_json = matches!(
            (opening.next(), opening.next()),
            (Some('{'), _) | (Some('['), Some('{' | '[' | '"' | ']'))
        );
        let json = is_json.then(|| serde_json::from_str(&text)).transpose().map_err(|error| {
            let fault = if error.is_eof() { "the file is truncated" } else { "it is not valid JSON" };
            FormatError::invalid(format!("{fault}: {error}"))
        })?;
        Ok(Self { text, json })
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn json(&self) -> Option<&Value> {
        self.json.as_ref()
    }
}

/// A finite number, with a point or a comma for its decimals.
pub fn number(text: &str) -> Option<f64> {
    let text = text.trim();
    text.parse()
        .ok()
        .or_else(|| text.replace(',', ".").parse().ok())
        .filter(|number: &f64| number.is_finite())
}

/// A JSON number, which other tools sometimes put in quotes.
pub(super) fn json_number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| number(value.as_str()?))
}
