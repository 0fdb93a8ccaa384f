//! Writing the line, or every line, in another format or as pictures.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::{Cause, Level, Studio, TaskKind};
use crate::face::LoadedFace;
use crate::formats::{EXPORTERS, ExportOption, ExportOptions, Exporter, FileError, Guard};
use crate::jobs::batch::{CastExport, Outcome, Tally, save_one};
use crate::jobs::convert::{Conversion, Input};
use crate::jobs::line::{self, file_name};
use crate::jobs::render::{self, LineRender};
use crate::jobs::{character, layers};
use crate::progress::Progress;
use crate::project::{Character, CharacterId, Document, Line, LineId};

/// What the Export dialog asks.
#[derive(Clone, Copy, Debug)]
pub struct ExportRequest {
    pub exporter: &'static Exporter,
    /// `None` takes the format's usual rate, which for drawings is each character's own.
    pub fps: Option<f64>,
    pub start_frame: u32,
    pub tolerance: f64,
    pub full_weight: f64,
    /// Writes lines into a folder, and not the one that is shown into a file.
    pub all_lines: bool,
    pub scope: ExportScope,
    /// Passes over lines whose files in that folder are up to date.
    pub only_changed: bool,
}

/// Which lines go into a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportScope {
    All,
    Character(CharacterId),
    /// In the table.
    Selected,
}

impl Default for ExportRequest {
    fn default() -> Self {
        let ExportOptions { start_frame, tolerance, full_weight, .. } = ExportOptions::default();
        Self {
            exporter: &EXPORTERS[0],
            fps: None,
            start_frame,
            tolerance,
            full_weight,
            all_lines: false,
            scope: ExportScope::All,
            only_changed: false,
        }
    }
}

/// The project as it was when an export or a render was asked for.
struct Subject {
    document: Document,
    project_path: Option<PathBuf>,
    selected: HashSet<LineId>,
    /// The face of the line that was shown, unless it was still being read.
    shown: Option<LoadedFace>,
}

impl Subject {
    fn guard(&self) -> Guard {
        let mut guard = self.document.guard();
        guard.protect(&self.project_path);
        guard
    }

    /// A face that cannot be read is an error, since the built-in one would give other shapes.
    fn loaded_face_of(&self, character: &Character, progress: &Progress) -> Result<LoadedFace, FileError> {
        let loaded_face = match (&self.shown, &character.face.path) {
            (Some(shown), path) if shown.choice.path == *path => shown.clone(),
            (_, Some(path)) => character::open(path, progress, &mut Vec::new())?,
            (_, None) => LoadedFace::default(),
        };
        Ok(LoadedFace { choice: character.face.clone(), ..loaded_face })
    }

    fn conversion(
        &self,
        request: ExportRequest,
        character: &Character,
        progress: &Progress,
    ) -> Result<Conversion, FileError> {
        let ExportRequest { exporter, fps, start_frame, tolerance, full_weight, .. } = request;
        let loaded_face = if exporter.uses(ExportOption::Face) {
            self.loaded_face_of(character, progress)?
        } else {
            LoadedFace { choice: character.face.clone(), ..LoadedFace::default() }
        };
        Ok(Conversion {
            fps,
            animate: character.cartoon_timing,
            options: ExportOptions { start_frame, tolerance, full_weight, ..ExportOptions::default() },
            ..Conversion::new(exporter, character.preset.clone(), loaded_face)
        })
    }

    /// A warning for each character whose preset lacks an expression that some of these lines use.
    fn missing_expressions(&self, is_exported: impl Fn(&Line) -> bool) -> Vec<String> {
        let of_character = |character: &Character| {
            let lines = self.document.lines_of(character.id).filter(|line| is_exported(line));
            let missing = layers::missing_expressions(lines.map(|line| &line.inputs), &character.preset)?;
            Some(format!("{}: {missing}", character.label()))
        };
        self.document.characters().iter().filter_map(|character| of_character(character)).collect()
    }

    fn export_line(
        &self,
        request: ExportRequest,
        path: &Path,
        progress: &Progress,
    ) -> Result<Exported, FileError> {
        let line = self.document.line();
        let conversion = self.conversion(request, self.document.character_of(line), progress)?;
        let mut warnings =
            save_one(&conversion, &Input::Line(Line::clone(line).into()), path, self.guard(), progress)?;
        warnings.extend(self.missing_expressions(|other| other.id == line.id));
        Ok(Exported { warnings, failures: Vec::new(), tally: None })
    }

    /// A line or a character that fails does not stop the rest.
    fn export_all(
        &self,
        request: ExportRequest,
        folder: &Path,
        progress: &Progress,
    ) -> Result<Exported, FileError> {
        let lines = match request.scope {
            ExportScope::All => None,
            ExportScope::Character(id) => {
                Some(self.document.lines_of(id).map(|line| line.id.clone()).collect())
            }
            ExportScope::Selected => Some(self.selected.clone()),
        };
        let export = CastExport {
            document: &self.document,
            lines: lines.as_ref(),
            folder,
            extension: request.exporter.extension,
            guard: self.guard(),
            only_changed: request.only_changed,
            progress,
        };
        let outcomes = Mutex::new(Vec::new());
        let tally = export.run(
            |character| self.conversion(request, character, &progress.part()),
            |outcome| outcomes.lock().expect("pushing does not panic").push(outcome),
        )?;
        let mut warnings = tally.warnings.clone();
        warnings
            .extend(self.missing_expressions(|line| lines.as_ref().is_none_or(|ids| ids.contains(&line.id))));
        let left_out =
            tally.left_out.iter().map(|(name, error)| format!("{error}; the lines of {name} were left out"));
        let mut failures = Vec::from_iter(left_out);
        for outcome in outcomes.into_inner().expect("pushing does not panic") {
            match outcome {
                Outcome::Done { warnings: own, .. } => warnings.extend(own),
                Outcome::Kept { warning } => failures.push(warning),
                Outcome::Failed(error) => failures.push(error.to_string()),
            }
        }
        Ok(Exported { warnings, failures, tally: Some(tally) })
    }
}

struct Exported {
    warnings: Vec<String>,
    failures: Vec<String>,
    /// `None` for one line.
    tally: Option<Tally<FileError>>,
}

impl Studio {
    fn subject(&self) -> Subject {
        let loaded_face = self.loaded_face();
        let is_read =
            loaded_face.choice.path.is_none() || loaded_face.rig().is_some() || loaded_face.kit().is_some();
        Subject {
            document: self.document().clone(),
            project_path: self.project.path().map(Path::to_owned),
            selected: self.selected_lines(),
            shown: is_read.then_some(loaded_face),
        }
    }

    /// A file for one line. For several, the folder that this project's last went into, or one beside the project.
    pub(crate) fn suggested_export(&self, request: ExportRequest) -> PathBuf {
        let exporter = request.exporter;
        match &self.last_export_folder {
            _ if !request.all_lines => self.line().suggested_output(exporter.extension),
            Some((project, format, folder))
                if (*project, *format) == (self.project_number, exporter.name) =>
            {
                folder.clone()
            }
            _ => self.home_folder().join(exporter.name),
        }
    }

    /// A warning for each exported character whose tuning a game would not get.
    fn unsaved_presets(&self, request: ExportRequest) -> Vec<(Cause, String)> {
        let selected = self.selected_lines();
        let is_exported = |line: &Line| match request.scope {
            _ if !request.all_lines => line.id == self.line().id,
            ExportScope::All => true,
            ExportScope::Character(id) => line.character == id,
            ExportScope::Selected => selected.contains(&line.id),
        };
        let is_unsaved = |character: &Character| {
            character.preset != *self.project.stored_preset(character)
                && self.document().lines_of(character.id).any(|line| is_exported(line))
        };
        let warning = |character: &Character| {
            let text = format!(
                "A line file holds no preset, and the preset {} of {} has unsaved changes. \
                 Save it for the game, or the face there will differ.",
                character.preset_origin.name(),
                character.label()
            );
            (Cause::Preset(character.preset_origin.clone()), text)
        };
        self.document()
            .characters()
            .iter()
            .map(|character| &**character)
            .filter(|character| is_unsaved(character))
            .map(warning)
            .collect()
    }

    pub(super) fn export(&mut self, request: ExportRequest, path: PathBuf) {
        let subject = self.subject();
        let title = format!("Exporting {}", file_name(&path));
        if request.all_lines {
            self.last_export_folder = Some((self.project_number, request.exporter.name, path.clone()));
        }
        let export = if request.all_lines { Subject::export_all } else { Subject::export_line };
        let work = move |progress: &_| Ok((export(&subject, request, &path, progress)?, path));
        self.tasks.spawn(TaskKind::Export, title, work, move |studio, (exported, path): (_, PathBuf)| {
            let Exported { warnings, failures, tally } = exported;
            let place = path.display();
            let (level, text) = match tally {
                None => (Level::Done, format!("Exported to {place}")),
                Some(tally) if failures.is_empty() => {
                    (Level::Done, format!("Exported to {place}: {}", tally.summary()))
                }
                Some(Tally { written, unchanged, total, .. }) => (
                    Level::Error,
                    format!("Only {} of {total} lines were exported to {place}", written.len() + unchanged),
                ),
            };
            studio.notices.warn_all(warnings);
            if request.exporter.leaves_preset_to_the_game() {
                studio.notices.warn_about(studio.unsaved_presets(request));
            }
            studio.notices.add_all(Level::Error, failures);
            studio.notices.add(level, text);
        });
    }

    pub(super) fn render(&mut self, options: render::Options, path: PathBuf) {
        let subject = self.subject();
        let gpu = self.shown_face.gpu.clone();
        let title = format!("Rendering {}", file_name(&path));
        let work = move |progress: &Progress| {
            let character = subject.document.character_of(subject.document.line());
            let loaded_face = subject.loaded_face_of(character, &progress.part())?;
            let made = line::refresh(subject.document.line(), 0, &progress.part())?;
            let render = LineRender {
                preset: &character.preset,
                loaded_face: &loaded_face,
                layers: &Default::default(),
                cartoon_timing: character.cartoon_timing,
                fps: None,
                options: &options,
                gpu: gpu.as_ref(),
                guard: &subject.guard(),
            };
            Ok((render.run(&made, &path, progress)?, made.warnings))
        };
        self.tasks.spawn(TaskKind::Render, title, work, |studio, (paths, warnings)| {
            studio.notices.warn_all(warnings);
            let more =
                if paths.len() > 1 { format!(" and {} more sheets", paths.len() - 1) } else { String::new() };
            studio.notices.add(Level::Done, format_args!("Rendered {}{more}", paths[0].display()));
        });
    }
}
