//! Following a game's agents from its feed. Live packets and replayed ones give the same result.

mod agent;
mod history;
mod order;
mod playback;
mod preset;

use std::collections::BTreeMap;

use serde::Serialize;
use smol_str::SmolStr;

pub(crate) use agent::Agent;
pub use agent::Standing;
pub(crate) use history::{Moment, Turn};
pub use preset::ExpectedPreset;

use super::capture::Packet;
use super::diagnosis::{Finding, Remedy};
use super::feed::{self, BadPacket, Message};

pub(crate) const MAX_AGENTS: usize = 64;
/// Moments kept for scrubbing, shared among the agents: about an hour of one, or a minute of 64.
const HISTORY_MOMENTS: usize = 220_000;
/// How often, in arrival time, waiting messages are released and findings are brought up to date.
const UPKEEP_INTERVAL_S: f64 = 0.005;

/// What became of the packets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counters {
    pub packets: u64,
    pub malformed: u64,
    pub oversized: u64,
    pub duplicated: u64,
    pub reordered: u64,
    /// Sequence numbers that never came.
    pub lost: u64,
    /// Packets that came faster than they could be analysed.
    pub dropped: u64,
    /// Messages from agents beyond the limit of 64.
    pub refused: u64,
    pub last_problem: Option<String>,
}

/// By default each agent is expected to play the preset that it names.
#[derive(Default)]
pub struct Monitor {
    pub counters: Counters,
    chosen_preset: Option<ExpectedPreset>,
    agents: BTreeMap<SmolStr, Agent>,
    remedies: Vec<(SmolStr, Remedy)>,
    upkeep_at_s: f64,
    upkeeps: usize,
}

impl Monitor {
    /// A chosen preset is expected of every agent. With remedies, the feed is seen as it would have been had
    /// each been in place for its agent.
    pub fn new(chosen_preset: Option<ExpectedPreset>, remedies: Vec<(SmolStr, Remedy)>) -> Self {
        Self { chosen_preset, remedies, ..Self::default() }
    }

    pub fn agents(&self) -> &BTreeMap<SmolStr, Agent> {
        &self.agents
    }

    /// At most one for each cause and agent.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.agents.values().flat_map(Agent::findings)
    }

    pub fn take_packet(&mut self, packet: &Packet) {
        self.take_decoded(packet.arrival_s, feed::decode(&packet.bytes));
    }

    /// Takes what [`feed::decode`] made of one packet.
    pub fn take_decoded(
        &mut self,
        arrival_s: f64,
        messages: impl IntoIterator<Item = Result<Message, BadPacket>>,
    ) {
        self.pass_time(arrival_s);
        self.counters.packets += 1;
        for message in messages {
            match message {
                Ok(message) => self.take_message(arrival_s, message),
                Err(problem) => self.counters.count(&problem),
            }
        }
    }

    fn take_message(&mut self, arrival_s: f64, message: Message) {
        if !self.agents.contains_key(&message.agent) {
            if self.agents.len() == MAX_AGENTS {
                self.counters.refused += 1;
                self.counters.last_problem =
                    Some(format!("{} is ignored: a feed has at most {MAX_AGENTS} agents", message.agent));
                return;
            }
            let remedies =
                self.remedies.iter().filter(|(agent, _)| *agent == message.agent).map(|&(_, remedy)| remedy);
            self.agents.insert(
                message.agent.clone(),
                Agent::new(message.agent.clone(), self.chosen_preset.clone(), remedies.collect()),
            );
            let share = HISTORY_MOMENTS / self.agents.len().next_power_of_two();
            for agent in self.agents.values_mut() {
                agent.limit_history(share);
            }
        }
        if let Some(agent) = self.agents.get_mut(&message.agent) {
            agent.receive(arrival_s, message, &mut self.counters);
        }
    }

    /// Lets the arrival clock run on. Returns whether anything changed.
    pub(crate) fn pass_time(&mut self, now_s: f64) -> bool {
        if (now_s - self.upkeep_at_s).abs() < UPKEEP_INTERVAL_S {
            return false;
        }
        self.upkeep_at_s = now_s;
        self.upkeeps += 1;
        let mut released = false;
        for agent in self.agents.values_mut() {
            released |= agent.release(now_s, &mut self.counters);
        }
        // One agent at a time, in turn, so that whoever is waiting to draw never waits long.
        let turn = self.upkeeps % self.agents.len().max(1);
        let refreshed = self.agents.values_mut().nth(turn).is_some_and(|agent| agent.refresh_findings(now_s));
        released || refreshed
    }

    /// The feed is over: nothing waits any longer, and the findings are final.
    pub fn finish(&mut self) {
        for agent in self.agents.values_mut() {
            agent.finish(&mut self.counters);
        }
    }
}

impl Counters {
    fn count(&mut self, problem: &BadPacket) {
        match problem {
            BadPacket::Malformed(_) => self.malformed += 1,
            BadPacket::Oversized(_) => self.oversized += 1,
        }
        self.last_problem = Some(problem.to_string());
    }

    /// The kinds of trouble that have been seen, such as `3 lost`.
    pub fn troubles(&self) -> Vec<String> {
        let Self { malformed, oversized, duplicated, reordered, lost, dropped, refused, .. } = *self;
        let counts = [
            (malformed, "malformed"),
            (oversized, "oversized"),
            (duplicated, "duplicated"),
            (reordered, "reordered"),
            (lost, "lost"),
            (dropped, "dropped"),
            (refused, "refused"),
        ];
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, kind)| format!("{count} {kind}")).collect()
    }
}
