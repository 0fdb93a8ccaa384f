//! The running studio without its window: a project, its sound, its clock and its background work.
//!
//! Panels read a `&Studio` and [`Studio::send`] it commands. [`Studio::update`] alone changes it.

mod clock;
mod command;
mod curves;
mod destinations;
mod editing;
mod exporting;
mod face;
mod files;
mod fitting;
mod health;
mod layout;
mod line_audio;
mod listening;
mod microphone;
mod monitoring;
mod notices;
mod opening;
mod playback;
mod presets;
mod preview;
mod projects;
mod questions;
mod reloading;
mod script;
mod sound;
mod state;
mod streaming;
mod table;
mod tasks;
mod time_window;
mod understudy;
mod watcher;
mod workspace;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

pub use clock::ClockSource;
pub(crate) use clock::{DriftSample, FaceClock};
pub use command::Command;
pub(crate) use curves::{CurveRequest, CurveSamples};
pub(crate) use destinations::destinations;
pub use editing::{
    ActingCommand, EditorCommand, ExpressionCommand, KeyCommand, KeyPlace, KeyPlaces, Selection,
};
pub(crate) use editing::{KeyStyle, LONGEST_FADE_S, LONGEST_FALLOFF_S, PlacedTake};
pub(crate) use editing::{clearest_s, moved_to, other_side, value_range};
pub use exporting::{ExportRequest, ExportScope};
pub(crate) use face::{Rigged, ShownFace, Trial};
pub use files::FileCommand;
pub(crate) use fitting::{CurvePoint, FitRow, Fitter, Side};
pub use fitting::{FitCommand, Review, ReviewCommand};
pub(crate) use layout::{Divider, Group, Placement, cut};
pub use layout::{Edge, LayoutCommand, Panel};
pub use listening::LineCommand;
pub use microphone::MicrophoneCommand;
pub(crate) use microphone::{OpenMicrophone, Recording};
pub(crate) use monitoring::{AgentView, Monitoring};
pub use monitoring::{Cursor, MonitorCommand};
pub(crate) use notices::{Level, Notice};
pub use playback::PlaybackCommand;
pub use preview::PreviewCommand;
pub(crate) use preview::{Preview, Switches};
pub use questions::Answer;
pub(crate) use questions::{Choosing, Question};
pub(crate) use reloading::{Conflict, SharedFile};
pub use script::{ScriptCommand, ScriptReview};
pub use sound::SoundCommand;
pub(crate) use sound::{DeviceState, Sound};
pub(crate) use streaming::StreamCommand;
pub use table::{ApprovalFilter, LinesChange, Query, Rows, Sort, Table, TableColumn, TableCommand, Trouble};
pub(crate) use tasks::{TaskId, TaskStatus};
pub use time_window::TimeWindow;
pub use workspace::Workspace;

use crate::analysis::sync::Measurement;
use crate::face::SetupEdit;
use crate::face::model::Gpu;
use crate::project::{Abandoned, AppSettings, CharacterEdit, Document, Edit, Line, LineEdit};
use crate::project::{Project, Recovery, UserFolders};
use crate::track::Track;
use editing::Editor;
use health::LineHealth;
use layout::Layouts;
use line_audio::LineAudio;
use notices::{Cause, Notices};
use questions::Discarding;
use reloading::Disk;
use streaming::Streaming;
use tasks::{TaskKind, Tasks};

/// Asks the window for a new frame, from any thread.
pub(crate) type Wake = Arc<dyn Fn() + Send + Sync>;

pub struct Studio {
    /// What was sent since the last update.
    commands: RefCell<Vec<Command>>,
    /// Whether any command has come since the last gesture ended.
    is_in_gesture: bool,
    wake: Wake,
    now: Instant,
    workspace: Workspace,
    layouts: Layouts,
    project: Project,
    sound: Sound,
    microphone: Option<OpenMicrophone>,
    clock: FaceClock,
    preview: Preview,
    editor: Editor,
    monitoring: Monitoring,
    streaming: Streaming,
    fitter: Fitter,
    shown_face: ShownFace,
    notices: Notices,
    tasks: Tasks,
    folders: UserFolders,
    settings: AppSettings,
    stored_settings: AppSettings,
    /// What is waiting for an answer about unsaved changes.
    discarding: Option<Discarding>,
    /// A file that is waiting for an answer about its voices or its frame rate.
    choosing: Option<Choosing>,
    /// Work that an earlier run left unsaved, until the user says what to do with it.
    abandoned: Option<Abandoned>,
    is_quitting: bool,
    line_audio: LineAudio,
    disk: Disk,
    /// Files that came while others were still being opened.
    waiting_files: VecDeque<opening::Request>,
    waiting_saves: VecDeque<PathBuf>,
    measured: Option<(Measurement, Arc<Track>)>,
    health: LineHealth,
    table: Table,
    /// A script that is waiting to be imported.
    script_review: Option<ScriptReview>,
    /// With the number of its project, and the name of its format.
    last_export_folder: Option<(u64, &'static str, PathBuf)>,
    /// How many projects have been opened, which tells a task whether its own is still open.
    project_number: u64,
    recovery: Recovery,
    /// The revision that was last given to `recovery`, and whether the studio was quitting then.
    kept_for: Option<(u64, bool)>,
    /// The copy that was restored, until this run's own has replaced it.
    restored: Option<Abandoned>,
}

impl Studio {
    /// A studio on a line. Its clock is silent until [`SoundCommand::UseDevices`], and without `gpu`
    /// a 3D face is bound but not drawn.
    pub fn new(line: Line, folders: UserFolders, gpu: Option<Gpu>, wake: Wake) -> Self {
        let mut notices = Notices::default();
        let settings = notices.report(AppSettings::load(&folders)).unwrap_or_default();
        let project = Project::new(Document::new(line));
        Self {
            commands: RefCell::default(),
            is_in_gesture: false,
            tasks: Tasks::new(wake.clone()),
            disk: Disk::new(wake.clone()),
            wake,
            now: Instant::now(),
            workspace: Workspace::Tune,
            layouts: notices.report(Layouts::load(&folders)).unwrap_or_default(),
            preview: Preview::new(&project),
            project,
            sound: Sound::default(),
            microphone: None,
            clock: FaceClock::default(),
            editor: Editor::default(),
            monitoring: Monitoring::default(),
            streaming: Streaming::default(),
            fitter: Fitter::default(),
            shown_face: ShownFace::new(gpu),
            notices,
            abandoned: Abandoned::find(&folders),
            recovery: Recovery::start(&folders),
            folders,
            stored_settings: settings.clone(),
            settings,
            discarding: None,
            choosing: None,
            is_quitting: false,
            line_audio: LineAudio::default(),
            waiting_saves: VecDeque::new(),
            waiting_files: VecDeque::new(),
            measured: None,
            health: LineHealth::default(),
            table: Table::default(),
            script_review: None,
            last_export_folder: None,
            project_number: 0,
            kept_for: None,
            restored: None,
        }
    }

    /// Queues a command for the next [`Self::update`].
    pub fn send(&self, command: impl Into<Command>) {
        self.commands.borrow_mut().push(command.into());
        (self.wake)();
    }

    /// Sends an edit of the line that is shown.
    pub fn edit_line(&self, edit: LineEdit) {
        self.send(self.line_edit(edit));
    }

    /// Sends an edit of that line's character.
    pub fn edit_character(&self, edit: CharacterEdit) {
        self.send(self.character_edit(edit));
    }

    /// Sends an edit of that character's bindings or anchors.
    pub(crate) fn edit_setup(&self, edit: SetupEdit) {
        if let Some(face) = self.face_choice().path.clone() {
            self.send(Edit::Setup(face, edit));
        }
    }

    fn line_edit(&self, edit: LineEdit) -> Edit {
        Edit::Line(self.line().id.clone(), edit)
    }

    fn character_edit(&self, edit: CharacterEdit) -> Edit {
        Edit::Character(self.character().id, edit)
    }

    /// Applies the commands, takes in finished work, and evaluates the face for `now`. Call it once a frame.
    pub fn update(&mut self, now: Instant) {
        self.now = now;
        // Commands come first, so that they meet the state that their panels showed.
        let had_commands = self.apply_commands();
        let had_results = self.take_results();
        self.follow_microphone();
        self.go_on_if_saved();
        self.start_waiting_save();
        self.open_waiting_files();
        self.follow_disk();
        self.follow_health();
        self.follow_line_audio();
        self.follow_feed();
        self.keep_for_recovery();
        self.save_settings();
        if (had_commands || had_results) && !self.editor.is_dragging() {
            self.withdraw_ended_notices();
        }

        let duration_s = self.duration_s();
        self.sound.update(&self.settings, duration_s, now);
        self.follow_review();
        let document = self.project.document();
        let clock_settings = &document.character_of(document.line()).preset.clock;
        let face_s = self.clock.face_seconds(&self.sound.playback, clock_settings, now);
        self.preview.evaluate(&self.project, face_s, now);
        self.follow_face();
        self.follow_table();
        self.shown_face.follow(&self.project, self.preview.track(), duration_s);
        self.follow_problem();
        self.stream_face();
    }

    /// Returns whether there were any.
    fn apply_commands(&mut self) -> bool {
        let commands = self.commands.take();
        let had_commands = !commands.is_empty();
        for command in commands {
            let earlier = self.tasks.newest_id();
            self.apply(command);
            self.editor.follow(&self.project.document().line().id);
            // Only the user's own second try replaces the first. Work that was queued must not hide an error.
            for kind in self.tasks.kinds_after(earlier) {
                self.notices.withdraw(&Cause::Work(kind.clone()));
            }
        }
        had_commands
    }

    /// Returns whether any task had ended.
    fn take_results(&mut self) -> bool {
        let mut had_results = false;
        // A drag is measured from the track as it was, and would undo any result that came meanwhile.
        while !self.editor.is_dragging()
            && let Some((kind, finish)) = self.tasks.next_finished()
        {
            had_results = true;
            self.notices.usual_cause = Some(Cause::Work(kind));
            finish(self);
            self.notices.usual_cause = None;
        }
        self.editor.follow(&self.project.document().line().id);
        had_results
    }

    fn end_gesture(&mut self) {
        self.is_in_gesture = false;
        self.project.end_gesture();
        self.editor.end_drag();
    }

    fn save_settings(&mut self) {
        if self.is_in_gesture {
            return;
        }
        self.notices.report(self.layouts.save_if_changed(&self.folders));
        if self.settings != self.stored_settings {
            self.stored_settings = self.settings.clone();
            self.notices.report(self.settings.save(&self.folders));
        }
    }
}
