//! A script that has been read and matched to a project's lines, before anything is analysed or changed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::casting::{MAX_CHARACTERS, name_key};
use super::choice::{self, Chooser, Offer};
use super::entry::{Entry, Status};
use super::finder::{self, Found};
use super::loose::Script;
use super::marks::{FolderMark, MarkReader};
use super::naming::Naming;
use super::retakes;
use crate::formats::script::{self, Field, ScriptRow, ScriptTable, SheetLayout};
use crate::formats::{FileError, InFile, some_of};
use crate::jobs::line::file_name;
use crate::project::{Document, MAX_LINES, ScriptSource};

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

/// A row with what was found for it.
struct Searched {
    row: ScriptRow,
    /// In the folder of recordings.
    found: Found,
    /// In the script's folder, if that is another.
    beside_script: Found,
}

impl Searched {
    fn any_take(&self) -> Option<&PathBuf> {
        self.found.takes.first().or(self.beside_script.takes.first())
    }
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
        let table = read_table(&source, document)?;
        let obstacle = if source.path.is_dir() { None } else { table.open_choice() };
        let ScriptTable { sheets, rows, left_out, warnings } = table;
        let mut draft = Self { source, sheets, entries: Vec::new(), obstacle, left_out, warnings };
        if draft.obstacle.is_none() {
            let marks = finder::mark_reader(&rows);
            let searched = draft.search(rows, &marks);
            draft.match_lines(searched, &marks, document);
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

    fn audio_folder(&self) -> &Path {
        self.source.audio_folder.as_deref().unwrap_or(self.own_folder())
    }

    /// Drops the rows that are not lines: titles, directions and totals.
    fn search(&mut self, rows: Vec<ScriptRow>, marks: &MarkReader) -> Vec<Searched> {
        let (rows, nameless): (Vec<_>, Vec<_>) =
            rows.into_iter().partition(|row| !row.id.is_empty() || !row.audio.is_empty());
        let found = finder::locate(&rows, marks, self.audio_folder(), None);
        let beside_script = if self.audio_folder() == self.own_folder() {
            vec![Found::default(); rows.len()]
        } else {
            finder::locate(&rows, marks, self.own_folder(), Some(self.audio_folder()))
        };
        if let Some(folder) = &self.source.audio_folder {
            self.warnings.extend(retakes::strays_in(folder, found.iter().chain(&beside_script)));
        }
        let chosen = self.source.audio_folder.as_deref();
        let lookalikes =
            retakes::lookalikes_in(self.own_folder(), chosen, found.iter().chain(&beside_script));
        self.warnings.extend(lookalikes);
        let has_texts = rows.iter().any(|row| !row.text.is_empty());
        let is_a_line = |each: &Searched| {
            !has_texts || !each.row.text.is_empty() || !each.row.audio.is_empty() || each.any_take().is_some()
        };
        let searched = rows.into_iter().zip(found.into_iter().zip(beside_script));
        let (searched, empty): (Vec<_>, Vec<_>) = searched
            .map(|(row, (found, beside_script))| Searched { row, found, beside_script })
            .partition(is_a_line);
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

    fn match_lines(&mut self, mut searched: Vec<Searched>, marks: &MarkReader, document: &Document) {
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
        let recording_of = |each: &Searched| Some((name_key(&each.row.character), each.any_take()?.clone()));
        let mut neighbours = HashMap::<_, _>::from_iter(searched.iter().rev().filter_map(recording_of));
        let mut renamed = Vec::new();
        let mut later_takes = Vec::new();
        let mut unused_takes = Vec::new();
        let root = self.own_folder().to_owned();
        let chooser = Chooser {
            marks,
            root: &root,
            is_new_folder: self.is_new_folder(document),
            has_retake_folder: self.has_retake_folder(&searched),
        };
        for (index, each) in searched.iter().enumerate() {
            let (id, line) = match naming.id_for(index) {
                Ok(named) => named,
                Err(cause) => {
                    self.left_out.push(format!("{}: {cause}", each.row.place()));
                    continue;
                }
            };
            if line.is_none() && id.as_str() != each.row.id {
                renamed.push(format!("`{}` as `{id}`", each.row.id));
            }
            neighbours.extend(recording_of(each));
            let neighbour = neighbours.get(&name_key(&each.row.character)).map(PathBuf::as_path);
            let expected =
                finder::expected_path(&each.row.audio, id.as_str(), self.audio_folder(), neighbour);
            let offer =
                Offer { row: &each.row, line, found: &each.found, beside_script: &each.beside_script };
            let entry = Entry::new(id, &offer, &expected, &chooser);
            if let Some(recording) = &entry.scripted.recording
                && entry.takes.rivals.is_empty()
            {
                if choice::is_later_take(&chooser, &offer, recording) {
                    later_takes.push(file_name(recording));
                }
                let unused = choice::passed_over(&chooser, &offer, recording);
                unused_takes.extend(unused.into_iter().map(|path| file_name(path)));
            }
            self.entries.push(entry);
        }
        if !later_takes.is_empty() {
            self.warnings
                .push(format!("these files are the newest takes of their lines: {}", some_of(later_takes)));
        }
        if !unused_takes.is_empty() {
            let names = some_of(unused_takes);
            self.warnings.push(format!("these takes are not used; to use one, name it in its row: {names}"));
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

    /// A folder that has gone was not given up by choice.
    fn is_new_folder(&self, document: &Document) -> bool {
        let earlier = document.script().and_then(|script| script.audio_folder.as_deref());
        self.source.audio_folder.as_deref() != earlier.filter(|folder| folder.is_dir())
    }

    /// By its name, or since it has no more than half of the lines.
    fn has_retake_folder(&self, searched: &[Searched]) -> bool {
        let Some(folder) = &self.source.audio_folder else { return false };
        let held = searched.iter().filter(|each| !each.found.takes.is_empty()).count();
        FolderMark::of(&file_name(folder)).is_some() || 2 * held <= searched.len()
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

fn read_table(source: &ScriptSource, document: &Document) -> Result<ScriptTable, FileError> {
    let path = &source.path;
    if !path.is_dir() {
        return script::read(path, &source.choices);
    }
    let (script, _) = Script::find(std::slice::from_ref(path), 1)?;
    let mut script = script.ok_or_else(|| FileError::new(path, "there are no recordings in it"))?;
    script.drop_retakes(path, document);
    script
        .into_table(path, document, source.choices.columns.get(&Field::Character) != Some(&None))
        .in_file(path)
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
