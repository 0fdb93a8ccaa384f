//! What menus, buttons and keys can do, each described once.

use eframe::egui::{Button, Context, Key, KeyboardShortcut, Modifiers, Ui};

use super::View;
use super::dialogs::Search;
use super::file_picker::Purpose;
use super::view::Dialog;
use crate::engine::preset::Part;
use crate::engine::{Expression, ItemKind};
use crate::jobs::health::Condition;
use crate::jobs::render;
use crate::project::{Method, Theme};
use crate::studio::{
    ActingCommand, KeyCommand, LayoutCommand, MicrophoneCommand, PreviewCommand, SoundCommand, Studio,
    TimeWindow,
};
use crate::studio::{Command, EditorCommand, FileCommand, LineCommand, MonitorCommand, PlaybackCommand};
use crate::studio::{ExportRequest, Workspace};
use crate::track::{TrackEdit, Viseme};

const NONE: Modifiers = Modifiers::NONE;
const COMMAND: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const COMMAND_SHIFT: Modifiers = COMMAND.plus(SHIFT);

/// The key that retypes the selection as each viseme.
pub(super) const RETYPE_KEYS: [Key; Viseme::COUNT] = {
    use Key::*;
    [X, P, F, T, D, K, C, S, N, R, A, E, I, O, U]
};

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

            pub(crate) fn shortcut(self) -> Option<KeyboardShortcut> {
                match self { $(Self::$action => None $(.or(Some(KeyboardShortcut::new($modifiers, Key::$key))))?,)* }
            }
        }
    };
}

actions! {
    NewProject "New project" (COMMAND, N) "Start again, with the demo line and the default preset",
    Open "Open…" (COMMAND, O) "Open audio, a track, a face, a preset or curves",
    OpenTyped "Open by path…" (COMMAND, L) "Type or paste the path of a file to open",
    OpenTiles "Open a 2D character…" "Open a folder of mouth tiles and pose art",
    ImportScript "Import a script…" "Open the writers' CSV or XLSX, with a row for each line",
    TakeRetakes "Take in retakes…" "Choose a folder of new recordings, named as the old ones or after their lines' ids",
    SaveReport "Save a report of problems…" "List what is wrong in every line, as CSV, or as JSON if the name ends so",
    OpenDemo "Open the demo line" "Go back to the built-in line, which has all 15 visemes",
    Export "Export…" (COMMAND, E) "Write this line or all lines, as a track or as baked curves",
    Render "Render…" (COMMAND, M) "Render this line on the face, as a video, frames or a contact sheet",
    Save "Save" (COMMAND, S) "Save the project or, if there is no work in it, the preset",
    SaveProject "Save project" "Save the lines, their tracks, the face and the preset in one file",
    SaveProjectAs "Save project as…" "Save the project under a new name",
    SavePreset "Save preset" "Save the preset to its file",
    SavePresetAs "Save preset as…" (COMMAND_SHIFT, S) "Save the preset under a new name",
    RevertPreset "Revert preset" "Go back to the preset as it was last saved",
    FitPreset "Fit to a performance…" "Make the preset move like an actor, from a recording and its facial capture",
    SavePoses "Save pose table alone…" "Save only the poses, to open into another preset",
    SaveProfile "Save profile alone…" "Save only the composition profile, to open into another preset",
    Quit "Quit" (COMMAND, Q) "Close Mouthpiece",
    Undo "Undo" (COMMAND, Z) "Take back the last edit",
    Redo "Redo" (COMMAND_SHIFT, Z) "Make the undone edit again",
    Copy "Copy" (COMMAND, C) "Copy the selected blocks, keys, cue, blink, glance or accent",
    Paste "Paste" (COMMAND, V) "Put what was copied at the playhead",
    Split "Split at the playhead" (NONE, B) "Cut the block at the playhead in two",
    Merge "Merge" (NONE, M) "Join the selected blocks, one block with the next, or the selected keys into one curve",
    Delete "Delete" (NONE, Delete) "Turn the selected blocks into a rest, or remove whatever else is selected",
    NudgeEarlier "Nudge earlier" (SHIFT, ArrowLeft) "Move the selection 5 ms earlier, or a frame when snapping",
    NudgeLater "Nudge later" (SHIFT, ArrowRight) "Move the selection 5 ms later, or a frame when snapping",
    SelectPrevious "Select previous block" (NONE, Comma) "Select the block, key, blink, glance or accent before",
    SelectNext "Select next block" (NONE, Period) "Select the block, key, blink, glance or accent after",
    NextProblem "Next problem" (NONE, J) "Go to the next lost closure, too-short shape or doubtful stretch",
    PreviousProblem "Previous problem" (SHIFT, J) "Go to the problem before",
    Analyse "Analyse the line" "Recognise the speech, and align the transcript if there is one",
    AnalyseByLoudness "Analyse the line by loudness" "Five shapes from loudness alone; suits any sound",
    ReanalyseRetake "Reanalyse the retake" "Make a track from the new recording; blocks that were edited by hand, and cues, stay",
    AcceptRetake "Accept the track for the retake" "The track fits the new recording as it is",
    AutoSync "Auto-sync the line" "Measure how early or late the track is against the audio, and whether it drifts",
    Reanalyse "Reanalyse selection" "Recognise the selected stretch again; hand edits stay",
    AnimateByLoudness "Animate by loudness" "Open the mouth with the sound in the selected stretch, for a cry or a hum",
    Review "Mark as reviewed" (NONE, V) "Say that the selected blocks are right, which settles doubts about them",
    Unmark "Clear edit marks" "Let reanalysis replace the selected blocks, and bring their doubts back",
    AddEmotion "Add emotion" (NONE, G) "Put an expression over the selection, or at the playhead",
    AddKey "Add hand key" (NONE, H) "Key the timeline's curve over the selected blocks, or at the playhead",
    AddBlink "Add blink" (NONE, W) "Blink in the middle of the selection, or at the playhead",
    AddGlance "Add glance" (NONE, L) "Look away during the selection, or at the playhead",
    AddAccent "Add accent" (NONE, Y) "Nod and lift the brows in the middle of the selection, or at the playhead",
    NoBlinks "No blinks here" (SHIFT, W) "Keep the eyes open during the selection, in every take",
    NoGlances "No glances here" (SHIFT, L) "Keep the eyes on the listener during the selection, in every take",
    NoAccents "No accents here" (SHIFT, Y) "Have no nod or brow lift during the selection, in every take",
    AnotherTake "Another take" (COMMAND, T) "Generate other blinks, glances and accents for this line; hand work stays",
    PlaySelection "Play selection" (NONE, Enter) "Play what is selected once",
    Spectrogram "Spectrogram" "Show the sound as frequencies, or as a waveform again",
    PlayPause "Play or pause" (NONE, Space) "Play or pause the line",
    ToStart "Go to start" (NONE, Home) "Move the playhead to the start of the loop or the line",
    ToEnd "Go to end" (NONE, End) "Move the playhead to the end of the line",
    StepBack "Step back" (NONE, ArrowLeft) "Move the playhead one frame back, with sound",
    StepForward "Step forward" (NONE, ArrowRight) "Move the playhead one frame on, with sound",
    Loop "Loop" (COMMAND, R) "Repeat the selected word or blocks, the range marked on the ruler, or the whole line",
    LoopIn "Start loop here" (NONE, OpenBracket) "Start the loop at the playhead",
    LoopOut "End loop here" (NONE, CloseBracket) "End the loop at the playhead",
    Microphone "Microphone" (COMMAND, I) "Let the face follow the microphone, or close it again",
    Record "Record" (COMMAND_SHIFT, I) "Record a new line from the microphone, or end the recording",
    Compare "Compare A/B" (COMMAND, B) "Show another preset beside this one, at the same instant",
    ZoomIn "Zoom timeline in" (NONE, Equals) "Show less of the line",
    ZoomOut "Zoom timeline out" (NONE, Minus) "Show more of the line",
    ZoomToFit "Fit timeline" (NONE, Num0) "Show the whole line",
    FullScreenFace "Full-screen face" (NONE, F11) "Fill the screen with the face; Esc comes back",
    ResetLayout "Reset layout" "Put this workspace's panels back where they began",
    SwitchTheme "Switch dark or light" "Change between the dark and the light theme",
    SoundDevice "Sound device and delay…" "Choose the output, and calibrate delay that it does not report",
    Stream "Stream the face…" "Send the face to Unreal, Blender or a VTuber app as it plays",
    FindCommand "Find a command…" (COMMAND, K) "Search the commands, workspaces, panels and recent files",
    Shortcuts "Keyboard shortcuts" (NONE, F1) "List the keys and pointer gestures",
}

impl Action {
    /// What a right click on a block offers.
    pub(super) const BLOCK_MENU: &[Self] = &[
        Self::Split,
        Self::Merge,
        Self::Delete,
        Self::Copy,
        Self::Paste,
        Self::Reanalyse,
        Self::AnimateByLoudness,
        Self::Review,
        Self::Unmark,
    ];

    pub(super) fn adding(kind: ItemKind) -> Self {
        [Self::AddBlink, Self::AddGlance, Self::AddAccent][kind as usize]
    }

    pub(super) fn clearing(kind: ItemKind) -> Self {
        [Self::NoBlinks, Self::NoGlances, Self::NoAccents][kind as usize]
    }

    pub(super) fn why_disabled(self, studio: &Studio) -> Option<&'static str> {
        match self {
            Self::Delete | Self::PlaySelection | Self::NudgeEarlier | Self::NudgeLater
                if studio.has_selected_item() =>
            {
                None
            }
            Self::Copy if studio.can_copy_selection() => None,
            Self::Merge if studio.has_selected_keys() => None,
            Self::AddBlink => studio.why_lane_is_off(ItemKind::Blink),
            Self::AddGlance => studio.why_lane_is_off(ItemKind::Glance),
            Self::AddAccent => studio.why_lane_is_off(ItemKind::Accent),
            Self::NoBlinks | Self::NoGlances | Self::NoAccents if studio.selected_stretch_s().is_none() => {
                Some("Select words, or drag over a stretch of the lane first")
            }
            Self::NoBlinks | Self::NoGlances | Self::NoAccents | Self::AnotherTake => studio.why_unacted(),
            Self::Copy
            | Self::Merge
            | Self::Delete
            | Self::NudgeEarlier
            | Self::NudgeLater
            | Self::Reanalyse
            | Self::AnimateByLoudness
            | Self::Review
            | Self::Unmark
            | Self::PlaySelection
                if studio.selected_blocks().is_none() =>
            {
                Some("Select a block or a word on the timeline first")
            }
            Self::ReanalyseRetake | Self::AcceptRetake
                if studio.recording_condition(studio.line()) != Condition::Retake =>
            {
                Some("This line's recording has not changed")
            }
            Self::AutoSync if studio.line().track.events().is_empty() => Some("This line has no track"),
            Self::Analyse
            | Self::AnalyseByLoudness
            | Self::ReanalyseRetake
            | Self::AutoSync
            | Self::Reanalyse
            | Self::AnimateByLoudness
                if studio.audio().is_none() =>
            {
                Some("This line has no audio")
            }
            Self::Compare if studio.microphone().is_some() => Some("Close the microphone first"),
            Self::Paste if !studio.editor().has_copied() => Some("Nothing has been copied"),
            Self::Undo if studio.project().undo_label().is_none() => Some("There is nothing to undo"),
            Self::Redo if studio.project().redo_label().is_none() => Some("There is nothing to redo"),
            Self::RevertPreset if !studio.preset_is_modified() => Some("The preset has no unsaved changes"),
            _ => None,
        }
    }

    pub(super) fn run(self, studio: &Studio, view: &mut View) {
        let project = studio.project();
        match self {
            Self::NewProject => studio.send(FileCommand::NewProject),
            Self::Open => view.picker.browse(Purpose::Open, studio),
            Self::OpenTyped => view.picker.ask_for_path(Purpose::Open, studio),
            Self::OpenTiles => view.picker.browse(Purpose::OpenFolder, studio),
            Self::ImportScript => view.picker.browse(Purpose::OpenScript, studio),
            Self::TakeRetakes => view.picker.browse(Purpose::Retakes, studio),
            Self::SaveReport => view.picker.browse(Purpose::Report, studio),
            Self::OpenDemo => studio.send(FileCommand::OpenDemoLine),
            Self::Export => {
                let all_lines = view.last_export.all_lines || studio.workspace() == Workspace::Script;
                view.dialog = Some(Dialog::Export(ExportRequest { all_lines, ..view.last_export }));
            }
            Self::Render => view.dialog = Some(Dialog::Render(render::Options::new(render::Kind::Mp4))),
            Self::Save if project.path().is_none() && !project.needs_a_project_file() => {
                Self::SavePreset.run(studio, view)
            }
            Self::Save | Self::SaveProject => match project.path() {
                Some(path) => studio.send(FileCommand::SaveProject(path.to_owned())),
                None => Self::SaveProjectAs.run(studio, view),
            },
            Self::SaveProjectAs => view.picker.browse(Purpose::SaveProject, studio),
            Self::SavePreset => match studio.preset_origin().path() {
                Some(path) => studio.send(FileCommand::SavePreset(Part::Whole, path.to_owned())),
                None => Self::SavePresetAs.run(studio, view),
            },
            Self::SavePresetAs => view.picker.browse(Purpose::Save(Part::Whole), studio),
            Self::RevertPreset => studio.send(FileCommand::RevertPreset),
            Self::FitPreset => view.dialog = Some(Dialog::Fit { is_close_up: false }),
            Self::SavePoses => view.picker.browse(Purpose::Save(Part::Poses), studio),
            Self::SaveProfile => view.picker.browse(Purpose::Save(Part::Profile), studio),
            Self::Quit => studio.send(Command::Quit),

            Self::Undo => studio.send(Command::Undo),
            Self::Redo => studio.send(Command::Redo),
            Self::Copy => studio.send(EditorCommand::Copy),
            Self::Paste => studio.send(EditorCommand::Paste),
            Self::Split => studio.send(EditorCommand::Split),
            Self::Merge => studio.send(EditorCommand::Merge),
            Self::Delete => studio.send(EditorCommand::Delete),
            Self::NudgeEarlier => studio.send(EditorCommand::Nudge { later: false }),
            Self::NudgeLater => studio.send(EditorCommand::Nudge { later: true }),
            Self::SelectPrevious => studio.send(EditorCommand::SelectNeighbour { forward: false }),
            Self::SelectNext => studio.send(EditorCommand::SelectNeighbour { forward: true }),
            Self::PreviousProblem => studio.send(EditorCommand::JumpToProblem { forward: false }),
            Self::NextProblem => studio.send(EditorCommand::JumpToProblem { forward: true }),
            Self::Analyse => studio.send(LineCommand::Analyse(Method::Neural)),
            Self::AnalyseByLoudness => studio.send(LineCommand::Analyse(Method::Loudness)),
            Self::ReanalyseRetake => {
                studio.send(LineCommand::Analyse(studio.line().origin.method.unwrap_or_default()))
            }
            Self::AcceptRetake => studio.send(LineCommand::AcceptRetake),
            Self::AutoSync => studio.send(LineCommand::MeasureSync),
            Self::Reanalyse => studio.send(LineCommand::ReanalyseSelection),
            Self::AnimateByLoudness => studio.send(LineCommand::AnimateSelection),
            Self::Review => studio.edit_blocks(TrackEdit::Review),
            Self::Unmark => studio.edit_blocks(TrackEdit::Unmark),
            Self::AddEmotion => studio.send(EditorCommand::AddEmotion(Expression::Happy, None)),
            Self::AddKey => studio.send(KeyCommand::AddAtSelection),
            Self::AddBlink => studio.send(ActingCommand::Add(ItemKind::Blink, None)),
            Self::AddGlance => studio.send(ActingCommand::Add(ItemKind::Glance, None)),
            Self::AddAccent => studio.send(ActingCommand::Add(ItemKind::Accent, None)),
            Self::NoBlinks => studio.send(ActingCommand::Clear(ItemKind::Blink)),
            Self::NoGlances => studio.send(ActingCommand::Clear(ItemKind::Glance)),
            Self::NoAccents => studio.send(ActingCommand::Clear(ItemKind::Accent)),
            Self::AnotherTake => studio.send(ActingCommand::AnotherTake),

            Self::PlaySelection => studio.send(EditorCommand::PlaySelection),
            Self::PlayPause if studio.is_monitoring() && !studio.is_playing() => {
                studio.send(MonitorCommand::ToggleFreeze)
            }
            Self::PlayPause => studio.send(PlaybackCommand::PlayOrPause),
            Self::ToStart => studio.send(PlaybackCommand::ToStart),
            Self::ToEnd => studio.send(PlaybackCommand::ToEnd),
            Self::StepBack => studio.send(PlaybackCommand::StepFrames(-1)),
            Self::StepForward => studio.send(PlaybackCommand::StepFrames(1)),
            Self::Loop => studio.send(PlaybackCommand::ToggleLoop),
            Self::LoopIn => studio.send(PlaybackCommand::StartLoopHere),
            Self::LoopOut => studio.send(PlaybackCommand::EndLoopHere),
            Self::Microphone if studio.microphone().is_some() => studio.send(MicrophoneCommand::Close),
            Self::Microphone => studio.send(MicrophoneCommand::Open),
            Self::Record if studio.is_recording() => studio.send(MicrophoneCommand::Close),
            Self::Record => studio.send(MicrophoneCommand::Record),
            Self::SoundDevice => {
                studio.send(SoundCommand::ListDevices);
                view.dialog = Some(Dialog::SoundDevice);
            }
            Self::Stream => view.dialog = Some(Dialog::Stream),

            Self::Compare => studio.send(PreviewCommand::ToggleComparison),
            Self::Spectrogram => view.shows_spectrogram = !view.shows_spectrogram,
            Self::ZoomIn => view.timeline.zoom(2.0, studio.playhead_s()),
            Self::ZoomOut => view.timeline.zoom(0.5, studio.playhead_s()),
            Self::ZoomToFit => view.timeline = TimeWindow(0.0..studio.duration_s()),
            Self::SwitchTheme => studio.send(Command::SetTheme(match studio.settings().theme {
                Theme::Dark => Theme::Light,
                Theme::Light => Theme::Dark,
            })),
            Self::FullScreenFace => view.is_full_screen = !view.is_full_screen,
            Self::ResetLayout => studio.send(LayoutCommand::Reset),
            Self::FindCommand => view.dialog = Some(Dialog::Search(Search::default())),
            Self::Shortcuts => view.dialog = Some(Dialog::Shortcuts),
        }
    }

    /// Its shortcut in words, but with `[` for what egui calls "OpenBracket".
    pub fn keys(self, context: &Context) -> Option<String> {
        let shortcut = self.shortcut()?;
        let text = context.format_shortcut(&shortcut);
        let key = shortcut.logical_key;
        let is_arrow = matches!(key, Key::ArrowLeft | Key::ArrowRight);
        Some(if is_arrow { text } else { text.replace(key.name(), key.symbol_or_name()) })
    }

    /// Its help, with its key.
    pub(super) fn tooltip(self, ui: &Ui) -> String {
        self.keys(ui.ctx()).map_or(self.help().into(), |keys| format!("{} ({keys})", self.help()))
    }

    pub(super) fn menu_item_ui(self, ui: &mut Ui, studio: &Studio, view: &mut View) {
        let detail = match self {
            Self::Undo => studio.project().undo_label(),
            Self::Redo => studio.project().redo_label(),
            _ => None,
        };
        let label = detail.map_or(self.label().into(), |detail| format!("{} {detail}", self.label()));
        let keys = self.keys(ui.ctx()).unwrap_or_default();
        self.button_ui(ui, Button::new(label).shortcut_text(keys), studio, view);
    }

    pub(super) fn button_ui(self, ui: &mut Ui, button: Button, studio: &Studio, view: &mut View) {
        if super::widgets::button(ui, button, self.tooltip(ui), self.why_disabled(studio)) {
            self.run(studio, view);
        }
    }
}
