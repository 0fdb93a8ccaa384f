//! Following the host's position, and going on where that stands still.

use super::LipSync;
use crate::engine::acting::Carry;
use crate::engine::frame::Frame;

/// A position that stands still for longer is no mere step of the audio buffer.
const STALL_S: f64 = 0.1;

impl LipSync {
    /// While paused the face holds still, whatever position is reported. Fed layers go on.
    pub fn set_paused(&mut self, is_paused: bool) {
        if self.is_paused != is_paused {
            self.is_paused = is_paused;
            self.clock.forget_readings();
        }
    }

    /// Jumps to a position as the host would report it, also while paused.
    pub fn seek(&mut self, samples_played: u64) {
        self.clock.reset();
        self.position_s = Some(self.seconds(samples_played) - self.correction_s());
        self.transition.finish();
        self.carry = Carry::default();
        self.stop_idling();
        self.show();
    }

    /// Forgets the position. Call it when the character is disabled.
    pub fn reset_clock(&mut self) {
        self.clock.reset();
        self.position_s = None;
        self.stop_idling();
    }

    /// Evaluates the face, given the host's time and the samples that its audio engine reports as played.
    pub fn update(&mut self, now_s: f64, samples_played: u64) -> &Frame {
        let before_s = self.position_s;
        if self.follows_the_host() {
            let reported_s = self.seconds(samples_played);
            let smoothed_s = self.clock.smooth(&self.evaluator.preset().preset().clock, now_s, reported_s);
            self.move_to(smoothed_s - self.correction_s());
        }
        self.advance(now_s, before_s)
    }

    /// As [`Self::update`], for a host that knows exactly what is audible. Nothing is smoothed or taken off.
    pub fn update_at(&mut self, now_s: f64, audible_s: f64) -> &Frame {
        let before_s = self.position_s;
        if self.follows_the_host() {
            self.move_to(audible_s);
        }
        self.advance(now_s, before_s)
    }

    /// The audible position in this turn, once there is one.
    pub fn position_s(&self) -> Option<f64> {
        self.position_s
    }

    pub(super) fn seconds(&self, samples: u64) -> f64 {
        samples as f64 / f64::from(self.sample_rate)
    }

    /// How far a reported position is ahead of the audible one.
    pub(super) fn correction_s(&self) -> f64 {
        (self.lead_ms + self.preset().clock.latency_subtracted_ms(self.output_latency_ms)) / 1000.0
    }

    fn follows_the_host(&self) -> bool {
        !self.is_paused && !self.has_ended
    }

    /// A position that is no number would stay in the player for the rest of the turn.
    fn move_to(&mut self, audible_s: f64) {
        if audible_s.is_finite() {
            self.position_s = Some(audible_s);
        }
    }

    /// The time since the last update.
    fn note_time(&mut self, now_s: f64) -> f64 {
        if !now_s.is_finite() {
            return 0.0;
        }
        self.now_s.replace(now_s).map_or(0.0, |before_s| (now_s - before_s).max(0.0))
    }

    fn advance(&mut self, now_s: f64, position_before_s: Option<f64>) -> &Frame {
        let elapsed_s = self.note_time(now_s);
        // After the end there is no audio to follow, and the face settles on the host's time.
        if let Some(position_s) = &mut self.position_s
            && self.has_ended
            && !self.is_paused
        {
            *position_s += elapsed_s;
        }
        if !self.is_paused {
            self.idle(elapsed_s, position_before_s);
        }
        self.transition.pass_time(elapsed_s);
        self.carry.pass_time(elapsed_s);
        if let Some(expressing) = &mut self.expressing {
            expressing.pass_time(elapsed_s);
        }
        if let Some(face) = &mut self.face {
            face.count_update();
        }
        self.show();
        self.evaluator.frame()
    }

    /// Lets the acting go on where the position does not: before the first turn, and when a host's audio has run out.
    fn idle(&mut self, elapsed_s: f64, position_before_s: Option<f64>) {
        let position_s = self.position_s.unwrap_or(0.0);
        let advanced_s = position_s - position_before_s.unwrap_or(position_s);
        if !self.evaluator.is_past_the_events(position_s) {
            if self.idled_s > 0.0 {
                self.act_on(Self::stop_idling);
            }
        } else if advanced_s.abs() > elapsed_s / 4.0 {
            self.stalled_s = 0.0;
        } else {
            self.stalled_s += elapsed_s;
            if self.stalled_s > STALL_S {
                self.idled_s += elapsed_s;
            }
        }
    }

    pub(super) fn stop_idling(&mut self) {
        self.stalled_s = 0.0;
        self.idled_s = 0.0;
    }

    pub(super) fn acting_s(&self) -> f64 {
        self.position_s.unwrap_or(0.0) + self.idled_s
    }
}
