//! The nose, suggested with light and shadow more than with line.

use epaint::{Pos2, Vec2, pos2, vec2};

use super::canvas::Canvas;
use super::controls::Controls;
use super::geometry::{arch, smoothstep, spline};
use super::mouth_shape::MouthShape;
use super::palette::*;

/// `parallax` is towards where the head is turned.
pub fn draw(canvas: &mut Canvas, controls: &Controls, mouth: &MouthShape, parallax: Vec2) {
    let sway = 0.14 * mouth.centre_x;
    // A sneer lifts the wings more than the tip, and a smile spreads them.
    let at = |x: f32, y: f32| {
        let across = x / 10.0;
        let wing = smoothstep(0.0, 16.0, x.abs());
        let lift = controls
            .blend(across, |side| side.sneer * (2.5 + 4.5 * wing) + (side.upper_up + side.smile) * wing);
        let spread = controls.blend(across, |side| 0.1 * side.sneer + 0.1 * side.smile);
        pos2(x * (0.92 + spread) + sway, y - 4.0 - lift - 1.2 * controls.shrug_upper)
    };
    let curve = |knots: &[(f32, f32)]| -> Vec<Pos2> {
        spline(&knots.iter().map(|&(x, y)| at(x, y)).collect::<Vec<_>>(), 4)
    };

    canvas.haze(
        &spline(&[pos2(19.0, -22.0), pos2(10.5, 0.0), pos2(9.5, 22.0), at(15.0, 48.0)], 4),
        8.5,
        fade(SKIN_SHADE, 0.48),
    );
    canvas.haze(
        &spline(&[pos2(-19.0, -22.0), pos2(-11.5, 0.0), pos2(-11.0, 22.0), at(-15.0, 44.0)], 4),
        6.0,
        fade(SKIN_SHADE, 0.2),
    );
    canvas.glow(at(2.0, 57.0), vec2(17.0, 6.5), fade(SKIN_DEEP, 0.35));
    canvas.glow(at(0.0, 45.0), vec2(20.0, 15.0), fade(BLUSH, 0.36));

    let tip = curve(&[(-16., 50.), (-9., 46.), (0., 45.), (9., 45.), (16., 49.)]);
    let base = curve(&[(-15., 52.), (-8., 53.5), (0., 56.5), (8., 53.5), (15., 52.)]);
    canvas.loft(&tip, &base, &[0.0, 0.5, 1.0], |along, across| {
        fade(SKIN_DEEP, 0.55 * across * across * (0.4 + 0.6 * arch(along)))
    });
    canvas.haze(&spline(&[pos2(-1.5, 0.0), pos2(-1.5, 20.0), at(-1.5, 42.0)], 4), 4.5, fade(SKIN_LIGHT, 0.7));
    canvas.glow(at(-2.0, 41.5), vec2(7.0, 5.0), fade(SKIN_LIGHT, 0.95));

    for side in &controls.sides {
        let s = side.sign;
        // As the head turns, the nose gets an edge against the far cheek, and hides the wing there.
        let far = smoothstep(0.03, 0.42, s * parallax.x);
        let edge =
            curve(&[(s * 10.0, -2.0), (s * 7.0, 14.0), (s * 8.5, 30.0), (s * 12.5, 43.0), (s * 10.5, 51.0)]);
        canvas.haze(&edge, 4.5, fade(SKIN_SHADE, 0.6 * far));
        canvas.line(&edge[3..], 1.4, fade(CREASE, 0.42 * far));
        let wing = curve(&[(s * 14.0, 40.5), (s * 17.8, 46.0), (s * 17.0, 51.0), (s * 12.5, 53.5)]);
        canvas.line(&wing, 1.5, fade(CREASE, (0.45 + 0.12 * s) * (1.0 - 0.6 * far)));
        let nostril = curve(&[(s * 12.8, 52.2), (s * 8.8, 51.4), (s * 3.6, 54.6)]);
        canvas.line(&nostril, 2.6 + 1.2 * side.sneer - 4.5 * parallax.y, fade(CREASE, 0.85));
        for y in [10.0, 18.0] {
            let wrinkle = spline(&[side.at(3.0, y - 2.0), side.at(9.0, y), side.at(15.0, y + 6.0)], 3);
            canvas.line(&wrinkle, 1.3, fade(CREASE, 0.45 * side.sneer));
        }
    }
}
