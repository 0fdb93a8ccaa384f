//! Eyes: lids that cut off the eyeball, lashes, and the iris.

use epaint::{Color32, Pos2, Vec2, emath::lerp, vec2};

use super::canvas::Canvas;
use super::controls::Side;
use super::geometry::{CIRCLE, arch, bump, fraction, normal, smoothstep, spline};
use super::palette::*;

/// Nothing that belongs to the upper face reaches below this.
pub(crate) const LOWEST_Y: f32 = 30.0;

const SAMPLES: usize = 25;
const IRIS_RADIUS: f32 = 16.6;

/// The sample of the lid where a lash starts, its tip on an open and on a shut eye, and its width.
const LASHES: [(usize, Vec2, Vec2, f32); 3] = [
    (SAMPLES - 6, vec2(13.5, 3.0), vec2(13.0, 1.0), 3.8),
    (SAMPLES - 8, vec2(13.5, -1.5), vec2(11.0, 4.5), 2.6),
    (SAMPLES - 10, vec2(12.5, -4.0), vec2(9.0, 6.0), 2.2),
];

/// From the inner corner to the outer.
type Lid = [Pos2; SAMPLES];

struct Lids {
    upper: Lid,
    lower: Lid,
    crease: Lid,
}

pub fn draw(canvas: &mut Canvas, side: &Side) {
    let lids = Lids::new(side);
    canvas.glow(side.at(47.0, -10.0), vec2(38.0, 25.0), fade(SKIN_SHADE, 0.42));
    canvas.loft(&lids.crease, &lids.upper, &[0.0, 0.4, 1.0], |along, across| {
        fade(
            mix(SKIN_DEEP, SKIN_SHADE, 0.3 + across),
            (0.3 + 0.4 * along) * arch(along).sqrt() * (1.0 - 0.4 * side.blink),
        )
    });
    canvas.line(&lids.crease[2..], 1.3, fade(CREASE, 0.6 - 0.55 * side.blink));

    if side.blink < 1.0 {
        draw_eyeball(canvas, side, &lids);
    }
    canvas
        .stroke(&lids.lower, |along| (1.0 + 0.4 * along, mix(SKIN_SHADE, BROW, smoothstep(0.0, 1.1, along))));
    draw_lashes(canvas, side, &lids.upper);

    let bunch = (0.6 * side.squint + 0.7 * side.cheek_raise()).min(1.0);
    let pouch = spline(&[side.at(27.0, 20.0), side.at(50.0, 20.0 - 6.0 * bunch), side.at(76.0, 15.0)], 5);
    canvas.haze(&pouch, 4.0, fade(SKIN_DEEP, 0.25 * bunch));
}

impl Lids {
    fn new(side: &Side) -> Self {
        let droop = side.look_down * if side.look_down > 0.0 { 9.0 } else { 4.0 };
        let rise = 18.0 + 7.5 * side.wide + 2.5 * side.brow_lift()
            - droop
            - 4.0 * side.squint
            - 2.5 * side.brow_down;
        let sag = 11.3 + 2.2 * side.wide + 1.5 * side.look_down
            - (7.5 * side.squint + 6.0 * side.cheek_raise()).min(12.5);
        // A shut eye curves down at rest and up when the cheek pushes it.
        let shut = lerp(8.5..=-6.5, smoothstep(0.15, 0.75, side.cheek_raise() + 0.6 * side.squint));
        let lid = |height: &dyn Fn(f32) -> f32| -> Lid {
            std::array::from_fn(|i| {
                let along = lerp(fraction(i, SAMPLES)..=smoothstep(0.0, 1.0, fraction(i, SAMPLES)), 0.6);
                let almond = lerp(arch(along)..=arch(along).sqrt(), 0.5 - 0.3 * side.blink);
                side.at(20.5 + 53.0 * along, 6.0 - (6.0 - 3.0 * side.blink) * along + almond * height(along))
            })
        };
        let dome = |along: f32| 1.14 - 0.28 * along;
        Self {
            upper: lid(&|along| lerp(-rise * dome(along)..=shut, side.blink)),
            lower: lid(&|along| lerp(sag * (0.8 + 0.4 * along)..=shut, side.blink)),
            crease: lid(&|along| {
                -(0.6 * rise + 11.0 + 4.0 * side.brow_lift() - 7.0 * side.blink) * dome(along)
            })
            .map(|point| point + vec2(0.0, -4.5)),
        }
    }
}

fn draw_eyeball(canvas: &mut Canvas, side: &Side, lids: &Lids) {
    let mut top = lids.upper;
    let mut bottom = lids.lower;
    if side.sign < 0.0 {
        top.reverse();
        bottom.reverse();
    }
    canvas.loft(&top, &bottom, &[0.0, 0.5, 1.0], |along, _| mix(EYE_SHADE, EYE_WHITE, 1.4 * arch(along)));
    let ahead = side.at(45.5, -1.0);
    let centre = ahead + vec2(side.sign * 13.5 * side.look_out, 8.5 * side.look_down);
    canvas.between(&top, &bottom, |canvas| {
        draw_iris(canvas, centre);
        let shadow = top.map(|point| point + vec2(0.0, 8.0));
        canvas.loft(&top, &shadow, &[0.0, 1.0], |_, across| fade(LASH, 0.4 * (1.0 - across)));
        // The light stays where it is, so its reflection moves less than the iris.
        let glint = centre.lerp(ahead, 0.25);
        canvas.dot(glint + vec2(-5.2, -5.0), vec2(3.6, 3.4), Color32::WHITE);
        canvas.dot(glint + vec2(6.0, 5.6), Vec2::splat(1.6), fade(Color32::WHITE, 0.75));
    });
}

fn draw_iris(canvas: &mut Canvas, centre: Pos2) {
    let rim = CIRCLE.map(|direction| centre + direction * IRIS_RADIUS);
    canvas.fill(centre, &rim, &[0.4, 0.62, 0.84, 1.0], |point, out| {
        // Light enters from above and pools on the far side.
        let pool = smoothstep(-5.0, 13.0, (point - centre).dot(vec2(0.3, 0.95)));
        mix(mix(IRIS, IRIS_LIGHT, pool), IRIS_RIM, smoothstep(0.76, 1.0, out) + 0.5 * bump(0.4, 0.2, out))
    });
    if canvas.resolves(0.6) {
        for (i, &direction) in CIRCLE.iter().enumerate().step_by(2) {
            let reach = if i % 4 == 0 { 13.5 } else { 11.5 };
            canvas.stroke(&[centre + direction * 7.0, centre + direction * reach], |along| {
                (1.0 - 0.8 * along, fade(IRIS_RIM, 0.35))
            });
        }
    }
    canvas.dot(centre, Vec2::splat(8.4), PUPIL);
}

fn draw_lashes(canvas: &mut Canvas, side: &Side, lid: &Lid) {
    let width = |along: f32| 1.0 + 3.6 * smoothstep(0.0, 0.7, along) - 3.3 * smoothstep(0.72, 1.02, along);
    let liner: Lid = std::array::from_fn(|i| {
        lid[i] + normal(lid, i) * side.sign * (0.5 * width(fraction(i, SAMPLES)) - 0.6)
    });
    canvas.stroke(&liner, |along| (width(along), LASH));
    // Lashes leave along the lid, then curl up from an open eye and down from a shut one.
    let shut = smoothstep(0.5, 1.0, side.blink);
    for (root, open_tip, shut_tip, thickness) in LASHES {
        let tip = lerp(open_tip..=shut_tip, shut) * vec2(side.sign, 1.0);
        let along_lid = (liner[root + 1] - liner[root - 1]).normalized();
        let bend = along_lid * tip.length() * 0.5;
        let flick: [Pos2; 7] = std::array::from_fn(|i| {
            let t = fraction(i, 7);
            liner[root] + lerp(bend * t..=lerp(bend..=tip, t), t)
        });
        canvas.stroke(&flick, |along| (thickness * (1.0 - along * along), LASH));
    }
}
