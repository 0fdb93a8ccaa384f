//! Acting: blinks, gaze, brows and head, planned from a track's phrases and accents.
//!
//! Nothing is stored for a whole line. The second around the playhead is planned when it is reached.

mod carry;
mod dice;
mod direction;
mod idling;
mod item;
mod line;
mod manner;
mod mood;
mod moves;
mod phrasing;
mod plan;
mod speaking;
mod sway;
mod takeover;
mod window;

use std::ops::Range;

pub(super) use carry::{Carry, Course};
pub use item::{ActingItem, Action, ItemKind};
pub use line::{ClearedSpan, LineActing};
pub(super) use mood::Mood;
pub(super) use moves::{Bearing, Control};
pub(super) use phrasing::Phrasing;

use super::inputs::Inputs;
use super::preset::{ActingSettings, Preset};
use super::timeline::Timeline;
use crate::order;
use direction::Direction;
use window::Window;

/// The amounts that a line is acted with, if it is acted.
pub(super) fn amounts<'a>(preset: &'a Preset, inputs: &Inputs) -> Option<&'a ActingSettings> {
    (preset.acts() && inputs.acting.amount > 0.0).then_some(&preset.acting)
}

/// Gives the face's bearing at any time.
#[derive(Clone, Debug, Default)]
pub(super) struct Actor {
    /// `None` when the line is not acted.
    direction: Option<Direction>,
    is_listening: bool,
    window: Window,
}

impl Actor {
    /// A host's mood takes the place of the line's.
    pub fn direct(&mut self, preset: &Preset, inputs: &Inputs, host_mood: Option<Mood>) {
        self.direction = Direction::new(preset, inputs, host_mood);
        self.forget();
    }

    /// Says whether the events come from a listener, which may yet hear the last phrase go on.
    pub fn set_listening(&mut self, is_listening: bool) {
        self.is_listening = is_listening;
        self.forget();
    }

    /// Call it when the timeline has changed.
    pub fn forget(&mut self) {
        self.window.forget();
    }

    #[inline]
    pub fn bearing(&mut self, timeline: &Timeline, audio_s: f64) -> Bearing {
        let Some(direction) = &self.direction else { return Bearing::default() };
        if !self.window.holds(audio_s) {
            self.window.fill(direction, timeline, self.is_listening, audio_s);
        }
        let mut bearing = self.window.bearing(audio_s);
        direction.takeovers.give_way(&mut bearing, audio_s);
        bearing
    }

    /// In the order of their starts.
    pub fn items(&self, timeline: &Timeline, kind: ItemKind, span_s: Range<f64>) -> Vec<ActingItem> {
        let Some(direction) = &self.direction else { return Vec::new() };
        let span_s = span_s.start.max(0.0)..span_s.end.min(ActingItem::LATEST_S);
        let mut items = Vec::new();
        direction.play(timeline, self.is_listening, &span_s, &mut items);
        items.retain(|item| {
            item.kind() == kind
                && item.start_s <= span_s.end
                && item.end_s >= span_s.start
                && !direction.takeovers.hide(item)
        });
        order::sort_by(&mut items, |a, b| a.start_s.total_cmp(&b.start_s));
        items
    }
}
