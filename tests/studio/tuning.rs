use eframe::egui::{Key, Modifiers, Vec2};
use egui_kittest::kittest::Queryable;
use mouthpiece::audio::device::DeviceEvent;
use mouthpiece::channel::Arkit::*;
use mouthpiece::engine::{BlendMode, Preset, Region};
use mouthpiece::track::Viseme;

use crate::window::Window;

/// In `natural`'s `aa`.
pub fn open_jaw() -> f32 {
    Preset::natural().poses[Viseme::Aa][&JawOpen.into()]
}

/// A window paused in the middle of a long `aa`.
fn on_a_vowel() -> Window {
    let mut window = Window::new();
    window.drop_files(&[&window.file("vowel.tsv", "0\taa\n4\tPP\n4.2\tsil\n")]);
    window.go_to(2.0);
    window
}

#[test]
fn the_demo_is_ready_to_play_and_has_all_15_visemes() {
    let mut window = Window::new();
    let events = window.studio().line().track.events();
    assert!(Viseme::ALL.iter().all(|&viseme| events.iter().any(|event| event.viseme == viseme)));
    assert!(window.studio().audio().is_some());
    window.press(Modifiers::NONE, Key::Space);
    window.wait_until(|studio| studio.preview().frame().value(JawOpen) > 0.1);
    window.click("Pause line");
    assert!(!window.studio().is_playing());
}

#[test]
fn an_idle_window_asks_for_no_frames() {
    let mut window = Window::new();
    window.run();
    assert_eq!(
        window.output().viewport_output[&eframe::egui::ViewportId::ROOT].repaint_delay,
        std::time::Duration::MAX
    );
}

#[test]
fn a_dragged_slider_shows_in_the_next_frame_and_is_one_undo_step() {
    let mut window = on_a_vowel();
    let rect = window.get_by_role_and_label(eframe::egui::Role::Slider, "Intensity").rect();
    window.hover_at(rect.center());
    window.drag_at(rect.center());
    window.step();
    for (place, intensity) in [(rect.left_center(), 0.0), (rect.right_center(), 1.5)] {
        window.hover_at(place);
        window.run_steps(2);
        assert!((window.face(JawOpen) - open_jaw() * intensity).abs() < 1e-3);
        window.run_steps(40);
    }
    window.drop_at(rect.right_center());
    window.drag_slider("Intensity", 0.0);

    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.preset().envelope.intensity, 1.5);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(*window.preset(), Preset::natural());
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(window.preset().envelope.intensity, 1.5);
}

#[test]
fn typed_numbers_take_a_decimal_comma_and_refuse_nan() {
    let mut window = Window::new();
    window.type_into("Sync offset value", "40,5");
    window.type_into("Sync offset value", "NaN");
    assert_eq!(window.preset().envelope.sync_offset_ms, 40.5);
    assert!(window.shows("face 41 ms earlier"));
    window.click("Reset Sync offset");
    assert_eq!(*window.preset(), Preset::natural());
}

#[test]
fn a_picked_pose_is_held_and_its_sides_are_linked_until_unlinked() {
    let mut window = Window::new();
    window.click("Poses");
    window.click("Pose SS");
    window.drag_slider("mouthStretch", 1.0);
    assert_eq!([window.face(MouthStretchLeft), window.face(MouthStretchRight)], [1.0; 2]);
    window.click("Link sides");
    window.drag_slider("mouthStretchLeft", 0.0);
    assert_eq!([window.face(MouthStretchLeft), window.face(MouthStretchRight)], [0.0, 1.0]);
}

#[test]
fn layers_can_be_set_soloed_muted_and_explained() {
    let mut window = on_a_vowel();
    window.click("Compose");
    window.click("Emotion source");
    window.click("surprised");
    let speech = open_jaw();
    let surprise = 0.5 * 0.45;
    assert!((window.face(JawOpen) - speech - surprise).abs() < 1e-3);
    window.click("Solo Emotion");
    assert!((window.face(JawOpen) - surprise).abs() < 1e-3);
    window.click("Solo Emotion");
    window.click("Mute Emotion");
    assert!((window.face(JawOpen) - speech).abs() < 1e-3);
    window.click("Mute Emotion");

    window.click("Max");
    assert_eq!(window.preset().composition.as_ref().unwrap().regions[Region::Mouth].mode, BlendMode::Max);
    window.click("Explain jawOpen");
    assert!(window.shows(&format!("jawOpen = {speech:.2}")) && window.shows("pattern “Jaw_Open”"));
    window.type_into("Mouth patterns", "Lip");
    assert!(window.shows("Other (no pattern matches)"));
}

#[test]
fn the_timeline_seeks_zooms_and_marks_a_loop() {
    let mut window = Window::new();
    let lanes = window.rect("Timeline");
    let ruler = window.rect("Ruler");
    let duration_s = window.studio().duration_s();
    // Along the sound, as a drag in the lanes below it may edit.
    window.drag(lanes.left_top() + Vec2::splat(5.0), lanes.center_top() + Vec2::Y * 5.0);
    assert!((window.studio().playhead_s() - duration_s / 2.0).abs() < 0.02);
    window.drag(ruler.center(), ruler.center() + Vec2::X * ruler.width() / 4.0);
    let loop_s = window.studio().loop_s().unwrap();
    assert!((loop_s.start - 0.5 * duration_s).abs() < 0.02 && (loop_s.end - 0.75 * duration_s).abs() < 0.02);
    window.press(Modifiers::NONE, Key::Equals);
    let shown_s = window.state().view.timeline.0.clone();
    assert!((shown_s.end - shown_s.start - duration_s / 2.0).abs() < 1e-6);
}

#[test]
fn the_simulated_engine_shows_what_the_trim_corrects() {
    let mut window = Window::new();
    window.click("Simulated engine");
    window.type_into("Lead trim value", "142");
    window.click("Play line");
    window.wait_until(|studio| studio.clock().history().len() > 30);
    let sample = *window.studio().clock().history().back().unwrap();
    assert!((sample.raw_ms - 385.0).abs() < 25.0 && (sample.smoothed_ms - 200.0).abs() < 15.0, "{sample:?}");
}

#[test]
fn with_no_device_the_studio_says_so_and_plays_on() {
    let mut window = Window::new();
    window.click("Play line");
    window.send(mouthpiece::studio::SoundCommand::Report(DeviceEvent::Lost("it was unplugged".into())));
    window.wait_until(|studio| studio.playhead_s() > 0.2);
    window.settle();
    assert!(window.shows("No sound device"));
}
