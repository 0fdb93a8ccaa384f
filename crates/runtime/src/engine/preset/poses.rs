//! What each viseme does to the face.

use std::collections::{BTreeSet, HashMap};
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::groups::Articulation;
use crate::channel::{Arkit, Channel, Pose, symmetric_pose};
use crate::track::Viseme;

/// A pose for each of the 15 visemes. The default is the documented table.
#[derive(Clone, Debug, PartialEq)]
pub struct PoseTable([Pose; Viseme::COUNT]);

impl Default for PoseTable {
    fn default() -> Self {
        use Arkit::*;
        Self(Viseme::ALL.map(|viseme| {
            symmetric_pose(match viseme {
                Viseme::Sil => &[],
                Viseme::PP => &[(MouthClose, 0.55), (MouthPressLeft, 0.45), (MouthPucker, 0.15)],
                Viseme::FF => &[(JawOpen, 0.12), (MouthLowerDownLeft, 0.55), (MouthFunnel, 0.15)],
                Viseme::TH => &[(JawOpen, 0.18), (MouthStretchLeft, 0.25), (MouthUpperUpLeft, 0.2)],
                Viseme::DD => &[(JawOpen, 0.22), (MouthClose, 0.15)],
                Viseme::Kk => &[(JawOpen, 0.32)],
                Viseme::CH => &[(JawOpen, 0.18), (MouthFunnel, 0.45), (MouthPucker, 0.2)],
                Viseme::SS => &[(JawOpen, 0.08), (MouthStretchLeft, 0.55)],
                Viseme::Nn => &[(JawOpen, 0.14), (MouthClose, 0.2)],
                Viseme::RR => &[(JawOpen, 0.16), (MouthPucker, 0.35), (MouthFunnel, 0.15)],
                Viseme::Aa => &[(JawOpen, 0.72)],
                Viseme::E => &[(JawOpen, 0.38), (MouthStretchLeft, 0.45)],
                Viseme::Ih => &[(JawOpen, 0.28), (MouthStretchLeft, 0.28)],
                Viseme::Oh => &[(JawOpen, 0.48), (MouthFunnel, 0.55), (MouthPucker, 0.25)],
                Viseme::Ou => &[(JawOpen, 0.28), (MouthPucker, 0.72), (MouthFunnel, 0.35)],
            })
        }))
    }
}

impl PoseTable {
    /// Each viseme with its pose.
    pub fn iter(&self) -> impl Iterator<Item = (Viseme, &Pose)> {
        Viseme::ALL.into_iter().zip(&self.0)
    }

    /// Every channel that some pose names.
    pub fn channels(&self) -> BTreeSet<&Channel> {
        self.0.iter().flat_map(Pose::keys).collect()
    }

    pub(in crate::engine) fn with_strengths(&self, articulation: &Articulation) -> Self {
        let mut table = self.clone();
        for (channel, value) in table.0.iter_mut().flatten() {
            *value *= strength(channel, articulation) as f32;
        }
        table
    }

    /// Values within 0–1. A `mouthClose` limit that holds in every pose holds in every blend of them.
    pub(super) fn within_engine_limits(mut self, articulation: &Articulation) -> Self {
        for pose in &mut self.0 {
            for value in pose.values_mut() {
                *value = value.min(1.0);
            }
            let jaw_open = pose.get(&Arkit::JawOpen.into()).copied().unwrap_or(0.0);
            if articulation.limit_mouth_close
                && let Some(close) = pose.get_mut(&Arkit::MouthClose.into())
            {
                *close = close.min(jaw_open);
            }
        }
        self
    }
}

fn strength(channel: &Channel, articulation: &Articulation) -> f64 {
    let is_lips = channel.shapes_the_mouth() || matches!(channel, Channel::Viseme(_) | Channel::Own(_));
    if channel.moves_with_the_jaw() {
        articulation.jaw_strength
    } else if is_lips {
        articulation.lip_strength
    } else {
        1.0
    }
}

impl Index<Viseme> for PoseTable {
    type Output = Pose;

    fn index(&self, viseme: Viseme) -> &Pose {
        &self.0[viseme as usize]
    }
}

impl IndexMut<Viseme> for PoseTable {
    fn index_mut(&mut self, viseme: Viseme) -> &mut Pose {
        &mut self.0[viseme as usize]
    }
}

impl Serialize for PoseTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for PoseTable {
    /// A viseme that is left out keeps its documented pose.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut table = Self::default();
        for (viseme, pose) in HashMap::<Viseme, Pose>::deserialize(deserializer)? {
            table[viseme] = pose;
        }
        Ok(table)
    }
}
