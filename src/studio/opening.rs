//! Bringing files into the studio.

use std::path::PathBuf;

use super::files::opening;
use super::{Choosing, Discarding, Level, Studio, TaskKind};
use crate::engine::preset::Part;
use crate::engine::{Layer, LayerInput, Preset};
use crate::formats::script::is_script;
use crate::formats::{Choices, FileError};
use crate::jobs::analyse::Method;
use crate::jobs::layers::layer_source;
use crate::jobs::line::{file_name, is_recording, length_mismatch};
use crate::jobs::monitor::Capture;
use crate::jobs::open::{self, Opened};
use crate::jobs::script::{Script, common_folder};
use crate::link::monitor::Turn;
use crate::progress::Progress;
use crate::project::file::{self, Loaded};
use crate::project::{
    AudioRef, CharacterEdit, CharacterId, Edit, Line, LineEdit, LineId, MAX_LINES, PresetOrigin,
};

/// Files that are to be opened together.
#[derive(Clone, Debug, Default)]
pub(super) struct Request {
    paths: Vec<PathBuf>,
    /// The user's answers about them, once given.
    choices: Option<Choices>,
    /// Even one recording is a line to add, and not one to look at in place of the present one.
    adds_lines: bool,
}

/// What the files of a request turned out to be.
#[derive(Default)]
struct Found {
    captures: Vec<PathBuf>,
    project: Option<Loaded>,
    script: Option<Script>,
    /// The writers' spreadsheet, and any folder of recordings that came with it.
    sheet: Option<(PathBuf, Option<PathBuf>)>,
    /// All the rest. With a project they are left to be opened into it.
    others: Vec<PathBuf>,
    opened: Opened,
}

impl Request {
    fn read(&self, progress: &Progress) -> Result<Found, FileError> {
        let (captures, mut others): (Vec<_>, Vec<_>) =
            self.paths.iter().cloned().partition(|path| Capture::is_in(path));
        if let Some(index) = others.iter().position(|path| file::is_project(path)) {
            let project = Some(file::load(&others.remove(index))?);
            return Ok(Found { captures, project, others, ..Found::default() });
        }
        let sheet = take_sheet(&mut others)?;
        let (script, others) = Script::find(&others, if self.adds_lines { 1 } else { 2 })?;
        let opened = open::open(&others, &self.choices.clone().unwrap_or_default(), progress)?;
        Ok(Found { captures, project: None, script, sheet, others, opened })
    }
}

/// Takes a spreadsheet out of some files, with the folder or the recordings that it is for.
fn take_sheet(paths: &mut Vec<PathBuf>) -> Result<Option<(PathBuf, Option<PathBuf>)>, FileError> {
    let sheets = Vec::from_iter(paths.extract_if(.., |path| is_script(path)));
    let sheet = match &sheets[..] {
        [] => return Ok(None),
        [sheet] => sheet.clone(),
        [_, second, ..] => {
            return Err(FileError::new(
                second,
                "it is a script, and so is another of the files; open one at a time",
            ));
        }
    };
    let is_audio = |path: &mut PathBuf| if path.is_dir() { holds_audio(path) } else { is_recording(path) };
    let audio = Vec::from_iter(paths.extract_if(.., is_audio));
    Ok(Some((sheet, folder_of(&audio))))
}

/// The deepest folder that is, or holds, all of some files and folders.
fn folder_of(paths: &[PathBuf]) -> Option<PathBuf> {
    let as_file = |path: &PathBuf| {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.clone());
        if path.is_dir() { path.join("*") } else { path }
    };
    let files = Vec::from_iter(paths.iter().map(as_file));
    (!files.is_empty()).then(|| common_folder(files.iter().map(PathBuf::as_path)).to_owned())
}

fn holds_audio(folder: &std::path::Path) -> bool {
    Script::find(&[folder.to_owned()], 1).is_ok_and(|(script, _)| script.is_some())
}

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

    fn import_lines(&mut self, script: Script, keeps_current: bool) {
        let count = script.line_count();
        if self.document().lines().count() + count > MAX_LINES + usize::from(!self.holds_work()) {
            return self.refuse_lines(count);
        }
        let title =
            if count == 1 { "Importing 1 recording".into() } else { format!("Importing {count} recordings") };
        let before = self.document().clone();
        let work = move |progress: &Progress| Ok((script.make_lines(progress), progress.check().is_err()));
        self.tasks.spawn(
            TaskKind::ImportLines,
            title,
            work,
            move |studio, ((lines, warnings), was_cancelled)| {
                studio.notices.warn_all(warnings);
                if was_cancelled {
                    let text = format!(
                        "The import was stopped, and keeps the {} of {count} lines that were done",
                        lines.len()
                    );
                    studio.notices.add(Level::Warning, text);
                } else if lines.len() < count {
                    let left_out = count - lines.len();
                    studio
                        .notices
                        .add(Level::Warning, format_args!("Recordings left out: {left_out} of {count}"));
                }
                let character = before.line().character;
                let shown = studio.line().id.clone();
                // What the user has turned to meanwhile stays, and stays in view.
                if studio.document().lines() == before.lines() && shown == before.line().id {
                    studio.take_lines(lines, character, keeps_current);
                    if studio.document().lines().count() > 1 {
                        studio.show_line_editor();
                    }
                } else {
                    studio.append_lines(lines, character);
                    studio.project.select_line(&shown);
                }
            },
        );
    }

    pub(super) fn holds_work(&self) -> bool {
        self.project.path().is_some() || self.project.needs_a_project_file()
    }

    /// They take the current line's place only where nothing would be lost.
    fn take_lines(&mut self, mut lines: Vec<Line>, character: CharacterId, keeps_current: bool) {
        if lines.is_empty() {
            return;
        }
        self.editor.deselect();
        self.leave_monitor();
        let is_demo = self.line().audio == Some(AudioRef::Demo);
        if self.holds_work() || (keeps_current && !is_demo) {
            return self.append_lines(lines, character);
        }
        for line in &mut lines {
            line.character = character;
        }
        self.project.apply_once(Edit::ReplaceLines(lines));
    }

    fn append_lines(&mut self, lines: Vec<Line>, character: CharacterId) {
        if self.document().lines().count() + lines.len() > MAX_LINES {
            return self.refuse_lines(lines.len());
        }
        self.project
            .apply_once(Edit::AddLines(lines.into_iter().map(|line| Line { character, ..line }).collect()));
    }

    fn refuse_lines(&mut self, count: usize) {
        self.notices
            .add(Level::Error, format_args!("A project holds 50,000 lines, so {count} more do not fit"));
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

    /// Files are for the line that they were dropped on, or for the one that has taken its place.
    fn line_or_current(&self, id: &LineId) -> &Line {
        self.document().lines().get(id).unwrap_or(self.document().line())
    }

    fn take_opened(&mut self, opened: Opened, target: &LineId) {
        let Opened { audio, track, transcript, loaded_face, presets, layers, mut warnings, .. } = opened;
        let target = self.line_or_current(target).clone();
        let awaits_audio = target.audio.is_none() && !target.track.events().is_empty() && track.is_none();
        let mut line = target.clone();
        let mut is_new_line = false;
        let mut needs_track = track.is_none() && transcript.is_some();
        match (&audio, &track) {
            (Some((audio, started)), _) if awaits_audio => {
                warnings.extend(length_mismatch(&line.track, audio.clip.seconds()));
                line = Line { track: line.track, inputs: line.inputs, ..started.clone() };
                needs_track = false;
            }
            (Some((_, started)), _) => {
                line = started.clone();
                is_new_line = true;
                needs_track = track.is_none();
            }
            // A track that is opened alone joins the user's own audio, but not the demo's.
            (None, Some((path, _))) if target.recording_path().is_none() => {
                line = Line { name: file_name(path), ..Line::default() };
                is_new_line = true;
            }
            _ => {}
        }
        if is_new_line {
            line.inputs.emotion = target.inputs.emotion.clone();
            line.inputs.custom = target.inputs.custom.clone();
            // A slip and trims were made for the other recording.
            line.inputs.emotion.placement = Default::default();
            line.inputs.custom.placement = Default::default();
            if let Some(path) = line.recording_path().or(track.as_ref().map(|(path, _)| path.as_path())) {
                self.settings.remember(&std::path::absolute(path).unwrap_or_default());
            }
            self.notices.clear();
        }
        let audio = audio.map(|(audio, _)| audio);
        let own_audio = audio
            .as_ref()
            .or(self.audio())
            .filter(|audio| line.audio.as_ref() == Some(&audio.source))
            .cloned();
        if let Some((path, track)) = track {
            let mismatch = own_audio.as_ref().and_then(|audio| length_mismatch(&track, audio.clip.seconds()));
            warnings.extend(mismatch.map(|cause| format!("{}: {cause}", path.display())));
            if line.track.has_hand_edits() {
                warnings.push(format!(
                    "{} replaced a track with hand edits; Undo brings them back",
                    path.display()
                ));
            }
            if !is_new_line {
                self.tasks.cancel_kind(TaskKind::Analyse(target.id.clone()));
            }
            line.set_track(track.into(), None);
            // The track is for the recording as it is now, even if that is a retake.
            line.origin.fingerprint = own_audio.as_ref().and_then(|audio| audio.fingerprint);
        }
        self.notices.warn_all(warnings);
        if let Some(transcript) = transcript {
            line.transcript = transcript;
        }
        for (input, source) in [&mut line.inputs.emotion, &mut line.inputs.custom].into_iter().zip(layers) {
            *input = LayerInput::from(source);
        }

        let id = if is_new_line {
            self.take_lines(vec![line], target.character, false);
            self.line().id.clone()
        } else {
            self.project.apply_once(Edit::Line(target.id.clone(), LineEdit::Replace("open", line.into())));
            target.id.clone()
        };
        if audio.is_some() && id == self.line().id {
            self.set_audio(audio);
        }
        if needs_track && let Some(audio) = own_audio {
            self.start_analysis(id, audio, Method::default(), None);
        }
        self.take_presets(target.character, presets);
        if let Some(loaded_face) = loaded_face {
            self.give_face(target.character, loaded_face);
        }
    }

    fn take_presets(&mut self, id: CharacterId, presets: Vec<(PathBuf, Preset, Part)>) {
        let Some(character) = self.document().character(id) else { return };
        let stored = self.project.stored_preset(character);
        let mut edits = Vec::new();
        let mut overwrites_changes = false;
        for (path, preset, part) in presets {
            overwrites_changes |= stored.with_part(part, character.preset.clone()) != *stored;
            edits.push(match part {
                Part::Whole => CharacterEdit::LoadPreset(preset.into(), PresetOrigin::file(&path)),
                part => CharacterEdit::TakePart(part, preset.into()),
            });
        }
        if overwrites_changes {
            self.ask_before(Discarding::Preset(id, edits))
        } else {
            self.proceed(Discarding::Preset(id, edits))
        }
    }
}
