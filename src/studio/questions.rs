//! What the studio asks before it can go on, and asking before changes are lost.

use std::path::PathBuf;

use super::{Cause, Conflict, ScriptReview, Studio};
use crate::formats::Choices;
use crate::project::file::Loaded;
use crate::project::{CharacterEdit, CharacterId, Edit};

pub(crate) enum Question<'a> {
    /// An earlier run left work unsaved.
    Recovery,
    /// A file has changed both on disk and here.
    Conflict(&'a Conflict),
    UnsavedProject,
    /// With the preset's name.
    UnsavedPreset(String),
    /// With the file that the bindings or anchors belong in.
    UnsavedSetup(PathBuf),
    /// With the title of an import.
    Unfinished(&'a str),
    /// A file leaves its voice or its frame rate open.
    Choices(&'a Choosing),
    /// Whether to import a script as it was read.
    Script(&'a ScriptReview),
}

pub enum Answer {
    /// Closes the question, and changes nothing.
    Cancel,
    Restore,
    DeleteCopy,
    /// Goes on without saving.
    Discard,
    /// Tries again to save bindings or anchors.
    SaveSetups,
    /// What is here is to replace what is on disk.
    KeepMine,
    TakeTheirs,
    Choose(Choices),
    OpenAsChosen,
}

/// Files that wait for the user's answers.
#[derive(Clone, Debug)]
pub(crate) struct Choosing {
    pub name: String,
    pub voices: Vec<String>,
    pub choices: Choices,
    pub(super) paths: Vec<PathBuf>,
}

/// Something that would discard unsaved changes.
pub(super) enum Discarding {
    /// Edits that replace a character's preset.
    Preset(CharacterId, Vec<CharacterEdit>),
    /// Another project, and files to open into it.
    Project(Box<Loaded>, Vec<PathBuf>),
    Quit,
}

impl Studio {
    /// The question to show. Any others wait behind it.
    pub(crate) fn question(&self) -> Option<Question<'_>> {
        if self.abandoned.is_some() {
            return Some(Question::Recovery);
        } else if let Some(conflict) = self.disk.conflicts.first() {
            return Some(Question::Conflict(conflict));
        }
        match &self.discarding {
            Some(action) => self.loss_from(action),
            None => {
                self.choosing.as_ref().map(Question::Choices).or(self.script_review().map(Question::Script))
            }
        }
    }

    pub(super) fn take_answer(&mut self, answer: Answer) {
        match answer {
            Answer::Cancel => match self.question() {
                Some(Question::Recovery) => self.abandoned = None,
                Some(Question::Conflict(_)) => drop(self.take_conflict()),
                Some(Question::Choices(_)) => self.choosing = None,
                Some(Question::Script(_)) => self.close_script_review(),
                Some(_) => self.discarding = None,
                None => {}
            },
            Answer::KeepMine => self.keep_mine(),
            Answer::TakeTheirs => self.take_theirs(),
            Answer::Restore => self.restore(),
            Answer::DeleteCopy => {
                if let Some(copy) = self.abandoned.take() {
                    copy.delete();
                }
            }
            Answer::SaveSetups => self.retry_setups(),
            Answer::Discard => self.discard(),
            Answer::Choose(choices) => {
                if let Some(choosing) = &mut self.choosing {
                    choosing.choices = choices;
                }
            }
            Answer::OpenAsChosen => self.open_as_chosen(),
        }
    }

    pub(super) fn quit(&mut self) {
        if self.is_recording() {
            // The take becomes a line, which the user will want to keep.
            return self.close_microphone();
        }
        match self.tasks.writing() {
            Some(title) => {
                let text = format!("{title} is not finished. Quit once it has ended.");
                self.notices.warn_about(vec![(Cause::Writing, text)]);
            }
            None => self.ask_before(Discarding::Quit),
        }
    }

    /// Goes ahead at once if there is nothing to lose.
    pub(super) fn ask_before(&mut self, action: Discarding) {
        if self.loss_from(&action).is_some() {
            self.discarding = Some(action);
        } else {
            self.proceed(action);
        }
    }

    /// The first thing that an action would lose, as the question about it.
    fn loss_from(&self, action: &Discarding) -> Option<Question<'_>> {
        if let Discarding::Preset(id, _) = action {
            let character = self.document().character(*id)?;
            let is_tuned = character.preset != *self.project.stored_preset(character);
            is_tuned.then(|| Question::UnsavedPreset(character.preset_origin.name()))
        } else if self.project.needs_a_project_file() {
            Some(Question::UnsavedProject)
        } else if self.project.has_unsaved_tuning() {
            Some(Question::UnsavedPreset(self.preset_origin().name()))
        } else if self.project.has_unsaved_choices() {
            Some(Question::UnsavedProject)
        } else if let Some(path) = self.unsaved_setup() {
            Some(Question::UnsavedSetup(path))
        } else {
            self.tasks.importing().map(Question::Unfinished)
        }
    }

    pub(super) fn go_on_if_saved(&mut self) {
        if self.discarding.as_ref().is_some_and(|action| self.loss_from(action).is_none()) {
            self.discard();
        }
    }

    fn discard(&mut self) {
        if let Some(action) = self.discarding.take() {
            self.proceed(action);
        }
    }

    pub(super) fn proceed(&mut self, action: Discarding) {
        match action {
            Discarding::Preset(id, edits) => {
                for edit in edits {
                    self.project.apply_once(Edit::Character(id, edit));
                }
            }
            Discarding::Project(loaded, files) => {
                self.take_project(*loaded);
                self.open(files);
            }
            Discarding::Quit => self.is_quitting = true,
        }
    }
}
