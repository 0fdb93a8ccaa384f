//! Each page's commands are given to a shell in order, in a scratch folder of the page's own.

use std::path::Path;

use super::{pages, stock};
use crate::support::{Folder, Ran};

const PROGRAMS: [&str; 2] = ["mouthpiece", "mouthpiece-rhubarb"];

/// A line of an example that calls one of the programs.
struct Example {
    line: String,
    words: Vec<String>,
}

impl Example {
    fn all_in(shell_text: &str) -> Vec<Self> {
        let joined = shell_text.replace("\\\n", "");
        let examples = joined.lines().map(|line| Self { line: line.into(), words: words(line) });
        examples.filter(|example| example.calls().next().is_some()).collect()
    }

    /// Each call's program and its arguments.
    fn calls(&self) -> impl Iterator<Item = &[String]> {
        let is_separator = |word: &String| ["|", "&", "&&", "||", ";"].contains(&word.as_str());
        self.words.split(is_separator).filter_map(|command| {
            // A program that is called by a path counts too, and then fails to run.
            let is_program = |(index, word): (usize, &String)| {
                PROGRAMS.contains(&if index == 0 { word.rsplit('/').next().unwrap() } else { word })
            };
            Some(&command[command.iter().enumerate().position(is_program)?..])
        })
    }

    /// The words that may name an input, which leaves out what follows `-o`.
    fn inputs(&self) -> impl Iterator<Item = &str> {
        let pairs = self.words.windows(2).filter(|pair| pair[0] != "-o");
        pairs.map(|pair| pair[1].rsplit('=').next().unwrap().trim_end_matches('/'))
    }
}

/// Parts a line at the spaces that are outside double quotes, and drops its comment.
fn words(line: &str) -> Vec<String> {
    let mut is_quoted = false;
    let command = line.split('#').next().unwrap().replace(';', " ; ");
    let parts = command.split(|sign| {
        is_quoted ^= sign == '"';
        sign == ' ' && !is_quoted
    });
    parts.filter(|part| !part.is_empty()).map(|part| part.replace('"', "")).collect()
}

/// Such a call is only parsed. So no example opens a socket, and none can reach a game that is running here.
fn needs_a_window_device_or_game(call: &[String]) -> bool {
    let has = |option: &str| call.iter().any(|word| word == option);
    match call.get(1).map_or("", String::as_str) {
        _ if call[0] != "mouthpiece" => false,
        "monitor" => !(has("--replay") && has("--headless")),
        "demo-game" => true,
        "listen" => !has("--rate") || has("--stream"),
        first => mouthpiece::cli::parser().find_subcommand(first).is_none(),
    }
}

fn parse(call: &[String], folder: &Folder) -> Result<(), String> {
    let matches = mouthpiece::cli::parser().try_get_matches_from(call).map_err(|error| error.to_string())?;
    // The parser takes a mistyped subcommand for a file to open.
    match matches.get_raw("files").into_iter().flatten().find(|file| !folder.path("").join(file).exists()) {
        Some(file) => Err(format!("{} is neither a subcommand nor a file in stock", file.display())),
        None => Ok(()),
    }
}

fn run(line: &str, folder: &Folder) -> Result<(), String> {
    let programs = Path::new(env!("CARGO_BIN_EXE_mouthpiece")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let mut shell = folder.command("bash");
    shell
        .args(["-e", "-o", "pipefail", "-c", line])
        .env("PATH", path)
        .env("MOUTHPIECE_SHARED", stock::SHARED);
    let ran = Ran::of(&mut shell);
    if ran.status == 0 { Ok(()) } else { Err(format!("status {}: {}", ran.status, ran.err)) }
}

/// The lines that fail, each with its cause.
fn faults(examples: &[Example]) -> Vec<String> {
    let folder = Folder::new();
    let fault = |example: &Example| {
        example.inputs().for_each(|name| stock::provide(name, &folder));
        let outcome = if example.calls().any(needs_a_window_device_or_game) {
            example.calls().try_for_each(|call| parse(call, &folder))
        } else {
            run(&example.line, &folder)
        };
        outcome.err().map(|cause| format!("{}\n{cause}", example.line))
    };
    examples.iter().filter_map(fault).collect()
}

#[test]
fn every_command_runs_or_is_accepted_by_the_parser() {
    let mut example_count = 0;
    let mut report = String::new();
    for page in pages() {
        let examples = Example::all_in(&page.shell_text);
        example_count += examples.len();
        for fault in faults(&examples) {
            report += &format!("{}: {fault}\n", page.path.display());
        }
    }
    assert!(report.is_empty(), "{report}");
    assert!(example_count >= 50, "only {example_count} commands were found");
}

#[test]
fn a_wrong_command_is_noticed() {
    for line in [
        "mouthpiece exprot line.tsv",
        "mouthpiece export line.tsv --no-such-option",
        "mouthpiece inspect not-in-stock.wav | cat",
        "for seed in 0 x; do mouthpiece export line.tsv --seed $seed; done",
        "mouthpiece demo-game --fault no-such-fault &",
        "target/release/mouthpiece inspect line.tsv",
        "mouthpiece-rhubarb -f pdf line.wav",
    ] {
        assert_eq!(faults(&Example::all_in(line)).len(), 1, "{line}");
    }
}
