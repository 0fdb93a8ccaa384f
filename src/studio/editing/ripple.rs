//! Taking hand work along when a boundary moves with all that follows it.

use super::key_lists;
use crate::engine::Inputs;

/// In the audio's time.
pub(super) struct Ripple {
    /// The start of the block that is stretched or squeezed, if there is one before the boundary.
    pub fixed_s: Option<f64>,
    pub from_s: f64,
    pub to_s: f64,
}

impl Ripple {
    /// Where a time goes. Times keep their order.
    fn moved_s(&self, time_s: f64) -> f64 {
        match self.fixed_s {
            Some(fixed_s) if time_s <= fixed_s => time_s,
            Some(fixed_s) if time_s < self.from_s => {
                fixed_s + (time_s - fixed_s) * (self.to_s - fixed_s) / (self.from_s - fixed_s)
            }
            _ => time_s + (self.to_s - self.from_s),
        }
    }

    /// Imported takes and drawings stay, since they were timed to the sound and to frames.
    pub fn move_hand_work(&self, inputs: &mut Inputs) {
        inputs.acting.retime(|time_s| self.moved_s(time_s));
        for mut cue in std::mem::take(&mut inputs.cues.emotions) {
            cue.start_s = self.moved_s(cue.start_s);
            cue.end_s = self.moved_s(cue.end_s);
            inputs.cues.add_emotion(cue);
        }
        for cue in &mut inputs.cues.poses {
            cue.start_s = self.moved_s(cue.start_s).max(0.0);
        }
        for curve in &mut inputs.keys {
            key_lists::change_keys(curve, |keys| {
                for key in keys {
                    key.time_s = self.moved_s(key.time_s);
                }
            });
        }
    }
}
