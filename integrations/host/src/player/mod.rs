//! One character's player, as every host offers it.

mod frames;
mod setup;
mod turns;

use std::sync::Arc;

use mouthpiece_runtime::engine::rig::{Bindings, Rig};
use mouthpiece_runtime::engine::{LipSync, LiveFeed, PlayableLine, Preset};
use mouthpiece_runtime::track::Viseme;

use crate::Error;
#[cfg(feature = "listener")]
use crate::ear::Ear;
use crate::monitor::Monitor;
use crate::posed::Posed;
use crate::progress::Progress;

/// How long a line's keys and layers take to go when its sound is cut off.
const CUT_OFF_S: f64 = 0.15;
/// A line that was played out holds its last expression for this long.
const LINGER_S: f64 = 0.5;
/// It then takes this long to go.
const LET_GO_S: f64 = 0.6;

/// A mouth shape that lasts until the next one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimedViseme<'a> {
    /// From the start of the turn's audio.
    pub start_s: f64,
    /// The shape.
    pub viseme: Viseme,
    /// How strongly it is made, 0–1.
    pub weight: f32,
    /// Its sound in ARPAbet, which refines the motion. It may be empty.
    pub phone: &'a str,
}

/// Plays lines, viseme events or bare audio on a face. All times are in seconds.
pub struct Player {
    lip_sync: LipSync,
    /// The name or the text that the preset was set from, for the monitor.
    preset: String,
    face: Option<(Arc<Rig>, Bindings)>,
    can_talk: bool,
    seed: u32,
    /// How long until a line that has ended is dropped.
    lingers_s: Option<f64>,
    /// The host's time at the last update.
    now_s: Option<f64>,
    posed: Posed,
    stage: Stage,
    monitor: Option<Monitor>,
}

enum Stage {
    Unused,
    Speaking(Box<Turn>),
    /// Pieces that were still on their way when the turn ended are dropped.
    Ended,
}

struct Turn {
    /// All of it so far, to take up again after a stall.
    line: PlayableLine,
    /// Whether it came from a line file, and so may have layers and keys that hold the mouth open.
    is_from_file: bool,
    /// Only for a voice that is heard as it is spoken, which has no playback position.
    live: Option<LiveFeed>,
    /// How much of a live voice has been heard. When that stands still, the voice has stalled.
    heard_s: f64,
    progress: Progress,
    is_paused: bool,
    #[cfg(feature = "listener")]
    ear: Option<Ear>,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            lip_sync: LipSync::new(Preset::natural()).expect("a test reads every shipped preset"),
            preset: "natural".into(),
            face: None,
            can_talk: false,
            seed: 0,
            lingers_s: None,
            now_s: None,
            posed: Posed::default(),
            stage: Stage::Unused,
            monitor: None,
        }
    }
}

impl Stage {
    /// `None` after a turn, which is no fault of the caller's.
    fn turn(&mut self) -> Result<Option<&mut Turn>, Error> {
        match self {
            Self::Unused => Err(Error::OutOfOrder("no turn has begun")),
            Self::Speaking(turn) => Ok(Some(turn)),
            Self::Ended => Ok(None),
        }
    }
}
