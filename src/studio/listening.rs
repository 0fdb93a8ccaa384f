//! What the studio works out from the line's audio: its track, and how well a track fits it.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::files::opening;
use super::{Cause, Level, Studio, TaskKind};
use crate::analysis::loudness;
use crate::analysis::sync::{self, Measurement};
use crate::audio::{MonoSource, VoicePlace};
use crate::formats::InFile;
use crate::jobs::analyse::{self, Analysis, Method};

use crate::jobs::open::LoadedAudio;
use crate::project::{Edit, Line, LineEdit, LineId};
use crate::track::{Track, TrackEdit};

/// The recogniser hears this much either side of a range, for context.
const CONTEXT_S: f64 = 1.0;

/// Work on the audio of the line that is shown. The result goes to that line, whichever is shown by then.
pub enum LineCommand {
    /// Gives the line a new track from its audio and transcript. Hand edits stay.
    Analyse(Method),
    /// The same for the selected blocks alone.
    ReanalyseSelection,
    /// Moves the mouth by loudness over the selected blocks, for a sound that is not speech.
    AnimateSelection,
    /// Keeps the track for a recording or timings that have changed.
    AcceptRetake,
    /// Says which of several files is its take.
    ChooseTake(PathBuf),
    /// Says which channel or audio track holds the voice. An analysis is made again from that.
    ChooseVoice(VoicePlace),
    /// Measures how early or late the track is.
    MeasureSync,
    /// Sets the line's offset and rate to what was measured.
    ApplySync,
}

/// A part of a line to analyse again.
pub(super) struct Stretch {
    replaced_s: Range<f64>,
    heard_s: Range<f64>,
    words: String,
}

impl Studio {
    pub(super) fn apply_to_line(&mut self, command: LineCommand) {
        match command {
            LineCommand::Analyse(method) => self.analyse(method),
            LineCommand::ReanalyseSelection => self.reanalyse_selection(),
            LineCommand::AnimateSelection => self.animate_selection(),
            LineCommand::AcceptRetake => self.accept_retake(),
            LineCommand::ChooseTake(take) => self.choose_take(take),
            LineCommand::ChooseVoice(selection) => self.choose_voice(selection),
            LineCommand::MeasureSync => self.measure_sync(),
            LineCommand::ApplySync => self.apply_sync(),
        }
    }

    fn analyse(&mut self, method: Method) {
        if let Some(audio) = self.audio().cloned() {
            self.notices.withdraw(&Cause::Line(self.line().id.clone()));
            self.start_analysis(self.line().id.clone(), audio, method, None);
        }
    }

    fn reanalyse_selection(&mut self) {
        let Some(replaced_s) = self.selected_span_s() else { return };
        let Some(audio) = self.audio().cloned() else { return };
        let line = self.line();
        // Whole words are heard, so that they can be aligned again.
        let near_s = replaced_s.start - CONTEXT_S..replaced_s.end + CONTEXT_S;
        let words = line.track.words.iter().map(|word| (line.audio_span(&word.samples), &*word.text));
        let words: Vec<_> =
            words.filter(|(word_s, _)| word_s.end > near_s.start && word_s.start < near_s.end).collect();
        let around_s = match (words.first(), words.last()) {
            (Some((first_s, _)), Some((last_s, _))) => first_s.start..last_s.end,
            _ => near_s,
        };
        let heard_s = around_s.start.min(replaced_s.start).max(0.0)..around_s.end.max(replaced_s.end);
        let words = Vec::from_iter(words.iter().map(|(_, text)| *text)).join(" ");
        self.start_analysis(
            line.id.clone(),
            audio,
            Method::default(),
            Some(Stretch { replaced_s, heard_s, words }),
        );
    }

    /// Without a stretch, it is of the whole line.
    pub(super) fn start_analysis(
        &mut self,
        id: LineId,
        audio: LoadedAudio,
        method: Method,
        stretch: Option<Stretch>,
    ) {
        let Some(line) = self.document().lines().get(&id) else { return };
        let title = format!("Analysing {}", line.name);
        let words = stretch.as_ref().map_or(&line.transcript, |stretch| &stretch.words);
        let options = analyse::Options::new(method, words, 0);
        let heard_s = stretch.as_ref().map_or(0.0..audio.clip.seconds(), |stretch| stretch.heard_s.clone());
        let heard = audio.clone();
        let work = move |progress: &_| {
            analyse::analyse(&mut heard.clip.mono_span(heard_s), &options, progress)
                .in_file(heard.source.path())
        };
        self.tasks.spawn(
            TaskKind::Analyse(id.clone()),
            title,
            work,
            move |studio, Analysis { track, notes }| {
                let Some(line) = studio.document().lines().get(&id) else { return };
                if line.audio.as_ref() != Some(&audio.source) || line.origin.selection != audio.selection {
                    return;
                }
                let edit = match stretch {
                    Some(stretch) => {
                        LineEdit::EditTrack("reanalysis", with_stretch(line, &track, &stretch).into())
                    }
                    None => LineEdit::Replace("analysis", with_analysis(line, track, method, &audio).into()),
                };
                studio.notices.warn_all(notes);
                if id == studio.line().id {
                    studio.editor.deselect();
                }
                studio.project.apply_once(Edit::Line(id, edit));
            },
        );
    }

    /// The result counts as reviewed, or the next analysis would put the stretch back to rest.
    fn animate_selection(&mut self) {
        let Some(replaced_s) = self.selected_span_s() else { return };
        let Some(LoadedAudio { source, clip, .. }) = self.audio().cloned() else { return };
        let id = self.line().id.clone();
        let title = format!("Animating {}", self.line().name);
        let stretch =
            Stretch { replaced_s: replaced_s.clone(), heard_s: 0.0..clip.seconds(), words: String::new() };
        let work = move |progress: &_| {
            let mut sound = clip.mono();
            let rate_hz = sound.sample_rate();
            let sample_at = |seconds: f64| (seconds * f64::from(rate_hz)) as u64;
            let events = loudness::animate(
                &mut sound,
                sample_at(replaced_s.start)..sample_at(replaced_s.end),
                progress,
            );
            Track::new(rate_hz, events.in_file(source.path())?).in_file(source.path())
        };
        self.tasks.spawn(TaskKind::Analyse(id.clone()), title, work, move |studio, fresh| {
            let Some(line) = studio.document().lines().get(&id) else { return };
            let span = line.sample_at(stretch.replaced_s.start)..line.sample_at(stretch.replaced_s.end);
            let mut track = with_stretch(line, &fresh, &stretch);
            track.edit(&TrackEdit::Review(track.blocks_in(&span)));
            studio.editor.deselect();
            studio
                .project
                .apply_once(Edit::Line(id, LineEdit::EditTrack("animation by loudness", track.into())));
        });
    }

    fn choose_voice(&mut self, selection: VoicePlace) {
        let Line { id, audio: Some(source), .. } = self.line().clone() else { return };
        let title = opening(source.path());
        let work = move |progress: &_| LoadedAudio::load(source, selection, progress);
        self.tasks.spawn(TaskKind::ChooseVoice, title, work, move |studio, audio| {
            let Some(line) = studio.document().lines().get(&id) else { return };
            if line.audio.as_ref() != Some(&audio.source) {
                return;
            }
            let mut chosen = Line::clone(line);
            chosen.origin.selection = selection;
            // Another audio track of the same file sounds different, but is no retake.
            if line.origin.fingerprint.map(|known| known.file) == audio.fingerprint.map(|found| found.file) {
                chosen.origin.fingerprint = audio.fingerprint;
            }
            let method = chosen.origin.method;
            studio
                .project
                .apply_once(Edit::Line(id.clone(), LineEdit::Replace("choice of voice", chosen.into())));
            if id == studio.line().id {
                studio.set_audio(Some(audio.clone()));
            }
            if let Some(method) = method {
                studio.start_analysis(id, audio, method, None);
            }
        });
    }

    fn measure_sync(&mut self) {
        let Some(LoadedAudio { source, clip, .. }) = self.audio().cloned() else { return };
        let track = self.line().track.clone();
        let work = move |progress: &_| {
            Ok((sync::measure(&mut clip.mono(), &track, 0, progress).in_file(source.path())?, track))
        };
        self.tasks.spawn(TaskKind::MeasureSync, "Measuring sync".into(), work, |studio, measured| {
            studio.measured = Some(measured)
        });
    }

    /// The last measurement, while it is about this track.
    pub(crate) fn sync_result(&self) -> Option<&Measurement> {
        let (measurement, track) = self.measured.as_ref()?;
        Arc::ptr_eq(track, &self.line().track).then_some(measurement)
    }

    fn apply_sync(&mut self) {
        if let Some(timing) = self.sync_result().map(|measurement| measurement.timing) {
            self.project.apply_once(self.line_edit(LineEdit::SetTiming(timing)));
            self.notices.add(Level::Done, "This line's offset and rate were corrected");
        }
    }
}

fn with_stretch(line: &Line, fresh: &Track, stretch: &Stretch) -> Track {
    let mut track = Track::clone(&line.track);
    let span = line.sample_at(stretch.replaced_s.start)..line.sample_at(stretch.replaced_s.end);
    track.take_analysis(span, fresh, |sample| line.sample_at(stretch.heard_s.start + fresh.seconds(sample)));
    track
}

/// The line with a new analysis of all of its recording, around any blocks that were edited by hand.
pub(super) fn with_analysis(line: &Line, fresh: Track, method: Method, audio: &LoadedAudio) -> Line {
    let mut analysed = line.clone();
    analysed.set_track_around_edits(fresh, Some(method), audio.clip.seconds(), audio.fingerprint);
    analysed
}
