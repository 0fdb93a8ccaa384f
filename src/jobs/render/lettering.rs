//! White text on a premultiplied picture, in the window's own font.

use std::sync::Arc;

use epaint::text::{FontDefinitions, Fonts, Galley, TextOptions};
use epaint::{Color32, FontId, Pos2, Vec2};
use image::RgbaImage;

pub(super) struct Lettering {
    fonts: Fonts,
    font: FontId,
}

impl Lettering {
    pub fn new(font: FontId) -> Self {
        Self { fonts: Fonts::new(TextOptions::default(), FontDefinitions::default()), font }
    }

    fn lay_out(&mut self, text: &str) -> Arc<Galley> {
        self.fonts.with_pixels_per_point(1.0).layout_no_wrap(text.into(), self.font.clone(), Color32::WHITE)
    }

    pub fn size_px(&mut self, text: &str) -> Vec2 {
        self.lay_out(text).size()
    }

    /// `corner` is the text's top left.
    pub fn write(&mut self, picture: &mut RgbaImage, corner: Pos2, text: &str, opacity: f32) {
        let galley = self.lay_out(text);
        let atlas = self.fonts.texture_atlas().image();
        // Each glyph is a rectangle of the atlas, at its own size.
        for [first, _, _, last] in galley.rows.iter().flat_map(|row| row.visuals.mesh.vertices.as_chunks().0)
        {
            let size = last.uv - first.uv;
            let origin = (corner + first.pos.to_vec2()).round();
            for (x, y) in (0..size.y as usize).flat_map(|y| (0..size.x as usize).map(move |x| (x, y))) {
                let ink = atlas[(first.uv.x as usize + x, first.uv.y as usize + y)].a();
                let [x, y] = [origin.x as i64 + x as i64, origin.y as i64 + y as i64].map(u32::try_from);
                if let (Ok(x), Ok(y)) = (x, y)
                    && let Some(pixel) = picture.get_pixel_mut_checked(x, y)
                {
                    lay_over(&mut pixel.0, [255; 4], opacity * f32::from(ink) / 255.0);
                }
            }
        }
    }
}

/// `colour` is opaque.
pub(super) fn lay_over(pixel: &mut [u8; 4], colour: [u8; 4], opacity: f32) {
    for (value, over) in pixel.iter_mut().zip(colour) {
        *value = (f32::from(*value) + (f32::from(over) - f32::from(*value)) * opacity).round() as u8;
    }
}
