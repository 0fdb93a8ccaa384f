//! How a preset's settings reach a rig, and which of them it has nothing to show with.

use super::binding::Binding;
use super::skeleton::BoneRole;
use crate::channel::Arkit::{JawOpen, MouthClose};
use crate::channel::Channel;
use crate::engine::motion::MouthPart;
use crate::engine::preset::{Articulation, Preset};
use crate::track::Viseme;

/// A viseme shape moves jaw and lips at once, so it takes each strength by how much of it that part makes.
pub(super) fn viseme_strength(viseme: Viseme, preset: &Preset) -> f32 {
    let jaw_share = match viseme {
        Viseme::Aa => 1.0,
        Viseme::Kk => 0.8,
        Viseme::E | Viseme::DD | Viseme::Nn => 0.6,
        Viseme::Oh | Viseme::Ih => 0.5,
        Viseme::TH => 0.4,
        Viseme::CH | Viseme::SS | Viseme::RR | Viseme::Ou => 0.2,
        Viseme::Sil | Viseme::PP | Viseme::FF => 0.0,
    };
    let Articulation { jaw_strength, lip_strength, .. } = preset.articulation;
    let strength = lip_strength + (jaw_strength - lip_strength) * jaw_share;
    // A value that the pose table gives has had the lip strength already.
    let is_posed = preset.poses[viseme].contains_key(&Channel::Viseme(viseme));
    (if is_posed && lip_strength > 0.0 { strength / lip_strength } else { strength }) as f32
}

impl Binding {
    /// Whether speech moves anything on the rig under a preset.
    pub fn talks(&self, preset: &Preset) -> bool {
        MouthPart::ALL.into_iter().any(|part| self.moves_part(part, preset))
    }

    /// Why a setting of speech, by its key in a preset, changes nothing on a rig that talks.
    pub fn why_unchanged_by(&self, key: &str, preset: &Preset) -> Option<&'static str> {
        let moves = |part| self.moves_part(part, preset);
        let moves_lips = || [MouthPart::Lips, MouthPart::Corners, MouthPart::Tongue].into_iter().any(moves);
        match key {
            "jaw_strength" if !moves(MouthPart::Jaw) => Some("it has nothing that opens the jaw"),
            "lip_strength" if !moves_lips() => Some("it only opens and shuts, with no shapes for the lips"),
            "anticipation_ms" | "carry_over_ms" if !moves(MouthPart::Corners) => {
                Some("it has no shapes that round or spread the lips")
            }
            "limit_mouth_close" if !self.speaks_through(&MouthClose.into()) => {
                Some("it does not talk with a mouthClose shape, so its lips cannot cross")
            }
            _ => None,
        }
    }

    /// Whether a channel changes the rig: by its own shapes and bones, by stand-ins, by shutting its jaw
    /// or by turning it whole.
    pub fn follows(&self, channel: &Channel) -> bool {
        self.shows(channel)
            || *channel == MouthClose.into() && self.speaks_through(&JawOpen.into())
            || self.turns_whole() && BoneRole::Head.channels().contains(channel)
    }

    /// A viseme's shape moves every part.
    fn moves_part(&self, part: MouthPart, preset: &Preset) -> bool {
        let is_spoken = |channel: &Channel| self.speaks_through(channel);
        let mut posed = preset.poses.iter().flat_map(|(_, pose)| pose.keys());
        Viseme::ALL[1..].iter().any(|&viseme| is_spoken(&Channel::Viseme(viseme)))
            || posed.any(|channel| MouthPart::of(channel) == Some(part) && is_spoken(channel))
    }
}
