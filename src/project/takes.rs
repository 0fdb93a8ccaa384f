//! What a line remembers of its other takes. Dates cannot say which file is the newest, since a checkout or a copy
//! changes them, so a take is new if the line has not met it before.

use std::path::{Path, PathBuf};

use super::Fingerprint;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Takes {
    /// The name of the take that the script last asked for, if it has a mark such as `_v2`.
    pub named: String,
    /// Those that the line has left or passed over.
    pub earlier: Vec<EarlierTake>,
    /// Files that could each be its newest take. It is not exported until one is chosen.
    pub rivals: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EarlierTake {
    pub path: PathBuf,
    /// What it held. Other sound there is a new take. `None` if the line never follows that file.
    pub fingerprint: Option<Fingerprint>,
}

impl Takes {
    pub(crate) fn earlier_at(&self, path: &Path) -> Option<&EarlierTake> {
        self.earlier.iter().find(|take| take.path == path)
    }

    pub(crate) fn leave(&mut self, path: &Path, fingerprint: Option<Fingerprint>) {
        self.earlier.retain(|take| take.path != path);
        self.earlier.push(EarlierTake { path: path.to_owned(), fingerprint });
    }

    /// Passes over any rivals of the take that was chosen.
    pub(crate) fn choose(&mut self, chosen: &Path) {
        for rival in std::mem::take(&mut self.rivals) {
            if self.earlier_at(&rival).is_none() {
                self.leave(&rival, None);
            }
        }
        self.earlier.retain(|take| take.path != chosen);
    }
}
