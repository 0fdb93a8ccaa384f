//! The lanes of blinks, glances and accents.

use std::ops::Range;

use eframe::egui::{Color32, Mesh, Rect, Response, Shape, Stroke, StrokeKind, Ui, pos2, vec2};

use super::pointer::{dragged_to_s, lane_response, taken_at_s};
use super::spans::SpanGrip;
use super::{Axis, text};
use crate::engine::{ActingItem, Action as ItemAction, ItemKind, Layer};
use crate::studio::{ActingCommand, EditorCommand, PlaybackCommand, Selection, Studio, clearest_s};
use crate::ui::{Action, View, controls, theme, widgets};

/// In a wider view the generated items would be too narrow to pick, and are not listed.
const WIDEST_LISTED_S: f64 = 90.0;
const HATCH_GAP: f32 = 7.0;
/// A glance that goes less far one way is not named for it.
const LEAST_NAMED_DEG: f32 = 4.0;

#[derive(Clone)]
enum Grip {
    Item(ActingItem, SpanGrip),
    /// It marks a span from this time.
    Sweep(f64),
}

/// Where an item on a lane comes from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Generated,
    ByHand,
    /// Made by hand, but its part is off or a take of curves stands in for it.
    Unplayed,
}

fn items_in_view(kind: ItemKind, axis: &Axis, studio: &Studio) -> Vec<(ActingItem, Origin)> {
    let played = Vec::from_iter(studio.preview().evaluator().acting_items(kind, axis.shown_s.clone()));
    let by_hand = Vec::from_iter(hand_items_in_view(kind, axis, studio));
    let generated = played.iter().filter(|item| !by_hand.contains(item));
    let mut items = Vec::from_iter(generated.map(|&item| (item, Origin::Generated)));
    for item in by_hand {
        items.push((item, if played.contains(&item) { Origin::ByHand } else { Origin::Unplayed }));
    }
    items
}

fn hand_items_in_view(kind: ItemKind, axis: &Axis, studio: &Studio) -> impl Iterator<Item = ActingItem> {
    let items = studio.line().inputs.acting.items.iter();
    items.filter(move |item| item.kind() == kind && axis.shows(&item.span_s())).map(ActingItem::clamped)
}

pub(super) fn ui(ui: &Ui, lane: Rect, kind: ItemKind, axis: &Axis, studio: &Studio, view: &mut View) {
    let response = lane_response(ui, lane, &format!("{} lane", kind.name()));
    let is_listed = axis.shown_s.end - axis.shown_s.start <= WIDEST_LISTED_S;
    let items = if is_listed { items_in_view(kind, axis, studio) } else { Vec::new() };
    let pick = |seconds| {
        let spans = items.iter().map(|&(item, _)| (item, item.span_s()));
        SpanGrip::pick(spans, |item| is_selected(item, studio), seconds, axis)
    };
    if let Some((_, grip)) = response.hover_pos().and_then(|pointer| pick(axis.seconds(pointer.x))) {
        ui.ctx().set_cursor_icon(grip.cursor());
    }
    if let Some(seconds) = taken_at_s(ui, &response, axis) {
        let grip = take_hold(&response, kind, seconds, pick(seconds), studio);
        ui.data_mut(|data| data.insert_temp(response.id, grip));
    }
    match dragged_to_s(&response, axis).zip(ui.data(|data| data.get_temp::<Grip>(response.id))) {
        Some((seconds, Grip::Item(item, grip))) => {
            studio.send(ActingCommand::Drag(item, grip.dragged_to(seconds, studio)))
        }
        Some((seconds, Grip::Sweep(from_s))) => {
            let span_s = from_s.min(seconds).max(0.0)..from_s.max(seconds).min(studio.duration_s());
            studio.send(EditorCommand::Select(Selection::ActingSpan(kind, span_s)));
        }
        None => {}
    }

    paint_cleared(ui, lane, kind, axis, studio);
    paint_items(ui, lane, &items, axis, studio);
    if !is_listed {
        paint_hand_work(ui, lane, kind, axis, studio);
        text::paint_note(ui, lane, "Zoom in to see and change them");
    } else if let Some(why) = studio.why_lane_is_off(kind) {
        text::paint_note(ui, lane, why);
    }
    paint_marked_span(ui, lane, kind, axis, studio);
    widgets::context_menu(&response, &mut |ui| menu_ui(ui, kind, studio, view));
    response.on_hover_text_at_pointer(
        "Drag one or its ends, or double-click to add one. To have none somewhere, drag over that time from \
         an empty place, and press Delete.",
    );
}

fn is_selected(item: &ActingItem, studio: &Studio) -> bool {
    studio.editor().selection == Selection::ActingItem(*item)
}

fn take_hold(
    response: &Response,
    kind: ItemKind,
    seconds: f64,
    picked: Option<(ActingItem, SpanGrip)>,
    studio: &Studio,
) -> Grip {
    if let Some((item, grip)) = picked {
        studio.send(EditorCommand::Select(Selection::ActingItem(item)));
        if response.double_clicked() {
            studio.send(EditorCommand::PlaySelection);
        } else if response.clicked() && !studio.is_playing() {
            studio.send(PlaybackCommand::Seek(clearest_s(&item)));
        }
        return Grip::Item(item, grip);
    }
    let keeps_selection = response.secondary_clicked()
        && studio.selected_span_s().is_some_and(|selected_s| selected_s.contains(&seconds));
    if response.double_clicked() && studio.why_lane_is_off(kind).is_none() {
        studio.send(ActingCommand::Add(kind, Some(seconds)));
    } else if !response.dragged() && !keeps_selection {
        let cleared = cleared_spans_s(kind, studio).find(|span_s| span_s.contains(&seconds));
        studio.send(EditorCommand::Select(
            cleared.map_or(Selection::Nothing, |span_s| Selection::ActingSpan(kind, span_s)),
        ));
        studio.send(PlaybackCommand::GoTo(seconds));
    }
    Grip::Sweep(seconds)
}

fn cleared_spans_s(kind: ItemKind, studio: &Studio) -> impl Iterator<Item = Range<f64>> {
    let cleared = studio.line().inputs.acting.cleared.iter();
    cleared.filter(move |span| span.kind == kind).map(|span| span.start_s..span.end_s)
}

/// Hatches where nothing is generated.
fn paint_cleared(ui: &Ui, lane: Rect, kind: ItemKind, axis: &Axis, studio: &Studio) {
    let stroke = Stroke::new(1.0, theme::colors(ui).warning.gamma_multiply(0.4));
    for span_s in cleared_spans_s(kind, studio) {
        let rect = Rect::from_x_y_ranges(axis.x_range(span_s), lane.y_range());
        if rect.width() < 2.0 {
            continue;
        }
        let painter = ui.painter_at(rect);
        for number in 0..=((rect.width() + rect.height()) / HATCH_GAP) as usize {
            let top = rect.left_top() + vec2(number as f32 * HATCH_GAP, 0.0);
            painter.line_segment([top, top + vec2(-rect.height(), rect.height())], stroke);
        }
    }
}

/// Hand work has the colour of hand keys.
fn color_of(ui: &Ui, origin: Origin) -> Color32 {
    let colors = theme::colors(ui);
    match origin {
        Origin::Generated => colors.layer(Layer::Acting),
        Origin::ByHand => colors.warning,
        Origin::Unplayed => colors.weak.gamma_multiply(0.6),
    }
}

fn paint_items(ui: &Ui, lane: Rect, items: &[(ActingItem, Origin)], axis: &Axis, studio: &Studio) {
    let painter = ui.painter_at(lane);
    for (item, origin) in items {
        let color = color_of(ui, *origin);
        let rect =
            Rect::from_x_y_ranges(axis.x(item.start_s)..=axis.x(item.end_s), lane.y_range().shrink(1.0));
        let peak = |size: f32| {
            let top = pos2(axis.x(clearest_s(item)), rect.bottom() - rect.height() * size.clamp(0.3, 1.0));
            let corners = vec![rect.left_bottom(), top, rect.right_bottom()];
            Shape::convex_polygon(corners, color.gamma_multiply(0.75), Stroke::NONE)
        };
        match item.action {
            ItemAction::Blink { closure } => {
                painter.rect_filled(rect, 0, color.gamma_multiply(0.2));
                painter.add(peak(closure));
            }
            ItemAction::Accent { nod, brows } => _ = painter.add(peak(nod.abs().max(brows.abs()))),
            ItemAction::Glance { left_deg, up_deg } => {
                painter.rect_filled(rect, 3, color.gamma_multiply(0.45));
                text::paint_name(ui, rect.intersect(lane), &direction_text(left_deg, up_deg));
            }
        }
        if is_selected(item, studio) {
            painter.rect_stroke(rect, 2, (1.5, theme::colors(ui).text), StrokeKind::Middle);
        }
    }
}

/// As the character would say it.
fn direction_text(left_deg: f32, up_deg: f32) -> String {
    let ways = [(up_deg, "up"), (-up_deg, "down"), (left_deg, "left"), (-left_deg, "right")];
    let named = ways.into_iter().filter(|&(degrees, _)| degrees >= LEAST_NAMED_DEG);
    Vec::from_iter(named.map(|(_, name)| name)).join(" ")
}

/// For a view that is too wide to list what is generated.
fn paint_hand_work(ui: &Ui, lane: Rect, kind: ItemKind, axis: &Axis, studio: &Studio) {
    let mut mesh = Mesh::default();
    for item in hand_items_in_view(kind, axis, studio) {
        let rect = Rect::from_x_y_ranges(axis.x_range(item.span_s()).expand(0.5), lane.y_range());
        mesh.add_colored_rect(rect, color_of(ui, Origin::ByHand));
    }
    ui.painter_at(lane).add(Shape::mesh(mesh));
}

fn paint_marked_span(ui: &Ui, lane: Rect, kind: ItemKind, axis: &Axis, studio: &Studio) {
    if let Selection::ActingSpan(marked_kind, span_s) = &studio.editor().selection
        && *marked_kind == kind
        && axis.shows(span_s)
    {
        let rect = Rect::from_x_y_ranges(axis.x_range(span_s.clone()), lane.y_range());
        let color = theme::colors(ui).text;
        ui.painter_at(lane).rect(rect, 2, color.gamma_multiply(0.1), (1.5, color), StrokeKind::Inside);
    }
}

fn menu_ui(ui: &mut Ui, kind: ItemKind, studio: &Studio, view: &mut View) {
    Action::adding(kind).menu_item_ui(ui, studio, view);
    Action::clearing(kind).menu_item_ui(ui, studio, view);
    controls::restore_acting_ui(ui, kind, studio);
    ui.separator();
    for action in [Action::PlaySelection, Action::Copy, Action::Paste, Action::Delete, Action::AnotherTake] {
        action.menu_item_ui(ui, studio, view);
    }
}
