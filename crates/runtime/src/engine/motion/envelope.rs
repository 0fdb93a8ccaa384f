//! The documented motion model: a cross-fade from shape to shape, then exponential smoothing.
//!
//! Both are solved in closed form between events, so the result does not depend on a frame rate.
//! Smoothing remembers the past, but forgets it exponentially. Time is therefore cut into blocks
//! as long as that memory, and each block is solved from rest one block earlier. Any instant then
//! costs about the same, and gives the same bits whether it was reached by playing or by seeking.

use crate::engine::preset::Preset;
use crate::engine::steps::Step;

/// One level for each viseme, padded to a width that vector instructions like.
pub(super) type Levels = [f32; 16];

/// After this many time constants, less than a millionth of a shape is left.
const MEMORY_TIME_CONSTANTS: f64 = 14.0;
/// Smaller levels are zero, so that a shape ends and Override can hand the channel on.
const INVISIBLE: f32 = 1e-4;
/// A shorter cross-fade is a cut.
const MIN_ATTACK_S: f64 = 1e-4;

/// The solution at the last corner passed: an event's start, or the end of its cross-fade.
#[derive(Clone, Copy, Debug, Default)]
struct Corner {
    time_s: f64,
    /// The latest step that has started, and the latest that has finished fading in.
    newest: usize,
    faded: usize,
    target: Levels,
    level: Levels,
}

#[derive(Clone, Debug)]
pub(in crate::engine) struct Envelope {
    attack_s: f64,
    /// For other shapes, and for closures.
    time_constants_s: [f64; 2],
    look_ahead_s: f64,
    /// The look-ahead cancels the slower rate's lag, which is this much too much for closures.
    closure_delay_s: f64,
    block_s: f64,
    /// The block that `corner` was solved for.
    block: Option<i64>,
    corner: Corner,
}

impl Envelope {
    pub fn new(preset: &Preset) -> Self {
        let settings = &preset.envelope;
        let shape_s = settings.time_constant_s(false);
        let closure_s = settings.time_constant_s(true);
        let attack_s = settings.attack_decay_ms / 1000.0;
        let attack_s = if attack_s < MIN_ATTACK_S { 0.0 } else { attack_s };
        let memory_s = MEMORY_TIME_CONSTANTS * shape_s.max(closure_s) + attack_s;
        Self {
            attack_s,
            time_constants_s: [shape_s, closure_s],
            look_ahead_s: settings.look_ahead_ms() / 1000.0,
            closure_delay_s: if preset.articulation.align_closures { shape_s - closure_s } else { 0.0 },
            block_s: memory_s.max(0.1),
            block: None,
            corner: Corner::default(),
        }
    }

    /// Call it when the steps have changed.
    pub fn forget(&mut self) {
        self.block = None;
    }

    /// The index of the step in force, and each viseme's level.
    pub fn sample(&mut self, steps: &[Step], face_s: f64) -> (usize, Levels) {
        let time_s = face_s + self.look_ahead_s;
        let block = (time_s / self.block_s).floor() as i64;
        if self.block != Some(block) || time_s < self.corner.time_s {
            self.block = Some(block);
            self.restart(steps, (block as f64 - 1.0) * self.block_s);
        }
        loop {
            let next_start_s = self.start_s(steps, self.corner.newest + 1);
            let next_fade_end_s = self.start_s(steps, self.corner.faded + 1) + self.attack_s;
            if next_start_s.min(next_fade_end_s) > time_s {
                break;
            }
            self.corner = self.advanced_to(steps, next_start_s.min(next_fade_end_s));
            if next_start_s <= next_fade_end_s {
                self.corner.newest += 1;
            } else {
                self.corner.faded += 1;
            }
            if self.corner.faded == self.corner.newest {
                self.corner.target = levels_of(&steps[self.corner.newest], 1.0);
            }
        }
        let mut levels = self.advanced_to(steps, time_s).level;
        for level in &mut levels {
            *level = if *level < INVISIBLE { 0.0 } else { *level };
        }
        (self.corner.newest, levels)
    }

    /// When a step starts to fade in. A delayed closure loses at most half its length.
    #[inline]
    fn start_s(&self, steps: &[Step], index: usize) -> f64 {
        let step = &steps[index];
        if step.viseme.is_closure() && !steps[index - 1].viseme.is_closure() {
            let length_s = steps[index + 1].start_s - step.start_s;
            step.start_s + self.closure_delay_s.min(length_s / 2.0).max(0.0)
        } else {
            step.start_s
        }
    }

    /// Takes the step in force as settled.
    fn restart(&mut self, steps: &[Step], time_s: f64) {
        let mut newest = steps.partition_point(|step| step.start_s <= time_s) - 1;
        if self.start_s(steps, newest) > time_s {
            newest -= 1;
        }
        let settled = levels_of(&steps[newest], 1.0);
        self.corner = Corner { time_s, newest, faded: newest, target: settled, level: settled };
    }

    /// Solves level' = (target − level) / τ for a target that moves in a straight line. Overlapping
    /// cross-fades add up, so splitting an event in two changes nothing.
    #[inline]
    fn advanced_to(&self, steps: &[Step], time_s: f64) -> Corner {
        let mut corner = Corner { time_s, ..self.corner };
        let elapsed_s = time_s - self.corner.time_s;
        let tau_s = self.time_constants_s[usize::from(steps[corner.newest].viseme.is_closure())];
        let gone = if tau_s > 0.0 { -(-elapsed_s / tau_s).exp_m1() } else { 1.0 };
        let per_s = if self.attack_s > 0.0 { (1.0 / self.attack_s) as f32 } else { 0.0 };
        let rising = levels_of(&steps[corner.newest], per_s);
        let falling = levels_of(&steps[corner.faded], per_s);
        let ramp_s = (elapsed_s - tau_s * gone) as f32;
        for index in 0..rising.len() {
            let slope = rising[index] - falling[index];
            corner.level[index] +=
                (corner.target[index] - corner.level[index]) * gone as f32 + slope * ramp_s;
            corner.target[index] += slope * elapsed_s as f32;
        }
        corner
    }
}

#[inline]
fn levels_of(step: &Step, scale: f32) -> Levels {
    let mut levels = Levels::default();
    for (index, level) in (0u32..).zip(&mut levels) {
        *level = if index == step.viseme as u32 { step.weight * scale } else { 0.0 };
    }
    levels
}
