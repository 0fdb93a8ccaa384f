//! The writers' script in the studio: looking it over, importing it, taking in retakes, and reporting on it all.

use std::path::{Path, PathBuf};

use super::files::opening;
use super::{Level, Studio, TaskKind, Workspace};
use crate::formats::{FileError, InFile, some_of};
use crate::jobs::analyse::Method;
use crate::jobs::line::file_name;
use crate::jobs::report::{Check, ReportFormat};
use crate::jobs::script::{self, Draft, Import, Retakes};
use crate::project::{AudioRef, Edit, LineEdit, LineId, ScriptSource, Takes, file};

const SAMPLES: usize = 4;

pub enum ScriptCommand {
    /// Reads a file as a script whatever its headings, and shows what importing it would do.
    Open(PathBuf),
    /// The same with the user's choices.
    Review(ScriptSource),
    /// The same with another folder of recordings.
    ChooseAudio(PathBuf),
    /// Imports the script that is being looked over.
    Import,
    /// Gives lines the recordings in a folder that are named as theirs, or after their ids.
    TakeRetakes(PathBuf),
    /// Makes a character of each subfolder that the recordings lie in.
    CastFromFolders,
    SaveReport(PathBuf),
}

/// A script that waits for the user's word.
pub struct ScriptReview {
    pub source: ScriptSource,
    /// What was last read, which is of earlier choices while `is_reading`.
    pub draft: Option<Result<Draft, FileError>>,
    pub is_reading: bool,
    /// One for each row that is left out, and for each without a recording.
    pub faults: Vec<String>,
    /// How many of those are without a recording.
    pub missing: usize,
    /// New, changed and unchanged lines.
    pub counts: [usize; 3],
    /// Indices of a few entries to show, those that bring something new first.
    pub samples: Vec<usize>,
}

impl Studio {
    pub fn script_review(&self) -> Option<&ScriptReview> {
        self.script_review.as_ref()
    }

    pub(super) fn apply_to_script(&mut self, command: ScriptCommand) {
        match command {
            ScriptCommand::Open(path) => self.open_script(&path, None),
            ScriptCommand::Review(source) => self.review_script(source),
            ScriptCommand::ChooseAudio(folder) => {
                if let Some(review) = &self.script_review {
                    self.review_script(ScriptSource { audio_folder: Some(folder), ..review.source.clone() });
                }
            }
            ScriptCommand::Import => self.import_script(),
            ScriptCommand::TakeRetakes(folder) => self.take_in_retakes(folder),
            ScriptCommand::CastFromFolders => {
                if let Some(cast) = self.survey().and_then(|survey| survey.folder_cast.as_ref()) {
                    self.project.apply_once(cast.edit(self.document()));
                }
            }
            ScriptCommand::SaveReport(path) => self.save_report(path),
        }
    }

    pub(super) fn open_script(&mut self, path: &Path, audio_folder: Option<PathBuf>) {
        let usual = script::source_for(path, self.document());
        self.review_script(ScriptSource { audio_folder: audio_folder.or(usual.audio_folder), ..usual });
    }

    pub(super) fn close_script_review(&mut self) {
        self.tasks.cancel_kind(TaskKind::ReadScript);
        self.script_review = None;
    }

    fn review_script(&mut self, source: ScriptSource) {
        self.tasks.cancel_kind(TaskKind::ReadScript);
        let review = self.script_review.get_or_insert_with(|| ScriptReview::new(source.clone(), None));
        review.source = source.clone();
        review.is_reading = true;
        let document = self.document().clone();
        let title = opening(&source.path);
        let work = move |_: &_| {
            let draft = Draft::read(&source, &document);
            Ok(ScriptReview::new(source, Some(draft)))
        };
        self.tasks
            .spawn(TaskKind::ReadScript, title, work, |studio, review| studio.script_review = Some(review));
    }

    /// The script is read once more, since it and its recordings may have changed while it was looked over.
    fn import_script(&mut self) {
        let Some(ScriptReview { source, .. }) = self.script_review.take() else { return };
        self.tasks.cancel_kind(TaskKind::ReadScript);
        let document = self.document().clone();
        let title = format!("Importing {}", file_name(&source.path));
        let work = move |progress: &_| {
            let draft = Draft::read(&source, &document)?;
            match draft.obstacle {
                Some(obstacle) => Err(FileError::new(&source.path, obstacle)),
                None => Ok(Import::run(draft, &document, Method::default(), 0, progress)),
            }
        };
        self.tasks.spawn(TaskKind::ImportLines, title, work, |studio, import| {
            let placeholder = (!studio.holds_work()).then(|| studio.line().id.clone());
            let imported = import.finish(studio.document(), None, placeholder.as_ref());
            let summary = imported.summary();
            studio.project.apply_once(imported.edit);
            studio.editor.deselect();
            studio.show_workspace(Workspace::Script);
            studio.notices.warn_all(imported.warnings);
            studio.notices.add_all(Level::Error, imported.failures);
            studio.notices.add(Level::Done, summary);
        });
    }

    /// The lines only change their files here. What that means for their tracks is found as for any retake.
    fn take_in_retakes(&mut self, folder: PathBuf) {
        let document = self.document().clone();
        let title = opening(&folder);
        let work = move |_: &_| {
            folder.read_dir().in_file(&folder)?;
            Ok(script::find_retakes(&document, &folder.canonicalize().in_file(&folder)?))
        };
        self.tasks.spawn(
            TaskKind::Relink,
            title,
            work,
            |studio, Retakes { newest, rivals, mut warnings }| {
                let summary = format!("Lines that took a recording from that folder: {}", newest.len());
                if !rivals.is_empty() {
                    let ids = some_of(rivals.iter().map(|(line, _)| line.to_string()));
                    warnings.push(format!(
                        "Several files could be the retake of these lines, so choose one for each: {ids}"
                    ));
                }
                let relink = |(line, path)| Edit::Line(line, LineEdit::Relink(AudioRef::File(path)));
                let leave_open = |(line, rivals)| {
                    let takes = Takes { rivals, ..studio.document().lines().get(&line)?.takes.clone() };
                    Some(Edit::Line(line, LineEdit::SetTakes(takes)))
                };
                let edits =
                    newest.into_iter().map(relink).chain(rivals.into_iter().filter_map(leave_open)).collect();
                studio.project.apply_once(Edit::Several("retakes", edits));
                studio.notices.warn_all(warnings);
                studio.notices.add(Level::Done, summary);
            },
        );
    }

    /// Gives one recording to the script's line that it is named after, or else to `target` if that waits for one.
    /// Returns whether a line took it.
    pub(super) fn take_in_recording(&mut self, path: &Path, target: &LineId) -> bool {
        let document = self.document();
        let waiting =
            || document.lines().get(target).filter(|line| line.awaits_recording()).map(|line| &line.id);
        let Some(line) = script::line_named_as(path, document).or_else(waiting).cloned() else {
            return false;
        };
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.notices.add(Level::Done, format_args!("{} is now the recording of {line}", file_name(&path)));
        self.project.select_line(&line);
        self.project.apply_once(Edit::Line(line, LineEdit::Relink(AudioRef::File(path))));
        true
    }

    /// The project's folder or, before it is saved, that of its script or its line.
    pub(super) fn home_folder(&self) -> PathBuf {
        self.suggested_project().with_file_name("")
    }

    /// Its own file or, before it is saved, one named after its script or its line.
    pub(crate) fn suggested_project(&self) -> PathBuf {
        match (self.project.path(), self.document().script()) {
            (Some(path), _) => path.to_owned(),
            (None, Some(script)) => script.path.with_extension(file::EXTENSION),
            (None, None) => self.line().suggested_output(file::EXTENSION),
        }
    }

    pub(crate) fn suggested_report(&self) -> PathBuf {
        self.home_folder().join("problems.csv")
    }

    fn save_report(&mut self, path: PathBuf) {
        let document = self.document().clone();
        let folder = self.home_folder();
        let title = format!("Writing {}", file_name(&path));
        let work = move |progress: &_| {
            let report = Check { document: &document, folder: &folder, needs_approval: false, worst: None }
                .run(progress)
                .in_file(&path)?;
            report.save(&path, ReportFormat::for_path(&path), &document.guard())?;
            Ok(format!("Saved {} ({})", path.display(), report.summary()))
        };
        self.tasks.spawn(TaskKind::Export, title, work, |studio, text| studio.notices.add(Level::Done, text));
    }
}

impl ScriptReview {
    fn new(source: ScriptSource, draft: Option<Result<Draft, FileError>>) -> Self {
        use script::Status::{Changed, New, Unchanged};
        let mut faults = Vec::new();
        let mut missing = 0;
        let mut counts = [0; 3];
        let mut samples = Vec::new();
        if let Some(Ok(draft)) = &draft {
            faults.extend(draft.entries.iter().filter_map(script::Entry::describe_lack));
            missing = faults.len();
            faults.splice(..0, draft.left_out.iter().map(|cause| format!("Left out: {cause}")));
            counts = [New, Changed, Unchanged].map(|status| draft.count(status));
            samples.extend(0..draft.entries.len());
            samples.sort_by_key(|&index| draft.entries[index].status == Unchanged);
            samples.truncate(SAMPLES);
        }
        Self { source, draft, is_reading: false, faults, missing, counts, samples }
    }
}
