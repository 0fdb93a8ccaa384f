//! Eyebrows, and the lines that they push into the forehead.

use epaint::{Pos2, pos2, vec2};

use super::canvas::Canvas;
use super::controls::{Controls, Side};
use super::geometry::{arch, fraction, normal, smoothstep, spline};
use super::palette::*;

/// The lines of a forehead whose brows are raised.
pub fn draw_forehead(canvas: &mut Canvas, controls: &Controls) {
    let depth = smoothstep(0.15, 1.0, controls.mean(Side::brow_lift));
    for (y, half_width) in [(-62.0, 58.0), (-72.0, 46.0)] {
        let knots = [(-1.0, 4.0), (-0.5, -1.5), (0.0, 0.0), (0.5, -1.5), (1.0, 4.0)].map(|(across, sag)| {
            pos2(across * half_width, y + sag - 6.0 * controls.blend(across, Side::brow_lift))
        });
        canvas.haze(&spline(&knots, 4), 2.4, fade(SKIN_DEEP, 0.3 * depth));
    }
}

pub fn draw(canvas: &mut Canvas, side: &Side) {
    let inner_up = side.brow_inner_up;
    // A blink tugs at the brow.
    let down = (side.brow_down + 0.3 * side.sneer + 0.1 * side.blink).min(1.25);
    let outer_up = side.brow_outer_up + 0.15 * side.wide;
    // Outward and y at rest, then how far each of the three motions moves that knot.
    let knots = [
        (19.0, -38.5, 18.0, 16.0, 2.0),
        (38.0, -43.0, 14.0, 6.5, 7.0),
        (59.0, -41.5, 6.0, 0.0, 11.0),
        (77.0, -31.0, 1.0, -1.0, 12.0),
    ]
    .map(|(outward, y, by_down, by_inner, by_outer)| {
        side.at(
            outward - 0.35 * by_down * down,
            y + by_down * down - by_inner * inner_up - by_outer * outer_up,
        )
    });
    let mut spine = spline(&knots, 7);
    // Two close samples round off the brow's head.
    let head = [0.1, 0.4].map(|along| spine[0].lerp(spine[1], along));
    spine.splice(1..1, head);
    let edge = |direction: f32| -> Vec<Pos2> {
        let half_width =
            |along: f32| 4.1 * (1.0 - along.powi(3)) * (0.25 + 0.75 * arch(along.min(0.15) / 0.3)) + 0.1;
        (0..spine.len())
            .map(|i| spine[i] + normal(&spine, i) * direction * half_width(fraction(i, spine.len())))
            .collect()
    };
    canvas.loft(&edge(side.sign), &edge(-side.sign), &[0.0, 1.0], |along, across| {
        fade(mix(HAIR, BROW, 0.3 + 0.5 * across + along), 0.8 + 0.2 * smoothstep(0.0, 0.25, along))
    });

    let furrow = [(-3.0, -15.0), (-5.5, -6.0), (-4.5, 4.0)].map(|(x, y)| knots[0] + vec2(side.sign * x, y));
    canvas.line(&spline(&furrow, 4), 1.5, fade(SKIN_DEEP, 0.6 * side.brow_down));
    let worry = [(-11.0, -11.0), (1.0, -12.5), (17.0, -9.0)].map(|(x, y)| knots[0] + vec2(side.sign * x, y));
    canvas.haze(&spline(&worry, 4), 2.2, fade(SKIN_DEEP, 0.35 * inner_up));
}
