//! The settings of acting. They do nothing until it is switched on.

use serde::{Deserialize, Serialize};

use super::field::settings;

settings! {
    /// What the face does besides speaking. A part at 0 leaves its channels alone.
    pub struct ActingSettings {
        /// Adds blinks, gaze, brows and head movement that follow the speech, and keeps a silent face alive.
        enabled: bool = false, "Act";
        /// How often the eyes blink. At 0 the lids are left to other animation.
        blinks: f64 = 1.0, "Blinks", "×", 0.0..=2.0, 0.0..=3.0;
        /// How far the eyes wander and look away. At 0 the gaze is left to other animation.
        gaze: f64 = 1.0, "Gaze", "×", 0.0..=2.0, 0.0..=3.0;
        /// How far the brows move on accents and questions, and how much an expression swells and eases. At 0 the brows are left to other animation.
        brows: f64 = 1.0, "Brows", "×", 0.0..=2.0, 0.0..=3.0;
        /// How deeply the head nods on accents and stressed syllables.
        nods: f64 = 1.0, "Nods", "×", 0.0..=2.0, 0.0..=3.0;
        /// How far the head turns and tilts from phrase to phrase. With this and the nods at 0, the head is left to other animation.
        head: f64 = 1.0, "Head shifts", "×", 0.0..=2.0, 0.0..=3.0;
        /// How clearly a breath shows before a long phrase.
        breath: f64 = 1.0, "Breath", "×", 0.0..=2.0, 0.0..=3.0;
        /// How unlike the two brows are, and how far the mouth strays to one side.
        asymmetry: f64 = 1.0, "Asymmetry", "×", 0.0..=2.0, 0.0..=3.0;
    }
    nested {
        /// The character's temperament. A line may choose another.
        style: ActingStyle,
    }
}

/// A temperament.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActingStyle {
    /// As a typical speaker.
    #[default]
    Natural,
    /// Slow and small.
    Calm,
    /// Large and quick.
    Lively,
    /// Restless eyes.
    Nervous,
    /// A steady stare.
    Stern,
}

impl ActingStyle {
    /// All of them, as menus list them.
    pub const ALL: [Self; 5] = [Self::Natural, Self::Calm, Self::Lively, Self::Nervous, Self::Stern];

    /// The spelling in files and on the command line.
    pub fn name(self) -> &'static str {
        ["natural", "calm", "lively", "nervous", "stern"][self as usize]
    }

    /// Reads a name in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|style| style.name().eq_ignore_ascii_case(name))
    }

    /// What it looks like, in plain words.
    pub fn help(self) -> &'static str {
        match self {
            Self::Natural => "Moves as much as a typical speaker",
            Self::Calm => "Fewer, slower blinks and a quiet head",
            Self::Lively => "Large nods, busy brows and a head that moves freely",
            Self::Nervous => "Quick blinks, and eyes that dart and often look down",
            Self::Stern => "A steady stare, firm nods and brows that seldom lift",
        }
    }
}
