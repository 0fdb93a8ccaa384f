//! Finding where a capture lies against its audio, and whether it belongs to it at all.

mod signals;

use std::ops::Range;

use mouthpiece_runtime::channel::Arkit;
use mouthpiece_runtime::engine::{Evaluator, Inputs, MouthPart, Preset};

use crate::targets::{self, Target, mean_of};
use crate::{FitError, Match, Placement, Take, TakeProblem, Watcher, report};
use signals::{Lags, Pair, RunningSum, STEP_S, likeness, quick_part};

/// A take with less speech than this could match anything.
const SHORTEST_S: f64 = 1.0;
/// A mouth whose quick movements never reach this is still.
const SMALLEST_MOVEMENT: f32 = 0.005;
/// The two must overlap by this share of the shorter.
const LEAST_OVERLAP: f64 = 0.6;
/// However long the take, a lower likeness is only the rhythm that all speech shares.
const LEAST_LIKENESS: f64 = 0.2;
/// A normal distribution has 1.48. The best of many wrong lags goes a fifth further than that would say.
const SPREAD_PER_MEDIAN: f64 = 1.8;
const LEAST_SPREAD: f64 = 0.12;
/// How rarely an offset near 0 may pass by chance.
const CHANCE: f64 = 0.002;
/// How rarely the offset that other takes have may.
const CHANCE_AT_USUAL_OFFSET: f64 = 0.2;
/// When this many takes all match near 0, that is no chance, even if none would pass alone.
const FEWEST_TO_VOUCH: usize = 3;
/// Offsets this far apart are separate chances to match.
const DISTINCT_OFFSET_S: f64 = 0.15;
/// 29.97 fps that is labelled 30, and the reverse. They are tried once they would drift by a frame.
const OTHER_RATES: [f64; 2] = [1.001, 1.0 / 1.001];
const DRIFTING_AFTER_S: f64 = 30.0;
const OTHER_RATE_GAIN: f64 = 1.03;
/// The match is checked again in pieces with this much speech.
const PIECE_SPEECH_S: f64 = 5.0;
/// A piece matches if it has this share of the likeness of the better pieces.
const PIECE_LIKENESS_SHARE: f64 = 0.4;
const LEAST_MATCHING_SHARE: f64 = 0.7;

/// The capture at one rate, and its most likely lag.
struct Candidate<'a> {
    pairs: Vec<Pair<'a>>,
    is_captured: Vec<bool>,
    rate: f64,
    lag: isize,
    overlap: Range<usize>,
    likeness: f64,
    needed: f64,
}

/// What one lag gives.
#[derive(Clone, Copy)]
struct Trial {
    lag: isize,
    likeness: f64,
    /// That is captured at this lag.
    speech_s: f64,
}

/// What the audio alone says.
struct Speech {
    /// For each target.
    expected: Vec<Vec<f32>>,
    is_speech: Vec<bool>,
}

/// A line of a second or two proves little alone, so it is tried again at the offset that the others have.
pub(crate) fn place_all(takes: &[Take], start: &Preset, watcher: Watcher) -> Result<Vec<Match>, FitError> {
    let mut alone = Vec::new();
    for (index, take) in takes.iter().enumerate() {
        report(watcher, index as f32 / takes.len() as f32)?;
        alone.push(place(take, start, None));
    }
    let mut offsets_s: Vec<_> = alone.iter().flatten().map(|found| found.placement.offset_s).collect();
    offsets_s.sort_by(f64::total_cmp);
    if offsets_s.is_empty() && takes.len() >= FEWEST_TO_VOUCH {
        offsets_s.push(0.0);
    }
    let usual_s = offsets_s.get(offsets_s.len() / 2).copied();
    let settled = |(index, found): (usize, Result<Match, TakeProblem>)| {
        let found = match found {
            Err(TakeProblem::OtherAudio { .. }) if usual_s.is_some() => place(&takes[index], start, usual_s),
            other => other,
        };
        found.map_err(|problem| FitError::Take { index, problem })
    };
    alone.into_iter().enumerate().map(settled).collect()
}

fn place(take: &Take, start: &Preset, usual_offset_s: Option<f64>) -> Result<Match, TakeProblem> {
    let targets = targets::of(std::slice::from_ref(take), start);
    if targets.is_empty() {
        return Err(TakeProblem::NoMouth);
    }
    let speech = Speech::of(take, start, &targets);
    let speech_s = seconds_of(&speech.is_speech);
    if speech_s < SHORTEST_S {
        return Err(TakeProblem::NoSpeech { speech_s });
    }
    let mut best = speech.best_lag(take, &targets, 1.0, usual_offset_s)?;
    if best.overlap.len() as f64 * STEP_S > DRIFTING_AFTER_S {
        let mut to_beat = OTHER_RATE_GAIN * best.likeness;
        for rate in OTHER_RATES {
            let other = speech.best_lag(take, &targets, rate, usual_offset_s)?;
            if other.likeness > to_beat {
                to_beat = other.likeness;
                best = other;
            }
        }
    }
    if best.likeness < best.needed {
        return Err(TakeProblem::OtherAudio { likeness: best.likeness, needed: best.needed });
    }
    best.checked_in_pieces(take, &speech)
}

fn seconds_of(flags: &[bool]) -> f64 {
    flags.iter().filter(|&&flag| flag).count() as f64 * STEP_S
}

/// The further an offset is from 0, the more chances there were for one like it, and the more it must show.
fn allowed_chance(lag_s: f64, offset_s: f64, usual_offset_s: Option<f64>) -> f64 {
    if usual_offset_s.is_some_and(|usual_s| (offset_s - usual_s).abs() < DISTINCT_OFFSET_S / 2.0) {
        return CHANCE_AT_USUAL_OFFSET;
    }
    // Either the capture's first row or its time 0 may be meant as the audio's start.
    CHANCE / (1.0 + 2.0 * lag_s.abs().min(offset_s.abs()) / DISTINCT_OFFSET_S)
}

/// Nearly every lag is wrong, so together they show what chance gives with this speech and this face.
fn chance_spread(trials: &[Trial]) -> f64 {
    let mut sizes: Vec<_> = trials.iter().map(|trial| trial.evidence().abs()).collect();
    sizes.sort_by(f64::total_cmp);
    (SPREAD_PER_MEDIAN * sizes.get(sizes.len() / 2).unwrap_or(&0.0)).max(LEAST_SPREAD)
}

impl Trial {
    /// Fisher's z, scaled so that chance gives as much of it at any length.
    fn evidence(self) -> f64 {
        self.likeness.clamp(-0.999, 0.999).atanh() * self.speech_s.sqrt()
    }
}

impl Speech {
    /// `natural` is the best guess at any real mouth. Only the start preset knows a rig's own shapes.
    fn of(take: &Take, start: &Preset, targets: &[Target]) -> Self {
        let mut guess = Preset::natural();
        let known: Vec<_> = guess.poses.channels().into_iter().cloned().collect();
        for (viseme, pose) in start.poses.iter() {
            let unknown = pose.iter().filter(|(channel, _)| !known.contains(channel));
            guess.poses[viseme].extend(unknown.map(|(channel, &value)| (channel.clone(), value)));
        }
        let mut evaluator = Evaluator::new(take.track, &guess, &Inputs::unacted());
        let columns_of = |target: &Target| match target.columns_in(evaluator.channels()) {
            none if none.is_empty() && target.part() == Some(MouthPart::Jaw) => vec![Arkit::JawOpen as usize],
            columns => columns,
        };
        let columns: Vec<_> = targets.iter().map(columns_of).collect();
        let times_s = || (0..(take.audio_s / STEP_S) as usize).map(|step| step as f64 * STEP_S);
        let mut curves = vec![Vec::new(); targets.len()];
        for time_s in times_s() {
            let frame = evaluator.at(time_s);
            for (curve, columns) in curves.iter_mut().zip(&columns) {
                curve.push(mean_of(&frame.values, columns));
            }
        }
        Self {
            expected: curves.iter().map(|curve| quick_part(curve)).collect(),
            is_speech: times_s().map(|time_s| take.is_speech(time_s)).collect(),
        }
    }

    fn best_lag(
        &self,
        take: &Take,
        targets: &[Target],
        rate: f64,
        usual_offset_s: Option<f64>,
    ) -> Result<Candidate<'_>, TakeProblem> {
        let (is_captured, curves) = on_the_grid(take, targets, rate);
        let captured_s = seconds_of(&is_captured);
        if captured_s < SHORTEST_S {
            return Err(TakeProblem::TooShort { captured_s });
        } else if curves.iter().flatten().all(|value| value.abs() < SMALLEST_MOVEMENT) {
            return Err(TakeProblem::Still);
        }
        let pairs = self.expected.iter().zip(curves).map(|(expected, captured)| Pair { expected, captured });
        let pairs: Vec<_> = pairs.collect();
        let lags = Lags { audio_steps: self.is_speech.len(), capture_steps: is_captured.len() };
        let overlap_share =
            |lag| lags.overlap(lag).len() as f64 / lags.audio_steps.min(lags.capture_steps) as f64;
        let speech = RunningSum::counting(self.is_speech.iter().copied());
        let captured = RunningSum::counting(is_captured.iter().copied());
        let trial = |(lag, likeness)| {
            let overlap = lags.overlap(lag);
            let captured_share = captured.over(signals::shifted(&overlap, lag)) / overlap.len() as f64;
            Trial { lag, likeness, speech_s: speech.over(overlap) * STEP_S * captured_share }
        };
        let mut trials: Vec<_> = lags.all().zip(lags.likenesses(&pairs)).map(trial).collect();
        trials.retain(|trial| {
            trial.speech_s >= SHORTEST_S / 2.0 && overlap_share(trial.lag) >= LEAST_OVERLAP / 2.0
        });
        let spread = chance_spread(&trials);

        let first_s = take.capture_span_s().start;
        let mut best =
            Candidate { pairs, is_captured, rate, lag: 0, overlap: 0..0, likeness: 0.0, needed: 1.0 };
        let mut best_margin = f64::NEG_INFINITY;
        for trial in trials.into_iter().filter(|trial| overlap_share(trial.lag) >= LEAST_OVERLAP) {
            let Trial { lag, likeness, speech_s } = trial;
            let lag_s = lag as f64 * STEP_S;
            let chance = allowed_chance(lag_s, first_s + lag_s, usual_offset_s);
            let needed_evidence = spread * (-2.0 * chance.ln()).sqrt();
            if trial.evidence() - needed_evidence > best_margin {
                best_margin = trial.evidence() - needed_evidence;
                let needed = (needed_evidence / speech_s.sqrt()).tanh().max(LEAST_LIKENESS);
                best = Candidate { lag, overlap: lags.overlap(lag), likeness, needed, ..best };
            }
        }
        Ok(best)
    }
}

/// Which steps from the capture's first row on are known, and each target's quick movements.
fn on_the_grid(take: &Take, targets: &[Target], rate: f64) -> (Vec<bool>, Vec<Vec<f32>>) {
    let span_s = take.capture_span_s();
    let columns: Vec<_> = targets.iter().map(|target| target.columns_in(take.capture.channels())).collect();
    let mut is_captured = Vec::new();
    let mut curves = vec![Vec::new(); targets.len()];
    let mut row = Vec::new();
    for step in 0..((span_s.end - span_s.start) / (rate * STEP_S)) as usize {
        let capture_s = span_s.start + step as f64 * rate * STEP_S;
        let is_known = take.is_captured(capture_s);
        is_captured.push(is_known);
        row.clear();
        row.extend(take.capture.sample(capture_s));
        for (curve, columns) in curves.iter_mut().zip(&columns) {
            curve.push(if is_known { mean_of(&row, columns) } else { f32::NAN });
        }
    }
    (is_captured, curves.into_iter().map(|curve| quick_part(&curve)).collect())
}

impl Candidate<'_> {
    /// A take that was cut, or that only starts like its audio, matches in some pieces and not in others.
    fn checked_in_pieces(&self, take: &Take, speech: &Speech) -> Result<Match, TakeProblem> {
        let is_usable =
            |&step: &usize| speech.is_speech[step] && self.is_captured[step.saturating_add_signed(self.lag)];
        let usable: Vec<_> = self.overlap.clone().filter(is_usable).collect();
        let speech_s = usable.len() as f64 * STEP_S;
        let count = ((speech_s / PIECE_SPEECH_S) as usize).max(1);
        let edge = |piece: usize| match piece {
            0 => self.overlap.start,
            _ if piece == count => self.overlap.end,
            _ => usable[piece * usable.len() / count],
        };
        let pieces: Vec<_> = (0..count).map(|piece| edge(piece)..edge(piece + 1)).collect();
        let likenesses: Vec<_> = pieces.iter().map(|steps| likeness(&self.pairs, steps, self.lag)).collect();
        let mut ranked = likenesses.clone();
        ranked.sort_by(f64::total_cmp);
        let needed = PIECE_LIKENESS_SHARE * ranked[count * 3 / 4];

        let mut used = Vec::new();
        let mut left_out = Vec::new();
        let mut matching_s = 0.0;
        for (steps, likeness) in pieces.into_iter().zip(likenesses) {
            let span_s = steps.start as f64 * STEP_S..steps.end as f64 * STEP_S;
            if likeness >= needed {
                matching_s += speech_s / count as f64;
                push_joined(&mut used, span_s);
            } else {
                push_joined(&mut left_out, span_s);
            }
        }
        if matching_s < LEAST_MATCHING_SHARE * speech_s {
            return Err(TakeProblem::PartlyOtherAudio { matching_s, speech_s });
        }
        let offset_s = take.capture_span_s().start + self.rate * self.lag as f64 * STEP_S;
        Ok(Match {
            placement: Placement { offset_s, rate: self.rate },
            likeness: self.likeness,
            speech_s: matching_s,
            used,
            left_out,
            held_back: Vec::new(),
        })
    }
}

fn push_joined(spans: &mut Vec<Range<f64>>, span: Range<f64>) {
    match spans.last_mut() {
        Some(last) if last.end == span.start => last.end = span.end,
        _ => spans.push(span),
    }
}
