//! One character of the game. Its messages are put in order and on our clock here, and then taken in `messages`.

mod messages;
mod summary;

use smol_str::SmolStr;

pub use summary::Standing;

use super::Counters;
use super::history::{Batch, History};
use super::order::{Join, Order};
use super::playback::Playback;
use super::preset::{ExpectedPreset, PresetTracker};
use crate::channel::Arkit;
use crate::engine::{CompiledPreset, Inputs, LipSync, PerLayer};
use crate::link::diagnosis::{Conclusions, Diagnosis, Finding, Remedy, Treatment};
use crate::link::feed::Message;

/// Taken for a turn whose announcement was missed, when no earlier one is known.
const GUESSED_RATE: u32 = 24_000;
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
    preset: PresetTracker,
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
    pub(super) fn new(name: SmolStr, chosen: Option<ExpectedPreset>, remedies: Vec<Remedy>) -> Self {
        let preset = PresetTracker::new(chosen);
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
            player: unacted_player(&preset.expected.compiled),
            preset,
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

    /// The preset that it is expected to play now.
    pub fn preset(&self) -> &ExpectedPreset {
        &self.preset.expected
    }

    pub fn findings(&self) -> &[Finding] {
        &self.conclusions.findings
    }

    /// The game's own time at one of ours.
    pub(crate) fn game_seconds(&self, time_s: f64) -> f64 {
        time_s + self.epoch_s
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
        let is_due = self.stale_since_s.take_if(|since_s| *since_s + REFRESH_INTERVAL_S <= now_s).is_some();
        if is_due {
            self.conclude();
        }
        is_due
    }

    fn conclude(&mut self) {
        self.conclusions = self.diagnosis.conclusions(&self.name, self.epoch_s);
    }

    pub(super) fn finish(&mut self, counters: &mut Counters) {
        self.release(f64::INFINITY, counters);
        self.compare_faces();
        self.conclude();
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
                self.preset.messages_were_lost();
            }
        }
    }

    /// How long before its first sound a batch arrived, allowing for stale positions as the findings do.
    pub(crate) fn ahead_ms(&self, batch: &Batch) -> Option<f64> {
        batch.ahead_ms.map(|ms| ms - 1000.0 * self.conclusions.staleness_s)
    }
}

/// A game's take and idle time are not in its feed, so the face that is expected of it only speaks.
fn unacted_player(preset: &CompiledPreset) -> LipSync {
    let mut player = LipSync::sharing(preset);
    player.set_inputs(Inputs::unacted());
    player
}
