//! Turning keys into actions, without taking them from a field or a focused control.

use eframe::egui::{Event, Key, KeyboardShortcut, Modifiers, Ui};

use super::{Action, View, Workspace, inspector};
use crate::studio::Studio;

/// Second keys, which the menus do not show.
const ALSO: [(Action, Modifiers, Key); 3] = [
    (Action::Redo, Modifiers::COMMAND, Key::Y),
    (Action::ZoomIn, Modifiers::NONE, Key::Plus),
    (Action::Delete, Modifiers::NONE, Key::Backspace),
];

pub(super) fn take_shortcuts(ui: &Ui, studio: &mut Studio, view: &mut View) {
    let (typing, has_focus) = (ui.ctx().text_edit_focused(), ui.memory(|memory| memory.focused().is_some()));
    let mut bound: Vec<_> =
        Action::ALL.iter().filter_map(|&action| Some((action, action.shortcut()?))).collect();
    bound.extend(ALSO.map(|(action, modifiers, key)| (action, KeyboardShortcut::new(modifiers, key))));
    // A shortcut also matches with Shift added, so those that need it go first.
    bound.sort_by_key(|(_, keys)| !keys.modifiers.shift);
    for (action, keys) in bound {
        let is_for_something_else = match keys.logical_key {
            Key::ArrowLeft | Key::ArrowRight | Key::Enter => has_focus || view.is_monitoring(),
            Key::Z | Key::Y | Key::C | Key::V => typing,
            Key::Space => typing,
            _ => !keys.modifiers.command && (typing || view.is_monitoring() && action != Action::Shortcuts),
        };
        if !is_for_something_else && was_pressed(ui, action, &keys) && action.why_disabled(studio).is_none() {
            action.run(studio, view);
            if action == Action::Copy {
                // The window reports a paste only while the system's clipboard holds text.
                ui.ctx().copy_text("Mouthpiece blocks".into());
            }
        }
    }
    if !typing && !view.is_monitoring() {
        inspector::take_retype_keys(ui, studio);
    }
    for (workspace, key) in
        Workspace::ALL.into_iter().zip([Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6])
    {
        if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, key)) {
            view.workspace = workspace;
        }
    }
}

/// Copy and paste arrive as events of their own.
fn was_pressed(ui: &Ui, action: Action, keys: &KeyboardShortcut) -> bool {
    let is_its_event = |event: &Event| {
        matches!((action, event), (Action::Copy, Event::Copy) | (Action::Paste, Event::Paste(_)))
    };
    ui.input_mut(|input| input.consume_shortcut(keys) || input.events.iter().any(is_its_event))
}
