//! What each message does to an agent's turn, its evidence and its expected face.

use super::{Agent, Values};
use crate::channel::Arkit;
use crate::engine::{Evaluator, Inputs, Layer};
use crate::link::diagnosis::{COARSEST_TIME_S, Reading, When};
use crate::link::feed::{Body, Message};
use crate::link::monitor::history::{Batch, MAX_TURN_EVENTS, Moment, PackedValues, Turn};
use crate::link::monitor::playback::Playback;
use crate::track::{Event, Track};

/// Shown until a position moves: a moment well before the first sound.
const BEFORE_PLAYBACK_S: f64 = -1.0;

impl Agent {
    pub(super) fn take(&mut self, message: Message) {
        let Message { turn, time_step_s, body, .. } = message;
        self.doubts.time = time_step_s > COARSEST_TIME_S;
        let time_s = message.time_s - self.epoch_s;
        let is_current = self.turns[0] == Some(turn);
        let is_about_a_turn = matches!(body, Body::Visemes(_) | Body::Position { .. } | Body::End);
        if is_about_a_turn && !is_current {
            if self.turns[1] == Some(turn) {
                return;
            }
            self.begin_turn(turn, None);
        }
        match body {
            Body::Turn { sample_rate } => self.begin_turn(turn, Some(sample_rate)),
            Body::Visemes(events) => self.take_batch(time_s, turn, events),
            Body::Position { samples } => self.take_position(When { time_s, turn }, samples, time_step_s),
            Body::End => self.end_turn(When { time_s, turn }),
            Body::Clock { lead_ms, latency_ms } => {
                self.correction_s = Some((lead_ms + latency_ms) / 1000.0);
                self.doubts.clock = false;
            }
            Body::Pause(paused) => {
                self.diagnosis.clock.break_off();
                self.show_now();
                self.player.set_paused(paused);
                self.playback.set_paused(paused);
            }
            Body::Preset { text, part, parts } => {
                if self.preset.take_part(&text, part, parts) {
                    self.change_preset();
                }
            }
            Body::Layer(layer, weights) => {
                self.player.feed_layer(layer, set_values(&mut self.layers[layer], &weights))
            }
            Body::Weights(weights) => {
                set_values(&mut self.applied, &weights);
                self.take_applied_jaw(When { time_s, turn });
            }
        }
        self.remember();
    }

    fn begin_turn(&mut self, number: i32, sample_rate: Option<u32>) {
        self.compare_faces();
        self.diagnosis.begin_turn();
        if self.turns[0] != Some(number) {
            self.turns = [Some(number), self.turns[0]];
        }
        self.doubts.joined_late &= sample_rate.is_none();
        self.furthest_s = 0.0;
        self.sample_rate = sample_rate.unwrap_or(self.sample_rate);
        self.doubts.rate = sample_rate.is_none();
        self.playback = Playback::default();
        self.arrived_to_s = 0.0;
        self.events_added = 0;
        // The feed carries no rate of 0, which is all that a player refuses.
        self.player.begin_turn(self.sample_rate).ok();
        self.history.begin_turn(Turn {
            number,
            start_s: self.time_s,
            sample_rate: self.sample_rate,
            preset: self.preset.expected.clone(),
            batches: [].into(),
            end: None,
        });
    }

    fn change_preset(&mut self) {
        self.compare_faces();
        self.player.share_preset(&self.preset.expected.compiled);
        if let Some(turn) = self.history.current_turn() {
            turn.preset = self.preset.expected.clone();
        }
    }

    /// The audible position, if the feed leaves no doubt about it.
    fn trusted_position_s(&self, time_s: f64) -> Option<f64> {
        if self.doubts.rate || self.doubts.clock || self.doubts.joined_late || self.doubts.time {
            return None;
        }
        let position_s = self.playback.steady_s(self.time_s)?;
        // A simulated remedy moves a message away from the present.
        Some(position_s + time_s - self.time_s - self.correction_s.unwrap_or(0.0))
    }

    fn take_batch(&mut self, time_s: f64, turn: i32, events: Vec<Event>) {
        let times_s = || events.iter().map(|event| event.sample as f64 / f64::from(self.sample_rate));
        let Some(first_s) = times_s().reduce(f64::min) else { return };
        if self.has_ended() {
            return;
        }
        self.arrived_to_s = times_s().fold(self.arrived_to_s, f64::max);
        let ahead_ms = self.trusted_position_s(time_s).map(|position_s| (first_s - position_s) * 1000.0);
        if let Some(ahead_ms) = ahead_ms {
            self.diagnosis.batch_arrived(When { time_s, turn }, ahead_ms);
        }
        let Some(turn) = self.history.current_turn() else { return };
        turn.add(Batch { time_s: self.time_s, ahead_ms, events: events.as_slice().into() });
        self.events_added += events.len();
        // Only events past four hours are refused, and the mouth then rests.
        if self.events_added <= MAX_TURN_EVENTS {
            self.player.add_events(events).ok();
        } else {
            // In a turn that never ends, the player forgets what the history has.
            self.player.revise_events(0, turn.whole_track().events()).ok();
            self.events_added = 0;
        }
    }

    fn has_ended(&self) -> bool {
        self.history.turns().back().is_some_and(|turn| turn.end.is_some())
    }

    fn take_position(&mut self, when: When, samples: i64, time_step_s: f64) {
        let after_gap = std::mem::take(&mut self.doubts.gap);
        if !self.playback.is_playing() {
            return;
        }
        let position_s = samples as f64 / f64::from(self.sample_rate);
        self.playback.report(&self.player.preset().clock, when.time_s, position_s);
        if !self.doubts.rate {
            // Some engines go back to 0 when a clip ends.
            self.furthest_s = self.furthest_s.max(position_s);
            let more_to_play = self.arrived_to_s > self.furthest_s + 0.3;
            let reading = Reading { time_s: when.time_s, position_s, after_gap, more_to_play };
            self.diagnosis.clock.take(reading, when.turn, self.sample_rate, time_step_s);
        }
    }

    fn end_turn(&mut self, when: When) {
        if self.has_ended() {
            return;
        }
        self.compare_faces();
        self.diagnosis.end_turn(when);
        let position_s = self.show_now();
        self.player.interrupt();
        self.playback.end();
        if let Some(turn) = self.history.current_turn() {
            turn.end = Some((self.time_s, position_s));
        }
    }

    fn take_applied_jaw(&mut self, when: When) {
        let jaw = |values: &Option<Values>| values.map_or(0.0, |values| values[Arkit::JawOpen as usize]);
        let applied = jaw(&self.applied);
        self.diagnosis.jaw_applied(when, applied - self.layers.0.iter().map(jaw).sum::<f32>());
        // Where the track had not yet arrived, neither face says anything about timing.
        let position_s = self
            .trusted_position_s(when.time_s)
            .filter(|&at_s| self.playback.is_running(self.time_s) && at_s + 0.1 < self.arrived_to_s);
        if position_s.is_some_and(|position_s| self.diagnosis.face.take(when, position_s, applied)) {
            self.compare_faces();
        }
    }

    pub(super) fn compare_faces(&mut self) {
        if self.diagnosis.face.has_samples() {
            let track = self.history.turns().back().map_or_else(Track::default, Turn::whole_track);
            let preset = self.player.evaluator().preset();
            self.diagnosis.face.compare(&mut Evaluator::sharing(&track, preset, &Inputs::unacted()));
        }
    }

    /// Brings the player to the present, and gives its position.
    fn show_now(&mut self) -> f64 {
        let audible_s = match self.playback.smoothed_s(self.time_s) {
            Some(smoothed_s) => smoothed_s + self.conclusions.staleness_s - self.correction_s.unwrap_or(0.0),
            None => BEFORE_PLAYBACK_S,
        };
        self.player.update_at(self.time_s, audible_s);
        self.player.position_s().unwrap_or(audible_s)
    }

    fn remember(&mut self) {
        if !self.history.wants_moment_at(self.time_s) {
            return;
        }
        let position_s = self.show_now();
        let frame = self.player.evaluator().frame();
        self.history.add_moment(Moment {
            time_s: self.time_s,
            position_s,
            clock_ms: self.playback.gains_ms(),
            viseme: frame.viseme,
            speech_factor: frame.speech_factor,
            expected: PackedValues::new(frame.arkit()),
            applied: self.applied.as_ref().map(PackedValues::new),
            emotion: self.layers[Layer::Emotion].as_ref().map(PackedValues::new),
            custom: self.layers[Layer::Custom].as_ref().map(PackedValues::new),
        });
        self.history.advance_applied(self.treatment.face_advance_s());
    }
}

/// A channel that a message leaves out keeps its value.
fn set_values<'a>(values: &'a mut Option<Values>, weights: &[(Arkit, f32)]) -> &'a Values {
    let values = values.get_or_insert([0.0; Arkit::COUNT]);
    for &(channel, value) in weights {
        values[channel as usize] = value.max(0.0);
    }
    values
}
