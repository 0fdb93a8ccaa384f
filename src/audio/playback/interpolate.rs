//! Reading a clip at any instant. Positions come from the frame count, so nothing can drift.

use std::f64::consts::PI;

use crate::audio::{BlockCache, Clip};

const ZERO_CROSSINGS: usize = 12;
const PHASES: usize = 512;

/// One side of a Blackman-windowed sinc.
pub(super) struct Interpolator(Vec<f32>);

impl Interpolator {
    pub fn new() -> Self {
        let tap = |index: usize| {
            let x = PI * index as f64 / PHASES as f64;
            let edge = x / ZERO_CROSSINGS as f64;
            let window = 0.42 + 0.5 * edge.cos() + 0.08 * (2.0 * edge).cos();
            if index == 0 { 1.0 } else { (window * x.sin() / x) as f32 }
        };
        Self((0..=ZERO_CROSSINGS * PHASES).map(tap).collect())
    }

    /// Left and right at `position_s`, without what `output_rate` cannot carry.
    pub fn read(&self, clip: &Clip, cache: &mut BlockCache, position_s: f64, output_rate: u32) -> [f32; 2] {
        let rate = f64::from(clip.sample_rate());
        let centre = position_s * rate;
        let cutoff = (f64::from(output_rate) / rate).min(1.0);
        let reach = ZERO_CROSSINGS as f64 / cutoff;
        let mut sum = [0.0; 2];
        for frame in (centre - reach).ceil() as i64..=(centre + reach).floor() as i64 {
            let phase = ((frame as f64 - centre).abs() * cutoff * PHASES as f64 + 0.5) as usize;
            let gain = self.0.get(phase).map_or(0.0, |tap| tap * cutoff as f32);
            let [left, right] = clip.stereo_frame(frame, cache);
            sum = [sum[0] + left * gain, sum[1] + right * gain];
        }
        sum
    }
}
