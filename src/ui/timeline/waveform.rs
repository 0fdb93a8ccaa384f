//! The sound lane.

use std::sync::{Arc, Weak};

use eframe::egui::{Mesh, Rect, Shape, Ui};

use super::{Axis, text};
use crate::audio::{BlockCache, Clip};
use crate::studio::Studio;
use crate::ui::theme;

/// The outline as it was last drawn. Finding it reads up to a million samples.
#[derive(Default)]
pub(super) struct Waveform {
    clip: Weak<Clip>,
    /// The axis, the lane, and whether the theme was dark.
    made_for: Option<(Axis, Rect, bool)>,
    mesh: Arc<Mesh>,
}

impl Waveform {
    pub fn paint(&mut self, ui: &Ui, lane: Rect, axis: &Axis, studio: &Studio) {
        let Some(clip) = studio.audio().map(|audio| &audio.clip) else {
            if !studio.is_preparing_line() {
                text::paint_note(ui, lane, "No audio. Drop some on the window.");
            }
            return;
        };
        let made_for = Some((axis.clone(), lane, ui.visuals().dark_mode));
        let shown = Arc::downgrade(clip);
        if self.made_for != made_for || !self.clip.ptr_eq(&shown) {
            *self = Self { clip: shown, made_for, mesh: outline(ui, lane, axis, clip).into() };
        }
        ui.painter_at(lane).add(Shape::Mesh(self.mesh.clone()));
    }
}

fn outline(ui: &Ui, lane: Rect, axis: &Axis, clip: &Clip) -> Mesh {
    let colors = theme::colors(ui);
    let color = colors.well.lerp_to_gamma(colors.weak, 0.75);
    // Scaled to the loudest sample, so that a whisper can be read as well as a shout.
    let points_per_unit = (lane.height() / 2.0 - 1.0) / clip.loudest().max(1e-3);
    let mut cache = BlockCache::default();
    let mut mesh = Mesh::default();
    for column_s in axis.columns(1.0) {
        let [bottom, top] =
            clip.peak(column_s.clone(), &mut cache).map(|peak| lane.center().y - peak * points_per_unit);
        mesh.add_colored_rect(Rect::from_x_y_ranges(axis.x_range(column_s), top - 0.5..=bottom + 0.5), color);
    }
    mesh
}
