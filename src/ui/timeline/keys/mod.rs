//! What the pointer does to the hand keys on the curve lane.

mod handles;
mod painting;

use std::ops::RangeInclusive;

use eframe::egui::{Id, PointerButton, Pos2, Rect, Response, StrokeKind, Ui, pos2};

pub(super) use painting::paint_spans;

use super::curves::Plot;
use super::pointer::{lane_response, taken_at};
use crate::engine::{KeyMode, Tangent};
use crate::studio::{Command, Selection, Studio, Workspace};
use crate::studio::{CurveSamples, EditorCommand, KeyCommand, KeyPlaces, PlaybackCommand};
use crate::ui::{Action, View, theme, widgets};
use handles::{Handles, Target};
use painting::{paint_curves, paint_handles, paint_offer};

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
