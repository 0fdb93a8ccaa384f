//! Importing a script: analysing what is new or changed, and the one edit that brings it into the project.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::casting::Casting;
use super::companions::Companions;
use super::draft::Draft;
use super::emotion;
use super::entry::Entry;
use super::merge::{Merged, merge};
use crate::channel::fold;
use crate::formats::{FileError, FormatError, InFile, some_of};
use crate::jobs::about;
use crate::jobs::line::{self, MadeLine, Recipe, Transcript, file_name};
use crate::jobs::workers::{self, Shares};
use crate::progress::Progress;
use crate::project::{AudioRef, Character, Document, Edit, Line, LineEdit, LineId, Method, TrackOrigin};

/// One row's line, ready to go into the project.
struct Ready {
    /// As it was when the import started; `None` for a new one.
    before: Option<Arc<Line>>,
    line: Line,
    takes_character: bool,
    warnings: Vec<String>,
    /// Why its recording could not be used.
    failure: Option<FileError>,
}

/// A script whose lines have been made.
pub struct Import {
    draft: Draft,
    /// For each entry; `None` for those that a cancel came before.
    lines: Vec<Option<Ready>>,
}

/// What an import does to a project.
pub struct Imported {
    pub edit: Edit,
    pub added: usize,
    pub updated: usize,
    pub unchanged: usize,
    /// Rows that a cancel came before.
    pub unfinished: usize,
    pub new_characters: Vec<String>,
    /// One for each row without a recording.
    pub missing: Vec<String>,
    /// Rows that were left out, files that cannot be read, and lines whose take is not clear.
    pub failures: Vec<String>,
    pub warnings: Vec<String>,
}

impl Import {
    /// Analyses new lines, retakes and lines whose text has changed, but never over hand work. A cancel keeps
    /// what is done.
    pub fn run(
        mut draft: Draft,
        document: &Document,
        method: Method,
        threads: usize,
        progress: &Progress,
    ) -> Self {
        let casting = Casting::new(document, None);
        let companions =
            Companions::beside(draft.entries.iter().filter_map(|entry| entry.scripted.recording.as_deref()));
        let recipe = Recipe {
            method,
            takes_first_voice: true,
            threads: Shares::new(draft.entries.len(), threads).threads_each,
            ..Recipe::default()
        };
        let prepare = |entry: &Entry| {
            let progress = &progress.part();
            let before = document.lines().get(&entry.id);
            let merged = |line| merge(line, entry, document, &casting);
            let ready = match before {
                Some(line) if line.awaits_recording() => start(merged(line), &companions, &recipe, progress),
                Some(line) => update(line, merged(line), &companions, &recipe, progress),
                None => start(first_line(entry, method), &companions, &recipe, progress),
            };
            match ready.failure {
                Some(error) if error.is_cancel() => Err(error.cause),
                _ => Ok(Ready { before: before.cloned(), ..ready }),
            }
        };
        let results = workers::map_until_cancelled(&draft.entries, threads, progress, prepare);
        let mut lines = Vec::with_capacity(results.len());
        for (entry, result) in draft.entries.iter().zip(results) {
            match result.in_file(entry.row.place().as_ref()) {
                Ok(ready) => lines.push(Some(ready)),
                Err(error) => {
                    if !error.is_cancel() {
                        draft.left_out.push(error.to_string());
                    }
                    lines.push(None);
                }
            }
        }
        Self { draft, lines }
    }

    /// `document` is the project as it is now. New characters start as `model`, if there is one, and `placeholder`
    /// is a line that only stood in an empty project.
    pub fn finish(
        self,
        document: &Document,
        model: Option<&Character>,
        placeholder: Option<&LineId>,
    ) -> Imported {
        let Self { draft, lines } = self;
        let mut casting = Casting::new(document, model);
        let mut imported = Imported {
            edit: Edit::Several("import", Vec::new()),
            added: 0,
            updated: 0,
            unchanged: 0,
            unfinished: 0,
            new_characters: Vec::new(),
            missing: Vec::new(),
            failures: about(&draft.source.path, draft.left_out).collect(),
            warnings: Vec::new(),
        };
        let mut notes = draft.warnings;
        let mut new_lines = Vec::new();
        let mut changes = Vec::new();
        let mut unknown_emotions = BTreeSet::new();
        let mut reworded = Vec::new();
        for (entry, ready) in draft.entries.iter().zip(lines) {
            let Some(Ready { before, mut line, takes_character, warnings, failure }) = ready else {
                imported.unfinished += 1;
                continue;
            };
            if document.lines().get(&entry.id) != before.as_ref() {
                notes.push(format!(
                    "{}: its line changed during the import; import again to update it",
                    entry.subject()
                ));
                continue;
            }
            if takes_character {
                line.character = casting.find_or_add(&entry.scripted.character);
            }
            let character = document.character(line.character).map(|known| &**known);
            let character = character.or(casting.added().iter().find(|added| added.id == line.character));
            match character
                .and_then(|character| emotion::layer_for(&entry.scripted.emotion, &character.preset))
            {
                Some(layer) if before.is_none() => line.inputs.emotion = layer,
                Some(_) => {}
                None => {
                    unknown_emotions.insert(format!("`{}`", entry.scripted.emotion));
                }
            }
            line.scripted = Some(entry.scripted.clone().into());
            imported.missing.extend(about(&draft.source.path, entry.describe_lack()));
            imported.failures.extend(failure.map(|error| error.to_string()));
            imported.warnings.extend(warnings);
            match before {
                None => new_lines.push(Line { id: entry.id.clone(), ..line }),
                Some(before) if *before == line => imported.unchanged += 1,
                Some(before) => {
                    imported.updated += 1;
                    if has_new_words_on_its_take(&before, &line) {
                        reworded.push(entry.id.to_string());
                    }
                    let edits = [
                        LineEdit::SetCharacter(line.character),
                        LineEdit::SetScripted(entry.scripted.clone()),
                        LineEdit::SetTakes(entry.takes.clone()),
                        LineEdit::Replace("import", line.into()),
                    ];
                    changes.extend(edits.map(|edit| Edit::Line(entry.id.clone(), edit)));
                }
            }
        }
        imported.added = new_lines.len();
        imported.new_characters = casting.added().iter().map(Character::label).collect();

        let ids = Vec::from_iter(draft.entries.iter().map(|entry| entry.id.clone()));
        let listed: HashSet<&LineId> = ids.iter().collect();
        let dropped =
            document.lines().iter().filter(|line| line.scripted.is_some() && !listed.contains(&line.id));
        let dropped = some_of(dropped.map(|line| line.id.to_string()));
        if !dropped.is_empty() {
            notes.push(format!("these lines are not in it, and stay in the project: {dropped}"));
        }
        if !reworded.is_empty() {
            notes.push(format!("these lines have new words but the same recording: {}", some_of(reworded)));
        }
        if !unknown_emotions.is_empty() {
            notes.push(format!(
                "these emotions name no expression, so they show none: {}",
                some_of(unknown_emotions)
            ));
        }
        imported.warnings.splice(..0, about(&draft.source.path, notes));

        let placeholder = placeholder.filter(|id| imported.added > 0 && !listed.contains(id)).cloned();
        let mut edits = casting.into_edits();
        edits.extend(changes);
        edits.push(Edit::AddLines(new_lines));
        edits.extend(placeholder.map(|id| Edit::RemoveLines([id].into())));
        edits.extend([Edit::OrderLines(ids), Edit::RemoveIdleCharacter, Edit::SetScript(draft.source)]);
        Imported { edit: Edit::Several("import", edits), ..imported }
    }
}

impl Imported {
    /// In one sentence.
    pub fn summary(&self) -> String {
        let mut counts = vec![format!("{} added", self.added), format!("{} updated", self.updated)];
        let others = [
            (self.unchanged, "unchanged"),
            (self.missing.len(), "without audio"),
            (self.unfinished, "not reached"),
        ];
        counts.extend(
            others.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")),
        );
        let characters = match self.new_characters.as_slice() {
            [] => String::new(),
            names => format!(". New characters: {}", some_of(names.iter().cloned())),
        };
        format!("Lines: {}{characters}", counts.join(", "))
    }
}

/// Then it may need a retake. Other punctuation does not count, nor do a line's first words.
fn has_new_words_on_its_take(before: &Line, now: &Line) -> bool {
    let has_same_take =
        before.origin.fingerprint.is_some() && before.origin.fingerprint == now.origin.fingerprint;
    has_same_take && !before.transcript.is_empty() && fold(&before.transcript) != fold(&now.transcript)
}

/// A row's line before its recording is heard.
fn first_line(entry: &Entry, method: Method) -> Merged {
    let scripted = &entry.scripted;
    let line = Line {
        name: scripted.recording.as_deref().map_or_else(|| entry.id.to_string(), file_name),
        audio: scripted.recording.clone().map(AudioRef::File),
        transcript: scripted.text.clone(),
        takes: entry.takes.clone(),
        origin: TrackOrigin {
            method: Some(method),
            transcript_is_typed: !scripted.text.is_empty(),
            ..TrackOrigin::default()
        },
        ..Line::default()
    };
    Merged { line, takes_character: true, kept: Vec::new() }
}

impl Ready {
    fn new(Merged { line, takes_character, kept }: Merged) -> Self {
        let warning = |field| {
            format!("{}: its {field} was changed both in the script and by hand, and yours was kept", line.id)
        };
        let warnings = kept.into_iter().map(warning).collect();
        Self { before: None, line, takes_character, warnings, failure: None }
    }

    /// Takes the track of a line that was made from the same recording.
    fn take_track(&mut self, made: Result<MadeLine, FileError>) {
        match made {
            Ok(MadeLine { line, warnings, .. }) => {
                self.line.set_track(line.track, line.origin.method);
                self.line.origin.fingerprint = line.origin.fingerprint;
                self.line.origin.track_file = line.origin.track_file;
                self.line.transcript = line.transcript;
                self.warnings.extend(warnings);
            }
            Err(error) => self.failure = Some(error),
        }
    }

    fn recipe(&self, usual: &Recipe) -> Recipe {
        let Line { transcript, origin, .. } = &self.line;
        Recipe {
            method: origin.method.unwrap_or(usual.method),
            transcript: if transcript.is_empty() {
                Transcript::Sidecar
            } else {
                Transcript::Given(transcript.clone())
            },
            selection: origin.selection,
            ..usual.clone()
        }
    }
}

/// Gives a line its first track, if its recording is there.
fn start(merged: Merged, companions: &Companions, recipe: &Recipe, progress: &Progress) -> Ready {
    let mut ready = Ready::new(merged);
    if let Some(recording) = ready.line.recording_path().filter(|path| path.is_file()) {
        let made = companions.make_line(recording, &ready.recipe(recipe), progress);
        ready.take_track(made);
    }
    ready
}

fn update(
    before: &Line,
    merged: Merged,
    companions: &Companions,
    recipe: &Recipe,
    progress: &Progress,
) -> Ready {
    let mut ready = Ready::new(merged);
    companions.introduce_track(&mut ready.line);
    let Some(recording) = ready.line.recording_path().filter(|path| path.is_file()).map(ToOwned::to_owned)
    else {
        return ready;
    };
    if !ready.line.origin.transcript_is_typed
        && let Some(Ok(text)) = companions.transcript_of(&recording)
    {
        ready.line.transcript = text;
    }
    let has_new_text = ready.line.transcript != before.transcript;
    let is_untouched = ready.line.origin.method.is_some() && ready.line.timed_hand_work().is_none();
    if has_new_text && is_untouched {
        let track_file = ready.line.origin.track_file.clone();
        ready.take_track(ready.recipe(recipe).analyse(&recording, progress));
        ready.line.origin.track_file = track_file;
        if ready.failure.is_some() {
            return ready;
        }
    } else if has_new_text {
        let warning =
            "its text has changed, and its track was kept since it has hand work or came from a file";
        ready.warnings.push(format!("{}: {warning}", before.id));
    }
    match line::refresh(&ready.line, recipe.threads, progress) {
        Ok(made) => {
            ready.line = made.line;
            ready.warnings.extend(made.warnings);
        }
        Err(error @ FileError { cause: FormatError::Retake(_) | FormatError::NewTimings(_), .. }) => {
            ready.warnings.push(error.to_string())
        }
        Err(error) => ready.failure = Some(error),
    }
    ready
}
