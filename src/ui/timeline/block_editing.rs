//! What the pointer does in the word and viseme lanes.

use eframe::egui::{CursorIcon, Rect, Response, StrokeKind, Ui};

use super::pointer::{dragged_to_s, lane_response, taken_at_s};
use super::{Axis, GRAB_DISTANCE};
use crate::studio::{EditorCommand, PlaybackCommand, Studio, Workspace};
use crate::ui::{Action, View, controls, theme, widgets};

/// What a drag has hold of.
#[derive(Clone, Copy)]
enum Grip {
    /// The start of a block, with the selection or alone, and how far after it the pointer took hold.
    Start { index: usize, with_selection: bool, lead_s: f64 },
    /// It grows the selection.
    Sweep,
}

/// The block whose start is under the pointer. A narrow block keeps its middle for picking.
fn boundary_at(studio: &Studio, axis: &Axis, seconds: f64) -> Option<usize> {
    let line = studio.line();
    let index = line.event_at(seconds)?;
    let span_s = line.event_span(index, studio.duration_s());
    let reach_s =
        (f64::from(GRAB_DISTANCE) * axis.seconds_per_point()).min((span_s.end - span_s.start) / 3.0);
    let near = [(index, seconds - span_s.start), (index + 1, span_s.end - seconds)]
        .into_iter()
        .find(|&(_, distance_s)| distance_s <= reach_s);
    near.map(|(index, _)| index).filter(|&index| index < line.track.events().len())
}

pub(super) fn ui(ui: &Ui, words: Option<Rect>, blocks: Rect, axis: &Axis, studio: &Studio, view: &mut View) {
    let extend = ui.input(|input| input.modifiers.shift);
    for (lane, name) in [(words, "Word lane"), (Some(blocks), "Viseme lane")] {
        let Some(lane) = lane else { continue };
        let response = lane_response(ui, lane, name);
        let is_words = lane != blocks;
        if !is_words
            && response
                .hover_pos()
                .is_some_and(|pointer| boundary_at(studio, axis, axis.seconds(pointer.x)).is_some())
        {
            ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
        }
        if let Some(seconds) = taken_at_s(ui, &response, axis) {
            let grip = take_hold(studio, axis, seconds, is_words, extend, &response);
            ui.data_mut(|data| data.insert_temp(response.id, grip));
        }
        match (
            dragged_to_s(&response, axis),
            ui.data(|data| data.get_temp::<Option<Grip>>(response.id)).flatten(),
        ) {
            (Some(seconds), Some(Grip::Start { index, with_selection, lead_s })) => {
                studio.send(EditorCommand::DragStart { index, to_s: seconds - lead_s, with_selection })
            }
            (Some(seconds), Some(Grip::Sweep)) => {
                if let Some(index) = studio.line().event_at(seconds) {
                    studio.send(EditorCommand::SelectBlocks { blocks: index..index + 1, extend: true });
                }
            }
            _ if response.double_clicked() => studio.send(EditorCommand::PlaySelection),
            _ => {}
        }
        widgets::context_menu(&response, &mut |ui| menu_ui(ui, studio, view));
    }
}

/// What the workspace is for comes first, and the rest is in a submenu.
fn menu_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let blocks_ui = |ui: &mut Ui, view: &mut View| {
        for action in Action::BLOCK_MENU {
            action.menu_item_ui(ui, studio, view);
        }
    };
    for action in [Action::PlaySelection, Action::AddEmotion, Action::AddKey] {
        action.menu_item_ui(ui, studio, view);
    }
    ui.separator();
    if studio.workspace() == Workspace::Act {
        controls::acting_items_ui(ui, studio, view);
        widgets::menu_button(ui, "Blocks", &mut |ui| blocks_ui(ui, view));
    } else {
        blocks_ui(ui, view);
        widgets::menu_button(ui, "Acting", &mut |ui| controls::acting_items_ui(ui, studio, view));
    }
}

fn take_hold(
    studio: &Studio,
    axis: &Axis,
    seconds: f64,
    is_words: bool,
    extend: bool,
    response: &Response,
) -> Option<Grip> {
    if response.dragged()
        && !is_words
        && !extend
        && let Some(index) = boundary_at(studio, axis, seconds)
    {
        let lead_s = seconds - studio.line().event_span(index, 0.0).start;
        return Some(Grip::Start { index, with_selection: false, lead_s });
    }
    let line = studio.line();
    let under = if is_words {
        line.word_at(seconds).map(|word| line.track.blocks_in(&word.samples))
    } else {
        line.event_at(seconds).map(|at| at..at + 1)
    }?;
    let selected = studio
        .selected_blocks()
        .filter(|selected| selected.start <= under.start && under.end <= selected.end);
    if response.clicked() || selected.is_none() {
        studio.send(EditorCommand::SelectBlocks { blocks: under.clone(), extend });
    }
    if response.clicked() && !extend && !studio.is_playing() {
        studio.send(PlaybackCommand::GoTo(seconds));
    }
    // A drag moves a word, or blocks that were already selected; from any other block it selects.
    if extend || (!is_words && selected.is_none()) {
        return Some(Grip::Sweep);
    }
    let index = selected.unwrap_or(under).start;
    Some(Grip::Start { index, with_selection: true, lead_s: seconds - line.event_span(index, 0.0).start })
}

pub(super) fn paint_selection(ui: &Ui, lane: Rect, body: Rect, axis: &Axis, studio: &Studio) {
    let Some(span_s) = studio.selected_blocks_s() else { return };
    let across = axis.x_range(span_s);
    let colors = theme::colors(ui);
    if across.span() > 0.0 {
        ui.painter().rect_filled(
            Rect::from_x_y_ranges(across, body.y_range()),
            0,
            colors.text.gamma_multiply(0.06),
        );
        ui.painter().rect_stroke(
            Rect::from_x_y_ranges(across, lane.y_range()),
            2,
            (2.0, colors.text),
            StrokeKind::Middle,
        );
    }
}
