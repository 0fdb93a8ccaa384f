//! Telling which standard channel a name means.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Arkit, Channel};
use crate::track::Viseme;

/// A name without letter case or separators, so that `Jaw_Open` equals `jawOpen`.
pub fn fold(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

static ARKIT_BY_FOLDED_NAME: LazyLock<HashMap<String, Arkit>> = LazyLock::new(|| {
    let spellings = |arkit: Arkit| {
        let short_side = arkit.name().replace("Left", "L").replace("Right", "R");
        [(fold(arkit.name()), arkit), (fold(&short_side), arkit)]
    };
    Arkit::ALL.into_iter().flat_map(spellings).collect()
});

pub(super) fn recognise(name: &str) -> Option<Channel> {
    // Exporters put the deformer's name first: `blendShape1.jawOpen`.
    let folded = fold(name.rsplit('.').next()?);
    match folded.strip_prefix("viseme") {
        Some(viseme) => Viseme::from_name(viseme).map(Channel::Viseme),
        None => ARKIT_BY_FOLDED_NAME.get(&folded).copied().map(Channel::Arkit),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_spellings_name_one_channel() {
        for name in [
            "mouthSmileLeft",
            "MouthSmileLeft",
            "mouthSmile_L",
            "Mouth_Smile_L",
            "blendShapes.MouthSmileLeft",
        ] {
            assert_eq!(Channel::from_name(name), Arkit::MouthSmileLeft.into(), "{name}");
        }
        assert_eq!(Channel::from_name("viseme_U"), Channel::Viseme(Viseme::Ou));
        assert_eq!(Channel::from_name("Ear_Wiggle"), Channel::Own("Ear_Wiggle".into()));
    }

    #[test]
    fn our_own_spelling_reads_back() {
        for channel in Channel::standard() {
            assert_eq!(Channel::from_name(&channel.to_string()), channel);
        }
    }
}
