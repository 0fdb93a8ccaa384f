//! Hand keys on `jawOpen`, for a face whose viseme shapes do the talking.

use super::reading::LARGEST_SIZE_JAW_OPEN;
use crate::channel::Arkit;
use crate::engine::frame::Frame;
use crate::track::Viseme;

/// What those keys do to one viseme's shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum KeyedJaw {
    /// The lips are shut already.
    Ignored,
    /// Keys that close the jaw make the shape smaller in proportion.
    Closes,
    /// It also grows where keys open the jaw, as the face has no jaw that could.
    OpensAndCloses,
}

impl KeyedJaw {
    pub fn of(viseme: Viseme, face_has_jaw: bool) -> Self {
        match viseme {
            Viseme::Sil | Viseme::PP => Self::Ignored,
            Viseme::Aa if !face_has_jaw => Self::OpensAndCloses,
            _ => Self::Closes,
        }
    }

    #[inline]
    pub fn apply(self, weight: f32, frame: &Frame) -> f32 {
        let Some(&change) = frame.key_changes.get(Arkit::JawOpen as usize) else { return weight };
        if change < 0.0 && self != Self::Ignored {
            let keyed = frame.value(Arkit::JawOpen);
            weight * keyed / (keyed - change)
        } else if self == Self::OpensAndCloses {
            weight + change / LARGEST_SIZE_JAW_OPEN * (1.0 - frame.jaw_seal)
        } else {
            weight
        }
    }
}
