//! Noticing that a sound has stalled, resumed or jumped back, from its position alone.

/// Longer than any audio buffer.
const STALL_S: f64 = 0.25;
/// An engine may take this long to start a sound.
const START_S: f64 = 1.0;
/// A smaller step back is an engine's jitter.
const JUMP_BACK_S: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    None,
    /// It ran dry, as when a speech service falls behind.
    Stalled,
    Resumed,
    /// It was sought, or it loops.
    JumpedBack,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    pub position_s: f64,
    /// On the host's clock. `None` at first, and after a pause.
    moved_at_s: Option<f64>,
    pub is_stalled: bool,
}

impl Progress {
    pub fn observe(&mut self, now_s: f64, position_s: f64) -> Change {
        let step_s = position_s - self.position_s;
        self.position_s = position_s;
        if step_s == 0.0 {
            let patience_s = if position_s > 0.0 { STALL_S } else { START_S };
            let has_stalled = now_s - *self.moved_at_s.get_or_insert(now_s) > patience_s;
            let is_news = has_stalled && !self.is_stalled;
            self.is_stalled |= has_stalled;
            return if is_news { Change::Stalled } else { Change::None };
        }
        self.moved_at_s = Some(now_s);
        if std::mem::take(&mut self.is_stalled) {
            Change::Resumed
        } else if step_s < -JUMP_BACK_S {
            Change::JumpedBack
        } else {
            Change::None
        }
    }

    /// Time spent in a pause is no stall.
    pub fn restart_timer(&mut self) {
        self.moved_at_s = None;
    }
}
