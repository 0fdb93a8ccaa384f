//! What names a line or a character for as long as it is in its project.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use smol_str::{SmolStr, format_smolstr};

/// It starts as the name of the line's file, without the ending, and a project's exports are named after it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LineId(SmolStr);

impl LineId {
    pub(super) fn of_name(name: &str) -> Self {
        let stem = Path::new(name).file_stem().and_then(|stem| stem.to_str());
        stem.unwrap_or("line").into()
    }

    pub(super) fn numbered(&self, number: usize) -> Self {
        Self(format_smolstr!("{self}-{number}"))
    }

    /// Equal for ids that some file system takes as one name.
    pub(crate) fn folded(&self) -> String {
        self.0.to_lowercase()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for LineId {
    fn from(id: &str) -> Self {
        Self(id.into())
    }
}

impl fmt::Display for LineId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// It stays when the character is renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct CharacterId(pub u16);

impl Default for CharacterId {
    fn default() -> Self {
        Self(1)
    }
}
