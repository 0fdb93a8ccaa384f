//! Painting a scene without a GPU.

use std::collections::HashSet;

use epaint::emath::RectTransform;
use epaint::{Pos2, Rect, vec2};
use image::RgbaImage;
use tiny_skia::{
    FillRule, FilterQuality, Paint, PathBuilder, Pattern, PixmapMut, PixmapRef, SpreadMode, Transform,
};

use super::{Kit, Scene, Source, Sprite};
use crate::face::picture;

/// Paints premultiplied pictures of one size. It keeps the last body, on which only the mouth changes.
pub(crate) struct Painter {
    size_px: [u32; 2],
    body: Option<(Sprite, RgbaImage)>,
}

impl Painter {
    pub fn new(size_px: [u32; 2]) -> Self {
        Self { size_px, body: None }
    }

    /// Fits `view`, a part of the backdrop, into the picture. `art` is the premultiplied pose, if the scene has one.
    pub(crate) fn paint(
        &mut self,
        kit: &Kit,
        scene: &Scene,
        view: Rect,
        art: Option<&RgbaImage>,
    ) -> RgbaImage {
        let [width, height] = self.size_px;
        let frame = Rect::from_min_size(Pos2::ZERO, vec2(width as f32, height as f32));
        let to_frame = Scene::fit(view, frame);
        let mut picture = RgbaImage::new(width, height);
        for sprite in &scene.sprites {
            let sprite = Sprite { corners: sprite.corners.map(|corner| to_frame * corner), ..*sprite };
            match (sprite.source, &self.body, art) {
                (Source::Tile(tile), ..) => draw(&mut picture, &kit.tiles[tile].ink, &sprite),
                (Source::Pose(_), Some((painted, body)), _) if *painted == sprite => {
                    picture.copy_from_slice(body)
                }
                (Source::Pose(_), _, Some(art)) => {
                    draw(&mut picture, art, &sprite);
                    self.body = Some((sprite, picture.clone()));
                }
                (Source::Pose(_), _, None) => {}
            }
        }
        picture
    }
}

impl Scene {
    /// Scales a part of the backdrop to fit a frame, and centres it there.
    pub fn fit(view: Rect, frame: Rect) -> RectTransform {
        let scale = (frame.size() / view.size()).min_elem();
        RectTransform::from_to(view, Rect::from_center_size(frame.center(), scale * view.size()))
    }
}

/// Small, with hard edges and few colours. It is enlarged without smoothing.
pub(crate) fn is_pixel_art(image: &RgbaImage) -> bool {
    let pixels = picture::pixels(image);
    image.width().max(image.height()) <= 256
        && pixels.iter().all(|pixel| [0, 255].contains(&pixel[3]))
        && HashSet::<_>::from_iter(pixels).len() <= 32
}

fn draw(picture: &mut RgbaImage, source: &RgbaImage, sprite: &Sprite) {
    let [origin, right, far, below] = sprite.corners;
    let across = (right - origin) / sprite.part.width();
    let down = (below - origin) / sprite.part.height();
    // Bilinear sampling skips pixels, and so aliases, below half size.
    if source.width() > 1 && 2.0 * across.length() < source.width() as f32 {
        return draw(picture, &picture::halved(source), sprite);
    }
    let start = origin - across * sprite.part.left() - down * sprite.part.top();
    let x = across / source.width() as f32;
    let y = down / source.height() as f32;
    let transform = Transform::from_row(x.x, x.y, y.x, y.y, start.x, start.y);
    let mut outline = PathBuilder::new();
    outline.move_to(origin.x, origin.y);
    for corner in [right, far, below] {
        outline.line_to(corner.x, corner.y);
    }
    let (width, height) = picture.dimensions();
    let pixels = PixmapRef::from_bytes(source, source.width(), source.height());
    if let (Some(mut target), Some(pixels), Some(outline)) =
        (PixmapMut::from_bytes(picture, width, height), pixels, outline.finish())
    {
        let is_crisp = x.length() > 1.0 && is_pixel_art(source);
        let quality = if is_crisp { FilterQuality::Nearest } else { FilterQuality::Bilinear };
        let shader = Pattern::new(pixels, SpreadMode::Pad, quality, 1.0, transform);
        let paint = Paint { shader, ..Paint::default() };
        target.fill_path(&outline, &paint, FillRule::Winding, Transform::identity(), None);
    }
}
