//! The user's corrections to binding by name, and the file that keeps them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::link::Drive;
use super::skeleton::BoneRole;
use crate::channel::Channel;

/// The user's corrections to binding by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bindings {
    /// `None` chooses by the shapes that the rig has.
    pub drive: Option<Drive>,
    /// For each channel, shapes by name and their gains. With no shapes it moves nothing.
    pub channels: BTreeMap<Channel, BTreeMap<String, f32>>,
    /// Shapes of one open mouth in several sizes, smallest first. `None` finds them by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sizes: Option<Vec<String>>,
    /// For each role, a bone by name, or `None` for no bone. A role that is left out is found by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub bones: BTreeMap<BoneRole, Option<String>>,
    /// How far the jaw bone turns when `jawOpen` is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub jaw_degrees: Option<f32>,
    /// How far an eye bone turns for a full look.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub eye_degrees: Option<f32>,
    /// How far an upper eyelid's bone turns in a blink.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lid_degrees: Option<f32>,
}

impl Bindings {
    /// Of the files that are written. Version 1 had only `drive` and `channels`.
    pub const VERSION: u64 = 2;
    /// The largest gain that may be stored.
    pub const MAX_GAIN: f32 = 2.0;
    /// The most sizes that a mouth may have.
    pub const MAX_SIZES: usize = 8;
    /// What a bone's full turn may be. Below 0 the bone turns the other way.
    pub const DEGREES: RangeInclusive<f32> = -90.0..=90.0;

    /// Reads the text of the `.bindings.json` file that the studio saves beside a face.
    pub fn from_json(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}');
        let mut file: serde_json::Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
        match file
            .as_object_mut()
            .and_then(|keys| keys.remove("version"))
            .and_then(|version| version.as_u64())
        {
            Some(1..=Self::VERSION) => {}
            Some(0) | None => return Err("it has no `version`, a whole number from 1".into()),
            Some(newer) => {
                return Err(format!(
                    "it is version {newer}, from a newer Mouthpiece; this one reads up to version {}",
                    Self::VERSION
                ));
            }
        }
        let bindings: Self = serde_path_to_error::deserialize(&file).map_err(|error| error.to_string())?;
        bindings.check()?;
        Ok(bindings)
    }

    /// The text that [`Self::from_json`] reads.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct File<'a> {
            version: u64,
            #[serde(flatten)]
            bindings: &'a Bindings,
        }
        let file = File { version: Self::VERSION, bindings: self };
        serde_json::to_string_pretty(&file).expect("every key is text") + "\n"
    }

    /// Names the first value that is out of range.
    pub fn check(&self) -> Result<(), String> {
        for (shape, gain) in self.channels.values().flatten() {
            if !(0.0..=Self::MAX_GAIN).contains(gain) {
                return Err(format!("the gain of `{shape}` is {gain}; gains go from 0 to 2"));
            }
        }
        let turns = [
            ("jaw_degrees", self.jaw_degrees),
            ("eye_degrees", self.eye_degrees),
            ("lid_degrees", self.lid_degrees),
        ];
        for (key, degrees) in turns {
            if let Some(degrees) = degrees
                && !Self::DEGREES.contains(&degrees)
            {
                return Err(format!("`{key}` is {degrees}; it goes from -90 to 90"));
            }
        }
        if self.sizes.as_ref().is_some_and(|sizes| sizes.len() > Self::MAX_SIZES) {
            return Err(format!("`sizes` has more than {} shapes", Self::MAX_SIZES));
        }
        Ok(())
    }

    /// Gives a role a bone by name, or no bone. A bone has one role, so it leaves any that it was given before.
    pub fn pick_bone(&mut self, role: BoneRole, bone: Option<String>) {
        self.bones.retain(|_, other| other.is_none() || *other != bone);
        self.bones.insert(role, bone);
    }

    /// The full turn of a role's bone. The neck and the head follow angles, so they have none.
    pub fn degrees_mut(&mut self, role: BoneRole) -> Option<&mut Option<f32>> {
        match role {
            BoneRole::Neck | BoneRole::Head => None,
            BoneRole::LeftEye | BoneRole::RightEye => Some(&mut self.eye_degrees),
            BoneRole::Jaw => Some(&mut self.jaw_degrees),
            BoneRole::LeftLid | BoneRole::RightLid => Some(&mut self.lid_degrees),
        }
    }

    /// Every shape that was chosen by hand.
    pub(super) fn shapes(&self) -> impl Iterator<Item = &str> {
        let of_channels = self.channels.values().flat_map(BTreeMap::keys);
        of_channels.chain(self.sizes.iter().flatten()).map(String::as_str)
    }
}
