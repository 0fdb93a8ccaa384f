//! Faults of the playback position: a wrong rate, drift, jitter and stalls.
//!
//! Readings are gathered in chunks. A chunk is cut at its freezes and jumps, so that one fault does
//! not pass for another, and each stretch between is fitted with a line and added to the totals.

use super::breaks::{self, Pace, span_s};
use super::changes::{self, Evidence, SinceChange};
use super::fit::Fit;
use super::reading::Reading;
use super::scatter::Scatter;
use super::{Episode, When, Worst, steps};

const MAX_CHUNK_READINGS: usize = 4096;
const MIN_STRETCH_S: f64 = 0.5;
/// A change inside a stretch is placed to within about this.
const PIECE_S: f64 = 2.0;
const WRONG_RATE: f64 = 0.0099;
/// Over a piece, steps that beat against the frame rate can pass for a smaller change of rate than this.
const RATE_CHANGE: f64 = 0.02;
const DRIFT_MS_PER_MIN: f64 = 30.0;
/// A minute, less the edges of its turns, which cannot be seen.
const DRIFT_EVIDENCE_S: f64 = 55.0;
const JITTER_MS: f64 = 10.0;
const STALL_MS: f64 = 150.0;
/// Timestamps coarser than this are no use as a clock.
pub(in crate::link) const COARSEST_TIME_S: f64 = 0.02;

/// Each value is `Some` if it is a fault.
#[derive(Debug, Default)]
pub(super) struct Verdict {
    pub real_rate: Option<Episode>,
    pub stated_rate: u32,
    pub drift_ms_per_min: Option<Episode>,
    pub has_judged_drift: bool,
    pub played_s: f64,
    pub jitter_ms: Option<Episode>,
    pub stall_ms: Option<Episode>,
    pub buffer_s: f64,
    /// Jitter, however small.
    pub noise_ms: f64,
}

#[derive(Clone, Default)]
struct Totals {
    /// The stretches that are not plainly at a wrong rate, and the rate that the last of them stated.
    in_time: (SinceChange<Fit>, u32),
    /// Those that are, of one stated rate.
    off_rate: (Fit, u32),
    scatter: SinceChange<Scatter>,
    played_s: f64,
    /// The part of that since the gain last changed.
    steady_s: f64,
    /// The last drift, and the worst jitter, that a change put an end to.
    ended_drift: Option<Episode>,
    ended_jitter: Option<Episode>,
    freeze_ms: Worst,
    buffer_s: f64,
}

#[derive(Default)]
pub(in crate::link) struct ClockEvidence {
    totals: Totals,
    chunk: Chunk,
}

#[derive(Default)]
struct Chunk {
    readings: Vec<Reading>,
    turn: i32,
    sample_rate: u32,
    time_step_s: f64,
}

impl ClockEvidence {
    pub fn take(&mut self, reading: Reading, turn: i32, sample_rate: u32, time_step_s: f64) {
        let readings = &mut self.chunk.readings;
        if time_step_s > COARSEST_TIME_S || readings.last().is_some_and(|last| reading.time_s <= last.time_s)
        {
            return;
        }
        // Of a long freeze only the two ends matter.
        if readings.len() > 300
            && readings
                .last_chunk::<300>()
                .is_some_and(|last| last.iter().all(|r| r.position_s == reading.position_s))
        {
            readings.remove(readings.len() - 100);
        }
        let moved = readings.last().is_some_and(|last| last.position_s != reading.position_s);
        if moved && readings.len() >= MAX_CHUNK_READINGS {
            readings.push(reading);
            self.close();
        }
        self.chunk.readings.push(reading);
        self.chunk.turn = turn;
        self.chunk.sample_rate = sample_rate;
        self.chunk.time_step_s = time_step_s;
    }

    /// Ends the chunk, with its turn.
    pub(crate) fn close(&mut self) {
        std::mem::take(&mut self.chunk).add_to(&mut self.totals);
    }

    /// Ends the chunk at a pause or a resume. A freeze just before one of those is the pause.
    pub(crate) fn break_off(&mut self) {
        for reading in &mut self.chunk.readings {
            reading.more_to_play = false;
        }
        self.close();
    }

    pub(super) fn verdict(&self) -> Verdict {
        let mut totals = self.totals.clone();
        self.chunk.add_to(&mut totals);
        let Totals { off_rate, played_s, steady_s, freeze_ms, buffer_s, ended_drift, ended_jitter, .. } =
            totals;
        let in_time = (totals.in_time.0.total(), totals.in_time.1);
        let wrong_rate = [off_rate, in_time]
            .into_iter()
            .find_map(|(fit, stated)| Some((fit.sure_gain(WRONG_RATE, 6.0)?, fit.first?, stated)));
        let has_judged_drift = wrong_rate.is_none() && steady_s >= DRIFT_EVIDENCE_S;
        let drift = if has_judged_drift { drift_ms_per_min(&in_time.0) } else { None };
        let jitters = [totals.scatter.total().jitter_ms(), ended_jitter].into_iter().flatten();
        let noise_ms = jitters.clone().map(|jitter| jitter.value).fold(0.0, f64::max);
        let least_stall_ms = STALL_MS.max(3000.0 * buffer_s).max(6.0 * noise_ms);
        Verdict {
            real_rate: wrong_rate
                .map(|(gain, when, stated)| Episode::since(when, f64::from(stated) * (1.0 + gain))),
            stated_rate: wrong_rate.map_or(in_time.1, |(.., stated)| stated),
            drift_ms_per_min: drift.or(ended_drift),
            has_judged_drift,
            played_s,
            jitter_ms: jitters.clone().find(|jitter| jitter.value >= JITTER_MS),
            stall_ms: (freeze_ms.value >= least_stall_ms).then(|| freeze_ms.into()),
            buffer_s,
            noise_ms,
        }
    }
}

fn drift_ms_per_min(fit: &Fit) -> Option<Episode> {
    let gain = fit.sure_gain(DRIFT_MS_PER_MIN / 60_000.0, 4.0)?;
    Some(Episode::since(fit.first?, gain * 60_000.0))
}

fn is_another_rate(before: &Fit, after: &Fit) -> bool {
    (after.least_squares_gain() - before.least_squares_gain()).abs() >= RATE_CHANGE
        && before.contrast(after).is_some()
}

/// How many readings make a piece, so that a stretch parts evenly.
fn piece_length(readings: &[Reading]) -> usize {
    let pieces = ((span_s(readings) / PIECE_S).round() as usize).min(readings.len() / 16);
    readings.len().div_ceil(pieces.max(1))
}

impl Totals {
    fn add_scatter(&mut self, piece: Scatter) {
        if let Some(ended) = self.scatter.push(piece)
            && ended.span_s >= Scatter::LASTING_S
            && let Some(jitter) = ended.jitter_ms()
            && self.ended_jitter.is_none_or(|worst| jitter.value > worst.value)
        {
            self.ended_jitter = Some(jitter.until(self.scatter.total().first));
        }
    }

    fn add_off_rate(&mut self, fit: &Fit, stated_rate: u32) {
        if self.off_rate.1 != stated_rate || is_another_rate(&self.off_rate.0, fit) {
            // Dropouts slow a turn a little, which does not make a rate that was far off a new fault.
            let [before, now] = [&self.off_rate.0, fit].map(Fit::least_squares_gain);
            let goes_on =
                self.off_rate.1 == stated_rate && (now - before).abs() < before.abs().min(now.abs());
            let first = if goes_on { self.off_rate.0.first } else { None };
            self.off_rate = (Fit::default(), stated_rate);
            self.off_rate.0.first = first;
        }
        self.off_rate.0.add(fit);
    }

    fn add_in_time(&mut self, fit: Fit, stated_rate: u32) {
        let rate_before = std::mem::replace(&mut self.in_time.1, stated_rate);
        let Some(ended) = self.in_time.0.push(fit) else { return };
        let since = self.in_time.0.total();
        self.steady_s = since.span_s();
        if ended.span_s() >= Fit::LASTING_S && ended.sure_gain(WRONG_RATE, 6.0).is_some() {
            self.add_off_rate(&ended, rate_before);
        } else if ended.span_s() >= DRIFT_EVIDENCE_S
            && let Some(drift) = drift_ms_per_min(&ended)
        {
            self.ended_drift = Some(drift.until(since.first));
        }
    }
}

impl Chunk {
    fn add_to(&self, totals: &mut Totals) {
        let readings = &self.readings;
        let Some((moving, pace)) = breaks::moving_part(readings)
            .and_then(|moving| Some((moving.clone(), Pace::of(&readings[moving], self.sample_rate)?)))
        else {
            return;
        };
        let played_s = span_s(&readings[moving.start.saturating_sub(2)..moving.end]);
        totals.played_s += played_s;
        totals.steady_s += played_s;
        let mut buffer_s = pace.buffer_s;
        let mut start = moving.start;
        let found = breaks::find(readings, &pace);
        for gap in found.iter().cloned().chain(std::iter::once(moving.end..moving.end)) {
            let stretch = readings.get(start..gap.start.min(moving.end)).unwrap_or_default();
            self.add_stretch(stretch, &mut buffer_s, totals);
            start = start.max(gap.end);
        }
        for gap in found.into_iter().filter(|gap| gap.start >= moving.start) {
            if let Some((time_s, freeze_s)) = breaks::freeze(readings, gap, &pace) {
                totals.freeze_ms.note(freeze_s * 1000.0, When { time_s, turn: self.turn });
            }
        }
    }

    fn add_stretch(&self, readings: &[Reading], buffer_s: &mut Option<f64>, totals: &mut Totals) {
        // A break may cut a step in two, and half a step would tilt the line.
        let readings = breaks::moving_part(readings).map_or(&[][..], |whole| &readings[whole]);
        if readings.len() < 8 || span_s(readings) < MIN_STRETCH_S {
            return;
        }
        let length = piece_length(readings);
        if let Some(index) = self.change_of_rate(readings, length, buffer_s.unwrap_or(0.0)) {
            // The change is in one of the two pieces that meet here, so neither is used.
            self.add_stretch(&readings[..(index - 1) * length], buffer_s, totals);
            self.add_stretch(readings.get((index + 1) * length..).unwrap_or_default(), buffer_s, totals);
            return;
        }
        let (mut fit, residuals_s) = Fit::new(readings, self.turn);
        if buffer_s.is_none() && fit.scatter_s() * 1000.0 > JITTER_MS / 2.0 {
            let times_s: Vec<f64> = readings.iter().map(|reading| reading.time_s).collect();
            *buffer_s = steps::from_spectrum(&times_s, &residuals_s);
        }
        self.allow_for_steps(&mut fit, readings, &residuals_s, buffer_s.unwrap_or(0.0));
        // Steps that leave no scatter are only a steady frame rate.
        totals.buffer_s = buffer_s.unwrap_or(0.0).min(4.0 * fit.scatter_s()).max(0.9 * totals.buffer_s);
        for (piece, residuals_s) in readings.chunks(length).zip(residuals_s.chunks(length)) {
            totals.add_scatter(fit.scatter_of(piece, residuals_s, self.turn));
        }

        let is_long = span_s(readings) >= 2.0 * MIN_STRETCH_S;
        if is_long && fit.sure_gain(WRONG_RATE, 8.0).is_some() {
            totals.add_off_rate(&fit, self.sample_rate);
        } else {
            totals.add_in_time(fit, self.sample_rate);
        }
    }

    fn allow_for_steps(&self, fit: &mut Fit, readings: &[Reading], residuals_s: &[f64], buffer_s: f64) {
        let slack_s = 2.0 / f64::from(self.sample_rate);
        fit.allow_for_steps(readings, residuals_s, buffer_s, self.time_step_s, slack_s);
    }

    /// The first piece of `length` readings that runs at another rate than those before it.
    fn change_of_rate(&self, readings: &[Reading], length: usize, buffer_s: f64) -> Option<usize> {
        let fit_piece = |piece: &[Reading]| {
            let (mut fit, residuals_s) = Fit::new(piece, self.turn);
            self.allow_for_steps(&mut fit, piece, &residuals_s, buffer_s);
            fit
        };
        let pieces: Vec<Fit> =
            readings.chunks(length).filter(|piece| piece.len() >= 8).map(fit_piece).collect();
        let index = changes::sharpest(Fit::default(), &pieces)?;
        let before = changes::sum(Fit::default(), &pieces[..index]);
        let after = changes::sum(Fit::default(), &pieces[index..]);
        is_another_rate(&before, &after).then_some(index)
    }
}
