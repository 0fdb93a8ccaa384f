//! All that is wrong in a project, as a table for a build or a producer.

use std::collections::HashMap;
use std::io::Write;
use std::ops::Range;
use std::path::Path;

use serde::Serialize;

use super::line::{self, Take};
use super::{animate, character, layers, workers};
use crate::engine::{Inputs, Problem, ProblemKind, problems};
use crate::face::LoadedFace;
use crate::face::tiles::Exposure;
use crate::formats::{self, FileError, FileKind, FormatError, Guard, REPORT_HEADER, REPORT_MARK};
use crate::progress::{Cancelled, Progress};
use crate::project::{Change, Character, CharacterChecksum, Document, Line, Standing};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// A line cannot ship as it is.
    Error,
    Warning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportFormat {
    Csv,
    Json,
}

impl ReportFormat {
    /// JSON for a name that ends so, and otherwise CSV.
    pub fn for_path(path: &Path) -> Self {
        if formats::has_ending(path, &["json"]) { Self::Json } else { Self::Csv }
    }
}

/// One row. Its fields are in the order of [`REPORT_HEADER`].
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// Empty if it is about the character.
    pub line: String,
    pub character: String,
    pub severity: Severity,
    pub problem: &'static str,
    pub start_s: Option<f64>,
    pub end_s: Option<f64>,
    pub detail: String,
    pub text: String,
    pub audio: String,
}

#[derive(Clone, Debug)]
pub struct Report {
    pub lines: usize,
    /// Those about characters, then those about lines in the project's order.
    pub findings: Vec<Finding>,
}

/// What a report is made from.
pub struct Check<'a> {
    pub document: &'a Document,
    /// Paths are given from this folder, so that a report is the same on every computer.
    pub folder: &'a Path,
    /// A line that is not approved is an error.
    pub needs_approval: bool,
}

/// The 2D characters that were read, by their path.
type Kits<'a> = HashMap<&'a Path, LoadedFace>;

impl Check<'_> {
    pub fn run(&self, progress: &Progress) -> Result<Report, Cancelled> {
        let document = self.document;
        let mut findings = Vec::new();
        let mut kits = Kits::new();
        for character in
            document.characters().iter().filter(|each| document.lines_of(each.id).next().is_some())
        {
            findings.extend(self.about_character(character, &mut kits, &progress.part()));
        }
        let checksums = document.character_checksums();
        let lines = Vec::from_iter(document.lines().iter());
        let check = |line: &&std::sync::Arc<Line>| {
            Ok(self.about_line(line, checksums[&line.character], &kits, &progress.part()))
        };
        let with_other_words = document.lines_with_other_words();
        for (line, found) in lines.iter().zip(workers::map(&lines, 0, progress, check)?) {
            let unreadable =
                |error: FormatError| self.finding(line, Severity::Error, "audio_unreadable", error);
            findings.extend(found.unwrap_or_else(|error| vec![unreadable(error)]));
            if with_other_words.contains(&line.id) {
                let detail = "Its text was not found in its recording; is that the right file?";
                findings.push(self.finding(line, Severity::Warning, "text_differs", detail));
            }
        }
        Ok(Report { lines: lines.len(), findings })
    }

    fn about_character<'a>(
        &self,
        character: &'a Character,
        kits: &mut Kits<'a>,
        progress: &Progress,
    ) -> Vec<Finding> {
        let folder = format!("{}{}", self.folder.display(), std::path::MAIN_SEPARATOR);
        let finding = |severity, problem, detail: String| Finding {
            line: String::new(),
            character: character.label(),
            severity,
            problem,
            start_s: None,
            end_s: None,
            detail: detail.replace(&folder, ""),
            text: String::new(),
            audio: String::new(),
        };
        let mut findings = Vec::from_iter(
            character.preset_mismatch().map(|text| finding(Severity::Warning, "preset_differs", text)),
        );
        match character.face.path.as_ref().map(|path| character::open(path, progress, &mut Vec::new())) {
            Some(Ok(mut face)) => {
                face.choice = character.face.clone();
                let problems = character::problems(&face, &character.preset, &Inputs::default());
                findings.extend(
                    problems.into_iter().map(|text| finding(Severity::Warning, "face_incomplete", text)),
                );
                if face.kit().is_some() {
                    kits.extend(character.face.path.as_deref().map(|path| (path, face)));
                }
            }
            Some(Err(error)) => findings.push(finding(Severity::Error, "face_unreadable", error.to_string())),
            None => {}
        }
        findings
    }

    fn finding(
        &self,
        line: &Line,
        severity: Severity,
        problem: &'static str,
        detail: impl ToString,
    ) -> Finding {
        let audio =
            line.recording_path().map(|path| pathdiff::diff_paths(path, self.folder).unwrap_or(path.into()));
        Finding {
            line: line.id.to_string(),
            character: self.document.character_of(line).label(),
            severity,
            problem,
            start_s: None,
            end_s: None,
            detail: detail.to_string(),
            text: line.transcript.clone(),
            audio: audio.unwrap_or_default().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
        }
    }

    fn about_line(
        &self,
        line: &Line,
        character: CharacterChecksum,
        kits: &Kits,
        progress: &Progress,
    ) -> Vec<Finding> {
        let error = |problem, detail: &str| self.finding(line, Severity::Error, problem, detail);
        let warning = |problem, detail: &str| self.finding(line, Severity::Warning, problem, detail);
        let take = line::examine(line, progress);
        let is_retake = matches!(take, Ok(Take::Retake(_)));
        let mut findings = Vec::from_iter(match take {
            Err(_) if line.audio_is_missing() => Some(error("audio_missing", "Its recording is not there")),
            Ok(_) if line.awaits_recording() && line.audio.is_none() => {
                Some(error("audio_missing", "It has no recording"))
            }
            Err(FileError { cause, .. }) => Some(error("audio_unreadable", &cause.to_string())),
            Ok(Take::Retake(_)) if line.origin.method.is_some() && line.timed_hand_work().is_none() => {
                Some(warning("retake", "Its recording is new, and is analysed when it is exported"))
            }
            Ok(Take::Retake(_)) => Some(error(
                "retake_over_hand_work",
                "Its track is for the old recording; reanalyse or accept it in the studio",
            )),
            Ok(_) if line.track.events().is_empty() => Some(error("no_track", "It has not been analysed")),
            Ok(_) => None,
        });
        let lapse_severity = if self.needs_approval { Severity::Error } else { Severity::Warning };
        let lapse = |change: Change| self.finding(line, lapse_severity, "approval_lapsed", change.describe());
        match line.standing(character) {
            Standing::Unapproved if self.needs_approval => {
                findings.push(error("not_approved", "It is not approved"))
            }
            Standing::Approved if is_retake => findings.push(lapse(Change::Take)),
            Standing::Lapsed(change) => findings.push(lapse(change)),
            Standing::Unapproved | Standing::Approved => {}
        }
        let speaker = self.document.character_of(line);
        let preset = &speaker.preset;
        if let Some(missing) = layers::missing_expressions(std::iter::once(&line.inputs), preset) {
            findings.push(warning("expression_missing", &missing));
        }
        if !is_retake {
            let at = |span_s: Range<f64>, finding: Finding| {
                let rounded = |seconds: f64| Some((seconds * 1000.0).round() / 1000.0);
                Finding { start_s: rounded(span_s.start), end_s: rounded(span_s.end), ..finding }
            };
            let mut found = problems(&line.track, preset, &line.inputs);
            found.extend(lost_on_frames(line, speaker, kits));
            found.sort_by(|a, b| a.span_s.start.total_cmp(&b.span_s.start));
            found.dedup();
            findings.extend(
                found
                    .into_iter()
                    .map(|each| at(each.span_s, warning(name_of(each.kind), each.kind.describe()))),
            );
        }
        findings
    }
}

/// The closures and openings that a 2D character's exposure sheet does not show.
fn lost_on_frames(line: &Line, character: &Character, kits: &Kits) -> Vec<Problem> {
    let Some(face) = character.face.path.as_deref().and_then(|path| kits.get(path)) else {
        return Vec::new();
    };
    let Some(kit) = face.kit() else { return Vec::new() };
    let layout = &face.setup.layout;
    let timing = line.inputs.timing;
    let played =
        if character.cartoon_timing { animate::retime(&line.track).into() } else { line.track.clone() };
    let duration_s = match line.origin.fingerprint {
        Some(recording) => recording.seconds,
        None => timing.audio_seconds(line.track.settled_seconds()).max(0.0),
    };
    Exposure::new(kit, layout, character.face.stepper(), &played, timing, duration_s)
        .with_cues(layout, &line.inputs.cues.drawings)
        .losses(layout, &line.track, timing)
}

fn name_of(kind: ProblemKind) -> &'static str {
    match kind {
        ProblemKind::LostClosure => "lost_closure",
        ProblemKind::LostOpening => "lost_opening",
        ProblemKind::TooShort => "too_short",
        ProblemKind::Doubtful => "doubtful",
        ProblemKind::NeverMoves => "never_moves",
    }
}

impl Report {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn summary(&self) -> String {
        let [errors, warnings] = [Severity::Error, Severity::Warning].map(|severity| self.count(severity));
        format!("lines: {}, errors: {errors}, warnings: {warnings}", self.lines)
    }

    pub fn save(&self, path: &Path, format: ReportFormat, guard: &Guard) -> Result<(), FileError> {
        guard.save(path, FileKind::Report, |out| self.write(out, format))
    }

    pub fn write(&self, out: &mut dyn Write, format: ReportFormat) -> Result<(), FormatError> {
        if format == ReportFormat::Json {
            let report = serde_json::json!({
                REPORT_MARK: 1,
                "lines": self.lines,
                "errors": self.count(Severity::Error),
                "warnings": self.count(Severity::Warning),
                "problems": self.findings,
            });
            return formats::write_json(out, &report);
        }
        writeln!(out, "{REPORT_HEADER}")?;
        let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(out);
        for finding in &self.findings {
            let mut row = finding.clone();
            for cell in [&mut row.line, &mut row.character, &mut row.detail, &mut row.text, &mut row.audio] {
                *cell = formats::as_cell(cell).into_owned();
            }
            table.serialize(row).map_err(std::io::Error::from)?;
        }
        Ok(table.flush()?)
    }
}
