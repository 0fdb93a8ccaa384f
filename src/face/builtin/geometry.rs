//! Curves and easing.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use epaint::{Pos2, Vec2};

/// Unit vectors round a circle, clockwise on screen from +x.
pub(crate) static CIRCLE: LazyLock<[Vec2; 36]> =
    LazyLock::new(|| std::array::from_fn(|i| Vec2::angled(TAU * i as f32 / 36.0)));

/// Eases from 0 at `from` to 1 at `to`; either may be the greater.
pub(crate) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    // The ends are mostly constants, and then this needs no division.
    let t = ((value - from) * (to - from).recip()).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// 1 at `centre`, easing to 0 at `reach` either side.
pub(crate) fn bump(centre: f32, reach: f32, value: f32) -> f32 {
    smoothstep(reach, 0.0, (value - centre).abs())
}

/// Like `weight`, but quicker off the mark, since speech and acting live at small weights.
pub(crate) fn brisk(weight: f32) -> f32 {
    weight / (0.65 + 0.35 * weight)
}

/// A parabola through 0 at both ends of 0–1 and 1 in the middle.
pub(crate) fn arch(along: f32) -> f32 {
    4.0 * along * (1.0 - along)
}

/// Where sample `index` of `count` lies in 0–1.
pub(crate) fn fraction(index: usize, count: usize) -> f32 {
    index as f32 / (count - 1) as f32
}

/// A Catmull-Rom curve through `knots`, with `steps` segments between neighbours.
pub(crate) fn spline<P: Copy + Into<Pos2>>(knots: &[P], steps: usize) -> Vec<Pos2> {
    let last = knots.len() - 1;
    let knot = |i: usize| knots[i.min(last)].into();
    let tangent =
        |i: usize| (knot(i + 1) - knot(i.saturating_sub(1))) * if i == 0 || i == last { 1.0 } else { 0.5 };
    let mut curve = Vec::with_capacity(last * steps + 1);
    for i in 0..last {
        let start = knot(i);
        let chord = knot(i + 1) - knot(i);
        let leaving = tangent(i);
        let arriving = tangent(i + 1);
        let square = 3.0 * chord - 2.0 * leaving - arriving;
        let cube = leaving + arriving - 2.0 * chord;
        curve.extend((0..steps).map(|step| {
            let t = step as f32 / steps as f32;
            start + (leaving + (square + cube * t) * t) * t
        }));
    }
    curve.push(knot(last));
    curve
}

/// The unit normal of an open curve at one of its points; it points up where the curve runs to +x.
pub(crate) fn normal(curve: &[Pos2], index: usize) -> Vec2 {
    let chord = curve[(index + 1).min(curve.len() - 1)] - curve[index.saturating_sub(1)];
    // `normalized` calls `hypot`, which is slower.
    chord.rot90() / chord.length_sq().sqrt().max(f32::MIN_POSITIVE)
}

/// The y of a curve whose x only rises, held level past its ends.
pub(crate) fn height_at(curve: &[Pos2], x: f32) -> f32 {
    // Curves are short, so counting is quicker than halving.
    let next = curve.iter().map(|point| u32::from(point.x < x)).sum::<u32>() as usize;
    let next = next.clamp(1, curve.len() - 1);
    let from = curve[next - 1];
    let to = curve[next];
    from.y + (to.y - from.y) * ((x - from.x) / (to.x - from.x).max(1e-4)).clamp(0.0, 1.0)
}
