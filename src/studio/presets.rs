//! Loading, saving and comparing presets, and asking before changes are lost.

use std::path::{Path, PathBuf};

use super::{Comparison, Level, Studio};
use crate::engine::preset::Part;
use crate::formats::InFile;
use crate::project::file::Loaded;
use crate::project::{Command, PresetOrigin};

/// Something that would discard unsaved changes.
#[derive(Clone, Debug)]
pub enum Discarding {
    /// Edits that replace the preset.
    Edits(Vec<Command>),
    /// Another project, and files to open into it.
    Project(Box<Loaded>, Vec<PathBuf>),
    Quit,
}

impl Studio {
    pub fn choose_preset(&mut self, origin: PresetOrigin) {
        if let Some(preset) = self.notices.report(origin.load()) {
            self.notices
                .warn_all(preset.warnings().iter().map(|warning| format!("{}: {warning}", origin.name())));
            self.ask_before(Discarding::Edits(vec![Command::LoadPreset(preset.into(), origin)]));
        }
    }

    pub fn revert_preset(&mut self) {
        let stored = self.project.stored_preset().clone();
        self.ask_before(Discarding::Edits(vec![Command::TakePart(Part::Whole, stored.into())]));
    }

    /// Goes ahead at once if there is nothing to lose.
    pub fn ask_before(&mut self, action: Discarding) {
        if let Some(title) = self.tasks.writing().filter(|_| matches!(action, Discarding::Quit)) {
            self.notices.add(
                Level::Warning,
                format!("{title} is not finished. Wait for it, or cancel it, and then quit."),
            );
        } else if self.would_lose_work(&action) {
            self.discarding = Some(action)
        } else {
            self.proceed(action)
        }
    }

    fn would_lose_work(&self, action: &Discarding) -> bool {
        if matches!(action, Discarding::Edits(_)) {
            self.project.preset_is_modified()
        } else {
            self.project.has_unsaved_work()
        }
    }

    pub(super) fn go_on_if_saved(&mut self) {
        if self.discarding.as_ref().is_some_and(|action| !self.would_lose_work(action)) {
            self.discard();
        }
    }

    /// Goes ahead with what was asked about.
    pub fn discard(&mut self) {
        if let Some(action) = self.discarding.take() {
            self.proceed(action);
        }
    }

    pub(super) fn proceed(&mut self, action: Discarding) {
        match action {
            Discarding::Edits(commands) => commands.into_iter().for_each(|command| self.edit_once(command)),
            Discarding::Project(loaded, files) => {
                self.take_project(*loaded, true);
                self.open(files);
            }
            Discarding::Quit => {
                self.quitting = true;
                self.keep_for_recovery();
            }
        }
    }

    /// The preset's own file; a shipped preset has none.
    pub fn preset_path(&self) -> Option<PathBuf> {
        match &self.document().preset_origin {
            PresetOrigin::File(path) => Some(path.clone()),
            PresetOrigin::Shipped(_) => None,
        }
    }

    /// Where to offer to save a part. Whole presets go where the preset menu finds them.
    pub fn suggested_preset_path(&mut self, part: Part) -> PathBuf {
        let name = self.document().preset_origin.name();
        let folder = if part == Part::Whole { self.folders.presets() } else { self.folders.0.clone() };
        self.notices.report(std::fs::create_dir_all(&folder).in_file(&folder));
        match part {
            Part::Whole => self.preset_path().unwrap_or_else(|| folder.join(format!("my {name}.json"))),
            part => folder.join(format!("{name} {}.json", part.name())),
        }
    }

    /// If a question about unsaved changes is open, a successful save answers it.
    pub fn save_preset(&mut self, path: &Path, part: Part) {
        if self.notices.report(self.project.save_preset(path, part)).is_none() {
            return;
        }
        self.notices.add(Level::Done, format_args!("Saved the {} as {}", part.name(), path.display()));
        // What was just saved is newer than any copy of it that was waiting to be loaded.
        let saved = PresetOrigin::file(path);
        if let Some(Discarding::Edits(commands)) = &mut self.discarding {
            commands.retain(|command| match command {
                Command::LoadPreset(_, origin) => *origin != saved,
                command => !matches!(command, Command::TakePart(Part::Whole, _)),
            });
        }
        self.go_on_if_saved();
    }

    /// Shows another preset beside this one, at the same instant.
    pub fn compare_with(&mut self, origin: &PresetOrigin) {
        if let Some(preset) = self.notices.report(origin.load()) {
            self.preview.compare(Some(Comparison { name: origin.name(), preset }));
        }
    }

    /// Compares with the preset as it is stored or, if it is unchanged, with the documented values.
    pub fn toggle_comparison(&mut self) {
        let origin = &self.document().preset_origin;
        if self.preview.comparison().is_some() {
            self.preview.compare(None);
        } else if self.project.preset_is_modified() {
            let name = format!("{}, as saved", origin.name());
            self.preview.compare(Some(Comparison { name, preset: self.project.stored_preset().clone() }));
        } else {
            let reference = PresetOrigin::Shipped("reference");
            self.compare_with(&if *origin == reference { PresetOrigin::default() } else { reference });
        }
    }
}
