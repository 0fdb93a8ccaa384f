//! What is generated for a stretch of time. Each phrase and each spell of silence is planned from its own
//! dice and its next neighbour alone, so any moment can be planned without the rest.

use std::ops::Range;

use super::dice::Dice;
use super::item::{ActingItem, Action};
use super::manner::Manner;
use super::mood::Moods;
use super::moves::{Bearing, Control, Move};
use super::phrasing::{Phrase, Phrasing, TELLING_SOUNDS};
use super::{idling, speaking, sway};
use crate::engine::steps::Steps;

/// All that belongs to a phrase is over this long after it, unless another follows closely.
pub(super) const SETTLE_S: f64 = 1.0;
/// Nothing that belongs to a phrase starts longer before it.
pub(super) const LEAD_S: f64 = 0.6;
/// A head that is held for the next phrase has moved on this long after the end of its own.
const HANDOVER_S: f64 = SETTLE_S + LEAD_S + 1.4;
/// From the start of one blink to the next.
pub(super) const LEAST_BLINK_GAP_S: f64 = 0.6;

/// What takes a plan, in no particular order.
pub(super) trait Sink {
    fn item(&mut self, item: ActingItem);
    /// A movement that is on no lane.
    fn movement(&mut self, movement: Move);
}

impl Sink for Vec<ActingItem> {
    fn item(&mut self, item: ActingItem) {
        self.push(item);
    }

    fn movement(&mut self, _: Move) {}
}

/// Each part has dice of its own, so that changing one part leaves the others as they are.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Opening,
    Blinks,
    Glances,
    Darts,
    Posture,
    Beats,
    Accents,
    Sway,
    Release,
}

impl Dice {
    pub(super) fn of(self, part: Part) -> Self {
        self.with(part as u64)
    }
}

pub(super) struct Planner<'a> {
    pub steps: &'a Steps,
    pub phrasing: &'a Phrasing,
    pub dice: Dice,
    pub manner: Manner,
    pub moods: &'a Moods,
    /// Whether the last phrase may still go on, and its latest sounds may change.
    pub is_listening: bool,
}

impl Planner<'_> {
    pub fn manner_at(&self, audio_s: f64) -> Manner {
        self.manner.coloured(self.moods.at(audio_s))
    }

    /// Gives all that touches a span, and some more.
    pub fn plan(&self, span_s: &Range<f64>, sink: &mut impl Sink) {
        sway::plan(self.dice.of(Part::Sway), &self.manner, span_s, sink);
        let phrases = self.phrases();
        let first = phrases.partition_point(|phrase| phrase.end_s + HANDOVER_S < span_s.start);
        for index in first..=phrases.len() {
            let before = phrases[..index].last();
            let phrase = phrases.get(index);
            let silence_s = before.map_or(0.0, |before| before.end_s + SETTLE_S)
                ..phrase.map_or(f64::INFINITY, |phrase| phrase.start_s - LEAD_S);
            let key = before.or(phrase).map_or(0, |neighbour| neighbour.key);
            let dice = self.dice.with(key).with(u64::MAX - u64::from(before.is_none()));
            idling::plan(self, dice, silence_s, span_s, sink);
            match phrase {
                Some(phrase) if phrase.start_s - LEAD_S <= span_s.end => {
                    speaking::plan(self, phrase, phrases.get(index + 1), sink);
                }
                _ => break,
            }
        }
    }

    /// A phrase that a listener has only begun to hear is left out, since its take is not decided yet.
    fn phrases(&self) -> &[Phrase] {
        let phrases = self.phrasing.phrases();
        let is_cut_off = |last: &Phrase| !self.steps.all()[last.steps.end].is_event;
        match phrases {
            [earlier @ .., last]
                if self.is_listening && last.sound_count < TELLING_SOUNDS && is_cut_off(last) =>
            {
                earlier
            }
            _ => phrases,
        }
    }
}

pub(super) fn blink(start_s: f64, manner: &Manner, dice: &mut Dice) -> ActingItem {
    let length_s = ActingItem::BLINK_S * manner.slowness * dice.between(0.85, 1.35);
    // Now and then the lids do not quite meet.
    let closure = dice.between(0.8, 2.2).min(1.0) as f32;
    ActingItem { start_s, end_s: start_s + length_s, action: Action::Blink { closure } }
}

/// Most gaps are a little under the mean, and a few are far over it.
pub(super) fn blink_gap_s(mean_s: f64, dice: &mut Dice) -> f64 {
    let factor = dice.between(0.1, 1.9) * dice.between(0.3, 1.7);
    LEAST_BLINK_GAP_S + (mean_s - LEAST_BLINK_GAP_S).max(0.1) * factor
}

pub(super) fn glance(span_s: Range<f64>, manner: &Manner, dice: &mut Dice) -> ActingItem {
    let aside = dice.sign() * dice.between(0.6, 1.0);
    let goes_down = dice.chance(manner.downcast);
    let height = dice.between(0.0, 1.0);
    let (left, up) =
        if goes_down { (0.7 * aside, -0.45 - 0.35 * height) } else { (aside, 0.6 * height - 0.05) };
    let size_deg = dice.between(10.0, 19.0) * manner.glance_size;
    let action = Action::Glance { left_deg: (left * size_deg) as f32, up_deg: (up * size_deg) as f32 };
    ActingItem { start_s: span_s.start, end_s: span_s.end, action }
}

/// The eyes go between a listener's two eyes and mouth, in jumps.
pub(super) fn darts(span_s: Range<f64>, manner: &Manner, mut dice: Dice, sink: &mut impl Sink) {
    const SACCADE_S: f64 = 0.035;
    let mut start_s = span_s.start + dice.between(0.0, 0.6);
    let mut side = dice.sign();
    while start_s + 0.2 < span_s.end {
        let hold_s = 0.2 + dice.between(0.2, 1.0) * dice.between(0.3, 1.7) / manner.dart_rate;
        let end_s = (start_s + hold_s).min(span_s.end - SACCADE_S);
        side = -side;
        let is_on_mouth = dice.chance(0.2);
        let left_deg = side * dice.between(0.6, 1.6) * if is_on_mouth { 0.3 } else { 1.0 };
        let up_deg = dice.between(-0.4, 0.5) - if is_on_mouth { 1.8 } else { 0.0 };
        let gaze = Bearing::of([
            (Control::GazeLeft, left_deg * manner.dart_size),
            (Control::GazeUp, up_deg * manner.dart_size),
        ]);
        sink.movement(Move::new(start_s..start_s + SACCADE_S, end_s..end_s + SACCADE_S, gaze));
        start_s = end_s;
    }
}
