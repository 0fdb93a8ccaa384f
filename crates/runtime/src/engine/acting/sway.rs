//! The slight drift of a head and an expression that muscles hold. Without it, they would freeze in every pause.

use std::ops::Range;

use super::dice::Dice;
use super::manner::Manner;
use super::moves::Control::*;
use super::moves::{Bearing, Move};
use super::plan::Sink;

/// One layer of the drift, which turns back after each step.
struct Drift {
    step_s: f64,
    head_deg: f64,
    swell: f64,
}

/// Their steps have no common beat.
const DRIFTS: [Drift; 2] =
    [Drift { step_s: 0.41, head_deg: 0.45, swell: 0.0 }, Drift { step_s: 1.07, head_deg: 0.7, swell: 0.05 }];

/// It follows the time and the seed alone, so that no change to a track disturbs it.
pub(super) fn plan(dice: Dice, manner: &Manner, span_s: &Range<f64>, sink: &mut impl Sink) {
    for Drift { step_s, head_deg, swell } in DRIFTS {
        let own = dice.with(step_s.to_bits());
        let size_deg = head_deg * manner.shift_size;
        for step in (span_s.start / step_s) as u64..=((span_s.end / step_s) as u64).saturating_add(1) {
            let mut dice = own.with(step);
            let drift = Bearing::of([
                (HeadLeft, 1.2 * size_deg * dice.spread()),
                (HeadUp, size_deg * dice.spread()),
                (HeadTilt, 0.8 * size_deg * dice.spread()),
                (Swell, swell * manner.brow_size * dice.spread()),
            ]);
            let peak_s = step as f64 * step_s;
            sink.movement(Move::peaking(peak_s - step_s, peak_s, peak_s + step_s, drift));
        }
    }
}
