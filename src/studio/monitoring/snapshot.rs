//! What the panels show of a feed, copied out so that drawing never holds up the listener.

use std::ops::Range;
use std::path::PathBuf;

use smol_str::SmolStr;

use crate::engine::{Evaluator, Inputs, Layer};
use crate::link::diagnosis::Finding;
use crate::link::listener::SharedSession;
use crate::link::monitor::{Agent, Counters, Moment, Standing, Turn};
use crate::studio::{DriftSample, FaceClock};
use crate::track::Track;

const MAX_MOMENTS: usize = 900;

#[derive(Default)]
pub struct Snapshot {
    pub counters: Counters,
    /// Each with how many findings it has.
    pub agents: Vec<(SmolStr, usize)>,
    pub agent: Option<AgentView>,
    pub recording: Option<PathBuf>,
}

/// One agent at one moment.
pub struct AgentView {
    pub name: SmolStr,
    pub standing: Standing,
    pub findings: Vec<Finding>,
    pub notes: Vec<&'static str>,
    /// All the history that is kept.
    pub span_s: Range<f64>,
    /// The game's time at the history's 0.
    pub epoch_s: f64,
    pub moment: Moment,
    pub moments: Vec<Moment>,
    pub clock: Vec<DriftSample>,
    /// When each batch in view arrived, and how far ahead of playback.
    pub batches: Vec<(f64, Option<f64>)>,
    pub turn: Option<Turn>,
    /// The events that had arrived by the moment.
    pub track: Track,
    pub preset_name: SmolStr,
    /// Its frame is the expected face.
    pub evaluator: Evaluator,
}

impl Snapshot {
    /// `shown_s` is given the moment's time and the history's span, and says which moments are wanted.
    pub(super) fn take(
        session: &SharedSession,
        name: &str,
        time_s: f64,
        shown_s: impl FnOnce(f64, Range<f64>) -> Range<f64>,
    ) -> Self {
        let session = session.lock();
        let monitor = &session.monitor;
        let agents = monitor.agents();
        let chosen = agents.get_key_value(name).or(agents.first_key_value());
        Self {
            counters: monitor.counters.clone(),
            agents: agents.iter().map(|(name, agent)| (name.clone(), agent.findings().len())).collect(),
            agent: chosen.and_then(|(name, agent)| AgentView::new(name, agent, time_s, shown_s)),
            recording: None,
        }
    }
}

/// How far a timeline can be panned over a history.
pub(super) fn reachable_s(history_s: &Range<f64>) -> Range<f64> {
    history_s.start..history_s.end.max(history_s.start + 8.0) + 2.0
}

impl AgentView {
    pub(crate) fn reachable_s(&self) -> Range<f64> {
        reachable_s(&self.span_s)
    }

    fn new(
        name: &SmolStr,
        agent: &Agent,
        time_s: f64,
        shown_s: impl FnOnce(f64, Range<f64>) -> Range<f64>,
    ) -> Option<Self> {
        let history = agent.history();
        let moment = *history.moment_at(time_s)?;
        let shown_s = shown_s(moment.time_s, history.span_s());
        let turn = history.turn_at(moment.time_s).cloned();
        let track = turn.as_ref().map_or_else(Track::default, |turn| turn.track_at(moment.time_s + 0.001));
        let preset = turn.as_ref().map_or(agent.preset(), |turn| &turn.preset);
        let mut evaluator = Evaluator::sharing(&track, &preset.compiled, &Inputs::unacted());
        for (layer, face) in [(Layer::Emotion, moment.emotion), (Layer::Custom, moment.custom)] {
            if let Some(face) = face {
                evaluator.feed_layer(layer, &face.values());
            }
        }
        evaluator.at(moment.position_s);
        let clock = history
            .moments(moment.time_s - FaceClock::HISTORY_S..moment.time_s, MAX_MOMENTS)
            .filter_map(|moment| {
                moment.clock_ms.map(|[raw, smoothed]| DriftSample {
                    time_s: moment.time_s,
                    raw_ms: raw.into(),
                    smoothed_ms: smoothed.into(),
                })
            });
        let batches = history
            .turns()
            .iter()
            .flat_map(|turn| &turn.batches)
            .filter(|batch| shown_s.contains(&batch.time_s));
        Some(Self {
            name: name.clone(),
            standing: agent.standing(),
            preset_name: preset.name.clone(),
            findings: agent.findings().to_vec(),
            notes: agent.notes(),
            span_s: history.span_s(),
            epoch_s: agent.game_seconds(0.0),
            moments: history.moments(shown_s.clone(), MAX_MOMENTS).copied().collect(),
            clock: clock.collect(),
            batches: batches.map(|batch| (batch.time_s, agent.ahead_ms(batch))).take(MAX_MOMENTS).collect(),
            moment,
            turn,
            track,
            evaluator,
        })
    }
}
