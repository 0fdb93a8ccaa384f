//! Which way a character faces and in what mood.

use serde::{Deserialize, Serialize};

use crate::channel::fold;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Orientation {
    Front,
    ThreeQuarterLeft,
    ThreeQuarterRight,
    SideLeft,
    SideRight,
    Back,
}

impl Orientation {
    pub const ALL: [Self; 6] = [
        Self::Front,
        Self::ThreeQuarterLeft,
        Self::ThreeQuarterRight,
        Self::SideLeft,
        Self::SideRight,
        Self::Back,
    ];

    pub fn name(self) -> &'static str {
        ["front", "three_quarter_left", "three_quarter_right", "side_left", "side_right", "back"]
            [self as usize]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|orientation| fold(orientation.name()) == fold(name))
    }
}

/// The expressions that share one set of mouths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Family {
    Neutral,
    Smile,
    Down,
    Surprised,
}

impl Family {
    pub const ALL: [Self; 4] = [Self::Neutral, Self::Smile, Self::Down, Self::Surprised];

    pub fn name(self) -> &'static str {
        ["neutral", "smile", "down", "surprised"][self as usize]
    }

    /// A family's name, or that of an expression in it.
    pub fn from_name(name: &str) -> Option<Self> {
        match fold(name).as_str() {
            "neutral" | "default" | "normal" | "thinking" => Some(Self::Neutral),
            "smile" | "happy" | "excited" | "laughing" => Some(Self::Smile),
            "down" | "sad" | "angry" | "disgusted" => Some(Self::Down),
            "surprised" | "afraid" => Some(Self::Surprised),
            _ => None,
        }
    }
}

/// All that decides which art and which mouths show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stance {
    /// An index into the kit's poses. Without art the mouth shows alone.
    pub pose: Option<usize>,
    /// `None` when nothing says which way the pose faces.
    pub orientation: Option<Orientation>,
    pub family: Family,
}

impl Stance {
    /// A view of the mouths, with no art under them.
    pub(crate) fn bare(orientation: Orientation, family: Family) -> Self {
        Self { pose: None, orientation: Some(orientation), family }
    }
}
