//! How a style, an emotion and the amounts shape what is generated.

use super::mood::Mood;
use crate::engine::preset::{ActingSettings, ActingStyle};

/// The habits of a face at one time. A factor is 1 for a typical speaker.
#[derive(Clone, Copy, Debug)]
pub(super) struct Manner {
    pub blink_rate: f64,
    /// How long every movement takes.
    pub slowness: f64,
    pub glance_rate: f64,
    pub glance_size: f64,
    /// The share of glances that go down.
    pub downcast: f64,
    /// Of the small saccades with which the eyes go over a listener's face.
    pub dart_rate: f64,
    pub dart_size: f64,
    pub shift_size: f64,
    pub tilt_size: f64,
    /// Where the head is held.
    pub chin_up_deg: f64,
    /// How far a mood changes that.
    pub chin_size: f64,
    pub nod_size: f64,
    pub brow_rate: f64,
    pub brow_size: f64,
    /// The share of the brows' accents that lower them.
    pub frowning: f64,
    pub breath_size: f64,
    pub asymmetry: f64,
}

impl Manner {
    const TYPICAL: Self = Self {
        blink_rate: 1.0,
        slowness: 1.0,
        glance_rate: 1.0,
        glance_size: 1.0,
        downcast: 0.45,
        dart_rate: 1.0,
        dart_size: 1.0,
        shift_size: 1.0,
        tilt_size: 1.0,
        chin_up_deg: 0.0,
        chin_size: 1.0,
        nod_size: 1.0,
        brow_rate: 1.0,
        brow_size: 1.0,
        frowning: 0.08,
        breath_size: 1.0,
        asymmetry: 1.0,
    };

    /// `line_amount` scales all but the blinks.
    pub fn new(style: ActingStyle, amounts: &ActingSettings, line_amount: f64) -> Self {
        let mut manner = Self::of_style(style);
        manner.blink_rate *= amounts.blinks;
        manner.glance_size *= amounts.gaze * line_amount;
        manner.dart_size *= amounts.gaze * line_amount;
        manner.shift_size *= amounts.head * line_amount;
        manner.chin_size *= amounts.head * line_amount;
        manner.chin_up_deg *= manner.chin_size;
        manner.nod_size *= amounts.nods * line_amount;
        manner.brow_size *= amounts.brows * line_amount;
        manner.breath_size *= amounts.breath * line_amount;
        manner.asymmetry *= amounts.asymmetry * line_amount;
        manner
    }

    fn of_style(style: ActingStyle) -> Self {
        match style {
            ActingStyle::Natural => Self::TYPICAL,
            ActingStyle::Calm => Self {
                blink_rate: 0.7,
                slowness: 1.2,
                glance_rate: 0.7,
                glance_size: 0.8,
                dart_rate: 0.7,
                shift_size: 0.65,
                nod_size: 0.6,
                brow_rate: 0.7,
                brow_size: 0.7,
                ..Self::TYPICAL
            },
            ActingStyle::Lively => Self {
                blink_rate: 1.1,
                slowness: 0.92,
                glance_rate: 1.2,
                glance_size: 1.15,
                downcast: 0.25,
                shift_size: 1.4,
                nod_size: 1.35,
                brow_rate: 1.5,
                brow_size: 1.35,
                ..Self::TYPICAL
            },
            ActingStyle::Nervous => Self {
                blink_rate: 1.7,
                slowness: 0.8,
                glance_rate: 2.0,
                downcast: 0.7,
                dart_rate: 1.9,
                dart_size: 1.7,
                shift_size: 0.85,
                chin_up_deg: -1.5,
                nod_size: 0.7,
                breath_size: 1.4,
                asymmetry: 1.4,
                ..Self::TYPICAL
            },
            ActingStyle::Stern => Self {
                blink_rate: 0.5,
                glance_rate: 0.25,
                dart_rate: 0.6,
                dart_size: 0.6,
                shift_size: 0.5,
                tilt_size: 0.6,
                chin_up_deg: -2.0,
                nod_size: 0.95,
                brow_rate: 0.8,
                frowning: 0.75,
                asymmetry: 0.6,
                ..Self::TYPICAL
            },
        }
    }

    pub fn coloured(mut self, mood: Mood) -> Self {
        let Mood { joy, anger, sorrow, alarm } = mood;
        self.blink_rate *= (1.0 - 0.45 * anger) * (1.0 + 0.25 * alarm);
        self.slowness *= (1.0 + 0.35 * sorrow) * (1.0 - 0.12 * anger) * (1.0 - 0.15 * alarm);
        self.glance_rate *= (1.0 - 0.75 * anger) * (1.0 + 0.7 * sorrow) * (1.0 + 0.3 * alarm);
        self.downcast += (1.0 - self.downcast) * sorrow - 0.5 * self.downcast * joy;
        self.dart_rate *= (1.0 + alarm) * (1.0 - 0.4 * anger);
        self.dart_size *= 1.0 + 0.6 * alarm;
        self.shift_size *= (1.0 + 0.15 * joy) * (1.0 - 0.25 * sorrow);
        self.tilt_size *= (1.0 + 0.25 * joy) * (1.0 - 0.4 * anger);
        self.chin_up_deg += self.chin_size * (1.5 * joy + 1.5 * alarm - 3.0 * anger - 5.0 * sorrow);
        self.nod_size *= (1.0 + 0.35 * anger) * (1.0 + 0.1 * joy) * (1.0 - 0.45 * sorrow);
        self.brow_rate *= 1.0 + 0.3 * joy + 0.5 * anger;
        self.brow_size *= 1.0 - 0.5 * sorrow;
        self.frowning += (1.0 - self.frowning) * (1.5 * anger).min(1.0) - self.frowning * joy.max(alarm);
        self.breath_size *= 1.0 + 0.5 * alarm.max(sorrow);
        self
    }
}
