//! The one clause of the closure promise that poses and timing can break.
//!
//! The seal keeps the others, and a fit leaves the seal alone.

use mouthpiece_runtime::channel::Arkit::JawOpen;
use mouthpiece_runtime::engine::{CompiledPreset, Evaluator, Inputs, Preset};
use mouthpiece_runtime::track::Viseme::{Aa, PP, Sil};
use mouthpiece_runtime::track::{Event, Track};

use crate::frames::compiled;

/// What `jawOpen` reaches in a full-weight `aa` of 120 ms between two closures.
const PROMISED_OPENING: f64 = 0.25;
/// What a fit aims at, which leaves room for rounding and for frames that miss the peak.
pub(crate) const AIMED_OPENING: f64 = 0.26;
const VOWEL_MS: u64 = 120;

/// The least that the vowel opens, between short or long closures, after a vowel or a pause.
pub(crate) fn opening(preset: &CompiledPreset) -> f64 {
    let vowel_ms = 1000;
    let early_s = preset.preset().envelope.sync_offset_ms / 1000.0;
    let mut least = f32::INFINITY;
    for (around, closure_ms) in [(Aa, 20), (Aa, 60), (Aa, 120), (Sil, 80), (Sil, 200)] {
        let events = [
            (0, around),
            (vowel_ms - closure_ms, PP),
            (vowel_ms, Aa),
            (vowel_ms + VOWEL_MS, PP),
            (vowel_ms + VOWEL_MS + closure_ms, around),
            (2 * vowel_ms, Sil),
        ];
        let events = events.map(|(ms, viseme)| Event::new(ms, viseme, 1.0));
        let track = Track::new(1000, events.into()).expect("the events are in order");
        let mut evaluator = Evaluator::sharing(&track, preset, &Inputs::unacted());
        let times_s = (vowel_ms..vowel_ms + VOWEL_MS).step_by(4).map(|ms| ms as f64 / 1000.0 - early_s);
        least = least.min(times_s.map(|time_s| evaluator.at(time_s).value(JawOpen)).fold(0.0, f32::max));
    }
    least.into()
}

pub(crate) fn is_kept(preset: &Preset) -> bool {
    preset.as_played().articulation.seal_closures && opening(&compiled(preset.clone())) >= PROMISED_OPENING
}

/// Widens `aa` by what rounding, or a step that fell short, has taken from the promise.
pub(crate) fn restore(preset: &mut Preset) {
    while opening(&compiled(preset.clone())) < PROMISED_OPENING.midpoint(AIMED_OPENING) {
        let jaw = preset.poses[Aa].entry(JawOpen.into()).or_default();
        if *jaw >= 1.0 {
            return;
        }
        *jaw = ((*jaw * 100.0).round() + 1.0).min(100.0) / 100.0;
    }
}
