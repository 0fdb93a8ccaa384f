//! From a track and a preset to channel values, and from those to a rig's shapes.
//!
//! [`Evaluator`] gives the face at any time. [`LipSync`] is the player around it, with turns, a
//! smoothed playback clock and a bound face.

mod acting;
mod channels;
mod clock;
mod compiled;
mod compose;
mod cues;
mod cursor;
mod curves;
mod drawing_cues;
mod ending;
mod evaluator;
mod expression;
mod frame;
mod inputs;
mod keys;
mod layer;
mod line_file;
mod lip_sync;
mod live_feed;
mod motion;
pub mod preset;
mod problems;
mod readouts;
pub mod rig;
mod seal;
mod sources;
mod spans;
mod speech_factor;
mod stages;
mod steps;
mod stored_layer;
mod timeline;

pub use acting::{ActingItem, Action, ClearedSpan, ItemKind, LineActing};
pub use clock::ClockSmoother;
pub use compiled::CompiledPreset;
pub use compose::Mix;
pub use cues::{Cues, EmotionCue, PoseCue};
pub use curves::Curves;
pub use drawing_cues::{DrawingCue, DrawingCues};
pub use evaluator::Evaluator;
pub use expression::{Expression, ExpressionName, ExpressionNameError};
pub use frame::Frame;
pub use inputs::{Inputs, LayerInput, LayerSource, Placement};
pub use keys::{Key, KeyCurve, KeyMode, Keys, KeysError, Tangent};
pub use layer::{Layer, PerLayer};
pub use line_file::{LineFileError, LineRecording, OtherTake, PlayableLine};
pub use lip_sync::LipSync;
pub use live_feed::LiveFeed;
pub use motion::{MouthPart, PerPart, Pull, Role};
pub use preset::patterns::{MeshPatterns, Patterns};
pub use preset::poses::PoseTable;
pub use preset::profile::{BlendMode, Profile, Region, RegionConfig, Regions};
pub use preset::{EngineComponents, Preset};
pub use problems::{Problem, ProblemKind, lost_closures, problems};
pub use readouts::Readouts;
pub use seal::lips_are_closed;
pub use stages::{Contribution, Explanation};
#[doc(hidden)]
pub use stored_layer::{StoredLayer, StoredRow};
