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
pub(crate) use curves::CurveRequest;
pub(crate) use curves::CurveSamples;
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
use crate::channel::Channel;
use crate::engine::{Preset, Readouts};
use crate::face::model::Gpu;
use crate::face::{FaceSetup, SetupEdit};

use crate::project::FaceChoice;
use crate::project::{Abandoned, AppSettings, Character, CharacterEdit, Document, Edit, Line, LineEdit};
use crate::project::{PresetOrigin, Project, Recovery, UserFolders};
use crate::track::Track;
use editing::Editor;
use health::LineHealth;
use layout::Layouts;
use line_audio::LineAudio;
use notices::Notices;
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
        for command in self.commands.take() {
            self.apply(command);
            self.editor.follow(&self.project.document().line().id);
        }
        // A drag is measured from the track as it was, and would undo any result that came meanwhile.
        while !self.editor.is_dragging()
            && let Some(finish) = self.tasks.next_finished()
        {
            finish(self);
        }
        self.editor.follow(&self.project.document().line().id);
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
        self.stream_face();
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

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn document(&self) -> &Document {
        self.project.document()
    }

    /// The line that is shown.
    pub fn line(&self) -> &Line {
        self.document().line()
    }

    /// Who speaks that line.
    pub fn character(&self) -> &Character {
        self.document().character_of(self.line())
    }

    /// The preset that the line plays with.
    pub fn preset(&self) -> &Preset {
        &self.character().preset
    }

    pub(crate) fn preset_origin(&self) -> &PresetOrigin {
        &self.character().preset_origin
    }

    /// The preset as it was last loaded or saved.
    pub(crate) fn stored_preset(&self) -> &Preset {
        self.project.stored_preset(self.character())
    }

    pub(crate) fn preset_is_modified(&self) -> bool {
        self.stored_preset() != self.preset()
    }

    /// Which face the line plays on, and how it shows.
    pub fn face_choice(&self) -> &FaceChoice {
        &self.character().face
    }

    pub(crate) fn setup(&self) -> &Arc<FaceSetup> {
        self.document().setup_of(self.character())
    }

    pub fn preview(&self) -> &Preview {
        &self.preview
    }

    pub fn shown_face(&self) -> &ShownFace {
        &self.shown_face
    }

    pub fn clock(&self) -> &FaceClock {
        &self.clock
    }

    pub fn monitoring(&self) -> &Monitoring {
        &self.monitoring
    }

    pub(crate) fn sound(&self) -> &Sound {
        &self.sound
    }

    pub(crate) fn editor(&self) -> &Editor {
        &self.editor
    }

    pub(crate) fn streaming(&self) -> &Streaming {
        &self.streaming
    }

    /// Oldest first.
    pub fn notices(&self) -> &[Notice] {
        self.notices.all()
    }

    pub fn tasks(&self) -> impl Iterator<Item = TaskStatus<'_>> {
        self.tasks.statuses()
    }

    pub fn folders(&self) -> &UserFolders {
        &self.folders
    }

    pub(crate) fn settings(&self) -> &AppSettings {
        &self.settings
    }

    pub(crate) fn wake(&self) -> Wake {
        self.wake.clone()
    }

    /// The time of the last [`Self::update`].
    pub fn now(&self) -> Instant {
        self.now
    }

    /// The audio's length, or without audio the track's.
    pub fn duration_s(&self) -> f64 {
        let Line { track, inputs, .. } = self.line();
        match self.audio() {
            Some(audio) => audio.clip.seconds(),
            None => inputs.timing.audio_seconds(track.settled_seconds()).max(1.0),
        }
    }

    pub(crate) fn is_in_gesture(&self) -> bool {
        self.is_in_gesture
    }

    /// Whether all that was asked for has been done.
    pub fn is_idle(&self) -> bool {
        self.commands.borrow().is_empty() && self.tasks.is_idle() && self.waiting_saves.is_empty()
    }

    /// Whether the line's audio or track is on its way.
    pub(crate) fn is_preparing_line(&self) -> bool {
        [TaskKind::Open, TaskKind::Decode, TaskKind::Analyse(self.line().id.clone())]
            .into_iter()
            .any(|kind| self.tasks.has(&kind))
    }

    /// Whether nothing stands in the way of closing the window.
    pub fn is_quitting(&self) -> bool {
        self.is_quitting
    }

    /// Whether the picture changes without any input.
    pub(crate) fn is_animating(&self) -> bool {
        self.is_playing()
            || self.preview.curves().is_some_and(CurveSamples::are_outdated)
            || self.microphone.is_some()
            || self.sound.is_calibrating()
            || self.fitter.review().is_some_and(|review| review.is_playing)
            || (self.is_monitoring() && self.monitoring.is_replaying())
    }

    pub(crate) fn readouts(&self) -> Readouts {
        let latency_ms = match self.clock.source {
            ClockSource::Device => self.sound.playback.latency_ms(),
            ClockSource::Simulated => {
                self.preset().clock.latency_subtracted_ms(self.clock.simulated.latency_ms)
            }
        };
        let evaluator = self.preview.side(0);
        let is_applied = self.preview.switches().apply_to_face;
        match self.shown_face.rigged() {
            Some(Rigged { binding, .. }) => {
                Readouts::of_rig(evaluator, binding, &binding.driver(evaluator), is_applied, latency_ms)
            }
            None => Readouts::new(
                evaluator,
                |channel: &Channel| self.shown_face.has(channel),
                is_applied,
                latency_ms,
            ),
        }
    }
}
