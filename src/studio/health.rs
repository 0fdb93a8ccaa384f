//! Keeping each line true to its recording, and the list of lines true to their problems.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::{Cause, Level, LinesChange, Panel, Studio, TaskKind, Workspace};
use crate::formats::{FileError, FormatError, InFile};
use crate::jobs::health::{Condition, Found, Recordings, Round, Survey};
use crate::jobs::line::{self, MadeLine};
use crate::jobs::workers::{self, Shares};
use crate::progress::Progress;
use crate::project::{AudioRef, Edit, Line, LineEdit, LineId, Scripted};

/// What has been found out about the open project's lines.
#[derive(Default)]
pub(super) struct LineHealth {
    recordings: Arc<Recordings>,
    /// The revision whose recordings have all been checked, or are being.
    checked_revision: Option<u64>,
    /// Files that were written since.
    touched: Vec<PathBuf>,
    /// The retake or timings that each line last tried to take in, so that an undo or a cancel is not overruled.
    attempted: HashMap<LineId, Found>,
    pub survey: Option<Arc<Survey>>,
    /// How many surveys have been taken.
    pub survey_number: u64,
    surveyed_revision: Option<u64>,
}

impl LineHealth {
    pub(crate) fn touch(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.touched.extend(paths);
    }

    /// For when a face's files have changed, which may end approvals.
    pub(crate) fn survey_anew(&mut self) {
        self.surveyed_revision = None;
    }

    pub fn found(&self, line: &LineId) -> Option<&Found> {
        self.recordings.last_checked(line)?.found.as_ref()
    }
}

impl Studio {
    pub fn recording_condition(&self, line: &Line) -> Condition {
        self.health.recordings.condition(line)
    }

    /// The files that could each be the newest take of the line that is shown.
    pub(crate) fn rival_takes(&self) -> &[PathBuf] {
        self.health.recordings.checked(self.line()).map_or(&[], |checked| &checked.rivals)
    }

    /// The lines' health as last worked out, which may be a moment behind the document.
    pub fn survey(&self) -> Option<&Survey> {
        self.health.survey.as_deref()
    }

    pub(crate) fn is_analysing_retakes(&self) -> bool {
        self.tasks.has(&TaskKind::AnalyseRetakes)
    }

    pub(super) fn follow_health(&mut self) {
        if self.is_in_gesture {
            return;
        }
        let revision = Some(self.project.revision());
        let is_due = self.health.checked_revision != revision || !self.health.touched.is_empty();
        if is_due && !self.tasks.has(&TaskKind::CheckRecordings) {
            self.health.checked_revision = revision;
            let document = self.document().clone();
            let recordings = self.health.recordings.clone();
            let touched = std::mem::take(&mut self.health.touched);
            let work = move |progress: &_| {
                recordings
                    .check(&document, &HashSet::from_iter(touched), progress)
                    .in_file("the project".as_ref())
            };
            self.tasks.spawn(TaskKind::CheckRecordings, String::new(), work, Self::take_round);
        }
        // The Script workspace lists the cast, with or without the table.
        let is_wanted = self.shows_panel(Panel::Lines) || self.workspace() == Workspace::Script;
        let is_due = is_wanted && self.health.surveyed_revision != revision;
        if is_due && !self.tasks.has(&TaskKind::CountProblems) {
            self.health.surveyed_revision = revision;
            let document = self.document().clone();
            let recordings = self.health.recordings.clone();
            let earlier = self.health.survey.clone();
            let work = move |progress: &_| {
                Survey::take(document, &recordings, earlier.as_deref(), progress)
                    .in_file("the project".as_ref())
            };
            self.tasks.spawn(TaskKind::CountProblems, String::new(), work, |studio, survey| {
                studio.health.survey = Some(survey.into());
                studio.health.survey_number += 1;
            });
        }
    }

    fn take_round(&mut self, Round { recordings, examined, with_news, has_more }: Round) {
        if has_more {
            self.health.checked_revision = None;
        }
        if examined.is_empty() {
            return;
        }
        self.line_audio.may_be_stale |= examined.contains(&self.line().id);
        let mut learned = Vec::new();
        let mut retakes = Vec::new();
        for then in with_news {
            let Some(checked) = recordings.last_checked(&then.id) else { continue };
            let Some(found) = &checked.found else { continue };
            let Some(line) = self.document().lines().get(&then.id).cloned() else { continue };
            if line.audio != then.audio || line.origin != then.origin {
                continue;
            }
            if checked.condition == Condition::Sound {
                learned.push((line.id.clone(), found.recording));
            } else if checked.condition != Condition::UnclearTake
                && self.health.attempted.insert(line.id.clone(), found.clone()).as_ref() != Some(found)
            {
                retakes.push(line);
            }
        }
        self.project.learn_fingerprints(&learned);
        let earlier = std::mem::replace(&mut self.health.recordings, recordings.into());
        // Freeing these for thousands of lines would take longer than a frame.
        std::thread::spawn(move || drop((earlier, examined)));
        self.health.surveyed_revision = None;
        self.analyse_retakes(retakes);
    }

    /// New timings are taken, and an untouched analysis is made again. Any other line keeps its work, and stays flagged.
    fn analyse_retakes(&mut self, lines: Vec<Arc<Line>>) {
        let title = match &lines[..] {
            [] => return,
            [line] if line.awaits_recording() => format!("Analysing {}", line.name),
            [line] => format!("Analysing the retake of {}", line.name),
            _ => format!("Analysing {} retakes", lines.len()),
        };
        let work = move |progress: &Progress| {
            let threads = Shares::new(lines.len(), 0).threads_each;
            let refresh = |line: &Arc<Line>| Ok(line::refresh(line, threads, &progress.part()));
            let results = workers::map(&lines, 0, progress, refresh).in_file("the project".as_ref())?;
            let named = |(line, result): (Arc<Line>, Result<_, _>)| {
                let result = result.in_file(line.name.as_ref()).flatten();
                (line, result)
            };
            Ok(lines.into_iter().zip(results).map(named).collect())
        };
        self.tasks.spawn(TaskKind::AnalyseRetakes, title, work, Self::take_retakes);
    }

    fn take_retakes(&mut self, results: Vec<(Arc<Line>, Result<MadeLine, FileError>)>) {
        let mut edits = Vec::new();
        let mut warnings = Vec::new();
        let mut changed_meanwhile = Vec::new();
        let mut replaced = HashSet::new();
        for (then, result) in results {
            let Some(line) = self.document().lines().get(&then.id) else { continue };
            match result {
                _ if line.audio != then.audio || line.origin != then.origin => {}
                _ if *line != then => changed_meanwhile.push(line.clone()),
                Ok(made) => {
                    replaced.insert(then.id.clone());
                    warnings
                        .extend(made.warnings.into_iter().map(|text| (Cause::Line(then.id.clone()), text)));
                    edits.push(Edit::Line(then.id.clone(), LineEdit::Replace("retake", made.line.into())));
                }
                Err(FileError { path, cause: FormatError::Retake(work) }) => {
                    let text = format!(
                        "{}: it is a retake, and its line has {work} for the old one. \
                         Reanalyse it, or accept its track.",
                        path.display()
                    );
                    warnings.push((Cause::Retake(then.id.clone()), text));
                }
                Err(FileError { path, cause: FormatError::NewTimings(work) }) => {
                    let text = format!(
                        "{}: it has new timings, and its line has {work} on the old ones. \
                         Take them, or accept its track.",
                        path.display()
                    );
                    warnings.push((Cause::Retake(then.id.clone()), text));
                }
                Err(error) => warnings.push((Cause::Retake(then.id.clone()), error.to_string())),
            }
        }
        self.notices.withdraw_where(|cause| matches!(cause, Cause::Line(id) if replaced.contains(id)));
        self.notices.warn_about(warnings);
        self.project.follow(Edit::Several("analysis of retakes", edits));
        self.analyse_retakes(changed_meanwhile);
    }

    /// Takes the line's track, as it is, to be right for the recording that is there now.
    pub(super) fn accept_retake(&mut self) {
        self.change_lines([self.line().id.clone()].into(), LinesChange::AcceptRetakes);
    }

    /// Settles which of several files is the line's take. What that means for its track is found as for any retake.
    pub(super) fn choose_take(&mut self, take: PathBuf) {
        let line = self.line().clone();
        let work = move |_: &_| {
            let mut edits = vec![
                LineEdit::SetTakes(line::takes_after_choosing(&take, &line)),
                LineEdit::Relink(AudioRef::File(take.clone())),
            ];
            if let Some(row) = line.scripted.as_deref() {
                edits.push(LineEdit::SetScripted(Scripted { recording: Some(take), ..row.clone() }));
            }
            Ok(edits.into_iter().map(|edit| Edit::Line(line.id.clone(), edit)).collect())
        };
        self.tasks.spawn(TaskKind::Relink, "Choosing a take".into(), work, |studio, edits| {
            studio.project.apply_once(Edit::Several("choice of take", edits));
        });
    }

    /// Gives the line other audio, and finds the other missing recordings from it.
    pub(super) fn relink_audio(&mut self, path: PathBuf) {
        let document = self.document().clone();
        let work = move |progress: &_| {
            let lines: Vec<Line> = document.lines().iter().map(|line| Line::clone(line)).collect();
            let chosen = document.lines().index_of(&document.line().id).unwrap_or_default();
            let links = line::relink(&lines, chosen, &path, progress)?;
            let edit =
                |(index, audio): (usize, _)| Edit::Line(lines[index].id.clone(), LineEdit::Relink(audio));
            Ok(Vec::from_iter(links.into_iter().map(edit)))
        };
        self.tasks.spawn(TaskKind::Relink, "Relinking".into(), work, |studio, edits| {
            studio.notices.add(Level::Done, format_args!("Lines relinked: {}", edits.len()));
            studio.project.apply_once(Edit::Several("relink", edits));
        });
    }
}
