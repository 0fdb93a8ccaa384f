//! Characters in the window, with clicks, drags and drops.

use std::path::PathBuf;

use eframe::egui::{Key, Modifiers, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use mouthpiece::face::tiles::Anchor;
use mouthpiece::formats::Exporter;
use mouthpiece::studio::{ExportRequest, FileCommand, FitCommand, PlaybackCommand, ReviewCommand};
use mouthpiece::track::Viseme;

use crate::gltf::Gltf;
use crate::support::*;
use crate::window::Window;

pub fn window_with(face: &std::path::Path) -> Window {
    let mut window = Window::new();
    window.drop_files(&[face]);
    window.click("Face");
    window
}

fn face_path(window: &Window) -> Option<PathBuf> {
    window.studio().loaded_face().rig().map(|rig| rig.path.clone())
}

#[test]
fn a_dropped_face_replaces_the_playing_one_unless_it_is_broken_and_undoes() {
    let mut window = Window::new();
    let face = Gltf::with(&[("Head", "jawOpen")]).save(&window.folder);
    let broken = window.file("broken.vrm", "glTF");
    window.send(PlaybackCommand::Play);
    window.drop_files(&[&face]);
    assert!(window.studio().is_playing() && face_path(&window) == Some(face.clone()));
    window.drop_files(&[&broken]);
    assert!(window.shows("the file is truncated") && face_path(&window) == Some(face.clone()));
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(face_path(&window), None);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(face_path(&window), Some(face));
}

#[test]
fn rebinding_is_saved_and_undone() {
    let folder = tempfile::tempdir().unwrap();
    let face = Gltf::with(&[("Head", "Key_1")]).save(&folder);
    let mut window = window_with(&face);
    assert!(
        window.shows("speech moves none of its shapes") && folder.path().read_dir().unwrap().count() == 1
    );
    window.click("Bind jawOpen");
    window.click("Key_1");
    assert_eq!(inspect(&face)["bound"][0], "jawOpen");
    assert!(!window.shows("speech moves none of its shapes"));
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(inspect(&face)["bound"][0].is_null());
}

/// It is drawn, and its head has one shape.
fn window_with_a_green_head(shape: &str) -> Window {
    let builder = Harness::builder().with_size([1280.0, 720.0]).wgpu();
    let mut window = Window::build(builder, tempfile::tempdir().unwrap());
    window.file("skin.png", png(2, 2, [0, 200, 0, 255]));
    let gltf = Gltf::with(&[("Head", shape)]).textured(serde_json::json!({ "uri": "skin.png" }));
    let face = gltf.save(&window.folder);
    window.drop_files(&[&face]);
    window
}

#[test]
fn the_stage_shows_the_model_morphing() {
    let mut window = window_with_a_green_head("viseme_aa");
    window.click("Poses");
    let stage = window.rect("3D face");
    let low = stage.center() + vec2(0.0, 0.25 * stage.size().min_elem());
    for (viseme, is_green) in [(Viseme::PP, true), (Viseme::Aa, false)] {
        window.click(&format!("Pose {viseme}"));
        let [red, green, ..] = window.render().unwrap()[(low.x as u32, low.y as u32)].0;
        assert_eq!(green > red.saturating_add(80), is_green, "{viseme}");
    }
}

#[test]
fn pictures_of_one_model_in_one_frame_each_have_their_own_pose() {
    let mut window = window_with_a_green_head("viseme_aa");
    window.click("Poses");
    let picture = window.render().unwrap();
    let green_pixels = |viseme| {
        let card = window.rect(&format!("Pose {viseme}"));
        let column =
            (card.top() as u32..card.bottom() as u32).map(|y| picture[(card.center().x as u32, y)].0);
        column.filter(|[red, green, ..]| *green > red.saturating_add(80)).count()
    };
    let [raised, at_rest] = [Viseme::Aa, Viseme::PP].map(green_pixels);
    assert!(raised + 5 < at_rest, "{raised} {at_rest}");
}

#[test]
fn dragging_an_anchor_is_one_undo_step_and_a_lock_stops_it() {
    let folder = kit(&[("mouth", &["A", "M"])], &["front"]);
    let mut window = window_with(folder.path());
    let saved = || -> Option<Anchor> { read(folder.path()).unwrap().0.setup.layout.anchor("front.png") };
    let drag = |window: &mut Window| {
        // The tile is a fifth as wide as the art.
        let mouth = window.rect("Mouth anchor");
        window.drag(mouth.center(), mouth.center() - vec2(mouth.width(), 0.0));
    };
    assert!(window.shows("has no anchor"));
    drag(&mut window);
    assert!((saved().unwrap().x - 0.3).abs() < 0.01, "{:?}", saved());
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(saved(), None);
    window.click("Locked");
    drag(&mut window);
    assert_eq!(saved().map(|anchor| (anchor.x, anchor.locked)), Some((0.5, true)));
}

#[test]
fn the_preview_shows_the_frames_that_export_and_says_why_there_is_no_mouth() {
    let mut window = Window::new();
    window.click("Face");
    window.click("2D demo");
    window.type_into("Frame rate value", "12");
    window.click("Minimum hold");
    window.click("2 frames");
    let out = window.folder.path().join("tiles.tsv");
    let loaded_face = window.studio().loaded_face();
    let request = ExportRequest { exporter: Exporter::named("tiles").unwrap(), ..Default::default() };
    window.send(FileCommand::Export(request, out.clone()));
    let kit = loaded_face.kit().unwrap();
    let sheet = std::fs::read_to_string(out).unwrap();
    assert_eq!(sheet.lines().count(), (window.studio().duration_s() * 12.0).ceil() as usize);
    for (frame, row) in sheet.lines().enumerate().take(40) {
        window.go_to((frame as f64 + 0.5) / 12.0);
        assert_eq!(row, format!("{frame}\t{}", kit.tiles[window.studio().cel(kit).tile.unwrap()].path));
    }
    window.click("Orientation");
    window.click("back");
    assert!(window.shows("from the back has no mouth") && window.studio().cel(kit).tile.is_none());
}

#[test]
fn the_render_dialog_writes_a_sheet() {
    let mut window = window_with(&in_repository("assets/character"));
    let out = window.folder.path().join("sheet.png");
    window.press(Modifiers::COMMAND, Key::M);
    window.click("Contact sheet");
    window.click("Render…");
    window.type_into("Path", out.to_str().unwrap());
    assert!(window.shows("Rendered") && image::open(out).unwrap().width() > 1000);
}

#[test]
fn a_model_is_read_again_when_its_texture_or_its_buffer_changes() {
    let mut window = Window::new();
    let mut gltf = Gltf::with(&[("Head", "jawOpen")]).textured(serde_json::json!({ "uri": "skin.png" }));
    gltf.json["buffers"] = serde_json::json!([{ "uri": "face.bin" }]);
    window.file("face.bin", &gltf.binary);
    let face = window.file("face.gltf", gltf.json.to_string());
    window.drop_files(&[&face]);

    window.state_mut().character.camera.orbit(0.5, 0.0);

    assert!(window.shows("image 0 is not shown"));
    for colour in [[0, 200, 0, 255], [200, 0, 0, 255]] {
        window.file("skin.png", png(1, 1, colour));
        window.wait_until(|studio| *model(&studio.loaded_face()).textures[0].as_raw() == colour);
    }
    gltf.binary[..4].copy_from_slice(&(-3f32).to_le_bytes());
    window.file("face.bin", &gltf.binary);
    window.wait_until(|studio| model(&studio.loaded_face()).vertices[0].position[0] == -3.0);
    window.settle();
    assert_eq!(window.state().character.camera.yaw, 0.5);
    assert!(!window.shows("image 0 is not shown"));
}

#[test]
fn the_monitor_plays_the_game_on_the_users_head() {
    let mut window = window_with_a_green_head("viseme_aa");
    window.click("Monitor");
    window.type_into("Listen on", "localhost:0");
    window.click("Try it with the demo game");
    window.wait_until(|studio| {
        studio.monitoring().snapshot.agent.as_ref().is_some_and(|agent| agent.moment.applied.is_some())
    });
    window.step();
    let stages: Vec<_> = window.get_all_by_label("3D face").map(|face| face.rect()).collect();
    assert_eq!(stages.len(), 2);
    let picture = window.render().unwrap();
    for stage in stages {
        let high = stage.center() - vec2(0.0, 0.2 * stage.size().min_elem());
        let [red, green, ..] = picture[(high.x as u32, high.y as u32)].0;
        assert!(green > red.saturating_add(80), "{red} {green}");
    }
}

#[test]
fn a_fit_is_reviewed_on_the_users_head() {
    let mut window = window_with_a_green_head("jawOpen");
    let audio = window.voice("take.ogg");
    let capture = window.file("take.csv", run("export {} --format csv", &[&audio]).ok());
    window.menu("File", "Fit to a performance");
    for (button, path) in [("Choose the recording…", audio), ("Choose the capture…", capture)] {
        window.click(button);
        window.type_into("Path", path.to_str().unwrap());
    }
    window.click("Fit");
    // A capture that is found to be a little late has no face at the very start.
    window.send(FitCommand::Review(ReviewCommand::Seek(0.05)));
    let picture = window.render().unwrap();
    let corner = window.rect("The capture and the fitted preset").left_bottom();
    for (label, across) in [("capture", 145.0), ("fitted", 440.0)] {
        let middle = corner + vec2(across, 150.0);
        let [red, green, ..] = picture[(middle.x as u32, middle.y as u32)].0;
        assert!(green > red.saturating_add(80), "{label}: {red} {green}");
    }
}
