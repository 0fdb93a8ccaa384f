//! The face's clock against the sound recorded from a PulseAudio sink, beside rodio's `get_pos`.
//!
//! `cargo bench --bench sync -- [SECONDS] [RATE...]`, with a null sink as the default output.
//! Our transport sounds on the left and rodio's on the right, so one recording serves both.

mod support;

use std::io::{Cursor, Read};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use mouthpiece::audio::device::DeviceEvent;
use mouthpiece::audio::playback::{Output, Transport};
use mouthpiece::audio::{Clip, Decoder};
use mouthpiece::progress::Progress;
use support::{percentile, report};

const CLICK_PERIOD_S: f64 = 0.5;
const SINK_RATE: f64 = 48_000.0;

/// A click in the middle of each period, on one side.
fn click_wav(rate: u32, seconds: f64, side: usize) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: rate,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    for frame in 0..(seconds * f64::from(rate)) as u32 {
        let since_s = (f64::from(frame) / f64::from(rate)) % CLICK_PERIOD_S - CLICK_PERIOD_S / 2.0;
        let sample =
            if since_s.abs() < 0.002 { (26_000.0 * (-(since_s / 0.0002).powi(2)).exp()) as i16 } else { 0 };
        for channel in 0..2 {
            writer.write_sample(if channel == side { sample } else { 0 }).unwrap();
        }
    }
    writer.finalize().unwrap();
    bytes.into_inner()
}

/// For each side, the wall time of each click that the sink played.
fn record(mut pipe: impl Read, epoch: Instant) -> [Vec<f64>; 2] {
    let mut pending = Vec::new();
    let mut buffer = [0; 1 << 16];
    let mut frames = 0u64;
    let mut arrivals = Vec::new();
    let mut clicks = [Vec::<u64>::new(), Vec::new()];
    while let Ok(bytes @ 1..) = pipe.read(&mut buffer) {
        arrivals.push((frames, epoch.elapsed().as_secs_f64() - frames as f64 / SINK_RATE));
        pending.extend_from_slice(&buffer[..bytes]);
        for frame in pending.as_chunks::<4>().0 {
            for (side, found) in clicks.iter_mut().enumerate() {
                let is_loud = i16::from_le_bytes([frame[2 * side], frame[2 * side + 1]]) > 20_000;
                if is_loud && found.last().is_none_or(|last| frames - last > 480) {
                    found.push(frames);
                }
            }
            frames += 1;
        }
        pending.drain(..pending.len() / 4 * 4);
    }
    // A sink hands over each block as it starts to play it. The promptest arrivals nearby date a frame.
    let wall_s = |frame: &u64| {
        let index = |frame: u64| arrivals.partition_point(|&(first, _)| first < frame);
        let near = &arrivals[index(frame.saturating_sub(12_000))..index(frame + 12_000)];
        *frame as f64 / SINK_RATE
            + percentile(&mut near.iter().map(|&(_, lag_s)| lag_s).collect::<Vec<_>>(), 0.1)
    };
    clicks.map(|frames| frames.iter().map(wall_s).collect())
}

/// Readings of wall time, our clock and `get_pos`. The first `seconds` play straight through; seeks and loops follow.
fn play(rate: u32, seconds: f64, epoch: Instant) -> Vec<[f64; 3]> {
    let decode = |wav| Clip::decode(&mut Decoder::from_bytes(wav).unwrap(), &Progress::default()).unwrap();
    let clip = decode(click_wav(rate, seconds + 5.0, 0));
    let theirs_clip = decode(click_wav(rate, seconds, 1));
    let samples = Vec::from_iter(theirs_clip.stereo_frames(0).flatten());
    let theirs_source =
        rodio::buffer::SamplesBuffer::new(2.try_into().unwrap(), rate.try_into().unwrap(), samples);
    let output = Output::start(None, || ());
    let mut ours = Transport::default();
    let mut sink =
        rodio::DeviceSinkBuilder::open_default_sink().expect("this benchmark needs a sound server");
    sink.log_on_drop(false);
    let theirs = rodio::Player::connect_new(sink.mixer());
    std::thread::sleep(Duration::from_secs(3));
    ours.load(Some(clip.into()), seconds + 5.0);
    theirs.append(theirs_source);

    let mut readings = Vec::new();
    let mut rng = fastrand::Rng::with_seed(1);
    let started = Instant::now();
    let mut next_jump_s = seconds;
    while started.elapsed().as_secs_f64() < seconds + 30.0 {
        let now = Instant::now();
        if let Some(DeviceEvent::Connected(_, connection)) = output.next_event() {
            ours.connect(Some(connection), now);
            ours.play(now);
        }
        if started.elapsed().as_secs_f64() > next_jump_s {
            // Away from any click, so that a click is never in flight from the old position.
            let to_s =
                CLICK_PERIOD_S * f64::from(rng.u32(..(seconds / CLICK_PERIOD_S) as u32)) + 0.1 * rng.f64();
            if (0.3..0.4).contains(&(ours.position().audible_s % CLICK_PERIOD_S)) {
                ours.set_loop(rng.bool().then_some(to_s..to_s + 0.9), now);
                ours.seek(to_s, now);
                next_jump_s += 2.5;
            }
        }
        readings.push([
            (now - epoch).as_secs_f64(),
            ours.update(now).audible_s,
            theirs.get_pos().as_secs_f64(),
        ]);
        std::thread::sleep(Duration::from_millis(4));
    }
    readings
}

fn measure(rate: u32, seconds: f64) {
    let arguments =
        ["-d", "@DEFAULT_MONITOR@", "--latency-msec=2", "--format=s16le", "--rate=48000", "--channels=2"];
    let mut parec = Command::new("parec")
        .args(arguments)
        .stdout(Stdio::piped())
        .spawn()
        .expect("this benchmark needs parec");
    let pipe = parec.stdout.take().unwrap();
    let epoch = Instant::now();
    let recorder = std::thread::spawn(move || record(pipe, epoch));
    let readings = play(rate, seconds, epoch);
    parec.kill().and_then(|()| parec.wait()).unwrap();
    let clicks = recorder.join().unwrap();

    let straight_until_s = readings[0][0] + seconds;
    for (what, side, span_s) in [
        ("straight through", 0, 0.0..straight_until_s),
        ("after seeks and loops", 0, straight_until_s..f64::MAX),
        ("get_pos", 1, 0.0..f64::MAX),
    ] {
        // Each clock is judged by its last reading before the click.
        let error_ms = |&heard_s: &f64| {
            let reading =
                readings[readings.partition_point(|reading| reading[0] <= heard_s).checked_sub(1)?];
            let clock_s = reading[1 + side] + heard_s - reading[0];
            (heard_s < readings[readings.len() - 1][0])
                .then_some((clock_s.rem_euclid(CLICK_PERIOD_S) - CLICK_PERIOD_S / 2.0).abs() * 1000.0)
        };
        let mut errors_ms: Vec<_> =
            clicks[side].iter().filter(|heard_s| span_s.contains(heard_s)).filter_map(error_ms).collect();
        let what = format!("{rate} Hz, {what}, {} clicks", errors_ms.len());
        report(&format!("{what}: median"), percentile(&mut errors_ms, 0.5), 2.0, "ms");
        report(&format!("{what}: p95"), percentile(&mut errors_ms, 0.95), 5.0, "ms");
    }
}

fn main() {
    let numbers: Vec<u32> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    let rates = numbers.get(1..).filter(|rates| !rates.is_empty()).unwrap_or(&[16_000, 22_050, 44_100]);
    for &rate in rates {
        measure(rate, numbers.first().copied().unwrap_or(600).into());
    }
}
