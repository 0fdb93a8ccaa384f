//! Which way a character faces and in what mood.

use serde::{Deserialize, Serialize};

use super::{Kit, Layout};
use crate::channel::fold;
use crate::engine::{Inputs, LayerSource};
use crate::face::Character;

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
            "neutral" | "thinking" => Some(Self::Neutral),
            "smile" | "happy" | "excited" | "laughing" => Some(Self::Smile),
            "down" | "sad" | "angry" | "disgusted" => Some(Self::Down),
            "surprised" | "afraid" => Some(Self::Surprised),
            _ => None,
        }
    }

    /// The family of the emotion at a time, unless that is too faint to draw.
    fn of_emotion(inputs: &Inputs, audio_s: f64) -> Option<Self> {
        let (expression, strength) = match (inputs.cues.emotion_at(audio_s), &inputs.emotion.source) {
            (Some(cue), _) => (cue.expression, cue.strength as f32),
            (None, LayerSource::Expression(expression)) => (*expression, inputs.emotion.strength),
            _ => return None,
        };
        Self::from_name(expression.name()).filter(|_| strength >= 0.35)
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

impl Kit {
    /// What was recorded for a pose, or else what its name says.
    pub fn facing(&self, layout: &Layout, pose: usize) -> Option<Orientation> {
        layout.facing.get(&self.poses[pose].path).copied().or(self.poses[pose].named_facing)
    }

    /// `mood` is the family to use if the character has not chosen one.
    pub fn stance(&self, layout: &Layout, character: &Character, mood: Option<Family>) -> Stance {
        let family = character.family.or(mood);
        let chosen = character.pose.as_deref().and_then(|name| self.find_pose(name).ok());
        let wanted = character.orientation.unwrap_or_else(|| self.usual_orientation(layout));
        let pose = chosen.or_else(|| self.best_pose(layout, wanted, family.unwrap_or(Family::Neutral)));
        Stance {
            pose,
            orientation: pose.map_or(Some(wanted), |pose| self.facing(layout, pose)),
            family: family.or(pose.and_then(|pose| self.poses[pose].named_family)).unwrap_or(Family::Neutral),
        }
    }

    /// The stance at a time in a line, which follows its emotion and pose lanes.
    pub fn stance_at(&self, layout: &Layout, character: &Character, inputs: &Inputs, audio_s: f64) -> Stance {
        let turned = inputs
            .cues
            .pose_at(audio_s)
            .map(|pose| Character { pose: Some(pose.to_string()), ..character.clone() });
        self.stance(layout, turned.as_ref().unwrap_or(character), Family::of_emotion(inputs, audio_s))
    }

    fn usual_orientation(&self, layout: &Layout) -> Orientation {
        let drawn = (0..self.poses.len()).filter_map(|pose| self.facing(layout, pose));
        drawn
            .chain(self.mouths.keys().map(|&(orientation, _)| orientation))
            .min()
            .unwrap_or(Orientation::Front)
    }

    /// Art drawn for the family comes first, then plain art, and of those an anchored pose.
    fn best_pose(&self, layout: &Layout, orientation: Orientation, family: Family) -> Option<usize> {
        let facing = (0..self.poses.len()).filter(|&pose| self.facing(layout, pose) == Some(orientation));
        facing.min_by_key(|&index| {
            let pose = &self.poses[index];
            let mood = pose.named_family.unwrap_or(Family::Neutral);
            let is_plain = ["front", "idle", "neutral", "head"].contains(&pose.stem());
            (mood != family, mood != Family::Neutral, layout.anchor(&pose.path).is_none(), !is_plain)
        })
    }

    /// What the user should know about a stance: that it has no mouth, or only a guessed place for it.
    pub fn problem(&self, layout: &Layout, stance: Stance) -> Option<String> {
        let Some(pose) = stance.pose.map(|pose| &self.poses[pose]) else { return self.why_no_mouth(stance) };
        match self.why_no_mouth(stance) {
            Some(why) => Some(format!("{why}, so the body bobs to the voice")),
            None if layout.anchor(&pose.path).is_none() => {
                Some(format!("{} has no anchor, so its mouth's place is a guess", pose.path))
            }
            None => None,
        }
    }

    /// Why a stance has no mouth at all, in which case the body moves instead.
    pub fn why_no_mouth(&self, stance: Stance) -> Option<String> {
        match stance.orientation {
            None => Some("nothing says which way this pose faces".into()),
            Some(Orientation::Back) => Some("a character seen from the back has no mouth".into()),
            Some(_) if self.mouths.is_empty() => Some("this character has no mouth tiles".into()),
            Some(orientation) if self.mouths_for(stance).next().is_none() => {
                Some(format!("no mouths are drawn for {}", orientation.name()))
            }
            Some(_) => None,
        }
    }
}
