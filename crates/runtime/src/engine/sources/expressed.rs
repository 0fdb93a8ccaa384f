//! An expression that a host asks for as it plays. It fades on the host's time, over the line's emotion.

use std::sync::Arc;

use super::{Moment, Source};
use crate::channel::Pose;
use crate::engine::acting::Mood;
use crate::engine::channels::Channels;
use crate::engine::curves::smoothstep;
use crate::engine::layer::{Layer, PerLayer};

/// A fade from what showed to what was last asked for.
#[derive(Clone, Debug, Default)]
pub(in crate::engine) struct Expressing {
    /// From and to, at their strengths.
    poses: [Pose; 2],
    /// How much of the line's own emotion each of them hides.
    covers: [f32; 2],
    fade_s: f64,
    elapsed_s: f64,
}

impl Expressing {
    /// At a strength of 0 it goes back to the line's own emotion.
    pub fn towards(&self, pose: &Pose, strength: f32, fade_s: f64) -> Self {
        let share = self.share();
        let mut shown = Pose::new();
        for (pose, share) in self.poses.iter().zip([1.0 - share, share]) {
            for (channel, value) in pose {
                *shown.entry(channel.clone()).or_default() += value * share;
            }
        }
        let mut wanted = pose.clone();
        for value in wanted.values_mut() {
            *value *= strength;
        }
        Self {
            poses: [shown, wanted],
            covers: [between(self.covers, share), f32::from(strength > 0.0)],
            fade_s,
            elapsed_s: 0.0,
        }
    }

    pub fn pass_time(&mut self, elapsed_s: f64) {
        self.elapsed_s += elapsed_s;
    }

    /// How far the fade has come.
    pub fn share(&self) -> f32 {
        if self.elapsed_s < self.fade_s { smoothstep(self.elapsed_s / self.fade_s) } else { 1.0 }
    }

    pub fn mood(&self) -> Option<Mood> {
        (self.covers[1] > 0.0).then(|| Mood::of(&self.poses[1]))
    }

    pub fn source(&self, channels: &mut Channels) -> Arc<dyn Source> {
        let values = self.poses.each_ref().map(|pose| {
            pose.iter().map(|(channel, &value)| (channels.drive(channel), value)).collect::<Vec<_>>()
        });
        Arc::new(Expressed { values, covers: self.covers })
    }
}

fn between([from, to]: [f32; 2], share: f32) -> f32 {
    from + (to - from) * share
}

struct Expressed {
    /// From and to: channel indices, and their values.
    values: [Vec<(usize, f32)>; 2],
    covers: [f32; 2],
}

impl Source for Expressed {
    fn name(&self) -> &'static str {
        "Host's expression"
    }

    fn add_to(&self, layers: &mut [PerLayer<f32>], moment: &Moment) {
        let share = moment.expressed;
        let kept = 1.0 - between(self.covers, share);
        for channel in &mut *layers {
            channel[Layer::Emotion] *= kept;
        }
        for (values, share) in self.values.iter().zip([1.0 - share, share]) {
            for &(index, value) in values {
                layers[index][Layer::Emotion] += value * share;
            }
        }
    }
}
