//! Every setting between a track and a face, as one value with a JSON form.

mod acting;
mod components;
mod expressions;
mod field;
mod groups;
mod json;
mod motion;
pub(super) mod patterns;
pub(super) mod poses;
pub(super) mod profile;
mod schema;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

pub use acting::{ActingSettings, ActingStyle};
pub use components::EngineComponents;
pub use field::{Field, FieldKind, Scale, Settings, check_numbers, settings};
pub use groups::{Articulation, ClockSettings, EnvelopeSettings};
pub use json::{Part, VERSION};
pub use motion::{Firmness, FirmnessTable, Glide, MotionSettings, Sound, SoundSize, Sounds};
pub use schema::schema;

use super::expression::Expression;
use crate::channel::{Channel, Pose};
use patterns::MeshPatterns;
use poses::PoseTable;
use profile::Profile;

/// A preset that comes with Mouthpiece.
#[derive(Clone, Copy, Debug)]
pub struct Shipped {
    /// What `--preset` calls it.
    pub name: &'static str,
    /// What it is for.
    pub summary: &'static str,
    json: &'static str,
}

macro_rules! shipped {
    ($($name:literal $summary:literal,)*) => {
        [$(Shipped { name: $name, summary: $summary, json: include_str!(concat!("../../../", env!("SHIPPED_PRESETS"), "/", $name, ".json")) }),*]
    };
}

/// The first is the default.
pub const SHIPPED: [Shipped; 5] = shipped! {
    "natural" "Lifelike speech, with lips that meet on every p, b and m",
    "reference" "The documented engines' values, with none of our additions",
    "subtle" "Small, soft movement for close-ups and quiet lines",
    "cartoon" "Big, snappy shapes that read from far away",
    "mumble" "A nearly still jaw and lazy lips",
};

/// Why a preset was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PresetError {
    /// The text is not JSON.
    #[error("it is not valid JSON: {0}")]
    Syntax(String),
    /// The JSON is a list, a number or the like.
    #[error("it is not a preset: a preset is a JSON object")]
    NotAnObject,
    /// A later release wrote it, in this format version.
    #[error(
        "it is a version {0} preset, and this Mouthpiece reads up to version {VERSION}; update Mouthpiece"
    )]
    Newer(u64),
    /// A key is unknown, or its value is wrong.
    #[error("`{key}`: {problem}")]
    Invalid {
        /// Its path, such as `envelope.intensity`.
        key: String,
        /// What is wrong with it.
        problem: String,
    },
}

/// `Preset::default()` is `reference`, and gives the value of any key that a file leaves out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    /// Plays only what the documented engines can; see [`Preset::as_played`].
    pub engine_compatible: bool,
    /// Which of those engines the game has. It counts only when engine-compatible.
    #[serde(default, skip_serializing_if = "EngineComponents::is_both")]
    pub engine_components: EngineComponents,
    /// How a reported position is smoothed.
    pub clock: ClockSettings,
    /// How the face moves from shape to shape.
    pub envelope: EnvelopeSettings,
    /// Strengths and closures.
    pub articulation: Articulation,
    /// How sounds share the mouth with their neighbours.
    #[serde(default, skip_serializing_if = "is_default")]
    pub motion: MotionSettings,
    /// What each viseme looks like.
    pub poses: PoseTable,
    /// How firmly each pose holds the mouth. It counts only when `motion` is enabled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub firmness: FirmnessTable,
    /// How labelled events use the poses. It counts only when `motion` is enabled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sounds: Sounds,
    /// Blinks, gaze, brows and head.
    #[serde(default, skip_serializing_if = "is_default")]
    pub acting: ActingSettings,
    /// The character's own expressions. One with a built-in name takes that one's place.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub expressions: BTreeMap<Expression, Pose>,
    /// `None` is a profile that was cleared on purpose: the strongest layer wins, unweighted.
    pub composition: Option<Profile>,
}

impl Default for Preset {
    fn default() -> Self {
        Self {
            engine_compatible: false,
            engine_components: EngineComponents::default(),
            clock: ClockSettings::default(),
            envelope: EnvelopeSettings::default(),
            articulation: Articulation::default(),
            motion: MotionSettings::default(),
            poses: PoseTable::default(),
            firmness: FirmnessTable::default(),
            sounds: Sounds::default(),
            acting: ActingSettings::default(),
            expressions: BTreeMap::new(),
            composition: Some(Profile::default()),
        }
    }
}

impl Shipped {
    /// Its settings.
    pub fn preset(&self) -> Preset {
        Preset::from_json(self.json).expect("a test reads every shipped preset")
    }
}

impl Preset {
    /// The profile's, or without one the usual patterns.
    pub fn mesh_patterns(&self) -> MeshPatterns {
        self.composition.as_ref().map(|profile| profile.mesh_patterns.clone()).unwrap_or_default()
    }

    /// One of [`SHIPPED`], by name in any letter case.
    pub fn shipped(name: &str) -> Option<Self> {
        SHIPPED.iter().find(|shipped| shipped.name.eq_ignore_ascii_case(name)).map(Shipped::preset)
    }

    /// The default preset.
    pub fn natural() -> Self {
        SHIPPED[0].preset()
    }

    /// Whether `motion` is played: it is enabled, and Tryll's envelope does not stand in for it.
    pub fn blends_sounds(&self) -> bool {
        let has_own_motion =
            !self.engine_compatible || self.engine_components == EngineComponents::Composition;
        self.motion.enabled && has_own_motion
    }

    /// Whether `acting` is played: it is enabled, and the documented engines, which have none, do not stand in for ours.
    pub fn acts(&self) -> bool {
        self.acting.enabled && !self.engine_compatible
    }

    /// What is evaluated. When engine-compatible, that is this preset without the additions that its
    /// components cannot play, and with the strengths and the `mouthClose` limit folded into its pose table.
    pub fn as_played(&self) -> Cow<'_, Self> {
        if !self.engine_compatible {
            return Cow::Borrowed(self);
        }
        let poses = self.poses.with_strengths(&self.articulation).within_engine_limits(&self.articulation);
        let mut played = Self { poses, articulation: Articulation::default(), ..self.clone() };
        played.acting = ActingSettings::default();
        if let Some(profile) = &mut played.composition {
            profile.ease_override = false;
        }
        if !self.blends_sounds() {
            played.motion = MotionSettings::default();
            played.firmness = FirmnessTable::default();
            played.sounds.clear();
        }
        match self.engine_components {
            EngineComponents::Both => {}
            EngineComponents::LipSync => played.composition = None,
            EngineComponents::Composition => {
                played.articulation.align_closures = self.articulation.align_closures;
            }
        }
        Cow::Owned(played)
    }

    /// Names the first value that is out of range.
    pub fn check(&self) -> Result<(), PresetError> {
        self.clock.check("clock.")?;
        self.envelope.check("envelope.")?;
        self.articulation.check("articulation.")?;
        for (viseme, pose) in self.poses.iter() {
            for (channel, &value) in pose {
                check_range(|| format!("poses.{viseme}.{channel}"), value.into(), &(0.0..=1.0))?;
            }
        }
        self.motion.check("motion.")?;
        for (viseme, firmness) in self.firmness.iter() {
            firmness.check(&format!("firmness.{viseme}."))?;
        }
        for (phone, sound) in &self.sounds {
            sound.check(&format!("sounds.{}.", phone.name()))?;
        }
        self.acting.check("acting.")?;
        self.check_expressions()?;
        let Some(profile) = &self.composition else { return Ok(()) };
        profile.check("composition.")?;
        profile
            .regions
            .iter()
            .try_for_each(|(region, config)| config.check(&format!("composition.regions.{}.", region.key())))
    }

    /// What is valid but may not be meant.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.composition.is_none() {
            warnings
                .push("it has no composition profile, so the strongest layer wins on every channel".into());
        }
        let channels = self.poses.channels();
        let own: Vec<_> =
            channels.iter().filter(|c| matches!(c, Channel::Own(_))).map(ToString::to_string).collect();
        if !own.is_empty() {
            warnings.push(format!(
                "these are not ARKit channels, and move only a rig that has them: {}",
                own.join(", ")
            ));
        }
        warnings
    }
}

/// A preset that uses none of a later addition is written without it, so earlier releases read it.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(super) fn check_range(
    key: impl Fn() -> String,
    value: f64,
    allowed: &RangeInclusive<f64>,
) -> Result<(), PresetError> {
    if allowed.contains(&value) {
        return Ok(());
    }
    let problem =
        format!("{} is out of range; it goes from {} to {}", value as f32, allowed.start(), allowed.end());
    Err(PresetError::Invalid { key: key(), problem })
}
