//! Slow playback at the original pitch, by overlapping grains whose waveforms match (WSOLA).

use super::run::Run;
use crate::audio::{BlockCache, Clip};

/// Output time from one grain to the next. A grain lasts twice this.
const HOP_S: f64 = 0.016;
/// How far a grain may move to find a match: half the period of a low voice.
const SEARCH_S: f64 = 0.007;
const MATCH_RATE_HZ: u32 = 8000;

#[derive(Default)]
pub(super) struct Stretcher {
    hop: Option<u64>,
    /// Where the fading and the rising grain are in the clip at the start of this hop.
    starts_s: [f64; 2],
}

impl Stretcher {
    /// The two positions to read at an output time, and the gain of each.
    pub(crate) fn grains(
        &mut self,
        clip: &Clip,
        cache: &mut BlockCache,
        run: &Run,
        elapsed_s: f64,
    ) -> [(f64, f32); 2] {
        let hop = (elapsed_s / HOP_S) as u64;
        if self.hop != Some(hop) {
            let fading_s =
                if self.hop.is_some() { self.starts_s[1] + HOP_S } else { run.position_s(elapsed_s) };
            // A grain is at its true position when it is loudest.
            let wanted_s = run.position_s((hop + 1) as f64 * HOP_S) - HOP_S;
            self.starts_s = [fading_s, best_match_s(clip, cache, fading_s, wanted_s)];
            self.hop = Some(hop);
        }
        let within_s = elapsed_s - hop as f64 * HOP_S;
        let rising = (std::f64::consts::FRAC_PI_2 * within_s / HOP_S).sin().powi(2) as f32;
        [(self.starts_s[0] + within_s, 1.0 - rising), (self.starts_s[1] + within_s, rising)]
    }
}

/// The position near `wanted_s` whose waveform is most like that at `like_s`.
fn best_match_s(clip: &Clip, cache: &mut BlockCache, like_s: f64, wanted_s: f64) -> f64 {
    let rate = f64::from(clip.sample_rate());
    let stride = i64::from((clip.sample_rate() / MATCH_RATE_HZ).max(1));
    let frames = |seconds: f64| (seconds * rate).round() as i64;
    let like = frames(like_s);
    let wanted = frames(wanted_s);
    let mut mono = |frame: i64| clip.stereo_frame(frame, cache).iter().sum::<f32>();
    let mut similarity = |start: i64| {
        let mut product = 0.0;
        let mut energy = 1e-9;
        for offset in (0..frames(HOP_S)).step_by(stride as usize) {
            let sample = mono(start + offset);
            product += sample * mono(like + offset);
            energy += sample * sample;
        }
        product / f32::sqrt(energy)
    };
    let candidates = (wanted - frames(SEARCH_S)..=wanted + frames(SEARCH_S)).step_by(stride as usize);
    let mut best = wanted;
    let mut best_similarity = similarity(wanted);
    for start in candidates {
        let found = similarity(start);
        if found > best_similarity {
            best = start;
            best_similarity = found;
        }
    }
    like_s + (best - like) as f64 / rate
}
