//! Turning keys into actions, without taking them from a field or a focused control.

use eframe::egui::{Event, Key, KeyboardShortcut, Modifiers, Ui};

use super::actions::RETYPE_KEYS;
use super::{Action, View};
use crate::studio::{Command, Studio, Workspace};
use crate::track::{TrackEdit, Viseme};

/// Second keys, which the menus do not show.
const ALSO: [(Action, Modifiers, Key); 3] = [
    (Action::Redo, Modifiers::COMMAND, Key::Y),
    (Action::ZoomIn, Modifiers::NONE, Key::Plus),
    (Action::Delete, Modifiers::NONE, Key::Backspace),
];

pub(super) const WORKSPACE_KEYS: [Key; Workspace::ALL.len()] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8];

pub(super) fn take_shortcuts(ui: &Ui, studio: &Studio, view: &mut View) {
    // Each step of a drag is made from the line as it was, and would undo any edit that came between.
    if studio.editor().is_dragging() {
        if ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Space)) {
            Action::PlayPause.run(studio, view);
        }
        return;
    }
    let typing = ui.ctx().text_edit_focused();
    if view.is_full_screen && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
        view.is_full_screen = false;
    }
    super::timeline::take_drawing_keys(ui, studio);
    let has_focus = ui.memory(|memory| memory.focused().is_some());
    let mut bound: Vec<_> =
        Action::ALL.iter().filter_map(|&action| Some((action, action.shortcut()?))).collect();
    bound.extend(ALSO.map(|(action, modifiers, key)| (action, KeyboardShortcut::new(modifiers, key))));
    // A shortcut also matches with Shift added, so those that need it go first.
    bound.sort_by_key(|(_, keys)| !keys.modifiers.shift);
    for (action, keys) in bound {
        let is_for_something_else = match keys.logical_key {
            Key::ArrowLeft | Key::ArrowRight | Key::Enter => has_focus || studio.is_monitoring(),
            Key::Z | Key::Y | Key::C | Key::V if keys.modifiers.command => typing,
            Key::Space => typing,
            Key::F1 | Key::F11 => false,
            _ => !keys.modifiers.command && (typing || studio.is_monitoring()),
        };
        if !is_for_something_else && was_pressed(ui, action, &keys) && action.why_disabled(studio).is_none() {
            action.run(studio, view);
            if action == Action::Copy {
                // The window reports a paste only while the system's clipboard holds text.
                ui.ctx().copy_text("Mouthpiece blocks".into());
            }
        }
    }
    if !typing && !studio.is_monitoring() && studio.selected_blocks().is_some() {
        for (viseme, key) in Viseme::ALL.into_iter().zip(RETYPE_KEYS) {
            if ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)) {
                studio.edit_blocks(|blocks| TrackEdit::Retype(blocks, viseme));
            }
        }
    }
    for (workspace, key) in Workspace::ALL.into_iter().zip(WORKSPACE_KEYS) {
        if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, key)) {
            studio.send(Command::Show(workspace));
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
