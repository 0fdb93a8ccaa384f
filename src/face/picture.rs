//! The few things that are done to an image's pixels.

use epaint::emath::lerp;
use image::RgbaImage;

pub fn pixels(image: &RgbaImage) -> &[[u8; 4]] {
    image.as_raw().as_chunks().0
}

pub(crate) fn pixels_mut(image: &mut RgbaImage) -> &mut [[u8; 4]] {
    image.as_chunks_mut().0
}

/// A copy of the part at a left, top, width and height, which must lie within the image.
pub(crate) fn cropped(image: &RgbaImage, part_px: [u32; 4]) -> RgbaImage {
    let [.., width, height] = part_px;
    let rows: Vec<_> = rows_of(image, part_px).map(<[_]>::as_flattened).collect();
    RgbaImage::from_raw(width, height, rows.concat()).expect("four bytes for each pixel")
}

/// The rows of such a part.
pub(crate) fn rows_of(image: &RgbaImage, part_px: [u32; 4]) -> impl Iterator<Item = &[[u8; 4]]> {
    let [left, top, width, height] = part_px.map(|side| side as usize);
    (top..top + height).map(move |y| &pixels(image)[y * image.width() as usize + left..][..width])
}

/// One channel at a place, from the top left (0) to the bottom right (1), blended from the four nearest pixels.
pub(crate) fn sample(image: &RgbaImage, [across, down]: [f32; 2], channel: usize) -> u8 {
    let neighbours = |share: f32, side_px: u32| {
        let at = (share * side_px as f32 - 0.5).clamp(0.0, (side_px - 1) as f32);
        (at as u32, (at as u32 + 1).min(side_px - 1), at - (at as u32) as f32)
    };
    let (left, right, to_right) = neighbours(across, image.width());
    let (top, bottom, to_bottom) = neighbours(down, image.height());
    let value = |x, y| f32::from(image[(x, y)][channel]);
    let in_row = |y| lerp(value(left, y)..=value(right, y), to_right);
    (lerp(in_row(top)..=in_row(bottom), to_bottom) + 0.5) as u8
}

/// The next mip level: each pixel is the mean of four.
pub(crate) fn halved(image: &RgbaImage) -> RgbaImage {
    let width = image.width() as usize;
    let height = image.height() as usize;
    let mut half = RgbaImage::new((image.width() / 2).max(1), (image.height() / 2).max(1));
    let half_width = half.width() as usize;
    for (y, row) in pixels_mut(&mut half).chunks_mut(half_width).enumerate() {
        let [upper, lower] = [2 * y, 2 * y + 1].map(|y| &pixels(image)[y.min(height - 1) * width..][..width]);
        for (x, pixel) in row.iter_mut().enumerate() {
            let left = 2 * x;
            let right = (2 * x + 1).min(width - 1);
            let sum = spread(upper[left]) + spread(upper[right]) + spread(lower[left]) + spread(lower[right]);
            let mean = (sum + spread([2; 4])) >> 2;
            *pixel = [mean as u8, (mean >> 32) as u8, (mean >> 16) as u8, (mean >> 48) as u8];
        }
    }
    half
}

/// A pixel's channels in 16 bits each, in the order red, blue, green, alpha, so that all add at once.
fn spread(pixel: [u8; 4]) -> u64 {
    let packed = u64::from(u32::from_le_bytes(pixel));
    (packed | packed << 24) & 0x00ff_00ff_00ff_00ff
}

/// Halves an image until no side is longer than `side_px`.
pub(crate) fn within(mut image: RgbaImage, side_px: u32) -> RgbaImage {
    while image.width().max(image.height()) > side_px {
        image = halved(&image);
    }
    image
}

pub(crate) fn premultiply(image: &mut RgbaImage) {
    for pixel in pixels_mut(image).iter_mut().filter(|pixel| pixel[3] < 255) {
        let [r, g, b, a] = *pixel;
        *pixel = epaint::Color32::from_rgba_unmultiplied(r, g, b, a).to_array();
    }
}

pub(crate) fn unmultiply(image: &mut RgbaImage) {
    for pixel in pixels_mut(image).iter_mut().filter(|pixel| (1..255).contains(&pixel[3])) {
        let [r, g, b, a] = *pixel;
        *pixel = epaint::Color32::from_rgba_premultiplied(r, g, b, a).to_srgba_unmultiplied();
    }
}

/// Puts an opaque colour behind a premultiplied image.
pub fn flatten(image: &mut RgbaImage, background: [u8; 3]) {
    for pixel in pixels_mut(image).iter_mut().filter(|pixel| pixel[3] < 255) {
        let showing = u16::from(255 - pixel[3]);
        let over =
            |i: usize| pixel[i].saturating_add(((u16::from(background[i]) * showing + 127) / 255) as u8);
        *pixel = [over(0), over(1), over(2), 255];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halving_averages_each_channel() {
        let image = RgbaImage::from_raw(2, 1, vec![10, 255, 0, 100, 30, 255, 8, 200]).unwrap();
        assert_eq!(pixels(&halved(&image)), [[20, 255, 4, 150]]);
    }

    #[test]
    fn a_sample_blends_between_pixel_centres_and_holds_outside_them() {
        let image = RgbaImage::from_fn(2, 2, |x, y| [0, (40 * x + 100 * y) as u8, 0, 0].into());
        let places = [[0.0, 0.0], [0.25, 0.25], [0.5, 0.25], [0.5, 0.5], [1.0, 1.0]];
        assert_eq!(places.map(|place| sample(&image, place, 1)), [0, 0, 20, 70, 140]);
    }
}
