//! The running studio without its window: a project, its sound, its clock and its background work.

mod character;
mod clock;
mod editing;
mod exporting;
mod listening;
mod notices;
mod opening;
mod presets;
mod preview;
mod projects;
mod sound;
mod streaming;
mod tasks;
mod watch;

use std::sync::Arc;
use std::time::Instant;

pub use character::{Rigged, Stage};
pub use clock::{ClockSource, DriftSample, FaceClock};
pub use editing::{Editor, Selection};
pub use exporting::ExportRequest;
pub use notices::{Level, Notice, Notices};
pub use opening::Choosing;
pub use presets::Discarding;
pub use preview::{Comparison, Preview, Switches};
pub use sound::{DeviceState, Sound};
pub use streaming::Streaming;
pub use tasks::Tasks;
pub use watch::{AgentView, Cursor, Replay, Snapshot, Watch};

use crate::analysis::sync::Measurement;
use crate::channel::Channel;
use crate::engine::Readouts;
use crate::jobs::open::LoadedAudio;
use crate::jobs::script::Health;
use crate::project::{Abandoned, AppSettings, Command, Document, Line, Project, Recovery, UserFolders};
use crate::track::Track;

/// Asks the window for a new frame, from any thread.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

pub struct Studio {
    pub project: Project,
    pub sound: Sound,
    pub clock: FaceClock,
    pub preview: Preview,
    pub editor: Editor,
    pub watch: Watch,
    pub streaming: Streaming,
    pub stage: Stage,
    pub notices: Notices,
    pub tasks: Tasks,
    pub folders: UserFolders,
    pub settings: AppSettings,
    /// What is waiting for an answer about unsaved changes.
    pub discarding: Option<Discarding>,
    /// Set when something was opened that belongs in the monitor, or that does not.
    pub wants_monitor: Option<bool>,
    /// A file that is waiting for an answer about its voices or its frame rate.
    pub choosing: Option<Choosing>,
    /// Work that an earlier run left unsaved, until the user says what to do with it.
    pub abandoned: Option<Abandoned>,
    /// Set once nothing stands in the way of closing the window.
    pub quitting: bool,
    /// The decoded audio of the document's line, once it is loaded.
    audio: Option<LoadedAudio>,
    /// The audio that was last asked for, whether or not it could be read.
    wanted_audio: Option<crate::project::AudioRef>,
    stored_settings: AppSettings,
    /// Files that came while others were still being opened.
    waiting_files: std::collections::VecDeque<Vec<std::path::PathBuf>>,
    measured: Option<(Measurement, Arc<Track>)>,
    /// The revision that the lines' health is being worked out for, and the last result.
    health: (Option<u64>, Vec<Health>),
    recovery: Recovery,
    /// The revision that was last given to `recovery`, and whether the studio was quitting then.
    kept_for: Option<(u64, bool)>,
    /// The copy that was restored, until this run's own has replaced it.
    restored: Option<Abandoned>,
    now: Instant,
}

impl Studio {
    /// A studio on a line, with a silent clock until [`Sound::use_devices`].
    pub fn new(line: Line, folders: UserFolders, wake: Wake) -> Self {
        let mut notices = Notices::default();
        let settings = notices.report(AppSettings::load(&folders)).unwrap_or_default();
        let project = Project::new(Document::new(line));
        Self {
            preview: Preview::new(&project),
            stage: Stage::default(),
            project,
            sound: Sound::default(),
            clock: FaceClock::default(),
            watch: Watch::default(),
            streaming: Streaming::default(),
            notices,
            tasks: Tasks::new(wake),
            editor: Editor::default(),
            choosing: None,
            abandoned: Abandoned::find(&folders),
            measured: None,
            health: (None, Vec::new()),
            recovery: Recovery::start(&folders),
            kept_for: None,
            waiting_files: Default::default(),
            restored: None,
            folders,
            stored_settings: settings.clone(),
            settings,
            discarding: None,
            quitting: false,
            wants_monitor: None,
            audio: None,
            wanted_audio: None,
            now: Instant::now(),
        }
    }

    pub fn document(&self) -> &Document {
        self.project.document()
    }

    pub fn line(&self) -> &Line {
        &self.document().line
    }

    pub fn audio(&self) -> Option<&LoadedAudio> {
        self.audio.as_ref()
    }

    /// The time of the last [`Self::update`].
    pub fn now(&self) -> Instant {
        self.now
    }

    /// An edit that may be part of a longer gesture.
    pub fn edit(&mut self, command: Command) {
        self.project.apply(command);
    }

    /// An edit that is an undo step of its own.
    pub fn edit_once(&mut self, command: Command) {
        self.project.end_gesture();
        self.project.apply(command);
        self.project.end_gesture();
    }

    /// Call it when no pointer button is down and no text is being typed.
    pub fn end_gesture(&mut self) {
        self.project.end_gesture();
        self.save_setup();
        self.editor.end_drag();
        if self.settings != self.stored_settings {
            self.stored_settings = self.settings.clone();
            self.notices.report(self.settings.save(&self.folders));
        }
    }

    /// Takes in finished work and device news. Call it at the start of each frame.
    pub fn update(&mut self, now: Instant) {
        self.now = now;
        while let Some(finish) = self.tasks.next_finished() {
            finish(self);
        }
        self.open(Vec::new());
        self.follow_line_audio();
        self.follow_recording();
        self.follow_character();
        self.sound.update(&self.settings, now);
    }

    /// Evaluates the face for `now`. Call it after the frame's edits, so that they show in the same frame.
    pub fn evaluate(&mut self, now: Instant) {
        self.now = now;
        self.sound.player.set_duration_s(self.duration_s(), now);
        self.sound.player.update(now);
        let face_s = self.clock.face_seconds(&self.sound.player, &self.project.document().preset.clock, now);
        self.preview.evaluate(&self.project, face_s);
        self.stream_face();
        self.keep_for_recovery();
        let duration_s = self.duration_s();
        self.stage.follow(self.project.document(), duration_s);
    }

    /// The audio's length, or without audio the track's.
    pub fn duration_s(&self) -> f64 {
        let Line { track, inputs, .. } = self.line();
        self.audio.as_ref().map_or_else(
            || inputs.timing.audio_seconds(track.settled_seconds()).max(1.0),
            |audio| audio.clip.seconds(),
        )
    }

    pub fn has_a_question(&self) -> bool {
        self.discarding.is_some() || self.choosing.is_some() || self.abandoned.is_some()
    }

    /// Whether the picture changes without any input.
    pub fn is_animating(&self) -> bool {
        self.sound.player.is_playing() || self.sound.calibration.is_some()
    }

    pub fn toggle_play(&mut self) {
        if self.sound.player.is_playing() {
            self.sound.player.pause(self.now);
        } else {
            self.preview.switches.held = None;
            self.sound.player.play(self.now);
        }
    }

    /// Moves the playhead; while paused, the sound there is played briefly.
    pub fn go_to(&mut self, seconds: f64) {
        self.preview.switches.held = None;
        if self.sound.player.is_playing() {
            self.sound.player.seek(seconds, self.now);
        } else {
            self.sound.player.scrub(seconds, self.now);
        }
    }

    pub fn readouts(&self) -> Readouts {
        let latency_ms = match self.clock.source {
            ClockSource::Device => self.sound.player.latency_ms(),
            ClockSource::Simulated => {
                self.document().preset.clock.latency_subtracted_ms(self.clock.simulated.latency_ms)
            }
        };
        let face_has = |channel: &Channel| self.stage.has(channel);
        Readouts::new(self.preview.evaluator(), face_has, self.preview.switches.apply_to_face, latency_ms)
    }
}
