//! Telling which channel a name means.
//!
//! A channel's own name, in a common spelling, means it in any file. On a rig, other names are guessed at
//! by the movements that they describe and the sounds that they spell.

mod movements;
mod notation;
mod sounds;
mod words;

use std::collections::HashMap;
use std::sync::LazyLock;

use words::Phrase;
pub use words::{fold, words};

use super::{Arkit, Channel, Rotation};
use crate::track::Viseme;

/// How well a rig's shape fits a channel. The least is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    is_numbered: bool,
    rank: u8,
    /// Whether it makes only one side or quarter of the movement, so that others join it.
    pub is_part: bool,
}

impl Fit {
    /// A shape into which a jaw bone's turn was merged. It comes before the shape without it.
    pub const MERGED: Self = Self { is_numbered: false, rank: 0, is_part: false };
    /// The channel's own name, in some rig's spelling.
    pub const EXACT: Self = Self { rank: 1, ..Self::MERGED };

    fn guessed(doubt: u8) -> Self {
        Self { rank: 2 + doubt, ..Self::EXACT }
    }
}

/// What a rig's shape does, going by its name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Meaning {
    Channel(Channel),
    /// A movement of both sides at once, such as `blink`.
    Both([Arkit; 2]),
    /// One size of an open mouth, from 0 for the smallest.
    Size(u8),
}

/// Oculus, VRChat and VRoid.
const VISEME_PREFIXES: [&str; 4] = ["viseme", "vrcv", "v", "fclmth"];

static BY_FOLDED_NAME: LazyLock<HashMap<String, Channel>> = LazyLock::new(|| {
    let mut names = HashMap::new();
    for arkit in Arkit::ALL {
        names.insert(fold(arkit.name()), arkit.into());
        names.insert(fold(&arkit.name().replace("Left", "L").replace("Right", "R")), arkit.into());
    }
    let short = [("I", Viseme::Ih), ("O", Viseme::Oh), ("U", Viseme::Ou), ("ee", Viseme::E)];
    for (name, viseme) in Viseme::ALL.map(|viseme| (viseme.name(), viseme)).into_iter().chain(short) {
        for prefix in VISEME_PREFIXES {
            names.insert(fold(&format!("{prefix}{name}")), Channel::Viseme(viseme));
        }
    }
    names.insert(fold("Fcl_MTH_A"), Channel::Viseme(Viseme::Aa));
    names
});

/// A name folded, whole and then without what exporters put before it: a deformer
/// (`blendShape1.`), a namespace, or a serial number (`A25_`, `AK_01_`).
fn stems(name: &str) -> impl Iterator<Item = String> {
    let tails = name.rmatch_indices(['.', ':', '|']).take(2).map(|(at, _)| &name[at + 1..]);
    [name].into_iter().chain(tails).map(|tail| {
        let folded = fold(tail);
        let after_number = |prefix: &str| {
            let numbered = folded.strip_prefix(prefix)?;
            let rest = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
            (numbered.len() - rest.len() == 2).then_some(rest)
        };
        match after_number("aavi") {
            Some(viseme) => format!("viseme{viseme}"),
            None => (after_number("a").or_else(|| after_number("ak")))
                .or_else(|| folded.strip_prefix("ctrlexpressions"))
                .or_else(|| folded.find("fcl").map(|at| &folded[at..]))
                .unwrap_or(&folded)
                .to_owned(),
        }
    })
}

fn exact_shape(name: &str) -> Option<Channel> {
    stems(name).find_map(|stem| BY_FOLDED_NAME.get(&stem).cloned())
}

pub(super) fn recognise(name: &str) -> Option<Channel> {
    let rotation =
        |stem: String| Rotation::ALL.into_iter().find(|rotation| rotation.name().eq_ignore_ascii_case(&stem));
    exact_shape(name).or_else(|| stems(name).find_map(rotation).map(Channel::Rotation))
}

/// For each of a rig's names, which are sorted, all that it means beside the others.
pub(crate) fn meanings(names: &[&str]) -> Vec<Vec<(Meaning, Fit)>> {
    let plain: Vec<_> = names.iter().map(|name| notation::in_plain_words(name, names)).collect();
    let exact: Vec<_> =
        names.iter().zip(&plain).map(|(name, plain)| exact_shape(name).filter(|_| name == plain)).collect();
    let phrases: Vec<_> = plain.iter().map(|name| Phrase::new(name)).collect();
    let mut meanings = vec![Vec::new(); names.len()];

    let may_be_sounds =
        phrases.iter().enumerate().filter(|&(name, _)| !matches!(exact[name], Some(Channel::Arkit(_))));
    for (name, viseme, fit) in sounds::visemes(may_be_sounds) {
        meanings[name].push((Meaning::Channel(Channel::Viseme(viseme)), fit));
    }
    let mut sizes = Vec::new();
    for (name, phrase) in phrases.iter().enumerate() {
        if let Some(channel) = &exact[name] {
            meanings[name] = vec![(Meaning::Channel(channel.clone()), Fit::EXACT)];
        } else if meanings[name].is_empty() {
            meanings[name].extend(movements::meaning(phrase));
            sizes.extend(movements::size(phrase).map(|size| (name, size)));
        }
    }
    let has_a_middle = sizes.len() > 1 && sizes.iter().any(|(_, size)| size.rank == 1);
    for (name, size) in sizes.into_iter().filter(|(_, size)| size.opens || has_a_middle) {
        meanings[name] = vec![(Meaning::Size(size.rank), Fit::guessed(u8::from(!size.opens)))];
    }
    meanings
}

/// The channel that a shape stands for, going by its name alone.
pub fn channel_of_shape(name: &str) -> Option<(Channel, Fit)> {
    meanings(&[name]).into_iter().flatten().find_map(|(meaning, fit)| match meaning {
        Meaning::Channel(channel) => Some((channel, fit)),
        Meaning::Size(_) => Some((Arkit::JawOpen.into(), fit)),
        Meaning::Both(_) => None,
    })
}

#[cfg(test)]
mod tests {
    use super::Arkit::*;
    use super::*;

    #[test]
    fn common_spellings_name_one_channel() {
        for name in [
            "mouthSmileLeft",
            "MouthSmileLeft",
            "mouthSmile_L",
            "mouthSmile.L",
            "Mouth_Smile_L",
            "A38_Mouth_Smile_Left",
            "AK_44_MouthSmileLeft",
            "blendShapes.MouthSmileLeft",
        ] {
            assert_eq!(Channel::from_name(name), Arkit::MouthSmileLeft.into(), "{name}");
        }
        assert_eq!(Channel::from_name("CTRL_expressions_jawOpen"), JawOpen.into());
        for name in
            ["viseme_U", "vrc.v_ou", "blendShape10.vrc_v_OU", "AA_VI_14_U", "Face.M_F00_000_00_Fcl_MTH_U"]
        {
            assert_eq!(Channel::from_name(name), Channel::Viseme(Viseme::Ou), "{name}");
        }
        assert_eq!(Channel::from_name("blendShapes.HeadRoll"), Rotation::HeadRoll.into());
        assert_eq!(Channel::from_name("Ear_Wiggle"), Channel::Own("Ear_Wiggle".into()));
    }

    #[test]
    fn parts_and_bare_vowels_count_only_on_a_rig() {
        for (name, channel) in [
            ("Mouth_Funnel_Down_R", MouthFunnel.into()),
            ("Mouth_Down_Lower_R", MouthLowerDownRight.into()),
            ("A", Channel::Viseme(Viseme::Aa)),
        ] {
            assert_eq!(channel_of_shape(name).map(|(channel, _)| channel), Some(channel));
            assert_eq!(Channel::from_name(name), Channel::Own(name.into()));
        }
    }

    #[test]
    fn our_own_spelling_reads_back() {
        for channel in Channel::built_in() {
            assert_eq!(Channel::from_name(&channel.to_string()), channel);
        }
    }
}
