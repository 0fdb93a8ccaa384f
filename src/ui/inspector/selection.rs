//! The controls for whatever is selected on the timeline.

use eframe::egui::{Button, RichText, Ui, vec2};

use crate::engine::EmotionCue;
use crate::face::Face;

use crate::studio::{EditorCommand, Selection, Studio, Workspace};
use crate::track::{TrackEdit, Viseme};
use crate::ui::actions::RETYPE_KEYS;
use crate::ui::widgets::{self, Dropdown, NumberRow, fields_where_ui};
use crate::ui::{Action, View, controls, theme};

pub(super) fn ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    if let Some(problem) = &studio.editor().problem {
        widgets::warning(ui, problem.kind.describe());
    }
    let cues = &studio.line().inputs.cues;
    match studio.editor().selection {
        _ if let Some(item) = studio.selected_acting_item() => super::acting::item_ui(ui, item, studio),
        Selection::ActingSpan(kind, _) => super::acting::span_ui(ui, kind, studio, view),
        Selection::Take(layer) if let Some(take) = studio.take_on(layer) => {
            widgets::hint(ui, format!("{}, on the {} layer", take.name, layer.name().to_lowercase()));
            super::takes::ui(ui, layer, studio);
        }
        Selection::Emotion(index) if index < cues.emotions.len() => emotion_ui(ui, index, studio),
        Selection::Pose(index) if index < cues.poses.len() => pose_ui(ui, index, studio),
        _ if studio.has_selected_keys() => super::keys::ui(ui, studio, view),
        _ if studio.selected_blocks().is_some() && studio.workspace() == Workspace::Act => {
            stretch_ui(ui, studio)
        }
        _ if studio.selected_blocks().is_some() => blocks_ui(ui, studio),
        _ if studio.workspace() == Workspace::Act => {
            widgets::hint(ui, "Click a word, a blink, a glance or an accent, or drag the curve.")
        }
        _ => widgets::hint(ui, "Click a block or a word, or drag a boundary."),
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for &(action, label) in buttons(studio) {
            action.button_ui(ui, Button::new(label), studio, view);
        }
    });
    let mut ripple = studio.editor().ripple;
    let mut snap = studio.editor().snap;
    ui.horizontal(|ui| {
        if ui
            .checkbox(&mut ripple, "Ripple")
            .on_hover_text("Moving a boundary takes all that follows along, with its keys, cues and acting")
            .changed()
        {
            studio.send(EditorCommand::SetRipple(ripple));
        }
        if ui
            .checkbox(&mut snap, "Snap to frames")
            .on_hover_text("Boundaries, splits and nudges land on frames")
            .changed()
        {
            studio.send(EditorCommand::SetSnap(snap));
        }
    });
    if snap {
        controls::frame_rate_ui(ui, studio);
    }
}

/// What can be done to the selection.
fn buttons(studio: &Studio) -> &'static [(Action, &'static str)] {
    use Action::*;
    if studio.has_selected_keys() {
        &[(PlaySelection, "Play"), (Copy, "Copy"), (Paste, "Paste"), (Merge, "Merge"), (Delete, "Delete")]
    } else if studio.has_selected_item() && studio.can_copy_selection() {
        &[(PlaySelection, "Play"), (Copy, "Copy"), (Paste, "Paste"), (Delete, "Delete")]
    } else if studio.has_selected_item() {
        &[(PlaySelection, "Play"), (Delete, "Delete")]
    } else if studio.workspace() == Workspace::Act {
        &[
            (PlaySelection, "Play"),
            (AddEmotion, "Add emotion"),
            (NoBlinks, "No blinks"),
            (NoGlances, "No glances"),
            (NoAccents, "No accents"),
        ]
    } else {
        &[
            (PlaySelection, "Play"),
            (Split, "Split"),
            (Merge, "Merge"),
            (Delete, "Delete"),
            (Reanalyse, "Reanalyse"),
            (Review, "Reviewed"),
            (AddEmotion, "Add emotion"),
            (NextProblem, "Next problem"),
        ]
    }
}

/// While directing, blocks only mark a stretch of time.
fn stretch_ui(ui: &mut Ui, studio: &Studio) {
    let Some(span_s) = studio.selected_blocks_s() else { return };
    let [start, end] = [span_s.start, span_s.end].map(|seconds| widgets::clock_text(seconds, 2));
    widgets::hint(ui, format!("From {start} to {end}. Drag the curve there to change all of it."));
}

fn blocks_ui(ui: &mut Ui, studio: &Studio) {
    let Some((blocks, span_s)) = studio.selected_blocks().zip(studio.selected_blocks_s()) else { return };
    let colors = theme::colors(ui);
    let first = studio.line().track.events()[blocks.start].clone();
    let what = if blocks.len() == 1 {
        first.label.as_ref().map_or("1 block".into(), |label| format!("“{label}”"))
    } else {
        format!("{} blocks", blocks.len())
    };
    let by_hand = if first.edited {
        ", edited by hand"
    } else if first.reviewed {
        ", reviewed"
    } else {
        ""
    };
    widgets::hint(
        ui,
        format!(
            "{what} at {}, {:.0} ms{by_hand}",
            widgets::clock_text(span_s.start, 3),
            (span_s.end - span_s.start) * 1000.0
        ),
    );
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        ui.spacing_mut().button_padding = vec2(2.0, 2.0);
        let size = vec2(((ui.available_width() + 3.0) / 8.0 - 3.0).floor(), 21.0);
        for (viseme, key) in Viseme::ALL.into_iter().zip(RETYPE_KEYS) {
            let button = Button::new(RichText::new(viseme.name()).color(colors.on_viseme(viseme)))
                .fill(colors.viseme(viseme))
                .min_size(size);
            let button = if first.viseme == viseme { button.stroke((2.0, colors.text)) } else { button };
            if widgets::button(
                ui,
                button,
                format!("Make it {viseme}: {} ({})", viseme.sounds(), key.name()),
                None,
            ) {
                studio.edit_blocks(|blocks| TrackEdit::Retype(blocks, viseme));
            }
        }
    });
    let mut weight = first.weight.into();
    if (NumberRow {
        label: "Weight",
        help: "How strongly the shape is made",
        scale: &widgets::share_scale(),
        reset_to: 1.0,
    })
    .ui(ui, &mut weight)
    {
        studio.edit_blocks(|blocks| TrackEdit::SetWeight(blocks, weight as f32));
    }
    if let Face::Tiles(kit) = studio.shown_face().face() {
        let mut pin = first.pin.clone();
        let current = &pin.as_ref().map_or("Pin a drawing".into(), |pin| format!("Pinned: {pin}"));
        let help = "Show this drawing here, whatever the viseme";
        Dropdown { name: "Pinned drawing", help, current, width_pt: 140.0 }.ui(ui, &mut |ui| {
            ui.selectable_value(&mut pin, None, "Follow the viseme");
            for shape in kit.sets().flat_map(|set| set.shapes()) {
                ui.selectable_value(&mut pin, Some(shape.into()), shape);
            }
        });

        if pin != first.pin {
            studio.edit_blocks(|blocks| TrackEdit::Pin(blocks, pin));
        }
    }
}

fn emotion_ui(ui: &mut Ui, index: usize, studio: &Studio) {
    let before = studio.line().inputs.cues.emotions[index].clone();
    let mut cue = before.clone();
    ui.horizontal(|ui| {
        let help = "It also picks a 2D character's mouth family";
        let menu =
            Dropdown { name: "Cue expression", help, current: before.expression.name(), width_pt: 130.0 };
        let expressions =
            studio.preset().all_expressions().into_iter().map(|each| (each.name().into(), each));
        cue.expression = menu.choose(ui, expressions).unwrap_or(cue.expression);
        widgets::hint(
            ui,
            format!("{} to {}", widgets::clock_text(cue.start_s, 2), widgets::clock_text(cue.end_s, 2)),
        );
    });
    if studio.preset().expression(cue.expression.name()).is_none() {
        widgets::warning(ui, "This preset has no expression of that name, so the cue shows nothing.");
    }
    let cue = fields_where_ui(ui, &cue, &EmotionCue::default(), |key| !["start_s", "end_s"].contains(&key))
        .unwrap_or(cue);
    if cue != before {
        studio.send(EditorCommand::SetEmotion(index, cue));
    }
}

fn pose_ui(ui: &mut Ui, index: usize, studio: &Studio) {
    let cue = studio.line().inputs.cues.poses[index].clone();
    let Face::Tiles(kit) = studio.shown_face().face().clone() else {
        return widgets::hint(ui, "Poses show on a 2D character.");
    };
    let menu =
        Dropdown { name: "Cue pose", help: "The pose from here on", current: &cue.pose, width_pt: 240.0 };
    if let Some(pose) = menu.choose(ui, kit.poses.iter().map(|pose| (pose.path.clone(), pose))) {
        studio.send(EditorCommand::AddPose(pose.path.as_str().into(), cue.start_s));
    }
}
