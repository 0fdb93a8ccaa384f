//! A script that has been read and matched to a project's lines, before anything is analysed or changed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::casting::{MAX_CHARACTERS, name_key};
use super::finder::{self, Located, loose_key, take_key};
use super::loose::Script;
use super::naming::Naming;
use super::retakes;
use crate::formats::script::{self, Field, ScriptRow, ScriptTable, SheetLayout};
use crate::formats::{FileError, InFile, some_of};
use crate::project::{Document, Line, LineId, MAX_LINES, ScriptSource, Scripted};

/// How a row stands to the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    New,
    /// The script has changed since its line was last imported.
    Changed,
    Unchanged,
}

/// A row that is, or is to be, a line.
#[derive(Clone, Debug)]
pub struct Entry {
    pub row: ScriptRow,
    pub id: LineId,
    pub status: Status,
    /// What it says, with the recording that it leads to.
    pub scripted: Scripted,
    /// Why it has no recording, if it has none.
    pub lack: Option<String>,
}

impl Entry {
    /// Its row and its id, for messages.
    pub(super) fn subject(&self) -> String {
        format!("{} ({})", self.row.place(), self.id)
    }

    pub fn describe_lack(&self) -> Option<String> {
        Some(format!("{}: {}", self.subject(), self.lack.as_ref()?))
    }
}

#[derive(Clone, Debug)]
pub struct Draft {
    pub source: ScriptSource,
    pub sheets: Vec<SheetLayout>,
    pub entries: Vec<Entry>,
    /// Why it cannot be imported as it is. The user's choices can mend that.
    pub obstacle: Option<String>,
    /// Rows that are meant as lines and cannot be taken, each with the cause.
    pub left_out: Vec<String>,
    pub warnings: Vec<String>,
}

/// A row with what was found for it in the folder of recordings, and in the script's own.
struct Searched {
    row: ScriptRow,
    first: Located,
    second: Located,
}

impl Searched {
    fn has_newer_file_than(&self, taken: &Path) -> bool {
        // A checkout writes all its files at about the same time, in any order.
        const CLEARLY_NEWER: Duration = Duration::from_secs(600);
        let modified = |path: &Path| path.metadata().ok()?.modified().ok();
        let Located::Found(original) = &self.second else { return false };
        modified(original)
            .zip(modified(taken))
            .is_some_and(|(original, taken)| original > taken + CLEARLY_NEWER)
    }

    fn found(&self) -> Option<&PathBuf> {
        match (&self.first, &self.second) {
            (Located::Found(path), _) | (Located::Missing, Located::Found(path)) => Some(path),
            _ => None,
        }
    }
}

/// The path without `..` or links among its folders, as a project that is opened again has it.
fn real_path(path: &Path) -> PathBuf {
    let folder = path.ancestors().skip(1).find_map(|folder| Some((folder, folder.canonicalize().ok()?)));
    folder
        .and_then(|(folder, real)| Some(real.join(path.strip_prefix(folder).ok()?)))
        .unwrap_or(path.to_owned())
}

impl Draft {
    /// `source` may also be a folder of recordings, whose subfolders are characters.
    pub fn read(source: &ScriptSource, document: &Document) -> Result<Self, FileError> {
        let mut source = source.clone();
        source.path = source.path.canonicalize().in_file(&source.path)?;
        if let Some(folder) = &mut source.audio_folder {
            *folder = folder.canonicalize().in_file(folder)?;
            folder.read_dir().in_file(folder)?;
        }
        let table = read_table(&source)?;
        let obstacle = if source.path.is_dir() { None } else { table.open_choice() };
        let ScriptTable { sheets, rows, left_out, warnings } = table;
        let mut draft = Self { source, sheets, entries: Vec::new(), obstacle, left_out, warnings };
        if draft.obstacle.is_none() {
            let searched = draft.search(rows);
            draft.match_lines(searched, document);
            draft.warn_of_unused_recordings();
            draft.obstacle = draft.excess(document);
        }
        Ok(draft)
    }

    fn own_folder(&self) -> &Path {
        if self.source.path.is_dir() {
            &self.source.path
        } else {
            self.source.path.parent().unwrap_or("".as_ref())
        }
    }

    /// Drops the rows that are not lines: titles, directions and totals.
    fn search(&mut self, rows: Vec<ScriptRow>) -> Vec<Searched> {
        let (rows, nameless): (Vec<_>, Vec<_>) =
            rows.into_iter().partition(|row| !row.id.is_empty() || !row.audio.is_empty());
        let first = finder::locate(&rows, self.source.audio_folder.as_deref().unwrap_or(self.own_folder()));
        let needs_second = self.source.audio_folder.is_some() && first.contains(&Located::Missing);
        let second = if needs_second {
            finder::locate(&rows, self.own_folder())
        } else {
            vec![Located::Missing; rows.len()]
        };
        let has_texts = rows.iter().any(|row| !row.text.is_empty());
        let searched = rows.into_iter().zip(first.into_iter().zip(second));
        let (searched, empty): (Vec<_>, Vec<_>) =
            searched.map(|(row, (first, second))| Searched { row, first, second }).partition(|each| {
                !has_texts
                    || !each.row.text.is_empty()
                    || !each.row.audio.is_empty()
                    || each.found().is_some()
            });
        self.pass_over(
            "have neither an id nor an audio file",
            nameless.iter().filter(|row| !row.text.is_empty()),
        );
        self.pass_over("have neither a text nor a recording", empty.iter().map(|each| &each.row));
        searched
    }

    fn pass_over<'a>(&mut self, cause: &str, rows: impl Iterator<Item = &'a ScriptRow>) {
        let places = some_of(rows.map(ScriptRow::place));
        if !places.is_empty() {
            self.warnings.push(format!("rows that {cause} were passed over: {places}"));
        }
    }

    fn match_lines(&mut self, mut searched: Vec<Searched>, document: &Document) {
        for Searched { row, .. } in searched.iter_mut().filter(|each| each.row.id.is_empty()) {
            let file = row.audio.rsplit(['/', '\\']).next().unwrap_or_default();
            let stem = file.rsplit_once('.').filter(|(_, ending)| ending.starts_with(char::is_alphabetic));
            row.id = stem.map_or(file, |(stem, _)| stem).to_owned();
        }
        // A line that is said in two places is listed twice.
        let mut seen = HashSet::new();
        searched.retain(|Searched { row, .. }| {
            seen.insert([&row.id, &row.character, &row.text, &row.emotion, &row.audio].map(String::clone))
        });
        let mut naming = Naming::new(searched.iter().map(|each| &each.row).collect(), document);
        // Each character's latest recording, or first for the rows above that.
        let recording_of = |each: &Searched| Some((name_key(&each.row.character), each.found()?.clone()));
        let mut neighbours = HashMap::<_, _>::from_iter(searched.iter().rev().filter_map(recording_of));
        let mut renamed = Vec::new();
        let mut undecided = Vec::new();
        let mut overtaken = Vec::new();
        for (index, each) in searched.iter().enumerate() {
            match naming.id_for(index) {
                Ok((id, line)) => {
                    if line.is_none() && id.as_str() != each.row.id {
                        renamed.push(format!("`{}` as `{id}`", each.row.id));
                    }
                    neighbours.extend(recording_of(each));
                    let neighbour = neighbours.get(&name_key(&each.row.character));
                    let entry = self.entry(each, id, line, neighbour.map(PathBuf::as_path));
                    if entry.lack.is_none() && matches!(each.first, Located::Unclear(_)) {
                        undecided.push(entry.id.to_string());
                    }
                    if entry
                        .scripted
                        .recording
                        .as_deref()
                        .is_some_and(|taken| each.has_newer_file_than(taken))
                    {
                        overtaken.push(entry.id.to_string());
                    }
                    self.entries.push(entry);
                }
                Err(cause) => self.left_out.push(format!("{}: {cause}", each.row.place())),
            }
        }
        if !overtaken.is_empty() {
            let advice = "to take those, choose the script's own folder as that of the recordings";
            let ids = some_of(overtaken);
            self.warnings.push(format!(
                "these lines follow a retake, but the files that their rows name are newer: {ids}; {advice}"
            ));
        }
        if !undecided.is_empty() {
            let advice = "put only the chosen take in a folder of retakes, or give its path in the row";
            let ids = some_of(undecided);
            self.warnings.push(format!(
                "several files fit these lines, which keep the one that they have: {ids}; {advice}"
            ));
        }
        if naming.counts_by_character
            && let Some(example) = renamed.first()
        {
            self.warnings
                .push(format!("characters share their ids, so each id got a name before it: {example}"));
        } else if !renamed.is_empty() {
            let renamed = some_of(renamed);
            self.warnings.push(format!("rows share their ids, so they were told apart: {renamed}"));
        }
    }

    fn entry(&self, searched: &Searched, id: LineId, line: Option<&Line>, neighbour: Option<&Path>) -> Entry {
        let Searched { row, first, second } = searched;
        let folder = self.source.audio_folder.as_deref().unwrap_or(self.own_folder());
        let expected = finder::expected_path(&row.audio, id.as_str(), folder, neighbour);
        // A folder of retakes has only some of the recordings, and the other lines keep what they have.
        let is_alike = |path: &&PathBuf| {
            row.audio.is_empty() || [stem_key(path), take_key(path)].contains(&stem_key(&expected))
        };
        let earlier = line.and_then(|line| line.scripted.as_ref()?.recording.clone());
        let own =
            line.and_then(|line| line.recording_path()).filter(|path| path.is_file()).map(Path::to_owned);
        let kept = own.as_ref().and(earlier.as_ref().or(own.as_ref())).filter(is_alike);
        let found = match first {
            Located::Found(path) => Some(real_path(path)),
            _ if kept.is_some() && self.source.audio_folder.is_some() => kept.cloned(),
            _ => searched.found().map(|path| real_path(path)).or(kept.cloned()),
        };
        let lack = match (&found, first, second) {
            (Some(_), ..) => None,
            (None, Located::Unclear(path), _) | (None, _, Located::Unclear(path)) => Some(format!(
                "it is not clear which file is its audio, such as {}; give its path, or choose the folder of recordings",
                path.display()
            )),
            (None, ..) if row.audio.is_empty() => {
                Some("its audio is missing: no file is named after its id".into())
            }
            (None, ..) => Some(format!("its audio is missing: {}", row.audio)),
        };
        let is_another_file =
            line.and_then(Line::recording_path).is_some_and(|path| !is_alike(&&path.to_owned()));
        // Expecting a file that is there, and is another row's, would take it after all.
        let awaited = || {
            Some(real_path(earlier.as_ref().filter(is_alike).unwrap_or(&expected)))
                .filter(|path| !path.exists())
        };
        let has_old_take =
            line.is_some_and(|line| line.awaits_retake() || (is_another_file && !line.awaits_recording()));
        let scripted = Scripted {
            names_missing_take: found.is_none() && has_old_take,
            character: row.character.clone(),
            text: row.text.clone(),
            emotion: row.emotion.clone(),
            recording: found.or_else(awaited),
        };
        let status = match line {
            None => Status::New,
            Some(line) if line.scripted.as_deref() == Some(&scripted) => Status::Unchanged,
            Some(_) => Status::Changed,
        };
        Entry { row: row.clone(), id, status, scripted, lack }
    }

    fn warn_of_unused_recordings(&mut self) {
        let taken = self.entries.iter().filter(|entry| entry.lack.is_none());
        let taken: HashSet<&Path> = taken.filter_map(|entry| entry.scripted.recording.as_deref()).collect();
        let warning = match &self.source.audio_folder {
            Some(folder) => retakes::strays_in(folder, &taken),
            None => retakes::other_takes_beside(&taken, self.own_folder()),
        };
        self.warnings.extend(warning);
    }

    fn excess(&self, document: &Document) -> Option<String> {
        let names: HashSet<_> = self.entries.iter().map(|entry| name_key(&entry.row.character)).collect();
        let lines = document.lines().count() + self.count(Status::New);
        if self.entries.is_empty() {
            Some("none of its rows is a line".into())
        } else if names.len() > MAX_CHARACTERS {
            Some(format!(
                "it names {} characters, and the limit is 2,000; is that the right column?",
                names.len()
            ))
        } else if lines > MAX_LINES + usize::from(document.lines().count() == 1) {
            Some(format!("it has {} new lines, and a project holds 50,000 in all", self.count(Status::New)))
        } else {
            None
        }
    }

    pub fn count(&self, status: Status) -> usize {
        self.entries.iter().filter(|entry| entry.status == status).count()
    }
}

fn stem_key(path: &Path) -> String {
    loose_key(&path.file_stem().unwrap_or_default().to_string_lossy())
}

fn read_table(source: &ScriptSource) -> Result<ScriptTable, FileError> {
    let path = &source.path;
    if !path.is_dir() {
        return script::read(path, &source.choices);
    }
    let (script, _) = Script::find(std::slice::from_ref(path), 1)?;
    let script = script.ok_or_else(|| FileError::new(path, "there are no recordings in it"))?;
    script.into_table(path, source.choices.columns.get(&Field::Character) != Some(&None)).in_file(path)
}

/// How to read a script: with the choices that were made for one of its name, and the recordings of one beside it.
pub fn source_for(path: &Path, document: &Document) -> ScriptSource {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut source = ScriptSource { path, ..ScriptSource::default() };
    if let Some(earlier) = document.script() {
        if earlier.path.file_name() == source.path.file_name() {
            source.choices = earlier.choices.clone();
        }
        if earlier.path.parent() == source.path.parent() {
            source.audio_folder = earlier.audio_folder.clone().filter(|folder| folder.is_dir());
        }
    }
    source
}
