//! An evaluator that is changed piece by piece gives what a new one gives.

use mouthpiece_runtime::engine::preset::SHIPPED;
use mouthpiece_runtime::engine::{CompiledPreset, Evaluator, Inputs};
use mouthpiece_runtime::track::{Event, LineTiming, Track, Viseme};

use crate::random_track;

#[test]
fn any_sequence_of_batches_and_revisions_matches_a_fresh_evaluator() {
    for seed in 0..60 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut preset = SHIPPED[rng.usize(..SHIPPED.len())].preset();
        preset.envelope.sync_offset_ms = rng.choice([0.0, -80.0, 80.0]).unwrap();
        preset.composition.as_mut().unwrap().pause_s = rng.choice([0.0, 0.1, 0.6]).unwrap();
        let inputs = Inputs { timing: LineTiming { offset_ms: 30.0, rate: 1.1 }, ..Inputs::default() };
        let mut track = Track::new(1000, Vec::new()).unwrap();
        let mut revised = Evaluator::new(&track, &preset, &inputs);
        for _ in 0..12 {
            let from = 10 * rng.u64(..300);
            let count = rng.usize(..10);
            let mut batch = random_track(&mut rng, count).events().to_vec();
            for event in &mut batch {
                event.sample += from;
                event.viseme = rng.choice([event.viseme, event.viseme, Viseme::PP, Viseme::Sil]).unwrap();
            }
            rng.shuffle(&mut batch);
            if rng.bool() {
                revised.add_events(&batch).unwrap();
            } else {
                revised.revise_events(from, &batch).unwrap();
                let kept = track.events().iter().filter(|event| event.sample < from);
                track = Track::new(1000, kept.cloned().collect()).unwrap();
            }
            track.add_batch(batch).unwrap();
            let mut fresh = Evaluator::new(&track, &preset, &inputs);
            for seconds in (0..250).map(|frame| f64::from(frame) / 50.0).chain([5.0 * rng.f64()]) {
                assert_eq!(revised.at(seconds), fresh.at(seconds), "seed {seed} at {seconds} s");
            }
        }
    }
}

#[test]
fn any_sequence_of_presets_and_timings_matches_a_fresh_evaluator() {
    for seed in 0..30 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let count = rng.usize(..40);
        let track = random_track(&mut rng, count);
        let mut preset = SHIPPED[0].preset();
        let mut inputs = Inputs::default();
        let mut changed = Evaluator::new(&track, &preset, &inputs);
        for _ in 0..16 {
            match rng.u8(..7) {
                0 => preset = SHIPPED[rng.usize(..SHIPPED.len())].preset(),
                1 => preset.envelope.sync_offset_ms = 160.0 * rng.f64() - 80.0,
                2 => preset.envelope.intensity = rng.f64(),
                3 => preset.envelope.max_hold_ms = rng.choice([0.0, 100.0, 900.0]).unwrap(),
                4 => preset.composition.as_mut().unwrap().pause_s = rng.f64(),
                5 => preset.articulation.seal_closures ^= true,
                _ => inputs.timing = LineTiming { offset_ms: 300.0 * rng.f64(), rate: 0.8 + rng.f64() },
            }
            changed.reconfigure(&CompiledPreset::new(preset.clone()).unwrap(), &inputs);
            let mut fresh = Evaluator::new(&track, &preset, &inputs);
            for seconds in (0..250).map(|frame| f64::from(frame) / 40.0) {
                assert_eq!(changed.at(seconds), fresh.at(seconds), "seed {seed} at {seconds} s");
            }
        }
    }
}

#[test]
fn a_refused_revision_changes_nothing() {
    let track = crate::track(&[(0, Viseme::Aa), (2000, Viseme::Sil)]);
    let mut evaluator = Evaluator::new(&track, &SHIPPED[0].preset(), &Inputs::default());
    let before = evaluator.at(1.0).clone();
    assert!(evaluator.revise_events(0, &[Event::new(0, Viseme::E, 2.0)]).is_err());
    assert_eq!(*evaluator.at(1.0), before);
}
