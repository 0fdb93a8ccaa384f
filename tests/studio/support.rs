//! Small inputs and gestures that several topics share.

use std::path::{Path, PathBuf};

use eframe::egui::{Event, Key, Modifiers};
use mouthpiece::project::{Document, Edit, Line, Project, file};
use mouthpiece::studio::FileCommand;

use crate::window::Window;

const RATE_HZ: u32 = 16_000;

/// Two seconds of 16-bit WAV. Each channel is silent, but for a buzz over its span of seconds.
pub fn wav(buzzes_s: &[std::ops::Range<f64>]) -> Vec<u8> {
    let channels = buzzes_s.len() as u16;
    let spec = hound::WavSpec {
        channels,
        sample_rate: RATE_HZ,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    for frame in 0..2 * RATE_HZ {
        let time_s = f64::from(frame) / f64::from(RATE_HZ);
        for buzz_s in buzzes_s {
            let level = if buzz_s.contains(&time_s) { (140.0 * time_s).fract() - 0.5 } else { 0.0 };
            writer.write_sample((20_000.0 * level) as i16).unwrap();
        }
    }
    writer.finalize().unwrap();
    bytes.into_inner()
}

/// One channel, with a buzz for half a second from a time.
pub fn buzz_at(start_s: f64) -> Vec<u8> {
    wav(std::slice::from_ref(&(start_s..start_s + 0.5)))
}

/// When a line's mouth first moves, to a tenth of a second.
pub fn first_sound_s(line: &Line) -> f64 {
    let first = line.track.events().iter().find(|event| !event.is_rest()).unwrap();
    (line.audio_seconds(first.sample) * 10.0).round() / 10.0
}

pub fn write_project(path: &Path, lines: Vec<Line>) {
    let mut project = Project::new(Document::new(Line::default()));
    project.apply(Edit::ReplaceLines(lines));
    file::save(project.document(), path).unwrap();
}

pub fn replace_in(path: &Path, old: &str, new: &str) {
    let text = std::fs::read_to_string(path).unwrap();
    assert!(text.contains(old), "{text}");
    std::fs::write(path, text.replace(old, new)).unwrap();
}

impl Window {
    /// Without links, as a project names its files.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    pub fn save_as(&mut self, name: &str) -> PathBuf {
        let path = self.path(name);
        self.send(FileCommand::SaveProject(path.clone()));
        path
    }

    /// Runs until a text shows, as it does once a change on disk has been noticed.
    pub fn wait_for(&mut self, text: &str) {
        for _ in 0..3000 {
            if self.shows(text) {
                return self.settle();
            }
            std::thread::sleep(std::time::Duration::from_millis(20));
            self.step();
        }
        panic!("`{text}` never showed; the notices are {:?}", self.studio().notices());
    }

    /// Runs the first command that Ctrl+K finds.
    pub fn run_command(&mut self, words: &str) {
        self.press(Modifiers::COMMAND, Key::K);
        self.event(Event::Text(words.into()));
        self.settle();
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Returns where it went.
    pub fn export(&mut self, title: &str, name: &str) -> PathBuf {
        let path = self.path(name);
        self.press(Modifiers::COMMAND, Key::E);
        self.click(title);
        if self.shows("into a folder") {
            self.click(&format!("All {} lines, into a folder", self.studio().document().lines().count()));
        }
        self.click("Export…");
        self.type_into("Path", path.to_str().unwrap());
        path
    }
}
