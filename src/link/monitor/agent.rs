//! One character of the game: its turn, its playback, and the face that it should have.

use smol_str::SmolStr;

use super::Counters;
use super::history::{Batch, History, MAX_TURN_EVENTS, Moment, PackedValues, Turn};
use super::order::{Join, Order};
use super::playback::Playback;
use crate::channel::Arkit;
use crate::engine::{CompiledPreset, Evaluator, Inputs, Layer, LipSync, PerLayer};
use crate::link::diagnosis::{
    COARSEST_TIME_S, Conclusions, Diagnosis, Finding, Reading, Remedy, Treatment, When,
};
use crate::link::feed::{Body, Message};
use crate::track::{Event, Track};

/// Taken for a turn whose announcement was missed, when no earlier one is known.
const GUESSED_RATE: u32 = 24_000;
/// Shown until a position moves: a moment well before the first sound.
const BEFORE_PLAYBACK_S: f64 = -1.0;
/// In arrival time.
const REFRESH_INTERVAL_S: f64 = 0.5;

type Values = [f32; Arkit::COUNT];

/// What gaps in the feed leave uncertain.
#[derive(Default)]
struct Doubts {
    /// The turn's sample rate is a guess.
    rate: bool,
    /// A `/clock` may have been lost.
    clock: bool,
    /// The game was already running, and has not begun a turn since.
    joined_late: bool,
    /// Its time is too coarse to be a clock.
    time: bool,
    /// A message was lost since the last position.
    gap: bool,
}

pub struct Agent {
    name: SmolStr,
    order: Order,
    treatment: Treatment,
    history: History,
    diagnosis: Diagnosis,
    conclusions: Conclusions,
    /// The arrival time of the last refresh, if messages have come since.
    stale_since_s: Option<f64>,
    /// Game time minus our time, which starts at 0 and goes on through a restart of the game.
    epoch_s: f64,
    time_s: f64,
    /// This turn's number, and the one before.
    turns: [Option<i32>; 2],
    sample_rate: u32,
    playback: Playback,
    doubts: Doubts,
    /// Lead plus latency, once sent.
    correction_s: Option<f64>,
    /// Plays what the game is expected to show.
    player: LipSync,
    /// How many events it holds beyond those that the history had when they last matched.
    events_added: usize,
    /// The time of the newest event that has arrived.
    arrived_to_s: f64,
    furthest_s: f64,
    applied: Option<Values>,
    layers: PerLayer<Option<Values>>,
}

impl Agent {
    pub(super) fn new(name: SmolStr, preset: &CompiledPreset, remedies: Vec<Remedy>) -> Self {
        Self {
            name,
            order: Order::default(),
            treatment: Treatment::new(remedies),
            history: History::default(),
            diagnosis: Diagnosis::default(),
            conclusions: Conclusions::default(),
            stale_since_s: None,
            epoch_s: 0.0,
            time_s: 0.0,
            turns: [None; 2],
            sample_rate: GUESSED_RATE,
            playback: Playback::default(),
            doubts: Doubts::default(),
            correction_s: None,
            player: unacted_player(preset),
            events_added: 0,
            arrived_to_s: 0.0,
            furthest_s: 0.0,
            applied: None,
            layers: PerLayer::default(),
        }
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn findings(&self) -> &[Finding] {
        &self.conclusions.findings
    }

    /// The game's own time at one of ours.
    pub(crate) fn game_seconds(&self, time_s: f64) -> f64 {
        time_s + self.epoch_s
    }

    /// What the game does not send, what is assumed in its place, and what cannot be judged yet.
    pub fn notes(&self) -> Vec<&'static str> {
        let has_visemes = self.history.turns().iter().any(|turn| !turn.batches.is_empty());
        let notes = [
            (
                self.playback.has_started() && !has_visemes,
                "Positions arrive but no visemes: the voice sends none. Turn on its viseme output.",
            ),
            (
                self.doubts.rate && self.playback.has_started(),
                "This turn's start was missed, so its sample rate is a guess and it is not diagnosed.",
            ),
            (
                self.doubts.clock,
                "A /clock message may have been missed, so lateness is not judged until one arrives.",
            ),
            (
                self.doubts.time,
                "Its time is a float that has grown too coarse, so its clock is not diagnosed. Send a double.",
            ),
            (self.correction_s.is_none(), "No /clock: lead and output latency are taken as 0."),
            (self.applied.is_none(), "No /weights: the face is simulated, and its timing cannot be checked."),
            (self.layers.0.iter().all(Option::is_none), "No /layer: emotion and custom are taken as empty."),
            (
                self.findings().is_empty() && !self.conclusions.has_judged_drift,
                "Drift has not been judged yet: that takes a minute of playback.",
            ),
        ];
        notes.into_iter().filter(|&(applies, _)| applies).map(|(_, note)| note).collect()
    }

    pub(super) fn limit_history(&mut self, moments: usize) {
        self.history.limit(moments);
    }

    pub(super) fn receive(&mut self, arrival_s: f64, message: Message, counters: &mut Counters) {
        if self.order.is_restart(&message) {
            self.release(f64::INFINITY, counters);
            self.order = Order::default();
        }
        self.stale_since_s.get_or_insert(arrival_s);
        self.order.push(arrival_s, message, counters);
        self.release(arrival_s, counters);
    }

    /// Takes the messages that are in order or overdue. Returns whether there were any.
    pub(super) fn release(&mut self, now_s: f64, counters: &mut Counters) -> bool {
        let mut any = false;
        while let Some((mut message, join)) = self.order.pop(now_s, counters) {
            self.note_join(&message, join);
            self.time_s = self.time_s.max(message.time_s - self.epoch_s);
            self.treatment.apply(&mut message);
            self.take(message);
            self.stale_since_s.get_or_insert(now_s);
            any = true;
        }
        any
    }

    pub(super) fn refresh_findings(&mut self, now_s: f64) -> bool {
        let due = self.stale_since_s.take_if(|since_s| *since_s + REFRESH_INTERVAL_S <= now_s).is_some();
        if due {
            self.conclusions = self.diagnosis.conclusions(&self.name, self.epoch_s);
        }
        due
    }

    pub(super) fn finish(&mut self, counters: &mut Counters) {
        self.release(f64::INFINITY, counters);
        self.compare_faces();
        self.stale_since_s = Some(0.0);
        self.refresh_findings(f64::INFINITY);
    }

    fn note_join(&mut self, message: &Message, join: Join) {
        match join {
            Join::Direct => {}
            Join::Start => {
                self.compare_faces();
                self.epoch_s = message.time_s - if self.turns[0].is_some() { self.time_s + 1.0 } else { 0.0 };
                self.turns = [None; 2];
                self.correction_s = None;
                self.doubts = Doubts { joined_late: message.sequence > 0, ..Doubts::default() };
            }
            Join::AfterGap => {
                // A game states its clock before it plays, and a gap there may have been that message.
                let before_first_sound = self.turns[1].is_none() && !self.playback.has_started();
                self.doubts.clock |= self.correction_s.is_none() && before_first_sound;
                self.doubts.gap = true;
                self.diagnosis.messages_were_lost();
            }
        }
    }

    fn take(&mut self, message: Message) {
        let Message { turn, time_step_s, body, .. } = message;
        self.doubts.time = time_step_s > COARSEST_TIME_S;
        let time_s = message.time_s - self.epoch_s;
        let is_current = self.turns[0] == Some(turn);
        let is_about_a_turn = matches!(body, Body::Visemes(_) | Body::Position { .. } | Body::End);
        if is_about_a_turn && !is_current && self.turns[1] == Some(turn) {
            return;
        } else if is_about_a_turn && !is_current {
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
            batches: [].into(),
            end: None,
        });
    }

    /// How long before its first sound a batch arrived, allowing for stale positions as the findings do.
    pub(crate) fn ahead_ms(&self, batch: &Batch) -> Option<f64> {
        batch.ahead_ms.map(|ms| ms - 1000.0 * self.conclusions.staleness_s)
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

    fn compare_faces(&mut self) {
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

/// A game's take and idle time are not in its feed, so the face that is expected of it only speaks.
fn unacted_player(preset: &CompiledPreset) -> LipSync {
    let mut player = LipSync::sharing(preset);
    player.set_inputs(Inputs::unacted());
    player
}

/// A channel that a message leaves out keeps its value.
fn set_values<'a>(values: &'a mut Option<Values>, weights: &[(Arkit, f32)]) -> &'a Values {
    let values = values.get_or_insert([0.0; Arkit::COUNT]);
    for &(channel, value) in weights {
        values[channel as usize] = value.max(0.0);
    }
    values
}
