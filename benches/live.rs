//! Accuracy and speed of the live listener in 20 ms blocks, beside HeadAudio.
//!
//! Needs `MOUTHPIECE_SHARED`, `python3` and `node`. `HEADAUDIO` is the folder of the npm package
//! `@met4citizen/headaudio` 0.1.0.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

use mouthpiece::analysis::live::Listener;
use mouthpiece::audio::{Decoder, MonoSource};
use mouthpiece::track::Event;
use serde_json::Value;

type Outcome<T> = Result<T, Box<dyn Error>>;
const RATE: u32 = 16_000;
const BLOCK_SAMPLES: usize = 320;
/// Each clip counts with its quickest round, so that other work on the machine sways neither side.
const ROUNDS: usize = 3;

struct Clip {
    name: PathBuf,
    samples: Vec<f32>,
}

struct Trial {
    score: Value,
    seconds: f64,
}

impl Trial {
    fn figure(&self, name: &str) -> f64 {
        self.score[name].as_f64().unwrap_or(f64::NAN)
    }
}

fn main() -> Outcome<ExitCode> {
    let speech = folder_named_by("MOUTHPIECE_SHARED")?.join("speech");
    let mut rows = Vec::new();
    for name in ["english", "noisy"] {
        let set = speech.join("sets").join(name);
        let clips = clips(&set)?;
        let audio_s = clips.iter().map(|clip| clip.samples.len()).sum::<usize>() as f64 / f64::from(RATE);
        let live = listener(&set, &clips, None)?;
        let ahead = listener(&set, &clips, Some(u64::from(RATE) / 2))?;
        let peer = peer(&set, &clips)?;
        for (who, trial) in [("listener", &live), ("with 500 ms in hand", &ahead), ("HeadAudio", &peer)] {
            println!("{name}, {who}: {:.0}× real time, {}", audio_s / trial.seconds, trial.score);
        }
        if name == "noisy" {
            rows.push(("error in noise", live.figure("error"), 22.0));
        } else {
            println!("{:.2} times HeadAudio's speed", peer.seconds / live.seconds);
            rows.extend(["error", "missed", "false"].map(|figure| (figure, live.figure(figure), 15.0)));
            rows.push((
                "error over offline, with 500 ms in hand",
                ahead.figure("error") - offline_error(&set)?,
                2.0,
            ));
            rows.push(("percent of a core", 100.0 * live.seconds / audio_s, 1.0));
        }
    }
    for (name, figure, most) in &rows {
        println!("{figure:8.2} {name} ({} {most})", if figure <= most { "within" } else { "OVER" });
    }
    Ok(if rows.iter().all(|(_, figure, most)| figure <= most) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn folder_named_by(variable: &str) -> Outcome<PathBuf> {
    Ok(std::env::var_os(variable).ok_or(format!("{variable} is not set"))?.into())
}

fn clips(set: &Path) -> Outcome<Vec<Clip>> {
    let mut clips = Vec::new();
    for entry in fs::read_dir(set)? {
        let entry = entry?;
        if entry.path().extension().is_some_and(|ending| ending == "flac") {
            let mut decoder = Decoder::open(&entry.path())?;
            let mut samples = Vec::new();
            while decoder.read(&mut samples)? {}
            clips.push(Clip { name: entry.file_name().into(), samples });
        }
    }
    Ok(clips)
}

fn listener(set: &Path, clips: &[Clip], in_hand: Option<u64>) -> Outcome<Trial> {
    let tracks = tempfile::tempdir()?;
    let mut seconds = 0.0;
    for clip in clips {
        let mut least_s = f64::INFINITY;
        for _ in 0..ROUNDS {
            let start = Instant::now();
            let events = events(&clip.samples, in_hand)?;
            least_s = least_s.min(start.elapsed().as_secs_f64());
            let row = |event: &Event| {
                format!("{}\t{}\n", event.sample as f64 / f64::from(RATE), event.viseme.name())
            };
            fs::write(
                tracks.path().join(clip.name.with_extension("tsv")),
                String::from_iter(events.iter().map(row)),
            )?;
        }
        seconds += least_s;
    }
    Ok(Trial { score: score(set, tracks.path())?, seconds })
}

fn events(samples: &[f32], in_hand: Option<u64>) -> Outcome<Vec<Event>> {
    let mut listener = Listener::new(RATE)?;
    // Playback starts once that much has come.
    let (first, rest) = samples.split_at(samples.len().min(in_hand.unwrap_or(0) as usize));
    let mut events = listener.push(first, in_hand.and(Some(0)));
    for block in rest.chunks(BLOCK_SAMPLES) {
        let arrived = listener.samples_heard() + block.len() as u64;
        events.extend(listener.push(block, in_hand.map(|in_hand| arrived - in_hand)));
    }
    events.extend(listener.finish());
    Ok(events)
}

/// HeadAudio gets each clip at full scale, for its gate, and the delay with which it scores best.
fn peer(set: &Path, clips: &[Clip]) -> Outcome<Trial> {
    let heard = tempfile::tempdir()?;
    for clip in clips {
        let peak = clip.samples.iter().fold(f32::MIN_POSITIVE, |peak, sample| peak.max(sample.abs()));
        let bytes = Vec::from_iter(clip.samples.iter().flat_map(|sample| (sample / peak).to_le_bytes()));
        fs::write(heard.path().join(clip.name.with_extension("f32")), bytes)?;
    }
    let mut node = Command::new("node");
    node.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/live_peer.mjs"));
    node.arg(folder_named_by("HEADAUDIO")?).arg(heard.path()).arg(ROUNDS.to_string());
    let seconds = output_of(node)?.trim().parse()?;
    let mut trials = Vec::new();
    for delay_ms in (0..=100).step_by(20) {
        let tracks = tempfile::tempdir()?;
        for name in clips.iter().map(|clip| clip.name.with_extension("tsv")) {
            let mut earlier = String::new();
            for (time_s, viseme) in
                fs::read_to_string(heard.path().join(&name))?.lines().filter_map(|row| row.split_once('\t'))
            {
                earlier += &format!("{}\t{viseme}\n", time_s.parse::<f64>()? - f64::from(delay_ms) / 1000.0);
            }
            fs::write(tracks.path().join(name), earlier)?;
        }
        let mut score = score(set, tracks.path())?;
        score["delay_ms"] = delay_ms.into();
        trials.push(Trial { score, seconds });
    }
    Ok(trials.into_iter().min_by(|a, b| a.figure("error").total_cmp(&b.figure("error"))).ok_or("no delay")?)
}

fn offline_error(set: &Path) -> Outcome<f64> {
    let tracks = tempfile::tempdir()?;
    let mut analyze = Command::new(env!("CARGO_BIN_EXE_mouthpiece"));
    analyze.args(["analyze", "--format", "tsv"]).arg(set).arg("-o").arg(tracks.path());
    output_of(analyze)?;
    Ok(score(set, tracks.path())?["error"].as_f64().ok_or("no error in the score")?)
}

fn score(set: &Path, tracks: &Path) -> Outcome<Value> {
    let mut scorer = Command::new("python3");
    scorer.arg(set.join("../../score.py")).arg(set).arg(tracks).arg("--json");
    Ok(serde_json::from_str(&output_of(scorer)?)?)
}

fn output_of(mut command: Command) -> Outcome<String> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
