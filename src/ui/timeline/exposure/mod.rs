//! The timeline of a 2D character as an exposure sheet: numbered frames, and the drawing that each exports.

mod drawings;
mod frames;
mod keys;
mod tools;

use std::sync::Arc;

use eframe::egui::{Rect, Ui};

use super::Axis;
use crate::face::Face;
use crate::face::tiles::Kit;
use crate::studio::Studio;
use crate::ui::character::tile_view::Textures;

pub(super) use frames::paint_scale;
pub(in crate::ui) use keys::take_keys;

pub(super) const DRAWINGS_HEIGHT: f32 = 46.0;
/// A sheet opens close enough for its drawings to show.
pub(super) const FIRST_SPAN_S: f64 = 5.0;
const TOOLS_HEIGHT: f32 = 30.0;

#[derive(Default)]
pub(super) struct Sheet {
    /// The shown face's serial number for the kit that the textures are of.
    serial: u64,
    textures: Textures,
}

impl Sheet {
    fn kit(&mut self, studio: &Studio) -> Option<Arc<Kit>> {
        let serial = studio.shown_face().serial();
        if self.serial != serial {
            *self = Self { serial, ..Self::default() };
        }
        match studio.shown_face().face() {
            Face::Tiles(kit) => Some(kit.clone()),
            _ => None,
        }
    }

    pub fn drawings_ui(&mut self, ui: &Ui, lane: Rect, axis: &Axis, studio: &Studio) {
        if let Some(kit) = self.kit(studio) {
            drawings::ui(ui, lane, axis, &kit, studio, &mut self.textures);
        }
    }

    /// Takes a row off the top of the timeline, with the gutter beside it. Gives the room that is left.
    pub fn tools_ui(&mut self, ui: &mut Ui, body: Rect, studio: &Studio) -> Rect {
        let Some(kit) = self.kit(studio) else { return body };
        let (row, below) = body.split_top_bottom_at_y(body.top() + TOOLS_HEIGHT);
        tools::ui(ui, row.union(super::gutter_of(row)), &kit, studio, &mut self.textures);
        below
    }
}
