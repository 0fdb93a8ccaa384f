use std::f32::consts::TAU;

use mouthpiece::audio::AudioError;
use mouthpiece::track::{Event, Phone};

use super::*;

#[test]
fn the_line_gets_labelled_holdable_shapes_and_its_closures() {
    let track = hear(&line(), None).track;
    let events = track.events();
    assert!(events.windows(2).all(|pair| track.seconds(pair[1].sample - pair[0].sample) > 0.02));
    assert!(events.iter().all(|event| event.label.as_deref().and_then(Phone::from_name).is_some()));
    assert!(events.last().unwrap().is_rest());
    assert_eq!(events[1].viseme, Viseme::Aa, "the h of \"Hi\" is no p");
    // The text has twelve p, b and m, of which two adjoin.
    let closures = events.iter().filter(|event| event.viseme == Viseme::PP).count();
    assert!((10..=13).contains(&closures), "{closures}");
}

#[test]
fn gain_clipping_and_a_silent_lead_in_barely_change_the_track() {
    let line = line();
    let plain = hear(&line, None).track;
    for (gain, lead_in_s, least) in [(0.0316, 0.0, 0.95), (4.0, 0.0, 0.9), (1.0, 36.37, 0.94)] {
        let mut samples = vec![0.0; (lead_in_s * f64::from(RATE)) as usize];
        samples.extend(line.iter().map(|sample| (sample * gain).clamp(-1.0, 1.0)));
        let changed = hear(&samples, None).track;
        let share = agreement(&plain, &changed, lead_in_s);
        assert!(share > least, "gain {gain} after {lead_in_s} s: {share}");
        assert!(changed.seconds(changed.events()[1].sample) >= lead_in_s - 0.05);
    }
}

#[test]
fn silence_room_tone_and_chords_leave_the_mouth_at_rest() {
    let mut rng = fastrand::Rng::with_seed(1);
    let times = || (0..5 * RATE).map(|sample| sample as f32 / RATE as f32);
    let room = times().map(|time| 0.004 * (rng.f32() - 0.5) + 0.003 * (TAU * 50.0 * time).sin()).collect();
    let chord = |time: f32| {
        let root_hz = [220.0, 174.6, 261.6, 196.0][(time * 2.0) as usize % 4];
        let partials = [1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0, 6.0]
            .map(|ratio| (TAU * root_hz * ratio * time).sin() / ratio);
        0.2 * (-3.0 * (time % 0.5)).exp() * partials.iter().sum::<f32>()
    };
    for samples in [vec![0.0; 80_000], vec![0.3; 80_000], room, times().map(chord).collect()] {
        let heard = hear(&samples, None);
        assert!(heard.track.events().iter().all(Event::is_rest), "{:?}", heard.track.events());
        assert!(heard.notes[0].starts_with("No speech"));
    }
}

#[test]
fn quieter_speech_gets_lower_weights() {
    let line = line();
    let samples: Vec<f32> = line.iter().copied().chain(line.iter().map(|sample| sample * 0.15)).collect();
    let track = hear(&samples, None).track;
    let mean_weight = |second_half: bool| {
        let vowels = track.events().iter().filter(|event| event.viseme >= Viseme::Aa);
        let half: Vec<_> =
            vowels.filter(|event| (event.sample >= line.len() as u64) == second_half).collect();
        half.iter().map(|event| event.weight).sum::<f32>() / half.len() as f32
    };
    assert!(mean_weight(false) > mean_weight(true) + 0.1);
}

#[test]
fn speech_buried_in_noise_is_marked_as_doubtful() {
    let mut rng = fastrand::Rng::with_seed(2);
    let line = line();
    let buried: Vec<f32> = line.iter().map(|sample| 0.5 * sample + 0.2 * (rng.f32() - 0.5)).collect();
    let doubted = |samples: &[f32]| {
        hear(samples, None).track.doubts.iter().map(|span| span.end - span.start).sum::<u64>()
    };
    assert!(doubted(&line) < line.len() as u64 / 20);
    assert!(doubted(&buried) > line.len() as u64 / 20);
}

#[test]
fn a_long_take_is_the_same_on_any_number_of_threads_and_shows_no_seams() {
    let line = line();
    let clip = Clip::from_mono(RATE, &line.repeat(7));
    let on = |threads| {
        recognise(&mut clip.mono(), Options { transcript: None, threads }, &Progress::default()).unwrap()
    };
    let alone = hear(&line, None).track;
    let long = on(1);
    assert!([2, 5].into_iter().all(|threads| on(threads) == long));
    for repeat in 0..7 {
        assert!(agreement(&alone, &long.track, (repeat * line.len()) as f64 / f64::from(RATE)) > 0.93);
    }
}

#[test]
fn any_length_is_kept() {
    let line = line().repeat(3);
    for length in [0, 1, 159, 161, 480, 641, 320_000, 354_559, 354_560, 354_561] {
        let track = hear(&line[8_000..][..length], Some("Hi")).track;
        assert_eq!(track.end_sample, Some(length as u64));
        assert!(track.events().last().is_some_and(|event| event.is_rest() && event.sample <= length as u64));
    }
}

#[test]
fn cancelling_stops_the_work() {
    let progress = Progress::default();
    progress.cancel();
    let result =
        recognise(&mut Clip::from_mono(RATE, &line().repeat(5)).mono(), Options::default(), &progress);
    assert!(matches!(result, Err(AudioError::Cancelled(_))));
}
