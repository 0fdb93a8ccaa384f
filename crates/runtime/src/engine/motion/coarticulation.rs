//! Speech motion as a contest: each part of the mouth is a weighted mean of the gestures near it in time.
//!
//! A gesture's weight is its pose's firmness in that part, times the area of a [`Kernel`] that lies over
//! it. This is Cohen and Massaro's dominance model, with the blending strengths of task dynamics and
//! JALI's split of jaw from lips. It keeps no state.

use std::cmp::Ordering;
use std::fmt;

use super::PartLevels;
use super::gestures::{Gesture, Gestures, Role};
use super::kernel::Kernel;
use super::parts::PerPart;
use crate::engine::cursor::Cursor;
use crate::engine::preset::Preset;
use crate::engine::steps::{Step, Steps};
use crate::track::Viseme;

/// A kernel of this reach blurs about as much as smoothing with one time constant does.
const REACH_TIME_CONSTANTS: f64 = 4.0;
/// Slower smoothing than this reaches no further, which bounds the look-ahead.
const LONGEST_REACH_S: f64 = 1.0;
/// Real mouths run ahead of their sound by about this share of the reach.
const LEAD_SHARE: f64 = 0.2;
/// The corners are slower than the jaw, and set out sooner.
const CORNERS_AHEAD_SHARE: f64 = 1.25;
/// Early rounding has this much of its sound's firmness.
const ROUNDING_SHARE: f32 = 0.7;
/// The tongue is light, and quicker than the jaw.
const TONGUE_REACH_SHARE: f64 = 0.6;
/// Of the tongue, in the sounds that it makes. It has 1 in the others.
const TONGUE_FIRMNESS: f64 = 3.0;
/// An edited block also has a hold that few poses can outweigh, and too brief to swamp its neighbours.
const EDIT_FIRMNESS: f32 = 5.0;
const EDIT_REACH_SHARE: f64 = 0.4;
/// No more steps than this count on each side. Speech has about five within reach.
const MOST_NEIGHBOURS: usize = 64;

/// One gesture's part in the mouth at some instant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pull {
    /// The index of the event that it comes from. The rests before and after a track have none.
    pub event: Option<usize>,
    /// Whether that event is over, is being heard, or is still to come.
    pub tense: Ordering,
    /// What the gesture is for.
    pub role: Role,
    /// The pose that it aims at.
    pub shape: Viseme,
    /// How much of each part it holds. The shares of all pulls add up to 1.
    pub shares: PerPart,
    /// How much of the pose shows because of it: its share, times its size. What a size below 1 leaves
    /// of the share shows the rest pose.
    pub levels: PerPart,
}

/// In a few words, such as "the coming ou".
impl fmt::Display for Pull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.role, self.tense) {
            (Role::Rest, _) => f.write_str("rest"),
            (Role::Parting, _) => f.write_str("parted lips"),
            (Role::Settling, _) => write!(f, "the past {}", self.shape),
            (Role::Preparing, _) | (_, Ordering::Greater) => write!(f, "the coming {}", self.shape),
            (_, Ordering::Less) => write!(f, "the past {}", self.shape),
            (_, Ordering::Equal) => write!(f, "this {}", self.shape),
        }
    }
}

/// How a gesture holds the mouth.
#[derive(Clone, Copy, Debug)]
struct Grip {
    kernel: Kernel,
    firmness: PerPart,
    early_s: f64,
}

#[derive(Debug)]
pub(in crate::engine) struct Coarticulation {
    gestures: Gestures,
    grips: [Grip; Viseme::COUNT],
    rounding_grips: [Grip; Viseme::COUNT],
    edit_grip: Grip,
    /// Added to the face's time.
    lead_s: f64,
    /// How far the widest kernel reaches.
    ahead_s: f64,
    behind_s: f64,
}

impl Coarticulation {
    pub fn new(preset: &Preset) -> Self {
        let Preset { envelope, motion, .. } = preset;
        let half_fade_s = envelope.attack_decay_ms / 2000.0;
        let reach_s = |is_closure| {
            (half_fade_s + REACH_TIME_CONSTANTS * envelope.time_constant_s(is_closure)).min(LONGEST_REACH_S)
        };
        let carry_over_s = motion.carry_over_ms / 1000.0;
        let closures_early_s = if preset.articulation.align_closures {
            0.0
        } else {
            (reach_s(false) - reach_s(true)).max(0.0) / REACH_TIME_CONSTANTS
        };
        let grip = |viseme: Viseme| {
            let own_s = reach_s(viseme.is_closure());
            let reaches_s = |corners_s: f64| per_part([own_s, own_s, corners_s, own_s * TONGUE_REACH_SHARE]);
            let firmness = &preset.firmness[viseme];
            let firmness = [firmness.jaw, firmness.lips, firmness.corners, tongue_firmness(viseme)];
            Grip {
                kernel: Kernel::new(reaches_s(own_s * CORNERS_AHEAD_SHARE), reaches_s(own_s + carry_over_s)),
                firmness: per_part(firmness).map(|firmness| blended(firmness, motion.blending as f32)),
                early_s: if viseme.is_closure() { closures_early_s } else { 0.0 },
            }
        };
        let grips = Viseme::ALL.map(grip);
        let corners_alone = PerPart([0.0, 0.0, ROUNDING_SHARE, 0.0]);
        let edit_reach_s = PerPart::all((reach_s(false) * EDIT_REACH_SHARE) as f32);
        let lag_s = if envelope.compensate_lag { 0.0 } else { envelope.time_constant_s(false) + half_fade_s };
        let widest_s = reach_s(false).max(reach_s(true));
        Self {
            gestures: Gestures::new(preset),
            grips,
            rounding_grips: grips.map(|grip| Grip { firmness: grip.firmness * corners_alone, ..grip }),
            edit_grip: Grip {
                kernel: Kernel::new(edit_reach_s, edit_reach_s),
                firmness: PerPart::all(blended(EDIT_FIRMNESS, motion.blending.max(1.0) as f32)),
                early_s: 0.0,
            },
            lead_s: LEAD_SHARE * reach_s(false) - lag_s,
            // A millisecond more, so that a cut has both of its sides in view.
            ahead_s: widest_s * CORNERS_AHEAD_SHARE + 1e-3,
            behind_s: widest_s + carry_over_s + 1e-3,
        }
    }

    /// The index of the step in force, and the levels.
    pub fn sample(&self, steps: &[Step], face_s: f64, cursor: &mut Cursor) -> (usize, PartLevels) {
        let time_s = face_s + self.lead_s;
        let in_force = cursor.partition_point(steps, |step| step.start_s <= time_s) - 1;
        let mut levels = PartLevels::default();
        let mut total = PerPart::default();
        let mut spare = PerPart::default();
        self.weigh(steps, in_force, time_s, |gesture, weight| {
            total += weight;
            spare += weight * PerPart::all(1.0).beyond(gesture.size);
            levels[gesture.shape as usize] += weight * gesture.size;
        });
        levels[Viseme::Sil as usize] += spare;
        let scale = total.map(inverse);
        for level in &mut levels {
            *level = *level * scale;
        }
        (in_force, levels)
    }

    /// In time order.
    pub fn pulls(&self, steps: &[Step], face_s: f64) -> Vec<Pull> {
        let time_s = face_s + self.lead_s;
        let step_at = |time_s: f64| steps.partition_point(|step| step.start_s <= time_s) - 1;
        let heard = step_at(face_s);
        let mut weighed = Vec::new();
        let mut total = PerPart::default();
        self.weigh(steps, step_at(time_s), time_s, |gesture, weight| {
            total += weight;
            if weight.mean() > 0.0 {
                weighed.push((gesture, weight));
            }
        });
        let pull = |(gesture, weight): (Gesture, PerPart)| {
            let index = gesture.step;
            let shares = weight * total.map(inverse);
            Pull {
                event: steps[index].is_event.then(|| index - Steps::FIRST),
                tense: index.cmp(&heard),
                role: gesture.role,
                shape: gesture.shape,
                shares,
                levels: shares * gesture.size,
            }
        };
        weighed.into_iter().map(pull).collect()
    }

    /// Gives each gesture within reach, with its weight.
    #[inline(always)]
    fn weigh(&self, steps: &[Step], in_force: usize, time_s: f64, mut take: impl FnMut(Gesture, PerPart)) {
        let mut first = in_force;
        while steps[first].start_s > time_s - self.behind_s && in_force - first < MOST_NEIGHBOURS {
            first -= 1;
        }
        for index in first..=in_force + MOST_NEIGHBOURS {
            if steps[index].start_s > time_s + self.ahead_s {
                break;
            }
            self.gestures.of_step(steps, index, |gesture| {
                let grip = self.grip(&gesture);
                let time_s = time_s + grip.early_s;
                let area =
                    grip.kernel.area((time_s - gesture.start_s) as f32, (time_s - gesture.end_s) as f32);
                take(gesture, area * grip.firmness);
            });
        }
    }

    #[inline(always)]
    fn grip(&self, gesture: &Gesture) -> &Grip {
        match gesture.role {
            Role::Sound | Role::Preparing => &self.grips[gesture.shape as usize],
            Role::Settling | Role::Rest | Role::Parting => &self.grips[Viseme::Sil as usize],
            Role::Rounding => &self.rounding_grips[gesture.shape as usize],
            Role::Edit => &self.edit_grip,
        }
    }
}

fn per_part(numbers: [f64; 4]) -> PerPart {
    PerPart(numbers.map(|number| number as f32))
}

fn tongue_firmness(viseme: Viseme) -> f64 {
    use Viseme::*;
    if matches!(viseme, TH | DD | Kk | CH | SS | Nn | RR) { TONGUE_FIRMNESS } else { 1.0 }
}

/// Goes from 1 through the firmness to its square, as blending goes from 0 to 2. It is no power,
/// because the last bit of `powf` differs between systems.
fn blended(firmness: f32, blending: f32) -> f32 {
    let towards = |share: f32| 1.0 + (firmness - 1.0) * share.clamp(0.0, 1.0);
    towards(blending) * towards(blending - 1.0)
}

/// Where no gesture has any weight, no pose shows.
#[inline(always)]
fn inverse(total: f32) -> f32 {
    1.0 / (total + 1e-20)
}
