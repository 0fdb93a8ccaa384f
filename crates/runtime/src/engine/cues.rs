//! What changes during a line: its emotion, and the pose of a 2D character.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::curves::smoothstep;
use super::drawing_cues::DrawingCues;
use super::expression::Expression;
use super::preset::settings;

settings! {
    /// An expression for part of a line, over whatever else is on the emotion layer. It takes the place
    /// of another expression; of curves and sliders it changes only the channels that it names.
    pub struct EmotionCue {
        /// When it starts, in the audio.
        start_s: f64 = 0.0, "Start", "s", 0.0..=10.0, 0.0..=14400.0;
        /// When it ends.
        end_s: f64 = 1.0, "End", "s", 0.0..=10.0, 0.0..=14460.0;
        /// How strongly the expression shows.
        strength: f64 = 1.0, "Cue strength", "×", 0.0..=1.0, 0.0..=1.0;
        /// How long it takes to appear, centred on its start.
        fade_in_s: f64 = 0.25, "Fade in", "s", 0.0..=2.0, 0.0..=60.0;
        /// How long it takes to go, centred on its end.
        fade_out_s: f64 = 0.25, "Fade out", "s", 0.0..=2.0, 0.0..=60.0;
    }
    nested {
        /// What the face shows.
        expression: Expression,
    }
}

impl EmotionCue {
    /// The fades that are played: neither is longer than the cue.
    pub fn fades_s(&self) -> [f64; 2] {
        [self.fade_in_s, self.fade_out_s].map(|fade_s| fade_s.min(self.end_s - self.start_s).max(1e-6))
    }

    /// All the time in which it shows, with its fades.
    pub fn shown_s(&self) -> Range<f64> {
        let [fade_in_s, fade_out_s] = self.fades_s();
        self.start_s - fade_in_s / 2.0..self.end_s + fade_out_s / 2.0
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.start_s < other.end_s && other.start_s < self.end_s
    }

    /// From 0 outside it to 1 inside. Two cues that touch, with equal fades, always sum to 1.
    pub fn presence(&self, audio_s: f64) -> f32 {
        let [fade_in_s, fade_out_s] = self.fades_s();
        smoothstep(0.5 + ((audio_s - self.start_s) / fade_in_s).min((self.end_s - audio_s) / fade_out_s))
    }
}

/// From its time on, a 2D character takes another pose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PoseCue {
    /// In the audio.
    pub start_s: f64,
    /// The body drawing's name.
    pub pose: SmolStr,
}

/// The emotion lane and the pose lane, each in time order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cues {
    /// In the order of their starts. Where they overlap, the channels that both name are averaged.
    pub emotions: Vec<EmotionCue>,
    /// Each lasts until the next.
    pub poses: Vec<PoseCue>,
    /// The frames of a 2D character whose drawing was set by hand.
    #[serde(skip_serializing_if = "DrawingCues::is_empty")]
    pub drawings: DrawingCues,
}

impl Cues {
    const SHORTEST_S: f64 = 0.05;
    const LATEST_START_S: f64 = 14_400.0;
    const LATEST_END_S: f64 = 14_460.0;

    /// Whether there is no cue of any kind.
    pub fn is_empty(&self) -> bool {
        self.emotions.is_empty() && self.poses.is_empty() && self.drawings.is_empty()
    }

    /// Of the cues whose spans hold a time, the one that started last.
    pub fn emotion_at(&self, audio_s: f64) -> Option<&EmotionCue> {
        let started = self.emotions.partition_point(|cue| cue.start_s <= audio_s);
        self.emotions[..started].iter().rfind(|cue| audio_s < cue.end_s)
    }

    /// The pose that is in force at a time.
    pub fn pose_at(&self, audio_s: f64) -> Option<&SmolStr> {
        self.poses[..self.poses.partition_point(|cue| cue.start_s <= audio_s)].last().map(|cue| &cue.pose)
    }

    /// Adds a cue, and gives its index.
    pub fn add_emotion(&mut self, mut cue: EmotionCue) -> usize {
        cue.start_s = cue.start_s.clamp(0.0, Self::LATEST_START_S);
        cue.end_s = cue.end_s.clamp(cue.start_s + Self::SHORTEST_S, Self::LATEST_END_S);
        let index = self.emotions.partition_point(|old| old.start_s <= cue.start_s);
        self.emotions.insert(index, cue);
        index
    }

    /// An index past the end is ignored.
    pub fn remove_emotion(&mut self, index: usize) {
        if index < self.emotions.len() {
            self.emotions.remove(index);
        }
    }

    /// Replaces a cue, and gives its new index. A start that is dragged past the end stops short of it.
    pub fn set_emotion(&mut self, index: usize, mut cue: EmotionCue) -> usize {
        let Some(old) = self.emotions.get(index) else { return index };
        if cue.end_s == old.end_s {
            cue.start_s = cue.start_s.min(cue.end_s - Self::SHORTEST_S);
        }
        let keeps_its_start = cue.start_s == old.start_s;
        self.emotions.remove(index);
        let added = self.add_emotion(cue);
        if keeps_its_start && added > index {
            // It keeps its place among cues that start with it.
            self.emotions[index..=added].rotate_right(1);
            return index;
        }
        added
    }

    /// Gives its index.
    pub fn add_pose(&mut self, cue: PoseCue) -> usize {
        self.poses.retain(|old| (old.start_s - cue.start_s).abs() >= Self::SHORTEST_S);
        let index = self.poses.partition_point(|old| old.start_s < cue.start_s);
        self.poses.insert(index, cue);
        index
    }

    /// Moves a cue, keeping it between its neighbours.
    pub fn move_pose(&mut self, index: usize, start_s: f64) {
        if index >= self.poses.len() {
            return;
        }
        let earliest_s = self.poses[..index].last().map_or(0.0, |before| before.start_s);
        let latest_s = self.poses.get(index + 1).map_or(f64::MAX, |next| next.start_s);
        self.poses[index].start_s = start_s.min(latest_s).max(earliest_s);
    }

    /// Whether both lanes are in the order of their starts, and no cue ends before it starts.
    pub fn are_in_order(&self) -> bool {
        self.emotions.is_sorted_by_key(|cue| cue.start_s)
            && self.emotions.iter().all(|cue| cue.start_s <= cue.end_s)
            && self.poses.is_sorted_by_key(|cue| cue.start_s)
            && self.drawings.are_in_order()
    }
}
