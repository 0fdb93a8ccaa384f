//! The list of keys and gestures.

use eframe::egui::{Grid, Key, KeyboardShortcut, Modifiers, RichText, ScrollArea, Ui};

use crate::ui::{Action, widgets};

const GESTURES: &[(&str, &str)] = &[
    ("Tab, then arrows", "Move to a control, and adjust it"),
    ("P F T D K C S N R A E I O U X", "Retype the selection; U is ou, and X is rest"),
    ("1 to 9", "Set a 2D character's drawing on this frame; Delete clears it"),
    ("Drag the waveform", "Scrub, with sound"),
    ("Drag the ruler", "Mark a range to loop; double-click clears it"),
    ("Wheel on the timeline", "Zoom about the pointer"),
    ("Shift+wheel, middle drag", "Pan the timeline"),
];

pub(super) fn ui(ui: &mut Ui) {
    ui.set_width(700.0);
    ui.heading("Keyboard shortcuts");
    let keys = Action::ALL.iter().filter_map(|action| Some((action.keys(ui.ctx())?, action.help())));
    let mut rows = Vec::from_iter(keys);
    let first_workspace = ui.ctx().format_shortcut(&KeyboardShortcut::new(Modifiers::COMMAND, Key::Num1));
    rows.push((format!("{first_workspace}, 2, …"), "Switch workspace"));
    rows.extend(GESTURES.iter().map(|&(gesture, help)| (gesture.to_owned(), help)));
    ScrollArea::vertical()
        .max_height(ui.ctx().content_rect().height() - 180.0)
        .auto_shrink([false, true])
        .show(ui, |ui| {
            Grid::new("shortcuts").spacing([24.0, 0.0]).show(ui, |ui| {
                for (keys, help) in rows {
                    ui.label(RichText::new(keys).monospace());
                    ui.label(RichText::new(help).weak());
                    ui.end_row();
                }
            });
        });
    widgets::close_ui(ui);
}
