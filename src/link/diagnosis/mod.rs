//! Naming what is wrong with an agent's sync. `docs/feed.md` gives each finding's threshold.

mod breaks;
mod changes;
mod clock;
mod face;
mod finding;
mod fit;
mod reading;
mod remedy;
mod scatter;
mod steps;

pub(super) use clock::COARSEST_TIME_S;
pub(super) use face::FaceTiming;
pub(crate) use finding::Finding;
pub use finding::Kind;
pub(super) use reading::Reading;
pub(crate) use remedy::Remedy;
pub(super) use remedy::Treatment;

const LATE_BATCH_MS: f64 = 20.0;
const FACE_OFFSET_MS: f64 = 40.0;
const STUCK_MS: f64 = 700.0;
const STUCK_JAW_OPEN: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct When {
    pub time_s: f64,
    pub turn: i32,
}

/// The largest value seen, and when.
#[derive(Clone, Copy, Debug, Default)]
struct Worst {
    value: f64,
    when: When,
}

impl Worst {
    fn note(&mut self, value: f64, when: When) {
        if value > self.value {
            *self = Self { value, when };
        }
    }
}

/// A value, with when it began to hold and, if it no longer does, when it ended.
#[derive(Clone, Copy, Debug)]
struct Episode {
    value: f64,
    when: When,
    end: Option<When>,
}

impl Episode {
    fn since(when: When, value: f64) -> Self {
        Self { value, when, end: None }
    }

    fn until(self, end: Option<When>) -> Self {
        Self { end, ..self }
    }
}

impl From<Worst> for Episode {
    fn from(worst: Worst) -> Self {
        Self::since(worst.when, worst.value)
    }
}

/// What the evidence says so far.
#[derive(Default)]
pub(super) struct Conclusions {
    pub findings: Vec<Finding>,
    /// How far a smoothed position is behind the true one on average: half a buffer.
    pub staleness_s: f64,
    pub has_judged_drift: bool,
    /// How much playback the clock was judged on.
    pub played_s: f64,
    pub face_timing: FaceTiming,
}

/// The evidence about one agent. It stays the same size however long the game runs.
#[derive(Default)]
pub(super) struct Diagnosis {
    pub clock: clock::ClockEvidence,
    pub face: face::FaceEvidence,
    late_batch_ms: Worst,
    stuck_ms: Worst,
    /// The end of the turn, until the mouth has closed after it.
    open_since: Option<When>,
    /// Whether the last weights, with nothing lost since, had the mouth open.
    is_open: bool,
}

impl Diagnosis {
    pub fn begin_turn(&mut self) {
        self.clock.close();
        self.open_since = None;
    }

    pub(crate) fn end_turn(&mut self, when: When) {
        self.clock.close();
        self.open_since = Some(when);
    }

    pub(crate) fn batch_arrived(&mut self, when: When, ahead_ms: f64) {
        self.late_batch_ms.note(-ahead_ms, when);
    }

    /// `jaw_open` is without what the emotion and custom layers may account for.
    pub(crate) fn jaw_applied(&mut self, when: When, jaw_open: f32) {
        // A game may send weights only when they change, so an open mouth stays open until the next ones.
        let was_open = std::mem::replace(&mut self.is_open, jaw_open > STUCK_JAW_OPEN);
        if let Some(ended) = self.open_since
            && (was_open || self.is_open)
        {
            self.stuck_ms.note((when.time_s - ended.time_s) * 1000.0, ended);
        }
        if !self.is_open {
            self.open_since = None;
        }
    }

    pub(crate) fn messages_were_lost(&mut self) {
        self.is_open = false;
    }

    /// `epoch_s` is the game's time at our 0.
    pub fn conclusions(&self, agent: &str, epoch_s: f64) -> Conclusions {
        let verdict = self.clock.verdict();
        // A count of samples is taken as exact at the moment that it moves. An engine that counts a buffer
        // as it starts would seem a whole buffer late by that, so less is not reported.
        let buffer_ms = 1000.0 * verdict.buffer_s;
        let over = |episode: Episode, limit_ms: f64, doubt_ms: f64| {
            let ms = episode.value + buffer_ms / 2.0;
            (ms <= -limit_ms || ms >= limit_ms.max(buffer_ms + doubt_ms))
                .then_some(Episode { value: ms, ..episode })
        };
        // At a wrong rate the game's face and its position part ways, which is the same fault again.
        let face_offset = if verdict.real_rate.is_none() {
            self.face.lags_ms().find_map(|lag| over(lag, FACE_OFFSET_MS, 10.0))
        } else {
            None
        };
        let found = [
            (Kind::SampleRate, verdict.real_rate),
            (Kind::Drift, verdict.drift_ms_per_min),
            (Kind::Jitter, verdict.jitter_ms),
            (Kind::Stall, verdict.stall_ms),
            (Kind::LateVisemes, over(self.late_batch_ms.into(), LATE_BATCH_MS, verdict.noise_ms + 1.0)),
            (Kind::FaceOffset, face_offset),
            (Kind::StuckMouth, (self.stuck_ms.value >= STUCK_MS).then(|| self.stuck_ms.into())),
        ];
        let finding = |(kind, found): (_, Option<_>)| {
            found.map(|episode| Finding::new(kind, agent, episode, epoch_s, &verdict))
        };
        Conclusions {
            findings: found.into_iter().filter_map(finding).collect(),
            staleness_s: verdict.buffer_s / 2.0,
            has_judged_drift: verdict.has_judged_drift,
            played_s: verdict.played_s,
            face_timing: if verdict.real_rate.is_none() { self.face.timing() } else { FaceTiming::Unknown },
        }
    }
}
