//! What a project file stores of a line's other takes.

use serde::{Deserialize, Serialize};

use super::folder::Folder;
use crate::formats::FormatError;
use crate::project::{EarlierTake, Fingerprint, Takes};

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct StoredTakes {
    #[serde(skip_serializing_if = "String::is_empty")]
    named: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<StoredTake>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rivals: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredTake {
    path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fingerprint: Option<Fingerprint>,
}

impl StoredTakes {
    /// `None` if there is nothing to store.
    pub fn new(takes: &Takes, folder: &Folder) -> Result<Option<Self>, FormatError> {
        if *takes == Takes::default() {
            return Ok(None);
        }
        let mut stored = Self { named: takes.named.clone(), ..Self::default() };
        for take in &takes.earlier {
            stored
                .earlier
                .push(StoredTake { path: folder.store(&take.path)?, fingerprint: take.fingerprint });
        }
        for rival in &takes.rivals {
            stored.rivals.push(folder.store(rival)?);
        }
        Ok(Some(stored))
    }

    pub fn into_takes(self, folder: &Folder) -> Takes {
        let take = |StoredTake { path, fingerprint }| EarlierTake { path: folder.find(&path), fingerprint };
        Takes {
            named: self.named,
            earlier: self.earlier.into_iter().map(take).collect(),
            rivals: self.rivals.iter().map(|rival| folder.find(rival)).collect(),
        }
    }
}
