//! Finding things in other tools' JSON, whose keys come in every letter case.

use serde_json::Value;

use super::FormatError;
use super::text::{self, excerpt};

/// The value of the first of these keys that is there, ignoring case and underscores; else null.
pub(super) fn field<'a>(object: &'a Value, keys: &[&str]) -> &'a Value {
    fn letters(key: &str) -> impl Iterator<Item = u8> {
        key.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase())
    }
    let entries = object.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let find = |wanted: &&str| entries.clone().find(|(key, _)| letters(key).eq(letters(wanted)));
    keys.iter().find_map(find).map_or(&Value::Null, |(_, value)| value)
}

pub(super) fn has(object: &Value, keys: &[&str]) -> bool {
    !field(object, keys).is_null()
}

/// A number, which other tools sometimes put in quotes.
pub(super) fn as_number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| text::number(value.as_str()?))
}

/// `what` names the value in the error.
pub(super) fn to_number(value: &Value, what: &str) -> Result<f64, String> {
    as_number(value).ok_or_else(|| wrong(value, what, "a number"))
}

pub(super) fn number(object: &Value, keys: &[&str]) -> Result<f64, String> {
    to_number(field(object, keys), keys[0])
}

pub(super) fn number_or(object: &Value, keys: &[&str], default: f64) -> Result<f64, String> {
    if has(object, keys) { number(object, keys) } else { Ok(default) }
}

pub(super) fn to_text<'a>(value: &'a Value, what: &str) -> Result<&'a str, String> {
    value.as_str().ok_or_else(|| wrong(value, what, "text"))
}

/// Without the spaces around it.
pub(super) fn text<'a>(object: &'a Value, keys: &[&str]) -> Result<&'a str, String> {
    to_text(field(object, keys), keys[0]).map(str::trim)
}

pub(super) fn list<'a>(object: &'a Value, keys: &[&str]) -> Result<&'a [Value], String> {
    let value = field(object, keys);
    value.as_array().map(Vec::as_slice).ok_or_else(|| wrong(value, keys[0], "a list"))
}

/// Three lists that must have one entry each for every item.
pub(super) fn parallel<'a>(object: &'a Value, keys: [&str; 3]) -> Result<Vec<[&'a Value; 3]>, String> {
    let [first, second, third] =
        [list(object, &keys[..1])?, list(object, &keys[1..2])?, list(object, &keys[2..])?];
    match [second, third].iter().zip(&keys[1..]).find(|(other, _)| other.len() != first.len()) {
        Some((other, key)) => {
            Err(format!("`{}` has {} entries but `{key}` has {}", keys[0], first.len(), other.len()))
        }
        None => Ok((0..first.len()).map(|index| [&first[index], &second[index], &third[index]]).collect()),
    }
}

/// A file's records: a list, one record alone, or a list that its saver wrapped in an object.
/// `None` unless one of the first few passes `is_record`.
pub(super) fn records(json: &Value, is_record: impl Fn(&Value) -> bool) -> Option<&[Value]> {
    let wrapped = json.as_object().into_iter().flat_map(|object| object.values());
    let lists = [json].into_iter().chain(wrapped).filter_map(Value::as_array).map(Vec::as_slice);
    lists.chain([std::slice::from_ref(json)]).find(|list| list.iter().take(8).any(&is_record))
}

/// Reads each item, and puts its place before the cause of a failure: "cue 3: …".
pub(super) fn each<T>(
    items: impl IntoIterator<Item = T>,
    noun: &str,
    mut read: impl FnMut(T) -> Result<(), String>,
) -> Result<(), FormatError> {
    (1u64..).zip(items).try_for_each(|(place, item)| {
        read(item).map_err(|cause| FormatError::invalid(format!("{noun} {place}: {cause}")))
    })
}

fn wrong(value: &Value, what: &str, expected: &str) -> String {
    match value {
        Value::Null => format!("`{what}` is missing"),
        _ => format!("`{what}` is {}, which is not {expected}", excerpt(&value.to_string())),
    }
}

/// For our own formats, in which `version` may be left out.
pub(super) fn check_version(file: &Value, newest: u64) -> Result<(), FormatError> {
    match number_or(file, &["version"], 1.0)? {
        version if version > newest as f64 => Err(FormatError::invalid(format!(
            "it is a version {version} file, and this Mouthpiece reads up to version {newest}; update Mouthpiece"
        ))),
        _ => Ok(()),
    }
}

/// A JSON string in ASCII alone, which survives a caller that reads it in the wrong code page.
pub(crate) fn quoted(text: &str) -> String {
    let units = Value::from(text).to_string().encode_utf16().collect::<Vec<_>>().into_iter();
    units
        .map(|unit| if unit < 0x80 { char::from(unit as u8).into() } else { format!("\\u{unit:04x}") })
        .collect()
}
