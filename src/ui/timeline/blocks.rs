//! The word and viseme lanes.

use std::ops::Range;

use eframe::egui::{Align2, Color32, FontId, Mesh, Rect, Sense, Shape, Ui, pos2, vec2};

use super::Axis;
use super::text::{paint_note, paint_within};
use crate::engine::ProblemKind;
use crate::face::Face;
use crate::project::Line;
use crate::studio::{PreviewCommand, Studio};
use crate::track::Viseme;
use crate::ui::{theme, widgets};

/// With less room than this for each event, they are drawn as a strip of colour.
const MIN_BLOCK_WIDTH: f32 = 3.0;
const MARK_RADIUS: f32 = 6.0;

pub(super) fn ui(ui: &Ui, words: Option<Rect>, blocks: Rect, axis: &Axis, studio: &Studio) {
    let line = studio.line();
    if line.track.events().is_empty() {
        let note = if studio.is_preparing_line() {
            "Listening…"
        } else {
            "No track. Analyse the audio under Line, or drop a track here."
        };
        paint_note(ui, blocks, note);
    }
    if let Some(words) = words {
        paint_words(ui, words, axis, line);
    }
    paint_events(ui, blocks, axis, line, studio.duration_s());
    paint_doubts(ui, blocks, axis, studio);
    lost_closures_ui(ui, blocks, axis, studio);
}

fn lost_closures_ui(ui: &Ui, lane: Rect, axis: &Axis, studio: &Studio) {
    let lost = studio.preview().lost_closures();
    // A 2D face's closures are drawings, which the exposure sheet marks.
    let is_2d = matches!(studio.shown_face().face(), Face::Tiles(_));
    if let Some(slices) = lost.new_slices_for(if is_2d { &(0.0..0.0) } else { &axis.shown_s }) {
        studio.send(PreviewCommand::CheckClosures(slices));
    }
    let is_in_view =
        |span_s: &&Range<f64>| span_s.end > axis.shown_s.start && span_s.start < axis.shown_s.end;
    for (number, span_s) in lost.spans_s().filter(is_in_view).enumerate() {
        let block = Rect::from_x_y_ranges(axis.x_range(span_s.clone()), lane.y_range());
        // Vowels are amber too, so the mark has a dark rim.
        let mark = block.center_top() + vec2(0.0, MARK_RADIUS);
        ui.painter().circle(mark, MARK_RADIUS, theme::colors(ui).warning, (1.5, Color32::BLACK));
        ui.painter().text(mark, Align2::CENTER_CENTER, "!", FontId::monospace(11.0), Color32::BLACK);
        let response = ui.interact(block, ui.scope_id().with(("lost closure", number)), Sense::hover());
        widgets::name_for_readers(&response, || format!("Lost closure at {:.2} s", span_s.start));
        response.on_hover_text(ProblemKind::LostClosure.describe());
    }
}

/// The items of a sorted list that may be in view.
fn in_view<'a, T>(items: &'a [T], samples: impl Fn(&T) -> &Range<u64>, axis: &Axis, line: &Line) -> &'a [T] {
    let first = items.partition_point(|item| line.audio_seconds(samples(item).end) < axis.shown_s.start);
    &items[first
        ..items
            .partition_point(|item| line.audio_seconds(samples(item).start) <= axis.shown_s.end)
            .max(first)]
}

fn paint_words(ui: &Ui, lane: Rect, axis: &Axis, line: &Line) {
    let colors = theme::colors(ui);
    let words = in_view(&line.track.words, |word| &word.samples, axis, line);
    if words.len() as f32 * 2.0 * MIN_BLOCK_WIDTH > lane.width() {
        return paint_note(ui, lane, "Zoom in to read the words");
    }
    for word in words {
        let rect = Rect::from_x_y_ranges(axis.x_range(line.audio_span(&word.samples)), lane.y_range())
            .shrink2(vec2(0.5, 1.0));
        ui.painter().rect_filled(rect, 2, colors.control);
        paint_within(ui, rect, Align2::LEFT_CENTER, &word.text);
    }
}

/// A block's height shows its weight.
fn paint_events(ui: &Ui, lane: Rect, axis: &Axis, line: &Line, duration_s: f64) {
    let colors = theme::colors(ui);
    let painter = ui.painter_at(lane);
    let events = line.track.events();
    let block = |across, weight: f32| {
        Rect::from_x_y_ranges(across, lane.bottom() - (0.5 + 0.5 * weight) * lane.height()..=lane.bottom())
    };
    let shown = axis.events_in_view(line);
    let mut mesh = Mesh::default();
    let mut labels = Vec::new();
    if shown.len() as f32 * MIN_BLOCK_WIDTH > lane.width() {
        for column_s in axis.columns(2.0) {
            if let Some(event) =
                line.event_at(column_s.start).map(|index| &events[index]).filter(|event| !event.is_rest())
            {
                mesh.add_colored_rect(
                    block(axis.x_range(column_s), event.weight),
                    colors.viseme(event.viseme),
                );
            }
        }
    } else {
        for (index, event) in shown.clone().zip(&events[shown]) {
            let rect = block(axis.x_range(line.event_span(index, duration_s)), event.weight);
            mesh.add_colored_rect(
                rect.with_max_x((rect.right() - 1.0).max(rect.left() + 0.5)),
                colors.viseme(event.viseme),
            );
            if event.is_hand_work() || event.pin.is_some() {
                let size = vec2(if event.pin.is_some() { 8.0 } else { 3.0 }, 3.0).min(rect.size());
                mesh.add_colored_rect(
                    Rect::from_center_size(rect.center_top() + vec2(-0.5, 3.5), size),
                    colors.on_viseme(event.viseme),
                );
            }
            let is_unknown = event.viseme == Viseme::Sil
                && event.label.as_deref().is_some_and(|label| !is_name_of_rest(label));
            let text = match &event.label {
                Some(label) if is_unknown => label.as_str(),
                _ => event.viseme.name(),
            };
            if rect.width() > 6.2 * text.len() as f32 + 1.0 && (event.viseme != Viseme::Sil || is_unknown) {
                labels.push((
                    rect.center().x - 0.5,
                    text,
                    if is_unknown { colors.warning } else { colors.on_viseme(event.viseme) },
                ));
            }
        }
    }
    painter.add(Shape::mesh(mesh));
    for (x, text, color) in labels {
        painter.text(
            pos2(x, lane.bottom() - 8.0),
            Align2::CENTER_CENTER,
            text,
            FontId::proportional(11.0),
            color,
        );
    }
}

fn paint_doubts(ui: &Ui, lane: Rect, axis: &Axis, studio: &Studio) {
    let line = studio.line();
    let mut mesh = Mesh::default();
    let mut painted_to = f32::NEG_INFINITY;
    for doubt in in_view(studio.preview().open_doubts(), |doubt| doubt, axis, line) {
        let across = axis.x_range(line.audio_span(doubt));
        if across.max > painted_to {
            painted_to = across.max.max(across.min + 1.0);
            mesh.add_colored_rect(
                Rect::from_x_y_ranges(across.min..=painted_to, lane.top() - 2.0..=lane.top() + 1.0),
                theme::colors(ui).warning,
            );
        }
    }
    ui.painter().add(Shape::mesh(mesh));
}

/// Any other label on a rest is one that its reader did not know.
fn is_name_of_rest(label: &str) -> bool {
    ["X", "A", "0", "sil", "sp", "rest", "closed"].iter().any(|name| name.eq_ignore_ascii_case(label))
}
