//! Stepped timing: which drawing each frame shows. Preview and every export use this one stepper.

mod sheet;

use std::ops::Range;

use super::{Event, LineTiming, Track};
use sheet::Span;

/// How long a track's last shape stays if nothing says when it ends.
pub(super) const LAST_SHAPE_S: f64 = 0.25;

/// What a drawing may displace when there are too few frames for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Shows if it fills most of a frame.
    Ordinary,
    /// Gets a frame however short it is.
    Closure,
    /// Gets a frame before any closure, and the minimum hold neither drops nor stretches it.
    Pinned,
}

impl Rank {
    /// The usual rank of an event's drawing.
    pub fn of(event: &Event) -> Self {
        match event.pin {
            Some(_) => Self::Pinned,
            None if event.viseme.is_closure() && !event.is_rest() => Self::Closure,
            None => Self::Ordinary,
        }
    }
}

/// Frame k shows from k / fps until the next frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stepper {
    /// Frames in each second.
    pub fps: f64,
    /// The fewest frames that a drawing stays. It gives way only so that a closure, a pinned
    /// drawing or the opening between two of them can show.
    pub min_hold_frames: usize,
    /// Drawings change only on frames that are a multiple of this: 2 animates on twos.
    pub frames_per_drawing: usize,
}

/// One drawing, and the frames that show it.
#[derive(Clone, Debug, PartialEq)]
pub struct Hold<D> {
    /// Counted from 0.
    pub frames: Range<usize>,
    /// What they show.
    pub drawing: D,
}

/// Gapless from frame 0, with at least one frame. Neighbours differ.
#[derive(Clone, Debug, PartialEq)]
pub struct Holds<D>(Vec<Hold<D>>);

impl<D> Holds<D> {
    /// In time order.
    pub fn iter(&self) -> std::slice::Iter<'_, Hold<D>> {
        self.0.iter()
    }

    /// How many frames they cover.
    pub fn frame_count(&self) -> usize {
        self.0[self.0.len() - 1].frames.end
    }

    /// The last drawing stays past the end.
    pub fn at(&self, frame: usize) -> &D {
        &self.0[self.0.partition_point(|hold| hold.frames.end <= frame).min(self.0.len() - 1)].drawing
    }
}

impl Stepper {
    /// The frame that shows at a time in the audio.
    pub fn frame_at(&self, audio_s: f64) -> usize {
        (audio_s * self.fps + 1e-6) as usize
    }

    /// How many frames cover a length of audio.
    pub fn frame_count(&self, duration_s: f64) -> usize {
        ((duration_s * self.fps - 1e-6).ceil() as usize).max(1)
    }

    /// `draw` gives each event's drawing and rank, usually [`Rank::of`]. `rest` shows before the
    /// first event, and after a last one that leaves the mouth open.
    pub fn step<D: Clone + PartialEq>(
        &self,
        track: &Track,
        timing: LineTiming,
        duration_s: f64,
        rest: D,
        draw: impl FnMut(&Event) -> (D, Rank),
    ) -> Holds<D> {
        // Each group of frames on the grid is stepped as one frame at a lower rate.
        let group_frames = self.frames_per_drawing.max(1);
        let frame_count = self.frame_count(duration_s);
        let spans = Self { fps: self.fps / group_frames as f64, ..*self }.spans(track, timing, rest, draw);
        let hold_groups = self.min_hold_frames.div_ceil(group_frames).max(1);
        let mut holds = sheet::fill_in(&spans, frame_count.div_ceil(group_frames), hold_groups);
        for hold in &mut holds.0 {
            hold.frames = hold.frames.start * group_frames..(hold.frames.end * group_frames).min(frame_count);
        }
        holds
    }

    fn spans<D: Clone + PartialEq>(
        &self,
        track: &Track,
        timing: LineTiming,
        rest: D,
        mut draw: impl FnMut(&Event) -> (D, Rank),
    ) -> Vec<Span<D>> {
        let frame_of = |track_s: f64| timing.audio_seconds(track_s) * self.fps;
        let closing = track.events().last().filter(|last| !last.is_rest()).map(|last| {
            let end = track.end_sample.filter(|&end| end > last.sample);
            let end_s = end.map_or(track.seconds(last.sample) + LAST_SHAPE_S, |end| track.seconds(end));
            (frame_of(end_s), (rest.clone(), Rank::Ordinary))
        });
        let mut spans = vec![Span { start: f64::MIN, end: f64::MAX, drawing: rest, rank: Rank::Ordinary }];
        let cues = track.events().iter().map(|event| (frame_of(track.seconds(event.sample)), draw(event)));
        for (start, (drawing, rank)) in cues.chain(closing) {
            // Of two events at one instant, the later shows.
            spans.pop_if(|last| last.start == start);
            let last = spans.len() - 1;
            let continues = spans[last].drawing == drawing && spans[last].rank == rank;
            spans[last].end = if continues { f64::MAX } else { start };
            if !continues {
                spans.push(Span { start, end: f64::MAX, drawing, rank });
            }
        }
        spans
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::track::Viseme::{self, *};

    fn track(events: &[(u64, Viseme)]) -> Track {
        Track::new(1000, events.iter().map(|&(ms, viseme)| Event::new(ms, viseme, 1.0)).collect()).unwrap()
    }

    fn frames(track: &Track, fps: f64, min_hold_frames: usize, duration_s: f64) -> Vec<Viseme> {
        let draw = |event: &Event| (event.viseme, Rank::of(event));
        let holds = Stepper { fps, min_hold_frames, frames_per_drawing: 1 }.step(
            track,
            LineTiming::default(),
            duration_s,
            Sil,
            draw,
        );
        (0..holds.frame_count()).map(|frame| *holds.at(frame)).collect()
    }

    #[test]
    fn a_frame_shows_what_fills_most_of_it() {
        let line = track(&[(140, Aa), (360, Oh), (500, Sil)]);
        assert_eq!(frames(&line, 10.0, 1, 0.6), [Sil, Aa, Aa, Aa, Oh, Sil]);
    }

    #[test]
    fn closures_between_frames_get_one_each() {
        let line = track(&[(0, Aa), (110, PP), (130, FF), (150, Aa), (400, Sil)]);
        assert_eq!(frames(&line, 10.0, 1, 0.5), [Aa, PP, FF, Aa, Sil]);
    }

    #[test]
    fn the_hold_drops_short_drawings_but_not_pinned_ones() {
        let mut events = track(&[(0, Aa), (300, Oh), (400, E), (800, Sil)]).events().to_vec();
        let stepped = |events: &[Event]| frames(&Track::new(1000, events.to_vec()).unwrap(), 10.0, 3, 0.8);
        assert_eq!(stepped(&events), [Aa, Aa, Aa, E, E, E, E, E]);
        events[1].pin = Some("O".into());
        assert_eq!(stepped(&events), [Aa, Aa, Aa, Oh, E, E, E, E]);
    }

    #[test]
    fn a_held_closure_leaves_the_mouth_room_to_open() {
        let line = track(&[(0, Aa), (400, PP), (500, E), (600, PP), (700, Ih), (1000, Sil)]);
        assert_eq!(frames(&line, 10.0, 2, 1.0), [Aa, Aa, Aa, PP, PP, E, PP, PP, Ih, Ih]);
    }

    #[test]
    fn a_track_that_ends_open_comes_to_rest() {
        assert_eq!(frames(&track(&[(0, Aa)]), 8.0, 1, 0.5), [Aa, Aa, Sil, Sil]);
        assert_eq!(frames(&Track::default(), 8.0, 1, 0.0), [Sil]);
    }

    #[test]
    fn without_closures_only_a_short_clip_breaks_the_hold() {
        for seed in 0..200 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let events: Vec<_> = (0..40).map(|_| (rng.u64(..4000), Viseme::ALL[rng.usize(3..15)])).collect();
            let (fps, hold) = (f64::from(rng.u8(8..=60)), rng.usize(1..5));
            let stepped = frames(&track(&events), fps, hold, 4.0);
            assert_eq!(stepped.len(), 4 * fps as usize);
            assert!(stepped.chunk_by(PartialEq::eq).all(|run| run.len() >= hold), "seed {seed}");
        }
    }

    #[test]
    fn on_twos_a_closure_gets_a_whole_pair_of_frames() {
        let line = track(&[(0, Aa), (310, PP), (340, Oh), (590, Sil)]);
        let stepper = Stepper { fps: 10.0, min_hold_frames: 1, frames_per_drawing: 2 };
        let holds =
            stepper.step(&line, LineTiming::default(), 0.7, Sil, |event| (event.viseme, Rank::of(event)));
        let shown: Vec<_> = (0..holds.frame_count()).map(|frame| *holds.at(frame)).collect();
        assert_eq!(shown, [Aa, Aa, PP, PP, Oh, Oh, Sil]);
    }
}
