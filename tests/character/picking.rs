//! Assigning shapes and bones by hand in the window, and what its controls and meters say of a rig.

use eframe::egui::{Key, Modifiers, vec2};
use egui_kittest::Harness;
use mouthpiece::engine::rig::viseme_weight;
use mouthpiece::track::Viseme;
use serde_json::json;

use crate::gltf::Gltf;
use crate::support::*;
use crate::window::Window;

fn opened(mut window: Window, gltf: &Gltf) -> (Window, std::path::PathBuf) {
    let face = gltf.save(&window.folder);
    window.drop_files(&[&face]);
    (window, face)
}

/// A square that is a head, with a smaller one below it whose name says nothing.
fn puppet() -> Gltf {
    let mut gltf = Gltf::with(&[("Skull", ""), ("Flap", "")]);
    gltf.json["nodes"][1]["translation"] = json!([0, -1, 0]);
    gltf
}

#[test]
fn a_jaw_is_picked_sized_saved_and_undone() {
    let (mut window, face) = opened(Window::new(), &puppet());
    assert!(window.shows("Speech moves nothing on this face"));
    window.click("Face");
    window.click("BONES");
    window.click("Bind Jaw");
    window.click("Flap");
    assert!(window.shows("It talks with a jaw bone"));
    window.type_into("Jaw turn value", "-18");
    assert_eq!(inspect(&face)["bound"], json!(["jawOpen"]));
    assert_eq!(read(&face).unwrap().0.setup.bindings.jaw_degrees, Some(-18.0));

    window.click("Reset Jaw");
    assert_eq!(inspect(&face)["bones"], json!({}));
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(inspect(&face)["bones"], json!({ "jaw": "Flap" }));

    window.click("Tune");
    assert!(window.shows("Lip strength does not change this face") && !window.shows("Jaw strength does not"));
    assert!(window.shows("1 bone bound"));
}

#[test]
fn sizes_are_ticked_from_the_smallest() {
    let (mut window, face) = opened(Window::new(), &Gltf::with(&[("Head", "Key_1 Key_2 Key_3")]));
    window.click("Face");
    window.click("Bind Mouth sizes");
    for shape in ["Key_3", "Key_2", "Key_1", "Key_2"] {
        window.click(shape);
    }
    assert_eq!(read(&face).unwrap().0.setup.bindings.sizes.as_deref().unwrap(), ["Key_3", "Key_1"]);
    assert_eq!(inspect(&face)["talks_with"], "sizes of an open mouth");
}

#[test]
fn the_face_shows_a_shape_while_it_is_pointed_at_and_nothing_is_saved() {
    let builder = Harness::builder().with_size([1280.0, 720.0]).wgpu();
    let window = Window::build(builder, tempfile::tempdir().unwrap());
    window.file("skin.png", png(2, 2, [0, 200, 0, 255]));
    let (mut window, face) =
        opened(window, &Gltf::with(&[("Head", "Key_1")]).textured(json!({ "uri": "skin.png" })));
    window.click("Face");
    window.click("Bind Mouth sizes");
    let stage = window.rect("3D face");
    let low = stage.center() + vec2(0.0, 0.25 * stage.size().min_elem());
    for (pointed_at, is_green) in [("Key_1", false), ("Search the rig's shapes", true)] {
        window.hover_at(window.rect(pointed_at).center());
        window.settle();
        let [red, green, ..] = window.render().unwrap()[(low.x as u32, low.y as u32)].0;
        assert_eq!(green > red.saturating_add(80), is_green, "{pointed_at}");
    }
    assert!(!face.with_added_extension("bindings.json").exists());
}

#[test]
fn the_meters_are_of_the_channels_that_move_the_face() {
    let (mut window, _) = opened(Window::new(), &Gltf::with(&[("Head", "A I U E O")]));
    assert!(window.shows(&format!("Explain viseme_{}", Viseme::Aa)) && window.shows("viseme weight"));
    assert!(!window.shows("Explain mouthFunnel"));
    egui_kittest::kittest::Queryable::get_by_label_contains(&*window, "that this face lacks").click();
    window.settle();
    assert!(window.shows("Explain mouthFunnel"));
}

#[test]
fn a_face_of_viseme_shapes_is_posed_by_those() {
    use egui_kittest::kittest::{NodeT, Queryable};

    let (mut window, _) = opened(Window::new(), &Gltf::with(&[("Head", "A I U E O")]));
    let before = window.preset().clone();
    window.click("Poses");
    window.click("Pose aa");
    assert!(window.get_by_label("jawOpen value").accesskit_node().is_disabled());
    let shown = |window: &Window| viseme_weight(window.studio().preview().evaluator(), Viseme::Aa, None);
    let whole = shown(&window);
    window.type_into("viseme_aa value", "0.5");
    assert!(whole > 0.5 && (shown(&window) - 0.5 * whole).abs() < 0.01, "{whole} {}", shown(&window));
    window.click("Reset viseme_aa");
    assert_eq!(*window.preset(), before);
}

#[test]
fn a_menu_of_shapes_stays_put_while_it_is_searched() {
    let shapes = Vec::from_iter((0..40).map(|number| format!("Key_{number}"))).join(" ");
    let (mut window, _) = opened(Window::new(), &Gltf::with(&[("Head", &shapes)]));
    window.click("Face");
    window.click("Bind mouthPucker");
    let search = "Search the rig's shapes";
    let place = window.rect(search);
    window.click(search);
    for typed in ["Key_39", "x"] {
        window.event(eframe::egui::Event::Text(typed.into()));
        window.settle();
        assert_eq!(window.rect(search), place, "{typed}");
    }
    assert!(window.shows("No name has that in it"));
}
