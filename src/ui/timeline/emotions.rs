//! The emotion lane, which grows a row wherever cues overlap.

use eframe::egui::{Pos2, Rect, Response, ScrollArea, Shape, Stroke, Ui, pos2, vec2};

use super::pointer::{dragged_to_s, lane_response, taken_at};
use super::spans::SpanGrip;
use super::{Axis, text};
use crate::engine::{EmotionCue, Expression, Layer};
use crate::studio::{EditorCommand, PlaybackCommand, Selection, Studio};
use crate::ui::{Action, View, theme, widgets};

/// More cues at one time share rows.
const MOST_ROWS: usize = 4;

/// Each cue's row: the first that is free at its start, or else the one that is free soonest.
fn rows(cues: &[EmotionCue]) -> impl Iterator<Item = usize> {
    let mut ends_s = [f64::NEG_INFINITY; MOST_ROWS];
    cues.iter().map(move |cue| {
        let free_from_s = |row: usize| ends_s[row].max(cue.start_s);
        let row = (0..MOST_ROWS).min_by(|&a, &b| free_from_s(a).total_cmp(&free_from_s(b))).unwrap_or(0);
        ends_s[row] = ends_s[row].max(cue.end_s);
        row
    })
}

pub(super) fn row_count(studio: &Studio) -> usize {
    rows(&studio.line().inputs.cues.emotions).max().unwrap_or(0) + 1
}

/// A cue in view.
struct Placed<'a> {
    index: usize,
    cue: &'a EmotionCue,
    row: Rect,
}

fn cues_in_view<'a>(lane: Rect, axis: &Axis, studio: &'a Studio) -> Vec<Placed<'a>> {
    let cues = &studio.line().inputs.cues.emotions;
    let height = lane.height() / row_count(studio) as f32;
    let first_row = lane.with_max_y(lane.top() + height);
    let shown = cues.iter().zip(rows(cues)).enumerate().filter(|(_, (cue, _))| axis.shows(&cue.shown_s()));
    shown
        .map(|(index, (cue, row))| Placed {
            index,
            cue,
            row: first_row.translate(vec2(0.0, row as f32 * height)),
        })
        .collect()
}

pub(super) fn ui(ui: &Ui, lane: Rect, axis: &Axis, studio: &Studio, view: &mut View) {
    let response = lane_response(ui, lane, "Emotion lane");
    let cues = cues_in_view(lane, axis, studio);
    let is_selected = |index: &usize| studio.editor().selection == Selection::Emotion(*index);
    let pick = |pointer: Pos2| {
        let in_row = cues.iter().filter(|placed| placed.row.y_range().contains(pointer.y));
        let spans = in_row.map(|placed| (placed.index, placed.cue.start_s..placed.cue.end_s));
        SpanGrip::pick(spans, is_selected, axis.seconds(pointer.x), axis)
    };
    if let Some((_, grip)) = response.hover_pos().and_then(pick) {
        ui.ctx().set_cursor_icon(grip.cursor());
    }
    if let Some(pointer) = taken_at(ui, &response) {
        let picked = pick(pointer);
        take_hold(&response, picked.as_ref().map(|&(index, _)| index), axis.seconds(pointer.x), studio);
        ui.data_mut(|data| data.insert_temp(response.id, picked));
    }
    let held = ui.data(|data| data.get_temp::<Option<(usize, SpanGrip)>>(response.id)).flatten();
    if let Some((seconds, (index, grip))) = dragged_to_s(&response, axis).zip(held) {
        studio.send(EditorCommand::DragEmotion(index, grip.dragged_to(seconds, studio)));
    }

    if studio.line().inputs.cues.emotions.is_empty() {
        text::paint_hint(ui, lane, "Double-click to add an emotion, or right-click to choose one");
    }
    for placed in &cues {
        paint_cue(ui, placed, is_selected(&placed.index), axis, studio);
    }
    widgets::context_menu(&response, &mut |ui| menu_ui(ui, studio, view));
}

fn take_hold(response: &Response, picked: Option<usize>, seconds: f64, studio: &Studio) {
    studio.send(EditorCommand::Select(picked.map_or(Selection::Nothing, Selection::Emotion)));
    if response.double_clicked() {
        studio.send(match picked {
            Some(_) => EditorCommand::PlaySelection,
            None => EditorCommand::AddEmotion(Expression::Happy, Some(seconds)),
        });
    } else if !response.dragged() && (!studio.is_playing() || response.secondary_clicked()) {
        // The menu adds its cue at the playhead.
        studio.send(PlaybackCommand::GoTo(seconds));
    }
}

fn paint_cue(ui: &Ui, &Placed { cue, row, .. }: &Placed, is_selected: bool, axis: &Axis, studio: &Studio) {
    let colors = theme::colors(ui);
    let [fade_in_s, fade_out_s] = cue.fades_s();
    let top = row.bottom() - row.height() * (0.35 + 0.6 * cue.strength as f32);
    let corners = vec![
        pos2(axis.x(cue.shown_s().start), row.bottom()),
        pos2(axis.x(cue.start_s + fade_in_s / 2.0), top),
        pos2(axis.x(cue.end_s - fade_out_s / 2.0), top),
        pos2(axis.x(cue.shown_s().end), row.bottom()),
    ];
    let is_known = studio.preset().expression(cue.expression.name()).is_some();
    let color = if is_known { colors.layer(Layer::Emotion) } else { colors.error };
    let outline = if is_selected { Stroke::new(1.5, colors.text) } else { Stroke::NONE };
    ui.painter_at(row).add(Shape::convex_polygon(corners, color.gamma_multiply(0.5), outline));
    let across = Rect::from_x_y_ranges(axis.x_range(cue.start_s..cue.end_s), row.y_range());
    text::paint_name(ui, across, cue.expression.name());
}

fn menu_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    ui.label(widgets::title(ui, "Add here"));
    ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        for expression in studio.preset().all_expressions() {
            if ui.button(expression.name()).on_hover_text("It blends with any cue that it overlaps").clicked()
            {
                studio.send(EditorCommand::AddEmotion(expression, Some(studio.playhead_s())));
            }
        }
    });
    ui.separator();
    for action in [Action::PlaySelection, Action::Copy, Action::Paste, Action::Delete] {
        action.menu_item_ui(ui, studio, view);
    }
}
