//! Turns the jaw and mouth channels into the edges of the lips and the places of the teeth.
//!
//! The lips are a seam plus two gaps that cannot be negative, so no mix of weights crosses them.

use std::f32::consts::PI;

use epaint::{Pos2, Vec2, emath::lerp, pos2, vec2};

use super::controls::{Controls, Side};
use super::geometry::{brisk, bump, fraction, smoothstep};

pub(crate) const SAMPLES: usize = 37;
pub(crate) const MIDDLE: usize = SAMPLES / 2;

const SEAM_Y: f32 = 82.0;
const HALF_WIDTH: f32 = 37.0;
/// Lips stay sealed until `jawOpen` exceeds `mouthClose` by this.
const SEALED_JAW: f32 = 0.03;
/// Channels that peel the lips apart only move them together until they exceed this.
const SEALED_PEEL: f32 = 0.1;

/// From the viewer's left corner to the right one; x only rises.
pub(crate) type Edge = [Pos2; SAMPLES];

pub(crate) struct MouthShape {
    pub upper_outer: Edge,
    pub upper_inner: Edge,
    pub lower_inner: Edge,
    pub lower_outer: Edge,
    pub centre_x: f32,
    pub chin_offset: Vec2,
    /// The middle of each row's biting edge.
    pub upper_teeth: Pos2,
    pub lower_teeth: Pos2,
    /// How far the rows have parted.
    pub bite: f32,
    /// From 0 for spread lips to 1 for a ring.
    pub rounding: f32,
    /// From 0 to 1, how hard the lips are squeezed together.
    pub pressure: f32,
}

impl MouthShape {
    pub fn new(controls: &Controls) -> Self {
        let motion = Motion::new(controls);
        let sections: [[Pos2; 4]; SAMPLES] =
            std::array::from_fn(|i| motion.section(controls, -(PI * fraction(i, SAMPLES)).cos()));
        let edge = |which: usize| sections.map(|section| section[which]);
        let jaw_x = 13.0 * controls.jaw_sideways;
        let chin_drop = 0.7 * motion.jaw_drop + 0.3 * motion.tongue_gap + 6.0 * controls.jaw_forward
            - 3.0 * controls.shrug_lower;
        // Teeth stay nearly shut for s, sh and f, and part briskly for vowels.
        let hiss =
            smoothstep(0.12, 0.45, controls.mean(|side| side.stretch + side.lower_down) + controls.funnel)
                * smoothstep(27.0, 11.0, motion.jaw_drop);
        let bite = motion.jaw_drop * lerp(0.8..=0.36, hiss)
            + 0.5 * motion.tongue_gap
            + 2.0 * controls.funnel
            + 3.0 * controls.mean(|side| side.smile) * motion.parted
            - 3.0 * controls.jaw_forward;
        // Pursed lips form a tube that hides both rows.
        let hidden = 13.0 * smoothstep(0.12, 0.75, controls.pucker - 0.25 * controls.funnel);
        Self {
            upper_outer: edge(0),
            upper_inner: edge(1),
            lower_inner: edge(2),
            lower_outer: edge(3),
            centre_x: motion.centre_x,
            chin_offset: vec2(jaw_x, chin_drop),
            upper_teeth: pos2(0.25 * motion.centre_x, SEAM_Y + 3.8 - 0.3 * motion.tongue_gap - hidden),
            lower_teeth: pos2(jaw_x, SEAM_Y + 2.8 + bite + hidden),
            bite,
            rounding: motion.rounding,
            pressure: motion.pressure,
        }
    }

    pub(crate) fn corner(&self, side: &Side) -> Pos2 {
        self.upper_outer[if side.sign < 0.0 { 0 } else { SAMPLES - 1 }]
    }

    /// The widest gap between the lips.
    pub fn opening(&self) -> f32 {
        self.upper_inner
            .iter()
            .zip(&self.lower_inner)
            .map(|(upper, lower)| lower.y - upper.y)
            .fold(0.0, f32::max)
    }
}

/// What the whole mouth does, before it is shaped from corner to corner.
struct Motion {
    jaw_drop: f32,
    /// The part of the jaw's drop that parts the lips.
    jaw_gap: f32,
    /// From 0 for sealed lips to 1 once the jaw has clearly parted them.
    parted: f32,
    tongue_gap: f32,
    /// How far funnel and pucker flare each lip open.
    flare: f32,
    centre_x: f32,
    rounding: f32,
    pressure: f32,
    /// `mouthClose` beyond what the jaw needs.
    overclose: f32,
}

impl Motion {
    fn new(c: &Controls) -> Self {
        let open = (c.jaw_open - c.close - SEALED_JAW).max(0.0);
        let overclose = (c.close - c.jaw_open).clamp(0.0, 1.0);
        let pressure = (c.mean(|side| side.press) + 0.6 * overclose).min(1.0);
        let kiss = smoothstep(0.5, 1.0, c.pucker) * smoothstep(0.1, 0.0, c.close + pressure);
        let parted = smoothstep(0.0, 0.05, open);
        Self {
            jaw_drop: jaw_travel(c.jaw_open),
            jaw_gap: jaw_travel(open),
            parted,
            tongue_gap: 9.0 * smoothstep(0.03, 0.35, c.tongue_out) * smoothstep(0.25, 0.0, open),
            flare: 8.5 * peel(c.funnel) + 4.5 * kiss * (1.0 - parted),
            centre_x: 15.0 * c.mouth_sideways + 4.0 * c.jaw_sideways,
            rounding: (1.0 - (1.0 - 0.75 * c.funnel.min(1.0)) * (1.0 - brisk(c.pucker).min(1.0))).min(1.0),
            pressure,
            overclose,
        }
    }

    /// The four lip edges, top to bottom, at `across`: -1 and 1 are the corners.
    fn section(&self, c: &Controls, across: f32) -> [Pos2; 4] {
        let side = &c.sides[usize::from(across > 0.0)];
        let to_corner = across * across;
        let middle = (1.0 - to_corner).max(0.0);
        let ellipse = middle.sqrt();
        let spread = 1.0 - self.rounding;

        let (half_width, ring) = self.half_width(c, side);
        let x = self.centre_x + across * half_width;
        let seam_y = self.seam_y(c, side, across);
        let (lift, drop) = self.gaps(c, across);
        let roundness = (0.55
            + 0.45 * self.rounding
            + 0.012 * self.jaw_gap
            + 0.3 * c.blend(across, |s| s.stretch + s.smile + s.lower_down))
        .min(1.0);
        let profile = lerp(middle..=ellipse, roundness);
        let upper = pos2(x, seam_y - lift * profile);
        // The lower lip is flatter in the middle than an ellipse.
        let boxy = profile * (1.0 + 0.3 * to_corner * spread);
        let lower = pos2(x + 4.0 * c.jaw_sideways * middle * half_width / HALF_WIDTH, seam_y + drop * boxy);

        let squeeze =
            c.blend(across, |s| 0.5 * s.press + 0.12 * s.smile + 0.22 * s.stretch + 0.12 * s.dimple);
        let fullness = (1.0 - squeeze - 0.25 * self.overclose - 0.2 * c.cheek_puff - 0.005 * self.jaw_gap)
            .max(0.3)
            + 0.16 * self.rounding
            + 0.1 * c.funnel;
        let cupids_bow = 1.0 - (0.2 - 0.08 * self.rounding) * bump(0.0, 0.26 + 0.2 * self.rounding, across);
        let upper_taper = lerp(middle * (0.65 + 0.35 * middle)..=ellipse, 1.0 - 0.9 * spread * spread);
        let lower_taper = lerp(middle * (1.0 + 0.35 * to_corner)..=ellipse, 0.15 + 0.8 * self.rounding);
        let upper_fullness = (fullness + 0.2 * c.shrug_upper) * (1.0 - 0.8 * c.roll_upper);
        let lower_fullness = (fullness + 0.2 * (c.shrug_lower + c.jaw_forward)) * (1.0 - 0.72 * c.roll_lower);
        let upper_thickness = 10.2 * upper_fullness * cupids_bow * upper_taper;
        let lower_thickness = 13.0 * lower_fullness * lower_taper;
        [
            upper + vec2(across * ring, -upper_thickness),
            upper,
            lower,
            lower + vec2(across * ring, lower_thickness),
        ]
    }

    /// Half the width of the opening, and the lip's thickness beside it.
    fn half_width(&self, c: &Controls, side: &Side) -> (f32, f32) {
        let pull = 10.0 * side.smile
            + 14.0 * brisk(side.stretch)
            + 6.0 * side.dimple
            + 2.0 * side.press
            + 1.5 * side.frown;
        let relaxed = HALF_WIDTH + pull.min(19.0) - 0.11 * self.jaw_gap - 6.0 * c.cheek_puff;
        let narrowing = (1.0 - 0.74 * brisk(c.pucker).min(1.05)) * (1.0 - 0.4 * c.funnel);
        let tongue_room = 13.0 * smoothstep(0.0, 0.4, c.tongue_out);
        (
            (relaxed * narrowing).max(8.0 + tongue_room),
            0.6 + 10.5 * self.rounding * self.rounding + 0.04 * self.jaw_gap,
        )
    }

    /// Where the lips would meet. The corners ride on it, so it sinks with the jaw.
    fn seam_y(&self, c: &Controls, side: &Side, across: f32) -> f32 {
        let to_corner = across * across;
        let corner_lift = 4.8 + 11.5 * side.smile - 15.0 * side.frown - 1.5 * side.stretch
            + 2.0 * side.dimple
            - 1.5 * side.press
            + 2.0 * side.cheek_squint
            + 3.0 * side.sign * c.mouth_sideways;
        let centre_lift =
            5.0 * c.shrug_lower + 3.5 * c.shrug_upper + 2.5 * self.overclose + 1.5 * c.roll_lower
                - 1.5 * c.roll_upper
                - 1.5 * c.jaw_forward
                + c.blend(across, |s| {
                    2.0 * s.frown - 1.5 * s.smile
                        + 2.5 * s.sneer
                        + 6.0 * (s.upper_up.min(SEALED_PEEL) - s.lower_down.min(SEALED_PEEL))
                });
        let tubercle = (0.6 * bump(0.0, 0.3, across) - 0.3 * bump(0.35, 0.35, across.abs()))
            * (1.0 - self.pressure)
            * (1.0 - self.rounding)
            * (1.0 - self.parted);
        SEAM_Y + 0.3 * (self.jaw_drop - self.jaw_gap) + self.corner_share(c) * self.jaw_gap + tubercle
            - corner_lift * to_corner * (1.0 - 0.85 * self.rounding)
            - centre_lift * (1.0 - to_corner)
    }

    /// How much of the jaw's opening the corners follow: little in a grin, nearly half in a ring.
    fn corner_share(&self, c: &Controls) -> f32 {
        lerp(0.21 - 0.11 * c.mean(|side| side.smile)..=0.33, self.rounding)
    }

    /// How far the upper lip stands above the seam and the lower lip below it.
    fn gaps(&self, c: &Controls, across: f32) -> (f32, f32) {
        let share = self.corner_share(c);
        let pursed = 1.0 - 0.45 * c.pucker.min(1.0);
        let lift = (share + 0.07) * self.jaw_gap * pursed
            + self.flare
            + 0.55 * self.tongue_gap
            + c.blend(across, |s| {
                11.0 * peel(s.upper_up)
                    + self.parted
                        * (1.8 + 3.5 * s.stretch + 4.0 * s.smile + 2.0 * s.sneer + 3.0 * c.roll_lower)
            });
        let drop = (0.78 - share) * self.jaw_gap * pursed
            + self.flare
            + 0.65 * self.tongue_gap
            + c.blend(across, |s| {
                11.0 * peel(s.lower_down)
                    + self.parted
                        * (1.8 + 9.0 * s.stretch * smoothstep(36.0, 0.0, self.jaw_gap) + 2.0 * s.smile)
            });
        // A rolled lower lip rises to the upper teeth, unless the jaw is too far down to reach them.
        let tuck = smoothstep(0.0, 0.6, c.roll_lower) * (drop - 3.0).clamp(0.0, 9.0);
        let relaxed = 1.0 - 0.3 * c.blend(across, |s| s.press);
        (lift * relaxed * (1.0 - 0.3 * c.roll_upper), (drop - tuck) * relaxed)
    }
}

/// Speech lives at small weights, so the jaw moves fastest there.
fn jaw_travel(weight: f32) -> f32 {
    50.0 * weight / (0.55 + 0.45 * weight)
}

fn peel(weight: f32) -> f32 {
    brisk((weight - SEALED_PEEL).max(0.0) / (1.0 - SEALED_PEEL))
}
