//! The listener by itself, for a host that hears on another thread than its player's.

use std::ffi::c_char;

use mouthpiece_host::{Error, Listener};
use mouthpiece_runtime::track::Event;

use crate::arguments::{exclusive, free, invalid, list, place};
use crate::status::{MouthpieceStatus, guarded};
use crate::viseme::MouthpieceViseme;

/// Finds the visemes of audio, for a game that hears on another thread than its player's.
pub struct MouthpieceListener {
    listener: Listener,
    sample_rate: f64,
    visemes: Vec<MouthpieceViseme>,
}

/// The sample rate goes from 8,000 to 192,000.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_listener_new(
    sample_rate: u32,
    listener: *mut *mut MouthpieceListener,
) -> MouthpieceStatus {
    guarded(|| unsafe {
        let made = MouthpieceListener {
            listener: Listener::new(sample_rate).map_err(|error| Error::invalid("the audio", error))?,
            sample_rate: sample_rate.into(),
            visemes: Vec::new(),
        };
        place(listener, "listener")?.write(Box::into_raw(Box::new(made)));
        Ok(())
    })
}

/// Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_listener_free(listener: *mut MouthpieceListener) {
    unsafe { free(listener) }
}

/// Hears the next mono samples, and gives the new visemes for mouthpiece_player_add_heard. They last until the
/// next call. `played_s` is how much of the audio has been played, or negative for a voice that is speaking now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_listener_hear(
    listener: *mut MouthpieceListener,
    samples: *const f32,
    sample_count: usize,
    played_s: f64,
    visemes: *mut *const MouthpieceViseme,
    viseme_count: *mut usize,
) -> MouthpieceStatus {
    guarded(|| unsafe {
        let handle = exclusive(listener, "listener")?;
        let samples = list(samples, sample_count, "samples")?;
        let visemes = place(visemes, "visemes")?;
        let viseme_count = place(viseme_count, "viseme_count")?;
        if !samples.iter().all(|sample| sample.is_finite()) {
            return Err(invalid("samples", "has a number that is not finite"));
        } else if !played_s.is_finite() {
            return Err(invalid("played_s", "is not finite"));
        }
        let sample_rate = handle.sample_rate;
        let played = (played_s >= 0.0).then_some((played_s * sample_rate) as u64);
        let events = handle.listener.push(samples, played);
        handle.visemes.clear();
        handle.visemes.extend(events.iter().map(|event| viseme_of(event, sample_rate)));
        visemes.write(handle.visemes.as_ptr());
        viseme_count.write(handle.visemes.len());
        Ok(())
    })
}

fn viseme_of(event: &Event, sample_rate: f64) -> MouthpieceViseme {
    let mut phone = [0; 8];
    for (letter, byte) in phone[..7].iter_mut().zip(event.label.as_deref().unwrap_or_default().bytes()) {
        *letter = byte as c_char;
    }
    let start_s = event.sample as f64 / sample_rate;
    MouthpieceViseme { start_s, viseme: event.viseme as i32, weight: event.weight, phone }
}
