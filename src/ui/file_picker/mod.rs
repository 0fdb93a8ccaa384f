//! Choosing files: the system's dialog, or a typed path where there is none.

mod purpose;
mod system_dialog;

use std::path::PathBuf;

use eframe::egui::{Id, Key, TextEdit, Ui};

pub(super) use purpose::Purpose;

use super::widgets::{self, Leaving};
use crate::jobs::Task;
use crate::studio::Studio;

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
        let show = move |_: &_| system_dialog::show(purpose, output);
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
