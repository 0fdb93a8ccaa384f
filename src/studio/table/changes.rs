//! Changing many lines at once, as one undo step.

use std::collections::HashSet;
use std::sync::Arc;

use crate::engine::{Expression, Layer, LayerInput, LayerSource};
use crate::formats::{FileError, InFile};
use crate::jobs::analyse::{self, Analysis};
use crate::jobs::health::{Condition, Found};
use crate::jobs::line;
use crate::jobs::open::LoadedAudio;
use crate::jobs::workers::{self, Shares};
use crate::progress::Progress;
use crate::project::{Approval, CharacterId, Edit, Line, LineEdit, LineId};
use crate::studio::listening::with_analysis;
use crate::studio::{Level, Studio, TaskKind};

#[derive(Clone, Copy, Debug)]
pub enum LinesChange {
    /// Passes over lines that lack their audio or a track, or whose retake waits for a choice.
    Approve,
    WithdrawApproval,
    MarkHeard,
    SetCharacter(CharacterId),
    SetEmotion(Option<Expression>),
    /// Hand edits stay.
    Reanalyse,
    /// Takes their tracks, as they are, to be right for the recordings and timings that are there now.
    AcceptRetakes,
    /// Takes what their track files hold now. Hand edits stay.
    TakeTimings,
    Remove,
}

impl Studio {
    pub(in crate::studio) fn change_lines(&mut self, ids: HashSet<LineId>, change: LinesChange) {
        let lines =
            Vec::from_iter(self.document().lines().iter().filter(|line| ids.contains(&line.id)).cloned());
        let (label, edit) = match change {
            LinesChange::Approve => return self.approve(lines),
            LinesChange::Reanalyse => return self.reanalyse(lines),
            LinesChange::TakeTimings => return self.take_timings(lines),
            LinesChange::AcceptRetakes => return self.accept_retakes(&lines),
            LinesChange::Remove if lines.len() == self.document().lines().count() => {
                return self.notices.add(Level::Warning, "A project keeps at least one line");
            }
            LinesChange::Remove => return self.project.apply_once(Edit::RemoveLines(ids)),
            LinesChange::WithdrawApproval => ("withdrawal of approval", LineEdit::SetApproval(None)),
            LinesChange::MarkHeard => ("mark as heard", LineEdit::MarkHeard),
            LinesChange::SetCharacter(character) => {
                ("change of character", LineEdit::SetCharacter(character))
            }
            LinesChange::SetEmotion(expression) => {
                let layer = LayerInput::from(expression.map_or(LayerSource::Off, LayerSource::Expression));
                ("emotion change", LineEdit::SetLayer(Layer::Emotion, layer))
            }
        };
        let edits = lines.iter().map(|line| Edit::Line(line.id.clone(), edit.clone())).collect();
        self.project.apply_once(Edit::Several(label, edits));
    }

    /// What is approved is the lines as they were shown, even if they change while their checksums are worked out.
    fn approve(&mut self, lines: Vec<Arc<Line>>) {
        let is_fit = |line: &Arc<Line>| {
            self.recording_condition(line) <= Condition::Unchecked && !line.track.events().is_empty()
        };
        let (lines, unfit): (Vec<_>, Vec<_>) = lines.into_iter().partition(is_fit);
        if !unfit.is_empty() {
            let names = crate::formats::some_of(unfit.iter().map(|line| line.id.to_string()));
            let text = format!(
                "Not approved, for lack of audio, of a track, or of a choice about a retake: {names}"
            );
            self.notices.add(Level::Warning, text);
        }
        let document = self.document().clone();
        let work = move |_: &_| {
            let checksums = document.character_checksums();
            let approve = |line: &Arc<Line>| {
                let approval = Approval::new(line, checksums[&line.character]);
                Edit::Line(line.id.clone(), LineEdit::SetApproval(Some(approval)))
            };
            Ok(lines.iter().map(approve).collect())
        };
        self.tasks.spawn(TaskKind::Approve, "Approving".into(), work, |studio, edits| {
            studio.project.apply_once(Edit::Several("approval", edits));
        });
    }

    fn accept_retakes(&mut self, lines: &[Arc<Line>]) {
        let accept = |line: &Arc<Line>| {
            let mut accepted = Line::clone(line);
            let Found { recording, track_file } = self.health.found(&line.id)?.clone();
            accepted.origin.fingerprint = Some(recording);
            accepted.origin.track_file = track_file.or(accepted.origin.track_file);
            Some(Edit::Line(line.id.clone(), LineEdit::Replace("acceptance of a retake", accepted.into())))
        };
        let retakes = lines.iter().filter(|line| {
            matches!(self.recording_condition(line), Condition::Retake | Condition::NewTimings)
        });
        let edits = Vec::from_iter(retakes.filter_map(accept));
        let text = match edits.len() {
            0 => "None of these lines has a retake that waits for a choice".into(),
            1 => "The track is kept as it is".into(),
            count => format!("{count} tracks are kept as they are"),
        };
        self.project.apply_once(Edit::Several("acceptance of a retake", edits));
        self.notices.add(Level::Done, text);
    }

    fn reanalyse(&mut self, mut lines: Vec<Arc<Line>>) {
        lines.retain(|line| line.audio.is_some());
        let title = format!(
            "Analysing {}",
            if let [line] = &lines[..] { line.name.clone() } else { format!("{} lines", lines.len()) }
        );
        let threads = Shares::new(lines.len(), 0).threads_each;
        self.remake(lines, title, "analysis", move |line, progress| reanalysed(line, threads, progress));
    }

    fn take_timings(&mut self, mut lines: Vec<Arc<Line>>) {
        lines.retain(|line| self.recording_condition(line) == Condition::NewTimings);
        if lines.is_empty() {
            return self.notices.add(Level::Done, "None of these lines has new timings");
        }
        self.remake(lines, "Taking new timings".into(), "new timings", |line, progress| {
            line::with_new_timings(line, progress).map(|made| (made.line, made.warnings))
        });
    }

    /// Replaces each line with what `make` gives in the background, and shows its notes.
    fn remake(
        &mut self,
        lines: Vec<Arc<Line>>,
        title: String,
        label: &'static str,
        make: impl Fn(&Line, &Progress) -> Result<(Line, Vec<String>), FileError> + Send + Sync + 'static,
    ) {
        let work = move |progress: &Progress| {
            let make = |line: &Arc<Line>| Ok(make(line, &progress.part()));
            let results = workers::map(&lines, 0, progress, make).in_file("the project".as_ref())?;
            Ok(Vec::from_iter(lines.into_iter().zip(results)))
        };
        self.tasks.spawn(TaskKind::AnalyseLines, title, work, move |studio, results| {
            let mut edits = Vec::new();
            let mut warnings = Vec::new();
            for (then, result) in results {
                match result.in_file(then.name.as_ref()).flatten() {
                    Ok(_) if studio.document().lines().get(&then.id) != Some(&then) => {
                        warnings.push(format!("{} changed meanwhile, and stays as it is", then.id));
                    }
                    Ok((line, notes)) => {
                        warnings.extend(notes.iter().map(|note| format!("{}: {note}", then.id)));
                        edits.push(Edit::Line(then.id.clone(), LineEdit::Replace(label, line.into())));
                    }
                    Err(error) => warnings.push(error.to_string()),
                }
            }
            studio.notices.warn_all(warnings);
            studio.editor.deselect();
            studio.project.apply_once(Edit::Several(label, edits));
        });
    }
}

/// With the recogniser's notes.
fn reanalysed(line: &Line, threads: usize, progress: &Progress) -> Result<(Line, Vec<String>), FileError> {
    let Some(source) = line.audio.clone() else { return Ok((line.clone(), Vec::new())) };
    let audio = LoadedAudio::load(source, line.origin.selection, progress)?;
    let method = line.origin.method.unwrap_or_default();
    let options = analyse::Options::new(method, &line.transcript, threads);
    let Analysis { track, notes } =
        analyse::analyse(&mut audio.clip.mono(), &options, progress).in_file(audio.source.path())?;
    Ok((with_analysis(line, track, method, &audio), notes))
}
