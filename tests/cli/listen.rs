//! `listen`, with samples on standard input.

use std::fs::File;
use std::net::UdpSocket;
use std::process::Command;
use std::time::Duration;

use crate::live_link::next_jaw;
use crate::support::{Folder, Ran, SPEECH};

/// The start of the demo line as a WAV, and as raw samples of each kind.
fn folder_with_voice() -> Folder {
    let folder = Folder::new();
    let ffmpeg = |input: &str, arguments: &str| {
        let mut command = folder.command("ffmpeg");
        Ran::of(command.args(["-v", "error", "-i", input]).args(arguments.split(' '))).done();
    };
    ffmpeg(SPEECH, "-t 2 -ar 24000 -ac 1 voice.wav");
    ffmpeg("voice.wav", "-f s16le mono.raw");
    ffmpeg("voice.wav", "-af pan=stereo|c0=c0|c1=c0 -f f32le stereo.raw");
    folder
}

fn listen(folder: &Folder, input: &str, arguments: &str) -> Command {
    let mut command = folder.command(env!("CARGO_BIN_EXE_mouthpiece"));
    command.arg("listen").args(arguments.split(' ')).stdin(File::open(folder.path(input)).unwrap());
    command
}

#[test]
fn piped_samples_give_the_events_of_the_live_method() {
    let folder = folder_with_voice();
    folder.run("analyze voice.wav --method live -o voice.tsv").done();
    let sounds =
        |text: &str| Vec::from_iter(text.lines().skip_while(|row| row.contains("sil")).map(String::from));
    let expected = sounds(&folder.read("voice.tsv"));
    assert!(expected.len() > 8);
    for (input, arguments) in
        [("mono.raw", "--rate 24000"), ("stereo.raw", "- --rate 24000 --channels 2 --samples f32le")]
    {
        assert_eq!(sounds(&Ran::of(&mut listen(&folder, input, arguments)).done().out), expected, "{input}");
    }
}

#[test]
fn a_streamed_face_talks_and_ends_at_rest() {
    let folder = folder_with_voice();
    let receiver = UdpSocket::bind("127.0.0.1:0").unwrap();
    receiver.set_read_timeout(Some(Duration::from_millis(200))).unwrap();
    let arguments = format!("--rate 24000 --stream livelink --to {}", receiver.local_addr().unwrap());
    let mut child = listen(&folder, "mono.raw", &arguments).spawn().unwrap();
    let mut jaws = Vec::new();
    while child.try_wait().unwrap().is_none() {
        while let Ok(jaw) = next_jaw(&receiver) {
            jaws.push(jaw);
        }
    }
    assert!(child.wait().unwrap().success());
    assert!(jaws.iter().any(|&jaw| jaw > 0.2) && *jaws.last().unwrap() < 0.05, "{jaws:?}");
}

#[test]
fn samples_of_another_kind_and_idle_options_are_refused() {
    let folder = folder_with_voice();
    let wrong = Ran::of(&mut listen(&folder, "mono.raw", "--rate 24000 --samples f32le"));
    assert!(wrong.status == 1 && wrong.err.contains("does not hold 32-bit float samples"), "{wrong:?}");
    Ran::of(&mut listen(&folder, "voice.wav", "--rate 24000"))
        .failed(1, "it is an audio file, not raw samples");
    folder.run("listen --rate 24000 --preset cartoon").failed(2, "--preset does nothing here");
    folder.run("listen -").failed(2, "--rate");
}
