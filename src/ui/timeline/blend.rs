//! The lane that shows which sounds hold the jaw, the lips and the corners of the mouth.

use std::sync::Arc;

use eframe::egui::{Mesh, Rect, Role, Sense, Shape, Ui, WidgetInfo};

use super::{Axis, text};
use crate::engine::{Evaluator, MouthPart, Pull};
use crate::studio::Studio;
use crate::ui::{explanation, theme};

const PARTS: [MouthPart; 3] = [MouthPart::Jaw, MouthPart::Lips, MouthPart::Corners];
pub(super) const HEIGHT: f32 = 38.0;
const COLUMN_WIDTH: f32 = 2.0;
/// Wider columns would skip whole sounds.
const LONGEST_COLUMN_S: f64 = 0.06;
/// A smaller share cannot be seen.
const LEAST_SHARE: f32 = 0.02;

/// After a change to the speech, one of this many stretches of the lane is worked out again in each frame.
const PIECES: usize = 6;

/// The strips take a millisecond to work out, so they are kept from frame to frame.
#[derive(Default)]
pub(super) struct Strips {
    /// The axis, the lane, and whether the theme was dark.
    made_for: Option<(Axis, Rect, bool)>,
    /// Each with the revision of the speech that it shows.
    pieces: [(u64, Arc<Mesh>); PIECES],
}

impl Strips {
    fn paint(&mut self, ui: &Ui, lane: Rect, axis: &Axis, studio: &Studio) {
        let revision = studio.preview().speech_revision();
        let made = |piece| (revision, Arc::new(strips(ui, lane, axis, piece, studio.preview().evaluator())));
        let made_for = Some((axis.clone(), lane, ui.visuals().dark_mode));
        let oldest = (0..PIECES).min_by_key(|&piece| self.pieces[piece].0).unwrap_or(0);
        if self.made_for != made_for {
            *self = Self { made_for, pieces: std::array::from_fn(made) };
        } else if self.pieces[oldest].0 != revision {
            self.pieces[oldest] = made(oldest);
            ui.ctx().request_repaint();
        }
        ui.painter_at(lane).extend(self.pieces.iter().map(|(_, mesh)| Shape::Mesh(mesh.clone())));
    }
}

pub(super) fn ui(ui: &Ui, lane: Rect, axis: &Axis, studio: &Studio, kept: &mut Strips) {
    let row_height = lane.height() / PARTS.len() as f32;
    for part in PARTS {
        let top = lane.top() + row_height * part as usize as f32;
        text::paint_title(ui, lane.with_min_y(top).with_max_y(top + row_height), part.name());
    }
    if axis.seconds_per_point() * f64::from(COLUMN_WIDTH) > LONGEST_COLUMN_S {
        return text::paint_note(ui, lane, "Zoom in to see how the sounds blend");
    }

    let evaluator = studio.preview().evaluator();
    kept.paint(ui, lane, axis, studio);

    let response = ui.interact(lane, ui.scope_id().with("blend"), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Blend of sounds"));
    if let Some(pointer) = response.hover_pos() {
        response.on_hover_ui_at_pointer(|ui| shares_ui(ui, &evaluator.pulls(axis.seconds(pointer.x))));
    }
}

fn strips(ui: &Ui, lane: Rect, axis: &Axis, piece: usize, evaluator: &Evaluator) -> Mesh {
    let colors = theme::colors(ui);
    let row_height = lane.height() / PARTS.len() as f32;
    let mut mesh = Mesh::default();
    let count = axis.columns(COLUMN_WIDTH).count().div_ceil(PIECES);
    for column_s in axis.columns(COLUMN_WIDTH).skip(piece * count).take(count) {
        let pulls = evaluator.pulls(column_s.start.midpoint(column_s.end));
        let across = axis.x_range(column_s);
        for part in PARTS {
            let mut top = lane.top() + row_height * part as usize as f32;
            for pull in &pulls {
                let bottom = top + pull.shares[part] * (row_height - 1.0);
                if pull.shares[part] >= LEAST_SHARE {
                    mesh.add_colored_rect(
                        Rect::from_x_y_ranges(across, top..=bottom),
                        colors.viseme(pull.shape),
                    );
                }
                top = bottom;
            }
        }
    }
    mesh
}

fn shares_ui(ui: &mut Ui, pulls: &[Pull]) {
    for part in PARTS {
        let shares = pulls.iter().map(|pull| (*pull, pull.shares[part]));
        let named = explanation::by_origin(shares, LEAST_SHARE);
        let texts = named.iter().map(|(origin, share)| format!("{origin} {:.0}%", 100.0 * share));
        ui.label(format!("{}: {}", part.name(), Vec::from_iter(texts).join(", ")));
    }
}
