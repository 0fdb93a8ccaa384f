//! How long errors and warnings stay.

use mouthpiece::studio::{Command, ExportRequest, FileCommand, LineCommand, MonitorCommand};

use crate::support::{buzz_at, write_project};
use crate::window::Window;

const IN_MILLISECONDS: &str = "0\tsil\n250\taa\n8500\tsil\n";

#[test]
fn an_error_stays_through_other_work_and_goes_when_its_own_is_tried_again() {
    let mut window = Window::new();
    let blocked = window.file("a file", "").join("line.tsv");
    window.send(FileCommand::Export(ExportRequest::default(), blocked));
    window.drop_files(&[&window.file("empty.wav", "")]);
    assert!(window.shows("a file") && window.shows("empty.wav"));

    window.drop_files(&[&window.file("buzz.wav", buzz_at(0.2)), &window.file("buzz.tsv", "0\tsil\n")]);
    assert!(window.shows("a file") && !window.shows("empty.wav"));
    window.send(FileCommand::Export(ExportRequest::default(), window.path("line.tsv")));
    assert!(!window.shows("a file"));
}

#[test]
fn work_that_was_already_queued_hides_no_error() {
    let mut window = Window::new();
    for path in [window.file("a file", "").join("line.tsv"), window.path("line.tsv")] {
        window.studio().send(FileCommand::Export(ExportRequest::default(), path));
    }
    window.studio().send(FileCommand::Open(vec![window.file("empty.wav", "")]));
    window.send(FileCommand::Open(vec![window.file("track.tsv", "0\tsil\n")]));
    assert!(window.shows("a file") && window.shows("empty.wav"));
}

#[test]
fn a_warning_about_a_track_goes_with_that_track() {
    let mut window = Window::new();
    let files = [window.voice("voice.ogg"), window.file("voice.tsv", IN_MILLISECONDS)];
    let endings: [fn(&mut Window); 4] = [
        |window| window.send(Command::Undo),
        |window| window.send(FileCommand::NewProject),
        |window| window.drop_files(&[&window.file("right.tsv", "0\tsil\n0.25\taa\n8.5\tsil\n")]),
        |window| window.send(LineCommand::Analyse(mouthpiece::project::Method::Loudness)),
    ];
    for (number, end) in endings.into_iter().enumerate() {
        window.send(FileCommand::Open(files.to_vec()));
        window.drop_files(&[&window.file("loud.json", r#"{"envelope": {"intensity": 1.4}}"#)]);
        assert!(window.shows("probably in milliseconds"), "{number}");
        end(&mut window);
        if number == 0 {
            window.send(Command::Undo);
        }
        assert!(!window.shows("probably in milliseconds"), "{number}");
    }
}

#[test]
fn a_warning_about_a_broken_file_goes_when_the_file_is_mended() {
    let mut window = Window::new();
    let path = window.path("shot.mouthpiece");
    write_project(&path, vec![mouthpiece::project::Line::demo()]);
    window.drop_files(&[&path]);
    let sound = std::fs::read(&path).unwrap();
    std::fs::write(&path, &sound[..sound.len() / 2]).unwrap();
    window.wait_for("What is open stays as it is");
    std::fs::write(&path, sound).unwrap();
    window.wait_until(|studio| studio.notices().is_empty());
}

#[test]
fn the_error_about_a_port_in_use_goes_when_listening_succeeds() {
    let mut window = Window::new();
    let taken = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    window.send(MonitorCommand::SetAddress(taken.local_addr().unwrap()));
    window.send(MonitorCommand::Listen);
    assert_eq!(window.studio().notices().len(), 1);
    drop(taken);
    window.send(MonitorCommand::Listen);
    assert_eq!(window.studio().notices(), []);
}
