//! Dragging a kit's own pictures onto its shapes.

use eframe::egui::{Key, Modifiers};

use crate::kits::tiles;
use crate::names::sheet;
use crate::support::*;
use crate::window::Window;
use crate::workspace::window_with;

fn drag(window: &mut Window, picture: &str, shape: &str) {
    let from = window.rect(&format!("Picture {picture}")).center();
    window.drag(from, window.rect(&format!("Shape {shape}")).center());
}

#[test]
fn any_file_goes_on_any_shape_for_the_command_line_too_and_undoes() {
    let folder = kit(&[("", &["take1", "take2", "take3"])], &["body"]);
    let mut window = window_with(folder.path());
    drag(&mut window, "take1.png", "rest");
    drag(&mut window, "take1.png", "M");
    drag(&mut window, "take3.png", "Ah");
    window.click("Picture take2.png");
    window.click("Shape Oh");
    assert_eq!(tiles(folder.path(), "sil PP aa oh", ""), "take1 take1 take3 take2");
    let kit = window.studio().loaded_face().kit().unwrap().clone();
    assert!(kit.tiles.len() == 3 && kit.poses.len() == 1 && kit.unused().is_empty());

    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(tiles(folder.path(), "oh", ""), "take3");
    assert_eq!(window.studio().loaded_face().kit().unwrap().unused(), ["take2.png"]);
}

#[test]
fn the_notice_of_unused_drawings_shrinks_and_goes_as_they_are_used() {
    let folder = kit(&[("mouths", &["closed", "round", "open", "take1", "take2"])], &["body"]);
    let mut window = window_with(folder.path());
    assert!(window.shows("not used: mouths/take1.png, mouths/take2.png;"));
    drag(&mut window, "mouths/take1.png", "Eh");
    assert!(window.shows("not used: mouths/take2.png;") && !window.shows("not used: mouths/take1.png"));
    drag(&mut window, "mouths/take2.png", "Ee");
    assert!(!window.shows("drawings are not used"));
}

#[test]
fn the_notice_of_an_unused_drawing_goes_with_its_file() {
    let folder = kit(&[("mouths", &FIVE_SHAPES), ("mouths", &["take1"])], &["body"]);
    let mut window = window_with(folder.path());
    assert!(window.shows("drawings are not used"));
    std::fs::remove_file(folder.path().join("mouths/take1.png")).unwrap();
    window.wait_until(|studio| studio.loaded_face().kit().unwrap().unused().is_empty());
    window.settle();
    assert!(!window.shows("drawings are not used"));
}

#[test]
fn a_sheets_cells_go_on_shapes_and_its_grid_can_be_corrected() {
    let folder = kit(&[], &["body"]);
    write(&folder, "sheet.png", sheet(3, 2, [0; 4]));
    let mut window = window_with(folder.path());
    assert!(window.shows("Picture sheet.png#6") && !window.shows("Picture sheet.png#7"));
    drag(&mut window, "sheet.png#1", "rest");
    drag(&mut window, "sheet.png#2", "Ah");
    assert_eq!(tiles(folder.path(), "sil aa", ""), "sheet.png#1 sheet.png#2");
    window.type_into("sheet.png rows", "1");
    assert_eq!(read(folder.path()).unwrap().0.kit().unwrap().tiles[0].size_px, [30, 40]);
}

#[test]
fn a_guess_is_corrected_in_another_set_and_version_1_anchors_stay() {
    let folder = kit(&[("mouths/side_left/neutral", &FIVE_SHAPES), ("mouths", &["extra"])], &["profile"]);
    write(&folder, "mouthpiece.json", include_str!("../fixtures/anchors-v1.json"));
    let before = read(folder.path()).unwrap().0.setup.layout.clone();
    let mut window = window_with(folder.path());
    window.click("Shapes");
    window.click("sounds");
    drag(&mut window, "mouths/extra.png", "TH");
    let shown = tiles(folder.path(), "TH aa ou", "--pose profile").replace("mouths/", "");
    assert_eq!(shown, "extra side_left/neutral/open side_left/neutral/round");
    let mut after = read(folder.path()).unwrap().0.setup.layout.clone();
    after.assigned = Default::default();
    assert_eq!(after, before);
}
