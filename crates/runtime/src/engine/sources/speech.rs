//! Speech: a motion model says how strongly each viseme shows, and the pose table what that looks like.

use std::sync::Arc;

use super::{Moment, Source};
use crate::channel::{Arkit, Channel};
use crate::engine::channels::Channels;
use crate::engine::layer::{Layer, PerLayer};
use crate::engine::motion::{MouthPart, PerPart, Pull};
use crate::engine::preset::Preset;
use crate::track::Viseme;

/// One channel of one pose.
#[derive(Clone, Copy, Debug)]
struct Entry {
    index: u32,
    part: Option<MouthPart>,
    /// At the preset's strengths and intensity.
    value: f32,
}

/// The pose table as it is played.
#[derive(Debug)]
pub(in crate::engine) struct SpeechPoses {
    poses: [Vec<Entry>; Viseme::COUNT],
    /// The indices of all that speech moves.
    driven: Vec<usize>,
    /// Before intensity.
    pub raw_jaw_open: [f32; Viseme::COUNT],
}

impl SpeechPoses {
    /// `channels` must have none driven yet.
    pub fn new(preset: &Preset, channels: &mut Channels) -> Self {
        let table = preset.poses.with_strengths(&preset.articulation);
        let intensity = preset.envelope.intensity as f32;
        let poses = Viseme::ALL.map(|viseme| {
            let mut pose = table[viseme].clone();
            if viseme != Viseme::Sil {
                // A rig's own viseme shapes follow the motion directly, unless the pose says otherwise.
                pose.entry(Channel::Viseme(viseme)).or_insert(1.0);
            }
            let entry = |(channel, value): (&Channel, &f32)| Entry {
                index: channels.drive(channel) as u32,
                part: MouthPart::of(channel),
                value: value * intensity,
            };
            pose.iter().map(entry).collect()
        });
        if preset.articulation.seal_closures {
            channels.drive(&Arkit::MouthClose.into());
        }
        let raw_jaw_open = |viseme| table[viseme].get(&Arkit::JawOpen.into()).copied().unwrap_or(0.0);
        Self { poses, driven: channels.driven().collect(), raw_jaw_open: Viseme::ALL.map(raw_jaw_open) }
    }

    /// What a pull adds to the lip-sync layer of the channel at `index`.
    pub fn given(&self, pull: &Pull, index: usize) -> f32 {
        let of_pose = |viseme: Viseme, levels: PerPart| {
            let entry = self.poses[viseme as usize].iter().find(|entry| entry.index as usize == index);
            entry.map_or(0.0, |entry| entry.value * levels.of(entry.part))
        };
        of_pose(pull.shape, pull.levels) + of_pose(Viseme::Sil, pull.shares.beyond(pull.levels))
    }
}

pub(super) fn source(poses: &Arc<SpeechPoses>, channels: &mut Channels) -> Arc<dyn Source> {
    for &index in &poses.driven {
        channels.drive_index(index);
    }
    poses.clone()
}

impl Source for SpeechPoses {
    fn name(&self) -> &'static str {
        "Speech"
    }

    fn add_to(&self, layers: &mut [PerLayer<f32>], moment: &Moment) {
        for (pose, levels) in self.poses.iter().zip(&moment.levels) {
            let mean = levels.mean();
            if mean == 0.0 {
                continue;
            }
            let PerPart([jaw, lips, corners, tongue]) = *levels;
            let levels = [jaw, lips, corners, tongue, mean];
            for entry in pose {
                let level = levels[entry.part.map_or(MouthPart::ALL.len(), |part| part as usize)];
                layers[entry.index as usize][Layer::LipSync] += entry.value * level;
            }
        }
    }
}
