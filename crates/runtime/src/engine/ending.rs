//! Bringing the mouth to rest by the end of the audio, where speech leaves it no time to settle.

use std::ops::Range;

use super::curves::smoothstep;
use super::steps::{Step, Steps};

/// An export's last frame lies up to one frame before the end.
const MARGIN_S: f64 = 0.025;
/// The mouth closes in the silence that is left, within these lengths.
const LENGTH_S: Range<f64> = 0.1..0.25;
/// A very short line keeps most of its one syllable.
const MOST_SHARE_OF_A_LINE: f64 = 0.35;

/// When the mouth closes, in the audio's time.
#[derive(Clone, Debug)]
pub(super) struct Ending(Range<f64>);

impl Ending {
    /// There is none if the audio's end is not known, or sounds lie beyond it.
    pub fn of(steps: &Steps) -> Option<Self> {
        let end_s = steps.audio_end_s()?;
        let [last, rest] = steps.all().array_windows::<2>().rfind(|[step, _]| !Step::is_rest(step))?;
        let shut_s = end_s - MARGIN_S;
        let length_s = (shut_s - rest.start_s).clamp(LENGTH_S.start, LENGTH_S.end);
        (last.start_s < end_s).then(|| Self(shut_s - length_s.min(MOST_SHARE_OF_A_LINE * end_s)..shut_s))
    }

    /// How much of speech's shapes still shows.
    #[inline]
    pub fn left(&self, audio_s: f64) -> f32 {
        if audio_s < self.0.start {
            1.0
        } else {
            smoothstep((self.0.end - audio_s) / (self.0.end - self.0.start))
        }
    }
}
