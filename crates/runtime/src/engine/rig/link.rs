//! How a channel is tied to one of a rig's shapes or expressions.

use serde::{Deserialize, Serialize};

/// Which of a rig's two kinds of mouth shape speech moves. Moving both would double it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Drive {
    /// The pose table's channels.
    Arkit,
    /// One shape for each viseme.
    Visemes,
}

impl Drive {
    /// Its name in the window.
    pub fn name(self) -> &'static str {
        match self {
            Self::Arkit => "ARKit shapes",
            Self::Visemes => "viseme shapes",
        }
    }
}

/// Why a channel moves a control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The control's name means that channel.
    Name,
    /// The user said so.
    Hand,
    /// The nearest thing that the rig has to a channel that it lacks.
    StandIn,
}

/// How a control follows its channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Response {
    /// In proportion.
    Whole,
    /// It takes all but speech, because other shapes do the talking.
    WithoutSpeech,
    /// Not at all, because another kind of shape or a bone makes that movement.
    Idle,
    /// As one of the sizes of an open mouth, which take over from each other as `jawOpen` grows.
    Size {
        /// From 0 for the smallest.
        rank: u8,
        /// How many sizes there are.
        count: u8,
    },
}

/// One thing that a channel moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// An index into [`super::Rig::controls`].
    pub control: usize,
    /// An index into [`super::Rig::meshes`]. An expression that only changes materials has none.
    pub mesh: Option<usize>,
    /// Scales the channel's value.
    pub gain: f32,
    /// Why it is there.
    pub origin: Origin,
    /// How it follows.
    pub response: Response,
}

impl Link {
    pub(super) fn new(control: usize, mesh: Option<usize>, origin: Origin) -> Self {
        Self { control, mesh, gain: 1.0, origin, response: Response::Whole }
    }

    pub(super) fn standing_in(&self, gain: f32) -> Self {
        Self { gain: self.gain * gain, origin: Origin::StandIn, ..*self }
    }
}
