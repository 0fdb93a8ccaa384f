//! Hand keys: changes to one channel's composed curve, over a span.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::channels::Channels;
use super::curves::smoothstep;
use super::spans::Spans;
use crate::channel::Channel;

/// What a key's value does to the curve under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KeyMode {
    /// It is added.
    #[default]
    Offset,
    /// It multiplies.
    Scale,
    /// It takes the curve's place.
    Replace,
}

impl KeyMode {
    /// All of them, as menus list them.
    pub const ALL: [Self; 3] = [Self::Offset, Self::Scale, Self::Replace];

    /// Its name in the window.
    pub fn name(self) -> &'static str {
        match self {
            Self::Offset => "Offset",
            Self::Scale => "Scale",
            Self::Replace => "Replace",
        }
    }

    /// What it does, in plain words.
    pub fn help(self) -> &'static str {
        match self {
            Self::Offset => "Adds to the generated curve, which goes on moving",
            Self::Scale => "Multiplies the generated curve, so that each movement is larger or smaller",
            Self::Replace => "Takes the place of the generated curve",
        }
    }
}

/// How a value goes from its key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tangent {
    /// It leaves and arrives slowly.
    #[default]
    Eased,
    /// In a straight line.
    Linear,
    /// It holds, and then jumps.
    Stepped,
}

impl Tangent {
    /// All of them, as menus list them.
    pub const ALL: [Self; 3] = [Self::Eased, Self::Linear, Self::Stepped];

    /// Its name in the window.
    pub fn name(self) -> &'static str {
        match self {
            Self::Eased => "Eased",
            Self::Linear => "Linear",
            Self::Stepped => "Stepped",
        }
    }

    /// What it does, in plain words.
    pub fn help(self) -> &'static str {
        match self {
            Self::Eased => "Leaves the key slowly, and arrives slowly at the next",
            Self::Linear => "Goes to the next key in a straight line",
            Self::Stepped => "Holds until the next key, and then jumps",
        }
    }
}

/// A value at a time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Key {
    /// In the audio.
    pub time_s: f64,
    /// In the unit of its channel's kind, or a factor under [`KeyMode::Scale`].
    pub value: f32,
    /// The way to the next key.
    #[serde(default)]
    pub tangent: Tangent,
}

/// Why a list of keys was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a hand-keyed curve needs at least one key, with finite numbers and rising times")]
pub struct KeysError;

/// At least one key, with finite numbers and rising times. Its clones share them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Key>", into = "Vec<Key>")]
pub struct Keys(Arc<[Key]>);

impl From<Keys> for Vec<Key> {
    fn from(keys: Keys) -> Self {
        keys.0.to_vec()
    }
}

impl TryFrom<Vec<Key>> for Keys {
    type Error = KeysError;

    fn try_from(keys: Vec<Key>) -> Result<Self, KeysError> {
        let are_finite = keys.iter().all(|key| key.time_s.is_finite() && key.value.is_finite());
        let are_rising = keys.is_sorted_by(|a, b| a.time_s < b.time_s);
        if are_finite && are_rising && !keys.is_empty() { Ok(Self(keys.into())) } else { Err(KeysError) }
    }
}

impl Keys {
    /// In time order.
    pub fn as_slice(&self) -> &[Key] {
        &self.0
    }

    /// The first and last values hold.
    pub fn value_at(&self, audio_s: f64) -> f32 {
        let next = self.0.partition_point(|key| key.time_s <= audio_s);
        let from = &self.0[next.saturating_sub(1)];
        let Some(to) = self.0.get(next) else { return from.value };
        if next == 0 {
            return from.value;
        }
        let share = (audio_s - from.time_s) / (to.time_s - from.time_s);
        let share = match from.tangent {
            Tangent::Eased => smoothstep(share),
            Tangent::Linear => share as f32,
            Tangent::Stepped => 0.0,
        };
        from.value * (1.0 - share) + to.value * share
    }
}

/// Keys on one channel. They act in full from the first to the last, and fade out on either side.
/// Where two curves overlap, the one that starts later acts on the other's result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeyCurve {
    /// What it changes.
    pub channel: Channel,
    /// A second channel that takes the same keys, such as the other side of the face.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub linked: Option<Channel>,
    /// How it does so.
    pub mode: KeyMode,
    /// Its values.
    pub keys: Keys,
    /// How long it takes to appear before its first key, and to go after its last.
    #[serde(default)]
    pub falloff_s: f64,
    /// Whether it wins over the seal of a p, b or m.
    #[serde(default)]
    pub breaks_seal: bool,
}

impl KeyCurve {
    /// Its channel, and the linked one.
    pub fn channels(&self) -> impl Iterator<Item = &Channel> {
        std::iter::once(&self.channel).chain(&self.linked)
    }

    /// Whether a channel is one of [`Self::channels`].
    pub fn changes(&self, channel: &Channel) -> bool {
        self.channels().any(|own| own == channel)
    }

    /// From its first key to its last.
    pub fn keyed_s(&self) -> Range<f64> {
        let keys = self.keys.as_slice();
        keys[0].time_s..keys[keys.len() - 1].time_s
    }

    /// All the time in which it acts, with the falloff.
    pub fn span_s(&self) -> Range<f64> {
        let keyed_s = self.keyed_s();
        let falloff_s = self.falloff_s.max(0.0);
        keyed_s.start - falloff_s..keyed_s.end + falloff_s
    }

    /// From 0 outside its span to 1 between its keys.
    pub fn presence(&self, audio_s: f64) -> f32 {
        let keyed_s = self.keyed_s();
        let distance_s = (keyed_s.start - audio_s).max(audio_s - keyed_s.end);
        if distance_s <= 0.0 {
            1.0
        } else if distance_s < self.falloff_s {
            smoothstep(1.0 - distance_s / self.falloff_s)
        } else {
            0.0
        }
    }

    /// What it makes of a composed value, within the range of its channel's kind.
    pub fn apply(&self, composed: f32, audio_s: f64) -> f32 {
        let value = self.keys.value_at(audio_s);
        let keyed = match self.mode {
            KeyMode::Offset => composed + value,
            KeyMode::Scale => composed * value,
            KeyMode::Replace => value,
        };
        let presence = self.presence(audio_s);
        composed * (1.0 - presence) + self.channel.kind().clamp(keyed) * presence
    }
}

/// A curve on one channel, with that channel's index.
#[derive(Clone, Debug)]
struct PlacedCurve {
    curve: KeyCurve,
    index: usize,
}

/// A line's curves, in the order of their starts.
#[derive(Clone, Debug)]
pub(super) struct HandKeys(Spans<PlacedCurve>);

impl HandKeys {
    pub fn new(curves: &[KeyCurve], channels: &mut Channels) -> Self {
        let mut placed = Vec::with_capacity(curves.len());
        for curve in curves {
            for channel in curve.channels() {
                let alone = KeyCurve { channel: channel.clone(), linked: None, ..curve.clone() };
                placed.push((curve.span_s(), PlacedCurve { curve: alone, index: channels.drive(channel) }));
            }
        }
        Self(placed.into_iter().collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Also notes in `changes` what it added to each value.
    pub fn apply(&self, values: &mut [f32], changes: &mut [f32], audio_s: f64) {
        changes.fill(0.0);
        for PlacedCurve { curve, index } in self.0.at(audio_s) {
            let keyed = curve.apply(values[*index], audio_s);
            changes[*index] += keyed - values[*index];
            values[*index] = keyed;
        }
    }

    /// Says for a channel's index how far keys free it from a seal, 0–1.
    pub fn freedom(&self, audio_s: f64) -> impl Fn(usize) -> f32 {
        let near = self.0.at(audio_s);
        move |index| {
            let breaking = near.clone().filter(|placed| placed.index == index && placed.curve.breaks_seal);
            breaking.map(|placed| placed.curve.presence(audio_s)).fold(0.0, f32::max)
        }
    }
}
