//! Reading and writing a preset, or a part of one.

use serde::Serialize;
use serde_json::{Map, Value};

use super::poses::PoseTable;
use super::profile::Profile;
use super::{ActingSettings, FirmnessTable, MotionSettings, Preset, PresetError};

/// The format version that this build writes.
pub const VERSION: u64 = 1;

/// How much of a preset a file holds. A part is a preset file with only that key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Every setting.
    Whole,
    /// The pose table alone.
    Poses,
    /// The composition profile alone.
    Profile,
}

impl Part {
    /// What messages call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Whole => "preset",
            Self::Poses => "pose table",
            Self::Profile => "composition profile",
        }
    }
}

#[derive(Serialize)]
struct Versioned<T> {
    version: u64,
    #[serde(flatten)]
    content: T,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Content<'a> {
    Whole(&'a Preset),
    Poses { poses: &'a PoseTable },
    Profile { composition: &'a Option<Profile> },
}

impl Preset {
    /// Reads and checks a preset file's text. A key that is left out takes its default.
    pub fn from_json(text: &str) -> Result<Self, PresetError> {
        Self::part_from_json(text).map(|(preset, _)| preset)
    }

    /// Also tells whether the text held a pose table or a profile alone.
    pub fn part_from_json(text: &str) -> Result<(Self, Part), PresetError> {
        let text = text.trim_start_matches('\u{feff}');
        Self::part_from_value(
            serde_json::from_str(text).map_err(|error| PresetError::Syntax(error.to_string()))?,
        )
    }

    /// As [`Self::part_from_json`], for JSON that is already parsed.
    pub fn part_from_value(value: Value) -> Result<(Self, Part), PresetError> {
        let Value::Object(mut given) = value else { return Err(PresetError::NotAnObject) };
        given.remove("$schema");
        check_version(given.remove("version"))?;
        let part = match given.keys().map(String::as_str).collect::<Vec<_>>()[..] {
            ["poses"] => Part::Poses,
            ["composition"] => Part::Profile,
            _ => Part::Whole,
        };
        // A pose is replaced whole, not merged, and the table fills in its own missing visemes.
        let mut merged = serde_json::json!(Self::default());
        merged["poses"] = Value::Object(Map::new());
        merged["motion"] = serde_json::json!(MotionSettings::default());
        merged["firmness"] = serde_json::json!(FirmnessTable::default());
        merged["acting"] = serde_json::json!(ActingSettings::default());
        overlay(&mut merged, Value::Object(given));
        let preset: Self =
            serde_path_to_error::deserialize(&merged).map_err(|error| PresetError::Invalid {
                key: error.path().to_string(),
                problem: error
                    .inner()
                    .to_string()
                    .replace("unknown field", "unknown key")
                    .replace("f64", "a number"),
            })?;
        preset.check()?;
        Ok((preset, part))
    }

    /// Indented, in a stable key order, so that changes read well in a diff.
    pub fn to_json(&self, part: Part) -> String {
        let content = match part {
            Part::Whole => Content::Whole(self),
            Part::Poses => Content::Poses { poses: &self.poses },
            Part::Profile => Content::Profile { composition: &self.composition },
        };
        serde_json::to_string_pretty(&Versioned { version: VERSION, content }).expect("keys are strings")
            + "\n"
    }

    /// This preset with one part taken from another.
    pub fn with_part(&self, part: Part, from: Self) -> Self {
        match part {
            Part::Whole => from,
            Part::Poses => Self { poses: from.poses, ..self.clone() },
            Part::Profile => Self { composition: from.composition, ..self.clone() },
        }
    }
}

fn check_version(version: Option<Value>) -> Result<(), PresetError> {
    match version.as_ref().map_or(Some(VERSION), Value::as_u64) {
        Some(1..=VERSION) => Ok(()),
        Some(newer @ 1..) => Err(PresetError::Newer(newer)),
        _ => Err(PresetError::Invalid {
            key: "version".into(),
            problem: "expected a whole number from 1".into(),
        }),
    }
}

/// Puts `given` over `defaults`, key by key at every depth.
fn overlay(defaults: &mut Value, given: Value) {
    match (defaults, given) {
        (Value::Object(defaults), Value::Object(given)) => {
            for (key, value) in given {
                overlay(defaults.entry(key).or_insert(Value::Null), value);
            }
        }
        (default, given) => *default = given,
    }
}
