//! The face over a stretch of time, for the timeline's lanes.

use std::ops::{Range, RangeInclusive};

use crate::channel::Channel;
use crate::engine::{Evaluator, Inputs, KeyCurve};

pub(super) const ALL_TIME_S: Range<f64> = f64::NEG_INFINITY..f64::INFINITY;
/// It adds nothing to a [`hull`].
const NO_TIME_S: Range<f64> = ALL_TIME_S.end..ALL_TIME_S.start;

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
    /// Where the face has changed since.
    outdated_s: Range<f64>,
}

impl CurveSamples {
    /// Evaluates only what `earlier` lacks, so that a pan or a dragged key takes few new samples.
    pub(super) fn take(request: CurveRequest, earlier: Option<&Self>, evaluator: &mut Evaluator) -> Self {
        let earlier = earlier.filter(|earlier| {
            earlier.request.step_s == request.step_s && earlier.request.channels == request.channels
        });
        let indices: Vec<_> = request.channels.iter().map(|channel| evaluator.index_of(channel)).collect();
        let mut samples = Self {
            times_s: Vec::new(),
            speech_factors: Vec::new(),
            values: vec![Vec::new(); indices.len()],
            generated: Vec::new(),
            outdated_s: NO_TIME_S,
            request,
        };
        for number in samples.request.numbers.clone() {
            let time_s = number as f64 * samples.request.step_s;
            samples.times_s.push(time_s);
            match earlier.and_then(|earlier| Some((earlier, earlier.place_of(number)?))) {
                Some((earlier, place)) => samples.push_copy(earlier, place),
                None => samples.push_evaluated(evaluator, &indices, time_s),
            }
        }
        samples
    }

    /// Where a sample is in the lists, if it is there and still right.
    fn place_of(&self, number: i64) -> Option<usize> {
        let place = usize::try_from(number - self.request.numbers.start()).ok()?;
        let time_s = *self.times_s.get(place)?;
        (time_s < self.outdated_s.start || time_s > self.outdated_s.end).then_some(place)
    }

    fn push_copy(&mut self, from: &Self, place: usize) {
        self.speech_factors.push(from.speech_factors[place]);
        self.generated.push(from.generated[place]);
        for (own, other) in self.values.iter_mut().zip(&from.values) {
            own.push(other[place]);
        }
    }

    fn push_evaluated(&mut self, evaluator: &mut Evaluator, indices: &[Option<usize>], time_s: f64) {
        let frame = evaluator.at(time_s);
        self.speech_factors.push(frame.speech_factor);
        for (curve, index) in self.values.iter_mut().zip(indices) {
            curve.push(index.map_or(0.0, |index| frame.values[index]));
        }
        let first = indices.first().copied().flatten();
        self.generated.push(first.map_or(0.0, |index| evaluator.mix(index).value));
    }

    pub(super) fn outdate(&mut self, span_s: Range<f64>) {
        self.outdated_s = hull(self.outdated_s.clone(), span_s);
    }

    pub(super) fn are_outdated(&self) -> bool {
        self.outdated_s.start <= self.outdated_s.end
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
