//! Watching a game: the monitor's state, and the commands that change it.

mod cursor;
mod live;
mod replay;
mod snapshot;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use smol_str::SmolStr;

pub use cursor::Cursor;
use replay::Replay;
pub(crate) use snapshot::{AgentView, Snapshot};

use super::{Level, Studio, TimeWindow, Workspace};
use crate::jobs::monitor::Capture;
use crate::link::demo_game::{Game, Running};
use crate::link::diagnosis::Remedy;
use crate::link::feed::DEFAULT_PORT;
use crate::link::listener::{Listener, SharedSession};
use crate::link::monitor::{ExpectedPreset, Monitor};
use crate::project::PresetOrigin;

pub enum MonitorCommand {
    SetAddress(SocketAddr),
    Listen,
    StopListening,
    /// Sets the preset that the game is expected to play, and looks at the feed afresh.
    ExpectPreset(PresetOrigin),
    /// Goes back to the preset that each agent names.
    ExpectGamesPreset,
    ShowAgent(SmolStr),
    ShowSpan(TimeWindow),
    FreezeAt(f64),
    /// Freezes what moves; a frozen replay plays, and a frozen feed returns to the present.
    ToggleFreeze,
    /// Forgets the live feed so far. A recording goes on.
    Clear,
    Record(PathBuf),
    StopRecording,
    /// Saves what is being replayed, or else the recent part of the live feed.
    SaveCapture(PathBuf),
    /// Replays the same packets with one more suggested setting for an agent.
    TryRemedy(SmolStr, Remedy),
    ReplayAsRecorded,
    LeaveReplay,
    /// Opens the turn at the playhead as a line, with the audio that the game played.
    OpenTurn(PathBuf),
    StartDemo,
    StopDemo,
    SetGame(Game),
}

pub struct Monitoring {
    pub address: SocketAddr,
    pub game: Game,
    /// The agent to show; the first if there is none of this name.
    agent: SmolStr,
    pub cursor: Cursor,
    /// Shown in place of the live feed, which goes on meanwhile.
    pub replay: Option<Replay>,
    pub snapshot: Snapshot,
    pub window: TimeWindow,

    /// Expected of every agent, in place of the one that it names.
    chosen_preset: Option<ExpectedPreset>,
    live: SharedSession,
    listener: Option<Listener>,
    demo: Option<Running>,
    /// Cleared by the first packet after each look, so that an unseen monitor asks for no frames.
    wants_waking: Arc<AtomicBool>,
}

impl Default for Monitoring {
    fn default() -> Self {
        Self {
            address: (Ipv4Addr::LOCALHOST, DEFAULT_PORT).into(),
            game: Game::default(),
            agent: SmolStr::default(),
            cursor: Cursor::Newest,
            replay: None,
            snapshot: Snapshot::default(),
            window: TimeWindow(0.0..10.0),

            chosen_preset: None,
            live: SharedSession::new(Monitor::default()),
            listener: None,
            demo: None,
            wants_waking: Arc::default(),
        }
    }
}

impl Monitoring {
    pub fn listening_on(&self) -> Option<SocketAddr> {
        self.listener.as_ref().map(|listener| listener.address)
    }

    pub(crate) fn demo_is_running(&self) -> bool {
        self.demo.is_some()
    }

    /// What is simulated on top of the replay.
    pub(crate) fn remedies(&self) -> &[(SmolStr, Remedy)] {
        self.replay.as_ref().map_or(&[], |replay| &replay.remedies)
    }

    pub(crate) fn chosen_preset_name(&self) -> Option<&str> {
        self.chosen_preset.as_ref().map(|preset| preset.name.as_str())
    }

    pub(super) fn is_replaying(&self) -> bool {
        matches!(self.cursor, Cursor::Playing(..)) && self.snapshot.agent.is_some()
    }
}

impl Studio {
    pub(super) fn apply_to_monitor(&mut self, command: MonitorCommand) {
        let monitoring = &mut self.monitoring;
        match command {
            MonitorCommand::SetAddress(address) => monitoring.address = address,
            MonitorCommand::Listen => self.listen(),
            MonitorCommand::StopListening => monitoring.stop_listening(),
            MonitorCommand::ExpectPreset(origin) => self.expect_preset_of(&origin),
            MonitorCommand::ExpectGamesPreset => self.expect_preset(None),
            MonitorCommand::ShowAgent(name) => monitoring.agent = name,
            MonitorCommand::ShowSpan(window) => monitoring.window = window,
            MonitorCommand::FreezeAt(time_s) => monitoring.cursor = Cursor::Frozen(time_s),
            MonitorCommand::ToggleFreeze => monitoring.toggle_freeze(self.now),
            MonitorCommand::Clear => monitoring.clear(),
            MonitorCommand::Record(path) => self.record_feed(path),
            MonitorCommand::StopRecording => monitoring.live.lock().stop_recording(),
            MonitorCommand::SaveCapture(path) => self.save_capture(path),
            MonitorCommand::TryRemedy(agent, remedy) => {
                let mut remedies = monitoring.remedies().to_vec();
                remedies.push((agent, remedy));
                self.replay(self.monitoring.capture(), remedies);
            }
            MonitorCommand::ReplayAsRecorded => self.replay(self.monitoring.capture(), Vec::new()),
            MonitorCommand::LeaveReplay => monitoring.leave_replay(),
            MonitorCommand::OpenTurn(audio) => self.open_turn(audio),
            MonitorCommand::StartDemo => self.start_demo_game(),
            MonitorCommand::StopDemo => monitoring.demo = None,
            MonitorCommand::SetGame(game) => {
                if let Some(demo) = &monitoring.demo {
                    demo.set(game.clone());
                }
                monitoring.game = game;
            }
        }
    }

    /// What `mouthpiece monitor` opens the window with.
    pub(crate) fn start_monitor(
        &mut self,
        address: SocketAddr,
        preset: Option<ExpectedPreset>,
        record: Option<PathBuf>,
        replay: Option<PathBuf>,
    ) {
        self.monitoring.address = address;
        self.show_workspace(Workspace::Monitor);
        self.expect_preset(preset);
        match replay {
            Some(path) => self.replay(Capture::File(path), Vec::new()),
            None => self.listen(),
        }
        if let Some(path) = record {
            self.record_feed(path);
        }
    }

    pub(super) fn follow_feed(&mut self) {
        if self.is_monitoring() {
            self.monitoring.look(self.now);
        }
        let fault = self.monitoring.live.lock().recording_fault.take();
        if let Some((path, cause)) = fault {
            self.notices
                .add(Level::Error, format_args!("{}: recording has stopped: {cause}", path.display()));
        }
    }
}
