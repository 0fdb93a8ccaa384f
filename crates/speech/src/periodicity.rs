//! How closely a sound repeats itself, which tells a voice from a whisper, and how often, which is its pitch.

use crate::features::{FRAME_SAMPLES, SAMPLE_RATE};

/// Samples are summed in groups of this many, which leaves 4 kHz. The rest count at that rate.
const GROUP_SAMPLES: usize = 4;
const LANES: usize = 8;
const WINDOW: usize = 12 * LANES;
/// From 500 Hz down to 60 Hz. A higher voice repeats at a multiple of its period too.
const SHORTEST_LAG: usize = 8;
const LONGEST_LAG: usize = 67;
const SPAN: usize = WINDOW + LONGEST_LAG;
/// A sound repeats at every multiple of its period, so the first lag that is nearly the best is taken.
const NEARLY_BEST: f32 = 0.88;
/// Pitch counts from here, in these steps.
const LOWEST_HZ: f32 = 55.0;
pub(crate) const PITCH_STEPS_PER_SEMITONE: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Periodicity {
    /// The best correlation of the sound with itself a little later. Voiced vowels have about 90, and
    /// whispered ones about 40.
    pub percent: u8,
    /// It means something only in a voiced sound.
    pub pitch_steps: u8,
}

/// Of the sound around a frame. One at the very edge of `samples` has none.
pub(crate) fn measure(samples: &[f32], frame: usize) -> Option<Periodicity> {
    let centre = frame * FRAME_SAMPLES + FRAME_SAMPLES / 2;
    let start = centre.checked_sub(SPAN * GROUP_SAMPLES / 2)?;
    let (groups, _) = samples.get(start..start + SPAN * GROUP_SAMPLES)?.as_chunks::<GROUP_SAMPLES>();
    let sums: [f32; SPAN] = std::array::from_fn(|index| groups[index].iter().sum());
    let mean = sums.iter().sum::<f32>() / SPAN as f32;
    let low = sums.map(|sum| sum - mean);

    let now = &low[..WINDOW];
    let power_now = dot(now, now);
    let correlation = |later: &[f32]| dot(now, later) / (power_now * dot(later, later)).sqrt();
    let by_lag: [f32; LONGEST_LAG - SHORTEST_LAG + 1] =
        std::array::from_fn(|index| correlation(&low[SHORTEST_LAG + index..][..WINDOW]));
    // `max` passes over the NaN that silence gives.
    let best = by_lag.into_iter().fold(0.0, f32::max);
    let hz = period(&by_lag).map_or(LOWEST_HZ, |lag| SAMPLE_RATE as f32 / GROUP_SAMPLES as f32 / lag);
    Some(Periodicity { percent: (100.0 * best.min(1.0)).round() as u8, pitch_steps: pitch_steps(hz) })
}

pub(crate) fn pitch_steps(hz: f32) -> u8 {
    (12.0 * PITCH_STEPS_PER_SEMITONE * libm::log2f(hz / LOWEST_HZ)).round() as u8
}

/// The lags are too coarse for a high voice, so each peak is placed by a parabola through three of them.
fn period(by_lag: &[f32]) -> Option<f32> {
    let peaks = by_lag.array_windows().enumerate().filter_map(|(index, &[before, peak, after])| {
        let shift = 0.5 * (before - after) / (before - 2.0 * peak + after);
        let lag = (SHORTEST_LAG + index + 1) as f32 + shift;
        (peak > before && peak >= after).then_some((lag, peak - 0.25 * (before - after) * shift))
    });
    let best = peaks.clone().map(|(_, height)| height).fold(0.0, f32::max);
    peaks.into_iter().find(|&(_, height)| height >= NEARLY_BEST * best).map(|(lag, _)| lag)
}

/// In lanes, so that it vectorises.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn percent(samples: &[f32], frame: usize) -> Option<u8> {
        measure(samples, frame).map(|measured| measured.percent)
    }

    #[test]
    fn the_pitch_of_a_buzz_is_found_within_half_a_semitone() {
        for semitones in 3..36 {
            let hz = 55.0 * 2f32.powf(semitones as f32 / 12.0);
            let saw: Vec<f32> = (0..1600).map(|sample| (sample as f32 * hz / 16_000.0).fract()).collect();
            let steps = measure(&saw, 5).unwrap().pitch_steps;
            assert!(steps.abs_diff(4 * semitones) <= 2, "{hz} Hz: {steps}");
        }
    }

    #[test]
    fn a_buzz_of_any_pitch_repeats_and_noise_does_not() {
        for hz in [65.0, 120.0, 310.0, 800.0] {
            let saw: Vec<f32> = (0..1600).map(|sample| (sample as f32 * hz / 16_000.0).fract()).collect();
            assert!(percent(&saw, 5).unwrap() >= 80, "{hz} Hz");
        }
        let mut rng = fastrand::Rng::with_seed(0);
        let noise: Vec<f32> = (0..1600).map(|_| rng.f32()).collect();
        assert!(percent(&noise, 5).unwrap() <= 40);
        assert_eq!([percent(&[0.0; 1600], 5), percent(&noise, 0), percent(&noise, 9)], [Some(0), None, None]);
    }
}
