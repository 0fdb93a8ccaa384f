//! Neck and shoulders, cut off in a curve like a bust.

use epaint::{Color32, Pos2, Vec2, pos2, vec2};

use super::canvas::Canvas;
use super::geometry::{arch, smoothstep, spline};
use super::mouth_shape::MouthShape;
use super::palette::*;
use super::turning::Turning;

const KNIT_TONES: [Color32; 3] = [KNIT_SHADE, KNIT, KNIT_LIGHT];

pub fn draw(canvas: &mut Canvas, mouth: &MouthShape, turning: &Turning) {
    // The chin stands out from the neck, so its shadow moves further.
    let chin = mouth.chin_offset + turning.parallax * vec2(40.0, 30.0);
    canvas.moved(|point| turning.neck(point), |canvas| draw_neck(canvas, chin));
    draw_jumper(canvas);
}

/// `chin` is how far that is from its place at rest.
fn draw_neck(canvas: &mut Canvas, chin: Vec2) {
    let right = spline(&[(44., 76.), (36., 122.), (36., 147.), (43., 166.), (60., 179.), (44., 214.)], 5);
    let left = mirrored(&right);
    canvas.loft(&left, &right, &[0.0, 0.12, 0.35, 0.65, 0.88, 1.0], |along, across| {
        let lit = 0.75 * arch(across) - 0.25 * across - 0.55 - 0.6 * smoothstep(0.7, 0.2, along);
        tone([SKIN_SHADE, SKIN, SKIN_LIGHT], lit)
    });

    let shadow_edge = [
        (-36., 122. + 0.6 * chin.y),
        (-20., 142. + 0.8 * chin.y),
        (5. + 0.5 * chin.x, 154. + 0.8 * chin.y),
        (25., 149. + 0.7 * chin.y),
        (36., 138. + 0.4 * chin.y),
    ];
    let shadow_edge = spline(&shadow_edge, 4);
    let under_jaw: Vec<Pos2> = shadow_edge.iter().map(|point| pos2(point.x, 88.0)).collect();
    canvas.loft(&under_jaw, &shadow_edge, &[0.0, 0.88, 1.0], |_, across| {
        fade(SKIN_DEEP, 0.62 * smoothstep(1.03, 0.86, across))
    });

    for sign in [-1.0, 1.0] {
        let collarbone = spline(&[(sign * 6., 191.), (sign * 19., 186.), (sign * 42., 182.)], 4);
        canvas.haze(&collarbone, 4.0, fade(SKIN_DEEP, 0.18));
    }
}

fn draw_jumper(canvas: &mut Canvas) {
    let neckline = symmetric(&[(0., 204.), (25., 199.), (43., 185.), (48., 169.)]);
    let collar = symmetric(&[(0., 216.), (31., 210.), (54., 193.), (61., 175.)]);

    let shoulder = spline(&[(60., 175.), (88., 184.), (118., 192.), (139., 204.), (150., 222.)], 5);
    let mut top = mirrored(&shoulder);
    top.reverse();
    top.extend(neckline.iter().zip(&collar).map(|(inner, outer)| inner.lerp(*outer, 0.5)));
    top.extend(&shoulder);
    let hem: Vec<Pos2> =
        top.iter().map(|point| pos2(point.x, 241.0 - 19.0 * (point.x / 150.0).powi(2))).collect();
    canvas.loft(&top, &hem, &[0.0, 0.3, 1.0], |along, across| {
        let column = (along * (top.len() - 1) as f32).round() as usize;
        let point = top[column].lerp(hem[column], across);
        tone(
            KNIT_TONES,
            -0.002 * point.x - 0.012 * (point.y - 202.0) + 0.35 * (point.x / 150.0).powi(2) * (1.0 - across),
        )
    });
    for sign in [-1.0, 1.0] {
        let seam = spline(&[(sign * 116., 193.), (sign * 108., 210.), (sign * 105., 231.)], 4);
        canvas.line(&seam, 1.6, fade(KNIT_SHADE, 0.45));
    }

    let below_collar: Vec<Pos2> = collar.iter().map(|point| *point + vec2(0.0, 1.5)).collect();
    canvas.haze(&below_collar, 5.0, fade(KNIT_SHADE, 0.9));
    canvas.haze(&neckline[2..neckline.len() - 2], 4.5, fade(SKIN_DEEP, 0.5));
    canvas.loft(&neckline, &collar, &[0.0, 0.4, 1.0], |along, across| {
        tone(KNIT_TONES, 0.6 - 0.6 * along + 0.4 * arch(across))
    });
    if canvas.resolves(0.9) {
        for (inner, outer) in neckline.iter().zip(&collar).skip(1).take(neckline.len() - 2) {
            canvas.stroke(&[inner.lerp(*outer, 0.12), inner.lerp(*outer, 0.92)], |_| {
                (0.9, fade(KNIT_SHADE, 0.35))
            });
        }
    }
}

fn mirrored(curve: &[Pos2]) -> Vec<Pos2> {
    curve.iter().map(|point| pos2(-point.x, point.y)).collect()
}

/// A curve from left to right, given its knots from the centre line rightwards.
fn symmetric(right: &[(f32, f32)]) -> Vec<Pos2> {
    let left = right[1..].iter().rev().map(|&(x, y)| (-x, y));
    spline(&left.chain(right.iter().copied()).collect::<Vec<_>>(), 5)
}
