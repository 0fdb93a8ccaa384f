//! A project of 20,000 lines of 4 s in the Script workspace: opening it, and the cost of a frame. Needs ffmpeg.

mod support;
#[path = "support/window.rs"]
mod window;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mouthpiece::jobs::line::Recipe;
use mouthpiece::progress::Progress;
use mouthpiece::project::{
    AudioRef, Character, CharacterId, Document, Edit, Line, LineEdit, Project, Scripted, file,
};
use mouthpiece::studio::{Command, FileCommand, LinesChange, PlaybackCommand, Query, Sort, Studio};
use mouthpiece::studio::{TableColumn, TableCommand, Workspace};
use mouthpiece::track::LineTiming;
use support::{percentile, report};
use window::Window;

const LINES: usize = 20_000;
const CHARACTERS: u16 = 12;
/// Some file systems allow no more links to one file.
const LINKS_TO_A_FILE: usize = 1000;

fn main() {
    let mut window = Window::new();
    let path = window.folder.path().join("game.mouthpiece");
    write_project(&path);
    println!("the project's file has {} MB", path.metadata().unwrap().len() / 1_000_000);
    window.app.studio.send(Command::Show(Workspace::Script));
    window.settle();

    let started = Instant::now();
    window.app.studio.send(FileCommand::Open(vec![path]));
    run_until(&mut window, |studio| listed(studio) == LINES);
    report("open 20,000 lines, until the table lists them", started.elapsed().as_secs_f64(), 2.0, "s");
    let ms = run_until(&mut window, Studio::is_idle);
    println!(
        "with every recording checked and every problem counted: {:.1} s",
        started.elapsed().as_secs_f64()
    );
    report_frames("meanwhile", ms);

    frames(&mut window, "at rest", |_, _| ());
    window.app.studio.send(PlaybackCommand::Play);
    frames(&mut window, "playing", |_, _| ());
    frames(&mut window, "while a line is edited", |studio, frame| {
        studio
            .edit_line(LineEdit::SetTiming(LineTiming { offset_ms: frame as f64, ..LineTiming::default() }));
    });
    frames(&mut window, "stepping down a row in each", |studio, _| {
        studio.send(TableCommand::Step { forward: true })
    });
    frames(&mut window, "with another search in each", |studio, frame| {
        studio.send(TableCommand::SetQuery(Query { search: format!("{}", frame % 100), ..Query::default() }));
    });

    let sort = Some(Sort { column: TableColumn::Text, is_reversed: true });
    let steps = [
        ("sort by text", TableCommand::SetQuery(Query { sort, ..Query::default() })),
        ("select all", TableCommand::SelectAll),
        ("approve all", TableCommand::Change(LinesChange::Approve)),
    ];
    for (what, command) in steps {
        let started = Instant::now();
        window.app.studio.send(command);
        let longest_ms = percentile(&mut run_until(&mut window, Studio::is_idle), 1.0);
        println!(
            "{what}: {:.2} s, and its longest frame {longest_ms:.1} ms",
            started.elapsed().as_secs_f64()
        );
    }
    frames(&mut window, "with all lines selected", |_, _| ());
}

/// Each line has a file, a track and words of its own, though all sound alike.
fn write_project(path: &Path) {
    let recording = path.with_file_name("line.wav");
    support::write_long_wav(&recording, 4);
    let model = Recipe::default().analyse(&recording, &Progress::default()).unwrap().line;
    let words = Vec::from_iter(include_str!("../assets/demo/line.txt").split_whitespace());
    let mut random = fastrand::Rng::with_seed(1);
    let audio_of = |number: usize| path.with_file_name(format!("vo_{number:05}.wav"));
    let line = |number: usize| {
        match number % LINKS_TO_A_FILE {
            0 => drop(std::fs::copy(&recording, audio_of(number)).unwrap()),
            since_copy => std::fs::hard_link(audio_of(number - since_copy), audio_of(number)).unwrap(),
        }
        let text = Vec::from_iter((0..12).map(|_| words[random.usize(..words.len())])).join(" ");
        let scripted =
            Scripted { text: text.clone(), recording: Some(audio_of(number)), ..Scripted::default() };
        Line {
            name: format!("vo_{number:05}.wav"),
            character: CharacterId(random.u16(1..=CHARACTERS)),
            audio: Some(AudioRef::File(audio_of(number))),
            track: Arc::new((*model.track).clone()),
            transcript: text,
            scripted: Some(scripted.into()),
            ..model.clone()
        }
    };
    let mut project = Project::new(Document::new(Line::default()));
    for number in 1..=CHARACTERS {
        let character =
            Character { id: CharacterId(number), name: format!("Guard {number}"), ..Character::default() };
        project.apply(Edit::SetCharacter(character.into()));
    }
    project.apply(Edit::ReplaceLines((0..LINES).map(line).collect()));
    file::save(project.document(), path).unwrap();
}

fn listed(studio: &Studio) -> usize {
    studio.table().rows().map_or(0, |rows| rows.count())
}

/// The milliseconds of each frame.
fn run_until(window: &mut Window, is_done: impl Fn(&Studio) -> bool) -> Vec<f64> {
    let mut ms = vec![window.frame(), window.frame()];
    while !is_done(&window.app.studio) {
        std::thread::sleep(Duration::from_millis(10));
        ms.push(window.frame());
    }
    ms
}

fn frames(window: &mut Window, what: &str, before_each: impl Fn(&Studio, usize)) {
    let frame = |number| {
        before_each(&window.app.studio, number);
        window.frame()
    };
    report_frames(what, (0..520).map(frame).skip(20).collect());
    window.settle();
}

fn report_frames(what: &str, mut ms: Vec<f64>) {
    let median_ms = percentile(&mut ms, 0.5);
    report(&format!("frame, {what}: median {median_ms:.2}, p99"), percentile(&mut ms, 0.99), 2.0, "ms");
}
