//! Checksums of what batches wrote, kept in each output folder, which tell a hand-edited file from a stale one.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::formats::{self, FileError};

const FILE_NAME: &str = ".mouthpiece-outputs";

/// By folder, then by file name.
#[derive(Default)]
pub(super) struct Ledger(HashMap<PathBuf, BTreeMap<String, u32>>);

impl Ledger {
    fn entries(&mut self, output: &Path) -> (&mut BTreeMap<String, u32>, String) {
        // With no readable record every output counts as edited, which loses nothing.
        let load = |path: &PathBuf| {
            std::fs::read(path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
        };
        let name = output.file_name().unwrap_or_default().to_string_lossy().into_owned();
        (self.0.entry(output.with_file_name(FILE_NAME)).or_insert_with_key(load), name)
    }

    pub fn wrote(&mut self, output: &Path, content: &[u8]) -> bool {
        let (entries, name) = self.entries(output);
        entries.get(&name) == Some(&crc32fast::hash(content))
    }

    /// Whether a batch ever wrote a file of this name, whatever has become of it.
    pub fn lists(&mut self, output: &Path) -> bool {
        let (entries, name) = self.entries(output);
        entries.contains_key(&name)
    }

    pub fn record(&mut self, output: &Path, content: &[u8]) {
        let (entries, name) = self.entries(output);
        entries.insert(name, crc32fast::hash(content));
    }

    pub fn save(self) -> Result<(), FileError> {
        self.0
            .iter()
            .filter(|(_, entries)| !entries.is_empty())
            .try_for_each(|(path, entries)| formats::save_json(path, entries))
    }
}
