//! Decoding, loudness analysis and playback.

mod decoding;
mod loudness;
mod playback;

#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;

/// Silence with a short, smooth 1 kHz pip whose peak is at each of the times.
fn clicks(rate: u32, seconds: f64, times_s: &[f64]) -> Vec<f32> {
    let pip =
        |since_s: f64| (std::f64::consts::TAU * 1000.0 * since_s).cos() * (-(since_s / 0.0007).powi(2)).exp();
    let sample = |frame: usize| {
        times_s
            .iter()
            .map(|at_s| frame as f64 / f64::from(rate) - at_s)
            .filter(|s| s.abs() < 0.005)
            .map(pip)
            .sum::<f64>()
    };
    (0..(seconds * f64::from(rate)) as usize).map(|frame| 0.8 * sample(frame) as f32).collect()
}

fn loudest(samples: &[f32]) -> usize {
    (0..samples.len()).max_by(|&a, &b| samples[a].total_cmp(&samples[b])).unwrap()
}
