//! A preset's and a line's say in the acting: which of the generated items are played, and those made by hand.

use std::ops::Range;

use super::dice::Dice;
use super::item::{ActingItem, ItemKind};
use super::manner::Manner;
use super::mood::{Mood, Moods};
use super::moves::{AFTERMATH_S, Move, Uptake};
use super::plan::{Planner, Sink};
use super::takeover::Takeovers;
use crate::engine::inputs::Inputs;
use crate::engine::preset::Preset;
use crate::engine::spans::Spans;
use crate::engine::timeline::Timeline;

/// The eyes are open and on the listener for this long before a clip ends.
const LAST_LOOK_S: f64 = 0.05;

#[derive(Clone, Debug)]
pub(super) struct Direction {
    dice: Dice,
    pub manner: Manner,
    pub moods: Moods,
    pub uptake: Uptake,
    /// For each kind, whether a part that shows it is on.
    shows: [bool; ItemKind::ALL.len()],
    by_hand: Spans<ActingItem>,
    /// Where nothing of a kind is generated.
    taken: Spans<ItemKind>,
    pub takeovers: Takeovers,
    sync_offset_s: f64,
}

impl Direction {
    pub fn new(preset: &Preset, inputs: &Inputs, host_mood: Option<Mood>) -> Option<Self> {
        let amounts = super::amounts(preset, inputs)?;
        let line = &inputs.acting;
        let items = line.items.iter().map(ActingItem::clamped);
        let cleared = line.cleared.iter().map(|span| (span.start_s..span.end_s, span.kind));
        Some(Self {
            dice: Dice::default().with(line.seed.into()),
            manner: Manner::new(line.style.unwrap_or(amounts.style), amounts, line.amount),
            moods: host_mood.map_or_else(|| Moods::new(inputs, preset), Moods::held),
            uptake: Uptake {
                head: amounts.head.min(1.5),
                nods: f64::from(amounts.nods > 0.0),
                asymmetry: amounts.asymmetry,
            },
            shows: [amounts.blinks, amounts.gaze, amounts.nods + amounts.brows].map(|amount| amount > 0.0),
            by_hand: items.clone().map(|item| (item.span_s(), item)).collect(),
            taken: items.map(|item| (item.room_s(), item.kind())).chain(cleared).collect(),
            takeovers: Takeovers::new(inputs),
            sync_offset_s: preset.envelope.sync_offset_ms / 1000.0,
        })
    }

    /// Gives all that touches a span and some more, in the audio's time.
    pub fn play(&self, timeline: &Timeline, is_listening: bool, span_s: &Range<f64>, sink: &mut impl Sink) {
        let planner = Planner {
            steps: timeline.steps(),
            phrasing: timeline.phrasing(),
            dice: self.dice,
            manner: self.manner,
            moods: &self.moods,
            is_listening,
        };
        // Plans are in the time of the steps, which the sync offset has not moved yet.
        let planned_s = span_s.start + self.sync_offset_s..span_s.end + self.sync_offset_s;
        let reach_s = span_s.start - AFTERMATH_S..span_s.end;
        let clip_ends_s = clip_ends_s(timeline, is_listening);
        planner
            .plan(&planned_s, &mut Admitted { direction: self, reach_s: reach_s.clone(), clip_ends_s, sink });
        for item in self.by_hand.touching(reach_s).filter(|item| self.shows[item.kind() as usize]) {
            sink.item(*item);
        }
    }
}

/// A clip ends with its audio, or without that when its track has settled, which is no sooner. A listener's has no end.
pub(super) fn clip_ends_s(timeline: &Timeline, is_listening: bool) -> [f64; 2] {
    let steps = timeline.steps();
    let settled_s = if is_listening { None } else { steps.settled_s() };
    // Events may have been added beyond the audio that the track came with.
    let audio_end_s = steps.audio_end_s().filter(|&end_s| steps.last_event().start_s < end_s + LAST_LOOK_S);
    let audio_end_s = audio_end_s.or(settled_s).unwrap_or(f64::INFINITY);
    [audio_end_s, settled_s.map_or(audio_end_s, |settled_s| settled_s.max(audio_end_s))]
}

/// Passes on what is played of a plan.
struct Admitted<'a, S> {
    direction: &'a Direction,
    reach_s: Range<f64>,
    clip_ends_s: [f64; 2],
    sink: &'a mut S,
}

impl<S: Sink> Sink for Admitted<'_, S> {
    fn item(&mut self, planned: ActingItem) {
        let direction = self.direction;
        let start_s = planned.start_s - direction.sync_offset_s;
        let end_s = planned.end_s - direction.sync_offset_s;
        if start_s > self.reach_s.end || end_s < self.reach_s.start {
            return;
        }
        let item = ActingItem { start_s, end_s, action: planned.action.clamped() };
        let kind = item.kind();
        // A clip's first and last frames are often held, and must not have shut or turned eyes.
        let crosses_the_end =
            self.clip_ends_s.iter().any(|at_s| (start_s..end_s + LAST_LOOK_S).contains(at_s));
        let is_cut = item.core_s().start <= 0.0 || kind != ItemKind::Accent && crosses_the_end;
        let is_taken = direction.taken.touching(item.core_s()).any(|&taken| taken == kind);
        if direction.shows[kind as usize] && !is_cut && !is_taken {
            self.sink.item(ActingItem { start_s: start_s.max(0.0), ..item });
        }
    }

    #[inline]
    fn movement(&mut self, movement: Move) {
        self.sink.movement(movement.earlier(self.direction.sync_offset_s));
    }
}
