//! The head's outline and skin, with ears, cheeks and chin.

use epaint::{Pos2, pos2, vec2};

use super::canvas::Canvas;
use super::controls::{Controls, Side};
use super::geometry::{CIRCLE, bump, smoothstep, spline};
use super::mouth_shape::MouthShape;
use super::palette::*;
use super::turning::Turning;

const CHIN_Y: f32 = 135.0;

/// One side of the outline, from crown to chin.
const PROFILE: [(f32, f32); 8] =
    [(52., -118.), (88., -78.), (98., -24.), (98., 20.), (91., 57.), (74., 90.), (48., 115.), (22., 131.)];

/// Outward, y and radius.
const FRECKLES: [(f32, f32, f32); 7] = [
    (27., 33., 0.9),
    (38., 38., 1.1),
    (46., 31., 0.8),
    (52., 41., 1.0),
    (61., 34., 0.9),
    (43., 46., 0.7),
    (67., 42., 0.7),
];

pub fn draw(canvas: &mut Canvas, controls: &Controls, mouth: &MouthShape, turning: &Turning) {
    for side in &controls.sides {
        canvas.moved(|point| turning.ear(point), |canvas| draw_ear(canvas, side));
        let hook = side.at(103.0, 43.0);
        canvas.moved(|point| turning.hanging_from(hook, point), |canvas| draw_earring(canvas, side));
    }
    canvas.moved(|point| turning.skull(point), |canvas| draw_skin(canvas, controls, mouth));
}

fn draw_skin(canvas: &mut Canvas, controls: &Controls, mouth: &MouthShape) {
    let outline = outline(controls, mouth);
    let centre = pos2(-8.0, 15.0);
    canvas.fill(centre, &outline, &[0.0, 0.45, 0.7, 0.84, 0.94, 1.0], |point, out| {
        let facing_away = smoothstep(-110.0, 110.0, point.x + 0.3 * point.y);
        let turn = smoothstep(0.55, 1.12, out) * (0.42 + 0.55 * facing_away);
        tone([SKIN_SHADE, SKIN, SKIN_LIGHT], 0.3 * smoothstep(0.75, 0.0, out) - turn)
    });
    let quarter = outline.len() / 4;
    canvas.line(&outline[quarter - 4..3 * quarter + 6], 1.3, fade(SKIN_DEEP, 0.55));
    canvas.glow(pos2(-8.0, -58.0), vec2(58.0, 30.0), fade(SKIN_LIGHT, 0.5));

    for side in &controls.sides {
        draw_cheek(canvas, side, controls, mouth);
    }
    let chin = pos2(-1.0, CHIN_Y - 13.0 - 2.0 * controls.shrug_lower) + mouth.chin_offset;
    canvas.glow(chin, vec2(22.0, 10.0), fade(SKIN_LIGHT, 0.28 + 0.4 * controls.jaw_forward));
}

/// Clockwise from the crown.
fn outline(controls: &Controls, mouth: &MouthShape) -> Vec<Pos2> {
    let knot = |side: &Side, (outward, y): (f32, f32)| {
        let swell = 15.0 * controls.cheek_puff * bump(76.0, 74.0, y)
            + 3.5 * side.cheek_raise() * bump(45.0, 60.0, y)
            + 5.0 * controls.jaw_forward * bump(120.0, 50.0, y)
            + (2.5 * side.stretch + 1.5 * side.smile + 5.0 * (side.sign * controls.mouth_sideways).max(0.0))
                * bump(95.0, 55.0, y)
            - 3.0 * mouth.rounding * bump(80.0, 55.0, y);
        side.at(outward + swell, y) + mouth.chin_offset * smoothstep(15.0, 132.0, y)
    };
    let [left, right] = &controls.sides;
    let crown = pos2(0.0, -130.0);
    let mut knots = vec![crown];
    knots.extend(PROFILE.map(|point| knot(right, point)));
    knots.push(pos2(0.0, CHIN_Y) + mouth.chin_offset);
    knots.extend(PROFILE.iter().rev().map(|&point| knot(left, point)));
    knots.push(crown);
    let mut outline = spline(&knots, 5);
    outline.pop();
    outline
}

fn draw_cheek(canvas: &mut Canvas, side: &Side, controls: &Controls, mouth: &MouthShape) {
    let raise = side.cheek_raise();
    let puff = controls.cheek_puff;
    let shift = vec2(side.sign * (1.5 * raise + 4.0 * puff), -7.0 * raise + 0.1 * mouth.chin_offset.y);
    let apple = side.at(59.0, 44.0 + 14.0 * puff) + shift;
    canvas.glow(apple, vec2(36.0, 29.0 + 10.0 * puff), fade(BLUSH, 0.36 + 0.14 * raise + 0.1 * puff));
    canvas.glow(
        apple + vec2(-3.0, -13.0 + 8.0 * puff),
        vec2(16.0, 9.0 + 7.0 * puff),
        fade(SKIN_LIGHT, 0.18 + 0.16 * raise + 0.22 * puff),
    );
    if canvas.resolves(1.5) {
        for (outward, y, radius) in FRECKLES {
            // The two cheeks differ a little, as real ones do.
            let centre =
                side.at(outward + side.sign * (y % 3.0), y + side.sign * (outward % 4.0 - 1.5)) + shift * 0.8;
            canvas.dot(centre, vec2(radius, radius), fade(SKIN_DEEP, 0.42));
        }
    }

    let corner = mouth.corner(side);
    let from_corner = |outward: f32, y: f32| corner + vec2(side.sign * outward, y);
    let nose_wing = side.at(20.0, 44.0 - 6.0 * side.sneer);
    let end = from_corner(7.0, 3.0);
    let fold = spline(&[nose_wing, nose_wing.lerp(end, 0.5) + vec2(side.sign * 4.0, -3.0), end], 5);
    let depth =
        (0.3 * side.smile + 0.55 * side.sneer + 0.3 * side.upper_up + 0.2 * side.cheek_squint).min(0.7);
    canvas.haze(&fold, 4.5, fade(SKIN_DEEP, 0.6 * depth));

    let bracket = |outward: f32, height: f32, bow: f32| {
        spline(
            &[
                from_corner(outward - bow, -height),
                from_corner(outward, 0.0),
                from_corner(outward - bow, height),
            ],
            4,
        )
    };
    canvas.haze(&bracket(10.0, 9.0, 2.5), 3.5, fade(SKIN_DEEP, 0.6 * side.dimple));
    canvas.line(&bracket(10.0, 6.0, 1.5), 1.3, fade(CREASE, 0.55 * side.dimple));
    canvas.haze(&bracket(4.0, 17.0, -6.0), 4.0, fade(SKIN_DEEP, 0.4 * puff));
}

fn draw_ear(canvas: &mut Canvas, side: &Side) {
    let curve =
        |knots: &[(f32, f32)]| spline(&knots.iter().map(|&(x, y)| side.at(x, y)).collect::<Vec<_>>(), 4);
    let rim = curve(&[
        (92., 6.),
        (102., -5.),
        (113., -3.),
        (117., 13.),
        (112., 32.),
        (104., 47.),
        (96., 51.),
        (88., 44.),
    ]);
    canvas.fill(side.at(99.0, 22.0), &rim, &[0.0, 0.6, 1.0], |_, out| {
        mix(SKIN_DEEP, mix(mix(SKIN, SKIN_SHADE, 0.4 + 0.2 * side.sign), BLUSH, 0.15), 0.2 + 1.1 * out)
    });
    canvas.line(
        &curve(&[(99., 10.), (106., 2.), (111., 7.), (110., 21.), (105., 32.)]),
        2.0,
        fade(CREASE, 0.5),
    );
    canvas.line(&curve(&[(98., 16.), (103., 21.), (102., 29.), (97., 35.)]), 1.8, fade(CREASE, 0.5));
}

fn draw_earring(canvas: &mut Canvas, side: &Side) {
    let hoop: Vec<Pos2> = (0..=30)
        .map(|i| side.at(103.0, 57.0) + CIRCLE[(i + 27) % 36] * vec2(side.sign * 8.0, 14.0))
        .collect();
    canvas.stroke(&hoop, |along| {
        (2.8, mix(GOLD, GOLD_LIGHT, bump(0.18, 0.18, along) + 0.7 * bump(0.66, 0.14, along)))
    });
}
