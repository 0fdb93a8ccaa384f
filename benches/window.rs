//! Opening an hour of audio, and the cost of a frame at every zoom, playing and while something is dragged.
//! Then the same for a script of 5,000 recordings. `-- hour` or `-- script` runs only that part.

mod support;
#[path = "support/window.rs"]
mod window;

use std::time::Instant;

use mouthpiece::engine::{ActingItem, ItemKind};
use mouthpiece::project::{CharacterEdit, LineEdit};
use mouthpiece::studio::{ActingCommand, Command, ExportRequest, FileCommand, KeyCommand};
use mouthpiece::studio::{PlaybackCommand, Workspace};
use mouthpiece::track::LineTiming;
use support::{percentile, report};
use window::Window;

const SCRIPT_LINES: usize = 5000;
const WARM_UP_FRAMES: usize = 20;
const FRAMES: usize = WARM_UP_FRAMES + 1000;

fn main() {
    let is_asked_for = |part: &str| std::env::args().any(|argument| argument == part);
    if !is_asked_for("script") {
        an_hour();
    }
    if !is_asked_for("hour") {
        a_script();
    }
}

fn report_frames(what: &str, mut ms: Vec<f64>) {
    report(
        &format!("{what}: median {:.2}, p99", percentile(&mut ms, 0.5)),
        percentile(&mut ms, 0.99),
        2.0,
        "ms",
    );
}

fn a_script() {
    let mut window = Window::new();
    window.settle();
    let folder = window.folder.path().join("script");
    std::fs::create_dir(&folder).unwrap();
    let recording = window.folder.path().join("line.wav");
    support::write_long_wav(&recording, 2);
    for number in 0..SCRIPT_LINES {
        std::fs::hard_link(&recording, folder.join(format!("{number:04}.wav"))).unwrap();
    }
    let run = |window: &mut Window, what: &str, command: Command| {
        let started = Instant::now();
        window.app.studio.send(command);
        let mut ms = vec![window.frame(), window.frame()];
        while !window.app.studio.is_idle() {
            std::thread::sleep(std::time::Duration::from_millis(30));
            ms.push(window.frame());
        }
        let longest_ms = percentile(&mut ms, 1.0);
        println!(
            "{what}: {:.2} s, and its longest frame {longest_ms:.1} ms",
            started.elapsed().as_secs_f64()
        );
    };
    run(&mut window, "import 5,000 recordings of 2 s", FileCommand::Open(vec![folder]).into());
    assert_eq!(window.app.studio.document().lines().count(), SCRIPT_LINES);
    run(&mut window, "count their problems", Command::Show(Workspace::Line));
    let project = window.folder.path().join("script.mouthpiece");
    run(&mut window, "save them", FileCommand::SaveProject(project.clone()).into());
    run(&mut window, "open them, and check every recording", FileCommand::Open(vec![project]).into());
    report_frames("frame, the list of 5,000 lines", (0..500).map(|_| window.frame()).collect());
    let edit = |number: u32| {
        let timing = LineTiming { offset_ms: number.into(), ..LineTiming::default() };
        window.app.studio.edit_line(LineEdit::SetTiming(timing));
        window.frame()
    };
    report_frames("the same while a line is edited", (0..500).map(edit).collect());
    let request = ExportRequest { all_lines: true, ..ExportRequest::default() };
    let tracks = window.folder.path().join("tracks");
    run(&mut window, "export them", FileCommand::Export(request, tracks).into());
}

fn an_hour() {
    let mut window = Window::new();
    window.settle();
    let path = window.folder.path().join("hour.wav");
    support::write_long_wav(&path, 3600);

    let started = Instant::now();
    window.app.studio.send(FileCommand::Open(vec![path]));
    while window.app.studio.line().name != "hour.wav" {
        std::thread::sleep(std::time::Duration::from_millis(10));
        window.frame();
    }
    report("open an hour of 48 kHz stereo WAV, ready to play", started.elapsed().as_secs_f64(), 3.0, "s");
    window.settle();
    println!("with its track recognised as well: {:.2} s", started.elapsed().as_secs_f64());
    report("peak memory", support::memory_mb("VmHWM"), 400.0, "MB");

    for span_s in [0.5, 10.0, 45.0, 360.0, 3600.0] {
        for (workspace, dragged) in [
            (Workspace::Tune, None),
            (Workspace::Poses, None),
            (Workspace::Compose, None),
            (Workspace::Act, None),
            (Workspace::Tune, Some(Dragged::SyncOffset)),
            (Workspace::Tune, Some(Dragged::Smoothing)),
            (Workspace::Act, Some(Dragged::Key)),
            (Workspace::Act, Some(Dragged::Glance)),
        ] {
            let Window { app, .. } = &mut window;
            app.studio.send(Command::Show(workspace));
            app.view.timeline.0 = 1800.0 - span_s / 2.0..1800.0 + span_s / 2.0;
            app.studio.send(PlaybackCommand::Seek(1800.0));
            app.studio.send(PlaybackCommand::Play);
            let ms = match dragged {
                Some(dragged) => drag(&mut window, dragged),
                None => (0..FRAMES).map(|_| window.frame()).collect(),
            };
            let doing = dragged.map(|dragged| format!(", dragging {dragged:?}")).unwrap_or_default();
            report_frames(
                &format!("frame, {span_s} s shown, {workspace:?}{doing}"),
                ms[WARM_UP_FRAMES..].into(),
            );
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Dragged {
    SyncOffset,
    Smoothing,
    Key,
    Glance,
}

/// One gesture that changes the document in every frame. Gives each frame's milliseconds.
fn drag(window: &mut Window, dragged: Dragged) -> Vec<f64> {
    let envelope = window.app.studio.preset().envelope.clone();
    let glance = ActingItem::new(ItemKind::Glance, 1800.0);
    window.set_pointer_down(true);
    window.frame();
    if let Dragged::Key = dragged {
        window.app.studio.send(KeyCommand::Grab { time_s: 1800.0 });
    }
    let mut ms = Vec::new();
    for number in 0..FRAMES {
        let share = (number % 20 + 1) as f64 / 20.0;
        let studio = &window.app.studio;
        let mut envelope = envelope.clone();
        match dragged {
            Dragged::SyncOffset => envelope.sync_offset_ms += 10.0 * share,
            Dragged::Smoothing => envelope.smoothing_per_s -= share,
            Dragged::Key => studio.send(KeyCommand::Drag { by_s: 0.1 * share, by: 0.2, held_s: 1800.0 }),
            Dragged::Glance => {
                studio.send(ActingCommand::Drag(glance, glance.start_s + 0.1 * share..glance.end_s))
            }
        }
        if envelope != studio.preset().envelope {
            studio.edit_character(CharacterEdit::SetEnvelope(envelope));
        }
        let revision = studio.project().revision();
        ms.push(window.frame());
        assert_ne!(window.app.studio.project().revision(), revision);
    }
    window.set_pointer_down(false);
    window.app.studio.send(Command::Undo);
    window.settle();
    ms
}
