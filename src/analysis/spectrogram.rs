//! Sound as frequency over time, for the timeline.

use std::ops::Range;

use realfft::RealFftPlanner;

use crate::audio::{BlockCache, Clip};

/// Short enough to show a consonant's edges, and a vowel's formants instead of its harmonics.
const WINDOW_S: f64 = 0.008;
const HIGHEST_HZ: f64 = 8000.0;
const RANGE_DB: f32 = 60.0;

/// Levels from 0 to 1, row by row from the highest frequency down, against the clip's loudest sample.
pub(crate) fn spectrogram(clip: &Clip, span_s: Range<f64>, [columns, rows]: [usize; 2]) -> Vec<f32> {
    let rate = f64::from(clip.sample_rate());
    let window: Vec<f32> = {
        let frames = (WINDOW_S * rate) as usize;
        (0..frames)
            .map(|frame| (std::f32::consts::PI * (frame as f32 + 0.5) / frames as f32).sin().powi(2))
            .collect()
    };
    let fft = RealFftPlanner::new().plan_fft_forward((2 * window.len()).next_power_of_two());
    let mut input = fft.make_input_vec();
    let mut output = fft.make_output_vec();
    let mut cache = BlockCache::default();
    let full_scale = clip.loudest().max(1e-4) * window.len() as f32 / 12.0;
    let mut levels = vec![0.0; columns * rows];
    for column in 0..columns {
        let centre_s = span_s.start + (span_s.end - span_s.start) * (column as f64 + 0.5) / columns as f64;
        let first = (centre_s * rate) as i64 - window.len() as i64 / 2;
        input.fill(0.0);
        for ((slot, gain), frame) in input.iter_mut().zip(&window).zip(first..) {
            *slot = gain * clip.stereo_frame(frame, &mut cache).iter().sum::<f32>() / 2.0;
        }
        fft.process(&mut input, &mut output).expect("the buffers were made by the plan");
        for row in 0..rows {
            // Lower frequencies get more room, and higher ones a lift, as speech is weak there.
            let hz = HIGHEST_HZ * (1.0 - (row as f64 + 0.5) / rows as f64).powf(1.4);
            let magnitude =
                output.get((hz / rate * input.len() as f64).round() as usize).map_or(0.0, |bin| bin.norm());
            let level_db = 20.0 * (magnitude * (1.0 + hz as f32 / 1500.0) / full_scale).log10();
            levels[row * columns + column] = (1.0 + level_db / RANGE_DB).clamp(0.0, 1.0);
        }
    }
    levels
}
