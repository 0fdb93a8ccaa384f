//! Watching a game: listening, recording, replaying, and the demo game.

mod snapshot;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use smol_str::SmolStr;

pub use snapshot::{AgentView, Snapshot};

use super::{Level, Studio};
use crate::engine::Preset;
use crate::formats::InFile;
use crate::jobs::monitor::Capture;
use crate::link::demo_game::{Game, Running};
use crate::link::diagnosis::Remedy;
use crate::link::feed::DEFAULT_PORT;
use crate::link::listener::{Listener, Recording, SharedSession};
use crate::link::monitor::Monitor;
use crate::project::{Line, PresetOrigin};

const REPLAYING: &str = "replay";

/// Which moment is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cursor {
    Newest,
    Frozen(f64),
    /// Running through a replay from a time, since an instant.
    Playing(f64, Instant),
}

pub struct Replay {
    pub capture: Capture,
    /// What is simulated on top of the capture.
    pub remedies: Vec<(SmolStr, Remedy)>,
    session: SharedSession,
}

pub struct Watch {
    pub address: SocketAddr,
    pub game: Game,
    /// The agent to show; the first if there is none of this name.
    pub agent: SmolStr,
    pub cursor: Cursor,
    /// Shown in place of the live feed, which goes on meanwhile.
    pub replay: Option<Replay>,
    pub snapshot: Snapshot,

    preset_name: String,
    preset: Preset,
    live: SharedSession,
    listener: Option<Listener>,
    demo: Option<Running>,
    /// Cleared by the first packet after each look, so that an unseen monitor asks for no frames.
    wants_waking: Arc<AtomicBool>,
}

impl Default for Watch {
    fn default() -> Self {
        Self {
            address: (Ipv4Addr::LOCALHOST, DEFAULT_PORT).into(),
            game: Game::default(),
            agent: SmolStr::default(),
            cursor: Cursor::Newest,
            replay: None,
            snapshot: Snapshot::default(),

            preset_name: "reference".into(),
            preset: Preset::default(),
            live: SharedSession::new(Monitor::new(Preset::default())),
            listener: None,
            demo: None,
            wants_waking: Arc::default(),
        }
    }
}

impl Watch {
    pub fn listening_on(&self) -> Option<SocketAddr> {
        self.listener.as_ref().map(|listener| listener.address)
    }

    pub fn demo_is_running(&self) -> bool {
        self.demo.is_some()
    }

    pub fn preset_name(&self) -> &str {
        &self.preset_name
    }

    pub fn stop_listening(&mut self) {
        (self.demo, self.listener) = (None, None);
    }

    pub fn stop_demo(&mut self) {
        self.demo = None;
    }

    pub fn set_game(&mut self, game: Game) {
        self.demo.iter().for_each(|demo| demo.set(game.clone()));
        self.game = game;
    }

    pub fn stop_recording(&mut self) {
        self.live.lock().stop_recording();
    }

    /// Forgets the live feed so far. A recording goes on.
    pub fn clear(&mut self) {
        let mut session = self.live.lock();
        (session.monitor, session.recent) = (Monitor::new(self.preset.clone()), Default::default());
        self.cursor = Cursor::Newest;
    }

    pub fn leave_replay(&mut self) {
        (self.replay, self.cursor) = (None, Cursor::Newest);
    }

    /// Freezes what moves; a frozen replay plays, and a frozen feed returns to the present.
    pub fn toggle_freeze(&mut self, now: Instant) {
        let Some(AgentView { moment, span_s, .. }) = &self.snapshot.agent else { return };
        self.cursor = match self.cursor {
            Cursor::Frozen(_) if self.replay.is_none() => Cursor::Newest,
            Cursor::Frozen(time_s) => {
                Cursor::Playing(if time_s < span_s.end { time_s } else { span_s.start }, now)
            }
            _ => Cursor::Frozen(moment.time_s),
        };
    }

    /// Brings [`Self::snapshot`] up to date, with the moments of `shown_s`.
    pub fn look(
        &mut self,
        now: Instant,
        shown_s: impl FnOnce(f64, std::ops::Range<f64>) -> std::ops::Range<f64>,
    ) {
        self.wants_waking.store(true, Relaxed);
        let time_s = match self.cursor {
            Cursor::Newest => f64::INFINITY,
            Cursor::Frozen(time_s) => time_s,
            Cursor::Playing(from_s, since) => from_s + (now - since).as_secs_f64(),
        };
        let recording = self.live.lock().recording.as_ref().map(|recording| recording.path.clone());
        let session = self.replay.as_ref().map_or(&self.live, |replay| &replay.session);
        self.snapshot = Snapshot { recording, ..Snapshot::take(session, &self.agent, time_s, shown_s) };
        if let Some(end_s) = self
            .snapshot
            .agent
            .as_ref()
            .map(|agent| agent.span_s.end)
            .filter(|&end_s| time_s.is_finite() && time_s > end_s)
        {
            self.cursor = Cursor::Frozen(end_s);
        }
    }

    fn capture(&self) -> Capture {
        let recent = || Capture::Memory(self.live.lock().recent.packets.iter().cloned().collect());
        self.replay.as_ref().map_or_else(recent, |replay| replay.capture.clone())
    }
}

impl Studio {
    /// What `mouthpiece monitor` opens the window with.
    pub fn start_monitor(
        &mut self,
        address: SocketAddr,
        preset: PresetOrigin,
        record: Option<PathBuf>,
        replay: Option<PathBuf>,
    ) {
        (self.watch.address, self.wants_monitor) = (address, Some(true));
        self.expect_preset(&preset);
        match replay {
            Some(path) => self.replay(Capture::File(path), Vec::new()),
            None => self.listen(),
        }
        record.into_iter().for_each(|path| self.record_feed(path));
    }

    pub fn listen(&mut self) {
        let (wake, wanted) = (self.tasks.wake(), Arc::clone(&self.watch.wants_waking));
        let wake_once = move || {
            if wanted.swap(false, Relaxed) {
                wake();
            }
        };
        self.watch.stop_listening();
        self.watch.listener =
            self.notices.report(Listener::start(self.watch.address, self.watch.live.clone(), wake_once));
        if self.watch.listener.is_some() {
            self.watch.leave_replay();
        }
    }

    pub fn start_demo_game(&mut self) {
        if self.watch.listener.is_none() {
            self.listen();
        }
        let Some(mut to) = self.watch.listening_on() else { return };
        if to.ip().is_unspecified() {
            to.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        self.watch.demo =
            self.notices.report(Running::start(self.watch.game.clone(), &Line::demo().track, 1, to));
        self.watch.leave_replay();
    }

    /// Sets the preset that the game is expected to play, and looks at the feed afresh.
    pub fn expect_preset(&mut self, origin: &PresetOrigin) {
        let is_open = *origin == self.document().preset_origin;
        let preset = if is_open { Ok(self.document().preset.clone()) } else { origin.load() };
        let Some(preset) = self.notices.report(preset) else { return };
        (self.watch.preset, self.watch.preset_name) = (preset, origin.name());
        // What has arrived is looked at again as a replay, while the live view starts afresh.
        let has_packets = !self.watch.live.lock().recent.packets.is_empty();
        if has_packets || self.watch.replay.is_some() {
            let remedies = self.watch.replay.iter().flat_map(|replay| replay.remedies.clone()).collect();
            self.replay(self.watch.capture(), remedies);
        }
        self.watch.live.lock().monitor = Monitor::new(self.watch.preset.clone());
    }

    pub fn record_feed(&mut self, path: PathBuf) {
        if self.watch.listener.is_some() {
            self.watch.live.lock().recording = self.notices.report(Recording::create(&path).in_file(&path));
        }
    }

    /// Saves what is being replayed, or else the recent part of the live feed.
    pub fn save_capture(&mut self, path: PathBuf) {
        let capture = self.watch.capture();
        let work = move |progress: &_| capture.save(&path, progress).map(|()| path);
        self.tasks.spawn_writing("Saving the capture".into(), work, |studio, path| {
            studio.notices.add(Level::Done, format_args!("Saved the capture as {}", path.display()));
        });
    }

    /// Replays the same packets with one more suggested setting or, given `None`, with none.
    pub fn try_remedy(&mut self, remedy: Option<(SmolStr, Remedy)>) {
        let earlier =
            self.watch.replay.iter().flat_map(|replay| replay.remedies.clone()).filter(|_| remedy.is_some());
        let remedies = earlier.chain(remedy.clone()).collect();
        self.replay(self.watch.capture(), remedies);
    }

    pub(super) fn replay(&mut self, capture: Capture, remedies: Vec<(SmolStr, Remedy)>) {
        let mut monitor = Monitor::with_remedies(self.watch.preset.clone(), remedies.clone());
        let title = format!("Replaying {}", capture.path().file_name().unwrap_or_default().display());
        let work = move |progress: &_| {
            let warning = capture.replay(&mut monitor, progress)?;
            Ok((Replay { capture, remedies, session: SharedSession::new(monitor) }, warning))
        };
        self.tasks.spawn(REPLAYING, title, work, |studio, (replay, warning)| {
            studio.notices.warn_all(warning);
            let watch = &mut studio.watch;
            let is_same_capture =
                watch.replay.as_ref().is_some_and(|old| old.capture.path() == replay.capture.path());
            if !is_same_capture {
                watch.cursor = Cursor::Playing(0.0, studio.now);
            }
            (watch.replay, studio.wants_monitor) = (Some(replay), Some(true));
        });
    }

    pub(super) fn follow_recording(&mut self) {
        let fault = self.watch.listener.as_ref().and_then(|_| self.watch.live.lock().recording_fault.take());
        if let Some((path, cause)) = fault {
            self.notices
                .add(Level::Error, format_args!("{}: recording has stopped: {cause}", path.display()));
        }
    }
}
