//! How late the game's jaw is against ours. Correlation finds it, whatever the game's gain.
//!
//! Batches are pooled while they agree. Some that agree with each other on another lag start a new pool.

use super::{Episode, When};
use crate::channel::Arkit;
use crate::engine::Evaluator;

const LAG_STEP_S: f64 = 0.005;
/// Lags are tried this many steps either side of 0.
const REACH: usize = 160;
const LAGS: usize = 2 * REACH + 1;
const SAMPLE_INTERVAL_S: f64 = 0.015;
/// Samples are compared once they span this long.
const BATCH_S: f64 = 3.0;
const MIN_SPAN_S: f64 = 1.0;
/// Below this, the game's face is not ours at any lag, and no lag is given.
const MIN_CORRELATION: f64 = 0.6;
/// A track that repeats itself fits at several lags; of those this close to the best, the smallest is taken.
const TIE: f64 = 0.01;
/// One batch can fit some lag by chance, so it must fit this well to speak for a change.
const CLEAR_CORRELATION: f64 = 0.8;
/// Lags are the same if they are within this many ms, or this share.
const SAME_LAG_MS: f64 = 20.0;
const SAME_LAG_SHARE: f64 = 0.15;
/// A lag is believed to have changed, or to have held, once clear batches of this length agree on it.
const LASTING_S: f64 = 4.0;

/// Whether the game's face could be timed against ours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::link) enum FaceTiming {
    /// Too little speech has been compared.
    #[default]
    Unknown,
    Measured,
    /// Ours has been speaking, and the game's is not like it at any lag.
    Unrelated,
}

#[derive(Clone, Copy, Default)]
struct Sums {
    values: f64,
    squares: f64,
    products: f64,
}

impl Sums {
    fn add(&mut self, value: f64, applied: f64) {
        self.values += value;
        self.squares += value * value;
        self.products += value * applied;
    }

    fn merge(&mut self, other: &Self) {
        self.values += other.values;
        self.squares += other.squares;
        self.products += other.products;
    }

    fn spread(&self, count: f64) -> f64 {
        (self.squares - self.values * self.values / count).max(1e-9).sqrt()
    }

    fn is_moving(&self, count: f64) -> bool {
        self.spread(count) / count.sqrt() > 0.002
    }
}

/// The comparison of one batch or many.
struct Pool {
    count: f64,
    span_s: f64,
    /// The part of that in batches that showed the lag clearly.
    clear_s: f64,
    applied: Sums,
    /// Of the expected `jawOpen`, at each lag.
    expected: Vec<Sums>,
    first: Option<When>,
}

impl Default for Pool {
    fn default() -> Self {
        Self {
            count: 0.0,
            span_s: 0.0,
            clear_s: 0.0,
            applied: Sums::default(),
            expected: vec![Sums::default(); LAGS],
            first: None,
        }
    }
}

#[derive(Default)]
pub(in crate::link) struct FaceEvidence {
    /// Position and applied `jawOpen`, not yet compared.
    samples: Vec<(f64, f32)>,
    first_sample: Option<When>,
    current: Pool,
    /// The newest batches, if they show another lag that has not yet lasted.
    rival: Option<Pool>,
    /// The extremes of the lags that a change put an end to.
    ended_latest: Option<Episode>,
    ended_earliest: Option<Episode>,
}

impl FaceEvidence {
    /// Returns whether it is time to [`Self::compare`].
    pub fn take(&mut self, when: When, position_s: f64, applied_jaw: f32) -> bool {
        let (first_s, last_s) = self
            .samples
            .first()
            .zip(self.samples.last())
            .map_or((position_s, f64::MIN), |(first, last)| (first.0, last.0));
        if !(-0.5..BATCH_S).contains(&(position_s - first_s)) {
            return true;
        }
        if position_s - last_s >= SAMPLE_INTERVAL_S {
            self.samples.push((position_s, applied_jaw));
            self.first_sample.get_or_insert(when);
        }
        false
    }

    pub(crate) fn has_samples(&self) -> bool {
        !self.samples.is_empty()
    }

    /// `evaluator` plays the turn that the samples came from.
    pub(crate) fn compare(&mut self, evaluator: &mut Evaluator) {
        let Some((&(first_s, _), &(last_s, _))) = self.samples.first().zip(self.samples.last()) else {
            return;
        };
        let step_of = |position_s: f64| ((position_s - first_s) / LAG_STEP_S).round() as usize;
        let bake = |step: usize| {
            f64::from(evaluator.at(first_s + (step as f64 - REACH as f64) * LAG_STEP_S).value(Arkit::JawOpen))
        };
        let baked: Vec<f64> = (0..step_of(last_s) + LAGS).map(bake).collect();
        let mut batch = Pool { span_s: last_s - first_s, first: self.first_sample.take(), ..Pool::default() };
        for (position_s, applied) in self.samples.drain(..) {
            // A late face shows what was expected earlier, so lags run against the baked curve.
            let expected = baked[step_of(position_s)..][..LAGS].iter().rev();
            for (sums, &value) in batch.expected.iter_mut().zip(expected) {
                sums.add(value, applied.into());
            }
            batch.applied.add(applied.into(), 0.0);
            batch.count += 1.0;
        }
        self.add(batch);
    }

    fn add(&mut self, mut batch: Pool) {
        let Some(lag) = batch.lag_ms(CLEAR_CORRELATION) else {
            self.rival.as_mut().unwrap_or(&mut self.current).merge(&batch);
            return;
        };
        batch.clear_s = batch.span_s;
        let rival = self.rival.take();
        if self.current.span_s < MIN_SPAN_S || self.current.agrees_with(lag) {
            self.current.merge(&batch);
            return;
        }
        let mut rival = rival.filter(|rival| rival.agrees_with(lag)).unwrap_or_default();
        rival.merge(&batch);
        if rival.clear_s < LASTING_S {
            self.rival = Some(rival);
            return;
        }
        let ended = std::mem::replace(&mut self.current, rival);
        if ended.clear_s >= LASTING_S
            && let Some(lag) = ended.lag_ms(MIN_CORRELATION)
        {
            let lag = lag.until(self.current.first);
            if self.ended_latest.is_none_or(|latest| lag.value > latest.value) {
                self.ended_latest = Some(lag);
            }
            if self.ended_earliest.is_none_or(|earliest| lag.value < earliest.value) {
                self.ended_earliest = Some(lag);
            }
        }
    }

    pub(super) fn timing(&self) -> FaceTiming {
        let pool = &self.current;
        if pool.lag_ms(MIN_CORRELATION).is_some() {
            FaceTiming::Measured
        } else if pool.span_s >= LASTING_S && pool.expected[REACH].is_moving(pool.count) {
            FaceTiming::Unrelated
        } else {
            FaceTiming::Unknown
        }
    }

    /// The present lag, then those that have ended. Positive when the game's face is late.
    pub(super) fn lags_ms(&self) -> impl Iterator<Item = Episode> {
        [self.current.lag_ms(MIN_CORRELATION), self.ended_latest, self.ended_earliest].into_iter().flatten()
    }
}

impl Pool {
    fn merge(&mut self, later: &Self) {
        self.count += later.count;
        self.span_s += later.span_s;
        self.clear_s += later.clear_s;
        self.applied.merge(&later.applied);
        for (sums, more) in self.expected.iter_mut().zip(&later.expected) {
            sums.merge(more);
        }
        self.first = self.first.or(later.first);
    }

    fn agrees_with(&self, lag: Episode) -> bool {
        let tolerance_ms = SAME_LAG_MS.max(SAME_LAG_SHARE * lag.value.abs());
        self.lag_ms(MIN_CORRELATION).is_some_and(|own| (own.value - lag.value).abs() <= tolerance_ms)
    }

    fn lag_ms(&self, least_correlation: f64) -> Option<Episode> {
        let Self { count, applied, .. } = *self;
        let correlation = |sums: &Sums| {
            (sums.products - sums.values * applied.values / count)
                / (sums.spread(count) * applied.spread(count))
        };
        let correlations: Vec<f64> = self.expected.iter().map(correlation).collect();
        let best = correlations.iter().copied().fold(0.0, f64::max);
        let peaks = correlations
            .array_windows()
            .enumerate()
            .filter(|(_, [below, at, above])| at >= below && at > above && *at > best - TIE);
        let (index, [below, at, above]) = peaks.min_by_key(|(index, _)| (index + 1).abs_diff(REACH))?;
        let steps = (index + 1) as f64 - REACH as f64 + (below - above) / (2.0 * (below - 2.0 * at + above));
        let is_sure = best >= least_correlation && applied.is_moving(count) && self.span_s >= MIN_SPAN_S;
        let when = self.first?;
        is_sure.then_some(Episode::since(when, steps * LAG_STEP_S * 1000.0))
    }
}
