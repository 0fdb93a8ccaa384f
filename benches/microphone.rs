//! How long a sound takes to reach the face, through a real sound server and `mouthpiece listen`.
//!
//! `cargo bench --bench microphone`, with a PulseAudio null sink as the default output and its monitor as the
//! default microphone. A vowel is played again and again. A second recorder dates each, and the face is taken
//! from the Live Link stream.

#[path = "../tests/monitor/live_link.rs"]
mod live_link;
mod support;

use std::io::{Read, Write};
use std::net::UdpSocket;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use mouthpiece::audio::{Clip, Decoder};
use mouthpiece::progress::Progress;
use mouthpiece::project::Line;
use mouthpiece::track::Viseme;
use support::{percentile, report};

const VOWELS: usize = 30;
const PERIOD_S: f64 = 1.0;
const VOWEL_S: f64 = 0.15;

/// The demo's longest `aa`, cut so that it starts at full loudness, and followed by silence.
fn one_period() -> (u32, Vec<u8>) {
    let mut decoder = Decoder::from_bytes(include_bytes!("../assets/demo/line.ogg")).unwrap();
    let clip = Clip::decode(&mut decoder, &Progress::default()).unwrap();
    let track = Line::demo().track;
    let vowels = track.events().windows(2).filter(|pair| pair[0].viseme == Viseme::Aa);
    let longest = vowels.max_by_key(|pair| pair[1].sample - pair[0].sample).unwrap();
    let frames = |seconds: f64| (seconds * f64::from(clip.sample_rate())) as i64;
    let first = frames(track.seconds(longest[0].sample) + 0.02);
    let vowel = clip.stereo_frames(first).take(frames(VOWEL_S) as usize).map(|[left, _]| left);
    let period = vowel.chain(std::iter::repeat(0.0)).take(frames(PERIOD_S) as usize);
    (clip.sample_rate(), period.flat_map(f32::to_le_bytes).collect())
}

/// When each vowel left the sink.
fn onsets_s(mut pipe: impl Read, epoch: Instant) -> Vec<f64> {
    let mut onsets_s: Vec<f64> = Vec::new();
    let mut millisecond = [0; 4 * 48];
    while pipe.read_exact(&mut millisecond).is_ok() {
        let now_s = epoch.elapsed().as_secs_f64();
        let is_loud = millisecond.as_chunks().0.iter().any(|&bytes| f32::from_le_bytes(bytes).abs() > 0.02);
        if is_loud && onsets_s.last().is_none_or(|last_s| now_s - last_s > PERIOD_S / 2.0) {
            onsets_s.push(now_s);
        }
    }
    onsets_s
}

/// Each datagram's time of arrival, and its jaw.
fn jaws(socket: &UdpSocket, epoch: Instant) -> Vec<(f64, f32)> {
    socket.set_read_timeout(Some(Duration::from_secs(3))).unwrap();
    let mut jaws = Vec::new();
    while let Ok(jaw) = live_link::next_jaw(socket) {
        jaws.push((epoch.elapsed().as_secs_f64(), jaw));
    }
    jaws
}

fn main() {
    let (rate, period) = one_period();
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = socket.local_addr().unwrap().to_string();
    let mut listen = Command::new(env!("CARGO_BIN_EXE_mouthpiece"))
        .args(["listen", "--stream", "livelink", "--to", &address])
        .spawn()
        .unwrap();
    let raw = ["--format=float32le", "--channels=1", "--raw"];
    let mut parec = Command::new("parec")
        .args(raw)
        .args(["--device=@DEFAULT_MONITOR@", "--latency-msec=2", "--rate=48000"])
        .stdout(Stdio::piped())
        .spawn()
        .expect("this benchmark needs parec");
    let epoch = Instant::now();
    let pipe = parec.stdout.take().unwrap();
    let recorder = std::thread::spawn(move || onsets_s(pipe, epoch));
    let receiver = std::thread::spawn(move || jaws(&socket, epoch));

    std::thread::sleep(Duration::from_secs(3));
    let mut pacat =
        Command::new("pacat").args(raw).arg(format!("--rate={rate}")).stdin(Stdio::piped()).spawn().unwrap();
    pacat.stdin.take().unwrap().write_all(&period.repeat(VOWELS)).unwrap();
    pacat.wait().unwrap();
    for child in [&mut listen, &mut parec] {
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    let onsets_s = recorder.join().unwrap();
    let jaws = receiver.join().unwrap();

    let half_open_ms = |&onset_s: &f64| {
        let after = jaws.iter().filter(|(at_s, _)| (onset_s..onset_s + PERIOD_S / 2.0).contains(at_s));
        let closed = after.clone().next()?.1;
        let widest = after.clone().fold(closed, |widest, &(_, jaw)| jaw.max(widest));
        let (at_s, _) = after.clone().find(|&&(_, jaw)| jaw >= f32::midpoint(closed, widest))?;
        (widest - closed > 0.1).then_some(1000.0 * (at_s - onset_s))
    };
    let mut delays_ms: Vec<f64> = onsets_s.iter().filter_map(half_open_ms).collect();
    let what = format!("from the sound to a half-open jaw, {} of {VOWELS} vowels", delays_ms.len());
    report(&format!("{what}: median"), percentile(&mut delays_ms, 0.5), 100.0, "ms");
    report(&format!("{what}: p95"), percentile(&mut delays_ms, 0.95), 100.0, "ms");
}
