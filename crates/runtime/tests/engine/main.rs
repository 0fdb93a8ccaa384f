//! The engine against its documentation. These tests need no features.

mod acting;
mod acting_in_games;
mod clock;
mod closures;
mod composition;
mod cues;
mod edits;
mod envelope;
mod keys;
mod line_file;
mod lip_sync;
mod motion;
mod presets;
mod revising;
mod rigs;
mod stored;

use mouthpiece_runtime::track::{Event, Track, Viseme};

#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;

/// Full-weight events at times in milliseconds.
fn track(events: &[(u64, Viseme)]) -> Track {
    Track::new(1000, events.iter().map(|&(ms, viseme)| Event::new(ms, viseme, 1.0)).collect()).unwrap()
}

/// Speech-like, with overlapping cross-fades, events at one instant, and pauses.
fn random_track(rng: &mut fastrand::Rng, events: usize) -> Track {
    let mut ms = 0;
    let mut event = |_| {
        ms += if rng.u8(..20) == 0 { rng.u64(..1500) } else { rng.u64(..14) * 10 };
        Event::new(ms, Viseme::ALL[rng.usize(..15)], 0.2 + 0.8 * rng.f32())
    };
    Track::new(1000, (0..events).map(&mut event).collect()).unwrap()
}

#[track_caller]
fn assert_near(actual: f32, expected: f64) {
    assert!((f64::from(actual) - expected).abs() < 3e-4, "{actual} is not {expected}");
}
