//! What the network hears: log-mel spectra, relative to the speech around them.
//!
//! Training compiles this very file (`training/features`), so it uses only `fourier` and `vectorised`.

use std::f32::consts::{LN_2, TAU};
use std::sync::OnceLock;

use crate::fourier::{Fourier, Scratch};
use crate::vectorised::vectorised;

pub(crate) const SAMPLE_RATE: u32 = 16_000;
/// Frame `i` describes samples `i * FRAME_SAMPLES..(i + 1) * FRAME_SAMPLES`: 10 ms.
pub(crate) const FRAME_SAMPLES: usize = 160;
pub(crate) const FRAMES_PER_ROW: usize = 2;
/// A row of input holds its frames relative to their surroundings, then the surroundings' colour.
pub(crate) const ROW_WIDTH: usize = (FRAMES_PER_ROW + 1) * BANDS;
/// How far the surroundings reach to each side.
pub(crate) const SURROUNDING_FRAMES: usize = 150;

/// The level of noise whose root mean square is 1.
pub(crate) const FULL_SCALE_DB: f64 = 46.0;

pub(crate) const BANDS: usize = 64;
/// Those below 1.6 kHz.
const LOW_BANDS: usize = 30;
pub(crate) const WINDOW_SAMPLES: usize = 400;
const FFT_SAMPLES: usize = 512;
const LOWEST_HZ: f32 = 50.0;
const HIGHEST_HZ: f32 = 7_600.0;
/// Far below the rounding noise of 16 bits, so that only digital silence meets it.
const SILENT_POWER: f32 = 1e-11;
/// A band 70 dB under its frame holds only what a filter or a codec left there.
const EMPTY_BAND_SHARE: f32 = 1e-7;
/// 48 dB under the surroundings, in nepers of power. All quieter silences look alike.
const QUIETEST: f32 = -11.0;
/// Brings the input to about unit variance.
const INPUT_SCALE: f32 = 0.3;
/// Filters are padded to a multiple of this many bins, so that their sums vectorise.
const LANES: usize = 4;

/// The kind of voice to listen for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tuning {
    Plain,
    /// Any pitch, with or without words, from a throat of human size. It has weights of its own.
    Character,
    Low,
    High,
    Higher,
}

impl Tuning {
    pub(crate) const ALL: [Self; 5] = [Self::Plain, Self::Character, Self::Low, Self::High, Self::Higher];

    /// Its frequencies over a human's.
    fn ratio(self) -> f32 {
        match self {
            Self::Plain | Self::Character => 1.0,
            Self::Low => 0.6,
            Self::High => 1.45,
            Self::Higher => 1.95,
        }
    }
}

pub(crate) struct Features {
    /// `ROW_WIDTH` values for every `FRAMES_PER_ROW` frames.
    pub rows: Vec<f32>,
    /// Each frame's power.
    pub levels_db: Vec<f32>,
    /// How far each frame's bands above 1.6 kHz are, on average, over those below.
    pub brightness_db: Vec<f32>,
}

/// The features of mono `samples` at `SAMPLE_RATE`, padded with silence to whole rows.
pub(crate) fn extract(samples: &[f32], tuning: Tuning) -> Features {
    let frames = samples.len().div_ceil(FRAME_SAMPLES).next_multiple_of(FRAMES_PER_ROW);
    let mut analyser = Analyser::new(tuning);
    let spectra: Vec<_> =
        (0..frames).map(|frame| analyser.spectrum(samples, frame * FRAME_SAMPLES)).collect();
    let mut rows = Vec::with_capacity(frames / FRAMES_PER_ROW * ROW_WIDTH);
    let mut around = Surroundings::default();
    let mut first = 0;
    let mut end = 0;
    for (row, pair) in spectra.chunks(FRAMES_PER_ROW).enumerate() {
        let frame = row * FRAMES_PER_ROW;
        while end < frames.min(frame + FRAMES_PER_ROW + SURROUNDING_FRAMES) {
            around.count(&spectra[end], spectra[end].weight);
            end += 1;
        }
        while first + SURROUNDING_FRAMES < frame {
            around.count(&spectra[first], -spectra[first].weight);
            first += 1;
        }
        around.describe(pair, &mut rows);
    }
    Features {
        rows,
        levels_db: spectra.iter().map(Spectrum::level_db).collect(),
        brightness_db: spectra.iter().map(Spectrum::brightness_db).collect(),
    }
}

pub(crate) struct Spectrum {
    bands: [f32; BANDS],
    log_power: f32,
    /// Loud frames count for more, so that pauses of any length leave the means alone.
    pub weight: f64,
}

impl Spectrum {
    pub(crate) fn level_db(&self) -> f32 {
        self.log_power * 10.0 * std::f32::consts::LOG10_E
    }

    pub(crate) fn brightness_db(&self) -> f32 {
        let mean = |bands: &[f32]| bands.iter().sum::<f32>() / bands.len() as f32;
        let (low, high) = self.bands.split_at(LOW_BANDS);
        (mean(high) - mean(low)) * 10.0 * std::f32::consts::LOG10_E
    }
}

/// Running weighted sums. In `f64`, as a shout must leave no trace in the silence after it.
pub(crate) struct Surroundings {
    bands: [f64; BANDS],
    log_power: f64,
    weight: f64,
}

impl Default for Surroundings {
    fn default() -> Self {
        Self { bands: [0.0; BANDS], log_power: 0.0, weight: 0.0 }
    }
}

impl Surroundings {
    pub(crate) fn count(&mut self, spectrum: &Spectrum, weight: f64) {
        for (sum, &band) in self.bands.iter_mut().zip(&spectrum.bands) {
            *sum += weight * f64::from(band);
        }
        self.log_power += weight * f64::from(spectrum.log_power);
        self.weight += weight;
    }

    /// Leaves what has been counted this share of its weight.
    pub(crate) fn fade(&mut self, share: f64) {
        self.bands = self.bands.map(|sum| sum * share);
        self.log_power *= share;
        self.weight *= share;
    }

    /// Appends each of `spectra` relative to the surroundings, then the surroundings' colour.
    pub(crate) fn describe(&self, spectra: &[Spectrum], row: &mut Vec<f32>) {
        let share = self.weight.recip();
        let mean = self.bands.map(|sum| (sum * share) as f32);
        let log_power = (self.log_power * share) as f32;
        for spectrum in spectra {
            row.extend(spectrum.bands.iter().zip(&mean).map(|(b, m)| (b - m).max(QUIETEST) * INPUT_SCALE));
        }
        row.extend(mean.iter().map(|band| (band - log_power + 7.0) * INPUT_SCALE));
    }
}

struct Filter {
    first_bin: usize,
    gains: Vec<[f32; LANES]>,
}

struct Filterbank {
    fourier: Fourier,
    window: Vec<f32>,
    filters: [Filter; BANDS],
}

static FILTERBANKS: [OnceLock<Filterbank>; Tuning::ALL.len()] =
    [const { OnceLock::new() }; Tuning::ALL.len()];

impl Filterbank {
    /// With `libm`, as the last bit of each system's own functions differs.
    fn new(ratio: f32) -> Self {
        // A window holds as many periods of a lower voice.
        let window_samples = 2 * (WINDOW_SAMPLES as f32 / ratio / 2.0) as usize;
        let fft_samples = window_samples.next_power_of_two().max(FFT_SAMPLES);
        let mel = |hz: f32| libm::logf(1.0 + hz / 700.0);
        let step = (mel(HIGHEST_HZ) - mel(LOWEST_HZ)) / (BANDS + 1) as f32;
        let bin_of_edge = |edge: usize| {
            let hz = 700.0 * libm::expm1f(mel(LOWEST_HZ) + step * edge as f32);
            ratio * hz * fft_samples as f32 / SAMPLE_RATE as f32
        };
        let filters = std::array::from_fn(|band| {
            let [low, peak, high] = [band, band + 1, band + 2].map(bin_of_edge);
            let gain = |bin: f32| ((bin - low) / (peak - low)).min((high - bin) / (high - peak)).max(0.0);
            // Bands above the highest frequency stay empty.
            let first_bin = (low.ceil() as usize).min(fft_samples / 2);
            let groups = (first_bin..high.ceil() as usize).step_by(LANES);
            let gains = groups.map(|bin| std::array::from_fn(|lane| gain((bin + lane) as f32))).collect();
            Filter { first_bin, gains }
        });
        let hann = |i: usize| 0.5 - 0.5 * libm::cosf(TAU * (i as f32 + 0.5) / window_samples as f32);
        // Noise keeps its level under any window.
        let gain = ((WINDOW_SAMPLES * FFT_SAMPLES) as f32 / (window_samples * fft_samples) as f32).sqrt();
        Self {
            fourier: Fourier::new(fft_samples),
            window: (0..window_samples).map(|i| gain * hann(i)).collect(),
            filters,
        }
    }

    #[inline(always)]
    fn spectrum(&self, powers: &[f32]) -> Spectrum {
        let mut bands = [0.0; BANDS];
        let mut total = SILENT_POWER;
        for (band, filter) in bands.iter_mut().zip(&self.filters) {
            let mut sums = [0.0; LANES];
            for (gains, powers) in filter.gains.iter().zip(powers[filter.first_bin..].as_chunks::<LANES>().0)
            {
                sums = std::array::from_fn(|lane| sums[lane] + gains[lane] * powers[lane]);
            }
            *band = (sums[0] + sums[2]) + (sums[1] + sums[3]);
            total += *band;
        }
        let floor = total * EMPTY_BAND_SHARE + SILENT_POWER;
        for band in &mut bands {
            *band = quick_ln(*band + floor);
        }
        Spectrum { bands, log_power: quick_ln(total), weight: f64::from(total.sqrt().sqrt()) }
    }
}

/// A filterbank, and the room that it works in.
pub(crate) struct Analyser {
    bank: &'static Filterbank,
    windowed: Vec<f32>,
    scratch: Scratch,
    powers: Vec<f32>,
}

impl Analyser {
    pub(crate) fn new(tuning: Tuning) -> Self {
        let bank = FILTERBANKS[tuning as usize].get_or_init(|| Filterbank::new(tuning.ratio()));
        Self {
            bank,
            windowed: vec![0.0; bank.fourier.length()],
            scratch: Scratch::default(),
            powers: vec![0.0; bank.fourier.length() / 2],
        }
    }

    /// That of the frame which begins at `start`. Beyond the ends of `samples` is silence.
    pub(crate) fn spectrum(&mut self, samples: &[f32], start: usize) -> Spectrum {
        vectorised(
            #[inline(always)]
            || self.analyse(samples, start),
        )
    }

    #[inline(always)]
    fn analyse(&mut self, samples: &[f32], start: usize) -> Spectrum {
        let window = &self.bank.window;
        let lead = (window.len() - FRAME_SAMPLES) / 2;
        let missing = lead.saturating_sub(start);
        let heard = samples.get(start.saturating_sub(lead)..).unwrap_or_default();
        self.windowed.fill(0.0);
        for ((out, gain), sample) in self.windowed[missing..].iter_mut().zip(&window[missing..]).zip(heard) {
            *out = gain * sample;
        }
        self.bank.fourier.powers(&self.windowed, &mut self.scratch, &mut self.powers);
        for power in &mut self.powers {
            // `min` also turns a NaN into a number, which keeps a broken sample local.
            *power = power.min(1e15);
        }
        self.bank.spectrum(&self.powers)
    }
}

/// The logarithm of a positive, normal number to within 1e-4, in a form that vectorises.
#[inline(always)]
fn quick_ln(value: f32) -> f32 {
    let bits = value.to_bits();
    let exponent = ((bits >> 23) as i32 - 127) as f32;
    let mantissa = f32::from_bits(bits & 0x007f_ffff | 0x3f80_0000);
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let square = ratio * ratio;
    exponent * LN_2 + ratio * (2.0 + square * (2.0 / 3.0 + square * (2.0 / 5.0 + square * (2.0 / 7.0))))
}
