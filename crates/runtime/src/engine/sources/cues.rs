//! Emotion cues, over whatever the emotion layer holds.

use std::collections::HashMap;
use std::sync::Arc;

use arrayvec::ArrayVec;

use super::{Moment, Source};
use crate::channel::Arkit;
use crate::engine::channels::Channels;
use crate::engine::cues::EmotionCue;
use crate::engine::expression::Expression;
use crate::engine::inputs::{Inputs, LayerSource};
use crate::engine::layer::{Layer, PerLayer};
use crate::engine::preset::Preset;
use crate::engine::spans::Spans;
use crate::order;

/// Of more cues at one time, those that started last show.
const MOST_AT_ONCE: usize = 16;

struct PlayedCue {
    cue: EmotionCue,
    /// For each of [`PlayedCues::indices`], if its expression names that channel.
    values: Arc<[Option<f32>]>,
}

struct PlayedCues {
    cues: Spans<PlayedCue>,
    /// Of the channels that some cue names.
    indices: Vec<usize>,
    /// One expression gives way to another as a whole. Curves and sliders keep what a cue does not name.
    is_over_an_expression: bool,
}

pub(super) fn source(inputs: &Inputs, preset: &Preset, channels: &mut Channels) -> Option<Arc<dyn Source>> {
    let emotions = &inputs.cues.emotions;
    if emotions.is_empty() {
        return None;
    }
    let used = order::distinct(emotions.iter().map(|cue| cue.expression));
    let poses: Vec<_> = used.iter().map(|&expression| placed_pose(expression, preset, channels)).collect();
    let indices = order::distinct(poses.iter().flat_map(HashMap::keys).copied());
    let values_of =
        |pose: &HashMap<usize, f32>| indices.iter().map(|index| pose.get(index).copied()).collect();
    let values: HashMap<_, Arc<[_]>> = used.into_iter().zip(poses.iter().map(values_of)).collect();
    let played = |cue: &EmotionCue| {
        (cue.shown_s(), PlayedCue { cue: cue.clone(), values: values[&cue.expression].clone() })
    };
    Some(Arc::new(PlayedCues {
        cues: emotions.iter().map(played).collect(),
        indices,
        is_over_an_expression: matches!(inputs.emotion.source, LayerSource::Expression(_)),
    }))
}

/// By channel index. A neutral cue relaxes all that some expression moves.
fn placed_pose(expression: Expression, preset: &Preset, channels: &mut Channels) -> HashMap<usize, f32> {
    if expression == Expression::Neutral {
        let poses = preset.all_expressions().into_iter().filter_map(|other| preset.pose_of(other));
        return poses
            .flatten()
            .filter_map(|(channel, _)| Some((channels.index_of(&channel)?, 0.0)))
            .collect();
    }
    let pose = preset.pose_of(expression).unwrap_or_default();
    pose.iter().map(|(channel, &value)| (channels.drive(channel), value)).collect()
}

impl Source for PlayedCues {
    fn name(&self) -> &'static str {
        "Cues"
    }

    fn add_to(&self, layers: &mut [PerLayer<f32>], moment: &Moment) {
        let near = self.cues.at(moment.audio_s).rev().take(MOST_AT_ONCE);
        let shown: ArrayVec<_, MOST_AT_ONCE> =
            near.map(|played| (played, played.cue.presence(moment.audio_s))).collect();
        if shown.is_empty() {
            return;
        }
        if self.is_over_an_expression {
            let presence: f32 = shown.iter().map(|(_, presence)| presence).sum();
            for channel in &mut *layers {
                channel[Layer::Emotion] *= (1.0 - presence).max(0.0);
            }
        }
        for (place, &index) in self.indices.iter().enumerate() {
            let mut covered = 0.0;
            let mut added = 0.0;
            for &(played, presence) in &shown {
                let Some(value) = played.values[place] else { continue };
                // Cues that overlap share only the channels that both name. One that follows another takes all.
                let rivals = shown
                    .iter()
                    .filter(|(other, _)| other.values[place].is_some() || !other.cue.overlaps(&played.cue));
                let share = presence / rivals.map(|(_, presence)| presence).sum::<f32>().max(1.0);
                covered += share;
                added += value * share * played.cue.strength as f32;
            }
            let under = layers[index][Layer::Emotion];
            layers[index][Layer::Emotion] = if self.is_over_an_expression {
                under + added
            } else {
                let cued = under * (1.0 - covered).max(0.0) + added;
                // A cue may lower the lids, but never holds them open through a blink.
                let is_blink =
                    index == Arkit::EyeBlinkLeft as usize || index == Arkit::EyeBlinkRight as usize;
                if is_blink { cued.max(under) } else { cued }
            };
        }
    }
}
