//! The form in which sound is kept: blocks of 16-bit samples, each with its own scale.
//!
//! Analysis reads this form whether or not the sound is kept, so the window and the command line hear
//! the same samples. The scale keeps 16-bit files exact, and very quiet or overloud float files whole.

pub(super) const BLOCK_FRAMES: usize = 4096;
const FULL_SCALE: f32 = 32_768.0;
const FAINTEST_PEAK: f32 = 1e-9;

/// To 16 bits, where ±1 is full scale.
pub(super) fn quantise(sample: f32) -> i16 {
    // Adding 1.5 × 2²³ leaves the rounded integer in the low bits; unlike `as`, this vectorises.
    const ROUNDER: f32 = 12_582_912.0;
    ((sample * FULL_SCALE).clamp(-FULL_SCALE, FULL_SCALE - 1.0) + ROUNDER).to_bits() as i16
}

/// Appends one block to `packed`, and returns the value of its smallest step.
pub(super) fn pack(samples: &[f32], packed: &mut Vec<i16>) -> f32 {
    const MANTISSA: u32 = (1 << 23) - 1;
    // Integers reach one step further below zero than above it.
    let reach = |sample: f32| if sample < 0.0 { -sample } else { sample * (FULL_SCALE / (FULL_SCALE - 1.0)) };
    // The bits of positive floats are in the order of their values, and comparing those vectorises.
    let peak_bits =
        samples.iter().map(|&sample| reach(sample).abs().to_bits()).fold(FAINTEST_PEAK.to_bits(), u32::max);
    let next_power_of_two = f32::from_bits((peak_bits + MANTISSA) & !MANTISSA);
    let gain = next_power_of_two.recip();
    packed.extend(samples.iter().map(|sample| quantise(sample * gain)));
    next_power_of_two / FULL_SCALE
}

/// Appends the average of a block's one or two channels.
pub(super) fn unpack_mono(packed: &[i16], channels: usize, step: f32, samples: &mut Vec<f32>) {
    if channels == 1 {
        samples.extend(packed.iter().map(|&sample| f32::from(sample) * step));
    } else {
        samples.extend(mixed_sides(packed).map(|sample| f32::from(sample) * step));
    }
}

/// The average of each frame of stereo.
pub(super) fn mixed_sides(interleaved: &[i16]) -> impl Iterator<Item = i16> {
    interleaved.as_chunks().0.iter().map(|&[left, right]| left.midpoint(right))
}
