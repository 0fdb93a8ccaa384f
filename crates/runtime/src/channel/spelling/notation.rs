//! Names in a notation, put into the plain words that the other readers know.

use std::borrow::Cow;

use super::words::words;

/// The action units of the Facial Action Coding System that a channel shows.
const ACTION_UNITS: &[(u8, &str)] = &[
    (1, "brow inner up"),
    (2, "brow outer up"),
    (4, "brow down"),
    (5, "eye wide"),
    (6, "cheek squint"),
    (7, "eye squint"),
    (9, "nose sneer"),
    (10, "mouth upper up"),
    (12, "mouth corner pull"),
    (14, "mouth dimple"),
    (15, "mouth corner down"),
    (16, "mouth lower down"),
    (17, "chin up"),
    (18, "mouth pucker"),
    (20, "mouth stretch"),
    (22, "mouth funnel"),
    (24, "mouth press"),
    (26, "jaw down"),
    (45, "eye blink"),
];

/// `names` are all of the rig's, sorted.
pub(super) fn in_plain_words<'a>(name: &'a str, names: &[&str]) -> Cow<'a, str> {
    action_unit(name)
        .or_else(|| phonetic_capital(name, names))
        .or_else(|| closed_default(name))
        .map_or(name.into(), Cow::Owned)
}

/// Such as `AU26` or `AU_12_L`.
fn action_unit(name: &str) -> Option<String> {
    let words = words(name);
    let start = words.iter().position(|word| word == "au")?;
    let [_, number, side @ ..] = &words[start..] else { return None };
    let (_, description) = ACTION_UNITS.iter().find(|(unit, _)| number.parse() == Ok(*unit))?;
    (side.len() <= 1).then(|| format!("{description} {}", side.concat()))
}

/// X-SAMPA, which Amazon Polly uses, has `S` for sh and `T` for th. A rig that means those has `s` and `t` too.
fn phonetic_capital(name: &str, names: &[&str]) -> Option<String> {
    [('S', 's'), ('T', 't')].into_iter().find_map(|(capital, small)| {
        let lowered = format!("{}{small}", name.strip_suffix(capital)?);
        names.binary_search(&lowered.as_str()).is_ok().then(|| lowered + "h")
    })
}

/// `EYE_DEF_C` is the default eye, closed.
fn closed_default(name: &str) -> Option<String> {
    words(name).ends_with(&["eye", "def", "c"].map(String::from)).then(|| "eye closed".into())
}
