//! The recogniser, the aligner and auto-sync, on the demo line and on the evaluation sets.

mod hearing;
mod live;
mod sets;
mod sync;
mod transcript;
mod voices;

use std::path::Path;

use mouthpiece::analysis::speech::{Options, Recognition, recognise};
use mouthpiece::audio::{Clip, Decoder, MonoSource};
use mouthpiece::progress::Progress;
use mouthpiece::track::{Track, Viseme};

const RATE: u32 = 16_000;
const TEXT: &str = include_str!("../../assets/demo/line.txt");

fn decode(path: &Path) -> Vec<f32> {
    let mut source = Decoder::open(path).unwrap();
    let mut samples = Vec::new();
    while source.read(&mut samples).unwrap() {}
    played_at(&samples, f64::from(source.sample_rate()) / f64::from(RATE))
}

/// Resampled, which changes tempo, pitch and formants together.
fn played_at(samples: &[f32], speed: f64) -> Vec<f32> {
    if speed == 1.0 {
        return samples.to_vec();
    }
    let length = (samples.len() as f64 / speed) as usize;
    let mut planner = realfft::RealFftPlanner::new();
    let forward = planner.plan_fft_forward(samples.len());
    let mut spectrum = forward.make_output_vec();
    forward.process(&mut samples.to_vec(), &mut spectrum).unwrap();
    spectrum.truncate(length / 2);
    spectrum.resize(length / 2 + 1, Default::default());
    let mut played = vec![0.0; length];
    planner.plan_fft_inverse(length).process(&mut spectrum, &mut played).unwrap();
    played.iter().map(|sample| sample / samples.len() as f32).collect()
}

fn line() -> Vec<f32> {
    decode(&Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/demo/line.ogg"))
}

fn hear(samples: &[f32], transcript: Option<&str>) -> Recognition {
    let options = Options { transcript, threads: 0 };
    recognise(&mut Clip::from_mono(RATE, samples).mono(), options, &Progress::default()).unwrap()
}

fn viseme_at(track: &Track, seconds: f64) -> Viseme {
    track.index_at(seconds).map_or(Viseme::Sil, |index| track.events()[index].viseme)
}

/// The share of `track`'s speech in which `other`, `delay_s` later, has the same shape within 20 ms.
fn agreement(track: &Track, other: &Track, delay_s: f64) -> f64 {
    let times =
        (0..(track.last_event_seconds() * 100.0) as u32).map(|frame| f64::from(frame) / 100.0 + 0.005);
    let spoken: Vec<f64> = times.filter(|&time| viseme_at(track, time) != Viseme::Sil).collect();
    let agrees = |time: f64| {
        [-0.02, 0.0, 0.02]
            .iter()
            .any(|slack| viseme_at(other, time + delay_s + slack) == viseme_at(track, time))
    };
    spoken.iter().filter(|&&time| agrees(time)).count() as f64 / spoken.len() as f64
}
