//! Baking an hour, a crowd of talking characters, and adding events, all on one core.

mod support;

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use allocation_counter::measure;
use mouthpiece_runtime::channel::Arkit;
use mouthpiece_runtime::engine::rig::{Binding, Bindings, Rig};
use mouthpiece_runtime::engine::{
    CompiledPreset, Evaluator, Expression, Inputs, LayerSource, LipSync, Preset,
};
use mouthpiece_runtime::track::{Event, Track};
use support::{percentile, report, speech_like_track};

const CROWD: usize = 1000;

fn main() {
    let mut unacted = Preset::natural();
    unacted.acting.enabled = false;
    for (name, preset, hour_target_s, crowd_target_ms) in [
        ("reference", Preset::default(), 0.25, 1.0),
        ("unacted", unacted, 0.25, 1.0),
        ("natural", Preset::natural(), 0.4, 2.0),
    ] {
        let preset = CompiledPreset::new(preset).unwrap();
        bake_an_hour(name, &preset, hour_target_s);
        update_a_crowd(name, &preset, crowd_target_ms);
    }
    let natural = CompiledPreset::new(Preset::natural()).unwrap();
    weigh_a_character(&natural);
    add_sentences(&natural);
}

fn happy() -> Inputs {
    Inputs { emotion: LayerSource::Expression(Expression::Happy).into(), ..Inputs::default() }
}

fn seconds_of(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

fn bake_an_hour(name: &str, preset: &CompiledPreset, target_s: f64) {
    let track = speech_like_track(3600);
    let bake = || {
        let mut evaluator = Evaluator::new(&track, preset.preset(), &happy());
        let frames = (0..216_000).map(|frame| *evaluator.at(f64::from(frame) / 60.0).arkit());
        black_box(Vec::from_iter(frames));
    };
    let mut seconds: Vec<_> = (0..9).map(|_| seconds_of(bake)).collect();
    report(&format!("bake an hour, {name} (median of 9)"), percentile(&mut seconds, 0.5), target_s, "s");
}

/// Each is happy, is somewhere else in its line, and writes to a face of 52 shapes.
fn update_a_crowd(name: &str, preset: &CompiledPreset, target_ms: f64) {
    let track = speech_like_track(60);
    let rig = Rig::with_shapes(Arkit::ALL.map(Arkit::name)).into();
    let binding = Arc::new(Binding::new(rig, &Bindings::default(), &preset.preset().mesh_patterns()));
    let character = |_| {
        let mut player = LipSync::sharing(preset);
        player.bind(Arc::clone(&binding));
        player.set_inputs(happy());
        player.play(&track);
        (player, [0.0; Arkit::COUNT])
    };
    let mut crowd: Vec<_> = (0..CROWD).map(character).collect();
    let mut frames_ms = Vec::with_capacity(600);
    let allocations = measure(|| {
        for frame in 0..600 {
            let seconds = seconds_of(|| {
                for (index, (player, weights)) in (0..).zip(&mut crowd) {
                    let samples_played = (frame * 800 + index * 2003) / 512 * 512;
                    player.update(frame as f64 / 60.0, samples_played);
                    player.write_to(black_box(weights));
                }
            });
            frames_ms.push(1000.0 * seconds);
        }
    });
    report(
        &format!("update 1,000 characters, {name} (median of 600)"),
        percentile(&mut frames_ms, 0.5),
        target_ms,
        "ms",
    );
    report("  allocations in those frames", allocations.count_total as f64, 0.0, "");
}

/// First with a line of one second, so that nothing is put down to its track.
fn weigh_a_character(preset: &CompiledPreset) {
    let weigh = |track: &Track| {
        let mut player = None;
        let held = measure(|| {
            let player = player.insert(Box::new(LipSync::sharing(preset)));
            player.bind_face(Arkit::ALL.map(Arkit::name));
            player.set_inputs(happy());
            player.play(track);
            player.update(1.0, 48_000);
            player.interrupt();
            player.play(track);
        });
        held.bytes_current as f64
    };
    let alone = weigh(&speech_like_track(1));
    report("memory of a character with its own binding", alone / 1000.0, 32.0, "KB");
    let hour = speech_like_track(3600);
    let per_event = (weigh(&hour) - alone) / hour.events().len() as f64;
    report("  for each event, against a track's own", per_event, size_of::<Event>() as f64, "B");
}

/// The last sentences of an hour must cost what the first did.
fn add_sentences(preset: &CompiledPreset) {
    let track = speech_like_track(3600);
    let mut player = LipSync::sharing(preset);
    let add = |sentence: &[Event]| {
        player.update_at(0.0, track.seconds(sentence[0].sample) - 0.5);
        let batch = sentence.to_vec();
        1e6 * seconds_of(|| _ = player.add_events(batch).unwrap())
    };
    let mut micros: Vec<_> = track.events().chunks(40).map(add).collect();
    let first = percentile(&mut micros[..100], 0.5);
    let last = percentile(micros.last_chunk_mut::<100>().unwrap(), 0.5);
    report("add 40 events after an hour, against twice the first", last, (2.0 * first).ceil(), "µs");
}
