//! What a silent face does. A silence is planned in spells, so that it may go on for ever.

use std::ops::Range;

use super::dice::Dice;
use super::manner::Manner;
use super::moves::Control::*;
use super::moves::{Bearing, Move};
use super::plan::{self, Part, Planner, Sink};

const SPELL_S: f64 = 8.0;
/// A posture may last this far into the next spell, so that the spells have no seam.
const OVERLAP_S: f64 = 6.0;
/// A listener blinks less than a speaker.
const BLINK_GAP_S: f64 = 3.2;

/// Gives all of a silence that touches `span_s`, and some more.
pub(super) fn plan(
    planner: &Planner,
    dice: Dice,
    silence_s: Range<f64>,
    span_s: &Range<f64>,
    sink: &mut impl Sink,
) {
    if silence_s.end + 1.0 < span_s.start {
        return;
    }
    let first = ((span_s.start - OVERLAP_S - silence_s.start) / SPELL_S) as u64;
    for spell in first.. {
        let start_s = silence_s.start + spell as f64 * SPELL_S;
        if start_s > span_s.end || start_s >= silence_s.end {
            return;
        }
        let spell_s = start_s..silence_s.end.min(start_s + SPELL_S);
        let manner = planner.manner_at(start_s);
        let dice = dice.with(spell);
        postures(start_s, silence_s.end, &manner, dice.of(Part::Posture), sink);
        if spell_s.end + 1.0 >= span_s.start {
            breathing(&spell_s, &manner, dice.of(Part::Beats), sink);
            eyes(&spell_s, &manner, dice, sink);
        }
    }
}

fn postures(spell_start_s: f64, silence_end_s: f64, manner: &Manner, mut dice: Dice, sink: &mut impl Sink) {
    for half in [0.0, 0.5] {
        let start_s = spell_start_s + SPELL_S * (half + dice.between(0.0, 0.35));
        let rise_s = dice.between(0.9, 2.0);
        let falls_s = (start_s + rise_s + dice.between(0.5, 3.0)).min(silence_end_s);
        let end_s = (falls_s + dice.between(1.2, 2.2)).min(silence_end_s + 1.0);
        let posture = Bearing::of([
            (HeadLeft, 1.5 * dice.spread() * manner.shift_size),
            (HeadUp, 0.8 * dice.spread() * manner.shift_size),
            (HeadTilt, 1.4 * dice.spread() * manner.tilt_size * manner.shift_size),
            (Swell, dice.between(-0.14, 0.0) * manner.brow_size.min(1.5)),
        ]);
        if start_s < silence_end_s {
            sink.movement(Move::new(start_s..start_s + rise_s, falls_s..end_s, posture));
        }
    }
}

fn breathing(spell_s: &Range<f64>, manner: &Manner, mut dice: Dice, sink: &mut impl Sink) {
    let between_s = spell_s.start + SPELL_S * dice.between(0.42, 0.58);
    for breath_s in [spell_s.start..between_s, between_s..spell_s.start + SPELL_S] {
        let lift = Bearing::of([(HeadUp, dice.between(0.3, 0.5) * manner.breath_size * manner.shift_size)]);
        let peak_s = breath_s.start + 0.4 * (breath_s.end - breath_s.start);
        if breath_s.end <= spell_s.end + 1.0 {
            sink.movement(Move::peaking(breath_s.start, peak_s, breath_s.end, lift));
        }
    }
}

fn eyes(spell_s: &Range<f64>, manner: &Manner, own: Dice, sink: &mut impl Sink) {
    let resting = Manner { dart_rate: 0.7 * manner.dart_rate, ..*manner };
    plan::darts(spell_s.clone(), &resting, own.of(Part::Darts), sink);

    let mut dice = own.of(Part::Glances);
    let start_s = spell_s.start + dice.between(1.0, 5.0);
    let glance_s = start_s..start_s + dice.between(0.8, 2.0) * manner.slowness.min(1.3);
    let glances = dice.chance(0.55 * manner.glance_rate) && glance_s.end < spell_s.end;
    if glances {
        sink.item(plan::glance(glance_s.clone(), manner, &mut dice));
    }

    let mut dice = own.of(Part::Blinks);
    let mean_gap_s = BLINK_GAP_S / manner.blink_rate.max(1e-3);
    let mut earliest_s = spell_s.start + 0.2;
    let mut due_s = earliest_s + dice.between(0.0, 1.0) * plan::blink_gap_s(mean_gap_s, &mut dice);
    loop {
        let occasions_s = [glance_s.start - 0.04, glance_s.end - 0.1];
        let is_near = |occasion_s: &f64| glances && (earliest_s.max(due_s - 1.0)..due_s).contains(occasion_s);
        let blink_s = occasions_s.into_iter().find(is_near).unwrap_or(due_s);
        if blink_s + 0.4 > spell_s.end {
            return;
        }
        sink.item(plan::blink(blink_s, manner, &mut dice));
        earliest_s = blink_s + plan::LEAST_BLINK_GAP_S;
        due_s = blink_s + plan::blink_gap_s(mean_gap_s, &mut dice);
    }
}
