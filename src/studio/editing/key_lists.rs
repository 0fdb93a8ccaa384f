//! Changes to a line's list of hand-keyed curves, which need no studio.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use crate::channel::{Arkit, Channel, ChannelKind, Rotation};
use crate::engine::{Key, KeyCurve, KeyMode};

/// Keys of one curve stay this far apart.
const LEAST_GAP_S: f64 = 0.001;
const GREATEST_FACTOR: f32 = 10.0;
/// A smaller value is scaled as if it were this, or a short drag would ask for a huge factor.
const LEAST_SCALED: f32 = 0.05;

/// Where a key is in a line's curves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KeyPlace {
    pub curve: usize,
    pub key: usize,
}

impl KeyPlace {
    pub fn find(self, curves: &[KeyCurve]) -> Option<&Key> {
        curves.get(self.curve)?.keys.as_slice().get(self.key)
    }
}

pub type KeyPlaces = BTreeSet<KeyPlace>;

/// What moves with a channel when the sides are linked. The eyes look the same way, and do not cross.
pub(crate) fn other_side(channel: &Channel) -> Option<Channel> {
    let pairs: [[Channel; 2]; 5] = [
        [Arkit::EyeLookInLeft.into(), Arkit::EyeLookOutRight.into()],
        [Arkit::EyeLookOutLeft.into(), Arkit::EyeLookInRight.into()],
        [Rotation::LeftEyeYaw.into(), Rotation::RightEyeYaw.into()],
        [Rotation::LeftEyePitch.into(), Rotation::RightEyePitch.into()],
        [Rotation::LeftEyeRoll.into(), Rotation::RightEyeRoll.into()],
    ];
    match pairs.into_iter().find(|pair| pair.contains(channel)) {
        Some(pair) => pair.into_iter().find(|side| side != channel),
        None => channel.twin(),
    }
}

/// The values that a key may be given.
pub(crate) fn value_range(channel: &Channel, mode: KeyMode) -> RangeInclusive<f32> {
    let range = channel.kind().range();
    let span = range.end() - range.start();
    match mode {
        KeyMode::Offset => -span..=span,
        KeyMode::Scale => 0.0..=GREATEST_FACTOR,
        KeyMode::Replace => range,
    }
}

pub(super) fn allowed_value(curve: &KeyCurve, value: f32) -> f32 {
    let range = value_range(&curve.channel, curve.mode);
    value.clamp(*range.start(), *range.end())
}

/// To the steps that a slider has, so that a drag gives numbers that can be read.
pub(super) fn rounded(curve: &KeyCurve, value: f32) -> f32 {
    let is_in_degrees = curve.channel.kind() == ChannelKind::Angle && curve.mode != KeyMode::Scale;
    let steps_per_unit = if is_in_degrees { 10.0 } else { 100.0 };
    (value * steps_per_unit).round() / steps_per_unit
}

/// The key value that leaves `under` as it is.
pub(super) fn neutral_value(mode: KeyMode, under: f32) -> f32 {
    match mode {
        KeyMode::Offset => 0.0,
        KeyMode::Scale => 1.0,
        KeyMode::Replace => under,
    }
}

/// What a key's value must gain for its result to rise by `by`.
pub(super) fn value_step(mode: KeyMode, under: f32, by: f32) -> f32 {
    match mode {
        KeyMode::Offset | KeyMode::Replace => by,
        KeyMode::Scale => by / under.abs().max(LEAST_SCALED).copysign(under),
    }
}

/// Changes a curve's keys, and puts them in order. Of keys at one time the first stays. A change that
/// leaves no key, or a number that is not finite, does nothing.
pub(super) fn change_keys(curve: &mut KeyCurve, change: impl FnOnce(&mut Vec<Key>)) {
    let mut keys = curve.keys.as_slice().to_vec();
    change(&mut keys);
    keys.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
    keys.dedup_by_key(|key| key.time_s);
    if let Ok(keys) = keys.try_into() {
        curve.keys = keys;
    }
}

/// The indices of the curves that have any of these keys.
pub(super) fn curves_of(places: &KeyPlaces) -> BTreeSet<usize> {
    places.iter().map(|place| place.curve).collect()
}

pub(super) fn all_keys_of(curves: &[KeyCurve], indices: Range<usize>) -> KeyPlaces {
    let keys_of =
        |curve: usize| (0..curves[curve].keys.as_slice().len()).map(move |key| KeyPlace { curve, key });
    indices.flat_map(keys_of).collect()
}

/// `change` also gets the key's curve as it was.
pub(super) fn change_each(curves: &mut [KeyCurve], places: &KeyPlaces, change: impl Fn(&mut Key, &KeyCurve)) {
    for index in curves_of(places) {
        let before = curves[index].clone();
        change_keys(&mut curves[index], |keys| {
            for place in
                places.range(KeyPlace { curve: index, key: 0 }..KeyPlace { curve: index + 1, key: 0 })
            {
                change(&mut keys[place.key], &before);
            }
        });
    }
}

/// From the earliest of these keys to the latest.
pub(super) fn span_s(curves: &[KeyCurve], places: &KeyPlaces) -> Option<Range<f64>> {
    let times_s = || places.iter().filter_map(|place| place.find(curves)).map(|key| key.time_s);
    Some(times_s().reduce(f64::min)?..times_s().reduce(f64::max)?)
}

/// How far keys can move together without passing another key of their curves, or leaving the line.
pub(super) fn room_s(curves: &[KeyCurve], places: &KeyPlaces, duration_s: f64) -> RangeInclusive<f64> {
    let mut earlier_s = f64::INFINITY;
    let mut later_s = f64::INFINITY;
    for &place in places {
        let keys = curves[place.curve].keys.as_slice();
        let time_s = keys[place.key].time_s;
        earlier_s = earlier_s.min(time_s);
        later_s = later_s.min(duration_s - time_s);
        let stays = |key: usize| !places.contains(&KeyPlace { key, ..place });
        if place.key > 0 && stays(place.key - 1) {
            earlier_s = earlier_s.min(time_s - keys[place.key - 1].time_s - LEAST_GAP_S);
        }
        if place.key + 1 < keys.len() && stays(place.key + 1) {
            later_s = later_s.min(keys[place.key + 1].time_s - time_s - LEAST_GAP_S);
        }
    }
    -earlier_s.max(0.0)..=later_s.max(0.0)
}

/// Puts a key into a curve, in the place of any at its time. Gives its index.
pub(super) fn insert(curve: &mut KeyCurve, key: Key) -> usize {
    change_keys(curve, |keys| {
        keys.retain(|old| (old.time_s - key.time_s).abs() >= LEAST_GAP_S);
        keys.push(key);
    });
    curve.keys.as_slice().partition_point(|old| old.time_s < key.time_s)
}

/// The curves with only the keys that `is_kept` accepts. A curve with none goes.
pub(super) fn keeping(curves: &[KeyCurve], is_kept: impl Fn(KeyPlace, &Key) -> bool) -> Vec<KeyCurve> {
    let thinned = |(index, curve): (usize, &KeyCurve)| {
        let keys = curve.keys.as_slice().iter().enumerate();
        let kept = keys.filter(|&(key, found)| is_kept(KeyPlace { curve: index, key }, found));
        let keys = Vec::from_iter(kept.map(|(_, key)| *key)).try_into().ok()?;
        Some(KeyCurve { keys, ..curve.clone() })
    };
    curves.iter().enumerate().filter_map(thinned).collect()
}

/// Gives a curve another mode, with values that make the same result at each key.
pub(super) fn convert(curve: &mut KeyCurve, mode: KeyMode, mut generated_at: impl FnMut(f64) -> f32) {
    if curve.mode == mode {
        return;
    }
    let before = curve.clone();
    curve.mode = mode;
    let converted = curve.clone();
    change_keys(curve, |keys| {
        for key in keys {
            let under = generated_at(key.time_s);
            let rise = before.apply(under, key.time_s) - under;
            key.value = allowed_value(&converted, neutral_value(mode, under) + value_step(mode, under, rise));
        }
    });
}
