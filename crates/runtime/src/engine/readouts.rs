//! The live figures that a debug display shows.

use super::evaluator::Evaluator;
use super::rig::{Binding, Driver, viseme_weight};
use crate::channel::{Arkit, Channel, ChannelKind};
use crate::track::Viseme;

/// Its `Display` form is the one-line status.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Readouts {
    /// The shape that the mouth is moving to.
    pub active_viseme: Viseme,
    /// The `jawOpen` on the face, or 0 if it has none. When nothing is applied to the face, the
    /// raw pose value before intensity and smoothing.
    pub applied_jaw_open: f32,
    /// On a rig that talks with viseme shapes in place of `jawOpen`, the weight of the strongest.
    pub applied_viseme_weight: Option<f32>,
    /// How far ahead the track is read.
    pub smoothing_lag_ms: f64,
    /// The latency that is taken off the position.
    pub output_latency_ms: f64,
    /// How many of the face's shapes some layer drives.
    pub mapped_shapes: usize,
    /// How many of the face's bones turn.
    pub turned_bones: usize,
    /// Whether the face is written to.
    pub apply_to_face: bool,
}

impl Readouts {
    /// For the evaluator's last frame, on a face that has the channels for which `has` is true.
    pub fn new(
        evaluator: &Evaluator,
        has: impl Fn(&Channel) -> bool,
        apply_to_face: bool,
        output_latency_ms: f64,
    ) -> Self {
        let frame = evaluator.frame();
        let jaw_open = if has(&Arkit::JawOpen.into()) { frame.value(Arkit::JawOpen) } else { 0.0 };
        let shapes = evaluator.driven().filter(|(_, channel)| channel.kind() != ChannelKind::Angle);
        Self {
            active_viseme: frame.viseme,
            applied_jaw_open: if apply_to_face { jaw_open } else { frame.raw_jaw_open },
            applied_viseme_weight: None,
            smoothing_lag_ms: evaluator.look_ahead_ms(),
            output_latency_ms,
            mapped_shapes: shapes.filter(|(_, channel)| has(channel)).count(),
            turned_bones: 0,
            apply_to_face,
        }
    }

    /// As [`Self::new`], for a rig. `driver` is the binding's for this evaluator.
    pub fn of_rig(
        evaluator: &Evaluator,
        binding: &Binding,
        driver: &Driver,
        apply_to_face: bool,
        output_latency_ms: f64,
    ) -> Self {
        let frame = evaluator.frame();
        let mut readouts = Self::new(evaluator, |_| false, apply_to_face, output_latency_ms);
        (readouts.mapped_shapes, readouts.turned_bones) = driver.moving_counts();
        if !apply_to_face {
            return readouts;
        }
        if binding.speaks_through(&Arkit::JawOpen.into()) {
            readouts.applied_jaw_open = driver.jaw_open(frame);
        } else {
            let spoken =
                Viseme::ALL[1..].iter().filter(|&&viseme| binding.speaks_through(&Channel::Viseme(viseme)));
            let weights = spoken.map(|&viseme| viseme_weight(evaluator, viseme, Some(binding)));
            readouts.applied_viseme_weight = weights.reduce(f32::max);
        }
        readouts
    }

    /// Whether any shape or bone of the face is driven.
    pub fn face_bound(&self) -> bool {
        self.mapped_shapes + self.turned_bones > 0
    }
}

impl std::fmt::Display for Readouts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.applied_viseme_weight {
            Some(weight) => write!(f, "{:<3} · viseme weight {weight:.2}", self.active_viseme)?,
            None => write!(f, "{:<3} · jawOpen {:.2}", self.active_viseme, self.applied_jaw_open)?,
        }
        if !self.apply_to_face {
            f.write_str(" (raw, not applied)")?;
        }
        write!(
            f,
            " · look-ahead {:.1} ms · latency {:.0} ms",
            self.smoothing_lag_ms, self.output_latency_ms
        )?;
        let counted =
            |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        match (self.mapped_shapes, self.turned_bones) {
            (0, 0) => f.write_str(" · no face bound"),
            (shapes, 0) => write!(f, " · {} bound", counted(shapes, "shape")),
            (0, bones) => write!(f, " · {} bound", counted(bones, "bone")),
            (shapes, bones) => {
                write!(f, " · {} and {} bound", counted(shapes, "shape"), counted(bones, "bone"))
            }
        }
    }
}
