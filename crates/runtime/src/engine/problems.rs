//! Places in a line that an animator should look at.

use std::ops::Range;

use super::compiled::CompiledPreset;
use super::evaluator::Evaluator;
use super::inputs::Inputs;
use super::seal::lips_are_closed;
use crate::order;
use crate::track::{Event, LineTiming, Track, Viseme};

/// A shape shorter than this cannot fill even two frames at 60 fps.
const SHORTEST_S: f64 = 0.025;
/// One frame at 24 fps.
const CLOSED_S: f64 = 0.042;
const PROBE_S: f64 = 0.006;

/// What is wrong there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// The lips do not meet on a p, b or m.
    LostClosure,
    /// On the frames of a 2D face, the mouth does not open between two closures.
    LostOpening,
    /// A shape is too short to be seen.
    TooShort,
    /// The recogniser was unsure, and nobody has reviewed it.
    Doubtful,
    /// The whole track is at rest.
    NeverMoves,
}

impl ProblemKind {
    /// In plain words.
    pub fn describe(self) -> &'static str {
        match self {
            Self::LostClosure => "Lost closure: the lips do not meet for a whole frame on this p, b or m",
            Self::LostOpening => "Lost opening: on these frames the mouth stays shut between two closures",
            Self::TooShort => "Too short: this shape lasts under 25 ms",
            Self::Doubtful => "Doubtful: the recogniser was unsure here",
            Self::NeverMoves => "Never moves: the mouth rests through the whole line",
        }
    }
}

/// One place to look at.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// What is wrong there.
    pub kind: ProblemKind,
    /// In the audio.
    pub span_s: Range<f64>,
    /// The indices of its events.
    pub blocks: Range<usize>,
}

/// In time order.
pub fn problems(track: &Track, preset: &CompiledPreset, inputs: &Inputs) -> Vec<Problem> {
    let evaluator = &mut Evaluator::sharing(track, preset, inputs);
    let audio_s = |sample| inputs.timing.audio_seconds(track.seconds(sample));
    let mut problems = Vec::new();
    for Sound { viseme, span_s, blocks } in sounds(track, inputs.timing, 0) {
        if viseme == Viseme::PP && !closes(evaluator, &span_s) {
            problems.push(Problem { kind: ProblemKind::LostClosure, span_s, blocks });
        } else if viseme != Viseme::PP && span_s.end - span_s.start < SHORTEST_S {
            problems.push(Problem { kind: ProblemKind::TooShort, span_s, blocks });
        }
    }
    problems.extend(track.open_doubts().map(|doubt| Problem {
        kind: ProblemKind::Doubtful,
        span_s: audio_s(doubt.start)..audio_s(doubt.end),
        blocks: track.blocks_in(doubt),
    }));
    if track.never_moves() {
        let span_s = audio_s(0)..inputs.timing.audio_seconds(track.end_seconds());
        problems.push(Problem { kind: ProblemKind::NeverMoves, span_s, blocks: 0..track.events().len() });
    }
    order::sort_by(&mut problems, |a, b| a.span_s.start.total_cmp(&b.span_s.start));
    problems
}

/// The spans of the lost closures that start in a part of the audio. `evaluator` plays `track` with that timing.
pub fn lost_closures(
    evaluator: &mut Evaluator,
    track: &Track,
    timing: LineTiming,
    part_s: &Range<f64>,
) -> Vec<Range<f64>> {
    let is_earlier = |event: &Event| timing.audio_seconds(track.seconds(event.sample)) < part_s.start;
    // The last earlier event tells whether the part starts within a run.
    let first = track.events().partition_point(is_earlier).saturating_sub(1);
    let in_part = sounds(track, timing, first)
        .skip_while(|sound| sound.span_s.start < part_s.start)
        .take_while(|sound| sound.span_s.start < part_s.end);
    let closures_s = in_part.filter(|sound| sound.viseme == Viseme::PP).map(|sound| sound.span_s);
    closures_s.filter(|span_s| !closes(evaluator, span_s)).collect()
}

/// A run of events with one viseme.
struct Sound {
    viseme: Viseme,
    span_s: Range<f64>,
    blocks: Range<usize>,
}

/// From the event `first` on, without the rests, and without the last run, which has no end.
fn sounds(track: &Track, timing: LineTiming, first: usize) -> impl Iterator<Item = Sound> {
    let audio_s = move |sample| timing.audio_seconds(track.seconds(sample));
    let mut end = first;
    track.events()[first..].chunk_by(|a, b| a.viseme == b.viseme).filter_map(move |run| {
        let blocks = end..end + run.len();
        end = blocks.end;
        let span_s = audio_s(run[0].sample)..audio_s(track.events().get(end)?.sample);
        (!run[0].is_rest()).then_some(Sound { viseme: run[0].viseme, span_s, blocks })
    })
}

/// Whether the lips are closed for a frame's length that overlaps the sound.
fn closes(evaluator: &mut Evaluator, span_s: &Range<f64>) -> bool {
    let sync_offset_s = evaluator.preset().preset().envelope.sync_offset_ms / 1000.0;
    let sound_s = span_s.start - sync_offset_s..span_s.end - sync_offset_s;
    let probes = ((sound_s.end - sound_s.start).min(1.0) + 2.0 * CLOSED_S) / PROBE_S;
    let mut closed_s = 0.0;
    (0..probes as usize).any(|probe| {
        let is_closed =
            lips_are_closed(evaluator.at(sound_s.start - CLOSED_S + (probe + 1) as f64 * PROBE_S).arkit());
        closed_s = if is_closed { closed_s + PROBE_S } else { 0.0 };
        closed_s > CLOSED_S - PROBE_S / 2.0
    })
}
