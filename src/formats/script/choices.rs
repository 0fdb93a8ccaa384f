//! What a script can say of a line, and what the user decides about reading it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Id,
    Character,
    Text,
    Emotion,
    Audio,
    /// Where an id names a whole conversation, the place of a line in it.
    Number,
}

impl Field {
    pub const ALL: [Self; 6] =
        [Self::Id, Self::Character, Self::Text, Self::Emotion, Self::Audio, Self::Number];

    pub fn name(self) -> &'static str {
        match self {
            Self::Id => "id",
            Self::Character => "character",
            Self::Text => "text",
            Self::Emotion => "emotion",
            Self::Audio => "audio",
            Self::Number => "number",
        }
    }
}

/// What is left open is found by the usual headings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ScriptChoices {
    /// The names of the sheets to read. Without any, all that look like a script are read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sheets: Vec<String>,
    /// A column's heading or letter, or `None` for a field that is not to be read.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub columns: BTreeMap<Field, Option<String>>,
    /// The first row is already a line.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_no_headings: bool,
    /// What text that is not Unicode is in, such as `windows-1252`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
}
