//! White text on an opaque picture, in the window's own font.

use epaint::text::{FontDefinitions, Fonts, TextOptions};
use epaint::{Color32, FontId};
use image::RgbaImage;

const SIZE_PX: f32 = 15.0;

pub(super) struct Lettering(Fonts);

impl Default for Lettering {
    fn default() -> Self {
        Self(Fonts::new(TextOptions::default(), FontDefinitions::default()))
    }
}

impl Lettering {
    pub fn write(&mut self, picture: &mut RgbaImage, [left, top]: [u32; 2], text: &str) {
        let font = FontId::proportional(SIZE_PX);
        let galley = self.0.with_pixels_per_point(1.0).layout_no_wrap(text.into(), font, Color32::WHITE);
        let atlas = self.0.texture_atlas().image();
        // Each glyph is a rectangle of the atlas, at its own size.
        for [first, _, _, last] in galley.rows.iter().flat_map(|row| row.visuals.mesh.vertices.as_chunks().0)
        {
            let size = last.uv - first.uv;
            for (x, y) in (0..size.y as u32).flat_map(|y| (0..size.x as u32).map(move |x| (x, y))) {
                let ink = u16::from(
                    atlas[(first.uv.x as usize + x as usize, first.uv.y as usize + y as usize)].a(),
                );
                let place = [left + x, top + y];
                let [x, y] =
                    [0, 1].map(|axis| place[axis].saturating_add_signed(first.pos[axis].round() as i32));
                for value in picture.get_pixel_mut_checked(x, y).into_iter().flat_map(|pixel| &mut pixel.0) {
                    *value += (u16::from(255 - *value) * ink / 255) as u8;
                }
            }
        }
    }
}
