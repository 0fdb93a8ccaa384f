//! How dialogs sit in the window, and how they are left.

use eframe::egui::{Key, Modifiers, Rect, pos2, vec2};
use egui_kittest::Harness;
use mouthpiece::formats::EXPORTERS;

use crate::window::Window;

#[test]
fn nothing_moves_in_the_export_dialog_when_another_format_is_chosen() {
    let mut window = Window::new();
    window.press(Modifiers::COMMAND, Key::E);
    let places = |window: &Window| ["UNITY", "Cartoon timing", "Export…"].map(|label| window.rect(label));
    let first = places(&window);
    for exporter in EXPORTERS {
        window.click(exporter.title);
        assert_eq!(places(&window), first, "{}", exporter.name);
        for option in ["First frame value", "Full weight value"] {
            assert!(!window.shows(option) || window.rect(option).bottom() < window.rect(HINT).top());
        }
    }
}

const HINT: &str =
    "Curves are baked with this preset and these layers. Solo, mute and the clock never reach an export.";

#[test]
fn a_click_outside_leaves_choices_open_but_closes_the_search() {
    let mut window = Window::new();
    let outside = pos2(5.0, 1600.0);
    for (key, text, stays) in
        [(Key::E, "OPENTOONZ", true), (Key::L, "Open files", true), (Key::K, "New project", false)]
    {
        window.press(Modifiers::COMMAND, key);
        assert!(window.shows(text));
        window.click_at(outside);
        assert_eq!(window.shows(text), stays, "{text}");
        window.press(Modifiers::NONE, Key::Escape);
        assert!(!window.shows(text));
    }
}

#[test]
fn the_buttons_of_a_dialog_are_in_the_smallest_window() {
    let screen = Rect::from_min_size(pos2(0.0, 0.0), vec2(960.0, 540.0));
    let mut window = Window::build(Harness::builder().with_size(screen.size()), tempfile::tempdir().unwrap());
    for (key, button) in [(Key::E, "Export…"), (Key::M, "Render…"), (Key::F1, "Close")] {
        window.press(if key == Key::F1 { Modifiers::NONE } else { Modifiers::COMMAND }, key);
        assert!(screen.shrink(16.0).contains_rect(window.rect(button)), "{button}");
        window.press(Modifiers::NONE, Key::Escape);
    }
}
