//! Speech and captures that are made up, so that the right answer is known.

use std::ops::ControlFlow;

use mouthpiece_fit::{FitError, Fitted, Options, Take, fit};
use mouthpiece_runtime::channel::{Arkit, Channel};
use mouthpiece_runtime::engine::{Curves, Evaluator, Inputs, Preset};
use mouthpiece_runtime::track::{Event, Track, Viseme};

pub const FPS: f64 = 30.0;

pub struct Speech {
    pub track: Track,
    pub seconds: f64,
}

impl Speech {
    pub fn new(seed: u64, seconds: f64) -> Self {
        Self::of(seed, seconds, &Viseme::ALL[1..])
    }

    /// About twelve shapes a second, with pauses.
    pub fn of(seed: u64, seconds: f64, visemes: &[Viseme]) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut events = Vec::new();
        let mut ms = 200;
        let end_ms = (seconds * 1000.0) as u64 - 200;
        while ms < end_ms {
            let is_pause = rng.u8(..25) == 0;
            let viseme = if is_pause { Viseme::Sil } else { visemes[rng.usize(..visemes.len())] };
            events.push(Event::new(ms, viseme, if is_pause { 1.0 } else { 0.6 + 0.4 * rng.f32() }));
            ms += if is_pause { rng.u64(200..1400) } else { rng.u64(40..140) };
        }
        events.push(Event::new(end_ms, Viseme::Sil, 1.0));
        Self { track: Track::new(1000, events).unwrap(), seconds }
    }

    pub fn baked(&self, preset: &Preset) -> Curves {
        self.captured(preset, self.seconds, Some)
    }

    /// `shown` gives the time in the audio that a row shows, or none for a dropped frame.
    pub fn captured(
        &self,
        preset: &Preset,
        seconds: f64,
        mut shown: impl FnMut(f64) -> Option<f64>,
    ) -> Curves {
        let mut evaluator = Evaluator::new(&self.track, preset, &Inputs::unacted());
        let mut curves = Curves::new(Arkit::ALL.map(Channel::from).into());
        for time_s in (0..(seconds * FPS) as usize).map(|frame| frame as f64 / FPS) {
            if let Some(audio_s) = shown(time_s) {
                assert!(curves.push_row(time_s, evaluator.at(audio_s).arkit()));
            }
        }
        curves
    }

    pub fn with<'a>(&'a self, capture: &'a Curves) -> Take<'a> {
        Take { track: &self.track, audio_s: self.seconds, capture }
    }
}

pub fn fit_with(start: &Preset, takes: &[Take], options: Options) -> Result<Fitted, FitError> {
    fit(start, takes, options, &|_| ControlFlow::Continue(()))
}

pub fn fit_natural(takes: &[Take]) -> Result<Fitted, FitError> {
    fit_with(&Preset::natural(), takes, Options::default())
}

/// `natural`, with other poses and other timing.
pub fn actor() -> Preset {
    let mut preset = Preset::natural();
    preset.envelope.smoothing_per_s = 24.0;
    preset.motion.anticipation_ms = 200.0;
    preset.motion.parting = 0.1;
    preset.firmness[Viseme::Kk].jaw = 3.0;
    preset.poses[Viseme::Aa].insert(Arkit::JawOpen.into(), 0.8);
    preset.poses[Viseme::Ou].insert(Arkit::MouthPucker.into(), 0.2);
    preset.poses[Viseme::SS].insert(Arkit::MouthShrugUpper.into(), 0.5);
    preset
}

/// The share of the start's RMS error that is gone, on speech that no fit has seen.
pub fn removed_share(start: &Preset, fitted: &Preset, truth: &Preset) -> f64 {
    let speech = Speech::new(999, 30.0);
    let wanted = speech.baked(truth);
    let error = |preset| {
        let played = speech.baked(preset);
        let values =
            played.rows().zip(wanted.rows()).flat_map(|((_, row), (_, other))| row.iter().zip(other));
        values.map(|(a, b)| f64::from(a - b).powi(2)).sum::<f64>().sqrt()
    };
    1.0 - error(fitted) / error(start)
}
