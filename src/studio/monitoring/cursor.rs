//! Which moment of the feed is shown.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::{AgentView, Monitoring, Snapshot, snapshot};

/// How much of the timeline lies after a moving playhead, for the track that is still to be played.
const FUTURE_SHARE: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cursor {
    Newest,
    Frozen(f64),
    /// Running through a replay from a time, since an instant.
    Playing(f64, Instant),
}

impl Monitoring {
    pub(super) fn toggle_freeze(&mut self, now: Instant) {
        let Some(AgentView { moment, span_s, .. }) = &self.snapshot.agent else { return };
        self.cursor = match self.cursor {
            Cursor::Frozen(_) if self.replay.is_none() => Cursor::Newest,
            Cursor::Frozen(time_s) => {
                Cursor::Playing(if time_s < span_s.end { time_s } else { span_s.start }, now)
            }
            _ => Cursor::Frozen(moment.time_s),
        };
    }

    /// Brings the snapshot up to date, and keeps its moment in the timeline's window.
    pub(super) fn look(&mut self, now: Instant) {
        self.wants_waking.store(true, Relaxed);
        let time_s = match self.cursor {
            Cursor::Newest => f64::INFINITY,
            Cursor::Frozen(time_s) => time_s,
            Cursor::Playing(from_s, since) => from_s + (now - since).as_secs_f64(),
        };
        let is_frozen = matches!(self.cursor, Cursor::Frozen(_));
        let last_shown_s = self.snapshot.agent.as_ref().map(|agent| agent.moment.time_s);
        let window = &mut self.window;
        let shown_s = |moment_s: f64, history_s| {
            let has_jumped = last_shown_s != Some(moment_s) && !window.0.contains(&moment_s);
            if has_jumped || !is_frozen {
                window.put(moment_s, 1.0 - FUTURE_SHARE);
            }
            window.keep_within(snapshot::reachable_s(&history_s));
            window.0.clone()
        };
        let recording = self.live.lock().recording.as_ref().map(|recording| recording.path.clone());
        let session = self.replay.as_ref().map_or(&self.live, |replay| &replay.session);
        self.snapshot = Snapshot { recording, ..Snapshot::take(session, &self.agent, time_s, shown_s) };
        if let Some(agent) = &self.snapshot.agent
            && time_s.is_finite()
            && time_s > agent.span_s.end
        {
            self.cursor = Cursor::Frozen(agent.span_s.end);
        }
    }
}
