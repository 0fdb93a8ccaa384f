//! The things on a face that can move, and the ways that their names are spelled.

mod arkit;
mod kind;
mod rotation;
mod spelling;
mod turn;

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;

pub use arkit::Arkit;
pub use kind::ChannelKind;
pub use rotation::Rotation;
pub use spelling::{Fit, channel_of_shape, fold, words};
pub(crate) use spelling::{Meaning, meanings};
pub use turn::{Side, Turn};

use crate::track::Viseme;

/// Channel values that together make one shape.
pub type Pose = BTreeMap<Channel, f32>;

/// A pose in which each sided channel stands for both sides.
pub(crate) fn symmetric_pose(values: &[(Arkit, f32)]) -> Pose {
    let mut pose = Pose::new();
    for &(arkit, value) in values {
        pose.insert(arkit.into(), value);
        pose.extend(arkit.twin().map(|twin| (twin.into(), value)));
    }
    pose
}

/// One animatable value. The set is open: a name that we do not know is a rig's own shape.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Channel {
    /// One of Apple's 52 shapes.
    Arkit(Arkit),
    /// A whole viseme as one shape, as Oculus-style rigs have them.
    Viseme(Viseme),
    /// A turn of the head or an eye.
    Rotation(Rotation),
    /// A rig's own shape, by its name.
    Own(SmolStr),
}

impl Channel {
    /// How many [`Self::standard`] gives.
    pub const STANDARD_COUNT: usize = Arkit::COUNT + Viseme::COUNT;
    /// How many [`Self::built_in`] gives.
    pub const BUILT_IN_COUNT: usize = Self::STANDARD_COUNT + Rotation::COUNT;

    /// The standard shapes: the ARKit channels and then the visemes.
    pub fn standard() -> impl Iterator<Item = Self> {
        Arkit::ALL.map(Self::Arkit).into_iter().chain(Viseme::ALL.map(Self::Viseme))
    }

    /// The standard shapes and then the rotations. Every frame starts with these.
    pub fn built_in() -> impl Iterator<Item = Self> {
        Self::standard().chain(Rotation::ALL.map(Self::Rotation))
    }

    /// Its place among [`Self::built_in`].
    #[inline]
    pub fn built_in_index(&self) -> Option<usize> {
        match self {
            Self::Arkit(arkit) => Some(*arkit as usize),
            Self::Viseme(viseme) => Some(Arkit::COUNT + *viseme as usize),
            Self::Rotation(rotation) => Some(rotation.index()),
            Self::Own(_) => None,
        }
    }

    /// Recognises the built-in channels in their common spellings.
    pub fn from_name(name: &str) -> Self {
        spelling::recognise(name).unwrap_or_else(|| Self::Own(name.into()))
    }

    /// ARKit and the visemes define no negative weights. What a rig's own shape allows is up to its author.
    #[inline]
    pub fn kind(&self) -> ChannelKind {
        match self {
            Self::Arkit(_) | Self::Viseme(_) => ChannelKind::Weight,
            Self::Rotation(_) => ChannelKind::Angle,
            Self::Own(_) => ChannelKind::Signed,
        }
    }

    /// The same movement on the other side of the face.
    pub fn twin(&self) -> Option<Self> {
        match self {
            Self::Arkit(arkit) => arkit.twin().map(Self::Arkit),
            _ => None,
        }
    }

    /// Whether it is one of the ARKit channels that a viseme shape already includes.
    pub(crate) fn shapes_the_mouth(&self) -> bool {
        let Self::Arkit(arkit) = self else { return false };
        (Arkit::JawForward..=Arkit::MouthUpperUpRight).contains(arkit) || *arkit == Arkit::TongueOut
    }

    /// `mouthClose` cancels `jawOpen`, so the two go together.
    pub(crate) fn moves_with_the_jaw(&self) -> bool {
        match self {
            Self::Arkit(arkit) => (Arkit::JawForward..=Arkit::MouthClose).contains(arkit),
            Self::Own(name) => fold(name).contains("jaw"),
            Self::Viseme(_) | Self::Rotation(_) => false,
        }
    }
}

impl Rotation {
    /// Its place among [`Channel::built_in`], and so in every frame.
    pub fn index(self) -> usize {
        Channel::STANDARD_COUNT + self as usize
    }
}

impl From<Arkit> for Channel {
    fn from(arkit: Arkit) -> Self {
        Self::Arkit(arkit)
    }
}

impl From<Rotation> for Channel {
    fn from(rotation: Rotation) -> Self {
        Self::Rotation(rotation)
    }
}

impl std::fmt::Display for Channel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Arkit(arkit) => f.write_str(arkit.name()),
            Self::Viseme(viseme) => write!(f, "viseme_{viseme}"),
            Self::Rotation(rotation) => f.write_str(rotation.name()),
            Self::Own(name) => f.write_str(name),
        }
    }
}

impl Serialize for Channel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Channel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|name| Self::from_name(&name))
    }
}
