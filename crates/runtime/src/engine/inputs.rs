//! What a line adds to its track: layers, cues, acting, hand keys and timing.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::acting::LineActing;
use super::cues::Cues;
use super::curves::{Curves, smoothstep};
use super::expression::Expression;
use super::keys::KeyCurve;
use super::layer::PerLayer;
use super::preset::{Preset, Settings};
use crate::channel::Pose;
use crate::order;
use crate::track::{LineTiming, MAX_SECONDS};

/// All that decides a face besides its track and preset.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs {
    /// What the emotion layer shows under its cues.
    pub emotion: LayerInput,
    /// What the custom layer shows.
    pub custom: LayerInput,
    /// What changes during the line.
    pub cues: Cues,
    /// Its take, and the blinks, glances and accents that were changed by hand.
    pub acting: LineActing,
    /// Changes by hand to the composed curves.
    pub keys: Vec<KeyCurve>,
    /// Where the track lies in the audio.
    pub timing: LineTiming,
    /// Layers to leave out, for solo and mute.
    pub silenced: PerLayer<bool>,
}

impl Inputs {
    /// Nothing but speech, whatever the preset says of acting.
    pub fn unacted() -> Self {
        Self { acting: LineActing { amount: 0.0, ..LineActing::default() }, ..Self::default() }
    }

    /// Says what is out of range or out of order. Call it on inputs that were read from a file.
    pub fn check(&self) -> Result<(), String> {
        self.emotion.check().and(self.custom.check())?;
        let cues = self.cues.emotions.iter().try_for_each(|cue| cue.check("cues.emotions."));
        cues.and(self.acting.check()).map_err(|error| error.to_string())?;
        let LineTiming { offset_ms, rate } = &self.timing;
        if !self.cues.are_in_order() {
            Err("its cues are out of order".into())
        } else if !LineTiming::OFFSETS_MS.contains(offset_ms) || !LineTiming::RATES.contains(rate) {
            Err("`offset_ms` goes from -60000 to 60000, and `rate` from 0.1 to 10".into())
        } else {
            Ok(())
        }
    }

    /// The expressions that it uses and a preset lacks. They show nothing.
    pub fn missing_expressions(&self, preset: &Preset) -> Vec<Expression> {
        let held = [&self.emotion, &self.custom].into_iter().filter_map(|input| match input.source {
            LayerSource::Expression(expression) => Some(expression),
            _ => None,
        });
        let used = order::distinct(held.chain(self.cues.emotions.iter().map(|cue| cue.expression)));
        used.into_iter().filter(|expression| preset.expression(expression.name()).is_none()).collect()
    }

    /// Puts one expression wherever another is used.
    pub fn rename_expression(&mut self, old: Expression, new: Expression) {
        let held =
            [&mut self.emotion, &mut self.custom].into_iter().filter_map(|input| match &mut input.source {
                LayerSource::Expression(expression) => Some(expression),
                _ => None,
            });
        for expression in held.chain(self.cues.emotions.iter_mut().map(|cue| &mut cue.expression)) {
            if expression.is_named(old.name()) {
                *expression = new;
            }
        }
    }
}

/// Where a take of curves lies in the audio, and how much of it is used.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Placement {
    /// When the take's time 0 is heard.
    pub slip_s: f64,
    /// In the take's own time. At 0, the first row holds before the take.
    pub from_s: f64,
    /// In the take's own time. Without it, the last row holds after the take.
    pub to_s: Option<f64>,
    /// How long a trimmed end takes to fade, within the part that is used.
    pub fade_s: f64,
}

impl Default for Placement {
    fn default() -> Self {
        Self { slip_s: 0.0, from_s: 0.0, to_s: None, fade_s: 0.2 }
    }
}

impl Placement {
    /// Whether the take is played whole, from the audio's start.
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// From 0 where the take is trimmed off to 1 where it shows in full.
    pub fn presence(&self, audio_s: f64) -> f32 {
        let take_s = audio_s - self.slip_s;
        let since_s = if self.from_s > 0.0 { take_s - self.from_s } else { f64::INFINITY };
        let until_s = self.to_s.map_or(f64::INFINITY, |to_s| to_s - take_s);
        smoothstep(since_s.min(until_s) / self.fade_s.max(1e-6))
    }

    fn is_in_range(&self) -> bool {
        let longest_s = MAX_SECONDS as f64;
        (0.0..=longest_s).contains(&self.slip_s.abs())
            && (0.0..=self.to_s.unwrap_or(longest_s)).contains(&self.from_s)
            && (0.0..=60.0).contains(&self.fade_s)
    }
}

/// What the emotion or the custom layer shows.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerInput {
    /// Where its values come from.
    pub source: LayerSource,
    /// Scales the source, 0–1.
    pub strength: f32,
    /// Slips and trims curves. Other sources do not use it.
    pub placement: Placement,
}

impl LayerInput {
    fn check(&self) -> Result<(), String> {
        let has_a_stray_slider = matches!(&self.source, LayerSource::Sliders(pose)
            if pose.iter().any(|(channel, value)| !channel.kind().range().contains(value)));
        if has_a_stray_slider || !(0.0..=1.0).contains(&self.strength) {
            Err("a layer has a value outside 0 to 1".into())
        } else if !self.placement.is_in_range() {
            Err("a layer's take is slipped by over 4 hours, ends before it starts, or fades for over 60 s"
                .into())
        } else {
            Ok(())
        }
    }
}

impl Default for LayerInput {
    fn default() -> Self {
        LayerSource::Off.into()
    }
}

impl From<LayerSource> for LayerInput {
    fn from(source: LayerSource) -> Self {
        Self { source, strength: 1.0, placement: Placement::default() }
    }
}

/// Where a layer's values come from.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum LayerSource {
    /// Nowhere.
    #[default]
    Off,
    /// A built-in expression, or one of the preset's own.
    Expression(Expression),
    /// A pose that was set by hand.
    Sliders(Pose),
    /// Animation, in the audio's time.
    Curves {
        /// What to call it, such as its file's name.
        name: String,
        /// Its values.
        curves: Arc<Curves>,
    },
}

impl LayerSource {
    /// Its pose under a preset, if it does not change over time.
    pub fn pose_in(&self, preset: &Preset) -> Option<Pose> {
        match self {
            Self::Off => Some(Pose::new()),
            Self::Expression(expression) => Some(preset.pose_of(*expression).unwrap_or_default()),
            Self::Sliders(pose) => Some(pose.clone()),
            Self::Curves { .. } => None,
        }
    }
}
