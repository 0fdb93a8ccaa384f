//! Chooses each frame's viseme for good, from the few frames that are in view after it.

use mouthpiece_runtime::track::{Phone, Viseme};

use super::emphasis::Emphasis;
use crate::features::FRAMES_PER_ROW;
use crate::frame::Frame;
use crate::segments::{self, Fit, HOLD_FRAMES, SLACK_FRAMES};

/// A player lets go of its last shape after a while, so one that lasts is stated again this often.
const RESTATE_FRAMES: usize = 20;
/// After a rest of this length, sound is more likely to be a noise than the next word.
const PAUSE_FRAMES: usize = 30;
/// So rest is then worth this many times as much.
const PAUSE_GAIN: f64 = 2.5;
/// Each frame of a closure is worth this much less, as its lips may not yet have been heard to open again.
const PROMPT_CLOSURE_DOUBT: f64 = 0.25;
const PATIENT_CLOSURE_DOUBT: f64 = 0.08;
/// A change of viseme must gain this many right frames.
const PROMPT_CHANGE_COST: f64 = 0.4;
const PATIENT_CHANGE_COST: f64 = 0.1;
/// Each frame in view counts for this much less than the one before.
const FADING: f64 = 0.08;

/// Which ear heard a view.
#[derive(Clone, Copy)]
pub(super) enum Manner {
    Prompt,
    Patient,
}

/// A shape that starts, or goes on.
pub(super) struct Choice {
    pub frame: usize,
    pub viseme: Viseme,
    pub phone: Option<Phone>,
    pub weight: f32,
}

pub(super) struct Chooser {
    /// Of the last frames that were decided.
    past: Vec<Fit>,
    viseme: Viseme,
    held_frames: usize,
    emphasis: Emphasis,
}

impl Chooser {
    pub(super) fn new() -> Self {
        Self {
            past: Vec::new(),
            viseme: Viseme::Sil,
            held_frames: PAUSE_FRAMES,
            emphasis: Emphasis::default(),
        }
    }

    pub(super) fn viseme(&self) -> Viseme {
        self.viseme
    }

    /// Decides the first row of `view`, which starts at `first_frame`.
    pub(super) fn choose(&mut self, first_frame: usize, view: &[Frame], manner: Manner) -> Vec<Choice> {
        let unwritten = vec![None; view.len()];
        // An h whose vowel is not yet in view is breathed through a half-open mouth.
        let mut beyond = Fit::default();
        beyond[Viseme::E as usize] = 1.0;
        let mut fits = std::mem::take(&mut self.past);
        let now = fits.len();
        fits.extend(segments::fits(view, &unwritten, beyond));
        let worths: Vec<_> = (now..fits.len()).map(|frame| segments::worth(&fits, frame, None)).collect();
        let mut choices = Vec::new();
        for offset in 0..FRAMES_PER_ROW {
            let viseme = self.best(&worths[offset..], manner);
            let is_new = viseme != self.viseme;
            if is_new {
                self.viseme = viseme;
                self.held_frames = 0;
            }
            let sound = &view[offset..];
            if is_new || (viseme != Viseme::Sil && self.held_frames.is_multiple_of(RESTATE_FRAMES)) {
                let phone = segments::likeliest_phone(sound, &unwritten, viseme);
                // A player would glide again each time.
                let glides_again = !is_new && is_diphthong(phone);
                choices.push(Choice {
                    frame: first_frame + offset,
                    viseme,
                    phone: (!glides_again).then_some(phone),
                    weight: self.emphasis.weight(viseme, phone, sound),
                });
            }
            self.held_frames += 1;
        }
        let decided = now + FRAMES_PER_ROW;
        self.past = fits[decided.saturating_sub(SLACK_FRAMES)..decided].to_vec();
        choices
    }

    /// The first viseme of the run that is worth most over `worths`.
    fn best(&self, worths: &[[f64; Viseme::COUNT]], manner: Manner) -> Viseme {
        if self.held_frames < HOLD_FRAMES {
            return self.viseme;
        }
        let (closure_doubt, change_cost) = match manner {
            Manner::Prompt => (PROMPT_CLOSURE_DOUBT, PROMPT_CHANGE_COST),
            Manner::Patient => (PATIENT_CLOSURE_DOUBT, PATIENT_CHANGE_COST),
        };
        let is_pause = self.viseme == Viseme::Sil && self.held_frames >= PAUSE_FRAMES;
        // Frames beyond the view are taken to be like its last.
        let gain = |frame: usize, viseme: usize| {
            let worth = worths[frame.min(worths.len() - 1)][viseme];
            let worth = match Viseme::ALL[viseme] {
                Viseme::Sil if is_pause => PAUSE_GAIN * worth,
                Viseme::PP => worth - closure_doubt,
                _ => worth,
            };
            worth * (1.0 - FADING * frame as f64)
        };
        // From the end back: what the rest is worth after each viseme, once that may change.
        let horizon = worths.len() + 1;
        let mut totals = vec![[0.0; Viseme::COUNT]; horizon + HOLD_FRAMES];
        let mut choice = self.viseme;
        for frame in (0..horizon).rev() {
            let started = |viseme: usize| {
                let held: f64 =
                    (frame..horizon.min(frame + HOLD_FRAMES)).map(|frame| gain(frame, viseme)).sum();
                (held + totals[frame + HOLD_FRAMES][viseme] - change_cost, viseme)
            };
            let (changed, new) =
                (0..Viseme::COUNT).map(started).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
            let kept: [f64; Viseme::COUNT] =
                std::array::from_fn(|viseme| gain(frame, viseme) + totals[frame + 1][viseme]);
            choice = if changed > kept[self.viseme as usize] { Viseme::ALL[new] } else { self.viseme };
            totals[frame] = kept.map(|kept| kept.max(changed));
        }
        choice
    }
}

fn is_diphthong(phone: Phone) -> bool {
    matches!(phone, Phone::AW | Phone::AY | Phone::EY | Phone::OW | Phone::OY)
}
