//! Expressions for the emotion and custom layers: the built-in ones, and the names of a preset's own.

use arrayvec::ArrayString;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::channel::{Arkit, Pose, symmetric_pose};

const LONGEST_NAME_BYTES: usize = 48;

/// The name of an expression that a preset holds. [`Expression::named`] makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExpressionName(ArrayString<LONGEST_NAME_BYTES>);

/// Why a name was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an expression's name is one line of 1 to 48 letters, or fewer outside the English alphabet")]
pub struct ExpressionNameError;

/// A mood that the whole face shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Expression {
    /// No expression.
    #[default]
    Neutral,
    /// A smile.
    Happy,
    /// A wide, open smile.
    Laughing,
    /// Raised inner brows and a frown.
    Sad,
    /// Lowered brows and a tight mouth.
    Angry,
    /// Wide eyes and a dropped jaw.
    Surprised,
    /// Wide eyes and a stretched mouth.
    Afraid,
    /// A sneer.
    Disgusted,
    /// A look up and aside.
    Thinking,
    /// One of a preset's own. It shows nothing under a preset that lacks it.
    Own(ExpressionName),
}

impl Expression {
    /// The built-in ones, as menus list them.
    pub const ALL: [Self; 9] = [
        Self::Neutral,
        Self::Happy,
        Self::Laughing,
        Self::Sad,
        Self::Angry,
        Self::Surprised,
        Self::Afraid,
        Self::Disgusted,
        Self::Thinking,
    ];

    /// The spelling in files and on the command line.
    pub fn name(&self) -> &str {
        match self {
            Self::Neutral => "neutral",
            Self::Happy => "happy",
            Self::Laughing => "laughing",
            Self::Sad => "sad",
            Self::Angry => "angry",
            Self::Surprised => "surprised",
            Self::Afraid => "afraid",
            Self::Disgusted => "disgusted",
            Self::Thinking => "thinking",
            Self::Own(name) => &name.0,
        }
    }

    /// Reads a built-in expression's name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|expression| expression.is_named(name))
    }

    /// The built-in expression of that name, or else one of a preset's own.
    pub fn named(name: &str) -> Result<Self, ExpressionNameError> {
        let name = name.trim();
        if name.is_empty() || name.contains(char::is_control) {
            return Err(ExpressionNameError);
        }
        let own = ArrayString::from(name).map_err(|_| ExpressionNameError)?;
        Ok(Self::from_name(name).unwrap_or(Self::Own(ExpressionName(own))))
    }

    /// Whether it has a name, in any letter case.
    pub fn is_named(&self, name: &str) -> bool {
        self.name().chars().flat_map(char::to_lowercase).eq(name.trim().chars().flat_map(char::to_lowercase))
    }

    /// A built-in expression at full strength. What a character plays is [`super::Preset::pose_of`].
    pub fn pose(self) -> Pose {
        use Arkit::*;
        let mut pose = symmetric_pose(match self {
            Self::Neutral | Self::Own(_) => &[],
            Self::Happy => &[
                (MouthSmileLeft, 0.8),
                (MouthDimpleLeft, 0.25),
                (CheekSquintLeft, 0.5),
                (EyeSquintLeft, 0.3),
                (BrowOuterUpLeft, 0.2),
            ],
            Self::Laughing => &[
                (JawOpen, 0.4),
                (MouthSmileLeft, 1.0),
                (MouthUpperUpLeft, 0.35),
                (MouthLowerDownLeft, 0.2),
                (CheekSquintLeft, 0.8),
                (EyeSquintLeft, 0.7),
                (BrowInnerUp, 0.3),
            ],
            Self::Sad => &[
                (MouthFrownLeft, 0.7),
                (MouthShrugLower, 0.35),
                (BrowInnerUp, 0.9),
                (BrowDownLeft, 0.15),
                (EyeLookDownLeft, 0.25),
                (EyeBlinkLeft, 0.15),
            ],
            Self::Angry => &[
                (BrowDownLeft, 0.95),
                (EyeSquintLeft, 0.5),
                (NoseSneerLeft, 0.45),
                (MouthFrownLeft, 0.4),
                (MouthPressLeft, 0.3),
                (JawForward, 0.25),
            ],
            Self::Surprised => &[
                (JawOpen, 0.5),
                (MouthFunnel, 0.25),
                (BrowInnerUp, 0.85),
                (BrowOuterUpLeft, 0.9),
                (EyeWideLeft, 0.85),
            ],
            Self::Afraid => &[
                (JawOpen, 0.22),
                (MouthStretchLeft, 0.6),
                (MouthLowerDownLeft, 0.35),
                (MouthFrownLeft, 0.3),
                (BrowInnerUp, 1.0),
                (EyeWideLeft, 0.8),
            ],
            Self::Disgusted => &[
                (NoseSneerLeft, 0.9),
                (MouthUpperUpLeft, 0.55),
                (MouthFrownLeft, 0.45),
                (BrowDownLeft, 0.6),
                (EyeSquintLeft, 0.55),
                (CheekSquintLeft, 0.35),
            ],
            Self::Thinking => &[(EyeLookUpLeft, 0.5), (MouthLeft, 0.35), (MouthPressLeft, 0.3)],
        });
        if self == Self::Thinking {
            let lopsided =
                [(BrowOuterUpLeft, 0.65), (BrowDownRight, 0.4), (EyeLookOutLeft, 0.5), (EyeLookInRight, 0.5)];
            pose.extend(lopsided.map(|(arkit, value)| (arkit.into(), value)));
        }
        pose
    }
}

impl std::fmt::Display for Expression {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Expression {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Expression {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::named(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
