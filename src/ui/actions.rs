//! What menus, buttons and keys can do, each described once.

use eframe::egui::{Button, Key, KeyboardShortcut, Modifiers, Ui};

use super::dialogs::Dialog;
use super::file_picker::Purpose;
use super::{View, Workspace};
use crate::engine::preset::Part;
use crate::jobs::render;
use crate::project::Theme;
use crate::studio::{Discarding, Studio};

const NONE: Modifiers = Modifiers::NONE;
const COMMAND: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const COMMAND_SHIFT: Modifiers = COMMAND.plus(SHIFT);
/// The arrow keys move by one frame at this rate.
const STEP_FPS: f64 = 60.0;

macro_rules! actions {
    ($($action:ident $label:literal $(($modifiers:expr, $key:ident))? $help:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action {
            $(#[doc = $help] $action,)*
        }

        impl Action {
            pub const ALL: &[Self] = &[$(Self::$action),*];

            pub fn label(self) -> &'static str {
                match self { $(Self::$action => $label,)* }
            }

            pub fn help(self) -> &'static str {
                match self { $(Self::$action => $help,)* }
            }

            pub fn shortcut(self) -> Option<KeyboardShortcut> {
                match self { $(Self::$action => None $(.or(Some(KeyboardShortcut::new($modifiers, Key::$key))))?,)* }
            }
        }
    };
}

actions! {
    Open "Open…" (COMMAND, O) "Open audio, a track, a face, a preset or curves",
    OpenTyped "Open by path…" (COMMAND, L) "Type or paste the path of a file to open",
    OpenTiles "Open a 2D character…" "Open a folder of mouth tiles and pose art",
    OpenDemo "Open the demo line" "Go back to the built-in line, which has all 15 visemes",
    Export "Export…" (COMMAND, E) "Write this line's track or its baked curves",
    Render "Render…" (COMMAND, M) "Render this line on the face, as a video, frames or a contact sheet",
    SavePreset "Save preset" (COMMAND, S) "Save the preset to its file",
    SavePresetAs "Save preset as…" (COMMAND_SHIFT, S) "Save the preset under a new name",
    RevertPreset "Revert preset" "Go back to the preset as it was last saved",
    SavePoses "Save pose table alone…" "Save only the poses, to open into another preset",
    SaveProfile "Save profile alone…" "Save only the composition profile, to open into another preset",
    Quit "Quit" (COMMAND, Q) "Close Mouthpiece",
    Undo "Undo" (COMMAND, Z) "Take back the last edit",
    Redo "Redo" (COMMAND_SHIFT, Z) "Make the undone edit again",
    PlayPause "Play or pause" (NONE, Space) "Play or pause the line",
    ToStart "Go to start" (NONE, Home) "Move the playhead to the start of the loop or the line",
    ToEnd "Go to end" (NONE, End) "Move the playhead to the end of the line",
    StepBack "Step back" (NONE, ArrowLeft) "Move the playhead one frame back, with sound",
    StepForward "Step forward" (NONE, ArrowRight) "Move the playhead one frame on, with sound",
    Loop "Loop" (COMMAND, R) "Repeat the range marked on the ruler, or the whole line",
    LoopIn "Start loop here" (NONE, OpenBracket) "Start the loop at the playhead",
    LoopOut "End loop here" (NONE, CloseBracket) "End the loop at the playhead",
    Compare "Compare A/B" (COMMAND, B) "Show another preset beside this one, at the same instant",
    ZoomIn "Zoom timeline in" (NONE, Equals) "Show less of the line",
    ZoomOut "Zoom timeline out" (NONE, Minus) "Show more of the line",
    ZoomToFit "Fit timeline" (NONE, Num0) "Show the whole line",
    SwitchTheme "Switch dark or light" "Change between the dark and the light theme",
    SoundDevice "Sound device and delay…" "Choose the output, and calibrate delay that it does not report",
    Stream "Stream the face…" "Send the face to Unreal, Blender or a VTuber app as it plays",
    Shortcuts "Keyboard shortcuts" (NONE, F1) "List the keys and pointer gestures",
}

impl Action {
    pub fn why_disabled(self, studio: &Studio) -> Option<&'static str> {
        match self {
            Self::Undo if studio.project.undo_label().is_none() => Some("There is nothing to undo"),
            Self::Redo if studio.project.redo_label().is_none() => Some("There is nothing to redo"),
            Self::RevertPreset if !studio.project.preset_is_modified() => {
                Some("The preset has no unsaved changes")
            }
            _ => None,
        }
    }

    pub fn run(self, studio: &mut Studio, view: &mut View) {
        let (now, duration_s) = (studio.now(), studio.duration_s());
        let player = &mut studio.sound.player;
        let (playhead_s, loop_s) = (player.position().audible_s, player.loop_s());
        match self {
            Self::Open => view.picker.browse(Purpose::Open, studio),
            Self::OpenTyped => view.picker.ask_for_path(Purpose::Open, studio),
            Self::OpenTiles => view.picker.browse(Purpose::OpenFolder, studio),
            Self::Render => view.dialog = Some(Dialog::Render(render::Options::new(render::Kind::Mp4))),
            Self::OpenDemo => studio.open_demo(),
            Self::Export => view.dialog = Some(Dialog::export()),
            Self::SavePreset => match studio.preset_path() {
                Some(path) => studio.save_preset(&path, Part::Whole),
                None => Self::SavePresetAs.run(studio, view),
            },
            Self::SavePresetAs => view.picker.browse(Purpose::Save(Part::Whole), studio),
            Self::RevertPreset => studio.revert_preset(),
            Self::SavePoses => view.picker.browse(Purpose::Save(Part::Poses), studio),
            Self::SaveProfile => view.picker.browse(Purpose::Save(Part::Profile), studio),
            Self::Quit => studio.ask_before(Discarding::Quit),
            Self::Undo => studio.project.undo(),
            Self::Redo => studio.project.redo(),
            Self::PlayPause if view.is_monitoring() && !player.is_playing() => {
                studio.watch.toggle_freeze(now)
            }
            Self::PlayPause => studio.toggle_play(),
            Self::ToStart => player.seek(loop_s.map_or(0.0, |span| span.start), now),
            Self::ToEnd => player.seek(duration_s, now),
            Self::StepBack => studio.go_to(((playhead_s * STEP_FPS).round() - 1.0) / STEP_FPS),
            Self::StepForward => studio.go_to(((playhead_s * STEP_FPS).round() + 1.0) / STEP_FPS),
            Self::Loop if loop_s.is_some() => {
                view.timeline.last_loop_s = loop_s;
                player.set_loop(None, now);
            }
            Self::Loop => player.set_loop(view.timeline.last_loop_s.take().or(Some(0.0..duration_s)), now),
            Self::LoopIn => player.set_loop(
                Some(
                    playhead_s
                        ..loop_s.map(|span| span.end).filter(|&end| end > playhead_s).unwrap_or(duration_s),
                ),
                now,
            ),
            Self::LoopOut => player.set_loop(
                Some(
                    loop_s.map(|span| span.start).filter(|&start| start < playhead_s).unwrap_or(0.0)
                        ..playhead_s,
                ),
                now,
            ),
            Self::Compare => studio.toggle_comparison(),
            Self::ZoomIn => view.timeline.zoom(2.0, playhead_s),
            Self::ZoomOut => view.timeline.zoom(0.5, playhead_s),
            Self::ZoomToFit => view.timeline.show(0.0..duration_s),
            Self::SwitchTheme => {
                studio.settings.theme =
                    if studio.settings.theme == Theme::Dark { Theme::Light } else { Theme::Dark }
            }
            Self::SoundDevice => {
                studio.sound.list_devices();
                view.dialog = Some(Dialog::SoundDevice);
            }
            Self::Stream => view.dialog = Some(Dialog::Stream),
            Self::Shortcuts => view.dialog = Some(Dialog::Shortcuts),
        }
    }

    /// Its help, with its key.
    pub fn tooltip(self, ui: &Ui) -> String {
        self.shortcut().map_or(self.help().into(), |keys| {
            format!("{} ({})", self.help(), ui.ctx().format_shortcut(&keys))
        })
    }

    pub fn menu_item_ui(self, ui: &mut Ui, studio: &mut Studio, view: &mut View) {
        let detail = match self {
            Self::Undo => studio.project.undo_label(),
            Self::Redo => studio.project.redo_label(),
            _ => None,
        };
        let label = detail.map_or(self.label().into(), |detail| format!("{} {detail}", self.label()));
        let keys = self.shortcut().map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
        self.button_ui(ui, Button::new(label).shortcut_text(keys), studio, view);
    }

    pub fn button_ui(self, ui: &mut Ui, button: Button, studio: &mut Studio, view: &mut View) {
        if super::widgets::button(ui, button, self.tooltip(ui), self.why_disabled(studio)) {
            self.run(studio, view);
        }
    }
}

pub(super) fn take_shortcuts(ui: &Ui, studio: &mut Studio, view: &mut View) {
    let typing = ui.ctx().text_edit_focused();
    let widget_has_arrows = ui.memory(|memory| memory.focused().is_some());
    let mut bound: Vec<_> =
        Action::ALL.iter().filter_map(|&action| Some((action, action.shortcut()?))).collect();
    bound.extend([
        (Action::Redo, KeyboardShortcut::new(COMMAND, Key::Y)),
        (Action::ZoomIn, KeyboardShortcut::new(NONE, Key::Plus)),
    ]);
    // A shortcut also matches with Shift added, so those that need it go first.
    bound.sort_by_key(|(_, keys)| !keys.modifiers.shift);
    for (action, keys) in bound {
        let belongs_to_widget = match keys.logical_key {
            Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown => widget_has_arrows,
            Key::Z | Key::Y => typing,
            _ => typing && !keys.modifiers.command,
        };
        if !belongs_to_widget
            && ui.input_mut(|input| input.consume_shortcut(&keys))
            && action.why_disabled(studio).is_none()
        {
            action.run(studio, view);
        }
    }
    for (workspace, key) in
        Workspace::ALL.into_iter().zip([Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6])
    {
        if ui.input_mut(|input| input.consume_key(COMMAND, key)) {
            view.workspace = workspace;
        }
    }
}
