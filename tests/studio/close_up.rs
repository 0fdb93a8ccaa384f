//! Acting a close-up from start to finish: a first pass, direction, a new analysis, a review clip and an export.

use std::path::{Path, PathBuf};

use eframe::egui::{Event, Key, Modifiers};
use egui_kittest::Harness;
use mouthpiece::channel::Arkit::{self, EyeBlinkLeft, EyeLookInLeft, JawOpen};
use mouthpiece::channel::Channel;
use mouthpiece::engine::ItemKind;
use mouthpiece::engine::rig::{Binding, Bindings};
use mouthpiece::face::Face;
use mouthpiece::project::file;
use mouthpiece::track::Viseme;

use crate::keys::assert_near;
use crate::window::Window;

impl Window {
    /// Gives the start and the end of a word of the line.
    fn word_s(&self, text: &str) -> [f64; 2] {
        let line = self.studio().line();
        let word = line.track.words.iter().find(|word| word.text.starts_with(text)).unwrap();
        [word.samples.start, word.samples.end].map(|sample| line.audio_seconds(sample))
    }

    /// The sum of the weights that open a 3D head's mouth.
    fn rig_opening(&self, seconds: f64) -> Option<f32> {
        let Face::Rig(face) = self.studio().shown_face().face() else { return None };
        let binding =
            Binding::new(face.playable.clone(), &Bindings::default(), &self.preset().mesh_patterns());
        let mut evaluator = self.studio().preview().evaluator().clone();
        let mut driver = binding.driver(&evaluator);
        let weights = driver.weights(evaluator.at(seconds));
        let openers = [JawOpen.into(), Channel::Viseme(Viseme::Aa)];
        let links = openers.iter().flat_map(|channel| binding.links_of(channel));
        Some(links.flat_map(|link| binding.rig.shapes_of(link.control)).map(|shape| weights[shape]).sum())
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

fn frame_count(video: &Path) -> usize {
    let arguments =
        ["-v", "error", "-select_streams", "v", "-show_entries", "stream=nb_frames", "-of", "csv=p=0"];
    let output = std::process::Command::new("ffprobe").args(arguments).arg(video).output().unwrap();
    String::from_utf8(output.stdout).unwrap().trim().parse().unwrap()
}

fn act_a_close_up(head: Option<&Path>) {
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

    let weary_s = window.select_word("breath");
    window.click("New");
    if !window.shows("eyeBlink value") {
        window.click("Eyes");
    }
    window.type_into("eyeBlink value", "0.4");
    // With no Enter after the name.
    window.click_at(window.rect("Expression name").center());
    window.press(Modifiers::COMMAND, Key::A);
    window.event(Event::Text("weary".into()));
    window.click_at(window.rect("Use as a cue").center());
    assert_eq!(window.studio().line().inputs.cues.emotions[0].expression.name(), "weary");

    // On a frame of the export.
    let wide_s = (window.select_word("follow") * 60.0).round() / 60.0;
    let generated = window.value_at(JawOpen, wide_s);
    let opening = window.rig_opening(wide_s);
    window.raise_curve(wide_s, 0.3);
    if let Some((before, after)) = opening.zip(window.rig_opening(wide_s)) {
        assert!(after > before + 0.1, "the head's own mouth goes from {before} to {after}");
    }

    let directed = window.studio().line().inputs.clone();
    window.click("Line");
    window.click("Analyse by loudness");
    window.click("Analyse");
    assert_eq!(window.studio().line().inputs, directed);
    window.click("Act");
    window.press(Modifiers::COMMAND, Key::T);

    window.press(Modifiers::COMMAND, Key::M);
    window.type_into("First frame", "48");
    window.type_into("Last frame", "143");
    window.click("Frame number");
    window.click("Words");
    window.click("Render…");
    let clip = window.path("review.mp4");
    window.type_into("Path", clip.to_str().unwrap());
    assert_eq!(frame_count(&clip), 96, "four seconds at 24 fps");

    let project = window.save_as("shot.mouthpiece");
    assert_eq!(file::load(&project).unwrap().document.line().inputs, window.studio().line().inputs);
    let csv = std::fs::read_to_string(window.export("Channel curves (CSV)", "shot.csv")).unwrap();
    assert!(exported(&csv, EyeLookInLeft, away_s) > 0.3);
    assert!(exported(&csv, EyeBlinkLeft, blink.start_s + 0.08) < 0.2);
    assert!(exported(&csv, EyeBlinkLeft, weary_s) > 0.3);
    assert_near(exported(&csv, JawOpen, wide_s), generated + 0.3);
    if head.is_some() {
        assert!(window.export("Animation on the 3D face (GLB)", "shot.glb").is_file());
    }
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
