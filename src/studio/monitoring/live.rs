//! The live feed: listening, recording, and the demo game.

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::{Cursor, Monitoring};
use crate::jobs::monitor::start_recording;
use crate::link::demo_game::Running;
use crate::link::listener::Listener;
use crate::link::monitor::Monitor;
use crate::project::Line;
use crate::studio::Studio;

impl Monitoring {
    pub(super) fn stop_listening(&mut self) {
        self.demo = None;
        self.listener = None;
    }

    pub(super) fn clear(&mut self) {
        let mut session = self.live.lock();
        session.monitor = Monitor::new(self.chosen_preset.clone(), Vec::new());
        session.recent = Default::default();
        self.cursor = Cursor::Newest;
    }
}

impl Studio {
    pub(super) fn listen(&mut self) {
        let wake = self.wake();
        let wanted = Arc::clone(&self.monitoring.wants_waking);
        let wake_once = move || {
            if wanted.swap(false, Relaxed) {
                wake();
            }
        };
        self.monitoring.stop_listening();
        self.monitoring.listener = self.notices.report_on(
            "listen for a game",
            Listener::start(self.monitoring.address, self.monitoring.live.clone(), wake_once),
        );
        if self.monitoring.listener.is_some() {
            self.monitoring.leave_replay();
        }
    }

    pub(super) fn start_demo_game(&mut self) {
        if self.monitoring.listener.is_none() {
            self.listen();
        }
        let Some(mut to) = self.monitoring.listening_on() else { return };
        if to.ip().is_unspecified() {
            to.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        self.monitoring.demo = self.notices.report_on(
            "start the demo game",
            Running::start(self.monitoring.game.clone(), &Line::demo().track, 1, to),
        );
        self.monitoring.leave_replay();
    }

    pub(super) fn record_feed(&mut self, path: PathBuf) {
        if self.monitoring.listener.is_some() {
            self.monitoring.live.lock().recording =
                self.notices.report_on("record the feed", start_recording(&path));
        }
    }
}
