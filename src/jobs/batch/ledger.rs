//! What batches wrote, kept in each output folder, which tells a hand-edited file from a stale one.

use std::collections::{BTreeMap, HashMap};
use std::fs::OpenOptions;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::formats::{self, Checksum, FileError, InFile};
use crate::jobs::convert::Input;
use crate::jobs::line::MadeLine;

const FILE_NAME: &str = ".mouthpiece-outputs";
/// Each entry is added here before its output is replaced, so that a batch that is stopped still knows its work.
const JOURNAL_NAME: &str = ".mouthpiece-outputs-unfinished";

/// Checksums, which ignore line ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    /// Of what the input gave.
    pub output: u32,
    /// Of what the line was made from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<u32>,
    /// Of all that went into the output of a project's line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<u32>,
    /// Of a hand-edited output, when it was reported as older than its input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outdated: Option<u32>,
}

impl Entry {
    /// Whether a file holds this output.
    pub fn is_of(self, path: &Path) -> bool {
        std::fs::read(path).is_ok_and(|content| checksum(&content) == self.output)
    }
}

/// The first release stored only the output's checksum.
#[derive(Deserialize)]
#[serde(untagged)]
enum StoredEntry {
    Output(u32),
    Whole(Entry),
}

pub(super) fn checksum(content: &[u8]) -> u32 {
    Checksum::ignoring_line_ends(content).crc32
}

/// Of what the line was made from, and not of how it looks.
pub(super) fn input_checksum(input: &Input, made: &MadeLine) -> Option<u32> {
    let line = &made.line;
    let track = match input {
        Input::File(_) if line.origin.method.is_some() => None,
        Input::File(path) => Some(checksum(&std::fs::read(path).ok()?)),
        Input::Line(stored) => {
            let events = stored.track.events().iter().map(|event| (event.sample, event.viseme, event.weight));
            Some(checksum(serde_json::json!(Vec::from_iter(events)).to_string().as_bytes()))
        }
    };
    let recording = line.origin.fingerprint.map(|fingerprint| fingerprint.file.crc32);
    let words = Vec::from_iter(line.transcript.split_whitespace());
    Some(checksum(serde_json::json!([recording, track, words]).to_string().as_bytes()))
}

/// Whether a batch has written into an output's folder.
pub(super) fn is_kept_for(output: &Path) -> bool {
    output.with_file_name(FILE_NAME).is_file()
}

/// All that batches have written into a folder.
pub(crate) fn outputs_in(folder: &Path) -> Vec<PathBuf> {
    Page::load(folder).entries.keys().map(|name| folder.join(name)).collect()
}

/// One folder's entries, by file name.
#[derive(Default)]
struct Page {
    entries: BTreeMap<String, Entry>,
    /// What a batch that was stopped had begun to write, and so never listed.
    unfinished: HashMap<String, Entry>,
    /// Why the stored page could not be read.
    damage: Option<String>,
    is_changed: bool,
}

impl Page {
    fn load(folder: &Path) -> Self {
        let mut page = Self::default();
        match read_entries(&folder.join(FILE_NAME)) {
            Ok(entries) => page.entries = entries,
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => page.damage = Some(error.to_string()),
        }
        let journal = std::fs::read_to_string(folder.join(JOURNAL_NAME)).unwrap_or_default();
        // The last row may have been cut short, and then its output was not replaced.
        for (name, entry) in journal.lines().flat_map(serde_json::from_str::<(String, Entry)>) {
            page.unfinished.insert(name.clone(), entry);
            if entry.is_of(&folder.join(&name)) {
                page.entries.insert(name, entry);
            } else {
                page.entries.entry(name).or_insert(entry);
            }
            page.is_changed = true;
        }
        page
    }

    /// A safe save writes `.NAME.` and six random signs first, which stays if the batch is killed just then.
    fn remove_temporary_files(&self, folder: &Path) {
        if self.unfinished.is_empty() {
            return;
        }
        for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
            let name = name(&path);
            let Some((output, random)) = name.strip_prefix('.').and_then(|name| name.rsplit_once('.')) else {
                continue;
            };
            let is_ours =
                |entry: &Entry| entry.is_of(&path) || path.metadata().is_ok_and(|file| file.len() == 0);
            if random.len() == 6 && self.unfinished.get(output).is_some_and(is_ours) {
                // One that stays does no harm.
                std::fs::remove_file(&path).ok();
            }
        }
    }
}

fn read_entries(path: &Path) -> std::io::Result<BTreeMap<String, Entry>> {
    let bytes = std::fs::read(path)?;
    let stored: BTreeMap<String, StoredEntry> = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)?;
    let whole = |stored| match stored {
        StoredEntry::Output(output) => Entry { output, input: None, source: None, outdated: None },
        StoredEntry::Whole(entry) => entry,
    };
    Ok(stored.into_iter().map(|(name, entry)| (name, whole(entry))).collect())
}

/// By folder.
#[derive(Default)]
pub(super) struct Ledger(HashMap<PathBuf, Page>);

impl Ledger {
    fn page(&mut self, output: &Path) -> &mut Page {
        self.0.entry(output.with_file_name("")).or_insert_with_key(|folder| Page::load(folder))
    }

    pub fn is_from_a_stopped_batch(&mut self, output: &Path) -> bool {
        self.page(output).unfinished.contains_key(&name(output))
    }

    /// What a batch last made for this name, whatever has become of the file.
    pub fn entry(&mut self, output: &Path) -> Option<Entry> {
        self.page(output).entries.get(&name(output)).copied()
    }

    /// Without a readable page, a stale output cannot be told from an edited one.
    pub fn check(&mut self, output: &Path) -> Result<(), FileError> {
        let Some(damage) = &self.page(output).damage else { return Ok(()) };
        let cause = format!(
            "it may have been edited, since the {FILE_NAME} beside it cannot be read ({damage}); \
             mend that, or replace the outputs with --force"
        );
        Err(FileError::new(output, cause))
    }

    /// Lets [`Self::save`] replace a page that could not be read.
    pub(crate) fn forgive_damage(&mut self, output: &Path) {
        self.page(output).damage = None;
    }

    /// Call it before an output is replaced.
    pub(crate) fn announce(&mut self, output: &Path, entry: Entry) -> Result<(), FileError> {
        // The page must be read first, or it would take this row for an earlier batch's.
        self.page(output).is_changed = true;
        let journal = output.with_file_name(JOURNAL_NAME);
        let row = format!("\n{}", serde_json::json!([name(output), entry]));
        let mut file = OpenOptions::new().create(true).append(true).open(&journal).in_file(output)?;
        file.write_all(row.as_bytes()).in_file(output)
    }

    pub fn record(&mut self, output: &Path, entry: Entry) {
        let page = self.page(output);
        if page.entries.insert(name(output), entry) != Some(entry) {
            page.is_changed = true;
        }
    }

    pub fn save(self) -> Result<(), FileError> {
        for (folder, page) in self.0.iter().filter(|(_, page)| page.is_changed && page.damage.is_none()) {
            // One row for each file keeps version control's merges simple.
            let row = |(name, entry): (&String, &Entry)| {
                format!("  {}: {}", formats::quoted(name), serde_json::json!(entry))
            };
            let rows = Vec::from_iter(page.entries.iter().map(row)).join(",\n");
            formats::save(&folder.join(FILE_NAME), |out| Ok(writeln!(out, "{{\n{rows}\n}}")?))?;
            page.remove_temporary_files(folder);
            // A journal that stays is read again, to the same effect.
            std::fs::remove_file(folder.join(JOURNAL_NAME)).ok();
        }
        Ok(())
    }
}

fn name(output: &Path) -> String {
    output.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
