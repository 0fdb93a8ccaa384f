//! Everything on a 3 s line, a 6-minute take and an hour, through the command line, the window and the
//! library. It prints a Markdown table. The recordings come from `MOUTHPIECE_SHARED`.

mod support;
#[path = "support/window.rs"]
mod window;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use mouthpiece::audio::{Clip, Decoder};
use mouthpiece::engine::{CompiledPreset, Inputs, Preset, problems};
use mouthpiece::formats::{self, EXPORTERS};
use mouthpiece::jobs::analyse;
use mouthpiece::progress::Progress;
use mouthpiece::studio::{self, EditorCommand, FileCommand, LineCommand};
use mouthpiece::track::{TrackEdit, Viseme};

/// Rows of a name and one cell for each length.
#[derive(Default)]
struct Table(Vec<(String, Vec<String>)>);

impl Table {
    fn add(&mut self, name: &str, cell: String) {
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some((_, cells)) => cells.push(cell),
            None => self.0.push((name.into(), vec![cell])),
        }
    }

    fn time<T>(&mut self, name: &str, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        self.add(name, duration(started));
        result
    }

    /// A whole process, with its peak memory from GNU time.
    fn command(&mut self, name: &str, folder: &Path, arguments: &str) {
        let mut command = Command::new("/usr/bin/time");
        command
            .args(["-f", "%M", env!("CARGO_BIN_EXE_mouthpiece")])
            .args(arguments.split(' '))
            .current_dir(folder)
            .stdout(Stdio::null());
        let started = Instant::now();
        let output = command.output().expect("this benchmark needs GNU time");
        let time = duration(started);
        let messages = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{arguments}: {messages}");
        self.add(
            &format!("`{name}`"),
            format!("{time}, {} MB", messages.lines().last().unwrap().parse::<u64>().unwrap() / 1000),
        );
    }
}

fn duration(started: Instant) -> String {
    match started.elapsed().as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.1} s"),
        seconds @ 0.01.. => format!("{:.0} ms", seconds * 1000.0),
        seconds => format!("{:.1} ms", seconds * 1000.0),
    }
}

fn command_line(table: &mut Table, folder: &Path) {
    table.command("--version", folder, "--version");
    table.command("analyze", folder, "analyze voice.wav -o track.tsv");
    table.command("analyze --text", folder, "analyze voice.wav --text words.txt");
    table.command("sync", folder, "sync voice.wav track.tsv");
    for exporter in EXPORTERS {
        let face = match exporter.name {
            "tiles" => concat!(" --face ", env!("CARGO_MANIFEST_DIR"), "/assets/character"),
            "gltf" | "glb" => " --face face.glb",
            _ => "",
        };
        let name = exporter.name;
        let output = format!("{}.{}", exporter.name, exporter.extension);
        table.command(
            &format!("export --format {name}"),
            folder,
            &format!("export track.tsv --format {name} -o {output}{face}"),
        );
        if face.is_empty() && formats::read(&folder.join(&output)).is_ok_and(|import| import.format != "text")
        {
            table.command(&format!("inspect` of that `{name}"), folder, &format!("inspect {output}"));
        }
    }
    table.command(
        "render`, 2D, MP4 at `--size 128 --fps 8",
        folder,
        concat!(
            "render voice.wav --track track.tsv -o clip.mp4 --size 128 --fps 8 --face ",
            env!("CARGO_MANIFEST_DIR"),
            "/assets/character"
        ),
    );
}

fn in_the_window(table: &mut Table, folder: &Path) {
    let mut window = table.time("window: start, without graphics", || {
        let mut window = window::Window::new();
        window.settle();
        window
    });
    let mut step = |name: &str, command: studio::Command| {
        table.time(&format!("window: {name}"), || {
            window.app.studio.send(command);
            window.settle();
        });
    };
    step(
        "open audio and track",
        FileCommand::Open(vec![folder.join("voice.wav"), folder.join("track.tsv")]).into(),
    );
    step("analyse", LineCommand::Analyse(Default::default()).into());
    step("align", FileCommand::Open(vec![folder.join("words.txt")]).into());
    step("auto-sync", LineCommand::MeasureSync.into());
    step("edit", EditorCommand::Edit(TrackEdit::Retype(3..4, Viseme::TH)).into());
    step("undo", studio::Command::Undo);
    step("next problem", EditorCommand::JumpToProblem { forward: true }.into());
    step("save project", FileCommand::SaveProject(folder.join("a.mouthpiece")).into());
    std::fs::copy(folder.join("a.mouthpiece"), folder.join("b.mouthpiece")).unwrap();
    step("open project", FileCommand::Open(vec![folder.join("b.mouthpiece")]).into());
}

fn in_the_library(table: &mut Table, folder: &Path) {
    let progress = Progress::default();
    let clip = table.time("library: decode", || {
        Clip::decode(&mut Decoder::open(&folder.join("voice.wav")).unwrap(), &progress).unwrap()
    });
    let mut track = table.time("library: analyse", || {
        analyse::analyse(&mut clip.mono(), &Default::default(), &progress).unwrap().track
    });
    table.time("library: ripple edit", || {
        track.edit(&TrackEdit::MoveBoundary { index: 2, by: 100, ripple: true })
    });
    table.time("library: find problems", || {
        problems(&track, &CompiledPreset::of_checked(Preset::natural()), &Inputs::default())
    });
}

fn main() {
    let samples =
        PathBuf::from(std::env::var_os("MOUTHPIECE_SHARED").expect("set MOUTHPIECE_SHARED")).join("samples");
    let story = std::fs::read_to_string(samples.join("rhubarb/threelittlekittens.transcript.txt")).unwrap();
    let mut table = Table::default();
    for (audio, words, copies) in [
        ("good_morning", "Ah, good morning sir. Would you like a cup of tea?", 1),
        ("threelittlekittens", &story, 1),
        ("threelittlekittens", &story, 10),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let audio = samples.join(format!("rhubarb/{audio}.ogg"));
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg
            .args(["-v", "error", "-stream_loop", &(copies - 1).to_string(), "-i"])
            .arg(audio)
            .args(["-ar", "48000", "-ac", "1"]);
        assert!(ffmpeg.arg(folder.join("voice.wav")).status().unwrap().success());
        std::fs::write(folder.join("words.txt"), vec![words; copies].join("\n")).unwrap();
        std::fs::copy(samples.join("faces/rpm_brunette-t.glb"), folder.join("face.glb")).unwrap();
        command_line(&mut table, folder);
        in_the_window(&mut table, folder);
        in_the_library(&mut table, folder);
    }
    println!("| | 3 s | 6 min | 1 h |\n|---|---|---|---|");
    table.0.iter().for_each(|(name, cells)| println!("| {name} | {} |", cells.join(" | ")));
}
