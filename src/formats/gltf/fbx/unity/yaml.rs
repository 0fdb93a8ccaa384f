//! Picking values out of the YAML that Unity writes. It is not standard YAML, and its layout has changed over the
//! years, so this goes by keys alone.

use std::path::Path;

use crate::formats;

pub(super) fn read(path: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&formats::read_limited(path).ok()?).replace('\r', ""))
}

/// What follows the first use of a key.
pub(super) fn after<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.match_indices(key).find_map(|(at, _)| {
        let is_whole = !text[..at].ends_with(|before: char| before.is_alphanumeric() || before == '_');
        text[at + key.len()..].strip_prefix(':').filter(|_| is_whole)
    })
}

/// A key's value, if that is one word.
pub(super) fn word<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    after(text, key)?.split([',', '}', '\n']).next().map(str::trim)
}

pub(super) fn number(text: &str, key: &str) -> Option<f32> {
    word(text, key)?.parse().ok().filter(|number: &f32| number.is_finite())
}

/// A key's value, without its quotes.
pub(super) fn string(text: &str, key: &str) -> Option<String> {
    let line = after(text, key)?.lines().next()?.trim();
    match line.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(quoted) => Some(quoted.replace("''", "'")),
        None if line.starts_with('"') => serde_json::from_str(line).ok(),
        None => Some(line.to_owned()),
    }
}

/// What lies between the next pair of braces.
pub(super) fn braces(text: &str) -> Option<&str> {
    Some(text.split_once('{')?.1.split_once('}')?.0)
}

/// What follows the name of a material's property. Old versions write it as the first of a pair.
pub(super) fn property<'a>(material: &'a str, name: &str) -> Option<&'a str> {
    after(material, name).or_else(|| after(material.split_once(&format!("name: {name}\n"))?.1, "second"))
}
