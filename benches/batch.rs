//! A game's worth of lines through the command line: 2,000 of 4 s, on all cores. Needs ffmpeg.

mod support;

use std::process::Command;
use std::time::Instant;

const LINES: usize = 2000;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let line = folder.path().join("line.wav");
    support::write_long_wav(&line, 4);
    for number in 0..LINES {
        let scene = folder.path().join(format!("audio/scene {}", number / 100));
        std::fs::create_dir_all(&scene).unwrap();
        std::fs::hard_link(&line, scene.join(format!("{number}.wav"))).unwrap();
    }
    for arguments in [
        "analyze audio -o tracks",
        "analyze audio -o loud --method loudness",
        "export tracks -o curves",
        "export tracks -o cues --format dat",
    ] {
        let started = Instant::now();
        let mut command = Command::new(env!("CARGO_BIN_EXE_mouthpiece"));
        assert!(command.args(arguments.split(' ')).current_dir(&folder).status().unwrap().success());
        support::report(arguments, started.elapsed().as_secs_f64(), 10.0, "s");
    }
}
