//! The exposure sheet: what each frame of a line shows. Preview, export and render all read it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Column, Kit, Layout, Lids, Stance, TileSet};
use crate::engine::{DrawingCues, Problem, ProblemKind};
use crate::track::frames::{Holds, Rank, Stepper};
use crate::track::{Event, LineTiming, Track, Viseme};

/// One frame's picture. Tiles are indices into the kit's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cel {
    pub stance: Stance,
    pub tile: Option<usize>,
    pub eye_tile: Option<usize>,
    /// How far the body dips to speak for a missing mouth, up to [`Self::MAX_BOB`].
    pub bob: u8,
}

impl Cel {
    pub(crate) const MAX_BOB: u8 = 3;

    fn new(kit: &Kit, stance: Stance, tile: Option<usize>, bob: u8) -> Self {
        let eye_tile = kit.eye_tile(stance, tile, Lids::Open);
        Self { stance, tile, eye_tile, bob: if tile.is_some() { 0 } else { bob } }
    }

    /// The picture for one viseme, held.
    pub fn holding(kit: &Kit, layout: &Layout, stance: Stance, viseme: Viseme) -> Self {
        let tile = kit.tile(stance, |set| layout.shape_for(set, viseme));
        Self::new(kit, stance, tile, bob(&Event::new(0, viseme, 1.0)))
    }

    pub(crate) fn with_lids(self, kit: &Kit, lids: Lids) -> Self {
        Self { eye_tile: kit.eye_tile(self.stance, self.tile, lids), ..self }
    }
}

/// It holds shapes and not tiles, so the stance can change on any frame.
#[derive(Clone, Debug)]
pub struct Exposure {
    pub stepper: Stepper,
    columns: BTreeMap<TileSet, Shapes>,
    bobs: Holds<u8>,
}

/// The frames of one of a kit's sets.
#[derive(Clone, Debug)]
pub(crate) struct Shapes {
    pub column: Column<&'static str>,
    set: TileSet,
    /// Shapes that share a drawing go by one name, so that together they make one hold.
    shown_as: BTreeMap<&'static str, &'static str>,
}

impl Shapes {
    /// The name that the column has for an event's drawing.
    pub fn wanted_by(&self, layout: &Layout, event: &Event) -> &'static str {
        self.shown_as[layout.shape_of(self.set, event)]
    }

    pub fn set(&self) -> TileSet {
        self.set
    }
}

impl Exposure {
    pub fn new(
        kit: &Kit,
        layout: &Layout,
        stepper: Stepper,
        track: &Track,
        timing: LineTiming,
        duration_s: f64,
    ) -> Self {
        let columns = kit.sets().map(|set| {
            let shown_as = kit.shared_shapes(set);
            let draw = |event: &Event| (shown_as[layout.shape_of(set, event)], Rank::of(event));
            let rest = shown_as[layout.shape_for(set, Viseme::Sil)];
            let column = stepper.step(track, timing, duration_s, rest, draw).into();
            (set, Shapes { column, set, shown_as })
        });
        // A body is heavier than a mouth, and would shiver if it moved on every frame.
        let body =
            Stepper { min_hold_frames: stepper.min_hold_frames.max(stepper.frame_count(0.08)), ..stepper };
        let bobs = body.step(track, timing, duration_s, 0, |event| (bob(event), Rank::Ordinary));
        Self { stepper, columns: columns.collect(), bobs }
    }

    /// The same, with the frames that were set by hand.
    pub(crate) fn with_cues(self, layout: &Layout, cues: &DrawingCues) -> Self {
        let columns = self.columns.into_iter().map(|(set, Shapes { column, shown_as, .. })| {
            let column = column.with_cues(cues, self.stepper, |cue| shown_as[layout.shape_of_cue(set, cue)]);
            (set, Shapes { column, set, shown_as })
        });
        Self { columns: columns.collect(), ..self }
    }

    pub(crate) fn frame_count(&self) -> usize {
        self.bobs.frame_count()
    }

    /// The frames of a stance's set or, if it has no mouth, of the kit's first.
    pub(crate) fn shapes(&self, kit: &Kit, stance: Stance) -> Option<&Shapes> {
        let own = kit.mouths_for(stance).last().and_then(|mouths| self.columns.get(&mouths.set));
        own.or(self.columns.values().next())
    }

    /// Whether no frame at or beside a sound shows its drawing.
    pub(crate) fn drops(&self, shapes: &Shapes, layout: &Layout, event: &Event, span_s: &Range<f64>) -> bool {
        // A drawing may be moved by one step to make room for its neighbours.
        let slack_frames = self.stepper.frames_per_drawing;
        let first_frame = self.stepper.frame_at(span_s.start).saturating_sub(slack_frames);
        let near = shapes.column.during(first_frame..self.stepper.frame_at(span_s.end) + slack_frames + 1);
        let wanted = shapes.wanted_by(layout, event);
        !event.is_rest() && !near.is_empty() && near.iter().all(|hold| hold.drawing != wanted)
    }

    /// The closures, and the vowels between two closures, that no frame shows.
    pub(crate) fn losses(&self, layout: &Layout, track: &Track, timing: LineTiming) -> Vec<Problem> {
        let Some(shapes) = self.columns.values().next() else { return Vec::new() };
        let closed = shapes.wanted_by(layout, &Event::new(0, Viseme::PP, 1.0));
        let events = track.events();
        let audio_s = |index: usize| timing.audio_seconds(track.seconds(events[index].sample));
        let is_closure = |index: usize| events.get(index).is_some_and(|event| event.viseme == Viseme::PP);
        let mut losses = Vec::new();
        for (index, [event, _]) in events.array_windows().enumerate() {
            let span_s = audio_s(index)..audio_s(index + 1);
            let mut during = self.stepper.frame_at(span_s.start)..=self.stepper.frame_at(span_s.end);
            let is_between_closures = index > 0 && is_closure(index - 1) && is_closure(index + 1);
            let kind = if event.is_rest() || event.pin.is_some() {
                continue;
            } else if is_closure(index) && self.drops(shapes, layout, event, &span_s) {
                ProblemKind::LostClosure
            } else if !is_closure(index)
                && is_between_closures
                && during.all(|frame| *shapes.column.at(frame) == closed)
            {
                ProblemKind::LostOpening
            } else {
                continue;
            };
            losses.push(Problem { kind, span_s, blocks: index..index + 1 });
        }
        losses
    }

    /// With open eyes. `kit` must be the one that this was made for.
    pub fn cel(&self, kit: &Kit, stance: Stance, frame: usize) -> Cel {
        let tile = kit.tile(stance, |set| self.columns[&set].column.at(frame));
        Cel::new(kit, stance, tile, *self.bobs.at(frame))
    }

    /// Every frame's picture, with the stance as a function of the time in the audio.
    pub fn cels<'a>(
        &'a self,
        kit: &'a Kit,
        mut stance_at: impl FnMut(f64) -> Stance + 'a,
    ) -> impl Iterator<Item = Cel> + 'a {
        (0..self.frame_count())
            .map(move |frame| self.cel(kit, stance_at(frame as f64 / self.stepper.fps), frame))
    }
}

fn bob(event: &Event) -> u8 {
    let opening = match event.viseme {
        Viseme::Sil | Viseme::PP | Viseme::FF => 0.0,
        Viseme::Aa | Viseme::Oh => 1.0,
        Viseme::E | Viseme::Ih | Viseme::Ou => 0.6,
        _ => 0.3,
    };
    (opening * event.weight * f32::from(Cel::MAX_BOB)).ceil() as u8
}
