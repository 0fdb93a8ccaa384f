//! The live listener, and the face that follows it.

use mouthpiece::analysis::live::{self, Listener};
use mouthpiece::channel::Arkit;
use mouthpiece::engine::{LipSync, LiveFeed, Preset};
use mouthpiece::track::Event;

use super::voices::{OPEN_MOUTH, held, share_showing};
use super::*;

const SECOND: usize = RATE as usize;

fn listened(samples: &[f32]) -> Track {
    live::analyse(&mut Clip::from_mono(RATE, samples).mono(), &Progress::default()).unwrap()
}

/// Pushes blocks of the sizes that `block_size` gives, with playback `in_hand_ms` behind them.
fn events(
    samples: &[f32],
    rate: u32,
    in_hand_ms: Option<u64>,
    mut block_size: impl FnMut() -> usize,
) -> Vec<Event> {
    let mut listener = Listener::new(rate).unwrap();
    let mut events = Vec::new();
    let mut rest = samples;
    while !rest.is_empty() {
        let block = rest.split_off(..block_size().min(rest.len())).unwrap();
        let heard = listener.samples_heard() + block.len() as u64;
        let settled = listener.settled_samples();
        let new =
            listener.push(block, in_hand_ms.map(|ms| heard.saturating_sub(ms * u64::from(rate) / 1000)));
        assert!(new.iter().all(|event| (settled..listener.settled_samples()).contains(&event.sample)));
        // No more than 60 ms behind the sound, and 100 ms ahead of playback where the audio allows.
        let behind_ms = heard.saturating_sub(listener.settled_samples()) * 1000 / u64::from(rate);
        if in_hand_ms.is_none_or(|ms| heard >= ms * u64::from(rate) / 1000) {
            assert!(behind_ms <= in_hand_ms.unwrap_or(0).saturating_sub(100).max(59), "{behind_ms} ms");
        }
        events.extend(new);
    }
    events.extend(listener.finish());
    assert!(events.is_sorted_by(|earlier, later| earlier.sample < later.sample));
    assert!(events.last().is_none_or(Event::is_rest));
    events
}

#[test]
fn events_come_within_60_ms_and_are_the_same_for_any_blocks_at_any_rate() {
    let line = &line()[..4 * SECOND];
    let usual = listened(line);
    let mut rng = fastrand::Rng::with_seed(1);
    for rate in [8_000, 11_025, 16_000, 44_100, 48_000, 192_000] {
        let samples = played_at(line, f64::from(RATE) / f64::from(rate));
        let whole = events(&samples, rate, None, || usize::MAX);
        assert_eq!(events(&samples, rate, None, || 1), whole, "{rate} Hz");
        assert_eq!(events(&samples, rate, None, || rng.usize(..3_000)), whole, "{rate} Hz");
        let share = agreement(&usual, &Track::new(rate, whole).unwrap(), 0.0);
        assert!(share > if rate < RATE { 0.65 } else { 0.9 }, "{rate} Hz: {share}");
    }
}

#[test]
fn cutting_the_audio_changes_nothing_before_its_last_60_ms() {
    let line = line();
    let whole = listened(&line);
    for end in (SECOND / 2..3 * SECOND).step_by(4_999) {
        let is_early = |event: &&Event| event.sample < (end - SECOND * 6 / 100) as u64;
        let cut = listened(&line[..end]);
        assert!(cut.events().iter().filter(is_early).eq(whole.events().iter().filter(is_early)), "{end}");
    }
}

#[test]
fn it_agrees_with_the_recogniser_and_more_so_with_audio_in_hand() {
    let line = line();
    let offline = hear(&line, None).track;
    let share_with = |in_hand_ms| {
        agreement(&offline, &Track::new(RATE, events(&line, RATE, in_hand_ms, || 320)).unwrap(), 0.0)
    };
    let [at_once, ahead] = [None, Some(500)].map(share_with);
    assert!(at_once > 0.7 && ahead > at_once, "{at_once}, {ahead}");
    assert_eq!(events(&line, RATE, Some(500), || 777), events(&line, RATE, Some(9_000), || usize::MAX));
    assert_eq!(events(&line, RATE, Some(200), || 320), events(&line, RATE, None, || 320));
}

#[test]
fn a_service_that_stalls_now_and_then_is_followed_without_a_gap() {
    let line = line();
    let mut listener = Listener::new(RATE).unwrap();
    let mut events = Vec::new();
    for played in (0..line.len()).step_by(SECOND / 50) {
        // 2.5 s arrive whenever playback is about to run out.
        let arrived = (played + SECOND / 5).next_multiple_of(5 * SECOND / 2).min(line.len());
        events.extend(listener.push(&line[listener.samples_heard() as usize..arrived], Some(played as u64)));
        assert!(
            listener.settled_samples() as usize >= (played + SECOND / 10).min(arrived - SECOND * 6 / 100)
        );
    }
    events.extend(listener.finish());
    let share = agreement(&hear(&line, None).track, &Track::new(RATE, events).unwrap(), 0.0);
    assert!(share > 0.75, "{share}");
}

#[test]
fn gain_and_broken_samples_hardly_matter() {
    let line = line();
    let usual = listened(&line);
    let at_gain = |gain: f32| Vec::from_iter(line.iter().map(|sample| sample * gain));
    let mut broken = line.clone();
    broken[100..103].copy_from_slice(&[f32::NAN, f32::INFINITY, -1e30]);
    for (case, samples) in [("quiet", at_gain(0.005)), ("loud", at_gain(4.0)), ("broken", broken)] {
        let share = agreement(&usual, &listened(&samples), 0.0);
        assert!(share > 0.9, "{case}: {share}");
    }
    assert!(Listener::new(0).is_err());
    assert_eq!(Listener::new(RATE).unwrap().finish(), []);
}

#[test]
fn room_tone_leaves_the_mouth_at_rest_and_speech_after_it_is_heard() {
    let line = line();
    let mut rng = fastrand::Rng::with_seed(2);
    for smoothing in [0.0, 0.9, 0.99] {
        let mut noise = 0.0;
        let mut samples = [&vec![0.0; 10 * SECOND][..], &line].concat();
        for sample in &mut samples {
            noise = smoothing * noise + 0.002 * (rng.f32() - 0.5);
            *sample += noise;
        }
        let track = listened(&samples);
        assert!(track.seconds(track.events()[1].sample) > 10.0, "{:?}", &track.events()[..3]);
        assert!(agreement(&listened(&line), &track, 10.0) > 0.7);
    }
}

#[test]
fn a_cry_of_any_pitch_opens_the_mouth() {
    for hz in [90.0, 180.0, 450.0, 700.0] {
        let track = listened(&held(hz, &OPEN_MOUTH));
        let open = share_showing(&track, 0.25, 1.05, &[Viseme::Aa, Viseme::E, Viseme::Oh]);
        assert!(open > 0.8, "{hz} Hz: {:?}", track.events());
        assert_eq!([0.1, 1.3].map(|time| viseme_at(&track, time)), [Viseme::Sil; 2], "{hz} Hz");
    }
}

/// The jaw after each block of 10 ms, with `hours` of silence before them.
fn jaw_following(samples: &[f32], hours: u64) -> Vec<f32> {
    let mut player = LipSync::new(Preset::natural()).unwrap();
    let mut feed = LiveFeed::begin(&mut player, RATE).unwrap();
    let mut listener = Listener::new(RATE).unwrap();
    let before = hours * 3600 * u64::from(RATE);
    let jaw = |block: &[f32]| {
        let later = |event: Event| Event { sample: before + event.sample, ..event };
        let events = listener.push(block, None).into_iter().map(later).collect();
        let heard = before + listener.samples_heard();
        feed.add(&mut player, events, heard).unwrap();
        feed.update(&mut player, heard as f64 / f64::from(RATE)).value(Arkit::JawOpen)
    };
    samples.chunks(SECOND / 100).map(jaw).collect()
}

#[test]
fn the_face_opens_within_100_ms_and_stays_open_for_as_long_as_the_voice_lasts() {
    // The voice lasts from 0.5 to 1.4 s.
    let samples = [&[0.0; SECOND * 3 / 10][..], &held(180.0, &OPEN_MOUTH), &[0.0; SECOND / 2]].concat();
    for hours in [0, 9] {
        let jaw = jaw_following(&samples, hours);
        let widest = jaw.iter().copied().fold(0.0, f32::max);
        let opened = jaw.iter().position(|&open| open > widest / 3.0).unwrap();
        assert!(widest > 0.2 && (50..60).contains(&opened), "{jaw:.2?}");
        assert!(jaw[opened..135].iter().all(|&open| open > widest / 3.0), "{jaw:.2?}");
        assert!(jaw[jaw.len() - 1] < 0.05, "{jaw:.2?}");
    }
}
