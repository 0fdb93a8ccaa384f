//! Voices that are no ordinary speech, and loud sounds that are no voice.

use std::f32::consts::{PI, TAU};

use mouthpiece::analysis::loudness;
use mouthpiece::track::{Event, Word};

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

/// After a moment of silence, with an echo that is as loud as the sound and lasts a second. `hall` is its seed.
fn in_a_hall(sound: &[f32], hall: u64) -> Vec<f32> {
    const REFLECTIONS: usize = 500;
    let mut rng = fastrand::Rng::with_seed(hall);
    let second = RATE as usize;
    let mut samples = vec![0.0; sound.len() + second * 6 / 5];
    let reflection = |_| {
        let delay = rng.usize(second / 80..second);
        let sign = if rng.bool() { 1.0 } else { -1.0 };
        (delay, sign * 0.17 * 0.001f32.powf(delay as f32 / second as f32))
    };
    for (delay, gain) in (0..REFLECTIONS).map(reflection).chain([(0, 1.0)]) {
        for (sample, dry) in samples[second / 5 + delay..].iter_mut().zip(sound) {
            *sample += 0.3 * gain * dry;
        }
    }
    samples
}

/// Faded in and out over 10 ms.
fn cut(samples: &[f32]) -> Vec<f32> {
    let fade = |at: usize| (at.min(samples.len() - at) as f32 / (0.01 * RATE as f32)).min(1.0);
    samples.iter().enumerate().map(|(at, sample)| sample * fade(at)).collect()
}

fn moves_the_mouth(samples: &[f32]) -> bool {
    !hear(samples, None).track.events().iter().all(Event::is_rest)
}

#[test]
fn a_single_word_moves_the_mouth_in_a_hall() {
    let line = line();
    // The briefer words of running speech have hardly any vowel, and some of them stay at rest.
    let is_full = |word: &Word| word.samples.end - word.samples.start >= u64::from(RATE) / 4;
    let words: Vec<Word> = hear(&line, Some(TEXT)).track.words.into_iter().filter(is_full).collect();
    assert!(words.len() >= 10);
    for word in words {
        let alone = cut(&line[word.samples.start as usize..word.samples.end as usize]);
        for hall in 0..5 {
            assert!(moves_the_mouth(&in_a_hall(&alone, hall)), "{} in hall {hall}", word.text);
        }
    }
}

#[test]
fn a_grunt_of_under_a_tenth_of_a_second_moves_the_mouth() {
    let silence = vec![0.0; RATE as usize / 5];
    for hz in [110.0, 180.0, 300.0, 450.0] {
        let grunt = cut(&held(hz, &OPEN_MOUTH)[RATE as usize * 3 / 10..][..RATE as usize * 7 / 100]);
        assert!(moves_the_mouth(&[&silence[..], &grunt, &silence].concat()), "{hz} Hz");
    }
}

#[test]
fn knocks_and_plucked_notes_stay_at_rest_and_rank_as_the_worst_of_lines() {
    let mut rng = fastrand::Rng::with_seed(1);
    let dying = |wave: &mut dyn FnMut(f32) -> f32| -> Vec<f32> {
        let times_s = (0..RATE / 5).map(|sample| sample as f32 / RATE as f32);
        times_s.map(|time_s| wave(time_s) * (-20.0 * time_s).exp()).collect()
    };
    let mut sounds = vec![dying(&mut |_| rng.f32() - 0.5)];
    for hz in [220.0, 440.0, 880.0] {
        let partial =
            |number: u8, time_s: f32| (TAU * hz * f32::from(number) * time_s).sin() / f32::from(number);
        sounds.push(dying(&mut |time_s| 0.4 * (1..8).map(|number| partial(number, time_s)).sum::<f32>()));
    }
    for (index, sound) in sounds.iter().enumerate() {
        for samples in [sound, &in_a_hall(sound, 1)] {
            assert!(!moves_the_mouth(samples), "sound {index}");
            assert_eq!(hear(samples, None).track.expected_error_percent, Some(100), "sound {index}");
        }
    }
}

#[test]
fn more_error_is_expected_in_a_hall_and_less_with_the_transcript() {
    let line = line();
    let expected = |samples: &[f32], text| hear(samples, text).track.expected_error_percent.unwrap();
    let by_ear = expected(&line, None);
    assert!(expected(&line, Some(TEXT)) < by_ear);
    assert!(expected(&in_a_hall(&line, 1), None) > 2 * by_ear);
}
