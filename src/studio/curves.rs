//! The face over a stretch of time, for the timeline's lanes.

use std::ops::{Range, RangeInclusive};

use crate::channel::Channel;
use crate::engine::{Evaluator, Inputs, KeyCurve};

pub(super) const ALL_TIME_S: Range<f64> = f64::NEG_INFINITY..f64::INFINITY;
/// It adds nothing to a [`hull`].
const NO_TIME_S: Range<f64> = ALL_TIME_S.end..ALL_TIME_S.start;
/// How many close samples are taken again in one frame.
const RENEWED_PER_FRAME: f64 = 260.0;
/// Planning a second of acting costs about as much as this many samples.
const SAMPLES_PER_PLAN: f64 = 8.0;

/// Which samples are wanted. Sample `n` is at `n * step_s`, so panning does not make curves shimmer.
#[derive(Clone, Debug, PartialEq)]
pub struct CurveRequest {
    pub(crate) step_s: f64,
    pub(crate) numbers: RangeInclusive<i64>,
    /// The first is the one that is being edited.
    pub(crate) channels: Vec<Channel>,
}

pub(crate) struct CurveSamples {
    pub request: CurveRequest,
    pub times_s: Vec<f64>,
    pub speech_factors: Vec<f32>,
    /// For each channel.
    pub values: Vec<Vec<f32>>,
    /// Of the first channel, before its hand keys.
    pub generated: Vec<f32>,
    /// For each sample, whether the face has changed there since.
    is_outdated: Vec<bool>,
    /// Where renewing goes on, so that during a long drag every sample has its turn.
    next_renewed: usize,
}

impl CurveSamples {
    /// Evaluates only what `earlier` lacks, so that a pan takes few new samples.
    pub(super) fn take(request: CurveRequest, earlier: Option<&Self>, evaluator: &mut Evaluator) -> Self {
        let earlier = earlier.filter(|earlier| {
            earlier.request.step_s == request.step_s && earlier.request.channels == request.channels
        });
        let times_s = Vec::from_iter(request.numbers.clone().map(|number| number as f64 * request.step_s));
        let zeros = vec![0.0; times_s.len()];
        let mut samples = Self {
            speech_factors: zeros.clone(),
            values: vec![zeros.clone(); request.channels.len()],
            generated: zeros,
            is_outdated: vec![false; times_s.len()],
            next_renewed: 0,
            times_s,
            request,
        };
        for (place, number) in samples.request.numbers.clone().enumerate() {
            match earlier.and_then(|earlier| Some((earlier, earlier.place_of(number)?))) {
                Some((earlier, from)) => samples.copy(place, earlier, from),
                None => samples.evaluate(place, evaluator),
            }
        }
        samples
    }

    /// Where a sample is in the lists, if it is there.
    fn place_of(&self, number: i64) -> Option<usize> {
        let place = usize::try_from(number - self.request.numbers.start()).ok()?;
        (place < self.times_s.len()).then_some(place)
    }

    fn copy(&mut self, place: usize, earlier: &Self, from: usize) {
        self.speech_factors[place] = earlier.speech_factors[from];
        self.generated[place] = earlier.generated[from];
        self.is_outdated[place] = earlier.is_outdated[from];
        for (own, other) in self.values.iter_mut().zip(&earlier.values) {
            own[place] = other[from];
        }
    }

    fn evaluate(&mut self, place: usize, evaluator: &mut Evaluator) {
        self.speech_factors[place] = evaluator.at(self.times_s[place]).speech_factor;
        for (curve, channel) in self.values.iter_mut().zip(&self.request.channels) {
            curve[place] = evaluator.index_of(channel).map_or(0.0, |index| evaluator.frame().values[index]);
        }
        let edited = evaluator.index_of(&self.request.channels[0]);
        self.generated[place] = edited.map_or(0.0, |index| evaluator.mix(index).value);
        self.is_outdated[place] = false;
    }

    pub(super) fn outdate(&mut self, span_s: Range<f64>) {
        for (is_outdated, time_s) in self.is_outdated.iter_mut().zip(&self.times_s) {
            *is_outdated |= (span_s.start..=span_s.end).contains(time_s);
        }
    }

    pub(super) fn are_outdated(&self) -> bool {
        self.is_outdated.contains(&true)
    }

    /// Does one frame's share of the work. A dragged key is caught up with at once, and a change to the
    /// whole view within a few frames.
    pub(super) fn renew_some(&mut self, evaluator: &mut Evaluator) {
        // Acting is planned anew for each second that is reached.
        let cost_of_one = 1.0 + SAMPLES_PER_PLAN * self.request.step_s.min(1.0);
        let mut left = (RENEWED_PER_FRAME / cost_of_one) as usize;
        for place in (self.next_renewed..self.times_s.len()).chain(0..self.next_renewed) {
            if left == 0 {
                self.next_renewed = place;
                return;
            } else if self.is_outdated[place] {
                self.evaluate(place, evaluator);
                left -= 1;
            }
        }
    }

    /// The value of one of the lists at a time, on the straight line between two samples.
    pub fn between(&self, values: &[f32], audio_s: f64) -> f32 {
        let last = values.len() - 1;
        let place = ((audio_s - self.times_s[0]) / self.request.step_s).clamp(0.0, last as f64);
        let before = values[place as usize];
        let after = values[(place as usize + 1).min(last)];
        before + (after - before) * place.fract() as f32
    }
}

fn hull(a: Range<f64>, b: Range<f64>) -> Range<f64> {
    a.start.min(b.start)..a.end.max(b.end)
}

/// The items of two lists that are left when their equal beginnings and ends are taken off.
fn differing<'a, T: PartialEq>(old: &'a [T], new: &'a [T]) -> impl Iterator<Item = &'a T> {
    let same_first = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let old = &old[same_first..];
    let new = &new[same_first..];
    let same_last = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    old[..old.len() - same_last].iter().chain(&new[..new.len() - same_last])
}

/// The time outside which two inputs give the same face.
pub(super) fn changed_s(old: &Inputs, new: &Inputs) -> Range<f64> {
    let Inputs { emotion, custom, cues, acting, keys, timing, silenced } = new;
    let has_same_layers = *emotion == old.emotion && *custom == old.custom && *silenced == old.silenced;
    if !has_same_layers || *cues != old.cues || *acting != old.acting || *timing != old.timing {
        return ALL_TIME_S;
    }
    differing(&old.keys, keys).map(KeyCurve::span_s).fold(NO_TIME_S, hull)
}
