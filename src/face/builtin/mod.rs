//! The built-in face: a vector portrait on which each of ARKit's 52 channels shows.
//!
//! The art is laid out in face units: the origin lies between the eyes, y points down, and the head
//! is 200 wide. The character's left is the viewer's right, +x. Light comes from the upper left.

mod body;
mod brows;
mod canvas;
mod clip;
mod controls;
mod eyes;
mod geometry;
mod hair;
mod head;
mod lips;
mod mouth;
mod mouth_shape;
mod nose;
mod palette;
#[cfg(test)]
mod tests;
mod turning;

use epaint::{Mesh, Rect, pos2};

use canvas::Canvas;
use controls::Controls;
use mouth_shape::MouthShape;
use turning::Turning;

use crate::channel::{Arkit, Side, Turn};
use crate::engine::Frame;

/// How far the teeth are behind the lips, in face units.
const TEETH_DEPTH: f32 = 9.0;

/// All that the face shows. Weights alone leave the head straight.
#[derive(Clone, Copy)]
pub(crate) struct Posture {
    /// In [`Arkit`] order. Each is clamped to 0–1.5, and NaN counts as 0.
    weights: [f32; Arkit::COUNT],
    head: Turn,
}

impl From<&[f32; Arkit::COUNT]> for Posture {
    fn from(weights: &[f32; Arkit::COUNT]) -> Self {
        Self { weights: *weights, head: Turn::default() }
    }
}

impl From<&Frame> for Posture {
    fn from(frame: &Frame) -> Self {
        let mut weights = *frame.arkit();
        // A capture or a hand key may turn an eye by its angles alone.
        for side in Side::BOTH {
            let Turn { left_deg, up_deg, .. } = frame.eye_turn(side);
            for (shape, degrees) in side.look_shapes().into_iter().zip([left_deg, -left_deg, up_deg, -up_deg])
            {
                weights[shape as usize] = degrees / Turn::FULL_LOOK_DEG;
            }
        }
        Self { weights, head: frame.head_turn() }
    }
}

/// How much of the character fills the rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Framing {
    /// Head and shoulders, wholly inside the rectangle unless the head tilts far.
    Portrait,
    /// Nose tip to chin, with the head held straight. The rest overflows the rectangle, so the caller clips.
    Mouth,
}

impl Framing {
    /// What must be in view, in face units.
    fn view(self) -> Rect {
        match self {
            Self::Portrait => Rect::from_min_max(pos2(-166.0, -178.0), pos2(166.0, 244.0)),
            Self::Mouth => Rect::from_min_max(pos2(-66.0, 33.0), pos2(66.0, 168.0)),
        }
    }
}

/// Draws the face as one untextured, anti-aliased mesh, fitted and centred in `rect`.
///
/// A rectangle without a finite, positive area gives an empty mesh.
pub(crate) fn mesh(posture: impl Into<Posture>, rect: Rect, framing: Framing, pixels_per_point: f32) -> Mesh {
    let Some(mut canvas) = Canvas::fit(framing.view(), rect, pixels_per_point) else {
        return Mesh::default();
    };
    let Posture { weights, head } = posture.into();
    let turning = Turning::new(if framing == Framing::Portrait { head } else { Turn::default() });
    let controls = Controls::new(&weights);
    let mut mouth = MouthShape::new(&controls);
    mouth.upper_teeth.x -= TEETH_DEPTH * turning.parallax.x;
    mouth.lower_teeth.x -= TEETH_DEPTH * turning.parallax.x;

    canvas.moved(|point| turning.back_hair(point), hair::draw_back);
    body::draw(&mut canvas, &mouth, &turning);
    head::draw(&mut canvas, &controls, &mouth, &turning);
    canvas
        .moved(|point| turning.nose(point), |canvas| nose::draw(canvas, &controls, &mouth, turning.parallax));
    canvas.moved(|point| turning.mouth(point), |canvas| mouth::draw(canvas, &controls, &mouth));
    if canvas.visible_top() < eyes::LOWEST_Y {
        canvas.moved(|point| turning.skull(point), |canvas| draw_upper_face(canvas, &controls));
    }
    canvas.finish()
}

fn draw_upper_face(canvas: &mut Canvas, controls: &Controls) {
    brows::draw_forehead(canvas, controls);
    for side in &controls.sides {
        eyes::draw(canvas, side);
        brows::draw(canvas, side);
    }
    hair::draw_front(canvas);
}
