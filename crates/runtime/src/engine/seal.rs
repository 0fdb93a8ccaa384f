//! Shutting the lips on p, b and m after all mixing, which no pose table can promise.

use std::ops::Range;

use super::cursor::Cursor;
use super::preset::Preset;
use super::steps::Step;
use crate::channel::Arkit::{self, *};
use crate::track::{Phone, Viseme};

/// Channels that part the lips whatever the jaw does.
const PARTING: [Arkit; 5] =
    [MouthFunnel, MouthLowerDownLeft, MouthLowerDownRight, MouthUpperUpLeft, MouthUpperUpRight];
/// The jaw may stay this far down behind sealed lips, so it need not snap shut between vowels.
const SEALED_JAW_OPEN: f32 = 0.1;
/// The seal is complete from this intensity up, and fades out below it so that 0 means no movement.
const FULL_SEAL_INTENSITY: f64 = 0.2;

/// Whether ARKit values, in wire order, show closed lips.
pub fn lips_are_closed(arkit: &[f32]) -> bool {
    let value = |channel: Arkit| arkit[channel as usize];
    value(JawOpen) <= 0.15
        && value(JawOpen) - value(MouthClose) <= 0.03
        && PARTING.iter().all(|&channel| value(channel) <= 0.1)
}

/// What a preset says about every seal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct SealShape {
    /// The amount inside a seal.
    pub strength: f32,
    hold_s: f64,
    ramp_s: f64,
    release_s: f64,
    /// In the face's time.
    line_start_s: f64,
}

impl SealShape {
    pub fn new(preset: &Preset) -> Self {
        Self {
            strength: (preset.envelope.intensity / FULL_SEAL_INTENSITY).min(1.0) as f32,
            hold_s: preset.articulation.seal_hold_ms / 1000.0,
            ramp_s: preset.articulation.seal_ramp_ms / 1000.0,
            release_s: if preset.motion.enabled { preset.motion.release_ms / 1000.0 } else { 0.0 },
            line_start_s: preset.envelope.sync_offset_ms / 1000.0,
        }
    }

    /// The sound up to its release, widened to the hold. The widening is mostly early, as lips close before they are heard to.
    fn span_s(&self, sound_s: Range<f64>, last_step: &Step) -> Range<f64> {
        // An m has no burst, and is heard only while the lips are shut.
        let release_s = if last_step.phone == Some(Phone::M) { 0.0 } else { self.release_s };
        // In "mb", the b must be sealed too.
        let released_s = sound_s.end - release_s.min((sound_s.end - last_step.start_s) / 2.0);
        let missing_s = (self.hold_s - (released_s - sound_s.start)).max(0.0);
        let start_s = sound_s.start - 0.6 * missing_s;
        // On a line's first sound there may be no earlier time to show it in.
        let first_shown_s =
            if sound_s.end > self.line_start_s { start_s.max(self.line_start_s) } else { start_s };
        start_s..released_s.max(first_shown_s + self.hold_s)
    }
}

#[derive(Clone, Debug)]
struct Seal {
    span_s: Range<f64>,
    /// The index of the step that ends its sound.
    end_step: usize,
}

/// When the lips are held shut, in the face's own time: after the sync offset, with no look-ahead.
#[derive(Clone, Debug)]
pub(super) struct Seals {
    /// They may overlap, but both their starts and their ends are in order.
    seals: Vec<Seal>,
    shape: SealShape,
    cursor: Cursor,
}

impl Seals {
    pub fn new(shape: SealShape) -> Self {
        Self { seals: Vec::new(), shape, cursor: Cursor::default() }
    }

    pub fn shape(&self) -> SealShape {
        self.shape
    }

    /// Catches up with steps that differ from `first_changed` on.
    pub fn revise(&mut self, steps: &[Step], first_changed: usize) {
        let is_closure = |step: &Step| step.viseme == Viseme::PP && !step.is_rest();
        self.seals.truncate(self.seals.partition_point(|seal| seal.end_step < first_changed));
        let unfinished = steps[..first_changed].iter().rev().take_while(|step| is_closure(step)).count();
        let mut closed_since_s = None;
        for (index, step) in steps.iter().enumerate().skip(first_changed - unfinished) {
            if is_closure(step) {
                closed_since_s.get_or_insert(step.start_s);
            } else if let Some(start_s) = closed_since_s.take()
                && step.start_s > start_s
            {
                let span_s = self.shape.span_s(start_s..step.start_s, &steps[index - 1]);
                self.seals.push(Seal { span_s, end_step: index });
            }
        }
    }

    /// Full inside a seal, easing to 0 over the ramp on either side.
    pub fn amount(&mut self, time_s: f64) -> f32 {
        let next = self.cursor.partition_point(&self.seals, |seal| seal.span_s.end < time_s);
        let (past, coming) = self.seals.split_at(next);
        let until_s = coming.first().map_or(f64::INFINITY, |seal| (seal.span_s.start - time_s).max(0.0));
        let since_s = past.last().map_or(f64::INFINITY, |seal| time_s - seal.span_s.end);
        // Squared, so the lips arrive and leave at speed, and look shut for little longer than the seal.
        (1.0 - until_s.min(since_s) / self.shape.ramp_s).max(0.0).powi(2) as f32 * self.shape.strength
    }
}

/// Moves a frame's values towards closed lips, each by the amount for its index.
pub(super) fn apply(values: &mut [f32], amount_for: impl Fn(usize) -> f32) {
    let sealed_jaw = values[JawOpen as usize].min(SEALED_JAW_OPEN);
    let mut ease = |index: usize, goal: f32| values[index] += (goal - values[index]) * amount_for(index);
    for channel in PARTING {
        ease(channel as usize, 0.0);
    }
    ease(TongueOut as usize, 0.0);
    for viseme in Viseme::ALL {
        ease(Arkit::COUNT + viseme as usize, if viseme == Viseme::PP { 1.0 } else { 0.0 });
    }
    ease(JawOpen as usize, sealed_jaw);
    ease(MouthClose as usize, sealed_jaw);
}

/// In ARKit, more `mouthClose` than `jawOpen` pushes the lips through each other.
pub(super) fn limit_mouth_close(values: &mut [f32]) {
    values[MouthClose as usize] = values[MouthClose as usize].min(values[JawOpen as usize]);
}
