//! A track as named drawings on whole frames: what every cue format writes.

use std::ops::Range;

use super::Export;
use super::labels::cherry;
use super::rhubarb_drawing::Drawing;
use crate::engine::DrawingCue;
use crate::face::tiles::{Column, Layout, Shapes, TileSet};
use crate::track::frames::{Hold, Rank, Stepper};
use crate::track::{Event, SmolStr, Track, Viseme};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Naming {
    Rhubarb,
    PrestonBlair,
}

/// What becomes of a drawing that an animator added to a set.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Added {
    Kept,
    /// By the set's own drawing for its viseme.
    Replaced,
}

impl Naming {
    /// The set that a track was read in, if its labels are a cartoon's drawings and not phones.
    pub fn of(track: &Track) -> Option<Self> {
        let labelled = track.events().iter().filter(|event| event.label.is_some());
        let mostly = |kept: fn(&Event) -> bool| {
            2 * labelled.clone().filter(|event| kept(event)).count() > labelled.clone().count()
        };
        let keeps_preston_blair = |event: &Event| {
            let shape = event.label.as_deref().and_then(Drawing::from_preston_blair);
            shape.is_some_and(|drawing| drawing.viseme() == event.viseme)
        };
        let keeps_letter = |event: &Event| {
            Drawing::kept_by(event).is_some() || event.label.as_deref().and_then(cherry) == Some(event.viseme)
        };
        if mostly(keeps_letter) {
            Some(Self::Rhubarb)
        } else {
            mostly(keeps_preston_blair).then_some(Self::PrestonBlair)
        }
    }

    fn set(self) -> TileSet {
        if self == Self::Rhubarb { TileSet::Rhubarb } else { TileSet::PrestonBlair }
    }

    /// As a 2D character with this set shows it, but a track that came as drawings keeps its own.
    fn name(self, event: &Event, layout: &Layout, came_as_drawings: bool, added: Added) -> SmolStr {
        let set = self.set();
        let label = match &event.label {
            Some(label) if came_as_drawings && event.pin.is_none() => label.as_str(),
            _ => "",
        };
        let is_standard = || Drawing::from_letter(label).or(Drawing::from_preston_blair(label)).is_some();
        if label == "A" && event.viseme == Viseme::Sil {
            // Without the optional X, Rhubarb rests on A.
            set.shape_of(&Drawing::A.event(0)).into()
        } else if added == Added::Kept
            && !label.is_empty()
            && !is_standard()
            && (Viseme::from_name(label).unwrap_or_default() == event.viseme
                || cherry(label) == Some(event.viseme))
        {
            // A drawing that the animator added. It must stay one cell.
            label.replace(|c: char| c.is_whitespace() || c.is_control() || c == '"', "_").into()
        } else {
            layout.shape_of(set, event).into()
        }
    }
}

pub(super) struct Drawings {
    holds: Column<SmolStr>,
    rest: SmolStr,
    /// The frame in which the line ends.
    pub end: usize,
}

impl Drawings {
    pub fn new(export: &Export, naming: Naming, added: Added, stepper: Stepper) -> Self {
        let track = export.track;
        let came_as_drawings = Naming::of(track).is_some();
        let layout = &export.loaded_face.setup.layout;
        let name = |event: &Event| naming.name(event, layout, came_as_drawings, added);
        let last_rest =
            track.events().last().filter(|last| last.is_rest() && Drawing::kept_by(last).is_some());
        let rest = name(last_rest.unwrap_or(&Drawing::X.event(0)));
        let draw = |event: &Event| (name(event), Rank::of(event));
        let duration_s = export.cue_duration_s();
        let previewed = export
            .loaded_face
            .kit()
            .and_then(|kit| export.exposure(kit, stepper).shapes(kit, export.stance_at(kit, 0.0)).cloned());
        let holds = match &previewed {
            Some(shapes) => name_the_frames(export, shapes, stepper, &rest, name),
            None => stepper.step(track, export.inputs.timing, duration_s, rest.clone(), draw).into(),
        };
        let cue_name = |cue: &DrawingCue| layout.shape_of_cue(naming.set(), cue).into();
        let holds = holds.with_cues(&export.inputs.cues.drawings, stepper, cue_name);
        // A last, partial frame is left out unless a new drawing needs it, or a character shows one there.
        let last_drawn = holds.holds().iter().rfind(|hold| hold.drawing != rest);
        let newest = last_drawn
            .map_or(0, |hold| if previewed.is_some() { hold.frames.end } else { hold.frames.start + 1 });
        // The rest that marks the end is a change too, so it keeps to the grid.
        let end =
            stepper.frame_at(duration_s).max(newest).next_multiple_of(stepper.frames_per_drawing.max(1));
        Self { end, holds, rest }
    }

    /// Gapless from 0 to the end, and never none.
    pub fn spans(&self) -> impl Iterator<Item = (Range<usize>, &str)> {
        let within = self.holds.holds().iter().filter(|hold| hold.frames.start < self.end.max(1));
        within.map(|hold| {
            let is_last = hold.frames.end == self.holds.frame_count();
            let end = if is_last { self.end } else { hold.frames.end.min(self.end) };
            (hold.frames.start..end, hold.drawing.as_str())
        })
    }

    /// Where each drawing starts, and then a rest that marks the end.
    pub fn changes(&self) -> impl Iterator<Item = (usize, &str)> {
        let starts =
            self.spans().filter(|(frames, _)| !frames.is_empty()).map(|(frames, name)| (frames.start, name));
        starts.chain([(self.end, self.rest.as_str())])
    }
}

/// Keeps to the frames of a 2D character, whose mouths may be fewer or more than the names. Where one of its
/// drawings shows, only the sounds that take that drawing are named.
fn name_the_frames(
    export: &Export,
    shapes: &Shapes,
    stepper: Stepper,
    rest: &SmolStr,
    name: impl Fn(&Event) -> SmolStr,
) -> Column<SmolStr> {
    let layout = &export.loaded_face.setup.layout;
    let track = export.track;
    let timing = export.inputs.timing;
    let at_rest = (shapes.wanted_by(layout, &Event::new(0, Viseme::Sil, 1.0)), rest.clone());
    let draw = |event: &Event| ((shapes.wanted_by(layout, event), name(event)), Rank::of(event));
    let sounds = Column::from(stepper.step(track, timing, export.duration_s(), at_rest, draw));
    let mut named = Vec::new();
    for Hold { frames, drawing: shape } in shapes.column.holds() {
        let inside = |other: &Range<usize>| other.start.max(frames.start)..other.end.min(frames.end);
        let is_sliver = |other: &Range<usize>| inside(other).len() < other.len().min(stepper.min_hold_frames);
        let own = sounds.during(frames.clone()).iter().filter(|sound| sound.drawing.0 == *shape);
        let mut starts: Vec<_> = (own.filter(|sound| !is_sliver(&sound.frames)))
            .map(|sound| (sound.frames.start, sound.drawing.1.clone()))
            .collect();
        match starts.first_mut() {
            Some(first) => first.0 = frames.start,
            None => {
                let [first, last] = [frames.start, frames.end]
                    .map(|frame| track.index_at(timing.track_seconds(frame as f64 / stepper.fps)));
                let mut during =
                    track.events().iter().take(last.map_or(0, |last| last + 1)).skip(first.unwrap_or(0));
                let said = during.find(|event| shapes.wanted_by(layout, event) == *shape);
                starts.push((frames.start, name(said.unwrap_or(&shapes.set().sound_of(shape)))));
            }
        }
        let ends: Vec<_> = starts.iter().skip(1).map(|&(start, _)| start).chain([frames.end]).collect();
        named.extend(
            starts.into_iter().zip(ends).map(|((start, drawing), end)| Hold { frames: start..end, drawing }),
        );
    }
    Column::new(named)
}
