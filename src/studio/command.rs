//! All that a panel, a key or a test can ask of the studio.

use super::MicrophoneCommand;
use super::{Answer, EditorCommand, FileCommand, FitCommand, LineCommand, MonitorCommand, PreviewCommand};
use super::{LayoutCommand, PlaybackCommand, SoundCommand, StreamCommand, Studio, TaskId, Workspace};
use super::{ScriptCommand, TableCommand};
use crate::project::{Edit, Theme};

pub enum Command {
    /// Edits of one kind make a single undo step until [`Self::EndGesture`].
    Edit(Edit),
    /// Sent when no pointer button is down and no text is being typed.
    EndGesture,
    Undo,
    Redo,
    Show(Workspace),
    SetTheme(Theme),
    CancelTask(TaskId),
    DismissNotice(usize),
    DismissNotices,
    Quit,
    Answer(Answer),
    Editor(EditorCommand),
    File(FileCommand),
    Fit(FitCommand),
    Layout(LayoutCommand),
    Line(LineCommand),
    Microphone(MicrophoneCommand),
    Monitor(MonitorCommand),
    Preview(PreviewCommand),
    Script(ScriptCommand),
    Table(TableCommand),
    Sound(SoundCommand),
    Stream(StreamCommand),
    Playback(PlaybackCommand),
}

macro_rules! topics {
    ($($variant:ident($topic:ty)),*) => {$(
        impl From<$topic> for Command {
            fn from(command: $topic) -> Self {
                Self::$variant(command)
            }
        }
    )*};
}

topics!(
    Edit(Edit),
    Answer(Answer),
    Editor(EditorCommand),
    File(FileCommand),
    Fit(FitCommand),
    Layout(LayoutCommand),
    Line(LineCommand),
    Microphone(MicrophoneCommand),
    Monitor(MonitorCommand),
    Preview(PreviewCommand),
    Script(ScriptCommand),
    Table(TableCommand),
    Sound(SoundCommand),
    Stream(StreamCommand),
    Playback(PlaybackCommand)
);

impl Studio {
    pub(super) fn apply(&mut self, command: Command) {
        self.is_in_gesture = true;
        match command {
            Command::Edit(edit) => self.project.apply(edit),
            Command::EndGesture => self.end_gesture(),
            Command::Undo => self.project.undo(),
            Command::Redo => self.project.redo(),
            Command::Show(workspace) => self.show_workspace(workspace),
            Command::SetTheme(theme) => self.settings.theme = theme,
            Command::CancelTask(id) => self.tasks.cancel(id),
            Command::DismissNotice(index) => self.notices.dismiss(index),
            Command::DismissNotices => self.notices.clear(),
            Command::Quit => self.quit(),
            Command::Answer(answer) => self.take_answer(answer),
            Command::Editor(command) => self.apply_to_editor(command),
            Command::File(command) => self.apply_to_files(command),
            Command::Fit(command) => self.apply_to_fitter(command),
            Command::Layout(command) => self.apply_to_layout(command),
            Command::Line(command) => self.apply_to_line(command),
            Command::Microphone(command) => self.apply_to_microphone(command),
            Command::Monitor(command) => self.apply_to_monitor(command),
            Command::Preview(command) => self.apply_to_preview(command),
            Command::Script(command) => self.apply_to_script(command),
            Command::Table(command) => self.apply_to_table(command),
            Command::Sound(command) => self.apply_to_sound(command),
            Command::Stream(command) => self.apply_to_stream(command),
            Command::Playback(command) => self.apply_to_playback(command),
        }
    }
}
