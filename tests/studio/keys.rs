//! The curve editor, with the pointer and the keyboard.

use eframe::egui::{self, Key, Modifiers, Pos2, vec2};
use mouthpiece::channel::Arkit::{self, JawOpen};
use mouthpiece::channel::{Channel, Rotation};
use mouthpiece::engine::{KeyCurve, KeyMode, Tangent, lips_are_closed};
use mouthpiece::formats::Exporter;
use mouthpiece::studio::{Command, Workspace};

use crate::window::Window;

/// What the lane keeps free above and below its range.
const MARGIN: f32 = 7.0;

impl Window {
    pub fn value_at(&self, channel: impl Into<Channel>, seconds: f64) -> f32 {
        let mut evaluator = self.studio().preview().evaluator().clone();
        let index = evaluator.index_of(&channel.into()).unwrap();
        evaluator.at(seconds).values[index]
    }

    /// Where a weight at a time is in the curve lane.
    pub fn at_weight(&self, seconds: f64, weight: f32) -> Pos2 {
        let lane = self.rect("Curve lane").shrink2(vec2(0.0, MARGIN));
        Pos2::new(self.at("Curve lane", seconds).x, lane.bottom() - weight * lane.height())
    }

    /// Takes the shown curve at a time, and raises it.
    pub fn raise_curve(&mut self, seconds: f64, by: f32) {
        let weight = self.value_at(self.studio().keyed_channel().clone(), seconds);
        self.drag(self.at_weight(seconds, weight), self.at_weight(seconds, weight + by));
    }

    pub fn double_click_at(&mut self, place: Pos2) {
        self.hover_at(place);
        self.step();
        for pressed in [true, false, true, false] {
            let button = egui::PointerButton::Primary;
            self.event(egui::Event::PointerButton {
                pos: place,
                button,
                pressed,
                modifiers: Modifiers::NONE,
            });
        }
        self.settle();
        self.run_steps(12);
    }

    pub fn pick_channel(&mut self, name: &str) {
        self.click("Keyed channel");
        self.event(egui::Event::Text(name.into()));
        self.key(Key::Enter);
    }

    pub fn curves(&self) -> &[KeyCurve] {
        &self.studio().line().inputs.keys
    }

    /// Each curve's times, to a hundredth of a second.
    fn key_times_s(&self) -> Vec<Vec<f64>> {
        let times_s = |curve: &KeyCurve| {
            curve.keys.as_slice().iter().map(|key| (key.time_s * 100.0).round() / 100.0).collect()
        };
        self.curves().iter().map(times_s).collect()
    }
}

/// With a sealed p between them.
fn on_two_vowels() -> Window {
    let mut window = Window::new();
    window.drop_files(&[&window.file("vowels.tsv", "0\tsil\n1\taa\n3\tPP\n3.2\taa\n5\tsil\n6\tsil\n")]);
    window.click("Act");
    window
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.015, "{found} is not {expected}");
}

#[test]
fn dragging_the_generated_curve_raises_it_softly_and_is_one_undo_step() {
    let mut window = on_two_vowels();
    let times_s = [1.8, 1.925, 2.0, 2.075, 2.2];
    let before = times_s.map(|seconds| window.value_at(JawOpen, seconds));
    window.raise_curve(2.0, 0.3);
    for ((seconds, before), rise) in times_s.into_iter().zip(before).zip([0.0, 0.15, 0.3, 0.15, 0.0]) {
        assert_near(window.value_at(JawOpen, seconds), before + rise);
    }
    assert_near(window.face(JawOpen), before[2] + 0.3);
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(window.curves().is_empty());
}

#[test]
fn a_drag_within_selected_blocks_keys_them_all_and_the_seal_wins_until_it_is_overridden() {
    let mut window = on_two_vowels();
    let before = window.value_at(JawOpen, 4.0);
    window.drag(window.at("Viseme lane", 2.0), window.at("Viseme lane", 4.0));
    window.raise_curve(2.0, 0.4);
    assert_eq!(window.key_times_s(), [[1.0, 5.0]]);
    assert_near(window.value_at(JawOpen, 4.0), before + 0.4);
    window.raise_curve(4.0, -0.1);
    assert_eq!(window.key_times_s(), [[1.0, 5.0]]);
    window.go_to(3.08);
    assert!(lips_are_closed(window.studio().preview().frame().arkit()));
    window.click("Override the lip seal");
    assert!(window.face(JawOpen) >= 0.29);

    window.click("Scale");
    window.type_into("Key value value", "1,5");
    assert_near(window.value_at(JawOpen, 4.0), 1.5 * before);
}

#[test]
fn keys_are_added_boxed_joined_stepped_moved_copied_and_deleted() {
    let mut window = on_two_vowels();
    window.pick_channel("cheek puff");
    window.click("Replace");
    window.double_click_at(window.at_weight(1.0, 0.2));
    window.double_click_at(window.at_weight(2.0, 0.8));
    assert_eq!(window.key_times_s(), [[1.0], [2.0]]);
    assert_near(window.value_at(Arkit::CheekPuff, 1.5), 0.0);
    window.drag(window.at_weight(0.5, 0.9), window.at_weight(2.5, 0.1));
    window.key(Key::M);
    assert_near(window.value_at(Arkit::CheekPuff, 1.5), 0.5);
    window.click("Stepped");
    assert_near(window.value_at(Arkit::CheekPuff, 1.9), 0.2);

    window.drag(window.at_weight(2.0, 0.8), window.at_weight(2.5, 0.7));
    assert_eq!(window.key_times_s(), [[1.5, 2.5]]);
    assert_near(window.value_at(Arkit::CheekPuff, 2.0), 0.1);

    window.event(egui::Event::Copy);
    window.pick_channel("noseSneerLeft");
    window.go_to(4.0);
    window.event(egui::Event::Paste("anything".into()));
    window.settle();
    assert_near(window.value_at(Arkit::NoseSneerRight, 5.0), 0.7);
    let pasted = &window.curves()[1];
    assert!(pasted.mode == KeyMode::Replace && pasted.keys.as_slice()[0].tangent == Tangent::Stepped);

    window.click_at(window.at_weight(5.0, 0.7));
    window.key(Key::Comma);
    window.key(Key::Delete);
    assert_eq!(window.key_times_s(), [vec![1.5, 2.5], vec![5.0]]);
}

#[test]
fn a_key_stops_at_its_neighbour_and_its_falloff_is_dragged() {
    let mut window = on_two_vowels();
    window.pick_channel("cheekPuff");
    window.click_at(window.at("Viseme lane", 2.0));
    window.key(Key::H);
    window.click_at(window.at_weight(1.0, 0.0));
    window.drag(window.at_weight(1.0, 0.0), window.at_weight(4.0, 0.5));
    assert_eq!(window.key_times_s(), [[3.0, 3.0]]);
    window.press(Modifiers::COMMAND, Key::Z);
    let top = window.rect("Curve lane").top() + 4.0;
    let handle = |seconds| Pos2::new(window.at("Curve lane", seconds).x, top);
    window.drag(handle(3.15), handle(3.6));
    assert_near(window.curves()[0].falloff_s as f32, 0.6);
}

#[test]
fn linked_sides_move_together_and_part_without_a_change() {
    let mut window = on_two_vowels();
    window.pick_channel("mouthDimpleRight");
    window.raise_curve(0.5, 0.4);
    let sides = |window: &Window| {
        [Arkit::MouthDimpleLeft, Arkit::MouthDimpleRight]
            .map(|side| (window.value_at(side, 0.5) * 10.0).round())
    };
    assert_eq!(sides(&window), [4.0, 4.0]);
    window.click("Both sides");
    assert_eq!(sides(&window), [4.0, 4.0]);
    window.click("Both sides");
    assert_eq!((window.curves().len(), sides(&window)), (1, [4.0, 4.0]));
    window.click("Both sides");
    window.type_into("Key value value", "0.1");
    assert_eq!(sides(&window), [4.0, 1.0]);

    window.pick_channel("eyeLookOutLeft");
    window.click("Both sides");
    window.key(Key::H);
    assert_eq!(window.curves()[2].linked, Some(Arkit::EyeLookInRight.into()));
}

#[test]
fn a_turn_is_keyed_in_degrees() {
    let mut window = on_two_vowels();
    window.pick_channel("head yaw");
    window.click("Replace");
    window.go_to(2.0);
    window.key(Key::H);
    window.type_into("Key value value", "-25");
    window.type_into("Key time value", "2.5");
    assert_near(window.value_at(Rotation::HeadYaw, 2.5), -25.0);
}

#[test]
fn keys_follow_a_ripple_and_no_other_move() {
    let mut window = on_two_vowels();
    for seconds in [0.5, 2.0, 4.0] {
        window.go_to(seconds);
        window.key(Key::H);
    }
    window.drag(window.at("Viseme lane", 5.0), window.at("Viseme lane", 5.4));
    assert_eq!(window.key_times_s(), [[0.5], [2.0], [4.0]]);
    window.click("Ripple");
    window.click("Snap to frames");
    window.drag(window.at("Viseme lane", 3.0), window.at("Viseme lane", 3.5));
    assert_eq!(window.key_times_s(), [[0.5], [2.25], [4.5]]);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!((window.key_times_s(), window.events()[2].0), (vec![vec![0.5], vec![2.0], vec![4.0]], 3.0));
}

#[test]
fn a_key_reaches_every_export_of_curves() {
    let mut window = on_two_vowels();
    window.pick_channel("cheekPuff");
    window.click_at(window.at("Viseme lane", 2.0));
    window.key(Key::H);
    let formats = ["csv", "json", "livelink", "anim", "mpline"].map(|name| Exporter::named(name).unwrap());
    let mut mentions = |value: &str| {
        window.type_into("Key value value", value);
        formats.map(|format| {
            let name = format!("{}-{value}.{}", format.name, format.extension);
            let text = std::fs::read_to_string(window.export(format.title, &name)).unwrap();
            // Unity's weights go to 100.
            text.matches(if format.name == "anim" { "37.5" } else { "0.375" }).count()
        })
    };
    let before = mentions("0");
    let after = mentions("0.375");
    assert!(before.iter().zip(after).all(|(&before, after)| after > before), "{before:?} {after:?}");
}

#[test]
fn lanes_that_do_not_fit_are_scrolled() {
    let builder = egui_kittest::Harness::builder().with_size([960.0, 400.0]);
    let mut window = Window::build(builder, tempfile::tempdir().unwrap());
    window.send(Command::Show(Workspace::Act));
    let room = window.rect("Timeline");
    assert!(window.rect("Curve lane").bottom() > room.bottom());
    let bar = window.rect("Scroll the lanes");
    window.drag(bar.center(), bar.center_bottom());
    assert!((window.rect("Curve lane").bottom() - room.bottom()).abs() <= 3.0);
}

#[test]
fn a_key_press_during_a_drag_edits_nothing() {
    let mut window = Window::new();
    window.send(Command::Show(Workspace::Act));
    let weight = window.value_at(JawOpen, 3.0);
    let [from, midway, to] = [0.0, 0.2, 0.4].map(|by| window.at_weight(3.0, weight + by));
    window.hover_at(from);
    window.drag_at(from);
    window.hover_at(midway);
    window.run_steps(3);
    window.key_press(Key::Delete);
    window.run_steps(3);
    window.hover_at(to);
    window.drop_at(to);
    window.settle();
    assert!((window.value_at(JawOpen, 3.0) - (weight + 0.4)).abs() < 0.03);
}
