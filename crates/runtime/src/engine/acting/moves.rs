//! All acting is a sum of moves, each of which eases in, holds and eases out.

use std::ops::{Index, IndexMut, Range};

use super::item::{ActingItem, Action};

/// One number of a [`Bearing`]. Those that move together lie in one group of four.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine) enum Control {
    /// 1 is shut.
    Lids,
    /// From the listener, in degrees, wherever the head points.
    GazeLeft,
    GazeUp,
    /// 1 when the eyes turn against the head to stay on their target.
    HoldsTarget,
    /// In degrees.
    HeadLeft,
    HeadUp,
    HeadTilt,
    /// 1 is a clear lift, and −1 a clear frown.
    Brows,
    /// How much more the left brow lifts than the right.
    BrowSkew,
    /// The share that is added to the expression above the mouth.
    Swell,
    /// 1 is a clear breath.
    Breath,
    /// The weight of `mouthLeft`, or if negative of `mouthRight`.
    MouthLeft,
}

impl Control {
    pub const COUNT: usize = 12;
    const GROUP: usize = 4;
}

/// How the face carries itself at one instant, before that is put on channels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::engine) struct Bearing(pub [f32; Control::COUNT]);

impl Bearing {
    pub(super) fn of<const N: usize>(values: [(Control, f64); N]) -> Self {
        let mut bearing = Self::default();
        for (control, value) in values {
            bearing[control] = value as f32;
        }
        bearing
    }

    #[inline]
    pub fn add(&mut self, other: &Self, share: f32) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own += other * share;
        }
    }
}

impl Index<Control> for Bearing {
    type Output = f32;

    fn index(&self, control: Control) -> &f32 {
        &self.0[control as usize]
    }
}

impl IndexMut<Control> for Bearing {
    fn index_mut(&mut self, control: Control) -> &mut f32 {
        &mut self.0[control as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub start_s: f64,
    pub end_s: f64,
    rises_per_s: f32,
    falls_per_s: f32,
    bearing: Bearing,
}

impl Move {
    /// It comes during `rise_s` and goes during `fall_s`. If those overlap, it never reaches its full size.
    pub fn new(rise_s: Range<f64>, fall_s: Range<f64>, bearing: Bearing) -> Self {
        let per_s = |span_s: &Range<f64>| 1.0 / (span_s.end - span_s.start).max(1e-3) as f32;
        Self {
            start_s: rise_s.start,
            end_s: fall_s.end,
            rises_per_s: per_s(&rise_s),
            falls_per_s: per_s(&fall_s),
            bearing,
        }
    }

    /// One that does not hold.
    pub fn peaking(start_s: f64, peak_s: f64, end_s: f64, bearing: Bearing) -> Self {
        Self::new(start_s..peak_s, peak_s..end_s, bearing)
    }

    #[inline]
    pub fn earlier(self, by_s: f64) -> Self {
        Self { start_s: self.start_s - by_s, end_s: self.end_s - by_s, ..self }
    }

    pub fn is_of_the_eyes(&self) -> bool {
        [Control::Lids, Control::GazeLeft, Control::GazeUp]
            .iter()
            .any(|&control| self.bearing[control] != 0.0)
    }

    /// With their times counted from `origin_s`.
    #[inline]
    pub fn strokes(&self, origin_s: f64) -> impl Iterator<Item = Stroke> {
        let groups = (0..).zip(self.bearing.0.as_chunks().0);
        groups.filter(|(_, values)| **values != [0.0; Control::GROUP]).map(move |(group, &values)| Stroke {
            start_s: (self.start_s - origin_s) as f32,
            end_s: (self.end_s - origin_s) as f32,
            rises_per_s: self.rises_per_s,
            falls_per_s: self.falls_per_s,
            group,
            values,
        })
    }
}

/// What a move does to one group of controls. It is small, since a crowd reads thousands in each frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stroke {
    start_s: f32,
    end_s: f32,
    rises_per_s: f32,
    falls_per_s: f32,
    group: u8,
    values: [f32; Control::GROUP],
}

impl Stroke {
    #[inline]
    pub fn add_to(&self, bearing: &mut Bearing, time_s: f32) {
        if time_s > self.start_s && time_s < self.end_s {
            let risen = ease((time_s - self.start_s) * self.rises_per_s);
            let left = ease((self.end_s - time_s) * self.falls_per_s);
            let group = &mut bearing.0.as_chunks_mut::<{ Control::GROUP }>().0[usize::from(self.group)];
            for (control, value) in group.iter_mut().zip(self.values) {
                *control += value * risen * left;
            }
        }
    }
}

#[inline]
fn ease(share: f32) -> f32 {
    let share = share.min(1.0);
    share * share * (3.0 - 2.0 * share)
}

/// How far the moves of an item outlast it, at the most.
pub(super) const AFTERMATH_S: f64 = 0.6;
/// The share of a glance that the head makes.
const HEAD_SHARE: f64 = 0.26;
const NOD_DEG: f64 = 3.0;

/// Which parts may take up an item, and how much.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Uptake {
    pub head: f64,
    pub nods: f64,
    pub asymmetry: f64,
}

pub(super) fn of_item(item: &ActingItem, uptake: &Uptake, mut take: impl FnMut(Move)) {
    use Control::*;
    let ActingItem { start_s, end_s, action } = *item;
    let length_s = end_s - start_s;
    match action {
        Action::Blink { closure } => {
            let moving_s = length_s.min(0.45);
            let closing_s = start_s..start_s + 0.27 * moving_s;
            let opens_s = end_s - 0.64 * moving_s;
            // Lids open most of the way quickly, and creep through the rest.
            let quick_s = opens_s..end_s - 0.2 * moving_s;
            take(Move::new(closing_s.clone(), quick_s, Bearing::of([(Lids, 0.6 * f64::from(closure))])));
            take(Move::new(closing_s, opens_s..end_s, Bearing::of([(Lids, 0.4 * f64::from(closure))])));
        }
        Action::Glance { left_deg, up_deg } => {
            let left_deg = f64::from(left_deg);
            let up_deg = f64::from(up_deg);
            let saccade_s = (0.035 + 0.0022 * left_deg.abs().max(up_deg.abs())).min(length_s / 2.0);
            let gaze = Bearing::of([(GazeLeft, left_deg), (GazeUp, up_deg)]);
            take(Move::new(start_s..start_s + saccade_s, end_s - saccade_s..end_s, gaze));
            let share = HEAD_SHARE * uptake.head;
            let head = Bearing::of([(HeadLeft, left_deg * share), (HeadUp, up_deg * share * 0.8)]);
            take(Move::new(start_s + 0.02..start_s + 0.5, end_s - 0.12..end_s + 0.5, head));
        }
        Action::Accent { nod, brows } => {
            let at = |share: f64| start_s + share * length_s;
            let nod_deg = NOD_DEG * f64::from(nod) * uptake.nods;
            // The head lifts ahead of the syllable, and comes down through it.
            take(Move::peaking(start_s, at(0.36), at(0.7), Bearing::of([(HeadUp, 0.4 * nod_deg)])));
            take(Move::peaking(at(0.36), at(0.72), end_s + 0.3, Bearing::of([(HeadUp, -nod_deg)])));
            let brows = f64::from(brows);
            let upper_face = Bearing::of([
                (Brows, brows),
                (BrowSkew, 0.12 * brows.max(0.0) * uptake.asymmetry),
                (Swell, 0.15 * brows.abs()),
            ]);
            let rise_s = at(0.12)..at(0.12) + (0.3 * length_s).min(0.3);
            let fall_s = end_s - (0.35 * length_s).min(0.3)..end_s + 0.2;
            take(Move::new(rise_s, fall_s, upper_face));
        }
    }
}
