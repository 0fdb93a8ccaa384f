//! Replaying and saving what has arrived.

use std::path::PathBuf;

use smol_str::SmolStr;

use super::{Cursor, Monitoring};
use crate::jobs::monitor::{Capture, load_preset};
use crate::link::diagnosis::Remedy;
use crate::link::listener::SharedSession;
use crate::link::monitor::{ExpectedPreset, Monitor};
use crate::project::PresetOrigin;
use crate::studio::{Level, Studio, TaskKind, Workspace};

pub struct Replay {
    pub capture: Capture,
    pub(super) remedies: Vec<(SmolStr, Remedy)>,
    pub(super) session: SharedSession,
}

impl Monitoring {
    pub(super) fn leave_replay(&mut self) {
        self.replay = None;
        self.cursor = Cursor::Newest;
    }

    pub(super) fn capture(&self) -> Capture {
        let recent = || Capture::Memory(self.live.lock().recent.packets.iter().cloned().collect());
        self.replay.as_ref().map_or_else(recent, |replay| replay.capture.clone())
    }
}

impl Studio {
    /// The preset that is open counts as it is now, saved or not.
    pub(super) fn expect_preset_of(&mut self, origin: &PresetOrigin) {
        let chosen = if origin == self.preset_origin() {
            self.notices.report_on(
                "choose a game's preset",
                ExpectedPreset::new(&origin.name(), self.preset().clone()),
            )
        } else {
            self.notices.report_on("choose a game's preset", load_preset(origin))
        };
        if chosen.is_some() {
            self.expect_preset(chosen);
        }
    }

    /// What has arrived is looked at again as a replay, while the live view starts afresh.
    pub(super) fn expect_preset(&mut self, chosen: Option<ExpectedPreset>) {
        self.monitoring.chosen_preset.clone_from(&chosen);
        let has_packets = !self.monitoring.live.lock().recent.packets.is_empty();
        if has_packets || self.monitoring.replay.is_some() {
            let remedies = self.monitoring.remedies().to_vec();
            self.replay(self.monitoring.capture(), remedies);
        }
        self.monitoring.live.lock().monitor = Monitor::new(chosen, Vec::new());
    }

    pub(super) fn save_capture(&mut self, path: PathBuf) {
        let capture = self.monitoring.capture();
        let work = move |progress: &_| capture.save(&path, progress).map(|()| path);
        self.tasks.spawn(TaskKind::SaveCapture, "Saving the capture".into(), work, |studio, path| {
            studio.notices.add(Level::Done, format_args!("Saved the capture as {}", path.display()));
        });
    }

    pub(in crate::studio) fn replay(&mut self, capture: Capture, remedies: Vec<(SmolStr, Remedy)>) {
        let mut monitor = Monitor::new(self.monitoring.chosen_preset.clone(), remedies.clone());
        let title = format!("Replaying {}", capture.name());
        let work = move |progress: &_| {
            let warning = capture.replay(&mut monitor, progress)?;
            Ok((Replay { capture, remedies, session: SharedSession::new(monitor) }, warning))
        };
        // Only one replay shows, so the newer takes the place of the older.
        self.tasks.cancel_kind(TaskKind::Replay);
        self.tasks.spawn(TaskKind::Replay, title, work, |studio, (replay, warning)| {
            studio.notices.warn_all(warning);
            let monitoring = &mut studio.monitoring;
            let is_same_capture =
                monitoring.replay.as_ref().is_some_and(|old| old.capture.path() == replay.capture.path());
            if !is_same_capture {
                monitoring.cursor = Cursor::Playing(0.0, studio.now);
            }
            monitoring.replay = Some(replay);
            studio.show_workspace(Workspace::Monitor);
        });
    }
}
