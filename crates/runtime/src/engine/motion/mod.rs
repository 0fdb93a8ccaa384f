//! Models of how the mouth moves from sound to sound.

mod coarticulation;
mod envelope;
mod gestures;
mod kernel;
mod parts;

use std::sync::Arc;

use super::cursor::Cursor;
use super::preset::Preset;
use super::steps::Step;
use coarticulation::Coarticulation;
pub use coarticulation::Pull;
use envelope::Envelope;
pub use gestures::Role;
pub use parts::{MouthPart, PerPart};

/// For each viseme, how strongly it shows in each part. The last row is padding.
pub(super) type PartLevels = [PerPart; 16];

/// Its result depends only on the time and on the steps within a bounded window around it. What it
/// remembers is only there for speed.
#[derive(Clone, Debug)]
pub(super) enum Motion {
    Envelope(Envelope),
    Coarticulation(Arc<Coarticulation>, Cursor),
}

impl Motion {
    pub fn new(preset: &Preset) -> Self {
        if preset.motion.enabled {
            Self::Coarticulation(Arc::new(Coarticulation::new(preset)), Cursor::default())
        } else {
            Self::Envelope(Envelope::new(preset))
        }
    }

    /// Call it when the steps have changed.
    pub fn forget(&mut self) {
        if let Self::Envelope(envelope) = self {
            envelope.forget();
        }
    }

    /// The index of the step in force, and the levels. `face_s` has the sync offset, and no look-ahead.
    pub fn sample(&mut self, steps: &[Step], face_s: f64) -> (usize, PartLevels) {
        match self {
            Self::Envelope(envelope) => {
                let (in_force, levels) = envelope.sample(steps, face_s);
                (in_force, levels.map(PerPart::all))
            }
            Self::Coarticulation(model, cursor) => model.sample(steps, face_s, cursor),
        }
    }

    /// What makes up the levels. The envelope does not tell its events apart, and gives none.
    pub fn pulls(&self, steps: &[Step], face_s: f64) -> Vec<Pull> {
        match self {
            Self::Envelope(_) => Vec::new(),
            Self::Coarticulation(model, _) => model.pulls(steps, face_s),
        }
    }
}
