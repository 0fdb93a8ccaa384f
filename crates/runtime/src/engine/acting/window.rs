//! The moves that touch one whole second of the audio, and their sum at any time in it.

use std::ops::Range;

use super::direction::{self, Direction};
use super::item::{ActingItem, ItemKind};
use super::moves::{self, Bearing, Control, Move, Stroke, Uptake};
use super::plan::Sink;
use crate::engine::curves::smoothstep;
use crate::engine::timeline::Timeline;

/// A clip starts and ends with the head as its emotion holds it, so that it can follow any other. The head
/// takes this long to get going and to settle, or in a short clip these shares of its length.
const OPENING_S: f64 = 0.45;
const CLOSING_S: f64 = 0.8;
const OPENING_SHARE: f64 = 0.25;
const CLOSING_SHARE: f64 = 0.4;
const SHORTEST_EDGE_S: f64 = 0.25;

#[derive(Debug)]
pub(super) struct Window {
    span_s: Range<f64>,
    /// The head rests from the one to the other.
    clip_ends_s: [f64; 2],
    uptake: Uptake,
    /// They fade at the edges of the audio.
    fading: Vec<Stroke>,
    /// They do not: a blink that is faded would not shut.
    whole: Vec<Stroke>,
    held: Bearing,
}

impl Default for Window {
    fn default() -> Self {
        Self {
            span_s: 0.0..0.0,
            clip_ends_s: [f64::INFINITY; 2],
            uptake: Uptake::default(),
            fading: Vec::with_capacity(80),
            whole: Vec::with_capacity(16),
            held: Bearing::default(),
        }
    }
}

/// A clone keeps the room that lets it play without allocating.
impl Clone for Window {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Window {
    pub fn forget(&mut self) {
        self.span_s = 0.0..0.0;
    }

    #[inline]
    pub fn holds(&self, audio_s: f64) -> bool {
        self.span_s.contains(&audio_s)
    }

    #[inline(never)]
    pub fn fill(&mut self, direction: &Direction, timeline: &Timeline, is_listening: bool, audio_s: f64) {
        let span_s = audio_s.floor()..audio_s.floor() + 1.0;
        self.span_s = span_s.clone();
        self.clip_ends_s = direction::clip_ends_s(timeline, is_listening);
        self.uptake = direction.uptake;
        self.fading.clear();
        self.whole.clear();
        self.held = direction.moods.held_bearing(&direction.manner);
        self.held[Control::HoldsTarget] = 1.0;
        direction.moods.changes(&direction.manner, &span_s, |movement| self.keep(movement, true));
        direction.play(timeline, is_listening, &span_s, self);
    }

    #[inline]
    pub fn bearing(&self, audio_s: f64) -> Bearing {
        let since_s = (audio_s - self.span_s.start) as f32;
        let mut fading = Bearing::default();
        for stroke in &self.fading {
            stroke.add_to(&mut fading, since_s);
        }
        let mut bearing = self.held;
        bearing.add(&fading, self.share_at_the_edges(audio_s));
        for stroke in &self.whole {
            stroke.add_to(&mut bearing, since_s);
        }
        bearing
    }

    /// After the clip it rises again, for a face that idles.
    #[inline]
    fn share_at_the_edges(&self, audio_s: f64) -> f32 {
        let [end_s, last_end_s] = self.clip_ends_s;
        let to_end_s = (end_s - audio_s).max(audio_s - last_end_s);
        if audio_s >= OPENING_S && to_end_s >= CLOSING_S {
            return 1.0;
        }
        let opening_s = (OPENING_SHARE * end_s).clamp(SHORTEST_EDGE_S, OPENING_S);
        let closing_s = (CLOSING_SHARE * end_s).clamp(SHORTEST_EDGE_S, CLOSING_S);
        smoothstep(audio_s / opening_s) * smoothstep(to_end_s / closing_s)
    }

    #[inline]
    fn keep(&mut self, movement: Move, is_whole: bool) {
        if movement.start_s < self.span_s.end && movement.end_s > self.span_s.start {
            let strokes = if is_whole { &mut self.whole } else { &mut self.fading };
            strokes.extend(movement.strokes(self.span_s.start));
        }
    }
}

impl Sink for Window {
    fn item(&mut self, item: ActingItem) {
        // Only a hand puts a glance over an edge, and then the head stays turned too.
        let is_held_glance = item.kind() == ItemKind::Glance
            && (item.start_s <= 0.0 || (item.start_s..=item.end_s).contains(&self.clip_ends_s[0]));
        let uptake = self.uptake;
        moves::of_item(&item, &uptake, |movement| {
            self.keep(movement, is_held_glance || movement.is_of_the_eyes())
        });
    }

    #[inline]
    fn movement(&mut self, movement: Move) {
        self.keep(movement, false);
    }
}
