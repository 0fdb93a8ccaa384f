//! What the face does with one phrase. `benches/acting.py` compares its sizes and rates with real speakers'.

use std::ops::Range;

use super::dice::Dice;
use super::item::{ActingItem, Action};
use super::manner::Manner;
use super::moves::Control::*;
use super::moves::{Bearing, Move};
use super::phrasing::{Phrase, Syllable, vowels};
use super::plan::{self, LEAD_S, LEAST_BLINK_GAP_S, Part, Planner, SETTLE_S, Sink};

/// Between blinks that neither a glance nor the edge of a phrase brings on.
const BLINK_GAP_S: f64 = 2.3;
/// The eyes are back on the listener this long before a phrase ends.
const FINISH_S: f64 = 0.35;
const SHORTEST_GLANCE_S: f64 = 0.45;
/// A phrase of this length or more is breathed for.
const LONG_PHRASE_S: f64 = 1.4;
/// The head makes one beat in each such time, on its strongest vowel.
const BEAT_S: f64 = 0.34;
const BOB_DEG: f64 = 1.2;
const LEAST_BOB_GAP_S: f64 = 0.12;

/// How a phrase begins, which the phrase before must know too.
struct Opening {
    manner: Manner,
    dice: Dice,
    /// When the head takes up its posture.
    shift_s: Range<f64>,
    /// When the eyes look away to think, if they do.
    glance_s: Option<f64>,
    blink_s: Option<f64>,
}

impl Opening {
    fn of(planner: &Planner, phrase: &Phrase) -> Self {
        let manner = planner.manner_at(phrase.start_s + 0.3);
        let own = planner.dice.with(phrase.key);
        let mut dice = own.of(Part::Opening);
        let freshness = if phrase.follows_a_pause() { 1.0 } else { 0.5 };
        let shift_start_s = phrase.start_s + dice.between(-0.3, 0.05);
        let shift_s = shift_start_s..shift_start_s + dice.between(0.5, 0.85) * manner.slowness;
        let glance_s = (phrase.start_s - dice.between(-0.2, 0.3).min(phrase.pause_s)).max(0.15);
        let glances = dice.chance(0.45 * freshness * manner.glance_rate);
        let blink_s = phrase.start_s + dice.between(-0.12, 0.35);
        let blink_chance = if glances { 0.55 } else { 0.42 * freshness };
        let blinks = dice.chance(blink_chance * manner.blink_rate);
        Self {
            manner,
            dice: own,
            shift_s,
            glance_s: glances.then_some(glance_s),
            blink_s: blinks.then_some(if glances { glance_s - 0.04 } else { blink_s }),
        }
    }
}

struct Delivery<'a> {
    planner: &'a Planner<'a>,
    phrase: &'a Phrase,
    opening: Opening,
    /// The next phrase, if it comes before the face has settled.
    next: Option<(&'a Phrase, Opening)>,
    /// Whether a listener may yet hear it go on, so that nothing must lead up to its end.
    is_open: bool,
}

pub(super) fn plan(planner: &Planner, phrase: &Phrase, next: Option<&Phrase>, sink: &mut impl Sink) {
    let close_next = next.filter(|next| next.pause_s < SETTLE_S + LEAD_S);
    let delivery = Delivery {
        planner,
        phrase,
        opening: Opening::of(planner, phrase),
        next: close_next.map(|next| (next, Opening::of(planner, next))),
        is_open: planner.is_listening && next.is_none(),
    };
    let glance = delivery.glance();
    if let Some(glance) = glance {
        sink.item(glance);
    }
    delivery.blinks(glance.map(|glance| glance.end_s), sink);
    let darts_s = phrase.start_s..delivery.end_s();
    plan::darts(darts_s, &delivery.opening.manner, delivery.opening.dice.of(Part::Darts), sink);
    delivery.posture(sink);
    delivery.breath(sink);
    delivery.beats(sink);
    delivery.bobs(sink);
    delivery.accents(sink);
    delivery.question(sink);
    delivery.release(sink);
}

impl Delivery<'_> {
    /// When the next phrase or the idle face takes over.
    fn end_s(&self) -> f64 {
        self.next.as_ref().map_or(self.phrase.end_s + SETTLE_S, |(next, _)| next.start_s)
    }

    fn ends_in_a_pause(&self) -> bool {
        self.next.as_ref().is_none_or(|(next, _)| next.follows_a_pause())
    }

    fn glance(&self) -> Option<ActingItem> {
        let start_s = self.opening.glance_s?;
        let manner = &self.opening.manner;
        let mut dice = self.opening.dice.of(Part::Glances);
        let latest_s = self.phrase.end_s + if self.is_open { FINISH_S } else { -FINISH_S };
        let end_s = (start_s + dice.between(0.7, 1.7) * manner.slowness).min(latest_s);
        (end_s - start_s >= SHORTEST_GLANCE_S).then(|| plan::glance(start_s..end_s, manner, &mut dice))
    }

    /// A blink that is nearly due comes early for the end of a glance or of the phrase.
    fn blinks(&self, glance_end_s: Option<f64>, sink: &mut impl Sink) {
        let manner = &self.opening.manner;
        let mean_gap_s = BLINK_GAP_S / manner.blink_rate.max(1e-3);
        let mut dice = self.opening.dice.of(Part::Blinks);
        let after_end_s = self.phrase.end_s + dice.between(-0.2, 0.35);
        let occasions_s =
            [glance_end_s.map(|end_s| end_s - 0.1), self.ends_in_a_pause().then_some(after_end_s)];
        let latest_s = match &self.next {
            Some((_, Opening { blink_s: Some(blink_s), .. })) => blink_s - LEAST_BLINK_GAP_S,
            Some((next, _)) => next.start_s - 0.15,
            None => self.phrase.end_s + SETTLE_S - 0.45,
        };
        let mut last_s = self.phrase.start_s - 0.15;
        // With no blink at the opening, part of a gap has passed already.
        let mut gap_share = dice.between(0.0, 1.0);
        if let Some(blink_s) = self.opening.blink_s {
            sink.item(plan::blink(blink_s, manner, &mut dice));
            last_s = blink_s;
            gap_share = 1.0;
        }
        loop {
            let earliest_s = last_s + LEAST_BLINK_GAP_S;
            let due_s =
                earliest_s + gap_share * (plan::blink_gap_s(mean_gap_s, &mut dice) - LEAST_BLINK_GAP_S);
            let is_near = |occasion_s: &f64| (earliest_s.max(due_s - 0.45)..due_s).contains(occasion_s);
            last_s = occasions_s.into_iter().flatten().find(is_near).unwrap_or(due_s);
            if last_s > latest_s {
                return;
            }
            sink.item(plan::blink(last_s, manner, &mut dice));
            gap_share = 1.0;
        }
    }

    /// The head is held another way for each phrase, and the expression is a little more or less.
    fn posture(&self, sink: &mut impl Sink) {
        let manner = &self.opening.manner;
        let mut dice = self.opening.dice.of(Part::Posture);
        let left = dice.spread();
        let tilt = 0.25 * left + dice.spread();
        let posture = Bearing::of([
            (HeadLeft, 2.6 * left * manner.shift_size),
            (HeadUp, 1.4 * dice.spread() * manner.shift_size),
            (HeadTilt, 3.1 * tilt * manner.tilt_size * manner.shift_size),
            (Brows, 0.12 * (dice.spread() + 0.5 - 2.0 * manner.frowning) * manner.brow_size),
            (BrowSkew, 0.05 * dice.spread() * manner.brow_size * manner.asymmetry),
            (Swell, dice.between(-0.28, -0.04) * manner.brow_size.min(1.5)),
            (MouthLeft, 0.014 * (dice.spread() + 0.7) * manner.asymmetry),
        ]);
        let fall_s = match &self.next {
            Some((_, next)) => next.shift_s.clone(),
            None => self.phrase.end_s + 0.1..self.phrase.end_s + SETTLE_S,
        };
        sink.movement(Move::new(self.opening.shift_s.clone(), fall_s, posture));
    }

    fn breath(&self, sink: &mut impl Sink) {
        let Phrase { start_s, pause_s, .. } = *self.phrase;
        let length_s = (pause_s - 0.05).min(0.55).min(start_s - 0.1);
        if self.phrase.length_s() < LONG_PHRASE_S || length_s < 0.25 {
            return;
        }
        let manner = &self.opening.manner;
        let size = manner.breath_size * length_s / 0.55;
        let peak_s = start_s - 0.4 * length_s;
        sink.movement(Move::peaking(start_s - length_s, peak_s, start_s, Bearing::of([(Breath, size)])));
        let lift = Bearing::of([(HeadUp, 0.9 * size * manner.shift_size)]);
        sink.movement(Move::peaking(start_s - length_s, start_s - 0.05, start_s + 0.6, lift));
    }

    /// The small movements that keep time with the syllables.
    fn beats(&self, sink: &mut impl Sink) {
        let manner = &self.opening.manner;
        let own = self.opening.dice.of(Part::Beats);
        let mut dice = own;
        // A phrase keeps to one way of moving, so that its beats do not read as jitter.
        let vigour = dice.between(0.6, 1.4);
        let sideways = dice.between(0.55, 1.45);
        let tilt_with_turn = 0.15 + dice.sign() * dice.between(0.2, 0.6);
        let slot_of = |vowel: &Syllable| ((vowel.at_s - self.phrase.start_s) / BEAT_S) as u64;
        let mut vowels = vowels(self.planner.steps, self.phrase).peekable();
        while let Some(mut strongest) = vowels.next() {
            let slot = slot_of(&strongest);
            while let Some(other) = vowels.next_if(|other| slot_of(other) == slot) {
                if other.strength > strongest.strength {
                    strongest = other;
                }
            }
            let Syllable { at_s, strength } = strongest;
            let is_last = !self.is_open && self.ends_in_a_pause() && at_s > self.phrase.end_s - FINISH_S;
            let size = vigour * (1.15 - 0.2 * strength) * if is_last { 0.45 } else { 1.0 };
            let mut dice = own.with(slot);
            let left = dice.spread() * sideways;
            let tilt = tilt_with_turn * left + 0.55 * dice.spread();
            let beat = Bearing::of([
                (HeadLeft, 2.2 * left * size * manner.shift_size),
                (HeadUp, 1.8 * (dice.spread() + 0.15) * (2.0 - sideways) * size * manner.nod_size),
                (HeadTilt, 1.85 * tilt * size * manner.tilt_size * manner.shift_size),
                (Swell, 0.04 * dice.spread() * manner.brow_size),
                (Brows, 0.07 * (dice.spread() + 0.5) * size * manner.brow_size),
            ]);
            let peak_s = at_s + dice.between(-0.1, 0.3);
            let rise_s = dice.between(0.17, 0.28) * manner.slowness;
            let end_s =
                (peak_s + dice.between(0.24, 0.6) * manner.slowness).min(self.phrase.end_s + SETTLE_S);
            sink.movement(Move::peaking(peak_s - rise_s, peak_s, end_s, beat));
        }
    }

    /// The skull rocks back a little as the jaw drops for each vowel.
    fn bobs(&self, sink: &mut impl Sink) {
        let mut last_s = f64::NEG_INFINITY;
        for Syllable { at_s, strength } in vowels(self.planner.steps, self.phrase) {
            if at_s - last_s < LEAST_BOB_GAP_S {
                continue;
            }
            last_s = at_s;
            let bob = Bearing::of([(HeadUp, BOB_DEG * strength * self.opening.manner.nod_size)]);
            sink.movement(Move::peaking(at_s - 0.15, at_s - 0.01, at_s + 0.15, bob));
        }
    }

    fn accents(&self, sink: &mut impl Sink) {
        let own = self.opening.dice.of(Part::Accents);
        let mut count = 0;
        self.planner.phrasing.accents(self.planner.steps, self.phrase, |Syllable { at_s, strength }| {
            count += 1;
            let mut dice = own.with(count);
            let manner = self.planner.manner_at(at_s);
            let size = 0.35 + 0.75 * strength;
            let chin = if dice.chance(0.12) { -0.7 } else { 1.0 };
            let nod = chin * size * dice.between(0.5, 1.3) * manner.nod_size;
            let moves_brows = dice.chance((0.3 + 0.7 * strength) * manner.brow_rate);
            let lift = if dice.chance(manner.frowning) { -0.8 } else { 1.0 };
            let brows = lift * size * dice.between(0.55, 1.1) * manner.brow_size;
            let half_s = ActingItem::ACCENT_S / 2.0 * manner.slowness.min(1.25) * dice.between(0.85, 1.15);
            let action =
                Action::Accent { nod: nod as f32, brows: if moves_brows { brows as f32 } else { 0.0 } };
            sink.item(ActingItem { start_s: at_s - half_s, end_s: at_s + half_s, action });
        });
    }

    /// The neck lets go once the voice has stopped.
    fn release(&self, sink: &mut impl Sink) {
        if self.is_open || !self.ends_in_a_pause() {
            return;
        }
        let mut dice = self.opening.dice.of(Part::Release);
        let size_deg = 1.3 * self.opening.manner.shift_size;
        let release =
            Bearing::of([HeadLeft, HeadUp, HeadTilt].map(|control| (control, size_deg * dice.spread())));
        let end_s = self.phrase.end_s;
        sink.movement(Move::peaking(end_s, end_s + dice.between(0.3, 0.5), end_s + SETTLE_S, release));
    }

    /// Brows and chin go up with a rising voice, and wait for the answer.
    fn question(&self, sink: &mut impl Sink) {
        let rise = self.planner.phrasing.rise(self.planner.steps, self.phrase);
        if rise < 0.5 || !self.ends_in_a_pause() {
            return;
        }
        let manner = &self.opening.manner;
        let end_s = self.phrase.end_s;
        let asking = Bearing::of([
            (Brows, 0.6 * rise * (1.0 - manner.frowning) * manner.brow_size),
            (HeadUp, 1.5 * rise * manner.nod_size),
        ]);
        sink.movement(Move::new(end_s - 0.45..end_s - 0.1, end_s + 0.3..end_s + 0.9, asking));
    }
}
