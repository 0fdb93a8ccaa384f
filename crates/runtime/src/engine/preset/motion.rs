//! The settings and tables of speech motion. They do nothing until it is switched on.

use std::collections::{BTreeMap, HashMap};
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::field::settings;
use super::{PresetError, Settings, check_range};
use crate::track::{Phone, Viseme};

settings! {
    /// How sounds share the mouth with their neighbours.
    pub struct MotionSettings {
        /// Gives jaw, lips, mouth corners and tongue their own timing, so that neighbouring sounds share the mouth. Off, the whole mouth fades from pose to pose.
        enabled: bool = false, "Blend like speech";
        /// How far a loose sound gives way to a firm neighbour. At 0 all sounds hold the mouth equally, and 1 is each pose's firmness as written.
        blending: f64 = 1.0, "Blending", "×", 0.0..=2.0, 0.0..=2.0;
        /// How long before a rounded sound the consonants may round too, as the s of "soon" does.
        anticipation_ms: f64 = 250.0, "Anticipation", "ms", 0.0..=400.0, 0.0..=500.0;
        /// How much longer than the jaw the lips stay rounded or spread, as on the n of "soon".
        carry_over_ms: f64 = 90.0, "Carry-over", "ms", 0.0..=300.0, 0.0..=500.0;
        /// How much larger strong syllables are than weak ones. At 0 all are alike, and 1 is each block's weight as written.
        emphasis: f64 = 1.0, "Emphasis", "×", 0.0..=2.0, 0.0..=3.0;
        /// The lips stay parted through a pause of up to this length. In a longer one the mouth comes to rest.
        pause_ms: f64 = 800.0, "Short pause", "ms", 0.0..=1500.0, 0.0..=1500.0;
        /// How far the lips part in a short pause and before a phrase, as a share of the aa pose.
        parting: f64 = 0.35, "Parting", "×", 0.0..=1.0, 0.0..=1.0;
        /// How long before a phrase the mouth gets ready for its first sound.
        prepare_ms: f64 = 300.0, "Prepare", "ms", 0.0..=600.0, 0.0..=1000.0;
        /// How long the last shape of a phrase lingers on its way to rest.
        settle_ms: f64 = 200.0, "Settle", "ms", 0.0..=600.0, 0.0..=600.0;
        /// Brings the mouth to rest by the end of the audio, even if there is no time to settle, so that a clip's last frame is not left ajar.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        end_at_rest: bool = false, "End at rest";
        /// Ends a seal this long before its p or b does, as the burst is heard after the lips part. A block that is known to be an m stays shut to its end. A seal keeps its hold, and at least half of its sound.
        release_ms: f64 = 45.0, "Seal release", "ms", 0.0..=80.0, 0.0..=200.0;
    }
}

settings! {
    /// How firmly a pose holds each part of the mouth against its neighbours. A plain vowel has about 1.
    pub struct Firmness {
        /// How firmly this pose holds the jaw against the sounds beside it. A plain vowel has about 1.
        jaw: f64 = 1.0, "Jaw firmness", "×", 0.05..=6.0, 0.05..=20.0;
        /// How firmly this pose holds the lips together or apart against the sounds beside it.
        lips: f64 = 1.0, "Lip firmness", "×", 0.05..=6.0, 0.05..=20.0;
        /// How firmly this pose keeps its own rounding or spread. When it is low, the vowel beside it decides.
        corners: f64 = 1.0, "Corner firmness", "×", 0.05..=6.0, 0.05..=20.0;
    }
}

/// A firmness for each of the 15 visemes.
#[derive(Clone, Debug, PartialEq)]
pub struct FirmnessTable([Firmness; Viseme::COUNT]);

impl Default for FirmnessTable {
    /// A sound holds the parts that make it.
    fn default() -> Self {
        use Viseme::*;
        Self(Viseme::ALL.map(|viseme| {
            let [jaw, lips, corners] = match viseme {
                Sil => [0.5, 1.0, 1.0],
                PP => [2.0, 2.0, 1.0],
                FF => [3.0, 3.0, 1.5],
                TH => [1.5, 1.0, 0.4],
                DD | Nn => [1.0, 0.5, 0.2],
                Kk => [0.4, 0.4, 0.2],
                CH => [2.0, 1.5, 1.5],
                SS => [2.0, 1.2, 0.3],
                RR | Oh => [1.0, 1.5, 1.5],
                Aa | E | Ih => [1.0, 1.0, 1.0],
                Ou => [1.5, 2.5, 2.0],
            };
            Firmness { jaw, lips, corners }
        }))
    }
}

impl FirmnessTable {
    /// Each viseme with its firmness.
    pub fn iter(&self) -> impl Iterator<Item = (Viseme, &Firmness)> {
        Viseme::ALL.into_iter().zip(&self.0)
    }
}

impl Index<Viseme> for FirmnessTable {
    type Output = Firmness;

    fn index(&self, viseme: Viseme) -> &Firmness {
        &self.0[viseme as usize]
    }
}

impl IndexMut<Viseme> for FirmnessTable {
    fn index_mut(&mut self, viseme: Viseme) -> &mut Firmness {
        &mut self.0[viseme as usize]
    }
}

impl Serialize for FirmnessTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for FirmnessTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut table = Self::default();
        for (viseme, firmness) in HashMap::<Viseme, Firmness>::deserialize(deserializer)? {
            table[viseme] = firmness;
        }
        Ok(table)
    }
}

/// How the events that are labelled with a phone use the pose table. Others show their viseme's pose.
pub type Sounds = BTreeMap<Phone, Sound>;

/// What one phone looks like, in terms of the pose table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sound {
    /// The pose that it shows, or starts in.
    pub shape: Viseme,
    /// The pose that it ends in, if that is another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub glide: Option<Glide>,
    /// How much of those poses it shows.
    #[serde(default)]
    pub size: SoundSize,
}

/// A sound's move to a second pose.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Glide {
    /// The second pose.
    pub to: Viseme,
    /// When it takes over, from 0 at the sound's start to 1 at its end.
    pub at: f64,
}

settings! {
    /// A sound's size in each part of the mouth, where 1 is the pose as written.
    #[serde(default)]
    pub struct SoundSize {
        /// Scales the pose's jaw for this sound.
        jaw: f64 = 1.0, "Jaw", "×", 0.0..=2.0, 0.0..=2.0;
        /// Scales how far the pose parts or closes the lips for this sound.
        lips: f64 = 1.0, "Lips", "×", 0.0..=2.0, 0.0..=2.0;
        /// Scales the pose's rounding or spread for this sound.
        corners: f64 = 1.0, "Corners", "×", 0.0..=2.0, 0.0..=2.0;
    }
}

impl Sound {
    pub(super) fn check(&self, path: &str) -> Result<(), PresetError> {
        if let Some(glide) = self.glide {
            check_range(|| format!("{path}glide.at"), glide.at, &(0.0..=1.0))?;
        }
        self.size.check(&format!("{path}size."))
    }
}
