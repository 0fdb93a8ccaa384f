//! Bringing files into the studio.

mod lines;
mod request;
mod taking;

use std::path::PathBuf;

pub(super) use request::Request;

use super::files::opening;
use super::{Choosing, Discarding, Studio, TaskKind};
use crate::engine::Layer;
use crate::formats::Choices;
use crate::jobs::layers::layer_source;
use crate::jobs::line::file_name;
use crate::jobs::monitor::Capture;
use crate::jobs::open::Opened;
use crate::link::monitor::Turn;
use crate::project::{Edit, Line, LineEdit, LineId};
use request::{Found, folder_of};

impl Studio {
    /// Opens any mix of files, after any that came before them.
    pub(crate) fn open(&mut self, paths: Vec<PathBuf>) {
        self.waiting_files.push_back(Request { paths, ..Request::default() });
    }

    pub(super) fn add_lines(&mut self, paths: Vec<PathBuf>) {
        self.waiting_files.push_back(Request { paths, adds_lines: true, ..Request::default() });
    }

    pub(super) fn open_as_chosen(&mut self) {
        if let Some(Choosing { paths, choices, .. }) = self.choosing.take() {
            self.waiting_files.push_front(Request { paths, choices: Some(choices), adds_lines: false });
        }
    }

    /// Files wait for those before them, and for any question, since either may bring another project.
    pub(super) fn open_waiting_files(&mut self) {
        if self.tasks.has(&TaskKind::Open) || self.question().is_some() {
            return;
        }
        self.waiting_files.retain(|request| !request.paths.is_empty());
        let Some(request) = self.waiting_files.pop_front() else { return };
        let title = opening(&request.paths[0]);
        let line = self.line().id.clone();
        let work = move |progress: &_| Ok((request.read(progress)?, request));
        self.tasks.spawn(TaskKind::Open, title, work, move |studio, (found, request)| {
            studio.take_found(found, &request, &line)
        });
    }

    /// `line` is the one that was shown when the files were asked for.
    fn take_found(&mut self, found: Found, request: &Request, line: &LineId) {
        let Found { captures, project, script, sheet, others, mut opened } = found;
        for path in captures {
            self.replay(Capture::File(path), Vec::new());
        }
        if let Some(loaded) = project {
            return self.ask_before(Discarding::Project(loaded.into(), others));
        }
        if let [path] = &request.paths[..]
            && opened.audio.is_some()
            && self.take_in_recording(path, line)
        {
            return;
        }
        match opened.question.take() {
            Some((path, voices, fps)) if request.choices.is_none() => {
                let choices = Choices { voice: voices.first().cloned(), fps };
                self.choosing = Some(Choosing { name: file_name(&path), voices, choices, paths: others });
            }
            _ => self.take_opened(opened, line),
        }
        if let Some(script) = script {
            match self.document().script().map(|source| source.path.clone()) {
                // A script says what the lines are, so these are their recordings or retakes.
                Some(path) if path.exists() && !request.adds_lines => {
                    self.open_script(&path, folder_of(&request.paths));
                }
                _ => self.import_lines(script, request.adds_lines),
            }
        }
        if let Some((path, audio_folder)) = sheet {
            self.open_script(&path, audio_folder);
        }
    }

    /// Opens the monitored turn at the playhead as a line, with the audio that the game played.
    pub(super) fn open_turn(&mut self, audio: PathBuf) {
        let turn = self.monitoring.snapshot.agent.as_ref().and_then(|agent| agent.turn.as_ref());
        let Some(track) = turn.map(Turn::whole_track) else { return };
        let title = opening(&audio);
        let line = self.line().id.clone();
        let work = move |progress: &_| {
            let mut opened = Opened { track: Some((audio.clone(), track)), ..Opened::default() };
            opened.add_recording(&audio, progress)?;
            Ok(opened)
        };
        self.tasks
            .spawn(TaskKind::Open, title, work, move |studio, opened| studio.take_opened(opened, &line));
    }

    pub(super) fn open_demo(&mut self) {
        self.take_lines(vec![Line::demo()], self.line().character, false);
    }

    pub(super) fn open_layer(&mut self, layer: Layer, path: PathBuf) {
        let title = opening(&path);
        let line = self.line().id.clone();
        let work = move |_: &_| {
            let mut warnings = Vec::new();
            Ok((layer_source(&path, &mut warnings)?, warnings))
        };
        self.tasks.spawn(TaskKind::OpenLayer, title, work, move |studio, (source, warnings)| {
            studio.notices.warn_all(warnings);
            let line = studio.line_or_current(&line).id.clone();
            studio.project.apply_once(Edit::Line(line, LineEdit::SetLayer(layer, source.into())));
        });
    }
}
