//! Inputs and reporting that the benchmarks share.
#![allow(dead_code, reason = "each benchmark uses a part")]

use std::path::Path;

use mouthpiece::track::{Event, Track, Viseme};

/// About twelve shapes a second, with pauses.
pub fn speech_like_track(seconds: u64) -> Track {
    let (mut rng, mut sample, mut events) = (fastrand::Rng::with_seed(7), 0, Vec::new());
    while sample < seconds * 48_000 {
        let is_pause = rng.u8(..60) == 0;
        events.push(Event::new(
            sample,
            if is_pause { Viseme::Sil } else { Viseme::ALL[rng.usize(1..15)] },
            0.5 + 0.5 * rng.f32(),
        ));
        sample += if is_pause { rng.u64(9600..48_000) } else { rng.u64(1400..5800) };
    }
    Track::new(48_000, events).unwrap()
}

/// The demo line, repeated, as 48 kHz stereo.
pub fn write_long_wav(path: &Path, seconds: u32) {
    let demo = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/demo/line.ogg");
    let short = path.with_extension("short.wav");
    let ffmpeg = |arguments: &[&str], output: &Path| {
        let status = std::process::Command::new("ffmpeg")
            .args(["-v", "error", "-y"])
            .args(arguments)
            .arg(output)
            .status();
        assert!(status.expect("this benchmark needs ffmpeg").success());
    };
    ffmpeg(&["-i", demo, "-ar", "48000", "-ac", "2"], &short);
    ffmpeg(
        &["-stream_loop", "-1", "-i", short.to_str().unwrap(), "-t", &seconds.to_string(), "-c", "copy"],
        path,
    );
}

pub fn percentile(values: &mut [f64], share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}

/// A line of `/proc/self/status`, such as `VmHWM` (peak) or `VmRSS` (now); NaN where there is none.
pub fn memory_mb(field: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes = status
        .lines()
        .find(|line| line.starts_with(field))
        .and_then(|line| line.split_whitespace().nth(1)?.parse::<f64>().ok());
    kilobytes.unwrap_or(f64::NAN) * 1.024e-3
}

/// Prints a figure beside the most that it may be.
pub fn report(what: &str, measured: f64, target: f64, unit: &str) {
    println!(
        "{what:<58} {measured:>9.3} {unit:<3} target {target} {}",
        if measured <= target { "ok" } else { "MISSED" }
    );
}
