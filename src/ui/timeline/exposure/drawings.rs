//! The lane of drawings: what each frame exports, what was set by hand, and what the frames leave out.

use std::ops::Range;

use eframe::egui::{Align2, Button, FontId, Mesh, Rangef, Rect, Response, Shape, Stroke, StrokeKind, Ui};
use eframe::egui::{pos2, vec2};

use super::super::Axis;
use super::super::pointer::{dragged_to_s, lane_response, taken_at_s};
use super::{frames, keys};
use crate::face::tiles::{Cel, Exposure, Kit, frames_of};
use crate::studio::{EditorCommand, PlaybackCommand, Selection, Studio};
use crate::track::Viseme;
use crate::ui::character::tile_view::{PAPER, Textures};
use crate::ui::{theme, widgets};

/// Above the drawings, for the marks of dropped shapes.
const MARKS_HEIGHT: f32 = 7.0;
const NAME_HEIGHT: f32 = 13.0;
const LEAST_PICTURE_WIDTH: f32 = 9.0;
/// With less room than this for a frame, only some frames are looked at.
const LEAST_FRAME_WIDTH: f32 = 1.5;

/// What the lane is drawn from.
struct Lane<'a> {
    rect: Rect,
    axis: &'a Axis,
    kit: &'a Kit,
    exposure: &'a Exposure,
    studio: &'a Studio,
}

/// A sound whose drawing no frame shows.
struct Dropped {
    x: f32,
    viseme: Viseme,
    shape: &'static str,
}

pub(super) fn ui(ui: &Ui, rect: Rect, axis: &Axis, kit: &Kit, studio: &Studio, textures: &mut Textures) {
    let Some(exposure) = studio.shown_face().exposure() else { return };
    let lane = Lane { rect, axis, kit, exposure, studio };
    let response = lane_response(ui, rect, "Drawing lane");
    lane.take_pointer(ui, &response);
    lane.paint_holds(ui, textures);
    lane.paint_hand_work(ui);
    let dropped = lane.dropped();
    lane.paint_dropped(ui, &dropped);
    let chosen = frames::chosen(ui.ctx(), studio);
    if !studio.is_playing() {
        let outline = Rect::from_x_y_ranges(lane.across(&chosen), lane.cells().y_range());
        ui.painter_at(rect).rect_stroke(
            outline,
            1,
            Stroke::new(2.0, theme::colors(ui).accent),
            StrokeKind::Middle,
        );
    }
    widgets::context_menu(&response, &mut |ui| {
        for swatch in keys::palette(kit, studio) {
            if ui.button(swatch.shape).on_hover_text(&kit.tiles[swatch.tile].path).clicked() {
                studio.set_drawing(&chosen, swatch.set, swatch.shape);
            }
        }
        let why_disabled =
            (!chosen.clone().any(|frame| lane.is_by_hand(frame))).then_some("No drawing was set here");
        let button = Button::new("Follow the track").shortcut_text("Delete");
        if widgets::button(ui, button, "Take away the drawing that was set here", why_disabled) {
            studio.clear_drawings(&chosen);
        }
    });
    if let Some(pointer) = response.hover_pos() {
        response.on_hover_text_at_pointer(lane.describe(pointer.x, &dropped));
    }
}

impl Lane<'_> {
    fn cells(&self) -> Rect {
        self.rect.with_min_y(self.rect.top() + MARKS_HEIGHT)
    }

    fn seconds(&self, frame: usize) -> f64 {
        frame as f64 / self.exposure.stepper.fps
    }

    fn across(&self, frames: &Range<usize>) -> Rangef {
        self.axis.x_range(self.seconds(frames.start)..self.seconds(frames.end))
    }

    fn frame_at(&self, audio_s: f64) -> usize {
        self.exposure.stepper.frame_at(audio_s).min(self.exposure.frame_count() - 1)
    }

    fn cel(&self, frame: usize) -> Cel {
        self.exposure.cel(self.kit, self.studio.stance_at(self.kit, self.seconds(frame)), frame)
    }

    fn is_by_hand(&self, frame: usize) -> bool {
        let cues = self.studio.line().inputs.cues.drawings.as_slice();
        cues.iter().any(|cue| frames_of(cue, self.exposure.stepper).contains(&frame))
    }

    /// A click goes to a frame, and a drag marks several.
    fn take_pointer(&self, ui: &Ui, response: &Response) {
        let studio = self.studio;
        let go_to = |frame: usize| {
            studio.send(PlaybackCommand::GoTo(self.seconds(frame).midpoint(self.seconds(frame + 1))))
        };
        if let Some(frame) = taken_at_s(ui, response, self.axis).map(|seconds| self.frame_at(seconds)) {
            ui.data_mut(|data| data.insert_temp(response.id, frame));
            if studio.editor().selection != Selection::Nothing {
                studio.send(EditorCommand::Select(Selection::Nothing));
            }
            if !response.secondary_clicked() || !frames::chosen(ui.ctx(), studio).contains(&frame) {
                frames::mark(ui.ctx(), studio.frames_with(frame), studio);
                go_to(frame);
            }
        }
        if let Some(to) = dragged_to_s(response, self.axis).map(|seconds| self.frame_at(seconds))
            && let Some(from) = ui.data(|data| data.get_temp::<usize>(response.id))
        {
            let marked = studio.frames_with(from.min(to)).start..studio.frames_with(from.max(to)).end;
            frames::mark(ui.ctx(), marked, studio);
            if to != studio.frame() {
                go_to(to);
            }
        }
    }

    /// The runs of frames in view that show one drawing.
    fn holds(&self) -> Vec<(Range<usize>, Cel)> {
        let frame_width = (self.seconds(1) / self.axis.seconds_per_point()) as f32;
        let stride = (LEAST_FRAME_WIDTH / frame_width).ceil() as usize;
        let first = self.frame_at(self.axis.shown_s.start);
        let choice = self.studio.face_choice();
        let mut stance_at = self.kit.stances(&self.studio.setup().layout, choice, &self.studio.line().inputs);
        let mut holds: Vec<(Range<usize>, Cel)> = Vec::new();
        for frame in (first - first % stride..=self.frame_at(self.axis.shown_s.end)).step_by(stride) {
            let cel = self.exposure.cel(self.kit, stance_at(self.seconds(frame)), frame);
            match holds.last_mut() {
                Some((frames, last)) if last.tile == cel.tile => frames.end = frame + stride,
                _ => holds.push((frame..frame + stride, cel)),
            }
        }
        holds
    }

    fn paint_holds(&self, ui: &Ui, textures: &mut Textures) {
        let colors = theme::colors(ui);
        let cells = self.cells();
        let mut mesh = Mesh::default();
        let mut labelled = Vec::new();
        for (frames, cel) in self.holds() {
            let Some((tile, shapes)) = cel.tile.zip(self.exposure.shapes(self.kit, cel.stance)) else {
                continue;
            };
            let shape = *shapes.column.at(frames.start);
            let viseme = shapes.set().sound_of(shape).viseme;
            let across = self.across(&frames);
            let gap = if across.span() > 3.0 { 1.0 } else { 0.0 };
            let cell = Rect::from_x_y_ranges(across.min..=across.max - gap, cells.y_range());
            let (picture, name) = cell.split_top_bottom_at_y(cell.bottom() - NAME_HEIGHT);
            let has_picture = cell.width() >= LEAST_PICTURE_WIDTH;
            mesh.add_colored_rect(picture, if has_picture { PAPER } else { PAPER.gamma_multiply(0.6) });
            mesh.add_colored_rect(name, colors.viseme(viseme));
            if has_picture {
                labelled.push((picture, name, tile, cel.stance, shape, viseme));
            }
        }
        ui.painter().add(Shape::mesh(mesh));
        // Pictures and names go in two passes, since each change of texture costs a draw call.
        for &(picture, _, tile, stance, ..) in &labelled {
            // A drawing stands at the start of its hold, as on paper.
            let room = picture.with_max_x(picture.right().min(picture.left() + 1.5 * picture.height()));
            textures.paint_tile(ui, self.kit, tile, room.shrink(1.0), self.kit.ink_box_px(stance), 1.0);
        }
        for &(_, name, .., shape, viseme) in &labelled {
            if name.width() > 6.0 * shape.len() as f32 + 2.0 {
                let place = name.left_center() + vec2(2.0, 0.0);
                ui.painter().text(
                    place,
                    Align2::LEFT_CENTER,
                    shape,
                    FontId::proportional(10.5),
                    colors.on_viseme(viseme),
                );
            }
        }
    }

    fn paint_hand_work(&self, ui: &Ui) {
        let cues = self.studio.line().inputs.cues.drawings.as_slice();
        let shown_s = &self.axis.shown_s;
        for cue in cues.iter().filter(|cue| cue.end_s > shown_s.start && cue.start_s < shown_s.end) {
            let across = self.across(&frames_of(cue, self.exposure.stepper));
            let top = self.cells().top();
            ui.painter().rect_filled(
                Rect::from_x_y_ranges(across, top - 3.0..=top + 1.0),
                0,
                theme::colors(ui).accent,
            );
        }
    }

    /// Those in view, unless there are too many to tell apart.
    fn dropped(&self) -> Vec<Dropped> {
        let line = self.studio.line();
        let layout = &self.studio.setup().layout;
        let shown = self.axis.events_in_view(line);
        let shapes = self.exposure.shapes(self.kit, self.studio.stance(self.kit));
        let Some(shapes) = shapes else { return Vec::new() };
        if shown.len() as f32 * 2.0 > self.rect.width() {
            return Vec::new();
        }
        let dropped = shown.filter_map(|index| {
            let event = &line.track.events()[index];
            let span_s = line.event_span(index, self.studio.duration_s());
            self.exposure.drops(shapes, layout, event, &span_s).then(|| Dropped {
                x: self.axis.x(span_s.start.midpoint(span_s.end)),
                viseme: event.viseme,
                shape: shapes.wanted_by(layout, event),
            })
        });
        dropped.collect()
    }

    /// A lost closure is the one that viewers see.
    fn paint_dropped(&self, ui: &Ui, dropped: &[Dropped]) {
        let colors = theme::colors(ui);
        let top = self.rect.top();
        let mut mesh = Mesh::default();
        for &Dropped { x, viseme, .. } in dropped {
            let color = if viseme.is_closure() { colors.error } else { colors.warning };
            let first = mesh.vertices.len() as u32;
            for corner in [pos2(x - 3.5, top), pos2(x + 3.5, top), pos2(x, top + MARKS_HEIGHT - 1.0)] {
                mesh.colored_vertex(corner, color);
            }
            mesh.add_triangle(first, first + 1, first + 2);
        }
        ui.painter_at(self.rect).add(Shape::mesh(mesh));
    }

    fn describe(&self, x: f32, dropped: &[Dropped]) -> String {
        let frame = self.frame_at(self.axis.seconds(x));
        let drawing = self.cel(frame).tile.map_or("no mouth", |tile| &self.kit.tiles[tile].path);
        let by_hand = if self.is_by_hand(frame) { ", set by hand" } else { "" };
        let mut text = format!("Frame {frame} ({} in a DAT file): {drawing}{by_hand}", frame + 1);
        for Dropped { viseme, shape, .. } in dropped.iter().filter(|each| (each.x - x).abs() < 5.0) {
            text += &format!("\nDropped: no frame shows {shape} for the {viseme} here");
        }
        text + "\nClick or drag, then press 1 to 9 to set a drawing."
    }
}
