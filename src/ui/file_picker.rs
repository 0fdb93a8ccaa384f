//! Choosing files: the system's dialog, or a typed path where there is none.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use eframe::egui::{Id, Key, TextEdit, Ui};

use super::widgets::{self, Leaving};
use crate::engine::Layer;
use crate::engine::preset::Part;
use crate::formats;
use crate::jobs::{Task, render};
use crate::link::capture;
use crate::project::file;
use crate::studio::{ExportRequest, FileCommand, FitCommand, MonitorCommand, ScriptCommand, Side, Studio};

/// With no dialog service, rfd answers as if cancelled, but faster than anyone can click.
const FASTEST_CANCEL: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, Debug)]
pub(super) enum Purpose {
    Open,
    OpenFolder,
    OpenLayer(Layer),
    ImportAnchors,
    Render(render::Options),
    Save(Part),
    SaveProject,
    AddLines,
    OpenScript,
    /// The folder of recordings for the script that is being looked over.
    ScriptAudio,
    Retakes,
    Report,
    Relink,
    RecordFeed,
    SaveCapture,
    AudioForTurn,
    /// For a row of the fit dialog.
    FitFile(usize, Side),
    Export(ExportRequest),
}

impl Purpose {
    fn title(self) -> String {
        match self {
            Self::Open => "Open files".into(),
            Self::OpenFolder => "Open a 2D character's folder".into(),
            Self::ImportAnchors => "Import a table of anchors".into(),
            Self::Render(_) => "Render to".into(),
            Self::OpenLayer(layer) => format!("Open curves for the {} layer", layer.name().to_lowercase()),
            Self::SaveProject => "Save the project".into(),
            Self::AddLines => "Add lines".into(),
            Self::OpenScript => "Import a script".into(),
            Self::ScriptAudio => "Choose the folder of recordings".into(),
            Self::Retakes => "Choose the folder of retakes".into(),
            Self::Report => "Save a report of problems".into(),
            Self::Relink => "Find this line's audio".into(),
            Self::RecordFeed => "Record the feed".into(),
            Self::SaveCapture => "Save the capture".into(),
            Self::AudioForTurn => "Open the turn's audio".into(),
            Self::FitFile(_, Side::Audio) => "Choose the actor's recording".into(),
            Self::FitFile(_, Side::Capture) => "Choose its facial capture".into(),
            Self::Save(part) => format!("Save the {}", part.name()),
            Self::Export(request) => format!("Export {}", request.exporter.title),
        }
    }

    fn reads_a_folder(self) -> bool {
        matches!(self, Self::OpenFolder | Self::ScriptAudio | Self::Retakes)
    }

    fn writes_a_folder(self) -> bool {
        match self {
            Self::Export(request) => request.all_lines,
            Self::Render(options) => options.kind == render::Kind::Frames,
            _ => false,
        }
    }

    /// Where it would write; `None` if it reads.
    fn suggested_output(self, studio: &Studio) -> Option<PathBuf> {
        match self {
            Self::AddLines | Self::Relink | Self::FitFile(..) => None,
            Self::OpenScript | Self::ScriptAudio | Self::Retakes => None,
            Self::Report => Some(studio.suggested_report()),
            Self::SaveProject => Some(studio.suggested_project()),
            Self::RecordFeed | Self::SaveCapture => Some(
                std::env::current_dir().unwrap_or_default().join("feed").with_extension(capture::EXTENSION),
            ),
            Self::Open | Self::OpenFolder | Self::OpenLayer(_) | Self::ImportAnchors | Self::AudioForTurn => {
                None
            }
            Self::Render(options) => Some(studio.line().suggested_output(options.kind.extension())),
            Self::Save(part) => Some(studio.suggested_preset_path(part)),
            Self::Export(request) => Some(studio.suggested_export(request)),
        }
    }

    fn finish(self, paths: Vec<PathBuf>, studio: &Studio) {
        let Some(path) = paths.first().cloned() else { return };
        match self {
            Self::Open | Self::OpenFolder => studio.send(FileCommand::Open(paths)),
            Self::AddLines => studio.send(FileCommand::AddLines(paths)),
            Self::OpenScript => studio.send(ScriptCommand::Open(path)),
            Self::ScriptAudio => studio.send(ScriptCommand::ChooseAudio(path)),
            Self::Retakes => studio.send(ScriptCommand::TakeRetakes(path)),
            Self::Report => studio.send(ScriptCommand::SaveReport(path)),
            Self::OpenLayer(layer) => studio.send(FileCommand::OpenLayer(layer, path)),
            Self::ImportAnchors => studio.send(FileCommand::ImportAnchors(path)),
            Self::Relink => studio.send(FileCommand::Relink(path)),
            Self::SaveProject => studio.send(FileCommand::SaveProject(path)),
            Self::Save(part) => studio.send(FileCommand::SavePreset(part, path)),
            Self::Export(request) => studio.send(FileCommand::Export(request, path)),
            Self::Render(options) => studio.send(FileCommand::Render(options, path)),
            Self::FitFile(row, side) => studio.send(FitCommand::Choose { row, side, paths }),
            Self::RecordFeed => studio.send(MonitorCommand::Record(path)),
            Self::SaveCapture => studio.send(MonitorCommand::SaveCapture(path)),
            Self::AudioForTurn => studio.send(MonitorCommand::OpenTurn(path)),
        }
    }
}

struct Prompt {
    purpose: Purpose,
    text: String,
    suggested_output: Option<PathBuf>,
    focused: bool,
}

#[derive(Default)]
pub struct FilePicker {
    /// Skips the system's dialog, as when there is none.
    pub typed_only: bool,
    /// Gives `None` if the dialog never appeared.
    dialog: Option<(Purpose, Task<Option<Vec<PathBuf>>>)>,
    prompt: Option<Prompt>,
}

impl FilePicker {
    pub(super) fn is_open(&self) -> bool {
        self.dialog.is_some() || self.prompt.is_some()
    }

    pub(super) fn ask_for_path(&mut self, purpose: Purpose, studio: &Studio) {
        let suggested_output = purpose.suggested_output(studio);
        let text = suggested_output.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
        self.prompt = Some(Prompt { purpose, text, suggested_output, focused: false });
    }

    /// Linux's dialogs add no ending. With one added, the name may be that of a file which they did not ask about.
    fn take_chosen(&mut self, purpose: Purpose, mut paths: Vec<PathBuf>, studio: &Studio) {
        if let Some(suggested) = purpose.suggested_output(studio)
            && let [path] = paths.as_mut_slice()
            && path.extension().is_none()
            && !purpose.writes_a_folder()
        {
            path.set_extension(suggested.extension().unwrap_or_default());
            if path.exists() {
                let text = path.display().to_string();
                self.prompt =
                    Some(Prompt { purpose, text, suggested_output: Some(suggested), focused: false });
                return;
            }
        }
        purpose.finish(paths, studio);
    }

    pub(super) fn browse(&mut self, purpose: Purpose, studio: &Studio) {
        if self.typed_only {
            return self.ask_for_path(purpose, studio);
        }
        let output = purpose.suggested_output(studio);
        let wake = studio.wake();
        let show = move |_: &_| {
            let dialog = rfd::FileDialog::new().set_title(purpose.title());
            let started = Instant::now();
            let paths = match output {
                Some(path) if purpose.writes_a_folder() => {
                    let start = if path.is_dir() { path } else { path.with_file_name("") };
                    dialog
                        .set_directory(start)
                        .set_can_create_directories(true)
                        .pick_folder()
                        .map(|path| vec![path])
                }
                Some(path) => {
                    // The dialog can open only in a folder that exists, which that of the presets may not yet.
                    if matches!(purpose, Purpose::Save(_)) {
                        std::fs::create_dir_all(path.with_file_name("")).ok();
                    }
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    // Windows takes the ending that it adds from the first filter.
                    let ending = path.extension().unwrap_or_default().to_string_lossy();
                    dialog
                        .add_filter(format!(".{ending} files"), &[&ending])
                        .set_directory(path.parent().unwrap_or(&path))
                        .set_file_name(name)
                        .save_file()
                        .map(|path| vec![path])
                }
                None if purpose.reads_a_folder() => dialog.pick_folder().map(|path| vec![path]),
                None if matches!(purpose, Purpose::OpenScript) => dialog
                    .add_filter("Spreadsheets", formats::script::EXTENSIONS)
                    .pick_file()
                    .map(|path| vec![path]),
                // macOS joins filters into one, which would hide every file with another ending.
                None if cfg!(target_os = "macos") => dialog.pick_files(),
                None => {
                    let known = [
                        crate::audio::EXTENSIONS,
                        crate::audio::VIDEO_EXTENSIONS,
                        formats::TRANSCRIPT_EXTENSIONS,
                        formats::TEXT_EXTENSIONS,
                        formats::script::EXTENSIONS,
                        formats::character::MODEL_EXTENSIONS,
                        &[capture::EXTENSION, file::EXTENSION],
                    ]
                    .concat();
                    dialog
                        .add_filter("Files that Mouthpiece reads", &known)
                        .add_filter("All files", &["*"])
                        .pick_files()
                }
            };
            paths.or_else(|| (started.elapsed() > FASTEST_CANCEL).then(Vec::new))
        };
        self.dialog = Some((purpose, Task::spawn(move || wake(), show)));
    }
}

impl Prompt {
    /// Paths are often pasted in quotes or typed with `~`. An output that is only a name goes where the suggested one would.
    fn path(&self) -> Option<PathBuf> {
        let typed =
            PathBuf::from(Some(self.text.trim().trim_matches(['"', '\''])).filter(|text| !text.is_empty())?);
        let mut path = typed
            .strip_prefix("~")
            .ok()
            .zip(std::env::home_dir())
            .map_or(typed.clone(), |(rest, home)| home.join(rest));
        if let Some(suggested) = &self.suggested_output {
            path = suggested.with_file_name("").join(path);
            if path.extension().is_none() {
                path.set_extension(suggested.extension().unwrap_or_default());
            }
        }
        Some(path)
    }

    /// Returns whether the path was confirmed.
    fn ui(&mut self, ui: &mut Ui) -> bool {
        ui.set_width(520.0);
        ui.heading(self.purpose.title());
        let field = ui.add(
            TextEdit::singleline(&mut self.text)
                .hint_text("Type or paste a path")
                .desired_width(f32::INFINITY),
        );
        widgets::name_for_readers(&field, || "Path".into());
        if !std::mem::replace(&mut self.focused, true) {
            field.request_focus();
        }
        let path = self.path();
        // An export into a folder looks at each file by itself.
        let adds_to_a_folder = matches!(self.purpose, Purpose::Export(request) if request.all_lines);
        let replaces = self.suggested_output.is_some()
            && !adds_to_a_folder
            && path.as_ref().is_some_and(|path| path.exists());
        let verb = match (&self.suggested_output, replaces) {
            (None, _) => "Open",
            (Some(_), false) => "Save",
            (Some(_), true) => "Replace",
        };
        if replaces {
            widgets::warning(ui, "That file exists. Click Replace to write over it.");
        } else if self.suggested_output.is_none() {
            widgets::hint(ui, "You can also drop files on the window.");
        }
        let entered = field.lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter))
            && path.is_some()
            && !replaces;
        widgets::confirm_or_cancel_ui(ui, verb, path.is_none().then_some("Type a path first")) || entered
    }
}

pub(super) fn ui(ui: &Ui, studio: &Studio, picker: &mut FilePicker) {
    if let Some((purpose, Ok(answer))) =
        picker.dialog.as_ref().map(|(purpose, task)| (*purpose, task.try_take()))
    {
        picker.dialog = None;
        match answer {
            Some(paths) => picker.take_chosen(purpose, paths, studio),
            None => {
                picker.typed_only = true;
                picker.ask_for_path(purpose, studio);
            }
        }
        ui.ctx().request_repaint();
    }
    let Some(prompt) = &mut picker.prompt else { return };
    let mut is_confirmed = false;
    let leaving = widgets::modal_ui(ui, Id::unique("path prompt"), &mut |ui| is_confirmed = prompt.ui(ui));
    if is_confirmed {
        prompt.purpose.finish(Vec::from_iter(prompt.path()), studio);
    }
    if is_confirmed || leaving == Some(Leaving::Closed) {
        picker.prompt = None;
    }
}
