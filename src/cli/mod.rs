//! The command line. It parses arguments and prints; the work is in [`crate::jobs`].

mod cast;
mod check;
mod convert;
mod face;
mod fit;
mod import;
mod listen;
mod look;
mod monitor;
mod output;
mod render;
mod report;
pub mod rhubarb;

mod source;
mod values;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::formats::FileError;
use crate::jobs;
use crate::jobs::line::Recipe;

/// A lip-sync studio: play a voice line on a face, tune it, and export the result.
#[derive(Parser)]
#[command(name = "mouthpiece", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// Any mix of audio, track, face, preset, curve, script, project and capture files to open in the studio; none opens the demo
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Find the viseme track of audio files, or of every audio file in a folder
    #[command(alias = "analyse")]
    Analyze(convert::Analyze),
    /// Write tracks in another format, or bake them into channel curves
    Export(convert::Export),
    /// Make or update a project from the writers' CSV or XLSX, or from a folder of recordings
    Import(import::Import),
    /// Report a project's problems as CSV or JSON, and fail if a line cannot ship
    Check(check::Check),
    /// Fit a preset to recordings and their facial captures, so that new lines move like that actor
    Fit(fit::Fit),
    /// Hear a microphone or a pipe as it speaks, and print its events or stream a face
    Listen(listen::Listen),
    /// Measure how early or late a track is against its audio, and whether it drifts
    Sync {
        audio: PathBuf,
        track: PathBuf,
        #[command(flatten)]
        reading: source::Reading,
        #[command(flatten)]
        channels: source::Channels,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Watch a running game's feed, and name what is wrong with its sync
    Monitor(monitor::MonitorArguments),
    /// Send the feed of a simulated game to a monitor on this computer
    DemoGame(monitor::DemoGame),
    /// Render a line on a face, as PNG frames, a contact sheet or an MP4
    Render(render::Render),
    /// Print the script that makes a shell complete these commands
    Completions { shell: clap_complete::Shell },
    /// Say what a file is and what it holds
    Inspect {
        #[arg(value_name = "FILE|DIR")]
        path: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{0}")]
    Other(String),
    #[error("{0}")]
    Usage(String),
}

/// Every option acts or is refused. Each of these comes with whether it was given, and would do nothing.
fn refuse_given(options: &[(&str, bool)], why: &str) -> Result<(), Failure> {
    match options.iter().find(|&&(_, is_given)| is_given) {
        Some((flag, _)) => Err(Failure::Usage(format!("{flag} does nothing here: {why}"))),
        None => Ok(()),
    }
}

/// The parser of the arguments, which can check a command without running it.
pub fn parser() -> clap::Command {
    Arguments::command()
}

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let result = match arguments.command {
        None => open_studio(arguments.files),
        Some(Command::Analyze(analyze)) => analyze.run(),
        Some(Command::Export(export)) => export.run(),
        Some(Command::Import(import)) => import.run(),
        Some(Command::Check(check)) => check.run(),
        Some(Command::Fit(fit)) => fit.run(),
        Some(Command::Listen(listen)) => listen.run(),
        Some(Command::Monitor(monitor)) => monitor.run(),
        Some(Command::DemoGame(game)) => game.run(),
        Some(Command::Sync { audio, track, reading, channels, json }) => {
            let recipe =
                Recipe { choices: reading.choices(), selection: channels.selection(), ..Recipe::default() };
            sync(&audio, &track, &recipe, json)
        }
        Some(Command::Render(render)) => render.run(),
        Some(Command::Completions { shell }) => completions(shell),
        Some(Command::Inspect { path, json }) => inspect(&path, json),
    };
    let Err(failure) = result else { return ExitCode::SUCCESS };
    report::message("error", &failure);
    ExitCode::from(if matches!(failure, Failure::Usage(_)) { 2 } else { 1 })
}

fn sync(
    audio: &std::path::Path,
    track: &std::path::Path,
    recipe: &Recipe,
    json: bool,
) -> Result<(), Failure> {
    Ok(report::facts(&jobs::sync::sync(audio, track, recipe, &Default::default())?, json)?)
}

fn completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut parser(), "mouthpiece", &mut script);
    Ok(report::to_stdout(|out| Ok(out.write_all(&script)?))?)
}

fn inspect(path: &std::path::Path, json: bool) -> Result<(), Failure> {
    Ok(report::facts(&jobs::inspect::inspect(path)?, json)?)
}

#[cfg(feature = "studio")]
fn open_studio(files: Vec<PathBuf>) -> Result<(), Failure> {
    open_window(|studio| studio.open(files))
}

#[cfg(feature = "studio")]
fn open_window(start: impl FnOnce(&mut crate::studio::Studio)) -> Result<(), Failure> {
    crate::ui::run(start).map_err(|error| Failure::Other(error.to_string()))
}

#[cfg(not(feature = "studio"))]
fn open_studio(_: Vec<PathBuf>) -> Result<(), Failure> {
    Err(Failure::Usage("this build has no studio; see --help for its subcommands".into()))
}
