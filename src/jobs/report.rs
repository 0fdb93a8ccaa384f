//! All that is wrong in a project, as a table for a build or a producer.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::health::{Checked, Condition, Health, Judge, Judged};
use super::line::file_name;
use super::{character, layers, workers};
use crate::engine::{Inputs, Problem, ProblemKind};
use crate::formats::{self, FileError, FileKind, FormatError, Guard, REPORT_HEADER, REPORT_MARK};
use crate::progress::{Cancelled, Progress};
use crate::project::{Character, Document, Line, Standing};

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

/// One row. Its fields are in the order of [`REPORT_HEADER`], which ends before the expected error.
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
    /// Of the whole line.
    pub expected_error_percent: Option<u8>,
}

#[derive(Clone, Debug)]
pub struct Report {
    pub lines: usize,
    /// Of the whole project, also where only the worst lines are listed.
    pub errors: usize,
    pub warnings: usize,
    /// Those about characters, and then those about lines.
    pub findings: Vec<Finding>,
}

/// What a report is made from.
pub struct Check<'a> {
    pub document: &'a Document,
    /// Paths are given from this folder, so that a report is the same on every computer.
    pub folder: &'a Path,
    /// A line that is not approved is an error.
    pub needs_approval: bool,
    /// Lists only so many lines, the worst first, and not all in the project's order.
    pub worst: Option<usize>,
}

impl Check<'_> {
    pub fn run(&self, progress: &Progress) -> Result<Report, Cancelled> {
        let document = self.document;
        let judge = Judge::read(document, None, progress);
        let mut findings = Vec::new();
        for character in
            document.characters().iter().filter(|each| document.lines_of(each.id).next().is_some())
        {
            findings.extend(self.about_character(character, &judge, &progress.part()));
        }
        let checksums = document.character_checksums();
        let with_other_words = document.lines_with_other_words();
        let check = |line: &&Arc<Line>| {
            let checked = Checked::new(line, &progress.part());
            let problems = judge.problems(line, document.character_of(line));
            let judged =
                Judged { problems: problems.len(), standing: line.standing(checksums[&line.character]) };
            let health = Health::new(line, checked.condition, judged, with_other_words.contains(&line.id));
            Ok((Some(health), self.about_line(line, health, checked.cause, problems)))
        };
        let lines = Vec::from_iter(document.lines().iter());
        let mut of_lines = Vec::new();
        for (line, found) in lines.iter().zip(workers::map(&lines, 0, progress, check)?) {
            let unreadable =
                |error| (None, vec![self.finding(line, Severity::Error, "audio_unreadable", error)]);
            of_lines.push(found.unwrap_or_else(unreadable));
        }
        of_lines.retain(|(_, findings)| !findings.is_empty());

        let all = || findings.iter().chain(of_lines.iter().flat_map(|(_, findings)| findings));
        let errors = all().filter(|finding| finding.severity == Severity::Error).count();
        let warnings = all().count() - errors;
        if let Some(count) = self.worst {
            // A line that could not even be checked has no health, and comes first.
            of_lines.sort_by_key(|(health, _)| health.map(|health| std::cmp::Reverse(health.badness())));
            of_lines.truncate(count);
        }
        findings.extend(of_lines.into_iter().flat_map(|(_, findings)| findings));
        Ok(Report { lines: lines.len(), errors, warnings, findings })
    }

    fn about_character(&self, character: &Character, judge: &Judge, progress: &Progress) -> Vec<Finding> {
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
            expected_error_percent: None,
        };
        let mut findings = Vec::from_iter(
            character.preset_mismatch().map(|text| finding(Severity::Warning, "preset_differs", text)),
        );
        let open =
            || character.face.path.as_ref().map(|path| character::open(path, progress, &mut Vec::new()));
        match judge.kit_of(character).cloned().map(Ok).or_else(open) {
            Some(Ok(mut face)) => {
                face.choice = character.face.clone();
                let problems = character::problems(&face, &character.preset, &Inputs::default());
                findings.extend(
                    problems.into_iter().map(|text| finding(Severity::Warning, "face_incomplete", text)),
                );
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
            expected_error_percent: line.track.expected_error_percent,
        }
    }

    /// `cause` is that of its files' condition.
    fn about_line(
        &self,
        line: &Line,
        health: Health,
        cause: Option<String>,
        problems: Vec<Problem>,
    ) -> Vec<Finding> {
        let warning = |problem, detail: &str| self.finding(line, Severity::Warning, problem, detail);
        let mut findings = Vec::from_iter(self.about_files(line, health.recording, cause));
        let severity = if self.needs_approval { Severity::Error } else { Severity::Warning };
        match health.standing {
            Standing::Unapproved if self.needs_approval => {
                findings.push(self.finding(line, severity, "not_approved", "It is not approved"))
            }
            Standing::Lapsed(change) => {
                findings.push(self.finding(line, severity, "approval_lapsed", change.describe()))
            }
            Standing::Unapproved | Standing::Approved => {}
        }
        let preset = &self.document.character_of(line).preset;
        if let Some(missing) = layers::missing_expressions(std::iter::once(&line.inputs), preset) {
            findings.push(warning("expression_missing", &missing));
        }
        if !health.recording.is_unsettled() {
            if health.has_wrong_length {
                let detail = format!(
                    "Its track lasts {:.2} s but its recording {:.2} s; is it for another take?",
                    line.inputs.timing.audio_seconds(line.track.end_seconds()),
                    line.seconds()
                );
                findings.push(warning("wrong_length", &detail));
            }
            if let Some(path) = line.unused_track_file() {
                let detail = format!(
                    "{} was not used, since it cannot be read or is far too long or short",
                    file_name(&path)
                );
                findings.push(warning("timings_unused", &detail));
            }
            let rounded = |seconds: f64| Some((seconds * 1000.0).round() / 1000.0);
            findings.extend(problems.into_iter().map(|Problem { span_s, kind, .. }| Finding {
                start_s: rounded(span_s.start),
                end_s: rounded(span_s.end),
                ..warning(name_of(kind), kind.describe())
            }));
        }
        if health.has_other_words {
            let detail = "Its text was not found in its recording; is that the right file?";
            findings.push(warning("text_differs", detail));
        }
        findings
    }

    fn about_files(&self, line: &Line, condition: Condition, cause: Option<String>) -> Option<Finding> {
        let error = |problem, detail: &str| self.finding(line, Severity::Error, problem, detail);
        let warning = |problem, detail: &str| self.finding(line, Severity::Warning, problem, detail);
        let is_untouched = || line.timed_hand_work().is_none();
        Some(match (condition, cause) {
            (Condition::Missing, _) if line.audio.is_none() => error("audio_missing", "It has no recording"),
            (Condition::Missing, _) => error("audio_missing", "Its recording is not there"),
            (Condition::Unreadable, cause) => error("audio_unreadable", &cause.unwrap_or_default()),
            (Condition::UnclearTake, cause) => error("take_unclear", &cause.unwrap_or_default()),
            (Condition::Retake, _) if line.origin.method.is_some() && is_untouched() => {
                warning("retake", "Its recording is new, and is analysed when it is exported")
            }
            (Condition::Retake, _) => error(
                "retake_over_hand_work",
                "Its track is for the old recording; reanalyse or accept it in the studio",
            ),
            (Condition::NewTimings, Some(cause)) => error("timings_unreadable", &cause),
            (Condition::NewTimings, None) if is_untouched() => {
                warning("new_timings", "Its track file has new timings, which are taken when it is exported")
            }
            (Condition::NewTimings, None) => error(
                "timings_over_hand_work",
                "Its track file has new timings; take them or accept its track in the studio",
            ),
            _ if line.track.events().is_empty() => error("no_track", "It has not been analysed"),
            (Condition::Sound | Condition::Unchecked, _) => return None,
        })
    }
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
    pub fn summary(&self) -> String {
        format!("lines: {}, errors: {}, warnings: {}", self.lines, self.errors, self.warnings)
    }

    pub fn save(&self, path: &Path, format: ReportFormat, guard: &Guard) -> Result<(), FileError> {
        guard.save(path, FileKind::Report, |out| self.write(out, format))
    }

    pub fn write(&self, out: &mut dyn Write, format: ReportFormat) -> Result<(), FormatError> {
        if format == ReportFormat::Json {
            let report = serde_json::json!({
                REPORT_MARK: 1,
                "lines": self.lines,
                "errors": self.errors,
                "warnings": self.warnings,
                "problems": self.findings,
            });
            return formats::write_json(out, &report);
        }
        writeln!(out, "{REPORT_HEADER},expected_error_percent")?;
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
