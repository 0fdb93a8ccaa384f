//! Voices that are no ordinary speech, and loud sounds that are no voice.

use std::f32::consts::{PI, TAU};

use mouthpiece::analysis::loudness;
use mouthpiece::track::Event;

use super::*;

/// The centre and the width of each formant, in Hz.
pub const OPEN_MOUTH: [(f32, f32); 4] = [(850.0, 110.0), (1300.0, 120.0), (2900.0, 170.0), (4000.0, 250.0)];
const CLOSED_LIPS: [(f32, f32); 3] = [(250.0, 60.0), (1100.0, 300.0), (2300.0, 300.0)];

/// 0.9 s of voice that rises to `hz` and falls away, after 0.2 s of silence and before 0.4 s.
pub fn held(hz: f32, formants: &[(f32, f32)]) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(1);
    let length = RATE as usize * 9 / 10;
    let mut phase = 0.0;
    let pulse = |sample: usize| {
        let arch = (PI * sample as f32 / length as f32).sin();
        let now_hz = hz * (0.82 + 0.18 * arch + 0.015 * (TAU * 5.5 * sample as f32 / RATE as f32).sin());
        phase = (phase + TAU * now_hz / RATE as f32) % TAU;
        let harmonics =
            (1..(7_500.0 / hz) as u16).map(f32::from).map(|number| (number * phase).sin() / number);
        (harmonics.sum::<f32>() + 0.1 * (rng.f32() - 0.5)) * (8.0 * arch).min(1.0)
    };
    let mut voice: Vec<f32> = (0..length).map(pulse).collect();
    for &(centre_hz, width_hz) in formants {
        let decay = (-PI * width_hz / RATE as f32).exp();
        let feedback = 2.0 * decay * (TAU * centre_hz / RATE as f32).cos();
        for sample in 2..length {
            voice[sample] += feedback * voice[sample - 1] - decay * decay * voice[sample - 2];
        }
    }
    let peak = voice.iter().copied().fold(0.0, f32::max);
    let mut samples = vec![0.0; RATE as usize / 5];
    samples.extend(voice.iter().map(|sample| 0.5 * sample / peak));
    samples.resize(RATE as usize * 3 / 2, 0.0);
    samples
}

/// The share of the time from `start_s` to `end_s` that shows one of `visemes`.
pub fn share_showing(track: &Track, start_s: f64, end_s: f64, visemes: &[Viseme]) -> f64 {
    let times = (0..100).map(|step| start_s + (end_s - start_s) * f64::from(step) / 100.0);
    times.filter(|&time| visemes.contains(&viseme_at(track, time))).count() as f64 / 100.0
}

#[test]
fn a_cry_of_any_pitch_opens_the_mouth_alone_and_before_speech() {
    for hz in [180.0, 450.0, 700.0] {
        let cry = held(hz, &OPEN_MOUTH);
        for samples in [cry.clone(), [&cry[..], &line()[..3 * RATE as usize]].concat()] {
            let track = hear(&samples, None).track;
            let open = share_showing(&track, 0.25, 1.05, &[Viseme::Aa, Viseme::E, Viseme::Oh]);
            assert!(open > 0.9, "{hz} Hz: {:?}", track.events());
            assert_eq!([0.1, 1.3].map(|time| viseme_at(&track, time)), [Viseme::Sil; 2], "{hz} Hz");
        }
    }
}

#[test]
fn a_hum_closes_the_lips() {
    let track = hear(&held(160.0, &CLOSED_LIPS), None).track;
    assert!(share_showing(&track, 0.3, 1.0, &[Viseme::PP]) > 0.8, "{:?}", track.events());
}

#[test]
fn a_giant_and_a_mouse_say_what_the_speaker_said() {
    let line = line();
    let plain = hear(&line, None).track;
    for (speed, least) in [(0.6, 0.7), (1.5, 0.7), (1.9, 0.6)] {
        let track = hear(&played_at(&line, speed), None).track;
        let slowed = |event: &Event| Event { sample: (event.sample as f64 * speed) as u64, ..event.clone() };
        let share =
            agreement(&plain, &Track::new(RATE, track.events().iter().map(slowed).collect()).unwrap(), 0.0);
        assert!(share > least, "at {speed} times the speed: {share}");
    }
}

#[test]
fn loud_sound_at_rest_is_named_and_can_be_animated_anyway() {
    let mut rng = fastrand::Rng::with_seed(1);
    let second = u64::from(RATE);
    let mut samples = line();
    samples.resize(10 * RATE as usize, 0.0);
    samples.extend((0..2 * RATE).map(|_| rng.f32() - 0.5));
    samples.resize(13 * RATE as usize, 0.0);
    let heard = hear(&samples, None);
    assert!(matches!(&heard.notes[..], [note] if note.contains("loud sound from")), "{:?}", heard.notes);
    let stretch = heard.track.doubts.last().unwrap().clone();
    assert!(stretch.start.abs_diff(10 * second) < second / 20, "{stretch:?}");
    assert!(stretch.end.abs_diff(12 * second) < second / 20, "{stretch:?}");

    let clip = Clip::from_mono(RATE, &samples);
    let events = loudness::animate(&mut clip.mono(), stretch.clone(), &Progress::default()).unwrap();
    assert!(events.iter().all(|event| (stretch.start..=stretch.end).contains(&event.sample)));
    let animated = Track::new(RATE, events).unwrap();
    assert_eq!(share_showing(&animated, 10.1, 11.9, &[Viseme::Sil]), 0.0);
    assert_eq!(viseme_at(&animated, 12.1), Viseme::Sil);
}
