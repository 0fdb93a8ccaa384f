//! Arranging the window, and finding commands.

use eframe::egui::{Key, Modifiers, Rect, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use mouthpiece::studio::{Command, Workspace};

use crate::window::Window;

fn small_window(folder: tempfile::TempDir) -> Window {
    Window::build(Harness::builder().with_size([1280.0, 720.0]), folder)
}

fn smallest_window() -> Window {
    Window::build(Harness::builder().with_size([960.0, 540.0]), tempfile::tempdir().unwrap())
}

fn tab(window: &Window, panel: &str) -> Rect {
    window.rect(&format!("{panel} panel"))
}

#[test]
fn the_clock_plot_and_the_weights_stay_where_sync_and_layers_are_the_work() {
    let mut window = small_window(tempfile::tempdir().unwrap());
    for workspace in Workspace::ALL {
        window.send(Command::Show(workspace));
        let keeps_meters = matches!(workspace, Workspace::Tune | Workspace::Compose | Workspace::Monitor);
        assert_eq!(window.shows("Clock panel"), keeps_meters, "{workspace:?}");
        assert!(window.shows("Weights panel") || !keeps_meters);
        assert!(window.shows("Face panel") && window.shows("Timeline panel"));
    }
}

#[test]
fn an_arrangement_belongs_to_its_workspace_and_outlasts_the_run_until_it_is_reset() {
    let mut window = small_window(tempfile::tempdir().unwrap());
    let usual = tab(&window, "Controls");
    window.drag(usual.center(), tab(&window, "Face").left_bottom() + vec2(10.0, 150.0));
    window.click("Hide Clock");
    assert!(tab(&window, "Controls").left() < tab(&window, "Face").left());

    let divider = tab(&window, "Timeline").left_top() + vec2(500.0, 0.0);
    window.drag(divider, divider - vec2(0.0, 100.0));
    assert!((tab(&window, "Timeline").top() - (divider.y - 100.0)).abs() < 3.0);
    let arranged = ["Controls", "Face", "Timeline"].map(|panel| tab(&window, panel));

    let mut window = small_window(window.crash());
    assert_eq!(["Controls", "Face", "Timeline"].map(|panel| tab(&window, panel)), arranged);
    assert!(!window.shows("Clock panel"));
    window.click("Compose");
    assert_eq!(tab(&window, "Controls"), usual);

    window.click("Tune");
    window.menu("View", "Reset layout");
    assert_eq!(tab(&window, "Controls"), usual);
    assert!(window.shows("Clock panel"));
}

#[test]
fn a_tab_dropped_on_another_shares_its_place() {
    let mut window = small_window(tempfile::tempdir().unwrap());
    window.drag(tab(&window, "Clock").center(), tab(&window, "Controls").center() + vec2(100.0, 0.0));
    assert_eq!(tab(&window, "Clock").top(), tab(&window, "Controls").top());
    assert!(window.shows("Simulated engine") && !window.shows("Intensity"));
    window.click("Controls panel");
    assert!(window.shows("Intensity"));
}

#[test]
fn a_panel_or_the_face_fills_the_window_and_gives_it_back() {
    let mut window = small_window(tempfile::tempdir().unwrap());
    window.click("Maximise Timeline");
    assert!(!window.shows("Face panel"));
    window.click("Restore Timeline");
    assert!(window.shows("Face panel"));

    window.press(Modifiers::NONE, Key::F11);
    assert!(!window.shows("Timeline panel") && !window.shows("Play line"));
    window.press(Modifiers::NONE, Key::Escape);
    assert!(window.shows("Timeline panel"));
}

#[test]
fn a_message_covers_no_panel() {
    let mut window = small_window(tempfile::tempdir().unwrap());
    let broken = window.file("broken.wav", "not sound");
    window.drop_files(&[&broken]);
    let message = window.studio().notices()[0].text.clone();
    assert!(window.rect(&message).top() > tab(&window, "Timeline").bottom() + 120.0);
}

#[test]
fn a_command_is_found_by_its_words() {
    let mut window = small_window(tempfile::tempdir().unwrap());
    for words in ["poses work", "show clock", "EXPORT"] {
        window.run_command(words);
    }
    assert_eq!(window.studio().workspace(), Workspace::Poses);
    assert!(window.shows("Clock panel"));
    assert!(window.shows("OPENTOONZ"));
}

#[test]
fn a_damaged_layout_file_is_named_and_the_usual_layout_is_used() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("config")).unwrap();
    std::fs::write(folder.path().join("config/layouts.json"), r#"{"Tune": {"tabs": 3}}"#).unwrap();
    let window = small_window(folder);
    assert!(window.shows("layouts.json") && window.shows("Clock panel"));
}

#[test]
fn an_explanation_has_a_tab_of_its_own_and_the_clock_comes_back() {
    let mut window = small_window(tempfile::tempdir().unwrap());
    window.click("Explain jawOpen");
    assert_eq!(tab(&window, "Explanation").top(), tab(&window, "Clock").top());
    assert!(window.shows("jawOpen = ") && !window.shows("CLOCK DRIFT"));
    window.click("Clock panel");
    assert!(window.shows("CLOCK DRIFT") && !window.shows("Explanation panel"));
}

#[test]
fn a_solo_strikes_out_the_other_layers_within_their_columns() {
    let mut window = smallest_window();
    window.send(Command::Show(Workspace::Compose));
    window.click("Solo Acting");
    let headings = [
        "lip sync layer is silenced",
        "emotion layer is silenced",
        "custom layer is silenced",
        "acting layer is shown",
    ];
    let places = headings.map(|heading| window.rect(&format!("The {heading}")));
    assert!(places.is_sorted_by(|a, b| a.right() < b.left()), "{places:?}");
}

#[test]
fn the_channels_can_be_reached_in_the_smallest_window() {
    let mut window = smallest_window();
    window.get_by_label("Explain jawOpen").scroll_to_me();
    window.run_steps(12);
    assert!(window.rect("Explain jawOpen").bottom() < tab(&window, "Timeline").top());
}

#[test]
fn a_long_menu_stays_below_its_button_in_the_smallest_window() {
    let mut window = smallest_window();
    window.click("File");
    assert!(window.get_by_label_contains("New project").rect().top() > window.rect("File").bottom());
    window.get_by_label_contains("Quit").scroll_to_me();
    window.run_steps(12);
    assert!(window.get_by_label_contains("Quit").rect().bottom() < 540.0);
}
