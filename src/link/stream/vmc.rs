//! The VMC protocol: an avatar's expressions by name, and its bones in Unity's axes.

use std::sync::Arc;

use rosc::{OscBundle, OscMessage, OscPacket, OscTime, OscType};

use super::Values;
use crate::channel::Arkit::{self, *};
use crate::channel::Channel;
use crate::engine::MeshPatterns;
use crate::engine::rig::{Binding, Bindings, Bone, BoneRole, Mirror, Rig};
use crate::track::Viseme;

const VOWELS: [(&str, Viseme); 5] =
    [("A", Viseme::Aa), ("I", Viseme::Ih), ("U", Viseme::Ou), ("E", Viseme::E), ("O", Viseme::Oh)];
const LOOKS: [(&str, [Arkit; 2]); 4] = [
    ("LookLeft", [EyeLookOutLeft, EyeLookInRight]),
    ("LookRight", [EyeLookInLeft, EyeLookOutRight]),
    ("LookUp", [EyeLookUpLeft, EyeLookUpRight]),
    ("LookDown", [EyeLookDownLeft, EyeLookDownRight]),
];

#[derive(Clone, Copy)]
pub(super) enum Expressions {
    /// Those that every VRM model has.
    Standard,
    PerfectSync,
}

/// A VRM model's bones, and how Unity's importer mirrors them.
#[derive(Clone)]
pub struct Humanoid {
    pub binding: Arc<Binding>,
    pub mirror: Mirror,
}

/// What the receiver is taken to show.
pub(super) struct Avatar {
    humanoid: Humanoid,
    /// For each role. Until a bone has moved it is not sent, so that a tracker may have it.
    has_moved: [bool; BoneRole::COUNT],
}

impl Default for Avatar {
    fn default() -> Self {
        Self { humanoid: usual_humanoid(), has_moved: [false; BoneRole::COUNT] }
    }
}

/// Receivers set a bone's position along with its rotation, so 0 would sink the head into the chest.
/// These are the usual ones of a VRoid avatar, in metres and in glTF's axes.
fn usual_humanoid() -> Humanoid {
    let bone =
        |role: BoneRole, parent, position| Bone { parent, position, role: Some(role), ..Bone::default() };
    let bones = vec![
        bone(BoneRole::Neck, None, [0.0, 0.12, -0.03]),
        bone(BoneRole::Head, Some(0), [0.0, 0.075, 0.01]),
        bone(BoneRole::LeftEye, Some(1), [0.015, 0.06, 0.02]),
        bone(BoneRole::RightEye, Some(1), [-0.015, 0.06, 0.02]),
    ];
    let rig = Rig { bones, ..Rig::default() };
    let bindings = Bindings { eye_degrees: Some(Binding::FLAT_EYE_DEGREES), ..Bindings::default() };
    Humanoid {
        binding: Binding::new(rig.into(), &bindings, &MeshPatterns::default()).into(),
        mirror: Mirror::X,
    }
}

fn message(address: &str, args: Vec<OscType>) -> OscPacket {
    OscPacket::Message(OscMessage { addr: format!("/VMC/Ext/{address}"), args })
}

fn capitalised(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}

impl Avatar {
    pub fn set_humanoid(&mut self, humanoid: Option<Humanoid>) {
        self.humanoid = humanoid.unwrap_or_else(usual_humanoid);
    }

    pub fn packet(&mut self, expressions: Expressions, values: &Values, time_s: f64) -> Vec<u8> {
        let is_moved = |channel: &Channel| channel.built_in_index().is_some_and(|index| values[index] != 0.0);
        for role in BoneRole::ALL {
            self.has_moved[role as usize] |= role.channels().iter().any(is_moved);
        }
        let mut content = vec![message("OK", vec![1.into()]), message("T", vec![(time_s as f32).into()])];
        content.extend(self.bones(values));
        for (name, weight) in self.expressions(expressions, values) {
            content.push(message("Blend/Val", vec![name.into(), weight.min(1.0).into()]));
        }
        content.push(message("Blend/Apply", Vec::new()));
        let at_once = OscTime { seconds: 0, fractional: 1 };
        crate::link::feed::encode_packet(&OscPacket::Bundle(OscBundle { timetag: at_once, content }))
    }

    fn bones(&self, values: &Values) -> impl Iterator<Item = OscPacket> {
        let Humanoid { binding, mirror } = &self.humanoid;
        let turns = binding.head_and_eye_turns(values).filter(|turn| self.has_moved[turn.role as usize]);
        turns.map(|turn| {
            let position = mirror.position(binding.rig.bones[turn.bone].position);
            let rotation = mirror.rotation(turn.rotation);
            let mut args = vec![capitalised(turn.role.name()).into()];
            args.extend(position.into_iter().chain(rotation).map(OscType::from));
            message("Bone/Pos", args)
        })
    }

    fn expressions(&self, expressions: Expressions, values: &Values) -> Vec<(String, f32)> {
        let arkit = |channel: Arkit| values[channel as usize];
        if let Expressions::PerfectSync = expressions {
            return Arkit::ALL.map(|channel| (capitalised(channel.name()), arkit(channel))).into();
        }
        let mut weights = VOWELS.map(|(name, vowel)| (name, vowel_weight(values, vowel))).to_vec();
        weights.extend([("Blink_L", arkit(EyeBlinkLeft)), ("Blink_R", arkit(EyeBlinkRight))]);
        // An avatar looks with these or with its eye bones, and ignores the other.
        if self.has_moved[BoneRole::LeftEye as usize] {
            weights.extend(LOOKS.map(|(name, [left, right])| (name, 0.5 * (arkit(left) + arkit(right)))));
        }
        weights.into_iter().map(|(name, weight)| (name.to_owned(), weight)).collect()
    }
}

/// Consonants show as a mix of the five vowels.
fn vowel_weight(values: &Values, vowel: Viseme) -> f32 {
    let level = |viseme: Viseme| values[Arkit::COUNT + viseme as usize];
    let consonants =
        Viseme::ALL.into_iter().filter(|&viseme| VOWELS.iter().all(|&(_, vowel)| vowel != viseme));
    let shares = consonants.flat_map(|consonant| {
        let parts = consonant.stand_ins().iter().filter(|&&(part, _)| part == vowel);
        parts.map(move |(_, share)| share * level(consonant))
    });
    level(vowel) + shares.sum::<f32>()
}
