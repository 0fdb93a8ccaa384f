//! What changes during a line: its emotion, and the pose of a 2D character.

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
    /// They do not overlap.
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

    /// The emotion cues that may show at a time.
    pub(super) fn emotions_near(&self, audio_s: f64) -> &[EmotionCue] {
        let next = self.emotions.partition_point(|cue| cue.start_s <= audio_s);
        &self.emotions[next.saturating_sub(3)..(next + 2).min(self.emotions.len())]
    }

    /// The cue whose span holds a time.
    pub fn emotion_at(&self, audio_s: f64) -> Option<&EmotionCue> {
        self.emotions_near(audio_s).iter().find(|cue| (cue.start_s..cue.end_s).contains(&audio_s))
    }

    /// The pose that is in force at a time.
    pub fn pose_at(&self, audio_s: f64) -> Option<&SmolStr> {
        self.poses[..self.poses.partition_point(|cue| cue.start_s <= audio_s)].last().map(|cue| &cue.pose)
    }

    /// Adds a cue, and gives its index. It cuts short the cue that it starts in, which resumes if it
    /// was the longer, and it ends before the next.
    pub fn add_emotion(&mut self, mut cue: EmotionCue) -> usize {
        cue.end_s = cue.end_s.max(cue.start_s + Self::SHORTEST_S);
        let surrounds = |old: &&EmotionCue| {
            old.start_s < cue.start_s + Self::SHORTEST_S
                && old.end_s >= cue.end_s + Self::SHORTEST_S
                && cue.end_s <= Self::LATEST_START_S
        };
        let resumed = self.emotions.iter().find(surrounds).map(|old| EmotionCue {
            start_s: cue.end_s,
            fade_in_s: cue.fade_out_s,
            ..old.clone()
        });
        self.emotions.retain(|old| (old.start_s - cue.start_s).abs() >= Self::SHORTEST_S);
        let index = self.emotions.partition_point(|old| old.start_s < cue.start_s);
        if let Some(before) = self.emotions[..index].last_mut()
            && before.end_s > cue.start_s
        {
            before.end_s = cue.start_s;
            before.fade_out_s = cue.fade_in_s;
        }
        self.emotions.splice(index..index, [cue.clone()].into_iter().chain(resumed));
        self.set_emotion(index, cue);
        index
    }

    /// Removes a cue. If it had interrupted another, the two parts of that one are joined again.
    pub fn remove_emotion(&mut self, index: usize) {
        if index >= self.emotions.len() {
            return;
        }
        let removed = self.emotions.remove(index);
        if let ([.., before], [after, ..]) = self.emotions.split_at_mut(index)
            && before.end_s == removed.start_s
            && after.start_s == removed.end_s
            && before.expression == after.expression
            && before.strength == after.strength
        {
            before.end_s = after.end_s;
            before.fade_out_s = after.fade_out_s;
            self.emotions.remove(index);
        }
    }

    /// Replaces a cue, keeping it between its neighbours.
    pub fn set_emotion(&mut self, index: usize, mut cue: EmotionCue) {
        if index >= self.emotions.len() {
            return;
        }
        let earliest_s = self.emotions[..index].last().map_or(0.0, |before| before.end_s);
        let latest_s = self.emotions.get(index + 1).map_or(Self::LATEST_END_S, |next| next.start_s);
        let latest_start_s = cue.end_s.min(latest_s).min(Self::LATEST_START_S) - Self::SHORTEST_S;
        cue.start_s = cue.start_s.min(latest_start_s).max(earliest_s);
        cue.end_s = cue.end_s.max(cue.start_s + Self::SHORTEST_S).min(latest_s);
        self.emotions[index] = cue;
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

    /// Whether both lanes are in time order, with no emotions overlapping.
    pub fn are_in_order(&self) -> bool {
        self.emotions.iter().flat_map(|cue| [cue.start_s, cue.end_s]).is_sorted()
            && self.poses.is_sorted_by_key(|cue| cue.start_s)
            && self.drawings.are_in_order()
    }
}
