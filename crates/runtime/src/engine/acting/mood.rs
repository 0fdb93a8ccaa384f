//! The feeling behind a line's expressions, and how it holds the head.

use std::collections::HashMap;
use std::ops::Range;

use super::manner::Manner;
use super::moves::{Bearing, Control, Move};
use crate::channel::{Arkit, Pose};
use crate::engine::cues::EmotionCue;
use crate::engine::inputs::Inputs;
use crate::engine::layer::Layer;
use crate::engine::preset::Preset;
use crate::engine::spans::Spans;

/// The head takes up a cue, and lets it go, from this long before its edge to this long after.
const CHANGE_S: Range<f64> = -0.25..0.75;

/// What an expression says of the feeling behind it, each from 0 to 1. It is read from the pose, so
/// that an expression of one's own colours the acting as a built-in one does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::engine) struct Mood {
    pub(super) joy: f64,
    pub(super) anger: f64,
    pub(super) sorrow: f64,
    pub(super) alarm: f64,
}

impl Mood {
    pub fn of(pose: &Pose) -> Self {
        use Arkit::*;
        let value = |arkit: Arkit| f64::from(pose.get(&arkit.into()).copied().unwrap_or(0.0));
        let alarm = value(EyeWideLeft).midpoint(value(EyeWideRight));
        let joy = value(MouthSmileLeft).midpoint(value(MouthSmileRight));
        Self {
            joy,
            anger: value(BrowDownLeft).min(value(BrowDownRight)) * (1.0 - value(BrowInnerUp)),
            sorrow: (value(BrowInnerUp) - alarm - joy - value(BrowOuterUpLeft)).max(0.0),
            alarm,
        }
    }

    /// `share` of the way to another.
    pub fn towards(self, other: Self, share: f64) -> Self {
        let mix = |own: f64, other: f64| (own + (other - own) * share).clamp(0.0, 1.0);
        Self {
            joy: mix(self.joy, other.joy),
            anger: mix(self.anger, other.anger),
            sorrow: mix(self.sorrow, other.sorrow),
            alarm: mix(self.alarm, other.alarm),
        }
    }

    pub fn at_strength(self, strength: f64) -> Self {
        Self::default().towards(self, strength)
    }
}

/// A line's mood over time.
#[derive(Clone, Debug, Default)]
pub(super) struct Moods {
    held: Mood,
    cues: Spans<(EmotionCue, Mood)>,
}

impl Moods {
    pub fn held(held: Mood) -> Self {
        Self { held, cues: Spans::default() }
    }

    pub fn new(inputs: &Inputs, preset: &Preset) -> Self {
        if inputs.silenced[Layer::Emotion] {
            return Self::default();
        }
        let held = inputs.emotion.source.pose_in(preset).unwrap_or_default();
        let mut known = HashMap::new();
        let cued = |cue: &EmotionCue| {
            let of_pose = || Mood::of(&preset.pose_of(cue.expression).unwrap_or_default());
            let mood = known.entry(cue.expression).or_insert_with(of_pose).at_strength(cue.strength);
            (cue.shown_s(), (cue.clone(), mood))
        };
        Self {
            held: Mood::of(&held).at_strength(inputs.emotion.strength.into()),
            cues: inputs.cues.emotions.iter().map(cued).collect(),
        }
    }

    pub fn at(&self, audio_s: f64) -> Mood {
        let cued = |under: Mood, (cue, mood): &(EmotionCue, Mood)| {
            under.towards(*mood, cue.presence(audio_s).into())
        };
        self.cues.at(audio_s).fold(self.held, cued)
    }

    /// Where no cue is.
    pub fn held_bearing(&self, manner: &Manner) -> Bearing {
        Bearing::of([(Control::HeadUp, manner.coloured(self.held).chin_up_deg)])
    }

    /// What the cues near a span add to that.
    pub fn changes(&self, manner: &Manner, span_s: &Range<f64>, mut take: impl FnMut(Move)) {
        let held_deg = manner.coloured(self.held).chin_up_deg;
        let around = |edge_s: f64| edge_s + CHANGE_S.start..edge_s + CHANGE_S.end;
        for (cue, mood) in self.cues.touching(span_s.start - CHANGE_S.end..span_s.end - CHANGE_S.start) {
            let chin = Bearing::of([(Control::HeadUp, manner.coloured(*mood).chin_up_deg - held_deg)]);
            take(Move::new(around(cue.start_s), around(cue.end_s), chin));
        }
    }
}
