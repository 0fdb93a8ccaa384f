//! One channel of a block in fewer bits, with nothing lost.
//!
//! A voice changes little from sample to sample, so what is stored is how far each sample lies from the straight line
//! through the two before it. Expanding takes microseconds and allocates nothing, so the audio callback can do it.

use super::block::BLOCK_FRAMES;

/// As many values as a vector instruction takes at once. Each lane is packed by itself.
type Row = [u16; 8];
/// A group's errors share one width. At `n` bits each, its 16 rows pack into exactly `n`.
const GROUP_ROWS: usize = u16::BITS as usize;
const GROUP_SAMPLES: usize = GROUP_ROWS * 8;

pub(super) struct Compressed {
    /// The low bits that are 0 in every sample, as in a quiet block of a 16-bit file.
    unused_bits: u32,
    group_widths_bits: [u8; BLOCK_FRAMES / GROUP_SAMPLES],
    rows: Box<[Row]>,
}

impl Compressed {
    pub fn new(samples: &[i16; BLOCK_FRAMES]) -> Self {
        let used_bits = samples.iter().fold(0, |bits, sample| bits | sample);
        let unused_bits = used_bits.trailing_zeros().min(i16::BITS - 1);
        let errors = prediction_errors(samples, unused_bits);
        let groups = errors.as_chunks::<GROUP_SAMPLES>().0;
        let group_widths_bits: [u8; _] = std::array::from_fn(|group| width_bits(&groups[group]));
        let mut rows = Vec::with_capacity(group_widths_bits.iter().map(|&width| usize::from(width)).sum());
        for (group, width) in groups.iter().zip(group_widths_bits) {
            let width = usize::from(width);
            rows.extend_from_slice(&narrowed(group, width)[..width]);
        }
        Self { unused_bits, group_widths_bits, rows: rows.into() }
    }

    pub fn expand(&self, samples: &mut [i16; BLOCK_FRAMES]) {
        let mut rows = &self.rows[..];
        let mut level = 0_i16;
        let mut slope = 0_i16;
        for (group, width) in
            samples.as_chunks_mut::<GROUP_SAMPLES>().0.iter_mut().zip(self.group_widths_bits)
        {
            let (group_rows, later_rows) = rows.split_at(width.into());
            rows = later_rows;
            for (sample, error) in group.iter_mut().zip(widened(group_rows).as_flattened()) {
                slope = slope.wrapping_add(*error);
                level = level.wrapping_add(slope);
                *sample = level;
            }
        }
        for sample in samples {
            *sample <<= self.unused_bits;
        }
    }

    #[cfg(test)]
    fn bits_per_sample(&self) -> f64 {
        (size_of::<Self>() + size_of_val(&*self.rows)) as f64 * 8.0 / BLOCK_FRAMES as f64
    }
}

/// Errors wrap around, so that they always fit 16 bits. Their sign is moved to the lowest bit.
fn prediction_errors(samples: &[i16; BLOCK_FRAMES], unused_bits: u32) -> [u16; BLOCK_FRAMES] {
    let mut levels = [0; BLOCK_FRAMES + 2];
    for (level, sample) in levels[2..].iter_mut().zip(samples) {
        *level = sample >> unused_bits;
    }
    std::array::from_fn(|frame| {
        let predicted = levels[frame + 1].wrapping_mul(2).wrapping_sub(levels[frame]);
        let error = levels[frame + 2].wrapping_sub(predicted);
        ((error << 1) ^ (error >> 15)).cast_unsigned()
    })
}

fn width_bits(errors: &[u16]) -> u8 {
    (u16::BITS - errors.iter().fold(0, |bits, error| bits | error).leading_zeros()) as u8
}

/// The group in its first `width_bits` rows. The spare last row takes the overflow of the one before.
fn narrowed(errors: &[u16; GROUP_SAMPLES], width_bits: usize) -> [Row; GROUP_ROWS + 1] {
    let mut packed = [Row::default(); GROUP_ROWS + 1];
    for (number, row) in errors.as_chunks::<8>().0.iter().enumerate() {
        let (index, shift) = place_of_row(number, width_bits);
        packed[index] = std::array::from_fn(|lane| packed[index][lane] | row[lane] << shift);
        packed[index + 1] = row.map(|error| error >> 1 >> (15 - shift));
    }
    packed
}

/// The signed errors that were narrowed into these rows.
fn widened(rows: &[Row]) -> [[i16; 8]; GROUP_ROWS] {
    let width_bits = rows.len();
    let mask = ((1_u32 << width_bits) - 1) as u16;
    let row_at = |index: usize| rows.get(index).copied().unwrap_or_default();
    std::array::from_fn(|number| {
        let (index, shift) = place_of_row(number, width_bits);
        let low = row_at(index);
        let high = row_at(index + 1);
        std::array::from_fn(|lane| {
            let error = (low[lane] >> shift | high[lane] << 1 << (15 - shift)) & mask;
            (error >> 1).cast_signed() ^ -(error & 1).cast_signed()
        })
    })
}

/// The packed row in which a row of errors starts, and at which bit.
fn place_of_row(number: usize, width_bits: usize) -> (usize, usize) {
    let bit = number * width_bits;
    (bit / 16, bit % 16)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_round_trip(samples: &[i16; BLOCK_FRAMES]) {
        let mut expanded = [1; BLOCK_FRAMES];
        Compressed::new(samples).expand(&mut expanded);
        assert_eq!(&expanded, samples);
    }

    #[test]
    fn noise_of_every_level_and_depth_comes_back_exactly() {
        let mut random = fastrand::Rng::with_seed(18);
        for quieter_bits in 0..16 {
            for unused_bits in 0..=quieter_bits {
                assert_round_trip(&std::array::from_fn(|_| random.i16(..) >> quieter_bits << unused_bits));
            }
        }
        assert_round_trip(&std::array::from_fn(|frame| random.i16(..) >> (frame / GROUP_SAMPLES % 16)));
    }

    #[test]
    fn silence_and_the_extremes_come_back_exactly() {
        for pair in [[0, 0], [i16::MIN, i16::MAX], [i16::MIN, i16::MIN], [i16::MAX, i16::MAX], [0, i16::MIN]]
        {
            assert_round_trip(&std::array::from_fn(|frame| pair[frame % 2]));
        }
    }

    #[test]
    fn a_smooth_sound_shrinks_and_noise_hardly_grows() {
        // This tone bends by 30,000 × 0.05² = 75 steps at most, which takes 8 bits with its sign.
        let tone = std::array::from_fn(|frame| (30_000.0 * (0.05 * frame as f32).sin()) as i16);
        assert!(Compressed::new(&tone).bits_per_sample() < 8.5);
        let mut random = fastrand::Rng::with_seed(18);
        assert!(Compressed::new(&std::array::from_fn(|_| random.i16(..))).bits_per_sample() < 16.2);
    }
}
