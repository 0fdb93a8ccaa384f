//! Acting a close-up from start to finish: a first pass, direction, a new analysis, a review clip and an export.

use std::path::{Path, PathBuf};

use eframe::egui::{Key, Modifiers};
use egui_kittest::Harness;
use mouthpiece::channel::Arkit::{self, BrowInnerUp, EyeBlinkLeft, EyeLookInLeft, JawOpen};
use mouthpiece::engine::ItemKind;
use mouthpiece::project::file;

use crate::keys::assert_near;
use crate::window::Window;

impl Window {
    /// Gives the start and the end of a word of the line.
    fn word_s(&self, text: &str) -> [f64; 2] {
        let line = self.studio().line();
        let word = line.track.words.iter().find(|word| word.text.starts_with(text)).unwrap();
        [word.samples.start, word.samples.end].map(|sample| line.audio_seconds(sample))
    }

    fn select_word(&mut self, text: &str) -> f64 {
        let [start_s, end_s] = self.word_s(text);
        self.click_at(self.at("Word lane", start_s.midpoint(end_s)));
        start_s.midpoint(end_s)
    }
}

/// A channel's value in the exported row that is nearest to a time.
fn exported(csv: &str, channel: Arkit, seconds: f64) -> f32 {
    let mut rows = csv.lines().map(|row| Vec::from_iter(row.split(',')));
    let column = rows.next().unwrap().iter().position(|&name| name == channel.name()).unwrap();
    let distance_s = |row: &Vec<&str>| (row[0].parse::<f64>().unwrap() - seconds).abs();
    rows.min_by(|a, b| distance_s(a).total_cmp(&distance_s(b))).unwrap()[column].parse().unwrap()
}

fn act_a_close_up(head: Option<&Path>) -> Window {
    let builder = Harness::builder().with_size([1500.0, 1700.0]);
    let builder = if head.is_some() { builder.wgpu() } else { builder };
    let mut window = Window::build(builder, tempfile::tempdir().unwrap());
    let transcript = window.file("take.txt", include_str!("../../assets/demo/line.txt"));
    window.drop_files(&[&window.voice("take.ogg"), &transcript]);
    window.drop_files(head.as_slice());
    window.click("Act");
    assert!(!window.items(ItemKind::Blink).is_empty() && !window.items(ItemKind::Accent).is_empty());

    let away_s = window.select_word("voice");
    window.key(Key::L);
    window.type_into("Look left value", "-25");
    let blink = window.items(ItemKind::Blink)[0];
    window.click_at(window.at("Blink lane", blink.start_s.midpoint(blink.end_s)));
    window.key(Key::Delete);

    let worried_s = window.select_word("breath");
    window.click("New");
    window.type_into("browInnerUp value", "1");
    window.type_into("Expression name", "worried");
    window.click("Use as a cue");

    // On a frame of the export.
    let wide_s = (window.select_word("follow") * 60.0).round() / 60.0;
    let generated = window.value_at(JawOpen, wide_s);
    window.raise_curve(wide_s, 0.3);

    let directed = window.studio().line().inputs.clone();
    window.click("Line");
    window.click("Analyse by loudness");
    window.click("Analyse");
    assert_eq!(window.studio().line().inputs, directed);
    window.click("Act");
    window.press(Modifiers::COMMAND, Key::T);

    let project = window.save_as("shot.mouthpiece");
    assert_eq!(file::load(&project).unwrap().document.line().inputs, window.studio().line().inputs);
    let csv = std::fs::read_to_string(window.export("Channel curves (CSV)", "shot.csv")).unwrap();
    assert!(exported(&csv, EyeLookInLeft, away_s) > 0.3);
    assert!(exported(&csv, EyeBlinkLeft, blink.start_s + 0.08) < 0.2);
    assert!(exported(&csv, BrowInnerUp, worried_s) > 0.7);
    assert_near(exported(&csv, JawOpen, wide_s), generated + 0.3);
    window
}

#[test]
fn on_the_built_in_face() {
    act_a_close_up(None);
}

#[test]
#[ignore = "reads MOUTHPIECE_SHARED"]
fn on_real_heads() {
    let faces = PathBuf::from(std::env::var_os("MOUTHPIECE_SHARED").unwrap()).join("samples/faces");
    for name in ["rpm_brunette-t.glb", "vrm0_godette.vrm"] {
        act_a_close_up(Some(&faces.join(name)));
    }
}
