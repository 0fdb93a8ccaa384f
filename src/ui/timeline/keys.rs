//! The hand keys on the curve lane: their handles, the ghost of the generated curve, and what the pointer does.

use std::ops::RangeInclusive;

use eframe::egui::{
    Align2, CursorIcon, Id, Mesh, PointerButton, Pos2, Rect, Response, Shape, Stroke, StrokeKind, Ui, Vec2,
    pos2, vec2,
};

use super::curves::Plot;
use super::editing::{lane_response, taken_at};
use super::{Axis, GRAB_DISTANCE};
use crate::channel::ChannelKind;
use crate::engine::{KeyCurve, KeyMode, Tangent};
use crate::studio::{Command, Selection, Studio, Workspace};
use crate::studio::{CurveSamples, EditorCommand, KeyCommand, KeyPlace, KeyPlaces, PlaybackCommand};
use crate::ui::{Action, View, theme, widgets};

const HANDLE_RADIUS: f32 = 4.5;
const SPAN_BAR_HEIGHT: f32 = 3.0;

/// What is under the pointer.
#[derive(Clone, Copy)]
enum Target {
    Key {
        place: KeyPlace,
        time_s: f64,
    },
    /// The end of a selected curve's falloff, which starts at a key. `direction` is −1 before it, and 1 after.
    Falloff {
        key_s: f64,
        direction: f64,
    },
    Curve,
    Nothing,
}

#[derive(Clone)]
struct Drag {
    target: Target,
    from: Pos2,
    from_s: f64,
    /// An angle's scale must not change under the pointer.
    range: RangeInclusive<f32>,
    /// What a box adds to.
    kept: KeyPlaces,
}

/// All that can be picked in the lane.
struct Handles<'a> {
    /// The channel's curves in view, in the order in which they act.
    curves: Vec<(usize, &'a KeyCurve)>,
    points: Vec<(Pos2, Target)>,
    selected: KeyPlaces,
}

impl<'a> Handles<'a> {
    fn new(plot: &Plot, samples: &CurveSamples, studio: &'a Studio) -> Self {
        let all = studio.line().inputs.keys.iter().enumerate();
        let mut curves =
            Vec::from_iter(all.filter(|(_, curve)| {
                plot.axis.shows(&curve.span_s()) && curve.changes(studio.keyed_channel())
            }));
        curves.sort_by(|(_, a), (_, b)| a.span_s().start.total_cmp(&b.span_s().start));
        let keyed = |time_s: f64| {
            let generated = samples.between(&samples.generated, time_s);
            curves.iter().fold(generated, |under, (_, curve)| curve.apply(under, time_s))
        };
        let selected = studio.selected_keys();
        let mut points = Vec::new();
        for &(index, curve) in &curves {
            let keys = curve.keys.as_slice();
            let first = keys.partition_point(|key| key.time_s < plot.axis.shown_s.start);
            for (key, time_s) in (first..).zip(keys[first..].iter().map(|key| key.time_s)) {
                if time_s > plot.axis.shown_s.end {
                    break;
                }
                let place = KeyPlace { curve: index, key };
                points.push((plot.place(time_s, keyed(time_s)), Target::Key { place, time_s }));
            }
            if selected.iter().any(|place| place.curve == index) {
                for (key_s, direction) in [(curve.keyed_s().start, -1.0), (curve.keyed_s().end, 1.0)] {
                    let x = plot.axis.x(key_s + direction * curve.falloff_s);
                    points.push((
                        pos2(x, plot.lane.top() + HANDLE_RADIUS),
                        Target::Falloff { key_s, direction },
                    ));
                }
            }
        }
        Self { curves, points, selected }
    }

    fn target_at(&self, pointer: Pos2, plot: &Plot, samples: &CurveSamples) -> Target {
        let distances = self.points.iter().map(|&(point, target)| (point.distance(pointer), target));
        if let Some((distance, target)) = distances.min_by(|a, b| a.0.total_cmp(&b.0))
            && distance <= GRAB_DISTANCE + 2.0
        {
            return target;
        }
        // A steep curve is near if it crosses the pointer's height just beside it.
        let heights = [-4.0, -2.0, 0.0, 2.0, 4.0]
            .map(|aside| plot.y(samples.between(&samples.values[0], plot.axis.seconds(pointer.x + aside))));
        let is_near = heights.iter().any(|&y| y >= pointer.y - GRAB_DISTANCE)
            && heights.iter().any(|&y| y <= pointer.y + GRAB_DISTANCE);
        if is_near { Target::Curve } else { Target::Nothing }
    }

    fn keys_in(&self, area: Rect) -> impl Iterator<Item = KeyPlace> {
        self.points.iter().filter_map(move |&(point, target)| match target {
            Target::Key { place, .. } if area.contains(point) => Some(place),
            _ => None,
        })
    }
}

fn drag_id(ui: &Ui) -> Id {
    ui.scope_id().with("key drag")
}

/// The lane's scale, while a drag holds it.
pub(super) fn held_range(ui: &Ui) -> Option<RangeInclusive<f32>> {
    ui.data(|data| data.get_temp::<Drag>(drag_id(ui))).map(|drag| drag.range)
}

pub(super) fn ui(ui: &Ui, plot: &Plot, samples: &CurveSamples, studio: &Studio, view: &mut View) {
    let response = lane_response(ui, plot.lane, "Curve lane");
    let handles = Handles::new(plot, samples, studio);
    paint_curves(ui, plot, samples, &handles);
    paint_handles(ui, plot, &handles);

    if let Some(pointer) = taken_at(ui, &response) {
        let target = handles.target_at(pointer, plot, samples);
        take_hold(ui, &response, pointer, target, plot, &handles, studio);
    }
    if !response.dragged_by(PointerButton::Primary) {
        ui.data_mut(|data| data.remove::<Drag>(drag_id(ui)));
    }
    let drag = ui.data(|data| data.get_temp::<Drag>(drag_id(ui)));
    if let Some((drag, pointer)) = drag.zip(response.interact_pointer_pos()) {
        follow_drag(ui, &drag, pointer, plot, &handles, studio);
    } else if let Some(pointer) = response.hover_pos() {
        paint_offer(ui, pointer, handles.target_at(pointer, plot, samples), plot, samples, studio);
    }
    if (response.clicked() || response.drag_stopped()) && studio.has_selected_keys() {
        studio.send(EditorCommand::ShowDirecting);
    }
    widgets::context_menu(&response, &mut |ui| menu_ui(ui, studio, view));
}

fn select(studio: &Studio, places: KeyPlaces) {
    studio.send(EditorCommand::Select(Selection::Keys(places)));
}

fn take_hold(
    ui: &Ui,
    response: &Response,
    pointer: Pos2,
    target: Target,
    plot: &Plot,
    handles: &Handles,
    studio: &Studio,
) {
    let time_s = plot.axis.seconds(pointer.x);
    let extends = ui.input(|input| input.modifiers.shift);
    let kept = if extends { handles.selected.clone() } else { KeyPlaces::new() };
    match target {
        Target::Key { place, .. } if response.clicked() && extends => select(studio, &kept ^ &[place].into()),
        Target::Key { place, time_s } if response.clicked() => {
            select(studio, [place].into());
            if !studio.is_playing() {
                studio.send(PlaybackCommand::GoTo(time_s));
            }
        }
        Target::Key { place, .. } if !handles.selected.contains(&place) => {
            select(studio, &kept | &[place].into())
        }
        Target::Key { .. } | Target::Falloff { .. } => {}
        Target::Curve if response.dragged() => studio.send(KeyCommand::Grab { time_s }),
        _ if response.double_clicked() => {
            studio.send(KeyCommand::Add { time_s, value: plot.value(pointer.y) })
        }
        _ if response.clicked() => {
            if !extends && !handles.selected.is_empty() {
                select(studio, KeyPlaces::new());
            }
            studio.send(PlaybackCommand::GoTo(time_s));
        }
        _ => {}
    }
    if response.dragged() {
        // The face should show the moment that is being changed.
        if matches!(target, Target::Curve) && !studio.is_playing() {
            studio.send(PlaybackCommand::Seek(time_s));
        }
        let drag = Drag { target, from: pointer, from_s: time_s, range: plot.range.clone(), kept };
        ui.data_mut(|data| data.insert_temp(drag_id(ui), drag));
    }
}

fn follow_drag(ui: &Ui, drag: &Drag, pointer: Pos2, plot: &Plot, handles: &Handles, studio: &Studio) {
    let pointer_s = plot.axis.seconds(pointer.x);
    let mut by = (drag.from.y - pointer.y) * plot.value_per_point();
    match drag.target {
        Target::Curve => studio.send(KeyCommand::Drag { by_s: 0.0, by, held_s: drag.from_s }),
        Target::Key { time_s, .. } => {
            let mut by_s = pointer_s - drag.from_s;
            let moved = (pointer - drag.from).abs();
            let keeps_to_one_axis = ui.input(|input| input.modifiers.shift);
            if keeps_to_one_axis && moved.x > moved.y {
                by = 0.0;
            } else if keeps_to_one_axis {
                by_s = 0.0;
            }
            studio.send(KeyCommand::Drag { by_s, by, held_s: time_s });
            if !studio.is_playing() {
                studio.send(PlaybackCommand::Seek(time_s + by_s));
            }
        }
        Target::Falloff { key_s, direction } => {
            studio.send(KeyCommand::SetFalloff((pointer_s - key_s) * direction))
        }
        Target::Nothing => {
            let area = Rect::from_two_pos(pos2(plot.axis.x(drag.from_s), drag.from.y), pointer);
            let accent = theme::colors(ui).accent;
            ui.painter_at(plot.lane).rect(
                area,
                0,
                accent.gamma_multiply(0.12),
                (1.0, accent),
                StrokeKind::Inside,
            );
            let places: KeyPlaces = handles.keys_in(area).chain(drag.kept.iter().copied()).collect();
            if places != handles.selected {
                select(studio, places);
            }
        }
    }
}

/// Says what a drag from here would do.
fn paint_offer(ui: &Ui, pointer: Pos2, target: Target, plot: &Plot, samples: &CurveSamples, studio: &Studio) {
    let colors = theme::colors(ui);
    let painter = ui.painter_at(plot.lane);
    let time_s = plot.axis.seconds(pointer.x);
    let value = samples.between(&samples.values[0], time_s);
    let channel = studio.keyed_channel();
    let value_text =
        if channel.kind() == ChannelKind::Angle { format!("{value:.1}°") } else { format!("{value:.2}") };
    let is_in_selection = studio.selected_span_s().is_some_and(|span_s| span_s.contains(&time_s));
    let (cursor, offer) = match target {
        Target::Key { .. } => (CursorIcon::Move, "drag the key; Shift keeps to time or to value"),
        Target::Falloff { .. } => (CursorIcon::ResizeHorizontal, "drag to change how far the keys reach"),
        Target::Curve if is_in_selection => {
            (CursorIcon::ResizeVertical, "drag to change it over the selection")
        }
        Target::Curve => (CursorIcon::ResizeVertical, "drag to change it here"),
        Target::Nothing => (CursorIcon::Crosshair, "drag the curve, or double-click to add a key"),
    };
    ui.ctx().set_cursor_icon(cursor);
    if matches!(target, Target::Curve) {
        painter.circle_stroke(plot.place(time_s, value), HANDLE_RADIUS, (1.5, colors.warning));
    }
    let corner = plot.lane.shrink(3.0).right_top();
    let text = format!("{channel} {value_text}: {offer}");
    painter.text(corner, Align2::RIGHT_TOP, text, theme::small_font(), colors.weak);
}

/// Where each curve reaches, and the ghost of what it changes.
fn paint_curves(ui: &Ui, plot: &Plot, samples: &CurveSamples, handles: &Handles) {
    let colors = theme::colors(ui);
    let painter = ui.painter_at(plot.lane);
    let mut ghost_end = 0;
    for (_, curve) in &handles.curves {
        let span_s = curve.span_s();
        let keyed_s = curve.keyed_s();
        let bottom = plot.lane.top() + SPAN_BAR_HEIGHT;
        let corners = [
            pos2(plot.axis.x(span_s.start) - 1.0, plot.lane.top()),
            pos2(plot.axis.x(span_s.end) + 1.0, plot.lane.top()),
            pos2(plot.axis.x(keyed_s.end) + 1.0, bottom),
            pos2(plot.axis.x(keyed_s.start) - 1.0, bottom),
        ];
        let color = if curve.breaks_seal { colors.error } else { colors.warning };
        painter.add(Shape::convex_polygon(corners.to_vec(), color, Stroke::NONE));
        let across = plot.axis.x_range(span_s.clone());
        painter.rect_filled(
            Rect::from_x_y_ranges(across, plot.lane.y_range()),
            0,
            color.gamma_multiply(0.04),
        );

        let first = samples.times_s.partition_point(|&time_s| time_s < span_s.start).max(ghost_end);
        ghost_end = samples.times_s.partition_point(|&time_s| time_s <= span_s.end).max(first);
        let ghost = plot.points(&samples.times_s[first..ghost_end], &samples.generated[first..ghost_end]);
        painter.add(Shape::line(ghost, (1.0, colors.weak.gamma_multiply(0.8))));
    }
}

/// A key is round if it is eased, a diamond if it is linear, and square if it is stepped.
fn paint_handles(ui: &Ui, plot: &Plot, handles: &Handles) {
    let colors = theme::colors(ui);
    let painter = ui.painter_at(plot.lane);
    let outline = Stroke::new(1.5, colors.warning);
    let polygon = |center: Pos2, corners: &[Vec2], fill| {
        Shape::convex_polygon(
            corners.iter().map(|&corner| center + HANDLE_RADIUS * corner).collect(),
            fill,
            outline,
        )
    };
    for &(point, target) in &handles.points {
        match target {
            Target::Key { place, .. } => {
                let fill = if handles.selected.contains(&place) { colors.warning } else { colors.well };
                let (_, curve) =
                    handles.curves.iter().find(|(index, _)| *index == place.curve).expect("it is in view");
                match curve.keys.as_slice()[place.key].tangent {
                    Tangent::Eased => painter.circle(point, HANDLE_RADIUS - 0.5, fill, outline),
                    Tangent::Linear => {
                        painter.add(polygon(point, &[Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT], fill))
                    }
                    Tangent::Stepped => {
                        let square = Rect::from_center_size(point, Vec2::splat(1.6 * HANDLE_RADIUS));
                        painter.rect(square, 0, fill, outline, StrokeKind::Middle)
                    }
                };
            }
            Target::Falloff { direction, .. } => {
                let side = 0.7 * direction as f32;
                painter.add(polygon(
                    point,
                    &[vec2(0.0, -0.8), vec2(side, 0.0), vec2(0.0, 0.8)],
                    colors.warning,
                ));
            }
            Target::Curve | Target::Nothing => {}
        }
    }
}

/// Where the channel has keys, for a view that is too wide to show them.
pub(super) fn paint_spans(ui: &Ui, lane: Rect, axis: &Axis, studio: &Studio) {
    let mut mesh = Mesh::default();
    for curve in &studio.line().inputs.keys {
        if axis.shows(&curve.span_s()) && curve.changes(studio.keyed_channel()) {
            let across = axis.x_range(curve.span_s()).expand(0.5);
            let bar = Rect::from_x_y_ranges(across, lane.top()..=lane.top() + SPAN_BAR_HEIGHT);
            mesh.add_colored_rect(bar, theme::colors(ui).warning);
        }
    }
    ui.painter_at(lane).add(Shape::mesh(mesh));
}

fn menu_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let style = studio.key_style();
    for mode in KeyMode::ALL {
        if ui.radio(style.mode == mode, mode.name()).on_hover_text(mode.help()).clicked() {
            studio.send(KeyCommand::SetMode(mode));
        }
    }
    ui.separator();
    for tangent in Tangent::ALL {
        if ui.radio(style.tangent == tangent, tangent.name()).on_hover_text(tangent.help()).clicked() {
            studio.send(KeyCommand::SetTangent(tangent));
        }
    }
    ui.separator();
    for action in [Action::AddKey, Action::Copy, Action::Paste, Action::Merge, Action::Delete] {
        action.menu_item_ui(ui, studio, view);
    }
    if studio.workspace() != Workspace::Act
        && widgets::text_button(
            ui,
            "More under Act",
            "Show a larger curve, with all the controls of its keys",
        )
    {
        studio.send(Command::Show(Workspace::Act));
    }
}
