//! Acting lanes, cues, expressions and takes, with the pointer and the keyboard.

use eframe::egui::{self, Key, Modifiers, Pos2, vec2};
use mouthpiece::channel::Arkit::{BrowDownLeft, BrowInnerUp, CheekPuff, EyeBlinkLeft, EyeLookOutLeft};
use mouthpiece::channel::Arkit::{MouthSmileLeft, MouthSmileRight};
use mouthpiece::channel::Rotation;
use mouthpiece::engine::ItemKind::{self, Accent, Blink, Glance};
use mouthpiece::engine::{ActingItem, EmotionCue, Expression, Preset};
use mouthpiece::project::file;
use mouthpiece::studio::{ActingCommand, EditorCommand};

use crate::keys::assert_near;
use crate::window::Window;

impl Window {
    pub fn items(&self, kind: ItemKind) -> Vec<ActingItem> {
        self.studio().preview().evaluator().acting_items(kind, 0.0..self.studio().duration_s()).collect()
    }

    /// The highest value of a channel, a hundred times a second.
    pub fn highest(&self, channel: mouthpiece::channel::Arkit, from_s: f64, to_s: f64) -> f32 {
        let mut evaluator = self.studio().preview().evaluator().clone();
        let times_s = ((from_s * 100.0) as u32..(to_s * 100.0) as u32).map(|step| f64::from(step) / 100.0);
        times_s.map(|seconds| evaluator.at(seconds).value(channel)).fold(0.0, f32::max)
    }

    pub fn undo(&mut self) {
        self.press(Modifiers::COMMAND, Key::Z);
    }

    fn cues(&self) -> &[EmotionCue] {
        &self.studio().line().inputs.cues.emotions
    }

    /// Each cue's name and times, to a tenth of a second.
    fn cue_spans(&self) -> Vec<String> {
        self.cues()
            .iter()
            .map(|cue| format!("{} {:.1} {:.1}", cue.expression, cue.start_s, cue.end_s))
            .collect()
    }

    fn right_click_at(&mut self, pos: Pos2) {
        self.hover_at(pos);
        for pressed in [true, false] {
            let button = egui::PointerButton::Secondary;
            self.event(egui::Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        }
        self.settle();
    }

    /// Makes a gesture, and checks that it changed something, and that one undo and one redo are exact.
    #[track_caller]
    fn in_one_step(&mut self, gesture: impl FnOnce(&mut Self)) {
        let state = |window: &Self| (window.studio().line().clone(), window.preset().clone());
        let before = state(self);
        gesture(self);
        let after = state(self);
        assert!(after != before, "nothing changed");
        self.undo();
        assert!(state(self) == before, "undo left {:?}", self.studio().line().inputs);
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
        assert!(state(self) == after);
    }
}

fn directing() -> Window {
    let mut window = Window::new();
    window.click("Act");
    window
}

/// With nothing generated, so that the face shows hand work alone.
fn on_a_still_face() -> Window {
    let mut window = directing();
    window.send(ActingCommand::SetAmount(0.0));
    window
}

fn middle_s(item: &ActingItem) -> f64 {
    item.start_s.midpoint(item.end_s)
}

#[test]
fn a_generated_blink_is_moved_resized_and_deleted_and_that_outlasts_other_takes() {
    let mut window = directing();
    let blink = window.items(Blink)[0];
    window.in_one_step(|window| {
        window
            .drag(window.at("Blink lane", middle_s(&blink)), window.at("Blink lane", middle_s(&blink) + 0.7))
    });
    let moved = window.studio().selected_acting_item().unwrap();
    assert_near((moved.start_s - blink.start_s) as f32, 0.7);
    window.in_one_step(|window| {
        window.drag(window.at("Blink lane", moved.end_s), window.at("Blink lane", moved.start_s + 1.0))
    });
    let mut takes = vec![window.items(Accent)];
    for _ in 0..4 {
        window.in_one_step(|window| window.click("Another take"));
        assert!(!takes.contains(&window.items(Accent)));
        takes.push(window.items(Accent));
        assert!(window.highest(EyeBlinkLeft, blink.start_s, blink.end_s) < 0.05);
        assert!(window.value_at(EyeBlinkLeft, moved.start_s + 0.5) > 0.95);
    }
    window.click_at(window.at("Blink lane", moved.start_s + 0.5));
    window.in_one_step(|window| window.key(Key::Delete));
    assert!(window.highest(EyeBlinkLeft, moved.start_s, moved.start_s + 1.0) < 0.05);

    window.type_into("Take number", "0");
    window.in_one_step(|window| window.click("Drop edits"));
    assert_eq!(window.items(Blink)[0], blink);
}

#[test]
fn a_marked_stretch_of_a_lane_is_cleared_and_generated_again() {
    let mut window = directing();
    let accents = window.items(Accent);
    let end_s = window.studio().duration_s();
    window.drag(window.at("Accent lane", end_s - 0.02), window.at("Accent lane", 0.0));
    window.in_one_step(|window| window.key(Key::Delete));
    assert!(!accents.is_empty() && window.items(Accent).is_empty());
    window.in_one_step(|window| window.click("Generate here"));
    assert_eq!(window.items(Accent), accents);
}

#[test]
fn a_glance_is_added_aimed_copied_nudged_and_reached_by_key() {
    let mut window = directing();
    let end_s = window.studio().duration_s();
    window.drag(window.at("Glance lane", end_s - 0.02), window.at("Glance lane", 0.0));
    window.key(Key::Delete);
    window.in_one_step(|window| window.double_click_at(window.at("Glance lane", 2.0)));
    window.in_one_step(|window| window.type_into("Look left value", "30"));
    assert!(window.face(EyeLookOutLeft) > 0.4, "the face shows the glance at once");
    window.event(egui::Event::Copy);
    window.go_to(5.0);
    window.event(egui::Event::Paste("anything".into()));
    window.settle();
    window.key(Key::Comma);
    window.press(Modifiers::SHIFT, Key::ArrowRight);
    let [first, second] = window.items(Glance)[..] else { panic!("{:?}", window.items(Glance)) };
    assert!((first.start_s - 1.505).abs() < 0.004 && second.start_s == 5.0, "{first:?}");
    assert_eq!(first.action, second.action);
}

#[test]
fn an_item_that_is_dragged_through_its_twin_leaves_it_there() {
    let mut window = directing();
    window.click("Snap to frames");
    for seconds in [2.0, 4.0] {
        window.send(ActingCommand::Add(Glance, Some(seconds)));
    }
    window.drag(window.at("Glance lane", 2.0), window.at("Glance lane", 6.0));
    let starts_s = window.studio().line().inputs.acting.items.iter().map(|item| item.start_s);
    assert_eq!(Vec::from_iter(starts_s), [3.5, 5.5]);
}

#[test]
fn style_and_amounts_change_the_acting_and_a_part_that_is_off_takes_no_items() {
    let mut window = directing();
    let yaw = window.value_at(Rotation::HeadYaw, 3.0);
    window.in_one_step(|window| window.drag_slider("Acting amount", 0.25));
    let amount = window.studio().line().inputs.acting.amount as f32;
    assert!(yaw.abs() > 0.1 && amount < 0.6);
    assert_near(window.value_at(Rotation::HeadYaw, 3.0), amount * yaw);

    let blinks = window.items(Blink).len();
    window.click("Line's style");
    window.in_one_step(|window| window.click("nervous"));
    assert!(window.items(Blink).len() > blinks);
    window.in_one_step(|window| window.type_into("Blinks value", "0"));
    window.key(Key::W);
    assert!(window.items(Blink).is_empty() && !window.studio().line().inputs.acting.has_hand_work());
}

#[test]
fn cues_and_acting_follow_a_ripple() {
    let mut window = directing();
    window.drop_files(&[&window.file("four.tsv", "0\tsil\n1\taa\n2\tE\n6\tsil\n7\tsil\n")]);
    window.send(EditorCommand::AddEmotion(Expression::Sad, Some(3.0)));
    window.send(ActingCommand::Add(Glance, Some(4.5)));
    window.click("Ripple");
    window.click("Snap to frames");
    window.in_one_step(|window| window.drag(window.at("Viseme lane", 2.0), window.at("Viseme lane", 2.5)));
    assert_eq!(window.cue_spans(), ["sad 3.5 4.5"]);
    assert_near(window.studio().line().inputs.acting.items[0].start_s as f32, 4.5);
}

#[test]
fn cues_overlap_on_rows_of_their_own_and_blend() {
    let mut window = on_a_still_face();
    window.double_click_at(window.at("Emotion lane", 1.0));
    window.right_click_at(window.at("Emotion lane", 4.0));
    window.click("angry");
    let one_row = window.rect("Emotion lane").height();
    let alone = [window.value_at(MouthSmileLeft, 1.5), window.value_at(BrowDownLeft, 4.5)];
    window.in_one_step(|window| window.drag(window.at("Emotion lane", 4.5), window.at("Emotion lane", 1.2)));
    assert_eq!(window.cue_spans(), ["angry 0.7 1.7", "happy 1.0 2.0"]);
    assert!(window.rect("Emotion lane").height() > 1.9 * one_row);
    assert_near(window.value_at(MouthSmileLeft, 1.5), alone[0]);
    assert_near(window.value_at(BrowDownLeft, 1.5), alone[1]);

    let lower_row = |window: &Window, seconds| window.at("Emotion lane", seconds) + vec2(0.0, one_row / 2.0);
    window.in_one_step(|window| window.drag(lower_row(window, 1.0), lower_row(window, 0.3)));
    assert_eq!(window.cue_spans(), ["happy 0.3 2.0", "angry 0.7 1.7"]);
    window.key(Key::Delete);
    assert_eq!(window.cue_spans(), ["angry 0.7 1.7"]);
}

#[test]
fn an_expression_is_built_named_cued_and_kept_in_the_preset() {
    let mut window = on_a_still_face();
    window.go_to(3.0);
    window.in_one_step(|window| window.click("New"));
    window.in_one_step(|window| window.drag_slider("browInnerUp", 1.0));
    window.click("Mouth and jaw");
    window.click("Link sides");
    window.type_into("mouthSmileLeft value", "0,6");
    assert!(window.face(BrowInnerUp) > 0.9 && window.face(MouthSmileLeft) > 0.5);
    assert_eq!((window.face(MouthSmileRight), window.value_at(BrowInnerUp, 3.0)), (0.0, 0.0));
    window.go_to(3.1);
    assert_eq!(window.face(BrowInnerUp), 0.0, "the line is back once the playhead moves");

    window.click("Use as a cue");
    assert!(window.face(BrowInnerUp) > 0.8);
    window.type_into("Expression name", "Happy");
    assert!(window.shows("already an expression"));
    window.in_one_step(|window| window.type_into("Expression name", "wry"));
    assert_eq!(window.cue_spans(), ["wry 3.1 4.1"]);
    window.click("Save preset");
    window.type_into("Path", "hero");
    let saved = std::fs::read_to_string(window.path("config/presets/hero.json")).unwrap();
    let pose = Preset::from_json(&saved).unwrap().pose_of(window.cues()[0].expression).unwrap();
    assert_eq!(pose, [(BrowInnerUp.into(), 1.0), (MouthSmileLeft.into(), 0.6)].into());

    window.in_one_step(|window| window.click("Delete expression"));
    assert!(window.cues().is_empty() && window.preset().expressions.is_empty());
}

#[test]
fn an_expression_from_a_frame_has_its_layers_and_keys_but_no_speech() {
    let mut window = on_a_still_face();
    window.go_to(3.0);
    window.click("From this frame");
    assert!(window.shows("no expression at the playhead") && window.preset().expressions.is_empty());
    window.send(EditorCommand::AddEmotion(Expression::Sad, Some(2.5)));
    window.pick_channel("cheekPuff");
    window.key(Key::H);
    window.type_into("Key value value", "0.4");
    window.click("From this frame");
    let mut expected = Expression::Sad.pose();
    expected.insert(CheekPuff.into(), 0.4);
    assert_eq!(Vec::from_iter(window.preset().expressions.values()), [&expected]);
}

#[test]
fn an_imported_take_is_slipped_trimmed_and_saved() {
    let mut window = on_a_still_face();
    let take = window.file("puff.csv", "time,cheekPuff\n0,0\n4,1\n");
    window.click("Custom source");
    window.click("a curve file…");
    window.type_into("Path", take.to_str().unwrap());
    let lane = "Custom take lane";
    let before = window.value_at(CheekPuff, 2.0);
    window.in_one_step(|window| window.drag(window.at(lane, 2.0), window.at(lane, 3.0)));
    window.in_one_step(|window| window.drag(window.at(lane, 1.0), window.at(lane, 2.0)));
    window.in_one_step(|window| window.drag(window.at(lane, 5.0), window.at(lane, 4.0)));
    assert!(before > 0.1);
    for (seconds, expected) in [(1.9, 0.0), (3.0, before), (4.1, 0.0)] {
        assert_near(window.value_at(CheekPuff, seconds), expected);
    }
    let saved = file::load(&window.save_as("shot.mouthpiece")).unwrap().document;
    assert_eq!(saved.line().inputs.custom.placement, window.studio().line().inputs.custom.placement);
    window.in_one_step(|window| window.click("Use the whole take"));
    assert_near(window.value_at(CheekPuff, 2.0), before);
}
