//! The keys that set a frame's drawing.

use eframe::egui::{Key, Modifiers, Ui};

use super::frames;
use crate::face::Face;
use crate::face::tiles::{Kit, TileSet};
use crate::studio::{Selection, Studio};
use crate::track::Viseme;
use crate::ui::actions::RETYPE_KEYS;

/// They take the drawings of the palette in order.
pub(super) const DRAWING_KEYS: [Key; 9] = {
    use Key::*;
    [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9]
};

/// A mouth that the character has for the frame at the playhead.
pub(super) struct Swatch {
    pub set: TileSet,
    pub shape: &'static str,
    pub tile: usize,
}

/// Each different drawing once, in its set's order.
pub(super) fn palette(kit: &Kit, studio: &Studio) -> Vec<Swatch> {
    let stance = studio.stance(kit);
    let Some(fullest) = kit.mouths_for(stance).last() else { return Vec::new() };
    let set = fullest.set;
    let mut palette: Vec<Swatch> = Vec::new();
    for shape in set.shapes().filter(|shape| fullest.tiles.contains_key(shape)) {
        if let Some(tile) = kit.tile_like(stance, set, shape)
            && palette.iter().all(|swatch| swatch.tile != tile)
        {
            palette.push(Swatch { set, shape, tile });
        }
    }
    palette
}

/// The visemes' letters and Delete are for the frames only while nothing else is selected.
pub(in crate::ui) fn take_keys(ui: &Ui, studio: &Studio) {
    let Face::Tiles(kit) = studio.shown_face().face() else { return };
    if ui.ctx().text_edit_focused() || studio.is_monitoring() || ui.input(|input| input.events.is_empty()) {
        return;
    }
    let was_pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let chosen = frames::chosen(ui.ctx(), studio);
    let palette = palette(kit, studio);
    for (swatch, key) in palette.iter().zip(DRAWING_KEYS) {
        if was_pressed(key) {
            studio.set_drawing(&chosen, swatch.set, swatch.shape);
        }
    }
    let Some(set) = palette.first().map(|swatch| swatch.set) else { return };
    if studio.editor().selection != Selection::Nothing {
        return;
    }
    for (viseme, key) in Viseme::ALL.into_iter().zip(RETYPE_KEYS) {
        if was_pressed(key) {
            studio.set_drawing(&chosen, set, studio.setup().layout.shape_for(set, viseme));
        }
    }
    if was_pressed(Key::Delete) || was_pressed(Key::Backspace) {
        studio.clear_drawings(&chosen);
    }
}
