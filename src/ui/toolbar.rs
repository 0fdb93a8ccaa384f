//! The top bar: menus, transport, the preset, and the workspaces.

use eframe::egui::{
    Align, Button, Checkbox, KeyboardShortcut, Layout, MenuBar, Modifiers, RichText, ScrollArea,
    TextWrapMode, Ui,
};

use super::keyboard::WORKSPACE_KEYS;
use super::widgets::{self, Dropdown, Icon, icon_button};
use super::{Action, View, controls, theme};

use crate::studio::{Command, FileCommand, LayoutCommand, Panel, PlaybackCommand, Studio, Workspace};

const SPEEDS: [f64; 5] = [1.0, 0.75, 0.5, 0.25, 0.1];

/// With less room than this, the workspaces are a menu.
const WORKSPACE_TABS_PT: f32 = 440.0;
/// The height of the bar and of a menu's frame.
const AROUND_A_MENU_PT: f32 = 56.0;

/// Each menu's groups of items.
const MENUS: &[(&str, &[&[Action]])] = {
    use Action::*;
    &[
        (
            "File",
            &[
                &[NewProject, Open, OpenTiles, OpenTyped, OpenDemo],
                &[ImportScript, TakeRetakes],
                &[Save, SaveProjectAs],
                &[SavePreset, SavePresetAs, RevertPreset, FitPreset, SavePoses, SaveProfile],
                &[Export, Render, SaveReport],
                &[Quit],
            ],
        ),
        (
            "Edit",
            &[
                &[Undo, Redo],
                &[Copy, Paste, Split, Merge, Delete, NudgeEarlier, NudgeLater],
                &[SelectPrevious, SelectNext, NextProblem, PreviousProblem],
                &[Reanalyse, AnimateByLoudness, Review, Unmark, AddEmotion, AddKey],
            ],
        ),
        (
            "Play",
            &[
                &[PlayPause, PlaySelection, ToStart, ToEnd, StepBack, StepForward],
                &[Loop, LoopIn, LoopOut],
                &[Microphone, Record],
                &[SoundDevice, Stream],
            ],
        ),
        (
            "View",
            &[
                &[ZoomIn, ZoomOut, ZoomToFit, Spectrogram],
                &[Compare, FullScreenFace],
                &[ResetLayout, SwitchTheme],
            ],
        ),
        ("Help", &[&[FindCommand, Shortcuts]]),
    ]
};

pub(super) fn ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let style = ui.style().clone();
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 6.0;
        for (name, groups) in MENUS {
            widgets::menu_button(ui, name, &mut |ui| {
                // A higher menu would be pushed over its own button, and lose its last items.
                let tallest = ui.ctx().content_rect().height() - AROUND_A_MENU_PT;
                ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
                let scrolling = ScrollArea::vertical().max_height(tallest).min_scrolled_height(tallest);
                scrolling.show(ui, |ui| menu_ui(ui, groups, studio, view));
            });
        }
        ui.set_style(style);
        ui.add_space(4.0);
        ui.separator();
        transport_ui(ui, studio, view);
        ui.separator();
        preset_ui(ui, studio, view);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| workspaces_ui(ui, studio));
    });
}

fn menu_ui(ui: &mut Ui, groups: &[&[Action]], studio: &Studio, view: &mut View) {
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        if group.contains(&Action::ResetLayout) {
            widgets::menu_button(ui, "Panels", &mut |ui| panels_ui(ui, studio));
        }
        for action in *group {
            action.menu_item_ui(ui, studio, view);
        }
        if group.contains(&Action::AddKey) {
            widgets::menu_button(ui, "Acting", &mut |ui| controls::acting_items_ui(ui, studio, view));
        }
        if group.contains(&Action::Open) {
            widgets::menu_button(ui, "Recent files", &mut |ui| recent_files_ui(ui, studio));
        }
    }
}

fn panels_ui(ui: &mut Ui, studio: &Studio) {
    for panel in Panel::ALL {
        let mut is_shown = studio.shows_panel(panel);
        let why_idle = studio.why_panel_is_idle(panel);
        let checkbox = ui.add_enabled(why_idle.is_none(), Checkbox::new(&mut is_shown, panel.name()));
        let checkbox = checkbox.on_hover_text("Whether this workspace has the panel");
        if checkbox.on_disabled_hover_text(why_idle.unwrap_or_default()).changed() {
            studio.send(if is_shown { LayoutCommand::Show(panel) } else { LayoutCommand::Hide(panel) });
        }
    }
}

fn recent_files_ui(ui: &mut Ui, studio: &Studio) {
    if studio.settings().recent_files.is_empty() {
        ui.weak("None yet");
    }
    for path in studio.settings().recent_files.clone().into_iter().map(std::path::PathBuf::from) {
        if widgets::text_button(
            ui,
            &path.file_name().unwrap_or_default().to_string_lossy(),
            &path.to_string_lossy(),
        ) {
            studio.send(FileCommand::Open(vec![path]));
        }
    }
}

fn transport_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let (play_icon, play_name) =
        if studio.is_playing() { (Icon::Pause, "Pause line") } else { (Icon::Play, "Play line") };
    let buttons = [
        (Action::ToStart, Icon::ToStart, Action::ToStart.label(), false),
        (Action::PlayPause, play_icon, play_name, studio.is_playing()),
        (Action::Loop, Icon::Loop, Action::Loop.label(), studio.loop_s().is_some()),
        (Action::Microphone, Icon::Microphone, Action::Microphone.label(), studio.microphone().is_some()),
        (Action::Record, Icon::Record, Action::Record.label(), studio.is_recording()),
    ];
    for (action, icon, name, selected) in buttons {
        if icon_button(ui, icon, name, selected).on_hover_text(action.tooltip(ui)).clicked() {
            action.run(studio, view);
        }
    }

    let time = RichText::new(widgets::clock_text(studio.playhead_s(), 3)).monospace().size(14.0);
    ui.label(time)
        .on_hover_text(format!("The playhead, in a line of {}", widgets::clock_text(studio.duration_s(), 3)));
    let name = |speed: f64| format!("{speed}×");
    let help = "Playback speed. The pitch stays as it is.";
    let menu = Dropdown { name: "Speed", help, current: &name(studio.speed()), width_pt: 72.0 };
    if let Some(speed) = menu.choose(ui, SPEEDS.map(|speed| (name(speed), speed))) {
        studio.send(PlaybackCommand::SetSpeed(speed));
    }
}

fn preset_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let current = studio.preset_origin().clone();
    if let Some(origin) = controls::preset_menu_ui(ui, "Preset", &current.name(), Some(&current), studio) {
        studio.send(FileCommand::ChoosePreset(origin));
    }
    let compare = Button::new("A|B").selected(studio.preview().comparison().is_some());
    Action::Compare.button_ui(ui, compare, studio, view);
    if studio.preset_is_modified() {
        let unsaved = Button::new(RichText::new("• preset unsaved").color(theme::colors(ui).warning))
            .frame_when_inactive(false);
        Action::SavePreset.button_ui(ui, unsaved, studio, view);
    }
}

fn workspaces_ui(ui: &mut Ui, studio: &Studio) {
    let choice_ui = |ui: &mut Ui, (workspace, key): (Workspace, _)| {
        let keys = ui.ctx().format_shortcut(&KeyboardShortcut::new(Modifiers::COMMAND, key));
        let tab = ui.selectable_label(studio.workspace() == workspace, workspace.name());
        if tab.on_hover_text(format!("{} ({keys})", workspace.purpose())).clicked() {
            studio.send(Command::Show(workspace));
        }
    };
    let choices = Workspace::ALL.into_iter().zip(WORKSPACE_KEYS);
    if ui.available_width() >= WORKSPACE_TABS_PT {
        ui.spacing_mut().item_spacing.x = 2.0;
        for choice in choices.rev() {
            choice_ui(ui, choice);
        }
        return;
    }
    let help = "What the window is arranged for";
    Dropdown { name: "Workspace", help, current: studio.workspace().name(), width_pt: 100.0 }.ui(
        ui,
        &mut |ui| {
            for choice in choices.clone() {
                choice_ui(ui, choice);
            }
        },
    );
}
