//! A preset in the read-only form that is played.

use std::sync::Arc;

use super::channels::Channels;
use super::motion::Motion;
use super::preset::profile::Profile;
use super::preset::{EngineComponents, Preset, PresetError};
use super::seal::SealShape;
use super::sources::speech::SpeechPoses;

/// A preset that was checked and prepared once. Its clones share it, also between threads, so any
/// number of characters can play it.
#[derive(Clone, Debug)]
pub struct CompiledPreset(pub(super) Arc<Compiled>);

#[derive(Debug)]
pub(super) struct Compiled {
    /// As it was written.
    pub preset: Preset,
    /// The fallback, if none is played.
    pub profile: Profile,
    /// The built-in channels and those of the poses. The ones that speech moves are driven.
    pub channels: Channels,
    pub poses: Arc<SpeechPoses>,
    /// At rest; each evaluator plays a copy.
    pub motion: Motion,
    pub seal: Option<SealShape>,
    pub limits_mouth_close: bool,
    pub ends_at_rest: bool,
    /// Whether speech overwrites its channels, in place of sharing them with other layers.
    pub speech_overwrites: bool,
    pub sync_offset_s: f64,
    pub look_ahead_s: f64,
    pub max_hold_s: f64,
    /// How long before a phrase the other layers give way, so that they do not add to a mouth that is getting ready.
    pub speech_lead_s: f64,
}

impl CompiledPreset {
    /// Fails if a value is out of range.
    pub fn new(preset: Preset) -> Result<Self, PresetError> {
        preset.check()?;
        Ok(Self::of_checked(preset))
    }

    /// `preset` must pass [`Preset::check`], as any that was read from JSON does.
    pub fn of_checked(preset: Preset) -> Self {
        let played = preset.as_played();
        let profile = played.composition.clone().unwrap_or_else(Profile::fallback);
        let mut channels = Channels::new(&profile.patterns);
        let poses = SpeechPoses::new(&played, &mut channels);
        let prepares = played.motion.enabled && !preset.engine_compatible;
        Self(Arc::new(Compiled {
            profile,
            channels,
            poses: poses.into(),
            motion: Motion::new(&played),
            seal: played.articulation.seal_closures.then(|| SealShape::new(&played)),
            limits_mouth_close: played.articulation.limit_mouth_close,
            ends_at_rest: prepares && played.motion.end_at_rest,
            speech_overwrites: preset.engine_compatible
                && preset.engine_components == EngineComponents::LipSync,
            sync_offset_s: played.envelope.sync_offset_ms / 1000.0,
            look_ahead_s: played.envelope.look_ahead_ms() / 1000.0,
            speech_lead_s: if prepares { played.motion.prepare_ms / 1000.0 } else { 0.0 },
            max_hold_s: played.envelope.max_hold_ms / 1000.0,
            preset,
        }))
    }

    /// The preset that it was made from.
    pub fn preset(&self) -> &Preset {
        &self.0.preset
    }
}
